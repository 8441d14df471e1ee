"""`constant`, claims with O(), and headlines that carry their scope."""

from fractions import Fraction
from xml.etree import ElementTree

import pytest

from shatterproof import check, claim, evaluate
from shatterproof.checking.rates import clause_of
from shatterproof.engines import Budget
from shatterproof.engines.scaling.constants import best_constant
from shatterproof.theorems import collection
from shatterproof.theorems.rates import RATES
from shatterproof.values.numbers import compare

DEVIATION = "E(abs(X/m - p) for X in binomial(m, p))"
SQUARES = "sum(i**2 for i in range(1, n + 1))"


@pytest.fixture
def constant(command):
    return lambda *args: command("constant", *args, "--effort", "quick")


def test_the_right_rate_levels_off(constant):
    found = constant(f"{DEVIATION} <= c/sqrt(m)", "--given", "m >= 1", "--find", "c", "--json").json
    assert (found["value"], found["trend"]) == ("1/2", "levels off")
    assert found["witness"] == {"m": 1, "p": "1/2"}


def test_a_wrong_rate_grows_at_the_power_that_is_missing(constant):
    found = constant(f"{DEVIATION} <= c/m", "--given", "m >= 1", "--json").json
    assert (found["trend"], found["along"]) == ("grows", "m")
    assert found["power"] == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize(
    ("args", "value", "at_least"),
    [
        ([f"{SQUARES} <= C*n**3", "--find", "C"], 1, True),
        (["c*n <= n**2 + 3*n"], 4, False),
        (["n + c <= c*(n + 1)"], 1, True),  # it cannot be solved for
        (["n**2 >= 100", "--given", "n >= c"], 9, True),
    ],
)
def test_a_constant_may_stand_anywhere(constant, args, value, at_least):
    found = constant(*args, "--json").json
    assert (Fraction(found["value"]), found["at_least"]) == (value, at_least)


def test_a_case_that_no_constant_mends_is_a_failure(constant):
    run = constant("size(H) <= c*vc(H)", "--json")
    assert (run.status, run.json["value"]) == (1, "inf")
    assert run.json["no_constant_at"]


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["n <= k", "--find", "c"], "does not mention"),
        (["n <= c", "--for", "c: Nat"], "Real"),
        (["n <= c", "--let", "c=3"], "--let"),
        (["n <= c*O(n)"], "O()"),
        (["n <= c", "--find", "2c"], "not a name"),
        (["n <= c", "--out", "c.png"], ".svg"),
    ],
)
def test_bad_input_is_explained(constant, args, cause):
    run = constant(*args)
    assert run.status == 2
    assert cause in run.err


def test_it_draws_a_curve_and_replaces_only_its_own_files(constant, tmp_path):
    svg, page = tmp_path / "c.svg", tmp_path / "c.html"
    for out in svg, svg, page:
        assert constant("n**2 <= c*n", "--out", out).status == 0
    line = ElementTree.parse(svg).find(".//{http://www.w3.org/2000/svg}polyline")
    heights = [float(point.split(",")[1]) for point in line.get("points").split()]
    assert len(heights) > 5
    assert heights == sorted(heights, reverse=True)
    assert "<polyline" in page.read_text(encoding="utf-8")
    svg.write_text("<svg>mine</svg>")
    assert (constant("n**2 <= c*n", "--out", svg).status, svg.read_text()) == (2, "<svg>mine</svg>")


@pytest.mark.parametrize(
    ("text", "trend"),
    [
        (f"{SQUARES} == O(n**3)", "levels off"),
        (f"{SQUARES} <= O(n**2)", "grows"),
        (f"{SQUARES} = Ω(n^2)", "levels off"),
        (f"{SQUARES} = Θ(n^4)", "grows"),
        (r"\sum_{i=1}^n i = \Theta\left(n^2\right)", "levels off"),
        ("n*ln(n + 1) in O(n)", "grows"),
    ],
)
def test_an_order_is_unknown_with_its_trend(command, text, trend):
    run = command("falsify", text, "--effort", "quick", "--json")
    assert (run.status, run.json["verdict"], run.json["trend"]) == (3, "unknown", trend)


@pytest.mark.parametrize("effort", ["quick", "standard"])
def test_a_constant_that_is_approached_slowly_is_not_said_to_grow(effort):
    size = claim("threshold_failure(D, theta, m, eps) <= delta", given="m >= O(ln(2/delta)/eps)")
    assert check(size, effort=effort).trend != "grows"


def test_the_letters_of_the_orders_are_still_free_as_variables():
    assert check("Theta**2 + Omega**2 >= 0").verdict == "proved"


@pytest.mark.parametrize("rate", RATES, ids=lambda rate: rate.theorem)
def test_the_lectures_constants_are_no_better_than_the_cases_allow(rate):
    found = best_constant(clause_of(rate), "c", Budget())
    stated = evaluate(rate.stated)
    assert compare(found.value, stated) == (-1 if found.at_least else 1)
    assert found.trend.word != "grows"
    (theorem,) = (s for s in collection("lecture") if s.id == rate.theorem)
    assert rate.clause in [c.name for c in theorem.clauses]


def test_exhausted_comes_with_its_scope_and_the_widest_case(command):
    args = "falsify", "n <= n**2", "--effort", "quick"
    first, *others = command(*args).out.splitlines()
    assert first.startswith("exhausted") and "n <= 12" in first
    assert any("widest" in line for line in others[:3])
    assert command(*args, "--json").json["widest"]["n"] > 10**5


def test_the_headline_says_when_a_claim_probably_fails(command):
    args = "falsify", "sum(1/i for i in range(1, n + 1)) <= 20", "--effort", "quick"
    assert "probably fails" in command(*args).out.partition("\n\n")[0]
    found = command(*args, "--json").json
    assert (found["verdict"], found["probably_fails"]["along"]) == ("exhausted", "n")
