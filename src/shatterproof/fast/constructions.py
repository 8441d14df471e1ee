"""Classes built straight from bit masks."""

from collections.abc import Callable
from itertools import combinations
from operator import and_, or_

from shatterproof.values.domain import as_domain, numbered, ordered
from shatterproof.values.numbers import binom
from shatterproof.values.structures import Class
from shatterproof.values.work import spend


def _charge(hypotheses: int, n: int, what: str) -> None:
    # A listed hypothesis costs memory as well as time, so the largest classes cost more each.
    each = 1 if hypotheses < 100_000 else 20
    spend(3 + hypotheses * each * (1 + n // 256) // 2, f"listing {what}", "the number of points")


def _pairwise(combine: Callable[[int, int], int], H: Class, G: Class) -> Class:
    spend(3 + len(H) * len(G) * (1 + len(H.domain) // 16) // 10, "combining two classes")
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


def intervals(n: int) -> Class:
    _charge(n * n // 2, n, f"the intervals of {n} points")
    return Class.from_masks(numbered(n), (2**b - 2**a for b in range(n + 1) for a in range(b + 1)))
