"""Numbers, masses and function values worth testing: ties, near ties and extremes."""

from collections.abc import Sequence
from fractions import Fraction
from math import lcm

from shatterproof.shapes.dice import Dice

_USUAL = [Fraction(q) for q in ("1/10", "1/20", "1/100", "1/8", "1/16", "1/32", "1/64", "1/1000")]
_HAIRS = [Fraction(q) for q in ("0", "1/1000", "-1/1000", "1/100")]


def natural(dice: Dice, largest: int) -> int:
    """Draw a natural number. Most are small, so that m = 0 and m < d are common."""
    return dice.between(0, min(largest, dice.pick((2, 4, 8, 12, largest))))


def unit(dice: Dice) -> Fraction:
    """Draw a number strictly between 0 and 1."""
    match dice.below(6):
        case 2:
            return dice.pick(_USUAL)
        case 3:
            return Fraction(dice.between(1, 99), 100)
        case 4:
            return 1 - dice.pick(_USUAL)
    denominator = dice.between(2, 12)
    q = Fraction(dice.between(1, denominator - 1), denominator)
    return q - Fraction(1, 1000) if dice.one_in(4) else q  # worst cases are often near ties


def probability(dice: Dice) -> Fraction:
    kind = dice.below(8)
    return Fraction(kind) if kind < 2 else unit(dice)


def real(dice: Dice) -> Fraction:
    magnitude = natural(dice, 20) + (unit(dice) if dice.one_in(2) else Fraction(0))
    magnitude *= dice.pick((1, 1, 1, 1, 1, 1, 100, 10**6))
    return -magnitude if dice.one_in(3) else magnitude


def weights(dice: Dice, n: int, near: Sequence[Fraction] = ()) -> list[int]:
    """Draw whole weights for n points. Some masses are at or close to a number in `near`."""
    match dice.below(7):
        case 0:
            return [1] * n
        case 1 | 2:  # few points carry mass, which also keeps sums over samples short
            found = [0] * n
            for _ in range(dice.between(1, 3)):
                found[dice.below(n)] += dice.between(1, 4)
            return found
        case 3:
            found = [1] * n
            found[dice.below(n)] = dice.pick((n, 10 * n, 100 * n))
            return found
        case 4 | 5 if near and n > 1:
            mass = dice.pick(near) / dice.pick((1, 1, 2)) + dice.pick(_HAIRS)
            if 0 < mass < 1:
                light = dice.between(1, min(n - 1, int(1 / mass)))
                start = dice.between(0, n - light)
                rest = (1 - light * mass) / (n - light)
                masses = [mass if start <= x < start + light else rest for x in range(n)]
                return [int(p * lcm(mass.denominator, rest.denominator)) for p in masses]
    found = [dice.below(6) for _ in range(n)]
    return found if any(found) else [1] * n


def row(dice: Dice, n: int, *, signed: bool = False) -> tuple[Fraction, ...]:
    """The values of one function: in [0, 1], or around 0 if signed."""
    grain = dice.pick((1, 2, 4, 8, 16))
    levels = [dice.between(0, grain) for _ in range(1 if dice.one_in(5) else n)]
    values = [Fraction(level, grain) for level in (levels * n)[:n]]
    if signed:
        scale, shift = dice.pick(((1, 0), (2, -1), (-1, 0), (10, -5)))
        values = [scale * v + shift for v in values]
    return tuple(values)
