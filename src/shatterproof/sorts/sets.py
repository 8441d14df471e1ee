"""Finite sets of any sort. A set of points also serves as the hypothesis that labels them 1."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from math import comb
from typing import Any

from shatterproof.shapes import classes as class_shapes
from shatterproof.shapes import numbers as shapes
from shatterproof.shapes.dice import DrawContext
from shatterproof.shapes.extremes import Shape, Size
from shatterproof.smt import formulas as sym
from shatterproof.smt import structures
from shatterproof.smt.formulas import Require
from shatterproof.smt.unknowns import Unknown
from shatterproof.sorts import composite
from shatterproof.sorts.base import Range, Sort
from shatterproof.sorts.numbers import NAT
from shatterproof.sorts.points import POINT, POINTS
from shatterproof.sorts.relations import join_all
from shatterproof.values.domain import Domain, ordered
from shatterproof.values.structures import Class
from shatterproof.values.work import spend

_LARGEST_DRAWN = 8


class SetSort(Sort):
    KIND = "Set"
    is_set = True

    @classmethod
    def of_value(cls, value: Any, sort_of: Callable[[Any], Sort]) -> Sort | None:
        member = join_all(set(map(sort_of, value))) if isinstance(value, frozenset) else None
        return member and cls.of(member)

    @property
    def member(self) -> Sort:
        return self.parts[0]

    @property
    def application(self) -> tuple[Sort, Sort]:
        return self.member, NAT

    def at(self, f: Any, x: Any) -> int:
        return int(x in f)

    def symbolic_at(self, require: Require, f: Any, x: Any) -> Any:
        return sym.choice(structures.contains(f, x), 1, 0)

    def record(self, value: Any, domain: Domain | None) -> Any:
        found = [self.member.record(x, domain) for x in ordered(value)]
        return sorted(found) if domain and str(self) == "Subset" else found

    def __str__(self) -> str:
        return "Subset" if str(self.member) == "Point" else super().__str__()


SUBSET = SetSort.of(POINT)


class Sets(composite.Composite):
    """If the members are finitely many, so are their sets. Otherwise a level bounds the size."""

    @property
    def member(self) -> Range:
        return self.parts[0]

    @property
    def least_size(self) -> int | None:
        return None if self.member.is_finite else 0

    @property
    def is_symbolic(self) -> bool:
        return self.member.is_finite or self.member.is_symbolic

    def contains(self, value: Any, domain: Domain | None = None) -> bool:
        return all(self.member.contains(x, domain) for x in value)

    def condition(self, v: str) -> str | None:
        each = self.member.condition(x := composite.member_name(v))
        return each if each in (None, "True") else f"all({each} for {x} in {v})"

    def values(self, domain: Domain, level: int) -> list[Any]:
        def at_level(k: int) -> Iterator[frozenset[Any]]:
            members = self.member.values(domain, k)
            for size in range(len(members) + 1 if self.is_finite else k + 1):
                spend((4 + size) * comb(len(members), size), "listing the values of this sort")
                yield from map(frozenset, combinations(members, size))

        return composite.by_level(level, at_level)

    def size(self, value: Any) -> int:
        return max(len(value), composite.size_of(self.member, value))

    def bound(self, v: str, level: int | None) -> str:
        if self.is_finite:
            return ""
        each = composite.bound_on(self.member, "member", level)
        return f"size({v}) <= {level}" + (f" with each {each}" if each else "")

    def draw(self, context: DrawContext) -> Any:
        parts, size = context.for_parts(), shapes.natural(context.dice, _LARGEST_DRAWN)
        return frozenset(self.member.draw(parts) for _ in range(size))

    def simpler(self, value: Any) -> Iterator[Any]:
        yield from (value - {x} for x in ordered(value))
        for x in ordered(value):
            yield from (value - {x} | {simpler} for simpler in self.member.simpler(x))

    def without(self, value: Any, gone: int, domain: Domain) -> Any:
        return frozenset(composite.each_without(self.member, value, gone, domain))

    def unknowns(self, domain: Domain, size: int) -> list[Unknown]:
        if self.is_finite:
            return [self.unknown(domain, size)]
        if not self.member.is_symbolic:
            return super().unknowns(domain, size)
        # Unknown members may turn out equal, so these stand for the smaller sets too.
        members = [self.member.unknowns_up_to(domain, size) for _ in range(size)]
        return [Unknown.built(row, _gathered, frozenset) for row in composite.choices(members)]

    def unknown(self, domain: Domain, level: int) -> Unknown:
        if not self.is_finite:
            return super().unknown(domain, level)
        present = {x: sym.boolean() for x in self.member.values(domain, level)}
        return Unknown.of(
            structures.SymSet(None, present),
            True,
            lambda model: frozenset(x for x, p in present.items() if model(p)),
        )

    def symbolic_contains(self, value: Any, domain: Domain) -> Any:
        members = structures.guards(value).items()
        inside = self.member.symbolic_contains
        return sym.every(sym.implication(c, inside(x, domain)) for x, c in members)

    def record(self, value: Any, domain: Domain | None) -> Any:
        return [self.member.record(x, domain) for x in ordered(value)]


def _gathered(members: Any) -> Any:
    return structures.gather((x, True) for x in members)


class Subsets(Sets):
    """Sets of points. They are few, so z3 is given each in turn."""

    _chance_of_a_member = 1  # in 4, that a drawn set is a member of an earlier class

    @property
    def is_symbolic(self) -> bool:
        return False

    def condition(self, v: str) -> str:
        return f"{v} <= X"

    def values(self, domain: Domain, level: int) -> list[Any]:
        spend(2 << min(len(domain), 64))
        return [domain.subset(mask) for mask in sorted(range(1 << len(domain)), key=int.bit_count)]

    def draw(self, context: DrawContext) -> Any:
        dice, domain = context.dice, context.domain
        classes = [H for H in context.earlier if isinstance(H, Class)]
        if classes and dice.below(4) < self._chance_of_a_member:
            return domain.subset(dice.pick(dice.pick(classes).masks))
        A = domain.subset(class_shapes.hypothesis(dice, len(domain)))
        B = context.earlier_value(frozenset)
        if B is None or not B <= domain:
            return A
        return A & B if dice.one_in(2) else A | B

    @property
    def extremes(self) -> Sequence[Shape]:
        def first(count: Callable[[int], int], size: Size) -> frozenset[Any]:
            spend(len(size.domain) // 8)
            return frozenset(size.domain.points[: count(len(size.domain))])

        counts = (lambda n: 0, lambda n: (n + 1) // 2, lambda n: 1, lambda n: n)
        return [partial(first, count) for count in counts]

    def drawing_steps(self, points: int) -> int:
        return self.member.drawing_steps(points)

    def unknowns(self, domain: Domain, size: int) -> list[Unknown]:
        return [Unknown.known(A) for A in self.values(domain, size)]

    def record(self, value: Any, domain: Domain | None) -> Any:
        return self.sort.record(value, domain)


class Hypotheses(Subsets):
    _chance_of_a_member = 3

    def record(self, value: Any, domain: Domain | None) -> Any:
        """Write a hypothesis as a row of labels."""
        if domain is None:
            return super().record(value, domain)
        return [int(x in value) for x in domain.points]


SUBSETS = Subsets("Subset", SUBSET, "set", "A B C T", (POINTS,))
HYPOTHESES = Hypotheses("Hypothesis", SUBSET, "hypothesis", "h g target", (POINTS,))


def sets(member: Range) -> Range:
    if member == POINTS:
        return replace(SUBSETS, name="Set[Point]")
    return Sets(f"Set[{member}]", SetSort.of(member.sort), "set", parts=(member,))


RANGES = (SUBSETS, HYPOTHESES)
CONSTRUCTORS = {"Set": sets}
