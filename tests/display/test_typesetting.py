from collections import defaultdict
from fractions import Fraction
from itertools import product
from xml.etree import ElementTree

import pytest

from shatterproof import Class, Nat, claim, definition, evaluate, theorem
from shatterproof.core.definitions import Definition
from shatterproof.core.typeset import typeset
from shatterproof.display.typeset.clauses import definitions_in, typeset_clause, typeset_definition
from shatterproof.language.declarations import declare, scope_of
from shatterproof.language.parser import parse
from shatterproof.notation.values import value
from shatterproof.theorems import collection
from shatterproof.theorems.growth import sauer
from shatterproof.vocabulary import NAMESPACE

SCOPE = scope_of(
    declare("H, G: Class, F: Functions, D: Dist, S1: Sample, A, B: Subset, m, n: Nat")
    + declare("a, b, c, eps, delta: Real")
)
ARITIES = {"mfrac": 2, "msub": 2, "msup": 2, "munder": 2, "msubsup": 3, "munderover": 3}


def formula(text):
    return typeset(parse(text, NAMESPACE, SCOPE))


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("2*exp(-2*m*eps**2)", "2 exp(−2mε²)"),
        ("a - (b - c)", "a − (b − c)"),
        ("a/(b*c)", "a/(bc)"),
        ("(a/b)*c", "(a/b)⋅c"),
        ("(-a)**2 - -a**2", "(−a)² − (−a²)"),
        ("2**(eps*m)", "2^(εm)"),
        ("2*3**m", "2⋅3ᵐ"),
        ("sqrt(a + 1)/0.10", "√(a + 1)/0.10"),
        ("m//2", "⌊m/2⌋"),
        ("0 < eps <= delta", "0 < ε ≤ δ"),
        ("A - B <= A & B", "A ∖ B ⊆ A ∩ B"),
        ("size(H | G) != len(S1)", "|H ∪ G| ≠ |S₁|"),
        ("(a < b) == (b < c)", "(a < b) ⇔ (b < c)"),
        ("(a < b or b < c) and not a == c", "(a < b or b < c) and ¬(a = c)"),
        ("sum(binom(m, i) for i in range(n + 1))", "∑_{i = 0, …, n} C(m, i)"),
        ("sum(i for i in range(1, n)) + 1", "(∑_{i = 1, …, n − 1} i) + 1"),
        ("sum(i + 1 for i in range(3))", "∑_{i = 0, …, 2} (i + 1)"),
        ("max(len(T) for T in subsets(A) if T in H)", "max_{T ⊆ A, T ∈ H} |T|"),
        ("all(x in A for x in D)", "∀x ∈ supp(D): x ∈ A"),
        ("Pr(rep(D, F, S) > eps for S in samples(D, m))", "Pr_{S ∼ Dᵐ}[Rep_D(F, S) > ε]"),
        ("{x for x in A if x not in B}", "{x ∈ A : x ∉ B}"),
        ("growth(unions(H, G), m) + growth(H, m)", "growth(unions(H, G), m) + π_H(m)"),
    ],
)
def test_text(typed, shown):
    assert formula(typed).text == shown


@pytest.mark.parametrize(
    ("typed", "element", "parts"),
    [
        ("(a + 1)/b", "mfrac", ["a+1", "b"]),
        ("sqrt(a + 1)", "msqrt", ["a+1"]),
        ("(1 - eps)**(m + 1)", "msup", ["(1−ε)", "m+1"]),
        ("binom(m, n)", "mfrac[@linethickness='0']", ["m", "n"]),
        ("sum(a**i for i in range(n + 1))", "munderover", ["∑", "i=0", "n"]),
        ("E(rademacher(F, S) for S in samples(D, m))", "msub", ["E", "S∼Dm"]),
    ],
)
def test_mathml(typed, element, parts):
    found = ElementTree.fromstring(formula(typed).mathml).find(f".//{element}")
    assert ["".join(child.itertext()) for child in found] == parts


def test_expressions_that_differ_in_value_never_look_alike():
    def combined(lefts, rights):
        pairs = product(lefts, ("+", "-", "*", "/", "**"), rights)
        return [f"({x}) {op} ({y})" for x, op, y in pairs]

    leaves = ["m", "2", "-m", "sum(i + m for i in range(3))"]
    small = combined(leaves, leaves[:3])
    values = defaultdict(set)
    for text in combined(small, leaves[:3]) + combined(leaves[:3], small):
        if text.count("**") < 2 and (x := value_at_3(text)) is not None:
            shown = formula(text)
            values[shown.text].add(x)
            values[flattened(ElementTree.fromstring(shown.mathml))].add(x)
    assert len(values) > 1000
    assert [look for look, found in values.items() if len(found) > 1] == []


def value_at_3(text):
    try:
        return round(float(evaluate(text, m=3)), 9)
    except ArithmeticError:
        return None


def flattened(element):
    """What a reader sees: rows do not show, and other elements do."""
    if element.tag in ARITIES:
        return f"<{element.tag} {'; '.join(map(flattened, element))}>"
    return (element.text or "") + "".join(map(flattened, element))


def test_everything_shipped_is_well_formed():
    formulas = [typeset_definition(d) for d in NAMESPACE.values() if isinstance(d, Definition)]
    for clause in (clause for statement in collection() for clause in statement.clauses):
        shown = typeset_clause(clause)
        formulas += [*shown.variables, *shown.premises, shown.conclusion, *shown.where]
    for shown in formulas:
        for element in ElementTree.fromstring(shown.__html__()).iter():
            assert len(element) == ARITIES.get(element.tag, len(element)), shown.text


def test_a_clause_uses_the_authors_names():
    shown = typeset_clause(next(c for c in sauer.clauses if c.name == "polynomial"))
    assert [str(premise) for premise in shown.premises] == ["m ≥ d ≥ 1"]
    assert str(shown.conclusion) == "bound ≤ (em/d)ᵈ"
    assert [str(line) for line in shown.where] == ["d = VC(H)", "bound = ∑_{i = 0, …, d} C(m, i)"]


def test_a_name_that_hides_a_variable_is_written_out():
    @theorem("shadow")
    def shadow(m: Nat) -> bool:
        m = m + 1
        return m >= 1

    shown = typeset_clause(shadow.clauses[0])
    assert (str(shown.conclusion), shown.where) == ("m + 1 ≥ 1", ())


def test_a_users_definition_keeps_its_name_even_if_it_is_ours():
    @definition
    def size(H: Class) -> Nat:
        return 2 * len(H)

    (clause,) = claim("size(H) >= 2", "H: Class", let={"size": size}).clauses
    assert str(typeset(clause.conclusion)) == "size(H) ≥ 2"
    assert [str(typeset_definition(d)) for d in definitions_in(clause.terms)] == ["size(H) = 2 |H|"]


def test_a_long_formula_comes_in_short_pieces():
    long = " + ".join(f"{k}*a**{k}" for k in range(2, 30))
    for text in (long, f"({long})/b", f"sqrt({long})", f"2**({long})", f"exp({long})**2"):
        pieces = [ElementTree.fromstring(f"<mrow>{p}</mrow>") for p in formula(text).pieces]
        assert max(len("".join(piece.itertext())) for piece in pieces) <= 30


def test_values():
    assert value(Class(["00", "11"])).text == "{∅, {1, 2}}"
    assert value(Fraction(-1, 3)).text == "−1/3"
    assert value(evaluate("exp(-30)")).text == "≈9.35762×10⁻¹⁴"
    assert value(evaluate("cube(6)")).text.endswith("… 40 more}")
