"""The cell test for shattered sets.

The points chosen so far cut the hypotheses into cells, and cells and points are both bitsets over
the hypotheses. If r more points are to be shattered, each of them must leave at least 2**(r-1)
hypotheses on both sides of every cell. That test prunes the search.
"""

from collections.abc import Iterable

ON, REDUCE = "the search for a shattered set", "the number of points or of hypotheses"


def splitters(cell: int, points: list[int], r: int) -> list[int]:
    """Return the points that could belong to a set of r points that the cell shatters."""
    if r == 1:
        return [x for x in points if 0 != cell & x != cell]
    least = 1 << (r - 1)
    most = cell.bit_count() - least
    return [x for x in points if least <= (cell & x).bit_count() <= most]


def halves(cells: Iterable[int], x: int) -> Iterable[int]:
    for cell in cells:
        inside = cell & x
        yield inside
        yield cell ^ inside
