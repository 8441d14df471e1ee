"""marking.html: the answers that a person marks, one question at a time. It needs no server.

The page holds the lines of review.csv. Its script changes the cells that a marker decides, and
offers the whole file for download.
"""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from hashlib import sha256
from importlib.resources import files
from typing import Any

from markupsafe import Markup

from shatterproof.grading.assignment import Paper
from shatterproof.grading.formats import pages
from shatterproof.grading.kinds.question import PROSE, Question
from shatterproof.grading.marks import WRONG, Mark
from shatterproof.grading.records import review, rubrics
from shatterproof.grading.records.decisions import Decisions
from shatterproof.grading.records.folder import ATTACHMENTS
from shatterproof.grading.records.results import StudentResult
from shatterproof.grading.records.review import Review, Row
from shatterproof.grading.submissions.gathering import Attachment
from shatterproof.grading.submissions.marking import SHEET
from shatterproof.values.errors import ShatterproofError

FILE = "marking.html"


@dataclass(frozen=True)
class AnswerGroup:
    """Equal answers, which share one row of review.csv."""

    mark: Mark
    question: Question | None  # the variant that was answered; None for the sheet as a whole
    other_parts: Sequence[Mark]  # the first student's answers to the rest of the question
    attachments: Sequence[Attachment]
    is_listed: bool  # if not, the checker marked it wrong, and a person may overrule that
    students: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Task:
    """One part of one question."""

    question: Question | None
    part: str
    possible: Fraction
    groups: list[AnswerGroup] = field(default_factory=list)

    @property
    def id(self) -> str:
        return self.question.id if self.question else SHEET


def page(
    checked: Sequence[StudentResult], decisions: Decisions, saved: Review, paper: Paper
) -> str:
    """`checked` has the checker's own marks, and `saved` is what review.csv is about to hold."""
    tasks = _tasks(checked, saved, paper)
    script = files("shatterproof.grading").joinpath("templates/pages/marking.js").read_text("utf-8")
    rows = {
        group.mark.key: saved.rows.get(group.mark.key)
        or decisions.row_for(group.mark, group.students)
        for task in tasks
        for group in task.groups
    }
    return pages.rendered(
        "marking.html",
        paper=paper,
        tasks=tasks,
        rows=rows,
        data=_data(tasks, rows, saved, paper),
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        reference=_reference,
        ATTACHMENTS=ATTACHMENTS,
        PROSE=PROSE,
    )


def _tasks(checked: Sequence[StudentResult], saved: Review, paper: Paper) -> list[Task]:
    tasks: dict[tuple[str, str], Task] = {}
    groups: dict[str, AnswerGroup] = {}
    for result in checked:
        for mark in result.marks:
            if mark.key not in saved.rows and mark.status != WRONG:
                continue
            if mark.key not in groups:
                is_whole = mark.question == SHEET
                common, own = (
                    None if is_whole else p.question(mark.question) for p in (paper, result.paper)
                )
                others = [m for m in result.of(mark.question) if m.answer not in ("", mark.answer)]
                group = AnswerGroup(mark, own, others, result.attachments, mark.key in saved.rows)
                groups[mark.key] = group
                task = Task(common, mark.part, mark.possible)
                tasks.setdefault((mark.question, mark.part), task).groups.append(group)
            groups[mark.key].students.append(result.enrolment.student.id)
    for task in tasks.values():
        task.groups.sort(key=lambda group: (not group.is_listed, -len(group.students)))
    order = [SHEET, *(question.id for question in paper.questions)]
    return sorted(tasks.values(), key=lambda task: (order.index(task.id), task.part))


def _reference(question: Question, part: str) -> str:
    with suppress(ShatterproofError):  # `assignment check` reports a solution that fails
        solved = question.solved()
        return solved.prose if part == PROSE else solved.block or solved.program
    return ""


def _data(
    tasks: Sequence[Task], rows: dict[str, Row], saved: Review, paper: Paper
) -> dict[str, Any]:
    """What marking.js reads. Its type is declared there."""
    # A part that nobody had to mark has no rubric in the file yet.
    parts = [(task.id, task.part) for task in tasks]
    by_name = rubrics.in_review(rubrics.with_authors_items(saved, paper, parts))
    header, revision = saved.full_header, saved.revision
    items = {row.key: row for rubric in by_name.values() for row in rubric.items.values()}

    def entries() -> Iterator[tuple[str, dict[str, Any]]]:
        for key, row in (rows | items).items():
            entry = {"marks": row.marks, "comment": row.comment, "items": row.items}
            spare = None if key in saved.rows else review.cells_of(row, header, revision)
            yield key, {"decision": entry, "basis": row.basis, "spareLine": spare}

    return {
        "title": paper.title,
        "lines": review.lines_of(saved, rubrics.totals(saved)),
        "columns": review.places(header),
        "width": len(header),
        "rows": dict(entries()),
        "tasks": [
            {
                "question": task.id,
                "part": task.part,
                "possible": float(task.possible),
                "itemKey": rubrics.item_key(0, name := rubrics.name_of(task.id, task.part)),
                "items": list(by_name[name].items),
            }
            for task in tasks
        ],
    }
