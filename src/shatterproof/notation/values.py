"""Values as mathematics."""

import re
from fractions import Fraction
from typing import Any

from shatterproof.notation.formulas import (
    Formula,
    Precedence,
    commas,
    fenced,
    fraction,
    infix,
    mark,
    negated,
    numeral,
    prose,
    related,
    row,
    scripted,
    word,
)
from shatterproof.values.domain import ordered
from shatterproof.values.maps import Map
from shatterproof.values.numbers import Exact, Infinity
from shatterproof.values.spelling import Listing, spell, spell_briefly
from shatterproof.values.structures import Class, Dist, Function, Functions, Sample

_MOST_MEMBERS = 24


def value(x: Any) -> Formula:
    """Typeset a value. A long fraction or an irrational is shown as ≈ a decimal."""
    match x:
        case bool():
            return word(str(x).lower())
        case Infinity():
            return negated(mark("∞")) if x.sign < 0 else mark("∞")
        case int() | Fraction() | Exact():
            return number(spell_briefly(x))
        case Class():
            return _collection("{}", ordered(x.content))
        case Functions():
            return _collection("{}", list(x))
        case Function() | Dist():
            numbers = x.values if isinstance(x, Function) else x.masses
            if x.domain.is_numbered:
                return _collection("()", numbers)
            pairs = zip(x.domain.points, numbers, strict=True)
            return _collection("{}", [related(value(z), "↦", value(y)) for z, y in pairs])
        case frozenset():
            return _collection("{}", ordered(x))
        case Sample() | tuple():
            return _collection("[]" if isinstance(x, Listing) else "()", list(x))
        case Map():
            rows = [related(value(a), "↦", value(b)) for a, b in x.entries]
            if x.otherwise is not None:
                rows.append(row(prose("otherwise "), value(x.otherwise)))
            return _collection("{}", rows)
    if isinstance(x, Formula):
        return x
    own: Formula | None = getattr(x, "formula", None)  # a value may typeset itself
    return own or prose(spell(x))


def _collection(brackets: str, members: Any) -> Formula:
    if not members and brackets == "{}":
        return word("∅")
    shown = [value(member) for member in members[:_MOST_MEMBERS]]
    if len(members) > _MOST_MEMBERS:
        shown.append(prose(f"… {len(members) - _MOST_MEMBERS:,} more"))
    return fenced(brackets[0], commas(shown), brackets[1])


def number(text: str) -> Formula:
    """Typeset a number from its text, such as 3, -1/2, 1e-9 or ≈2.71828."""
    if text.startswith("≈"):
        return row(mark("≈"), number(text[1:]))
    if text.startswith("-"):
        return negated(number(text[1:]))
    if "/" in text:
        return fraction(*map(numeral, text.split("/")))
    if scientific := re.fullmatch(r"([\d.]+)[eE]\+?(-?)0*(\d+)", text):
        power = scripted(numeral("10"), above=number(scientific[2] + scientific[3]))
        return row(numeral(scientific[1]), infix("×", spaced=False), power).with_precedence(
            Precedence.PRODUCT
        )
    return numeral(text)
