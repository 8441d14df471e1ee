"""Mean, probability and variance. They weigh by a distribution, and evenly over any collection."""

from collections.abc import Sequence
from typing import Any

from shatterproof.core.encoder import Encoder
from shatterproof.core.latex import Form, LatexWriter
from shatterproof.core.render import Binding
from shatterproof.core.terms import App, Fold, Term, constant
from shatterproof.core.typeset import Setter
from shatterproof.notation.formulas import (
    Formula,
    commas,
    fenced,
    infix,
    joined,
    related,
    row,
    scripted,
    word,
)
from shatterproof.operators.arithmetic import MINUS, POWER, symbolic_quotient
from shatterproof.operators.checks import condition, number
from shatterproof.operators.folds import as_indicator, symbolic_sum, weighted_sum
from shatterproof.operators.loops import FoldOperator, Row, Weighted, typeset_variables
from shatterproof.smt import formulas as sym
from shatterproof.sorts import REAL, Sort
from shatterproof.values import numbers
from shatterproof.values.errors import Undefined

_SIGNS = {"E": r"\mathbb{E}", "Pr": r"\Pr", "Var": r"\operatorname{Var}"}


class Mean(FoldOperator):
    is_mean = True

    def checked(self, body: Term) -> tuple[Term, Sort]:
        number(body := as_indicator(body))
        return body, REAL

    def expansion(self, term: App) -> Term | None:
        """With two `for`s it is the mean of a mean."""
        assert isinstance(term, Fold)
        first, *rest = term.binders
        return MEAN.over(self.over(term.body, rest), [first]) if rest else None

    def combine(self, term: Fold, rows: Weighted, total: Any) -> Any:
        if not total:
            raise Undefined("the mean over an empty set, list or sample has no value")
        return numbers.divide(weighted_sum(rows), total)

    def combine_symbolic(
        self, encoder: Encoder, term: Fold, rows: Sequence[Row], total: Any
    ) -> Any:
        return symbolic_quotient(encoder, symbolic_sum(rows), total)

    def latex_loops(self, term: Fold, ranges: str, writer: LatexWriter) -> Form:
        body = writer.text(term.body, Binding.OR)
        return rf"{_SIGNS[self.name]}_{{{ranges}}}\left[ {body} \right]", Binding.ATOM

    def typeset_loops(self, term: Fold, setter: Setter) -> Formula:
        draws = commas(related(typeset_variables(b), "∼", setter(b.source)) for b in term.binders)
        body = setter(term.body)
        if draws.wide:
            return row(word(self.name), fenced("[", joined([body, draws], infix(":")), "]"))
        return row(scripted(word(self.name), draws), fenced("[", body, "]"))


class Probability(Mean):
    def checked(self, body: Term) -> tuple[Term, Sort]:
        return condition(body), REAL

    def combine_symbolic(
        self, encoder: Encoder, term: Fold, rows: Sequence[Row], total: Any
    ) -> Any:
        mass = sym.total(sym.choice(sym.both(c, event), w, 0) for event, w, c in rows)
        return symbolic_quotient(encoder, mass, total)


class Variance(Mean):
    def expansion(self, term: App) -> Term:
        assert isinstance(term, Fold)
        of_squares = MEAN.over(POWER.apply(term.body, constant(2)), term.binders)
        return MINUS.apply(of_squares, POWER.apply(MEAN.over(term.body, term.binders), constant(2)))


MEAN = Mean("E")
OPERATORS = (MEAN, Probability("Pr"), Variance("Var"))
