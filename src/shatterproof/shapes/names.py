"""A large value as a short expression, such as uniform(400), where it has one."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import groupby
from typing import Any

from shatterproof.shapes.extremes import CLASSES
from shatterproof.values.spelling import Listing, spell
from shatterproof.values.structures import Class, Dist, Function, Functions, Sample

_LEAST_NAMED = 5  # on fewer points than this, the literal is easier to read
_LONGEST_LISTED = 10
_MOST_RUNS = 3


def by_name(value: Any, *, exact: bool = False) -> str:
    """Write a value as a short expression if it has one, and otherwise as its literal."""
    return name_of(value) or spell(value, exact=exact)


def name_of(value: Any) -> str | None:
    domain = getattr(value, "domain", None)
    n = len(domain or ())
    match value:
        case Listing():
            return _formula(value)
        case frozenset() if len(value) > _LONGEST_LISTED:
            is_run = value == frozenset(range(1, len(value) + 1))
            return f"set(range(1, {len(value) + 1}))" if is_run else None
        case Sample() if domain and domain.is_numbered:
            return (draws := _formula(value.draws)) and f"Sample({draws}, {n})"
        case _ if domain is None or not domain.is_numbered or n < _LEAST_NAMED:
            return None
        case Dist() if value.total == n and all(value.weights):
            return f"uniform({n})"
        case Dist():
            return (masses := _formula(value.masses)) and f"Dist({masses})"
        case Function():
            return (values := _formula(value.values)) and f"Function({values})"
        case Class():
            alike = (shape for shape in CLASSES if shape.count(n) == len(value))
            same = (shape for shape in alike if set(shape.masks(n)) == set(value.masks))
            return next((shape.spelling.format(n=n) for shape in same), None)
        case Functions() if all(v in (0, 1) for row in value.rows for v in row):
            return (H := name_of(Class(value))) and f"Functions({H})"
    return None


def _formula(row: Sequence[Any]) -> str | None:
    """A comprehension for a long list of numbers."""
    n = len(row)
    if n <= _LONGEST_LISTED or not all(type(x) in (int, Fraction) for x in row):
        return None
    loop, period = f"for i in range(1, {n + 1})", len(set(row))
    rules: dict[str, Callable[[int], Any]] = {
        "i": lambda i: i,
        f"i/{n}": lambda i: Fraction(i, n),
        "1/i": lambda i: Fraction(1, i),
        "(-1)**i": lambda i: (-1) ** i,
    }
    if period > 1:
        rules[f"(i - 1) % {period} + 1"] = lambda i: (i - 1) % period + 1
    for text, rule in rules.items():
        if all(x == rule(i) for i, x in enumerate(row, 1)):
            return f"[{text} {loop}]"
    runs = [(x, len(list(copies))) for x, copies in groupby(row)]
    if len(runs) > _MOST_RUNS:
        return None
    text, end = "", 0
    for x, length in runs[:-1]:
        end += length
        text += f"{spell(x)} if i <= {end} else "
    return f"[{text}{spell(runs[-1][0])} {loop}]"
