"""Tail bounds. A random variable is a function into [0, 1]; scaling gives all the others."""

from shatterproof import (
    Dist,
    E,
    Function,
    Functions,
    Nat,
    Pr,
    Probability,
    Real,
    Unit,
    assume,
    binomial,
    definition,
    domain,
    exp,
    histogram,
    kl,
    mean_rep,
    points,
    rep,
    samples,
    theorem,
    thresholds,
    tv,
)


@theorem("markov")
def markov(D: Dist, X: Function, a: Real) -> bool:
    """A variable that is never negative is rarely many times its mean."""
    assume(a > 0)
    return Pr(X(x) >= a for x in D) <= E(X(x) for x in D) / a


@theorem("chebyshev")
def chebyshev(D: Dist, X: Function, a: Real) -> bool:
    """A variable is rarely many standard deviations from its mean."""
    assume(a > 0)
    mu = E(X(x) for x in D)
    return Pr(abs(X(x) - mu) >= a for x in D) <= E((X(x) - mu) ** 2 for x in D) / a**2


@theorem("chernoff")
def chernoff(m: Nat, p: Probability, t: Probability) -> None:
    """The number of heads is rarely far from its mean, as a share of that mean."""
    assume(t > 0)
    mu = m * p
    assert Pr(X >= (1 + t) * mu for X in binomial(m, p)) <= exp(-mu * t**2 / 3), "above"
    assert Pr(X <= (1 - t) * mu for X in binomial(m, p)) <= exp(-mu * t**2 / 2), "below"


@theorem("chernoff-kl")
def chernoff_kl(m: Nat, p: Unit, q: Probability) -> bool:
    """A coin of bias p passes for one of bias q at a rate set by their divergence."""
    assume(p < q)
    divergence = kl(binomial(1, q), binomial(1, p))
    return Pr(X >= q * m for X in binomial(m, p)) <= exp(-m * divergence)


@definition
def of_flips(g: Function, heads: list[Nat]) -> Real:
    """Any function of m flips, as one on 2**m points: the flips are a point's binary digits."""
    return g(1 + sum(heads[i] * 2**i for i in range(len(heads))))


@definition
def influence(g: Function, i: Nat) -> Real:
    """The most by which changing flip i moves `of_flips`."""
    return max(abs(g(x + 2**i) - g(x)) for x in domain(g) if (x - 1) // 2**i % 2 == 0)


@theorem("mcdiarmid")
def mcdiarmid(F: Functions, g: Function, D: Dist, m: Nat, p: Probability, t: Real) -> None:
    """A function that no one draw moves much is rarely far above its mean.

    It is stated for every function of coin flips, and for the two functions of the lecture, which
    one draw moves by at most 1/m.
    """
    assume(m >= 1 and t > 0)
    flips = samples(binomial(1, p), m)
    spread = sum(influence(g, i) ** 2 for i in range(m))
    if points(g) == 2**m and spread > 0:
        mean = E(of_flips(g, list(S)) for S in flips)
        assert Pr(of_flips(g, list(S)) - mean >= t for S in flips) <= exp(-2 * t**2 / spread), (
            "flips"
        )
    tail = exp(-2 * m * t**2)
    mean_tv = E(tv(histogram(S), D) for S in samples(D, m))
    assert Pr(tv(histogram(S), D) >= mean_tv + t for S in samples(D, m)) <= tail, "histogram"
    assert Pr(rep(D, F, S) >= mean_rep(D, F, m) + t for S in samples(D, m)) <= tail, "rep"


@theorem("dkw")
def dkw(D: Dist, m: Nat, eps: Unit) -> bool:
    """The empirical distribution function is near the true one everywhere at once.

    A distribution function's values are the means of the thresholds.
    """
    assume(m >= 1)
    far = Pr(rep(D, thresholds(points(D)), S) > eps for S in samples(D, m))
    return far <= 2 * exp(-2 * m * eps**2)
