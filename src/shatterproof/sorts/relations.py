"""When one sort may stand for another."""

from collections.abc import Iterable
from dataclasses import replace

from shatterproof.sorts.base import COLLECTION, NOTHING, STRUCTURE, Sort
from shatterproof.sorts.numbers import INT, NAT, NUMBERS, REAL
from shatterproof.sorts.points import POINT, SOME_POINT, TEXT
from shatterproof.sorts.truth import BOOL


def join(a: Sort, b: Sort) -> Sort | None:
    """The least sort that holds both, if there is one."""
    if a == b or b == NOTHING:
        return a
    if a == NOTHING:
        return b
    if a.is_number and b.is_number:
        return max(a, b, key=NUMBERS.index)
    if TEXT in (a, b):
        other = a if b == TEXT else b
        return other if other.is_point else SOME_POINT if other in (NAT, INT) else None
    for point, other in ((a, b), (b, a)):
        if point.is_point and other in (NAT, INT, SOME_POINT):  # points are named 1..n
            return point
        if point == SOME_POINT and other.kind in ("Tuple", "Set"):
            return other
        if point.is_point and other == REAL:
            return other
    if a.kind != b.kind or not a.parts or len(a.parts) != len(b.parts):
        return None
    parts = [part for x, y in zip(a.parts, b.parts, strict=True) if (part := join(x, y))]
    return replace(a, parts=tuple(parts)) if len(parts) == len(a.parts) else None


def join_all(sorts: Iterable[Sort]) -> Sort | None:
    joined: Sort | None = NOTHING
    for sort in sorts:
        joined = joined and join(joined, sort)
    return joined


def within(sort: Sort, declared: Sort) -> bool:
    """Whether a body of this sort is allowed in a definition with the declared result."""
    if sort == NOTHING or (declared == INT and sort.is_point):
        return True
    if declared.is_point:  # which points they are is settled at each call
        return not sort.mentions("Real") and sort != BOOL
    if sort.kind == declared.kind and len(sort.parts) == len(declared.parts):
        return all(map(within, sort.parts, declared.parts))
    return join(sort, declared) == declared


def holds_naturals(sort: Sort) -> bool:
    """Whether it is a set or list of Nats, at any depth. A call checks that none is negative."""
    return sort.kind in ("Set", "List") and (sort.parts == (NAT,) or holds_naturals(sort.parts[0]))


def points_in(pattern: Sort, actual: Sort) -> list[Sort] | None:
    """What `actual` has in the places where a signature has a point; None if it does not fit."""
    if pattern == POINT:
        return [actual]
    if pattern == COLLECTION:
        return None if actual.member is None or actual.kind == "Dist" else []
    if pattern == STRUCTURE:
        return list(actual.parts) if actual.has_domain else None
    if actual == NOTHING or (actual == SOME_POINT and pattern.kind == "Tuple"):
        return []
    if pattern.is_number:  # that a Nat is not negative is checked at run time
        whole = actual.kind in ("Nat", "Int", "Point") and actual != TEXT
        return [] if whole or pattern == actual else None
    if pattern.kind != actual.kind or len(pattern.parts) != len(actual.parts):
        return None
    found = [points_in(p, a) for p, a in zip(pattern.parts, actual.parts, strict=True)]
    return None if None in found else [point for points in found for point in points or ()]


def with_points(pattern: Sort, point: Sort) -> Sort:
    """A signature's sort, once it is known what its points are."""
    if pattern == POINT:
        return SOME_POINT if point == NOTHING else point
    return replace(pattern, parts=tuple(with_points(part, point) for part in pattern.parts))
