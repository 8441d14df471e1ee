"""The histogram's failure probability in floats, between certified bounds.

A multinomial sample is a set of independent Poisson counts, given that they sum to m. So every
term here is a probability: nothing overflows, and nothing cancels. A sum of non-negative products
that each pass through at most k roundings is off by a factor within (1 ± 2**-53)**k, in any order.
"""

from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb, ctx
from numpy.typing import NDArray

from shatterproof.fast.excess import Excess, Group

# An underflow loses under 2**-1022, and counts for at most 2**n sets. That must stay negligible.
_MAX_POINTS = 800


def steps(excess: Excess) -> int:
    products = 2 * (excess.points - len(excess.groups)) + 2 * excess.choices
    return 40 + 20 * len(excess.groups) + products * (5 + excess.terms**2 // 4000)


def failure_between(excess: Excess, m: int) -> tuple[Fraction, Fraction]:
    """Rationals below and above the failure probability."""
    if excess.points > _MAX_POINTS:
        return Fraction(0), Fraction(1)
    T = excess.terms
    series = [_series(group, excess.total, m, T) for group in excess.groups]
    close = 0.0
    for copies, over, under, shift, stop in excess.products(
        series, lambda a, b: np.convolve(a, b)[:T], np.ones(1)
    ):
        start, stop = max(0, -shift), min(stop, len(over), len(under) - shift)
        if start < stop:
            close += copies * float(over[start:stop] @ under[start + shift : stop + shift])
    failure = 1 - Fraction(close / _poisson(m, 1, m))
    # For each point: 3T + 3 roundings in its series, and T + 1 in a product. Then the final sums.
    roundings = 4 * (T + 1) * excess.points + T + excess.choices + 8
    error = Fraction(roundings, 2**52)  # twice the first-order bound covers the higher orders
    return failure - error, failure + error


def _series(group: Group, total: int, m: int, T: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """The Poisson probabilities of the counts above the floor, and of those up to it."""
    f, mean = group.floor, m * group.weight / total
    at_floor = _poisson(m * group.weight, total, f)
    up = mean / np.arange(f + 1, f + T + 1)
    down = np.concatenate([[1.0], np.arange(f, max(0, f - T + 1), -1) / mean])
    return at_floor * up.cumprod(), at_floor * down.cumprod()


def _poisson(top: int, bottom: int, count: int) -> float:
    """Pr[Poisson(top / bottom) = count], within two roundings."""
    with ctx.workprec(128):
        mean = arb(top) / bottom
        ball = (-mean).exp() * mean**count / arb.fac_ui(count)
        assert ball.rel_accuracy_bits() > 60
        return float(ball)
