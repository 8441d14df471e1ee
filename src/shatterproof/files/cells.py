"""Rows of cells, and what a cell may be: an exact number, a label, or the name of a point."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from shatterproof.files.limits import MAX_DIGITS, MAX_EXPONENT, at_most
from shatterproof.files.request import quoted
from shatterproof.values.domain import MAX_POINTS, Domain, Point, as_domain
from shatterproof.values.errors import InputError

# No leading zeros: 007 is a name, and 010 a bit string.
_DECIMAL = re.compile(r"([-+]?(?!0\d)(?:\d+[.,]?\d*|\.\d+)(?:[eE]([-+]?\d+))?) ?(%?)")
_FRACTION = re.compile(r"([-+]?\d+) ?/ ?(\d+)")
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,99}")
_WORDS = {"true": 1, "false": 0, "yes": 1, "no": 0, "+": 1, "-": -1}
_LETTERS = {"T": 1, "F": 0}  # capitals only, since t and f are common names
_MISSING = re.compile(r"|n/a|<?NA>?|nan|null|-?inf|#[a-z/0]+[!?]|#n/a|\.\.\.?|…", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class DataRow:
    """The cells of a line, a set, a JSON list or a row of an array, and how they were written."""

    where: str
    cells: Sequence[str]
    named: bool = False  # written as `name: cells` or `name = {cells}`; the name is the first cell
    spaced: bool = False  # split at spaces, so its cells may be the words of a title
    indented: bool = False
    unfilled: int = 0  # how many empty cells were removed from its end

    @property
    def name(self) -> str:
        return self.cells[0] if self.named else ""

    @property
    def members(self) -> Sequence[str]:
        return self.cells[1:] if self.named else self.cells


def column(rows: Sequence[DataRow], i: int) -> list[str]:
    return [row.cells[i] for row in rows]


def _decimal(cell: str) -> Decimal | None:
    found = _DECIMAL.fullmatch(cell) if len(cell) <= MAX_DIGITS else None
    if not found or abs(int(found[2] or 0)) > MAX_EXPONENT:
        return None
    return Decimal(found[1].replace(",", "."))


@lru_cache(maxsize=2**18)
def number(cell: str) -> int | Fraction | None:
    """The exact value of an integer, decimal, percentage or fraction."""
    if (decimal := _decimal(cell)) is not None:
        top, bottom = decimal.as_integer_ratio()
        bottom *= 100 if cell.endswith("%") else 1
    elif len(cell) <= MAX_DIGITS and (found := _FRACTION.fullmatch(cell)) and int(found[2]):
        top, bottom = int(found[1]), int(found[2])
    else:
        return None
    return Fraction(top, bottom) if top % bottom else top // bottom


def places(cell: str) -> int:
    """To how many decimal places a number is written; 0 for an integer or a fraction."""
    if (decimal := _decimal(cell)) is None:
        return 0
    return max(0, (2 if cell.endswith("%") else 0) - int(decimal.as_tuple().exponent))


def value(cell: str) -> int | Fraction | None:
    """A number, or a word that stands for one."""
    found = number(cell)
    return _LETTERS.get(cell, _WORDS.get(cell.lower())) if found is None else found


def is_label(cell: str) -> bool:
    return value(cell) in (0, 1, -1)


def is_text(cell: str) -> bool:
    return value(cell) is None


def is_missing(cell: str) -> bool:
    """Whether this is what programs write where they have no value."""
    return bool(_MISSING.fullmatch(cell))


def is_mostly_bits(text: str) -> bool:
    return 2 * sum(map(text.count, "01+-")) > len(text)


def is_run(cells: Sequence[str]) -> bool:
    """Whether the cells count up from 0 or 1, as automatic names do."""
    first = number(cells[0])
    return first in (0, 1) and all(number(cell) == i for i, cell in enumerate(cells, int(first)))


def distinct(cells: Sequence[str]) -> bool:
    return len(set(cells)) == len(cells)


def most_repeated(cells: Sequence[str]) -> str:
    return Counter(cells).most_common(1)[0][0]


def alike(a: str, b: str) -> bool:
    """Whether two names seem to come from one series, as h1 and h2 do, or p and q."""
    if len(a) == len(b) == 1 and a.isalpha():
        return abs(ord(a) - ord(b)) <= 1
    return re.sub(r"\d+", "0", a) == re.sub(r"\d+", "0", b)


def bad_cell(where: str, cell: str, wanted: str) -> InputError:
    """The error for a cell that should have held what `wanted` describes."""
    if cell in ("...", "..", "…"):
        return InputError(f"{where}: {cell!r} stands for entries left out; save the whole table")
    if not cell:
        return InputError(f"{where}: a cell is empty; fill in {wanted}")
    if number(cell) is None and re.fullmatch(r"[-+]?[1-9][\d.]*(?:[eE][-+]?\d+)?", cell):
        wanted += f" of at most {MAX_DIGITS} digits, with an exponent of at most {MAX_EXPONENT}"
    return InputError(f"{where}: found {quoted(cell)}; write {wanted}")


def point(name: str) -> Point:
    return int(name) if _INTEGER.fullmatch(name) else name


def named_domain(names: Sequence[str], where: str) -> Domain:
    """The points that a header, a column or a declaration lists, in its order."""
    at_most(MAX_POINTS, len(names), "points")
    for name in filter(is_missing, names):
        if not name.isalpha() or any(map(str.isdigit, names)):  # among words, NA may be a place
            raise bad_cell(where, name, "the name of a point")
    # A numeric column is often saved as 1.0, 2.0, ...
    whole = all(type(number(name)) is int for name in names)
    points = [number(name) if whole else point(name) for name in names]
    if len(set(points)) < len(points):
        twice = most_repeated(list(map(str, points)))
        raise InputError(f"{where}: the point {quoted(twice)} is named twice; rename one")
    return as_domain(points)
