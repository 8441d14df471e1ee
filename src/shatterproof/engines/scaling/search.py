"""Follow extremal shapes while the sizes double, to find claims that fail only at scale.

Floats steer the search. Exact arithmetic or certified bounds decide each case.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from math import inf, isfinite
from typing import Any

from shatterproof.core.terms import conjuncts
from shatterproof.engines import trends
from shatterproof.engines.budget import Budget
from shatterproof.engines.evidence import Case, Extent
from shatterproof.engines.scaling.exploring import Explorer
from shatterproof.engines.scaling.positions import Direction, Position, Space
from shatterproof.engines.tally import Finding, Tally
from shatterproof.engines.trials import ClauseEvaluator, Status, Trial
from shatterproof.language.statements import Clause
from shatterproof.shapes.dice import Dice
from shatterproof.values import numbers
from shatterproof.values.errors import OutOfReach, ShatterproofError, Undecided
from shatterproof.values.work import metered

_FARTHEST = 2**1100
_SMALL = 6  # up to this size, a witness is left to the shrinking that every engine shares
_CLEARLY = 0.05  # a score this far from 0 is not explained by the steps of a discrete quantity
_OPPOSITE_SIGNS = -1000.0  # the base score of sides with opposite signs, which are far from tight


class _Fails(Exception):
    def __init__(self, case: Case) -> None:
        self.case = case


def scale(clause: Clause, budget: Budget, admits: Callable[[Case], bool] | None = None) -> Finding:
    """Search large cases for a counterexample. One counts only if `admits` accepts it."""
    tally, warning, parts = Tally(), None, conjuncts(clause.conclusion)
    for part in parts:  # each has its own slack to steer by
        search = _Search(clause, replace(clause, conclusion=part), budget, tally, admits)
        warning = search.run(budget.effort.scaling // len(parts)) or warning
        if tally.failure:
            break
    scope = f"{tally.met:,} cases of extremal shapes, with their sizes doubling"
    finding = Finding.of("scaling", tally, scope)
    sizes = Extent.of(tally.failure, _naturals(clause)).sizes if tally.failure else ()
    return replace(
        finding,
        evidence=replace(finding.evidence, shrinking=None if tally.failure else warning),
        is_large=not tally.failure or any(size > _SMALL for _, size in sizes),
    )


def _naturals(clause: Clause) -> list[str]:
    return [v.name for v in clause.variables if v.is_natural]


def tightness(trial: Trial) -> float | None:
    """The logarithm of the ratio of the sides, which passes 0 where the claim begins to fail."""
    if not trial.sides:
        return None
    with suppress(Undecided):
        small, large = trial.sides
        if (sign := numbers.sign(small)) == numbers.sign(large) != 0:
            ratio = sign * (numbers.rough_log(small) - numbers.rough_log(large))
            return ratio if isfinite(ratio) else -inf
        if sign == 0:
            return -inf
        return _OPPOSITE_SIGNS - numbers.rough_log(numbers.subtract(large, small))
    return None


class _Search:
    def __init__(
        self,
        whole: Clause,
        part: Clause,
        budget: Budget,
        tally: Tally,
        admits: Callable[[Case], bool] | None,
    ) -> None:
        self.budget, self.tally, self.admits = budget, tally, admits
        self.evaluator = ClauseEvaluator(part, budget.ranges, certified=True)
        self.whole = (
            self.evaluator
            if whole == part
            else ClauseEvaluator(whole, budget.ranges, certified=True)
        )
        self.exact = ClauseEvaluator(whole, budget.ranges)
        self.space = Space(self.evaluator, budget, _FARTHEST)
        self.naturals = _naturals(part)
        self.trivial: set[int] = set()  # the ids of the cases that could not have failed

    def run(self, steps: int) -> trends.Trend | None:
        """Search, and say how the slack is shrinking if the claim probably fails further out."""
        try:
            with metered(steps) as meter:
                dice = Dice.seeded(self.budget.seed)
                explorer = Explorer(self.space, self._measure, meter, dice, goal=0.0)
                explorer.explore()
        except _Fails as fails:
            with metered(steps):
                self.tally.failure = self._shrunk(
                    explorer.latest, fails.case, explorer.large_budget
                )
            return None
        self.tally.last_error = (
            self.tally.last_error or explorer.last_error or "no case met the premises"
        )
        return max(self._warnings(explorer), key=lambda t: t.curve[-1][1], default=None)

    def _trial(self, case: Case) -> Trial:
        trial = self.evaluator.trial(case)
        if trial.status is Status.UNDECIDED:
            return replace(self.exact.trial(case), sides=())
        if trial.status in (Status.FAILS, Status.UNDEFINED) and self.whole is not self.evaluator:
            return self.whole.trial(case)
        return trial

    def _measure(self, case: Case) -> tuple[float | None, Case]:
        trial = self._trial(case)
        if trial.status in (Status.OUT_OF_REACH, Status.UNDECIDED, Status.OPEN):
            raise OutOfReach(trial.reason)
        if trial.status is Status.FAILS and self.admits and not self.admits(case):
            return None, case
        self.tally.record(case, trial)
        if trial.status is Status.FAILS:
            raise _Fails(case)
        if trial.status is Status.HOLDS:
            self.tally.widen(case, self.naturals)
        if trial.trivial:
            self.trivial.add(id(case))
        return tightness(trial), case

    def _warnings(self, explorer: Explorer) -> Iterator[trends.Trend]:
        """Yield the trends of the rays that ran out of steps while they were about to refute it.

        Only a ray that ends at the tightest case of all counts. A true bound is often approached
        quickly from far away, but then some cheaper case has come closer to it already.
        """
        tested = (v for v in explorer.visits.values() if id(v.case) not in self.trivial)
        record = max((visit.height for visit in tested), default=0.0)
        for ray in explorer.rays:
            last = ray.visits[-1]
            if not ray.refused_at or id(last.case) in self.trivial:
                continue
            if last.height < record - 0.5 or not explorer.is_far_out(ray):
                continue
            heights = [visit.height for visit in ray.visits]
            trend, end = explorer.trend(ray), trends.limit(heights)
            will_cross = end is not None and end > max(_CLEARLY, -last.height)
            # A true bound that is attained is also approached steeply, from a few cases away.
            is_steep = record < -_CLEARLY and trends.is_steep(heights)
            grows = trend.word == trends.GROWS and not trends.stalls_below_zero(heights)
            if grows or will_cross or is_steep:
                yield trend

    def _shrunk(self, position: Position, case: Case, steps: int) -> Case:
        """Bring each coordinate back as far as the claim still fails."""
        space = self.space

        def fails(at: Position, *moved: str) -> bool:
            nonlocal position, case
            with suppress(ShatterproofError), metered(steps):
                settled = space.settled(at, moved)
                is_smaller = settled and self._shrinking_key(settled[0]) < self._shrinking_key(
                    position
                )
                if settled and is_smaller and self._is_counterexample(settled[1]):
                    position, case = settled
                    return True
            return False

        before = None
        while before != position:
            before = position
            for name in space.shapes:
                any(fails({**position, name: i}) for i in range(position[name]))
            single, joint = space.directions(position)
            for direction in (*joint, *single):
                for doublings in (256, 16, 2, 1):
                    back: Direction = direction**-doublings
                    while fails(space.moved(position, back), *back.names):
                        pass
            for name in space.free(position):
                value = position[name]
                if space.axes[name].sort.kind == "Real":
                    any(fails({**position, name: x}, name) for x in _simpler(value))
                    continue
                sign, low, high = -1 if value < 0 else 1, abs(value) // 2, abs(value)
                while high - low > 1:
                    middle = (low + high) // 2
                    is_failing = fails({**position, name: sign * middle}, name)
                    low, high = (low, middle) if is_failing else (middle, high)
        return case

    def _is_counterexample(self, case: Case) -> bool:
        fails = self._trial(case).status is Status.FAILS
        return fails and (self.admits is None or self.admits(case))

    def _shrinking_key(self, position: Position) -> tuple[int, int]:
        """Return a key that prefers small numerators and denominators, then simple shapes."""
        product = 1
        for name in self.space.axes:
            product *= sum(map(abs, position[name].as_integer_ratio()))
        return product, sum(position[name] for name in self.space.shapes)


def _simpler(x: Any) -> list[Any]:
    """Nearby fractions with short numerators or denominators, the simplest first."""
    if not x:
        return []
    near = [Fraction(x).limit_denominator(q) for q in (1, 2, 3, 5, 10, 20, 100, 1000)]
    near += [1 / y for q in (1, 3, 10) if (y := (1 / Fraction(x)).limit_denominator(q))]
    return [numbers.exact(y) for y in sorted(set(near), key=lambda y: (y.denominator, y))]
