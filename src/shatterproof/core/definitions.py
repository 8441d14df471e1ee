"""A named quantity: an operator with a signature, and with a body or a Python function."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any

from shatterproof.core import latex
from shatterproof.core.latex import Form, LatexWriter
from shatterproof.core.operator import Operator
from shatterproof.core.render import Binding, Writer
from shatterproof.core.terms import App, Term
from shatterproof.notation.formulas import Formula, applied, word
from shatterproof.sorts import LABELLED, NAT, POINT, SUBSET, Sort, holds_naturals
from shatterproof.values import numbers
from shatterproof.values.displayed import Displayed
from shatterproof.values.domain import labelled_domain
from shatterproof.values.draws import Draws, Reliance
from shatterproof.values.errors import InputError, Undefined

if TYPE_CHECKING:
    from shatterproof.core.encoder import Encoder
    from shatterproof.core.interpreter import Code, Interpreter
    from shatterproof.core.typeset import Setter

Arguments = tuple[Any, ...]


@dataclass(frozen=True)
class Parameter:
    name: str
    sort: Sort
    range: str  # as annotated


@dataclass(eq=False, repr=False)
class Definition(Displayed, Operator):
    """A named quantity. Its `body` says what it means; a primitive has only the function `run`."""

    name: str
    doc: str
    parameters: tuple[Parameter, ...]
    result: Sort
    read_body: Callable[[], Term] | None = None
    run: Callable[..., Any] | None = None  # the primitive, or the body's fast path
    # Computes the result's sort when fixed parameter sorts cannot describe it.
    rule: Callable[[Sequence[Sort]], Sort | None] | None = None
    # Builds a primitive's formula for z3. It is given `Encoder.require`, and then the arguments.
    encoding: Callable[..., Any] | None = None
    notation: Callable[..., Formula | None] | None = None  # typesets a call from its arguments
    template: str = ""  # its LaTeX, as in \sqrt{#1}, if the reader knows it by another form
    defined: str | None = None  # when a call has a value; by default, when the body has one
    overloads: Sequence[Definition] = ()  # others of this name, which are tried first
    same_as: Definition | None = None  # the language's own primitive, which this names for Python
    implicit: bool = False  # a conversion that the parser inserts and readers do not see
    new_domain: bool = False  # the result lives on other points than the arguments
    reliance: Reliance | None = None  # how it depends on its sample, if less than the body shows
    commutes: bool = False
    probability: bool = False  # always between 0 and 1, although the body is not a Pr
    is_familiar: bool = False  # it is so well known that its definition is not shown

    @cached_property
    def body(self) -> Term | None:
        return self.read_body() if self.read_body else None

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(p.name for p in self.parameters)

    @property
    def signature(self) -> str:
        if not self.parameters:
            return self.name
        return f"{self.name}({', '.join(f'{p.name}: {p.range}' for p in self.parameters)})"

    def compile(self, term: App, interpreter: Interpreter) -> Code:
        return interpreter.call(self, term)

    def encode(self, term: App, encoder: Encoder) -> Code:
        return encoder.call(self, term)

    def reads(self, i: int) -> Reliance | None:
        if self.reliance is not None:
            return self.reliance
        return Reliance.ORDER if self.read_body is None else None

    def write(self, term: App, writer: Writer) -> tuple[str, Binding]:
        if self.implicit:
            return writer.form(term.args[0])
        return super().write(term, writer) if term.args else (self.name, Binding.ATOM)

    def latex(self, term: App, writer: LatexWriter) -> Form:
        if self.implicit:
            return writer.form(term.args[0])
        if self.template:
            return writer.filled(self.template, term), Binding.ATOM
        return (
            super().latex(term, writer)
            if term.args
            else (latex.operator_name(self.name), Binding.ATOM)
        )

    def typeset(self, term: App, setter: Setter) -> Formula:
        return setter(term.args[0]) if self.implicit else self.noted(*map(setter, term.args))

    def noted(self, *args: Formula) -> Formula:
        """Typeset a call in the quantity's own notation if it has one, and otherwise by name."""
        own = self.notation(*args) if self.notation else None
        return own or (applied(word(self.name), *args) if args else word(self.name))

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle a primitive by its name, so that another process looks it up."""
        return _primitive, (self.name, len(self.parameters), self.implicit)

    def __repr__(self) -> str:
        return f"<{self.signature}>"


def _primitive(name: str, arity: int, implicit: bool) -> Definition:
    listed: Sequence[Definition] = import_module("shatterproof.operators.primitives").PRIMITIVES
    return next(d for d in listed if (d.name, len(d.names), d.implicit) == (name, arity, implicit))


def argument_check(definition: Definition) -> Callable[[Arguments], Arguments]:
    """Return a function that checks at run time what sorts cannot.

    The arguments must share a domain, and no Nat may be negative. The function returns the
    arguments, with their points in one order.
    """
    sorts = [] if definition.rule else list(enumerate(p.sort for p in definition.parameters))
    whole = [(i, sort == NAT) for i, sort in sorts if sort.is_whole]
    nested = [i for i, sort in sorts if holds_naturals(sort)]
    plain = [i for i, sort in sorts if sort.has_domain and sort.parts == (POINT,)]
    distributions = [i for i, sort in sorts if i in plain and sort.is_weighted]
    labelled = [i for i, sort in sorts if sort.has_domain and sort.parts == (LABELLED,)]
    subsets = [i for i, sort in sorts if sort == SUBSET]
    shared = bool(plain) and not definition.new_domain

    def check(args: Arguments) -> Arguments:
        for i, natural in whole:
            if numbers.as_number(args[i]) < 0 and natural:
                raise Undefined(f"{definition.signature} is given the negative number {args[i]}")
        for i in nested:
            if (x := numbers.negative_member(args[i])) is not None:
                raise Undefined(f"{definition.signature} is given the negative number {x}")
        if distributions and any(isinstance(args[i], Draws) for i in distributions):
            raise InputError(f"{definition.name} cannot take samples(...); use it inside E or Pr")
        if not shared:
            return args
        domain, aligned = args[plain[0]].domain, list(args)
        for i in plain[1:]:
            aligned[i] = args[i].over(domain)
        for i in labelled:
            aligned[i] = args[i].over(labelled_domain(domain))
        for i in subsets:
            if isinstance(args[i], frozenset) and not args[i] <= domain:
                domain.mask(args[i])  # raises, naming a point that is outside the domain
        return tuple(aligned)

    return check if whole or nested or plain else lambda args: args
