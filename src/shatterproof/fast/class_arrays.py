"""Orbits and profiles of all classes at once. A class is a truth table, and an array holds all."""

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shatterproof.fast.cube import projections, without_point
from shatterproof.values.work import announce


def orbit_sizes(n: int, flips: bool) -> dict[int, int]:
    """The greatest table of each orbit, and its size, under permutations and perhaps flips."""
    tables = np.arange(2**2**n)
    moves = [_swapped(tables, n, i) for i in range(n - 1)]
    if flips and n:
        zeros = without_point(n, 0)
        moves.append((tables & zeros) << 1 | tables >> 1 & zeros)
    greatest, before = tables, -1
    while (total := int(greatest.sum())) != before:  # until no label rises
        before = total
        for move in moves:
            greatest = np.maximum(greatest, greatest[move])
        greatest = greatest[greatest]
    found, sizes = np.unique(greatest, return_counts=True)
    return dict(zip(found.tolist(), sizes.tolist(), strict=True))


def _swapped(tables: NDArray[Any], n: int, i: int) -> NDArray[Any]:
    """The tables with points i and i + 1 exchanged."""
    lower = without_point(n, i + 1) & ~without_point(n, i)
    differ = (tables ^ tables >> 2**i) & lower
    swapped: NDArray[Any] = tables ^ differ ^ differ << 2**i
    return swapped


def profile_counts(n: int) -> dict[int, int]:
    """The greatest table of each profile, and the number of tables that have that profile.

    The last point cuts a class into two classes on the others. A symmetry of those points keeps
    the profile, so one half need only run over orbits, while the other runs over everything.
    """
    halves = np.array(projections(np.arange(2**2 ** (n - 1), dtype=np.uint16), n - 1))
    sizes = np.bitwise_count(halves)
    counts: Counter[int] = Counter()
    greatest: dict[int, int] = {}
    covered = 0
    for upper, copies in sorted(orbit_sizes(n - 1, flips=True).items(), reverse=True):
        keys = _profile_keys(halves, sizes, upper, n)
        found, repeats = np.unique(keys, return_counts=True)
        for key, repeat in zip(found.tolist(), repeats.tolist(), strict=True):
            if key not in greatest:
                greatest[key] = upper << 2 ** (n - 1) | int(np.flatnonzero(keys == key)[-1])
            counts[key] += copies * repeat
        covered += copies * len(keys)
        announce(f"{covered:,} of {2**2**n:,} classes on {n} points counted")
    return {greatest[key]: count for key, count in counts.items()}


def _profile_keys(halves: NDArray[Any], sizes: NDArray[Any], upper: int, n: int) -> NDArray[Any]:
    """The profile of `upper` joined with each lower half, packed into one number."""
    growth = np.zeros((n + 1, halves.shape[1]), np.uint8)
    shattered = np.zeros_like(growth[0])
    for A, (lower, size) in enumerate(zip(halves, sizes, strict=True)):
        # On A the traces of the halves overlap; with the last point added, they do not.
        m = A.bit_count()
        for k, traces in (m, np.bitwise_count(lower | lower[upper])), (m + 1, size + size[upper]):
            np.maximum(growth[k], traces, out=growth[k])
            shattered += (traces == 2**k).view(np.uint8)
    keys: NDArray[Any] = shattered.astype(np.uint32)
    for k in range(1, n + 1):
        keys <<= k + 1  # growth[k] is at most 2**k
        keys |= growth[k]
    return keys
