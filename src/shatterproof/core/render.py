"""Terms as text that the parser reads back."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from enum import IntEnum

from shatterproof.core.terms import App, Const, Lambda, Term, Var
from shatterproof.values.spelling import spell


class Binding(IntEnum):
    """The precedence of a text's outermost operator, in Python's order."""

    IF, OR, AND, NOT, COMPARISON, UNION, INTERSECTION, SUM, PRODUCT, SIGN, POWER, ATOM = range(12)

    @property
    def on_the_left(self) -> int:
        """How tightly a left operand must bind. Comparisons and logic do not group to the left."""
        return self + 1 if self <= Binding.COMPARISON else self


def render(term: Term, names: Mapping[Term, str] | None = None, inside: int = Binding.IF) -> str:
    """Return the term's text. A subterm that is a key of `names` is shown by its name."""
    return Writer(names or {}).text(term, inside)


def visible(names: Mapping[Term, str], bound: Collection[str]) -> dict[Term, str]:
    """Return the names that keep their meaning where these variables are bound."""
    return {term: name for term, name in names.items() if {name, *term.free}.isdisjoint(bound)}


class Writer:
    def __init__(self, names: Mapping[Term, str]) -> None:
        self.names = names

    def text(self, term: Term, at_least: int = Binding.IF) -> str:
        text, binding = self.form(term)
        return text if binding >= at_least else f"({text})"

    def each(self, terms: Iterable[Term]) -> str:
        return ", ".join(map(self.text, terms))

    def binding(self, bound: Collection[str]) -> Writer:
        return Writer(visible(self.names, bound))

    def infix(self, term: App, binding: Binding, *, spaced: bool = True) -> tuple[str, Binding]:
        """The arguments with the symbol between them. Arithmetic groups from the left."""
        first, *rest = term.args
        texts = [self.text(first, binding.on_the_left)]
        texts += [self.text(arg, binding + 1) for arg in rest]
        return (f" {term.op} " if spaced else term.op).join(texts), binding

    def form(self, term: Term) -> tuple[str, Binding]:
        if self.names and term in self.names:
            return self.names[term], Binding.ATOM
        match term:
            case Var():
                return term.name, Binding.ATOM
            case Const():
                text = term.name or spell(term.value)
                is_compound = term.sort.is_number and ("/" in text or text.startswith("-"))
                return text, Binding.PRODUCT if is_compound else Binding.ATOM
            case Lambda():
                body = self.binding(term.names).text(term.body)
                return f"lambda {', '.join(term.names)}: {body}", Binding.IF
        assert isinstance(term, App)
        return term.operator.write(term, self)
