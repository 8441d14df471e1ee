"""Truth values."""

from collections.abc import Callable, Iterator
from typing import Any

from shatterproof.shapes.dice import DrawContext
from shatterproof.smt import formulas as sym
from shatterproof.smt.unknowns import Unknown
from shatterproof.sorts.base import Range, Sort
from shatterproof.values.domain import Domain


class BoolSort(Sort):
    KIND = "Bool"

    @classmethod
    def of_value(cls, value: Any, sort_of: Callable[[Any], Sort]) -> Sort | None:
        return BOOL if isinstance(value, bool) else None

    def record(self, value: Any, domain: Domain | None) -> Any:
        return value


class Truths(Range):
    def condition(self, v: str) -> str:
        return "True"

    def values(self, domain: Domain, level: int) -> list[Any]:
        return [False, True]

    def draw(self, context: DrawContext) -> bool:
        return context.dice.one_in(2)

    def simpler(self, value: bool) -> Iterator[bool]:
        if value:
            yield False

    def unknown(self, domain: Domain, level: int) -> Unknown:
        p = sym.boolean()
        return Unknown.of(p, True, lambda model: model(p))

    def symbolic_contains(self, value: Any, domain: Domain) -> bool:
        return True


BOOL = BoolSort.of()
RANGES = (Truths("Bool", BOOL, "truth value"),)
