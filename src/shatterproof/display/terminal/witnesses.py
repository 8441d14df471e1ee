"""A counterexample as text that explains it."""

from collections.abc import Iterator

from shatterproof.display.grids import MOST_COLUMNS, MOST_ROWS, shattered_set
from shatterproof.display.words.witnesses import comparison, valued
from shatterproof.engines.evidence import Witness
from shatterproof.shapes.names import by_name
from shatterproof.values.domain import Subset
from shatterproof.values.spelling import spell
from shatterproof.values.structures import Class


def grid(H: Class, shattered: Subset | None = None) -> list[str]:
    """A row for each hypothesis, under the points; a largest shattered set is marked."""
    if len(H) > MOST_ROWS or len(H.domain) > MOST_COLUMNS or not H.domain:
        return []
    shattered = shattered_set(H) if shattered is None else shattered
    names = [spell(x).strip('"') for x in H.domain.points]
    width = max(map(len, names))

    def line(cells: Iterator[str]) -> str:
        return " ".join(cell.center(width) for cell in cells).rstrip()

    lines = [line(iter(names)), *(line("1" if v else "." for v in row) for row in H.rows)]
    if shattered:
        marks = line("^" if x in shattered else "" for x in H.domain.points)
        lines.append(f"{marks.ljust(len(lines[0]))}  shattered")
    return lines


def both_sides(witness: Witness) -> list[str]:
    if not witness.sides:
        return []
    left, right = witness.sides
    numeric = not any(hasattr(side.value, "__len__") for side in witness.sides)
    conclusion = [f"and {comparison(witness)} is false"] if numeric else []
    return [f"left:  {valued(left)}", f"right: {valued(right)}", *conclusion]


def explained(witness: Witness) -> list[str]:
    lines = []
    for name, x in witness.values.items():
        lines.append(f"{name} = {by_name(x)}")
        if isinstance(x, Class) and len(x.domain) > 1:
            lines += [f"    {line}" for line in grid(x)]
    lines += both_sides(witness)
    for i, quantity in enumerate(witness.quantities):
        lines.append(f"{'' if i else 'where':6} {valued(quantity)}")
    if witness.certified:
        lines.append("The exact values are very long, so certified bounds decided the comparison.")
    return lines
