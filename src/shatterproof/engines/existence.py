"""A claim that something exists. A counterexample to its negation is a witness, and proves it."""

from dataclasses import replace

from shatterproof.core.terms import TRUE
from shatterproof.engines.evidence import PROVED, REFUTED, UNKNOWN, Evidence, Witness
from shatterproof.language.statements import Clause, quantified
from shatterproof.operators.build import operation
from shatterproof.sorts import Variable


def negation(clause: Clause) -> Clause | None:
    """Return the negation of a purely existential clause, and None for any other clause."""
    variables: list[Variable] = []
    wanted, body = [], clause.conclusion
    while not clause.variables and (opened := quantified("any", body, variables)):
        variable, condition, body = opened
        variables.append(variable)
        wanted += [] if condition == TRUE else [condition]
    if clause.premises or not variables:
        return None
    property_ = operation("and", *wanted, body) if wanted else body
    return Clause.of(variables, [], operation("not", property_))


def of_negation(evidence: Evidence) -> Evidence:
    """What evidence about the negation says about the claim."""
    cases = evidence.cases
    found = Evidence(evidence.engine, UNKNOWN, "", cases, cases or 0, assumes=evidence.assumes)
    if witness := evidence.witness:
        scope = f"by the witness {witness}" if witness.values else "evaluated"
        return replace(found, outcome=PROVED, scope=scope, example=witness)
    if evidence.outcome == PROVED:
        scope = f"there is no witness among {evidence.scope}"
        return replace(found, outcome=REFUTED, scope=scope, witness=Witness({}))
    return replace(found, scope=f"no witness was found: {evidence.scope}", clock=evidence.clock)
