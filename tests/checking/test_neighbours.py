import pytest

from shatterproof import Nat, assume, check, claim, erratum, theorem
from shatterproof.checking.mutation import clause_mutants
from shatterproof.checking.repairs import repairs
from shatterproof.checking.weakening import follows
from shatterproof.engines import Budget

SHORT = Budget.of(engines=["enumeration"])


def standings(text, given=()):
    (clause,) = claim(text, given=given).clauses
    return {mutant.change: mutant.standing for mutant in clause_mutants(clause, SHORT)}


def test_the_mildest_refuted_factor_is_reported_with_the_slack_below_it():
    found = standings("vc(H) <= 4*points(H)")
    scaled = {change: standing for change, standing in found.items() if "divided" in change}
    assert scaled == {"4*points(H) divided by 5": "refuted", "4*points(H) divided by 3": "slack"}
    assert found["3 for 4 in 4*points(H)"] == "possibly true"


def test_a_mutant_may_not_fall_at_a_trivial_case():
    found = standings("1 <= m*m", "m >= 1")
    assert "without the premise m >= 1" not in found
    assert standings("0 <= m")["< for <= in 0 <= m"] == "possibly true"
    assert (
        standings("D(A) >= Pr(x in A for x in D)")["> for >= in D(A) >= Pr(x in A for x in D)"]
        == "refuted"
    )
    assert (
        standings("Pr(x in A for x in D) <= 1")["< for <= in Pr(x in A for x in D) <= 1"]
        == "vacuous"
    )


def test_an_absolute_value_inside_a_definition_is_dropped():
    found = standings("rep(D, F, S) >= 0")
    assert found["rep_one_sided(D, F, S) for rep(D, F, S)"] == "refuted"


@pytest.mark.parametrize(
    ("text", "repair"),
    [
        ("vc(H) < log2(size(H))", "vc(H) <= log2(size(H))"),
        ("size(H) <= 2**vc(H)", "size(H) >= 2**vc(H)"),
        ("ldim(H) == vc(H)", "ldim(H) >= vc(H)"),
        ("2*m >= m + 1", "implies(m >= 1, 2*m >= m + 1)"),
        ("size(H | G) <= max(size(H), size(G))", "size(H | G) <= 2*max(size(H), size(G))"),
        (
            "growth(H, m) <= (e*m/vc(H))**vc(H)",
            "implies(m >= vc(H) and vc(H) >= 1, growth(H, m) <= (e*m/vc(H))**vc(H))",
        ),
    ],
)
def test_the_nearest_repair(text, repair):
    statement = claim(text)
    found = repairs(statement.clauses[0], check(statement).witness, Budget())
    assert repair in [result.text for result in found]


def test_a_stored_witness_that_is_none_refutes_nothing():
    @erratum("e", given={"m": "5"})
    def wrongly_stored(m: Nat) -> bool:
        return m != 10**9

    result = check(wrongly_stored)
    assert (result.verdict, bool(result)) == ("exhausted", False)


def test_a_bound_that_fails_where_it_is_measured_is_refuted():
    @theorem("t", measured_at={"n": "10**6"})
    def too_few(n: Nat, m: Nat) -> bool:
        assume(m >= 3)
        return n != 10**6 or m >= 4

    result = check(too_few, engines=["enumeration"])
    assert (result.witness.values, result.witness.given) == ({"n": 10**6, "m": 3}, True)


@pytest.mark.parametrize(
    ("stronger", "weaker", "is_seen"),
    [
        ("implies(m >= 1, vc(H) <= m)", "implies(m > 1, vc(H) <= m)", True),
        ("vc(H) <= 2*m", "vc(H) <= 3*m", True),
        ("eps <= m/3", "eps <= m/2", True),
        ("implies(m >= 4*ln(2/delta), m < 1)", "implies(m >= 5*ln(2/delta), m < 1)", True),
        ("Pr(f(x) > 1 for x in D) <= eps", "Pr(f(x) > 2 for x in D) <= eps", True),
        ("1 <= 2*a", "1 <= 3*a", False),  # a may be negative
        ("1 <= 2*ln(eps)", "1 <= 3*ln(eps)", False),
        ("1 <= 1/(a + 1)", "1 <= 1/a", False),
        ("1 <= eps**2", "1 <= eps**3", False),
    ],
)
def test_only_a_visibly_weaker_mutant_is_left_out(stronger, weaker, is_seen):
    (first,), (second,) = (claim(text).clauses for text in (stronger, weaker))
    assert (follows(second, first), follows(first, second)) == (is_seen, False)
