"""Draw structured and extremal cases, then climb from them toward smaller slack."""

import warnings
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from shatterproof.engines.budget import Budget
from shatterproof.engines.drawing import CaseDrawer
from shatterproof.engines.evidence import Case
from shatterproof.engines.lazy_functions import finished
from shatterproof.engines.tally import Finding, Tally, slack
from shatterproof.engines.trials import ClauseEvaluator, Status, Trial
from shatterproof.language.statements import Clause
from shatterproof.shapes.dice import Dice
from shatterproof.strategies import rolling
from shatterproof.values.errors import OutOfReach
from shatterproof.values.wording import counted
from shatterproof.values.work import Meter, announce, metered

_CASE_SHARE = 12  # one case may take at most the steps divided by this
_SHRINK_TRIALS = 200
_CLIMBS_PER_DRAW = 8
_PATIENCE = 6  # steps without progress before a climb starts afresh


class _Done(BaseException):
    """Ends a Hypothesis run from inside; an Exception would be taken for a failing test."""


class _Fails(Exception):
    pass


class _Sampler:
    def __init__(self, clause: Clause, budget: Budget, meter: Meter) -> None:
        self.budget, self.meter, self.share = budget, meter, meter.limit // _CASE_SHARE
        self.evaluator, self.tally = ClauseEvaluator(clause, budget.ranges), Tally()
        self.drawer = CaseDrawer(self.evaluator, budget.points, self.share // 2)
        self.largest: dict[str, int] = {}
        self.seen: dict[Any, Trial] = {}

    def visit(self, case: Case) -> Trial:
        """Evaluate a case. A case that comes up again is not counted again."""
        n = len(case.domain or ())
        filled = self.evaluator.trial(case, self.share) if self.drawer.maps else None
        key = (n, *finished(case).values.values())
        if key not in self.seen:
            trial = self.seen[key] = filled or self.evaluator.trial(case, self.share)
            self.tally.record(finished(case), trial)
            if trial.status is Status.HOLDS:
                self.tally.widen(case, self.drawer.naturals)
                sizes = {"": n, **{name: case.values[name] for name in self.drawer.naturals}}
                self.largest = {x: max(size, self.largest.get(x, 0)) for x, size in sizes.items()}
            if len(self.seen) % 100 == 0:
                announce(f"sampling has covered {self.scope}")
        return self.seen[key]

    def climb(self, dice: Dice) -> None:
        """Change one variable at a time, and keep the change if the claim gets tighter."""
        case, gap, patience = None, None, 0
        for step in range(_CLIMBS_PER_DRAW * self.budget.effort.draws):
            if self.spent or self.tally.failure:
                return
            if patience == 0 and step % 4 == 0 and self.tally.tightest:
                (gap, case), patience = self.tally.tightest, _PATIENCE
            fresh = case is None or gap is None or patience == 0
            moved = (
                self.drawer.draw(dice)
                if case is None or fresh
                else self.drawer.move(dice, finished(case))
            )
            found = slack(self.visit(moved))
            if fresh or (found is not None and gap is not None and found < gap):
                case, gap, patience = moved, found, _PATIENCE if found else 1
            patience -= 1

    @property
    def spent(self) -> bool:
        return self.meter.left < self.share

    @property
    def scope(self) -> str:
        sizes = [
            f"{name} up to {size}" if name else f"up to {counted(size, 'point')}"
            for name, size in self.largest.items()
            if size
        ]
        return ", ".join([f"{self.tally.met:,} drawn cases", *sizes])


def _sample(
    engine: str, clause: Clause, budget: Budget, begin: Callable[[_Sampler], None]
) -> Finding:
    with metered(budget.effort.sampling) as meter:
        sampler = _Sampler(clause, budget, meter)
        with suppress(OutOfReach):
            begin(sampler)
            sampler.climb(Dice.seeded(budget.seed))
    return Finding.of(engine, sampler.tally, sampler.scope)


def corpus(clause: Clause, budget: Budget) -> Finding:
    """Draw from a plain seeded generator, so that no version of Hypothesis changes the cases."""
    return _sample("corpus", clause, budget, lambda sampler: None)


def hypothesis(clause: Clause, budget: Budget) -> Finding:
    """Hypothesis draws the first cases, and shrinks one that fails."""
    return _sample("hypothesis", clause, budget, _run_hypothesis)


def _run_hypothesis(sampler: _Sampler) -> None:
    from hypothesis import HealthCheck, Phase, Verbosity, errors, given, seed, settings, strategies

    failures: list[Case] = []
    shrinks = iter(range(_SHRINK_TRIALS))

    def draw(dice: Dice, chosen: Mapping[str, Any] | None = None) -> Case:
        done = next(shrinks, None) is None if failures else sampler.meter.used > sampler.meter.left
        if done or sampler.spent:  # half of the steps are kept for climbing
            raise _Done
        return sampler.drawer.around(dice, chosen) if chosen else sampler.drawer.draw(dice)

    cases, names = rolling(draw, 0), {v.name for v in sampler.evaluator.clause.variables}
    if own := {name: s for name, s in sampler.budget.strategies.items() if name in names}:
        chosen = strategies.fixed_dictionaries(own)
        cases = chosen.flatmap(lambda values: rolling(partial(draw, chosen=values), 0))

    @seed(sampler.budget.seed)
    @settings(
        settings.get_profile("default"),  # not the profile that CI or a user has loaded
        max_examples=sampler.budget.effort.draws,
        phases=(Phase.generate, Phase.shrink),
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
        report_multiple_bugs=False,
        deadline=None,
        database=None,
    )
    @given(cases)
    def search(case: Case) -> None:
        if sampler.visit(case).status is Status.FAILS:
            failures.append(finished(case))
            raise _Fails

    quiet = warnings.catch_warnings(action="ignore", category=errors.HypothesisWarning)
    with suppress(_Done, _Fails, errors.Flaky), quiet:  # it warns that a large case prints slowly
        search()
    sampler.tally.failure = min(failures, key=lambda case: len(str(case)), default=None)
