"""Draw values for all the variables of a claim, so that later ones can reuse earlier ones."""

from collections.abc import Callable, Sequence
from typing import Any

from shatterproof.shapes.dice import DrawContext
from shatterproof.sorts.base import Variable


def draw_values(
    context: DrawContext,
    variables: Sequence[Variable],
    draw: Callable[[Variable, DrawContext], Any] = lambda v, context: v.range.draw(context),
) -> dict[str, Any]:
    values = {}
    for v in sorted(variables, key=lambda v: v.range.drawing_order):
        values[v.name] = draw(v, context)
        context.earlier.append(values[v.name])
    return {v.name: values[v.name] for v in variables}
