"""A class on few points as one integer, its truth table: bit h is set if h is a hypothesis."""

from functools import cache, lru_cache
from typing import Any, NamedTuple

from shatterproof.values.structures import Class
from shatterproof.values.work import spend

MAX_POINTS = 13


class Profile(NamedTuple):
    """What the trace counts of all subsets tell about a class."""

    growth: tuple[int, ...]  # at m = 0..n
    shattered_count: int
    largest_shattered: int  # a mask


@cache
def without_point(n: int, i: int) -> int:
    """The truth table of all the hypotheses that label point i with 0."""
    return sum(1 << h for h in range(2**n) if not h >> i & 1)


def projections(table: Any, n: int) -> list[Any]:
    """The truth table of the traces on each subset, by mask. Works on arrays of tables too."""
    tables = [table]
    for i in range(n):
        shift, kept = 1 << i, without_point(n, i)
        tables = [(t | t >> shift) & kept for t in tables] + tables
    return tables


def profile_steps(H: Class) -> int:
    subsets = 1 << len(H.domain)
    return 4 + len(H) // 12 + subsets // 3 + subsets * subsets // 6000


def profile(H: Class) -> Profile:
    spend(profile_steps(H), "counting traces", "the number of points")
    return _profile(H.masks, len(H.domain))


@lru_cache(maxsize=256)  # a claim asks several things of the same class
def _profile(masks: tuple[int, ...], n: int) -> Profile:
    growth, shattered = [0] * (n + 1), []
    for A, table in enumerate(projections(sum([1 << h for h in masks]), n)):
        size, traces = A.bit_count(), table.bit_count()
        if traces > growth[size]:
            growth[size] = traces
        if traces == 1 << size:
            shattered.append(A)
    return Profile(tuple(growth), len(shattered), max(shattered, key=int.bit_count))
