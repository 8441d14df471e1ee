import pickle
from collections import Counter
from fractions import Fraction

import pytest

from shatterproof import Class, Dist, Functions, InputError, Sample, Undefined, evaluate
from shatterproof.shapes.dice import Dice, DrawContext
from shatterproof.sorts import RANGES
from shatterproof.values.domain import Domain, numbered
from shatterproof.values.draws import Reliance, Samples
from shatterproof.values.errors import OutOfReach
from shatterproof.values.spelling import spell
from shatterproof.values.work import metered, spend

NAMED = Domain(["b", 'say "a"', 7])


@pytest.mark.parametrize("range_", RANGES)
@pytest.mark.parametrize("domain", [numbered(3), NAMED, numbered(70)], ids=["3", "named", "70"])
def test_a_value_is_read_back_from_its_spelling(range_, domain):
    dice = Dice.seeded(0)
    for _ in range(3 if len(domain) > 9 else 20):
        value = RANGES[range_].draw(DrawContext(dice, domain))
        assert pickle.loads(pickle.dumps(value)) == value
        if len(spell(value)) < 20_000:
            assert evaluate(spell(value)) == value


def test_the_three_ways_to_write_a_class_agree():
    H = Class([{1}, {1, 2}, {1}], 3)
    assert H == Class(["100", "110"]) == Class([[1, 1, 0], [1, 0, 0]])
    assert H != Class([{1}, {1, 2}])
    assert (len(H), frozenset({1, 2}) in H, H <= H | Class(["001"]), H < H) == (
        2,
        True,
        True,
        False,
    )


def test_the_order_of_the_points_does_not_matter():
    assert Class(["10"], ["a", "b"]) == Class(["01"], ["b", "a"])
    assert Dist({"a": 1, "b": 0}) == Dist({"b": 0, "a": 1})
    assert Functions([[1, 2]], "ab").over(Domain("ba")).rows == ((2, 1),)


@pytest.mark.parametrize(
    ("make", "error", "words"),
    [
        (lambda: Class([]), Undefined, "empty"),
        (lambda: Class(["01", "1"]), InputError, "1 entries"),
        (lambda: Class([[0, 2]]), InputError, "0 and 1"),
        (lambda: Class([{4}], 3), InputError, "not a point"),
        (lambda: Class(["0"]) | Class(["00"]), InputError, "two domains"),
        (lambda: Dist([Fraction(1, 2)]), Undefined, "sum to 1"),
        (lambda: Dist([2, -1]), Undefined, "negative"),
        (lambda: Dist([0.5, 0.5]), InputError, "float"),
        (lambda: Sample([3], 2), InputError, "not a point"),
    ],
)
def test_bad_values(make, error, words):
    with pytest.raises(error, match=words):
        make()


@pytest.mark.parametrize("m", range(8))
@pytest.mark.parametrize(
    ("reliance", "seen"),
    [(Reliance.COUNTS, lambda S: S.counts), (Reliance.SUPPORT, frozenset)],
)
def test_coarser_listings_weigh_what_the_sequences_weigh(m, reliance, seen):
    def masses(level):
        weighted, total = Samples(Dist(["1/6", "0", "1/3", "1/2"]), m).weighted(level)
        found = Counter()
        for S, weight in weighted:
            found[seen(S)] += Fraction(weight, total)
        return found

    assert masses(reliance) == masses(Reliance.ORDER)
    assert masses(reliance).total() == 1


def test_an_inner_budget_is_capped_by_the_outer_and_charged_to_it():
    with metered(100) as outer:
        spend(30)
        with metered(1000), pytest.raises(OutOfReach, match="reduce m"):
            spend(70)
            spend(1, reduce="m")
        assert outer.used == 100
