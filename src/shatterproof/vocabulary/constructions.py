"""New classes from old, and the classes that have names."""

from shatterproof.fast import constructions as fast
from shatterproof.language.python_names import Nat
from shatterproof.language.quantities import builtin
from shatterproof.values.structures import Class
from shatterproof.vocabulary.sets import domain, subsets


@builtin(run=fast.unions)
def unions(H: Class, G: Class) -> Class:
    """Every union of a member of H and a member of G."""
    return Class({h | g for h in H for g in G}, domain(H))


@builtin(run=fast.intersections)
def intersections(H: Class, G: Class) -> Class:
    """Every intersection of a member of H and a member of G."""
    return Class({h & g for h in H for g in G}, domain(H))


@builtin(run=fast.complement)
def complement(H: Class) -> Class:
    """Every member of H with its labels reversed."""
    return Class({domain(H) - h for h in H}, domain(H))


@builtin(new_domain=True)
def dual(H: Class) -> Class:
    """The transposed class: its points are H's members, and each old point picks those with it."""
    return Class({frozenset(h for h in H if x in h) for x in domain(H)}, set(H))


@builtin(run=fast.product, new_domain=True)
def product(H: Class, G: Class) -> Class:
    """A member of H beside a member of G, on two separate copies of the points."""
    left = {(1, x) for x in domain(H)}
    right = {(2, x) for x in domain(G)}
    return Class(
        {frozenset((1, x) for x in h) | {(2, x) for x in g} for h in H for g in G}, left | right
    )


@builtin(run=fast.cube)
def cube(n: Nat) -> Class:
    """All subsets of 1..n."""
    return Class(subsets(set(range(1, n + 1))), n)


@builtin(run=fast.small_sets)
def small_sets(n: Nat, d: Nat) -> Class:
    """The subsets of 1..n with at most d members, which attain Sauer's bound."""
    return Class({h for h in cube(n) if len(h) <= d}, n)


@builtin()
def singletons(n: Nat) -> Class:
    """The sets of one of the points 1..n."""
    return Class([{x} for x in range(1, n + 1)], n)


@builtin(run=fast.thresholds)
def thresholds(n: Nat) -> Class:
    """The sets {x <= t} of the points 1..n, the empty one included."""
    return Class([set(range(1, t + 1)) for t in range(n + 1)], n)


@builtin(run=fast.intervals)
def intervals(n: Nat) -> Class:
    """The runs of consecutive points of 1..n, the empty one included."""
    return Class([set(range(a + 1, b + 1)) for b in range(n + 1) for a in range(b + 1)], n)


@builtin()
def signed_intervals(n: Nat) -> Class:
    """The intervals of 1..n and their complements."""
    return intervals(n) | complement(intervals(n))


@builtin()
def interval_unions(n: Nat, k: Nat) -> Class:
    """The unions of at most k intervals of 1..n."""
    if k == 0:
        return small_sets(n, 0)
    return unions(intervals(n), interval_unions(n, k - 1))


@builtin()
def rectangles(side: Nat) -> Class:
    """The axis-parallel rectangles of a square grid, whose points are pairs (x, y)."""
    line = range(1, side + 1)
    return Class(
        [{(x, y) for x in I for y in J} for I in intervals(side) for J in intervals(side)],
        {(x, y) for x in line for y in line},
    )
