from fractions import Fraction

import pytest
from hypothesis import Phase, find, given, settings

import shatterproof as sp
from shatterproof import strategies as st

SEARCH = settings(max_examples=3000, derandomize=True, database=None)
EPS = Fraction(1, 10)


@given(st.classes())
def test_a_plain_given_test(H):
    assert 2 ** sp.vc(H) <= len(H)


def is_maximum(H, n, d):
    return sp.points(H) >= n and len(H) == sp.sauer_bound(sp.points(H), d) and sp.vc(H) == d


@pytest.mark.parametrize(
    ("strategy", "shape"),
    [
        (st.classes(), lambda H: is_maximum(H, 10, 3)),
        (st.classes(), lambda H: sp.points(H) >= 9 and H == sp.intervals(sp.points(H))),
        (st.classes(), lambda H: sp.points(H) >= 9 and H == sp.thresholds(sp.points(H))),
        (st.classes(), lambda H: len(H) == 1024),
        (st.classes(), lambda H: len(H) == 1 and sp.points(H) >= 8),
        (st.classes(), lambda H: len(H) == 3 and sp.vc(sp.dual(H)) == 3),
        (st.function_sets(signed=True), lambda F: min(map(min, F.rows)) < 0),
        (st.distributions(), lambda D: 0 in D.masses and sp.points(D) > 4),
        (st.distributions(), lambda D: Fraction(9, 10) < max(D.masses) < 1),
        (st.distributions(near=EPS), lambda D: EPS in D.masses and len(set(D.masses)) > 1),
        (st.distributions(near=EPS), lambda D: EPS + Fraction(1, 1000) in D.masses),
        (st.samples(), lambda S: len(set(S)) < len(S) > 8),
        (st.sample_sizes(), lambda m: m >= 30),
        (st.epsilons(), lambda eps: eps < Fraction(1, 50)),
    ],
)
def test_rare_shapes_are_reached(strategy, shape):
    assert shape(find(strategy, shape, settings=settings(SEARCH, phases=[Phase.generate])))


@pytest.mark.parametrize(
    ("strategy", "condition", "smallest"),
    [
        (st.classes(), lambda H: True, sp.Class(["0"])),
        (st.classes(), lambda H: sp.vc(H) >= 2, sp.cube(2)),
        (st.classes(), lambda H: sp.vc(H) >= 5, sp.cube(5)),
        (st.function_sets(), lambda F: True, sp.Functions([[0]])),
        (st.distributions(), lambda D: max(D.masses) < 1, sp.uniform(2)),
        (st.samples(), lambda S: len(S) >= 2, sp.Sample([1, 1], 1)),
        (st.subsets(points=4), lambda A: len(A) >= 1, {1}),
        (st.sample_sizes(), lambda m: True, 0),
        (st.deltas(), lambda delta: True, Fraction(1, 2)),
    ],
)
def test_shrinking_ends_at_the_smallest_case(strategy, condition, smallest):
    assert find(strategy, condition, settings=SEARCH) == smallest


def test_arguments_are_checked_early():
    with pytest.raises(sp.InputError, match="from 1 to 64"):
        st.classes(points=0)
