"""A VC dimension with the shattered set that shows it."""

from shatterproof.checking.assumptions import stated
from shatterproof.checking.dimensions import ClassDimension, FamilyDimension, GrowthValues
from shatterproof.display.grids import MOST_ROWS
from shatterproof.display.terminal.layout import indented, verdict_line, wrapped
from shatterproof.display.terminal.verdicts import assumed
from shatterproof.display.terminal.witnesses import grid
from shatterproof.engines.evidence import PROVED
from shatterproof.values.spelling import spell
from shatterproof.values.wording import counted


def dimension_lines(found: ClassDimension | FamilyDimension, how_read: str = "") -> list[str]:
    """`how_read` says how the class was read from its file, if it came from one."""
    lines = [how_read, ""] if how_read else []
    if isinstance(found, FamilyDimension):
        return lines + _family_lines(found) + _growth(found.growth) + assumed(stated(found.assumes))
    lines += _class_lines(found) + _growth(found.growth)
    if found.has_constant_tail:
        H = found.hypotheses
        points = counted(len(H.domain), "point")
        lines.append(f"  it stays at {len(H)}, since the class has only {points}")
    return lines


def _headline(verdict: str, d: int, reason: str) -> list[str]:
    words = (
        f": the VC dimension is {d}" if verdict == PROVED else f": the VC dimension is at least {d}"
    )
    return [verdict_line("", verdict, words), *wrapped(reason, "  ")]


def _class_lines(found: ClassDimension) -> list[str]:
    d = len(found.shattered)
    reason = found.stop.reason if found.stop else f"no set of size {d + 1} is shattered"
    lines = _headline(found.verdict, d, reason) + wrapped(spell(found.shattered), "  shattered: ")
    if picture := grid(found.hypotheses, found.shattered):
        lines += ["", *indented(picture, 4)]
    return lines


def _family_lines(found: FamilyDimension) -> list[str]:
    dimension = found.dimension
    lines = _headline(found.verdict, dimension.vc, dimension.reason)
    lines += [line for result in dimension.assumes for line in wrapped(result, "  assumes: ")]
    points = [spell(x if len(x) > 1 else x[0]) for x in dimension.shattering.points]
    lines += wrapped(", ".join(points) or "no point", "  shattered: ")
    if not points:
        return lines
    lines.append("")
    hypotheses = sorted(dimension.shattering.hypotheses.items())
    for labels, theta in hypotheses[: 2 * MOST_ROWS]:
        pairs = zip(found.family.parameters, theta, strict=True)
        values = ", ".join(f"{name} = {spell(x)}" for name, x in pairs)
        lines += wrapped(values, f"    {' '.join('1' if y else '.' for y in labels)}   ")
    if len(hypotheses) > 2 * MOST_ROWS:
        lines.append("    ... and the rest with --json")
    return lines


def _growth(growth: GrowthValues | None) -> list[str]:
    """The growth function from m = 0, and why it stops early, if it does."""
    if growth is None:
        return []
    counts = growth.counts
    lines = ["", *wrapped(", ".join(map(str, counts)), f"growth for m = 0..{len(counts) - 1}: ")]
    if growth.stop:
        lines += wrapped(growth.stop.reason, f"  unknown from m = {len(counts)}: ", "    ")
    if growth.assumes:
        lines += wrapped(", ".join(growth.assumes), "  assumes: ")
    return lines
