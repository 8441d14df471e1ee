"""Numbers."""

import math

from shatterproof.language.notation import Nat, Real
from shatterproof.language.quantities import builtin, primitive
from shatterproof.smt import formulas
from shatterproof.values import forms, numbers


@primitive(symbolic=formulas.exp)
def exp(x: Real) -> Real:
    """e to the power x."""
    return numbers.exp(numbers.exact(x))


@primitive(symbolic=formulas.ln)
def ln(x: Real) -> Real:
    """The natural logarithm."""
    return numbers.ln(numbers.exact(x))


@builtin()
def log2(x: Real) -> Real:
    """The logarithm to base 2."""
    return ln(x) / ln(2)


@primitive(symbolic=formulas.sqrt)
def sqrt(x: Real) -> Real:
    """The square root."""
    return numbers.sqrt(numbers.exact(x))


@primitive()
def floor(x: Real) -> int:
    """The largest integer that is at most x."""
    return numbers.floor(numbers.exact(x))


@primitive()
def ceil(x: Real) -> int:
    """The least integer that is at least x."""
    return numbers.ceil(numbers.exact(x))


@primitive()
def binom(m: Nat, k: int) -> Nat:
    """The number of ways to choose k of m things: 0 unless 0 <= k <= m."""
    return numbers.binom(m, k)


@primitive()
def factorial(n: Nat) -> Nat:
    """1 * 2 * ... * n."""
    forms.check_size(n * n.bit_length())
    return math.factorial(n)


# These two are numbers to Python and to the language alike.
e: Real = numbers.exp(1)
inf: Real = numbers.INFINITY
