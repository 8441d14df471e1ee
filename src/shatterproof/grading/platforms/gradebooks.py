"""The file that takes the marks back to a platform. No one with marks pending is in it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from shatterproof.grading import tables
from shatterproof.grading.marks import figure
from shatterproof.grading.platforms.downloads import CANVAS, GRADESCOPE, MOODLE
from shatterproof.grading.platforms.enrolment import Seat
from shatterproof.grading.platforms.rosters import Roster
from shatterproof.grading.tables import label
from shatterproof.values.errors import InputError

FILES = {CANVAS: "canvas.csv", GRADESCOPE: "gradescope.csv", MOODLE: "moodle.csv"}
_GRADE = ("grade", "bewertung", "note", "calificación", "valutazione", "nota", "cijfer")


@dataclass(frozen=True)
class Gradebook:
    """Where the marks go."""

    platform: str
    roster: Roster
    title: str
    possible: Fraction
    column: str = ""  # as the user named it
    scale: bool = False

    @property
    def index(self) -> int | None:
        """The column of the platform's own file that takes the marks."""
        header = self.roster.table.header
        if self.platform == MOODLE and self.roster.is_moodle:
            if found := self.roster.table.columns(
                *([label(self.column)] if self.column else _GRADE)
            ):
                return found[0]
            raise InputError(
                f"say with --column which of these takes the grade: {', '.join(header)}"
            )
        if self.platform == CANVAS and self.roster.is_canvas:
            titles = [(label(cell), label(re.sub(r"\(\d+\)\s*$", "", cell))) for cell in header]
            wanted = label(self.column or self.title)
            return next((i for i, title in enumerate(titles) if wanted in title), None)
        return None

    @property
    def maximum(self) -> Fraction | None:
        """What the platform takes the assignment to be out of, if its file says."""
        if (i := self.index) is None:
            return None
        rows = [row for _, row in self.roster.table.rows]
        if self.platform == MOODLE:
            cell = "".join(rows[0][i + 1 : i + 2])
        else:
            cell = next((row[i] for row in rows if label(row[0]) == "pointspossible"), "")
        found = re.fullmatch(r"(\d{1,9})(?:[.,](\d{1,9}))?", cell.strip())
        return Fraction(f"{found[1]}.{found[2] or 0}") if found else None

    def advice(self) -> list[str]:
        """What the teacher must know before importing. Raises if the marks have no place to go."""
        maximum = self.maximum
        if self.scale and not maximum:
            raise InputError("--scale needs the platform's own file as --roster, with its maximum")
        if self.platform == MOODLE and not self.roster.is_moodle:
            return ["to get a file for Moodle, give its grading worksheet as --roster"]
        if self.platform == CANVAS and self.index is None and not self.column:
            return [
                f'Canvas will propose a new assignment "{self.title}"; to fill an existing one, '
                'give its heading in the gradebook, as in --column "Homework 2 (1234)"'
            ]
        if maximum and maximum != self.possible and not self.scale:
            skipped = ", and Moodle skips any above that" * (
                self.platform == MOODLE and maximum < self.possible
            )
            return [
                f"the marks are out of {figure(self.possible)}, but the platform's are out of "
                f"{figure(maximum)}{skipped}; --scale converts them"
            ]
        return []

    def written(self, final: Sequence[tuple[Seat, Fraction]]) -> str | None:
        factor = (
            self.maximum / self.possible if self.scale and self.maximum and self.possible else 1
        )
        grades = {seat.student.id: figure(total * factor) for seat, total in final}
        seats = [seat for seat, _ in final]
        if self.platform == CANVAS:
            return tables.written(self._canvas(seats, grades))
        if self.platform == MOODLE and self.roster.is_moodle:
            return tables.written(self._moodle(grades), self.roster.table.delimiter)
        if self.platform == GRADESCOPE:
            rows = [["Name", "SID", "Email", "Total Score", "Max Points"]]
            for s in (seat.student for seat in seats):
                email = next((id for id in (s.id, *s.aliases) if "@" in id), "")
                rows.append(
                    [s.name, s.id * (s.id != email), email, grades[s.id], figure(self.possible)]
                )
            return tables.written(rows)
        return None

    def _canvas(self, seats: Sequence[Seat], grades: Mapping[str, str]) -> list[list[str]]:
        identity = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
        table, listed = self.roster.table, {}
        if self.roster.is_canvas:
            places = [table.columns(label(name))[:1] for name in identity]
            for student, row in zip(self.roster.students, self.roster.rows, strict=True):
                listed[student.id] = ["".join(row[i] for i in place) for place in places]
        heading = self.column or self.title if self.index is None else table.header[self.index]
        maximum = figure(self.maximum or self.possible)
        rows = [[*identity, heading], ["Points Possible", "", "", "", "", maximum]]
        for seat in seats:
            student = seat.student
            if student.id in listed or seat.platform_id.isdecimal():
                own = [student.name, seat.platform_id, "", "", ""]
                rows.append([*listed.get(student.id, own), grades[student.id]])
        return rows

    def _moodle(self, grades: Mapping[str, str]) -> list[Sequence[str]]:
        """The teacher's worksheet, cell for cell: Moodle checks its dates and its headings."""
        i, rows = self.index or 0, [self.roster.table.header]
        for student, row in zip(self.roster.students, self.roster.rows, strict=True):
            rows.append([*row[:i], grades.get(student.id, row[i]), *row[i + 1 :]])
        return rows
