from fractions import Fraction
from itertools import combinations_with_replacement
from math import factorial, prod

import pytest

from shatterproof.fast.excess import Excess
from shatterproof.fast.expectations import rep_failure
from shatterproof.fast.histogram import histogram_failure, histogram_sample_sizes
from shatterproof.fast.histogram_floats import failure_between
from shatterproof.values.domain import numbered
from shatterproof.values.errors import Undefined
from shatterproof.values.structures import Dist, Functions

COIN, TEN = Dist(["1/2"] * 2), Dist(["1/10"] * 10)
TENTH = Fraction(1, 10)


def distances(D, m):
    """The distance and the probability of each histogram."""
    for S in combinations_with_replacement(D, m):
        counts = [S.count(x) for x in D]
        tv = sum(abs(Fraction(c, m) - p) for c, p in zip(counts, D.masses, strict=True)) / 2
        yield tv, factorial(m) // prod(map(factorial, counts)) * prod(map(D.at, S))


def test_matches_the_definition(draw):
    for _ in range(200):
        D = draw.dist(numbered(n := draw.randint(1, 5)))
        outcomes = list(distances(D, m := draw.randint(1, 30 // n)))
        for eps in draw.eps(D, m), draw.choice(outcomes)[0], 0:
            assert histogram_failure(D, m, eps) == sum(p for tv, p in outcomes if tv > eps)


def test_the_distance_is_rep_of_all_events():
    D, events = Dist(["1/2", "1/3", "1/6"]), Functions(["100", "010", "001"])
    assert histogram_failure(D, 200, TENTH) == rep_failure(D, events, 200, TENTH)


def test_float_bounds_hold_and_are_tight(draw):
    extreme = Dist.from_weights(numbered(3), [1, 10**400, 10**400])
    for D in [extreme, TEN, *(draw.dist(numbered(draw.randint(2, 6))) for _ in range(60))]:
        m, eps = draw.randint(1, 80), Fraction(draw.randint(1, 12), 40)
        low, high = failure_between(Excess.of(D, m, eps), m)
        assert low <= histogram_failure(D, m, eps) <= high < low + Fraction(1, 10**11)


def test_sample_sizes_match_a_plain_scan_even_at_a_tie(draw):
    for _ in range(12):
        D, eps = draw.dist(numbered(draw.randint(2, 3))), Fraction(draw.randint(3, 5), 12)
        failures = {m: histogram_failure(D, m, eps) for m in range(1, 120)}
        tie = max(failures[draw.randint(3, 12)], Fraction(1, 1000))
        for delta in tie, tie - Fraction(1, 10**30):
            failing = [m for m, failure in failures.items() if failure > delta]
            first = min(failures.keys() - failing)
            assert histogram_sample_sizes(D, eps, delta) == (first, max(failing, default=0) + 1)


def test_known_values():
    assert histogram_failure(COIN, 10, Fraction(3, 10)) == Fraction(11, 512)
    assert round(histogram_failure(TEN, 294, TENTH) * 10**10) == 477905356
    assert histogram_sample_sizes(COIN, TENTH, Fraction(1, 100)) == (155, 169)
    assert histogram_sample_sizes(TEN, TENTH, Fraction(1, 20)) == (290, 294)


def test_what_has_no_value():
    with pytest.raises(Undefined):
        histogram_failure(COIN, 0, TENTH)
    with pytest.raises(Undefined):
        histogram_sample_sizes(COIN, 0, TENTH)
    with pytest.raises(Undefined):
        histogram_sample_sizes(COIN, TENTH, 0)
