"""Formulas over unknown truth values and reals. Every constructor folds what is already known."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cmp_to_key
from itertools import product
from math import prod
from typing import Any

from shatterproof.language.operators import RELATIONS
from shatterproof.values import numbers
from shatterproof.values.errors import ShatterproofError
from shatterproof.values.work import spend

_NODE_STEPS = 8
_MAX_CASES = 2048


class Unsupported(ShatterproofError):
    """The term has no encoding."""


class Sym:
    """A node of a formula. `op` is an SMT-LIB operator, or var, exp, ln, root or select.

    A number with finitely many values keeps them, in `cases` (each value with the condition for
    it) or in `span` (whole numbers from low to high). Any exact function can then be applied to
    it value by value, with no approximation.
    """

    __slots__ = ("args", "cases", "is_bool", "op", "span")

    def __init__(self, op: str, args: Sequence[Any] = (), *, is_bool: bool = False) -> None:
        spend(_NODE_STEPS + len(args), "the z3 encoding")
        self.op, self.args, self.is_bool = op, args, is_bool
        self.cases: dict[Any, Any] | None = None
        self.span: tuple[int, int] | None = None

    def __bool__(self) -> bool:
        raise TypeError("a formula has no truth value yet")

    # Enough arithmetic for the weights of samples.
    def __add__(self, other: Any) -> Any:
        return total([self, other])

    def __mul__(self, other: Any) -> Any:
        return times(self, other)

    def __sub__(self, other: Any) -> Any:
        return minus(self, other)

    def __rsub__(self, other: Any) -> Any:
        return minus(other, self)

    def __pow__(self, k: int) -> Any:
        return Sym("*", [self] * k) if k > 1 else self if k else 1

    __radd__, __rmul__ = __add__, __mul__


def real() -> Sym:
    return Sym("var")


def boolean() -> Sym:
    return Sym("var", is_bool=True)


def _connect(op: str, parts: Iterable[Any], decisive: bool) -> Any:
    open_parts: dict[Sym, None] = {}
    for part in parts:
        if isinstance(part, Sym):
            open_parts[part] = None
        elif bool(part) is decisive:
            return decisive
    if len(open_parts) > 1:
        return Sym(op, list(open_parts), is_bool=True)
    return next(iter(open_parts), not decisive)


def every(parts: Iterable[Any]) -> Any:
    return _connect("and", parts, False)


def some(parts: Iterable[Any]) -> Any:
    return _connect("or", parts, True)


def both(a: Any, b: Any) -> Any:
    return b if a is True else a if b is True else every((a, b))


def no(p: Any) -> Any:
    if not isinstance(p, Sym):
        return not p
    return p.args[0] if p.op == "not" else Sym("not", [p], is_bool=True)


def implication(p: Any, q: Any) -> Any:
    return some((no(p), q))


def iff(p: Any, q: Any) -> Any:
    for known, other in ((p, q), (q, p)):
        if not isinstance(known, Sym):
            return other if known else no(other)
    return Sym("=", [p, q], is_bool=True)


def select(cases: Iterable[tuple[Any, Any]]) -> Any:
    """The number that takes each value under its condition. The conditions exclude each other."""
    grouped: dict[Any, list[Any]] = {}
    for value, condition in cases:
        if condition is not False:
            grouped.setdefault(value, []).append(condition)
    if len(grouped) <= 1:
        return next(iter(grouped), 0)  # with no case at all the caller has recorded a fault
    merged = {value: some(conditions) for value, conditions in grouped.items()}
    x = Sym("select", [part for pair in merged.items() for part in pair])
    x.cases = merged
    if all(isinstance(value, int) for value in merged):
        x.span = min(merged), max(merged)
    return x


def span(x: Any) -> tuple[int, int] | None:
    return x.span if isinstance(x, Sym) else (x, x) if isinstance(x, int) else None


def combinations(args: Sequence[Any], most: int = _MAX_CASES) -> list[tuple[Any, Any]] | None:
    """Each tuple of values that the arguments can take, with its condition, if they are few."""
    options: list[list[tuple[Any, Any]]] = []
    for x in args:
        if not isinstance(x, Sym):
            options.append([(x, True)])
        elif x.cases is not None:
            options.append(list(x.cases.items()))
        elif x.span and x.span[1] - x.span[0] < most:
            values = range(x.span[0], x.span[1] + 1)
            options.append([(v, Sym("=", [x, v], is_bool=True)) for v in values])
        else:
            return None
    if prod(map(len, options)) > most:
        return None
    return [([v for v, _ in each], every(c for _, c in each)) for each in product(*options)]


def _by_cases(f: Callable[..., Any], args: Sequence[Any]) -> list[tuple[Any, Any]] | None:
    """f on every combination, if the arguments already list their values."""
    if any(isinstance(x, Sym) and x.cases is None for x in args):
        return None
    found = combinations(args, most=256)
    return found and [(f(*values), condition) for values, condition in found]


def _spanning(x: Sym, parts: Sequence[Any], bound: Callable[..., Iterable[int]]) -> Sym:
    spans = [span(part) for part in parts]
    if all(spans):
        ends = list(bound(*spans))
        x.span = min(ends), max(ends)
    return x


def choice(condition: Any, then: Any, otherwise: Any) -> Any:
    """`then if condition else otherwise`, for numbers."""
    if not isinstance(condition, Sym):
        return then if condition else otherwise
    yes, other = _by_cases(lambda v: v, [then]), _by_cases(lambda v: v, [otherwise])
    if yes and other:
        sides = ((yes, condition), (other, no(condition)))
        return select((v, both(c, side)) for cases, side in sides for v, c in cases)
    x = Sym("ite", [condition, then, otherwise])
    return _spanning(x, [then, otherwise], lambda a, b: (*a, *b))


def total(parts: Iterable[Any]) -> Any:
    known: Any = 0
    unknown = []
    for part in parts:
        if isinstance(part, Sym):
            unknown.append(part)
        else:
            known = numbers.add(known, part)
    if not unknown:
        return known
    args = unknown if isinstance(known, int) and known == 0 else [*unknown, known]
    if len(args) == 1:
        return args[0]
    if len(args) == 2 and (cases := _by_cases(numbers.add, args)):
        return select(cases)
    return _spanning(Sym("+", args), args, lambda *spans: map(sum, zip(*spans, strict=True)))


def times(a: Any, b: Any) -> Any:
    for known, other in ((a, b), (b, a)):
        if isinstance(known, int) and known == 1:
            return other
        if isinstance(known, int) and known == 0 and not _may_be_infinite(other):
            return 0
    if cases := _by_cases(numbers.multiply, [a, b]):
        return select(cases)
    for few, other in ((a, b), (b, a)):  # a choice of constants keeps the product linear
        if isinstance(few, Sym) and isinstance(other, Sym) and few.cases and len(few.cases) <= 16:
            return total(choice(c, times(v, other), 0) for v, c in few.cases.items())
    return _spanning(Sym("*", [a, b]), [a, b], lambda s, t: (x * y for x in s for y in t))


def minus(a: Any, b: Any) -> Any:
    return total([a, times(-1, b)])


def quotient(a: Any, b: Any) -> Any:
    """a / b. The caller must require that b is not 0."""
    if not isinstance(b, Sym):
        return times(a, numbers.divide(1, b))
    return Sym("/", [a, b])


def _may_be_infinite(x: Any) -> bool:
    stack, seen = [x], set()
    while stack:
        if isinstance(part := stack.pop(), numbers.Infinity):
            return True
        if isinstance(part, Sym) and not part.is_bool and part not in seen:
            seen.add(part)
            stack += part.args
    return False


def compare(op: str, a: Any, b: Any) -> Any:
    relation = RELATIONS[op]
    if cases := _by_cases(lambda x, y: relation(numbers.compare(x, y), 0), [a, b]):
        holding = [condition for holds, condition in cases if holds]
        return True if len(holding) == len(cases) else some(holding)
    for few, other, flip in ((a, b, 1), (b, a, -1)):
        if isinstance(few, numbers.Infinity) and not _may_be_infinite(other):
            return relation(*(few.sign, 0)[::flip])
        if isinstance(few, Sym) and few.op == "ite" and numbers.Infinity in map(type, few.args):
            condition, *branches = few.args
            then, otherwise = (compare(op, *(x, other)[::flip]) for x in branches)
            return some((both(condition, then), both(no(condition), otherwise)))
        if isinstance(few, Sym) and few.cases and span(other):  # a count against each value
            return some(both(c, compare(op, *(v, other)[::flip])) for v, c in few.cases.items())
    if op == "!=":
        return no(compare("==", a, b))
    if op != "==" and (s := span(a)) and (t := span(b)):
        outcomes = {relation(x, y) for x in s for y in t}
        if len(outcomes) == 1:
            return outcomes.pop()
    return Sym("=" if op == "==" else op, [a, b], is_bool=True)


def absolute(x: Any) -> Any:
    return choice(compare("<", x, 0), times(-1, x), x)


def extreme(kind: str, candidates: Sequence[tuple[Any, Any]]) -> Any:
    """The min or max of the values whose condition holds. The caller must require one."""
    if all(not isinstance(x, Sym) or x.cases for x, _ in candidates):
        reached: dict[Any, list[Any]] = {}
        for x, present in candidates:
            for value, condition in (
                x.cases.items() if isinstance(x, Sym) and x.cases else [(x, True)]
            ):
                reached.setdefault(value, []).append(both(present, condition))
        cases, beaten = [], False
        for value in sorted(reached, key=cmp_to_key(numbers.compare), reverse=kind == "max"):
            attained = some(reached[value])
            cases.append((value, both(attained, no(beaten))))
            beaten = some((beaten, attained))
        return select(cases)
    (best, seen), *rest = candidates
    for x, present in rest:
        better = some((no(seen), compare(">" if kind == "max" else "<", x, best)))
        best, seen = choice(both(present, better), x, best), some((seen, present))
    return best


# The primitives of the vocabulary. `require` records what must hold for a term to be defined.
Require = Callable[[Any], None]


def exp(require: Require, x: Any) -> Any:
    return Sym("exp", [x])


def ln(require: Require, x: Any) -> Any:
    if not isinstance(x, Sym):
        return numbers.ln(x)
    require(compare(">", x, 0))
    return Sym("ln", [x])


def sqrt(require: Require, x: Any) -> Any:
    return power(require, x, Fraction(1, 2))


def power(require: Require, x: Any, y: Any) -> Any:
    if isinstance(y, int | Fraction) and abs(y.numerator) <= 64 and y.denominator <= 4:
        if y.denominator > 1:
            require(compare(">=", x, 0))
            x = Sym("root", [x, y.denominator])
        if y < 0:
            require(compare("!=", x, 0))
            return quotient(1, x**-y.numerator)
        return x**y.numerator
    if isinstance(x, Sym) or numbers.sign(x) <= 0:
        raise Unsupported("a power whose exponent is large, or unknown like its base")
    return exp(require, times(y, numbers.ln(x)))
