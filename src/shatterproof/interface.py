"""Checking from Python: in a script, a test or a notebook."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from shatterproof.checking import user_claims, verdicts
from shatterproof.checking.citable import citable, defining_modules
from shatterproof.checking.results import Result
from shatterproof.engines.budget import ENGINES, Budget, Interval
from shatterproof.language.statements import Statement
from shatterproof.syntax.conventions import Conventions, under_each_reading
from shatterproof.values.errors import InputError
from shatterproof.values.numbers import guarded


def evaluate(expression: str, /, **bindings: Any) -> Any:
    """The exact value of an expression. `bindings` give names to values or to your definitions.

    >>> print(evaluate("growth(H, 3) / 2**3", H=intervals(5)))
    7/8
    """
    return guarded(user_claims.agreed_value(expression, bindings).value)


def claim(
    text: str,
    /,
    variables: str | None = None,
    *,
    given: str | Sequence[str] = (),
    let: Mapping[str, Any] | None = None,
) -> Statement:
    """A statement from text, as in claim("2**vc(H) <= size(H)", "H: Class").

    >>> check(claim("ln(x) <= x - 1", "x: Real", given="x > 0")).as_expected
    True
    """
    return user_claims.claim(text, variables, [given] if isinstance(given, str) else given, let)


def family(point: str, parameters: str, member: str, **bindings: Any) -> Any:
    """An infinite class, as in family("x", "a, b", "a <= x <= b").

    A name may be a list: family("x[d]", "w[d], b", "dot(w, x) >= b", d=3).

    >>> vc(family("x", "a, b", "a <= x <= b"))
    2
    """
    return user_claims.family(point, parameters, member, bindings)


def check(
    statement: Statement | str,
    /,
    *,
    effort: str = "quick",
    seed: int = 0,
    engines: Sequence[str] = ENGINES,
    points: int | None = None,
    ranges: Mapping[str, Interval] | None = None,
) -> Result:
    """Check a statement, or a claim's text. The result is true if its verdict is as expected.

    >>> result = check("growth(H, m) <= m + 1")
    >>> result.verdict, result.witness.values["m"]
    ('refuted', 2)
    """
    if not isinstance(statement, Statement | str):
        raise InputError("check takes a @theorem, an @erratum, a claim(...) or a claim's text")
    names = [engines] if isinstance(engines, str) else engines
    budget = Budget.of(effort, seed=seed, engines=names, points=points, ranges=ranges)
    if isinstance(statement, Statement):
        return _checked(statement, budget)

    def reading(conventions: Conventions) -> Result:
        return _checked(user_claims.claim(statement, conventions=conventions), budget)

    return under_each_reading(reading).agreed(lambda result: result.verdict)


def _checked(statement: Statement, budget: Budget) -> Result:
    library = citable(defining_modules(statement)) if statement.proof else {}
    return replace(verdicts.check(statement, budget, library), source=statement)
