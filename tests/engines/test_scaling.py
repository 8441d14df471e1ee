"""Claims that hold on every small case, and the search that grows."""

from dataclasses import replace
from math import pi

import pytest

from shatterproof import check, claim, evaluate
from shatterproof.checking.repairs import repairs
from shatterproof.engines import Budget, search
from shatterproof.engines.budget import EFFORTS
from shatterproof.engines.scaling.search import scale
from shatterproof.shapes.names import by_name
from shatterproof.theorems import collection

HISTOGRAM = "histogram_failure(D, m, eps) <= delta"
DEVIATION = "E(abs(X/m - p) for X in binomial(m, p))"


def scaled(text, given=(), variables=None, effort="standard", **options):
    return check(claim(text, variables, given=given), engines="scaling", effort=effort, **options)


@pytest.mark.parametrize(
    ("text", "given"),
    [
        (HISTOGRAM, "m >= 2/eps**2*ln(2/delta)"),
        (HISTOGRAM, "m >= 10*(points(D) + ln(1/delta))/eps"),
        (HISTOGRAM, "m >= 10*points(D)/eps**2"),
        ("mean_rademacher(H, D, m) <= 10*vc(H)/m", "m >= 1"),
        (
            "consistent_failure(small_sets(points(D), 1), target, D, m, eps) <= 3*delta",
            "m >= ln(1/delta)/eps and size(target) <= 1",
        ),
        (
            "consistent_failure(H, target, D, m, eps) <= 2*delta",
            "target in H and m >= (vc(H) + ln(1/delta))/eps",
        ),
        ("Pr(X/m - p >= eps for X in binomial(m, p)) <= 100*exp(-3*m*eps**2)", "m >= 1"),
        ("E(tv(histogram(S), D) for S in samples(D, m)) <= 3/sqrt(m)", "m >= 1"),
        ("size(H) <= 50*4**vc(H)", ()),
        ("sum(abs(a) for a in x) <= 10*norm(x)", ()),
        ("ln(1/eps) <= 50", ()),
    ],
)
def test_a_wrong_rate_is_refuted_by_a_witness_that_reads_back(text, given):
    statement = claim(text, given=given)
    witness = check(statement, engines="scaling", effort="standard").witness
    values = {name: evaluate(by_name(x, exact=True)) for name, x in witness.values.items()}
    assert values == dict(witness.values)
    assert evaluate(statement.clauses[0].text(), **values) is False


@pytest.mark.parametrize(
    ("text", "least"),
    [
        ("n < 1000", 1000),
        ("n != 4242", 4242),
        ("sum(1/i for i in range(1, n + 1)) <= 8", 1674),
        ("n**2 <= 5000*n + 10", 5001),
    ],
)
def test_the_least_number_that_fails_is_found_at_the_quickest_effort(text, least):
    assert check(text).witness.values == {"n": least}


def test_a_large_witness_is_printed_by_name():
    assert "D = uniform(400)" in str(scaled("max(D(x) for x in domain(D)) > 1/400").witness)


@pytest.mark.parametrize(
    "text",
    [
        "thresholds(40)",
        "intervals(12)",
        "small_sets(9, 2)",
        "Functions(cube(5))",
        "Dist([1/2 if i == 1 else 1/30 for i in range(1, 17)])",
        "Sample([i % 3 + 1 for i in range(30)], 3)",
        "[1/i for i in range(1, 41)]",
        "set(range(1, 61))",
    ],
)
def test_a_name_is_short_and_stands_for_the_value(text):
    name = by_name(value := evaluate(text))
    assert len(name) < 70
    assert evaluate(name) == value


def test_the_users_limits_hold():
    assert scaled("n < 1000", effort="quick", ranges={"n": (0, 999)}).verdict == "sampled"
    assert scaled("points(D) < 20", effort="quick", points=19).verdict == "sampled"


def test_a_claim_that_fails_out_of_reach_is_said_to_probably_fail():
    (result,) = scaled("sum(1/i for i in range(1, n + 1)) <= 20", effort="quick").clauses
    assert (result.verdict, result.shrinking.along) == ("sampled", "n")


@pytest.mark.parametrize(
    "text",
    [
        "sum(1/i**2 for i in range(1, n + 1)) <= pi**2/6",
        "implies(n >= 1, (1 + 1/n)**n <= e)",
        "implies(n >= 1, binom(2*n, n) <= 4**n/sqrt(pi*n))",
        f"implies(m >= 1, {DEVIATION} <= 1/(2*sqrt(m)))",
    ],
)
def test_a_bound_that_is_approached_is_not_said_to_fail(text):
    (result,) = scaled(text, effort="quick").clauses
    assert (result.verdict, result.shrinking) == ("sampled", None)


def test_no_true_statement_is_refuted_or_doubted():
    budget = Budget(replace(EFFORTS["quick"], scaling=40_000))
    for statement in collection():
        for clause in statement.clauses:
            if clause.expected == "holds" and clause.variables:
                found = scale(clause, budget)
                assert (found.failure, found.evidence.shrinking) == (None, None), statement.id


@pytest.mark.parametrize(
    ("id", "name"), [("threshold-strips-exist", "left"), ("theorem-5-pac", "size")]
)
def test_a_slack_that_shrinks_toward_a_limit_raises_no_warning(id, name):
    (clause,) = (c for s in collection() if s.id == id for c in s.clauses if c.name == name)
    assert scale(clause, Budget()).evidence.shrinking is None


def test_a_repair_survives_the_search_at_scale():
    (clause,) = claim("sum(1/i for i in range(1, n + 1)) <= 3").clauses
    witness = next(e.witness for e in search(clause, Budget()) if e.witness)
    assert repairs(clause, witness, Budget()) == []  # every constant fails further out


def test_certified_bounds_decide_what_is_too_long_to_compute():
    witness = scaled(f"{DEVIATION} <= 40/m", "m >= 1").witness
    assert witness.certified
    # The mean deviation of a fair coin is about 1/sqrt(2 pi m).
    assert 0.99 < witness.values["m"] / (2 * pi * 40**2) < 1.5
