"""Cut a chain such as `a <= b = c` at its relation signs, without reading its sides."""

from dataclasses import dataclass

from shatterproof.syntax.names import KnownNames
from shatterproof.syntax.source import check_length
from shatterproof.syntax.tokens import Token, looks_like_latex, scan

_CONNECTIVES = ("AND", "OR", "IMPLIES", "IFF", "QUANTIFIER", "IF", "THEN", "ELSE", "FOR")


@dataclass(frozen=True)
class Piece:
    text: str  # for a sign, its plain spelling
    start: int
    end: int


@dataclass(frozen=True)
class Chain:
    sides: tuple[Piece, ...]
    signs: tuple[Piece, ...]
    is_compound: bool  # a word such as `and` stands outside all brackets, so it is not one chain


def split_chain(text: str, latex: bool = False) -> Chain:
    check_length(text)
    tokens = scan(text, KnownNames(), latex or looks_like_latex(text))
    signs: list[Piece] = []
    depth, is_compound = 0, False
    for i, token in enumerate(tokens):
        if depth == 1 and _is_in_braces(tokens, i):
            signs.append(Piece(token.text, tokens[i - 1].start, tokens[i + 1].end))
        elif depth == 0 and token.type == "RELATION":
            is_negated = i > 0 and tokens[i - 1].type == "NOT"
            negation = "!=" if token.text == "==" else f"not {token.text}"
            start = tokens[i - 1].start if is_negated else token.start
            signs.append(Piece(negation if is_negated else token.text, start, token.end))
        is_compound |= depth == 0 and token.type in _CONNECTIVES
        depth = max(0, depth + (token.type == "OPEN") - (token.type == "CLOSE"))
    starts, ends = [0, *(sign.end for sign in signs)], [*(sign.start for sign in signs), len(text)]
    sides = (Piece(text[start:end], start, end) for start, end in zip(starts, ends, strict=True))
    return Chain(tuple(sides), tuple(signs), is_compound)


def _is_in_braces(tokens: list[Token], i: int) -> bool:
    r"""Whether a sign stands alone in braces, as after \overset{(a)}."""
    around = [(token.type, token.text) for token in tokens[i - 1 : i + 2 : 2]]
    return tokens[i].type == "RELATION" and around == [("OPEN", "{"), ("CLOSE", "{")]
