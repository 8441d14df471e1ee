"""Zero-sum games in exact arithmetic, where one side has too many strategies to list.

With losses L above 0, the value is 1 / max{Σ y : Σ_j y_j L_j <= 1, y >= 0}. The simplex method
solves that, asking for a best reply whenever it needs a column. Pivoting is free of fractions, and
the lexicographic rule keeps it from cycling.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from operator import mul
from typing import Any, Generic, TypeAlias, TypeVar

from shatterproof.fast.arithmetic import product_steps, reserve
from shatterproof.values.work import announce, spend

Strategy = TypeVar("Strategy")
# From weights on the cases to a strategy of least weighted loss, with its loss in each case.
BestReply: TypeAlias = Callable[[Sequence[int]], tuple[Strategy, list[int]]]

_ON, _REDUCE = "the minimax linear program", "the number of targets or of points"
_GRAIN = 2**24


def solve(
    n: int, best_reply: BestReply[Strategy]
) -> tuple[list[int], list[tuple[Fraction, Strategy]]]:
    """Optimal weights on n cases, and an optimal mixture of strategies. No loss is below 0.

    Call this within a budget.
    """
    from flint import fmpz_mat

    # Each row holds a basic variable's value and then its row of the inverse basis, all times
    # `scale`. The last row likewise holds Σ y and then the prices.
    reserve(100 * n * n, _ON, _REDUCE)
    spend(20 + n * n // 4, _ON, _REDUCE)
    table: Any = fmpz_mat(
        [[int(i < n and j in (0, i + 1)) for j in range(n + 1)] for i in range(n + 1)]
    )
    scale, replies = 1, _Replies(n, best_reply)
    basis: dict[int, Strategy] = {}
    while True:
        bits = scale.bit_length()
        spend(20 + 3 * n + product_steps(n * n, bits), _ON, _REDUCE)
        reserve(n * n * (100 + bits // 2), _ON, _REDUCE)
        worth, *prices = (int(table[n, j]) for j in range(n + 1))
        if (lowest := min(prices)) < 0:  # a slack variable enters
            entering, cost = [], 0
            losses = [int(case == prices.index(lowest)) for case in range(n)]
        elif reply := replies.improving(prices, scale):
            entering, cost, losses = [reply[0]], scale, reply[1]
        else:
            return prices, [(Fraction(int(table[i, 0]), worth), s) for i, s in basis.items()]
        column = table * fmpz_mat(n + 1, 1, [0, *losses])
        column[n, 0] -= cost
        i = _leaving(table, column.entries()[:n])
        pivot, line = int(column[i, 0]), fmpz_mat([[table[i, j] for j in range(n + 1)]])
        column[i, 0] -= scale  # so that the pivot's own row stays as it is
        table, scale = (table * pivot - column * line) / scale, pivot
        basis.pop(i, None)
        basis.update((i, strategy) for strategy in entering)
        announce(f"the learner so far mixes {len(basis)} rules")


class _Replies(Generic[Strategy]):
    """Finds the next column for the simplex method.

    The prices change a lot from one pivot to the next. So it first asks for a best reply to weights
    near the hardest ones so far.
    """

    def __init__(self, n: int, best_reply: BestReply[Strategy]) -> None:
        self.best_reply = best_reply
        self.hardest, self.hardest_loss = [_GRAIN // n] * n, Fraction(0)

    def improving(self, prices: list[int], scale: int) -> tuple[Strategy, list[int]] | None:
        """A strategy whose losses, each raised by 1, cost less than `scale` at these prices."""
        total = sum(prices) or 1
        rounded = [price * _GRAIN // total for price in prices]
        for share in (1, 3, 6, None):  # eighths of the way to the prices, and then exactly there
            weights = (
                prices
                if share is None
                else [
                    ((8 - share) * a + share * b) // 8
                    for a, b in zip(self.hardest, rounded, strict=True)
                ]
            )
            strategy, losses = self.best_reply(weights)
            losses = [loss + 1 for loss in losses]
            if (mean := Fraction(sum(map(mul, weights, losses)), sum(weights))) > self.hardest_loss:
                self.hardest, self.hardest_loss = rounded if share is None else weights, mean
            if sum(map(mul, prices, losses)) < scale:
                return strategy, losses
        return None


def _leaving(table: Any, column: list[Any]) -> int:
    """The row that is least in dictionary order once divided by its positive entry of `column`."""

    def lesser(i: int, k: int) -> int:
        gaps = (table[i, j] * column[k] - table[k, j] * column[i] for j in range(table.ncols()))
        return i if next(filter(None, gaps)) < 0 else k

    return reduce(lesser, (i for i, c in enumerate(column) if c > 0))
