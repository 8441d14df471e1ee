"""Functions from the points to the rationals, and non-empty finite sets of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations, pairwise, product
from math import comb
from typing import Any

from shatterproof.shapes import extremes
from shatterproof.shapes import numbers as shapes
from shatterproof.shapes.dice import DrawContext
from shatterproof.shapes.extremes import Shape, Size
from shatterproof.smt import formulas as sym
from shatterproof.smt.formulas import Require
from shatterproof.smt.structures import SymFunction, SymSet, gather, guards, is_symbolic
from shatterproof.smt.unknowns import Unknown, between
from shatterproof.sorts.base import Sort
from shatterproof.sorts.classes import CLASSES
from shatterproof.sorts.numbers import REAL, fractions, number_record, rounded
from shatterproof.sorts.points import POINT
from shatterproof.sorts.structures import (
    StructureLiteral,
    Structures,
    StructureSort,
    holds_rows,
    is_row,
    symbolic_row,
)
from shatterproof.values.domain import Domain
from shatterproof.values.structures import Function, Functions
from shatterproof.values.work import spend

_MOST_DRAWN = 4


class FunctionLiteral(StructureLiteral):
    value_type = Function
    example = "Function([0, 1/2]) or {x: 1 - f(x) for x in domain(f)}"

    def takes(self, content: Sort) -> bool:
        return is_row(content)

    def first_row(self, content: Any) -> Any:
        return content

    def symbolic(self, require: Require, content: Any, points: Any, *, is_bare: bool) -> Any:
        return symbolic_row(content, None if is_bare else points)


class FunctionSort(StructureSort):
    KIND = "Function"
    literal = FunctionLiteral()

    @property
    def application(self) -> tuple[Sort, Sort]:
        return self.parts[0], REAL

    def symbolic_at(self, require: Require, f: Any, x: Any) -> Any:
        if is_symbolic(x):
            return super().symbolic_at(require, f, x)
        return f.values[f.domain.position(x)]

    def record(self, value: Any, domain: Domain | None) -> Any:
        return list(map(number_record, value.values))


class FunctionsLiteral(StructureLiteral):
    value_type = Functions
    example = "Functions([[0, 1/2], [1, 1]])"

    def takes(self, content: Sort) -> bool:
        return content.kind == "Class" or holds_rows(content)

    def symbolic(self, require: Require, content: Any, points: Any, *, is_bare: bool) -> Any:
        present, home = guards(content), getattr(content, "domain", None)
        require(sym.some(present.values()))
        if is_symbolic(points):
            return super().symbolic(require, content, points, is_bare=is_bare)
        if home is not None and all(isinstance(h, frozenset) for h in present):
            labels = {h: tuple(int(x in h) for x in home.points) for h in present}
            return SymSet(home, {Function.of(home, labels[h]): c for h, c in present.items()})
        if all(isinstance(f, Function | SymFunction) for f in present):
            domain = next(iter(present)).domain
            return gather(((f.over(domain), c) for f, c in present.items()), domain)
        return super().symbolic(require, content, points, is_bare=is_bare)


class FunctionsSort(StructureSort):
    KIND = "Functions"
    is_set = True
    literal = FunctionsLiteral()

    @property
    def member(self) -> Sort:
        return FunctionSort.of(*self.parts)

    def record(self, value: Any, domain: Domain | None) -> Any:
        return [list(map(number_record, row)) for row in value.rows]


def _simpler_rows(row: tuple[Any, ...]) -> Iterator[tuple[Any, ...]]:
    for i, x in enumerate(row):
        yield from ((*row[:i], simpler, *row[i + 1 :]) for simpler in rounded(x))


class UnitFunctions(Structures):
    """One function into [0, 1]."""

    @property
    def is_gridded(self) -> bool:
        return True

    def contains(self, value: Function, domain: Domain | None = None) -> bool:
        return super().contains(value, domain) and all(0 <= x <= 1 for x in value.values)

    def condition(self, v: str) -> str:
        return f"{super().condition(v)} and all(0 <= {v}(x) <= 1 for x in X)"

    def values(self, domain: Domain, level: int) -> list[Any]:
        n = len(domain)
        spend((6 + n) * len(fractions(level)) ** n)
        rows = (row for q in range(1, level + 1) for row in product(fractions(q), repeat=n))
        return [Function.of(domain, row) for row in dict.fromkeys(rows)]

    def draw(self, context: DrawContext) -> Function:
        return Function(shapes.row(context.dice, len(context.domain)), context.domain)

    @property
    def extremes(self) -> Sequence[Shape]:
        def built(entry: Any, size: Size) -> Function:
            return Function(extremes.row(entry, len(size.domain)), size.domain)

        inside = (entry for entry in extremes.ENTRIES if all(0 <= entry(i, 2) <= 1 for i in (1, 2)))
        return [partial(built, entry) for entry in inside]

    def simpler(self, value: Function) -> Iterator[Function]:
        return (Function(row, value.domain) for row in _simpler_rows(value.values))

    def without(self, value: Function, gone: int, domain: Domain) -> Function:
        names, smaller = self.renumbering(gone, domain)
        return Function([value.at(x) for x in names], smaller)

    def unknowns(self, domain: Domain, size: int) -> list[Unknown]:
        row = tuple(sym.real() for _ in domain)
        inside = sym.every(between(x, 0, 1) for x in row)
        value = SymFunction(domain, row)
        return [Unknown.of(value, inside, lambda model: Function(map(model, row), domain))]


@dataclass(frozen=True)
class FunctionSets(Structures):
    """Sets of functions. The size of a set is the number of its functions."""

    is_signed: bool = False  # otherwise the values lie in [0, 1]

    @property
    def least_size(self) -> int:
        return 1

    @property
    def is_gridded(self) -> bool:
        return True

    def contains(self, value: Functions, domain: Domain | None = None) -> bool:
        fits = self.is_signed or all(0 <= x <= 1 for row in value.rows for x in row)
        return fits and super().contains(value, domain)

    def condition(self, v: str) -> str:
        values = "" if self.is_signed else f" and all(0 <= f(x) <= 1 for f in {v} for x in X)"
        return super().condition(v) + values

    def values(self, domain: Domain, level: int) -> list[Any]:
        sets = (F for k in range(1, level + 1) for F in self._on_grid(len(domain), k))
        return [Functions(F, domain) for F in dict.fromkeys(sets)]

    def _on_grid(self, n: int, level: int) -> Iterator[Sequence[Any]]:
        """Levels 1, 2, 3, 4, ... have 1, 2, 2, 3, ... functions and denominators 1, 1, 2, 2, ..."""
        grid = fractions((level + 1) // 2)
        if self.is_signed:
            grid += [-x for x in grid if x]
        for k in range(1, level // 2 + 2):
            spend(5 * (n + 4) * k * comb(len(grid) ** min(n, 64), k))
            yield from combinations(sorted(product(grid, repeat=n)), k)

    def bound(self, v: str, level: int | None) -> str:
        return f"size({v}) <= {level}"

    def draw(self, context: DrawContext) -> Functions:
        dice, n = context.dice, len(context.domain)
        count = dice.between(1, _MOST_DRAWN)
        if dice.one_in(4):
            rows: list[Any] = list(CLASSES.draw(context).rows[: 8 * count])
        else:
            rows = [shapes.row(dice, n, signed=self.is_signed) for _ in range(count)]
        match dice.below(6):
            case 3:
                rows.append([0] * n)
            case 4 | 5:
                rows += [[-v if self.is_signed else 1 - v for v in row] for row in rows]
        return Functions(rows, context.domain)

    def drawing_steps(self, points: int) -> int:
        return CLASSES.drawing_steps(points)

    @property
    def extremes(self) -> Sequence[Shape]:
        def built(shape: Shape, size: Size) -> Functions:
            H = shape(size)
            spend(len(H) * (2 + len(size.domain)))
            if self.is_signed:
                return Functions([[2 * y - 1 for y in row] for row in H.rows], size.domain)
            return Functions(H)

        return [partial(built, shape) for shape in extremes.CLASSES]

    def simpler(self, value: Functions) -> Iterator[Functions]:
        for i, row in enumerate(value.rows):
            others = [*value.rows[:i], *value.rows[i + 1 :]]
            if others:
                yield Functions(others, value.domain)
            yield from (Functions([*others, r], value.domain) for r in _simpler_rows(row))

    def without(self, value: Functions, gone: int, domain: Domain) -> Functions:
        names, smaller = self.renumbering(gone, domain)
        return Functions([[f.at(x) for x in names] for f in value], smaller)

    def unknowns(self, domain: Domain, size: int) -> list[Unknown]:
        rows = [tuple(sym.real() for _ in domain) for _ in range(size)]
        limits = [] if self.is_signed else [between(x, 0, 1) for row in rows for x in row]
        # Sort the functions strictly. That makes them distinct, and a set has no order to lose.
        inside = sym.every([*limits, *(_before(f, g) for f, g in pairwise(rows))])
        value = SymSet(domain, {SymFunction(domain, row): True for row in rows})

        def read(model: Any) -> Functions:
            return Functions([map(model, row) for row in rows], domain)

        return [Unknown.of(value, inside, read)]


def _before(f: Sequence[Any], g: Sequence[Any]) -> Any:
    earlier: Any = False
    for a, b in zip(reversed(f), reversed(g), strict=True):
        earlier = sym.some((sym.compare("<", a, b), sym.both(sym.compare("==", a, b), earlier)))
    return earlier


_SETS = FunctionsSort.of(POINT)
RANGES = (
    FunctionSets("Functions", _SETS, "set of [0, 1]-valued functions", "F"),
    FunctionSets("SignedFunctions", _SETS, "set of real-valued functions", is_signed=True),
    UnitFunctions("Function", FunctionSort.of(POINT), "[0, 1]-valued function", "f"),
)
