"""Values that were worked out apart from this code, by brute force or from a closed form."""

import json
from pathlib import Path

import pytest

from shatterproof import family
from shatterproof.checking.user_claims import evaluate
from shatterproof.display.json import value

KNOWN = json.loads(Path(__file__).with_name("known_values.json").read_text())
INTERVAL_AND_RAY = family("x", "a", "a <= x <= a + 1 or x >= a + 2")


@pytest.mark.parametrize("known", KNOWN, ids=[known["id"] for known in KNOWN])
def test_known_value(known):
    names = {name: evaluate(text, {}).value for name, text in known["let"].items()}
    found = evaluate(known["expression"], {**names, "interval_and_ray": INTERVAL_AND_RAY})
    assert value(found.value, found.sort, found.domain) == known["value"]
