"""Prove inequalities in exp, ln and powers by the sign of a derivative.

To show g(x) >= 0, find a point c, the *anchor*, such that g(c) >= 0 and g increases on the way from
c to x. The variable and the anchor are chosen by testing in floats, and the kernel checks the
result.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Any

from shatterproof.core.terms import (
    App,
    Call,
    Const,
    Lambda,
    Term,
    Var,
    conjuncts,
    fresh,
    walk,
)
from shatterproof.proofs.search.patterns import key_of
from shatterproof.proofs.trusted import kernel
from shatterproof.proofs.trusted.calculus import derivative, real_body
from shatterproof.proofs.trusted.kernel import Fact, RuleError
from shatterproof.proofs.trusted.normal import ONE, ZERO, UnsupportedTerm, is_call, normal, unfolded
from shatterproof.proofs.trusted.schemas import instance
from shatterproof.sorts import REAL

Point = Mapping[str, float]
_POINTS, _TRIES, _DEEPEST, _MOST_PLANS = 24, 3_000, 3, 2
_SLACK = 1e-9
_IN_FLOATS: dict[str, Callable[..., Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv,
    "**": math.pow, "neg": operator.neg, "abs": abs, "min": min, "max": max, "exp": math.exp,
    "ln": math.log, "sqrt": math.sqrt, "<": operator.lt, "<=": operator.le, "==": operator.eq,
    "not": operator.not_, "and": lambda *p: all(p), "or": lambda *p: any(p),
}  # fmt: skip


@dataclass(frozen=True)
class Subprovers:
    """The two functions that prove the simpler claims, each from a list of facts."""

    algebra: Callable[[Term, Sequence[Fact]], Fact | None]
    linear: Callable[[Term, Sequence[Fact]], Fact | None]


@dataclass(frozen=True)
class _Side:
    """One case of the proof: where the condition holds, g increases from `anchor` to x."""

    condition: Term
    anchor: Term
    to_the_right: bool


def by_calculus(goal: Term, given: Sequence[Fact], helpers: Subprovers) -> Fact | None:
    if not (isinstance(goal, App) and goal.op in ("<", "<=") and goal.args[0].sort.is_number):
        return None
    if not (_is_elementary(goal) and any(_is_transcendental(part) for part in walk(goal))):
        return None
    given = [fact for fact in given if _is_elementary(fact.claim)]
    if not (points := _points(goal, given)) or not _holds(goal, points):
        return None
    search = _Search(helpers)
    with suppress(UnsupportedTerm, RuleError):
        if fact := search.by_derivative(goal, given, points, 0):
            return fact
        low, high = (
            side.children[0] if is_call(side, "exp") else instance("ln(a)", {"a": side})
            for side in goal.args
        )
        in_logs = instance(f"a {goal.op} b", {"a": low, "b": high})
        if _holds(in_logs, points) and (fact := search.by_derivative(in_logs, given, points, 0)):
            return helpers.algebra(goal, [*given, fact])
    return None


@dataclass(frozen=True)
class _Search:
    helpers: Subprovers

    def by_derivative(
        self, goal: Term, given: Sequence[Fact], points: Sequence[Point], depth: int
    ) -> Fact | None:
        assert isinstance(goal, App)
        low, high = goal.args
        g = high if low == ZERO else instance("b - a", {"a": low, "b": high})
        plans = list(_plans(g, goal.op, given, points))
        for x, sides in plans[:_MOST_PLANS]:
            facts = []
            for side in sides:
                if (fact := self.on_side(goal, g, x, side, given, points, depth)) is None:
                    break
                facts.append(fact)
            else:
                return self.helpers.linear(goal, [*given, *facts])
        return None

    def at_the_anchor(self, goal: Term, x: Var, anchor: Term, given: Sequence[Fact]) -> Fact | None:
        """Prove the goal in a case that is impossible, or in which x equals the anchor."""
        if fact := self.helpers.linear(goal, given):
            return fact
        there = self.helpers.algebra(normal(goal, {x.name: anchor}), given)
        return there and self.helpers.linear(
            goal, [*given, there, kernel.replaced(goal, x, anchor)]
        )

    def on_side(
        self,
        goal: Term,
        g: Term,
        x: Var,
        side: _Side,
        given: Sequence[Fact],
        points: Sequence[Point],
        depth: int,
    ) -> Fact | None:
        assert isinstance(goal, App)
        given = [*given, kernel.assume(side.condition)]
        if not (points := [point for point in points if _value(side.condition, point)]):
            fact = self.at_the_anchor(goal, x, side.anchor, given)
            return fact and kernel.discharge(side.condition, fact)
        start = instance(f"0 {goal.op} a", {"a": normal(g, {x.name: side.anchor})})
        taken = frozenset().union(goal.free, *(fact.claim.free for fact in given))
        y = Var(REAL, fresh("y", taken))
        rising = Lambda.of(
            normal(g if side.to_the_right else instance("-a", {"a": g}), {x.name: y}), y
        )
        ends = (side.anchor, x) if side.to_the_right else (x, side.anchor)
        between = kernel.assume(kernel.between(y, *ends))
        *smooth, slope = conjuncts(kernel.derivative_is_nonnegative(rising))
        inner = [{**point, y.name: t} for point in points for t in _between(point, *ends)][:_POINTS]
        facts = []
        for claim in (start, *smooth, slope):
            known = given if claim is start else [*given, between]
            here = points if claim is start else inner
            is_hard = claim in (start, slope) and depth + 1 < _DEEPEST
            fact = self.helpers.algebra(claim, known)
            if fact is None and is_hard:
                fact = self.by_derivative(claim, known, here, depth + 1)
            if fact is None:
                return None
            facts.append(fact)
        monotone = kernel.monotone(rising, ends[0], ends[1], kernel.conjoin(facts[1:]))
        fact = self.helpers.linear(goal, [*given, facts[0], monotone])
        return fact and kernel.discharge(side.condition, fact)


def _plans(
    g: Term, sign: str, given: Sequence[Fact], points: Sequence[Point]
) -> Iterator[tuple[Var, list[_Side]]]:
    """Yield each variable and pair of cases that pass a test in floats, latest variable first."""
    variables = {t.name: t for t in walk(g) if isinstance(t, Var) and t.sort == REAL}
    for x in (variables[name] for name in reversed(list(points[0])) if name in variables):
        try:
            slope = derivative(g, x, [])
        except UnsupportedTerm:
            continue
        works = partial(_works, g, slope, sign, x, points)
        lower, upper = _bounds(x, given)
        others = [y for y in variables.values() if y != x]
        usual = [instance(c, {}) for c in ("1/2", "e", "2", "4", "1/e", "-1")]
        for c in {key_of(c): c for c in (ZERO, ONE, *lower, *upper, *others, *usual)}.values():
            letters = {"x": x, "c": c}
            sides = [
                _Side(instance("c <= x", letters), c, True),
                _Side(instance("x < c", letters), c, False),
            ]
            if all(map(works, sides)):
                yield x, sides
        for a, b in zip(lower[-1:], upper[-1:], strict=False):  # a concave g is least at an end
            letters = {"s": slope}
            sides = [
                _Side(instance("0 <= s", letters), a, True),
                _Side(instance("s < 0", letters), b, False),
            ]
            if all(map(works, sides)):
                yield x, sides


def _works(g: Term, slope: Term, sign: str, x: Var, points: Sequence[Point], side: _Side) -> bool:
    for point in (point for point in points if _value(side.condition, point)):
        start = _value(g, {**point, x.name: _value(side.anchor, point)})
        slopes = [_value(slope, {**point, x.name: t}) for t in _between(point, side.anchor, x)]
        direction = 1 if side.to_the_right else -1
        if not (
            start >= (_SLACK if sign == "<" else -_SLACK)
            and all(direction * s >= -_SLACK for s in slopes)
        ):
            return False
    return True


def _between(point: Point, a: Term, b: Term) -> list[float]:
    low, high = _value(a, point), _value(b, point)
    return [low + share * (high - low) for share in (0.03, 0.5, 0.97)]


def _bounds(x: Var, given: Sequence[Fact]) -> tuple[list[Term], list[Term]]:
    parts = (part for fact in given for part in conjuncts(fact.claim))
    pairs = [p.args for p in parts if isinstance(p, App) and p.op in ("<", "<=")]
    lower = [a for a, b in pairs if b == x and x.name not in a.free]
    return lower, [b for a, b in pairs if a == x and x.name not in b.free]


def _is_transcendental(term: Term) -> bool:
    is_power = isinstance(term, App) and term.op == "**"
    is_whole = is_power and isinstance(getattr(term.children[1], "value", None), int)
    return bool(term.free) and (isinstance(term, Call) or (is_power and not is_whole))


def _is_elementary(term: Term) -> bool:
    if (body := real_body(term)) is not None:
        return _is_elementary(body)
    if isinstance(term, App):
        return term.operator.name in _IN_FLOATS and all(map(_is_elementary, term.args))
    return isinstance(term, Const) or term.sort.is_number


def _value(term: Term, point: Point) -> Any:
    """Evaluate in floats. An undefined term gives NaN, with which every comparison is false."""
    if isinstance(term, Var):
        return point[term.name]
    if isinstance(term, Const):
        return float(term.value)
    assert isinstance(term, App)
    if term.operator.name not in _IN_FLOATS:
        assert isinstance(term, Call)
        return _value(unfolded(term), point)
    try:
        return _IN_FLOATS[term.operator.name](*(_value(arg, point) for arg in term.args))
    except (ArithmeticError, ValueError):
        return math.nan


def _holds(goal: Term, points: Sequence[Point]) -> bool:
    low, high = goal.children
    return all(_value(low, point) <= _value(high, point) + _SLACK for point in points)


def _points(goal: Term, given: Sequence[Fact]) -> list[Point]:
    """Seeded values that meet the hypotheses."""
    terms = [goal, *(fact.claim for fact in given)]
    variables = {t.name: t for term in terms for t in walk(term) if isinstance(t, Var)}
    chance, found = Random(0), list[Point]()

    def drawn(x: Var) -> float:
        size = chance.choice([1, 1, 4, 12]) * chance.random() * chance.choice([1, 1, -1])
        return size if x.sort == REAL else round(size)

    for _ in range(_TRIES):
        point = {name: drawn(x) for name, x in variables.items()}
        if all(_value(fact.claim, point) for fact in given):
            found.append(point)
        if len(found) == _POINTS:
            break
    return found
