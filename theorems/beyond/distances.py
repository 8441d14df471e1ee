"""Distances between distributions, and what they say about testing and estimation."""

from shatterproof import (
    Dist,
    E,
    Function,
    Nat,
    Real,
    Sample,
    assume,
    definition,
    domain,
    hellinger,
    histogram,
    inf,
    kl,
    ln,
    points,
    prod,
    samples,
    sqrt,
    subsets,
    theorem,
    tv,
)


@theorem("pinsker")
def pinsker(P: Dist, Q: Dist) -> bool:
    """The divergence bounds total variation."""
    return 2 * tv(P, Q) ** 2 <= kl(P, Q)


@theorem("hellinger-tv")
def hellinger_tv(P: Dist, Q: Dist) -> None:
    """Total variation lies between H**2 and H sqrt(2 - H**2), for the Hellinger distance H."""
    H = hellinger(P, Q)
    assert H**2 <= tv(P, Q), "lower"
    assert tv(P, Q) ** 2 <= H**2 * (2 - H**2), "upper"


@definition
def ratio(Q: Dist, P: Dist, S: Sample) -> Real:
    """How much likelier S is under Q than under P."""
    return prod(Q(x) / P(x) for x in S)


@theorem("tensorization")
def tensorization(P: Dist, Q: Dist, m: Nat) -> None:
    """Over m draws divergences add, affinities multiply, and total variation grows no faster."""
    if kl(P, Q) < inf:
        assert E(-ln(ratio(Q, P, S)) for S in samples(P, m)) == m * kl(P, Q), "divergence"
    affinity = E(sqrt(ratio(Q, P, S)) for S in samples(P, m))
    assert affinity == prod(1 - hellinger(P, Q) ** 2 for _ in range(m)), "affinity"
    distance = E(max(0, 1 - ratio(Q, P, S)) for S in samples(P, m))
    assert distance <= 1 - (1 - tv(P, Q)) ** m, "distance"


@theorem("le-cam")
def le_cam(P: Dist, Q: Dist, test: Function) -> None:
    """The two error probabilities of a test between P and Q sum to 1 - tv at best.

    `test` gives the probability of answering Q.
    """
    errors = E(test(x) for x in P) + E(1 - test(x) for x in Q)
    assert errors >= 1 - tv(P, Q), "every test"
    assert min(P(A) + 1 - Q(A) for A in subsets(domain(P))) == 1 - tv(P, Q), "attained"


@theorem("expected-tv")
def expected_tv(D: Dist, m: Nat) -> None:
    """On average the histogram is within sqrt((n - 1)/m)/2."""
    assume(m >= 1)
    deviations = sum(sqrt(D(x) * (1 - D(x)) / m) for x in domain(D)) / 2
    assert E(tv(histogram(S), D) for S in samples(D, m)) <= deviations, "variance"
    assert deviations <= sqrt((points(D) - 1) / m) / 2, "uniform is worst"
