"""The layout of a proof: lines, chains and blocks. Expressions stay text here."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate

from shatterproof.proofs.reading.numbering import open_brackets, without_numbers
from shatterproof.syntax.names import ELEMENTARY
from shatterproof.values.errors import InputError

MAX_CHARACTERS = 50_000
MAX_LINES = 400  # not counting comments and blank lines
MAX_NESTING = 10

_NAME = r"[^\W\d]\w*"
_SIGNS = {
    **{sign: sign for sign in ("<=", ">=", "==", "<", ">")},
    **dict.fromkeys(("≤", "⩽", "⊆", r"\leqslant", r"\leq", r"\le", r"\subseteq"), "<="),
    **dict.fromkeys(("≥", "⩾", "⊇", r"\geqslant", r"\geq", r"\ge", r"\supseteq"), ">="),
    "=": "==",
}
_RELATION = re.compile(rf"&? ?(?!\\left|=>)({'|'.join(map(re.escape, _SIGNS))})\s*(.*)")
_LONE_EQUALS = re.compile(r"(?<![<>=!])=(?![=>])")
_CONTINUES = re.compile(r"(and|or|by|with)\b|[+*/×·⋅∩∪∧∨]|&(?! ?[<>=\\≤≥])")
# These can also begin a new line, so they continue the line above only if they are indented.
_MAY_CONTINUE = ("- ", "− ", "| ")
_UNFINISHED = re.compile(r"(\b(and|or|by|with)|[-+*/,=<>&−×·⋅∩∪∧∨≤≥∈]| \|)$")
_FORMS = {
    "theorem": r"theorem (?P<text>\S+)",
    "lemma": rf"lemma (?P<text>{_NAME}(?:-\w+)*) ?:",
    "clause": r"clause\b ?\"?(?P<text>[^\"]*?)\"? ?:",
    "each": r"for (?:each |all )?(?P<text>.*\S) ?:",
    "for": r"for:? (?P<text>.*)",
    "given": r"given:? (?P<text>.*)",
    "show": r"show:? (?P<text>.*)",
    "about": r"about (?P<text>[^+*/<>=].*)",
    "whenever": r"whenever (?P<text>[^+*/<>=].*)",
    "let": r"let (?!us |\S+ (?:be|denote) )(?P<text>.*)",
    "take": r"take (?P<text>.*)",
    "suppose": r"(?:suppose|if) (?P<text>.*\S) ?:",
    "case": r"case (?P<text>.*\S) ?:",
    "otherwise": r"(?:otherwise|else)(?P<text>) ?:",
    "induction": r"induction on (?P<text>[^:]*):?",
    "base": r"base\b(?: case)? ?(?P<text>[^:]*):",
    "step": r"(?:inducti(?:on|ve) )?step(?P<text>) ?:",
    "gap": r"gap (?P<text>[^-+*/<>=].*)",
    "qed": r"(?:qed|q\.e\.d|∎|□|■)(?P<text>)",
    "claim": r"(?:(?:(?:we )?have|so|hence|then|thus|therefore|=>|⇒|⟹),? )*(?P<text>.+)",
}
# No expression begins with two words in a row, unless one of them is an operator.
_OPERATORS = "|".join(["by|in|not|and|or|if|else|for|with|choose|mod|implies|exists", *ELEMENTARY])
_WORD = rf"(?!(?:{_OPERATORS})\b)(?![^\W\d_] [^\W\d_]\b)[^\W\d_]++"
_SENTENCE = re.compile(
    rf"(?:(?:and|in) )?{_WORD}(?:'s|,)? {_WORD}|(?:done|prove[dn])\b[.! ]*+$", re.IGNORECASE
)
_BLOCKS = ("lemma", "clause", "each", "suppose", "case", "otherwise", "base", "step")
_NO_TERMS = ("theorem", "clause", "let")
_UNFINISHED_FORMS = {
    "assume": "a proof cannot assume anything: premises go after `given`, in the header, and "
    "`suppose CONDITION:` opens a block",
    **{
        word: f"`{word} ...` opens a block, and ends with a colon"
        for word in ("suppose", "case", "lemma")
    },
}


class ProofError(InputError):
    """A proof is malformed at a line."""

    def __init__(self, line: int, reason: str) -> None:
        super().__init__(line, reason)
        self.line, self.reason = line, reason

    def __str__(self) -> str:
        return f"line {self.line}: {self.reason}"


@dataclass(frozen=True)
class ScriptLine:
    number: int
    # A key of _FORMS, "link" for one more step of a chain, "remark" or "unread". A document has two
    # more. An "aside" is a claim that counts only if it follows. An "assume" opens a block, unless
    # its condition is known already.
    kind: str
    text: str  # without the keyword, the name and the hints; if it is unread, the reason
    written: str = ""
    name: str = ""
    relation: str = ""
    hints: tuple[str, ...] = ()
    links: list[ScriptLine] = field(default_factory=list)
    block: list[ScriptLine] = field(default_factory=list)

    @property
    def parts(self) -> list[ScriptLine]:
        """This line, and all that belong to it."""
        return [self, *(part for line in (*self.links, *self.block) for part in line.parts)]

    @property
    def last(self) -> int:
        """The number of the last line that belongs to this one."""
        return max(part.number for part in self.parts)


def read_script(text: str) -> list[ScriptLine]:
    """The outermost lines of a proof. Only a text that is past a limit raises ProofError."""
    if len(text) > MAX_CHARACTERS:
        raise ProofError(1, f"the proof is too long: the limit is {MAX_CHARACTERS:,} characters")
    top: list[ScriptLine] = []
    blocks = [(-1, top)]  # each with the indentation of the line that opened it
    for count, (number, indent, written) in enumerate(_logical_lines(text)):
        if count == MAX_LINES:
            raise ProofError(number, f"the proof is too long: the limit is {MAX_LINES} lines")
        line = _line(number, written)
        while indent <= blocks[-1][0]:
            blocks.pop()
        siblings = blocks[-1][1]
        if line.name in ("base", "step") and any(s.kind == "induction" for s in siblings):
            line = ScriptLine(number, line.name, "", written, block=[replace(line, name="")])
        # A chain goes on after a sentence that interrupts it.
        chain = next((s for s in reversed(siblings) if s.kind not in ("unread", "remark")), None)
        if line.kind != "link":
            siblings.append(line)
        elif chain and chain.kind == "claim":
            chain.links.append(line)
        elif siblings and siblings[-1].kind in ("given", "show", "gap"):
            longer = f"{siblings[-1].text} {line.relation} {line.text}"
            siblings[-1] = replace(siblings[-1], text=longer)
        else:
            reason = (
                f"`{line.relation}` continues a chain, so write the first term on the line above"
            )
            siblings.append(ScriptLine(number, "unread", reason, written))
        if line.kind in _BLOCKS:
            blocks.append((indent, line.block))
        if len(blocks) > MAX_NESTING + 1:
            raise ProofError(number, f"blocks are nested too deeply: the limit is {MAX_NESTING}")
    return top


def _logical_lines(text: str) -> Iterator[tuple[int, int, str]]:
    """Join lines that are inside brackets or break at an operator. Keep the first one's number."""
    lines = _physical_lines(text)
    # Where a bracket is never closed, running on would make the rest of the proof unreadable.
    depths = [0, *accumulate(open_brackets(line) for *_, line in lines)]
    lowest_from = [*accumulate(reversed(depths), min)][::-1]
    number, indent, joined, outside = 0, 0, "", 0
    for i, (own_number, margin, line) in enumerate(lines):
        is_indented = margin >= indent if _RELATION.match(joined) else margin > indent
        hangs = is_indented and not joined.endswith(":")
        continues = _CONTINUES.match(line) or (hangs and line.startswith(_MAY_CONTINUE))
        if _is_sentence(line):
            continues = False
        breaks = continues or _UNFINISHED.search(joined[-6:])
        in_brackets = lowest_from[i] <= outside < depths[i]
        if joined and (in_brackets or (breaks and not _is_sentence(joined[:100]))):
            joined += f" {line}"
        else:
            if joined:
                yield number, indent, joined
            number, indent, joined, outside = own_number, margin, line, depths[i]
    if joined:
        yield number, indent, joined


def _physical_lines(text: str) -> list[tuple[int, int, str]]:
    """The number, the indentation and the text of each line that says something."""
    lines = re.split(r"\r\n?|\n", text.removeprefix("\ufeff"))
    found = []
    bare = without_numbers([re.split(r"(?<!\\)#", raw)[0].expandtabs(4) for raw in lines])
    for number, raw in enumerate(bare, 1):
        line = " ".join(raw.replace("$", "").split()).removesuffix("\\\\").rstrip()
        if line.lower().rstrip(".:") not in ("", "proof"):
            found.append((number, len(raw) - len(raw.lstrip()), line))
    return found


def _is_sentence(text: str) -> bool:
    return _line(0, text).kind == "remark" and not text.startswith("by ")


def _line(number: int, written: str) -> ScriptLine:
    rest, *hinted = re.split(r"(?<![\w-])[Bb]y(?![\w-])", written.removesuffix("."), maxsplit=1)
    hints = tuple(split(hinted[0])) if hinted else ()
    if not all(hints):
        return ScriptLine(number, "unread", "a name is missing after `by`", written)
    line = ScriptLine(number, "link", "", written, hints=hints)
    rest = rest.strip()
    if link := _RELATION.fullmatch(rest):
        return replace(line, text=_equations(link[2]), relation=_SIGNS[link[1]])
    if named := re.fullmatch(rf"(?:have )?(?!(?i:for|given|show):)({_NAME}) ?: ?(.+)", rest):
        line, rest = replace(line, name=named[1]), named[2]
    for kind, form in _FORMS.items():
        if found := re.fullmatch(form, rest, re.IGNORECASE):
            word = rest.partition(" ")[0]
            if kind == "claim" and (advice := _UNFINISHED_FORMS.get(word.partition("(")[0])):
                return ScriptLine(number, "unread", advice, written)
            text = found["text"].strip()
            if kind == "claim" and (_SENTENCE.match(text) or word.lower() == "let"):
                return ScriptLine(number, "remark", written, written)
            return replace(line, kind=kind, text=text if kind in _NO_TERMS else _equations(text))
    return ScriptLine(number, "remark", written, written)  # it begins with "By"


def _equations(text: str) -> str:
    """Write == for each single =, which in a proof always compares."""
    return _LONE_EQUALS.sub("==", text)


def split(text: str, separator: str = ",") -> list[str]:
    """The parts between those matches of `separator` that are not in brackets."""
    found, depth, start = [], 0, 0
    for sign in re.finditer(rf"(?P<separator>{separator})|[][(){{}}]", text):
        if not sign["separator"]:
            depth += 1 if sign[0] in "([{" else -1
        elif depth == 0:
            found.append(text[start : sign.start()].strip())
            start = sign.end()
    return [*found, text[start:].strip()]


def without_remarks(lines: Sequence[ScriptLine]) -> list[ScriptLine]:
    kept = (line for line in lines if line.kind != "remark")
    return [replace(line, block=without_remarks(line.block)) for line in kept]
