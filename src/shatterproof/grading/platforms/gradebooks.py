"""The file that takes the marks back to a platform. It holds only the grades that it is given."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from shatterproof.grading.marks import figure
from shatterproof.grading.platforms import tables
from shatterproof.grading.platforms.downloads import CANVAS, GRADESCOPE, MOODLE, PLAIN, Download
from shatterproof.grading.platforms.enrolment import Enrolment
from shatterproof.grading.platforms.rosters import Roster
from shatterproof.grading.platforms.tables import label
from shatterproof.grading.platforms.worksheets import Worksheet, participant
from shatterproof.values.errors import InputError

FILES = {CANVAS: "canvas.csv", GRADESCOPE: "gradescope.csv", MOODLE: "moodle.csv"}
EXCUSAL = "EX"  # as Canvas writes it


def platform_for(download: Download, roster: Roster) -> str:
    """The platform that takes the marks. For a plain folder, it is the one that made the roster."""
    if download.platform != PLAIN:
        return download.platform
    return CANVAS if roster.is_canvas else MOODLE if roster.is_moodle else PLAIN


@dataclass(frozen=True)
class Proposal:
    """A grade that could go into a gradebook, and what the gradebook says already."""

    student: str
    grade: str
    submitted: bool
    cell: str = ""
    awaited: str = ""  # the platform's sign that work exists or may still come


@dataclass(frozen=True)
class Gradebook:
    """Where the marks go."""

    platform: str
    roster: Roster
    title: str
    possible: Fraction
    column: str = ""  # as the user named it
    scale: bool = False
    is_anonymous: bool = False  # the download does not say whose work it is

    @cached_property
    def index(self) -> int | None:
        """The column of the platform's own file that takes the marks."""
        header = self.roster.table.header
        if self.platform == MOODLE and self.roster.is_moodle:
            if self.column:
                found = next(iter(self.roster.table.columns(label(self.column))), None)
            else:
                found = Worksheet(self.roster.table).grade_column
            if found is not None:
                return found
            raise InputError(
                f"say with --column which of these takes the grade: {', '.join(header)}"
            )
        if self.platform == CANVAS and self.roster.is_canvas:
            titles = [(label(cell), label(re.sub(r"\(\d+\)\s*$", "", cell))) for cell in header]
            wanted = label(self.column or self.title)
            return next((i for i, title in enumerate(titles) if wanted in title), None)
        return None

    @cached_property
    def maximum(self) -> Fraction | None:
        """What the platform takes the assignment to be out of, if its file says."""
        if (i := self.index) is None:
            return None
        rows = [row for _, row in self.roster.table.rows]
        if self.platform == MOODLE:
            cell = "".join(rows[0][i + 1 : i + 2])
        else:
            cell = next((row[i] for row in rows if label(row[0]) == "pointspossible"), "")
        return tables.number(cell)

    @cached_property
    def file(self) -> str | None:
        """The name of the file to import, if there can be one."""
        if self.is_anonymous or (self.platform == MOODLE and not self.roster.is_moodle):
            return None
        return FILES.get(self.platform)

    @cached_property
    def _rows(self) -> dict[str, Sequence[str]]:
        return {s.id: row for s, row in zip(self.roster.students, self.roster.rows, strict=True)}

    @cached_property
    def _awaited(self) -> dict[str, str]:
        if self.platform != MOODLE or self.index is None:
            return {}
        return Worksheet(self.roster.table).awaited(self.index)

    def advice(self) -> list[str]:
        """What the teacher must know before importing. Raises if the marks have no place to go."""
        maximum = self.maximum
        if self.scale and not maximum:
            raise InputError("--scale needs the platform's own file as --roster, with its maximum")
        if self.is_anonymous:
            return [
                "there is no file for Canvas, because the download is anonymous and does not say "
                "whose work it is; post the grades or turn anonymous grading off, and download "
                "again"
            ]
        if self.platform == MOODLE and not self.roster.is_moodle:
            return ["to get a file for Moodle, give its grading worksheet as --roster"]
        if self.platform == CANVAS and self.index is None and not self.column:
            return [
                f'Canvas will propose a new assignment "{self.title}"; to fill an existing one, '
                'give its heading in the gradebook, as in --column "Homework 2 (1234)"'
            ]
        if self.platform == CANVAS and self.index is None:
            return [
                f'an import replaces whatever Canvas has under "{self.column}"; to keep excusals '
                "and grades entered by hand, give an export with that column as --roster"
            ]
        if maximum and maximum != self.possible and not self.scale:
            may_skip = self.platform == MOODLE and maximum < self.possible
            skipped = ", and Moodle skips any above that" if may_skip else ""
            return [
                f"the marks are out of {figure(self.possible)}, but the platform's are out of "
                f"{figure(maximum)}{skipped}; --scale converts them"
            ]
        return []

    def grade(self, total: Fraction) -> str:
        if self.scale and self.maximum and self.possible:
            total *= self.maximum / self.possible
        return figure(total)

    def capped(self, total: Fraction) -> Fraction:
        """Moodle would skip a grade that a bonus has taken above the maximum."""
        is_same_scale = self.scale or self.maximum == self.possible
        return min(total, self.possible) if self.platform == MOODLE and is_same_scale else total

    def comment_cell(self, student: str) -> str | None:
        """What the platform has as a student's comment. None if its file takes no comments."""
        if self._comment_column is None or student not in self._rows:
            return None
        return self._rows[student][self._comment_column]

    @cached_property
    def _comment_column(self) -> int | None:
        return Worksheet(self.roster.table).comment_column if self.file == FILES[MOODLE] else None

    def proposal(self, enrolment: Enrolment, grade: str, *, submitted: bool) -> Proposal:
        id = enrolment.student.id
        if self.index is None or (row := self._rows.get(id)) is None:
            return Proposal(id, grade, submitted)
        awaited = self._awaited.get(participant(row[0]), "")
        return Proposal(id, grade, submitted, row[self.index], awaited)

    def written(
        self, everyone: Sequence[Enrolment], grades: Mapping[str, str], comments: Mapping[str, str]
    ) -> str:
        enrolments = [enrolment for enrolment in everyone if enrolment.student.id in grades]
        if self.platform == CANVAS:
            return tables.written(self._canvas(enrolments, grades))
        if self.platform == MOODLE:
            table = self.roster.table
            return table.start + tables.verbatim(self._moodle(grades, comments), table.delimiter)
        rows = [["Name", "SID", "Email", "Total Score", "Max Points"]]
        for student in (enrolment.student for enrolment in enrolments):
            email = next((id for id in (student.id, *student.aliases) if "@" in id), "")
            sid = "" if student.id == email else student.id
            rows.append([student.name, sid, email, grades[student.id], figure(self.possible)])
        return tables.written(rows)

    def _canvas(
        self, enrolments: Sequence[Enrolment], grades: Mapping[str, str]
    ) -> list[list[str]]:
        """A student without a grade is left out, since Canvas takes a blank cell to erase one."""
        identity = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
        table, listed = self.roster.table, {}
        if self.roster.is_canvas:
            # Every site takes `Student`, but only some take `LastName` and `FirstName`.
            names = table.columns("student")[:1] or table.columns("lastname", "firstname")
            places = [names, *(table.columns(label(name))[:1] for name in identity[1:])]
            for id, row in self._rows.items():
                listed[id] = [", ".join(row[i] for i in place) for place in places]
        heading = self.column or self.title if self.index is None else table.header[self.index]
        maximum = figure(self.maximum or self.possible)
        rows = [[*identity, heading], ["Points Possible", "", "", "", "", maximum]]
        for enrolment in enrolments:
            student = enrolment.student
            if student.id in listed or enrolment.platform_id.isdecimal():
                own = [student.name, enrolment.platform_id, "", "", ""]
                rows.append([*listed.get(student.id, own), grades[student.id]])
        return rows

    def _moodle(
        self, grades: Mapping[str, str], comments: Mapping[str, str]
    ) -> list[Sequence[str]]:
        """The teacher's worksheet, cell for cell: Moodle checks its dates and its headings."""
        i, rows = self.index or 0, [self.roster.table.header]
        for id, row in self._rows.items():
            cells = [*row[:i], grades.get(id, row[i]), *row[i + 1 :]]
            if id in comments and self._comment_column is not None:
                cells[self._comment_column] = comments[id]
            rows.append(cells)
        return rows
