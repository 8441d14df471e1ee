"""All the classes on a few points, in groups that a claim cannot tell apart."""

from collections.abc import Sequence
from functools import cache

from shatterproof.values.domain import numbered
from shatterproof.values.errors import InputError, OutOfReach
from shatterproof.values.structures import Class
from shatterproof.values.work import spend

_CENSUS_STEPS = (150, 300, 800, 5_000, 800_000)
_ORBIT_STEPS = (50, 100, 400, 25_000)


def census(n: int) -> Sequence[tuple[Class, int]]:
    """One class for each profile on n points, and how many classes have it; smallest first.

    A profile is the growth function, which fixes size and VC dimension, with the number of
    shattered sets.
    """
    _charge(n, _CENSUS_STEPS, "a census of all classes")
    return _census(n)


def orbits(n: int) -> Sequence[tuple[Class, int]]:
    """One class for each orbit under renaming the n points, and its size; smallest first."""
    _charge(n, _ORBIT_STEPS, "a list of all classes up to symmetry")
    return _orbits(n)


def _charge(n: int, steps: Sequence[int], on: str) -> None:
    if n < 1:
        raise InputError(f"{on} needs at least one point")
    if n > len(steps):
        raise OutOfReach(
            f"{on} on {n} points covers 2**2**{n} classes; reduce the points to {len(steps)}"
        )
    spend(steps[n - 1], on, "the number of points")


@cache
def _census(n: int) -> Sequence[tuple[Class, int]]:
    from shatterproof.fast.class_arrays import profile_counts

    return _as_classes(profile_counts(n), n)


@cache
def _orbits(n: int) -> Sequence[tuple[Class, int]]:
    from shatterproof.fast.class_arrays import orbit_sizes

    return _as_classes(orbit_sizes(n, flips=False), n)


def _as_classes(counts: dict[int, int], n: int) -> Sequence[tuple[Class, int]]:
    """Read truth tables backwards, so that the greatest is first in dictionary order of rows.

    That reverses the points and flips every label, which keeps profiles and orbits whole.
    """
    hypotheses = [int(f"{h:0{n}b}"[::-1], 2) for h in reversed(range(2**n))]
    tables = sorted(filter(None, counts), key=lambda table: (table.bit_count(), -table))
    return tuple(
        (
            Class.from_masks(numbered(n), [h for b, h in enumerate(hypotheses) if t >> b & 1]),
            counts[t],
        )
        for t in tables
    )
