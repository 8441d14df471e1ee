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
    """The least mean error of any output, once S has been seen with the target's labels."""
    possible = consistent(T, label(S, target))
    return min(E(error(D, g, t) for t in possible) for g in subsets(domain(D)))


@builtin(run=fast.bayes_error)
def bayes_error(T: Class, D: Dist, m: Nat) -> Real:
    """The least mean error of any learner after m draws, for a target that is uniform on T."""
    return E(posterior_error(T, D, S, target) for S in samples(D, m) for target in T)


@builtin(run=fast.bayes_failure, probability=True)
def bayes_failure(T: Class, D: Dist, m: Nat, eps: Real) -> Real:
    """The least probability of error above eps of any learner, for a target uniform on T."""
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
    """The least, over learners, of the largest mean error over targets in T; certified."""
    return minimax.minimax_error(T, D, m)


@primitive(probability=True)
def minimax_failure(T: Class, D: Dist, m: Nat, eps: Real) -> Real:
    """The least, over learners, of the largest probability of error above eps; certified."""
    if isinstance(eps, Exact):
        raise InputError("minimax_failure needs a rational eps")
    return minimax.minimax_failure(T, D, m, eps)  # type: ignore[arg-type]


@builtin()
def heavy_point(d: Nat, eps: Real) -> Dist:
    """On d points: the first has mass 1 - 8 eps, and the others share the rest."""
    return Dist({x: 1 - 8 * eps if x == 1 else 8 * eps / (d - 1) for x in range(1, d + 1)})


@builtin(run=fast.unseen_tail)
def unseen_tail(n: Nat, m: Nat, k: int) -> Real:
    """The probability that m uniform draws miss at least k of n points."""
    return Pr(n - len(set(S)) >= k for S in samples(uniform(n), m))


@builtin(run=pairs.majority_error, probability=True)
def majority_error(p: Real, m: Nat) -> Real:
    """The least error in telling a coin of bias p from one of bias 1 - p after m flips."""
    return sum(min(binomial(m, p)(k), binomial(m, 1 - p)(k)) for k in range(m + 1)) / 2


@builtin()
def paired(k: Nat, gamma: Real, A: Set[int]) -> Dist:
    """On 2k points: of 2i - 1 and 2i, the first is the heavier, by gamma, if i is in A."""
    return Dist(
        {
            x: (1 + gamma if ((x + 1) // 2 in A) == (x % 2 == 1) else 1 - gamma) / (2 * k)
            for x in range(1, 2 * k + 1)
        }
    )


@builtin()
def likelihood(k: Nat, gamma: Real, A: Subset, S: Sample) -> Real:
    """How much likelier S is under paired(k, gamma, A) than under the uniform distribution."""
    return prod(2 * k * paired(k, gamma, A)(x) for x in S)


@builtin(run=pairs.ordering_failure, probability=True)
def ordering_failure(k: Nat, gamma: Real, m: Nat, most: Real) -> Real:
    """The least probability of ordering more than `most` pairs wrongly, for uniform A."""
    return E(
        min(
            E(likelihood(k, gamma, A, S) if len((A - B) | (B - A)) > most else 0 for A in cube(k))
            for B in cube(k)
        )
        for S in samples(uniform(2 * k), m)
    )


@builtin()
def ordering_error(k: Nat, gamma: Real, m: Nat) -> Real:
    """The least mean share of the pairs that are ordered wrongly, for uniform A."""
    return E(
        min(
            E(likelihood(k, gamma, A, S) * len((A - B) | (B - A)) / k for A in cube(k))
            for B in cube(k)
        )
        for S in samples(uniform(2 * k), m)
    )
