"""The probability that a histogram is close to its distribution, as a sum of polynomial products.

Fix the set A of points that are drawn more often than expected. The distance is then the surplus
on A, which is linear in the counts. Write f for the floor of a point's expected count. A point of
A contributes the series whose term j is the weight of f + 1 + j draws, and any other point the
series for f - j draws. A small distance needs only the first εm + 1 terms of each product.

The sum is written once, for exact integers and for floats alike.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import comb, prod
from typing import Any

from shatterproof.fast.arithmetic import floor_times
from shatterproof.values.forms import Ratio
from shatterproof.values.structures import Dist
from shatterproof.values.work import spend


@dataclass(frozen=True)
class Group:
    """Points of equal mass. Only the number of them that lie in A matters."""

    weight: int
    size: int
    floor: int  # of the expected count
    remainder: int  # the rest of it, times the total weight


@dataclass(frozen=True)
class Excess:
    total: int
    groups: list[Group]
    allowed: int  # εm, times the total weight
    terms: int

    @classmethod
    def of(cls, D: Dist, m: int, eps: Ratio) -> "Excess":
        sizes = Counter(w for w in D.weights if w)
        groups = [Group(w, size, *divmod(m * w, D.total)) for w, size in sizes.items()]
        return cls(D.total, groups, floor_times(eps, m * D.total), floor_times(eps, m) + 1)

    @property
    def points(self) -> int:
        return sum(group.size for group in self.groups)

    @property
    def choices(self) -> int:
        """How many sets A there are, up to exchanging points of equal mass."""
        return prod(group.size + 1 for group in self.groups)

    @property
    def spare(self) -> int:
        """Return the draws that remain once every point has the floor of its expected count."""
        return sum(group.size * group.remainder for group in self.groups) // self.total

    def _shares(self, group: Group, surplus: int, deficit: int) -> Iterator[tuple[int, int, int]]:
        """Each number of the group's points that may join A, and the surplus and deficit then.

        Rounding alone puts a surplus on A and a deficit off it, and either may be too much.
        """
        for k in range(group.size + 1):
            more = surplus + k * (self.total - group.remainder)
            less = deficit + (group.size - k) * group.remainder
            if more <= self.allowed >= less:
                yield k, more, less

    def branches(self) -> tuple[int, int]:
        """Bounds on the partial and the complete sets A that `products` visits."""
        if self.choices <= 32 or self.terms > self.points // 2:
            return 2 * self.choices if len(self.groups) > 1 else self.choices, self.choices
        states, partial = Counter({(0, 0): 1}), 0
        for i, group in enumerate(self.groups):
            if len(states) > 2000:  # give up, and suppose that nothing more is ruled out
                complete = states.total() * prod(g.size + 1 for g in self.groups[i:])
                return partial + 2 * complete, complete
            spend(3 + len(states) * (2 + group.size // 2), "the histogram", "the number of points")
            before, states = states, Counter()
            for state, count in before.items():
                for _, more, less in self._shares(group, *state):
                    states[more, less] += count
            partial += states.total()
        return partial, states.total()

    def products(
        self, series: Sequence[tuple[Any, Any]], times: Callable[[Any, Any], Any], one: Any
    ) -> Iterator[tuple[int, Any, Any, int, int]]:
        """For each A: (copies, over, under, shift, stop), given each group's two series.

        The close samples weigh the sum of copies × over[j] × under[j + shift], for j < stop.
        """

        def product(a: Any, b: Any) -> Any:
            return b if a is one else a if b is one else times(a, b)

        def powers(base: Any, most: int) -> list[Any]:
            found = [one]
            for _ in range(most):
                found.append(product(found[-1], base))
            return found

        tables = [
            (powers(over, group.size), powers(under, group.size))
            for group, (over, under) in zip(self.groups, series, strict=True)
        ]
        stack = [(0, 1, one, one, -self.spare, 0, 0)]
        while stack:
            i, copies, over, under, shift, surplus, deficit = stack.pop()
            if i == len(self.groups):
                yield copies, over, under, shift, (self.allowed - surplus) // self.total + 1
                continue
            group, (overs, unders) = self.groups[i], tables[i]
            for k, more, less in self._shares(group, surplus, deficit):
                pair = product(over, overs[k]), product(under, unders[group.size - k])
                stack.append((i + 1, copies * comb(group.size, k), *pair, shift + k, more, less))
