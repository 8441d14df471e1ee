"""Search for a counterexample to a line, or for values that meet the hypotheses."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from shatterproof.core.terms import TRUE, Term
from shatterproof.engines import Budget, Evidence, Witness, search
from shatterproof.engines.evidence import PROVED
from shatterproof.language.statements import Clause
from shatterproof.proofs.reading.generic_ranges import Generic
from shatterproof.proofs.trusted.normal import FALSE
from shatterproof.sorts import Variable
from shatterproof.values.errors import ShatterproofError

# Hypothesis is left out: its draws depend on more than the seed, and proofs are graded.
_BUDGET = Budget.of("quick", seed=0, engines=("enumeration", "corpus", "z3"))
_BRIEF_BUDGET = replace(
    _BUDGET, engines=("corpus",), effort=replace(_BUDGET.effort, sampling=50_000, draws=20)
)


@dataclass(frozen=True)
class SearchResult:
    witness: Witness | None = None
    undefined: str = ""  # where the claim has no value, and why
    clock: bool = False
    variables: tuple[Variable, ...] = ()  # the variables of the witness


def counterexample(clause: Clause, premises: Sequence[Term], claim: Term) -> SearchResult:
    """Values of the clause's variables that meet the premises, and at which the claim is false."""
    return _search(_step(clause, premises, claim), smallest=True)


def fails_at_once(clause: Clause, premises: Sequence[Term], claim: Term) -> bool:
    """Whether a very short search finds a counterexample."""
    return _search(_step(clause, premises, claim), smallest=False, briefly=True).witness is not None


def _step(clause: Clause, premises: Sequence[Term], claim: Term) -> Clause:
    step = Clause.of(clause.variables, premises, claim, quantities=dict(clause.quantities))
    quantified = [v for v in step.variables if v not in clause.variables]
    return replace(step, variables=(*clause.variables, *quantified))


def example(clause: Clause) -> SearchResult:
    """Search for values that meet the clause's premises. They are the result's `witness`."""
    return _search(Clause.of(clause.variables, clause.premises or [TRUE], FALSE), smallest=False)


def is_true(clause: Clause) -> bool:
    """Whether the engines prove a clause without variables, and assume nothing."""
    with suppress(ShatterproofError):
        return any(e.outcome == PROVED and not e.assumes for e in search(clause, _BUDGET))
    return False


@lru_cache(maxsize=256)  # every student's proof asks about the same goal
def _search(clause: Clause, *, smallest: bool, briefly: bool = False) -> SearchResult:
    if any(isinstance(v.range, Generic) for v in clause.variables):
        return SearchResult()
    try:
        evidence: Sequence[Evidence] = search(
            clause, _BRIEF_BUDGET if briefly else _BUDGET, smallest=smallest
        )
    except ShatterproofError:
        return SearchResult()
    witness = next((e.witness for e in evidence if e.witness), None)
    undefined = next((f"{e.undefined[1]} at {e.undefined[0]}" for e in evidence if e.undefined), "")
    return SearchResult(witness, undefined, any(e.clock for e in evidence), clause.variables)
