"""Terms: the one representation that is evaluated, encoded, mutated, proved and typeset."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from shatterproof.language.sorts import BOOL, Sort

if TYPE_CHECKING:
    from shatterproof.language.definitions import Definition

COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
SHARED_DOMAIN = "<domain>"  # a hidden variable: the domain that a claim's variables share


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
class Op(Term):
    """An operator. What a symbol means depends on the sort of its first argument.

    Numbers: + - * / // % ** neg abs min max, and the comparisons.
    Truth: and or not implies if (condition, then, else) == !=.
    Sets and classes: | & - in, and the comparisons, for inclusion.
    Use: apply (a function, hypothesis or distribution at a point), mass (of a set), index, slice.
    Literals: tuple list set table (of pairs).
    """

    op: str
    args: tuple[Term, ...]

    @property
    def children(self) -> tuple[Term, ...]:
        return self.args

    def with_children(self, children: tuple[Term, ...]) -> Term:
        return replace(self, args=children)


@dataclass(frozen=True)
class Call(Term):
    definition: Definition
    args: tuple[Term, ...]

    @property
    def children(self) -> tuple[Term, ...]:
        return self.args

    def with_children(self, children: tuple[Term, ...]) -> Term:
        return replace(self, args=children)


TRUE = Const(BOOL, True)


@dataclass(frozen=True)
class Binder:
    """`for x in source if condition`; several variables unpack a tuple."""

    variables: tuple[Var, ...]
    source: Term
    condition: Term = TRUE

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(x.name for x in self.variables)


@dataclass(frozen=True)
class Fold(Term):
    """A generator inside sum, prod, min, max, all, any, E or Pr; or a set, list or table of it.

    E and Pr weigh by a distribution, and evenly over any other collection. The other folds run
    over the points of positive mass.
    """

    kind: str
    body: Term
    binders: tuple[Binder, ...]

    @property
    def children(self) -> tuple[Term, ...]:
        return (self.body, *(part for b in self.binders for part in (b.source, b.condition)))

    def with_children(self, children: tuple[Term, ...]) -> Term:
        parts = zip(self.binders, children[1::2], children[2::2], strict=True)
        binders = tuple(Binder(b.variables, source, condition) for b, source, condition in parts)
        return replace(self, body=children[0], binders=binders)

    @cached_property
    def free(self) -> frozenset[str]:
        names = self.body.free
        for b in reversed(self.binders):
            names = (names | b.condition.free).difference(b.names) | b.source.free
        return names


def walk(term: Term) -> Iterator[Term]:
    """The term and all its subterms, outermost first."""
    yield term
    for child in term.children:
        yield from walk(child)


def called(
    terms: Iterable[Term | None], skip: Callable[[Definition], bool] = lambda d: False
) -> list[Definition]:
    """What the terms call, and what that calls in turn, nearest first. None is a missing body."""
    found: dict[Definition, None] = {}
    queue = list(terms)
    for term in filter(None, queue):
        for d in (t.definition for t in walk(term) if isinstance(t, Call)):
            if not (d in found or skip(d)):
                found[d] = None
                queue.append(d.body)
    return list(found)


def conjuncts(term: Term) -> list[Term]:
    if isinstance(term, Op) and term.op == "and":
        return [part for arg in term.args for part in conjuncts(arg)]
    return [term]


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
    if not isinstance(term, Fold):
        return term.with_children(tuple(substitute(child, values) for child in term.children))
    incoming = frozenset().union(*(value.free for value in values.values()))
    taken = incoming.union(*(child.free for child in term.children))
    taken = taken.union(*(b.names for b in term.binders))
    binders = []
    for b in term.binders:
        source, variables = substitute(b.source, values), []
        for x in b.variables:
            bound = Var(x.sort, fresh(x.name, taken)) if x.name in incoming else x
            taken |= {bound.name}
            values[x.name] = bound
            variables.append(bound)
        binders.append(Binder(tuple(variables), source, substitute(b.condition, values)))
    return Fold(term.sort, term.kind, substitute(term.body, values), tuple(binders))


def unfold(call: Call) -> Term | None:
    """A call's definition with the arguments put in; None for a primitive."""
    body = call.definition.body
    return body and substitute(body, dict(zip(call.definition.names, call.args, strict=True)))
