"""Classes on the real line and in the plane."""

from collections.abc import Callable
from typing import Any

from shatterproof.language.claims import declare, scope_of
from shatterproof.language.notation import Nat, Subset
from shatterproof.language.parser import parse
from shatterproof.language.quantities import primitive
from shatterproof.language.sorts import BOOL, FAMILY, SOME_POINT, Sort, of
from shatterproof.smt import families
from shatterproof.smt.families import Family
from shatterproof.values.domain import ordered
from shatterproof.values.errors import InputError, TooLarge, Undefined
from shatterproof.values.structures import Class
from shatterproof.vocabulary import arithmetic, shattering


def family(point: str, parameters: str, member: str) -> Any:
    """An infinite class, as in family("x", "a, b", "a <= x <= b")."""
    coordinates = declare(f"{point}: Real")
    variables = declare(f"{point}, {parameters}: Real")
    names = {name: getattr(arithmetic, name) for name in ("sqrt", "exp", "ln", "log2", "e")}
    term = parse(member, names, scope_of(variables))
    if term.sort != BOOL:
        raise InputError('the membership formula must be a condition, such as "a <= x <= b"')
    listed = tuple(v.name for v in variables)
    return Family(listed[: len(coordinates)], listed[len(coordinates) :], term)


real_thresholds = family("x", "theta", "x <= theta")
real_intervals = family("x", "a, b", "a <= x <= b")
real_signed_intervals = family("x", "a, b, s", "(a <= x <= b) == (s >= 0)")
real_rectangles = family("x, y", "a, b, c, d", "a <= x <= b and c <= y <= d")
half_planes = family("x, y", "a, b, c", "a*x + b*y + c >= 0")
discs = family("x, y", "a, b, r", "(x - a)**2 + (y - b)**2 <= r**2")


@primitive()
def real_interval_unions(k: Nat) -> Family:
    """The unions of k closed intervals of the real line."""
    if not 1 <= k <= 4:
        raise (TooLarge if k else Undefined)("real_interval_unions takes from 1 to 4 intervals")
    parameters = ", ".join(f"a{i}, b{i}" for i in range(k))
    union: Family = family("x", parameters, " or ".join(f"a{i} <= x <= b{i}" for i in range(k)))
    return union


def _on_points(result: Sort) -> Callable[..., Sort | None]:
    def rule(sorts: list[Sort]) -> Sort | None:
        fits = len(sorts) == 2 and sorts[0] == FAMILY and sorts[1].kind in ("Set", "List")
        return result if fits else None

    return rule


@primitive()
def vc(H: Family) -> Nat:
    """The VC dimension over all real points."""
    return families.vc(H)


@primitive()
def growth(H: Family, m: Nat) -> Nat:
    """The most traces on m real points."""
    return families.growth(H, m)


@primitive(rule=_on_points(of("Class", SOME_POINT)))
def traces(H: Family, A: Subset) -> Class:
    """The finite class that the family cuts out of some rational points."""
    points = ordered(frozenset(A))
    return Class([list(map(int, labels)) for labels in families.labellings(H, points)], points)


@primitive(rule=_on_points(BOOL))
def shatters(H: Family, A: Subset) -> bool:
    """Whether the family shatters some rational points."""
    return len(families.labellings(H, ordered(frozenset(A)))) == 1 << len(frozenset(A))


for _overload in (vc, growth, traces, shatters):
    getattr(shattering, _overload.name).overloads.append(_overload)
