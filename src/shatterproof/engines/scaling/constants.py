"""The best constant that the cases allow, and whether it levels off as they grow."""

from contextlib import suppress
from itertools import chain
from math import exp, inf, isfinite, log, log1p

from shatterproof.engines.asymptotics import has_orders
from shatterproof.engines.budget import Budget
from shatterproof.engines.drawing import CaseDrawer
from shatterproof.engines.evidence import BestConstant, Case, Extent
from shatterproof.engines.lazy_functions import finished
from shatterproof.engines.scaling.constant_bounds import ConstantBound, ConstantSolver
from shatterproof.engines.scaling.exploring import Explorer, Ray, Visit
from shatterproof.engines.scaling.positions import Direction, Space
from shatterproof.engines.trends import GROWS, LEVELS_OFF, UNCLEAR, Trend
from shatterproof.language.statements import Clause
from shatterproof.shapes.dice import Dice
from shatterproof.values import numbers
from shatterproof.values.enclosures import is_enclosed
from shatterproof.values.errors import (
    InputError,
    OutOfReach,
    ShatterproofError,
    Undecided,
    Undefined,
)
from shatterproof.values.work import announce, metered, spend

_FARTHEST = 2**40
_PAST_ZERO = 1000.0  # added to the size of a value that is not positive, to rank it past the rest
_TIE = 1e-9
_LONG_RAY = 8  # cases


def best_constant(
    clause: Clause, name: str, budget: Budget, *, is_asymptotic: bool = False
) -> BestConstant:
    """Search for the best value of the constant `name`.

    With `is_asymptotic` the claim may fail on a few small cases, as n <= O(ln(n)) does at 1.
    """
    if not any(name in term.free for term in clause.terms):
        raise InputError(f"the claim does not mention the constant {name[:40]}")
    if not any(v.name == name and v.range.name == "Real" for v in clause.variables):
        raise InputError(f"the constant {name[:40]} must be a Real; leave it undeclared")
    if not is_asymptotic and has_orders(clause):
        raise InputError("an O() has a constant of its own; write that out, or falsify the claim")
    return _Search(clause, name, budget, is_asymptotic).run()


class _Search:
    def __init__(self, clause: Clause, name: str, budget: Budget, is_asymptotic: bool) -> None:
        self.clause, self.name, self.budget = clause, name, budget
        self.is_asymptotic, self.solver = is_asymptotic, ConstantSolver(clause, name, budget)
        self.records: list[
            tuple[float, ConstantBound]
        ] = []  # each demands more than the one before
        self.no_constant_at: ConstantBound | None = None
        self.cases_without_a_constant: set[int] = set()  # their ids
        self.widest: Extent | None = None
        self.naturals = [v.name for v in clause.variables if v.is_natural]
        self.cases, self.has_opposite_bounds, self.last_error = 0, False, ""

    def run(self) -> BestConstant:
        solver, steps = self.solver, self.budget.effort.scaling
        space = Space(
            solver.rest,
            self.budget,
            _FARTHEST,
            [solver.bounded_variable] if solver.bounded_variable else [],
        )
        with metered(2 * steps) as meter:
            explorer = Explorer(space, self._measure, meter, Dice.seeded(self.budget.seed))
            explorer.explore(0.6)
            paths: list[Ray] = []
            with explorer.until(1.0):
                if (best := explorer.best) and isfinite(best.height):
                    for direction in chain(*space.directions(best.position)):
                        paths.append(_ray_through(explorer, best, direction))
        if solver.rest.clause.variables:
            with suppress(OutOfReach), metered(steps // 3):
                self._draw(steps // 50)
        shown = tuple(explorer.trend(ray) for ray in paths if len(ray.visits) > 2)
        found = next((bound for _, bound in self.records[::-1] if self._is_sound(bound)), None)
        no_constant_at = self.no_constant_at.case if self.no_constant_at else None
        value, witness = (found.value, found.case) if found else (None, None)
        trend = self._trend(explorer, paths) if found else Trend(UNCLEAR)
        if no_constant_at and not self.is_asymptotic:
            value, witness = numbers.Infinity(solver.direction or 1), no_constant_at
        if (
            no_constant_at
            and trend.word == LEVELS_OFF
            and (not self.is_asymptotic or self._has_no_constant_at_large_sizes(explorer))
        ):
            trend = Trend(UNCLEAR)
        return BestConstant(
            self.name,
            self.clause.text(),
            value,
            solver.direction >= 0,
            witness,
            trend,
            self.cases,
            shown,
            no_constant_at,
            self.has_opposite_bounds,
            self.last_error or explorer.last_error,
            self.widest,
            not is_enclosed(value),
            self.clause.variables,
        )

    def _measure(self, case: Case) -> tuple[float | None, Case]:
        try:
            bound = self.solver.of(case)
        except Undefined as error:
            self.last_error = f"at {finished(case)}, {error}"
            return None, case
        self.cases += 1
        self.widest = Extent.wider(self.widest, bound.case if bound else case, self.naturals)
        if bound is None:
            return -inf, case
        bound = ConstantBound(finished(bound.case), bound.value, bound.direction)
        is_positive = numbers.sign(bound.value) > 0
        if not bound.direction or (self.is_asymptotic and bound.direction < 0 and not is_positive):
            self.no_constant_at = self.no_constant_at or bound
            self.cases_without_a_constant.add(id(case))
            return None, case
        if bound.direction != self.solver.direction:
            self.has_opposite_bounds = True
            return None, case
        if is_positive:
            score = bound.direction * numbers.rough_log(bound.value)
        else:
            size = numbers.rough_log(bound.value)
            score = -bound.direction * (_PAST_ZERO + (size if size > 30 else log1p(exp(size))))
        if not self.records or score > self.records[-1][0] + _TIE:
            self.records.append((score, bound))
            announce(f"{self.name} is forced to {numbers.approximate(bound.value)}")
        return score, bound.case

    def _is_sound(self, bound: ConstantBound) -> bool:
        with suppress(ShatterproofError), metered(4 * self.budget.effort.scaling):
            return self.solver.is_confirmed(bound)
        return False

    def _has_no_constant_at_large_sizes(self, explorer: Explorer) -> bool:
        """Return whether no constant works even in a case where every size is large."""
        space = explorer.space
        return any(
            id(visit.case) in self.cases_without_a_constant
            and all(space.size(visit.position, x) > 1 for x in space.free(visit.position))
            for visit in explorer.visits.values()
        )

    def _draw(self, steps: int) -> None:
        """Try small cases of any shape, and changes to the one that gives the strictest bound."""
        evaluator, dice = self.solver.rest, Dice.seeded(self.budget.seed)
        drawer = CaseDrawer(evaluator, self.budget.points, steps)
        best: tuple[float, Case] | None = None
        for turn in range(4 * self.budget.effort.draws):
            spend(50)
            case = drawer.move(dice, best[1]) if best and turn % 2 else drawer.draw(dice)
            with suppress(OutOfReach, Undecided), metered(steps):
                if evaluator.surely_meets(case):
                    score, case = self._measure(case)
                    if score is not None and (best is None or score > best[0]):
                        best = score, finished(case)

    def _trend(self, explorer: Explorer, paths: list[Ray]) -> Trend:
        best = explorer.best
        assert best
        if not explorer.space.axes:
            return Trend(LEVELS_OFF)
        long = [
            ray for ray in explorer.rays if not ray.is_closed or self._is_at_limit(explorer, ray)
        ]
        growing = [
            (ray, trend)
            for ray in long
            if ray.slope > 0 and (trend := explorer.trend(ray)).word == GROWS
        ]
        growing = [
            (ray, trend) for ray, trend in growing if explorer.is_far_out(ray) or ray in paths
        ]
        if near := [pair for pair in growing if _dominates_other_cases(*pair, explorer)]:
            # The simplest direction that grows is the one to name, wherever it was met.
            return min(
                growing,
                key=lambda pair: (
                    len(pair[0].direction.names),
                    pair not in near,
                    -len(pair[0].visits),
                ),
            )[1]
        doubtful = [ray for ray in paths if ray in long and len(ray.direction.names) == 1]
        doubtful = [ray for ray in doubtful if explorer.trend(ray).word != LEVELS_OFF]
        if growing or doubtful or not paths:
            return Trend(
                UNCLEAR,
                next((ray.direction.words for ray in (*doubtful, *(r for r, _ in growing))), ""),
            )
        return Trend(LEVELS_OFF)

    def _is_at_limit(self, explorer: Explorer, ray: Ray) -> bool:
        """Return whether the ray stopped at the search's size limit, and not at a premise."""
        at = ray.visits[-1].position
        return any(explorer.space.size(at, x) > log1p(_FARTHEST) - 1.5 for x in ray.direction.names)


def _dominates_other_cases(ray: Ray, trend: Trend, explorer: Explorer) -> bool:
    """Return whether the ray gives a stricter bound than all other cases, or soon will.

    A ray that is still below those cases may rise quickly and yet have a limit. So a short ray must
    already be well above every case that is much cheaper than its last.
    """
    last, visits = ray.visits[-1], explorer.visits.values()
    if len(trend.curve) >= _LONG_RAY:
        after_two_doublings = last.height + (trend.power or 0) * log(4)
        return all(visit.height <= after_two_doublings + _TIE for visit in visits)
    cheaper = (visit for visit in visits if 8 * visit.cost <= last.cost)
    return all(visit.height + log(1.25) <= last.height for visit in cheaper)


def _ray_through(explorer: Explorer, visit: Visit, direction: Direction) -> Ray:
    """The ray that begins at a small case and passes through the visit."""
    space, visits, names = explorer.space, [visit], direction.names
    while len(visits) < 24:
        at = visits[0].position
        back = space.moved(at, direction**-1)
        if not all(back[x] and space.size(back, x) < space.size(at, x) for x in names):
            break
        earlier = explorer.try_visit(back, explorer.large_budget // 4, names)
        if earlier is None or earlier.position == at:
            break
        visits.insert(0, earlier)
    explorer.rays.append(ray := Ray(direction, visits))
    while explorer.advance(ray, explorer.large_budget // 8) and (
        len(visits) < 10 or not ray.has_stalled
    ):
        pass
    return ray
