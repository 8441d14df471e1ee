"""Finite sequences of any sort. A list of reals is a vector."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from shatterproof.shapes import extremes
from shatterproof.shapes import numbers as shapes
from shatterproof.shapes.dice import DrawContext
from shatterproof.shapes.extremes import Shape, Size
from shatterproof.smt import formulas as sym
from shatterproof.smt.unknowns import Unknown
from shatterproof.sorts import composite
from shatterproof.sorts.base import Range, Sort
from shatterproof.sorts.relations import join_all
from shatterproof.values.domain import Domain
from shatterproof.values.spelling import Listing

_LONGEST_DRAWN = 8


class ListSort(Sort):
    KIND = "List"
    is_sequence = True

    @classmethod
    def of_value(cls, value: Any, sort_of: Callable[[Any], Sort]) -> Sort | None:
        member = join_all(set(map(sort_of, value))) if isinstance(value, Listing) else None
        return member and cls.of(member)

    @property
    def member(self) -> Sort:
        return self.parts[0]

    def record(self, value: Any, domain: Domain | None) -> Any:
        return [self.member.record(x, domain) for x in value]


class Lists(composite.Composite):
    @property
    def member(self) -> Range:
        return self.parts[0]

    @property
    def least_size(self) -> int:
        return 0

    def contains(self, value: Any, domain: Domain | None = None) -> bool:
        return all(self.member.contains(x, domain) for x in value)

    def condition(self, v: str) -> str | None:
        each = self.member.condition(x := composite.member_name(v))
        return each if each in (None, "True") else f"all({each} for {x} in {v})"

    def values(self, domain: Domain, level: int) -> list[Any]:
        def at_level(k: int) -> Iterator[Listing]:
            members = self.member.values(domain, k)
            for length in range(k + 1):
                yield from map(Listing, composite.choices([members] * length))

        return composite.by_level(level, at_level)

    def size(self, value: Any) -> int:
        return max(len(value), composite.size_of(self.member, value))

    def bound(self, v: str, level: int | None) -> str:
        each = composite.bound_on(self.member, f"{v}[i]", level)
        return f"len({v}) <= {level}" + (f" with {each}" if each else "")

    def draw(self, context: DrawContext) -> Listing:
        """Half of the time it is as long as an earlier list, as two vectors must be."""
        other, parts = context.earlier_value(Listing), context.for_parts()
        length = shapes.natural(context.dice, _LONGEST_DRAWN) if other is None else len(other)
        if length and context.dice.one_in(6):  # equal entries are often the extreme case
            return Listing([self.member.draw(parts)] * length)
        return Listing(self.member.draw(parts) for _ in range(length))

    def nudged(self, context: DrawContext, value: Any) -> Any:
        if not value or context.dice.one_in(4):
            return None
        i = context.dice.below(len(value))
        entry = self.member.nudged(context, value[i])
        return _replaced(value, i, self.member.draw(context) if entry is None else entry)

    has_length = True

    @property
    def extremes(self) -> Sequence[Shape]:
        def built(entry: Any, size: Size) -> Listing:
            return Listing(extremes.row(entry, size.length))

        def repeated(shape: Shape, size: Size) -> Listing:
            member = shape(size)
            return built(lambda i, n: member, size)

        if self.member.sort.is_number:
            return [partial(built, entry) for entry in composite.entries_of(self.member)]
        return [partial(repeated, shape) for shape in self.member.extremes]

    def simpler(self, value: Any) -> Iterator[Any]:
        yield from (_replaced(value, i) for i in range(len(value)))
        for i, entry in enumerate(value):
            yield from (_replaced(value, i, simpler) for simpler in self.member.simpler(entry))

    def without(self, value: Any, gone: int, domain: Domain) -> Any:
        return Listing(composite.each_without(self.member, value, gone, domain))

    def unknowns(self, domain: Domain, size: int) -> list[Unknown]:
        # Where the members have a size too, a shorter list can be of this size.
        lengths = [size] if self.member.least_size is None else range(size + 1)
        entries = [self.member.unknowns_up_to(domain, size) for _ in range(size)]
        rows = (row for length in lengths for row in composite.choices(entries[:length]))
        return [Unknown.built(row, Listing) for row in rows]

    def symbolic_contains(self, value: Any, domain: Domain) -> Any:
        if not isinstance(value, Listing):
            return super().symbolic_contains(value, domain)
        return sym.every(self.member.symbolic_contains(x, domain) for x in value)

    def record(self, value: Any, domain: Domain | None) -> Any:
        return [self.member.record(x, domain) for x in value]


def _replaced(value: Listing, i: int, *entry: Any) -> Listing:
    return Listing((*value[:i], *entry, *value[i + 1 :]))


def lists(member: Range) -> Range:
    return Lists(f"List[{member}]", ListSort.of(member.sort), "list", parts=(member,))


CONSTRUCTORS = {"List": lists}
