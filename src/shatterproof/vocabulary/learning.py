"""Errors, learners, and the exact probability that a learner fails."""

from collections.abc import Set

from shatterproof.fast import learning as fast
from shatterproof.fast import thresholds as fast_thresholds
from shatterproof.language.python_names import (
    Hypothesis,
    LabelledDist,
    LabelledFunctions,
    LabelledSample,
    Nat,
    Point,
    Pr,
    Real,
    Subset,
)
from shatterproof.language.quantities import builtin
from shatterproof.notation.formulas import (
    letter,
    subscripted,
)
from shatterproof.values.structures import Class, Dist, Function, Functions, Sample
from shatterproof.vocabulary.distributions import samples
from shatterproof.vocabulary.sets import domain, labelled, points


@builtin(defined="True")
def label(S: Sample, target: Hypothesis) -> LabelledSample:
    """Each draw with the label that the target gives it.

    >>> list(label(Sample([1, 3], 3), {1, 2}))
    [(1, 1), (3, 0)]
    """
    return Sample([(x, 1 if x in target else 0) for x in S], labelled(domain(S)))


@builtin(defined="True")
def label_dist(D: Dist, target: Hypothesis) -> LabelledDist:
    """The distribution of a draw from D with the label that the target gives it.

    >>> print(label_dist(uniform(2), {1})((1, 1)))
    1/2
    """
    return Dist({(x, y): D(x) if (x in target) == (y == 1) else 0 for x, y in labelled(domain(D))})


@builtin()
def error(D: Dist, h: Hypothesis, target: Hypothesis) -> Real:
    """The mass of the points on which h and the target disagree.

    >>> print(error(uniform(4), {1, 2}, {2, 3}))
    1/2
    """
    return Pr((x in h) != (x in target) for x in D)


@builtin(notation=lambda P, h: subscripted(letter("L"), P, h))
def risk(P: LabelledDist, h: Hypothesis) -> Real:
    """The probability that h gets the label of a draw wrong.

    >>> print(risk(label_dist(uniform(3), {1, 2}), {1}))
    1/3
    """
    return Pr((x in h) != (y == 1) for x, y in P)


@builtin(defined="len(a) > 0", notation=lambda S, h: subscripted(letter("L"), S, h))
def sample_error(S: LabelledSample, h: Hypothesis) -> Real:
    """The share of the sample whose label h gets wrong.

    >>> print(sample_error(label(Sample([1, 3], 3), {1, 2}), {1, 3}))
    1/2
    """
    return Pr((x in h) != (y == 1) for x, y in S)


@builtin()
def excess(P: LabelledDist, H: Class, h: Hypothesis) -> Real:
    """How much riskier h is than the best member of H.

    >>> print(excess(label_dist(uniform(3), {1, 2}), singletons(3), {3}))
    2/3
    """
    return risk(P, h) - min(risk(P, g) for g in H)


@builtin(defined="True")
def losses(H: Class) -> LabelledFunctions:
    """The 0/1 loss of each member of H, as a function of a labelled point.

    >>> losses(Class(["10"]))
    Functions([[1, 0, 0, 1]], [(1, 0), (1, 1), (2, 0), (2, 1)])
    """
    Z = labelled(domain(H))
    return Functions(
        {Function({(x, y): 0 if (x in h) == (y == 1) else 1 for x, y in Z}) for h in H}
    )


@builtin()
def consistent(H: Class, S: LabelledSample) -> Set[Hypothesis]:
    """The members of H that get every label of S right. There may be none.

    >>> Class(consistent(thresholds(3), label(Sample([1, 3], 3), {1, 2})), 3)
    Class(["100", "110"])
    """
    return {h for h in H if all((x in h) == (y == 1) for x, y in S)}


@builtin(defined="len(b) > 0")
def erm(H: Class, S: LabelledSample) -> Set[Hypothesis]:
    """The members of H with the least error on S.

    >>> Class(erm(singletons(3), label(Sample([1, 3], 3), {1, 2})), 3)
    Class(["100"])
    """
    return {h for h in H if sample_error(S, h) == min(sample_error(S, g) for g in H)}


@builtin(run=fast.consistent_failure)
def consistent_failure(H: Class, target: Hypothesis, D: Dist, m: Nat, eps: Real) -> Real:
    """The probability that the worst consistent learner has error above eps after m draws.

    >>> print(consistent_failure(thresholds(2), {1}, uniform(2), 3, Fraction(1, 4)))
    1/4
    """
    return Pr(
        any(error(D, h, target) > eps for h in consistent(H, label(S, target)))
        for S in samples(D, m)
    )


@builtin(run=fast.erm_failure)
def erm_failure(H: Class, P: LabelledDist, m: Nat, eps: Real) -> Real:
    """The probability that the worst ERM has excess risk above eps after m draws.

    >>> print(erm_failure(thresholds(3), label_dist(uniform(3), {1, 2}), 2, Fraction(1, 4)))
    7/9
    """
    return Pr(any(excess(P, H, h) > eps for h in erm(H, S)) for S in samples(P, m))


@builtin()
def threshold_error(D: Dist, t: int, theta: int) -> Real:
    """The error of the threshold {x <= t} when the target is {x <= theta}.

    >>> print(threshold_error(uniform(4), 1, 3))
    1/2
    """
    return Pr((x <= t) != (x <= theta) for x in D)


@builtin()
def separates(t: int, theta: int, S: Sample) -> bool:
    """Whether the threshold at t labels S as the one at theta does.

    >>> separates(1, 2, Sample([1, 3])), separates(1, 2, Sample([2, 3]))
    (True, False)
    """
    return all((x <= t) == (x <= theta) for x in S)


@builtin(run=fast_thresholds.threshold_failure)
def threshold_failure(D: Dist, theta: int, m: Nat, eps: Real) -> Real:
    """The probability that some threshold is consistent with m draws and has error above eps.

    >>> print(threshold_failure(uniform(4), 2, 3, Fraction(1, 5)))
    23/32
    """
    return Pr(
        any(
            separates(t, theta, S) and threshold_error(D, t, theta) > eps
            for t in range(points(D) + 1)
        )
        for S in samples(D, m)
    )


@builtin()
def threshold_learner(theta: int, S: Sample) -> int:
    """The largest point of S that the target {x <= theta} labels 1, or 0 if there is none.

    >>> threshold_learner(3, Sample([1, 2, 4]))
    2
    """
    return max({0} | {x for x in S if x <= theta})


@builtin()
def threshold_learner_failure(D: Dist, theta: int, m: Nat, eps: Real) -> Real:
    """The probability that the threshold learner has error above eps after m draws.

    >>> print(threshold_learner_failure(uniform(4), 2, 3, Fraction(1, 5)))
    27/64
    """
    return Pr(threshold_error(D, threshold_learner(theta, S), theta) > eps for S in samples(D, m))


@builtin()
def left_strip(D: Dist, theta: Point, eps: Real) -> Subset:
    """The shortest run of points ending at theta with mass above eps, or else all up to theta.

    >>> sorted(left_strip(uniform(8), 4, Fraction(1, 4)))
    [2, 3, 4]
    """
    return {x for x in domain(D) if x <= theta and Pr(x < z <= theta for z in D) <= eps}


@builtin()
def right_strip(D: Dist, theta: Point, eps: Real) -> Subset:
    """The shortest run of points after theta with mass above eps, or else all after theta.

    >>> sorted(right_strip(uniform(8), 4, Fraction(1, 4)))
    [5, 6, 7]
    """
    return {x for x in domain(D) if x > theta and Pr(theta < z < x for z in D) <= eps}
