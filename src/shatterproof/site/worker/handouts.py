"""Open a handout's files, and lay out its questions for the page."""

import base64
import io
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from markupsafe import Markup

from shatterproof.grading import sheets
from shatterproof.grading.answers import Answer
from shatterproof.grading.assignment import PUBLIC_FILE, Paper, load_public
from shatterproof.grading.evaluation.variants import EVERYONE
from shatterproof.grading.formats import markdown, mathml
from shatterproof.grading.kinds.counterexample import Counterexample
from shatterproof.grading.kinds.program import Programming
from shatterproof.grading.kinds.proof import Proof
from shatterproof.grading.kinds.question import Question
from shatterproof.grading.marks import counted
from shatterproof.grading.platforms.archives import ArchiveEntry, entries_in_zip
from shatterproof.grading.submissions.gathering import gather
from shatterproof.grading.submissions.marking import answers_in
from shatterproof.language.statements import Clause
from shatterproof.site.examples import WORKED_PROOF
from shatterproof.site.rendering import fragment
from shatterproof.values.errors import InputError

# `questions`, the text of questions.json; `student`; and `stamp`. A browser stores this.
Handout = Mapping[str, str]
_READ_HERE = (".md", ".txt", ".py")  # the other forms of a sheet need packages that are not shipped
_HOW_TO_OPEN = f"choose {sheets.FILE} and {PUBLIC_FILE} together, or the handout's zip"


@lru_cache(maxsize=2)
def paper_of(questions: str, student: str = "", stamp: str = "") -> Paper:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, PUBLIC_FILE)
        path.write_text(questions, encoding="utf-8")
        try:
            return replace(load_public(path).paper(), student=student, stamp=stamp)
        except InputError as error:
            raise InputError(str(error).replace(str(path), PUBLIC_FILE)) from None
        except ValueError:
            raise InputError(f"{PUBLIC_FILE} is damaged; get the handout again") from None


def open_files(files: Mapping[str, str], current: Handout | None) -> dict[str, Any]:
    """Open a handout's files or its zip, given in base 64. A lone sheet belongs to `current`."""
    entries = [entry for name in files for entry in _entries(name, base64.b64decode(files[name]))]
    public = [entry for entry in entries if entry.name.lower().endswith(".json")]
    if len(public) > 1:
        raise InputError(f"there is more than one {PUBLIC_FILE}; open your own handout alone")
    if public:
        questions = public[0].read().decode("utf-8-sig", errors="replace")
    elif current:
        questions = current["questions"]
    else:
        raise InputError(_HOW_TO_OPEN)
    readable = [entry for entry in entries if entry.name.lower().endswith(_READ_HERE)]
    work = gather(readable, paper_of(questions))
    if not (sheet := work.sheet):
        raise InputError(f"{work.trouble}; {_HOW_TO_OPEN}" if work.trouble else _HOW_TO_OPEN)
    if not (sheet.student and sheet.stamp):
        raise InputError("the stamp at the top of the sheet is missing; copy it from the handout")
    if current and not public and current["stamp"] != sheet.stamp:
        raise InputError(f"this sheet has its own questions; choose {PUBLIC_FILE} together with it")
    handout = {"questions": questions, "student": sheet.student, "stamp": sheet.stamp}
    return shown(handout, dict(answers_in(work, paper_of(**handout))), sheet)


def _entries(name: str, content: bytes) -> Iterator[ArchiveEntry]:
    if not name.lower().endswith(".zip"):
        yield ArchiveEntry((name,), partial(io.BytesIO, content))
        return
    try:
        yield from (entry for entry in entries_in_zip(content) if entry.open)
    except InputError as error:
        raise InputError(f"{name} {error}; open the files in it") from None


def shown(
    handout: Handout,
    answers: Mapping[Question, Answer] | None = None,
    sheet: sheets.Sheet | None = None,
    due: str = "",
) -> dict[str, Any]:
    """The page's `Paper`."""
    paper = paper_of(**handout)
    answers = answers or dict.fromkeys(paper.questions, Answer())
    questions = [_question(paper, q, _warnings(q, answers[q], sheet)) for q in paper.questions]
    student = "" if paper.student == EVERYONE else paper.student
    introduction = markdown.as_html(f"{due}\n\n{paper.introduction}", paper.figures)
    return {
        "handout": handout,
        "title": paper.title,
        "html": fragment("paper", paper.title, student, introduction, questions, WORKED_PROOF),
        "questions": [_editable(question, answers[question]) for question in paper.questions],
    }


@dataclass(frozen=True)
class ShownQuestion:
    id: str
    kind: str  # "prose", "proof", "program" or "values"
    title: Markup
    marks: str
    text: Markup
    clauses: Sequence[Clause]
    rules: Markup
    in_words: Markup  # what is to be answered in words, if anything is
    warnings: Sequence[str]


def _question(paper: Paper, question: Question, warnings: Sequence[str]) -> ShownQuestion:
    kind, clauses = "values" if question.has_block else "prose", []
    if isinstance(question, Proof):
        kind, clauses = "proof", [question.goal]
    elif isinstance(question, Programming):
        kind = "program"
    elif isinstance(question, Counterexample):
        clauses = [question.clause]
    return ShownQuestion(
        question.id,
        kind,
        mathml.with_formulas(question.title or question.id),
        counted(question.possible, "mark"),
        markdown.as_html(question.wording, paper.figures),
        clauses,
        markdown.as_html("\n".join(f"- {rule}" for rule in sheets.rules(question))),
        markdown.as_html(question.prose_request if question.prose_marks else "", paper.figures),
        warnings,
    )


def _warnings(question: Question, answer: Answer, sheet: sheets.Sheet | None) -> list[str]:
    warnings = []
    if sheet and question.variant.settled and not sheet.asks(question):
        warnings.append(
            "This question is worded differently on your sheet. "
            "Check that both files come from the same handout."
        )
    if answer.stray:
        warnings.append(f"This was outside the blocks, and is not on the new sheet: {answer.stray}")
    if answer.doubt:
        warnings.append(f"Look over this answer: {answer.doubt}.")
    return warnings


def _editable(question: Question, answer: Answer) -> dict[str, Any]:
    blank = starter(question)
    written = {"block": answer.block or answer.program or blank, "prose": answer.prose}
    return {"id": question.id, "blank": blank, "written": written}


def starter(question: Question) -> str:
    """A program is written in its block, since the page hands in one file."""
    return question.blank.block or question.blank.program
