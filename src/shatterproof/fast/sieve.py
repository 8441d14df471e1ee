"""The cell test of `cells`, on a whole level of the search tree at once.

Arrays keep the nodes on their last axis, so that every numpy loop is long and contiguous.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shatterproof.fast.cells import ON, REDUCE
from shatterproof.values.work import spend

_CELLS_AT_ONCE = 8
_BLOCK = 2**19  # words of cells to test in one batch, so that it stays in the cache


def shattered_by(cell: int, points: list[int], r: int) -> Iterator[list[int]]:
    """Every r of the points that the cell shatters, as positions in `points`."""
    spend(40 + len(points) * cell.bit_length() // 1000, ON, REDUCE)
    columns, cells = _renumbered(cell, points)
    point = np.arange(len(points))
    nobody = np.empty((0, 1), point.dtype)
    return _below(columns, cells, nobody, np.zeros_like(point), point, r - 1)


def _below(
    columns: NDArray[Any],
    cells: NDArray[Any],
    chosen: NDArray[Any],
    parent: NDArray[Any],
    point: NDArray[Any],
    left: int,
) -> Iterator[list[int]]:
    """Add `left` points to each node. Node i is the set chosen[:, parent[i]] with point[i]."""
    if left == 0:
        yield from np.vstack([chosen.take(parent, axis=1), point]).T.tolist()
        return
    # A node's children add one of its later siblings, and it needs `left` of those.
    later = np.bincount(parent).cumsum()[parent] - np.arange(1, len(parent) + 1)
    fertile = np.flatnonzero(later >= left)
    words = cells[..., 0].size
    batch = later[fertile].cumsum() // max(1, _BLOCK // (2 * words))
    starts = np.flatnonzero(np.diff(batch, prepend=-1)).tolist()
    for start, stop in pairwise([*starts, len(fertile)]):
        nodes = fertile[start:stop]
        spend(60 + len(nodes) * (40 + 5 * words) // 1000, ON, REDUCE)
        whole = cells.take(parent[nodes], axis=2)
        inside = whole & columns.take(point[nodes], axis=1)
        finer = np.concatenate([inside, whole ^ inside])
        longer = np.vstack([chosen.take(parent[nodes], axis=1), point[nodes]])
        node, sibling = _children(nodes, later[nodes])
        passing = _passing(finer, columns, node, point[sibling], 1 << (left - 1))
        yield from _below(columns, finer, longer, *passing, left - 1)


def _renumbered(cell: int, points: list[int]) -> tuple[NDArray[Any], NDArray[Any]]:
    """The points (word, point) and the cell (1, word, 1), with its hypotheses packed densely."""
    length = cell.bit_length() // 8 + 1
    raw = b"".join((x & cell).to_bytes(length, "little") for x in [cell, *points])
    bits = np.unpackbits(np.frombuffer(raw, np.uint8).reshape(-1, length), axis=1)
    size = cell.bit_count()
    dense = np.zeros((len(bits), size + -size % 64), np.uint8)
    dense[:, :size] = bits.take(np.flatnonzero(bits[0]), axis=1)
    words = np.packbits(dense, axis=1).view(np.uint64).T
    return words[:, 1:].copy(), words[None, :, :1].copy()


def _children(nodes: NDArray[Any], counts: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Pair the i-th of the nodes with each of the counts[i] nodes that follow it."""
    parent = np.repeat(np.arange(len(nodes)), counts)
    first = np.cumsum(counts) - counts
    return parent, np.arange(len(parent)) + (nodes + 1 - first)[parent]


def _passing(
    cells: NDArray[Any],
    columns: NDArray[Any],
    parent: NDArray[Any],
    point: NDArray[Any],
    least: int,
) -> tuple[NDArray[Any], NDArray[Any]]:
    """The nodes whose point leaves `least` hypotheses on both sides of its parent's cells."""
    for start in range(0, len(cells), _CELLS_AT_ONCE):
        some = cells[start : start + _CELLS_AT_ONCE]
        spend(20 + len(parent) * (10 + some[..., 0].size * 2) // 1000, ON, REDUCE)
        cut = some.take(parent, axis=2)
        cut &= columns.take(point, axis=1)
        inside = _sizes(cut)
        outside = _sizes(some).take(parent, axis=1) - inside
        kept = np.flatnonzero(np.minimum(inside, outside).min(axis=0) >= least)
        parent, point = parent[kept], point[kept]
        if not len(kept):
            break
    return parent, point


def _sizes(cells: NDArray[Any]) -> NDArray[Any]:
    sizes: NDArray[Any] = np.bitwise_count(cells).sum(axis=1, dtype=np.uint16)
    return sizes
