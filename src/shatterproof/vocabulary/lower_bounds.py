"""What no learner can do. A learner here may be randomised, and may output any labelling."""

from collections.abc import Set

from shatterproof.fast import learning as fast
from shatterproof.fast import minimax, pairs
from shatterproof.language.python_names import E, Hypothesis, Nat, Pr, Real, Subset, prod
from shatterproof.language.quantities import builtin, primitive
from shatterproof.values.errors import InputError
from shatterproof.values.numbers import Exact
from shatterproof.values.structures import Class, Dist, Sample
from shatterproof.vocabulary.constructions import cube
from shatterproof.vocabulary.distributions import binomial, samples, uniform
from shatterproof.vocabulary.learning import consistent, error, label
from shatterproof.vocabulary.sets import domain, subsets


@builtin()
def posterior_error(T: Class, D: Dist, S: Sample, target: Hypothesis) -> Real:
    """The least mean error of any output, once S has been seen with the target's labels.

    >>> print(posterior_error(cube(2), uniform(2), Sample([1], 2), {1}))
    1/4
    """
    possible = consistent(T, label(S, target))
    return min(E(error(D, g, t) for t in possible) for g in subsets(domain(D)))


@builtin(run=fast.bayes_error)
def bayes_error(T: Class, D: Dist, m: Nat) -> Real:
    """The least mean error of any learner after m draws, for a target that is uniform on T.

    >>> print(bayes_error(cube(2), uniform(2), 1))
    1/4
    """
    return E(posterior_error(T, D, S, target) for S in samples(D, m) for target in T)


@builtin(run=fast.bayes_failure, probability=True)
def bayes_failure(T: Class, D: Dist, m: Nat, eps: Real) -> Real:
    """The least probability of error above eps of any learner, for a target uniform on T.

    >>> print(bayes_failure(cube(2), uniform(2), 1, Fraction(1, 4)))
    1/2
    """
    return E(
        min(
            Pr(error(D, g, t) > eps for t in consistent(T, label(S, target)))
            for g in subsets(domain(D))
        )
        for S in samples(D, m)
        for target in T
    )


@primitive()
def minimax_error(T: Class, D: Dist, m: Nat) -> Real:
    """The least, over learners, of the largest mean error over targets in T; certified.

    >>> print(minimax_error(cube(2), uniform(2), 1))
    1/4
    """
    return minimax.minimax_error(T, D, m)


@primitive(probability=True)
def minimax_failure(T: Class, D: Dist, m: Nat, eps: Real) -> Real:
    """The least, over learners, of the largest probability of error above eps; certified.

    >>> print(minimax_failure(cube(2), uniform(2), 1, Fraction(1, 4)))
    1/2
    """
    if isinstance(eps, Exact):
        raise InputError("minimax_failure needs a rational eps")
    return minimax.minimax_failure(T, D, m, eps)  # type: ignore[arg-type]


@builtin()
def heavy_point(d: Nat, eps: Real) -> Dist:
    """On d points: the first has mass 1 - 8 eps, and the others share the rest.

    >>> heavy_point(3, Fraction(1, 16))
    Dist([1/2, 1/4, 1/4])
    """
    return Dist({x: 1 - 8 * eps if x == 1 else 8 * eps / (d - 1) for x in range(1, d + 1)})


@builtin(run=fast.unseen_tail)
def unseen_tail(n: Nat, m: Nat, k: int) -> Real:
    """The probability that m uniform draws miss at least k of n points.

    >>> print(unseen_tail(3, 3, 1))
    7/9
    """
    return Pr(n - len(set(S)) >= k for S in samples(uniform(n), m))


@builtin(run=pairs.majority_error, probability=True)
def majority_error(p: Real, m: Nat) -> Real:
    """The least error in telling a coin of bias p from one of bias 1 - p after m flips.

    >>> print(majority_error(Fraction(3, 4), 3))
    5/32
    """
    return sum(min(binomial(m, p)(k), binomial(m, 1 - p)(k)) for k in range(m + 1)) / 2


@builtin()
def paired(k: Nat, gamma: Real, A: Set[int]) -> Dist:
    """On 2k points: of 2i - 1 and 2i, the first is the heavier, by gamma, if i is in A.

    >>> paired(2, Fraction(1, 4), {1})
    Dist([5/16, 3/16, 3/16, 5/16])
    """
    return Dist(
        {
            x: (1 + gamma if ((x + 1) // 2 in A) == (x % 2 == 1) else 1 - gamma) / (2 * k)
            for x in range(1, 2 * k + 1)
        }
    )


@builtin()
def likelihood(k: Nat, gamma: Real, A: Subset, S: Sample) -> Real:
    """How much likelier S is under paired(k, gamma, A) than under the uniform distribution.

    >>> print(likelihood(1, Fraction(1, 4), {1}, Sample([1], 2)))
    5/4
    """
    return prod(2 * k * paired(k, gamma, A)(x) for x in S)


@builtin(run=pairs.ordering_failure, probability=True)
def ordering_failure(k: Nat, gamma: Real, m: Nat, most: Real) -> Real:
    """The least probability of ordering more than `most` pairs wrongly, for uniform A.

    >>> print(ordering_failure(2, Fraction(1, 4), 2, 0))
    83/128
    """
    return E(
        min(
            E(likelihood(k, gamma, A, S) if len((A - B) | (B - A)) > most else 0 for A in cube(k))
            for B in cube(k)
        )
        for S in samples(uniform(2 * k), m)
    )


@builtin()
def ordering_error(k: Nat, gamma: Real, m: Nat) -> Real:
    """The least mean share of the pairs that are ordered wrongly, for uniform A.

    >>> print(ordering_error(1, Fraction(1, 4), 1))
    3/8
    """
    return E(
        min(
            E(likelihood(k, gamma, A, S) * len((A - B) | (B - A)) / k for A in cube(k))
            for B in cube(k)
        )
        for S in samples(uniform(2 * k), m)
    )
