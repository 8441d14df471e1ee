"""The points of a domain."""

from collections.abc import Callable, Sequence
from typing import Any

from shatterproof.shapes.dice import DrawContext
from shatterproof.shapes.extremes import Shape
from shatterproof.smt import formulas as sym
from shatterproof.smt.structures import equal
from shatterproof.sorts.base import Range, Sort
from shatterproof.sorts.numbers import number_record
from shatterproof.values.domain import Domain, ordered, spanning


class PointSort(Sort):
    KIND = "Point"
    is_point = True

    @classmethod
    def of_value(cls, value: Any, sort_of: Callable[[Any], Sort]) -> Sort | None:
        return TEXT if isinstance(value, str) else None

    def record(self, value: Any, domain: Domain | None) -> Any:
        if domain or isinstance(value, int):
            return spanning([value], domain).position(value)
        return _by_name(value)

    def __str__(self) -> str:
        return "Point" if self.domain in ("", "X", "quotes") else f"point of {self.domain}"


def _by_name(x: Any) -> Any:
    if isinstance(x, frozenset | tuple):
        return [_by_name(part) for part in (ordered(x) if isinstance(x, frozenset) else x)]
    return number_record(x)


POINT = PointSort("Point", domain="X")
SOME_POINT = PointSort("Point")
TEXT = PointSort("Point", domain="quotes")  # a name in quotes: a point, or a row of bits


class Points(Range):
    def contains(self, value: Any, domain: Domain | None = None) -> bool:
        return domain is None or value in domain

    def condition(self, v: str) -> str:
        return f"{v} in X"

    def values(self, domain: Domain, level: int) -> list[Any]:
        return list(domain.points)

    def draw(self, context: DrawContext) -> Any:
        return context.dice.pick(context.domain.points)

    @property
    def extremes(self) -> Sequence[Shape]:
        return [
            lambda size: size.domain.points[(len(size.domain) - 1) // 2],
            lambda size: size.domain.points[0],
            lambda size: size.domain.points[-1],
        ]

    def without(self, value: Any, gone: int, domain: Domain) -> Any:
        return None if value == gone else value - (value > gone)

    def symbolic_contains(self, value: Any, domain: Domain) -> Any:
        return sym.some(equal(value, x) for x in domain.points)


POINTS = Points("Point", POINT, "point", "x y z")
RANGES = (POINTS,)
