"""Sets and domains."""

from collections.abc import Set
from functools import lru_cache
from itertools import combinations
from typing import Any

from shatterproof.language.python_names import Collection, Nat, Structure, Subset
from shatterproof.language.quantities import primitive
from shatterproof.notation.formulas import (
    Formula,
    bars,
    letter,
    subscripted,
)
from shatterproof.operators.primitives import DOMAIN
from shatterproof.smt import formulas as sym
from shatterproof.smt import structures
from shatterproof.sorts import LABELLED, of
from shatterproof.values.domain import Domain, as_domain, labelled_domain, ordered
from shatterproof.values.work import hold, spend

_CACHED_POINTS = 10


def _points(H: Formula) -> Formula | None:
    return (X := subscripted(letter("𝒳"), H)) and bars(X)


def _unknown_subsets(require: sym.Require, A: Any) -> Any:
    found: list[tuple[frozenset[Any], Any]] = [(frozenset(), True)]
    for x, condition in structures.guards(A).items():
        if structures.is_symbolic(x):
            raise sym.Unsupported("the subsets of a set of unknowns")
        found += [(B | {x}, sym.both(c, condition)) for B, c in found]
    return structures.gather(found)


@primitive(
    template=r"\left| #1 \right|",
    encoding=lambda require, A: structures.size(A),
    notation=bars,
    is_familiar=True,
)
def size(A: Collection) -> Nat:
    """The number of members of a class, set, list or sample; the same as len.

    >>> size(intervals(3))
    7
    """
    return len(A)


@primitive(same_as=DOMAIN, notation=DOMAIN.notation)
def domain(H: Structure) -> Subset:
    """The set of points that a class, function, distribution or sample lives on.

    >>> sorted(domain(intervals(3)))
    [1, 2, 3]
    """
    return H.domain  # type: ignore[no-any-return]


@primitive(encoding=lambda require, H: len(H.domain), defined="True", notation=_points)
def points(H: Structure) -> Nat:
    """The number of points in the domain.

    >>> points(intervals(5))
    5
    """
    return len(H.domain)


@primitive(encoding=_unknown_subsets, defined="True", is_familiar=True)
def subsets(A: Subset) -> Set[Subset]:
    """All subsets of A.

    >>> sorted(sorted(A) for A in subsets({1, 2}))
    [[], [1], [1, 2], [2]]
    """
    listed = tuple(ordered(A))
    if len(A) <= _CACHED_POINTS:
        spend(1 + 2 ** len(A) // 4)
        return _remembered_subsets(listed)
    spend(len(A) * 2 ** min(len(A), 200), f"listing the subsets of {len(A)} points", "the points")
    hold(2 ** len(A))
    return _subsets(listed)


def _subsets(listed: tuple[object, ...]) -> Domain:
    sizes = range(len(listed) + 1)
    return Domain(frozenset(T) for k in sizes for T in combinations(listed, k))  # smallest first


_remembered_subsets = lru_cache(maxsize=512)(_subsets)


@primitive(result=of("Set", LABELLED), defined="True")
def labelled(A: Subset) -> Subset:
    """The pairs (x, 0) and (x, 1) for x in A.

    >>> sorted(labelled({1, 2}))
    [(1, 0), (1, 1), (2, 0), (2, 1)]
    """
    spend(len(A))
    return labelled_domain(as_domain(A))
