"""Shattering as a picture: a panel for each labelling, with the set that z3 found for it."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

from markupsafe import Markup

from shatterproof.display.figures.charts import picture
from shatterproof.families.dimension import Labelling
from shatterproof.families.family import Family, Vector
from shatterproof.notation.markup import tag
from shatterproof.vocabulary import families

Corner = tuple[float, float]
_COLUMNS, _WIDTH, _GAP, _MARGIN = 4, 84, 8, 17
_FAR = 1000.0


@dataclass(frozen=True)
class Shape:
    """How to draw the sets of a family."""

    family: Family
    outward: tuple[int, ...]  # the change of parameters that enlarges a set
    corners: Callable[..., list[Corner]]

    def with_margin(self, points: Sequence[Vector], theta: Vector) -> Vector:
        """Enlarge the set without changing its labels, so that no point lies on its boundary."""

        def moved(by: Fraction) -> Vector:
            return tuple(a + by * sign for a, sign in zip(theta, self.outward, strict=True))

        step = Fraction(2, 5)
        while self.labels(points, moved(2 * step)) != self.labels(points, theta):
            step = step * 3 / 4
        return moved(step)

    def labels(self, points: Sequence[Vector], theta: Vector) -> Labelling:
        return tuple(self.family.holds(x, theta) for x in points)


def _box(a: float, b: float, c: float = -0.3, d: float = 0.3) -> list[Corner]:
    return [(a, c), (b, c), (b, d), (a, d)] if a <= b and c <= d else []


def _half_plane(a: float, b: float, c: float) -> list[Corner]:
    """A box that reaches far past the panel on three sides."""
    if not (norm := math.hypot(a, b)):
        return _box(-_FAR, _FAR, -_FAR, _FAR) if c >= 0 else []
    a, b, c = a / norm, b / norm, c / norm
    return [(a * u - b * v, b * u + a * v) for u, v in _box(-c, _FAR, -_FAR, _FAR)]


INTERVALS = Shape(families.real_intervals, (-1, 1), _box)
RECTANGLES = Shape(families.real_rectangles, (-1, 1, -1, 1), _box)
HALF_PLANES = Shape(families.half_planes, (0, 0, 1), _half_plane)


def panels(
    shape: Shape, points: Sequence[Vector], sets: Mapping[Labelling, Vector], description: str
) -> Markup:
    """Draw a panel for each labelling of the points. One that no set gives is struck out."""
    on_line = len(points[0]) == 1
    height = 44 if on_line else _WIDTH
    plane = [(float(x[0]), 0.0 if on_line else float(x[1])) for x in points]
    xs, ys = zip(*plane, strict=True)
    scale = (_WIDTH - 2 * _MARGIN) / max(max(xs) - min(xs), max(ys) - min(ys), 3 if on_line else 1)

    def placed(x: float, y: float) -> Corner:
        across, up = x - (max(xs) + min(xs)) / 2, y - (max(ys) + min(ys)) / 2
        return _WIDTH / 2 + scale * across, height / 2 - scale * up * (2 if on_line else 1)

    def panel(i: int, labels: Labelling) -> Markup:
        parts = [tag("path", d=f"M0 {height / 2}H{_WIDTH}", class_="axis")] if on_line else []
        if labels in sets:
            corners = shape.corners(*map(float, shape.with_margin(points, sets[labels])))
            outline = " ".join("{:.1f},{:.1f}".format(*placed(*corner)) for corner in corners)
            parts.append(tag("polygon", points=outline, class_="region"))
        else:
            parts.append(
                tag("path", d=f"M0 0L{_WIDTH} {height}M0 {height}L{_WIDTH} 0", class_="no")
            )
        for point, inside in zip(plane, labels, strict=True):
            x, y = placed(*point)
            parts.append(tag("circle", cx=x, cy=y, r=3.6, class_="in" if inside else "out"))
        parts.append(tag("rect", width=_WIDTH, height=height, class_="frame"))
        x, y = i % _COLUMNS * (_WIDTH + _GAP), i // _COLUMNS * (height + _GAP)
        return tag("svg", *parts, x=x, y=y, width=_WIDTH, height=height)  # which clips the set

    labellings = sorted(product((True, False), repeat=len(points)), key=sum)
    rows = math.ceil(len(labellings) / _COLUMNS)
    size = _COLUMNS * (_WIDTH + _GAP) - _GAP, rows * (height + _GAP) - _GAP
    return picture(*size, description, [panel(i, labels) for i, labels in enumerate(labellings)])
