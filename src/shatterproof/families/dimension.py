"""The VC dimension, growth and traces of a family, decided by z3."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise, product
from math import comb
from typing import Any

from shatterproof.core.encoder import Encoder
from shatterproof.families.family import Family, Vector
from shatterproof.families.polynomials import Polynomial, dimension_bound, functions, growth_bound
from shatterproof.smt import formulas as sym
from shatterproof.smt.formulas import Unsupported
from shatterproof.smt.models import Model, SolverAnswer, is_linear, solve
from shatterproof.smt.solver import Solver
from shatterproof.values.citations import COVER, DUDLEY, SAUER
from shatterproof.values.errors import OutOfReach, TooLarge, Undecided
from shatterproof.values.wording import counted
from shatterproof.values.work import announce, cite, metered, steps_left

MAX_DIMENSION = 8
QUERY_STEPS = 8_000_000

Labelling = tuple[bool, ...]


@dataclass(frozen=True)
class ShatteredSet:
    """Points, and for each labelling of them the parameters of a set that gives it."""

    points: tuple[Vector, ...]
    hypotheses: dict[Labelling, Vector]


@dataclass(frozen=True)
class Dimension:
    """A shattered set, and whether it is known that no larger one exists."""

    shattering: ShatteredSet
    decided: bool
    reason: str  # why no larger set is shattered, or why that is not known
    assumes: tuple[str, ...] = ()

    @property
    def vc(self) -> int:
        return len(self.shattering.points)


@dataclass(frozen=True)
class Growth:
    """The most labellings of m points, and the cited results that show there are no more."""

    count: int
    assumes: tuple[str, ...] = ()


class _SolverQueries:
    """What z3 is asked about one family. Each labelling gets its own copy of the parameters."""

    def __init__(self, family: Family, steps: int = QUERY_STEPS) -> None:
        self.steps = steps  # for each question
        self.family, self.solver, self.encoder = family, Solver(), Encoder()
        self.member = self.encoder.prepare(family.member)

    def unknown_points(self, m: int, *, distinct: bool) -> tuple[list[Any], Any]:
        """m unknown points, sorted by first coordinate. The order does not affect shattering."""
        points = [tuple(sym.real() for _ in self.family.point) for _ in range(m)]
        order = "<" if distinct and len(self.family.point) == 1 else "<="
        return points, sym.every(sym.compare(order, p[0], q[0]) for p, q in pairwise(points))

    def moment_curve(self, m: int) -> list[Vector]:
        """The points (i, i**2, ...), which are in general position."""
        return [tuple(i ** (k + 1) for k in range(len(self.family.point))) for i in range(m)]

    def gives(self, points: Sequence[Any], labelling: Labelling) -> tuple[tuple[Any, ...], Any]:
        """New unknown parameters, and the formula that they give the points these labels."""
        parameters = tuple(sym.real() for _ in self.family.parameters)
        agreements = []
        for point, label in zip(points, labelling, strict=True):
            env = self.family.environment(point, parameters)
            inside, fault = self.encoder.observe(lambda env=env: self.member(env), False)  # type: ignore[misc]
            agreements.append(sym.iff(sym.both(inside, sym.no(fault)), label))
        return parameters, sym.every(agreements)

    def realise(
        self, points: Sequence[Any], side: Any, labellings: Sequence[Labelling], at_least: int
    ) -> SolverAnswer:
        """Points and parameters for `at_least` of the labellings, replayed exactly."""
        copies = {labelling: self.gives(points, labelling) for labelling in labellings}
        given = [formula for _, formula in copies.values()]
        count = sym.total(sym.choice(formula, 1, 0) for formula in given)
        enough = sym.every(given) if at_least == len(given) else sym.compare(">=", count, at_least)

        def replay(model: Model) -> ShatteredSet | None:
            def values(xs: Sequence[Any]) -> Vector:
                return tuple(model(x) if isinstance(x, sym.Sym) else x for x in xs)

            found = tuple(map(values, points))
            chosen = (values(parameters) for parameters, _ in copies.values())
            seen = {tuple(self.family.holds(x, theta) for x in found): theta for theta in chosen}
            seen = {labelling: seen[labelling] for labelling in labellings if labelling in seen}
            return ShatteredSet(found, seen) if len(seen) >= at_least else None

        return solve(self.solver, sym.both(side, enough), replay, min(self.steps, steps_left()))

    def labellings(self, points: Sequence[Vector]) -> dict[Labelling, Vector]:
        found: dict[Labelling, Vector] = {(): (0,) * len(self.family.parameters)}
        for k in range(1, len(points) + 1):  # a labelling can only extend one that exists
            known, found = found, {}
            for start, theta in known.items():
                label = self.family.holds(points[k - 1], theta)
                found[(*start, label)] = theta
                if other := _decided(self.realise(points[:k], True, [(*start, not label)], 1)):
                    found.update(other.hypotheses)
        return found

    def functions(self) -> Polynomial | None:
        """The membership formula as a polynomial, if it is one inequality between polynomials."""
        point, parameters = (
            [sym.real() for _ in xs] for xs in (self.family.point, self.family.parameters)
        )
        env = self.family.environment(point, parameters)
        with suppress(Unsupported):
            inside, fault = self.encoder.observe(lambda: self.member(env), False)
            return functions(inside, point, parameters) if fault is False else None
        return None

    def is_linear(self) -> bool:
        return is_linear(self.gives(self.unknown_points(1, distinct=True)[0], (True,))[1])

    def shatter(self, d: int) -> SolverAnswer:
        """Find points for a few labellings, and add a labelling that those points lack.

        A handful of labellings is usually impossible already, and far cheaper to refute than all.
        """
        unknown, ordered = self.unknown_points(d, distinct=True)
        points = self.moment_curve(d)
        hard: list[Labelling] = []
        while True:
            hypotheses: dict[Labelling, Vector] = {}
            for labelling in _hardest_first(d):
                answer = self.realise(points, True, [labelling], 1)
                if answer.status != "sat":
                    break
                hypotheses |= answer.found.hypotheses
            else:
                return SolverAnswer("sat", ShatteredSet(tuple(points), hypotheses))
            if labelling in hard:
                return answer
            hard.append(labelling)
            answer = self.realise(unknown, ordered, hard, len(hard))
            if answer.status != "sat":
                return answer
            points = list(answer.found.points)


def _hardest_first(d: int) -> list[Labelling]:
    """All labellings: first the two that alternate, then by the size of the smaller side."""

    def ease(labelling: Labelling) -> tuple[bool, int, int]:
        alternates = all(a != b for a, b in pairwise(labelling))
        return not alternates, min(sum(labelling), d - sum(labelling)), -sum(labelling)

    return sorted(_labellings(d), key=ease)


def _labellings(m: int) -> list[Labelling]:
    return list(product((False, True), repeat=m))


def dimensions(family: Family, steps: int = QUERY_STEPS) -> Iterator[Dimension]:
    """Yield rising lower bounds on the VC dimension. The last one is exact if it is `decided`."""
    best = ShatteredSet((), {(): (0,) * len(family.parameters)})
    questions = _SolverQueries(family, steps)
    bound = dimension_bound(found) if (found := questions.functions()) else None
    for d in range(1, MAX_DIMENSION + 2):
        yield Dimension(best, False, "the search was stopped")
        announce(f"the VC dimension is at least {d - 1}; trying {d}")
        if bound is not None and d > bound and not questions.is_linear():
            reason = f"the sets are cut out by {counted(bound, 'function')} of the point"
            yield Dimension(best, True, reason, (DUDLEY,))
            return
        try:
            with metered(steps):
                answer = questions.shatter(d)
        except Unsupported as error:
            answer = SolverAnswer("unknown", reason=f"no encoding for {error}")
        except OutOfReach:
            answer = SolverAnswer("unknown", reason="out of steps")
        if answer.status == "unsat":
            points = "real point is" if d == 1 else f"{d} real points are"
            yield Dimension(best, True, f"z3 shows that no {points} shattered")
            return
        if answer.status == "unknown":
            yield Dimension(
                best, False, f"z3 did not decide {counted(d, 'point')}: {answer.reason}"
            )
            return
        best = answer.found
    yield Dimension(best, False, f"sets of more than {MAX_DIMENSION + 1} points are not tried")


def vc(family: Family) -> int:
    *_, found = dimensions(family)
    if not found.decided:
        raise Undecided(f"the VC dimension is at least {found.vc}, but {found.reason}")
    for result in found.assumes:
        cite(result)
    return found.vc


def _decided(answer: SolverAnswer) -> ShatteredSet | None:
    if answer.status == "unknown":
        raise Undecided(f"z3 did not decide a question about the family: {answer.reason}")
    return answer.found  # type: ignore[no-any-return]


def growth(family: Family, m: int) -> int:
    """The most labellings that the family gives to m real points."""
    _check_size(m)
    for dimension in dimensions(family):
        if dimension.vc >= m:
            break
    found = growth_given(family, dimension, m)
    for result in found.assumes:
        cite(result)
    return found.count


def _check_size(m: int) -> None:
    if m > MAX_DIMENSION:
        raise TooLarge(f"the growth function of a family is computed up to m = {MAX_DIMENSION}")


def growth_given(family: Family, dimension: Dimension, m: int, steps: int = QUERY_STEPS) -> Growth:
    """The growth at m, given what is known of the dimension.

    Every labelling that is counted has been replayed exactly. That there are no more is shown by
    z3, or else by a cited bound.
    """
    _check_size(m)
    if m <= dimension.vc:
        return Growth(2**m)
    bound = min(_upper_bounds(family, dimension, m), key=lambda b: (b.count, len(b.assumes)))
    questions = _SolverQueries(family, steps)
    try:
        best = len(questions.labellings(questions.moment_curve(m)))
    except Undecided:
        best = 1
    points, ordered = questions.unknown_points(m, distinct=True)
    while best < bound.count:
        answer = questions.realise(points, ordered, _labellings(m), best + 1)
        if answer.status == "unsat":
            return Growth(best)
        if answer.status == "unknown":
            raise Undecided(
                f"the growth at m = {m} is at least {best}, and z3 did not decide whether it is "
                f"more: {answer.reason}"
            )
        best = len(answer.found.hypotheses)
    assert best == bound.count, "more labellings were replayed than an upper bound allows"
    if bound.assumes and questions.is_linear():
        # For a linear family z3 can often show the bound itself, so that nothing is assumed.
        one_more = _SolverQueries(family, steps // 8).realise(
            points, ordered, _labellings(m), best + 1
        )
        if one_more.status == "unsat":
            return Growth(best)
    return bound


def _upper_bounds(family: Family, dimension: Dimension, m: int) -> Iterator[Growth]:
    """Bounds on the growth at an m above `dimension.vc`."""
    yield Growth(2**m)
    if dimension.decided:
        yield Growth(2**m - 1, dimension.assumes)
        sauer = sum(comb(m, i) for i in range(dimension.vc + 1))
        yield Growth(sauer, (*dimension.assumes, SAUER))
    if found := _SolverQueries(family).functions():
        yield Growth(growth_bound(found, len(family.point), m), (COVER,))


def labellings(family: Family, points: Sequence[Any]) -> dict[Labelling, Vector]:
    """Each labelling that the family gives to these points, with parameters that give it."""
    return _SolverQueries(family).labellings([family.vector(x) for x in points])
