"""The frozen inputs that a program is tested on: every tiny one, then a seeded sample."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

from shatterproof.engines import Case
from shatterproof.shapes.dice import Dice, DrawContext
from shatterproof.sorts import Variable
from shatterproof.sorts.drawing import draw_values
from shatterproof.values.domain import numbered
from shatterproof.values.work import metered

_TINY_POINTS, _TINY_LEVEL, _MOST_TINY = 2, 2, 40
_DRAWS_FOR_A_CASE = 50


def tiny(variables: Sequence[Variable], points: int) -> Iterator[Case]:
    placed = any(v.range.has_points for v in variables)
    for n in range(1, min(points, _TINY_POINTS) + 1) if placed else [0]:
        domain = numbered(n) if placed else None
        with metered():
            columns = [v.range.values(domain or numbered(1), _TINY_LEVEL) for v in variables]
        for row in islice(product(*columns), _MOST_TINY):
            yield Case(dict(zip((v.name for v in variables), row, strict=True)), domain)


def drawn(variables: Sequence[Variable], points: int, count: int, salt: int) -> Iterator[Case]:
    """Draw enough inputs that `count` of them remain, even if few meet the premises."""
    placed = any(v.range.has_points for v in variables)
    for seed in range(count * _DRAWS_FOR_A_CASE if variables else 0):
        dice = Dice.seeded(salt + seed)
        domain = numbered(max(dice.between(1, points), dice.between(1, points)))
        yield Case(draw_values(DrawContext(dice, domain), variables), domain if placed else None)
