"""Search large cases for one in which a student's formula is not a valid bound."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from shatterproof.core.terms import Term, substitute
from shatterproof.engines import Budget, Case
from shatterproof.engines.evidence import PROVED
from shatterproof.engines.scaling.search import scale
from shatterproof.engines.trends import Trend
from shatterproof.engines.trials import ClauseEvaluator, Status
from shatterproof.engines.witnesses import replay_large
from shatterproof.language.statements import Clause
from shatterproof.operators.build import operation
from shatterproof.proofs import prove_in_one_step
from shatterproof.sorts import Variable

_STEPS = 1_000_000  # for each different answer
_STANDARD = Budget.of("standard")


@dataclass(frozen=True)
class Outcome:
    failure: Case | None  # it has been replayed
    warning: Trend | None  # the slack was about to run out where the search ended
    cases: int
    is_clean: bool  # some cases were tested, and none raised any doubt


@dataclass(frozen=True)
class Requirement:
    """What a bound must satisfy for all values of some variables. It is called `name` there."""

    name: str
    variables: Sequence[Variable]
    premises: Sequence[Term]
    conditions: Sequence[Term]

    def _clause(self, formula: Term) -> Clause:
        first, *others = (substitute(c, {self.name: formula}) for c in self.conditions)
        for other in others:
            first = operation("and", first, other)
        # A variable stays even if this formula omits it, since the solution may need its value.
        return replace(Clause.of((), self.premises, first), variables=tuple(self.variables))

    def search(self, formula: Term, solution: Term | None = None) -> Outcome:
        """With a `solution`, a case counts only if the solution is valid there."""
        clause = self._clause(formula)
        reference = ClauseEvaluator(self._clause(solution or formula), certified=True)

        def is_fair(case: Case) -> bool:
            return solution is None or reference.trial(case).status is Status.HOLDS

        return _searched(clause, _STEPS, is_fair)

    def search_with(self, formula: Term, variable: Variable) -> Outcome:
        """Search a formula that has one more variable, and so stands for many bounds at once."""
        wider = replace(self, variables=(*self.variables, variable))
        return _searched(wider._clause(formula), 3 * _STEPS)

    def proves(self, claim: Term) -> bool:
        """Whether the kernel proves a claim about the variables, under the premises."""
        premises = [premise for premise in self.premises if premise.free <= claim.free]
        return prove_in_one_step(Clause.of(self.variables, premises, claim)).verdict == PROVED


def _searched(clause: Clause, steps: int, admits: Callable[[Case], bool] | None = None) -> Outcome:
    budget = replace(_STANDARD, effort=replace(_STANDARD.effort, scaling=steps))
    finding = scale(clause, budget, admits)
    failure = finding.failure and replay_large(clause, finding.failure)
    evidence = finding.evidence
    is_clean = not (finding.failure or evidence.shrinking or evidence.undefined)
    return Outcome(failure, evidence.shrinking, evidence.met, is_clean and evidence.met > 0)
