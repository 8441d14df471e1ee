"""Whole numbers and real numbers."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import log
from typing import Any

from shatterproof.shapes import numbers as shapes
from shatterproof.shapes.dice import Dice, DrawContext
from shatterproof.smt import formulas as sym
from shatterproof.smt.unknowns import Unknown, between
from shatterproof.sorts.base import Interval, Range, Sort
from shatterproof.values.domain import Domain
from shatterproof.values.numbers import (
    Exact,
    Infinity,
    Irrational,
    ceil,
    compare,
    enclosure,
    exact,
    floor,
    rough_log,
)
from shatterproof.values.spelling import spell
from shatterproof.values.work import spend

LARGEST_DRAWN = 60
_HALF = Fraction(1, 2)
DENOMINATORS = (1, 2, 3, 4, 5, 8, 10, 20, 100, 1000)  # for rounding a witness


class NumberSort(Sort):
    is_number = True

    @property
    def is_whole(self) -> bool:
        return self.kind != "Real"

    @classmethod
    def of_value(cls, value: Any, sort_of: Callable[[Any], Sort]) -> Sort | None:
        if isinstance(value, int) and not isinstance(value, bool):
            return NAT if value >= 0 else INT
        return REAL if isinstance(value, Fraction | Exact) else None

    def record(self, value: Any, domain: Domain | None) -> Any:
        return number_record(value)


NAT, INT, REAL = NUMBERS = tuple(map(NumberSort, ("Nat", "Int", "Real")))  # each inside the next


def number_record(x: Any) -> Any:
    if isinstance(x, Irrational):
        low, high = map(number_record, enclosure(x))
        return {"low": low, "high": high}
    if isinstance(x, Fraction) and x.denominator == 1:
        return x.numerator
    return x if isinstance(x, int | str) else spell(x)


def fractions(q: int) -> list[Any]:
    """From 0 to 1 with denominators up to q, simplest first."""
    spend(2 * q * q)
    return list(dict.fromkeys(exact(Fraction(a, b)) for b in range(1, q + 1) for a in range(b + 1)))


def rounded(q: Any) -> Iterator[Any]:
    """The neighbours of q that have smaller denominators."""
    for denominator in DENOMINATORS:
        if denominator < q.denominator:
            below = q * denominator // 1
            yield from (exact(Fraction(top, denominator)) for top in (below, below + 1))


def _leading_digits(q: Fraction) -> list[Any]:
    """q to about three digits, and the numbers of that length on either side."""
    unit = Fraction(10) ** (int(rough_log(q) // log(10)) - 2 if q else -3)
    return [exact((round(q / unit) + step) * unit) for step in (0, -1, 1)]


@dataclass(frozen=True)
class Numbers(Range):
    symbol: str = ""  # how the range is typeset, as in ℕ
    interval: Interval | None = None

    def restricted(self, interval: Interval) -> Range:
        return replace(self, interval=interval)

    def nudged(self, context: DrawContext, value: Any) -> Any:
        if context.dice.below(3) == 2:
            return None
        step = Fraction(1, context.dice.pick((10, 20, 100, 1000))) if self.sort == REAL else 1
        moved = exact(value + context.dice.pick((-1, 1)) * step)
        return moved if self.contains(moved) else value

    # Scaling multiplies a number by factors, whereas it builds other values from shapes.

    @property
    @abstractmethod
    def starts(self) -> Sequence[Any]:
        """The values that scaling starts from, the most useful first."""

    @property
    def moderate(self) -> Any:
        """A value at which different shapes already behave differently."""
        return Fraction(1, 10) if self.sort == REAL else 8

    @property
    @abstractmethod
    def outward(self) -> Mapping[str, Fraction]:
        """The factors by which scaling moves a value towards the ends of the range.

        Each key is the quantity that then doubles, such as "1/{}", where {} is the variable's name.
        """

    @abstractmethod
    def scaled(self, value: Any, factor: Fraction) -> Any: ...

    @abstractmethod
    def around(self, value: Any) -> Iterator[Any]:
        """Numbers of its kind at the value and on either side, nearest first."""

    def clamped(self, value: Any) -> Any:
        """The nearest value in the restricted range."""
        return (
            exact(min(max(value, self.interval[0]), self.interval[1])) if self.interval else value
        )


class WholeNumbers(Numbers):
    """Nat or Int. The size of a number is its absolute value."""

    def _ends(self, level: int) -> tuple[int, int]:
        low, high = self.interval or (0 if self.sort == NAT else -level, level)
        return max(int(low), -level), min(int(high), level)

    @property
    def least_size(self) -> int:
        low, high = self.interval or (0, 0)
        return int(max(low, -high, 0))

    def contains(self, value: Any, domain: Domain | None = None) -> bool:
        return isinstance(value, int) and (value >= 0 or self.sort == INT)

    def condition(self, v: str) -> str:
        return f"{v} >= 0" if self.sort == NAT else "True"

    def values(self, domain: Domain, level: int) -> list[Any]:
        low, high = self._ends(level)
        spend(max(0, high - low) // 10)
        return sorted(range(high, low - 1, -1), key=abs)

    def levels(self, largest: int) -> tuple[int, int]:
        last = max(abs(int(end)) for end in self.interval) if self.interval else largest
        return min(max(self.least_size, 1), last), last

    def size(self, value: int) -> int:
        return abs(value)

    def bound(self, v: str, level: int | None) -> str:
        low, high = self._ends(level or 0)
        return f"{low} <= {v} <= {high}" if self.interval or low else f"{v} <= {high}"

    def draw(self, context: DrawContext) -> int:
        dice = context.dice
        size = len(context.domain) if dice.one_in(8) else shapes.natural(dice, LARGEST_DRAWN)
        return -size if self.sort == INT and dice.one_in(2) else size

    def confined(self, dice: Dice, value: Any) -> Any:
        if not self.interval:
            return value
        low, high = map(int, self.interval)
        return dice.between(low, min(high, low + dice.pick((8, high - low, high - low))))

    @property
    def starts(self) -> Sequence[Any]:
        return (1, 2, 4, 3, 8, 16, *((-1, -2) if self.sort == INT else ()))

    @property
    def outward(self) -> Mapping[str, Fraction]:
        return {"{}": Fraction(2)}

    def scaled(self, value: Any, factor: Fraction) -> Any:
        step = round(abs(value) * (factor - 1)) or (1 if factor > 1 else -1)
        return value - step if value < 0 else value + step

    def around(self, value: Any) -> Iterator[Any]:
        low, high = floor(value), ceil(value)
        return iter(dict.fromkeys((low, high, low + 1, high - 1)))

    def simpler(self, value: int) -> Iterator[int]:
        sign, size = -1 if value < 0 else 1, abs(value)
        sizes = dict.fromkeys((*range(6), size // 2, size - 1))
        yield from (sign * smaller for smaller in sizes if 0 <= smaller < size)

    def unknowns(self, domain: Domain, size: int) -> list[Unknown]:
        low, high = self._ends(size)
        return [Unknown.known(x) for x in dict.fromkeys((size, -size)) if low <= x <= high]

    def symbolic_contains(self, value: Any, domain: Domain) -> Any:
        if sym.span(value) is None:
            return super().symbolic_contains(value, domain)
        return self.sort == INT or sym.compare(">=", value, 0)


@dataclass(frozen=True)
class Reals(Numbers):
    relation: str = ""  # "<" for 0 < x < 1, "<=" for 0 <= x <= 1, and "" for all reals

    drawing_order = 0  # so that masses can be drawn close to them

    @property
    def is_gridded(self) -> bool:
        return True

    @property
    def is_in_unit_interval(self) -> bool:
        return bool(self.relation)

    def contains(self, value: Any, domain: Domain | None = None) -> bool:
        if not self.relation:
            return not isinstance(value, Infinity)
        return bool(0 < value < 1 if self.relation == "<" else 0 <= value <= 1)

    def condition(self, v: str) -> str:
        return f"0 {self.relation} {v} {self.relation} 1" if self.relation else "True"

    def values(self, domain: Domain, level: int) -> list[Any]:
        if self.interval:
            low, high = self.interval
            found = [exact(low + t * (high - low)) for t in fractions(level)]
        elif self.relation:
            found = fractions(level)
        else:
            spend(10 * level * level)
            pairs = ((a, q) for q in range(1, level + 1) for a in range(q + 1))
            ratios = (r for a, q in pairs for r in (Fraction(a, q), Fraction(q, a or 1)))
            found = [exact(sign * r) for r in ratios for sign in (1, -1)]
        return [x for x in dict.fromkeys(found) if self.contains(x)]

    def bound(self, v: str, level: int | None) -> str:
        return f" <= {v} <= ".join(map(spell, self.interval or ()))

    def draw(self, context: DrawContext) -> Any:
        shape = {"": shapes.real, "<": shapes.unit, "<=": shapes.probability}[self.relation]
        return exact(shape(context.dice))

    def confined(self, dice: Dice, value: Any) -> Any:
        if not self.interval:
            return value
        low, high = self.interval
        x = exact(low + shapes.probability(dice) * (high - low))
        return x if self.contains(x) else value

    @property
    def starts(self) -> Sequence[Any]:
        if self.relation:
            return [Fraction(q) for q in ("1/2", "1/4", "1/5", "1/10", "1/3", "3/4", "1/20")]
        return (1, Fraction(1, 2), -1, 2, Fraction(1, 10), 5, Fraction(-1, 2))

    @property
    def outward(self) -> Mapping[str, Fraction]:
        return {"1/{}": Fraction(1, 2), "1/(1 - {})" if self.relation else "{}": Fraction(2)}

    def scaled(self, value: Any, factor: Fraction) -> Any:
        """Multiply by the factor. Between 1/2 and 1, divide the distance to 1 by it instead."""
        side = compare(value, _HALF) if self.relation else -1
        if side > 0 or (side == 0 and factor > 1):
            return exact(1 - self.scaled(1 - value, 1 / factor)) if value < 1 else _HALF
        moved = (value or 1) * factor
        if self.relation and compare(moved, _HALF) > 0:
            moved = 1 - 1 / (4 * moved)
        is_doubling = (factor.numerator * factor.denominator).bit_count() == 1
        return exact(moved if is_doubling else _leading_digits(moved)[0])

    def around(self, value: Any) -> Iterator[Any]:
        if isinstance(value, int | Fraction):
            yield exact(value)
        if self.relation and 0 < 2 * (gap := 1 - enclosure(value)[0]) < 1:
            yield from (1 - x for x in _leading_digits(gap))
        else:
            yield from _leading_digits(enclosure(value)[0])

    def simpler(self, value: Any) -> Iterator[Any]:
        if not isinstance(value, Irrational):
            yield from rounded(value)
            yield from (x for x in (0, 1, -1, int(value / 2)) if abs(x) <= abs(value) - 1)

    def unknowns(self, domain: Domain, size: int) -> list[Unknown]:
        x = sym.real()
        limits = [between(x, *self.interval)] if self.interval else []
        inside = sym.every([*limits, self.symbolic_contains(x, domain)])
        return [Unknown.of(x, inside, lambda model: model(x))]

    def symbolic_contains(self, value: Any, domain: Domain) -> Any:
        return between(value, 0, 1, self.relation) if self.relation else True


NATURALS = WholeNumbers("Nat", NAT, letters="m n d k i j N", symbol="ℕ")
REALS = Reals("Real", REAL, letters="a b c r s t u v w alpha beta eta theta lam mu", symbol="ℝ")
RANGES = (
    NATURALS,
    REALS,
    Reals("Unit", REAL, letters="eps epsilon delta gamma", symbol="(0, 1)", relation="<"),
    Reals("Probability", REAL, letters="p q", symbol="[0, 1]", relation="<="),
    WholeNumbers("Int", INT, symbol="ℤ"),
)
