"""Decide whether a term depends on a sample's support, its counts or its order.

If a term ignores the order, say, then its mean needs only one sample for each list of counts.
"""

from shatterproof.core.definitions import Definition
from shatterproof.core.terms import TRUE, App, Call, Fold, Term, Var
from shatterproof.values.draws import Reliance

_Open = frozenset[Definition]  # the definitions being read, so that recursion ends


def reliance(term: Term, S: str, reading: _Open = frozenset()) -> Reliance:
    """Return how the term depends on the sample S. The answer may be too high, but not too low."""
    if S not in term.free:
        return Reliance.SUPPORT
    if isinstance(term, Var):
        return Reliance.ORDER
    return max(_of_child(term, i, S, reading) for i in range(len(term.children)))


def _of_child(term: Term, i: int, S: str, reading: _Open) -> Reliance:
    child = term.children[i]
    aside = _image(child, S, reading)
    if aside is None:
        return reliance(child, S, reading)
    use = term.operator.reads(i) if isinstance(term, App) else Reliance.ORDER
    if use is None and isinstance(term, Call) and (d := term.definition) not in reading and d.body:
        use = reliance(d.body, d.names[i], reading | {d})
    return max(aside, Reliance.ORDER if use is None else use)


def _image(term: Term, S: str, reading: _Open) -> Reliance | None:
    """If the term applies a function to each draw of S, return how that function depends on S.

    Otherwise return None. S itself counts as such a term.
    """
    if S not in term.free:
        return None
    match term:
        case Var():
            return Reliance.SUPPORT
        case Fold(kind="list", binders=(binder,)) if binder.condition == TRUE:
            mapped, others = binder.source, [term.args[1]]
        case Call(definition=Definition(name="Sample", body=None), args=(mapped, *others)):
            pass
        case Call(definition=definition, args=(mapped, *others)) if (
            definition.body is not None and definition not in reading
        ):
            inside = _image(definition.body, definition.names[0], reading | {definition})
            if inside is not Reliance.SUPPORT:
                return None
        case _:
            return None
    aside = _image(mapped, S, reading)
    return None if aside is None else max([aside, *(reliance(t, S, reading) for t in others)])
