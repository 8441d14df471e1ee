"""A chart of the least constant that works, as each size doubles.

Both scales are logarithmic, so a power of the size is a straight line and a constant is flat.
"""

import math
from collections.abc import Iterator, Sequence

from markupsafe import Markup

from shatterproof.display.figures.charts import power_of_ten
from shatterproof.display.words.constants import headline
from shatterproof.engines.evidence import BestConstant
from shatterproof.engines.trends import Trend
from shatterproof.notation.markup import tag

_WIDTH, _LEFT, _RIGHT, _TOP, _BOTTOM = 460, 58, 446, 32, 232
_LEGEND, _ROW = 282, 17
_MARK = "shatterproof-constant"
_STYLES = (("#17699c", "none"), ("#b3541e", "7 4"), ("#333333", "1.5 3"), ("#3d7a3d", "9 3 2 3"))
_DEPTH = 2.0  # powers of ten below the highest value, past which a curve is cut off
_CLEAR_FALL = 0.03  # powers of ten, in one doubling
_LARGEST_LOGARITHM = 900.0  # the scores beyond this stand for values that are not positive

Curve = list[tuple[float, float]]  # the decimal logarithms of a size and of the constant


def is_our_drawing(content: bytes) -> bool:
    return _MARK.encode() in content


def drawing(found: BestConstant, *, is_file: bool = False) -> Markup:
    """An SVG element with its own legend and colours, so that it can stand alone."""
    curves = _curves(found)
    title = f"{headline(found)}; {found.trend.word}" if curves else headline(found)
    parts = [tag("rect", width="100%", height="100%", fill="white")]
    parts.append(tag("text", title, x=4, y=16, font_weight="bold"))
    if curves:
        parts += _plot(found, curves)
    else:
        parts.append(tag("text", "There is no curve to draw.", x=4, y=40))
    height = _LEGEND + _ROW * len(curves) if curves else 50
    standalone = {"xmlns": "http://www.w3.org/2000/svg", "width": 2 * _WIDTH, "height": 2 * height}
    return tag(
        "svg",
        *parts,
        **(standalone if is_file else {}),
        viewBox=f"0 0 {_WIDTH} {height}",
        role="img",
        aria_label=title,
        font_family="sans-serif",
        font_size=11,
        class_=f"picture {_MARK}",
    )


def _curves(found: BestConstant) -> list[tuple[Trend, Curve]]:
    """One curve for each size that was doubled. The one that decided the trend comes first."""
    by_direction: dict[str, tuple[Trend, Curve]] = {}
    for path in (found.trend, *found.paths):
        curve = [
            (size / math.log(10), score / math.log(10))
            for size, score in path.curve
            if abs(score) < _LARGEST_LOGARITHM
        ]
        if len(curve) > 1:
            by_direction.setdefault(path.along, (path, curve))
    return list(by_direction.values())[: len(_STYLES)]


def _plot(found: BestConstant, curves: Sequence[tuple[Trend, Curve]]) -> Iterator[Markup]:
    sizes, heights = ([point[i] for _, curve in curves for point in curve] for i in (0, 1))
    left, right = min(sizes), max(*sizes, min(sizes) + 1)
    high = max(heights) + 0.08
    low = min(max(min(heights), min(high - _DEPTH, curves[0][1][0][1])) - 0.05, high - 0.5)

    def x_of(size: float) -> float:
        return _LEFT + 8 + (_RIGHT - _LEFT - 16) * (size - left) / (right - left)

    def y_of(height: float) -> float:
        return _BOTTOM - (_BOTTOM - _TOP) * (height - low) / (high - low)

    for height, text in _ticks(low, high):
        y = y_of(height)
        yield tag("line", x1=_LEFT, x2=_RIGHT, y1=y, y2=y, stroke="#e0e0e0")
        yield tag("text", text, x=_LEFT - 6, y=y + 4, text_anchor="end")
    for size, text in _ticks(left, right):
        yield tag("text", text, x=x_of(size), y=_BOTTOM + 15, text_anchor="middle")
    yield tag("path", d=f"M{_LEFT} {_TOP}V{_BOTTOM}H{_RIGHT}", stroke="#555", fill="none")
    yield tag("text", "the size that doubles", x=_WIDTH / 2, y=_BOTTOM + 31, text_anchor="middle")
    label = f"the least {found.name if found.at_least else f'1/{found.name}'} that the case allows"
    upright = f"translate(12 {(_TOP + _BOTTOM) // 2}) rotate(-90)"
    yield tag("text", label, transform=upright, text_anchor="middle")
    for i, ((path, curve), (colour, dashes)) in enumerate(zip(curves, _STYLES, strict=False)):
        style = {"stroke": colour, "stroke_dasharray": dashes, "stroke_width": 1.8, "fill": "none"}
        placed = [(x_of(size), y_of(height)) for size, height in curve]
        line = tag("polyline", points=" ".join(f"{x:.1f},{y:.1f}" for x, y in placed), **style)
        dots = (tag("circle", cx=x, cy=y, r=2.2, fill=colour) for x, y in placed)
        yield tag("svg", line, *dots, width=_WIDTH, height=_BOTTOM)  # which clips it at the axis
        y = _LEGEND + _ROW * i
        yield tag("line", x1=_LEFT, x2=_LEFT + 30, y1=y - 4, y2=y - 4, **style)
        falls = curve[-1][1] < curve[-2][1] - _CLEAR_FALL
        words = "falls" if falls else f"{path.word} {path.pace}".rstrip()
        yield tag("text", f"{path.along}: {words}", x=_LEFT + 38, y=y)


def _ticks(low: float, high: float) -> list[tuple[float, str]]:
    """Round numbers between two decimal logarithms, each with its own logarithm."""
    powers = range(math.floor(low), math.floor(high) + 1)
    if high - low > 2.5:
        return [(k, power_of_ten(k)) for k in powers[:: 1 + len(powers) // 7] if k >= low]
    digits = (1, 2, 5) if high - low > 0.9 else (1, 1.5, 2, 3, 5, 7)
    ticks = [
        (k + math.log10(d), f"{d * 10.0**k:g}" if abs(k) < 5 else f"{d}×{power_of_ten(k)}")
        for k in powers
        for d in digits
    ]
    return [(height, text) for height, text in ticks if low <= height <= high]
