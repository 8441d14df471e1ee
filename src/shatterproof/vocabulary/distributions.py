"""Distributions, samples, and distances between distributions."""

from collections.abc import Iterable, Sequence
from typing import Any

from shatterproof.fast import distributions as fast
from shatterproof.fast import histogram as fast_histogram
from shatterproof.language.python_names import List, Nat, Pr, Real, Subset
from shatterproof.language.quantities import builtin, primitive
from shatterproof.notation import formulas
from shatterproof.notation.formulas import (
    applied,
    infix,
    letter,
    row,
    subscripted,
    word,
)
from shatterproof.sorts import NAT, NOTHING, SOME_POINT, Sort, of
from shatterproof.values.domain import as_domain
from shatterproof.values.draws import Independent, Samples
from shatterproof.values.errors import Undefined
from shatterproof.values.structures import Dist, Sample
from shatterproof.values.work import spend
from shatterproof.vocabulary.arithmetic import binom, inf, ln, sqrt
from shatterproof.vocabulary.sets import domain, subsets


def _uniform_sort(sorts: Sequence[Sort]) -> Sort | None:
    if len(sorts) == 1 and sorts[0].kind in ("Nat", "Int"):
        return of("Dist", SOME_POINT)
    is_set = len(sorts) == 1 and sorts[0].kind in ("Set", "Class", "Functions")
    return of("Dist", sorts[0].member or NAT) if is_set else None


@primitive(rule=_uniform_sort)
def uniform(n: Nat) -> Dist:
    """The uniform distribution on the points 1..n, or on the members of a set.

    >>> uniform(3)
    Dist([1/3, 1/3, 1/3])
    """
    members: Any = n
    spend(min(abs(n), 10**6) if isinstance(n, int) else len(members))
    points = as_domain(n if isinstance(n, int | frozenset) else frozenset(members))
    if not points:
        raise Undefined("there is no distribution on no points")
    return Dist.from_weights(points, [1] * len(points))


@builtin(run=fast.binomial, notation=lambda m, p: applied(word("Bin"), m, p))
def binomial(m: Nat, p: Real) -> Dist:
    """The number of heads in m flips of a coin of bias p.

    >>> print(evaluate("Pr(k >= 2 for k in binomial(3, 1/2))"))
    1/2
    """
    return Dist({k: binom(m, k) * p**k * (1 - p) ** (m - k) for k in range(m + 1)})


@primitive(
    result=of("Dist", of("Sample")),
    encoding=lambda require, D, m: Samples(D, m),
    defined="True",
    notation=formulas.power,
)
def samples(D: Dist, m: Nat) -> Iterable[Sample]:
    """The distribution of m independent draws from D, for use in E and Pr.

    >>> print(evaluate("Pr(1 in S for S in samples(uniform(2), 3))"))
    7/8
    """
    return Samples(D, m)  # type: ignore[return-value]


def _independent_sort(sorts: Sequence[Sort]) -> Sort | None:
    member = sorts[0].member if len(sorts) == 1 and sorts[0].kind == "List" else None
    if member == NOTHING:
        return of("Dist", of("Sample", SOME_POINT))
    is_listed = member is not None and member.kind == "Dist" and member.has_domain
    return of("Dist", of("Sample", *member.parts)) if member and is_listed else None


@primitive(
    result=of("Dist", of("Sample")),
    rule=_independent_sort,
    encoding=lambda require, Ds: Independent(tuple(Ds)),
)
def independent(Ds: List[Dist]) -> Iterable[Sample]:
    """The distribution of one draw from each distribution in a list, for use in E and Pr.

    >>> print(evaluate("Pr(S[0] == S[1] for S in independent([uniform(2), Dist([1, 0])]))"))
    1/2
    """
    return Independent(tuple(Ds))  # type: ignore[return-value]


@builtin(run=fast.histogram, defined="len(a) > 0", notation=lambda S: subscripted(letter("h"), S))
def histogram(S: Sample) -> Dist:
    """The empirical distribution of a sample.

    >>> histogram(Sample([1, 1, 3], 3))
    Dist([2/3, 0, 1/3])
    """
    return Dist({x: Pr(z == x for z in S) for x in domain(S)})


@builtin(
    template=r"d_{\mathrm{TV}}\left( #1, #2 \right)",
    run=fast.tv,
    commutes=True,
    defined="True",
    notation=lambda P, Q: subscripted(letter("d"), word("TV"), P, Q),
)
def tv(P: Dist, Q: Dist) -> Real:
    """Total variation: the most by which P and Q differ on an event.

    >>> print(tv(uniform(2), Dist(["1/4", "3/4"])))
    1/4
    """
    return max(abs(P(A) - Q(A)) for A in subsets(domain(P)))


@builtin(notation=lambda P, Q: applied(word("KL"), row(P, infix("∥"), Q)))
def kl(P: Dist, Q: Dist) -> Real:
    """The Kullback-Leibler divergence in nats; infinite if P has mass where Q has none.

    >>> kl(Dist([1, 0]), uniform(2)) == ln(2)
    True
    """
    if any(P(x) > 0 and Q(x) == 0 for x in domain(P)):
        return inf
    return sum(P(x) * ln(P(x) / Q(x)) for x in domain(P) if P(x) > 0)


@builtin(commutes=True)
def hellinger(P: Dist, Q: Dist) -> Real:
    """The Hellinger distance H, where H**2 is 1 minus the sum of sqrt(P(x) * Q(x)).

    >>> print(hellinger(Dist([1, 0]), Dist(["1/4", "3/4"])) ** 2)
    1/2
    """
    return sqrt(1 - sum(sqrt(P(x) * Q(x)) for x in domain(P)))


@builtin(run=fast_histogram.histogram_failure)
def histogram_failure(D: Dist, m: Nat, eps: Real) -> Real:
    """The probability that the histogram of m draws is more than eps from D.

    >>> print(histogram_failure(uniform(2), 4, Fraction(1, 4)))
    1/8
    """
    return Pr(tv(histogram(S), D) > eps for S in samples(D, m))


@builtin(run=fast.event_failure)
def event_failure(D: Dist, A: Subset, m: Nat, eps: Real) -> Real:
    """The probability that the histogram of m draws misjudges the mass of A by more than eps.

    >>> print(event_failure(uniform(2), {1}, 4, Fraction(1, 4)))
    1/8
    """
    return Pr(abs(D(A) - histogram(S)(A)) > eps for S in samples(D, m))
