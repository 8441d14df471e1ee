"""The results that proofs cite without proving them, as statements that the engines can test."""

from shatterproof.language.claims import declare, parse_claim
from shatterproof.language.statements import Statement
from shatterproof.proofs.trusted.laws import CITED
from shatterproof.vocabulary import NAMESPACE


def _statement(name: str, variables: str, cites: str, doc: str) -> Statement:
    """The statement is read from the very text that the kernel uses."""
    clause = parse_claim(CITED[name].says, NAMESPACE, declare(variables))
    return Statement(name, (clause,), doc=doc, cites=cites)


AXIOMS = (
    _statement(
        "hoeffding-one-sided",
        "D: Dist, f: Function, m: Nat, a: Real",
        "Hoeffding 1963",
        "The mean of m draws of a [0, 1]-valued function is rarely a or more above its true mean.",
    ),
    _statement(
        "binomial-theorem",
        "a: Real, b: Real, m: Nat",
        "",
        "The power of a sum, multiplied out.",
    ),
    _statement(
        "subsets-of-a-size",
        "A: Subset, k: Nat",
        "",
        "A set of n points has binom(n, k) subsets of k points.",
    ),
)
