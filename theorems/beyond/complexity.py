"""The calculus of Rademacher complexity."""

from shatterproof import (
    Class,
    Dist,
    Function,
    Functions,
    Nat,
    Pr,
    Probability,
    Real,
    Sample,
    SignedFunctions,
    assume,
    definition,
    domain,
    exp,
    growth,
    ln,
    mean_rademacher,
    rademacher,
    rademacher_abs,
    rep_one_sided,
    samples,
    size,
    sqrt,
    theorem,
)


@theorem("massart")
def massart(F: SignedFunctions, S: Sample) -> bool:
    """Few short vectors follow random signs badly."""
    r = sqrt(max(sum(f(x) ** 2 for x in S) for f in F))
    return rademacher(F, S) <= r * sqrt(2 * ln(size(F))) / len(S)


@theorem("rademacher-growth")
def rademacher_growth(H: Class, S: Sample) -> bool:
    """The growth function bounds the Rademacher complexity of a 0/1 class."""
    m = len(S)
    return rademacher(H, S) <= sqrt(ln(growth(H, m)) / (2 * m))


@definition
def lipschitz(u: Function, v: Function, L: Real, t: Real) -> Real:
    """At t, the largest L-Lipschitz map that lies below each point (u(x), v(x)).

    Every L-Lipschitz map agrees with one of these on any finite set.
    """
    return min(v(x) + L * abs(t - u(x)) for x in domain(u))


@theorem("contraction")
def contraction(F: Functions, u: Function, v: Function, S: Sample, L: Real) -> None:
    """An L-Lipschitz map scales the complexity by at most L, or 2L with an absolute value."""
    assume(L >= 0)
    mapped = {Function({x: lipschitz(u, v, L, f(x)) for x in domain(f)}) for f in F}
    assert rademacher(mapped, S) <= L * rademacher(F, S), "one-sided"
    through_zero = {Function({x: g(x) - lipschitz(u, v, L, 0) for x in domain(g)}) for g in mapped}
    assert rademacher_abs(through_zero, S) <= 2 * L * rademacher_abs(F, S), "absolute"


@definition
def combination(a: Real, f: Function, b: Real, g: Function) -> Function:
    """a f + b g."""
    return Function({x: a * f(x) + b * g(x) for x in domain(f)})


@theorem("rademacher-algebra")
def rademacher_algebra(
    F: SignedFunctions, G: SignedFunctions, shift: Function, S: Sample, c: Real, t: Probability
) -> None:
    """Rademacher complexity scales, ignores shifts, adds over sums and ignores convex hulls."""
    R = rademacher(F, S)
    assert R >= 0, "non-negative"
    assert rademacher({combination(c, f, 1, shift) for f in F}, S) == abs(c) * R, "affine"
    sums = {combination(1, f, 1, g) for f in F for g in G}
    assert rademacher(sums, S) == R + rademacher(G, S), "sum"
    assert rademacher({combination(t, f, 1 - t, g) for f in F for g in F}, S) == R, "convex"


@theorem("rademacher-tail")
def rademacher_tail(F: Functions, D: Dist, m: Nat, t: Real) -> bool:
    """The one-sided gap rarely exceeds twice the mean Rademacher complexity by much."""
    assume(m >= 1 and t > 0)
    level = 2 * mean_rademacher(F, D, m) + t
    return Pr(rep_one_sided(D, F, S) > level for S in samples(D, m)) <= exp(-2 * m * t**2)
