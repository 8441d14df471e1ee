"""Move a whole-number variable to where the premises start or stop to hold.

A sample bound says nothing below its m and is weakest exactly there, so that is where to test it.
"""

from bisect import bisect_left
from collections.abc import Callable
from itertools import pairwise

from shatterproof.engines.evidence import Case
from shatterproof.engines.trials import ClauseEvaluator

LARGEST = 2**20


def edges(evaluator: ClauseEvaluator, case: Case, name: str) -> list[tuple[int, int]]:
    """Return each value of `name` at which the premises start or stop holding.

    Each comes with 1 or -1, which points to the side where they hold.
    """
    low, high = map(int, evaluator.ranges.get(name, (0, LARGEST)))

    def meets(m: int) -> bool:
        return evaluator.surely_meets(Case({**case.values, name: m}, case.domain))

    offsets = [*range(11), *(4**k for k in range(2, 11))]
    probes = sorted({min(low + offset, high) for offset in offsets})
    found = []
    for (a, before), (b, after) in pairwise((m, meets(m)) for m in probes):
        if before != after:
            flip = _first(a, b, lambda m, after=after: meets(m) == after)  # type: ignore[misc]
            found.append((flip, 1) if after else (flip - 1, -1))
    return found


def _first(low: int, high: int, test: Callable[[int], bool]) -> int:
    return low + bisect_left(range(low, high), True, key=test)
