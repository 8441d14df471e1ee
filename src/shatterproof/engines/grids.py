"""Every value of a variable up to a level, smallest first. Reals are taken from a grid."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, pairwise, product
from math import comb
from typing import Any

from shatterproof.engines.budget import Interval
from shatterproof.language.ranges import within
from shatterproof.language.sorts import LABELLED, Variable
from shatterproof.values.domain import Domain, labelled_domain
from shatterproof.values.numbers import exact
from shatterproof.values.structures import Class, Dist, Function, Functions, Sample
from shatterproof.values.work import spend


def values(v: Variable, domain: Domain | None, level: int, interval: Interval | None) -> list[Any]:
    """A lower level's values come first, so what a level adds is the tail of its list."""
    if v.sort.is_number:
        return _numbers(v.range, level, interval)
    assert domain is not None
    if v.sort.parts == (LABELLED,):
        domain = labelled_domain(domain)
    n, levels = len(domain), range(1, level + 1)
    match v.sort.kind:
        case "Point":
            return list(domain.points)
        case "Set":
            spend(2 << min(n, 64))
            return [domain.subset(mask) for mask in sorted(range(1 << n), key=int.bit_count)]
        case "Class":
            spend(4 << (1 << min(n, 6)))
            sizes, cube = range(1, (1 << n) + 1), range(1 << n)
            return [Class.from_masks(domain, H) for k in sizes for H in combinations(cube, k)]
        case "Sample":
            spend(2 * n**level)
            return [Sample.of(domain, S) for m in levels for S in product(domain.points, repeat=m)]
        case "Dist":
            spend((6 + n) * comb(level + n, n))
            found = (Dist.from_weights(domain, w) for q in levels for w in _compositions(q, n))
            return list(dict.fromkeys(found))
        case "Function":
            spend((6 + n) * len(_fractions(level)) ** n)
            rows = (row for q in levels for row in product(_fractions(q), repeat=n))
            return [Function.of(domain, row) for row in dict.fromkeys(rows)]
    signed = v.range == "SignedFunctions"
    sets = (F for k in levels for F in _function_sets(n, k, signed=signed))
    return [Functions(F, domain) for F in dict.fromkeys(sets)]


def _fractions(q: int) -> list[Any]:
    """From 0 to 1 with denominators up to q, simplest first."""
    spend(2 * q * q)
    return list(dict.fromkeys(exact(Fraction(a, b)) for b in range(1, q + 1) for a in range(b + 1)))


def _numbers(range_: str, level: int, interval: Interval | None) -> list[Any]:
    if range_ == "Nat":
        low = int(interval[0]) if interval else 0
        spend(max(0, level - low) // 10)
        return list(range(low, level + 1))
    if interval:
        found = [exact(interval[0] + t * (interval[1] - interval[0])) for t in _fractions(level)]
    elif range_ == "Real":
        spend(10 * level * level)
        ratios = (
            r for q in range(1, level + 1) for a in range(q + 1) for r in ((a, q), (q, a or 1))
        )
        found = [exact(sign * Fraction(a, b)) for a, b in ratios for sign in (1, -1)]
    else:
        found = _fractions(level)
    return [x for x in dict.fromkeys(found) if within(range_, x)]


def _compositions(total: int, n: int) -> Iterator[list[int]]:
    for bars in combinations(range(total + n - 1), n - 1):
        yield [b - a - 1 for a, b in pairwise((-1, *bars, total + n - 1))]


def _function_sets(n: int, level: int, *, signed: bool) -> Iterator[Sequence[Any]]:
    """Levels 1, 2, 3, 4, ... have 1, 2, 2, 3, ... functions and denominators 1, 1, 2, 2, ..."""
    grid = _fractions((level + 1) // 2)
    grid += [-x for x in grid if x] if signed else []
    for k in range(1, level // 2 + 2):
        spend(5 * (n + 4) * k * comb(len(grid) ** min(n, 64), k))
        yield from combinations(sorted(product(grid, repeat=n)), k)
