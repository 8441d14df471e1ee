"""What the ranges that are made of other ranges have in common."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any

from shatterproof.shapes.extremes import ENTRIES
from shatterproof.sorts.base import Range
from shatterproof.values.domain import Domain
from shatterproof.values.work import spend


@dataclass(frozen=True)
class Composite(Range):
    """A range made of other ranges. The same level bounds a value and all its parts."""

    parts: tuple[Range, ...] = ()

    @property
    def least_size(self) -> int | None:
        sizes = [part.least_size for part in self.parts if part.least_size is not None]
        return max(sizes, default=None)

    @property
    def is_gridded(self) -> bool:
        return any(part.is_gridded for part in self.parts)

    @property
    def is_symbolic(self) -> bool:
        return any(part.is_symbolic for part in self.parts)

    def drawing_steps(self, points: int) -> int:
        return 4 * sum(part.drawing_steps(points) for part in self.parts)


def by_level(level: int, at_level: Callable[[int], Iterable[Any]]) -> list[Any]:
    """The values of each level in turn, so that those of a lower level come first."""
    return list(dict.fromkeys(x for k in range(min(level, 1), level + 1) for x in at_level(k)))


def choices(options: Sequence[Sequence[Any]]) -> Iterable[tuple[Any, ...]]:
    """Return every way to pick one item from each list. The steps are charged in advance."""
    spend((4 + len(options)) * prod(map(len, options)), "listing the values of this sort")
    return product(*options)


def size_of(part: Range, values: Iterable[Any]) -> int:
    return 0 if part.least_size is None else max(map(part.size, values), default=0)


def bound_on(part: Range, v: str, level: int | None) -> str:
    """Describe the level's limit on a part's size. Return "" if the part has no size."""
    return "" if part.least_size is None else part.bound(v, level)


def each_without(part: Range, values: Iterable[Any], gone: int, domain: Domain) -> list[Any]:
    """The members that still have a value in the range once a point is removed."""
    remaining = (part.without(x, gone, domain) for x in values)
    return [x for x in remaining if x is not None and part.contains(x)]


def member_name(v: str) -> str:
    """A name for the members of v that no enclosing loop has taken."""
    return f"x{len(v)}_" + "_" * len(v)


def entries_of(numbers: Range) -> list[Callable[[int, int], Any]]:
    """The extremal vectors whose entries lie in a range of numbers."""
    return [entry for entry in ENTRIES if all(numbers.contains(entry(i, 3)) for i in (1, 2, 3))]
