from fractions import Fraction
from itertools import combinations_with_replacement
from math import factorial, prod

import pytest

from shatterproof.fast.excess import Excess
from shatterproof.fast.expectations import rep_failure
from shatterproof.fast.histogram import histogram_failure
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


def test_known_values():
    assert histogram_failure(COIN, 10, Fraction(3, 10)) == Fraction(11, 512)
    assert round(histogram_failure(TEN, 294, TENTH) * 10**10) == 477905356
    passing = [m for m in range(1, 200) if histogram_failure(COIN, m, TENTH) <= Fraction(1, 100)]
    assert (passing[0], max(set(range(200)).difference(passing)) + 1) == (155, 169)


def test_what_has_no_value():
    with pytest.raises(Undefined):
        histogram_failure(COIN, 0, TENTH)
