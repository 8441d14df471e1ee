"""Recognise a fold by its meaning, so that a fast path also serves a claim that spells it out."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache, partial
from typing import Any

from shatterproof.core.definitions import Definition
from shatterproof.core.interpreter import Code, Env, Interpreter, Shortcut
from shatterproof.core.matching import Match, Matcher
from shatterproof.core.terms import Call, Fold, Lambda, Term, Var, unfold, walk
from shatterproof.values.errors import Undecided, Undefined
from shatterproof.values.structures import Sample
from shatterproof.values.work import spend

_MATCHER = Matcher(swaps=True)
_MOST_UNFOLDINGS = 6  # inside each other, so that recursion ends
_MOST_PARTS = 400


class DoesNotApply(Exception):
    """A shortcut has met values that it does not handle. The plain loop then runs."""


def matches(definition: Definition, term: Term) -> Iterator[Match]:
    """Yield the arguments for which the definition's body is the term.

    Bound variables may have other names, and symmetric arguments may be swapped.
    """
    assert definition.body
    return _MATCHER.matches(definition.body, term)


def written_out(definitions: Sequence[Definition]) -> Shortcut:
    """Return a shortcut that replaces a fold by a call, if it is the body of such a definition.

    Each body must be a mean or a probability over samples. Other folds are not compared with them.
    """

    def shortcut(term: Fold, interpreter: Interpreter) -> Code | None:
        if sample_of(term) is None:
            return None
        for definition in definitions:
            for found in matches(definition, term) if definition.body is not term else ():
                args = tuple(found[name] for name in definition.names)
                return interpreter.call(definition, Call(term.sort, definition, args))
        return None

    return shortcut


def sample_of(term: Fold) -> Var | None:
    """Return the S of `E(... for S in samples(D, m))` or of such a Pr, and otherwise None."""
    first, *others = term.binders
    is_drawn = first.source.sort.is_weighted and first.variables[0].sort.kind == "Sample"
    return first.variables[0] if term.kind in ("E", "Pr") and is_drawn and not others else None


def unfolded(term: Term, S: Var, kept: Collection[Definition], depth: int = 0) -> Term:
    """Unfold each call whose arguments mention S, unless its definition is one of `kept`.

    An unfolded call no longer checks its arguments, so the caller must use `argument_checker`.
    """
    if S.name not in term.free or (isinstance(term, Lambda) and S.name in term.names):
        return term
    if isinstance(term, Call) and term.definition not in kept and depth < _MOST_UNFOLDINGS:
        is_plain = term.definition.run is None and not term.definition.new_domain
        if is_plain and all(_always_has_value(arg, S) for arg in term.args):
            body = unfold(term)
            if body and sum(1 for _ in walk(body)) <= _MOST_PARTS:
                return unfolded(body, S, kept, depth + 1)
    return term.with_children(tuple(unfolded(child, S, kept, depth) for child in term.children))


def _always_has_value(arg: Term, S: Var) -> bool:
    """Whether the argument is defined on every non-empty sample, if it is defined on one."""
    if isinstance(arg, Call) and arg.args == (S,):
        return arg.definition.defined == "len(a) > 0"
    return S.name not in arg.free or arg == S


def replaced(term: Term, S: Var, replacement: Callable[[Term], Term | None]) -> Term:
    """The term with each outermost part that mentions S replaced, where there is a replacement.

    A part that also mentions a variable which is bound inside the term is left alone.
    """

    def inside(part: Term, bound: frozenset[str]) -> Term:
        if S.name not in part.free:
            return part
        if isinstance(part, Lambda):
            bound = bound.union(part.names)
        elif bound.isdisjoint(part.free) and (new := replacement(part)):
            return new
        return part.with_children(tuple(inside(child, bound) for child in part.children))

    return inside(term, frozenset())


def argument_checker(term: Fold, interpreter: Interpreter) -> Callable[[Env, Any], None]:
    """Return a function that runs the written body on one sample, to raise any argument error."""
    body = cache(partial(interpreter.prepare, term.body))
    (name,) = term.binders[0].names

    def run(env: Env, draws: Any) -> None:
        S: Sample = draws.example()
        spend(len(S))
        body()({**env, name: S})

    return run


def with_fallback(term: Fold, interpreter: Interpreter, quick: Code) -> Code:
    """Return code that runs `quick`, or else the ordinary loop.

    The loop runs if the shortcut does not apply, or if it meets a term that has no value. The loop
    may never reach that term, so only the loop can tell whether the fold is undefined.
    """
    plain = cache(partial(term.operator.compile, term, interpreter))

    def run(env: Env) -> Any:
        try:
            return quick(env)
        except (DoesNotApply, Undefined, Undecided):
            return plain()(env)

    return run
