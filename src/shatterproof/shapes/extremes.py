"""Extremal shapes: values that exist at every size, and on which bounds tend to be attained."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from math import comb
from typing import Any

from shatterproof.values.domain import Domain
from shatterproof.values.structures import Class
from shatterproof.values.work import hold, spend

_JUST_ABOVE = Fraction(65, 64)


@dataclass(frozen=True)
class Size:
    """The sizes at which a shape is built."""

    domain: Domain
    length: int  # of lists and samples
    level: Fraction  # a small number of the claim, such as eps; some masses are chosen near it


Shape = Callable[[Size], Any]


@dataclass(frozen=True)
class ClassShape:
    spelling: str  # in the language, with {n} for the number of points
    count: Callable[[int], int]
    masks: Callable[[int], Iterable[int]]

    def __call__(self, size: Size) -> Class:
        n = len(size.domain)
        words = self.count(n) * (1 + n // 256)
        spend(5 + words, "listing a class", "the number of points")
        hold(words)
        return Class.from_masks(size.domain, self.masks(n))


def _small_sets(d: int) -> ClassShape:
    return ClassShape(
        f"small_sets({{n}}, {d})",
        lambda n: sum(comb(n, k) for k in range(d + 1)),
        lambda n: (sum(1 << i for i in A) for k in range(d + 1) for A in combinations(range(n), k)),
    )


CLASSES = (
    ClassShape("cube({n})", lambda n: 1 << min(n, 200), lambda n: range(1 << n)),
    ClassShape("thresholds({n})", lambda n: n + 1, lambda n: (2**t - 1 for t in range(n + 1))),
    _small_sets(1),
    ClassShape(
        "intervals({n})",
        lambda n: comb(n + 1, 2) + 1,
        lambda n: (2**b - 2**a for b in range(n + 1) for a in range(b + 1)),
    ),
    ClassShape("Class([set(), set(range(1, {n} + 1))], {n})", lambda n: 2, lambda n: (0, 2**n - 1)),
    ClassShape("singletons({n})", lambda n: n, lambda n: (1 << i for i in range(n))),
    _small_sets(2),
)


def _light_points(n: int, mass: Fraction) -> list[int]:
    """As many points as fit have this mass, and the first has what is left."""
    light = min(n - 1, mass.denominator // mass.numerator)
    rest = mass.denominator - light * mass.numerator
    return [rest, *[mass.numerator] * light, *[0] * (n - 1 - light)]


# The weights of n points, given a level.
WEIGHTS: Sequence[Callable[[int, Fraction], list[int]]] = (
    lambda n, level: [1] * n,
    lambda n, level: [max(n - 1, 1)] + [1] * (n - 1),  # one heavy point
    lambda n, level: _light_points(n, level * _JUST_ABOVE),  # each mass is just above the level
    lambda n, level: _light_points(n, min(4 * level, Fraction(1, 2)) / max(n - 1, 1)),
    lambda n, level: [3 if 2 * i < n else 1 for i in range(n)],
    lambda n, level: [1] + [0] * (n - 1),
)


def _noisy(weights: Sequence[int], gap: Fraction) -> list[int]:
    """The label 0 is more likely than the label 1 by the gap."""
    top, bottom = min(gap, Fraction(1)).as_integer_ratio()
    return [w * share for w in weights for share in (bottom + top, bottom - top)]


# The weights of (x, 0) and (x, 1) for each of n points.
LABELLED_WEIGHTS: Sequence[Callable[[int, Fraction], list[int]]] = (
    lambda n, level: [1, 1] * n,
    lambda n, level: _noisy([1] * n, level * _JUST_ABOVE),
    lambda n, level: _noisy([1] * n, 3 * level),
    lambda n, level: [1, 0] * n,
    lambda n, level: _noisy(_light_points(n, level * _JUST_ABOVE), Fraction(1)),
)

# Entry i of n, counted from 1, of a vector or a function.
ENTRIES: Sequence[Callable[[int, int], int | Fraction]] = (
    lambda i, n: 1,
    lambda i, n: int(i == 1),
    lambda i, n: int(2 * i <= n),
    lambda i, n: Fraction(1, 2),
    lambda i, n: 1 if i == n else Fraction(i, n),
    lambda i, n: 1 if i == 1 else Fraction(1, i),
    lambda i, n: i,
    lambda i, n: (-1) ** i,
)


def row(entry: Callable[[int, int], Any], n: int) -> list[Any]:
    spend(2 * n)
    hold(n)
    return [entry(i, n) for i in range(1, n + 1)]
