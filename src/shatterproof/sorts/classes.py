"""Classes: non-empty sets of hypotheses."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

from shatterproof.shapes import classes as shapes
from shatterproof.shapes import extremes
from shatterproof.shapes.dice import DrawContext
from shatterproof.shapes.extremes import Shape
from shatterproof.smt import formulas as sym
from shatterproof.smt.formulas import Require
from shatterproof.smt.structures import SymSet, gather, guards, is_symbolic
from shatterproof.smt.unknowns import Unknown
from shatterproof.sorts.base import Sort
from shatterproof.sorts.points import POINT
from shatterproof.sorts.sets import SetSort
from shatterproof.sorts.structures import StructureLiteral, Structures, StructureSort, holds_rows
from shatterproof.values.domain import Domain, as_domain, numbered
from shatterproof.values.structures import Class
from shatterproof.values.work import spend


class ClassLiteral(StructureLiteral):
    value_type = Class
    example = 'Class(["110", "001"]), Class([[1, 1, 0], [0, 0, 1]]) or Class([{1, 2}, {3}], 3)'

    def takes(self, content: Sort) -> bool:
        holds_sets = content.member is not None and content.member.kind == "Set"
        return holds_rows(content) or (holds_sets and content.kind not in ("Dist", "Sample"))

    def symbolic(self, require: Require, content: Any, points: Any, *, is_bare: bool) -> Any:
        present = guards(content)
        require(sym.some(present.values()))
        are_sets = all(isinstance(h, frozenset | SymSet) for h in present)
        if are_sets and points is not None and not is_symbolic(points):
            used = frozenset().union(*(guards(h) if is_symbolic(h) else h for h in present))
            if used <= as_domain(points):
                return gather(present.items(), as_domain(points))
        return super().symbolic(require, content, points, is_bare=is_bare)


class ClassSort(StructureSort):
    KIND = "Class"
    is_set = True
    literal = ClassLiteral()

    @property
    def member(self) -> Sort:
        return SetSort.of(*self.parts)

    def record(self, value: Any, domain: Domain | None) -> Any:
        return [list(row) for row in value.rows]


class Classes(Structures):
    drawing_order = 1  # so that hypotheses can be drawn from them

    @property
    def is_symbolic(self) -> bool:
        return True

    def values(self, domain: Domain, level: int) -> list[Any]:
        n = len(domain)
        spend(4 << (1 << min(n, 6)))
        sizes, cube = range(1, (1 << n) + 1), range(1 << n)
        return [Class.from_masks(domain, H) for k in sizes for H in combinations(cube, k)]

    def draw(self, context: DrawContext) -> Class:
        dice, n = context.dice, len(context.domain)
        if (H := context.earlier_value(Class)) is None:
            return Class.from_masks(context.domain, shapes.masks(dice, n))
        masks = shapes.varied(dice, n, set(H.masks)) if dice.below(4) < 3 else H.masks
        return Class.from_masks(context.domain, masks)

    @property
    def extremes(self) -> Sequence[Shape]:
        return extremes.CLASSES

    def drawing_steps(self, points: int) -> int:
        return super().drawing_steps(points) + (1 << min(points, 12)) // 3

    def simpler(self, value: Class) -> Iterator[Class]:
        masks, chunk = value.masks, len(value) // 2
        while chunk:
            for i in range(0, len(masks), chunk):
                yield Class.from_masks(value.domain, masks[:i] + masks[i + chunk :])
            chunk //= 2

    def without(self, value: Class, gone: int, domain: Domain) -> Class:
        low = (1 << gone - 1) - 1
        masks = (h & low | h >> 1 & ~low for h in value.masks)
        return Class.from_masks(numbered(len(domain) - 1), masks)

    def unknowns(self, domain: Domain, size: int) -> list[Unknown]:
        spend(1 << min(len(domain), 64), "the z3 encoding")
        present = [sym.boolean() for _ in range(1 << len(domain))]
        value = SymSet(domain, {domain.subset(mask): p for mask, p in enumerate(present)})

        def read(model: Any) -> Class:
            return Class.from_masks(domain, (h for h, p in enumerate(present) if model(p)))

        return [Unknown.of(value, sym.some(present), read)]


CLASSES = Classes("Class", ClassSort.of(POINT), "class", "H G K")
RANGES = (CLASSES,)
