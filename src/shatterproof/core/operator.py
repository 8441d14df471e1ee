"""The base class of operators, with the methods that the other layers call.

An operator is declared once, as a subclass. It needs a sort rule (`apply`), and either its value
(`function`) or what it stands for (`expansion`). Every other method has a sound default.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar

from shatterproof.core import latex
from shatterproof.core.latex import Form, LatexWriter
from shatterproof.core.render import Binding, Writer, render
from shatterproof.core.terms import App, Term
from shatterproof.notation.formulas import Formula, applied, word
from shatterproof.sorts import BOOL
from shatterproof.values.draws import Reliance
from shatterproof.values.errors import InputError
from shatterproof.values.wording import shorten

if TYPE_CHECKING:
    from shatterproof.core.encoder import Encoder
    from shatterproof.core.interpreter import Code, Interpreter
    from shatterproof.core.typeset import Setter


class SortError(InputError):
    """An operator is given terms of the wrong sorts. `culprit` is the bad argument's position."""

    def __init__(self, reason: str, culprit: int | None = None) -> None:
        super().__init__(reason)
        self.culprit = culprit


class WrongForm(SortError):
    """A sort error that no other choice of sorts can fix, so inference stops."""


def describe(term: Term) -> str:
    """Say what sort the term has, as in "m + 1 is a number", for a sort error."""
    text = shorten(render(term), 40)
    if term.sort == BOOL:
        return f"{text} is a condition"
    return f"{text} is {'a number' if term.sort.is_whole else term.sort.noun}"


class Operator:
    name: str
    symbol: str = ""  # how the parser, the tactics and the mutations refer to it
    mirrored: str = ""  # the symbol that gives the same value when the two arguments are swapped

    # Evaluation.

    def expansion(self, term: App) -> Term | None:
        """Return the term written with other operators, if that is to be used in its place."""
        return None

    def function(self, term: App) -> Callable[..., Any]:
        """Return the function that computes the exact value from the arguments' values."""
        raise NotImplementedError

    def needs_number(self, i: int) -> bool:
        """Whether a point given as argument i must be one of 1, 2, 3, ... and not a name."""
        return False

    def compares_members(self, term: App) -> bool:
        """Whether it may search a set for a value, and so miss a number in another form."""
        return any(arg.sort.mentions("Set") for arg in term.args)

    def compile(self, term: App, interpreter: Interpreter) -> Code:
        """Return the term's code. Override this if not every argument is always evaluated."""
        return interpreter.strict(term)

    # z3.

    def symbolic(self, encoder: Encoder, term: App, *args: Any) -> Any:
        """Return the value when some arguments have unknown parts."""
        return encoder.by_cases(term, args)

    def encode(self, term: App, encoder: Encoder) -> Code:
        """Return the code that builds the term's formula. Override this along with `compile`."""
        return encoder.strict(term)

    # Proofs.

    def defined_when(self, term: App) -> str:
        """A condition on the arguments a, b and c under which the term has a finite value.

        The kernel trusts this.
        """
        return "False"

    # What a search may skip.

    def reads(self, i: int) -> Reliance | None:
        """Return how the value depends on a sample in position i, or None if a body decides."""
        return Reliance.ORDER

    def ignores_names(self, term: App, has_points: Sequence[bool]) -> bool:
        """Whether renaming the points in the arguments only renames them in the value.

        `has_points` says which arguments contain points.
        """
        return not any(has_points)

    # Notation.

    def write(self, term: App, writer: Writer) -> tuple[str, Binding]:
        """Text that the parser reads back, and how tightly it binds."""
        return f"{self.name}({writer.each(term.args)})", Binding.ATOM

    def latex(self, term: App, writer: LatexWriter) -> Form:
        """LaTeX that the reader reads back, and how tightly it binds."""
        return latex.applied(latex.operator_name(self.name), writer.each(term.args)), Binding.ATOM

    def typeset(self, term: App, setter: Setter) -> Formula:
        return applied(word(self.name), *map(setter, term.args))


class Builtin(Operator, ABC):
    """An operator of the language itself. Its file lists it in OPERATORS."""

    usage: ClassVar[str] = ""  # as in "abs(x)", if it is written like a call
    arities: ClassVar[Sequence[int]] = ()  # the numbers of arguments that such a call takes
    # It shares its symbol with another operator, and is chosen only if `takes` returns True.
    is_special: ClassVar[bool] = False

    def __init__(self, name: str) -> None:
        self.name = self.symbol = name

    def takes(self, args: Sequence[Term]) -> bool:
        return True

    @abstractmethod
    def apply(self, *args: Term) -> Term:
        """The well-sorted term, or SortError."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (type(self).__module__, type(self).__name__, self.name)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"


def _restored(module: str, kind: str, name: str) -> Builtin:
    listed: Sequence[Builtin] = import_module(module).OPERATORS
    return next(each for each in listed if (type(each).__name__, each.name) == (kind, name))
