"""How much of a sample a term can see. E and Pr sum over no finer kinds of sample than that."""

from shatterproof.language.definitions import Definition
from shatterproof.language.primitives import DOMAIN, LEN
from shatterproof.language.terms import TRUE, Call, Fold, Op, Term, Var
from shatterproof.values.draws import Reliance

_FOLDS = {
    **dict.fromkeys(("all", "any", "min", "max", "set"), Reliance.SUPPORT),
    **dict.fromkeys(("sum", "prod", "E", "Pr"), Reliance.COUNTS),
}
_Open = frozenset[Definition]  # the definitions being read, so that recursion ends


def reliance(term: Term, S: str, reading: _Open = frozenset()) -> Reliance:
    """A sound upper bound on what `term` reads of the sample variable S."""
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
    match term:
        case Fold() if i % 2 == 1:  # a binder's source
            use = _FOLDS.get(term.kind, Reliance.ORDER)
        case Op(op="in") if i == 1:
            use = Reliance.SUPPORT
        case Call(definition=definition):
            use = _of_parameter(definition, i, reading)
        case _:
            use = Reliance.ORDER
    return max(aside, use)


def _of_parameter(definition: Definition, i: int, reading: _Open) -> Reliance:
    if definition is DOMAIN:
        return Reliance.SUPPORT
    if definition is LEN or definition.ignores_order:
        return Reliance.COUNTS
    if definition.body is None or definition in reading:
        return Reliance.ORDER
    return reliance(definition.body, definition.names[i], reading | {definition})


def _image(term: Term, S: str, reading: _Open) -> Reliance | None:
    """If `term` is S mapped draw by draw, what the map itself reads of S."""
    if S not in term.free:
        return None
    match term:
        case Var():
            return Reliance.SUPPORT
        case Fold(kind="list", binders=(binder,)) if binder.condition == TRUE:
            mapped, others = binder.source, [term.body]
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
