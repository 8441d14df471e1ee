"""Checks on the sorts of arguments that many operators share."""

from shatterproof.core.operator import SortError, describe
from shatterproof.core.terms import Term
from shatterproof.operators.primitives import convert
from shatterproof.sorts import BOOL, INT, NAT, NOTHING, TEXT, Sort, join


def is_number(term: Term) -> bool:
    sort = term.sort
    return sort.is_number or sort == NOTHING or (sort.is_point and sort != TEXT)


def number(term: Term, culprit: int | None = None) -> Sort:
    """The term's sort as a number. A point counts as a whole number."""
    if is_number(term):
        return term.sort if term.sort.is_number else NAT if term.sort == NOTHING else INT
    advice = "; write 1 if ... else 0" if term.sort == BOOL else ""
    advice = "; for its size write size(...)" if term.sort.is_set else advice
    raise SortError(f"a number is needed here, but {describe(term)}{advice}", culprit)


def condition(term: Term, culprit: int | None = None) -> Term:
    if term.sort not in (BOOL, NOTHING):
        raise SortError(f"a condition is needed here, but {describe(term)}", culprit)
    return term


def alike(a: Term, b: Term) -> tuple[Term, Term, Sort]:
    """Convert one term to the other's sort if need be, and return both with their common sort."""
    as_a, as_b = convert(b, a.sort.kind, [a]), convert(a, b.sort.kind, [b])
    for left, right in ((a, b), (a, as_a), (as_b, b)):
        if (sort := join(left.sort, right.sort)) is not None:
            return left, right, sort
    is_mixed = a.sort.kind == b.sort.kind and (a.sort.has_domain or a.sort.is_point)
    cause = "two domains are mixed" if is_mixed else "the sorts differ"
    is_counted = any(is_number(x) and y.sort.is_set for x, y in ((a, b), (b, a)))
    advice = "; for the number of members write size(...)" if is_counted else ""
    raise SortError(f"{cause}: {describe(a)} and {describe(b)}{advice}")
