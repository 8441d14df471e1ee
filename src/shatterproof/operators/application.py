"""Using a value: f(x), D(A), S[i] and S[i:j]."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from shatterproof.core import latex
from shatterproof.core.encoder import NO_VALUE, Encoder
from shatterproof.core.latex import Form, LatexWriter
from shatterproof.core.operator import Builtin, SortError, describe
from shatterproof.core.render import Binding, Writer
from shatterproof.core.terms import App, Const, Term, Var
from shatterproof.core.typeset import Setter
from shatterproof.notation.formulas import (
    Formula,
    Precedence,
    applied,
    fenced,
    joined,
    mark,
    row,
    scripted,
)
from shatterproof.operators.checks import number
from shatterproof.operators.primitives import convert
from shatterproof.smt import formulas as sym
from shatterproof.smt import structures
from shatterproof.smt.formulas import Sym, Unsupported
from shatterproof.smt.structures import is_symbolic
from shatterproof.sorts import INT, NAT, NOTHING, REAL, join, join_all
from shatterproof.sorts.distributions import listed
from shatterproof.values.draws import Draws
from shatterproof.values.errors import Undefined
from shatterproof.values.spelling import Listing
from shatterproof.values.structures import Sample
from shatterproof.values.work import spend


class Application(Builtin):
    """A function gives its value, a hypothesis a label, and a distribution a mass."""

    def apply(self, *args: Term) -> Term:
        f, x = args
        if f.sort == NOTHING:
            return App(NOTHING, self, args)
        if f.sort.kind == "List" and x.sort.kind == "Set" and f.sort.parts[0].is_number:
            f = convert(f, "Dist")
        if f.sort.application is None:
            advice = "; write the product with a star" if f.sort.is_number else ""
            raise SortError(
                f"{describe(f)}, which cannot be applied or indexed like this{advice}", 0
            )
        argument, result = f.sort.application
        if f.sort.is_weighted and x.sort.kind == "Set" != argument.kind:
            if join(x.sort.parts[0], argument):
                return App(REAL, MASS, (f, x))
        elif join((x := convert(x, argument.kind)).sort, argument):
            return App(result, APPLY, (f, x))
        raise SortError(f"{argument.noun} is needed here, but {describe(x)}", 1)

    def function(self, term: App) -> Callable[..., Any]:
        return term.args[0].sort.at

    def symbolic(self, encoder: Encoder, term: App, *args: Any) -> Any:
        (f, x), sort = args, term.args[0].sort
        if isinstance(x, Sym) and sort.kind != "Set":
            at = partial(sort.symbolic_at, encoder.require) if is_symbolic(f) else sort.at
            if (value := encoder.split(partial(at, f), [x])) is not NO_VALUE:
                return value
        return sort.symbolic_at(encoder.require, f, x)

    def defined_when(self, term: App) -> str:
        return "b in domain(a)" if term.args[0].sort.has_domain else "False"

    def ignores_names(self, term: App, has_points: Sequence[bool]) -> bool:
        return has_points[0] == has_points[1]

    def write(self, term: App, writer: Writer) -> tuple[str, Binding]:
        f, x = term.args
        return f"{writer.text(f, Binding.ATOM)}({writer.text(x)})", Binding.ATOM

    def latex(self, term: App, writer: LatexWriter) -> Form:
        f, x = term.args
        return latex.applied(writer.text(f, Binding.ATOM), writer.text(x)), Binding.ATOM

    def typeset(self, term: App, setter: Setter) -> Formula:
        f, x = term.args
        several = x.args if isinstance(x, App) and x.op == "tuple" and len(x.args) > 1 else [x]
        return applied(setter(f).at_least(Precedence.ATOM), *map(setter, several))


class Mass(Application):
    """The mass of a set of points."""

    def function(self, term: App) -> Callable[..., Any]:
        return lambda D, A: listed(D).mass(A)

    def symbolic(self, encoder: Encoder, term: App, *args: Any) -> Any:
        D, A = args
        event = structures.guards(A).items()
        if isinstance(D, Draws) or any(is_symbolic(x) for x, _ in event):
            raise Unsupported("the mass of a set of unknowns")
        masses = structures.masses(D)
        return sym.total(sym.choice(c, masses[D.domain.position(x)], 0) for x, c in event)

    def defined_when(self, term: App) -> str:
        return "b <= domain(a)"


def _entry(S: Any, i: int) -> Any:
    if not -len(S) <= i < len(S):
        raise Undefined(f"there is no position {i} among {len(S)}; positions count from 0")
    return S[i]


class Index(Builtin):
    """A position in a list, a sample or a tuple. After anything else, f[x] is f(x)."""

    def apply(self, *args: Term) -> Term:
        S, i = args
        if S.sort.is_sequence and number(i, 1) != REAL:
            return App(S.sort.parts[0], self, args)
        is_fixed = isinstance(i, Const) and i.sort == NAT and i.value < len(S.sort.parts)
        if S.sort.kind == "Tuple" and is_fixed and isinstance(i, Const):
            return App(S.sort.parts[i.value], self, args)
        if S.sort.kind == "Tuple" and i.sort in (NAT, INT) and (entry := join_all(S.sort.parts)):
            return App(entry, self, args)
        if S.sort.is_sequence:
            raise SortError(f"a position is a whole number, but {describe(i)}", 1)
        return App(NOTHING, self, args) if S.sort == NOTHING else APPLY.apply(S, i)

    def needs_number(self, i: int) -> bool:
        return i > 0

    def function(self, term: App) -> Callable[..., Any]:
        return _entry

    def symbolic(self, encoder: Encoder, term: App, *args: Any) -> Any:
        S, *bounds = args
        if isinstance(S, tuple | Sample):
            value = encoder.split(partial(self.function(term), S), bounds)
            if value is not NO_VALUE:
                return value
        raise Unsupported(f"`{self.name}` on these unknowns")

    def defined_when(self, term: App) -> str:
        S, i = term.args
        if S.sort.kind == "Tuple":
            return str(isinstance(i, Const) and 0 <= i.value < len(S.sort.parts))
        return "-len(a) <= b < len(a)"

    def ignores_names(self, term: App, has_points: Sequence[bool]) -> bool:
        return False

    def write(self, term: App, writer: Writer) -> tuple[str, Binding]:
        S, *bounds = term.args
        return f"{writer.text(S, Binding.ATOM)}[{':'.join(map(writer.text, bounds))}]", Binding.ATOM

    def latex(self, term: App, writer: LatexWriter) -> Form:
        S, *bounds = term.args
        inside = " : ".join(writer.text(bound, Binding.OR) for bound in bounds)
        return f"{writer.text(S, Binding.ATOM)}[{inside}]", Binding.ATOM

    def typeset(self, term: App, setter: Setter) -> Formula:
        S, *bounds = map(setter, term.args)
        if len(bounds) == 1 and all(isinstance(arg, Var) for arg in term.args):
            return scripted(S, bounds[0])
        return row(S.at_least(Precedence.ATOM), fenced("[", joined(bounds, mark(":")), "]"))


def _slice(S: Any, start: int, stop: int) -> Any:
    spend(len(S) // 20)
    return S[start:stop] if isinstance(S, Sample) else Listing(S[start:stop])


class Slice(Index):
    def apply(self, *args: Term) -> Term:
        if not args[0].sort.is_sequence or REAL in map(number, args[1:]):
            raise SortError("a slice needs a list or a sample, and whole numbers")
        return App(args[0].sort, self, args)

    def function(self, term: App) -> Callable[..., Any]:
        return _slice

    def defined_when(self, term: App) -> str:
        return "False"


APPLY, MASS, INDEX, SLICE = OPERATORS = (
    Application("apply"),
    Mass("mass"),
    Index("index"),
    Slice("slice"),
)
