"""and, or, not, implies, and the conditional. A part that is not reached need not be defined."""

import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from shatterproof.core.encoder import NO_VALUE, Encoder
from shatterproof.core.interpreter import Code, Env, Interpreter
from shatterproof.core.latex import Form, LatexWriter
from shatterproof.core.operator import Builtin
from shatterproof.core.render import Binding, Writer
from shatterproof.core.terms import App, Const, Term, chain, constant
from shatterproof.core.typeset import Setter
from shatterproof.notation.formulas import (
    BREAK,
    Formula,
    Precedence,
    fenced,
    infix,
    joined,
    mark,
    prose,
    related,
    row,
    word,
)
from shatterproof.operators.checks import alike, condition
from shatterproof.operators.comparisons import latex_sign, relation_sign
from shatterproof.smt import formulas as sym
from shatterproof.smt import structures
from shatterproof.sorts import BOOL

_SIDE = Binding.COMPARISON + 1


class Logical(Builtin):
    def apply(self, *args: Term) -> Term:
        return App(BOOL, self, tuple(condition(arg, i) for i, arg in enumerate(args)))

    def defined_when(self, term: App) -> str:
        return "True"


class Connective(Logical):
    def settles(self, i: int) -> bool:
        """Return the value of argument i at which the later arguments are not evaluated."""
        return self.name == "or"

    def compile(self, term: App, interpreter: Interpreter) -> Code:
        args, combine = interpreter.arguments(term), all if self.name == "and" else any
        return lambda env: combine(arg(env) for arg in args)

    def encode(self, term: App, encoder: Encoder) -> Code:
        args = encoder.arguments(term)

        def run(env: Env) -> Any:
            undecided: Any = True  # no argument so far has settled the matter
            for i, arg in enumerate(args):
                value = encoder.under(undecided, partial(arg, env), False)
                undecided = sym.both(undecided, sym.no(value) if self.settles(i) else value)
            return undecided if self.name == "and" else sym.no(undecided)

        return run

    def write(self, term: App, writer: Writer) -> tuple[str, Binding]:
        if links := chain(term):
            rest = "".join(f" {link.op} {writer.text(link.args[1], _SIDE)}" for link in links)
            return writer.text(links[0].args[0], _SIDE) + rest, Binding.COMPARISON
        return writer.infix(term, Binding.AND if self.name == "and" else Binding.OR)

    def latex(self, term: App, writer: LatexWriter) -> Form:
        if links := chain(term):
            rest = (f"{latex_sign(link)} {writer.text(link.args[1], _SIDE)}" for link in links)
            return " ".join([writer.text(links[0].args[0], _SIDE), *rest]), Binding.COMPARISON
        return writer.between(rf"\l{self.name}", term.args, Binding[self.name.upper()])

    def typeset(self, term: App, setter: Setter) -> Formula:
        if links := typeset_chain(term):
            whole = setter(links[0].args[0])
            for link in links:
                whole = related(whole, relation_sign(link), setter(link.args[1])).with_precedence(
                    Precedence.BIG
                )
            return whole.with_precedence(Precedence.RELATION)
        parts = (setter(arg).at_least(Precedence.RELATION) for arg in term.args)
        return joined(parts, prose(f" {self.name} "), breaking=True).with_precedence(
            Precedence.LOGIC
        )


def typeset_chain(term: Term) -> list[App] | None:
    """A chain that is not of conditions, since a ⇔ b ⇔ c has another reading."""
    links = chain(term)
    return links if links and links[0].args[0].sort != BOOL else None


class Implies(Connective):
    usage, arities = "implies(premise, conclusion)", (2,)

    def settles(self, i: int) -> bool:
        return i == 1

    def compile(self, term: App, interpreter: Interpreter) -> Code:
        premise, conclusion = interpreter.arguments(term)
        return lambda env: not premise(env) or conclusion(env)

    def write(self, term: App, writer: Writer) -> tuple[str, Binding]:
        return Builtin.write(self, term, writer)

    def latex(self, term: App, writer: LatexWriter) -> Form:
        return writer.between(r"\implies", term.args, Binding.IF)

    def typeset(self, term: App, setter: Setter) -> Formula:
        parts = (setter(arg).at_least(Precedence.LOGIC) for arg in term.args)
        return joined(parts, infix("⇒"), breaking=True).with_precedence(Precedence.IFF)


class Not(Logical):
    def function(self, term: App) -> Callable[..., Any]:
        return operator.not_

    def symbolic(self, encoder: Encoder, term: App, *args: Any) -> Any:
        return sym.no(*args)

    def write(self, term: App, writer: Writer) -> tuple[str, Binding]:
        match term.args[0]:
            case App(op="in", args=(x, A)):
                return f"{writer.text(x, _SIDE)} not in {writer.text(A, _SIDE)}", Binding.COMPARISON
        return f"not {writer.text(term.args[0], Binding.NOT)}", Binding.NOT

    def latex(self, term: App, writer: LatexWriter) -> Form:
        if isinstance(inner := term.args[0], App) and inner.op == "in":
            return writer.between(r"\notin", inner.args, Binding.COMPARISON)
        return rf"\neg {writer.text(inner, Binding.ATOM)}", Binding.NOT

    def typeset(self, term: App, setter: Setter) -> Formula:
        match term.args[0]:
            case App(op="in", args=(x, A)) as inner if inner not in setter.names:
                return related(setter(x), "∉", setter(A))
        return row(mark("¬"), setter(term.args[0]).at_least(Precedence.ATOM)).with_precedence(
            Precedence.RELATION
        )


class Conditional(Logical):
    """Its arguments are the condition, the value where that holds, and the value elsewhere."""

    def apply(self, *args: Term) -> Term:
        then, otherwise, sort = alike(*args[1:])
        return App(sort, self, (condition(args[0], 0), then, otherwise))

    def compile(self, term: App, interpreter: Interpreter) -> Code:
        test, then, otherwise = interpreter.arguments(term)
        return lambda env: then(env) if test(env) else otherwise(env)

    def encode(self, term: App, encoder: Encoder) -> Code:
        test, *branches = encoder.arguments(term)

        def run(env: Env) -> Any:
            holds = test(env)
            then = encoder.under(holds, partial(branches[0], env))
            otherwise = encoder.under(sym.no(holds), partial(branches[1], env))
            if then is NO_VALUE or otherwise is NO_VALUE:
                encoder.require(then is not otherwise)
                return otherwise if then is NO_VALUE else then
            return structures.choose(holds, then, otherwise)

        return run

    def ignores_names(self, term: App, has_points: Sequence[bool]) -> bool:
        return has_points[1] == has_points[2]

    def write(self, term: App, writer: Writer) -> tuple[str, Binding]:
        test, then, otherwise = (writer.text(arg, Binding.OR) for arg in term.args)
        return f"{then} if {test} else {otherwise}", Binding.IF

    def latex(self, term: App, writer: LatexWriter) -> Form:
        if term.args[1:] == (constant(1), constant(0)):
            return writer.filled(r"\mathbf{1}\left[ #1 \right]", term), Binding.ATOM
        test, then, otherwise = (writer.text(arg, Binding.OR) for arg in term.args)
        rows = rf"{then} & \text{{if }} {test} \\ {otherwise} & \text{{otherwise}}"
        return rf"\begin{{cases}} {rows} \end{{cases}}", Binding.POWER

    def typeset(self, term: App, setter: Setter) -> Formula:
        match term.args:
            case (test, Const(value=1, sort=sort), Const(value=0)) if sort != BOOL:
                return row(word("𝟙"), fenced("[", setter(test), "]"))
        holds, then, otherwise = (setter(arg).at_least(Precedence.IFF) for arg in term.args)
        words = then, prose(" if "), BREAK, holds, prose(", else "), BREAK, otherwise
        return row(*words).with_precedence(Precedence.LOOSE)


AND, OR, IMPLIES, NOT, IF = OPERATORS = (
    Connective("and"),
    Connective("or"),
    Implies("implies"),
    Not("not"),
    Conditional("if"),
)
