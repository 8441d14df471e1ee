"""Recognise a definition that has been written out, so that its fast path serves anyone's claim."""

from collections.abc import Iterator, Mapping, Sequence

from shatterproof.language.definitions import Definition
from shatterproof.language.terms import MIRRORED, Call, Fold, Op, Term, Var

_Match = Mapping[str, Term]  # the pattern's variables, bound ones included


def recognise(term: Fold, definitions: Sequence[Definition]) -> Call | None:
    """A call that unfolds to `term`, up to bound names and the order of symmetric arguments."""
    bound = {name for b in term.binders for name in b.names}
    for definition in definitions:
        if definition.body is None or definition.body is term:
            continue
        for found in _matches(definition.body, term, {}):
            args = tuple(found[name] for name in definition.names)
            if not any(bound & arg.free for arg in args):
                return Call(term.sort, definition, args)
    return None


def _matches(pattern: Term, term: Term, found: _Match) -> Iterator[_Match]:
    match pattern, term:
        case Var(name=name), _:
            if found.get(name, term) == term:
                yield {**found, name: term}
        case Op(), Op():
            if pattern.op == term.op:
                yield from _match_all(pattern.args, term.args, found)
            if MIRRORED.get(pattern.op) == term.op:
                yield from _match_all(pattern.args, term.args[::-1], found)
        case Call(), Call() if pattern.definition is term.definition:
            yield from _match_all(pattern.args, term.args, found)
            if pattern.definition.commutes:
                yield from _match_all(pattern.args, term.args[::-1], found)
        case Fold(binders=(ours,)), Fold(binders=(theirs,)) if (
            pattern.kind == term.kind and not found  # only the outermost fold binds
        ):
            patterns, terms = ours.variables + pattern.children, theirs.variables + term.children
            yield from _match_all(patterns, terms, found)
        case _ if pattern == term and not pattern.free:
            yield found


def _match_all(patterns: Sequence[Term], terms: Sequence[Term], found: _Match) -> Iterator[_Match]:
    if len(patterns) != len(terms):
        return
    if not patterns:
        yield found
        return
    for more in _matches(patterns[0], terms[0], found):
        yield from _match_all(patterns[1:], terms[1:], more)
