from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shatterproof import InputError, ShatterproofError, claim, evaluate
from shatterproof.core.render import render
from shatterproof.core.terms import Call, Const, Var, substitute, walk
from shatterproof.language.declarations import scope_of
from shatterproof.language.parser import parse
from shatterproof.theorems import collection
from shatterproof.values.work import metered
from shatterproof.vocabulary import NAMESPACE, interpreter


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2^m*3 > 0", "2**m*3 > 0"),
        ("ε ≤ δ", "eps <= delta"),
        ("ϵ² ≥ 2·m − 1", "eps**2 >= 2*m - 1"),
        ("m⁻¹ ≠ 2", "m**(-1) != 2"),
        ("x ∈ A ∩ B ∧ A ⊆ B", "x in A & B and A <= B"),
        ("vc(H ∪ G) >= 0", "vc(H | G) >= 0"),
        ("  m\n  >= 0", "m >= 0"),
        ("0.1 < eps", "0.1 < eps"),
    ],
)
def test_habits_with_one_reading_are_read(typed, meant):
    assert str(claim(typed)) == meant


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("m <= 1,000", "without commas"),
        ("vc(H) <= 3 #H", "size(H)"),
        ("log(m) > 0", "ln(m) > 0 or as log2(m) > 0"),
        ("m > 0 & m > 1", "sets or classes"),
        ("vcc(H) > 0", "did you mean vc?"),
        ("epz > 0", "did you mean eps?"),
        ("vc(H)", "a condition is needed"),
        ("vc(H, 1) > 0", "2 arguments"),
        ("vc(H) + H > 0", "size(...)"),
        ("True + 1 > 0", "a number is needed"),
        ("growth(H, m/2) > 0", "// or floor"),
        ("vc(H | dual(H)) > 0", "two domains"),
        ("rep(D, dual(H), S) > 0", "two domains"),
        ("sum(D(x) for x in D) > 0", "ignore the masses"),
        ("Pr(x in A for x in D if x in B) > 0", "takes no `if`"),
        ("Pr[m > 0] > 0", "Pr(... for"),
        ('__import__("os")', "no function __import__"),
        ("H.domain == H.domain", "attributes"),
        ("().__class__ == 1", "attributes"),
        ("(lambda: True)()", "not part of"),
        ("(m := 1) > 0", "not part of"),
        ("1j == 1j", "not part of"),
        ("1e999999999 > 0", "too many digits"),
        ("9" * 50_000 + ".0 > 0", "too many digits"),
        ("9**9**9 > m", "too large"),
        ("(" * 20_000 + "m" + ")" * 20_000, "nested too deeply"),
        ("-" * 20_000 + "m > 0", "nested too deeply"),
        ("+".join("m" * 20_000) + " > 0", "nested too deeply"),
        ("not " * 20_000 + "True", "nested too deeply"),
        ("all(True " + "for i in range(1) " * 500 + ")", "nested too deeply"),
        ("m" * 100_001, "too long"),
        ("m\0 > 0", "not part of the notation"),
        ("", "empty"),
    ],
    ids=lambda text: text[:30],
)
def test_bad_claims_name_the_cause(text, words):
    with pytest.raises(ShatterproofError) as caught:
        claim(text)
    assert words in str(caught.value)
    assert len(str(caught.value)) < 400


def test_an_error_points_at_the_column():
    with pytest.raises(InputError) as caught:
        claim("growth(H, m) <= vc(D)", "H: Class, m: Nat, D: Dist")
    reason, text, caret = str(caught.value).splitlines()
    assert "needs a Class for H, but D is a Dist" in reason
    assert text[caret.index("^") :] == "D)"


@pytest.mark.parametrize(
    ("declared", "words"),
    [
        ("H: Class, m: List", "List needs the sorts of its parts"),
        ("H: Class, m: Map[Real]", "Map takes 2 sorts"),
        ("H: Class, m: List[List[List[List[List[Real]]]]]", "nested too deeply: the limit is 4"),
        ("H: Class, m: Set[Map[Map[Map[Class, Class], Bool], Bool]]", "too large to search"),
        ("H: Class, m: List[Real]", "m is a List[Real]"),
        ("H: Klass, m: Nat", "did you mean Class?"),
        ("H: Class, m", "m needs a sort"),
        ("H: Class, H: Nat", "each name once"),
    ],
)
def test_bad_declarations(declared, words):
    with pytest.raises(InputError) as caught:
        claim("vc(H) <= m", declared)
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("text", "sorts"),
    [
        ("growth(H, m) <= eps", "H: Class, m: Nat, eps: Unit"),
        ("vc(F) >= rademacher(G2, S)", "F: Class, G2: Class, S: Sample"),
        ("tv(p, q) <= D(A)", "p: Dist, q: Dist, D: Dist, A: Subset"),
        ("risk(P, h) <= sample_error(S, h)", "P: LabelledDist, S: LabelledSample, h: Hypothesis"),
        ("all(x in A for x in S)", "S: Sample, A: Subset"),
        ("x*y <= λ**2", "x: Real, y: Real, lam: Real"),
        ("D(x) <= z or y in A", "D: Dist, A: Subset, x: Point, y: Point, z: Real"),
        ("splits(H, x)", "H: Class, x: Point"),
    ],
)
def test_sorts_follow_from_use_and_letters(text, sorts):
    assert claim(text).clauses[0].declarations == sorts


def test_every_shipped_term_is_read_back_from_its_text():
    for statement in collection():
        for clause in statement.clauses:
            parts = [t for term in clause.terms for t in walk(term)]
            names = {t.definition.name: t.definition for t in parts if isinstance(t, Call)}
            names |= {t.name: t.value for t in parts if isinstance(t, Const) and t.name}
            for term in clause.terms:
                assert parse(render(term), names | NAMESPACE, scope_of(clause.variables)) == term


@pytest.mark.parametrize(
    "text",
    ["(1 - 2) - (3 - 4)", "2**3**2", "(2**3)**2", "(-2)**2", "-2**2", "1/(2/3)", "-(-1)", "2**(-1)",
     "(1 < 2) == (2 < 1)", "not (True and False)", "(1 if True else 2) + 1",
     "(True or True) and False"],
)  # fmt: skip
def test_brackets_survive_rendering(text):
    assert evaluate(render(parse(text, NAMESPACE))) == evaluate(text)


def test_substitution_does_not_capture():
    n, i = (Var(parse("1", {}).sort, name) for name in "ni")
    term = substitute(parse("sum(i*n for i in range(4))", {}, {"n": n}), {"n": i})
    assert interpreter().evaluate(term, {"i": 10}) == 60


def test_bare_literals_live_on_the_domain_beside_them():
    assert evaluate("rademacher(cube(3), [1, 2])") == Fraction(1, 2)
    assert evaluate("size(cube(3) | {{1}})") == 8
    assert evaluate("erm(cube(2), [(1, 0), (2, 1)])") == {frozenset({2})}
    assert evaluate("size(singletons(2) & small_sets(2, 0))") == 0


WORDS = [*"mxAHDS()[]{},:+-*/<|&", "**", "==", " in ", " for ", " if ", " else ", " not ",
         "1", "0.5",
         '"a"', "vc(", "max(", "sum(", "Pr(", "len(", "Class(", "Dist(", "Sample(", "samples(",
         "uniform(", "cube(2)", "[1, 2]", "{1}", "{}", "[]", "(1, 0)", "{1: 1}"]  # fmt: skip
PIECES = ["1", "0.5", "-1", '"a"', "True", "{}", "[]", "{1}", "[1, 2]", "(1, 0)", "{1: 1}",
          "cube(2)", "uniform(2)", "Sample([1], 2)", "samples(uniform(2), 1)", "real_intervals",
          "inf", "e", "[[0, 1]]", "{{1}}", '["01"]', "dual(cube(1))", "Function([1, 0])",
          "losses(cube(1))"]  # fmt: skip
FORMS = ["{} + {}", "{} | {}", "{} - {}", "{} <= {}", "{} == {}", "{} in {}", "({})({})",
         "({})[{}]",
         "[{}, {}]", "{{{}, {}}}", "{{{}: {}}}", "({} if True else {})", "max({}, {})", "({})[:{}]",
         "{{x for x in {} if x == {}}}", "E({} for x in {})", "[{} for x, y in {}]", "max({})",
         "sum({})", "set({})", "len({})", "uniform({})", "domain({})", "subsets({})", "vc({})",
         "histogram({})", "tv({}, {})", "rademacher({}, {})", "traces({}, {})", "risk({}, {})",
         "erm({}, {})", "samples({}, {})", "Class({}, {})", "Dist({}, {})", "Functions({})",
         "Class({})", "Dist({})", "Sample({}, {})", "Function({}, {})", "ln({})",
         "points({})"]  # fmt: skip
TERMS = st.recursive(
    st.sampled_from(PIECES),
    lambda inner: st.builds(str.format, st.sampled_from(FORMS), inner, inner).map("({})".format),
    max_leaves=4,
)


@settings(max_examples=2500)
@given(TERMS | st.lists(st.sampled_from(WORDS), max_size=8).map("".join))
def test_no_text_gives_a_traceback(text):
    try:
        with metered(50_000):
            assert evaluate(text) is not None
    except ShatterproofError as error:
        assert str(error)
