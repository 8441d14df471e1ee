"""Moodle's grading worksheet. Its headings are translated, so its columns are found by their order.

That order is: identifier, name, further identity fields, status, group, marker, grade, maximum,
workflow state, whether the grade can be changed, time of submission, and then others. The name,
the identity fields, the group, the marker and the workflow state are each optional.
"""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from shatterproof.grading.evaluation.variants import folded
from shatterproof.grading.lateness import Arrival, moment
from shatterproof.grading.platforms import tables
from shatterproof.grading.platforms.tables import Spreadsheet, label

FEWEST_COLUMNS = 7
_PARTICIPANT = re.compile(r"(?P<word>[^\W\d][^\d,;\t]{1,40})(?P<id>\d+)")  # "Participant 12"
_IDENTIFIER = (
    "identifier", "id", "identifiant", "identificador", "identificativo", "kennung",
    "идентификатор", "标识符",
)  # fmt: skip
_GRADE = ("grade", "bewertung", "note", "calificación", "valutazione", "nota", "cijfer")
_GROUP = ("group", "gruppe", "groupe", "grupo", "gruppo", "groep", "группы", "群組")
# Moodle joins the parts of a status with " - ". Only an extension has a year in it.
_AWAITED = re.compile(
    r"submitted for grading|draft \(|reopened|extension granted| - .*\d{4}", re.IGNORECASE
)
_COMMENTS = ("feedbackcomments", "feedbackalskommentar", "feedbackparcommentaires")
# Lateness and times are read from an English worksheet only.
_LATE = re.compile(r"((?:\d+ (?:year|day|hour|min|sec)s? )+)late\b")
_SECONDS_IN = {"year": 365 * 86_400, "day": 86_400, "hour": 3600, "min": 60, "sec": 1}
_TIME_FORMATS = ("%A, %d %B %Y, %I:%M %p", "%A, %B %d, %Y, %I:%M %p", "%A, %d %B %Y, %H:%M")


def participant(cell: str) -> str:
    found = _PARTICIPANT.fullmatch(cell.strip())
    return found["id"] if found else ""


def as_in_a_file_name(group: str) -> str:
    """What is left of a group's name in the name of its folder."""
    return folded(re.sub(r"&?amp;|[&<>\"`|':\\/]", "", group.replace("_", " ")))


@dataclass(frozen=True)
class Worksheet:
    table: Spreadsheet

    def _cells(self, column: int) -> list[str]:
        return [row[column].strip() for _, row in self.table.rows]

    @property
    def is_one(self) -> bool:
        header = self.table.header
        found = [_PARTICIPANT.fullmatch(cell) for cell in self._cells(0)]
        if len(header) < FEWEST_COLUMNS or not all(found):
            return False
        if len({match["word"] for match in found if match}) != 1:
            return False
        grade = self.grade_column
        return label(header[0]) in _IDENTIFIER or bool(grade and self._time_column(grade))

    @property
    def grade_column(self) -> int | None:
        """The column before the maximum, which is the same number in every row."""
        if named := self.table.columns(*_GRADE):
            return named[0]
        for column in reversed(range(2, len(self.table.header) - 3)):
            grades, maxima, words = (self._cells(column + i) for i in range(3))
            if (
                len(set(maxima)) == 1
                and tables.number(maxima[0])
                and all(tables.number(cell) is not None for cell in grades if cell)
                and all(cell[:1].isalpha() for cell in words)
            ):
                return column
        return None

    def _time_column(self, grade: int) -> int | None:
        """When the work was submitted: a date, or "-" if there is none."""
        for column in range(grade + 2, len(self.table.header)):
            if self._holds_times(column):
                return column
        return None

    def _holds_times(self, column: int) -> bool:
        cells = [cell for cell in self._cells(column) if cell]
        return bool(cells) and all(cell == "-" or re.search(r"\d", cell) for cell in cells)

    def group_column(self, folders: Collection[str]) -> int | None:
        """Find the group column by its heading, or else as the one with a folder's name."""
        if named := self.table.columns(*_GROUP):
            return named[0]
        names = set(map(as_in_a_file_name, folders)) - {""}
        for column in reversed(range(2, self.grade_column or len(self.table.header))):
            if names.intersection(map(as_in_a_file_name, self._cells(column))):
                return column
        return None

    @property
    def comment_column(self) -> int | None:
        """Find the comment column by its heading, or else as the last, after the grade's time."""
        if named := self.table.columns(*_COMMENTS):
            return named[0]
        last, time = len(self.table.header) - 1, self._time_column(self.grade_column or 0)
        if time and time < last - 1 and self._holds_times(last - 1) and not self._holds_times(last):
            return last
        return None

    def arrivals(self, rows: Sequence[Sequence[str]]) -> list[Arrival]:
        grade = self.grade_column or len(self.table.header)
        time = self._time_column(grade)
        return [_arrival(_status(row[1:grade]), row[time] if time else "") for row in rows]

    def awaited(self, grade: int) -> dict[str, str]:
        """By participant, Moodle's sign that they have submitted or may still do so."""
        time, found = self._time_column(grade), {}
        for _, row in self.table.rows:
            if status := _status(row[1:grade]):
                found[participant(row[0])] = f'Moodle says "{status}"'
            elif time and re.search(r"\d", row[time]):
                found[participant(row[0])] = f"Moodle has a submission of {row[time]}"
        return found


def _status(cells: Sequence[str]) -> str:
    return next(filter(_AWAITED.search, cells), "")


def _arrival(status: str, submitted: str) -> Arrival:
    time = moment(submitted)
    for form in _TIME_FORMATS:
        with suppress(ValueError):
            time = datetime.strptime(submitted.strip(), form)
    if "submitted for grading" not in status.lower():
        return Arrival(time)
    late = _LATE.search(status)
    lengths = re.findall(r"(\d+) (year|day|hour|min|sec)", late[1] if late else "")
    delay = timedelta(seconds=sum(int(n) * _SECONDS_IN[unit] for n, unit in lengths))
    return Arrival(time, delay, bool(late), has_own_deadline="extension granted" in status.lower())
