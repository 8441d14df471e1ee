"""One student's result, and its row in grades.csv."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from shatterproof.grading.assignment import Paper
from shatterproof.grading.evaluation.variants import folded
from shatterproof.grading.kinds.question import Question
from shatterproof.grading.marks import EXCUSED, NONE, PENDING, REVIEWED, Mark, figure, printable
from shatterproof.grading.platforms import tables
from shatterproof.grading.platforms.enrolment import Enrolment
from shatterproof.grading.submissions.gathering import Attachment

FILE = "grades.csv"
GRADED, MISSING = "graded", "missing"  # a student's status, if it is not PENDING or EXCUSED
COLUMNS, NOTE = ("student", "name", "total", "pending", "possible", "status"), "note"
NOTHING_SUBMITTED = "nothing was submitted"

GradeRow = Mapping[str, str]  # by heading


def earned(marks: Iterable[Mark]) -> Fraction:
    return sum((mark.earned for mark in marks), NONE)


def pending(marks: Iterable[Mark]) -> Fraction:
    return sum((mark.pending for mark in marks), NONE)


@dataclass(frozen=True)
class Correction:
    """Marks that are added to the total or taken from it, such as a bonus or a late penalty."""

    name: str  # its column in grades.csv; it has a space, which no question's id has
    marks: Fraction
    reason: str

    def __str__(self) -> str:
        amount = f"{self.name.capitalize()}: {'+' if self.marks > 0 else ''}{figure(self.marks)}"
        return f"{amount} ({self.reason})" if self.reason else amount


@dataclass(frozen=True)
class StudentResult:
    enrolment: Enrolment
    paper: Paper  # the student's own variant
    marks: Sequence[Mark]
    notes: Sequence[str] = ()
    attachments: Sequence[Attachment] = ()
    corrections: Sequence[Correction] = ()
    settled_as: str = ""  # a status that the instructor has given, whatever the marks are
    doubt: str = ""  # what had to be assumed to apply the late policy

    @property
    def total(self) -> Fraction:
        return earned(self.marks) + sum(correction.marks for correction in self.corrections)

    @property
    def pending(self) -> Fraction:
        return NONE if self.settled_as else pending(self.marks)

    @property
    def status(self) -> str:
        if self.settled_as or self.pending:
            return self.settled_as or PENDING
        has_marks = (
            self.enrolment.entries or self.total or any(m.status == REVIEWED for m in self.marks)
        )
        return GRADED if has_marks else MISSING

    def of(self, question: str) -> list[Mark]:
        return [mark for mark in self.marks if mark.question == question]

    def answered(self) -> Iterator[tuple[int, Question, list[Mark]]]:
        """Each question that there is something to say about, with its number and its marks."""
        for number, question in enumerate(self.paper.questions, 1):
            marks = self.of(question.id)
            if marks and (self.enrolment.entries or marks[0].status in (REVIEWED, EXCUSED)):
                yield number, question, marks


def row_of(result: StudentResult) -> GradeRow:
    student, paper = result.enrolment.student, result.paper
    totals = map(figure, (result.total, result.pending, paper.possible))
    cells = dict(zip(COLUMNS, (student.id, student.name, *totals, result.status), strict=True))
    for question in paper.questions:
        if not (parts := result.of(question.id)):
            cells[question.id] = ""
        else:
            cells[question.id] = EXCUSED if parts[0].status == EXCUSED else figure(earned(parts))
    cells |= {correction.name: figure(correction.marks) for correction in result.corrections}
    return cells | {NOTE: "; ".join(result.notes)}


def written(rows: Sequence[GradeRow]) -> str:
    """A row that is kept from an earlier run may have a question that the others lack."""
    questions = (name for cells in rows for name in cells if name != NOTE)
    header = [*dict.fromkeys([*COLUMNS, *questions]), NOTE]
    ordered = sorted(rows, key=lambda cells: folded(cells["student"]))
    lines = ([printable(cells.get(name, "")) for name in header] for cells in ordered)
    return tables.written([header, *lines])
