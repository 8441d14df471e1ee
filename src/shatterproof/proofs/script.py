"""The layout of a proof: lines, chains and blocks. Expressions stay text here."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from shatterproof.language.source import normalise
from shatterproof.values.errors import InputError

MAX_CHARACTERS = 50_000
MAX_LINES = 400  # not counting comments and blank lines
MAX_NESTING = 10

_NAME = r"[^\W\d]\w*"
_RELATION = re.compile(r"(<=|>=|==|<|>|=(?!>))\s*(.*)")
_LONE_EQUALS = re.compile(r"(?<![<>=!])=(?![=>])")
_CONTINUES = re.compile(r"(and|or|by|with)\b|[+*/&]")
_MAY_CONTINUE = ("- ", "|")  # a line may also begin so: it continues one only if it is indented
_UNFINISHED = re.compile(r"(\b(and|or|by|with)|[-+*/,=<>|&])$")
_FORMS = {
    "theorem": r"theorem (?P<text>\S+)",
    "lemma": rf"lemma (?P<text>{_NAME}) ?:",
    "clause": r"clause\b ?\"?(?P<text>[^\"]*?)\"? ?:",
    "each": r"for (?:each |all )?(?P<text>.*\S) ?:",
    "for": r"for:? (?P<text>.*)",
    "given": r"given:? (?P<text>.*)",
    "show": r"show:? (?P<text>.*)",
    "let": r"let (?P<text>.*)",
    "take": r"take (?P<text>.*)",
    "suppose": r"(?:suppose|if) (?P<text>.*\S) ?:",
    "case": r"case (?P<text>.*\S) ?:",
    "otherwise": r"(?:otherwise|else)(?P<text>) ?:",
    "induction": r"induction on (?P<text>[^:]*):?",
    "base": r"base\b(?: case)? ?(?P<text>[^:]*):",
    "step": r"(?:inducti(?:on|ve) )?step(?P<text>) ?:",
    "gap": r"gap (?P<text>[^-+*/<>=].*)",
    "qed": r"(?:qed|∎|□)(?P<text>)",
    "claim": r"(?:(?:have|so|hence|then|thus|therefore|=>),? )?(?P<text>.+)",
}
_BLOCKS = ("lemma", "clause", "each", "suppose", "case", "otherwise", "base", "step")
_NO_TERMS = ("theorem", "clause", "let")
_UNFINISHED_FORMS = {
    "assume": "a proof cannot assume anything: hypotheses go after `given`, in the header, and "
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
class Line:
    number: int
    kind: str  # a key of _FORMS, or "link": one more step of a chain
    text: str  # without the keyword, the name and the hints
    written: str = ""
    name: str = ""
    relation: str = ""
    hints: tuple[str, ...] = ()
    links: list[Line] = field(default_factory=list)
    block: list[Line] = field(default_factory=list)

    @property
    def last(self) -> int:
        """The number of the last line that belongs to this one."""
        return max([self.number, *(line.last for line in (*self.links, *self.block))])


def read_script(text: str) -> list[Line]:
    """The outermost lines of a proof."""
    if len(text) > MAX_CHARACTERS:
        raise ProofError(1, f"the proof is too long: the limit is {MAX_CHARACTERS:,} characters")
    top: list[Line] = []
    blocks = [(-1, top)]  # each with the indentation of the line that opened it
    for count, (number, indent, written) in enumerate(_logical_lines(text)):
        if count == MAX_LINES:
            raise ProofError(number, f"the proof is too long: the limit is {MAX_LINES} lines")
        line = _line(number, written)
        while indent <= blocks[-1][0]:
            blocks.pop()
        siblings = blocks[-1][1]
        if line.name in ("base", "step") and any(s.kind == "induction" for s in siblings):
            line = Line(number, line.name, "", written, block=[replace(line, name="")])
        if line.kind != "link":
            siblings.append(line)
        elif siblings and siblings[-1].kind == "claim":
            siblings[-1].links.append(line)
        elif siblings and siblings[-1].kind in ("given", "show", "gap"):
            longer = f"{siblings[-1].text} {line.relation} {line.text}"
            siblings[-1] = replace(siblings[-1], text=longer)
        else:
            raise ProofError(number, f"`{line.relation}` continues a chain, but none has begun")
        if line.kind in _BLOCKS:
            blocks.append((indent, line.block))
        if len(blocks) > MAX_NESTING + 1:
            raise ProofError(number, f"blocks are nested too deeply: the limit is {MAX_NESTING}")
    return top


def _logical_lines(text: str) -> Iterator[tuple[int, int, str]]:
    """A line runs on while a bracket is open, or when it breaks at an operator."""
    number, indent, joined, depth = 0, 0, "", 0
    for i, raw in enumerate(re.split(r"\r\n?|\n", text.removeprefix("\ufeff")), 1):
        raw = raw.partition("#")[0].expandtabs(4)
        line, margin = " ".join(normalise(raw).split()), len(raw) - len(raw.lstrip())
        if line.lower().rstrip(".:") in ("", "proof"):
            continue
        hangs = margin + bool(_RELATION.match(joined)) > indent and not joined.endswith(":")
        continues = _CONTINUES.match(line) or (hangs and line.startswith(_MAY_CONTINUE))
        if joined and (depth > 0 or continues or _UNFINISHED.search(joined[-6:])):
            joined += f" {line}"
        else:
            if joined:
                yield number, indent, joined
            number, indent, joined, depth = i, margin, line, 0
        depth += sum(map(line.count, "([{")) - sum(map(line.count, ")]}"))
    if joined:
        yield number, indent, joined


def _line(number: int, written: str) -> Line:
    rest, *hinted = re.split(r"\b[Bb]y\b", written.removesuffix("."), maxsplit=1)
    hints = tuple(split(hinted[0])) if hinted else ()
    if not all(hints):
        raise ProofError(number, "a name is missing after `by`")
    line = Line(number, "link", "", written, hints=hints)
    rest = rest.strip()
    if link := _RELATION.fullmatch(rest):
        return replace(line, text=_equations(link[2]), relation="==" if link[1] == "=" else link[1])
    if named := re.fullmatch(rf"(?:have )?(?!(?i:for|given|show):)({_NAME}) ?: ?(.+)", rest):
        line, rest = replace(line, name=named[1]), named[2]
    for kind, form in _FORMS.items():
        if found := re.fullmatch(form, rest, re.IGNORECASE):
            word = rest.partition(" ")[0]
            if kind == "claim" and (advice := _UNFINISHED_FORMS.get(word.partition("(")[0])):
                raise ProofError(number, advice)
            text = found["text"].strip()
            return replace(line, kind=kind, text=text if kind in _NO_TERMS else _equations(text))
    raise ProofError(number, "`by` follows the line that it justifies")


def _equations(text: str) -> str:
    """On a blackboard, = compares."""
    return _LONE_EQUALS.sub("==", text)


def split(text: str) -> list[str]:
    """The parts between those commas that are not in brackets."""
    found, depth, start = [], 0, 0
    for i, character in enumerate(text):
        depth += (character in "([{") - (character in ")]}")
        if character == "," and depth == 0:
            found.append(text[start:i].strip())
            start = i + 1
    return [*found, text[start:].strip()]
