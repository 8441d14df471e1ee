"""Hypothesis strategies for use in any `@given` test. Each shrinks to its smallest case.

Values of one test must share a domain. Pass `points=n`, or draw them together:

    @given(cases("H: Class, A: Subset"))
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, TypeVar

from hypothesis import strategies as st

from shatterproof.language.declarations import declare
from shatterproof.shapes import numbers as number_shapes
from shatterproof.shapes.dice import Dice, DrawContext
from shatterproof.sorts import RANGES
from shatterproof.sorts.drawing import draw_values
from shatterproof.sorts.numbers import LARGEST_DRAWN
from shatterproof.sorts.samples import LONGEST_DRAWN, SAMPLES
from shatterproof.values.domain import Subset, numbered
from shatterproof.values.errors import InputError
from shatterproof.values.numbers import Exact, exact, guarded
from shatterproof.values.structures import Class, Dist, Functions, Sample

__all__ = [
    "cases",
    "classes",
    "deltas",
    "distributions",
    "epsilons",
    "function_sets",
    "sample_sizes",
    "samples",
    "subsets",
    "values",
]

T = TypeVar("T")
MAX_POINTS = 10
_MOST_POINTS = 64
_ROLLS = {k: st.integers(0, k - 1) for k in range(1, 101)}
_LENGTH = 16


def rolling(build: Callable[[Dice], T], length: int = _LENGTH) -> st.SearchStrategy[T]:
    """A strategy from a function of dice.

    Hypothesis shrinks toward fewer choices first, and a large cube takes fewer than a small listed
    class. So every value is padded to `length` choices, which puts the smallest first.
    """

    @st.composite
    def strategy(draw: st.DrawFn) -> T:
        rolls: list[int] = []

        def roll(k: int) -> int:
            rolls.append(draw(_ROLLS[k]))
            return rolls[-1]

        value = build(Dice(roll))
        for _ in range(length - len(rolls)):
            draw(_ROLLS[1])
        return value

    return strategy()


def _on_points(
    build: Callable[[DrawContext], T], points: int | None, max_points: int, near: Sequence[Any] = ()
) -> st.SearchStrategy[T]:
    low, high = (1, max_points) if points is None else (points, points)
    if not (isinstance(high, int) and 1 <= high <= _MOST_POINTS):
        raise InputError(f"the number of points is from 1 to {_MOST_POINTS}, not {high!r}")
    return rolling(lambda dice: build(DrawContext(dice, numbered(dice.between(low, high)), near)))


def classes(*, points: int | None = None, max_points: int = MAX_POINTS) -> st.SearchStrategy[Class]:
    """Extremal and structured classes, their duals, products and unions, and random ones.

    >>> find(classes(), lambda H: size(H) > 1)
    Class(["0", "1"])
    """
    return _on_points(RANGES["Class"].draw, points, max_points)


def function_sets(
    *, points: int | None = None, max_points: int = MAX_POINTS, signed: bool = False
) -> st.SearchStrategy[Functions]:
    """Sets of functions into [0, 1], or with any sign; single, constant and symmetric ones too.

    >>> size(find(function_sets(points=2), lambda F: size(F) > 1))
    2
    """
    return _on_points(RANGES["SignedFunctions" if signed else "Functions"].draw, points, max_points)


def distributions(
    *, points: int | None = None, max_points: int = MAX_POINTS, near: Fraction = Fraction(1, 10)
) -> st.SearchStrategy[Dist]:
    """Uniform, with zero masses, with a heavy atom, and with masses at and beside `near`.

    >>> points(find(distributions(points=3), lambda D: True))
    3
    """
    return _on_points(RANGES["Dist"].draw, points, max_points, [exact(near)])


def samples(
    *, points: int | None = None, max_points: int = MAX_POINTS, max_size: int = LONGEST_DRAWN
) -> st.SearchStrategy[Sample]:
    """Non-empty sequences of points, with repeats.

    >>> len(find(samples(), lambda S: len(S) >= 2))
    2
    """
    if max_size < 1:
        raise InputError("a sample has at least one draw, so max_size is at least 1")
    return _on_points(replace(SAMPLES, longest_drawn=max_size).draw, points, max_points)


def subsets(
    *, points: int | None = None, max_points: int = MAX_POINTS
) -> st.SearchStrategy[Subset]:
    """Sets of points, which serve as hypotheses too.

    >>> sorted(find(subsets(points=1), bool))
    [1]
    """
    return _on_points(RANGES["Subset"].draw, points, max_points)


def sample_sizes(*, max_size: int = LARGEST_DRAWN) -> st.SearchStrategy[int]:
    """m = 0, small m, and m in the tens.

    >>> find(sample_sizes(), lambda m: m >= 2)
    2
    """
    if max_size < 0:
        raise InputError("max_size is at least 0")
    return rolling(lambda dice: number_shapes.natural(dice, max_size))


def epsilons() -> st.SearchStrategy[Exact | int]:
    """Exact numbers strictly between 0 and 1: simple ones, usual ones, and ones just off a tie.

    >>> 0 < find(epsilons(), lambda eps: eps < Fraction(1, 10)) < 1
    True
    """
    return rolling(lambda dice: guarded(number_shapes.unit(dice)))


def deltas() -> st.SearchStrategy[Exact | int]:
    """The same numbers as `epsilons`, under the name of their other use.

    >>> 0 < find(deltas(), lambda delta: delta < Fraction(1, 10)) < 1
    True
    """
    return epsilons()


def values(
    sort: str, *, points: int | None = None, max_points: int = MAX_POINTS
) -> st.SearchStrategy[Any]:
    """Values of any sort, as in values("List[Real]") or values("Map[Point, Subset]").

    >>> len(find(values("List[Real]"), lambda xs: len(xs) >= 2))
    2
    """
    return cases(f"value: {sort}", points=points, max_points=max_points).map(lambda x: x["value"])


def cases(
    declarations: str, *, points: int | None = None, max_points: int = MAX_POINTS
) -> st.SearchStrategy[dict[str, Any]]:
    """A value for each name on one domain, as in cases("D: Dist, X: Map[Point, Real]").

    >>> sorted(find(cases("H: Class, A: Subset"), lambda case: shatters(**case)))
    ['A', 'H']
    """
    variables = declare(declarations)

    def draw(drawer: DrawContext) -> dict[str, Any]:
        return {name: guarded(x) for name, x in draw_values(drawer, variables).items()}

    return _on_points(draw, points, max_points)
