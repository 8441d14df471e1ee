"""Distributions with rational masses on a finite domain."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations, pairwise
from math import comb
from typing import Any

from shatterproof.shapes import extremes
from shatterproof.shapes import numbers as shapes
from shatterproof.shapes.dice import DrawContext
from shatterproof.shapes.extremes import Shape, Size
from shatterproof.smt import formulas as sym
from shatterproof.smt.formulas import Require
from shatterproof.smt.structures import SymDist, is_symbolic
from shatterproof.smt.unknowns import Unknown
from shatterproof.sorts.base import Sort
from shatterproof.sorts.numbers import DENOMINATORS, REAL, number_record
from shatterproof.sorts.points import POINT
from shatterproof.sorts.structures import (
    StructureLiteral,
    Structures,
    StructureSort,
    around,
    is_row,
    symbolic_row,
)
from shatterproof.sorts.tuples import LABELLED
from shatterproof.values.domain import Domain
from shatterproof.values.draws import Draws
from shatterproof.values.errors import NotAPoint
from shatterproof.values.structures import Dist, Function
from shatterproof.values.work import spend


class DistLiteral(StructureLiteral):
    value_type = Dist
    example = 'Dist([1/2, 1/2]) or Dist({"heads": 0.3, "tails": 0.7})'

    def takes(self, content: Sort) -> bool:
        return is_row(content)

    def first_row(self, content: Any) -> Any:
        return content

    def convert(self, content: Any, nearby: Domain | None = None) -> Any:
        if not isinstance(content, Function):
            return super().convert(content, nearby)
        masses = dict(zip(content.domain.points, content.values, strict=True))
        return Dist(masses, around(content.domain, nearby) or content.domain)  # the others get 0

    def symbolic(self, require: Require, content: Any, points: Any, *, is_bare: bool) -> Any:
        row = symbolic_row(content, None if is_bare else points)
        require(sym.every(sym.compare(">=", p, 0) for p in row.values))
        require(sym.compare("==", sym.total(row.values), 1))
        return SymDist(row.domain, row.values)


class DistSort(StructureSort):
    KIND = "Dist"
    is_weighted = True
    literal = DistLiteral()

    @property
    def has_domain(self) -> bool:
        """A distribution of samples has no domain, because its members are never listed."""
        return self.member.kind != "Sample"

    @property
    def member(self) -> Sort:
        return self.parts[0]

    @property
    def application(self) -> tuple[Sort, Sort]:
        return self.member, REAL

    def at(self, f: Any, x: Any) -> Any:
        return listed(f).at(x)

    def symbolic_at(self, require: Require, f: Any, x: Any) -> Any:
        if is_symbolic(x) or isinstance(f, Draws):
            return super().symbolic_at(require, f, x)
        return f.weights[f.domain.position(x)]

    def record(self, value: Any, domain: Domain | None) -> Any:
        if isinstance(value, Draws):
            return super().record(value, domain)
        return list(map(number_record, value.masses))


def listed(D: Any) -> Any:
    if isinstance(D, Draws):
        raise NotAPoint("for the probability of a sample write Pr(... for S in samples(D, m))")
    return D


class Distributions(Structures):
    @property
    def is_gridded(self) -> bool:
        return True

    def values(self, domain: Domain, level: int) -> list[Any]:
        home = self.home(domain)
        spend((6 + len(home)) * comb(level + len(home), len(home)))
        weights = (w for total in range(1, level + 1) for w in _compositions(total, len(home)))
        return list(dict.fromkeys(Dist.from_weights(home, w) for w in weights))

    def draw(self, context: DrawContext) -> Dist:
        dice, home = context.dice, self.home(context.domain)
        if (P := context.earlier_value(Dist)) is not None and P.domain == home:
            finer = dice.pick((1, 3, 10)) if P.total < 1000 else 1
            weights = [w * finer for w in P.weights]
            giver, taker = dice.below(len(weights)), dice.below(len(weights))
            moved = min(weights[giver], dice.pick((0, 1, 1, 2, 10, P.total)))
            weights[giver] -= moved
            weights[taker] += moved
            return Dist.from_weights(home, weights)
        near = [q for q in context.earlier if isinstance(q, Fraction) and 0 < q < 1]
        return Dist.from_weights(home, shapes.weights(dice, len(home), near))

    @property
    def extremes(self) -> Sequence[Shape]:
        def built(weights: Any, size: Size) -> Dist:
            spend(5 + len(size.domain))
            return Dist.from_weights(self.home(size.domain), weights(len(size.domain), size.level))

        rules = extremes.LABELLED_WEIGHTS if self.sort.parts == (LABELLED,) else extremes.WEIGHTS
        return [partial(built, weights) for weights in rules]

    def simpler(self, value: Dist) -> Iterator[Dist]:
        for total in (q for q in DENOMINATORS if q < value.total):
            weights = [round(p * total) for p in value.masses]
            if 0 < sum(weights) < value.total:
                yield Dist.from_weights(value.domain, weights)

    def without(self, value: Dist, gone: int, domain: Domain) -> Dist | None:
        names, smaller = self.renumbering(gone, domain)
        weights = [value.weights[value.domain.position(x)] for x in names]
        return Dist.from_weights(smaller, weights) if any(weights) else None

    def unknowns(self, domain: Domain, size: int) -> list[Unknown]:
        home = self.home(domain)
        free = [sym.real() for _ in range(len(home) - 1)]
        masses = (*free, sym.minus(1, sym.total(free)))  # z3 is much quicker with one unknown fewer

        def read(model: Any) -> Dist:
            found = [model(p) for p in free]
            return Dist([*found, 1 - sum(found)], home)

        value = SymDist(home, masses) if free else Dist([1], home)
        return [Unknown.of(value, sym.every(sym.compare(">=", p, 0) for p in masses), read)]


def _compositions(total: int, n: int) -> Iterator[list[int]]:
    for bars in combinations(range(total + n - 1), n - 1):
        yield [b - a - 1 for a, b in pairwise((-1, *bars, total + n - 1))]


RANGES = (
    Distributions("Dist", DistSort.of(POINT), "distribution", "D P Q"),
    Distributions("LabelledDist", DistSort.of(LABELLED), "labelled distribution"),
)
