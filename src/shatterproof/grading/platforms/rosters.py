"""Who is in the course: a list of ids, or a gradebook exported from a platform."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from shatterproof.grading.evaluation.variants import EVERYONE, folded
from shatterproof.grading.platforms import tables
from shatterproof.grading.platforms.tables import Spreadsheet, from_text, label
from shatterproof.grading.platforms.worksheets import FEWEST_COLUMNS, Worksheet, participant
from shatterproof.values.errors import InputError

# Columns that can name a student, the best first. Canvas's "Student" is a name, and yields to "ID".
_IDS = (
    "id", "studentid", "sid", "userid", "netid", "username", "login", "loginid", "sisloginid",
    "studentnumber", "sisuserid", "idnumber", "email", "emailaddress", "mail", "student",
)  # fmt: skip
_NAMES = ("name", "fullname", "studentname", "student")
_NOT_STUDENTS = ("pointspossible", "studenttest", "teststudent")
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)  # by Windows
_CANVAS_STARTS = (["student", "id"], ["lastname", "firstname", "id"])


@dataclass(frozen=True)
class Student:
    id: str
    name: str = ""
    aliases: tuple[str, ...] = ()  # other ids, such as an email address

    @property
    def ids(self) -> set[str]:
        return {folded(each) for each in (self.id, *self.aliases) if each}


@dataclass(frozen=True)
class Roster:
    students: Sequence[Student] = ()
    table: Spreadsheet = field(default_factory=lambda: Spreadsheet([], []))
    rows: Sequence[Sequence[str]] = ()  # one for each student

    @property
    def is_moodle(self) -> bool:
        return Worksheet(self.table).is_one

    @property
    def is_canvas(self) -> bool:
        labels = [label(cell) for cell in self.table.header]
        return "section" in labels and any(labels[: len(s)] == s for s in _CANVAS_STARTS)


def as_number(id: str) -> str:
    """A numeric id as it compares once a spreadsheet has made 0042 into 42, or into 42.0."""
    found = re.fullmatch(r"(\d+)(\.0+)?", id)
    return found[1].lstrip("0") or "0" if found else id


def _table(path: Path) -> Spreadsheet:
    """A worksheet of Moodle's may be in any language, so it is known by its shape."""
    with suppress(InputError):  # reading it again below says what is wrong
        wide = tables.read(path, lambda row: sum(map(bool, row)) >= FEWEST_COLUMNS)
        if Worksheet(wide).is_one:
            return wide
    headings = (*_IDS, *_NAMES, "identifier")
    return tables.read(path, lambda row: any(label(cell) in headings for cell in row))


def checked_id(id: str, place: str) -> str:
    id = " ".join(id.split())
    if not id or len(id) > 200 or not id.isprintable():
        raise InputError(f"{place}: an id is one line of text, of 1 to 200 characters")
    if folded(id) == EVERYONE:
        raise InputError(f'{place}: "{EVERYONE}" is kept for the handout that all may use')
    if re.fullmatch(r"\d[.,]\d+E\+\d+", id):
        raise InputError(
            f"{place}: a spreadsheet has rounded the id {id}; format the column as text"
        )
    return id


def _check_above(table: Spreadsheet, column: int, path: Path) -> None:
    """Sorting can leave students above the headings, and so can a student whose id is `sid`."""
    headings = sum(bool(cell.strip()) for cell in table.header)
    for number, row in table.above:
        filled, id = [cell.strip() for cell in row if cell.strip()], row[column].strip()
        is_title = len(filled) < min(headings, 2) or filled[0].endswith(":") or "=" in filled[0]
        if not is_title and len(id.split()) == 1:
            raise InputError(
                f"{path}, row {number}: {id} looks like a student, but stands above "
                f"`{table.header[column]}`, which is read as a heading; put the headings first"
            )


def read(path: Path) -> Roster:
    table = _table(path)
    if not table.header and any(
        re.search(r"[;\t]", row[0]) or any(row[1:]) for _, row in table.rows
    ):
        raise InputError(
            f"{path}: name the column that identifies a student `id`, `sid` or `email`"
        )
    worksheet = Worksheet(table).is_one
    ids = table.columns(*_IDS) or table.columns(*_NAMES) or [0]
    names = (
        [1]
        if worksheet
        else table.columns(*_NAMES)[:1] or table.columns("firstname", "lastname", "surname")
    )
    _check_above(table, ids[0], path)
    students, rows, seen = [], [], dict[str, int]()
    for number, row in table.rows:
        cells = [" ".join(from_text(cell).split()) for cell in row]
        name = " ".join(filter(None, (cells[i] for i in names)))
        if label(name) in _NOT_STUDENTS:
            continue
        known = [cells[i] for i in ids if i not in names or i == ids[0]]
        if worksheet:  # the participant's number is new in each assignment, so it comes last
            emails = [cell for cell in cells[2:5] if "@" in cell]
            known = [*emails, *(cells[i] for i in ids if i > 1), participant(cells[0])]
        if not (known := list(filter(None, known))):
            if name or not table.columns("section"):  # Canvas has a row about its own settings
                raise InputError(f"{path}, row {number}: there is no id")
            continue
        student = Student(checked_id(known[0], f"{path}, row {number}"), name, tuple(known[1:]))
        if (before := seen.setdefault(folded(student.id), number)) != number:
            if student in students:  # listed once for each section
                continue
            raise InputError(f"{path}: rows {before} and {number} have the same id, {student.id}")
        students.append(student)
        rows.append(row)
    if not students:
        raise InputError(f"{path} lists no students")
    return Roster(students, table, rows)


def file_name(student: str) -> str:
    """The id itself if every system takes it as a name; else what is safe of it, and a hash."""
    student = unicodedata.normalize("NFC", student)
    safe = re.sub(r"[^\w@.,'+ -]", "_", student)[:50].strip(" .").lstrip("+-@")
    if safe == student and safe and not _RESERVED.fullmatch(safe):
        return safe
    return f"_{safe}-{sha256(student.encode(errors='replace')).hexdigest()[:8]}"
