"""Five lemmas of the library that are also statements, which `check` and `explain` take by name."""

from pathlib import Path

from shatterproof.language.claims import parse_claim
from shatterproof.language.declarations import declare
from shatterproof.language.statements import Statement
from shatterproof.vocabulary import NAMESPACE


def _statement(name: str, variables: str, claim: str, doc: str, cites: str = "") -> Statement:
    clause = parse_claim(claim, NAMESPACE, declare(variables), ())
    return Statement(name, (clause,), doc, cites, proof=Path(__file__).with_name(f"{name}.proof"))


_TERMS = "(i + 1)*h({}[i]) - h({}[i])**2"
_KEPT, _SWAPPED = _TERMS.format("S", "T"), _TERMS.format("T", "S")
_MEAN = "E(max(sum({} for i in range(m)) for h in F) for S in samples(D, m) for T in samples(D, m))"
_SIGNED = "sum(a**i*S[i] for i in range(m))"

NAMED_LEMMAS = (
    _statement(
        "hoeffding-one-sided",
        "D: Dist, f: Function, m: Nat, a: Real",
        "implies(m >= 1 and a >= 0, Pr(E(f(x) for x in S) - E(f(x) for x in D) >= a"
        " for S in samples(D, m)) <= exp(-2*m*a**2))",
        "The mean of m draws of a [0, 1]-valued function is rarely a or more above its true mean.",
        cites="Hoeffding 1963",
    ),
    _statement(
        "binomial-theorem",
        "a, b: Real, m: Nat",
        "sum(binom(m, i)*a**(m - i)*b**i for i in range(m + 1)) == (a + b)**m",
        "The power of a sum, multiplied out.",
    ),
    _statement(
        "subsets-of-a-size",
        "A: Subset, k: Nat",
        "len({T for T in subsets(A) if len(T) == k}) == binom(len(A), k)",
        "A set of n points has binom(n, k) k-subsets.",
    ),
    _statement(
        "exchange-of-draws",
        "D: Dist, F: SignedFunctions, m, k: Nat",
        f"{_MEAN.format(_KEPT)} == {_MEAN.format(f'{_SWAPPED} if i < k else {_KEPT}')}",
        "Let S and T be independent samples of m draws from D. Swapping S[i] with T[i], at any "
        "fixed set of positions i, changes the mean of no function of S and T.\n\n"
        "The library has this for any function of the samples; here it is stated for one family.",
    ),
    _statement(
        "symmetry-of-signs",
        "a, b: Real, m: Nat",
        f"E(max(b, {_SIGNED}) for S in signs(m)) == E(max(b, -{_SIGNED}) for S in signs(m))",
        "Let S be m independent fair signs. For every function f, f(-S) has the mean of f(S).\n\n"
        "The library has this for any function of the signs; here it is stated for one family.",
    ),
)
