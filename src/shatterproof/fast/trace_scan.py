"""The growth function on at most 64 points: sort the traces on many subsets at once."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shatterproof.values.work import announce, spend

_BLOCK = 2**17  # traces


def most_traces(masks: Sequence[int], n: int, m: int, ceiling: int) -> int:
    """The most traces on m of the n points. Stops on reaching `ceiling`."""
    rows = np.array(masks, np.uint32 if n <= 32 else np.uint64)
    best = done = 0
    for subsets in _blocks(n, m, max(1, min(4096, _BLOCK // len(rows)))):
        steps = 20 + len(subsets) * (8 + len(rows)) // 200
        spend(steps, "the growth function", "m or the number of points")
        traces = subsets.astype(rows.dtype)[:, None] & rows
        traces.sort()
        changes = (traces[:, 1:] != traces[:, :-1]).sum(axis=1, dtype=np.uint32)
        best, done = max(best, 1 + int(changes.max())), done + len(subsets)
        if best == ceiling:
            break
        announce(f"at least {best:,} traces; {done:,} of {comb(n, m):,} subsets done")
    return best


def _blocks(n: int, m: int, most: int) -> Iterator[NDArray[Any]]:
    """The masks of all m-subsets, in arrays of at most `most`."""
    if comb(n, m) <= max(most, 2**14):
        subsets = _subsets(n, m)
        yield from (subsets[i : i + most] for i in range(0, len(subsets), most))
    else:
        yield from _blocks(n - 1, m, most)
        yield from (block | 1 << (n - 1) for block in _blocks(n - 1, m - 1, most))


@lru_cache(maxsize=512)
def _subsets(n: int, m: int) -> NDArray[Any]:
    if m in (0, n):
        return np.array([(1 << m) - 1], np.uint64)
    return np.concatenate([_subsets(n - 1, m), _subsets(n - 1, m - 1) | 1 << (n - 1)])
