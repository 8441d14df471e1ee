"""Compare the sample size that a bound asks for with the least one that works."""

from shatterproof.checking.results import SampleSizes
from shatterproof.checking.stored import stored_case
from shatterproof.engines import Case
from shatterproof.engines.boundary import edges
from shatterproof.engines.trials import ClauseEvaluator, Status
from shatterproof.language.statements import Clause, Statement
from shatterproof.sorts import Variable
from shatterproof.values.errors import InputError, OutOfReach
from shatterproof.values.work import metered


def sample_sizes(statement: Statement) -> SampleSizes | None:
    """Measure at the statement's `measured_at`, which fixes every variable except m."""
    if not statement.measured_at:
        return None
    clause, case, m = measured_case(statement)
    shown, asked = ", ".join(map(" = ".join, statement.measured_at.items())), case.values[m]
    return SampleSizes(m, shown, asked, *_scan(clause, case, m, asked))


def measured_case(statement: Statement) -> tuple[Clause, Case, str]:
    """The sample bound, the measured case at the least m that it allows, and the name of m."""
    for clause in statement.asserted:
        match [v for v in clause.variables if v.name not in statement.measured_at]:
            case [Variable(name=m, is_natural=True)]:
                case = stored_case(clause, {**statement.measured_at, m: "0"})
                for asked, inward in edges(ClauseEvaluator(clause), case, m):
                    if inward > 0:
                        return clause, Case({**case.values, m: asked}, case.domain), m
    raise InputError(
        f"measured_at of {statement.id} must give a value to every variable "
        "of a sample bound, except for the sample size"
    )


def _scan(clause: Clause, case: Case, m: str, asked: int) -> tuple[int, int]:
    """Return the first m that works, and the m from which all up to `asked` work.

    The probability of failure need not fall as m grows, so bisection cannot be used.
    """
    judge = ClauseEvaluator(Clause(clause.variables, (), clause.conclusion))
    with metered():
        trials = [judge.trial(Case({**case.values, m: k}, case.domain)) for k in range(asked + 1)]
    if stuck := [t for t in trials if t.status in (Status.OUT_OF_REACH, Status.UNDECIDED)]:
        raise OutOfReach(f"the least sample size could not be found: {stuck[0].reason}")
    holds = [trial.status is Status.HOLDS for trial in trials] + [True]
    always = max((k + 1 for k, held in enumerate(holds) if not held), default=0)
    return holds.index(True), always
