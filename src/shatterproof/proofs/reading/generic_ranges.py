"""Declarations with sort variables, such as `W: Weighted[T]`, which only proofs can have."""

import ast
from typing import Any

from shatterproof.core.terms import Term, Var
from shatterproof.language.statements import Clause
from shatterproof.operators.primitives import domain_of
from shatterproof.proofs.trusted import kernel
from shatterproof.proofs.trusted.generic import AnyCollection, AnySequence, AnySet, SortVariable
from shatterproof.proofs.trusted.normal import normal
from shatterproof.proofs.trusted.schemas import instance
from shatterproof.sorts import (
    BOOL,
    INT,
    KINDS,
    REAL,
    Range,
    Sort,
    Variable,
    with_points,
)
from shatterproof.values.errors import OutOfReach

_SIMPLE = {"Real": REAL, "Int": INT, "Bool": BOOL}
_LABELLED = KINDS["Tuple"].of(INT, INT)  # a Nat here would be a hypothesis that no one checks
_GENERIC = {
    "T": SortVariable("AnyT"),
    "U": SortVariable("AnyU"),
    "V": SortVariable("AnyV"),
    "Labelled": _LABELLED,
}
_COLLECTIONS = {
    "Weighted": (AnyCollection, "Weighted"),
    "Collection": (AnyCollection, "Unweighted"),
    "Distinct": (AnyCollection, "Distinct"),
    "SetLike": (AnySet, "SetLike"),
    "Sequence": (AnySequence, "Sequence"),
}
_STRUCTURES = ("Sample", "Dist", "Class", "Function", "Functions")


class Generic(Range):
    """All the values of a sort, on any domain. No search can list them."""

    @property
    def has_points(self) -> bool:
        return False

    def condition(self, v: str) -> str:
        return "True"

    def draw(self, drawer: object) -> Any:
        return self.values()

    def values(self, *_: Any) -> Any:
        raise OutOfReach(f"{self.name} stands for many sorts, and cannot be searched")


def generic_range(node: ast.expr) -> Range | None:
    """The range that a declaration names, if a claim could not declare it."""
    is_generic = any(
        getattr(part, "id", "") in (*_GENERIC, *_COLLECTIONS)
        or (isinstance(part, ast.Subscript) and getattr(part.value, "id", "") in _STRUCTURES)
        for part in ast.walk(node)
    ) or ast.unparse(node).startswith(("Map[Set[", "Map[("))
    sort = _sort(node) if is_generic else None
    return Generic(ast.unparse(node), sort, _noun(sort)) if sort else None


def _noun(sort: Sort) -> str:
    nouns = {"Map": "function", "Dist": "distribution", "Functions": "set of functions"}
    plain = "collection" if isinstance(sort, AnyCollection) else sort.kind.lower()
    return "value" if sort.is_variable else nouns.get(sort.kind, plain)


def _sort(node: ast.expr) -> Sort | None:
    match node:
        case ast.Name(id=name):
            return (_SIMPLE | _GENERIC).get(name)
        case ast.Subscript(value=ast.Name(id="Map"), slice=ast.Tuple(elts=[_, _] as written)):
            kind = "Map"
        case ast.Subscript(value=ast.Name(id=kind), slice=inside) if kind != "Map":
            written = [inside]
        case ast.Tuple(elts=written):
            kind = "Tuple"
        case _:
            return None
    parts = tuple(sort for part in written if (sort := _sort(part)))
    if len(parts) < len(written):
        return None
    if kind in _COLLECTIONS:
        sort_type, own_kind = _COLLECTIONS[kind]
        return sort_type(own_kind, parts)
    return KINDS[kind].of(*parts) if kind in ("Map", "Tuple", "Set", "List", *_STRUCTURES) else None


def over_labelled_points(clause: Clause) -> Clause | None:
    """Restate the clause for labelled points, on the domain of its first class or the like.

    Return None if it has no such variable, or already has pairs.
    """
    variables = tuple(
        Variable(v.name, Generic(str(sort), sort))
        if (sort := with_points(v.sort, _LABELLED)) != v.sort
        else v
        for v in clause.variables
    )
    names: dict[str, Term] = {v.name: Var(v.sort, v.name) for v in variables}
    home = next((x for x in names.values() if x.sort.has_domain), None)
    if home is None or any(v.sort.mentions("Tuple") for v in clause.variables):
        return None
    names[kernel.X.name] = domain_of(home)
    ranges = [kernel.in_range(v) for v in clause.variables if v.range.has_points]
    is_inhabited = instance("len(X) >= 1", {"X": kernel.X})
    *premises, conclusion = (normal(term, names) for term in (is_inhabited, *ranges, *clause.terms))
    return Clause(variables, tuple(premises), conclusion)
