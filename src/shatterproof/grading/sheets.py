"""answers.md: writing it for a student, and reading it back however it has been handled."""

import re
import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from shatterproof.grading.answers import MAX_ANSWER, Answer
from shatterproof.grading.assignment import ID, Paper
from shatterproof.grading.kinds.counterexample import Counterexample
from shatterproof.grading.kinds.formula import Formula
from shatterproof.grading.kinds.number import Number
from shatterproof.grading.kinds.program import Programming
from shatterproof.grading.kinds.question import PROSE, Question
from shatterproof.grading.marks import counted, shorten
from shatterproof.grading.settings import check_version
from shatterproof.values.errors import InputError

FILE, VERSION = "answers.md", 1

_HOW = """\
Type each answer inside its block, and leave the lines of backticks as they are. An answer is an
expression: `7/2`, `2*m**2`, `{1, 3}`, `[1/4, 3/4]`. Numbers are exact, so `0.33` is not `1/3`.
To check the sheet before you submit it, run `shatterproof assignment selfcheck` or `pytest` in
this folder."""
_FENCE = (
    rf"(?:`{{3,9}}+|~{{3,9}}+)[ \t]{{0,16}}+(?:(?P<kind>answer|{PROSE})[ \t]{{1,16}}+"
    rf"(?P<block>{ID})|(?P<stamp>stamp)|(?P<other>\w{{0,20}}))"
)
_HEADING = rf"#{{0,6}}+ ?\d{{1,3}}\\?\. .{{0,300}}?\[(?P<heading>{ID})\\?\] \([\d.]+ marks?\)"
_LANDMARK = re.compile(
    rf"^[ \t]{{0,16}}+(?:{_FENCE}|{_HEADING})[^\S\n]*+$", re.MULTILINE | re.IGNORECASE
)
_STAMPED = re.compile(
    r"^[ \t]{0,16}(version|student|stamp) ?= ?(.{1,400})$", re.MULTILINE | re.IGNORECASE
)
_MOST_LANDMARKS = 20_000


@dataclass(frozen=True)
class Sheet:
    student: str
    stamp: str
    blocks: Mapping[tuple[str, str], str]  # by kind and question; the kind "" is what lies outside

    def answer(self, question: Question, program: str = "") -> Answer:
        block, prose, outside = (
            self.blocks.get((kind, question.id.lower()), "") for kind in ("answer", PROSE, "")
        )
        printed = _squeezed("\n".join(_section(question, question.blank, 0)))
        lines, running = {"", *printed.split("\n")}, printed.replace("\n", "")
        stray = [
            line.strip()
            for line in outside.split("\n")
            # An editor may have wrapped the question's own text anew.
            if (text := _squeezed(line)) not in lines and (len(text) < 12 or text not in running)
        ]
        return Answer(block, prose, program, shorten("\n".join(stray), 2000))


def _squeezed(text: str) -> str:
    return re.sub(r"[^\w\n]+|_", "", text).lower()


def write(paper: Paper, answers: Mapping[str, Answer] | None = None) -> str:
    stamp = f"version = {VERSION}\nstudent = {paper.student}\nstamp = {paper.stamp}"
    paragraphs = [f"# {paper.title}", f"```stamp\n{stamp}\n```", paper.introduction, _HOW]
    for number, question in enumerate(paper.questions, 1):
        paragraphs += _section(question, (answers or {}).get(question.id, question.blank), number)
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def _section(question: Question, answer: Answer, number: int) -> Iterator[str]:
    title = f"{question.title} [{question.id}]".strip()
    yield f"## {number}. {title} ({counted(question.possible, 'mark')})"
    yield question.text
    rules = question.rules
    if isinstance(question, Number | Formula | Counterexample):
        names = ", ".join(f"`{name}`" for name in question.allowed)
        rules.append(
            f"Use only literals{f', arithmetic and {names}' if names else ' and arithmetic'}."
        )
    yield "\n".join(f"- {rule}" for rule in rules)
    if type(question) is not Question:
        yield f"```answer {question.id}\n{answer.block}\n```"
    if question.prose_marks:
        asked = question.prose.text("text", "").strip() if question.prose else ""
        yield f"{asked} (In words, for {counted(question.prose_marks, 'mark')}.)".strip()
        yield f"```{PROSE} {question.id}\n{answer.prose}\n```"


def read(text: str) -> Sheet | None:
    """The sheet in a text, if there is one. An unclosed block ends at the next question."""
    text = re.sub(r"\r+\n?", "\n", text).replace("\u00a0", " ")
    blocks: dict[tuple[str, str], str] = {}
    place, start, inner = ("", ""), 0, False

    def keep(end: int) -> None:
        piece = text[start : min(end, start + 2 * MAX_ANSWER)]
        blocks[place] = (blocks.get(place, "") + piece.removeprefix("\n"))[: 2 * MAX_ANSWER]

    for count, found in enumerate(_LANDMARK.finditer(text)):
        if count == _MOST_LANDMARKS:
            raise InputError(f"has more than {_MOST_LANDMARKS:,} blocks and headings")
        keep(found.start())
        start = found.end()
        if found["other"] is None:
            kind = found["kind"] or found["stamp"] or ""
            place, inner = (kind.lower(), (found["block"] or found["heading"] or "").lower()), False
        elif found["other"] or inner:  # a block of the student's own, as in ```python
            inner = bool(found["other"])
        else:
            place = ("", place[1])
    keep(len(text))
    if not any(id for _, id in blocks):
        return None
    top = blocks.pop(("stamp", ""), "") + "\n" + blocks.pop(("", ""), "")
    stamped = {key.lower(): value.strip() for key, value in reversed(_STAMPED.findall(top))}
    if (version := stamped.get("version", "")).isdecimal():
        check_version(int(version), VERSION, "is a sheet that")
    blocks = {place: _tidied(block) for place, block in blocks.items()}
    return Sheet(stamped.get("student", ""), stamped.get("stamp", "").lower(), blocks)


def _tidied(block: str) -> str:
    """One character more than the limit is kept, to show that the limit was passed."""
    return textwrap.dedent(block).rstrip()[: MAX_ANSWER + 1]


def program_for(question: Question, programs: Mapping[str, str]) -> str:
    """The file that answers a question: the one with its name, or else with its function."""
    if not isinstance(question, Programming):
        return ""
    written = {n: text for n, text in programs.items() if question.source(Answer(program=text))}
    named = (text for name, text in written.items() if name.lower() == question.file.lower())
    return next(named, "") or next(filter(question.defines, written.values()), "")
