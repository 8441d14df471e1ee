"""A variable of a statement as an unknown for z3."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from shatterproof.engines.budget import Interval
from shatterproof.language.sorts import LABELLED, Variable
from shatterproof.smt import formulas as sym
from shatterproof.smt.solver import Model
from shatterproof.smt.structures import SymDist, SymFunction, SymSet
from shatterproof.values.domain import Domain, labelled_domain
from shatterproof.values.structures import Class, Dist, Function, Functions
from shatterproof.values.work import spend

SYMBOLIC = ("Class", "Functions", "Function", "Dist", "Real")  # the other kinds are listed


@dataclass(frozen=True)
class Unknown:
    value: Any
    constraint: Any  # that it lies in its range
    read: Callable[[Model], Any]


def unknown(v: Variable, domain: Domain | None, size: int, interval: Interval | None) -> Unknown:
    """`size` is the number of functions, for a function set."""
    if v.sort.is_number:
        x = sym.real()
        limits = [_between(x, *interval)] if interval else []
        if v.range != "Real":
            limits.append(_between(x, 0, 1, "<" if v.range == "Unit" else "<="))
        return Unknown(x, sym.every(limits), lambda model: model(x))
    assert domain is not None
    home = labelled_domain(domain) if v.sort.parts == (LABELLED,) else domain
    if v.sort.kind == "Class":
        return _class(home)
    if v.sort.kind == "Dist":
        return _distribution(home)
    rows = [
        tuple(sym.real() for _ in home) for _ in range(size if v.sort.kind == "Functions" else 1)
    ]
    limits = [_between(x, 0, 1) for row in rows for x in row if v.range != "SignedFunctions"]
    # Dictionary order loses nothing, since a set has none, and makes the functions distinct.
    constraint = sym.every([*limits, *(_before(f, g) for f, g in pairwise(rows))])
    functions = [SymFunction(home, row) for row in rows]
    if v.sort.kind == "Function":
        return Unknown(functions[0], constraint, lambda model: Function(map(model, rows[0]), home))
    return Unknown(
        SymSet(home, dict.fromkeys(functions, True)),
        constraint,
        lambda model: Functions([map(model, row) for row in rows], home),
    )


def _between(x: Any, low: Any, high: Any, op: str = "<=") -> Any:
    return sym.both(sym.compare(op, low, x), sym.compare(op, x, high))


def _before(f: Sequence[Any], g: Sequence[Any]) -> Any:
    earlier: Any = False
    for a, b in zip(reversed(f), reversed(g), strict=True):
        earlier = sym.some((sym.compare("<", a, b), sym.both(sym.compare("==", a, b), earlier)))
    return earlier


def _class(domain: Domain) -> Unknown:
    spend(1 << min(len(domain), 64), "the z3 encoding")
    present = [sym.boolean() for _ in range(1 << len(domain))]
    return Unknown(
        SymSet(domain, {domain.subset(mask): p for mask, p in enumerate(present)}),
        sym.some(present),
        lambda model: Class.from_masks(domain, (h for h, p in enumerate(present) if model(p))),
    )


def _distribution(domain: Domain) -> Unknown:
    free = [sym.real() for _ in range(len(domain) - 1)]
    masses = (*free, sym.minus(1, sym.total(free)))  # one unknown fewer is worth much to z3

    def read(model: Model) -> Dist:
        found = [model(p) for p in free]
        return Dist([*found, 1 - sum(found)], domain)

    value = SymDist(domain, masses) if free else Dist([1], domain)
    return Unknown(value, sym.every(sym.compare(">=", p, 0) for p in masses), read)
