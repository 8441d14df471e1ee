"""Compare two ways to steer drawn cases toward a counterexample: Hypothesis's `target`, and ours.

Both draw from the same shapes, judge the same number of cases, and are given the same slack.
"""

import time
from collections.abc import Callable
from contextlib import suppress

from hypothesis import HealthCheck, Phase, given, seed, settings, target

from shatterproof import claim
from shatterproof.engines.budget import Budget, Effort
from shatterproof.engines.drawing import CaseDrawer
from shatterproof.engines.evidence import Case
from shatterproof.engines.sampling import corpus
from shatterproof.engines.tally import slack
from shatterproof.engines.trials import ClauseEvaluator, Status
from shatterproof.language.statements import Clause
from shatterproof.strategies import rolling

CASES, SEEDS, STEPS_FOR_A_CASE = 800, range(5), 100_000
# Each is false only in a narrow region, which the slack leads to.
CLAIMS = [
    "x*exp(-x/1.37) <= 0.50395",
    "p**3*(1 - p)**8 <= 0.001587",
    "p**2*(1 - p)**5*eps**4*(1 - eps)**3 <= 0.000127",
    "(p - 0.371)**2 + (eps - 0.614)**2 + 1 >= 1.0001",
    "Var(x for x in D)*E(x for x in D) <= 126",
    "tv(P, Q)**2*(1 - tv(P, Q))**5 <= 0.015177",
]


class Refuted(BaseException):
    """Ends a run at once, without shrinking."""


def by_hypothesis(clause: Clause, number: int, *phases: Phase) -> bool:
    judge = ClauseEvaluator(clause)

    @seed(number)
    @settings(
        max_examples=CASES,
        phases=phases,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(rolling(CaseDrawer(judge, Budget.points, STEPS_FOR_A_CASE).draw, 0))
    def run(case: Case) -> None:
        trial = judge.trial(case, STEPS_FOR_A_CASE)
        if trial.status is Status.FAILS:
            raise Refuted
        target(-(slack(trial) or 2.0))

    with suppress(Refuted):
        run()
        return False
    return True


def by_climbing(clause: Clause, number: int) -> bool:
    effort = Effort("steering", 0, 0, 12 * STEPS_FOR_A_CASE, CASES // 8, 0, 0, 0)  # 8 for a draw
    return corpus(clause, Budget(effort, number)).failure is not None


METHODS: dict[str, Callable[[Clause, int], bool]] = {
    "Hypothesis, drawing only": lambda c, i: by_hypothesis(c, i, Phase.generate),
    "Hypothesis, with target": lambda c, i: by_hypothesis(c, i, Phase.generate, Phase.target),
    "our climb": by_climbing,
}

if __name__ == "__main__":
    clauses = [claim(text).clauses[0] for text in CLAIMS]
    print(f"Runs that refuted each claim, of {len(SEEDS)}, with {CASES} cases in a run")
    for name, method in METHODS.items():
        start = time.process_time()
        found = [sum(method(clause, number) for number in SEEDS) for clause in clauses]
        print(f"{name:26} {found}  {sum(found)} in all  {time.process_time() - start:.1f} CPU s")
