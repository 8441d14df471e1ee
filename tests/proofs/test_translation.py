"""What z3 is told of a term is what the interpreter computes, and no more."""

from fractions import Fraction
from itertools import combinations, count, product

import pytest

from shatterproof.core.interpreter import Interpreter
from shatterproof.core.terms import constant
from shatterproof.language.declarations import declare, scope_of
from shatterproof.language.parser import parse
from shatterproof.operators.build import operation
from shatterproof.proofs.search.patterns import is_quantified
from shatterproof.proofs.search.prover import ALGEBRA, MODELS
from shatterproof.proofs.trusted import kernel
from shatterproof.proofs.trusted.normal import UnsupportedTerm, normal
from shatterproof.proofs.trusted.translation import SolverTimeout, contradictory, translate
from shatterproof.smt.solver import Method, fresh_solver
from shatterproof.values.errors import Undefined
from shatterproof.vocabulary import NAMESPACE

SCOPE = scope_of(declare("a, b: Real, m, k: Nat, A, B: Subset, P: LabelledDist"))
GRID = {"a": [Fraction(-3, 2), 0, 2], "b": [-1, Fraction(1, 3), 2], "m": [0, 3], "k": [0, 2, 3]}
UNDERSTOOD = [
    "a + m", "a - b", "-a*m", "a/b", "m/k", "m - k", "abs(a)", "abs(k - m)", "min(a, b, m)",
    "max(a, b, m)", "floor(a)", "ceil(a)", "ceil(m)", "a // b", "a % b", "a // 2", "a % 2",
    "(k - m) // 2", "(k - m) % 2", "m // -2", "m % -2", "m % k", "m // (1/2)", "a**3", "b**1",
    "m**8", "a if m > k else m", "m if a < b else k", "(a, m)[0]", "(a, m)[1]", "a - 7/3", "a <= b",
    "a < b", "a >= b", "a > b", "a != b", "a == m", "not a < 0", "a < 0 or m > 0",
    "a < 0 and m > 0", "implies(a < 0, m > 0)", "(m, k) == (k, m)", "m in range(k)",
    "m in range(k, 4)", "a in range(3)", "b in range(3)", "k - m in range(3)",
    "all(i < m for i in range(k))", "all(i < m for i in range(k) if i > 1)", "m + 1/2",
    "any(i < m for i in range(k) if i > 1)", "all(m >= 0 and i >= 0 for i in range(k))",
    "any(i == m for i in range(k + 1))", "all(any(i < j for j in range(m)) for i in range(k))",
]  # fmt: skip


def term(text):
    return normal(parse(text, NAMESPACE, SCOPE))


@pytest.fixture(autouse=True)
def _one_solver():
    with fresh_solver():
        yield


@pytest.mark.parametrize("text", UNDERSTOOD)
def test_z3_finds_the_interpreters_value_and_no_other(text):
    written = parse(text, NAMESPACE, SCOPE)
    names, answers = sorted(written.free), []
    for values in product(*(GRID[name] for name in names)):
        case = dict(zip(names, values, strict=True))
        try:
            right = operation("==", written, constant(Interpreter().evaluate(written, case)))
        except Undefined:
            continue
        known = [operation("==", SCOPE[name], constant(x)) for name, x in case.items()]
        claims = (normal(right), operation("not", normal(right)))
        method = MODELS if is_quantified(claims[0]) else ALGEBRA
        answers.append([contradictory([*known, claim], method) for claim in claims])
    assert answers
    assert all(answer == [False, True] for answer in answers)


def test_folds_are_the_same_only_up_to_the_names_of_their_variables():
    texts = [
        "sum(x for x in A)", "sum(x for x in B)", "prod(x for x in A)", "E(x for x in A)",
        "max(x for x in A)", "max(x for x in A if x > m)", "max(x for x in A if x > k)",
        "sum(m for x in A)", "sum(x + m for x in A)", "sum(x*m for x in A)",
        "sum(ln(x) for x in A)", "sum(exp(x) for x in A)", "sum(x - y for x in A for y in A)",
        "sum(y - x for x in A for y in A)", "all(any(x < y for y in A) for x in A)",
        "all(any(y < x for y in A) for x in A)", "all(any(y < y for y in A) for x in A)",
    ]  # fmt: skip
    for first, second in combinations(texts, 2):
        assert not kernel.same(term(first), term(second))
    for text in texts:
        renamed = text.replace("x ", "z ").replace("(x)", "(z)").replace("x*", "z*")
        assert kernel.same(term(text), term(renamed)), renamed


@pytest.mark.parametrize("text", ["a/0 == 0", "m // 0 == 0", "0**m == 0", "a**9 > 0"])
def test_nothing_is_made_up(text):
    assert kernel.follows(term(text), [], ALGEBRA) is None


def test_a_number_of_thousands_of_digits_is_refused():
    with pytest.raises(UnsupportedTerm):
        translate(constant(Fraction(1, 2**10_000)))


def test_z3_stopped_by_the_clock_is_not_z3_out_of_budget(monkeypatch):
    hard, short = [term("a**3 + b**3 == 7*m*a*b + 1 and a*b > m > 3")], Method(1)
    assert not contradictory(hard, short)
    monkeypatch.setattr("shatterproof.smt.solver.monotonic", count(step=60).__next__)
    with pytest.raises(SolverTimeout):
        contradictory(hard, short)
    assert contradictory([term("m < m")], ALGEBRA)
