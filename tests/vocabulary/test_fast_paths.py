"""Every fast path of the vocabulary against its own definition, as the interpreter reads it."""

from fractions import Fraction

import pytest

import shatterproof as sp
from shatterproof.core.definitions import Definition
from shatterproof.core.interpreter import Interpreter
from shatterproof.core.terms import constant
from shatterproof.operators import build
from shatterproof.shapes.dice import Dice, DrawContext
from shatterproof.sorts import RANGES
from shatterproof.values.domain import numbered
from shatterproof.values.errors import OutOfReach, Undefined
from shatterproof.values.work import metered
from shatterproof.vocabulary import NAMESPACE

FAST = [d for d in NAMESPACE.values() if isinstance(d, Definition) and d.run and d.body]


def argument(parameter, drawer):
    dice = drawer.dice
    if parameter.range in ("Nat", "int"):
        return dice.between(-(parameter.range == "int"), 4)
    if parameter.range == "Real":
        return dice.pick([drawn(RANGES["Unit"], drawer)] * 5 + [0, 1, Fraction(-1, 2), 2])
    signed = parameter.range == "Functions" and dice.one_in(2)
    return drawn(RANGES["SignedFunctions" if signed else parameter.range], drawer)


def drawn(range_, drawer):
    drawer.earlier.append(range_.draw(drawer))
    return drawer.earlier[-1]


def outcome(term, *, fast):
    try:
        with metered(None if fast else 60_000):
            return Interpreter(fast=fast).evaluate(term)
    except Undefined:
        return "undefined"


@pytest.mark.parametrize("definition", FAST, ids=lambda d: d.name)
def test_fast_path_equals_definition(definition):
    dice, compared = Dice.seeded(0), set()
    for _ in range(60):
        drawer = DrawContext(dice, numbered(dice.between(1, 4)))
        args = [argument(parameter, drawer) for parameter in definition.parameters]
        term = build.call(definition, [constant(arg) for arg in args])
        try:
            expected = outcome(term, fast=False)
        except OutOfReach:
            continue
        assert outcome(term, fast=True) == expected, args
        compared.add(expected)
    assert len(compared - {"undefined"}) >= 2


@pytest.mark.parametrize("quantity", [sp.rademacher, sp.rademacher_abs], ids=lambda d: d.name)
def test_a_promise_to_ignore_order_is_kept(quantity):
    dice = Dice.seeded(0)
    for _ in range(30):
        drawer = DrawContext(dice, numbered(3))
        F, S = RANGES["SignedFunctions"].draw(drawer), RANGES["Sample"].draw(drawer)[:4]
        terms = [build.call(quantity, [constant(F), constant(T)]) for T in (S, S[::-1])]
        assert len({Interpreter(fast=False).evaluate(term) for term in terms}) == 1


def test_quantities_are_ordinary_functions():
    H = sp.Class([{1}, {2}, {1, 2}, set()], 3)
    assert sp.vc(H) == sp.vc(H=H) == 2
    assert sp.shatters(H, {1, 2})
    assert not sp.shatters(H, {3})
    assert sp.rademacher(H, [1, 2]) == Fraction(1, 2)
    assert sp.tv([Fraction(1, 2)] * 2, [1, 0]) == Fraction(1, 2)
    assert sp.kl([1, 0], [0, 1]) == sp.inf


def test_points_are_matched_by_name_whatever_their_order():
    H = sp.Class([{"a"}, {"a", "b"}], ["a", "b"])
    D = sp.Dist({"b": Fraction(1, 4), "a": Fraction(3, 4)})
    assert sp.consistent_failure(H, {"a"}, D, 1, Fraction(1, 8)) == Fraction(3, 4)


def test_the_threshold_learner_needs_one_strip_only():
    D, eps = sp.Dist(["0.3999", "0.1001", "0.1001", "0.3999"]), Fraction(1, 10)
    failures = [sp.threshold_learner_failure(D, 2, m, eps) for m in (28, 29)]
    assert failures[0] > Fraction(1, 20) >= failures[1]
