"""Numbers."""

import math
from fractions import Fraction
from typing import Any

from shatterproof.language.python_names import Nat, Real
from shatterproof.language.quantities import builtin, primitive
from shatterproof.notation import formulas
from shatterproof.notation.formulas import (
    Precedence,
    fenced,
    mark,
    numeral,
    row,
    subscripted,
    word,
)
from shatterproof.smt import formulas as sym
from shatterproof.values import forms, numbers


def _unknown_ln(require: sym.Require, x: Any) -> Any:
    require(sym.compare(">", x, 0))
    return sym.Sym("ln", [x])


@primitive(
    template=r"\exp\left( #1 \right)",
    encoding=lambda require, x: sym.Sym("exp", [x]),
    defined="True",
    is_familiar=True,
)
def exp(x: Real) -> Real:
    """e to the power x.

    >>> exp(2 * ln(3))
    9
    """
    return numbers.exp(numbers.exact(x))


@primitive(
    template=r"\ln\left( #1 \right)", encoding=_unknown_ln, defined="a > 0", is_familiar=True
)
def ln(x: Real) -> Real:
    """The natural logarithm.

    >>> ln(e**2)
    2
    """
    return numbers.ln(numbers.exact(x))


@builtin(
    template=r"\log_2\left( #1 \right)",
    notation=lambda x: subscripted(word("log"), numeral("2"), x),
    is_familiar=True,
)
def log2(x: Real) -> Real:
    """The logarithm to base 2.

    >>> log2(8)
    3
    """
    return ln(x) / ln(2)


@primitive(
    template=r"\sqrt{#1}",
    encoding=lambda require, x: sym.power(require, x, Fraction(1, 2)),
    defined="a >= 0",
    notation=formulas.root,
    is_familiar=True,
)
def sqrt(x: Real) -> Real:
    """The square root.

    >>> print(sqrt(Fraction(9, 4)))
    3/2
    """
    return numbers.sqrt(numbers.exact(x))


@primitive(
    template=r"\left\lfloor #1 \right\rfloor",
    defined="True",
    notation=lambda x: fenced("⌊", x, "⌋"),
    is_familiar=True,
)
def floor(x: Real) -> int:
    """The largest integer that is at most x.

    >>> floor(sqrt(10))
    3
    """
    return numbers.floor(numbers.exact(x))


@primitive(
    template=r"\left\lceil #1 \right\rceil",
    defined="True",
    notation=lambda x: fenced("⌈", x, "⌉"),
    is_familiar=True,
)
def ceil(x: Real) -> int:
    """The least integer that is at least x.

    >>> ceil(ln(10))
    3
    """
    return numbers.ceil(numbers.exact(x))


@primitive(template=r"\binom{#1}{#2}", defined="True", notation=formulas.choose, is_familiar=True)
def binom(m: Nat, k: int) -> Nat:
    """The number of ways to choose k of m things: 0 unless 0 <= k <= m.

    >>> binom(5, 2)
    10
    """
    return numbers.binom(m, k)


@primitive(
    template=r"{\left( #1 \right)!}",
    defined="True",
    notation=lambda n: row(n.at_least(Precedence.ATOM), mark("!")).with_precedence(
        Precedence.POWER
    ),
    is_familiar=True,
)
def factorial(n: Nat) -> Nat:
    """1 * 2 * ... * n.

    >>> factorial(5)
    120
    """
    forms.check_size(n * n.bit_length())
    return math.factorial(n)


# These are numbers to Python and to the language alike.
e: Real = numbers.exp(1)
pi: Real = numbers.PI
inf: Real = numbers.INFINITY
