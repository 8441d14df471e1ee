"""Exact arithmetic: integers and fractions while they last, then closed forms, and infinity."""

from __future__ import annotations

import math
import numbers as abstract
import operator
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import cmp_to_key
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias, TypeVar, overload

from shatterproof.values import forms, trigonometry
from shatterproof.values.displayed import Displayed
from shatterproof.values.errors import InputError, Undecided, Undefined
from shatterproof.values.work import spend

T = TypeVar("T")


def _operator(operation: Callable[[Number, Number], Any]) -> Callable[[Any, Any], Exact]:
    return _method(operation)


def _method(operation: Callable[[Number, Number], T]) -> Callable[[Any, Any], T]:
    def method(self: Any, other: Any) -> Any:
        if not isinstance(other, int | float | Fraction | Exact):
            return NotImplemented
        return guarded(operation(exact(self), exact(other)))

    return method


class Exact(Displayed):
    """A number as Python code sees it. It supports every operator, but not with a float."""

    __slots__ = ()

    __add__ = __radd__ = _operator(lambda a, b: add(a, b))
    __sub__ = _operator(lambda a, b: subtract(a, b))
    __rsub__ = _operator(lambda a, b: subtract(b, a))
    __mul__ = __rmul__ = _operator(lambda a, b: multiply(a, b))
    __truediv__ = _operator(lambda a, b: divide(a, b))
    __rtruediv__ = _operator(lambda a, b: divide(b, a))
    __pow__ = _operator(lambda a, b: power(a, b))
    __rpow__ = _operator(lambda a, b: power(b, a))
    __lt__ = _method(lambda a, b: compare(a, b) < 0)
    __le__ = _method(lambda a, b: compare(a, b) <= 0)
    __gt__ = _method(lambda a, b: compare(a, b) > 0)
    __ge__ = _method(lambda a, b: compare(a, b) >= 0)
    __eq__ = _method(lambda a, b: compare(a, b) == 0)

    def __neg__(self) -> Any:
        return self * -1

    def __abs__(self) -> Any:
        return -self if self < 0 else self

    def __floor__(self) -> int:
        return floor(exact(self))

    def __ceil__(self) -> int:
        return ceil(exact(self))


class Rational(Exact, Fraction):  # type: ignore[misc]
    """A fraction that is handed to Python code, and so refuses arithmetic with floats."""

    __slots__ = ()
    __hash__ = Fraction.__hash__


class Irrational(Exact):
    """A number in closed form that is not known to be rational."""

    __slots__ = ("form",)

    def __init__(self, form: forms.Form) -> None:
        self.form = form

    def __hash__(self) -> int:
        return hash(self.form)

    def __float__(self) -> float:
        return float(forms.ball(self.form, 128))

    def __repr__(self) -> str:
        return f"≈{approximate(self)}"


class Infinity(Exact):
    """Plus or minus infinity, as a KL divergence may be."""

    __slots__ = ("sign",)

    def __init__(self, sign: int) -> None:
        self.sign = sign

    def __hash__(self) -> int:
        return hash(float(self))

    def __float__(self) -> float:
        return self.sign * math.inf

    def __repr__(self) -> str:
        return "inf" if self.sign > 0 else "-inf"


Number: TypeAlias = int | Fraction | Irrational | Infinity
INFINITY = Infinity(1)
PI = Irrational(trigonometry.PI)
RELATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
    "==": operator.eq, "!=": operator.ne,
}  # fmt: skip
_PLAIN = (int, Fraction)
_NOT_RATIONAL = (Irrational, Infinity)  # quicker to test for, since Fraction is an abstract class


def exact(x: object) -> Number:
    """A number from Python code, as the interpreter holds it."""
    if type(x) is int or isinstance(x, _NOT_RATIONAL):
        return x
    if isinstance(x, Fraction):
        return _tidy(x if type(x) is Fraction else Fraction(x))
    if hasattr(x, "__index__"):
        return int(x.__index__())
    if isinstance(x, float):
        raise InputError(f"{x} is a float, which is not exact; write Fraction('{x}')")
    raise InputError(f"expected a number, not {x!r}")


class _LowestTerms(NamedTuple):
    """A fraction that is already reduced. `Fraction` copies it without reducing it again."""

    numerator: int
    denominator: int


abstract.Rational.register(_LowestTerms)


def from_flint(q: Any) -> int | Fraction:
    """Convert one of FLINT's fractions. Python would need quadratic time to reduce it again."""
    return _tidy(Fraction(_LowestTerms(int(q.p), int(q.q))))  # type: ignore[call-overload]


@overload
def guarded(x: int | Fraction) -> Exact | int: ...
@overload
def guarded(x: Any) -> Any: ...
def guarded(x: Any) -> Any:
    """The same value, safe to hand to Python code: a fraction will refuse floats."""
    return Rational(x) if type(x) is Fraction else x


def _tidy(q: Any) -> int | Fraction:
    top, bottom = q.as_integer_ratio()
    if (bits := (abs(top) | bottom).bit_length()) > 1024:
        forms.check_size(bits)
    return top if bottom == 1 else q  # type: ignore[no-any-return]


def _form(x: Number) -> forms.Form:
    assert not isinstance(x, Infinity)
    return x.form if isinstance(x, Irrational) else forms.constant(x)


def _number(form: forms.Form) -> Number:
    q = forms.as_rational(form)
    return Irrational(form) if q is None else _tidy(q)


def add(a: Number, b: Number) -> Number:
    if type(a) in _PLAIN and type(b) in _PLAIN:
        return _tidy(a + b)
    infinite = {x.sign for x in (a, b) if isinstance(x, Infinity)}
    if len(infinite) > 1:
        raise Undefined("inf - inf has no value")
    return Infinity(*infinite) if infinite else _number(forms.add(_form(a), _form(b)))


def negate(a: Number) -> Number:
    return -a if type(a) in _PLAIN else multiply(a, -1)


def subtract(a: Number, b: Number) -> Number:
    if type(a) in _PLAIN and type(b) in _PLAIN:
        return _tidy(a - b)
    return add(a, negate(b))


def multiply(a: Number, b: Number) -> Number:
    if type(a) in _PLAIN and type(b) in _PLAIN:
        return _tidy(a * b)
    if isinstance(a, Infinity) or isinstance(b, Infinity):
        if (product := sign(a) * sign(b)) == 0:
            raise Undefined("0 * inf has no value")
        return Infinity(product)
    if not isinstance(a, Irrational):
        return _number(forms.scale(_form(b), a))
    if not isinstance(b, Irrational):
        return _number(forms.scale(a.form, b))
    return _number(forms.multiply(a.form, b.form))


def divide(a: Number, b: Number) -> Number:
    if not isinstance(a, _NOT_RATIONAL) and not isinstance(b, _NOT_RATIONAL) and b:
        (p, q), (r, s) = a.as_integer_ratio(), b.as_integer_ratio()
        return _tidy(Fraction(p * s, q * r))
    if sign(b) == 0:
        raise Undefined("division by zero")
    both = isinstance(a, Irrational) and isinstance(b, Irrational)
    if both and (ratio := forms.ratio(_form(a), _form(b))):
        return _tidy(ratio)
    return multiply(a, power(b, -1))


def power(a: Number, b: Number) -> Number:
    """a**b, where 0**0 is 1 and a negative number has whole powers only."""
    if isinstance(b, Infinity):
        raise Undefined("an infinite exponent has no value")
    direction = sign(b)
    if direction == 0:
        return 1
    if sign(a) == 0:
        if direction < 0:
            raise Undefined("division by zero")
        return 0
    if isinstance(b, int) and not isinstance(a, _NOT_RATIONAL):
        return _tidy(forms.rational_power(a, b))
    if sign(a) < 0:
        if not isinstance(b, int):
            raise Undefined("a root or fractional power of a negative number")
        return multiply(power(negate(a), b), -1 if b % 2 else 1)
    if isinstance(a, Infinity):
        return a if direction > 0 else 0
    if isinstance(b, Irrational):
        return exp(multiply(b, ln(a)))
    return _number(forms.power(_form(a), b))


def sqrt(a: Number) -> Number:
    return power(a, Fraction(1, 2))


def exp(a: Number) -> Number:
    if isinstance(a, Infinity):
        return a if a.sign > 0 else 0
    return _number(forms.exp(_form(a)))


def ln(a: Number) -> Number:
    if sign(a) <= 0:
        raise Undefined("the logarithm of a number that is not positive")
    return a if isinstance(a, Infinity) else _number(forms.ln(_form(a)))


def sin(a: Number) -> Number:
    return _number(trigonometry.sin(_angle(a)))


def cos(a: Number) -> Number:
    return _number(trigonometry.cos(_angle(a)))


def _angle(a: Number) -> forms.Form:
    if isinstance(a, Infinity):
        raise Undefined("an infinite angle has no sine or cosine")
    return _form(a)


def binom(m: int, k: int) -> int:
    """m choose k, which is 0 unless 0 <= k <= m."""
    if m < 0:
        raise Undefined("a binomial coefficient of a negative number")
    if not 0 <= k <= m:
        return 0
    if m > 64:
        forms.check_size(min(m, min(k, m - k) * m.bit_length()))
    return math.comb(m, k)


def sign(a: Number) -> int:
    if isinstance(a, Infinity):
        return a.sign
    if isinstance(a, Irrational):
        return forms.sign(a.form)
    return (a.numerator > 0) - (a.numerator < 0)


def absolute(a: Number) -> Number:
    return negate(a) if sign(a) < 0 else a


def compare(a: Number, b: Number) -> int:
    """The sign of a - b. Raises Undecided rather than guess."""
    if not isinstance(a, _NOT_RATIONAL) and not isinstance(b, _NOT_RATIONAL):
        (p, q), (r, s) = a.as_integer_ratio(), b.as_integer_ratio()
        left, right = p * s, r * q
        return (left > right) - (left < right)
    if isinstance(a, Infinity) or isinstance(b, Infinity):
        left, right = (x.sign if isinstance(x, Infinity) else 0 for x in (a, b))
        return (left > right) - (left < right)
    spend(20)
    x, y = (forms.ball(_form(z), forms.PRECISIONS[0]) for z in (a, b))
    return 1 if x > y else -1 if x < y else sign(subtract(a, b))


by_size = cmp_to_key(compare)


def extreme(pick: Callable[..., Any], values: Iterable[Any]) -> Any:
    """The `min` or the `max` of some numbers."""
    listed = list(values)
    if not listed:
        raise Undefined(f"the {pick.__name__}imum of nothing")
    return pick(listed) if all(type(x) is int for x in listed) else pick(listed, key=by_size)


def told_apart(value: T) -> T:
    """The value, once the different numbers in it are known to be different.

    A set finds its members by their form, and unequal forms may be equal numbers. If that cannot
    be ruled out, this raises Undecided.
    """
    inside = set(_numbers_in(value))
    spend(len(inside))
    if any(isinstance(x, Irrational) for x in inside):
        for a, b in pairwise(sorted(inside, key=by_size)):
            compare(a, b)
    return value


def _numbers_in(value: Any) -> Iterator[Any]:
    if isinstance(value, frozenset | tuple):
        for member in value:
            yield from _numbers_in(member)
    elif isinstance(value, int | Fraction | Exact):
        yield value


def negative_member(value: Any) -> Any:
    """The least negative number inside a set or list, or None."""
    inside = list(_numbers_in(value))
    spend(len(inside) // 8)
    return min((x for x in inside if x < 0), default=None)


def as_number(x: Any) -> int:
    """Return a point that is used as a number. Raises InputError if it is a name."""
    if not isinstance(x, int):
        raise InputError(f"the point {x!r} has a name, not a number, and so no order or sum")
    return x


def enclosure(a: Number, precision: int = 64) -> tuple[Fraction, Fraction]:
    """Rationals low and high with low <= a <= high."""
    if isinstance(a, Infinity):
        raise Undefined("no rational number bounds infinity")
    if isinstance(a, Irrational):
        return forms.enclosure(a.form, precision)
    return Fraction(a), Fraction(a)


def floor(a: Number) -> int:
    if not isinstance(a, Irrational):
        return math.floor(enclosure(a)[0])
    for precision in forms.PRECISIONS:
        low, high, unit = forms.scaled_enclosure(a.form, precision)
        if low // unit == high // unit:
            return low // unit
    raise Undecided("a number could not be told apart from the nearest integer")


def ceil(a: Number) -> int:
    return -floor(negate(a))


def approximate(a: Number, digits: int = 6) -> str:
    """A decimal for people to read. Nothing is decided by it."""
    if isinstance(a, Infinity):
        return repr(a)
    for precision in forms.PRECISIONS:
        around = forms.ball(_form(a), precision)
        if around.rel_accuracy_bits() > 4 * digits:
            break
    else:
        return "0" if abs(around) < 1 else "?"
    if 1e-300 < abs(float(around)) < 1e300:
        return f"{float(around):.{digits}g}"
    return str(around.str(digits, radius=False))


def rough_log(a: Number) -> float:
    """About ln |a|, however large or small a is. It steers searches, and decides nothing."""
    if isinstance(a, Infinity):
        return math.inf
    if not isinstance(a, Irrational):
        return math.log(abs(a.numerator)) - math.log(a.denominator) if a else -math.inf
    for precision in forms.PRECISIONS[:2]:
        if (around := forms.ball(a.form, precision)).rel_accuracy_bits() > 12:
            return float(abs(around).log())
    raise Undecided("a number could not be told apart from 0")
