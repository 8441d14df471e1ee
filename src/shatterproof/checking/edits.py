"""Small changes to a term. Mutation uses them to break a claim, and repair to mend one."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache

from shatterproof.language import build
from shatterproof.language.build import SortError, constant, operation
from shatterproof.language.definitions import Definition
from shatterproof.language.terms import Call, Const, Fold, Op, Term, walk
from shatterproof.values.numbers import exact
from shatterproof.values.spelling import spell
from shatterproof.vocabulary import NAMESPACE

Edit = Callable[[Term], Iterator[Term]]  # the replacements for one subterm
OTHER_STRICTNESS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_OPPOSITE = {"min": "max", "max": "min", "all": "any", "any": "all", "E": "max"}
_CONFUSIONS = (("vc", "ldim"), ("floor", "ceil"), ("ln", "log2"), ("unions", "intersections"))


def everywhere(edit: Edit, term: Term) -> Iterator[tuple[Term, Term, Term]]:
    """Each way to make one edit: the new term, the part that went, and the part that came."""
    for new in edit(term):
        yield new, term, new
    for i, child in enumerate(term.children):
        for edited, old, new in everywhere(edit, child):
            try:
                children = (*term.children[:i], edited, *term.children[i + 1 :])
                yield _rebuilt(term, children), old, new
            except SortError:
                continue


def _rebuilt(term: Term, children: tuple[Term, ...]) -> Term:
    """With the sorts worked out again, since m - 1 is no Nat."""
    if isinstance(term, Op) and term.op != "mass":
        return operation(term.op, *children)
    edited = term.with_children(children)
    if isinstance(edited, Fold):
        return build.fold(edited.kind, edited.body, edited.binders)
    return build.call(edited.definition, children) if isinstance(edited, Call) else edited


def number(q: int | Fraction) -> Const:
    return constant(
        exact(q), f"{float(q):g}" if 1000 % q.denominator == 0 and q < 1000 else spell(q)
    )


def shifted(term: Term, by: int) -> Term:
    if isinstance(term, Const) and not term.name:
        return constant(term.value + by)
    return operation("+" if by > 0 else "-", term, constant(abs(by)))


def strictness(term: Term) -> Iterator[Term]:
    if isinstance(term, Op) and term.op in OTHER_STRICTNESS:
        yield replace(term, op=OTHER_STRICTNESS[term.op])


def opposite(term: Term) -> Iterator[Term]:
    if isinstance(term, Fold) and term.kind in _OPPOSITE:
        yield replace(term, kind=_OPPOSITE[term.kind])


def confusion(term: Term) -> Iterator[Term]:
    """One quantity taken for another that is like it."""
    for pair in _CONFUSIONS:
        for ours, other in (pair, pair[::-1]):
            if isinstance(term, Call) and term.definition is NAMESPACE[ours]:
                yield replace(term, definition=NAMESPACE[other])


def exponent_scaled(factor: Fraction, term: Term) -> Iterator[Term]:
    """A steeper exponential."""
    is_exp = isinstance(term, Call) and term.definition is NAMESPACE["exp"]
    is_power = isinstance(term, Op) and term.op == "**" and term.args[1].sort.kind == "Real"
    if (is_exp or is_power) and term.children[-1].free:
        steeper = operation("*", number(factor), term.children[-1])
        yield _rebuilt(term, (*term.children[:-1], steeper))


def off_by_one(term: Term) -> Iterator[Term]:
    """A whole constant, or a whole argument of a function, one more or one less."""
    if not isinstance(term, Op | Call):
        return
    for i, arg in enumerate(term.args):
        whole = arg.sort.kind in ("Nat", "Int")
        counts = isinstance(term, Call) and (whole or arg.sort.kind == "Point")
        if counts or (whole and isinstance(arg, Const)):
            for by in (-1, 1):
                try:
                    yield _rebuilt(term, (*term.args[:i], shifted(arg, by), *term.args[i + 1 :]))
                except SortError:
                    continue


def without_abs(term: Term) -> Iterator[Term]:
    if isinstance(term, Op) and term.op == "abs":
        yield term.args[0]
    if isinstance(term, Call):
        yield from (replace(term, definition=b) for a, b in _abs_pairs() if a is term.definition)


def with_abs(term: Term) -> Iterator[Term]:
    if isinstance(term, Call):
        yield from (replace(term, definition=a) for a, b in _abs_pairs() if b is term.definition)


@cache
def _abs_pairs() -> list[tuple[Definition, Definition]]:
    """The definitions of the vocabulary that differ by one absolute value: with it, and without."""

    def bare(term: Term) -> Iterator[Term]:
        return iter(term.args if isinstance(term, Op) and term.op == "abs" else ())

    bodies = {d.body: d for d in NAMESPACE.values() if isinstance(d, Definition) and d.body}
    return [
        (d, bodies[edited])
        for body, d in bodies.items()
        if any(any(bare(part)) for part in walk(body))
        for edited, _, _ in everywhere(bare, body)
        if edited in bodies
    ]
