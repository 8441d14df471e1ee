"""The distribution of a sample of independent draws.

Samples that a term cannot tell apart, such as reorderings of one another, are listed as one.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import product
from math import comb, prod
from typing import Any

from shatterproof.values import forms
from shatterproof.values.domain import Domain, Point, as_domain
from shatterproof.values.structures import Sample
from shatterproof.values.work import hold, spend


class Reliance(IntEnum):
    """How much of a sample a term looks at."""

    SUPPORT = 0  # which points occur
    COUNTS = 1  # how often each occurs
    ORDER = 2  # everything


class Draws(ABC):
    """A distribution of samples, which is listed only when a fold runs over it.

    Each of its `sources` needs a domain, weights and a total. The weights may be symbolic.
    """

    @property
    @abstractmethod
    def sources(self) -> tuple[Any, ...]: ...

    @abstractmethod
    def weighted(self, reliance: Reliance) -> tuple[list[tuple[Sample, Any]], Any]:
        """One sample for each kind that can be told apart, its weight, and the total weight."""

    @abstractmethod
    def has_mass(self, S: Sample) -> bool: ...

    @abstractmethod
    def example(self) -> Sample:
        """Some sample that can be drawn."""

    @property
    @abstractmethod
    def length(self) -> int:
        """The number of draws."""


def _can_draw(D: Any, x: Point) -> bool:
    return x in D.domain and bool(D.at(x) > 0)


def support(D: Any) -> list[tuple[Point, Any]]:
    """The points that can be drawn, with their weights."""
    pairs = zip(D.domain.points, D.weights, strict=True)
    return [(x, w) for x, w in pairs if not (isinstance(w, int) and w == 0)]


@dataclass(frozen=True)
class Independent(Draws):
    """One draw from each of some distributions."""

    distributions: tuple[Any, ...]

    @property
    def sources(self) -> tuple[Any, ...]:
        return self.distributions

    def has_mass(self, S: Sample) -> bool:
        return len(S) == len(self.sources) and all(map(_can_draw, self.sources, S))

    @property
    def length(self) -> int:
        return len(self.sources)

    @property
    def _domain(self) -> Domain:
        return as_domain(dict.fromkeys(x for D in self.sources for x in D.domain.points))

    def example(self) -> Sample:
        return Sample.of(self._domain, tuple(support(D)[0][0] for D in self.sources))

    def weighted(self, reliance: Reliance) -> tuple[list[tuple[Sample, Any]], Any]:
        supports = list(map(support, self.sources))
        count = prod(map(len, supports))
        spend(count * (3 + 2 * len(supports)), f"summing over {len(supports)} independent draws")
        hold(count)
        domain = self._domain
        rows = [
            (Sample.of(domain, tuple(x for x, _ in row)), prod(w for _, w in row))
            for row in product(*supports)
        ]
        return rows, prod(D.total for D in self.sources)

    def __repr__(self) -> str:
        return f"independent({list(self.sources)!r})"


@dataclass(frozen=True)
class Samples(Draws):
    """m draws from D."""

    D: Any
    m: int

    @property
    def sources(self) -> tuple[Any, ...]:
        return (self.D,)

    def has_mass(self, S: Sample) -> bool:
        return (
            len(S) == self.m and S.domain == self.D.domain and all(_can_draw(self.D, x) for x in S)
        )

    @property
    def length(self) -> int:
        return self.m

    def example(self) -> Sample:
        hold(self.m // 50)
        return Sample.of(self.D.domain, (support(self.D)[0][0],) * self.m)

    def weighted(self, reliance: Reliance) -> tuple[list[tuple[Sample, Any]], Any]:
        points, weights = zip(*support(self.D), strict=True)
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
