"""review.csv as a file: what waits for a person, what they have decided, and their rubric.

The file is the person's as much as ours. Their decisions, columns and notes are carried from each
run to the next, and only the columns that describe an answer are written anew.
"""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from hashlib import sha256
from pathlib import Path

from shatterproof.grading.assignment_file.settings import check_version
from shatterproof.grading.kinds.question import REVIEW_VERSION
from shatterproof.grading.marks import figure, shorten
from shatterproof.grading.platforms import tables
from shatterproof.grading.submissions.stamps import ACCEPT, OWN
from shatterproof.values.errors import InputError

FILE = "review.csv"
ITEM_KEY = re.compile(r"v\d+-item(?P<number>\d{1,3})_(?P<rubric>\w+)")  # a rubric item's row
_KEY = re.compile(r"v(\d{1,6})-\w+", re.IGNORECASE)
_APPLIED = re.compile(r"(?P<items>(?:#?\d{1,3}\b[ ,;]*)*)(?:= *(?P<total>[\d.,]+))?")
SET_ASIDE = "was "  # before the rubric items of a decision that is put to the instructor again


@dataclass(frozen=True)
class Row:
    """An answer, or a rubric item, which has its text under `comment`."""

    question: str = ""
    part: str = ""
    students: str = ""
    variant: str = ""
    answer: str = ""
    reason: str = ""
    certain: str = ""  # the marks that the checker could give
    possible: str = ""
    marks: str = ""  # empty here if they follow from the rubric; the file has them all the same
    comment: str = ""
    applied_rubric: str = ""  # as in "#1 #3"; the file adds their total, as in "#1 #3 = 1.5"
    key: str = ""
    superseded: str = ""  # the marks of a decision that is put to the instructor again
    basis: str = ""  # a digest of the solution and the possible marks that the row was made for
    as_written: str = ""  # digests of all decisions, and of this row's, when `grade` wrote it
    added: Mapping[int, str] = field(default_factory=dict)  # the person's own cells, by column
    line: int = field(default=0, compare=False)

    @property
    def items(self) -> list[int]:
        """The numbers of the rubric items that are applied."""
        if self.applied_rubric.startswith(SET_ASIDE):
            return []
        return sorted(set(map(int, re.findall(r"\d+", self.applied_rubric))))

    @property
    def decision(self) -> tuple[str, str, list[int]]:
        return self.marks, self.comment, self.items

    @property
    def is_decided(self) -> bool:
        return bool(self.marks or self.items)

    @property
    def has_entries(self) -> bool:
        return bool(any(self.decision) or self.superseded or self.added)

    @property
    def is_edited(self) -> bool:
        """Whether a person has changed the decision since `grade` wrote the row."""
        if not self.as_written:
            return any(self.decision)
        return self.as_written.rpartition("-")[2] != digest(self.decision)

    @property
    def place(self) -> str:
        return (
            f"{FILE}, row {self.line}" if self.line else f"{FILE}, the row with the key {self.key}"
        )


COLUMNS = tuple(column.name for column in fields(Row) if column.name not in ("added", "line"))


@dataclass(frozen=True)
class Review:
    """The file as a person left it."""

    header: Sequence[str] = COLUMNS
    rows: Mapping[str, Row] = field(default_factory=dict)  # by key
    notes: Sequence[Row] = ()  # rows that have no key, or repeat one with other cells
    title: Sequence[Sequence[str]] = ()  # what stands above the headings

    @property
    def verdicts(self) -> dict[str, str]:
        return {key: row.marks for key, row in self.rows.items()}

    @property
    def revision(self) -> str:
        """The same for two files that have the same decisions."""
        decided = ((key, row.decision) for key, row in self.rows.items() if any(row.decision))
        return f"r{digest(sorted(decided))}"

    @property
    def full_header(self) -> list[str]:
        """The person's order of columns, with any of ours that they deleted at the end."""
        return [*self.header, *(name for name in COLUMNS if name not in places(self.header))]


def digest(value: object) -> str:
    return sha256(json.dumps(value).encode()).hexdigest()[:8]


def places(header: Sequence[str]) -> dict[str, int]:
    """The position of each of our columns."""
    labels = [tables.label(cell) for cell in header]
    return {name: labels.index(x) for name in COLUMNS if (x := tables.label(name)) in labels}


def read(path: Path) -> Review:
    if not path.exists():
        return Review()
    table = tables.read(path, lambda row: {"key", "marks"} <= set(map(tables.label, row)))
    if not table.header:
        raise InputError(f"{path} has lost its row of headings, with `marks` and `key` among them")
    columns = places(table.header)
    rows: dict[str, Row] = {}
    notes = []
    # A spreadsheet that does not recognise the headings sorts them in among the rows.
    above = [(n, row) for n, row in table.above if _KEY.fullmatch(row[columns["key"]].strip())]
    for number, cells in (*above, *table.rows):
        place = f"{path}, row {number}"
        if any(map(str.strip, cells[len(table.header) :])):
            raise InputError(
                f"{place}: there are more cells than headings; put text with commas in quotes"
            )
        row = _row(cells, columns, number)
        if not (key := _KEY.fullmatch(row.key.lower())):
            if any(row.decision):
                raise InputError(
                    f"{place}: the key is missing or altered, so this decision has no answer"
                )
            notes.append(row)
            continue
        check_version(int(key[1]), REVIEW_VERSION, str(path))
        row, first = _understood(replace(row, key=key[0]), place), rows.get(key[0], Row())
        if any(row.decision):
            if any(first.decision) and first.decision != row.decision:
                raise InputError(f"{place}: an earlier row has the same key and another decision")
            row, first = first, row
        rows[key[0]] = first if first.key else row
        if row.added and row.added != rows[key[0]].added:
            notes.append(Row(key=row.key, added=row.added))
    title = [cells for number, cells in table.above if (number, cells) not in above]
    return Review(table.header, rows, notes, title)


def _row(cells: Sequence[str], columns: Mapping[str, int], line: int) -> Row:
    typed = {name: tables.from_text(cells[i]).replace("\r\n", "\n") for name, i in columns.items()}
    added = {i: cell for i, cell in enumerate(cells) if cell.strip() and i not in columns.values()}
    return Row(**typed, added=added, line=line)


def _understood(row: Row, place: str) -> Row:
    """The row with its marks and its rubric items in their standard spelling."""
    is_item = bool(ITEM_KEY.fullmatch(row.key))
    if not (marks := row.marks.lower()) or (marks in (ACCEPT, OWN) and not is_item):
        amount = None
    elif (amount := (tables.signed_number if is_item else tables.number)(marks)) is None:
        raise InputError(
            f"{place}: write the marks as a number, such as 2 or 1.5, not {shorten(marks, 40)}"
        )
    row = replace(row, marks=marks if amount is None else figure(amount))
    if row.applied_rubric.startswith(SET_ASIDE):
        return row
    if not (applied := _APPLIED.fullmatch(row.applied_rubric[:500])):
        raise InputError(f"{place}: under `applied_rubric`, write the items' numbers, as in #1 #3")
    # Marks that differ from the total beside the items were typed over it, and they stand.
    follows = applied["items"] and amount == tables.number(applied["total"] or "")
    row = replace(row, applied_rubric=applied["items"], marks="" if follows else row.marks)
    return replace(row, applied_rubric=" ".join(f"#{number}" for number in row.items))


def cells_of(row: Row, header: Sequence[str], revision: str, by_rubric: str = "") -> list[str]:
    """A row as it stands in the file. `by_rubric` is what its rubric items come to."""
    if row.key and row.question:
        row = replace(row, as_written=f"{revision}-{digest(row.decision)}")
    if row.items and by_rubric:
        applied = f"{row.applied_rubric} = {by_rubric}"
        row = replace(row, marks=row.marks or by_rubric, applied_rubric=applied)
    ours = {i: tables.as_text(getattr(row, name)) for name, i in places(header).items()}
    return [ours.get(i, row.added.get(i, "")) for i in range(len(header))]


def lines_of(review: Review, by_rubric: Mapping[str, str]) -> list[Sequence[str]]:
    """The columns stay in the person's order, and their own cells as they typed them."""
    header, revision = review.full_header, review.revision
    rows = (*review.rows.values(), *review.notes)
    body = (cells_of(row, header, revision, by_rubric.get(row.key, "")) for row in rows)
    return [*review.title, header, *body]


def written(review: Review, by_rubric: Mapping[str, str]) -> str:
    return tables.BYTE_ORDER_MARK + tables.verbatim(lines_of(review, by_rubric))
