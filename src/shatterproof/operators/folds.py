"""Sums, products, extremes, all and any over a collection, and comprehensions."""

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from typing import Any

from shatterproof.core.encoder import Encoder
from shatterproof.core.latex import Form, LatexWriter
from shatterproof.core.render import Binding, Writer
from shatterproof.core.terms import TRUE, App, Binder, Fold, Term, Var, constant
from shatterproof.core.typeset import Setter
from shatterproof.notation import formulas
from shatterproof.notation.formulas import (
    BREAK,
    Formula,
    Precedence,
    applied,
    commas,
    fenced,
    infix,
    joined,
    mark,
    row,
    space,
    word,
)
from shatterproof.operators.checks import condition, number
from shatterproof.operators.displays import LIST, SET, TABLE, Display
from shatterproof.operators.logic import IF
from shatterproof.operators.loops import FoldOperator, Row, Weighted, typeset_range
from shatterproof.operators.primitives import is_range, limits
from shatterproof.smt import formulas as sym
from shatterproof.smt import structures
from shatterproof.sorts import BOOL, Sort
from shatterproof.values import numbers
from shatterproof.values.draws import Reliance
from shatterproof.values.work import held


def as_indicator(body: Term) -> Term:
    """Turn a condition into 1 or 0, and leave a number as it is."""
    return IF.apply(body, constant(1), constant(0)) if body.sort == BOOL else body


def weighted_sum(rows: Weighted) -> Any:
    """Fractions are added up by denominator, since each addition of two would need a gcd."""
    total: Any = 0
    whole = 0
    numerators: dict[int, int] = {}
    for value, weight in rows:
        kind = type(value)
        if kind is int or kind is bool:
            whole += value * weight
        elif kind is Fraction and (len(numerators) < 64 or value.denominator in numerators):
            top, bottom = value.as_integer_ratio()
            numerators[bottom] = numerators.get(bottom, 0) + top * weight
        else:
            total = numbers.add(total, value if weight == 1 else numbers.multiply(value, weight))
    for bottom, top in numerators.items():
        total = numbers.add(total, numbers.divide(top, bottom))
    return whole if type(total) is int and not total else numbers.add(total, whole)


def symbolic_sum(rows: Sequence[Row]) -> Any:
    return sym.total(sym.choice(c, sym.times(x, w), 0) for x, w, c in rows)


def _ranges(term: Fold, setter: Setter) -> list[Formula]:
    return [part for b in term.binders for part in typeset_range(b, setter)]


def _of_its_members(term: Fold) -> bool:
    """Whether the body is just the variable, as in max(x for x in A)."""
    return [b.variables for b in term.binders] == [(term.body,)]


def _whole_source(term: Fold, setter: Setter) -> Formula | None:
    """Typeset max(x for x in A) as max(A), if the two mean the same."""
    first = term.binders[0]
    is_plain = _of_its_members(term) and first.condition == TRUE
    if is_plain and not first.source.sort.is_weighted:
        return applied(word(term.kind), setter(first.source))
    return None


class BigOperator(FoldOperator):
    sign, brackets = "", "[]"

    def checked(self, body: Term) -> tuple[Term, Sort]:
        return body, number(body)

    def latex_loops(self, term: Fold, ranges: str, writer: LatexWriter) -> Form:
        limits = f"_{{{ranges}}}"
        match term.binders:
            case (Binder((i,), App(args=(*start, App(op="+", args=(last, one)))) as span, test),):
                is_counted = is_range(span) and test == TRUE and one == constant(1)
                if is_counted and isinstance(last, Var) and constant(0) not in start:
                    first = writer.text(start[0]) if start else "0"
                    limits = f"_{{{writer.text(i)} = {first}}}^{{{writer.text(last)}}}"
        body = writer.text(term.body, Binding.POWER)
        # It runs on to the right, so as a factor or a term it needs brackets.
        return rf"\{self.name}{limits} {{{body}}}", Binding.UNION

    def typeset_loops(self, term: Fold, setter: Setter) -> Formula:
        ranges, body, sign = _ranges(term, setter), setter(term.body), self.sign or self.name
        if any(part.wide for part in ranges):
            inside = joined([body, commas(ranges)], infix(":"))
            return row(word(sign), fenced(self.brackets[0], inside, self.brackets[1]))
        operator = formulas.big(sign, ranges)
        match term.binders:
            case (Binder((i,), App() as span, test),) if self.sign and is_range(span):
                if test == TRUE:
                    first, last = limits(span, setter)
                    operator = formulas.big(sign, [formulas.related(setter(i), "==", first)], last)
        return formulas.continued(operator, space(), body, Precedence.BIG)


class Total(BigOperator):
    sign = "∑"

    def checked(self, body: Term) -> tuple[Term, Sort]:
        return super().checked(as_indicator(body))

    def combine(self, term: Fold, rows: Weighted, total: Any) -> Any:
        return weighted_sum(rows)

    def combine_symbolic(
        self, encoder: Encoder, term: Fold, rows: Sequence[Row], total: Any
    ) -> Any:
        return symbolic_sum(rows)


class BigProduct(BigOperator):
    sign = "∏"
    merges_repeats = False

    def combine(self, term: Fold, rows: Weighted, total: Any) -> Any:
        return reduce(numbers.multiply, [1, *(value for value, _ in rows)])

    def combine_symbolic(
        self, encoder: Encoder, term: Fold, rows: Sequence[Row], total: Any
    ) -> Any:
        return reduce(sym.times, (sym.choice(c, x, 1) for x, _, c in rows), 1)


class Extremum(BigOperator):
    brackets = "{}"
    runs_over_support, sample_reliance = True, Reliance.SUPPORT

    def combine(self, term: Fold, rows: Weighted, total: Any) -> Any:
        return numbers.extreme(min if self.name == "min" else max, held(x for x, _ in rows))

    def combine_symbolic(
        self, encoder: Encoder, term: Fold, rows: Sequence[Row], total: Any
    ) -> Any:
        encoder.require(sym.some(c for _, _, c in rows))
        return sym.extreme(self.name, [(x, c) for x, _, c in rows])

    def typeset_loops(self, term: Fold, setter: Setter) -> Formula:
        return _whole_source(term, setter) or super().typeset_loops(term, setter)


class AllOrAny(FoldOperator):
    runs_over_support, sample_reliance = True, Reliance.SUPPORT

    def checked(self, body: Term) -> tuple[Term, Sort]:
        return condition(body), BOOL

    def combine(self, term: Fold, rows: Weighted, total: Any) -> Any:
        return (all if self.name == "all" else any)(value for value, _ in rows)

    def combine_symbolic(
        self, encoder: Encoder, term: Fold, rows: Sequence[Row], total: Any
    ) -> Any:
        if self.name == "all":
            return sym.every(sym.implication(c, p) for p, _, c in rows)
        return sym.some(sym.both(c, p) for p, _, c in rows)

    def latex_loops(self, term: Fold, ranges: str, writer: LatexWriter) -> Form:
        sign = r"\forall" if self.name == "all" else r"\exists"
        return f"{sign} {ranges} : {writer.text(term.body, Binding.OR)}", Binding.IF

    def typeset_loops(self, term: Fold, setter: Setter) -> Formula:
        each = (joined(typeset_range(b, setter), formulas.prose(" with ")) for b in term.binders)
        quantifier = row(mark("∀" if self.name == "all" else "∃"), commas(each), mark(":"))
        return row(quantifier, space(" ", "0.4em"), BREAK, setter(term.body)).with_precedence(
            Precedence.LOOSE
        )


class Comprehension(FoldOperator):
    """A list or a table of the values, in order."""

    sample_reliance, merges_repeats = Reliance.ORDER, False

    def __init__(self, display: Display) -> None:
        super().__init__(display.name)
        self.display = display

    def checked(self, body: Term) -> tuple[Term, Sort]:
        return body, self.display.sort(body.sort)

    def combine(self, term: Fold, rows: Weighted, total: Any) -> Any:
        return self.display.collect(term.sort, held(value for value, _ in rows))

    def combine_symbolic(
        self, encoder: Encoder, term: Fold, rows: Sequence[Row], total: Any
    ) -> Any:
        if any(c is not True for _, _, c in rows):
            raise sym.Unsupported(f"a {self.name} whose length is unknown")
        return self.display.collect(term.sort, [x for x, _, _ in rows])

    def write_body(self, body: Term, writer: Writer) -> str:
        return self.display.write_member(body, writer)

    def write_around(self, generator: str) -> str:
        return generator.join(self.display.brackets)

    def latex_loops(self, term: Fold, ranges: str, writer: LatexWriter) -> Form:
        if self.display is LIST:
            return super().latex_loops(term, ranges, writer)
        body = self.display.latex_member(term.body, writer)
        is_condition = term.body.sort == BOOL  # {x in A : ...} would be read as a part of A
        return self.display.latex_around(
            f"({body}) : {ranges}" if is_condition else f"{body} : {ranges}"
        )

    def latex_generator(self, generator: str) -> Form:
        return self.display.latex_around(generator)

    def typeset_loops(self, term: Fold, setter: Setter) -> Formula:
        (left, right), ranges = tuple(self.display.brackets), _ranges(term, setter)
        if self.display is SET and _of_its_members(term):
            inside = joined(ranges, infix(":"))
        else:
            body = self.display.typeset_member(term.body, setter)
            inside = joined([body, commas(ranges)], infix(":"))
        return _whole_source(term, setter) or fenced(left, inside, right)


class SetComprehension(Comprehension):
    sample_reliance, merges_repeats = Reliance.SUPPORT, True

    def combine(self, term: Fold, rows: Weighted, total: Any) -> Any:
        found = super().combine(term, rows, total)
        return numbers.told_apart(found) if term.sort.mentions("Real") else found

    def combine_symbolic(
        self, encoder: Encoder, term: Fold, rows: Sequence[Row], total: Any
    ) -> Any:
        found = structures.gather((x, c) for x, _, c in rows)
        if term.sort.mentions("Real"):
            numbers.told_apart(structures.known_parts(found))
        return found

    def ignores_names(self, term: App, has_points: Sequence[bool]) -> bool:
        return True


OPERATORS = (
    *(Total("sum"), BigProduct("prod"), Extremum("min"), Extremum("max")),
    *(AllOrAny("all"), AllOrAny("any")),
    *(SetComprehension(SET), Comprehension(LIST), Comprehension(TABLE)),
)
