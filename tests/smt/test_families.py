from itertools import product

import pytest

import shatterproof as sp
from shatterproof.smt.families import dimensions
from shatterproof.smt.polynomials import dimension_bound


@pytest.mark.parametrize(
    ("family", "d", "cites"),
    [
        (sp.real_thresholds, 1, False),
        (sp.real_intervals, 2, False),
        (sp.real_signed_intervals, 3, False),
        (sp.real_interval_unions(2), 4, False),
        (sp.real_rectangles, 4, False),
        (sp.half_planes, 3, True),
        (sp.discs, 3, True),
        (sp.family("x", "a", "a <= x <= a + 1 or x >= a + 2"), 3, False),
        (sp.family("x, y", "a, b, s", "a <= x <= a + s and b <= y <= b + s"), 3, False),
        (sp.family("x, y, z", "a, b, c", "x <= a and y <= b and z <= c"), 3, False),
        (sp.family("x, y, z", "a, b, c, d", "a*x + b*y + c*z >= d"), 4, True),
        (sp.family("x", "a", "x > 0"), 0, False),
        (sp.family("x", "a", "1/(x - a) > 0"), 1, False),
    ],
)
def test_dimension_in_both_directions(family, d, cites):
    *_, found = dimensions(family)
    assert (found.vc, found.decided, bool(found.assumes)) == (d, True, cites)
    points, hypotheses = found.shattering.points, found.shattering.hypotheses
    for labels in product((False, True), repeat=d):
        assert tuple(family.holds(x, hypotheses[labels]) for x in points) == labels


def test_an_undecided_upper_bound_is_not_claimed():
    wedges = sp.family("x, y", "a, b, c, d", "y <= a*x + b and y <= c*x + d")
    *_, found = dimensions(wedges, 500_000)
    assert found.vc >= 2
    assert not found.decided


@pytest.mark.parametrize(
    ("member", "bound"),
    [
        ("a*x + a*y >= b", 2),
        ("a*x**2 + b*x*y/2 > -c", 3),
        ("x > y", 0),
        ("x/a > b", None),
        ("abs(x) > a", None),
    ],
)
def test_the_bound_by_linear_dependence(member, bound):
    assert dimension_bound(sp.family("x, y", "a, b, c", member).member, ("x", "y")) == bound


def test_growth_over_the_reals():
    assert [sp.growth(sp.real_signed_intervals, m) for m in range(6)] == [1, 2, 4, 8, 14, 22]


def test_a_verdict_lists_the_cited_bound():
    assert "Dudley" in sp.check("vc(half_planes) == 3").assumes[0]
    assert sp.check("vc(real_intervals) == 2").assumes == ()
