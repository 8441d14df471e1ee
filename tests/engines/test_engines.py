from fractions import Fraction
from itertools import product

import pytest

import shatterproof as sp
from shatterproof import check, claim
from shatterproof.engines import Budget, Case, searching, witnesses
from shatterproof.engines.boundary import edges
from shatterproof.engines.evidence import Evidence
from shatterproof.engines.scopes import POINTS
from shatterproof.engines.symmetry import ignores_names, sees_only_profile
from shatterproof.engines.tally import Finding
from shatterproof.engines.trials import ClauseEvaluator, Status, is_probability
from shatterproof.smt import models
from shatterproof.smt.models import CLOCK, SolverAnswer

TIE = "sqrt(3 + 2*sqrt(2)) - sqrt(2)"  # equal to 1


def alone(engine, text, given=(), **options):
    return check(claim(text, given=given), engines=[engine], **options)


@pytest.mark.parametrize(
    ("text", "given"),
    [
        ("vc(H) <= vc(G)", "H <= G"),
        ("growth(intervals(n), m) == m*(m + 1)/2 + 1", "m <= n"),
        ("vc(product(H, G)) == vc(H) + vc(G)", ()),
        ("rademacher(F, S) <= sqrt(2*ln(size(F))/len(S))", ()),
        ("2*tv(P, Q)**2 <= kl(P, Q)", ()),
        (
            "Pr(abs(histogram(S)(A) - D(A)) > eps for S in samples(D, m)) <= 2*exp(-2*m*eps**2)",
            "m >= 1",
        ),
        (
            "E(rep_one_sided(D, F, S) for S in samples(D, m)) <= 2*mean_rademacher(F, D, m)",
            "m >= 1",
        ),
        ("all(excess(P, H, h) <= 2*rep(P, losses(H), S) for h in erm(H, S))", ()),
    ],
)
def test_true_homework_claims_hold_and_their_halves_do_not(text, given):
    assert check(claim(text, given=given)).verdict in ("exhausted", "sampled")
    assert check(claim(text.replace("<= ", "<= 0.1*").replace("== ", "== 2*"), given=given)).witness


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("size(H) <= 2**vc(H)*points(H)", 7),
        ("ldim(H) <= vc(H) + 1", 6),
        ("vc(dual(H)) <= vc(H) + 1", 8),
        ("vc(H | complement(H)) <= vc(H) + 3", 7),
    ],
)
def test_claims_that_first_fail_on_a_large_extremal_class(text, points):
    assert len(alone("hypothesis", text, effort="standard").witness.domain) == points


@pytest.mark.parametrize("engine", ["enumeration", "hypothesis", "corpus", "z3"])
class TestEveryEngine:
    def test_refutes_with_the_smallest_witness(self, engine):
        witness = alone(engine, "vc(H) <= 1").witness
        assert witness.values == {"H": sp.cube(2)}
        assert [side.value for side in witness.sides] == [2, 1]

    def test_reports_vacuity(self, engine):
        assert alone(engine, "vc(H) < 0", "size(H) < 2**vc(H)").verdict == "vacuous"

    def test_shows_an_undefined_term(self, engine):
        result = alone(engine, "size(H)/vc(H) > 0")
        case, reason = result.clauses[0].undefined
        assert (result.verdict, sp.vc(case.values["H"]), reason) == (
            "unknown",
            0,
            "division by zero",
        )

    def test_looks_past_an_undefined_term(self, engine):
        assert alone(engine, "1/vc(H) > 1/2").verdict == "refuted"

    def test_a_false_premise_excuses_an_undefined_one(self, engine):
        assert alone(engine, "size(H) >= 2", ["1/vc(H) <= 1", "vc(H) >= 1"])

    def test_an_open_tie_is_no_counterexample(self, engine):
        assert alone(engine, f"{TIE} < 1 + 0*vc(H)").verdict == "unknown"

    def test_keeps_to_the_limits(self, engine):
        limits = {"points": 2, "ranges": {"m": (2, 3), "a": (Fraction(1, 2), 2)}}
        assert alone(engine, "points(H) <= 2 and 2 <= m <= 3 and 1/2 <= a <= 2", **limits)
        assert alone(engine, "points(H) + m + a < 7", **limits).witness.values["a"] == 2

    def test_a_fixed_class_fixes_the_domain(self, engine):
        H = sp.Class(["00", "10"], ["a", "b"])
        result = check(claim("H != G", let={"H": H}), engines=[engine])
        assert result.witness.values == {"G": H}

    def test_repeats_itself(self, engine):
        first, second = (alone(engine, "growth(H, m) <= 2**m", seed=3) for _ in range(2))
        assert first.evidence == second.evidence


def test_only_a_scope_that_bounds_every_variable_is_exhausted():
    assert alone("enumeration", "eps**2 <= eps").verdict == "sampled"
    assert alone("enumeration", "D(A) <= 1").verdict == "sampled"
    assert alone("enumeration", "m <= m**2").verdict == "exhausted"
    assert alone("hypothesis", "m <= m**2").verdict == "sampled"
    assert alone("z3", "eps**2 <= eps").verdict == "proved"
    assert alone("z3", "eps**m <= 1").verdict == "exhausted"
    assert alone("z3", "a < 2", ranges={"a": (0, 1)}).verdict == "exhausted"
    assert check("2**10 == 1024").verdict == "proved"


def test_one_undecided_case_rules_out_exhausted():
    result = alone("enumeration", f"m*({TIE}) <= m**2")
    assert (result.verdict, result.evidence[0].undecided) == ("sampled", 1)


def test_one_point_is_too_small_a_scope_to_outrank_drawn_cases():
    assert check("2*tv(P, Q)**2 <= kl(P, Q)").verdict == "sampled"
    assert check("2*tv(P, Q)**2 <= kl(P, Q)", points=1).verdict == "exhausted"


def test_an_irrational_model_is_unknown_not_refuted():
    assert alone("z3", "a*a != 2").verdict == "unknown"


def test_a_failure_that_does_not_replay_is_unknown(monkeypatch):
    lying = Finding(Evidence("z3", "refuted", ""), Case({"m": 0}))
    monkeypatch.setattr(searching, "_engine", lambda name: lambda clause, budget: lying)
    (evidence,) = searching.search(
        claim("m >= 0").clauses[0], Budget(engines=("z3",)), smallest=False
    )
    assert (evidence.outcome, evidence.witness) == ("unknown", None)


@pytest.mark.parametrize("by_profile_or_orbit", ["H", "complement(H)"])
def test_cases_skipped_by_symmetry_are_counted(by_profile_or_orbit):
    text = f"size({by_profile_or_orbit}) > 0"
    (few,) = alone("enumeration", text, "vc(H) == 1", points=3).evidence
    (plain,) = alone("enumeration", "H != {{1}} or True", "vc(H) == 1", points=3).evidence
    (more,) = alone("enumeration", text, "vc(H) == 1", effort="standard", points=4).evidence
    assert (few.cases, few.met) == (3 + 15 + 255, plain.met)
    assert (more.cases - few.cases, more.met - few.met) == (65_535, 1928)


def test_standard_effort_exhausts_all_classes_on_five_points():
    (evidence,) = alone("enumeration", "2**vc(H) <= size(H)", effort="standard").evidence
    assert (evidence.outcome, evidence.scope) == ("exhausted", "every H on up to 5 points")
    assert evidence.cases == sum(2**2**n - 1 for n in range(1, 6))


def test_each_case_of_a_scope_is_counted_once():
    (evidence,) = alone(
        "enumeration", "len(S) + len(A) + m > 0", points=2, ranges={"m": (0, 2)}
    ).evidence
    length = evidence.covered.levels["S"]
    assert evidence.cases == 3 * sum(2**n * n**k for n in (1, 2) for k in range(1, length + 1))
    assert evidence.nontrivial == evidence.cases * 2 // 3


@pytest.mark.parametrize(
    ("text", "profile", "anonymous"),
    [
        ("growth(H, m) <= size(H) + vc(H)*points(H)", True, True),
        ("shatters(H, A) or x in A", False, True),
        ("points(Class({h for h in H})) == 1", False, False),
        ("vc({h for h in traces(H, A)}) == 1", False, False),
        ("vc({h & A for h in H}) == 1", False, True),
        ("vc(unions(H, H)) <= ldim(dual(H))", False, True),
        ("all(len(h) < 2 for h in H)", False, True),
        ("shatters(H, {1})", False, False),
        ("any(1 in h for h in H)", False, False),
        ("any(m in h for h in H)", False, False),
        ("all(x <= y for h in H for x in h)", False, False),
        ("all(x == m for h in H for x in h)", False, False),
        ("all(min(h) == max(h) for h in H)", False, False),
        ("H <= thresholds(points(H))", False, False),
        ("shatters(H, set(range(1, m)))", False, False),
        ("shatters(H, {len(h) for h in H})", False, False),
        ("[x for x in domain(H)][0] in A", False, False),
        ("growth(H, 1) > x and x in A", True, False),
        ("any(binom(x, 2) > 0 for h in H for x in h)", False, False),
    ],
)
def test_a_symmetry_is_used_only_where_it_is_known(text, profile, anonymous):
    (clause,) = claim(text).clauses
    assert (sees_only_profile(clause, "H"), ignores_names(clause)) == (profile, anonymous)


def test_a_sample_bound_is_tested_at_its_own_m():
    (clause,) = claim("m >= 0", given="ln(2/delta)/eps <= m <= 500").clauses
    case = Case({"m": 0, "eps": Fraction(1, 10), "delta": Fraction(1, 20)})
    assert edges(ClauseEvaluator(clause), case, "m") == [(37, 1), (500, -1)]
    assert alone("hypothesis", "m - 1 >= 1000/eps", "m >= 1000/eps").witness


@pytest.mark.parametrize(
    ("text", "values", "trivial"),
    [
        ("Pr(x == 1 for x in uniform(2)) <= a", {"a": 1}, True),
        ("Pr(x == 1 for x in uniform(2)) <= a", {"a": Fraction(3, 4)}, False),
        ("histogram_failure(uniform(2), 1, 0) >= a", {"a": 0}, True),
        ("histogram_failure(uniform(2), 1, 0) >= a", {"a": Fraction(1, 2)}, False),
        ("m <= 5", {"m": 0}, True),
        ("m <= 5", {"m": 1}, False),
    ],
)
def test_trivial_cases(text, values, trivial):
    trial = ClauseEvaluator(claim(text).clauses[0]).trial(Case(values))
    assert (trial.status, trial.trivial) == (Status.HOLDS, trivial)


def test_the_tightest_case_is_kept():
    (evidence,) = alone("enumeration", "10*m <= m**2 + 26").evidence
    assert evidence.tightest.values == {"m": 5}
    assert evidence.slack == pytest.approx(1 / 51)


def test_replay_shows_the_part_that_fails():
    (clause,) = claim("0 <= m < 3").clauses
    assert witnesses.replay(clause, Case({"m": 2})) is None
    witness = witnesses.replay(clause, Case({"m": 4}))
    assert (witness.relation, [side.value for side in witness.sides]) == ("<", [4, 3])


@pytest.mark.parametrize(
    ("engine", "text", "limits", "scope"),
    [
        ("enumeration", "vc(H) <= m + 9", {"points": 1}, "every H on 1 point, m <= 12"),
        ("enumeration", "m >= 2", {"ranges": {"m": (2, 5)}}, "2 <= m <= 5"),
        ("enumeration", "m == 0", {"ranges": {"m": (0, 0)}}, "0 <= m <= 0"),
        ("enumeration", "D(A) < 1 + eps", {"points": 2},
         "every A on up to 2 points, D, eps on a grid"),
        ("z3", "D(A) < 1 + eps", {"points": 2}, "every D, A on up to 2 points, all eps"),
        ("z3", "a*0 < len(S)*size(F)", {"points": 2, "ranges": {"a": (0, 1)}},
         "up to 2 points, size(F) <= 4, len(S) <= 4, 0 <= a <= 1"),
    ],
)  # fmt: skip
def test_a_scope_names_every_variable(engine, text, limits, scope):
    assert alone(engine, text, **limits).evidence[0].scope == scope


@pytest.mark.parametrize("engine", ["enumeration", "z3"])
@pytest.mark.parametrize(
    "text", ["m > vc(H) - 1", "len(S) > 1 or vc(H) > 9", "size(F) > 1", "m != 1 + 0*vc(H)"]
)
def test_a_scope_starts_at_the_smallest_case(engine, text):
    assert alone(engine, text, points=1).verdict == "refuted"


@pytest.mark.parametrize("reason", [CLOCK, "out of steps"])
def test_a_question_that_z3_leaves_open_is_outside_its_scope(monkeypatch, reason):
    solve, asked = models.solve, []

    def tiring(solver, formula, accept, steps):
        asked.append(formula)
        return (
            solve(solver, formula, accept, steps)
            if len(asked) <= 5
            else SolverAnswer("unknown", reason=reason)
        )

    monkeypatch.setattr(models, "solve", tiring)
    (evidence,) = alone("z3", "2**vc(H) <= size(H)").evidence
    assert (evidence.outcome, evidence.covered.levels) == ("exhausted", {POINTS: 2})
    assert evidence.clock == (reason == CLOCK) == (CLOCK in evidence.scope)
    assert len(asked) > 6  # larger domains were still searched for a witness


def test_z3_does_not_call_premises_met_or_unmet_without_knowing():
    (evidence,) = alone("z3", "a > 1", "a*a == 2 and a > 0").evidence
    assert (evidence.outcome, evidence.met) == ("unknown", 0)


def test_a_size_without_an_encoding_or_out_of_steps_is_not_covered():
    (evidence,) = alone("z3", "points(H) < 3 or vc(dual(H)) >= 0").evidence
    assert (evidence.outcome, evidence.covered.levels) == ("exhausted", {POINTS: 2})
    (evidence,) = alone("z3", "points(H) < 3 or size(cube(40)) < 0").evidence
    assert (evidence.outcome, evidence.covered.levels) == ("exhausted", {POINTS: 2})


@pytest.mark.parametrize("engine", ["enumeration", "z3"])
@pytest.mark.parametrize("needle", list(product((1, 2), (0, 2), (1, 2), (1, 2))))
def test_no_cell_of_a_scope_is_left_out(engine, needle):
    text = f"(points(F), m, len(S), size(F)) != {needle}"
    (evidence,) = searching.search(
        claim(text).clauses[0], Budget.of(engines=[engine]), smallest=False
    )
    assert evidence.outcome == "refuted"


@pytest.mark.parametrize(
    ("given", "m", "status"),
    [
        ("1/m > 0", 0, Status.UNDEFINED),
        (f"{TIE} < 1 + m", 0, Status.UNDECIDED),
        ("size(cube(m + 90)) > 0", 0, Status.OUT_OF_REACH),
        ("m >= 0", 6, Status.UNMET),
        ("m >= 0", 5, Status.HOLDS),
    ],
)
def test_a_premise_without_a_truth_value_is_not_met(given, m, status):
    evaluator = ClauseEvaluator(claim("m >= 0", given=given).clauses[0], {"m": (0, 5)})
    assert evaluator.trial(Case({"m": m})).status is status
    assert evaluator.surely_meets(Case({"m": m})) == (status is Status.HOLDS)


def test_cases_without_an_answer_are_not_vacuous_and_say_why():
    (evidence,) = alone("corpus", "size(cube(m + 90)) > 0", "m >= 3").evidence
    assert (evidence.outcome, "all subsets" in evidence.scope) == ("unknown", True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("max(Pr(x in h for x in D) for h in H)", True),
        ("sum(Pr(x in h for x in D) for h in H)", False),
        ("max(len(h) for h in H)", False),
        ("bayes_failure(H, D, m, eps)", True),
        ("vc(H)", False),
    ],
)
def test_what_is_visibly_a_probability(text, expected):
    assert is_probability(claim(f"{text} <= 1").clauses[0].conclusion.args[0]) == expected
