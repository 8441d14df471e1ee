"""The cell test of `cells`, on a whole level of the search tree at once.

Arrays keep the nodes on their last axis, so that every numpy loop is long and contiguous.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from shatterproof.fast.cells import ON, REDUCE
from shatterproof.values.work import spend

_CELLS_AT_ONCE = 8


def shattered_by(cell: int, points: list[int], r: int) -> list[list[int]]:
    """Every r of the points that the cell shatters, as positions in `points`."""
    spend(40 + len(points) * cell.bit_length() // 1000, ON, REDUCE)
    columns, cells = _renumbered(cell, points)
    # A node is a set of chosen points. Its last is `point`; `parent` indexes the others' cells.
    point = np.arange(len(points))
    parent = np.zeros_like(point)
    chosen = np.empty((0, 1), point.dtype)
    for left in range(r - 1, 0, -1):
        # A node's children add one of its later siblings, and it needs `left` of those.
        later = np.searchsorted(parent, parent, side="right") - np.arange(len(parent)) - 1
        nodes = np.flatnonzero(later >= left)
        if not len(nodes):
            return []
        spend(40 + len(nodes) * (20 + cells[..., 0].size * 5) // 1000, ON, REDUCE)
        whole = cells.take(parent[nodes], axis=2)
        inside = whole & columns.take(point[nodes], axis=1)
        cells = np.concatenate([inside, whole ^ inside])
        chosen = np.vstack([chosen.take(parent[nodes], axis=1), point[nodes]])
        parent, sibling = _children(nodes, later[nodes])
        parent, point = _passing(cells, columns, parent, point[sibling], 1 << (left - 1))
    found: list[list[int]] = np.vstack([chosen.take(parent, axis=1), point]).T.tolist()
    return found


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
