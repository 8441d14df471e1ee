"""Wrong bounds that are like the right one: a variable is dropped, or its exponent is changed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from shatterproof.grading.evaluation.expressions import Values
from shatterproof.grading.evaluation.ranges import Grid
from shatterproof.values.spelling import spell

_SCALES = (4, 16, 256, 65_536)


@dataclass(frozen=True)
class NearMiss:
    formula: str
    variable: str
    is_dropped: bool  # otherwise its exponent is halved or doubled


def near_misses(solution: str, grid: Grid) -> Iterator[NearMiss]:
    """Each agrees with the solution at one value of the variable that it changes."""
    for name in grid.variables:
        values = [case[name] for case in grid.cases]
        word = re.compile(rf"\b{re.escape(name)}\b")
        if not word.search(solution) or not all(isinstance(x, int | Fraction) for x in values):
            continue
        positive = sorted({x for x in values if x > 0})
        ends = [*positive[:1], *positive[len(positive) // 2 :][:1], *positive[-1:]]
        for value in map(spell, dict.fromkeys(ends)):
            yield NearMiss(word.sub(f"({value})", solution), name, is_dropped=True)
            for changed in (f"sqrt({name}*{value})", f"({name}**2/({value}))"):
                yield NearMiss(word.sub(changed, solution), name, is_dropped=False)


def beyond(grid: Grid, name: str, *, upwards: bool) -> Iterator[Values]:
    """Cases in which one variable is further and further outside its range."""
    end = (max if upwards else min)(case[name] for case in grid.cases)
    edge = [case for case in grid.cases if case[name] == end]
    whole = all(isinstance(case[name], int) for case in grid.cases)
    for scale in _SCALES:
        value = end * scale if upwards else end // scale if whole else Fraction(end) / scale
        if value > 0:
            yield from ({**case, name: value} for case in (edge[0], edge[-1]))
