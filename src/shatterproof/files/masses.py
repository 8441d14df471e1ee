"""Distributions, written as probabilities or as counts."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from math import lcm

from shatterproof.files.cells import (
    DataRow,
    alike,
    bad_cell,
    column,
    distinct,
    is_label,
    is_missing,
    is_run,
    named_domain,
    number,
    places,
)
from shatterproof.files.limits import MAX_DENOMINATOR_DIGITS, MAX_NUMBERS, at_most
from shatterproof.files.request import Request, quoted
from shatterproof.files.titles import check_rectangle
from shatterproof.values.domain import numbered
from shatterproof.values.errors import InputError
from shatterproof.values.spelling import spell_briefly
from shatterproof.values.structures import Dist

_COUNTS = re.compile(r"counts?|freq(?:uency|uencies)?|weights?|tally|occurrences", re.IGNORECASE)
_PERCENT = re.compile(r"percent(?:age)?s?|(?:\w{0,20} ?\()?%\)?", re.IGNORECASE)
_PROBABILITIES = re.compile(
    r"prob(?:s|ability|abilities)?|mass(?:es)?|proportion|share|pmf|distribution|(?:pr?|d)\(\w\)",
    re.IGNORECASE,
)
_EVENT = re.compile(r"(?:P|Pr|p|D)[(\[](.+)[)\]]")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


def names_masses(name: str) -> bool:
    """Whether a column or key of this name holds masses."""
    return any(words.fullmatch(name) for words in (_COUNTS, _PERCENT, _PROBABILITIES))


def holds_masses(rows: list[DataRow], request: Request) -> bool:
    """Whether a table is evidently one distribution, and no class or function set."""
    top, last = rows[0].cells, rows[-1].cells
    for i, name in enumerate(top):
        below = (cell for row in rows[1:] for cell in row.cells[i : i + 1])
        if names_masses(name) and not all(map(is_label, below)):
            return True
    if request.kind is not None:
        return False
    body = rows[1:] if len(rows) > 1 and number(top[-1]) is None else rows
    if len(body) == 1 or (len(body) == 2 and len(last) > 2 and is_run(top)):
        return any(number(cell) is not None and not is_label(cell) for cell in last)
    names, masses = column(body, 0), column(body, -1)
    if len(last) > 2 or not _is_numeric(masses) or all(map(is_label, masses)):
        return False
    if len(last) == 2 and all(map(is_label, names)) and distinct(names):
        readings = {
            "distribution": "points with their masses",
            "functions": "functions on two points",
        }
        raise request.ambiguous(f"a table that ends with {quoted(', '.join(last))}", readings)
    return len(last) == 1 or _could_be_names(names)


def _is_numeric(cells: Sequence[str]) -> bool:
    return 2 * sum(number(cell) is None for cell in cells) < len(cells)


def _could_be_names(cells: Sequence[str]) -> bool:
    return distinct(cells) and not any(isinstance(number(cell), Fraction) for cell in cells)


def read_masses(rows: list[DataRow], request: Request) -> Dist:
    if len(rows) > 1 and len(rows[0].cells) == len(rows[1].cells) - 1 > 0:
        top, below = rows[0].cells, rows[1].cells
        if number(top[-1]) is None and not alike(top[0], below[0]):  # the names have no heading
            rows = [replace(rows[0], cells=["", *top]), *rows[1:]]
    check_rectangle(rows)
    at_most(2 * MAX_NUMBERS, len(rows) * len(rows[0].cells), "cells in a distribution")
    if _masses_are_in_a_row(rows, request):
        where, width = rows[-1].where, len(rows[0].cells)
        rows = [DataRow(f"{where}, entry {i + 1}", column(rows, i)) for i in range(width)]
    titles = rows[0].cells if _has_header(rows, request) else [""] * len(rows[0].cells)
    if any(titles):
        request.note(f"header on {rows[0].where}")
        rows = rows[1:]
    if not rows:
        raise InputError("the file has a header, but no masses under it")
    mass, name = _columns(titles, rows, request)
    names = [] if name is None else column(rows, name)
    masses = [DataRow(row.where, [row.cells[mass]]) for row in rows]
    return distribution(names, masses, titles[mass], request)


def distribution(names: Sequence[str], masses: list[DataRow], title: str, request: Request) -> Dist:
    """Each mass is a row of one cell. The names and the title may be empty."""
    at_most(MAX_NUMBERS, len(masses), "masses")
    weights, denominator = _weights(masses)
    may_be_outcomes = title and not (names or names_masses(title) or request.says("counts"))
    if may_be_outcomes and max(weights) > denominator:
        raise InputError(
            f"the column {quoted(title)} is ambiguous: it may hold counts (layout='counts'), "
            "or outcomes (put a column of counts beside them)"
        )
    if len(names) > 1 and names[-1].lower() in ("total", "sum", "all"):
        if 2 * weights[-1] != sum(weights):
            raise InputError(f"{masses[-1].where}: the total is not the sum above it; remove it")
        request.note(f"total on {masses[-1].where} skipped")
        names, weights, masses = names[:-1], weights[:-1], masses[:-1]
    if all(map(_EVENT.fullmatch, names)):
        names = [_EVENT.sub(r"\1", name) for name in names]
    suspects = (row.where for row, name in zip(masses, names, strict=False) if is_missing(name))
    where = next(suspects, f"the points from {masses[0].where} on")
    domain = named_domain(names, where) if names else numbered(len(masses))
    if not any(weights):
        raise InputError("every mass is 0; give some point a positive mass")
    _check_total(Fraction(sum(weights), denominator), masses, title, request)
    return Dist.from_weights(domain, weights)


def _masses_are_in_a_row(rows: list[DataRow], request: Request) -> bool:
    """Whether the masses are a row, perhaps under a row of names, rather than a column."""
    top, last = rows[0].cells, rows[-1].cells
    if request.says("columns") or len(rows) > 2 or len(top) == 1 or rows[-1].named:
        return False
    if any(map(names_masses, top)):
        return len(rows) == 2 and request.says("rows")
    if len(rows) == 1 or len(top) > 2 or request.says("rows") or names_masses(last[0]):
        return True
    across = _could_be_names(top) and all(number(cell) is not None for cell in last)
    if across and number(top[1]) is not None and _could_be_names([top[0], last[0]]):
        in_row, in_column = quoted(", ".join(last)), quoted(", ".join(column(rows, 1)))
        readings = {"rows": f"the masses {in_row}", "columns": f"the masses {in_column}"}
        raise request.ambiguous("a table of two by two numbers", readings)
    return across


def _has_header(rows: list[DataRow], request: Request) -> bool:
    if request.says("header", "no-header"):
        return request.says("header")
    top = rows[0].cells
    if any(map(names_masses, top[1:])) or not top[0]:
        return True
    if rows[0].named or is_missing(top[-1]) or any(number(cell) is not None for cell in top):
        return False
    # A row that looks like a point with a mistyped mass is not skipped as a header.
    damaged = len(rows) > 1 and len(top[-1]) > 1 and alike(top[0], rows[1].cells[0])
    return not damaged and not any(map(str.isdigit, top[-1]))


def _columns(
    titles: Sequence[str], rows: list[DataRow], request: Request
) -> tuple[int, int | None]:
    """Which column holds the masses, and which the names."""
    columns = [column(rows, i) for i in range(len(titles))]
    numeric = [i for i, cells in enumerate(columns) if _is_numeric(cells)]
    titled = [i for i, title in enumerate(titles) if names_masses(title)]
    short = [i for i in numeric if titles[i].lower() in ("n", "p", "pr")]
    if len(short) == 2:  # n, p: a number and its probability
        short = [i for i in short if titles[i].lower() != "n"]
    if not titled and not short and len(columns) > 2 + (any(titles) and not titles[0]):
        raise InputError(
            f"{rows[0].where}: a distribution has one column of masses, not {len(columns)}; "
            "keep one, or head it 'count' or 'probability'"
        )
    mass = (titled or short or numeric[-1:] or [len(columns) - 1])[0]
    others = [i for i in range(len(columns)) if i != mass and i not in titled]
    if not others:
        return mass, None
    name = next((i for i in others if titles[i]), others[0])  # a column without a title is an index
    if not titled and not short and name in numeric and not request.says("row-names"):
        if is_run(columns[name]) or (_could_be_names(columns[name]) and not is_run(columns[mass])):
            return mass, name
        raise InputError(
            f"{rows[0].where}: two columns of numbers are ambiguous: the points may be in the "
            "first (layout='row-names'), or in the second (head the first 'count' or 'mass')"
        )
    if len(columns) > 2:
        request.note(f"points from column {name + 1} and masses from column {mass + 1}")
    return mass, name


def _weights(rows: list[DataRow]) -> tuple[list[int], int]:
    """The masses as whole numbers over their common denominator."""
    masses, denominator, largest = [], 1, 10**MAX_DENOMINATOR_DIGITS
    for row in rows:
        if (p := number(cell := row.cells[0])) is None:
            raise bad_cell(row.where, cell, "a count or a probability")
        if p < 0:
            raise InputError(f"{row.where}: the mass {cell} is negative; write 0 or more")
        if (denominator := lcm(denominator, p.denominator)) >= largest:
            at_most(MAX_DENOMINATOR_DIGITS, largest, "digits in the common denominator")
        masses.append(p)
    return [p.numerator * (denominator // p.denominator) for p in masses], denominator


def _check_total(total: Fraction, masses: list[DataRow], title: str, request: Request) -> None:
    """Masses are divided by their total only if they are counts, or if rounding explains it."""
    cells = column(masses, 0)
    marked = any(cell.endswith("%") for cell in cells)
    shift = 2 if _PERCENT.fullmatch(title) and not marked and total > 2 else 0
    total /= 10**shift
    whole = not marked and not shift and all(type(number(cell)) is int for cell in cells)
    counts = request.says("counts") or _COUNTS.fullmatch(title)
    if total == 1:
        request.note("percentages" if shift else "probabilities, read exactly")
    elif counts or (whole and not _PROBABILITIES.fullmatch(title)):
        doubtful = [row for row in masses if _THOUSANDS.fullmatch(row.cells[0])]
        if doubtful and any(cell.isdigit() and cell != "0" for cell in cells):
            raise InputError(
                f"{doubtful[0].where}: {doubtful[0].cells[0]} may be a decimal or thousands; "
                "write thousands without a separator, or add a 0 to a decimal"
            )
        request.note(f"counts divided by their total, {spell_briefly(total * 10**shift)}")
    else:
        decimals = [n for cell in cells if (n := places(cell) + shift)]
        # Each decimal is off by at most half a unit in the last place; floats, by less than 1e-6.
        slack = Fraction(len(decimals), 2 * 10 ** min(max(decimals, default=0), 6))
        if abs(total - 1) > min(slack, Fraction(3, 100)):
            other = ", or layout='functions' for a function" if request.kind is None else ""
            raise InputError(
                f"the masses sum to {spell_briefly(total)}, not to 1; correct them, or use "
                f"layout='counts' to divide them by their sum{other}"
            )
        request.note(f"rescaled, since the rounded masses sum to {spell_briefly(total)}")
