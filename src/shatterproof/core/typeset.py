"""Terms as mathematics. The formula that a reader sees is made from the term that was checked."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from fractions import Fraction

from shatterproof.core.render import visible
from shatterproof.core.terms import App, Const, Term, Var
from shatterproof.notation.formulas import Formula, letter, word
from shatterproof.notation.letters import name
from shatterproof.notation.values import number, value
from shatterproof.sorts import BOOL
from shatterproof.values.numbers import Exact, Infinity
from shatterproof.values.spelling import spell


def typeset(term: Term, names: Mapping[Term, str] | None = None) -> Formula:
    """Typeset the term. A subterm that is a key of `names` is shown by its name."""
    return Setter(names or {})(term)


class Setter:
    def __init__(self, names: Mapping[Term, str]) -> None:
        self.names = names

    def binding(self, bound: Collection[str]) -> Setter:
        return Setter(visible(self.names, bound))

    def __call__(self, term: Term) -> Formula:
        if term in self.names:
            return name(self.names[term])
        match term:
            case Var():
                return name(term.name)
            case Const(name="e" | "pi") if isinstance(term.value, Exact):
                return word("e") if term.name == "e" else letter("π")
            case Const() if term.name.isidentifier() and not isinstance(term.value, Infinity):
                return name(term.name)
            case Const() if isinstance(term.value, int | Fraction) and term.sort != BOOL:
                return number(term.name or spell(term.value))  # in full, and never rounded
            case Const():
                return value(term.value)
        assert isinstance(term, App)
        return term.operator.typeset(term, self)
