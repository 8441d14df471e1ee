"""Search large cases for one in which a student's formula is not a valid bound."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from shatterproof.core.terms import Term, substitute
from shatterproof.engines import Budget, Case
from shatterproof.engines.scaling.search import scale
from shatterproof.engines.trends import Trend
from shatterproof.engines.trials import ClauseEvaluator, Status
from shatterproof.engines.witnesses import replay_large
from shatterproof.language.statements import Clause
from shatterproof.operators.build import operation
from shatterproof.sorts import Variable

_STEPS = 1_000_000  # for each different answer
_STANDARD = Budget.of("standard")
_BUDGET = replace(_STANDARD, effort=replace(_STANDARD.effort, scaling=_STEPS))


@dataclass(frozen=True)
class Outcome:
    failure: Case | None  # it has been replayed
    warning: Trend | None  # the slack was about to run out where the search ended
    cases: int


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

        finding = scale(clause, _BUDGET, is_fair)
        failure = finding.failure and replay_large(clause, finding.failure)
        return Outcome(failure, finding.evidence.shrinking, finding.evidence.met)
