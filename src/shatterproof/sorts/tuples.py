"""Pairs, and longer tuples."""

from collections.abc import Callable, Iterator
from typing import Any

from shatterproof.shapes.dice import DrawContext
from shatterproof.smt import formulas as sym
from shatterproof.smt.unknowns import Unknown
from shatterproof.sorts.base import Range, Sort
from shatterproof.sorts.composite import Composite, bound_on, by_level, choices, size_of
from shatterproof.sorts.numbers import NAT
from shatterproof.sorts.points import POINT
from shatterproof.values.domain import Domain


class TupleSort(Sort):
    KIND = "Tuple"

    @classmethod
    def of_value(cls, value: Any, sort_of: Callable[[Any], Sort]) -> Sort | None:
        return cls.of(*map(sort_of, value)) if type(value) is tuple else None

    def record(self, value: Any, domain: Domain | None) -> Any:
        return [part.record(x, domain) for part, x in zip(self.parts, value, strict=True)]

    def __str__(self) -> str:
        return f"({', '.join(map(str, self.parts))})"


LABELLED = TupleSort.of(POINT, NAT)


class Tuples(Composite):
    def _each(self, value: Any) -> Iterator[tuple[Range, Any]]:
        return zip(self.parts, value, strict=True)

    def contains(self, value: Any, domain: Domain | None = None) -> bool:
        return all(part.contains(x, domain) for part, x in self._each(value))

    def condition(self, v: str) -> str | None:
        conditions = [part.condition(f"{v}[{i}]") for i, part in enumerate(self.parts)]
        return None if None in conditions else " and ".join(f"({c})" for c in conditions)

    def values(self, domain: Domain, level: int) -> list[Any]:
        return by_level(level, lambda k: choices([part.values(domain, k) for part in self.parts]))

    def size(self, value: Any) -> int:
        return max(size_of(part, [x]) for part, x in self._each(value))

    def bound(self, v: str, level: int | None) -> str:
        bounds = (bound_on(part, f"{v}[{i}]", level) for i, part in enumerate(self.parts))
        return ", ".join(filter(None, bounds))

    def draw(self, context: DrawContext) -> tuple[Any, ...]:
        return tuple(part.draw(context) for part in self.parts)

    def simpler(self, value: Any) -> Iterator[Any]:
        for i, (part, x) in enumerate(self._each(value)):
            yield from ((*value[:i], simpler, *value[i + 1 :]) for simpler in part.simpler(x))

    def without(self, value: Any, gone: int, domain: Domain) -> Any:
        remaining = tuple(part.without(x, gone, domain) for part, x in self._each(value))
        return None if any(x is None for x in remaining) else remaining

    def unknowns(self, domain: Domain, size: int) -> list[Unknown]:
        options = [part.unknowns_up_to(domain, size) for part in self.parts]
        return [Unknown.built(parts, tuple) for parts in choices(options)]

    def unknown(self, domain: Domain, level: int) -> Unknown:
        return Unknown.built([part.unknown(domain, level) for part in self.parts], tuple)

    def symbolic_contains(self, value: Any, domain: Domain) -> Any:
        return sym.every(part.symbolic_contains(x, domain) for part, x in self._each(value))

    def record(self, value: Any, domain: Domain | None) -> Any:
        return [part.record(x, domain) for part, x in self._each(value)]


def tuples(*parts: Range) -> Range:
    name, sort = f"({', '.join(map(str, parts))})", TupleSort.of(*(part.sort for part in parts))
    return Tuples(name, sort, "pair" if len(parts) == 2 else "tuple", parts=parts)
