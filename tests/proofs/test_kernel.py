"""The kernel refuses every inference that its rules do not give."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from shatterproof import Dist, E, Nat, Point, Real, claim, definition, evaluate, proofs, vocabulary
from shatterproof.core.interpreter import Interpreter
from shatterproof.core.terms import Var, constant
from shatterproof.language.claims import parse_claim
from shatterproof.language.declarations import declare, scope_of
from shatterproof.language.parser import parse
from shatterproof.operators.build import operation
from shatterproof.proofs import library
from shatterproof.proofs.search.prover import LINEAR
from shatterproof.proofs.trusted import kernel
from shatterproof.proofs.trusted.definedness import obligations
from shatterproof.proofs.trusted.kernel import RuleError
from shatterproof.proofs.trusted.normal import UnsupportedTerm, normal, quantified, unfolded, value
from shatterproof.proofs.trusted.translation import translate
from shatterproof.sorts import NAT, POINT

VARIABLES = declare("x, y: Point, A: Subset, m: Nat, a: Real, D: Dist, P: LabelledDist, H: Class")
x = Var(POINT, "x")


@definition
def endless(n: Nat) -> Nat:
    return endless(n) + 1


@definition(python=True)
def opaque(n: Nat) -> Nat:
    return n


@definition
def centre(D: Dist) -> Real:
    return E(z for z in D)


@definition
def before(z: Point) -> Point:
    return z - 1


NAMESPACE = vocabulary.NAMESPACE | {d.name: d for d in (endless, opaque, centre, before)}


def term(text):
    return normal(parse(text, NAMESPACE, scope_of(VARIABLES)))


def clause(text, *given):
    return parse_claim(text, NAMESPACE, VARIABLES, given)


def admitted(text):
    return kernel.conclude(clause(text), kernel.admit(kernel.to_show(clause(text)), 1))


def test_a_fact_cannot_be_made_or_altered_from_outside():
    with pytest.raises(RuleError):
        kernel.Fact(object(), term("False"), frozenset(), frozenset(), frozenset())
    with pytest.raises((ValueError, TypeError)):
        replace(kernel.assume(term("False")), hypotheses=frozenset())


def test_the_trusted_code_imports_nothing_untrusted():
    for file in (Path(proofs.__file__).parent / "trusted").glob("*.py"):
        assert not re.search(r"shatterproof\.proofs(?!\.trusted)", file.read_text()), file


def test_a_hypothesis_stays_until_it_is_discharged():
    fact = kernel.follows(term("m >= 1"), [kernel.assume(term("m >= 2"))], LINEAR)
    with pytest.raises(RuleError):
        kernel.conclude(clause("m >= 1"), fact)
    assert not kernel.conclude(clause("m >= 1", "m >= 2"), fact).gaps
    assert not kernel.discharge(term("m >= 2"), fact).hypotheses


def test_a_theorem_needs_its_own_conclusion_and_its_definedness():
    with pytest.raises(RuleError):
        kernel.conclude(clause("m >= 1"), kernel.assume(term("m >= 0")))
    trivial = kernel.follows(term("1/a == 1/a"), [], LINEAR)
    with pytest.raises(RuleError):
        kernel.conclude(clause("1/a == 1/a"), trivial)


def test_a_variable_with_a_hypothesis_is_not_arbitrary():
    with pytest.raises(RuleError):
        kernel.generalise(x, term("A"), kernel.assume(term("x == 1")))
    with pytest.raises((RuleError, UnsupportedTerm)):
        kernel.generalise(x, term("A - {x}"), kernel.assume(term("x in A - {x}")))
    assert not kernel.generalise(x, term("A"), kernel.assume(term("x in A"))).hypotheses


def test_a_variable_is_generalised_at_its_own_sort():
    with pytest.raises(RuleError):
        kernel.generalise(Var(NAT, "x"), term("A"), kernel.admit(term("x >= 0"), 1))
    with pytest.raises(RuleError, match="sort of the members"):
        kernel.generalise(Var(NAT, "m"), term("A"), kernel.admit(term("m >= 0"), 1))
    with pytest.raises(RuleError, match="two sorts"):
        kernel.generalise(Var(POINT, "m"), term("A"), kernel.admit(term("m >= 0"), 1))


def test_a_chosen_member_does_not_escape():
    exists = kernel.assume(term("any(z > 1 for z in A)"))
    chosen = kernel.assume(kernel.witness(x, exists.claim)[1])
    weaker = kernel.follows(term("any(z > 0 for z in A)"), [chosen], LINEAR)
    assert kernel.choose(x, exists, weaker).hypotheses == exists.hypotheses
    with pytest.raises(RuleError):
        kernel.choose(x, exists, chosen)
    with pytest.raises(RuleError):
        kernel.choose(
            x, kernel.assume(term("any(z > x for z in A)")), kernel.admit(term("True"), 1)
        )


def test_a_gap_is_inherited():
    fact = kernel.follows(term("m >= 1"), [kernel.admit(term("m >= 2"), 7)], LINEAR)
    theorem = kernel.conclude(clause("m >= 1"), fact)
    assert kernel.cite(theorem, {"m": term("m + 1")}).gaps == {7}


def test_a_citation_keeps_the_range_of_its_variables():
    fact = kernel.cite(admitted("m >= 0"), {"m": term("m - 1")})
    assert kernel.follows(term("m - 1 >= 0"), [fact], LINEAR) is None
    with pytest.raises(RuleError):
        kernel.cite(admitted("m >= 0"), {"m": term("a")})


def test_a_theorem_about_points_is_not_cited_at_labelled_ones():
    with pytest.raises(RuleError):
        kernel.cite(admitted("D(domain(D)) == 1"), {"D": term("P")})


def test_the_induction_hypothesis_belongs_to_its_clause_and_measure():
    goal, m = clause("m >= 0"), term("m")
    hypothesis = kernel.induction_hypothesis(goal, m, {"m": term("m - 1")})
    fact = kernel.follows(goal.conclusion, [hypothesis, kernel.assume(goal.conclusion)], LINEAR)
    assert kernel.conclude(goal, fact, m)
    for measure in (None, term("2*m")):
        with pytest.raises(RuleError):
            kernel.conclude(goal, fact, measure)
    with pytest.raises(RuleError):
        kernel.induction_hypothesis(clause("a >= 0"), term("a"), {"a": term("a/2")})


def axiom(name, **values):
    return library.lemmas()[name].at(values)


def test_an_axiom_takes_only_terms_of_its_sorts():
    with pytest.raises(RuleError):
        axiom("whole-power", a=term("a"), m=term("a"))
    with pytest.raises(RuleError):
        axiom("size-as-a-sum", C=term("D"))
    with pytest.raises(RuleError):
        kernel.not_negative(term("m - 1"))


def test_a_fact_is_specialised_only_at_a_member():
    general = kernel.assume(term("all(z > 1 for z in A)"))
    (special,) = kernel.specialise(general, term("m"), bool)
    assert kernel.same(special.claim, term("implies(m in A, m > 1)"))
    for text in [
        "any(z > 1 for z in A)",
        "not all(z > 1 for z in A)",
        "m > 0 or all(z > 1 for z in A)",
    ]:
        assert not list(kernel.specialise(kernel.assume(term(text)), term("m"), bool))


@pytest.mark.parametrize("text", ["endless(m)", "ldim(H)", "exp(a)"])
def test_only_a_body_that_ends_is_unfolded(text):
    with pytest.raises(UnsupportedTerm):
        kernel.unfold(term(text))


def test_a_definition_is_unfolded_only_at_natural_numbers():
    for at, natural in [("m", True), ("m - 1", False)]:
        call = term(f"growth(H, {at})")
        equation = operation("==", call, unfolded(call))
        known = [kernel.unfold(call), kernel.assume(term("m == 0"))]
        assert bool(kernel.follows(equation, known, LINEAR)) == natural


@pytest.mark.parametrize(
    "text",
    [
        "inf", "kl(D, D)", "opaque(m)", "endless(m)", "before(a)", "growth(real_thresholds, m)",
        "Dist({1/2: 1})(m)", "Class([[0, 1]], A)", "Class({A})", "Class({A}, [x, y])",
        "Functions([[0, a]])", "Functions(H, A)", "Sample([x, y])", "[x, y][:m]",
        "[z + w for z in A for w in A]", "[z for z in A if z > 1]", "{z + 1: a for z in A}",
        "{z: a for z in [x, y]}", "{x: a}", "histogram(Sample([(x, a)]))",
    ],
)  # fmt: skip
def test_a_term_whose_meaning_the_axioms_may_not_fit_is_refused(text):
    with pytest.raises(UnsupportedTerm):
        term(text)


@pytest.mark.parametrize("text", ["minimax_error(H, D, m)", "(samples(D, m), 1)[1]"])
def test_a_term_that_cannot_be_seen_into_is_never_known_to_be_defined(text):
    assert term("False") in [each.needs for each in obligations(term(text))]


def test_a_constant_domain_is_not_taken_for_1_to_n():
    (fixed,) = claim("shatters(H, A)", let={"H": evaluate("cube(2)")}).clauses
    with pytest.raises(UnsupportedTerm, match="domain of a constant"):
        kernel.hypotheses(fixed)


@pytest.mark.parametrize(
    ("declared", "inside", "outside"),
    [
        ("Nat", ["0", "7"], ["-1"]),
        ("Unit", ["1/2"], ["0", "1"]),
        ("Probability", ["0", "1"], ["-1/9", "10/9"]),
        ("Point", ["1", "2"], ["0", "3"]),
        ("Subset", ["{}", "{1, 2}"], ["{3}"]),
        ("Hypothesis", ["{}", "{1, 2}"], ["{3}"]),
        ("Function", ["Function([0, 1])"], ["Function([0, 2])", "Function([0])"]),
        ("Functions", ["Functions([[0, 1]])"], ["Functions([[-1, 1]])", "Functions([[0]])"]),
        ("Sample", ["Sample([2])"], ["Sample([], {1, 2})", "Sample([3])"]),
        ("LabelledSample", ["label(Sample([2]), {1})"], ["label(Sample([], {1, 2}), {1})"]),
    ],
)
def test_a_proof_assumes_of_a_variable_just_its_range(declared, inside, outside):
    (v,) = declare(f"v: {declared}")
    known = kernel.hypotheses(parse_claim("v == v", NAMESPACE, (v,), ()))
    for text in (*inside, *outside):
        case = {"v": evaluate(text), kernel.X.name: frozenset({1, 2})}
        assert all(Interpreter().evaluate(p, case) for p in known) == (text in inside), text


@pytest.mark.parametrize("X", [{1}, {1, 2, 3}, set(), {0}, {1, 3}])
def test_the_domain_is_1_to_n(X):
    case = {"A": frozenset(), kernel.X.name: frozenset(X)}
    known = kernel.hypotheses(clause("A == A"))
    assert all(Interpreter().evaluate(p, case) for p in known) == (X in ({1}, {1, 2, 3}))


RULES = {
    "follows": lambda fact: kernel.follows(term("True"), [fact], LINEAR),
    "together": lambda fact: kernel.conjoin([fact, fact]),
    "cut": lambda fact: kernel.cut(fact, kernel.assume(fact.claim)),
    "discharge": lambda fact: kernel.discharge(term("a > 0"), fact),
    "generalise": lambda fact: kernel.generalise(x, term("A"), fact),
    "choose from": lambda fact: kernel.choose(x, fact, kernel.follows(term("True"), [], LINEAR)),
    "choose for": lambda fact: kernel.choose(x, kernel.admit(fact.claim, 1), fact),
}


@pytest.mark.parametrize("rule", RULES)
def test_every_rule_passes_on_what_a_fact_rests_on(rule):
    p = term("any(z > m for z in A)")
    cited = axiom("support", D=term("D"))
    fact = RULES[rule](kernel.follows(p, [kernel.assume(p), kernel.admit(p, 7), cited], LINEAR))
    assert fact.hypotheses == kernel.assume(p).hypotheses
    assert (7 in fact.gaps, fact.axioms) == (True, {"support"})


def test_a_theorem_passes_on_its_axioms():
    cited, goal = axiom("support", D=term("D")), clause("m == m")
    theorem = kernel.conclude(goal, kernel.follows(goal.conclusion, [cited], LINEAR))
    assert kernel.cite(theorem, {"m": term("m")}).axioms == {"support"}


def test_induction_descends_strictly_and_stops_at_0():
    goal, m = clause("False or a > m"), term("m - 1")
    for at, reached in [(2, False), (1, True), (0, False)]:
        fact = kernel.induction_hypothesis(goal, m, {"m": term(str(at)), "a": term("a")})
        found = kernel.follows(term(f"a > {at}"), [fact, kernel.assume(term("m == 2"))], LINEAR)
        assert bool(found) == reached
    with pytest.raises(RuleError):
        kernel.induction_hypothesis(clause("m >= 0"), term("m + x"), {"m": term("m")})


def test_the_bounds_of_an_irrational_hold_it():
    for text in ["sqrt(2)", "-ln(3)", "sqrt(4) + 1/3"]:
        assert Interpreter().evaluate(kernel.compute(term(text)).claim)
    with pytest.raises(UnsupportedTerm):
        kernel.compute(term("{1}"))


def test_rules_refuse_terms_of_another_shape():
    with pytest.raises(RuleError):
        kernel.assume(term("m"))
    for text in ["all(z > 1 for z in A)", "m > 1"]:
        with pytest.raises(RuleError):
            kernel.witness(x, term(text))


def test_no_irrational_constant_is_taken_for_e():
    with pytest.raises(UnsupportedTerm):
        normal(constant(evaluate("sqrt(2)")))


def test_a_value_that_rests_on_a_cited_result_is_not_computed():
    assert value(parse("vc(real_thresholds)", NAMESPACE, {})) == 1
    assert value(parse("vc(discs)", NAMESPACE, {})) is None


def test_a_point_that_a_definition_returns_may_be_negative():
    with pytest.raises(RuleError):
        kernel.not_negative(term("before(m)"))


def test_an_axiom_does_not_turn_a_set_into_a_class():
    with pytest.raises((UnsupportedTerm, RuleError)):
        axiom("inclusion", A=term("subsets(A)"), B=term("H"))


def test_a_fold_that_captures_its_own_source_is_not_a_fact():
    with pytest.raises(UnsupportedTerm):
        translate(quantified("all", x, term("A - {x}"), term("x > 0")))


def test_the_points_of_another_domain_may_only_be_counted():
    assert term("vc(dual(H)) + len(domain(dual(H)))").sort == NAT
    for text in ["any(z == z for z in domain(dual(H)))", "max(z for z in domain(dual(H)))"]:
        with pytest.raises(UnsupportedTerm):
            term(text)


def test_a_variable_is_replaced_at_its_own_sort():
    with pytest.raises(RuleError):
        kernel.replaced(term("m == 0"), Var(term("a").sort, "m"), term("0"))


def test_a_function_variable_is_admitted_by_its_argument_and_not_by_its_printed_name():
    admitted, refused = declare("f: Map[Point, Real], g: Map[Unit, Real]")
    renamed = replace(admitted, range=replace(admitted.range, name="a function"))
    assert kernel.in_range(renamed) == constant(True)
    disguised = replace(refused, range=replace(refused.range, name=admitted.range.name))
    with pytest.raises(UnsupportedTerm):
        kernel.in_range(disguised)
