"""Compare a run with the one before it: which marks changed, and which students it left out."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass
from fractions import Fraction
from pathlib import Path

from shatterproof.grading.evaluation.variants import folded
from shatterproof.grading.marks import EXCUSED, NONE, figure
from shatterproof.grading.platforms import tables
from shatterproof.grading.platforms.enrolment import Enrolment
from shatterproof.grading.records.results import COLUMNS, MISSING, NOTE, NOTHING_SUBMITTED, GradeRow
from shatterproof.grading.submissions.marking import SHEET

FILE = "changes.csv"


@dataclass(frozen=True)
class Change:
    student: str
    question: str
    before: str  # empty if there was no such mark
    after: str

    @property
    def gain(self) -> Fraction:
        return _marks(self.after) - _marks(self.before)


def _marks(cell: str) -> Fraction:
    return tables.signed_number(cell) or NONE


def _had_submitted(line: GradeRow) -> bool:
    return line["status"] != MISSING and NOTHING_SUBMITTED not in line.get(NOTE, "")


def read(path: Path) -> list[GradeRow]:
    """The rows of an earlier grades.csv. A file that is absent, or is no such table, has none."""
    if not path.is_file():
        return []
    table = tables.read(path, lambda row: set(COLUMNS) <= set(row))
    if not table.header:
        return []
    rows = (map(tables.from_text, row) for _, row in (*table.above, *table.rows))
    lines = (dict(zip(table.header, row, strict=False)) for row in rows)
    return [line for line in lines if tables.number(line["total"]) is not None]


def by_student(lines: Sequence[GradeRow], enrolments: Sequence[Enrolment]) -> dict[str, GradeRow]:
    """The earlier rows under today's ids, which differ if a roster has been added since."""
    today = {
        folded(enrolment.platform_id): enrolment.student.id
        for enrolment in enrolments
        if enrolment.platform_id
    }
    today |= {id: enrolment.student.id for enrolment in enrolments for id in enrolment.student.ids}
    today |= {folded(enrolment.student.id): enrolment.student.id for enrolment in enrolments}
    submitted_last = sorted(lines, key=_had_submitted)
    return {today.get(folded(line["student"]), line["student"]): line for line in submitted_last}


def left_out(
    earlier: Mapping[str, GradeRow], enrolments: Sequence[Enrolment]
) -> dict[str, GradeRow]:
    """The rows of those who had submitted, and are not in this download."""
    present = {enrolment.student.id for enrolment in enrolments if enrolment.platform_id}
    return {
        student: {**line, "student": student}
        for student, line in earlier.items()
        if student not in present and _had_submitted(line)
    }


def changes(earlier: Mapping[str, GradeRow], lines: Sequence[GradeRow]) -> Iterator[Change]:
    for line in lines:
        if (old := earlier.get(line["student"])) is None:
            continue
        before, after = _by_question(old), _by_question(line)
        for question in after | before:
            cells = before.get(question, ""), after.get(question, "")
            change = Change(line["student"], question, *cells)
            if change.gain or cells.count(EXCUSED) == 1:
                yield change
        if (old["status"], line["status"]).count(EXCUSED) == 1:
            totals = (EXCUSED if x["status"] == EXCUSED else x["total"] for x in (old, line))
            yield Change(line["student"], "total", *totals)


def _by_question(line: GradeRow) -> dict[str, str]:
    """Return a row's marks by question. Any rest of the total is for the sheet as a whole."""
    others: Collection[str] = (*COLUMNS, NOTE)
    cells = {name: cell for name, cell in line.items() if name not in others}
    rest = _marks(line["total"]) - sum(map(_marks, cells.values()), NONE)
    return cells | {SHEET: figure(round(rest, 2))}  # each cell was rounded by itself


def written(found: Sequence[Change]) -> str:
    return tables.written([("student", "question", "before", "after"), *map(astuple, found)])
