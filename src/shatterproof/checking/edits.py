"""Small changes to a term. Mutants use them to break a claim, and repairs to correct one."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache

from shatterproof.core.definitions import Definition
from shatterproof.core.operator import SortError
from shatterproof.core.terms import App, Call, Const, Fold, Term, constant, parts, walk
from shatterproof.engines.trials import inequality
from shatterproof.operators import build
from shatterproof.operators.build import operation, rebuilt
from shatterproof.values.numbers import exact
from shatterproof.values.spelling import spell
from shatterproof.vocabulary import NAMESPACE

Edit = Callable[[Term], Iterator[Term]]  # the replacements for one subterm
ScaledEdit = Callable[[Fraction, Term], Iterator[Term]]  # the same, for a given factor
OTHER_STRICTNESS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_OPPOSITE = {"min": "max", "max": "min", "all": "any", "any": "all", "E": "max"}
_SIMILAR_QUANTITIES = (
    ("vc", "ldim"),
    ("floor", "ceil"),
    ("ln", "log2"),
    ("unions", "intersections"),
)


def everywhere(edit: Edit, term: Term) -> Iterator[tuple[Term, Term, Term]]:
    """Apply the edit at each subterm. Yield the new term, the old subterm and its replacement."""
    for new in edit(term):
        yield new, term, new
    for i, child in enumerate(written := parts(term)):
        for edited, old, new in everywhere(edit, child):
            try:
                children = (*written[:i], edited, *written[i + 1 :])
                yield rebuilt(term, children), old, new
            except SortError:
                continue


def number(q: int | Fraction) -> Const:
    return constant(
        exact(q), f"{float(q):g}" if 1000 % q.denominator == 0 and q < 1000 else spell(q)
    )


def shifted(term: Term, by: int) -> Term:
    if isinstance(term, Const) and not term.name:
        return constant(term.value + by)
    return operation("+" if by > 0 else "-", term, constant(abs(by)))


def strictness(term: Term) -> Iterator[Term]:
    if isinstance(term, App) and term.op in OTHER_STRICTNESS:
        yield operation(OTHER_STRICTNESS[term.op], *term.args)


def opposite(term: Term) -> Iterator[Term]:
    if isinstance(term, Fold) and term.kind in _OPPOSITE:
        with suppress(SortError):
            yield build.fold(_OPPOSITE[term.kind], term.body, term.binders)


def swap_similar_quantity(term: Term) -> Iterator[Term]:
    """Replace a quantity by one that is easily confused with it, such as vc by ldim."""
    for pair in _SIMILAR_QUANTITIES:
        for ours, other in (pair, pair[::-1]):
            if isinstance(term, Call) and term.definition is NAMESPACE[ours]:
                yield replace(term, operator=NAMESPACE[other])


def exponent_scaled(factor: Fraction, term: Term) -> Iterator[Term]:
    """Multiply an exponent by the factor."""
    is_exp = isinstance(term, Call) and term.definition is NAMESPACE["exp"]
    is_power = isinstance(term, App) and term.op == "**" and term.args[1].sort.kind == "Real"
    if (is_exp or is_power) and term.children[-1].free:
        steeper = operation("*", number(factor), term.children[-1])
        yield rebuilt(term, (*term.children[:-1], steeper))


def threshold_scaled(factor: Fraction, term: Term) -> Iterator[Term]:
    """Make `Pr(X > eps) >= p` stronger, by multiplying eps by the factor."""
    _, chance = inequality(term) or (None, None)
    if isinstance(chance, Fold) and chance.kind == "Pr" and (sides := inequality(chance.body)):
        threshold = sides[0]
        event = _with_side(chance.body, threshold, operation("*", number(factor), threshold))
        yield _with_side(term, chance, build.fold("Pr", event, chance.binders))


def _with_side(comparison: Term, old: Term, new: Term) -> Term:
    return rebuilt(comparison, tuple(new if side is old else side for side in comparison.children))


def off_by_one(term: Term) -> Iterator[Term]:
    """Add 1 to, or subtract 1 from, an integer constant or an integer argument of a call."""
    if not isinstance(term, App) or isinstance(term, Fold):
        return
    for i, arg in enumerate(term.args):
        whole = arg.sort.is_whole
        counts = isinstance(term, Call) and (whole or arg.sort.is_point)
        if counts or (whole and isinstance(arg, Const)):
            for by in (-1, 1):
                try:
                    yield rebuilt(term, (*term.args[:i], shifted(arg, by), *term.args[i + 1 :]))
                except SortError:
                    continue


def without_abs(term: Term) -> Iterator[Term]:
    if isinstance(term, App) and term.op == "abs":
        yield term.args[0]
    if isinstance(term, Call):
        yield from (replace(term, operator=b) for a, b in _abs_pairs() if a is term.definition)


def with_abs(term: Term) -> Iterator[Term]:
    if isinstance(term, Call):
        yield from (replace(term, operator=a) for a, b in _abs_pairs() if b is term.definition)


@cache
def _abs_pairs() -> list[tuple[Definition, Definition]]:
    """Pairs of definitions that are equal except that the first has an absolute value."""

    def bare(term: Term) -> Iterator[Term]:
        return iter(term.args if isinstance(term, App) and term.op == "abs" else ())

    bodies = {d.body: d for d in NAMESPACE.values() if isinstance(d, Definition) and d.body}
    return [
        (d, bodies[edited])
        for body, d in bodies.items()
        if any(any(bare(part)) for part in walk(body))
        for edited, _, _ in everywhere(bare, body)
        if edited in bodies
    ]
