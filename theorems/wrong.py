"""Plausible variants of the lecture's statements that are false. Each must be refuted."""

from shatterproof import (
    Class,
    Dist,
    E,
    Function,
    Functions,
    Nat,
    Point,
    Pr,
    Probability,
    Real,
    Sample,
    SignedFunctions,
    Subset,
    Unit,
    assume,
    binomial,
    domain,
    dual,
    e,
    erratum,
    exp,
    floor,
    growth,
    histogram_failure,
    ldim,
    ln,
    log2,
    mean_rademacher,
    mean_rep,
    mean_rep_one_sided,
    points,
    rademacher,
    rademacher_abs,
    sauer_bound,
    shattered_count,
    shatters,
    size,
    sqrt,
    subsets,
    threshold_failure,
    tv,
    uniform,
    unions,
    vc,
)


@erratum("wrong-log-strict", repaired_by="vc-log-bound")
def log_strict(H: Class) -> bool:
    """The VC dimension is strictly below log2 of the size."""
    return vc(H) < log2(size(H))


@erratum("wrong-log-converse", repaired_by="vc-log-bound")
def log_converse(H: Class) -> bool:
    """A class of 2**d hypotheses shatters d points."""
    return vc(H) >= floor(log2(size(H)))


@erratum("wrong-all-sets-shattered", repaired_by="shattering-hereditary")
def all_sets_shattered(H: Class, A: Subset) -> bool:
    """Every set of vc(H) points is shattered."""
    assume(len(A) == vc(H))
    return shatters(H, A)


@erratum("wrong-sauer-short-sum", repaired_by="sauer")
def sauer_short_sum(H: Class, m: Nat) -> bool:
    """Sauer's sum can stop one term early."""
    assume(m >= vc(H) >= 1)
    return growth(H, m) <= sauer_bound(m, vc(H) - 1)


@erratum("wrong-sauer-power", repaired_by="sauer")
def sauer_power(H: Class, m: Nat) -> None:
    """O(m**d) needs no constant."""
    assume(m >= 1)
    assert growth(H, m) <= m ** vc(H)


@erratum("wrong-sauer-small-m", repaired_by="sauer")
def sauer_small_m(H: Class, m: Nat) -> bool:
    """The bound (em/d)**d holds below m = d too."""
    d = vc(H)
    assume(m >= 1 and d >= 1)
    return growth(H, m) <= (e * m / d) ** d


@erratum("wrong-pajor-equality", repaired_by="pajor")
def pajor_equality(H: Class) -> bool:
    """A class shatters exactly as many sets as it has members."""
    return shattered_count(H) == size(H)


@erratum("wrong-union-sum", repaired_by="union-vc")
def union_sum(H: Class, G: Class) -> bool:
    """The VC dimension is subadditive."""
    return vc(H | G) <= vc(H) + vc(G)


@erratum("wrong-two-fold-union", repaired_by="k-fold-union")
def two_fold_union(H: Class) -> bool:
    """Unions of two members at most double the VC dimension."""
    return vc(unions(H, H)) <= 2 * vc(H)


@erratum("wrong-teaching-set")
def teaching_set(H: Class) -> bool:
    """Some member is told from all the others by vc(H) points."""
    return any(
        all(g == h or g & A != h & A for g in H)
        for A in subsets(domain(H))
        if len(A) <= vc(H)
        for h in H
    )


@erratum("wrong-dual-equal", repaired_by="dual-vc")
def dual_equal(H: Class) -> bool:
    """A class and its dual have the same VC dimension."""
    return vc(dual(H)) == vc(H)


@erratum("wrong-ldim-equal", repaired_by="littlestone")
def ldim_equal(H: Class) -> bool:
    """The Littlestone dimension is the VC dimension."""
    return ldim(H) == vc(H)


@erratum("wrong-threshold-one-strip", repaired_by="threshold-sample-size")
def threshold_one_strip(D: Dist, theta: Point, m: Nat, eps: Unit) -> bool:
    """One strip is enough for every consistent threshold."""
    return threshold_failure(D, theta, m, eps) <= (1 - eps) ** m


@erratum("wrong-markov-three-quarters", repaired_by="theorem-4-markov")
def markov_three_quarters(D: Dist, err: Function) -> bool:
    """The 6/7 of Theorem 4 can be 3/4."""
    assume(E(err(x) for x in D) >= 1 / 4)
    return Pr(err(x) < 1 / 8 for x in D) <= 3 / 4


@erratum("wrong-lemma-10-no-two", repaired_by="lemma-10")
def lemma_10_no_two(F: Functions, D: Dist, m: Nat) -> bool:
    """Symmetrisation needs no factor 2."""
    assume(m >= 1)
    return mean_rep_one_sided(D, F, m) <= mean_rademacher(F, D, m)


@erratum("wrong-lemma-10-with-zero", repaired_by="lemma-10-constant")
def lemma_10_with_zero(F: Functions, D: Dist, m: Nat) -> bool:
    """Lemma 10 holds as printed once F has the zero function."""
    assume(m >= 1 and any(all(f(x) == 0 for x in domain(f)) for f in F))
    return mean_rep(D, F, m) <= 2 * mean_rademacher(F, D, m)


@erratum("wrong-rademacher-union")
def rademacher_union(F: Functions, G: Functions, S: Sample) -> bool:
    """Rademacher complexity is subadditive under union."""
    return rademacher(F | G, S) <= rademacher(F, S) + rademacher(G, S)


@erratum("wrong-rademacher-max")
def rademacher_max(F: SignedFunctions, S: Sample) -> bool:
    """Rademacher complexity is at most the largest value of any function."""
    return rademacher(F, S) <= max(f(x) for f in F for x in domain(F))


@erratum("wrong-contraction-abs", repaired_by="contraction")
def contraction_abs(F: Functions, S: Sample, a: Real, b: Real) -> bool:
    """With an absolute value, a 1-Lipschitz map such as a t + b cannot raise the complexity."""
    assume(abs(a) <= 1)
    mapped = {Function({x: a * f(x) + b for x in domain(f)}) for f in F}
    return rademacher_abs(mapped, S) <= rademacher_abs(F, S)


@erratum("wrong-massart-no-two", repaired_by="massart")
def massart_no_two(H: Class, S: Sample) -> bool:
    """Massart's bound for values -1 and 1 needs no 2 under the root."""
    F = {Function({x: 1 if x in h else -1 for x in domain(H)}) for h in H}
    return rademacher(F, S) <= sqrt(ln(size(H)) / len(S))


@erratum("wrong-tv-one-point", repaired_by="tv-identity")
def tv_one_point(P: Dist, Q: Dist) -> bool:
    """Total variation is attained at a single point."""
    return tv(P, Q) == max(abs(P(x) - Q(x)) for x in domain(P))


@erratum("wrong-hoeffding-no-two", repaired_by="hoeffding")
def hoeffding_no_two(m: Nat, p: Probability, eps: Unit) -> bool:
    """Two sides cost no factor 2."""
    assume(m >= 1)
    return Pr(abs(X / m - p) >= eps for X in binomial(m, p)) <= exp(-2 * m * eps**2)


@erratum("wrong-hoeffding-2-5", repaired_by="hoeffding")
def hoeffding_2_5(m: Nat, p: Probability, eps: Unit) -> bool:
    """The 2 in Hoeffding's exponent can be 2.5."""
    assume(m >= 1)
    return Pr(X / m - p >= eps for X in binomial(m, p)) <= exp(-2.5 * m * eps**2)


@erratum(
    "wrong-hoeffding-2-1",
    repaired_by="hoeffding",
    given={"m": "566", "p": "39/100", "eps": "402/566 - 39/100"},
)
def hoeffding_2_1(m: Nat, p: Probability, eps: Unit) -> bool:
    """The 2 in Hoeffding's exponent can be 2.1."""
    assume(m >= 1)
    return Pr(X / m - p >= eps for X in binomial(m, p)) <= exp(-2.1 * m * eps**2)


@erratum("wrong-histogram-no-n", repaired_by="theorem-13-union")
def histogram_no_n(D: Dist, m: Nat, eps: Unit) -> bool:
    """The histogram's tail does not depend on the number of points."""
    assume(m >= 1)
    return histogram_failure(D, m, eps) <= 2 * exp(-2 * m * eps**2)


@erratum(
    "wrong-theorem-13-quarter",
    repaired_by="theorem-13",
    given={"D": "uniform(2)", "m": "166", "eps": "1/10", "delta": "1/100"},
)
def theorem_13_quarter(D: Dist, m: Nat, eps: Unit, delta: Unit) -> bool:
    """About half of Theorem 13's draws are enough."""
    assume(m >= (points(D) + ln(1 / delta)) / (4 * eps**2))
    return histogram_failure(D, m, eps) <= delta


@erratum("wrong-failure-monotone")
def failure_monotone(D: Dist, m: Nat, eps: Unit) -> bool:
    """One more draw never makes the histogram likelier to fail."""
    assume(m >= 1)
    return histogram_failure(D, m + 1, eps) <= histogram_failure(D, m, eps)


@erratum("wrong-uniform-worst")
def uniform_worst(D: Dist, m: Nat, eps: Unit) -> bool:
    """The uniform distribution is the hardest for the histogram."""
    assume(m >= 1)
    return histogram_failure(D, m, eps) <= histogram_failure(uniform(points(D)), m, eps)
