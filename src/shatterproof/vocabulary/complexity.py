"""Representativeness and Rademacher complexity."""

from collections.abc import Iterable

from shatterproof.fast import expectations
from shatterproof.fast import rademacher as fast
from shatterproof.language.python_names import E, Nat, Pr, Real
from shatterproof.language.quantities import builtin
from shatterproof.notation import formulas
from shatterproof.notation.formulas import (
    letter,
    prose,
    subscripted,
    word,
)
from shatterproof.sorts import INT, of
from shatterproof.values.draws import Reliance
from shatterproof.values.structures import Dist, Functions, Sample
from shatterproof.vocabulary.distributions import samples, uniform


@builtin(defined="len(c) > 0", notation=lambda D, F, S: subscripted(word("Rep"), D, F, S))
def rep(D: Dist, F: Functions, S: Sample) -> Real:
    """The largest gap between a function's true mean and its mean on S.

    >>> print(rep(uniform(2), Class(["10"]), Sample([1, 1], 2)))
    1/2
    """
    return max(abs(E(f(x) for x in D) - E(f(x) for x in S)) for f in F)


@builtin(
    defined="len(c) > 0", notation=lambda D, F, S: subscripted(word("Rep"), D, F, S, above="+")
)
def rep_one_sided(D: Dist, F: Functions, S: Sample) -> Real:
    """The most by which a function's true mean exceeds its mean on S.

    >>> print(rep_one_sided(uniform(2), Class(["10"]), Sample([1, 1], 2)))
    -1/2
    """
    return max(E(f(x) for x in D) - E(f(x) for x in S) for f in F)


@builtin(
    result=of("Dist", of("Sample", INT)),
    defined="True",
    notation=lambda m: formulas.power(prose("{−1, 1}"), m),
)
def signs(m: Nat) -> Iterable[Sample]:
    """The distribution of m fair signs, each -1 or 1.

    >>> print(evaluate("E(abs(sum(s)) for s in signs(3))"))
    3/2
    """
    return samples(uniform({-1, 1}), m)


@builtin(
    run=fast.rademacher,
    reliance=Reliance.COUNTS,
    defined="len(b) > 0",
    notation=lambda F, S: subscripted(letter("R"), S, F),
)
def rademacher(F: Functions, S: Sample) -> Real:
    """How well F can follow random signs on S: factor 1/m, no absolute value.

    >>> print(rademacher(cube(2), Sample([1, 2])))
    1/2
    """
    m = len(S)
    return E(max(sum(sigma[i] * f(S[i]) for i in range(m)) for f in F) for sigma in signs(m)) / m


@builtin(
    run=fast.rademacher_abs,
    reliance=Reliance.COUNTS,
    defined="len(b) > 0",
    notation=lambda F, S: subscripted(letter("R"), S, F, above="abs"),
)
def rademacher_abs(F: Functions, S: Sample) -> Real:
    """Rademacher complexity with an absolute value inside the maximum.

    >>> print(rademacher_abs(Class(["11"]), Sample([1, 2])))
    1/2
    """
    m = len(S)
    return (
        E(max(abs(sum(sigma[i] * f(S[i]) for i in range(m))) for f in F) for sigma in signs(m)) / m
    )


# A claim that writes one of the following out in full gets its fast path too.


@builtin(run=expectations.mean_rep)
def mean_rep(D: Dist, F: Functions, m: Nat) -> Real:
    """The mean of rep over samples of m draws.

    >>> print(mean_rep(uniform(2), Class(["10"]), 2))
    1/4
    """
    return E(rep(D, F, S) for S in samples(D, m))


@builtin(run=expectations.mean_rep_one_sided)
def mean_rep_one_sided(D: Dist, F: Functions, m: Nat) -> Real:
    """The mean of rep_one_sided over samples of m draws.

    >>> print(mean_rep_one_sided(uniform(2), Class(["10", "00"]), 2))
    1/8
    """
    return E(rep_one_sided(D, F, S) for S in samples(D, m))


@builtin(run=expectations.mean_rademacher)
def mean_rademacher(F: Functions, D: Dist, m: Nat) -> Real:
    """The mean of rademacher over samples of m draws.

    >>> print(mean_rademacher(cube(2), uniform(2), 2))
    3/8
    """
    return E(rademacher(F, S) for S in samples(D, m))


@builtin(run=expectations.mean_rademacher_abs)
def mean_rademacher_abs(F: Functions, D: Dist, m: Nat) -> Real:
    """The mean of rademacher_abs over samples of m draws.

    >>> print(mean_rademacher_abs(cube(2), uniform(2), 2))
    5/8
    """
    return E(rademacher_abs(F, S) for S in samples(D, m))


@builtin(run=expectations.rep_failure)
def rep_failure(D: Dist, F: Functions, m: Nat, eps: Real) -> Real:
    """The probability that m draws are not eps-representative.

    >>> print(rep_failure(uniform(2), Class(["10"]), 4, Fraction(1, 4)))
    1/8
    """
    return Pr(rep(D, F, S) > eps for S in samples(D, m))


@builtin(run=expectations.rep_reaches)
def rep_reaches(D: Dist, F: Functions, m: Nat, eps: Real) -> Real:
    """The probability that rep is at least eps on m draws.

    >>> print(rep_reaches(uniform(2), Class(["10"]), 4, Fraction(1, 4)))
    5/8
    """
    return Pr(rep(D, F, S) >= eps for S in samples(D, m))
