from fractions import Fraction
from math import comb

import pytest

from shatterproof.fast.expectations import (
    mean_rademacher,
    mean_rademacher_abs,
    mean_rep,
    mean_rep_one_sided,
    rep_failure,
    rep_reaches,
)
from shatterproof.fast.rademacher import rademacher, rademacher_abs
from shatterproof.fast.tallies import Score, Tallies, tally_count
from shatterproof.fast.tally_blocks import total_in_blocks
from shatterproof.values.errors import Undefined
from shatterproof.values.structures import Dist, Functions, Sample


def instances(draw, rounds):
    for _ in range(rounds):
        F = draw.functions(n := draw.randint(1, 5), 6)
        yield F, draw.dist(F.domain), draw.randint(1, 3 if n > 3 else 4)


def test_rep_matches_the_definition(draw, samples):
    for F, D, m in instances(draw, 100):
        means = {f: sum(D.at(x) * f(x) for x in D) for f in F}
        gaps = [
            ([mean - Fraction(sum(map(f, S)), m) for f, mean in means.items()], p)
            for S, p in samples(D, m)
        ]
        reps = [(max(map(abs, gap)), p) for gap, p in gaps]
        assert mean_rep(D, F, m) == sum(p * rep for rep, p in reps)
        assert mean_rep_one_sided(D, F, m) == sum(p * max(gap) for gap, p in gaps)
        for eps in (draw.eps(D, m), draw.choice(reps)[0], max(reps)[0], 0):
            assert rep_failure(D, F, m, eps) == sum(p for rep, p in reps if rep > eps)
            assert rep_reaches(D, F, m, eps) == sum(p for rep, p in reps if rep >= eps)


def test_mean_complexity_matches_the_definition(draw, samples):
    for F, D, m in instances(draw, 100):
        for mean, one in (mean_rademacher, rademacher), (mean_rademacher_abs, rademacher_abs):
            assert mean(F, D, m) == sum(p * one(F, Sample(S, F.domain)) for S, p in samples(D, m))


@pytest.mark.parametrize("signed", [False, True])
@pytest.mark.parametrize("top", [1, 10, 21, 2**12, 2**28, 2**60, 2**62, 2**70])
def test_blocks_agree_with_python_integers_at_every_width(draw, top, signed):
    for n, m in (2, 6), (3, 6), (5, 3), (6, 4):
        weights = draw.choices([1, 3, 2**40], k=n)
        rows = [(top,) * n, *(tuple(draw.choices([-top, 0, top], k=n)) for _ in range(3))]
        tallies = Tallies(weights, signed).of(m)
        assert len(tallies) == tally_count(n, m, signed)
        assert sum(tallies.values()) == (sum(weights) << signed) ** m
        for score in Score(rows), Score(rows, [(-top,) * n]), Score(rows[1:2], rows[2:], -1):
            expected = sum(ways * score(tally) for tally, ways in tallies.items())
            assert total_in_blocks(weights, m, score, signed, 0) == expected


def test_one_function_on_ten_points_is_a_coin():
    D, F, m = Dist(["1/10"] * 10), Functions(["1110000000"]), 2000
    far = sum(comb(m, k) * 3**k * 7 ** (m - k) for k in range(m + 1) if abs(k - 600) > 40)
    assert rep_failure(D, F, m, Fraction(1, 50)) == Fraction(far, 10**m)


def test_known_values():
    F = Functions([[0, "1/2", 1], [1, "1/3", 0], ["1/4", 1, "1/4"]])
    D = Dist(["1/2", "1/3", "1/6"])
    assert mean_rep(D, F, 3) == Fraction(679, 2592)
    assert mean_rep_one_sided(D, F, 3) == Fraction(61, 288)
    assert mean_rademacher(F, D, 3) == Fraction(199, 864)
    assert mean_rademacher_abs(F, D, 3) == Fraction(35, 72)


def test_no_draws_give_no_value():
    D, F = Dist([1]), Functions(["1"])
    with pytest.raises(Undefined):
        mean_rep(D, F, 0)
    with pytest.raises(Undefined):
        mean_rademacher(F, D, 0)
