"""Say why a check failed, with values that can be told apart and names that are on the sheet."""

import keyword
import re
from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

from shatterproof.core.render import render
from shatterproof.core.terms import COMPARISONS, App, Call, Term, conjuncts
from shatterproof.grading.evaluation.expressions import Context, Values, shown
from shatterproof.operators import build
from shatterproof.values.domain import Domain
from shatterproof.values.numbers import approximate
from shatterproof.vocabulary import NAMESPACE

# Names that a student understands even if the sheet does not use them.
_COMMON_NAMES = (
    "size", "abs", "min", "max", "sum", "sqrt", "exp", "ln", "log2", "floor", "ceil", "vc",
    "shatters", "implies", *keyword.kwlist,
)  # fmt: skip
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
_IN_WORDS = {
    "<": "below ", "<=": "at most ", ">": "above ", ">=": "at least ", "==": "",
    "!=": "other than ",
}  # fmt: skip
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}


@dataclass(frozen=True)
class CheckedCondition:
    """A condition, at the values that it was tested on."""

    context: Context
    condition: Term
    values: Values
    domain: Domain | None = None

    def _value(self, term: Term) -> Any:
        return self.context.value(term, self.values, self.domain)

    def failure(self) -> "CheckedCondition | None":
        """The part of the condition that is false, or None if the condition is true."""
        for part in conjuncts(self.condition):
            if not self._value(part):
                if isinstance(part, App) and part.op == "implies":
                    conclusion = CheckedCondition(
                        self.context, part.args[1], self.values, self.domain
                    )
                    return conclusion.failure()
                return CheckedCondition(self.context, part, self.values, self.domain)
        return None

    @property
    def sides(self) -> tuple[Any, ...]:
        """The values of the two sides of a comparison; none for another condition."""
        term = self.condition
        if isinstance(term, App) and term.op in COMPARISONS:
            return tuple(map(self._value, term.args))
        return ()

    def quoted(self, *, holds: bool = False) -> str:
        """The condition as it is written, its truth value, and the values that show it."""
        term = self.condition
        verdict = f"{render(term)} is {str(holds).lower()}"
        if isinstance(term, App) and term.op in COMPARISONS:
            left, right = told_apart(*self.sides)
            if all(side.sort.is_number for side in term.args):
                return f"{verdict}: {left} {term.op if holds else _OPPOSITE[term.op]} {right}"
            return f"{verdict}: the left side is {left} and the right side is {right}"
        missing = "" if holds else self._missing_subset()
        return f"{verdict}: {missing}" if missing else verdict

    def explained(self, names: Collection[str]) -> str:
        """Why the condition is false, for a student who has seen only these names."""
        term = self.condition
        if is_familiar(term, names):
            return self.quoted()
        if not (isinstance(term, App) and term.op in COMPARISONS):
            return self._missing_subset() or "it does not meet the question's conditions"
        sides, relation = list(zip(term.args, told_apart(*self.sides), strict=True)), term.op
        # The subject is the side that depends on the answer, which a familiar name often is.
        if not is_familiar(term.args[0], names) and "result" in term.args[1].free:
            sides, relation = sides[::-1], _MIRRORED[relation]
        (left, found), (right, wanted) = sides
        subject = render(left) if is_familiar(left, names) else "the quantity that is tested"
        if subject != render(left) and left.sort.is_number:
            found = as_decimal(self._value(left), _digits_to_differ(*self.sides, least=2))
        if right.sort.is_number and not wanted.startswith("≈"):
            exact = as_decimal(self._value(right))
            wanted = wanted if exact.startswith("≈") else exact
        if is_familiar(right, names) and right.free:
            wanted = f"{render(right)} = {wanted}"
        if not left.sort.is_number:
            return f"{subject} is {found}, and should be {relation} {wanted}"
        if subject != render(left) and _is_failure(left):
            return f"it fails with probability {found}, {_IN_WORDS[_OPPOSITE[relation]]}{wanted}"
        return f"{subject} is {found}, and should be {_IN_WORDS[relation]}{wanted}"

    def _missing_subset(self) -> str:
        """If the condition says that a set is shattered, a subset that is not picked out."""
        term = self.condition
        if not (isinstance(term, Call) and term.definition.name == "shatters"):
            return ""
        cut = self._value(build.call(NAMESPACE["traces"], term.args))
        # One of any len(cut) + 1 subsets is missing.
        subsets = map(cut.domain.subset, range(len(cut) + 1))
        missing = next(T for T in subsets if T not in cut)
        picked = f"just {shown(missing)}" if missing else "nothing"
        return f"no hypothesis picks {picked} out of {shown(cut.domain)}"


def _is_failure(term: Term) -> bool:
    return isinstance(term, Call) and term.definition.name.endswith("_failure")


def words_in(text: str) -> set[str]:
    return set(re.findall(r"\b[^\W\d]\w*", text))


def is_familiar(term: Term, names: Collection[str]) -> bool:
    """Whether a term is written with these names and common ones alone."""
    return words_in(render(term)) <= {*names, *_COMMON_NAMES}


def told_apart(a: Any, b: Any) -> tuple[str, str]:
    """Two values as text. Numbers that are rounded get as many digits as it takes to differ."""
    texts = shown(a), shown(b)
    if a == b or not any(text.startswith("≈") for text in texts):
        return texts
    digits = _digits_to_differ(a, b, least=6)
    if approximate(a, digits) == approximate(b, digits):
        return texts[0], f"a number that is very near it, {texts[1]}"
    return as_decimal(a, digits), as_decimal(b, digits)


def _digits_to_differ(a: Any, b: Any, *, least: int) -> int:
    """The fewest significant digits that tell two numbers apart, if 60 are enough."""
    counts = (*range(least, 16), 30, 60)
    return next((n for n in counts if approximate(a, n) != approximate(b, n)), least)


def as_written(value: Any) -> str:
    """A value as a sheet would have it: as a decimal, if it is one of a few digits."""
    is_short = isinstance(value, Fraction) and not as_decimal(value).startswith("≈")
    return as_decimal(value) if is_short and "e" not in as_decimal(value) else shown(value)


def as_decimal(number: Any, digits: int = 6) -> str:
    """A number as a decimal of so many digits, with ≈ in front if that is not exact."""
    if not isinstance(number, int | Fraction) and not shown(number).startswith("≈"):
        return shown(number)
    text = approximate(number, digits)
    exact = isinstance(number, int | Fraction) and len(text) < 20 and Decimal(text) == number
    return text if exact else f"≈{text}"
