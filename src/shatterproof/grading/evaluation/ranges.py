"""The stated ranges over which a formula or a bound is tested."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from shatterproof.core.terms import Term, Var
from shatterproof.grading.assignment_file.settings import Settings
from shatterproof.grading.evaluation.expressions import Context, Values
from shatterproof.language.parser import Scope
from shatterproof.sorts import NAT, REAL
from shatterproof.values.domain import ordered
from shatterproof.values.errors import InputError

MAX_CASES = 10_000

# The places at which a real interval is tested. Different formulas seldom agree at all of them.
_PLACES = "[0, 1/97, 13/97, 29/97, 1/2, 61/97, 83/97, 1]"


@dataclass(frozen=True)
class Grid:
    """Variables, and each combination of their values."""

    variables: Scope
    cases: Sequence[Values]

    def extended(self, ranges: Settings, context: Context) -> Grid:
        """With more variables. A range may mention the variables before it."""
        variables, cases = dict(self.variables), list(self.cases)
        for name in ranges.entries:
            with ranges.naming_key(name):
                source = context.term(_collection(ranges, name), variables)
                if (sort := source.sort.member) is None or not name.isidentifier():
                    raise InputError('give a name a range, such as "1..10" or "[0.1, 0.05]"')
                longer: list[Values] = []
                for case in cases:
                    longer += [{**case, name: x} for x in members(context, source, case)]
                    if len(longer) > MAX_CASES:
                        raise InputError(f"there are too many cases: the limit is {MAX_CASES:,}")
                if not (cases := longer):
                    raise InputError("the range is empty")
            numbers = [case[name] for case in cases] if sort.is_number else []
            if numbers and all(isinstance(x, int) and x >= 0 for x in numbers):
                sort = NAT
            elif any(isinstance(x, Fraction) for x in numbers):
                sort = REAL
            variables[name] = Var(sort, name)
        return Grid(variables, cases)


POINT = Grid({}, [{}])


def members(context: Context, source: Term, values: Values | None = None) -> Sequence[Any]:
    found = context.value(source, values)
    return ordered(found) if isinstance(found, frozenset) else list(found)


def _collection(ranges: Settings, name: str) -> str:
    if isinstance(ranges.entries[name], list):
        return f"[{', '.join(ranges.texts(name))}]"
    return spelled_out(ranges.text(name))


def spelled_out(text: str) -> str:
    """The list that "1..10" or "0.1..0.5" stands for; any other text as it is."""
    low, dots, high = text.partition("..")
    if not dots:
        return text
    if set(low + high) & set("./"):
        return f"[({low}) + place_ * (({high}) - ({low})) for place_ in {_PLACES}]"
    return f"[({low}) + step_ for step_ in range(({high}) - ({low}) + 1)]"


def stated(ranges: Settings) -> str:
    """The ranges in words, for the sheet."""

    def one(name: str) -> str:
        text = ranges.entries[name]
        if isinstance(text, str) and ".." in text:
            return f"{name} from {text.replace('..', ' to ')}"
        return f"{name} in {_collection(ranges, name)}"

    return "; ".join(map(one, ranges.entries))
