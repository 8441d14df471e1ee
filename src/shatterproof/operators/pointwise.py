"""Arithmetic on vectors, functions and sets of functions, entry by entry.

A number stands for the constant function. On sets, every member meets every member, so F + G is
{f + g for f in F for g in G}. F - G stays the difference of the two sets.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import product
from math import prod
from typing import Any

from shatterproof.core.encoder import Encoder
from shatterproof.core.latex import Form, LatexWriter
from shatterproof.core.operator import Builtin, SortError, describe
from shatterproof.core.render import Binding, Writer
from shatterproof.core.terms import App, Term, Var
from shatterproof.core.typeset import Setter
from shatterproof.notation.formulas import Formula
from shatterproof.operators.arithmetic import ABS, MINUS, NEGATIVE, OVER, PLUS, POWER, TIMES
from shatterproof.operators.checks import is_number, number
from shatterproof.operators.primitives import convert
from shatterproof.smt import formulas as sym
from shatterproof.smt.formulas import Require, Unsupported
from shatterproof.smt.structures import SymFunction, SymMap, SymSet, gather, guards, is_symbolic
from shatterproof.sorts import KINDS, NOTHING, REAL, Sort, join_all, of
from shatterproof.values.errors import Undefined
from shatterproof.values.maps import Map
from shatterproof.values.spelling import Listing
from shatterproof.values.structures import Function, Functions
from shatterproof.values.work import spend

Scalar = Callable[..., Any]
_ON_POINTS = ("Function", "Functions", "Class")


class Pointwise(Builtin):
    is_special = True

    def __init__(self, scalar: Builtin) -> None:
        super().__init__(scalar.name)
        self.scalar = scalar

    def takes(self, args: Sequence[Term]) -> bool:
        """Where a class meets another kind of set, a minus sign is the difference of sets."""
        kinds = [arg.sort.kind for arg in args]
        is_difference = self.name == "-" and args[0].sort.is_set and args[1].sort.member
        return not is_difference and any(kind in (*_ON_POINTS, "List", "Map") for kind in kinds)

    def apply(self, *args: Term) -> Term:
        args = tuple(convert(a, "Functions") if a.sort.kind == "Class" else a for a in args)
        shaped = [arg for arg in args if not is_number(arg)]
        if all(arg.sort.kind in _ON_POINTS for arg in shaped):
            kind = "Functions" if any(arg.sort.is_set for arg in shaped) else "Function"
            return App(of(kind, self._shared(shaped)), self, args)
        if len({arg.sort.kind for arg in shaped}) > 1:
            raise SortError(f"the sorts differ: {' and '.join(map(describe, shaped))}")
        entry = self._on_entries(args).sort
        if shaped[0].sort.kind == "List":
            return App(of("List", entry), self, args)
        if self.scalar in (OVER, POWER):
            raise SortError(f"apply the function first, as in X(x){self.name}2")
        return App(KINDS["Map"].of(self._shared(shaped), entry), self, args)

    def _shared(self, shaped: Sequence[Term]) -> Sort:
        if (sort := join_all(arg.sort.parts[0] for arg in shaped)) is None:
            raise SortError(f"two domains are mixed: {' and '.join(map(describe, shaped))}")
        return sort

    def _on_entries(self, args: Sequence[Term]) -> App:
        """The same operation on one entry of each argument."""
        entries = []
        for i, arg in enumerate(args):
            sort = REAL if arg.sort.kind in _ON_POINTS else (arg.sort, *arg.sort.parts)[-1]
            if not (is_number(Var(sort, "")) or sort == NOTHING):
                raise SortError(f"the entries must be numbers, but {describe(arg)}", i)
            entries.append(Var(number(Var(sort, "")), ""))
        term = self.scalar.apply(*entries)
        assert isinstance(term, App)
        return term

    def needs_number(self, i: int) -> bool:
        return True

    def function(self, term: App) -> Callable[..., Any]:
        return partial(_lifted, self.scalar.function(self._on_entries(term.args)))

    def symbolic(self, encoder: Encoder, term: App, *args: Any) -> Any:
        if self.scalar in (OVER, POWER) and any(isinstance(x, SymSet) for x in args):
            raise Unsupported(f"`{self.name}` on a set of functions")  # an absent member may fail
        return _lifted(encoder.operation(self._on_entries(term.args)), *args)

    def write(self, term: App, writer: Writer) -> tuple[str, Binding]:
        return self.scalar.write(term, writer)

    def latex(self, term: App, writer: LatexWriter) -> Form:
        return self.scalar.latex(term, writer)

    def typeset(self, term: App, setter: Setter) -> Formula:
        return self.scalar.typeset(term, setter)


def _lifted(f: Scalar, *args: Any) -> Any:
    for kinds, lift in _LIFTS:
        if any(isinstance(x, kinds) for x in args):
            return lift(f, args)
    return f(*args)


def _on_sets(f: Scalar, args: Sequence[Any]) -> Any:
    options = [
        guards(x).items() if isinstance(x, Functions | SymSet) else [(x, True)] for x in args
    ]
    spend(8 * prod(map(len, options)), "combining these sets of functions")
    members = [
        (_on_functions(f, [x for x, _ in row]), sym.every(c for _, c in row))
        for row in product(*options)
    ]
    domain = members[0][0].domain
    if any(map(is_symbolic, args)):
        return gather(members, domain)
    return Functions([g for g, _ in members], domain)


def _on_functions(f: Scalar, args: Sequence[Any]) -> Any:
    domain = next(x.domain for x in args if isinstance(x, Function | SymFunction))
    spend(10 + 8 * len(domain))
    rows = [
        x.over(domain).values if isinstance(x, Function | SymFunction) else [x] * len(domain)
        for x in args
    ]
    values = tuple(map(f, *rows))
    if all(type(y) in (int, Fraction) for y in values):
        return Function.of(domain, values)
    # Function refuses an irrational value, but a function with unknown values may have one.
    return SymFunction(domain, values) if any(map(is_symbolic, args)) else Function(values, domain)


def _on_lists(f: Scalar, args: Sequence[Any]) -> Listing:
    (length, *others) = {len(x) for x in args if isinstance(x, tuple)}
    if others:
        raise Undefined("the two lists have different lengths")
    spend(2 * length)
    return Listing(map(f, *(x if isinstance(x, tuple) else [x] * length for x in args)))


def _on_maps(f: Scalar, args: Sequence[Any]) -> Any:
    maps = [x for x in args if isinstance(x, Map | SymMap)]
    if any(map(is_symbolic, args)):
        if not all(isinstance(x, SymMap) for x in maps):
            raise Unsupported("arithmetic on a table and an unknown")

        def at(require: Require, y: Any) -> Any:
            return f(*(x.at(require, y) if isinstance(x, SymMap) else x for x in args))

        return SymMap(at, next(x.arguments for x in maps if isinstance(x, SymMap)))
    tables, found = [x for x in maps if isinstance(x, Map)], {}
    for y in dict.fromkeys(y for x in tables for y, _ in x.entries):
        spend(4)
        with suppress(Undefined):  # then the result has no value there either
            found[y] = f(*(x.at(y) if isinstance(x, Map) else x for x in args))
    if any(x.otherwise is None for x in tables):
        return Map(found)
    return Map(found, f(*(x.otherwise if isinstance(x, Map) else x for x in args)))


_LIFTS: Sequence[tuple[Any, Callable[[Scalar, Sequence[Any]], Any]]] = (
    (Functions | SymSet, _on_sets),
    (Function | SymFunction, _on_functions),
    (Map | SymMap, _on_maps),
    (tuple, _on_lists),
)
OPERATORS = tuple(map(Pointwise, (PLUS, MINUS, NEGATIVE, TIMES, OVER, POWER, ABS)))
