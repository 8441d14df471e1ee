"""An infinite class, given by a membership formula over real points and parameters."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar

from shatterproof.core.interpreter import Interpreter
from shatterproof.core.render import render
from shatterproof.core.terms import Term
from shatterproof.core.typeset import typeset
from shatterproof.notation.formulas import Formula, commas, fenced, infix, joined, related, word
from shatterproof.notation.letters import name
from shatterproof.sorts import Sort
from shatterproof.values.errors import InputError, Undefined
from shatterproof.values.spelling import Listing
from shatterproof.values.wording import counted

FAMILY = Sort("Family")
Vector = tuple[int | Fraction, ...]


@dataclass(frozen=True)
class RealArray:
    """One real number, a list of them as in a[3], or a list of lists as in W[2][3]."""

    name: str
    lengths: tuple[int, ...] = ()

    @property
    def entries(self) -> list[str]:
        names = [self.name]
        for length in self.lengths:
            names = [f"{outer}[{i}]" for outer in names for i in range(length)]
        return names

    def value(self, numbers: Iterator[Any], depth: int = 0) -> Any:
        """Take one number from the iterator for each entry, and arrange them in this shape."""
        if depth == len(self.lengths):
            return next(numbers)
        return Listing(self.value(numbers, depth + 1) for _ in range(self.lengths[depth]))


@dataclass(frozen=True)
class Family:
    """The sets {point : member}, one for each choice of real parameters.

    Where `member` is undefined, the point is outside the set.
    """

    point_names: tuple[RealArray, ...]
    parameter_names: tuple[RealArray, ...]
    member: Term
    sort: ClassVar[Sort] = FAMILY

    @property
    def point(self) -> list[str]:
        """The name of each coordinate."""
        return [entry for x in self.point_names for entry in x.entries]

    @property
    def parameters(self) -> list[str]:
        return [entry for x in self.parameter_names for entry in x.entries]

    def __repr__(self) -> str:
        point, parameters = ", ".join(self.point), ", ".join(self.parameters)
        return f"the sets of ({point}) with {render(self.member)}, for real {parameters}"

    @property
    def formula(self) -> Formula:
        point = commas(map(name, self.point))
        point = point if len(self.point) == 1 else fenced("(", point, ")")
        members = fenced("{", joined([point, typeset(self.member)], infix(":")), "}")
        reals = related(commas(map(name, self.parameters)), "in", word("ℝ"))
        return fenced("{", joined([members, reals], infix(":")), "}")

    def environment(self, point: Sequence[Any], parameters: Sequence[Any]) -> dict[str, Any]:
        numbers = iter((*point, *parameters))
        return {x.name: x.value(numbers) for x in self.point_names + self.parameter_names}

    def holds(self, point: Vector, parameters: Vector) -> bool:
        try:
            return bool(Interpreter().evaluate(self.member, self.environment(point, parameters)))
        except Undefined:
            return False

    def vector(self, point: Any) -> Vector:
        """A point as the user writes it, a number or a tuple, as its coordinates."""
        vector = tuple(point) if isinstance(point, tuple) else (point,)
        if len(vector) != len(self.point) or not all(isinstance(x, int | Fraction) for x in vector):
            raise InputError(
                f"a point of this family is {counted(len(self.point), 'rational number')}"
            )
        return vector
