"""The lesson's exercises have the answers that it gives."""

import re
from pathlib import Path

import pytest

from shatterproof import check, evaluate

ROOT = Path(__file__).parents[2]
LESSON = (ROOT / "docs" / "falsification.md").read_text(encoding="utf-8")
CLAIMS = dict(re.findall(r"^(\d+)\. `(.*)`$", LESSON, re.MULTILINE))
ANSWERS = re.findall(r"^\| (\d+) \| (True|False) \| .* \|(.*)\|$", LESSON, re.MULTILINE)


def test_there_are_ten_exercises_and_ten_answers():
    assert list(CLAIMS) == [number for number, _, _ in ANSWERS] == list(map(str, range(1, 11)))


@pytest.mark.parametrize(("number", "answer", "witness"), ANSWERS, ids=[row[0] for row in ANSWERS])
def test_exercise(number, answer, witness):
    verdict = check(CLAIMS[number], effort="quick").verdict
    if answer == "True":
        assert verdict in ("proved", "exhausted")
    else:
        values = {name: evaluate(text) for name, text in re.findall(r"`(\w+)=(.*?)`", witness)}
        assert (verdict, evaluate(CLAIMS[number], **values)) == ("refuted", False)


def test_the_proof_that_is_shown_is_the_one_that_is_run():
    assert (ROOT / "examples/lesson/union-slip.proof").read_text().partition("\n")[2] in LESSON
