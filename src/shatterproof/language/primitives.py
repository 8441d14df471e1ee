"""The few functions that belong to the language itself: len, range, domain and the literals."""

from collections.abc import Callable, Sequence
from typing import Any

from shatterproof.language.definitions import Definition, Parameter
from shatterproof.language.sorts import INT, NAT, SOME_POINT, TEXT, Sort, of
from shatterproof.values.domain import Domain, labelled_domain, spanning
from shatterproof.values.structures import Class, Dist, Function, Functions, Listing, Sample
from shatterproof.values.work import hold, spend

COLLECTION, STRUCTURE = Sort("Collection"), Sort("Structure")


def _range(start: int, stop: int) -> Listing:
    length = max(0, stop - start)
    spend(length, "a range this long")
    hold(length)
    return Listing(range(start, stop))


LEN = Definition(
    "len", "The number of members.", (Parameter("A", COLLECTION, "Collection"),), NAT, run=len
)
DOMAIN = Definition(
    "domain",
    "The set of points that a class, function, distribution or sample lives on.",
    (Parameter("H", STRUCTURE, "Structure"),),
    of("Set"),
    run=lambda H: H.domain,
)
RANGE = Definition(
    "range",
    "The list 0, 1, ..., stop - 1; range(start, stop) begins at start.",
    (Parameter("stop", INT, "Int"),),
    of("List", NAT),
    run=lambda stop: _range(0, stop),
    overloads=[
        Definition(
            "range",
            "",
            (Parameter("start", NAT, "Nat"), Parameter("stop", INT, "Int")),
            of("List", NAT),
            run=_range,
        )
    ],
)


def _is_row(sort: Sort) -> bool:
    return sort.kind == "Function" or (sort.kind == "List" and sort.parts[0].is_number)


def _can_build(kind: str, content: Sort) -> bool:
    member = content.member
    if kind in ("Function", "Dist"):
        return _is_row(content)
    if kind == "Sample":
        return content.kind in ("List", "Sample")
    if member is None or content.kind in ("Dist", "Sample"):
        return False
    as_sets = member.kind == "Set" and "Class" in (kind, content.kind)
    return as_sets or _is_row(member) or member == TEXT


def _points_of(content: Sort) -> Sort:
    """The innermost point sort, where the content has one."""
    if content.kind in ("Point", "Tuple"):
        return SOME_POINT if content == TEXT else content
    return _points_of(content.parts[0]) if content.parts else SOME_POINT


def _rule(kind: str, *, implicit: bool) -> Callable[[Sequence[Sort]], Sort | None]:
    def rule(sorts: Sequence[Sort]) -> Sort | None:
        if len(sorts) not in (1, 2) or not _can_build(kind, sorts[0]):
            return None
        if implicit or len(sorts) == 1:
            return of(kind, _points_of(sorts[0]))
        if sorts[1].kind in ("Set", "List"):
            return of(kind, SOME_POINT if (x := sorts[1].parts[0]).is_number or x == TEXT else x)
        return of(kind, SOME_POINT) if sorts[1] == NAT else None

    return rule


def _builder(structure: type) -> Callable[..., Any]:
    def build(content: Any, points: Any = None) -> Any:
        if isinstance(points, int):
            spend(min(abs(points), 10**6))
        rows = 1 if isinstance(content, Function) else len(content)
        width = len(content.domain) if isinstance(content, Class) else 0
        hold(rows * width // 3)
        value = structure(content, points)
        spend(5 + rows * len(value.domain) // 2)
        return value

    return build


def _around(points: frozenset[Any], nearby: Domain | None) -> Domain | None:
    """The nearby domain, with labels or without, if it holds the points."""
    if nearby is None or points <= nearby:
        return nearby
    return labelled_domain(nearby) if points <= labelled_domain(nearby) else None


def _converter(structure: type) -> Callable[..., Any]:
    """A bare literal lives on the domain nearby, if it fits there."""
    build = _builder(structure)

    def convert(content: Any, nearby: Domain | None = None) -> Any:
        if isinstance(content, Function) and structure is Dist:  # unlisted points have mass 0
            masses = dict(zip(content.domain.points, content.values, strict=True))
            return Dist(masses, _around(content.domain, nearby) or content.domain)
        if structure is Sample:
            return build(content, _around(frozenset(content), nearby))
        if nearby is None or isinstance(content, Class | Function) or not content:
            return build(content)
        first = content if structure in (Dist, Function) else next(iter(content))
        if isinstance(first, frozenset):
            return build(content, spanning(frozenset().union(*content), nearby))
        fits = not isinstance(first, Function) and len(first) == len(nearby)
        return build(content, nearby if fits else None)

    return convert


_EXAMPLES: dict[type, str] = {
    Class: 'Class(["110", "001"]), Class([[1, 1, 0], [0, 0, 1]]) or Class([{1, 2}, {3}], 3)',
    Functions: "Functions([[0, 1/2], [1, 1]])",
    Function: "Function([0, 1/2]) or {x: 1 - f(x) for x in domain(f)}",
    Dist: 'Dist([1/2, 1/2]) or Dist({"heads": 0.3, "tails": 0.7})',
    Sample: "Sample([1, 3, 3], 4), on 4 points",
}


def _literal(structure: type, *, implicit: bool) -> Definition:
    kind = structure.__name__
    return Definition(
        kind,
        f"A literal, as in {_EXAMPLES[structure]}.",
        (Parameter("content", COLLECTION, "Collection"), Parameter("points", NAT, "Nat or list")),
        of(kind),
        run=_converter(structure) if implicit else _builder(structure),
        rule=_rule(kind, implicit=implicit),
        implicit=implicit,
    )


LITERALS = {structure: _literal(structure, implicit=False) for structure in _EXAMPLES}
CONVERSIONS = {structure.__name__: _literal(structure, implicit=True) for structure in _EXAMPLES}
BUILTINS = {"len": LEN, "range": RANGE}
