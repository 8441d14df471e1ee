"""Classes built straight from bit masks."""

from collections.abc import Callable
from itertools import combinations
from operator import and_, or_

from shatterproof.values.domain import as_domain, numbered, ordered
from shatterproof.values.numbers import binom
from shatterproof.values.structures import Class
from shatterproof.values.work import hold, spend


def _charge(hypotheses: int, n: int, what: str) -> None:
    words = hypotheses * (1 + n // 256)
    spend(3 + words // 2, f"listing {what}", "the number of points")
    hold(words)


def _pairwise(combine: Callable[[int, int], int], H: Class, G: Class) -> Class:
    spend(3 + len(H) * len(G) * (1 + len(H.domain) // 16) // 10, "combining two classes")
    hold(min(len(H) * len(G), 1 << len(H.domain)))
    return Class.from_masks(H.domain, {combine(h, g) for h in H.masks for g in G.masks})


def unions(H: Class, G: Class) -> Class:
    return _pairwise(or_, H, G)


def intersections(H: Class, G: Class) -> Class:
    return _pairwise(and_, H, G)


def complement(H: Class) -> Class:
    _charge(len(H), len(H.domain), "the complements")
    everything = 2 ** len(H.domain) - 1
    return Class.from_masks(H.domain, (everything ^ h for h in H.masks))


def product(H: Class, G: Class) -> Class:
    n = len(H.domain)
    _charge(len(H) * len(G), n + len(G.domain), "a product class")
    points = [(i, x) for i, K in ((1, H), (2, G)) for x in ordered(K.domain)]
    return Class.from_masks(as_domain(points), (h | g << n for h in H.masks for g in G.masks))


def cube(n: int) -> Class:
    _charge(2 ** min(n, 200), n, f"all subsets of {n} points")
    return Class.from_masks(numbered(n), range(2**n))


def small_sets(n: int, d: int) -> Class:
    domain, sizes = numbered(n), range(min(n, d) + 1)
    for k in sizes:
        _charge(4 * binom(n, k), n, f"the sets of at most {d} of {n} points")
    sets = (A for k in sizes for A in combinations(range(n), k))
    return Class.from_masks(domain, (sum(1 << i for i in A) for A in sets))


def thresholds(n: int) -> Class:
    _charge(n + 1, n, f"the thresholds of {n} points")
    return Class.from_masks(numbered(n), (2**t - 1 for t in range(n + 1)))


def intervals(n: int) -> Class:
    _charge(n * n // 2, n, f"the intervals of {n} points")
    return Class.from_masks(numbered(n), (2**b - 2**a for b in range(n + 1) for a in range(b + 1)))
