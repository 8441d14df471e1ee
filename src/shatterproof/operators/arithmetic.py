"""Exact arithmetic on numbers."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from shatterproof.core import latex
from shatterproof.core.encoder import NO_VALUE, Encoder
from shatterproof.core.latex import Form, LatexWriter
from shatterproof.core.operator import Builtin
from shatterproof.core.render import Binding, Writer
from shatterproof.core.terms import App, Const, Term, Var
from shatterproof.core.typeset import Setter
from shatterproof.notation import formulas
from shatterproof.notation.formulas import (
    Formula,
    Precedence,
    continued,
    fenced,
    fraction,
    infix,
    space,
)
from shatterproof.operators.checks import number
from shatterproof.smt import formulas as sym
from shatterproof.smt.formulas import Sym
from shatterproof.sorts import INT, NAT, REAL, Sort, join_all
from shatterproof.values import numbers


class Arithmetic(Builtin):
    exact: Callable[..., Any]

    def apply(self, *args: Term) -> Term:
        sorts = [number(arg, i) for i, arg in enumerate(args)]
        return App(self.result(join_all(sorts) or REAL, sorts), self, args)

    def result(self, widest: Sort, sorts: Sequence[Sort]) -> Sort:
        return widest

    def needs_number(self, i: int) -> bool:
        return True

    def function(self, term: App) -> Callable[..., Any]:
        return self.exact

    def defined_when(self, term: App) -> str:
        return "True"


class Addition(Arithmetic):
    exact = staticmethod(numbers.add)

    def symbolic(self, encoder: Encoder, term: App, *args: Any) -> Any:
        return sym.total(args)

    def write(self, term: App, writer: Writer) -> tuple[str, Binding]:
        return writer.infix(term, Binding.SUM)

    def latex(self, term: App, writer: LatexWriter) -> Form:
        return writer.between(self.name, term.args, Binding.SUM)

    def typeset(self, term: App, setter: Setter) -> Formula:
        a, b = map(setter, term.args)
        return continued(
            a.at_least(Precedence.SUM), infix(self.name.replace("-", "−")), b, Precedence.SUM
        )


class Subtraction(Addition):
    exact = staticmethod(numbers.subtract)

    def result(self, widest: Sort, sorts: Sequence[Sort]) -> Sort:
        return REAL if widest == REAL else INT

    def symbolic(self, encoder: Encoder, term: App, *args: Any) -> Any:
        return sym.minus(*args)


class Negation(Arithmetic):
    exact = staticmethod(numbers.negate)

    def result(self, widest: Sort, sorts: Sequence[Sort]) -> Sort:
        return REAL if widest == REAL else INT

    def symbolic(self, encoder: Encoder, term: App, *args: Any) -> Any:
        return sym.times(-1, *args)

    def write(self, term: App, writer: Writer) -> tuple[str, Binding]:
        return f"-{writer.text(term.args[0], Binding.POWER)}", Binding.SIGN

    def latex(self, term: App, writer: LatexWriter) -> Form:
        return f"-{writer.text(term.args[0], Binding.POWER)}", Binding.SIGN

    def typeset(self, term: App, setter: Setter) -> Formula:
        return formulas.negated(setter(term.args[0]))


class Multiplication(Arithmetic):
    exact = staticmethod(numbers.multiply)

    def symbolic(self, encoder: Encoder, term: App, *args: Any) -> Any:
        return sym.times(*args)

    def write(self, term: App, writer: Writer) -> tuple[str, Binding]:
        return writer.infix(term, Binding.PRODUCT, spaced=False)

    def latex(self, term: App, writer: LatexWriter) -> Form:
        a, b = term.args
        if a.sort.is_sequence and b.sort.is_sequence:  # \cdot would be their dot product
            return writer.between(r"\odot", term.args, Binding.PRODUCT)
        is_plain = isinstance(b, Var) and isinstance(a, Const) and not a.name and b.sort.is_number
        return writer.between(r"\," if is_plain else r"\cdot", term.args, Binding.PRODUCT)

    def typeset(self, term: App, setter: Setter) -> Formula:
        """Factors stand side by side only where that has one reading: 2mε², but m·(m + 1)."""
        a, b = term.args
        left, right = setter(a), setter(b)
        signed = _is_signed(a) and left.precedence == Precedence.SUM  # −2m needs no brackets
        if not signed:
            left = left.at_least(
                Precedence.POWER if left.precedence > left.text_precedence else Precedence.PRODUCT
            )
        after_number = re.fullmatch(r"−?[\d.]+", left.text)
        after_letters = re.fullmatch(r"−?[\d.]*[^\W\d]", left.text) and a != b
        if (after_number or after_letters) and re.fullmatch(r"[^\W\d][²³]?", right.text):
            between = space("", "0")
        elif (
            after_number
            and not re.match(r"[\d−]", right.text)
            and right.text_precedence != Precedence.PRODUCT
        ):
            between = space(
                "" if right.text_precedence == Precedence.SUM or right.text[0] == "(" else " "
            )
        else:
            between = infix("⋅", spaced=False)
        return continued(
            left, between, right, Precedence.SUM if signed else Precedence.PRODUCT, Precedence.POWER
        )


def _is_signed(term: Term) -> bool:
    return isinstance(term, App) and (
        term.op == "neg" or (term.op == "*" and _is_signed(term.args[0]))
    )


class Division(Arithmetic):
    """What /, // and % share."""

    def defined_when(self, term: App) -> str:
        divisor = term.args[1]
        return "True" if isinstance(divisor, Const) and divisor.value else "b != 0"

    def write(self, term: App, writer: Writer) -> tuple[str, Binding]:
        return writer.infix(term, Binding.PRODUCT, spaced=self.name != "/")


class Quotient(Division):
    exact = staticmethod(numbers.divide)

    def result(self, widest: Sort, sorts: Sequence[Sort]) -> Sort:
        return REAL

    def symbolic(self, encoder: Encoder, term: App, *args: Any) -> Any:
        return symbolic_quotient(encoder, *args)

    def latex(self, term: App, writer: LatexWriter) -> Form:
        return writer.filled(r"\frac{#1}{#2}", term), Binding.POWER

    def typeset(self, term: App, setter: Setter) -> Formula:
        return fraction(*map(setter, term.args))


def symbolic_quotient(encoder: Encoder, a: Any, b: Any) -> Any:
    if isinstance(b, Sym):
        if (value := encoder.split(partial(sym.quotient, a), [b])) is not NO_VALUE:
            return value
        encoder.require(sym.compare("!=", b, 0))
    return sym.quotient(a, b)


def _floor_divide(a: Any, b: Any) -> int:
    return numbers.floor(numbers.divide(a, b))


class FloorQuotient(Division):
    exact = staticmethod(_floor_divide)

    def result(self, widest: Sort, sorts: Sequence[Sort]) -> Sort:
        return NAT if widest == NAT else INT

    def latex(self, term: App, writer: LatexWriter) -> Form:
        return writer.between("//", term.args, Binding.PRODUCT)

    def typeset(self, term: App, setter: Setter) -> Formula:
        return fenced("⌊", fraction(*map(setter, term.args)), "⌋")


class Remainder(Division):
    exact = staticmethod(lambda a, b: numbers.subtract(a, numbers.multiply(b, _floor_divide(a, b))))

    def latex(self, term: App, writer: LatexWriter) -> Form:
        return writer.between(r"\bmod", term.args, Binding.PRODUCT)

    def typeset(self, term: App, setter: Setter) -> Formula:
        parts = (setter(arg).at_least(Precedence.ATOM) for arg in term.args)
        return fenced("(", formulas.joined(parts, formulas.prose(" mod ")), ")")


class Power(Arithmetic):
    exact = staticmethod(numbers.power)

    def result(self, widest: Sort, sorts: Sequence[Sort]) -> Sort:
        return sorts[0] if sorts[1] == NAT else REAL

    def symbolic(self, encoder: Encoder, term: App, *args: Any) -> Any:
        base, exponent = args
        value = encoder.split(numbers.power, args)
        if value is NO_VALUE and isinstance(exponent, Sym):
            value = encoder.split(partial(sym.power, encoder.require, base), [exponent])
        return sym.power(encoder.require, base, exponent) if value is NO_VALUE else value

    def defined_when(self, term: App) -> str:
        exponent = term.args[1].sort
        if exponent == NAT:
            return "True"
        return "a > 0 or a == 0 <= b" if exponent == REAL else "a != 0 or b >= 0"

    def write(self, term: App, writer: Writer) -> tuple[str, Binding]:
        base, exponent = term.args
        text = f"{writer.text(base, Binding.ATOM)}**{writer.text(exponent, Binding.POWER)}"
        return text, Binding.POWER

    def latex(self, term: App, writer: LatexWriter) -> Form:
        base, exponent = term.args
        # A call is put in brackets too, since \ln(x)^2 has two readings.
        is_bare = isinstance(base, Var) or (isinstance(base, Const) and not base.name[1:])
        below = writer.text(base, Binding.ATOM if is_bare else Binding.ATOM + 1)
        above = writer.text(exponent, Binding.ATOM + 1 if _is_a_mark(exponent) else Binding.IF)
        return f"{below}^{{{above}}}", Binding.POWER

    def typeset(self, term: App, setter: Setter) -> Formula:
        return formulas.power(*map(setter, term.args))


def _is_a_mark(exponent: Term) -> bool:
    """Whether it would be read as a complement or a transpose."""
    return getattr(exponent, "name", "") in ("c", "T")


class Absolute(Arithmetic):
    usage, arities = "abs(x)", (1,)
    exact = staticmethod(numbers.absolute)

    def result(self, widest: Sort, sorts: Sequence[Sort]) -> Sort:
        return REAL if widest == REAL else NAT

    def symbolic(self, encoder: Encoder, term: App, *args: Any) -> Any:
        return sym.absolute(*args)

    def latex(self, term: App, writer: LatexWriter) -> Form:
        if not term.sort.is_number:  # bars around a collection are its size
            return super().latex(term, writer)
        return latex.fenced("|", writer.text(term.args[0]), "|"), Binding.ATOM

    def typeset(self, term: App, setter: Setter) -> Formula:
        return formulas.bars(setter(term.args[0]))


class Extreme(Arithmetic):
    usage, arities = "min(a, b), or min(... for x in A)", range(2, 100_000)

    def function(self, term: App) -> Callable[..., Any]:
        pick = min if self.name == "min" else max
        return lambda *values: numbers.extreme(pick, values)

    def symbolic(self, encoder: Encoder, term: App, *args: Any) -> Any:
        return sym.extreme(self.name, [(x, True) for x in args])


PLUS, MINUS, NEGATIVE, TIMES = Addition("+"), Subtraction("-"), Negation("neg"), Multiplication("*")
OVER, POWER, ABS = Quotient("/"), Power("**"), Absolute("abs")
OPERATORS = (
    *(PLUS, MINUS, NEGATIVE, TIMES, OVER, POWER, ABS),
    *(FloorQuotient("//"), Remainder("%"), Extreme("min"), Extreme("max")),
)
