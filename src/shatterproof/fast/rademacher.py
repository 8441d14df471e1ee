"""Empirical Rademacher complexity.

The c signs on a point that was drawn c times matter only through their sum, which has c + 1 values.
"""

from collections.abc import Sequence
from math import prod
from operator import mul

from shatterproof.fast.arithmetic import (
    Vector,
    merged,
    quotient,
    require_draws,
    sample_bits,
    whole,
    with_negatives,
)
from shatterproof.fast.signs import ON, REDUCE, sign_ways, signed_sums
from shatterproof.values.forms import Ratio
from shatterproof.values.structures import Functions, Sample
from shatterproof.values.work import spend


def rademacher(F: Functions, S: Sample) -> Ratio:
    """The mean over signs σ of the largest (1/m) Σ σᵢ f(zᵢ)."""
    rows, scale = whole(F.rows)
    return _complexity(centred(rows), scale, S)


def rademacher_abs(F: Functions, S: Sample) -> Ratio:
    """The same with the absolute value of the sum."""
    rows, scale = whole(F.rows)
    return _complexity(with_negatives(rows), scale, S)


def centred(rows: Sequence[Vector]) -> list[Vector]:
    """The rows less the first. Signs have mean 0, so this changes nothing, but columns vanish."""
    return [tuple([v - u for u, v in zip(rows[0], row, strict=True)]) for row in rows]


def signed_columns(rows: Sequence[Vector], weights: Sequence[int]) -> dict[Vector, int]:
    """The weight of each column, where a column and its negative are one, as signs are fair."""
    spend(3 + len(rows) * (3 + len(weights)) // 6, ON, "the number of functions")
    columns = (max(c, tuple([-v for v in c])) for c in zip(*rows, strict=True))
    return merged(columns, weights)


def _complexity(rows: Sequence[Vector], scale: int, S: Sample) -> Ratio:
    require_draws(len(S), 1, ON)
    spend(10 + len(S) * len(S.domain) // 60, ON, "the size of the sample")
    drawn = {c: count for c, count in signed_columns(rows, S.counts).items() if any(c)}
    if not drawn:
        return 0
    columns = sorted(drawn, key=drawn.__getitem__)
    counts = [drawn[column] for column in columns]
    sample_bits(2, sum(counts))
    total = _sum_of_maxima(list(set(zip(*columns, strict=True))), counts)
    return quotient(total, scale * len(S) << sum(counts))


def _sum_of_maxima(rows: list[Vector], counts: list[int]) -> int:
    """The sum over all signs of the largest signed sum of a row."""
    size = prod(c + 1 for c in counts)
    if size * (len(rows) + 2) > 1500:
        from shatterproof.fast.sign_tables import sum_of_maxima

        return sum_of_maxima(rows, counts)
    spend(size * (len(rows) + 2) // 7 + len(rows) * len(counts) // 2, ON, REDUCE)
    sums = [signed_sums(row, counts) for row in rows]
    return sum(map(mul, sign_ways(counts), map(max, zip(*sums, strict=True))))
