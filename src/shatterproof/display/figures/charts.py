"""Line charts as inline SVG. Lines differ in dashes and marks, so that colour is never needed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from shatterproof.notation.formulas import RAISED, Formula
from shatterproof.notation.markup import tag

_LEFT, _RIGHT, _TOP, _BOTTOM = 46, 348, 10, 196
_MOST_MARKS = 30


@dataclass(frozen=True)
class Series:
    """A term's exact value at each m."""

    label: Formula
    values: tuple[Any, ...]


@dataclass(frozen=True)
class Chart:
    ms: range
    series: tuple[Series, ...]
    logarithmic: bool = False
    top: float = 0  # a height to reach, so that two charts can share a scale

    def svg(self, description: str) -> Markup:
        heights = [[self._height(y) for y in series.values] for series in self.series]
        drawn = [y for line in heights for y in line if y is not None]
        if self.logarithmic:
            low, high = math.floor(min(drawn)), max(drawn)
            ticks = [(float(k), power_of_ten(k)) for k in range(low, math.floor(high) + 1)]
        else:
            low, high = 0, max(*drawn, self.top)
            ticks = [(y, f"{y:g}") for y in _round_numbers(0, high)]

        def x_of(m: float) -> float:
            return _LEFT + (_RIGHT - _LEFT) * (m - self.ms[0] + 0.5) / len(self.ms)

        def y_of(height: float) -> float:
            return _BOTTOM - (_BOTTOM - _TOP) * (height - low) / (high - low)

        parts = []
        for height, text in ticks:
            y = y_of(height)
            parts.append(tag("line", x1=_LEFT, x2=_RIGHT, y1=y, y2=y, class_="rule"))
            parts.append(tag("text", text, x=_LEFT - 6, y=y + 4, text_anchor="end"))
        for m in _round_numbers(self.ms[0], self.ms[-1]):
            parts.append(tag("text", f"{m:g}", x=x_of(m), y=_BOTTOM + 17, text_anchor="middle"))
        parts.append(tag("text", "m", x=(_LEFT + _RIGHT) / 2, y=_BOTTOM + 33, class_="variable"))
        parts.append(tag("path", d=f"M{_LEFT} {_TOP}V{_BOTTOM}H{_RIGHT}", class_="axis"))
        for i, line in reversed(list(enumerate(heights))):
            pairs = zip(self.ms, line, strict=True)
            points = [(x_of(m), y_of(y)) for m, y in pairs if y is not None]
            parts.append(self._line(i, points))
        return picture(360, 234, description, parts)

    def key(self, i: int) -> Markup:
        """A piece of line i, for the legend."""
        line = self._line(i, [(0.0, 7.0), (18.0, 7.0), (36.0, 7.0)], marked=slice(1, 2))
        return tag("svg", line, viewBox="0 0 36 14", class_="key", aria_hidden="true")

    def _height(self, y: Any) -> float | None:
        if not self.logarithmic:
            return float(y)
        return math.log10(y) if y > 0 else None

    def _line(
        self, i: int, points: Sequence[tuple[float, float]], marked: slice = slice(None)
    ) -> Markup:
        path = tag("polyline", points=" ".join(f"{x:.1f},{y:.1f}" for x, y in points))
        dots = points[marked] if i == 0 and len(self.ms) <= _MOST_MARKS else ()
        marks = (tag("circle", cx=x, cy=y, r=3) for x, y in dots)
        return tag("g", path, *marks, class_=f"series series-{i}")


def picture(width: int, height: int, description: str, parts: Sequence[Markup]) -> Markup:
    box = f"0 0 {width} {height}"
    return tag("svg", *parts, viewBox=box, role="img", aria_label=description, class_="picture")


def power_of_ten(k: int) -> str:
    if abs(k) <= 3:
        return f"{10.0**k:g}"
    return "10" + "".join(RAISED[c] for c in str(k).replace("-", "−"))


def _round_numbers(low: float, high: float) -> list[float]:
    """At most seven evenly spaced round numbers, for the ticks of an axis."""
    unit = 10.0 ** math.floor(math.log10((high - low) / 7))
    step = next(k * unit for k in (1, 2, 5, 10, 20) if (high - low) / (k * unit) < 7)
    return [k * step for k in range(math.ceil(low / step), math.floor(high / step) + 1)]
