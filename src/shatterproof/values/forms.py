"""Real numbers in closed form, and certified balls around them.

A form is a sum of rational multiples of monomials, and a monomial is a product of rational powers
of positive atoms. Balls never settle a tie, but forms that cancel do: log2(8) is 3 ln 2 / ln 2.
Equal forms are equal numbers. Unequal forms may still be equal numbers; only balls tell them apart.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction
from functools import lru_cache
from itertools import count
from math import floor
from typing import Any, TypeAlias

from shatterproof.values.errors import OutOfReach, TooLarge, Undecided
from shatterproof.values.work import spend

MAX_BITS = 2**18  # of a numerator or a denominator: about 78,000 digits
PRECISIONS = (64, 256, 1024, 4096)
_MAX_EXPANDED_POWER = 8
_SMALL_PRIMES = 10_000  # a large number is searched for these factors only


class AtomKind(IntEnum):
    INTEGER = 0  # an integer above 1, usually a prime; its power lies strictly between 0 and 1
    LN = 1  # the logarithm of a form above 1
    EXP = 2  # e to a monomial
    SUM = 3  # a positive form of several terms
    PI = 4
    SIN = 5  # the absolute value of the sine of a form
    COS = 6  # the same for the cosine; its square is written as 1 minus the square of the sine
    ENCLOSED = 7  # a positive number of which only bounds are known


@dataclass(frozen=True, eq=False)
class Enclosure:
    """A middle and a radius, each a mantissa and a power of 2.

    Two numbers in one ball may differ, so an enclosure is equal only to itself.
    """

    middle: tuple[int, int]
    radius: tuple[int, int]


Atom: TypeAlias = tuple[AtomKind, Any]
Ratio: TypeAlias = int | Fraction  # an int is much quicker to multiply and to hash
Monomial: TypeAlias = frozenset[tuple[Atom, Ratio]]
Form: TypeAlias = frozenset[tuple[Monomial, Ratio]]

_EMPTY: Monomial = frozenset()


def constant(q: Ratio) -> Form:
    return frozenset({(_EMPTY, q)} if q else ())


def atom(kind: AtomKind, base: Any) -> Form:
    return frozenset({(frozenset({((kind, base), 1)}), 1)})


def as_rational(x: Form) -> Ratio | None:
    """The value of a form that has no atoms."""
    if any(monomial for monomial, _ in x):
        return None
    return sum(c for _, c in x)


def rational_power(q: Ratio, k: int) -> Fraction:
    """q**k, refused before it is computed if it would be too large."""
    check_power(q, k)
    return Fraction(q) ** k


def check_power(q: Ratio, k: int) -> None:
    """Refuse q**k if it is too large, and otherwise charge for it."""
    check_size((max(abs(q.numerator), q.denominator).bit_length() - 1) * abs(k))


def check_size(bits: int) -> None:
    """Refuse a number that is too large, and charge for one that is merely large."""
    if bits > MAX_BITS:
        raise TooLarge(f"a number here is too large: the limit is {MAX_BITS:,} binary digits")
    spend(bits * bits // 500_000, "arithmetic on large numbers")


def _collect(pairs: Iterable[tuple[Any, Ratio]]) -> frozenset[tuple[Any, Ratio]]:
    total: dict[Any, Ratio] = {}
    for key, q in pairs:
        total[key] = total[key] + q if key in total else q
    return frozenset((key, q) for key, q in total.items() if q)


def _term(c: Ratio, powers: Iterable[tuple[Atom, Ratio]]) -> Form:
    """c times a product of powers, with whole powers of integers and of sums multiplied out."""
    kept, sums = [], []
    for (kind, base), q in _collect(powers):
        if kind is AtomKind.INTEGER:
            c *= rational_power(base, floor(q))
            q -= floor(q)
        elif kind is AtomKind.SUM and q.denominator == 1 and 0 < q <= _MAX_EXPANDED_POWER:
            sums += [base] * int(q)
            continue
        elif kind is AtomKind.COS and q.denominator == 1 and 1 < q <= _MAX_EXPANDED_POWER:
            squared_sine = _term(-1, [((AtomKind.SIN, base), 2)])
            sums += [add(constant(1), squared_sine)] * int(q // 2)
            q %= 2
        if q:
            kept.append(((kind, base), q))
    check_size(max(c.numerator.bit_length(), c.denominator.bit_length()))
    result: Form = frozenset({(frozenset(kept), c)})
    for base in sums:
        result = multiply(result, base)
    return result


def add(*forms: Form) -> Form:
    spend(5 * sum(map(len, forms)))
    return _collect(term for form in forms for term in form)


def scale(x: Form, q: Ratio) -> Form:
    spend(5 * len(x))
    return frozenset((monomial, c * q) for monomial, c in x if q)


def multiply(x: Form, y: Form) -> Form:
    spend(20 * len(x) * len(y), "multiplying sums of irrational numbers")
    return add(*(_term(c * d, [*a, *b]) for a, c in x for b, d in y))


def ratio(x: Form, y: Form) -> Fraction | None:
    """x / y, if x is y times a rational, as ln 1000 is 3 ln 10."""
    spend(len(x))
    top, bottom = dict(x), dict(y)
    ratios = {Fraction(top[m], bottom[m]) for m in top} if top.keys() == bottom.keys() else set()
    return ratios.pop() if len(ratios) == 1 else None


def power(x: Form, q: Ratio) -> Form:
    """x**q, for x above 0."""
    spend(20)
    if len(x) > 1:
        return _term(1, [((AtomKind.SUM, x), q)])
    ((monomial, c),) = x
    powers = [(atom, k * q) for atom, k in monomial]
    if q.denominator == 1:
        return _term(rational_power(c, int(q)), powers)
    return _term(1, powers + [((AtomKind.INTEGER, p), k * q) for p, k in _factors(c)])


def exp(x: Form) -> Form:
    result = constant(1)
    for monomial, c in x:
        match list(monomial):
            case [((AtomKind.LN, argument), 1)]:
                factor = power(argument, c)
            case _:
                factor = _term(1, [((AtomKind.EXP, monomial), c)])
        result = multiply(result, factor)
    return result


def ln(x: Form) -> Form:
    """The logarithm of x, for x above 0."""
    if len(x) > 1:
        return _ln_atom(x)
    ((monomial, c),) = x
    parts = [scale(_ln_integer(p), k) for p, k in _factors(c)]
    for (kind, base), q in monomial:
        if kind is AtomKind.INTEGER:
            part = _ln_integer(base)
        elif kind is AtomKind.EXP:
            part = frozenset({(base, 1)})
        else:
            part = _ln_atom(_term(1, [((kind, base), 1)]))
        parts.append(scale(part, q))
    return add(*parts)


@lru_cache(maxsize=4096)
def _ln_integer(p: int) -> Form:
    return atom(AtomKind.LN, constant(p))


def _ln_atom(x: Form) -> Form:
    if sign(add(x, constant(-1))) > 0:
        return _term(1, [((AtomKind.LN, x), 1)])
    return _term(-1, [((AtomKind.LN, power(x, -1)), 1)])  # atoms stay positive


def _factors(q: Ratio) -> list[tuple[int, int]]:
    spend(20 + (q.numerator.bit_length() + q.denominator.bit_length()) // 4)
    return [*_factor(q.numerator), *((p, -k) for p, k in _factor(q.denominator))]


@lru_cache(maxsize=4096)
def _factor(n: int) -> tuple[tuple[int, int], ...]:
    """n as a product of powers: of primes, except that one large factor may stay whole."""
    from flint import fmpz

    if n.bit_length() <= 64:
        return tuple((int(p), int(k)) for p, k in fmpz(n).factor())
    found = []
    for p, _ in fmpz(n).gcd(fmpz.primorial_ui(fmpz(_SMALL_PRIMES))).factor():
        k = 0
        while n % int(p) == 0:
            step = next(j for j in (256, 16, 1) if n % int(p) ** j == 0)
            n, k = n // int(p) ** step, k + step
        found.append((int(p), k))
    if n.bit_length() <= 64:
        return (*found, *_factor(n))
    if fmpz(n).is_perfect_power():
        k = next(k for k in count(2) if fmpz(n).root(k) ** k == n)
        return (*found, *((p, k * j) for p, j in _factor(int(fmpz(n).root(k)))))
    return (*found, (n, 1))


@lru_cache(maxsize=4096)
def ball(x: Form, precision: int) -> Any:
    """An arb ball that certainly contains x."""
    from flint import arb, ctx, fmpq

    def exact(q: Ratio) -> Any:
        return arb(fmpq(q.numerator, q.denominator))

    with ctx.workprec(precision):
        total = arb(0)
        for monomial, c in x:
            term = exact(c)
            for (kind, base), q in monomial:
                if kind is AtomKind.EXP:
                    term *= (ball(frozenset({(base, 1)}), precision) * exact(q)).exp()
                else:
                    term *= _atom_ball(kind, base, precision) ** exact(q)
            total += term
        return total


@lru_cache(maxsize=4096)
def _atom_ball(kind: AtomKind, base: Any, precision: int) -> Any:
    from flint import arb

    match kind:
        case AtomKind.INTEGER:
            return arb(base)
        case AtomKind.PI:
            return arb.pi()
        case AtomKind.ENCLOSED:
            return arb(base.middle, base.radius)
        case AtomKind.SIN | AtomKind.COS:
            return abs(trigonometric_ball(kind, base, precision))
        case AtomKind.LN:
            return ball(base, precision).log()
    return ball(base, precision)


def trigonometric_ball(kind: AtomKind, angle: Form, precision: int) -> Any:
    """A ball around the sine or the cosine of the angle."""
    from flint import ctx

    with ctx.workprec(precision):
        around = ball(angle, precision)
        return around.sin() if kind is AtomKind.SIN else around.cos()


def sign(x: Form) -> int:
    """-1, 0 or 1; never a guess."""
    if len(x) <= 1:
        return sum(1 if c > 0 else -1 for _, c in x)
    return certain_sign(lambda precision: ball(x, precision), len(x))


def certain_sign(ball_at: Callable[[int], Any], terms: int) -> int:
    """The sign of a number that is not 0, from ever narrower balls around it."""
    for precision in PRECISIONS:
        spend(terms * precision // 8)
        around = ball_at(precision)
        if around > 0:
            return 1
        if around < 0:
            return -1
    raise Undecided(f"two numbers could not be told apart with {PRECISIONS[-1]} binary digits")


def enclosure(x: Form, precision: int = PRECISIONS[0]) -> tuple[Fraction, Fraction]:
    """Rationals low and high with low <= x <= high."""
    low, high, unit = scaled_enclosure(x, precision)
    return Fraction(low, unit), Fraction(high, unit)


def scaled_enclosure(x: Form, precision: int) -> tuple[int, int, int]:
    """Integers low, high and unit with low <= x * unit <= high, where unit is positive."""
    spend(20 + len(x) * precision // 8)
    around = ball(x, precision)
    if not around.is_finite():
        raise OutOfReach("a number here is too large, or too near a pole, to be enclosed")
    middle, i = map(int, around.mid().man_exp())
    radius, j = map(int, around.rad().man_exp())
    check_size(abs(i))
    check_size(abs(j))
    shift = max(0, -i, -j)
    middle, radius = middle << (i + shift), radius << (j + shift)
    return middle - radius, middle + radius, 1 << shift
