"""A class whose rows list the points of each hypothesis."""

from collections.abc import Collection
from itertools import chain

from shatterproof.files.cells import DataRow, bad_cell, named_domain, point
from shatterproof.files.limits import MAX_MEMBERS, at_most
from shatterproof.files.request import Request, quoted
from shatterproof.values.domain import MAX_POINTS, Domain, Point, as_domain
from shatterproof.values.errors import InputError
from shatterproof.values.structures import Class

_DOMAIN_WORDS = {"domain", "points", "universe", "ground", "omega", "ω", "𝒳", "x", "u"}


def is_domain_name(name: str, names: Collection[str]) -> bool:
    """Whether a set of this name is the domain. X is not if another set is called Y."""
    if len(name) == 1 and name.isascii() and chr(ord(name) + 1) in names:
        return False
    return name.lower().lstrip("\\") in _DOMAIN_WORDS


def occurring(points: Collection[Point]) -> Domain:
    """The domain of a file that declares none: numbers in order, names as they first occur."""
    at_most(MAX_POINTS, len(points), "points")
    if not points:
        raise InputError("no point is named; declare the domain, as in X = {1, 2, 3}")
    return as_domain(sorted(points) if all(type(x) is int for x in points) else list(points))


def class_of_sets(sets: list[DataRow], declared: DataRow | None, request: Request) -> Class:
    if not sets:
        raise InputError("the file lists no hypothesis; write one as h1 = {1, 2}")
    at_most(MAX_MEMBERS, sum(len(h.members) for h in sets), "members of sets")
    points = {name: point(name) for name in dict.fromkeys(chain(*(h.members for h in sets)))}
    for bad in points.keys() & {"", "..."}:
        raise bad_cell(next(h.where for h in sets if bad in h.members), bad, "a point")
    if declared:
        domain = named_domain(declared.members, declared.where)
        points.update(zip(declared.members, domain.points, strict=True))
        for h in sets:
            if stray := [name for name in h.members if points[name] not in domain]:
                raise InputError(
                    f"{h.where}: {quoted(stray[0])} is not in the domain declared on "
                    f"{declared.where}; add it there"
                )
        request.note(f"domain declared on {declared.where}")
    else:
        domain = occurring(points.values())
        request.note("the points are those that occur")
    H = Class([frozenset(map(points.__getitem__, h.members)) for h in sets], domain)
    request.note_repeats(len(sets), len(H))
    return H


def read_sets(sets: list[DataRow], request: Request) -> Class:
    """Read named sets. One may be the domain, and one such as H = {h1, h2} may list the class."""
    request.note("hypotheses as sets of points")
    names = {h.name for h in sets}
    domains = [h for h in sets if is_domain_name(h.name, names)]
    if len(domains) > 1:
        raise InputError(f"{domains[1].where} declares a second domain; keep one")
    declared = domains[0] if domains else None
    sets = [h for h in sets if h is not declared]
    for listing in [h for h in sets if h.name in ("H", "C") and h.members]:
        if set(listing.members) <= names - {"H", "C"}:
            request.note(f"members of the class listed on {listing.where}")
            names = set(listing.members)
            sets = [h for h in sets if h.name in names]
            break
    unnumbered = [h for h in sets if not h.name[-1:].isdigit()]
    if unnumbered and len(sets) > 2 * len(unnumbered) and not request.says("sets"):
        shown = f"{unnumbered[0].name or 'the set'} {{{', '.join(unnumbered[0].members[:20])}}}"
        raise InputError(
            f"{unnumbered[0].where}: {quoted(shown)} is ambiguous among numbered hypotheses: "
            "it may be one more (layout='sets'), or something else (name it X if it is the "
            "domain, or remove it)"
        )
    return class_of_sets(sets, declared, request)
