"""Make a counterexample as small as single changes can, whichever engine found it."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from shatterproof.engines.evidence import Case
from shatterproof.engines.trials import Judge, Status
from shatterproof.language.ranges import holds_value
from shatterproof.language.sorts import LABELLED, Variable
from shatterproof.values.domain import Domain, labelled_domain, numbered
from shatterproof.values.numbers import exact
from shatterproof.values.structures import Class, Dist, Function, Functions, Sample
from shatterproof.values.work import metered

_DENOMINATORS = (1, 2, 3, 4, 5, 8, 10, 20, 100, 1000)


def shrink(judge: Judge, case: Case, steps: int) -> Case:
    variables = judge.clause.variables
    with metered(steps) as meter:
        improved = True
        while improved:
            improved = False
            for smaller in neighbours(case, variables, fixed=judge.clause.fixed_domain is not None):
                if meter.left < steps // 10:
                    return case
                valid = all(holds_value(v, smaller.values[v.name]) for v in variables)
                if valid and judge.trial(smaller, steps // 12).status is Status.FAILS:
                    case, improved = smaller, True
                    break
    return case


def neighbours(case: Case, variables: tuple[Variable, ...], *, fixed: bool) -> Iterator[Case]:
    if case.domain is not None and len(case.domain) > 1 and not fixed:
        for x in case.domain.points[::-1]:
            values = {v.name: _without(v, case.values[v.name], x, case.domain) for v in variables}
            if None not in values.values():
                yield Case(values, numbered(len(case.domain) - 1))
    for v in sorted(variables, key=lambda v: v.range != "Nat"):
        for value in _simpler(v, case.values[v.name]):
            yield Case({**case.values, v.name: value}, case.domain)


def _without(v: Variable, value: Any, gone: int, domain: Domain) -> Any:
    """The value once a point is removed and the later ones are renumbered; None if it has none."""
    smaller = numbered(len(domain) - 1)
    renamed: dict[Any, Any] = {x: x - (x > gone) for x in domain.points if x != gone}
    if v.sort.parts == (LABELLED,):
        smaller = labelled_domain(smaller)
        renamed = {(x, y): (new, y) for x, new in renamed.items() for y in (0, 1)}
    match v.sort.kind:
        case "Point":
            return renamed.get(value)
        case "Set":
            return frozenset(renamed[x] for x in value if x in renamed)
        case "Class":
            low = (1 << gone - 1) - 1
            return Class.from_masks(smaller, (h & low | h >> 1 & ~low for h in value.masks))
        case "Functions":
            return Functions([[f.at(x) for x in renamed] for f in value], smaller)
        case "Function":
            return Function([value.at(x) for x in renamed], smaller)
        case "Dist":
            weights = [value.weights[value.domain.position(x)] for x in renamed]
            return Dist.from_weights(smaller, weights) if any(weights) else None
        case "Sample":
            return Sample([renamed[x] for x in value if x in renamed], smaller)
    return value


def _rounded(q: Any) -> Iterator[Any]:
    for denominator in _DENOMINATORS:
        if denominator < q.denominator:
            below = q * denominator // 1
            yield from (exact(Fraction(top, denominator)) for top in (below, below + 1))


def _simpler(v: Variable, value: Any) -> Iterator[Any]:
    match v.sort.kind:
        case "Nat":
            yield from (
                m for m in dict.fromkeys((*range(6), value // 2, value - 1)) if 0 <= m < value
            )
        case "Real":
            yield from _rounded(value)
            yield from (x for x in (0, 1, -1, int(value / 2)) if abs(x) < abs(value) - 1)
        case "Set":
            yield from (value - {x} for x in value)
        case "Sample":
            draws = value.draws
            yield from (Sample(draws[:i] + draws[i + 1 :], value.domain) for i in range(len(draws)))
        case "Class":
            masks, chunk = value.masks, len(value) // 2
            while chunk:
                for i in range(0, len(masks), chunk):
                    yield Class.from_masks(value.domain, masks[:i] + masks[i + chunk :])
                chunk //= 2
        case "Dist":
            for total in (q for q in _DENOMINATORS if q < value.total):
                weights = [round(p * total) for p in value.masses]
                if 0 < sum(weights) < value.total:
                    yield Dist.from_weights(value.domain, weights)
        case "Function":
            yield from (Function(row, value.domain) for row in _simpler_rows(value.values))
        case "Functions":
            for i, row in enumerate(value.rows):
                others = [*value.rows[:i], *value.rows[i + 1 :]]
                if others:
                    yield Functions(others, value.domain)
                yield from (Functions([*others, r], value.domain) for r in _simpler_rows(row))


def _simpler_rows(row: tuple[Any, ...]) -> Iterator[tuple[Any, ...]]:
    for i, x in enumerate(row):
        yield from ((*row[:i], rounded, *row[i + 1 :]) for rounded in _rounded(x))
