"""Decide whether rows of cells hold a table, sets, pairs or masses."""

from dataclasses import replace

from shatterproof.files.cells import DataRow, alike, column, distinct, is_label, number
from shatterproof.files.graphs import neighbourhoods
from shatterproof.files.masses import holds_masses, read_masses
from shatterproof.files.matrices import crosses_as_labels, read_table, spread_bit_strings
from shatterproof.files.pairs import holds_pairs, read_pairs, split_pairs
from shatterproof.files.request import Request, Value
from shatterproof.files.sets import read_sets
from shatterproof.files.titles import without_remarks, without_titles
from shatterproof.values.errors import InputError


def value_of_rows(rows: list[DataRow], request: Request) -> Value:
    if not rows:
        raise InputError("the file holds no data")
    if request.kind == "distribution":
        return read_masses(without_titles(rows, request), request)
    if request.says("pairs"):
        return read_pairs(without_titles(rows, request), request)
    if request.says("edges"):
        return neighbourhoods(split_pairs(without_titles(rows, request), request)[1], request)
    tabular = request.says("rows", "columns")
    lists = rows[1:] if _has_title_above_names(rows) else rows
    if request.says("sets") or (not tabular and _lists_points(lists, request)):
        if lists is not rows:
            request.note(f"title on {rows[0].where} skipped")
        return _read_lists(lists, request)
    rows = spread_bit_strings(crosses_as_labels(rows, request), request)
    rows = without_remarks(without_titles(rows, request), request)
    if not tabular and holds_masses(rows, request):
        if request.kind is None:
            return read_masses(rows, request)
        raise InputError(f"{rows[0].where} heads the masses of a distribution, not hypotheses")
    if not tabular and holds_pairs(rows) and not _real_valued(rows, request):
        return read_pairs(rows, request)
    try:
        return read_table(rows, request)
    except InputError as error:
        if "layout=" in str(error) or len(rows) < 2 or not _could_be_sets(rows):
            raise
        raise InputError(f"{error}. If each line lists points, use layout='sets'") from None


def _real_valued(rows: list[DataRow], request: Request) -> bool:
    """Whether the last column holds values of functions, rather than names of points."""
    numbers = [x for x in map(number, column(rows[-99:], -1)) if x is not None]
    if request.kind == "functions" and numbers:
        return distinct(column(rows, 0)) or number(rows[-1].cells[0]) is not None
    return any(x.denominator > 1 for x in numbers)


def _could_be_sets(rows: list[DataRow]) -> bool:
    """Whether no line repeats a name, and fewer than half of the cells are labels."""
    cells = [cell for row in rows[-99:] for cell in row.members]
    whole = all(type(number(cell) or 0) is int for cell in cells)
    few_labels = 2 * sum(map(is_label, cells)) < len(cells)
    return whole and few_labels and all(distinct(row.cells) for row in rows)


def _has_title_above_names(rows: list[DataRow]) -> bool:
    if len(rows) < 2 or rows[0].named or not rows[1].named:
        return False
    return rows[0].cells[0].istitle() and not alike(rows[0].cells[0], rows[1].name)


def _lists_points(rows: list[DataRow], request: Request) -> bool:
    """Whether the lines are like `h1: a b c`, rather than `h1: 0 1 1` or `a: 12`."""
    if not all(row.named for row in rows) or not _could_be_sets(rows):
        return False
    widths, last = {len(row.cells) for row in rows}, rows[-1].cells[-1]
    if widths == {2} and not any(map(str.isalpha, last)):
        return False
    return request.kind == "class" or len(widths) > 1 or number(last) is None


def _read_lists(rows: list[DataRow], request: Request) -> Value:
    for row in rows:
        if any(mark in cell for cell in row.cells for mark in "()[]"):
            raise InputError(f"{row.where}: write each set in braces, as in h1 = {{1, 2}}")
    if request.says("row-names"):
        rows = [replace(row, named=True) for row in rows]
    return read_sets(rows[1:] if request.says("header") else rows, request)
