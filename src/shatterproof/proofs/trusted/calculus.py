"""Derivatives, for the rule that a function whose derivative is at least 0 never decreases."""

from shatterproof.core.terms import App, Call, Const, Term, Var
from shatterproof.proofs.trusted.normal import (
    ONE,
    ZERO,
    UnsupportedTerm,
    is_call,
    is_recursive,
    normal,
    unfolded,
)
from shatterproof.proofs.trusted.schemas import instance
from shatterproof.sorts import NAT, REAL

# For each operation on u and v: where it can be differentiated, and its derivatives by u and by v.
_RULES = {
    "+": ("True", "1", "1"),
    "-": ("True", "1", "-1"),
    "neg": ("True", "-1"),
    "*": ("True", "v", "u"),
    "/": ("v != 0", "1/v", "-u/v**2"),
    "**": ("u > 0", "v*u**v/u", "ln(u)*u**v"),
    "exp": ("True", "exp(u)"),
    "ln": ("u > 0", "1/u"),
    "sqrt": ("u > 0", "1/(2*sqrt(u))"),
}


def real_body(term: Term) -> Term | None:
    """What a call stands for, if it is to a function of reals that has a body, as log2 has."""
    if not (isinstance(term, Call) and term.definition.body and term.sort.is_number):
        return None
    is_real = all(parameter.sort == REAL for parameter in term.definition.parameters)
    return unfolded(term) if is_real and not is_recursive(term.definition) else None


def derivative(term: Term, x: Var, conditions: list[Term]) -> Term:
    """Differentiate a normal term, and append to `conditions` where the result is valid."""
    if x.name not in term.free or term == x:
        return ONE if term == x else ZERO
    if not isinstance(term, App):
        raise UnsupportedTerm(f"{x.name} is used with two sorts")
    if (body := real_body(term)) is not None:
        return derivative(body, x, conditions)
    name = term.operator.name if is_call(term, "exp", "ln", "sqrt") else term.op
    if name not in _RULES or not all(
        arg.sort.is_number or x.name not in arg.free for arg in term.args
    ):
        raise UnsupportedTerm(f"{term.operator.name} cannot be differentiated")
    smooth, *partials = _RULES[name]
    if name == "**" and isinstance(k := term.args[1], Const) and k.sort == NAT:
        smooth, partials = "True", ["v*u**(v - 1)" if k.value > 1 else "v"]
    letters = dict(zip("uv", term.args, strict=False))
    total: Term = ZERO
    conditions.append(instance(smooth, letters))
    for arg, partial in zip(term.args, partials, strict=False):
        if (inner := derivative(arg, x, conditions)) != ZERO:
            product = partial if inner == ONE else "w" if partial == "1" else f"({partial})*w"
            part = instance(product, {**letters, "w": inner})
            total = part if total == ZERO else instance("a + b", {"a": total, "b": part})
    return normal(total)
