"""Zero-sum games in exact arithmetic, where one side has too many strategies to list.

With losses L above 0, the value is 1 / max{Σ y : Σ_j y_j L_j <= 1, y >= 0}. The simplex method
solves that, asking for a best reply to its current prices whenever it needs a column. Pivoting is
free of fractions, and the lexicographic rule keeps it from cycling.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from operator import mul
from typing import TypeVar

from shatterproof.fast.arithmetic import product_steps, reserve
from shatterproof.values.work import announce, spend

Strategy = TypeVar("Strategy")

_ON, _REDUCE = "the minimax linear program", "the number of targets or of points"


def solve(
    n: int, best_reply: Callable[[Sequence[int]], tuple[Strategy, list[int]]]
) -> tuple[list[int], list[tuple[Fraction, Strategy]]]:
    """Optimal weights on the n cases, and an optimal mixture of strategies.

    `best_reply(weights)` gives a strategy of least weighted loss, and its loss, at least 0, in
    each case. Call this within a budget.
    """
    # Each row holds a basic variable's value and then its row of the inverse basis, all times
    # `scale`. The objective's row likewise holds Σ y and then the prices.
    reserve(8 * n * n, _ON, _REDUCE)
    rows = [[1, *(int(i == j) for j in range(n))] for i in range(n)]
    objective, scale = [0] * (n + 1), 1
    basis: dict[int, Strategy] = {}
    while True:
        bits = scale.bit_length()
        spend(10 + product_steps(2 * n * (n + 1), 4 * bits), _ON, _REDUCE)
        reserve(n * n * (40 + bits // 7), _ON, _REDUCE)
        prices = objective[1:]
        entering: list[Strategy] = []
        if (gain := min(prices)) < 0:  # a slack variable enters
            case = prices.index(gain)
            column = [row[1 + case] for row in rows]
        else:
            strategy, losses = best_reply(prices if any(prices) else [1] * n)
            losses = [0, *(loss + 1 for loss in losses)]
            if (gain := sum(map(mul, objective, losses)) - scale) >= 0:
                return prices, [(Fraction(rows[i][0], objective[0]), s) for i, s in basis.items()]
            column, entering = [sum(map(mul, row, losses)) for row in rows], [strategy]
        i = _leaving(rows, column)
        pivot, line = column[i], rows[i]
        *rows, objective = (
            row
            if row is line
            else [(pivot * a - c * b) // scale for a, b in zip(row, line, strict=True)]
            for row, c in zip([*rows, objective], [*column, gain], strict=True)
        )
        scale = pivot
        basis.pop(i, None)
        basis.update((i, strategy) for strategy in entering)
        announce(f"the learner so far mixes {len(basis)} rules")


def _leaving(rows: list[list[int]], column: list[int]) -> int:
    """The row that is least in dictionary order once divided by its positive entry of `column`."""

    def lesser(i: int, j: int) -> int:
        gaps = (a * column[j] - b * column[i] for a, b in zip(rows[i], rows[j], strict=True))
        return i if next(filter(None, gaps)) < 0 else j

    return reduce(lesser, (i for i, c in enumerate(column) if c > 0))
