"""Shattering, the growth function and the dimensions of a class."""

from shatterproof.fast import littlestone
from shatterproof.fast import shattering as fast
from shatterproof.language.python_names import Nat, Point, Subset
from shatterproof.language.quantities import builtin
from shatterproof.notation.formulas import (
    applied,
    letter,
    subscripted,
    word,
)
from shatterproof.values.structures import Class
from shatterproof.vocabulary import families
from shatterproof.vocabulary.arithmetic import binom
from shatterproof.vocabulary.sets import domain, subsets


@builtin(
    defined="True",
    notation=lambda H, A: subscripted(letter("π"), H, A),
    overloads=[families.traces],
)
def traces(H: Class, A: Subset) -> Class:
    """H restricted to the points of A.

    >>> traces(thresholds(3), {1, 3})
    Class(["00", "10", "11"], [1, 3])
    """
    return Class({h & A for h in H}, A)


@builtin(run=fast.shatters, defined="True", overloads=[families.shatters])
def shatters(H: Class, A: Subset) -> bool:
    """Whether H cuts every subset out of A.

    >>> shatters(intervals(3), {1, 3}), shatters(intervals(3), {1, 2, 3})
    (True, False)
    """
    return all(T in traces(H, A) for T in subsets(A))


@builtin(
    template=r"\operatorname{VCdim}\left( #1 \right)",
    run=fast.vc,
    defined="True",
    notation=lambda H: applied(word("VC"), H),
    overloads=[families.vc],
)
def vc(H: Class) -> Nat:
    """The size of the largest set that H shatters.

    >>> vc(intervals(5))
    2
    """
    return max(len(A) for A in subsets(domain(H)) if shatters(H, A))


@builtin(
    run=fast.growth,
    defined="True",
    notation=lambda H, m: subscripted(letter("π"), H, m),
    overloads=[families.growth],
)
def growth(H: Class, m: Nat) -> Nat:
    """The most traces that H has on a set of at most m points.

    >>> [growth(intervals(4), m) for m in range(5)]
    [1, 2, 4, 7, 11]
    """
    return max(len(traces(H, A)) for A in subsets(domain(H)) if len(A) <= m)


@builtin(run=fast.shattered_count)
def shattered_count(H: Class) -> Nat:
    """How many sets H shatters, the empty set included.

    >>> shattered_count(thresholds(3))
    4
    """
    return len({A for A in subsets(domain(H)) if shatters(H, A)})


@builtin(notation=lambda m, d: applied(word("Φ"), m, d))
def sauer_bound(m: Nat, d: int) -> Nat:
    """The number of subsets of m points that have at most d members.

    >>> sauer_bound(4, 2)
    11
    """
    return sum(binom(m, i) for i in range(d + 1))


@builtin()
def splits(H: Class, x: Point) -> bool:
    """Whether H gives x both labels.

    >>> [splits(Class(["10", "11"]), x) for x in (1, 2)]
    [False, True]
    """
    return any(x in h for h in H) and any(x not in h for h in H)


@builtin(run=littlestone.ldim, defined="True", notation=lambda H: applied(word("Ldim"), H))
def ldim(H: Class) -> Nat:
    """The Littlestone dimension: the depth of the deepest tree that H shatters.

    >>> ldim(thresholds(7)), vc(thresholds(7))
    (3, 1)
    """
    if len(H) == 1:
        return 0
    return 1 + max(
        min(ldim({h for h in H if x in h}), ldim({h for h in H if x not in h}))
        for x in domain(H)
        if splits(H, x)
    )


@builtin()
def teaching_size(H: Class, h: Subset) -> Nat:
    """The fewest points whose labels tell h from every other member of H.

    >>> teaching_size(thresholds(5), {1, 2})
    2
    """
    return min(len(A) for A in subsets(domain(H)) if all(g == h or g & A != h & A for g in H))
