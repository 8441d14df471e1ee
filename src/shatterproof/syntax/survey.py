"""Guess the kinds of the names that are not declared, from how the texts use them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from shatterproof.syntax import textbook
from shatterproof.syntax.names import Kind, KnownNames, is_letter, letter_of, usual_kind, usual_sort
from shatterproof.syntax.tokens import Token, looks_like_latex, scan

_NO_TOKEN = Token("", "", 0, 0)
_BINDING_SIGNS = ("sum", "prod", "max", "min", "bigcup", "all", "any", "...")
_RANDOM_LETTERS = frozenset("XYZUVW")
_SET_SIGNS = ("subset", "subseteq", "subsetneq", "supset", "supseteq", "supsetneq", "|", "&")


def with_guessed_kinds(names: KnownNames, texts: Sequence[str], latex: bool = False) -> KnownNames:
    """The names with a guess for each letter whose use differs from its usual one."""
    scanned = [scan(text, names, latex or looks_like_latex(text)) for text in texts]
    tokens = [token for each in scanned for token in (*each, _NO_TOKEN)]
    survey = _Survey(tokens, names)
    uses: dict[str, list[Kind | None]] = {}
    for name, kind in survey.uses():
        uses.setdefault(name, []).append(kind)
    guessed = {name: kind for name, kinds in uses.items() if (kind := _settled(name, kinds))}
    written = dict.fromkeys([*names.written, *survey.written()])
    return replace(names, guessed={**guessed, **names.guessed}, written=tuple(written))


def _settled(name: str, uses: Sequence[Kind | None]) -> Kind | None:
    """The kind that the uses of a name show, if any.

    A use is None where the name stands alone. It is OTHER where a bracket follows, as in a(b + c),
    which may be a product or a call.
    """
    for kind in (Kind.RANDOM, Kind.DISTRIBUTION, Kind.SEQUENCE, Kind.INDEXED, Kind.SET):
        if kind in uses:
            return kind
    usual = usual_kind(name)
    if Kind.FUNCTION in uses or (set(uses) == {Kind.OTHER} and usual_sort(name) is None):
        return Kind.FUNCTION if usual is Kind.NUMBER else None
    is_constant = name[0].isupper() and usual in (Kind.SET, Kind.FAMILY) and Kind.OTHER in uses
    return Kind.NUMBER if is_constant and (name == "C" or None in uses) else None


class _Survey:
    def __init__(self, tokens: Sequence[Token], names: KnownNames) -> None:
        self.tokens, self.names = tokens, names
        self.closing: dict[int, int] = {}
        opened = []
        for i, token in enumerate(tokens):
            if token.type == "OPEN":
                opened.append(i)
            elif token.type == "CLOSE" and opened:
                self.closing[opened.pop()] = i
        self.binds = any(token.text in _BINDING_SIGNS for token in tokens)

    def token(self, i: int) -> Token:
        return self.tokens[i] if 0 <= i < len(self.tokens) else _NO_TOKEN

    def inside(self, i: int) -> list[Token]:
        """The tokens directly within the bracket that opens at i, without nested brackets."""
        found, end = [], self.closing.get(i, i)
        while (i := i + 1) < end:
            found.append(self.tokens[i])
            i = self.closing.get(i, i)
        return found

    def uses(self) -> Iterator[tuple[str, Kind | None]]:
        mean_ends = -1  # where the bracket of a mean without a subscript closes
        for i, token in enumerate(self.tokens):
            if token.type != "NAME":
                continue
            if self.is_bare_mean(i):
                mean_ends = max(mean_ends, self.closing.get(i + 1, i + 4))
            elif i < mean_ends and self.may_be_random(i):
                yield token.text, Kind.RANDOM
            elif is_letter(letter_of(token.text)) and not self.names.knows(token.text):
                yield token.text, self.use(i)

    def written(self) -> Iterator[str]:
        """The names in the texts. The P of P(X > 0) is a sign, unless it is a known variable."""
        for i, token in enumerate(self.tokens):
            if token.type == "NAME" and (self.names.knows(token.text) or not self.is_bare_mean(i)):
                yield token.text

    def is_called(self, i: int) -> bool:
        return (self.token(i + 1).type, self.token(i + 1).text) == ("OPEN", "(")

    def is_bare_mean(self, i: int) -> bool:
        word, inside = self.tokens[i].text, self.inside(i + 1)
        is_probability = word == "P" and any(token.type == "RELATION" for token in inside)
        is_mean = (textbook.our_name(word) or word) in ("E", "Pr", "Var") or is_probability
        is_own = word in self.names.variables and not is_probability
        has_loop = any(token.type == "FOR" for token in inside)
        return is_mean and not (is_own or has_loop or self.token(i + 1).type == "SUB")

    def may_be_random(self, i: int) -> bool:
        name = self.tokens[i].text
        if self.is_called(i) or self.token(i - 1).text == "in":
            return False
        if self.names.knows(name):
            return name in self.names.variables and self.names.kind(name) is Kind.FUNCTION
        return self.names.free and letter_of(name) in _RANDOM_LETTERS

    def use(self, i: int) -> Kind | None:
        token, last, following = self.tokens[i], self.token(i - 1), self.token(i + 1)
        is_number = usual_kind(token.text) is Kind.NUMBER
        if (last.type, last.text) == ("RELATION", "~") and not self.is_called(i):
            return Kind.DISTRIBUTION
        is_vector = token.font == "bold" or "dot" in (last.text, following.text)
        is_transposed = following.type == "POWER" and self.token(i + 2).text == "True"
        in_norm = last.text == "norm" == following.text
        if is_number and (is_vector or is_transposed or in_norm):
            return Kind.SEQUENCE
        if following.type == "SUB":
            return Kind.INDEXED if self.is_index(i + 2) and token.text != "S" else None
        if following.type == "OPEN" and following.text == "[":
            is_position = len(self.inside(i + 1)) == 1 and following.start == token.end
            return Kind.SEQUENCE if is_number and is_position else None
        if self.is_called(i):
            inside = self.inside(i + 1)
            is_call = len(inside) == 1 or any(each.type == "COMMA" for each in inside)
            return Kind.FUNCTION if is_call else Kind.OTHER
        signs = (
            each for each in (last, following) if each.type in ("RELATION", "UNION", "INTERSECT")
        )
        is_set = any(sign.text in _SET_SIGNS for sign in signs) or last.text == "in"
        return Kind.SET if is_number and is_set and token.text[0].isupper() else None

    def is_index(self, i: int) -> bool:
        """Whether the subscript that starts here varies, as in a_{n + 1} or a sum of a_i."""
        tokens = self.inside(i) if i in self.closing else [self.token(i)]
        counts = any(usual_sort(t.text) == "Nat" or t.text in ("t", "l") for t in tokens)
        return counts and (self.binds or any(token.type == "SIGN" for token in tokens))
