"""Sums over all samples of a score that depends only on how often each point is drawn.

A *tally* holds those counts. Its *ways* are the total weight of the samples that have it, so that
its probability is ways / (sum of the weights)**m. If every draw also gets a fair sign, a tally
holds pluses less minuses, and there are 2**m times as many ways.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import comb
from operator import mul

from shatterproof.fast.arithmetic import Vector

ON, REDUCE = "a sum over all samples", "m or the number of points"


def binomial_row(m: int, a: int, b: int) -> Iterator[int]:
    """The terms C(m, j) a**j b**(m-j) of (a + b)**m, for j = 0..m and b above 0."""
    term = b**m
    for j in range(m + 1):
        yield term
        term = term * (a * (m - j)) // (b * (j + 1))


class Tallies:
    """The tallies of draws from some weighted points, built from those of its two halves."""

    def __init__(self, weights: Sequence[int], signed: bool) -> None:
        self.weights, self.signed = weights, signed
        self._known: dict[int, dict[Vector, int]] = {}
        if len(weights) > (1 if signed else 2):
            half = len(weights) // 2
            self.halves = Tallies(weights[:half], signed), Tallies(weights[half:], signed)

    def of(self, m: int) -> dict[Vector, int]:
        """The ways of each tally of m draws."""
        match self.weights, self.signed:
            case _ if m == 0:
                return {(0,) * len(self.weights): 1}
            case [w], False:
                return {(m,): w**m}
            case [w], True:
                return {(2 * j - m,): ways for j, ways in enumerate(binomial_row(m, w, w))}
            case [a, b], False:
                return {(j, m - j): ways for j, ways in enumerate(binomial_row(m, a, b))}
        found: dict[Vector, int] = {}
        left, right = self.halves
        for j, places in enumerate(binomial_row(m, 1, 1)):
            others = right._remembered(m - j).items()
            for first, ways in left._remembered(j).items():
                ways *= places
                for second, more in others:
                    tally = first + second
                    found[tally] = found.get(tally, 0) + ways * more
        return found

    def _remembered(self, m: int) -> dict[Vector, int]:
        if m not in self._known:
            self._known[m] = self.of(m)
        return self._known[m]


@dataclass(frozen=True)
class Score:
    """The largest product of the tally with one of `rows`, minus the largest with one of `rivals`.

    With a threshold, the score is instead 1 if that difference exceeds it, and 0 if not.
    """

    rows: Sequence[Vector]
    rivals: Sequence[Vector] = ()
    threshold: int | None = None

    def __call__(self, tally: Vector) -> int:
        lead = max([sum(map(mul, row, tally)) for row in self.rows])
        if self.rivals:
            lead -= max([sum(map(mul, row, tally)) for row in self.rivals])
        return lead if self.threshold is None else lead > self.threshold

    @property
    def height(self) -> int:
        return len(self.rows) + len(self.rivals)


def tally_count(n: int, m: int, signed: bool, parts: int = 1) -> int:
    """The number of tallies of m draws on n points.

    With parts = 2, signed tallies count once for each way to share the draws between two halves.
    """
    if not signed:
        return comb(m + n - 1, m)
    # The coefficient of x**m in (1 + x)**(n - parts) / (1 - x)**(n + parts).
    a, b = max(0, n - parts), n + min(n, parts)
    return sum(comb(a, i) * comb(m - i + b - 1, b - 1) for i in range(min(a, m) + 1))


@lru_cache(maxsize=1024)
def listing_cost(n: int, m: int, signed: bool) -> tuple[int, int]:
    """How many tallies `Tallies.of(m)` forms at the top, and how many small tables below it."""
    return tally_count(n, m, signed, 2), (n - 1) * (m + 1) * (m + 2) // 4 if n > 2 else m * signed
