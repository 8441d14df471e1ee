"""New classes from old, and the classes that have names."""

from shatterproof.fast import constructions as fast
from shatterproof.language.python_names import Nat
from shatterproof.language.quantities import builtin
from shatterproof.values.structures import Class
from shatterproof.vocabulary.sets import domain, subsets


@builtin(run=fast.unions)
def unions(H: Class, G: Class) -> Class:
    """Every union of a member of H and a member of G.

    >>> unions(Class(["100"]), Class(["010", "001"]))
    Class(["101", "110"])
    """
    return Class({h | g for h in H for g in G}, domain(H))


@builtin(run=fast.intersections)
def intersections(H: Class, G: Class) -> Class:
    """Every intersection of a member of H and a member of G.

    >>> intersections(Class(["110"]), Class(["100", "011"]))
    Class(["010", "100"])
    """
    return Class({h & g for h in H for g in G}, domain(H))


@builtin(run=fast.complement)
def complement(H: Class) -> Class:
    """Every member of H with its labels reversed.

    >>> complement(Class(["100", "110"]))
    Class(["001", "011"])
    """
    return Class({domain(H) - h for h in H}, domain(H))


@builtin(new_domain=True)
def dual(H: Class) -> Class:
    """The transposed class: its points are H's members, and each old point picks those with it.

    >>> H = Class(["110", "011"])
    >>> points(dual(H)), size(dual(H))
    (2, 3)
    """
    return Class({frozenset(h for h in H if x in h) for x in domain(H)}, set(H))


@builtin(run=fast.product, new_domain=True)
def product(H: Class, G: Class) -> Class:
    """A member of H beside a member of G, on two separate copies of the points.

    >>> vc(product(intervals(3), thresholds(3)))
    3
    """
    left = {(1, x) for x in domain(H)}
    right = {(2, x) for x in domain(G)}
    return Class(
        {frozenset((1, x) for x in h) | {(2, x) for x in g} for h in H for g in G}, left | right
    )


@builtin(run=fast.cube)
def cube(n: Nat) -> Class:
    """All subsets of 1..n.

    >>> cube(2)
    Class(["00", "01", "10", "11"])
    """
    return Class(subsets(set(range(1, n + 1))), n)


@builtin(run=fast.small_sets)
def small_sets(n: Nat, d: Nat) -> Class:
    """The subsets of 1..n with at most d members, which attain Sauer's bound.

    >>> small_sets(3, 1)
    Class(["000", "001", "010", "100"])
    """
    return Class({h for h in cube(n) if len(h) <= d}, n)


@builtin()
def singletons(n: Nat) -> Class:
    """The sets of one of the points 1..n.

    >>> singletons(3)
    Class(["001", "010", "100"])
    """
    return Class([{x} for x in range(1, n + 1)], n)


@builtin(run=fast.thresholds)
def thresholds(n: Nat) -> Class:
    """The sets {x <= t} of the points 1..n, the empty one included.

    >>> thresholds(3)
    Class(["000", "100", "110", "111"])
    """
    return Class([set(range(1, t + 1)) for t in range(n + 1)], n)


@builtin(run=fast.intervals)
def intervals(n: Nat) -> Class:
    """The runs of consecutive points of 1..n, the empty one included.

    >>> intervals(3)
    Class(["000", "001", "010", "011", "100", "110", "111"])
    """
    return Class([set(range(a + 1, b + 1)) for b in range(n + 1) for a in range(b + 1)], n)


@builtin()
def signed_intervals(n: Nat) -> Class:
    """The intervals of 1..n and their complements.

    >>> vc(signed_intervals(5))
    3
    """
    return intervals(n) | complement(intervals(n))


@builtin()
def interval_unions(n: Nat, k: Nat) -> Class:
    """The unions of at most k intervals of 1..n.

    >>> vc(interval_unions(6, 2))
    4
    """
    if k == 0:
        return small_sets(n, 0)
    return unions(intervals(n), interval_unions(n, k - 1))


@builtin()
def rectangles(side: Nat) -> Class:
    """The axis-parallel rectangles of a square grid, whose points are pairs (x, y).

    >>> vc(rectangles(3))
    4
    """
    line = range(1, side + 1)
    return Class(
        [{(x, y) for x in I for y in J} for I in intervals(side) for J in intervals(side)],
        {(x, y) for x in line for y in line},
    )
