"""No clause passes on trivial cases alone, and each has a neighbour that is refuted."""

from fractions import Fraction

import pytest

from shatterproof.checking.mutation import clause_mutants
from shatterproof.engines import Budget, search
from shatterproof.engines.trials import ClauseEvaluator, Status
from shatterproof.theorems import collection

CLAUSES = {
    f"{statement.id} {clause.name}".strip(): clause
    for statement in collection("lecture", "beyond")
    for clause in statement.clauses
    if clause.expected == "holds"
}
SHORT = Budget.of(engines=["corpus", "enumeration"])


@pytest.mark.parametrize("name", CLAUSES)
def test_a_clause_can_fail(name):
    clause = CLAUSES[name]
    assert any(e.nontrivial for e in search(clause, Budget.of(engines=["corpus"])))
    mutants = clause_mutants(clause, SHORT, [Fraction(200)])
    refuted = next(mutant for mutant in mutants if mutant.result.witness)
    witness = refuted.result.witness
    assert all(witness.values[v.name] > 0 for v in refuted.result.variables if v.is_natural)
    if set(witness.values) == {v.name for v in clause.variables}:
        assert ClauseEvaluator(clause).trial(witness).status is not Status.FAILS
