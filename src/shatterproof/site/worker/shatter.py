"""Which labellings a class gives to some points. The class is a grid or a real family."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from markupsafe import Markup

from shatterproof.display.figures import panels
from shatterproof.families.dimension import Labelling, labellings
from shatterproof.families.family import Vector
from shatterproof.fast.shattering import largest_shattered
from shatterproof.notation.markup import tag
from shatterproof.site.rendering import fragment
from shatterproof.site.worker import regions
from shatterproof.site.worker.regions import SIDE
from shatterproof.values.errors import InputError
from shatterproof.values.structures import Class
from shatterproof.vocabulary import families

_MOST_POINTS = 6
_SHAPES = {
    "intervals": (panels.INTERVALS, regions.boxes),
    "rectangles": (panels.RECTANGLES, regions.boxes),
    "half-planes": (panels.HALF_PLANES, regions.half_planes),
    "discs": (panels.Shape(families.discs, (0, 0, 1), lambda *_: []), regions.discs),
}


@dataclass(frozen=True)
class Panel:
    labels: str  # as in "101"
    is_reached: bool
    drawing: Markup | None = None
    row: int = 0  # of the grid, that gives these labels


def in_grid(rows: Sequence[Sequence[int]], chosen: Sequence[int]) -> dict[str, Any]:
    """`chosen` are points, which count from 1."""
    _check_size(chosen)
    largest = list(map(str, sorted(largest_shattered(Class(rows)))))
    first_rows: dict[Labelling, int] = {}
    for number, row in enumerate(rows, 1):
        first_rows.setdefault(tuple(bool(row[x - 1]) for x in chosen), number)
    marks = {"shattered": {"H": largest}}
    shown = [
        Panel(_digits(labels), labels in first_rows, row=first_rows.get(labels, 0))
        for labels in _every_labelling(len(chosen))
    ]
    return {"html": fragment("labellings", shown, list(map(str, chosen)), largest)} | marks


def in_plane(family: str, points: Sequence[Sequence[int]]) -> dict[str, Any]:
    _check_size(points)
    shape, candidates = _SHAPES[family]
    vectors = [tuple(x[: len(shape.family.point)]) for x in points]
    found = labellings(shape.family, vectors) | regions.with_widest_margins(
        shape.family, candidates, vectors
    )
    shown = [
        Panel(_digits(labels), labels in found, _drawn(shape, vectors, labels, found.get(labels)))
        for labels in _every_labelling(len(points))
    ]
    return {"html": fragment("labellings", shown, list("ABCDEF"[: len(points)]), None)}


def _check_size(points: Sequence[Any]) -> None:
    if not 1 <= len(points) <= _MOST_POINTS:
        raise InputError(f"choose from 1 to {_MOST_POINTS} points")


def _every_labelling(size: int) -> list[Labelling]:
    return sorted(product((True, False), repeat=size), key=sum)


def _digits(labels: Labelling) -> str:
    return "".join(str(int(label)) for label in labels)


def _drawn(
    shape: panels.Shape, points: Sequence[Vector], labels: Labelling, theta: Vector | None
) -> Markup:
    on_line = len(points[0]) == 1
    parts = [tag("path", d=f"M-2 0H{SIDE + 2}", class_="axis")] if on_line else []
    if theta is not None and shape.family is families.discs:
        a, b, r = *theta[:2], abs(theta[2])
        parts.append(tag("circle", cx=_exactly(a), cy=_exactly(-b), r=_exactly(r), class_="region"))
    elif theta is not None:
        corners = shape.corners(*map(float, theta))
        outline = (f"{_exactly(x)},{_exactly(-y * (8 if on_line else 1))}" for x, y in corners)
        parts.append(tag("polygon", points=" ".join(outline), class_="region"))
    for x, inside in zip(points, labels, strict=True):
        y = 0 if on_line else -x[1]
        parts.append(tag("circle", cx=x[0], cy=y, r=0.9, class_="in" if inside else "out"))
    top, height = (-5, 10) if on_line else (-SIDE - 2, SIDE + 4)
    return tag("svg", *parts, viewBox=f"-2 {top} {SIDE + 4} {height}", aria_hidden="true")


def _exactly(x: Any) -> str:
    """`tag` rounds a float to one place, which is too coarse for these coordinates."""
    return f"{float(x):.4f}"
