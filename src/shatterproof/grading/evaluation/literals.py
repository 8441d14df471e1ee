"""From the literals that a student wrote to values of the sorts that were asked for."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle
from typing import Any

from shatterproof.core.operator import describe
from shatterproof.core.terms import Term
from shatterproof.engines.evidence import Case
from shatterproof.grading.evaluation.expressions import Context, WrongSort, shown
from shatterproof.language.given_values import shared_domain
from shatterproof.operators.primitives import convert
from shatterproof.sorts import LABELLED, RANGES, Sort, Variable, join
from shatterproof.values.domain import Domain, labelled_domain, spanning
from shatterproof.values.errors import InputError, OutOfReach
from shatterproof.values.maps import Map
from shatterproof.values.structures import SetStructure, Structure
from shatterproof.values.work import metered

MAX_CELLS = 100_000

_EXAMPLES = {
    "Class": "a set of sets of points, as in {{1, 2}, {3}}",
    "Functions": "one row of values from 0 to 1 for each function, as in [[0, 1/2], [1, 1]]",
    "SignedFunctions": "one row of values for each function, as in [[-1, 1/2], [1, 1]]",
    "Function": "a row of values from 0 to 1, as in [0, 1/2]",
    "Dist": "a list of masses, as in [1/4, 3/4]",
    "LabelledDist": "masses of (point, label), as in {(1, 0): 1/4, (2, 1): 3/4}",
    "Sample": "a non-empty list of points, as in [1, 3, 3]",
    "LabelledSample": "a non-empty list of (point, label), as in [(1, 0), (3, 1)]",
    "Subset": "a set of points in braces",
    "Hypothesis": "the set of points that it labels 1, in braces",
    "Point": "a point",
    "Nat": "a whole number from 0",
    "Real": "an exact number",
    "Unit": "a number strictly between 0 and 1",
    "Probability": "a number from 0 to 1",
    "Int": "a whole number",
    "Bool": "True or False",
}
_OF_KIND = {
    "List": "its entries in square brackets",
    "Set": "its members in braces",
    "Tuple": "its parts in round brackets",
    "Map": "a table such as {1: 5, 2: 7}, or Map({1: 5}, 0) with 0 at every other argument",
}


def example(v: Variable) -> str:
    """How a student writes a value for the variable."""
    return _EXAMPLES.get(v.range.name) or f"a {v.range}: {_OF_KIND.get(v.sort.kind, 'a literal')}"


def _needed(v: Variable, found: str) -> str:
    return f"{v.name} must be {example(v)}, but {found}"


def value_of(v: Variable, term: Term, context: Context, domain: Domain | None = None) -> Any:
    term, kind = convert(term, v.sort.kind), v.sort.kind
    fits = term.sort.kind == kind or (kind, term.sort.kind) == ("Set", "List")
    if _is_nested(v):
        fits = join(term.sort, v.sort) == v.sort
    if not (fits or (term.sort.is_number and v.sort.is_number) or kind == "Point"):
        advice = '. For rows of labels, write Class(["01", "10"])' if kind == "Class" else ""
        raise WrongSort(_needed(v, describe(term)) + advice)
    with metered(context.steps // 10):
        value = context.value(term, domain=domain)
    if isinstance(value, Structure):
        rows = len(value) if isinstance(value, SetStructure) else 1
        if rows * len(value.domain) > MAX_CELLS:
            raise OutOfReach(f"as a table, {v.name} has more than {MAX_CELLS:,} entries")
    if not v.range.contains(value):
        raise InputError(_needed(v, f"it is {shown(value)}"))
    return frozenset(value) if kind == "Set" else value


def case_of(
    variables: Sequence[Variable], terms: Mapping[str, Term], context: Context, fixed: Domain | None
) -> Case:
    """Values on one domain: the fixed one, or else the least that holds all their points."""
    values = {v.name: value_of(v, terms[v.name], context, fixed) for v in variables}
    placed = [v for v in variables if v.range.has_points and not _is_nested(v)]
    nested = [v for v in variables if v.range.has_points and _is_nested(v)]
    if not (placed or nested):
        return Case(values)
    homes = [_points(v, values[v.name]) for v in placed]
    homes += [home for v in nested for home in _homes(v.sort, values[v.name])]
    points = frozenset().union(*homes)
    own = (home for home in homes if isinstance(home, Domain) and home == points)
    domain = fixed or next(own, None) or spanning(points)
    for v in placed:
        value = value_of(v, terms[v.name], context, domain)
        if isinstance(value, Structure):
            home = labelled_domain(domain) if v.sort.parts == (LABELLED,) else domain
            if value.domain != home:
                raise InputError(
                    f"all values must live on the same points, {home}, but {v.name} lives on "
                    f"{value.domain}"
                )
            value = value.over(home)
        else:
            domain.mask(_points(v, value))  # rejects a stray point
        values[v.name] = value
    for v in nested:
        if not v.range.contains(values[v.name], domain):
            raise InputError(
                f"all values must live on the same points, {domain}, and {v.name} does not"
            )
    return Case(values, domain)


def _is_nested(v: Variable) -> bool:
    return v.range.name not in RANGES


def _homes(sort: Sort, value: Any) -> Iterator[frozenset[Any]]:
    """The points that each part of a nested value needs."""
    if isinstance(value, Structure):
        yield shared_domain({"": value}) or value.domain
    elif sort.kind == "Point":
        yield frozenset([value])
    elif isinstance(value, Map):
        for part, inside in zip(sort.parts, (value.table, value.values), strict=True):
            yield from (home for x in inside for home in _homes(part, x))
    elif isinstance(value, tuple | frozenset):
        parts = zip(cycle(sort.parts), value, strict=False)
        yield from (home for part, x in parts for home in _homes(part, x))


def _points(v: Variable, value: Any) -> frozenset[Any]:
    if not isinstance(value, Structure):
        return frozenset([value]) if v.sort.kind == "Point" else frozenset(value)
    if v.sort.parts != (LABELLED,):
        return value.domain
    if not all(isinstance(z, tuple) and z[1:] in ((0,), (1,)) for z in value.domain):
        raise WrongSort(_needed(v, f"it is {shown(value)}"))
    return frozenset(x for x, _ in value.domain)
