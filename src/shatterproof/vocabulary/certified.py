"""An interpreter that gives up exact values that would be long, and keeps certified bounds instead.

Whatever it decides is true. Where the bounds do not settle a comparison it raises Undecided.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import islice
from operator import add, mul, neg, sub, truediv
from typing import Any

from shatterproof.core.definitions import Definition, argument_check
from shatterproof.core.interpreter import Code, Env, Interpreter, cost
from shatterproof.core.shortcuts import DoesNotApply, with_fallback
from shatterproof.core.terms import TRUE, App, Call, Fold, Term
from shatterproof.fast.excess import Excess
from shatterproof.operators.primitives import is_range
from shatterproof.sorts import REAL
from shatterproof.values import numbers
from shatterproof.values.enclosures import as_ball, enclosed, finite, working_precision
from shatterproof.values.errors import OutOfReach
from shatterproof.values.work import metered, spend
from shatterproof.vocabulary import SHORTCUTS, arithmetic
from shatterproof.vocabulary.distributions import binomial, event_failure, histogram_failure
from shatterproof.vocabulary.lower_bounds import majority_error

_LONG_BITS = 1500  # of a number that is no longer worth its exact value
_MANY_TERMS = 24
_EXACT_STEPS = 3000  # that a fast path may take before floats are tried

_OPERATIONS: dict[Any, Callable[..., Any]] = {
    "+": add,
    "-": sub,
    "*": mul,
    "/": truediv,
    "**": pow,
    "neg": neg,
    "abs": abs,
    arithmetic.exp: lambda x: x.exp(),
    arithmetic.ln: lambda x: x.log(),
    arithmetic.log2: lambda x: x.log_base(2),
    arithmetic.sqrt: lambda x: x.sqrt(),
}


class Certified(Interpreter):
    def __init__(self) -> None:
        super().__init__(shortcuts=(_over_range, _over_binomial, *SHORTCUTS))

    def operation(self, term: App) -> Callable[..., Any]:
        return _power if term.op == "**" and term.sort == REAL else super().operation(term)

    def define(self, definition: Definition) -> Callable[..., Any]:
        exact, between_bounds = super().define(definition), _BETWEEN_BOUNDS.get(definition)
        if between_bounds is None:
            return exact
        check = argument_check(definition)

        def value(*args: Any) -> Any:
            args = tuple(check(args))
            if any(isinstance(x, numbers.Exact) for x in args):
                return exact(*args)
            try:
                with metered(_EXACT_STEPS):
                    return exact(*args)
            except OutOfReach:
                return between_bounds(*args) or exact(*args)

        return value


def _binomial_masses(m: int, p: Fraction) -> Iterator[Any]:
    """Balls around the probabilities of 0, 1, ..., m heads. Use the working precision."""
    odds, mass = as_ball(p / (1 - p)), as_ball(1 - p) ** m
    for k in range(m + 1):
        yield mass
        mass = mass * odds * (m - k) / (k + 1)


def _event_failure(D: Any, A: Any, m: int, eps: Any) -> Any:
    if m < 1 or not 0 < (p := D.mass(A)) < 1:
        return None
    spend(3 * m, f"the binomial distribution of {m} flips", "m")
    low, high = numbers.ceil(m * (p - eps)), numbers.floor(m * (p + eps))
    with working_precision():
        outside = (x for k, x in enumerate(_binomial_masses(m, p)) if not low <= k <= high)
        return enclosed(sum(outside, as_ball(0)))


def _majority_error(p: Any, m: int) -> Any:
    if not 0 < p < 1:
        return None
    spend(2 * m, f"the binomial distribution of {m} flips", "m")
    with working_precision():
        *fewer, middle = islice(_binomial_masses(m, max(p, 1 - p)), m // 2 + 1)
        return enclosed(sum(fewer, middle if m % 2 else middle / 2))  # a tie is half an error


def _histogram_failure(D: Any, m: int, eps: Any) -> Any:
    """From floats with a bound on their rounding, or None if it is too small for them."""
    from shatterproof.fast import histogram_floats

    if m < 1 or not 0 <= eps < 1:
        return None
    spend(len(D.weights) // 4 + m // 1000)
    excess = Excess.of(D, m, eps)
    spend(histogram_floats.steps(excess), "the histogram's failure probability")
    low, high = histogram_floats.failure_between(excess, m)
    if high > 2 * low:
        return None
    with working_precision():
        return enclosed(as_ball(low).union(as_ball(high)))


# Each gives a quantity between bounds, or None for arguments that it leaves to exact arithmetic.
_BETWEEN_BOUNDS: dict[Definition, Callable[..., Any]] = {
    histogram_failure: _histogram_failure,
    event_failure: _event_failure,
    majority_error: _majority_error,
}


def _power(a: Any, b: Any) -> Any:
    if type(a) in (int, Fraction) and type(b) is int and a > 0:
        bits = (max(a.numerator, a.denominator).bit_length() - 1) * abs(b)
        if bits > _LONG_BITS and b.bit_length() < 100:
            spend(30)
            with working_precision():
                return enclosed(as_ball(a) ** b)
    return numbers.power(a, b)


def _in_balls(term: Term, x: str, interpreter: Interpreter) -> Code:
    """Code for a ball around the term, with the arithmetic that involves x done on balls."""
    if isinstance(term, App) and x in term.free and term.sort == REAL:
        operation = _OPERATIONS.get(term.definition if isinstance(term, Call) else term.op)
        if operation and all(arg.sort.is_number for arg in term.args):
            first, *rest = (_in_balls(arg, x, interpreter) for arg in term.args)
            if rest:
                return lambda env: finite(operation(first(env), rest[0](env)))
            return lambda env: finite(operation(first(env)))
    code = interpreter.numeric(term, interpreter.part(term, frozenset({x})))
    return lambda env: as_ball(code(env))


def _over_range(term: Fold, interpreter: Interpreter) -> Code | None:
    """A long sum or product of real numbers."""
    binder, *others = term.binders
    if term.kind not in ("sum", "prod") or term.sort != REAL or others:
        return None
    if not is_range(binder.source) or not all(end.sort.is_number for end in binder.source.children):
        return None
    (x,), combine = binder.names, add if term.kind == "sum" else mul
    ends = [interpreter.prepare(end) for end in binder.source.children]
    body, steps = _in_balls(term.body, x, interpreter), 2 + cost(term.body)
    test = None if binder.condition == TRUE else interpreter.prepare(binder.condition)

    def quick(env: Env) -> Any:
        *_, start, stop = 0, *(end(env) for end in ends)
        if start < 0 or stop - start <= _MANY_TERMS:
            raise DoesNotApply
        spend((stop - start) * steps, "a loop this long")
        env = dict(env)
        with working_precision():
            total = as_ball(int(term.kind == "prod"))
            for env[x] in range(start, stop):
                if test is None or test(env):
                    total = combine(total, body(env))
            return enclosed(total)

    return with_fallback(term, interpreter, quick)


def _over_binomial(term: Fold, interpreter: Interpreter) -> Code | None:
    """A mean or a probability over the heads in many flips."""
    binder, *others = term.binders
    is_binomial = isinstance(binder.source, Call) and binder.source.definition is binomial
    if term.kind not in ("E", "Pr") or others or not is_binomial or len(binder.names) > 1:
        return None
    (x,), steps = binder.names, 4 + cost(term.body)
    flips, bias = map(interpreter.prepare, binder.source.children)
    body = _in_balls(term.body, x, interpreter) if term.kind == "E" else None
    event = interpreter.part(term.body, frozenset({x}))

    def quick(env: Env) -> Any:
        m, p = flips(env), bias(env)
        if type(m) is not int or type(p) is not Fraction or not 0 < p < 1:
            raise DoesNotApply
        if m * p.denominator.bit_length() <= _LONG_BITS:
            raise DoesNotApply
        spend((m + 1) * steps, f"the binomial distribution of {m} flips", "m")
        env = dict(env)
        with working_precision():
            total = as_ball(0)
            for env[x], mass in enumerate(_binomial_masses(m, p)):
                if body:
                    total += mass * body(env)
                elif event(env):
                    total += mass
            return enclosed(total)

    return with_fallback(term, interpreter, quick)
