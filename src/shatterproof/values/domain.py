"""Finite domains. A point is its name, and a set of points is a plain frozenset."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property, lru_cache
from typing import Any, Self, TypeAlias

from shatterproof.values.errors import InputError, NotAPoint
from shatterproof.values.work import spend

MAX_POINTS = 1_000_000

# An integer, a string, a pair such as (point, label), or a hypothesis as a point of the dual.
Point: TypeAlias = Any
Subset: TypeAlias = frozenset[Point]


class Domain(frozenset[Point]):
    """A set of points, with the order in which rows and bit masks list them."""

    points: tuple[Point, ...]

    def __new__(cls, points: Iterable[Point]) -> Self:
        listed = tuple(points)
        self = super().__new__(cls, listed)
        if len(self) != len(listed):
            raise InputError("a domain names each point once")
        self.points = listed
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Domain, (self.points,)

    @cached_property
    def positions(self) -> dict[Point, int]:
        return {x: i for i, x in enumerate(self.points)}

    @cached_property
    def is_numbered(self) -> bool:
        """Whether the points are 1..n, as in the lecture."""
        return self.points == tuple(range(1, len(self) + 1))

    def position(self, x: Point) -> int:
        try:
            return self.positions[x]
        except KeyError:
            raise NotAPoint(f"{x!r} is not a point of the domain {self}") from None

    def mask(self, A: Iterable[Point]) -> int:
        """The set A as bits: bit i stands for the point at position i."""
        return sum(1 << self.position(x) for x in A)

    def subset(self, mask: int) -> Subset:
        """The inverse of `mask`."""
        if len(self) <= 10:
            return self._all_subsets[mask]
        bits = reversed(f"{mask:b}")
        return frozenset([x for x, bit in zip(self.points, bits, strict=False) if bit == "1"])

    @cached_property
    def _all_subsets(self) -> list[Subset]:
        found: list[Subset] = [frozenset()]
        for x in self.points:
            found += [A | {x} for A in found]
        return found

    def __str__(self) -> str:
        if self.is_numbered and len(self) > 3:
            return f"1..{len(self)}"
        shown = [repr(x) for x in self.points[:6]]
        if len(self) > 6:
            shown.append("...")
        return "{" + ", ".join(shown) + "}"


@lru_cache(maxsize=128)
def numbered(n: int) -> Domain:
    """The points 1..n."""
    if not 0 <= n <= MAX_POINTS:
        raise InputError(f"a domain has between 0 and {MAX_POINTS:,} points")
    return Domain(range(1, n + 1))


def as_domain(points: int | Iterable[Point]) -> Domain:
    """A domain from a count, a sequence of names, or a set of names."""
    if isinstance(points, Domain):
        return points
    if isinstance(points, int):
        return numbered(points)
    if isinstance(points, set | frozenset):
        points = ordered(points)
    found = Domain(points)
    return numbered(len(found)) if found.is_numbered else found


def spanning(points: Iterable[Point], ambient: Domain | None = None) -> Domain:
    """The domain meant by a literal that only mentions some points."""
    mentioned = frozenset(points)
    if ambient is not None and mentioned <= ambient:
        return ambient
    if all(type(x) is int and x >= 1 for x in mentioned):
        n = max(mentioned, default=1)
        spend(min(n, MAX_POINTS))
        return numbered(n)
    return as_domain(mentioned)


def labelled_domain(domain: Domain) -> Domain:
    """Each point with each label: (1, 0), (1, 1), (2, 0), ..."""
    return _with_labels(domain.points)


def unlabelled_domain(domain: Domain) -> Domain | None:
    """The points without their labels, or None if some point is not a pair with a label."""
    if not domain or not all(isinstance(z, tuple) and z[1:] in ((0,), (1,)) for z in domain):
        return None
    bare = as_domain(dict.fromkeys(z[0] for z in domain.points))
    return bare if len(domain) == 2 * len(bare) else spanning(bare)


@lru_cache(maxsize=128)
def _with_labels(points: tuple[Point, ...]) -> Domain:
    return Domain((x, y) for x in points for y in (0, 1))


def rank(x: Any) -> tuple[Any, ...]:
    """A key that orders any two values, so that sets are always walked in the same order."""
    if isinstance(x, str):
        return (1, x)
    if isinstance(x, tuple):
        return (2, *map(rank, x))
    if isinstance(x, frozenset):
        return (3, len(x), *sorted(map(rank, x)))
    return (4, x.rank) if hasattr(x, "rank") else (0, x)


def ordered(values: Collection[Any]) -> Sequence[Any]:
    """The members of a set, least first."""
    if isinstance(values, Domain):
        return values.points
    return sorted(values) if all(type(x) is int for x in values) else sorted(values, key=rank)
