"""Find ever larger shattered sets, in one pass over the points.

One more point raises the VC dimension by at most 1, and if it does, it lies in the new shattered
set. So we add the points one by one, those with the most evenly split labels first. For each we ask
only whether it lies in a larger shattered set.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import count

from shatterproof.fast.arithmetic import MAX_BYTES, reserve
from shatterproof.fast.cells import ON, REDUCE, splitters
from shatterproof.fast.completion import completion
from shatterproof.fast.incidence import bitset, holders
from shatterproof.values.structures import Class
from shatterproof.values.work import announce, metered, spend


def climb(H: Class) -> Iterator[list[int]]:
    """The positions of a shattered set of size 1, then 2, and so on up to the VC dimension."""
    search = _Search(H)
    for d in count():
        with metered():  # closed before the yield, so that it does not leak to the caller
            found = search.larger_than(d)
        if found is None:
            return
        yield found


class _Search:
    def __init__(self, H: Class) -> None:
        self.size = len(H)
        # Flipping a point's labels changes nothing, so keep the rarer label of each.
        self.rare = [self._rarer(side) for side in holders(H)]
        self.order = sorted(range(len(self.rare)), key=lambda x: -len(self.rare[x]))
        self.admitted = 0
        # For each hypothesis: its admitted points, and a number that names that trace.
        self.trace: list[list[int]] = [[] for _ in range(self.size)]
        self.name = [0] * self.size
        self.names = count(1)
        self.column = lru_cache(MAX_BYTES // (self.size + 100))(self._column)

    def _rarer(self, side: list[int]) -> list[int]:
        return side if 2 * len(side) <= self.size else list(set(range(self.size)).difference(side))

    def _column(self, x: int) -> int:
        return bitset(self.rare[x], self.size)

    def larger_than(self, d: int) -> list[int] | None:
        """Admit points until d + 1 of them are shattered."""
        while self.admitted < len(self.order):
            x = self.order[self.admitted]
            if len(self.rare[x]) < 2**d:
                break  # and so are all that follow
            if self.size * self.admitted >= 2_000:
                announce(
                    f"VC dimension at least {d}; no larger set is shattered "
                    f"among {self.admitted:,} of the {len(self.order):,} points"
                )
            spend(10 + len(self.rare[x]) // 3, ON, REDUCE)
            others = self._partners(x, d)
            self._admit(x)
            if others is not None:
                return [*others, x]
        return None

    def _admit(self, x: int) -> None:
        trace, name = self.trace, self.name
        renamed: dict[int, int] = defaultdict(self.names.__next__)
        for h in self.rare[x]:
            trace[h].append(x)
            name[h] = renamed[name[h]]
        self.admitted += 1

    def _partners(self, x: int, d: int) -> list[int] | None:
        """d admitted points that are shattered both where x has its rare label and where not."""
        if d == 0:
            return []
        # The rare side is small, more so with equal traces merged: it gets the lowest bits.
        traces = {self.name[h]: self.trace[h] for h in self.rare[x]}.values()
        width = len(traces)
        if width < 2**d:
            return None
        spend(5 + sum(map(len, traces)) * (4000 + width) // 30_000, ON, REDUCE)
        reserve(width * min(self.admitted, sum(map(len, traces))) // 7, ON, REDUCE)
        near: dict[int, int] = defaultdict(int)
        for j, trace in enumerate(traces):
            bit = 1 << j
            for y in trace:
                near[y] |= bit
        near_cell = (1 << width) - 1
        # Points with one column on the rare side pass or fail there together.
        passing = set(splitters(near_cell, list(near.values()), d))
        if len(passing) < d:
            return None
        ranked = sorted((column.bit_count(), y) for y, column in near.items() if column in passing)
        reserve(len(ranked) * self.size // 7, ON, REDUCE)
        spend(len(ranked) * (1 + self.size // 5000), ON, REDUCE)
        points = {near[y] | self.column(y) << width: y for _, y in ranked}
        far_cell = (((1 << self.size) - 1) ^ self.column(x)) << width
        found = completion([near_cell, far_cell], list(points), d)
        return None if found is None else [points[column] for column in found]
