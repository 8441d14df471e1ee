"""Sort variables and function variables, which let one lemma serve every sum and every mean.

In a lemma's header, T and U stand for any sorts, and `COLLECTIONS` for any collection of some kind.
No axiom says more of these than it does of every sort that they stand for, so a lemma about them
holds for each such sort.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import cache

from shatterproof.core.terms import Lambda, Term
from shatterproof.operators.primitives import is_range
from shatterproof.sorts import KINDS, NAT, POINT, REAL, Sort, Variable


class SortVariable(Sort):
    is_variable = True

    def __str__(self) -> str:
        return self.kind.removeprefix("Any")


class AnyCollection(Sort):
    @property
    def member(self) -> Sort:
        return self.parts[0]


class AnySet(AnyCollection):
    is_set = True


class AnySequence(AnyCollection):
    is_sequence = True


def is_samples(term: Term) -> bool:
    return term.sort.kind == "Dist" and term.sort.parts[0].kind == "Sample"


def is_distinct(term: Term) -> bool:
    return term.sort.is_set or term.sort.kind == "Distinct" or is_range(term)


# The collections that each kind stands for.
COLLECTIONS: dict[str, Callable[[Term], bool]] = {
    "Weighted": lambda term: True,
    "Unweighted": lambda term: term.sort.kind not in ("Dist", "Weighted"),
    "Distinct": is_distinct,
    "SetLike": lambda term: term.sort.is_set,
    "Sequence": lambda term: term.sort.is_sequence,
}


def fit(variables: Iterable[Variable], values: Mapping[str, Term]) -> bool:
    """Whether the values have the variables' sorts, with one sort for each sort variable."""
    chosen: dict[Sort, Sort] = {}

    def same(declared: Sort, actual: Sort) -> bool:
        if isinstance(declared, SortVariable):
            return erased(chosen.setdefault(declared, actual)) == erased(actual)
        if not declared.parts or declared.kind != actual.kind:
            return erased(declared) == erased(actual)
        same_length = len(declared.parts) == len(actual.parts)
        return same_length and all(map(same, declared.parts, actual.parts))

    def within(declared: Sort, actual: Sort) -> bool:
        return same(declared, actual) or (declared == REAL and erased(actual) == NAT)

    def fits(declared: Sort, value: Term) -> bool:
        if isinstance(value, Lambda):
            sorts = [x.sort for x in value.variables]
            argument = sorts[0] if len(sorts) == 1 else KINDS["Tuple"].of(*sorts)
            is_function = declared.kind == "Map" and same(declared.parts[0], argument)
            return is_function and within(declared.parts[1], value.sort)
        if isinstance(declared, AnyCollection):
            member, is_of_kind = value.sort.member, COLLECTIONS[declared.kind](value)
            return member is not None and is_of_kind and same(declared.member, member)
        return within(declared, value.sort) and not is_samples(value)

    return all(v.name in values and fits(v.sort, values[v.name]) for v in variables)


@cache
def erased(sort: Sort) -> Sort:
    """Return the sort with Nat in place of Int and Point, which proofs do not tell apart."""
    if sort.kind in ("Nat", "Int", "Nothing") or sort == POINT:
        return NAT
    return Sort(sort.kind, tuple(map(erased, sort.parts)), sort.domain)
