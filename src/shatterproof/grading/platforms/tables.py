"""Tables with a row of headings, and writing them so that a spreadsheet computes no cell."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from shatterproof.files.tables import guess_delimiter, is_workbook, read_rows
from shatterproof.files.text import read_text, starts_with

# Without this mark, Excel takes UTF-8 for another encoding, and garbles every accented name.
BYTE_ORDER_MARK = "\ufeff"

_MAX_BYTES = 64 << 20
_NUMBER = re.compile(r"\+?(\d{1,9}([.,]\d{0,20})?|[.,]\d{1,20})(E[-+]?0?\d)?", re.IGNORECASE)
_FORMULA = re.compile(r"\s*(?![-+]?[\d.,]*$)[-+=@]")


@dataclass(frozen=True)
class Spreadsheet:
    header: Sequence[str]  # empty if no row is one
    rows: Sequence[tuple[int, Sequence[str]]]  # each with its number in a spreadsheet
    delimiter: str = ","
    above: Sequence[tuple[int, Sequence[str]]] = ()  # a title, or rows that sorting has put there
    start: str = ""  # the byte order mark, if the file has one

    def columns(self, *names: str) -> list[int]:
        """The columns that have one of the names, in the order of the names."""
        return [i for name in names for i, cell in enumerate(self.header) if label(cell) == name]


def label(cell: str) -> str:
    """A column's name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", cell).casefold()


def read(path: Path, is_header: Callable[[Sequence[str]], bool]) -> Spreadsheet:
    """The table under the first row that `is_header`."""
    rows = [(n, row) for n, row in enumerate(read_rows(path, _MAX_BYTES), 1) if _has_content(row)]
    at = next((i for i, (_, row) in enumerate(rows) if is_header(row)), -1)
    header = rows[at][1] if at >= 0 else []
    rows = [(n, [*row, *[""] * (len(header) - len(row))]) for n, row in rows]
    body = [(n, row) for n, row in rows[at + 1 :] if row != header]
    table = Spreadsheet(header, body, above=rows[: max(at, 0)])
    if is_workbook(path):
        return table
    start = BYTE_ORDER_MARK if starts_with(path, BYTE_ORDER_MARK.encode()) else ""
    return replace(table, delimiter=guess_delimiter(read_text(path, _MAX_BYTES)), start=start)


def _has_content(row: Sequence[str]) -> bool:
    """A table that was copied from a page may keep its Markdown fence."""
    return any(map(str.strip, row)) and not row[0].startswith("```")


def as_text(cell: str) -> str:
    """A spreadsheet shows a cell that begins with an apostrophe, and does not compute it."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def from_text(cell: str) -> str:
    cell = cell.strip()
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell[1:]) else cell


def number(cell: str) -> Fraction | None:
    """The marks in a cell, with a decimal point or comma. None if it holds anything else."""
    cell = cell.strip()
    return Fraction(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def signed_number(cell: str) -> Fraction | None:
    """Like `number`, but it may be negative."""
    size = re.sub(r"^[-−](?=[\d.,])", "", cell.strip())
    amount = number(size)
    return -amount if amount and size != cell.strip() else amount


def written(rows: Iterable[Sequence[str]]) -> str:
    """A table of our own, for a spreadsheet to open. Excel needs the mark to read UTF-8."""
    text = verbatim([as_text(cell) for cell in row] for row in rows)
    return text if text.isascii() else BYTE_ORDER_MARK + text


def verbatim(rows: Iterable[Sequence[str]], delimiter: str = ",") -> str:
    """Cells exactly as they are given, for a table that is partly someone else's."""
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows(rows)
    return out.getvalue()
