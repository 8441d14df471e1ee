"""Small questions about the shape of a normal term."""

from collections.abc import Iterator

from shatterproof.core.terms import App, Const, Fold, Lambda, Term, parts
from shatterproof.proofs.trusted.normal import ONE, ZERO, is_call, remembered
from shatterproof.proofs.trusted.translation import translate


def key_of(term: Term) -> str:
    """Return a key that is the same for normal terms that differ only in their bound variables."""
    return translate(term).text


def head(term: Term) -> str:
    """The name of the outermost operation."""
    return term.operator.name if isinstance(term, App) else ""


@remembered
def operations(term: Term) -> frozenset[str]:
    """The names of all the operations in the term."""
    return frozenset({head(term)}).union(*map(operations, term.children))


def event(term: Term) -> Term | None:
    """Return p if the term is the indicator `1 if p else 0`, and otherwise None."""
    is_indicator = head(term) == "if" and term.children[1:] == (ONE, ZERO)
    return term.children[0] if is_indicator else None


def integrand(fold: Fold) -> Lambda:
    """The function that a fold applies to each member."""
    return Lambda.of(fold.body, *fold.binders[0].variables)


def open_subterms(term: Term, bound: frozenset[str] = frozenset()) -> Iterator[Term]:
    """The subterms that mention no variable bound inside the term."""
    if term.free.isdisjoint(bound):
        yield term
    names = term.binders[0].names if isinstance(term, Fold) else ()
    for part in parts(term):
        yield from open_subterms(part, bound.union(names))


def is_scalar_comparison(term: Term) -> bool:
    """Whether it is <, <= or == between numbers or truth values."""
    return head(term) in ("<", "<=", "==") and not term.children[0].sort.parts


@remembered
def is_quantified(term: Term) -> bool:
    """Whether z3 would see a quantifier. It sees none that depends on the variable of a sum."""
    if isinstance(term, Fold):
        return any(isinstance(t, Fold) and t.kind in ("all", "any") for t in open_subterms(term))
    return any(map(is_quantified, term.children))


@remembered
def is_nonlinear(term: Term) -> bool:
    """Whether the term is beyond linear arithmetic."""
    if isinstance(term, App) and term.op in ("*", "/", "**"):
        a, b = (isinstance(arg, Const) for arg in term.args)
        if term.op == "**" or not (b or (a and term.op == "*")):
            return True
    return is_call(term, "exp", "ln", "sqrt") or any(map(is_nonlinear, term.children))
