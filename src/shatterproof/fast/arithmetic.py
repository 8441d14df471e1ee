"""Whole numbers in place of fractions, and what they cost in steps and in memory."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from math import isqrt, lcm
from typing import TypeAlias

from shatterproof.values.errors import OutOfReach, Undefined
from shatterproof.values.forms import MAX_BITS, Ratio
from shatterproof.values.work import spend

Vector: TypeAlias = tuple[int, ...]

MAX_BYTES = 400_000_000  # for any one table


def quotient(top: int, bottom: int) -> Ratio:
    """top / bottom, as an int if it is one."""
    q = Fraction(top, bottom)
    return q.numerator if q.denominator == 1 else q


def floor_times(q: Ratio, scale: int) -> int:
    """The floor of q * scale. An integer exceeds q * scale exactly when it exceeds this."""
    return q.numerator * scale // q.denominator


def whole(rows: Sequence[Sequence[Ratio]]) -> tuple[list[Vector], int]:
    """The table times its least common denominator, and that denominator."""
    spend(2 + len(rows) * (3 + len(rows[0])) // 8, "reading the functions", "their number")
    scale = lcm(*{v.denominator for row in rows for v in row})
    if scale.bit_length() > 64:
        reserve(len(rows) * len(rows[0]) * scale.bit_length() // 7, "the table", "its denominators")
    return [tuple([v.numerator * (scale // v.denominator) for v in row]) for row in rows], scale


def merged(columns: Iterable[Vector], weights: Iterable[int]) -> dict[Vector, int]:
    """The total weight of each column. Points that no row tells apart act as one."""
    total: dict[Vector, int] = {}
    for column, weight in zip(columns, weights, strict=True):
        if weight:
            total[column] = total.get(column, 0) + weight
    return total


def with_negatives(rows: Sequence[Vector]) -> list[Vector]:
    """Each row and minus each row: a maximum over these is a maximum of absolute values."""
    return [*rows, *(tuple([-v for v in row]) for row in rows)]


def require_draws(m: int, least: int, quantity: str) -> None:
    if m < least:
        raise Undefined(f"{quantity} has no value on a sample of size {m}")


def sample_bits(total: int, m: int) -> int:
    """The length of total**m, the denominator of a probability over m draws. Charges for it."""
    bits = m * max(8, (total**8 - 1).bit_length()) // 8
    if bits > MAX_BITS:
        raise OutOfReach(
            f"an exact probability over {Decimal(m):.3g} draws has about {Decimal(bits):.2g} "
            f"binary digits, and the limit is {MAX_BITS:,}; reduce m"
        )
    spend(2 + bits * bits // 1_000_000, "an exact probability", "m")
    return bits


def product_steps(count: int, bits: int) -> int:
    """The steps for `count` powers or products that are `bits` long."""
    return count * (200 + bits * isqrt(bits) // 30) // 1000


def reserve(size: int, on: str, reduce: str) -> None:
    """Refuse a table of `size` bytes if it is too large."""
    if size > MAX_BYTES:
        raise OutOfReach(
            f"{on} needs about {Decimal(size):.2g} bytes of memory, and the limit is "
            f"{Decimal(MAX_BYTES):.2g}; reduce {reduce}"
        )


def integer_type(bound: int) -> str:
    """The narrowest numpy type that holds -bound..bound. Python's own integers never overflow."""
    return next((f"int{b}" for b in (8, 16, 32, 64) if bound.bit_length() < b), "object")
