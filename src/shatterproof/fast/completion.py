"""Completing a shattered set, by a depth-first search that the cell test prunes."""

from collections.abc import Iterable, Sequence
from math import comb

from shatterproof.fast.cells import ON, REDUCE, halves, splitters
from shatterproof.values.work import spend

_SIEVED_CELL = 256  # hypotheses: four words
_SIEVED_SUBSETS = 300  # with fewer, numpy's overhead does not pay


def completion(cells: Iterable[int], points: list[int], r: int) -> list[int] | None:
    """r of the points, such that every cell shatters them; or None if there are no such."""
    if r == 0:
        return []
    seen, work = [], 0
    for cell in cells:  # lazily: most branches die at their first cells
        work += (len(points) + 8) * (1000 + cell.bit_length())
        points = splitters(cell, points, r)
        if len(points) < r:
            break
        seen.append(cell)
    spend(2 + work // 16_000, ON, REDUCE)
    if len(points) < r:
        return None
    if r == 1:
        return points[:1]
    seen.sort(key=int.bit_count)
    if _suits_sieve(seen, points, r):
        return _sieved(seen, points, r)
    for i, x in enumerate(points[: len(points) - r + 1]):
        if (rest := completion(halves(seen, x), points[i + 1 :], r - 1)) is not None:
            return [x, *rest]
    return None


def _suits_sieve(cells: Sequence[int], points: Sequence[int], r: int) -> bool:
    """Return whether the search will branch widely, as when every point halves every cell."""
    size = cells[0].bit_count()
    return (
        r >= 4
        and size <= _SIEVED_CELL
        and cells[-1].bit_count() <= 2 * size
        and comb(len(points), r) >= _SIEVED_SUBSETS
        and all(size <= 3 * (cells[0] & x).bit_count() <= 2 * size for x in points)
    )


def _sieved(cells: list[int], points: list[int], r: int) -> list[int] | None:
    """List in bulk what the smallest cell shatters, and try only that on the other cells."""
    from shatterproof.fast.sieve import shattered_by

    for chosen in shattered_by(cells[0], points, r):
        found = [points[i] for i in chosen]
        if all(_shatters(cell, found) for cell in cells[1:]):
            return found
    return None


def _shatters(cell: int, points: list[int]) -> bool:
    spend(2 + (1 << len(points)) * (1000 + cell.bit_length()) // 16_000, ON, REDUCE)
    parts = [cell]
    for x in points:
        inside = [part & x for part in parts]
        parts = inside + [part ^ half for part, half in zip(parts, inside, strict=True)]
    return all(parts)
