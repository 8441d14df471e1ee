import re

import pytest
import typer

from shatterproof import check
from shatterproof.cli import options
from shatterproof.display.terminal.layout import wrapped
from shatterproof.display.terminal.verdicts import details, rows
from shatterproof.display.words.verdicts import evidence_summary


@pytest.fixture
def coloured(monkeypatch):
    """The words that a terminal would colour in some lines."""

    def words(lines):
        printed = []
        monkeypatch.setattr(typer, "echo", printed.append)
        options.show(lines)
        assert [re.sub(r"\x1b\[\d+m", "", line) for line in printed] == lines
        return re.findall(r"\x1b\[\d+m(\w+)\x1b", "".join(printed))

    return words


def test_a_verdict_is_coloured_and_the_same_word_in_a_sentence_is_not(coloured):
    result = check("m < 3", engines=["enumeration"])
    assert coloured(rows(result)) == ["refuted"]
    assert coloured(details(result.clauses[0])) == ["refuted", "refuted"]
    assert coloured(wrapped("unknown words are not verdicts")) == []


def test_an_undefined_claim_names_a_case_only_if_it_has_variables():
    assert evidence_summary(check("1/0 > 0").clauses[0]) == "undefined: division by zero"
    assert evidence_summary(check("1/m > 0").clauses[0]).startswith("undefined at m = 0: ")


@pytest.mark.parametrize(("claim", "is_advised"), [("D(2) >= 0", True), ("1/D(x) > 0", False)])
def test_more_points_are_advised_only_where_one_is_missing(claim, is_advised):
    text = " ".join(" ".join(details(check(claim).clauses[0])).split())
    assert "Exclude such cases" in text
    assert ("points(D) >= 2" in text) == is_advised


@pytest.mark.parametrize(
    "arguments",
    [
        ["--point", "x", "--parameters", "a", "--member", "a*x*x >= 0"],
        ["--point", "x", "--parameters", "a", "--member", "x > x + a*a"],
        ["cube(1)", "--growth", "3"],
    ],
)
def test_one_thing_is_not_counted_in_the_plural(command, arguments):
    assert not re.search(r"\b1 (real )?(point|function)s|\(s\)", command("vc", *arguments).out)
