"""Find which cases a clause cannot tell apart. When in doubt, each test assumes that it can."""

from collections.abc import Callable

from shatterproof.core.definitions import Definition
from shatterproof.core.terms import App, Call, Const, Term, Var
from shatterproof.language.statements import Clause
from shatterproof.operators.primitives import CONVERSIONS, DOMAIN, LEN, LITERALS, RANGE
from shatterproof.sorts import Sort
from shatterproof.vocabulary.distributions import samples
from shatterproof.vocabulary.sets import points, size, subsets
from shatterproof.vocabulary.shattering import growth, shattered_count, vc

_Open = frozenset[Definition]  # the definitions being read, so that recursion ends

_PROFILE = {LEN, size, points, vc, growth, shattered_count}
_NAME_INDEPENDENT = {LEN, DOMAIN, size, points, subsets, samples}
_BUILDERS = {*LITERALS.values(), *CONVERSIONS.values()}


def sees_only_profile(clause: Clause, H: str) -> bool:
    """Whether the clause reads only H's growth function and how many sets it shatters."""
    return used_only_by(clause, H, lambda term, i: term.operator in _PROFILE)


def used_only_by(clause: Clause, name: str, allows: Callable[[App, int], bool]) -> bool:
    """Whether the variable occurs only as an argument i that `allows`, in definitions too."""

    def inside(term: Term, name: str, reading: _Open) -> bool:
        if name not in term.free or isinstance(term, Var):
            return name not in term.free
        return all(at(term, i, name, reading) for i in range(len(term.children)))

    def at(term: Term, i: int, name: str, reading: _Open) -> bool:
        child = term.children[i]
        if not (isinstance(term, App) and isinstance(child, Var) and child.name == name):
            return inside(child, name, reading)
        if allows(term, i):
            return True
        # A fast path is given the value itself, and so only a plain body is looked into.
        if not isinstance(term, Call) or (d := term.definition) in reading or d.body is None:
            return False
        return (d.run is None or child.sort.has_domain) and inside(
            d.body, d.names[i], reading | {d}
        )

    return all(inside(term, name, frozenset()) for term in clause.terms)


def ignores_names(clause: Clause) -> bool:
    """Whether permuting the points, in all variables at once, leaves the clause's truth alone."""
    return all(_is_permutation_invariant(term, frozenset()) for term in clause.terms)


def _has_points(sort: Sort) -> bool:
    return (sort.kind == "Point" and sort.domain != "") or any(map(_has_points, sort.parts))


def _is_permutation_invariant(term: Term, reading: _Open) -> bool:
    """Return whether the term never names, orders or adds points, or finds one by position."""
    if not all(_is_permutation_invariant(child, reading) for child in term.children):
        return False
    pointed = [_has_points(child.sort) for child in term.children]
    match term:
        case Const():
            return not term.sort.parts and term.sort.kind != "Point"
        case Call(definition=d):
            if not any(pointed):  # a function of numbers, if no structure comes out of it
                return d.name == RANGE.name or not term.sort.parts
            if d in _NAME_INDEPENDENT:
                return d is samples or all(pointed)
            if d in _BUILDERS:
                return all(pointed) and _is_given_its_domain(term)
            expected = [_has_points(p.sort) for p in d.parameters]
            if pointed != expected or d.body is None:
                return False
            return d in reading or _is_permutation_invariant(d.body, reading | {d})
        case App():
            return term.operator.ignores_names(term, pointed)
    return True


def _is_given_its_domain(literal: Call) -> bool:
    """Return whether a literal is given its domain.

    Without one its domain is 1..n for the largest point n that it mentions, which depends on the
    points' names.
    """
    content, *home = literal.args
    if not home:
        return content.sort.has_domain or content.sort.mentions("Function")
    whole = isinstance(home[0], Var) or all(isinstance(x, Var) for x in home[0].children)
    return whole or not literal.definition.implicit
