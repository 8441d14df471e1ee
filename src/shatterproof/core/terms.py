"""Terms: the one representation that is evaluated, encoded, mutated, proved and typeset.

A term is a constant, a variable, an operator applied to terms, or a lambda. Only a lambda binds.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import pairwise
from operator import eq
from typing import TYPE_CHECKING, Any

from shatterproof.sorts import BOOL, Sort, sort_of

if TYPE_CHECKING:
    from shatterproof.core.definitions import Definition
    from shatterproof.core.operator import Operator

COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
SHARED_DOMAIN = "<domain>"  # a hidden variable: the domain that a claim's variables share
MORE_LOOPS = "and for"  # see `Fold`


@dataclass(frozen=True)
class Term:
    sort: Sort

    @property
    def children(self) -> tuple[Term, ...]:
        return ()

    def with_children(self, children: tuple[Term, ...]) -> Term:
        return self

    @cached_property
    def free(self) -> frozenset[str]:
        """The names of the free variables."""
        return frozenset().union(*(child.free for child in self.children))

    def __getstate__(self) -> dict[str, Any]:
        """Pickle the fields alone. Results cached on a term are valid only in this process."""
        return {each.name: getattr(self, each.name) for each in fields(self)}


@dataclass(frozen=True)
class Const(Term):
    value: Any
    name: str = field(default="", compare=False)  # how it was written, if not as its literal


@dataclass(frozen=True)
class Var(Term):
    name: str

    @cached_property
    def free(self) -> frozenset[str]:
        return frozenset({self.name})


@dataclass(frozen=True)
class App(Term):
    operator: Operator
    args: tuple[Term, ...]

    @property
    def op(self) -> str:
        """The operator's symbol, such as + or `in`. A call and a fold have none."""
        return self.operator.symbol

    @property
    def children(self) -> tuple[Term, ...]:
        return self.args

    def with_children(self, children: tuple[Term, ...]) -> Term:
        return replace(self, args=children)


@dataclass(frozen=True)
class Lambda(Term):
    """A term as a function of some variables. Its sort is that of its values."""

    variables: tuple[Var, ...]
    body: Term

    @classmethod
    def of(cls, body: Term, *variables: Var) -> Lambda:
        return cls(body.sort, variables, body)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(x.name for x in self.variables)

    @property
    def children(self) -> tuple[Term, ...]:
        return (self.body,)

    def with_children(self, children: tuple[Term, ...]) -> Term:
        return Lambda.of(children[0], *self.variables)

    @cached_property
    def free(self) -> frozenset[str]:
        return self.body.free.difference(self.names)


class Call(App):
    """An application whose operator is a named quantity."""

    @property
    def definition(self) -> Definition:
        return self.operator  # type: ignore[return-value]


TRUE = Const(BOOL, True)


@dataclass(frozen=True)
class Binder:
    """`for x in source if condition`. Several variables unpack a tuple."""

    variables: tuple[Var, ...]
    source: Term
    condition: Term = TRUE

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(x.name for x in self.variables)


class Fold(App):
    """An application of sum, E, all and the like to a collection and a lambda.

    `sum(body for x in A if p)` is sum(A, λx. when(p, body)). With a second `for`, the operator
    MORE_LOOPS takes the place of `when`, and a fold of the same kind the place of the body.
    `binders` and `body` give the parts as they are written.
    """

    @property
    def kind(self) -> str:
        return self.operator.name

    @cached_property
    def _written(self) -> tuple[tuple[Binder, ...], Term]:
        source, function = self.args
        assert isinstance(function, Lambda)
        guarded = function.body
        assert isinstance(guarded, App)
        condition, rest = guarded.args
        first = Binder(function.variables, source, condition)
        if guarded.op == MORE_LOOPS and isinstance(rest, Fold):
            return (first, *rest.binders), rest.body
        return (first,), rest

    @property
    def binders(self) -> tuple[Binder, ...]:
        return self._written[0]

    @property
    def body(self) -> Term:
        return self._written[1]


def constant(value: object, name: str = "") -> Const:
    return Const(sort_of(value), value, name)


def parts(term: Term) -> tuple[Term, ...]:
    """The subterms as they are written: for a fold, its body and then each source and condition."""
    if isinstance(term, Fold):
        return (term.body, *(part for b in term.binders for part in (b.source, b.condition)))
    return term.children


def walk(term: Term) -> Iterator[Term]:
    """The term and all its written subterms, outermost first."""
    yield term
    for part in parts(term):
        yield from walk(part)


def called(
    terms: Iterable[Term | None], skip: Callable[[Definition], bool] = lambda d: False
) -> list[Definition]:
    """Return the definitions that the terms call, directly or not, with the direct ones first.

    A None among the terms is ignored. A skipped definition is neither listed nor searched.
    """
    found: dict[Definition, None] = {}
    queue = list(terms)
    for term in filter(None, queue):
        for d in (t.definition for t in walk(term) if isinstance(t, Call)):
            if not (d in found or skip(d)):
                found[d] = None
                queue.append(d.body)
    return list(found)


def conjuncts(term: Term) -> list[Term]:
    if isinstance(term, App) and term.op == "and":
        return [part for arg in term.args for part in conjuncts(arg)]
    return [term]


def chain(term: Term) -> list[App] | None:
    """Return the comparisons of a conjunction that can be written a <= b < c, or else None."""
    if not (isinstance(term, App) and term.op == "and"):
        return None
    links = [arg for arg in term.args if isinstance(arg, App) and arg.op in COMPARISONS]
    joined = all(a.args[1] == b.args[0] for a, b in pairwise(links))
    return links if joined and len(links) == len(term.args) else None


def fresh(name: str, taken: frozenset[str]) -> str:
    """`name`, or else the first of name1, name2, ... that is not taken."""
    candidates = (name + (str(k) if k else "") for k in range(len(taken) + 1))
    return next(candidate for candidate in candidates if candidate not in taken)


def substitute(term: Term, values: Mapping[str, Term]) -> Term:
    """Put terms for free variables, renaming any bound variable that would capture one."""
    values = {name: value for name, value in values.items() if name in term.free}
    if not values:
        return term
    if isinstance(term, Var):
        return values[term.name]
    if not isinstance(term, Lambda):
        return term.with_children(tuple(substitute(child, values) for child in term.children))
    incoming = frozenset().union(*(value.free for value in values.values()))
    taken, variables = incoming.union(term.body.free, term.names), []
    for x in term.variables:
        variables.append(Var(x.sort, fresh(x.name, taken)) if x.name in incoming else x)
        values[x.name] = variables[-1]
        taken |= variables[-1].free
    return Lambda.of(substitute(term.body, values), *variables)


def replace_subterm(
    term: Term, old: Term, new: Term, same: Callable[[Term, Term], bool] = eq
) -> Term:
    """Put `new` for each subterm that is the `same` as `old`.

    The body of a lambda that binds a variable of `old` or `new` is left as it is.
    """
    if isinstance(term, Lambda) and not (old.free | new.free).isdisjoint(term.names):
        return term
    if same(term, old):
        return new
    return term.with_children(tuple(replace_subterm(c, old, new, same) for c in term.children))


def unfold(call: Call) -> Term | None:
    """Return the body of a call's definition with the arguments put in, or None for a primitive."""
    body = call.definition.body
    return body and substitute(body, dict(zip(call.definition.names, call.args, strict=True)))
