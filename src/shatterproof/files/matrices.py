"""A table with one hypothesis or function in each row, with or without names on its edges."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import takewhile

from shatterproof.files.cells import (
    DataRow,
    bad_cell,
    column,
    distinct,
    is_label,
    is_missing,
    is_mostly_bits,
    is_run,
    is_text,
    named_domain,
    value,
)
from shatterproof.files.limits import MAX_CELLS, MAX_NUMBERS, at_most
from shatterproof.files.request import Request, counted, quoted
from shatterproof.files.titles import check_rectangle, without_titles
from shatterproof.values.domain import MAX_POINTS, Domain, numbered
from shatterproof.values.errors import InputError
from shatterproof.values.structures import Class, Functions

# What people write above a column of row names.
_CORNER = re.compile(
    r"|#|id|index|rows?|names?|hypothes[ie]s|functions?|concepts?|points?|unnamed: 0", re.IGNORECASE
)
_CROSSES = frozenset(["", "X", "x", "×", "✓", "✔"])
_HYPOTHESIS = re.compile(r"h_?\d+", re.IGNORECASE)
_BIT_STRING = re.compile(r"[01]{2,}|[-+]{2,}")


def names_hypotheses(names: Sequence[str]) -> bool:
    return all(map(_HYPOTHESIS.fullmatch, names))


def spread_bit_strings(rows: list[DataRow], request: Request) -> list[DataRow]:
    """One cell for each character, if the rows are strings such as 0110 or +--+."""
    is_bits, last = _BIT_STRING.fullmatch, rows[-1].cells
    if all(map(is_bits, last)) and not any(map(is_bits, column(rows[:-1], -1))):  # all on one line
        rows, last = rows[:-1] + [replace(rows[-1], cells=[cell]) for cell in last], last[-1:]
    if len(last) > 2 or not is_bits(last[-1]) or any(map(is_bits, last[:-1])):
        return rows
    ends = [row.cells[-1] for row in rows if len(row.cells) == len(last)]
    if 2 * len(list(filter(is_bits, ends))) < len(ends):
        return rows  # numbers, of which the last happens to be 10
    at_most(MAX_CELLS, sum(map(len, ends)), "cells")
    at_most(MAX_POINTS, max(map(len, ends)), "points")
    request.note("one label in each character")
    return [
        replace(row, cells=[*row.cells[:-1], *row.cells[-1]])
        if len(row.cells) == len(last) and is_mostly_bits(row.cells[-1])
        else row
        for row in rows
    ]


def crosses_as_labels(rows: list[DataRow], request: Request) -> list[DataRow]:
    """Replace crosses by 1 and empty cells by 0, if the table under the header has nothing else."""
    body = list(takewhile(lambda row: _CROSSES.issuperset(row.cells[1:]), reversed(rows)))[::-1]
    if len(body) == len(rows) or not any(any(row.cells[1:]) for row in body):
        return rows
    rows = rows[: -len(body)]
    header = rows[-1].cells
    is_wide = len(header) > 2 or not header[0]  # two columns may be pairs with a point named x
    if not is_wide or any(r.spaced or r.named or len(r.cells) > len(header) for r in body):
        return rows + body
    at_most(MAX_CELLS, len(body) * len(header), "cells")
    request.note("a cross read as 1 and an empty cell as 0")
    start = 0 if _CROSSES.issuperset(column(body, 0)) else 1
    for row in body:
        labels = "".join("1" if cell else "0" for cell in row.cells).ljust(len(header), "0")
        rows.append(DataRow(row.where, [*row.cells[:start], *labels[start:]]))
    return rows


def read_table(rows: list[DataRow], request: Request) -> Class | Functions:
    """Read rows as a class or as a function set. Any titles must have been removed."""
    rows = _with_corner(rows, request)
    check_rectangle(rows)
    at_most(MAX_CELLS, len(rows) * len(rows[0].cells), "cells")
    domain, rows = _take_names(rows, request)
    entries: dict[str, str] = {}  # each different cell, and where it first occurs
    for row in rows:
        for cell in dict.fromkeys(row.cells):
            entries.setdefault(cell, row.where)
    if request.kind != "class":
        for cell in filter(is_text, entries):
            raise bad_cell(entries[cell], cell, "a number")
    values = set(map(value, entries))
    whole = all(type(v) is int for v in values)  # then a stray 2 is probably a mistyped label
    found: Class | Functions
    if request.kind == "class" or (request.kind is None and whole) or values <= {0, 1}:
        bit = _bits(entries, request).__getitem__
        masks = (int("".join(map(bit, reversed(row.cells))), 2) for row in rows)
        found = Class.from_masks(domain, masks)
    else:
        at_most(MAX_NUMBERS, len(rows) * len(domain), "real values")
        request.note("values taken as they are written")
        found = Functions((list(map(value, row.cells)) for row in rows), domain)
    request.note_repeats(len(rows), len(found))
    return found


def _bits(entries: dict[str, str], request: Request) -> dict[str, str]:
    """The bit that each entry stands for. The entries must be labels of one convention."""
    otherwise = ", or use layout='functions'" if request.kind is None else ""
    for cell, where in entries.items():
        if not is_label(cell):
            raise bad_cell(where, cell, f"a label (0/1, -1/+1 or True/False){otherwise}")
    first = {value(cell): cell for cell in reversed(entries)}
    if 0 in first and -1 in first:
        raise InputError(
            f"{entries[first[-1]]} has the label {quoted(first[-1])} and {entries[first[0]]} has "
            f"{quoted(first[0])}; use either 0 and 1 or -1 and +1{otherwise}"
        )
    if 1 in first:
        labels = [str(v) if first[v][-1].isdigit() else first[v] for v in (-1, 0, 1) if v in first]
        request.note(f"labels {'/'.join(labels)}{'' if labels[0].isdigit() else ' read as 0/1'}")
    return {cell: "1" if value(cell) == 1 else "0" for cell in entries}


def _with_corner(rows: list[DataRow], request: Request) -> list[DataRow]:
    """Add the empty cell above the row names, which R and printed data frames leave out."""
    top, *body = rows
    if not body or len(top.cells) != len(body[0].cells) - 1:
        return rows
    names = column(body, 0)
    if request.says("no-row-names") or not distinct(names):
        if top.spaced and any(map(is_text, top.cells)):  # a title of just that many words
            return without_titles([replace(top, cells=[" ".join(top.cells)]), *body], request)
        return rows
    sure = request.says("row-names", "header") or (top.spaced and top.indented)
    if not sure and all(map(is_label, top.cells[1:])) and not all(map(is_text, top.cells)):
        return rows  # data with an entry missing
    if not sure and not any(map(is_text, names)) and (len(names) < 2 or not is_run(names)):
        return rows
    if not sure and all(map(is_label, names)):
        raise _names_or_data("row-names", names, "the first column", request)
    return [replace(top, cells=["", *top.cells]), *body]


def _take_names(rows: list[DataRow], request: Request) -> tuple[Domain, list[DataRow]]:
    """The domain, and for each hypothesis a row of its entries without its name."""
    top = rows[0]
    has_header, has_row_names = _find_names(rows, request)
    start, body = int(has_row_names), rows[1:] if has_header else rows
    if not body or len(top.cells) == start:
        raise InputError(f"{top.where} holds names, but no labels or values go with them")
    if has_row_names and body[-1].cells[0].lower() in ("total", "sum"):
        raise InputError(f"{body[-1].where} holds totals; remove it")
    names, where = top.cells[start:] if has_header else [], top.where
    sideways = names_hypotheses(names) or top.cells[0].lower() in ("point", "points")
    if has_header and sideways and not request.says("rows", "columns"):
        readings = {
            "rows": f"{counted(len(body), 'row')} of values on {counted(len(names), 'point')}",
            "columns": f"{counted(len(names), 'column')} on {counted(len(body), 'point')}",
        }
        raise request.ambiguous(f"the table under {quoted(' '.join(top.cells))}", readings)
    request.note(f"header on {top.where}" if has_header else "no header")
    if has_row_names:
        request.note("names in the first column")
    request.note("points down the rows" if request.says("columns") else "points across the columns")
    if request.says("columns"):
        names, where = column(body, 0) if has_row_names else [], "the first column"
        body = [DataRow(f"column {i + 1}", column(body, i)) for i in range(start, len(top.cells))]
    elif has_row_names:
        body = [DataRow(row.where, row.cells[1:]) for row in body]
    return named_domain(names, where) if names else numbered(len(body[0].cells)), body


def _find_names(rows: list[DataRow], request: Request) -> tuple[bool, bool]:
    """Whether the first row holds names, and whether the first column does."""
    top, corner, left = rows[0], rows[0].cells[0], column(rows[1:], 0)
    inner = set().union(*(row.cells[1:] for row in rows[1:]))
    at_most(MAX_NUMBERS, len(inner), "real values")
    any_number_fits = any(map(_is_large, inner))

    def fits(cell: str) -> bool:
        """Whether a cell in the first row or column could be an entry like the inner ones."""
        if request.kind == "class":
            return is_label(cell)
        return not is_text(cell) and (any_number_fits or not _is_large(cell))

    # A missing first entry leaves an empty corner too, but no distinct names under it.
    has_corner = bool(inner and _CORNER.fullmatch(corner) and (corner or distinct(left)))
    has_row_names, has_header = request.says("row-names"), request.says("header")
    if not request.says("row-names", "no-row-names") and len(top.cells) > 1:
        has_row_names = has_corner or _column_is_names(left or [corner], top, fits, request)
    if not request.says("header", "no-header"):
        has_header = has_corner or _row_is_names(top, has_row_names, inner, fits, request)
    return has_header, has_row_names


def _is_large(cell: str) -> bool:
    return not -1 <= (value(cell) or 0) <= 1


def _column_is_names(
    cells: list[str], top: DataRow, fits: Callable[[str], bool], request: Request
) -> bool:
    """Words are names. Whole numbers are names if they differ and do not fit the entries."""
    words = [cell for cell in cells if is_text(cell) and not is_missing(cell)]
    if top.named or 2 * len(words) > len(cells):
        # A single word under a valid entry is a typing mistake, and not the name of a row.
        return len(words) > 1 or top.named or not fits(top.cells[0])
    if not distinct(cells) or any(type(value(cell)) is not int for cell in cells):
        return False
    misfits = sum(not fits(cell) for cell in cells)
    if misfits > 1 and len(top.cells) > 2:
        return True
    whole = [top.cells[0], *cells]
    if (is_run(cells) and not all(map(is_label, cells))) or (len(whole) > 2 and is_run(whole)):
        raise _names_or_data("row-names", cells, "the first column", request)
    return False


def _row_is_names(
    top: DataRow, row_names: bool, inner: set[str], fits: Callable[[str], bool], request: Request
) -> bool:
    """The first row is a header if most of its cells could not be entries."""
    cells = top.cells[row_names:]
    misfits = [cell for cell in cells if not fits(cell)]
    counts_up = len(cells) > 1 and is_run(cells)
    if not misfits:
        if counts_up and inner and len(cells) == 2 and all(cell.isalpha() for cell in inner):
            return True  # 0, 1 above True and False
        # Numbers that could be values may also be names: 1, 2, 3, or a grid such as 0.1, 0.2, 0.3.
        numbers = [value(cell) or 0 for cell in cells]
        grid = len(cells) > 2 and numbers == sorted(set(numbers)) and all(map(is_label, inner))
        if inner and (counts_up or grid) and not all(map(is_label, cells)):
            raise _names_or_data("header", cells, top.where, request)
        return False
    if any(map(is_missing, misfits)) and not all(map(is_text, cells)):
        return False
    if counts_up or 2 * len(misfits) > len(cells):
        return True
    if distinct(cells):
        raise _names_or_data("header", cells, top.where, request)
    return False


def _names_or_data(word: str, cells: Sequence[str], where: str, request: Request) -> InputError:
    subject = f"{where} ({quoted(', '.join(cells[:20]))})"
    return request.ambiguous(subject, {word: "names", f"no-{word}": "data"})
