"""How often the histogram of m draws is far from its distribution in total variation."""

from math import factorial, perm, prod
from operator import mul

from shatterproof.fast.arithmetic import floor_times, quotient, require_draws, reserve, sample_bits
from shatterproof.fast.excess import Excess, Group
from shatterproof.fast.tallies import binomial_row
from shatterproof.values.forms import Ratio
from shatterproof.values.structures import Dist
from shatterproof.values.work import announce, spend

_ON, _REDUCE = "the histogram's failure probability", "m or the number of different masses"


def histogram_failure(D: Dist, m: int, eps: Ratio) -> Ratio:
    """Pr[tv(histogram, D) > eps]."""
    require_draws(m, 1, "the histogram")
    spend(3 + len(D.weights) // 4, _ON, _REDUCE)
    if eps < 0:
        return 1
    if _never_fails(D, eps):
        return 0
    bits, weights = sample_bits(D.total, m), [w for w in D.weights if w]
    samples = D.total**m
    if len(weights) == 2:  # a coin: the distance is that of one count from its mean
        spend(5 + m * (800 + bits) // 3000 + m * bits * D.total.bit_length() // 300_000, _ON, "m")
        mean, allowed = m * weights[0], floor_times(eps, m * D.total)
        counts = enumerate(binomial_row(m, *weights))
        return quotient(
            sum(ways for c, ways in counts if abs(c * D.total - mean) > allowed), samples
        )
    excess = Excess.of(D, m, eps)
    _charge(excess, m)
    return quotient(samples - _close_samples(excess, m), samples)


def _never_fails(D: Dist, eps: Ratio) -> bool:
    """The farthest histogram has every draw on the lightest point."""
    return floor_times(eps, D.total) >= D.total - min(w for w in D.weights if w)


def _close_samples(excess: Excess, m: int) -> int:
    """The total weight of the samples whose histogram is close."""
    from flint import fmpz, fmpz_poly

    T, groups = excess.terms, excess.groups
    series = [
        (fmpz_poly(over), fmpz_poly(under)) for over, under in (_series(g, T) for g in groups)
    ]
    total = fmpz(0)
    products = excess.products(series, lambda a, b: a.mul_low(b, T), fmpz_poly([1]))
    for done, (copies, over, under, shift, stop) in enumerate(products, 1):
        if done % 256 == 0:
            announce(f"{done:,} of at most {excess.choices:,} sets of overdrawn points done")
        start = max(0, -shift)
        total += copies * sum(map(mul, over.coeffs()[start:stop], under.coeffs()[start + shift :]))
    top = prod(g.weight ** (max(0, g.floor - T) * g.size) for g in groups) * factorial(m)
    return int(total * top // prod(factorial(g.floor + T) ** g.size for g in groups))


def _series(group: Group, T: int) -> tuple[list[int], list[int]]:
    """The weights w**c / c! above the floor and up to it, times (f + T)! / w**max(0, f - T)."""
    w, f = group.weight, group.floor
    over = [w ** min(f, T) * perm(f + T, T)]
    under = over.copy()
    for c in range(f + 1, f + T + 1):
        over.append(over[-1] * w // c)
    for c in range(f, max(0, f - T + 1), -1):
        under.append(under[-1] * c // w)
    return over[1:], under


def _charge(excess: Excess, m: int) -> None:
    T, n = excess.terms, excess.points
    bits = sum(g.size * T * ((g.floor + T) * g.weight).bit_length() for g in excess.groups)
    size = T * (bits // 2 + 64)  # of a typical product
    partial, complete = excess.branches()
    products = n - len(excess.groups) + partial
    steps = (
        15
        + len(excess.groups) * (8 + T + T * bits // (3000 * n))
        + products * (3 + size * size.bit_length() // 6000)
        + complete * (3 + T // 2 + size * bits.bit_length() // 20_000)
        + m * m // 2000
    )
    reserve(size * (2 * n + 20) // 8, _ON, _REDUCE)
    spend(steps, _ON, _REDUCE)
