"""adjustments.csv: what the instructor grants to one student. It is read and never rewritten."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from fractions import Fraction
from pathlib import Path

from shatterproof.grading.assignment import Paper
from shatterproof.grading.evaluation.variants import folded
from shatterproof.grading.lateness import Extension, moment
from shatterproof.grading.marks import EXCUSED, figure, printable, shorten
from shatterproof.grading.platforms import tables
from shatterproof.grading.platforms.rosters import Student, as_number
from shatterproof.syntax.source import suggest
from shatterproof.values.errors import InputError

FILE = "adjustments.csv"
_COLUMNS = ("student", "question", "marks", "comment")
TEMPLATE = tables.written([_COLUMNS])

# What may stand in the place of a question.
BONUS, EXTENSION, LATE, TOTAL = "bonus", "extension", "late", "total"
_SUBJECTS = (BONUS, EXCUSED, EXTENSION, LATE, TOTAL)
_EXCUSALS = (EXCUSED, "excuse", "excusal", "ex")
_LENGTH = re.compile(r"(?P<amount>[\d.,]+) *(?:d|days?|(?P<hours>h|hours?))?", re.IGNORECASE)
_MOST_DAYS = 3650


@dataclass(frozen=True)
class Adjustment:
    """One row. Either `question` or `subject` is empty."""

    place: str
    comment: str
    question: str = ""
    subject: str = ""
    marks: Fraction | None = None
    is_excusal: bool = False
    time: Extension | None = None  # of an extension, or how late the work was

    @property
    def effect(self) -> tuple[object, ...]:
        return self.marks, self.is_excusal, self.time


def find(folder: Path) -> Path | None:
    """The instructor may keep the table as a workbook, beside the empty one that we start."""
    paths = [(folder / FILE).with_suffix(suffix) for suffix in (".csv", ".xlsx", ".ods")]
    filled = [path for path in paths if path.is_file() and _rows(path)]
    if len(filled) > 1:
        raise InputError(f"both {filled[0]} and {filled[1]} have adjustments; keep them in one")
    return filled[0] if filled else None


def _rows(path: Path) -> list[tuple[int, dict[str, str]]]:
    table = tables.read(path, lambda row: {"student", "question"} <= set(map(tables.label, row)))
    if not table.header and not table.rows:
        return []
    if not table.columns("marks"):
        raise InputError(f"{path} needs a row of headings: {', '.join(_COLUMNS)}")
    columns, found = {name: table.columns(name) for name in _COLUMNS}, []
    # A title has one cell. A row with more was sorted above the headings.
    above = [(number, row) for number, row in table.above if sum(map(bool, row)) > 1]
    for number, row in (*above, *table.rows):
        if any(map(str.strip, row[len(table.header) :])):
            raise InputError(
                f"{path}, line {number}: there are more cells than headings; put text with commas "
                "in quotes"
            )
        cells = {name: tables.from_text(row[at[0]]) if at else "" for name, at in columns.items()}
        found.append((number, cells))
    return found


def read(
    path: Path | None, paper: Paper, students: Sequence[Student] | None = None
) -> dict[str, list[Adjustment]]:
    """The adjustments by student's id. Without `students`, by the folded text of the first cell."""
    found = defaultdict[str, list[Adjustment]](list)
    directory = _directory(students or ())
    for number, cells in _rows(path) if path else ():
        place = f"{path}, line {number}"
        student = folded(cells["student"])
        if students is not None or not student:
            student = _student(cells["student"], directory, place)
        new = _adjustment(cells, paper, place)
        for old in found[student]:
            same = (old.question, old.subject) == (new.question, new.subject)
            if same and new.subject != BONUS and old.effect != new.effect:
                raise InputError(
                    f"{place}: {old.place.rpartition(', ')[2]} says otherwise for this student and "
                    f"{new.question or new.subject}; keep one of the two"
                )
        found[student].append(new)
    return dict(found)


def _directory(students: Iterable[Student]) -> list[dict[str, set[str]]]:
    """The students under their ids, their other ids and their names, which are tried in turn."""
    levels = [defaultdict[str, set[str]](set) for _ in range(3)]
    for student in students:
        others = {*student.ids, *map(as_number, student.ids)}
        for level, names in zip(levels, ([student.id], others, [student.name]), strict=True):
            for name in filter(None, names):
                level[folded(name)].add(student.id)
    return [dict(level) for level in levels]


def _student(cell: str, directory: Sequence[Mapping[str, set[str]]], place: str) -> str:
    name, shown = folded(cell), printable(shorten(cell, 60))
    if not name:
        raise InputError(f"{place}: the row names no student; give an id from grades.csv")
    for level in directory:
        if len(ids := level.get(name) or level.get(as_number(name), set())) == 1:
            return min(ids)
        if ids:
            raise InputError(f"{place}: {shown} may be {' or '.join(sorted(ids))}; give the id")
    advice = suggest(name, directory[0]) or "; give an id from grades.csv"
    raise InputError(f"{place}: there is no student {shown}{advice}")


def _adjustment(cells: Mapping[str, str], paper: Paper, place: str) -> Adjustment:
    name, cell, comment = cells["question"].lower(), cells["marks"], printable(cells["comment"])
    questions = {question.id.lower(): question for question in paper.questions}
    is_excusal = cell.lower() in _EXCUSALS
    if question := questions.get(name):
        if not (cell or comment):
            raise InputError(f"{place}: give the marks for {question.id}, or a comment")
        marks = _marks(cell, question.possible, place) if cell and not is_excusal else None
        return Adjustment(place, comment, question.id, marks=marks, is_excusal=is_excusal)
    if name in _EXCUSALS or (is_excusal and name in ("", TOTAL)):
        return Adjustment(place, comment, subject=EXCUSED, is_excusal=True)
    if name == TOTAL:
        return Adjustment(place, comment, subject=TOTAL, marks=_marks(cell, paper.possible, place))
    if name == BONUS:
        if (marks := tables.signed_number(cell)) is None:
            raise InputError(f"{place}: write the bonus as a number, such as 2 or -0.5")
        return Adjustment(place, comment, subject=BONUS, marks=marks)
    if name in (EXTENSION, LATE):
        return Adjustment(place, comment, subject=name, time=_time(cell, name, place))
    parts = [q.id for id, q in questions.items() if id.startswith(f"{name}.")]
    if parts:
        raise InputError(f"{place}: {name} has parts; name one of {', '.join(parts)}")
    known = [*(question.id for question in paper.questions), *_SUBJECTS]
    advice = suggest(name, known) or f"; give one of {', '.join(known)}"
    problem = (
        f"there is no question {printable(shorten(name, 60))}"
        if name
        else "the row names no question"
    )
    raise InputError(f"{place}: {problem}{advice}")


def _marks(cell: str, possible: Fraction, place: str) -> Fraction:
    marks = None if cell.startswith("+") else tables.number(cell)
    if marks is None or marks > possible:
        raise InputError(
            f"{place}: write the new marks as a number from 0 to {figure(possible)}, or "
            f"`{EXCUSED}`. To add marks or take them away, write `{BONUS}` under `question`"
        )
    return marks


def _time(cell: str, subject: str, place: str) -> Extension:
    if not cell and subject == EXTENSION:
        return Extension()
    if until := moment(cell):
        return Extension(until=until)
    length = _LENGTH.fullmatch(cell)
    if length and (amount := tables.number(length["amount"])) is not None and amount <= _MOST_DAYS:
        return Extension(timedelta(seconds=round(amount * (3600 if length["hours"] else 86_400))))
    raise InputError(
        f"{place}: under `marks`, write a length such as `2 days` or `12 hours`, or a time such as "
        "2026-10-07 23:59"
    )
