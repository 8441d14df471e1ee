"""The source of the random choices from which test values are built."""

from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import Any, TypeVar

from shatterproof.values.domain import Domain

T = TypeVar("T")

# Hypothesis mixes integers from the importing program's source into its draws, unless they are
# below 100. Rolling only such numbers makes the cases depend on the seed alone.
_SIDES = 100


class Dice:
    """A source of random whole numbers, which Hypothesis or a seeded generator supplies.

    A roll of 0 always gives the simplest value, so shrinking the rolls shrinks the value.
    """

    def __init__(self, roll: Callable[[int], int]) -> None:
        self._roll = roll  # returns a number from 0 up to one less than its argument

    @classmethod
    def seeded(cls, seed: int) -> "Dice":
        """Dice that need no Hypothesis, and that roll the same in every version of Python."""
        noise = Random(seed)
        return cls(lambda k: int(noise.random() * k))

    def below(self, k: int) -> int:
        if k <= _SIDES:
            return self._roll(k) if k > 1 else 0
        return (self.below(-(-k // _SIDES)) * _SIDES + self._roll(_SIDES)) % k

    def between(self, low: int, high: int) -> int:
        return low + self.below(high - low + 1)

    def pick(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def one_in(self, k: int) -> bool:
        return self.below(k) == k - 1

    def noise(self) -> Random:
        """Return a seeded generator, for a value that is too large to build from single rolls."""
        return Random(self.below(_SIDES**2))


class DrawContext:
    """The dice and the domain of one case, and the values that have been drawn for it so far.

    Later values often reuse earlier ones, because independent draws would rarely meet a premise
    such as `h in H`, `A <= B` or `len(S) == len(T)`.
    """

    def __init__(self, dice: Dice, domain: Domain, earlier: Iterable[Any] = ()) -> None:
        self.dice, self.domain, self.earlier = dice, domain, list(earlier)

    def earlier_value(self, kind: type) -> Any:
        """Return an earlier value of this type half of the time, and otherwise None."""
        found = [value for value in self.earlier if isinstance(value, kind)]
        return self.dice.pick(found) if found and self.dice.one_in(2) else None

    def for_parts(self) -> "DrawContext":
        """Return a copy for drawing a value's parts, so that later variables do not reuse them."""
        return DrawContext(self.dice, self.domain, self.earlier)
