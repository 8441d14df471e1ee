"""A class read by columns: for each point, the hypotheses that hold it.

A class on many points is read from its sets, since its masks may not fit in memory.
"""

from collections.abc import Iterable, Sequence
from itertools import compress

from shatterproof.fast.arithmetic import reserve
from shatterproof.values.structures import Class
from shatterproof.values.work import spend

_WIDE = 512
_DIGIT_VALUES = bytes.maketrans(b"01", b"\0\1")
_ON, _REDUCE = "reading the class", "the number of points or of hypotheses"


def is_wide(H: Class) -> bool:
    return len(H.domain) > _WIDE


def masks(H: Class) -> tuple[int, ...]:
    """H.masks, if they fit."""
    if is_wide(H):
        reserve(len(H) * len(H.domain) // 7, _ON, _REDUCE)
        spend(len(H) * len(H.domain) // 1000, _ON, _REDUCE)
    return H.masks


def _digit_columns(rows: Sequence[int], n: int) -> list[str]:
    reserve(3 * len(rows) * n, _ON, _REDUCE)
    spend(2 + n // 3 + len(rows) * (50 + n) // 200, _ON, _REDUCE)
    layout = f"0{n}b"
    text = "".join([format(row, layout) for row in rows])
    return [text[n - 1 - i :: n] for i in range(n)]


def transposed(rows: Sequence[int], n: int) -> list[int]:
    """For each of n points, the bitset whose bit j says that rows[j] holds it."""
    return [int(digits or "0", 2) for digits in _digit_columns(rows[::-1], n)]


def holders(H: Class) -> list[list[int]]:
    """For each point, the numbers of the hypotheses that hold it."""
    n = len(H.domain)
    if not is_wide(H):
        reserve(8 * n * len(H), _ON, _REDUCE)
        spend(n + n * len(H) // 70, _ON, _REDUCE)
        numbers = list(range(len(H)))
        return [
            list(compress(numbers, digits.encode().translate(_DIGIT_VALUES)))
            for digits in _digit_columns(H.masks, n)
        ]
    spend(n + 2 * len(H) + sum(map(len, H.content)) // 4, _ON, _REDUCE)
    found: list[list[int]] = [[] for _ in range(n)]
    position = H.domain.positions.__getitem__
    # Sorted, since the order of a set of names varies between runs, and the charges must not.
    for number, h in enumerate(sorted(sorted(map(position, h)) for h in H.content)):
        for i in h:
            found[i].append(number)
    return found


def bitset(members: Iterable[int], size: int) -> int:
    """The integer with these bits set, all below `size`."""
    packed = bytearray(size // 8 + 1)
    for j in members:
        packed[j >> 3] |= 1 << (j & 7)
    return int.from_bytes(packed, "little")


def columns(H: Class) -> list[int]:
    """For each point, the hypotheses that hold it, as a bitset."""
    return transposed(masks(H), len(H.domain))


def members(bits: int) -> list[int]:
    """The positions of the set bits, least first."""
    return [j for j, digit in enumerate(reversed(f"{bits:b}")) if digit == "1"]
