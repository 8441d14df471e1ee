"""A VC dimension with the shattered set that shows it."""

from shatterproof.display.grids import MOST_ROWS
from shatterproof.display.terminal.layout import indented, wrapped
from shatterproof.display.terminal.witnesses import grid
from shatterproof.families.dimension import Dimension
from shatterproof.families.family import Family
from shatterproof.values.domain import Subset
from shatterproof.values.spelling import spell
from shatterproof.values.structures import Class


def _headline(d: int, *, decided: bool, reason: str) -> list[str]:
    if decided:
        return [f"proved: the VC dimension is {d}", *wrapped(reason, "  ")]
    return [f"unknown: the VC dimension is at least {d}", *wrapped(reason, "  ")]


def class_lines(H: Class, shattered: Subset, trouble: str) -> list[str]:
    d = len(shattered)
    lines = _headline(
        d, decided=not trouble, reason=trouble or f"no set of size {d + 1} is shattered"
    )
    lines += wrapped(spell(shattered), "  shattered: ")
    picture = grid(H, shattered)
    return lines + ["", *indented(picture, 4)] * bool(picture)


def family_lines(family: Family, found: Dimension) -> list[str]:
    lines = _headline(found.vc, decided=found.decided, reason=found.reason)
    lines += [line for result in found.assumes for line in wrapped(result, "  assumes: ")]
    points = [spell(x if len(x) > 1 else x[0]) for x in found.shattering.points]
    lines += wrapped(", ".join(points) or "no point", "  shattered: ")
    hypotheses = sorted(found.shattering.hypotheses.items())
    lines += [""] * bool(points)
    for labels, theta in hypotheses[: 2 * MOST_ROWS] * bool(points):
        values = ", ".join(
            f"{a} = {spell(x)}" for a, x in zip(family.parameters, theta, strict=True)
        )
        lines += wrapped(values, f"    {' '.join('1' if y else '.' for y in labels)}   ")
    return lines + ["    ... and the rest with --json"] * (len(hypotheses) > 2 * MOST_ROWS)


def growth_lines(counts: list[int], trouble: str) -> list[str]:
    """The growth function from m = 0, and why it stops early, if it does."""
    lines = wrapped(", ".join(map(str, counts)), f"growth for m = 0..{len(counts) - 1}: ")
    if trouble:
        lines += wrapped(trouble, f"  unknown from m = {len(counts)}: ", "    ")
    return lines
