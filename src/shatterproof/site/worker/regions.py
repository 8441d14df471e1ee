"""Choose sets that are easy to see. The sets that z3 finds pass very close to the points.

The margin of a set is the distance from its boundary to the nearest point. Floats are used only to
choose among candidates: the labelling of a set that is drawn is computed exactly.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, pairwise, product

from shatterproof.families.dimension import Labelling
from shatterproof.families.family import Family, Vector

SIDE = 20  # the page's coordinates are the whole numbers up to this
_ENOUGH = 2.5  # a wider margin than this looks no better

Points = Sequence[tuple[int, ...]]
Candidates = Iterator[tuple[float, Labelling, Sequence[float]]]


def with_widest_margins(
    family: Family, candidates: Callable[[Points], Candidates], points: Points
) -> dict[Labelling, Vector]:
    """For most of the labellings that the family gives, the parameters with the widest margin."""
    best: dict[Labelling, tuple[float, Sequence[float]]] = {}
    for margin, labels, theta in candidates(points):
        if margin > best.get(labels, (0, ()))[0]:
            best[labels] = margin, theta
    exact = (tuple(map(Fraction, theta)) for _, theta in best.values())
    return {tuple(family.holds(x, theta) for x in points): theta for theta in exact}


def boxes(points: Points) -> Candidates:
    """Intervals or rectangles: the smallest one around some of the points, and a margin."""
    yield 1, (False,) * len(points), (1, 0) * len(points[0])
    for size in range(1, len(points) + 1):
        for inside in combinations(points, size):
            ends = [(min(xs), max(xs)) for xs in zip(*inside, strict=True)]
            distances = [
                max(max(low - x, x - high, 0) for x, (low, high) in zip(point, ends, strict=True))
                for point in points
            ]
            margin = min([1.6, *(distance / 2 for distance in distances if distance)])
            theta = [end for low, high in ends for end in (low - margin, high + margin)]
            yield margin, tuple(not distance for distance in distances), theta


def half_planes(points: Points) -> Candidates:
    for degrees in range(0, 360, 2):
        a, b = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        for margin, labels, level in _cuts([a * x + b * y for x, y in points], -math.inf):
            yield margin, labels, (-a, -b, level)


def discs(points: Points) -> Candidates:
    """Of two discs with about the same margin, the smaller is preferred."""
    near = [*range(-30, 0, 5), *range(SIDE + 1), *range(SIDE + 5, SIDE + 31, 5)]
    for centre in product(near, repeat=2):
        for margin, labels, radius in _cuts([math.dist(centre, x) for x in points], 0):
            yield min(margin, _ENOUGH, radius) / (1 + radius / 50), labels, (*centre, radius)


def _cuts(values: Sequence[float], least: float) -> Iterator[tuple[float, Labelling, float]]:
    """Each way to keep the values below some level, with that level midway in its gap."""
    ordered = sorted(values)
    for low, high in pairwise([max(least, ordered[0] - 4), *ordered, ordered[-1] + 4]):
        level = (low + high) / 2
        yield (high - low) / 2, tuple(value <= level for value in values), level
