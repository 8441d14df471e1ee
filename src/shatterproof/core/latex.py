"""Terms as LaTeX that the reader turns back into the same term."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable

from shatterproof.core.render import Binding, Writer, visible
from shatterproof.core.terms import App, Const, Term, Var
from shatterproof.notation.letters import latex_name
from shatterproof.values.spelling import spell

Form = tuple[str, Binding]
_CONSTANTS = {"inf": r"\infty", "True": r"\mathrm{True}", "False": r"\mathrm{False}"}


def latex(term: Term) -> str:
    return LatexWriter({}).text(term)


def fenced(left: str, inside: str, right: str) -> str:
    return rf"\left{left} {inside} \right{right}" if inside else left + right


def applied(function: str, arguments: str) -> str:
    return function + fenced("(", arguments, ")")


def operator_name(name: str) -> str:
    return r"\operatorname{" + name.replace("_", r"\_") + "}"


class LatexWriter(Writer):
    def text(self, term: Term, at_least: int = Binding.IF) -> str:
        text, binding = self.form(term)
        return text if binding >= at_least else fenced("(", text, ")")

    def binding(self, bound: Collection[str]) -> LatexWriter:
        return LatexWriter(visible(self.names, bound))

    def between(self, sign: str, terms: Iterable[Term], binding: Binding) -> Form:
        """Join the terms with a LaTeX sign, bracketing them as `infix` does."""
        first, *rest = terms
        texts = [self.text(first, binding.on_the_left)]
        return f" {sign} ".join([*texts, *(self.text(x, binding + 1) for x in rest)]), binding

    def filled(self, template: str, term: App) -> str:
        """A template with the arguments in the places #1, #2 and so on."""
        return re.sub(r"#(\d)", lambda place: self.text(term.args[int(place[1]) - 1]), template)

    def form(self, term: Term) -> Form:
        if isinstance(term, App):
            return term.operator.latex(term, self)
        if isinstance(term, Var):
            return latex_name(term.name), Binding.ATOM
        assert isinstance(term, Const)
        text = term.name or spell(term.value, exact=True)
        if text.isidentifier():
            return _CONSTANTS.get(text) or latex_name(text), Binding.ATOM
        is_compound = term.sort.is_number and not re.fullmatch(r"[\d.]+", text)
        return re.sub(r"[{}]", r"\\\g<0>", text), Binding.SUM if is_compound else Binding.ATOM
