"""review.csv: what waits for a person, and what they have decided. No decision is ever dropped."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, fields, replace
from fractions import Fraction
from pathlib import Path

from shatterproof.grading import tables
from shatterproof.grading.kinds.question import REVIEW_VERSION
from shatterproof.grading.marking import ACCEPT, OWN, SHEET
from shatterproof.grading.marks import NONE, PENDING, REVIEWED, Mark, figure, printable, shorten
from shatterproof.grading.settings import check_version
from shatterproof.values.errors import InputError

FILE = "review.csv"
_LONGEST_CELL = 8000  # a spreadsheet cuts a cell off at 32,767 characters
_KEY = re.compile(r"v(\d{1,6})-\w+", re.IGNORECASE)
_HOW_TO_DECIDE = {
    (SHEET, "stamp"): f'. Write "{ACCEPT}" to mark it as the variant that it names, "{OWN}" to '
    "mark it as the submitter's variant, or the marks for the whole sheet",
    (SHEET, "files"): ". Mend the files and grade again, or write the marks for the whole sheet",
}


@dataclass(frozen=True)
class Row:
    question: str = ""
    part: str = ""
    students: str = ""
    variant: str = ""
    answer: str = ""
    reason: str = ""
    certain: str = ""  # the marks that the checker could give
    possible: str = ""
    marks: str = ""
    comment: str = ""
    key: str = ""


COLUMNS = tuple(column.name for column in fields(Row))


def read(path: Path) -> dict[str, Row]:
    """The rows in which a person has written something, by key."""
    if not path.exists():
        return {}
    table = tables.read(path, lambda row: {"key", "marks"} <= set(map(tables.label, row)))
    if not table.header:
        raise InputError(f"{path} has lost its row of headings, with `marks` and `key` among them")
    places = {name: table.columns(name)[0] for name in COLUMNS if table.columns(name)}
    found: dict[str, Row] = {}
    # A spreadsheet that does not recognise the headings sorts them in among the rows.
    above = [(n, row) for n, row in table.above if _KEY.fullmatch(row[places["key"]].strip())]
    for number, cells in (*above, *table.rows):
        typed = {
            name: tables.from_text(cells[i]).replace("\r\n", "\n") for name, i in places.items()
        }
        row, place = Row(**typed), f"{path}, row {number}"
        key = _KEY.fullmatch(row.key.lower())
        if key:
            check_version(int(key[1]), REVIEW_VERSION, str(path))
        if any(map(str.strip, cells[len(table.header) :])):
            raise InputError(
                f"{place}: there are more cells than headings; put text with commas in quotes"
            )
        if not (row.marks or row.comment):
            continue
        if not key:
            raise InputError(
                f"{place}: the key is missing or altered, so this decision has no answer"
            )
        row = replace(row, key=key[0], marks=_decision(row.marks, place))
        before = found.setdefault(row.key, row)
        if (before.marks, before.comment) != (row.marks, row.comment):
            raise InputError(f"{place}: an earlier row has the same key and another decision")
    return found


def _decision(cell: str, place: str) -> str:
    if cell.lower() in (ACCEPT, OWN, ""):
        return cell.lower()
    if not re.fullmatch(r"\+?(\d{1,9}([.,]\d{0,20})?|[.,]\d{1,20})(E[-+]?0?\d)?", cell, re.I):
        raise InputError(
            f"{place}: write the marks as a number, such as 2 or 1.5, not {shorten(cell, 40)}"
        )
    return figure(Fraction(cell.replace(",", ".")))


def decided(mark: Mark, decisions: Mapping[str, Row]) -> Mark:
    if (row := decisions.get(mark.key)) is None:
        return mark
    mark = replace(mark, comment=row.comment)
    place = f"{FILE}, the row with the key {mark.key} ({mark.question}, {mark.part})"
    if row.marks in (ACCEPT, OWN):
        if mark.part != "stamp":
            raise InputError(f'{place}: "{row.marks}" is for a stamp; write the marks as a number')
        return replace(mark, possible=NONE, status=REVIEWED)  # the questions carry the marks
    if not row.marks:
        return mark
    if Fraction(row.marks) > mark.possible:
        raise InputError(f"{place}: {row.marks} is more than the {figure(mark.possible)} possible")
    return replace(mark, earned=Fraction(row.marks), status=REVIEWED)


def _cell(text: str) -> str:
    return printable(shorten(text, _LONGEST_CELL))


def written(
    marked: Iterable[tuple[str, Sequence[Mark]]], decisions: Mapping[str, Row], order: Sequence[str]
) -> str:
    """One row for each answer that waits or has been decided, whoever gave it."""
    groups: dict[str, tuple[Mark, list[str]]] = {}
    for student, marks in marked:
        for mark in marks:
            if mark.status == PENDING or mark.key in decisions:
                groups.setdefault(mark.key, (mark, []))[1].append(student)
    rows = []
    for mark, students in sorted(
        groups.values(), key=lambda g: (order.index(g[0].question), g[0].part, -len(g[1]), g[1])
    ):
        decision = decisions.get(mark.key, Row())
        row = Row(
            mark.question,
            mark.part,
            _cell("; ".join(students)),
            _cell(mark.variant),
            _cell(mark.answer),
            _cell(mark.reason + _HOW_TO_DECIDE.get((mark.question, mark.part), "")),
            figure(mark.earned),
            figure(mark.possible),
        )
        rows.append(replace(row, marks=decision.marks, comment=decision.comment, key=mark.key))
    gone = "no submission has this answer now"
    rows += [
        replace(row, students="", reason=gone)
        for key, row in sorted(decisions.items())
        if key not in groups
    ]
    # Without the byte-order mark, Excel takes UTF-8 for another encoding and saves it so.
    return "\ufeff" + tables.written([COLUMNS, *map(astuple, rows)])
