"""Telling which of two points is the heavier: a majority vote is the best that can be done."""

from fractions import Fraction
from math import comb, floor

from shatterproof.fast.distributions import binomial
from shatterproof.values.errors import Undefined
from shatterproof.values.numbers import Number, divide, exact
from shatterproof.values.work import spend


def majority_error(p: int | Fraction, m: int) -> Number:
    flips = binomial(m, p)
    return divide(sum(map(min, flips.weights, reversed(flips.weights))), 2 * flips.total)


def ordering_failure(k: int, gamma: int | Fraction, m: int, most: int | Fraction) -> Number:
    """Given how many draws each pair gets, the votes go wrong independently."""
    if k == 0 or (m > 0 and most < k and not -1 <= gamma <= 1):
        raise Undefined("there is no such distribution of pairs")
    p, allowed = Fraction(1 + gamma, 2), floor(most)
    if not 0 <= allowed < k:
        return int(allowed < 0)
    if k == 1:
        return majority_error(p, m)
    bits = m * p.denominator.bit_length()
    spend(k * (allowed + 1) * (m + 1) ** 2 * (2 + bits // 400), "the votes of the pairs", "k or m")
    unit = 2 * p.denominator**m  # every vote's error is a whole number of 1/unit
    wrong = [int(majority_error(p, c) * unit) for c in range(m + 1)]
    # ways[w][c]: the weight of c draws in the pairs so far, of which w are voted wrongly.
    ways = [[int(w == c == 0) for c in range(m + 1)] for w in range(allowed + 1)]
    for _ in range(k):
        ways = [
            [
                sum(
                    comb(c, j)
                    * (ways[w][c - j] * (unit - wrong[j]) + (w and ways[w - 1][c - j] * wrong[j]))
                    for j in range(c + 1)
                )
                for c in range(m + 1)
            ]
            for w in range(allowed + 1)
        ]
    return exact(1 - Fraction(sum(row[m] for row in ways), k**m * unit**k))
