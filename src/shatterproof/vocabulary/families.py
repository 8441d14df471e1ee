"""Classes on the real line and in the plane."""

from collections.abc import Callable
from typing import Any

from shatterproof.families import dimension
from shatterproof.families.family import FAMILY, Family
from shatterproof.families.reading import read_family
from shatterproof.language.python_names import Nat, Subset
from shatterproof.language.quantities import primitive
from shatterproof.notation.formulas import (
    applied,
    letter,
    subscripted,
    word,
)
from shatterproof.sorts import BOOL, SOME_POINT, Sort, of
from shatterproof.values.domain import ordered
from shatterproof.values.errors import TooLarge, Undefined
from shatterproof.values.structures import Class


def _family(point: str, parameters: str, member: str) -> Any:
    return read_family(point, parameters, member, {})


real_thresholds = _family("x", "theta", "x <= theta")
real_intervals = _family("x", "a, b", "a <= x <= b")
real_signed_intervals = _family("x", "a, b, s", "(a <= x <= b) == (s >= 0)")
real_rectangles = _family("x, y", "a, b, c, d", "a <= x <= b and c <= y <= d")
half_planes = _family("x, y", "a, b, c", "a*x + b*y + c >= 0")
discs = _family("x, y", "a, b, r", "(x - a)**2 + (y - b)**2 <= r**2")


@primitive()
def real_interval_unions(k: Nat) -> Family:
    """The unions of k closed intervals of the real line.

    >>> vc(real_interval_unions(2))
    4
    """
    if not 1 <= k <= 4:
        raise (TooLarge if k else Undefined)("real_interval_unions takes from 1 to 4 intervals")
    parameters = ", ".join(f"a{i}, b{i}" for i in range(k))
    union: Family = _family("x", parameters, " or ".join(f"a{i} <= x <= b{i}" for i in range(k)))
    return union


def _on_points(result: Sort) -> Callable[..., Sort | None]:
    def rule(sorts: list[Sort]) -> Sort | None:
        fits = len(sorts) == 2 and sorts[0] == FAMILY and sorts[1].kind in ("Set", "List")
        return result if fits else None

    return rule


@primitive(notation=lambda H: applied(word("VC"), H))
def vc(H: Family) -> Nat:
    """The VC dimension over all real points."""
    return dimension.vc(H)


@primitive(notation=lambda H, m: subscripted(letter("π"), H, m))
def growth(H: Family, m: Nat) -> Nat:
    """The most traces on m real points."""
    return dimension.growth(H, m)


@primitive(
    rule=_on_points(of("Class", SOME_POINT)), notation=lambda H, A: subscripted(letter("π"), H, A)
)
def traces(H: Family, A: Subset) -> Class:
    """The finite class that the family cuts out of some rational points."""
    points = ordered(frozenset(A))
    return Class([list(map(int, labels)) for labels in dimension.labellings(H, points)], points)


@primitive(rule=_on_points(BOOL))
def shatters(H: Family, A: Subset) -> bool:
    """Whether the family shatters some rational points."""
    return len(dimension.labellings(H, ordered(frozenset(A)))) == 1 << len(frozenset(A))
