"""A claim with O(), Ω() or Θ(), as claims with an unknown constant."""

from collections.abc import Iterator
from dataclasses import replace

from shatterproof.core.terms import App, Call, Const, Term, Var, conjuncts, fresh, parts, walk
from shatterproof.language.statements import Clause
from shatterproof.operators.build import operation, rebuilt
from shatterproof.sorts import REAL, REALS, Variable
from shatterproof.values.errors import InputError
from shatterproof.vocabulary.asymptotics import ORDERS, Omega, Theta


def _orders(term: Term, sign: int = 1) -> Iterator[tuple[Call, int]]:
    """Yield each O(), Ω() and Θ(), with 1 if the term increases with it and -1 if it decreases."""
    if isinstance(term, Call) and term.definition in ORDERS.values():
        yield term, sign
    op = term.op if isinstance(term, App) else ""
    for i, part in enumerate(parts(term)):
        falls = op == "neg" or (op, i) in (
            ("-", 1),
            ("/", 1),
            ("<", 0),
            ("<=", 0),
            (">", 1),
            (">=", 1),
        )
        yield from _orders(part, -sign if falls else sign)


def has_orders(clause: Clause) -> bool:
    return any(any(_orders(term)) for term in clause.terms)


def with_constants(clause: Clause) -> Iterator[tuple[Clause, str]]:
    """Return the claims that the clause makes, each with the name of its constant.

    A Θ makes two claims.
    """
    names = frozenset(x.name for t in clause.terms for x in walk(t) if isinstance(x, Var | Const))
    c = Var(REAL, fresh("c", names))
    # "m = O(g) draws are enough" is a claim about every m that is at least a constant times g.
    premises = [_inequalities(p, (">=",))[0] for p in clause.premises]
    in_premises = [(order, -sign) for p in premises for order, sign in _orders(p)]
    parts = [part for whole in conjuncts(clause.conclusion) for part in _inequalities(whole)]
    for conclusion in parts:
        if not (orders := [*_orders(conclusion), *in_premises]):
            raise InputError("give each part of a claim its own O(), or check that part separately")
        # One constant serves them all, since each can be weakened until they agree.
        ops = {order: "*" if sign == orders[0][1] else "/" for order, sign in orders}
        *given, claimed = (_explicit(term, c, ops) for term in (*premises, conclusion))
        variables = (*clause.variables, Variable(c.name, REALS))
        yield (
            replace(clause, variables=variables, premises=tuple(given), conclusion=claimed),
            c.name,
        )


def _inequalities(term: Term, relations: tuple[str, ...] = ()) -> list[Term]:
    """Return the inequalities that an equation such as f = O(g) stands for.

    Any other term is returned as it is.
    """
    if not (isinstance(term, App) and term.op == "==" and any(_orders(term))):
        return [term]
    left, right = term.args if any(_orders(term.args[1])) else term.args[::-1]
    if not (left.sort.is_number and right.sort.is_number):
        raise InputError("an O() must stand in a comparison of numbers")
    order, sign = next(_orders(right))
    if not relations:
        is_upper = (order.definition is Omega) == (sign < 0)
        relations = ("<=", ">=") if order.definition is Theta else ("<=" if is_upper else ">=",)
    return [operation(relation, left, right) for relation in relations]


def _explicit(term: Term, c: Var, ops: dict[Call, str]) -> Term:
    if not any(_orders(term)):
        return term
    inside = [_explicit(part, c, ops) for part in parts(term)]
    if isinstance(term, Call) and term in ops:
        return _times(c, inside[0]) if ops[term] == "*" else operation("/", inside[0], c)
    return rebuilt(term, inside)


def _times(c: Var, term: Term) -> Term:
    """Multiply the term by c, so that it prints as c*a/b without brackets, or as c/b."""
    if isinstance(term, App) and term.op in ("*", "/"):
        return operation(term.op, _times(c, term.args[0]), term.args[1])
    return c if isinstance(term, Const) and term.value == 1 else operation("*", c, term)
