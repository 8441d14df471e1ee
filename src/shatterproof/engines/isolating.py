"""Solve a comparison for a variable that occurs in it once."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from shatterproof.core.interpreter import Env, Interpreter
from shatterproof.core.terms import App, Call, Term, Var
from shatterproof.values import numbers
from shatterproof.values.errors import Undefined
from shatterproof.values.numbers import add, divide, multiply, negate, sign, subtract
from shatterproof.vocabulary import arithmetic

# The value at which the sides are equal, and 1 if the comparison holds above it or -1 if below.
Boundary = Callable[[Env], tuple[Any, int]]


def _square(t: Any) -> tuple[Any, int]:
    if sign(t) < 0:
        raise Undefined("no root is negative")
    return multiply(t, t), 1


# For an operator and the position of the unknown: from the result t and the other argument o, the
# unknown, and whether the result rises with it. A divisor and a base are taken to be positive.
_INVERSES: dict[tuple[Any, int], Callable[..., tuple[Any, int]]] = {
    **dict.fromkeys([("+", 0), ("+", 1)], lambda t, o: (subtract(t, o), 1)),
    **dict.fromkeys([("*", 0), ("*", 1)], lambda t, o: (divide(t, o), sign(o))),
    ("-", 0): lambda t, o: (add(t, o), 1),
    ("-", 1): lambda t, o: (subtract(o, t), -1),
    ("neg", 0): lambda t: (negate(t), -1),
    ("/", 0): lambda t, o: (multiply(t, o), sign(o)),
    ("/", 1): lambda t, o: (divide(o, t), -sign(o)),
    ("**", 0): lambda t, o: (numbers.power(t, divide(Fraction(1), o)), sign(o)),
    ("**", 1): lambda t, o: (divide(numbers.ln(t), numbers.ln(o)), sign(numbers.ln(o))),
    (arithmetic.exp, 0): lambda t: (numbers.ln(t), 1),
    (arithmetic.ln, 0): lambda t: (numbers.exp(t), 1),
    (arithmetic.log2, 0): lambda t: (numbers.power(2, t), 1),
    (arithmetic.sqrt, 0): _square,
}


def is_comparison(term: Term) -> bool:
    """Whether it orders or equates two numbers."""
    is_related = isinstance(term, App) and term.op in ("<", "<=", ">", ">=", "==")
    return is_related and all(side.sort.is_number for side in term.children)


def isolated(comparison: Term, name: str, interpreter: Interpreter) -> Boundary | None:
    """Return code that solves the comparison for the variable, or None if it cannot be solved.

    The code raises Undefined in a case that has no solution.
    """
    if not (isinstance(comparison, App) and is_comparison(comparison)):
        return None
    if (side := _only_place(comparison, name)) is None:
        return None
    target, term = interpreter.prepare(comparison.args[1 - side]), comparison.args[side]
    start, path = 1 if (comparison.op[0] == ">") == (side == 0) else -1, []
    while not isinstance(term, Var):
        if not isinstance(term, App) or (i := _only_place(term, name)) is None:
            return None
        inverse = _INVERSES.get((term.definition if isinstance(term, Call) else term.op, i))
        if inverse is None or not all(arg.sort.is_number for arg in term.args):
            return None
        others = [interpreter.prepare(arg) for j, arg in enumerate(term.args) if j != i]
        path.append((inverse, others))
        term = term.args[i]

    def boundary(env: Env) -> tuple[Any, int]:
        value, direction = target(env), start
        for inverse, others in path:
            value, slope = inverse(value, *(other(env) for other in others))
            direction *= slope
        if not direction or isinstance(value, numbers.Infinity):
            raise Undefined(f"the comparison does not depend on {name} here")
        return value, direction

    return boundary


def _only_place(term: App, name: str) -> int | None:
    places = [i for i, arg in enumerate(term.args) if name in arg.free]
    return places[0] if len(places) == 1 else None
