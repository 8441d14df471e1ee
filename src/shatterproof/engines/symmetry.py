"""Which cases a clause cannot tell apart. In doubt, both tests say that it can."""

from shatterproof.language.definitions import Definition
from shatterproof.language.primitives import CONVERSIONS, DOMAIN, LEN, LITERALS, RANGE
from shatterproof.language.sorts import Sort
from shatterproof.language.statements import Clause
from shatterproof.language.terms import Call, Const, Fold, Op, Term, Var
from shatterproof.vocabulary.distributions import samples
from shatterproof.vocabulary.sets import points, size, subsets
from shatterproof.vocabulary.shattering import growth, shattered_count, vc

_Open = frozenset[Definition]  # the definitions being read, so that recursion ends

_PROFILE = {LEN, size, points, vc, growth, shattered_count}
_BLIND = {LEN, DOMAIN, size, points, subsets, samples}
_BUILDERS = {*LITERALS.values(), *CONVERSIONS.values()}


def sees_only_profile(clause: Clause, H: str) -> bool:
    """Whether the clause reads only H's growth function and how many sets it shatters."""
    return all(_through_profile(term, H, frozenset()) for term in clause.terms)


def _through_profile(term: Term, H: str, reading: _Open) -> bool:
    if H not in term.free:
        return True
    if isinstance(term, Var):
        return False
    for i, child in enumerate(term.children):
        if isinstance(term, Call) and isinstance(child, Var) and child.name == H:
            d = term.definition
            if d not in _PROFILE and not (
                d not in reading and d.body and _through_profile(d.body, d.names[i], reading | {d})
            ):
                return False
        elif not _through_profile(child, H, reading):
            return False
    return True


def ignores_names(clause: Clause) -> bool:
    """Whether permuting the points, in all variables at once, leaves the clause's truth alone."""
    return all(_anonymous(term, frozenset()) for term in clause.terms)


def _has_points(sort: Sort) -> bool:
    return (sort.kind == "Point" and sort.domain != "") or any(map(_has_points, sort.parts))


def _anonymous(term: Term, reading: _Open) -> bool:
    """No point is named, ordered, counted with, or looked up by position."""
    if not all(_anonymous(child, reading) for child in term.children):
        return False
    pointed = [_has_points(child.sort) for child in term.children]
    match term:
        case Const():
            return not term.sort.parts and term.sort.kind != "Point"
        case Fold():
            bare_point = term.body.sort.kind == "Point"
            return term.kind == "set" or not (bare_point or term.kind in ("list", "table"))
        case Op(op="list" | "set" | "table" | "tuple" | "index" | "slice"):
            return False
        case Op(op=op, args=args) if any(pointed):
            ordered = args[0].sort.kind == "Point" and op not in ("==", "!=", "in")
            return all(pointed[op == "if" :]) and not ordered
        case Call(definition=d, args=args):
            if not any(pointed):  # a function of numbers, if no structure comes out of it
                return d.name == RANGE.name or not term.sort.parts
            if d in _BLIND:
                return d is samples or all(pointed)
            if d in _BUILDERS:
                return all(pointed) and _is_given_its_domain(term)
            expected = [_has_points(p.sort) for p in d.parameters]
            if pointed != expected or d.body is None:
                return False
            return d in reading or _anonymous(d.body, reading | {d})
    return True


def _is_given_its_domain(literal: Call) -> bool:
    """Otherwise it lives on 1..n for the largest n that it mentions, and so reads names."""
    content, *home = literal.args
    if not home:
        return content.sort.has_domain or content.sort.mentions("Function")
    whole = isinstance(home[0], Var) or all(isinstance(x, Var) for x in home[0].children)
    return whole or not literal.definition.implicit
