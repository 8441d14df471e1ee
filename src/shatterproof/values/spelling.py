"""Values as expressions that the parser reads back."""

import json
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any

from shatterproof.values.domain import Domain, ordered
from shatterproof.values.numbers import Irrational, approximate
from shatterproof.values.structures import Class, Dist, Function, Functions, Listing, Sample

_LONGEST_BIT_STRING = 64


def spell(value: Any) -> str:
    """The literal for a value. An irrational number has none and is shown as ≈ a decimal."""
    match value:
        case bool():
            return str(value)
        case int():
            return f"{Decimal(value):f}"  # str() refuses very long integers
        case Fraction():
            top = spell(value.numerator)
            return top if value.denominator == 1 else f"{top}/{spell(value.denominator)}"
        case str():
            return json.dumps(value, ensure_ascii=not value.isprintable())
        case frozenset():
            return "{" + _each(ordered(value)) + "}"
        case list() | Listing():
            return f"[{_each(value)}]"
        case tuple():
            return f"({_each(value)}{',' * (len(value) == 1)})"
        case Class() if len(value.domain) > _LONGEST_BIT_STRING:
            return f"Class([{_each(ordered(value.content))}], {_points(value.domain)})"
        case Class():
            return _built("Class", ["".join(map(str, row)) for row in value.rows], value.domain)
        case Functions():
            return _built("Functions", [list(row) for row in value.rows], value.domain)
        case Function():
            return _built("Function", list(value.values), value.domain)
        case Dist():
            return _built("Dist", list(value.masses), value.domain)
        case Sample():
            return f"Sample({spell(list(value.draws))}, {_points(value.domain)})"
    return repr(value)


def spell_briefly(value: Any) -> str:
    """Like `spell`, but a long fraction is shown as ≈ a decimal."""
    if isinstance(value, Irrational) or (
        isinstance(value, int | Fraction) and (abs(value.numerator) | value.denominator) > 10**9
    ):
        return f"≈{approximate(value)}"
    return spell(value)


def _each(values: Iterable[Any]) -> str:
    return ", ".join(map(spell, values))


def _points(domain: Domain) -> str:
    return str(len(domain)) if domain.is_numbered else spell(list(domain.points))


def _built(sort: str, entries: list[Any], domain: Domain) -> str:
    names = "" if domain.is_numbered else f", {_points(domain)}"
    return f"{sort}({spell(entries)}{names})"
