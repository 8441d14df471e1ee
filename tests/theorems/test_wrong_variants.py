import pytest

from shatterproof import check
from shatterproof.theorems import collection

# The fewest points, and then the least m, at which each variant fails.
SMALLEST = {
    "log-strict": (1, None), "log-converse": (3, None), "all-sets-shattered": (2, None),
    "sauer-short-sum": (1, 1), "sauer-power": (1, 1), "sauer-small-m": (2, 1),
    "pajor-equality": (2, None), "union-sum": (1, None), "two-fold-union": (5, None),
    "teaching-set": (5, None), "dual-equal": (1, None), "ldim-equal": (3, None),
    "threshold-one-strip": (2, 1), "markov-three-quarters": (2, None), "lemma-10-no-two": (2, 1),
    "lemma-10-with-zero": (2, 1), "rademacher-union": (1, 1), "rademacher-max": (1, 1),
    "contraction-abs": (1, 1), "massart-no-two": (1, 1), "tv-one-point": (4, None),
    "hoeffding-no-two": (0, 1), "hoeffding-2-5": (0, 1), "histogram-no-n": (3, 1),
    "failure-monotone": (2, 1), "uniform-worst": (2, 1),
}  # fmt: skip
WRONG = {statement.id.removeprefix("wrong-"): statement for statement in collection("wrong")}


@pytest.mark.parametrize("name", SMALLEST)
def test_search_finds_a_smallest_witness(name):
    assert not WRONG[name].given
    witness = check(WRONG[name], effort="standard").witness
    m = len(witness.values["S"]) if "S" in witness.values else witness.values.get("m")
    assert (len(witness.domain or ()), m) == SMALLEST[name]


@pytest.mark.parametrize("name", sorted(WRONG.keys() - SMALLEST.keys()))
def test_a_stored_witness_is_replayed_and_labelled(name):
    result = check(WRONG[name], engines=["z3"])
    assert (result.verdict, result.witness.given) == ("refuted", True)
