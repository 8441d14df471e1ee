"""Check a statement: its proof, if it has one, and every engine on every clause."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from shatterproof.checking.assumptions import stated
from shatterproof.checking.results import ClauseResult, Result, SampleSizes
from shatterproof.checking.sample_sizes import measured_case, sample_sizes
from shatterproof.checking.stored import covers, stored_case
from shatterproof.engines import Budget, Case, Evidence, combine, search
from shatterproof.engines.budget import EFFORTS
from shatterproof.engines.evidence import PROVED, REFUTED, SAMPLED, UNKNOWN
from shatterproof.engines.searching import assuming
from shatterproof.engines.witnesses import replay
from shatterproof.language.statements import Clause, Statement
from shatterproof.values.errors import NotAPoint, ShatterproofError
from shatterproof.values.wording import counted
from shatterproof.values.work import metered
from shatterproof.vocabulary import interpreter

if TYPE_CHECKING:
    from shatterproof.checking.citable import Library
    from shatterproof.proofs import ProofReport


def check(statement: Statement, budget: Budget, library: Library | None = None) -> Result:
    proofs: Mapping[str, ProofReport] = {}
    if statement.proof:
        from shatterproof.proofs import prove_statement

        proofs = prove_statement(statement, library or {})
    clauses = tuple(
        clause_result(clause, _evidence(statement, clause, budget), proofs.get(clause.name))
        for clause in statement.clauses
    )
    return _result(statement, clauses, sample_sizes(statement))


def unchecked(statement: Statement, reason: str) -> Result:
    """The result for a statement whose check could not be finished."""
    evidence = [Evidence("check", UNKNOWN, reason)]
    return _result(statement, tuple(clause_result(c, evidence) for c in statement.clauses), None)


def _result(
    statement: Statement, clauses: tuple[ClauseResult, ...], sizes: SampleSizes | None
) -> Result:
    return Result(
        statement.id,
        str(statement),
        statement.expected,
        clauses,
        statement.summary,
        statement.remark,
        statement.cites,
        statement.finding,
        statement.repaired_by,
        sizes,
    )


def clause_result(
    clause: Clause,
    evidence: Iterable[Evidence],
    proof: ProofReport | None = None,
) -> ClauseResult:
    found = (*evidence, _of_proof(proof)) if proof else tuple(evidence)
    combine(found)  # raises if a counterexample contradicts a proof
    named = [name for e in found for name in e.assumes]
    result = ClauseResult(
        clause.name,
        clause.text(),
        clause.variables,
        clause.expected,
        found,
        proof,
        stated(named),
    )
    if result.undefined and not result.witness:
        return replace(result, needs_more_points=_lacks_a_point(clause, result.undefined[0]))
    return result


def _lacks_a_point(clause: Clause, case: Case) -> bool:
    """Whether the clause is undefined in this case because it names a point outside the domain."""
    try:
        with metered():
            for term in clause.terms:
                interpreter().evaluate(term, dict(case.values), case.domain)
    except ShatterproofError as error:
        return isinstance(error, NotAPoint)
    return False


def _of_proof(proof: ProofReport) -> Evidence:
    checked = sum(step.status == PROVED for step in proof.steps)
    if proof.verdict == PROVED:
        steps = counted(checked, "checked step")
        return Evidence("proof", PROVED, steps if checked else proof.reason)
    total = counted(len(proof.steps), "step")
    gap = f"{checked} of {total} checked; line {proof.line}: {proof.reason}"
    return Evidence("proof", UNKNOWN, gap if proof.line else proof.reason)


def _evidence(statement: Statement, clause: Clause, budget: Budget) -> tuple[Evidence, ...]:
    budget = replace(budget, strategies=statement.strategies)
    if clause.expected != REFUTED:
        return (*search(clause, budget), *_at_real_size(statement, clause))
    # An erratum's witness is quoted in documents, so it must not depend on Hypothesis's version.
    frozen = ("corpus" if name == "hypothesis" else name for name in budget.engines)
    if not statement.strategies:
        budget = replace(budget, engines=tuple(dict.fromkeys(frozen)))
    if covers(statement.given, clause):  # the author has stored a large witness already
        budget = replace(budget, engines=tuple(x for x in budget.engines if x != "scaling"))
    evidence = search(clause, budget)
    if any(e.witness for e in evidence):
        return evidence
    if covers(statement.given, clause):
        holds = Evidence("given", UNKNOWN, "the stored case is not a counterexample")
        return (*evidence, _of_case(clause, stored_case(clause, statement.given), holds))
    if budget.effort is EFFORTS["quick"]:  # search harder before giving up
        return search(clause, replace(budget, effort=EFFORTS["standard"]))
    return evidence


def _of_case(clause: Clause, case: Case, otherwise: Evidence) -> Evidence:
    """The refutation by a stored case, or `otherwise` if the case is no counterexample."""

    def find() -> Evidence:
        if (witness := replay(clause, case)) is None:
            return otherwise
        scope = "a stored case, replayed exactly"
        return Evidence("given", REFUTED, scope, 1, 1, witness=replace(witness, given=True))

    return assuming(clause, find)


def _at_real_size(statement: Statement, clause: Clause) -> Iterator[Evidence]:
    """Also test a sample bound in the case at which its tightness is measured."""
    if statement.measured_at:
        bound, case, m = measured_case(statement)
        if bound is clause:
            scope = (
                f"one case on {counted(len(case.domain or ()), 'point')}, at {m} = {case.values[m]}"
            )
            yield _of_case(clause, case, Evidence("given", SAMPLED, scope, 1, 1))
