"""The Python names that bodies are written with, so that editors and mypy can follow them."""

from collections.abc import Iterable
from collections.abc import Set as Set
from fractions import Fraction
from typing import Any, NoReturn, TypeAlias

from shatterproof.values.errors import InputError
from shatterproof.values.numbers import Exact
from shatterproof.values.structures import Dist, Functions, Sample

# To mypy 6/7 is a float. In a body it is exact, because a body is read and never run.
Real: TypeAlias = Exact | Fraction | float
Unit: TypeAlias = Real  # strictly between 0 and 1
Probability: TypeAlias = Real  # from 0 to 1
Nat: TypeAlias = int
Int: TypeAlias = int
Bool: TypeAlias = bool
List = list
Point: TypeAlias = Any
Subset: TypeAlias = Set[Any]
Hypothesis: TypeAlias = Subset  # the points that it labels 1
SignedFunctions: TypeAlias = Functions  # with any rational values
LabelledDist: TypeAlias = Dist  # over pairs (point, label)
LabelledSample: TypeAlias = Sample
LabelledFunctions: TypeAlias = Functions
Collection: TypeAlias = Any
Structure: TypeAlias = Any


def _only_in_a_body(name: str) -> NoReturn:
    raise InputError(
        f"{name} has a meaning only in the body of a @definition or @theorem, or in evaluate(...)"
    )


def E(values: Iterable[Real]) -> Real:
    """The mean, as in E(f(x) for x in D).

    >>> print(evaluate("E(x**2 for x in uniform(3))"))
    14/3
    """
    _only_in_a_body("E")


def Pr(events: Iterable[bool]) -> Real:
    """The probability, as in Pr(x in A for x in D).

    >>> print(evaluate("Pr(x >= 2 for x in uniform(3))"))
    2/3
    """
    _only_in_a_body("Pr")


def Var(values: Iterable[Real]) -> Real:
    """The variance, as in Var(f(x) for x in D).

    >>> print(evaluate("Var(x for x in uniform(3))"))
    2/3
    """
    _only_in_a_body("Var")


def prod(values: Iterable[Real]) -> Real:
    """The product.

    >>> evaluate("prod(1 + 1/k for k in range(1, 5))")
    5
    """
    _only_in_a_body("prod")


def assume(premise: bool) -> None:
    """A premise of every clause below it in its block.

    >>> @theorem("ln-is-positive")
    ... def ln_is_positive(x: Real):
    ...     assume(x > 1)
    ...     return ln(x) > 0
    >>> check(ln_is_positive).as_expected
    True
    """
    _only_in_a_body("assume")


def as_printed(claim: bool) -> bool:
    """Marks a theorem's clause as the source's own faulty form, which must be refuted.

    >>> @theorem("square", finding="typo")
    ... def square(x: Real):
    ...     assert as_printed(x**2 > 0)
    ...     assert x**2 >= 0
    >>> check(square).as_expected
    True
    """
    _only_in_a_body("as_printed")


def implies(premise: bool, conclusion: bool) -> bool:
    """Whether the conclusion is true or the premise is false.

    >>> implies(2 < 1, False), implies(1 < 2, False)
    (True, False)
    """
    return conclusion or not premise
