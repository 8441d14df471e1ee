"""Exact means and tails, over S ~ D^m, of Rep and of the Rademacher complexity."""

from collections.abc import Sequence
from operator import mul

from shatterproof.fast.arithmetic import (
    Vector,
    floor_times,
    merged,
    quotient,
    require_draws,
    whole,
    with_negatives,
)
from shatterproof.fast.rademacher import centred, signed_columns
from shatterproof.fast.tallies import Score
from shatterproof.fast.tally_sums import total_score
from shatterproof.values.forms import Ratio
from shatterproof.values.structures import Dist, Functions
from shatterproof.values.work import spend


def mean_rademacher(F: Functions, D: Dist, m: int) -> Ratio:
    rows, scale = whole(F.rows)
    return _mean_signed_maximum(centred(rows), scale, D, m)


def mean_rademacher_abs(F: Functions, D: Dist, m: int) -> Ratio:
    rows, scale = whole(F.rows)
    return _mean_signed_maximum(with_negatives(rows), scale, D, m)


def _mean_signed_maximum(rows: Sequence[Vector], scale: int, D: Dist, m: int) -> Ratio:
    require_draws(m, 1, "the Rademacher complexity")
    spend(12, "the Rademacher complexity")
    rows, weights = _table(signed_columns(rows, D.weights))
    if len(rows) == 1:
        return 0
    total = total_score(weights, m, Score(rows), signed=True)
    return quotient(total, scale * m * (2 * D.total) ** m)


def mean_rep(D: Dist, F: Functions, m: int) -> Ratio:
    """The mean of the largest |L_D(f) - L_S(f)|."""
    return _mean(*_gaps(D, F, m, both_sides=True), m)


def mean_rep_one_sided(D: Dist, F: Functions, m: int) -> Ratio:
    """The mean of the largest L_D(f) - L_S(f)."""
    return _mean(*_gaps(D, F, m, both_sides=False), m)


def rep_failure(D: Dist, F: Functions, m: int, eps: Ratio) -> Ratio:
    """Pr[Rep > eps]."""
    rows, weights, scale = _gaps(D, F, m, both_sides=True)
    return _tail(rows, weights, m, floor_times(eps, scale))


def rep_reaches(D: Dist, F: Functions, m: int, eps: Ratio) -> Ratio:
    """Pr[Rep >= eps]."""
    rows, weights, scale = _gaps(D, F, m, both_sides=True)
    return _tail(rows, weights, m, -floor_times(-eps, scale) - 1)


def _gaps(D: Dist, F: Functions, m: int, both_sides: bool) -> tuple[list[Vector], list[int], int]:
    """Rows, weights and a scale, such that row · tally = scale × (L_D(f) - L_S(f))."""
    require_draws(m, 1, "Rep")
    rows, scale = whole(F.rows)
    spend(6 + len(rows) * (6 + len(D.weights)) // 4, "Rep", "the number of functions")
    means = [sum(map(mul, row, D.weights)) for row in rows]
    gaps = [tuple([mean - D.total * v for v in row]) for mean, row in zip(means, rows, strict=True)]
    if both_sides:
        gaps = with_negatives(gaps)
    return *_table(merged(zip(*gaps, strict=True), D.weights)), scale * D.total * m


def _table(columns: dict[Vector, int]) -> tuple[list[Vector], list[int]]:
    """The distinct rows, and the weights of the columns."""
    return list(set(zip(*columns, strict=True))), list(columns.values())


def _mean(rows: list[Vector], weights: list[int], scale: int, m: int) -> Ratio:
    if len(rows) == 1:  # L_S(f) has mean L_D(f)
        return 0
    return quotient(total_score(weights, m, Score(rows)), scale * sum(weights) ** m)


def _tail(rows: list[Vector], weights: list[int], m: int, threshold: int) -> Ratio:
    if threshold < 0:
        return 1
    if threshold >= m * max(map(max, rows)):
        return 0
    return quotient(total_score(weights, m, Score(rows, (), threshold)), sum(weights) ** m)
