"""Three attempts to repair Lemma 10. One of them is wrong."""

from shatterproof import (
    Dist,
    Functions,
    Nat,
    assume,
    mean_rademacher,
    mean_rademacher_abs,
    mean_rep,
    mean_rep_one_sided,
    theorem,
)


@theorem("larger-constant")
def larger_constant(F: Functions, D: Dist, m: Nat) -> bool:
    """Keep both definitions, and put 100 for 2."""
    assume(m >= 1)
    return mean_rep(D, F, m) <= 100 * mean_rademacher(F, D, m)


@theorem("neither-absolute")
def neither_absolute(F: Functions, D: Dist, m: Nat) -> bool:
    """Take the absolute value out of Rep."""
    assume(m >= 1)
    return mean_rep_one_sided(D, F, m) <= 2 * mean_rademacher(F, D, m)


@theorem("both-absolute")
def both_absolute(F: Functions, D: Dist, m: Nat) -> bool:
    """Put an absolute value into the Rademacher complexity."""
    assume(m >= 1)
    return mean_rep(D, F, m) <= 2 * mean_rademacher_abs(F, D, m)
