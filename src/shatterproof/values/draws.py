"""The distribution of m independent draws, listed as coarsely as its reader allows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import product
from math import comb, prod
from typing import Any

from shatterproof.values import forms
from shatterproof.values.domain import Point
from shatterproof.values.structures import Sample
from shatterproof.values.work import hold, spend


class Reliance(IntEnum):
    """How much of a sample a term looks at."""

    SUPPORT = 0  # which points occur
    COUNTS = 1  # how often each occurs
    ORDER = 2  # everything


@dataclass(frozen=True)
class Samples:
    """D^m. D needs a domain, weights and a total, and the weights may be symbolic."""

    D: Any
    m: int

    def weighted(self, reliance: Reliance) -> tuple[list[tuple[Sample, Any]], Any]:
        """One sample for each kind that can be told apart, its weight, and the total weight."""
        support = [
            (x, w)
            for x, w in zip(self.D.domain.points, self.D.weights, strict=True)
            if not (isinstance(w, int) and w == 0)
        ]
        points, weights = zip(*support, strict=True)
        n, m = len(points), self.m
        bits = m * self.D.total.bit_length()
        forms.check_size(bits)
        by_counts = comb(m + n - 1, n - 1)
        if reliance is Reliance.ORDER:
            count, kinds = n**m, _sequences(points, weights, m)
        elif reliance is Reliance.SUPPORT and n * 2**n < 4 * by_counts:
            count, kinds = 2**n, _supports(points, weights, m)
        else:
            count, kinds = by_counts, _multisets(points, weights, m)
        spend(
            count * (3 + n + n * m // 50 + bits * bits // 200_000),
            f"summing over the samples of {m} draws from {n} points",
            "m or the number of points",
        )
        hold(count * (1 + m // 50))
        return [(Sample.of(self.D.domain, draws), w) for draws, w in kinds], self.D.total**m

    def __repr__(self) -> str:
        return f"samples({self.D!r}, {self.m})"


_Kinds = Iterator[tuple[tuple[Point, ...], Any]]


def _sequences(points: Sequence[Point], weights: Sequence[Any], m: int) -> _Kinds:
    for positions in product(range(len(points)), repeat=m):
        yield tuple(points[i] for i in positions), prod(weights[i] for i in positions)


def _multisets(points: Sequence[Point], weights: Sequence[Any], m: int) -> _Kinds:
    partial: list[tuple[tuple[Point, ...], Any]] = [((), 1)]
    for x, w in zip(points[:-1], weights, strict=False):
        extended = []
        for draws, weight in partial:
            left, ways = m - len(draws), 1
            for c in range(left + 1):
                extended.append(((x,) * c + draws, weight * ways * w**c))
                ways = ways * (left - c) // (c + 1)
        partial = extended
    for draws, weight in partial:
        left = m - len(draws)
        yield draws + (points[-1],) * left, weight * weights[-1] ** left


def _supports(points: Sequence[Point], weights: Sequence[Any], m: int) -> _Kinds:
    """Inclusion and exclusion turns "all draws lie in A" into "the draws are exactly A"."""
    mass: list[Any] = [0]
    for w in weights:
        mass += [inside + w for inside in mass]
    weight = [inside**m for inside in mass]
    for i in range(len(points)):
        for A in range(len(weight)):
            if A >> i & 1:
                weight[A] = weight[A] - weight[A ^ 1 << i]
    for A, w in enumerate(weight):
        if min(m, 1) <= A.bit_count() <= m:
            yield tuple(x for i, x in enumerate(points) if A >> i & 1), w
