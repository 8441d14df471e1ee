"""answers.md: writing it for a student, and reading it back whatever an editor has done to it."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from shatterproof.grading.answers import MAX_ANSWER, Answer
from shatterproof.grading.assignment import ID, Paper
from shatterproof.grading.assignment_file.settings import check_version
from shatterproof.grading.kinds.counterexample import Counterexample
from shatterproof.grading.kinds.formula import FormulaQuestion
from shatterproof.grading.kinds.number import Number
from shatterproof.grading.kinds.program import Programming
from shatterproof.grading.kinds.question import PROSE, Question
from shatterproof.grading.marks import counted, shorten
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
_FENCE_OR_HEADING = re.compile(
    rf"^[ \t]{{0,16}}+(?:{_FENCE}|{_HEADING})[^\S\n]*+$", re.MULTILINE | re.IGNORECASE
)
_STAMPED = re.compile(
    r"^[ \t]{0,16}(version|student|stamp) ?= ?(.{1,400})$", re.MULTILINE | re.IGNORECASE
)
_MOST_LANDMARKS = 20_000
_MOST_COPIES = 3  # of one block: enough for a blank one and two that disagree
ELSEWHERE = ("", "")  # the place of what stands under no question

Place = tuple[str, str]  # a block's kind and its question; the kind "" is what lies outside


@dataclass(frozen=True)
class Sheet:
    student: str
    stamp: str
    blocks: Mapping[Place, tuple[str, ...]]  # the different texts, as a block may be there twice
    unclosed: tuple[Place, ...] = ()
    first_lines: Mapping[Place, int] = field(default_factory=dict, compare=False)
    has_other_questions: bool = False  # which the assignment does not have, or no longer has

    @property
    def is_filled(self) -> bool:
        return any(is_written(copies) for (kind, _), copies in self.blocks.items() if kind)

    @property
    def content(self) -> object:
        """The same for two sheets that give the same answers, in whichever formats they came."""
        written = {at: copies for at, copies in self.blocks.items() if at[0] and is_written(copies)}
        answers = sorted((at, " ".join(copies).split()) for at, copies in written.items())
        return self.student, self.stamp, str(answers)

    def answer(self, paper: Paper, question: Question, program: str = "") -> Answer:
        def is_blank(text: str) -> bool:
            return text.replace("$", "").split() == question.blank.block.split()

        id, doubt = question.id.lower(), ""
        copies = [text for text in self.blocks.get(("answer", id), ()) if not is_blank(text)]
        if len(copies) > 1:
            doubt = "the sheet has this block more than once"
        elif ("answer", id) in self.unclosed:
            doubt = "the block has lost its closing line of backticks"
        block = "\n".join(copies)[: MAX_ANSWER + 1]
        prose = "\n\n".join(self.blocks.get((PROSE, id), ())).strip()
        stray = self._added(paper, question)
        expected = {"answer": question.has_block, PROSE: question.prose_marks}
        kinds = [kind for kind, is_asked in expected.items() if is_asked]
        if not stray and not (self.is_filled and all((kind, id) in self.blocks for kind in kinds)):
            # The answer may be under a mistyped id, or with all the others at the top or the end.
            stray = "\n".join(self._added(paper, each) for each in (None, *paper.questions))
        first_line = self.first_lines.get(("answer", id), 0) if len(copies) == 1 else 0
        return Answer(block, prose, program, shorten(stray.strip(), 2000), doubt, first_line)

    def printed(self, question: Question) -> str:
        """What stands under a question's heading, outside its blocks."""
        return " ".join(" ".join(self.blocks.get(("", question.id.lower()), ())).split())

    def asks(self, question: Question) -> bool:
        """Whether the sheet has the question's text, and each other line that may hold a value."""
        values = [drawn.partition(" = ")[2] for drawn in question.variant.drawn]
        lines = [
            line
            for line in (*question.rules, *question.blank.block.split("\n"))
            if re.search(r"\b\d", line) or any(value in line for value in values)
        ]
        block = self.blocks.get(("answer", question.id.lower()), ())
        present = _symbols(" ".join([self.printed(question), *block]))
        return all(
            _symbols(_FENCE_OR_HEADING.sub("", text)) in present
            for text in (question.wording, *lines)
        )

    def _added(self, paper: Paper, question: Question | None) -> str:
        """What the student wrote outside the blocks, under a question or under none."""
        outside = "\n".join(self.blocks.get(("", question.id.lower() if question else ""), ()))
        if not outside.strip():
            return ""
        own = section(question, question.blank, 0) if question else ()
        printed = _squeezed("\n".join([paper.title, paper.introduction, _HOW, *own]))
        lines, running = {"", *printed.split("\n")}, printed.replace("\n", "")
        return "\n".join(
            line.strip()
            for line in outside.split("\n")
            # An editor may have wrapped the question's own text anew.
            if (text := _squeezed(line)) not in lines and (len(text) < 12 or text not in running)
        )


def is_written(copies: Iterable[str]) -> bool:
    """Whether a block holds more than it does in a handout, where a proof has its goal."""
    lines = (line.strip() for text in copies for line in text.split("\n"))
    return not all(re.fullmatch(r"\$?\w+\$? ?=|(for|given|show) .*|", line) for line in lines)


def _squeezed(text: str) -> str:
    return re.sub(r"[^\w\n{}]+|_", "", text).lower()


def _symbols(text: str) -> str:
    """Words and signs between spaces, without the layout and escapes that an editor may change."""
    return " ".join(["", *re.findall(r"[^\W_]+|[^\w\s\\`]", text), ""])


def write(paper: Paper, answers: Mapping[str, Answer] | None = None) -> str:
    paragraphs = top(paper)
    for number, question in enumerate(paper.questions, 1):
        paragraphs += section(question, (answers or {}).get(question.id, question.blank), number)
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def top(paper: Paper) -> list[str]:
    """The paragraphs above the first question."""
    stamp = block("stamp", "", "\n".join(stamp_lines(paper)))
    return [f"# {paper.title}", stamp, paper.introduction, _HOW]


def stamp_lines(paper: Paper) -> list[str]:
    return [f"version = {VERSION}", f"student = {paper.student}", f"stamp = {paper.stamp}"]


def section(question: Question, answer: Answer, number: int) -> Iterator[str]:
    """The paragraphs of one question."""
    yield f"## {heading(question, number)}"
    yield question.wording
    yield "\n".join(f"- {rule}" for rule in rules(question))
    if question.has_block:
        yield block("answer", question.id, answer.block)
    if question.prose_marks:
        yield question.prose_request
        yield block(PROSE, question.id, answer.prose)


def heading(question: Question, number: int) -> str:
    title = f"{question.title} [{question.id}]".strip()
    return f"{number}. {title} ({counted(question.possible, 'mark')})"


def bare_heading(id: str) -> str:
    """A line after which `read` takes the text to stand under this question."""
    return f"## 0. [{id}] (0 marks)"


def is_heading(line: str, question: Question) -> bool:
    found = _FENCE_OR_HEADING.fullmatch(line)
    return bool(found and (found["heading"] or "").lower() == question.id.lower())


def block(kind: str, id: str, text: str) -> str:
    return f"```{kind} {id}".rstrip() + f"\n{text}\n```"


def rules(question: Question) -> list[str]:
    """What the sheet says about how an answer is written and checked."""
    if not isinstance(question, Number | FormulaQuestion | Counterexample):
        return question.rules
    names = ", ".join(f"`{name}`" for name in question.allowed)
    allowed = f"literals, arithmetic and {names}" if names else "literals and arithmetic"
    return [*question.rules, f"Use only {allowed}."]


def read(text: str) -> Sheet | None:
    """The sheet in a text, if there is one. An unclosed block ends at the next question."""
    text = re.sub(r"\r+\n?", "\n", text).replace("\u00a0", " ")
    blocks: dict[Place, list[str]] = {ELSEWHERE: [""]}
    unclosed, first_lines = set(), {}
    place, start, inner, line = ELSEWHERE, 0, False, 1

    def keep(end: int) -> None:
        piece, copies = text[start : min(end, start + 2 * MAX_ANSWER)], blocks[place]
        copies[-1] = (copies[-1] + piece.removeprefix("\n"))[: 2 * MAX_ANSWER]

    for count, found in enumerate(_FENCE_OR_HEADING.finditer(text)):
        if count == _MOST_LANDMARKS:
            raise InputError(f"has more than {_MOST_LANDMARKS:,} blocks and headings")
        keep(found.start())
        line += text.count("\n", start, found.end())
        start = found.end()
        if found["other"] is None:
            unclosed.add(place)
            kind = found["kind"] or found["stamp"] or ""
            place, inner = (kind.lower(), (found["block"] or found["heading"] or "").lower()), False
        elif found["other"] or inner:  # a block of the student's own, as in ```python
            inner = bool(found["other"])
            continue
        else:
            place = ("", place[1])
        if place[0] or place not in blocks:
            first_lines[place] = line + 1
            blocks.setdefault(place, []).append("")
    keep(len(text))
    unclosed.add(place)
    if not any(id for _, id in blocks):
        return None
    top = "\n".join([*blocks.pop(("stamp", ""), ()), *blocks[ELSEWHERE]])
    blocks[ELSEWHERE] = [_STAMPED.sub("", blocks[ELSEWHERE][0])]
    stamped = {key.lower(): value.strip() for key, value in reversed(_STAMPED.findall(top))}
    if (version := stamped.get("version", "")).isdecimal():
        check_version(int(version), VERSION, "is a sheet that")
    return Sheet(
        stamped.get("student", ""),
        stamped.get("stamp", "").lower(),
        {
            at: (*dict.fromkeys(map(_tidied, copies)),)[:_MOST_COPIES]
            for at, copies in blocks.items()
        },
        tuple(sorted(at for at in unclosed if at[0] == "answer")),
        first_lines,
    )


def _tidied(block: str) -> str:
    """One character more than the limit is kept, to show that the limit was passed."""
    return textwrap.dedent(block).rstrip()[: MAX_ANSWER + 1]


def program_for(question: Question, programs: Mapping[str, str]) -> str:
    """The file that answers a question: one with its function, and best with its name too."""
    if not isinstance(question, Programming):
        return ""
    written = {n: text for n, text in programs.items() if question.source(Answer(program=text))}
    named = [t for n, t in written.items() if n.lower().rpartition("/")[2] == question.file.lower()]
    return next(filter(question.defines, [*named, *written.values()]), "".join(named[:1]))
