"""The trigonometric and the hyperbolic functions."""

from typing import Any

from shatterproof.language.python_names import Real
from shatterproof.language.quantities import builtin, primitive
from shatterproof.smt import formulas as sym
from shatterproof.values import numbers
from shatterproof.vocabulary.arithmetic import exp


def _unknown_sine(require: sym.Require, x: Any) -> Any:
    """z3 is told that it lies in [-1, 1], and between x and x - x**3/6."""

    def law(y: Any) -> Any:
        cubic = sym.minus(x, sym.quotient(x**3, 6))
        return sym.both(_is_between(y, -1, 1), _is_between(y, x, cubic))

    return sym.bounded("sin", x, law)


def _unknown_cosine(require: sym.Require, x: Any) -> Any:
    """z3 is told its first Taylor bounds, and that the squares of it and the sine sum to 1."""

    def law(y: Any) -> Any:
        below = sym.minus(1, sym.quotient(x**2, 2))
        above = sym.total([below, sym.quotient(x**4, 24)])
        circle = sym.total([y**2, _unknown_sine(require, x) ** 2])
        return sym.both(_is_between(y, below, above), sym.compare("==", circle, 1))

    return sym.bounded("cos", x, law)


def _is_between(y: Any, a: Any, b: Any) -> Any:
    return sym.some(
        sym.both(sym.compare("<=", low, y), sym.compare("<=", y, high))
        for low, high in ((a, b), (b, a))
    )


@primitive(
    template=r"\sin\left( #1 \right)", encoding=_unknown_sine, defined="True", is_familiar=True
)
def sin(x: Real) -> Real:
    """The sine of an angle in radians.

    >>> print(sin(pi / 6))
    1/2
    """
    return numbers.sin(numbers.exact(x))


@primitive(
    template=r"\cos\left( #1 \right)", encoding=_unknown_cosine, defined="True", is_familiar=True
)
def cos(x: Real) -> Real:
    """The cosine.

    >>> print(cos(pi / 3))
    1/2
    """
    return numbers.cos(numbers.exact(x))


@builtin(template=r"\tan\left( #1 \right)", is_familiar=True)
def tan(x: Real) -> Real:
    """The tangent.

    >>> tan(pi / 4)
    1
    """
    return sin(x) / cos(x)


@builtin(template=r"\sinh\left( #1 \right)", is_familiar=True)
def sinh(x: Real) -> Real:
    """The hyperbolic sine.

    >>> print(sinh(ln(2)))
    3/4
    """
    return (exp(x) - 1 / exp(x)) / 2


@builtin(template=r"\cosh\left( #1 \right)", is_familiar=True)
def cosh(x: Real) -> Real:
    """The hyperbolic cosine.

    >>> print(cosh(ln(2)))
    5/4
    """
    return (exp(x) + 1 / exp(x)) / 2


@builtin(template=r"\tanh\left( #1 \right)", is_familiar=True)
def tanh(x: Real) -> Real:
    """The hyperbolic tangent.

    >>> print(tanh(ln(2)))
    3/5
    """
    return sinh(x) / cosh(x)
