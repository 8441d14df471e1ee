"""Apply what a person decided to the checker's marks, and list what is still to be decided."""

import hashlib
import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from shatterproof.grading.assignment import Assignment
from shatterproof.grading.kinds.question import PROSE, RUBRIC, STEM, review_key
from shatterproof.grading.marks import NONE, PENDING, REVIEWED, Mark, figure, printable, shorten
from shatterproof.grading.platforms import tables
from shatterproof.grading.records import rubrics
from shatterproof.grading.records.review import ITEM_KEY, SET_ASIDE, Review, Row
from shatterproof.grading.submissions.gathering import Work
from shatterproof.grading.submissions.marking import SHEET
from shatterproof.grading.submissions.stamps import ACCEPT, OWN
from shatterproof.values.errors import InputError

_LONGEST_CELL = 8000  # a spreadsheet cuts a cell off at 32,767 characters
_HOW_TO_DECIDE = {
    (SHEET, "stamp"): f'. Write "{ACCEPT}" to mark it as the variant that it names, "{OWN}" to '
    "mark it as the submitter's variant, or the marks for the whole sheet",
    (SHEET, "files"): ". Correct the files and grade again, or write the marks for the whole sheet",
}
# The settings of a question that have no bearing on which answers are right.
_NOT_THE_SOLUTION = (
    "title", "text", "explanation", "says", "reason", "marks", "mistakes", "public", "steps",
    "allow", "one_of", "some_of", "count", PROSE, RUBRIC, STEM,
)  # fmt: skip


@dataclass(frozen=True)
class Decisions:
    review: Review
    assignment: Assignment

    @cached_property
    def _rubrics(self) -> Mapping[str, rubrics.Rubric]:
        return rubrics.in_review(self.review)

    def rubric(self, question: str, part: str) -> rubrics.Rubric:
        return self._rubrics[rubrics.name_of(question, part)]

    def _current(self, mark: Mark) -> Row:
        """What a person entered for an answer, with a decision that no longer holds set aside."""
        row = self.review.rows.get(mark.key, Row())
        if not _is_outdated(row, mark, self.assignment):
            return row
        before = row.marks or figure(self._by_rubric(row, mark, tables.number(row.possible)))
        items = SET_ASIDE + row.applied_rubric if row.items else ""
        return replace(row, marks="", applied_rubric=items, superseded=before)

    def _by_rubric(self, row: Row, mark: Mark, possible: Fraction | None = None) -> Fraction:
        return self.rubric(mark.question, mark.part).total(row, possible or mark.possible)

    def applied(self, mark: Mark) -> Mark:
        if mark.key not in self.review.rows:
            return mark
        row = self._current(mark)
        if row.superseded and not row.is_decided:
            return replace(mark, earned=NONE, status=PENDING, reason=_asked_again(mark, row))
        items = self.rubric(mark.question, mark.part).described(row)
        mark = replace(mark, comment="\n".join(filter(None, [*items, row.comment])))
        place = f"{row.place} ({mark.question}, {mark.part})"
        if row.marks in (ACCEPT, OWN):
            if mark.part != "stamp":
                raise InputError(
                    f'{place}: "{row.marks}" is for a stamp; write the marks as a number'
                )
            return replace(mark, possible=NONE, status=REVIEWED)  # the questions carry the marks
        if not row.is_decided:
            return mark
        earned = Fraction(row.marks) if row.marks else self._by_rubric(row, mark)
        if earned > mark.possible:
            raise InputError(
                f"{place}: {row.marks} is more than the {figure(mark.possible)} possible"
            )
        return replace(mark, earned=earned, status=REVIEWED)

    def row_for(self, mark: Mark, students: Sequence[str]) -> Row:
        """The row that describes an answer as it is now, with whatever a person has entered."""
        row = self._current(mark)
        reason = _asked_again(mark, row) if row.superseded and not row.is_decided else mark.reason
        return replace(
            row,
            question=mark.question,
            part=mark.part,
            students=_cell("; ".join(students)),
            variant=_cell(mark.variant),
            answer=_cell(mark.answer),
            reason=_cell(reason + _HOW_TO_DECIDE.get((mark.question, mark.part), "")),
            certain=figure(mark.earned),
            possible=figure(mark.possible),
            key=mark.key,
            basis=_basis(mark, self.assignment),
        )

    def has_entries(self, mark: Mark) -> bool:
        return self.review.rows.get(mark.key, Row()).has_entries

    def updated(self, marked: Iterable[tuple[str, Mark]], left_out: Collection[str] = ()) -> Review:
        """One row for each answer that waits or has an entry, under the rubric for its part.

        The rows of students who were `left_out` of this run stay as they are.
        """
        groups: dict[str, tuple[Mark, list[str]]] = {}
        for student, mark in marked:
            if mark.status == PENDING or self.has_entries(mark):
                groups.setdefault(mark.key, (mark, []))[1].append(student)
        order = [SHEET, *(question.id for question in self.assignment.paper().questions)]
        rows: dict[str, Row] = {}
        for mark, students in sorted(
            groups.values(), key=lambda g: (order.index(g[0].question), g[0].part, -len(g[1]), g[1])
        ):
            rows |= {row.key: row for row in self.rubric(mark.question, mark.part).items.values()}
            absent = _among(self.review.rows.get(mark.key, Row()), left_out)
            rows[mark.key] = self.row_for(mark, [*students, *absent])
        for key, row in sorted(self.review.rows.items()):
            if key not in rows and (_among(row, left_out) or ITEM_KEY.fullmatch(key)):
                rows[key] = row
            elif key not in rows and row.has_entries:
                rows[key] = replace(row, students="", reason="no submission has this answer now")
        return replace(self.review, rows=rows)


def decisions_on(marks: Iterable[Mark], review: Review, assignment: Assignment) -> Decisions:
    """The review, with the author's rubric for each part that a person marks."""
    by_hand = (mark for mark in marks if mark.status == PENDING or mark.key in review.rows)
    parts = sorted({(mark.question, mark.part) for mark in by_hand})
    return Decisions(rubrics.with_authors_items(review, assignment.paper(), parts), assignment)


def with_own_keys(marks: Iterable[Mark], work: Work, student: str, review: Review) -> list[Mark]:
    """Two students who both write "see my scan" must not share a decision.

    A decision that an earlier release filed for this student under the shared key still holds.
    """

    def keeps_its_key(mark: Mark) -> bool:
        row = review.rows.get(mark.key, Row())
        if row.has_entries and (not row.students or _among(row, [student])):
            return True
        return mark.status != PENDING or mark.question == SHEET or not work.attachments

    return [
        m if keeps_its_key(m) else replace(m, key=review_key(m.key, work.digest)) for m in marks
    ]


def _basis(mark: Mark, assignment: Assignment) -> str:
    """Return a digest of the solution and the marks that a decision was made for.

    review.csv stores it. When it changes, the instructor is asked to decide again.
    """
    questions = (table.entries for table in assignment.settings.tables("question"))
    question = next((entries for entries in questions if entries["id"] == mark.question), {})
    if mark.part == PROSE and question.get("kind") != PROSE:
        question = question.get(PROSE, {})
    identity = json.dumps([figure(mark.possible), _solution(question)], sort_keys=True)
    return f"b-{hashlib.sha256(identity.encode()).hexdigest()[:12]}"


def _solution(entry: Any) -> Any:
    """Settings without their wording and spacing. The values drawn are in a row's key already."""
    if isinstance(entry, Mapping):
        return {key: _solution(v) for key, v in entry.items() if key not in _NOT_THE_SOLUTION}
    if isinstance(entry, list):
        return [_solution(item) for item in entry]
    return "".join(str(entry).split())


def _is_outdated(row: Row, mark: Mark, assignment: Assignment) -> bool:
    if row.marks in (ACCEPT, OWN) or not row.is_decided:
        return False
    if row.basis:
        return row.basis.lower() != _basis(mark, assignment)
    # The row was added by hand or by the first release, so only its figures can show a change.
    possible, certain, decided = map(tables.number, (row.possible, row.certain, row.marks))
    earned = Fraction(figure(mark.earned))
    return possible not in (None, Fraction(figure(mark.possible))) or (
        mark.status != PENDING and certain is not None and earned not in (certain, decided)
    )


def _asked_again(mark: Mark, row: Row) -> str:
    return (
        f"a person gave this {row.superseded} before the solution or the marks were changed, and "
        f"has to decide again. The checker now gives {figure(mark.earned)}: {mark.reason}"
    )


def _among(row: Row, students: Collection[str]) -> list[str]:
    return [student for student in row.students.split("; ") if student in students]


def _cell(text: str) -> str:
    return printable(shorten(text, _LONGEST_CELL))
