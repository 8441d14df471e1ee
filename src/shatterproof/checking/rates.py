"""Measure the constant in each O() of the lecture, to compare with the one that is stated."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from shatterproof.checking import user_claims
from shatterproof.checking.results import ClauseResult, Result
from shatterproof.engines import Budget
from shatterproof.engines.evidence import BestConstant
from shatterproof.engines.scaling.constants import best_constant
from shatterproof.language.statements import Clause, Statement
from shatterproof.theorems import collection
from shatterproof.theorems.rates import RATES, Rate

_LEAST_STEPS = 600_000  # with fewer, too few doublings are reached to show a trend


@dataclass(frozen=True)
class MeasuredRate:
    rate: Rate
    clause: Clause  # with c for the constant
    stated: ClauseResult  # of the theorem's own clause
    found: BestConstant


def clause_of(rate: Rate) -> Clause:
    variables = user_claims.with_constant(rate.variables, "c")
    return user_claims.claim(rate.claim, variables, rate.premises).clauses[0]


def measured_rates(
    statements: Sequence[Statement], results: Sequence[Result], budget: Budget
) -> Iterator[MeasuredRate]:
    """Measure each O() of the lecture whose theorem is among the statements."""
    steps = max(budget.effort.scaling, _LEAST_STEPS)
    budget = replace(budget, effort=replace(budget.effort, scaling=steps))
    lecture = set(collection("lecture"))
    checked = {s.id: r for s, r in zip(statements, results, strict=True) if s in lecture}
    for rate in RATES:
        if rate.theorem in checked:
            stated = next(c for c in checked[rate.theorem].clauses if c.name == rate.clause)
            clause = clause_of(rate)
            yield MeasuredRate(rate, clause, stated, best_constant(clause, "c", budget))
