"""Learning a finite class, and how few draws agnostic learning can do with."""

from shatterproof import (
    Class,
    Dist,
    E,
    Functions,
    Hypothesis,
    LabelledDist,
    Nat,
    Pr,
    Real,
    Sample,
    Subset,
    Unit,
    assume,
    consistent_failure,
    cube,
    definition,
    domain,
    excess,
    exp,
    labelled,
    ln,
    ordering_failure,
    paired,
    rep,
    samples,
    size,
    theorem,
)


@theorem("finite-realizable")
def finite_realizable(
    H: Class, D: Dist, target: Hypothesis, m: Nat, eps: Unit, delta: Unit
) -> None:
    """After ln(size(H)/delta)/eps draws, every consistent learner is probably within eps."""
    assume(target in H)
    failure = consistent_failure(H, target, D, m, eps)
    assert failure <= (size(H) - 1) * (1 - eps) ** m, "tail"
    if m >= ln(size(H) / delta) / eps:
        assert failure <= delta, "size"


@theorem("finite-uniform")
def finite_uniform(F: Functions, D: Dist, m: Nat, eps: Unit) -> bool:
    """Hoeffding and a union bound make a sample representative for a finite set of functions."""
    assume(m >= 1)
    return Pr(rep(D, F, S) > eps for S in samples(D, m)) <= 2 * size(F) * exp(-2 * m * eps**2)


@definition
def worst_erm_excess(F: Functions, D: Dist, S: Sample) -> Real:
    """Among the losses of least mean on S, the most by which one exceeds the least true mean."""
    least = min(E(g(x) for x in S) for g in F)
    best = min(E(g(x) for x in D) for g in F)
    return max(E(f(x) for x in D) - best for f in F if E(f(x) for x in S) == least)


@theorem("finite-agnostic")
def finite_agnostic(F: Functions, D: Dist, m: Nat, eps: Unit, delta: Unit) -> bool:
    """For finitely many losses in [0, 1], 2 ln(2 size(F)/delta)/eps**2 draws suit every ERM."""
    assume(m >= 2 * ln(2 * size(F) / delta) / eps**2)
    return Pr(worst_erm_excess(F, D, S) > eps for S in samples(D, m)) <= delta


@definition
def noisy_labels(d: Nat, gamma: Real, A: Subset) -> LabelledDist:
    """Uniform on d points, each labelled as A says with probability (1 + gamma)/2."""
    return Dist({(x, y): paired(d, gamma, A)(2 * x - y) for x, y in labelled(domain(cube(d)))})


@theorem("agnostic-lower-bound")
def agnostic_lower_bound(d: Nat, m: Nat, eps: Unit, gamma: Unit) -> None:
    """With fewer than d/(320 eps**2) draws, every agnostic learner fails one time in 64.

    Each of d shattered points has a label of bias gamma = 8 eps, one way or the other. An output
    that gets over an eighth of them wrong has excess above eps, and no learner avoids that.
    """
    assume(d >= 1)
    if eps < 1 / 64 and m < d / (320 * eps**2):
        assert ordering_failure(d, 8 * eps, m, d / 8) >= 1 / 64, "no learner finds the biases"
    assert all(
        excess(noisy_labels(d, gamma, A), cube(d), h) == gamma * len((A - h) | (h - A)) / d
        for A in cube(d)
        for h in cube(d)
    ), "wrong points cost risk"
