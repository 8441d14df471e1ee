"""Shattering, the VC dimension and the growth function."""

from collections.abc import Iterator
from itertools import combinations, islice
from math import comb

from shatterproof.fast import cube, incidence
from shatterproof.fast.cells import halves, splitters
from shatterproof.fast.ladder import climb
from shatterproof.values.domain import Point, Subset
from shatterproof.values.errors import Undefined
from shatterproof.values.structures import Class
from shatterproof.values.work import announce, metered, spend, steps_left

_GROWTH = "the growth function", "m or the number of points"
_MOST_TABULATED, _LEAST_DENSE = 24, 256  # points, and hypotheses
_MANY = 2**14  # hypotheses, with which the steps may run out
_COUNT = "counting shattered sets", "the number of points or of hypotheses"


def shatters(H: Class, A: Subset) -> bool:
    for x in A - H.domain:
        H.domain.position(x)  # rejects it
    return len(H) >> len(A) > 0 and _trace_count(H, A) == 1 << len(A)


def _trace_steps(H: Class, m: int) -> int:
    return 2 + m // 3 + len(H) // (4 if incidence.is_wide(H) else 25)


def _trace_count(H: Class, A: Subset | tuple[Point, ...]) -> int:
    spend(_trace_steps(H, len(A)), "counting traces", "the number of hypotheses")
    if incidence.is_wide(H):
        return len(set(map(frozenset(A).intersection, H.content)))
    mask = H.domain.mask(A)
    return len({h & mask for h in H.masks})


def _suits_cube(H: Class) -> bool:
    """Whether counting the traces on all subsets costs less than setting up a search."""
    n = len(H.domain)
    return n <= cube.MAX_POINTS and cube.profile_steps(H) <= 40 + n * len(H)


def _is_dense(H: Class) -> bool:
    """Whether the class is so large that a table of all the sets of points is worth making."""
    n = len(H.domain)
    return n <= _MOST_TABULATED and len(H) >= max(_LEAST_DENSE, 2**n // 4096)


def shattered_ladder(H: Class) -> Iterator[Subset]:
    """Ever larger shattered sets, from the empty set to a largest one."""
    found: Subset = frozenset()
    yield found
    if _suits_cube(H):
        largest = cube.profile(H).largest_shattered
    elif _is_dense(H):
        from shatterproof.fast import labellings

        if len(H) >= _MANY:  # so that there is a lower bound if the search is cut short
            for found in _greedily_shattered(H):
                yield found
        with metered():
            largest = labellings.largest_shattered(H.masks, len(H.domain))
    else:
        for positions in climb(H):
            yield frozenset(H.domain.points[i] for i in positions)
        return
    if largest.bit_count() > len(found):
        yield H.domain.subset(largest)


def _greedily_shattered(H: Class) -> Iterator[Subset]:
    found: Subset = frozenset()
    for x in H.domain.points:
        if shatters(H, found | {x}):
            yield (found := found | {x})


def largest_shattered(H: Class) -> Subset:
    with metered():
        return max(shattered_ladder(H), key=len)


def vc(H: Class) -> int:
    if _suits_cube(H):
        return cube.profile(H).largest_shattered.bit_count()
    return len(largest_shattered(H))


def shattered_count(H: Class) -> int:
    """How many sets H shatters, the empty set included."""
    if _suits_cube(H):
        return cube.profile(H).shattered_count
    with metered():
        everyone = (1 << len(H)) - 1
        points = splitters(everyone, incidence.columns(H), 1)
        _afford(comb(len(points), 2) * (1000 + len(H)) // 20_000, *_COUNT)
        return _supersets([everyone], points)


def _supersets(cells: list[int], points: list[int]) -> int:
    """Count a shattered set with these cells, and all that add points, each splitting them all."""
    total = 1 + bool(points)
    for i, x in enumerate(points[:-1]):
        if len(cells) == 1 and len(points) > 16:
            announce(f"at least {total:,} sets are shattered; {i} of {len(points)} points done")
        finer, later, work = [], points[i + 1 :], 0
        for cell in halves(cells, x):
            work += len(later) + 8
            if not (later := splitters(cell, later, 1)):
                break
            finer.append(cell)
        spend(1 + work * (2000 + cells[0].bit_length()) // 35_000, *_COUNT)
        total += _supersets(finer, later)
    return total


def growth(H: Class, m: int) -> int:
    """The most traces that H has on a set of at most m points."""
    n = len(H.domain)
    if m < 0:
        raise Undefined("the growth function has no value at a negative number")
    if m == 0 or m >= min(n, len(H) - 1):  # k hypotheses are told apart by k - 1 points
        spend(1)
        return len(H) if m else 1
    if n <= cube.MAX_POINTS and cube.profile_steps(H) <= comb(n, m) * _trace_steps(H, m):
        return cube.profile(H).growth[m]
    with metered():
        spend(8, *_GROWTH)
        return _searched_growth(H, m)


def _searched_growth(H: Class, m: int) -> int:
    n, ceiling = len(H.domain), min(len(H), 1 << m)
    subsets = combinations(H.domain.points, m)
    # The first few subsets often reach the ceiling.
    glanced = 1 + min(300 + n * len(H) // 4, 50_000) // _trace_steps(H, m)
    best = _most_traces(H, islice(subsets, glanced), ceiling)
    if best == ceiling:
        return best
    spend(min(m, n - m) ** 2 // 5000, *_GROWTH)  # even the number of subsets takes time
    if (count := comb(n, m)) <= glanced:
        return best
    steps = count * (8 + len(H)) // 200 if n <= 64 else count * _trace_steps(H, m)
    if steps > 20 * n * len(H):
        # Sauer's lemma lowers the ceiling, and many natural classes reach it on every subset.
        d = sum(1 for _ in islice(climb(H), m))
        ceiling = min(ceiling, sum(comb(m, i) for i in range(d + 1)))
        if d == m or best == ceiling:
            return ceiling
    _afford(steps, *_GROWTH)
    if n > 64:
        return max(best, _most_traces(H, subsets, ceiling))
    from shatterproof.fast.trace_scan import most_traces

    return most_traces(H.masks, n, m, ceiling)


def _most_traces(H: Class, subsets: Iterator[tuple[Point, ...]], ceiling: int) -> int:
    best = 0
    for done, A in enumerate(subsets, 1):
        best = max(best, _trace_count(H, A))
        if best == ceiling:
            break
        if done % 1024 == 0:
            announce(f"at least {best:,} traces; {done:,} subsets done")
    return best


def _afford(steps: int, on: str, reduce: str) -> None:
    """Refuse a search now if it could not finish. Otherwise it is charged as it runs."""
    if steps > steps_left():
        spend(steps, on, reduce)
