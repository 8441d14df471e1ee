"""The base classes of sorts and ranges, with the methods that the other layers call.

A sort is the type of a term. A range is what a variable is declared over: `Unit` and `Real` are two
ranges of one sort. A file of this package declares a sort with its ranges, and nothing else needs
to change for claims to use them.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial, reduce
from typing import Any, ClassVar, Self

from shatterproof.shapes.dice import Dice, DrawContext
from shatterproof.shapes.extremes import Shape, Size
from shatterproof.smt.formulas import Require, Unsupported
from shatterproof.smt.structures import is_symbolic
from shatterproof.smt.unknowns import Unknown
from shatterproof.values.domain import Domain
from shatterproof.values.spelling import spell
from shatterproof.values.work import spend

Interval = tuple[int | Fraction, int | Fraction]  # both ends are included


@dataclass(frozen=True)
class Sort:
    """A kind, with the sorts of its parts. A structure's one part is the sort of its points.

    Only a point has a `domain`. "X" is the domain that a claim's variables share (or, in a
    definition, whichever domain the arguments share), and "" is one that is known only at run time.
    """

    kind: str
    parts: tuple[Sort, ...] = ()
    domain: str = ""

    KIND: ClassVar[str] = ""
    is_number: ClassVar[bool] = False
    is_point: ClassVar[bool] = False
    is_weighted: ClassVar[bool] = False  # it is a distribution, so each member has a mass
    is_map: ClassVar[bool] = False  # it is a function from one range to another
    is_set: ClassVar[bool] = False  # it has union, intersection, difference and inclusion
    is_sequence: ClassVar[bool] = False  # it has positions and slices
    is_variable: ClassVar[bool] = False  # in a lemma, it stands for any sort
    literal: ClassVar[Literal | None] = None

    @classmethod
    def of(cls, *parts: Sort) -> Self:
        return cls(cls.KIND, parts)

    @classmethod
    def of_value(cls, value: Any, sort_of: Callable[[Any], Sort]) -> Sort | None:
        """The sort of a value, if it is of this kind. `sort_of` gives that of its parts."""
        return None

    @property
    def is_whole(self) -> bool:
        """Whether its values are whole numbers."""
        return False

    @property
    def has_domain(self) -> bool:
        """Whether its values carry the set of points that they live on."""
        return False

    @property
    def member(self) -> Sort | None:
        """The sort of `x` in `for x in ...`, or None if the values are not collections."""
        return None

    @property
    def application(self) -> tuple[Sort, Sort] | None:
        """The sorts of x and of f(x), if a value f can be applied."""
        return None

    def at(self, f: Any, x: Any) -> Any:
        return f.at(x)

    def symbolic_at(self, require: Require, f: Any, x: Any) -> Any:
        """Return f(x) when f or x has unknown parts."""
        raise Unsupported(f"a {self.kind} applied to an unknown")

    def record(self, value: Any, domain: Domain | None) -> Any:
        """The value in JSON. Points become positions in the domain, counted from 0."""
        return spell(value)

    def mentions(self, kind: str) -> bool:
        return self.kind == kind or any(part.mentions(kind) for part in self.parts)

    @property
    def noun(self) -> str:
        """The name with its article, for messages."""
        return f"an {self}" if str(self)[0] in "AEIO" else f"a {self}"

    def __str__(self) -> str:
        return f"{self.kind}[{', '.join(map(str, self.parts))}]" if self.parts else self.kind


class Literal(ABC):
    """How the values of a sort are written out, as in Dist([1/2, 1/2])."""

    value_type: ClassVar[type]  # Python's constructor, which has the same name
    example: ClassVar[str]

    @abstractmethod
    def parts(self, args: Sequence[Sort]) -> tuple[Sort, ...] | None:
        """The parts of the literal's sort, or None if it cannot be made from such arguments."""

    def build(self, *args: Any) -> Any:
        return self.value_type(*args)

    def convert(self, content: Any, nearby: Domain | None = None) -> Any:
        """Convert a bare list or set to this sort, on the domain `nearby` if it fits there."""
        return self.build(content)

    def symbolic(self, require: Require, content: Any, points: Any, *, is_bare: bool) -> Any:
        raise Unsupported(f"this form of {self.value_type.__name__}(...)")


@dataclass(frozen=True)
class Range(ABC):
    """The values that a variable may take, and how each engine finds them.

    A search bounds every variable by a *level*. For a range whose values have a size, such as a
    length, the level is the largest size. On a grid it also bounds the denominators.
    """

    name: str
    sort: Sort
    words: str = ""  # what a reader is told before the variable's name, as in "distribution"
    letters: str = ""  # the names that have this range unless their use says otherwise

    @property
    def least_size(self) -> int | None:
        """The size of the smallest value, or None if a domain alone bounds the values."""
        return None

    @property
    def is_gridded(self) -> bool:
        """Whether `values` lists only some of the values of a level."""
        return False

    @property
    def is_finite(self) -> bool:
        """Whether `values` lists the whole range on a domain."""
        return self.least_size is None and not self.is_gridded

    @property
    def is_in_unit_interval(self) -> bool:
        """Whether it is declared as the numbers between 0 and 1, with or without the ends."""
        return False

    @property
    def has_points(self) -> bool:
        """Whether the values depend on the claim's domain."""
        return self.sort.mentions("Point")

    @property
    def is_symbolic(self) -> bool:
        """Whether z3 treats many values at once, and so can do more than enumeration."""
        return self.is_gridded

    def contains(self, value: Any, domain: Domain | None = None) -> bool:
        """Whether a value of the right sort lies in the range, and on the domain if it is given."""
        return True

    def condition(self, v: str) -> str | None:
        """Return the condition that v is in the range, as text for proofs, or else None.

        In that text, X is the domain.
        """
        return None

    def restricted(self, interval: Interval) -> Range:
        """The part of the range that --range asks for."""
        return self

    # Enumeration.

    @abstractmethod
    def values(self, domain: Domain, level: int) -> list[Any]:
        """List the values up to this level. Those of a lower level come first."""

    def levels(self, largest: int) -> tuple[int, int]:
        """For a range with sizes: the first level to try and the last, given the effort's limit."""
        return 1, largest

    def size(self, value: Any) -> int:
        """For a range with sizes: the least level that has the value."""
        return len(value)

    def bound(self, v: str, level: int | None) -> str:
        """Describe the level's limit on v, as in "m <= 12". Return "" if there is no limit."""
        return ""

    # Sampling.

    drawing_order: ClassVar[int] = 2  # lower ones are drawn first, so later ones can reuse them

    @abstractmethod
    def draw(self, context: DrawContext) -> Any: ...

    def drawing_steps(self, points: int) -> int:
        return 20 + 8 * points

    def nudged(self, context: DrawContext, value: Any) -> Any:
        """A value near the given one, or None to have a new one drawn."""
        return None

    def confined(self, dice: Dice, value: Any) -> Any:
        """Return the drawn value, or draw another if the range has been restricted."""
        return value

    # Scaling.

    has_length: ClassVar[bool] = False  # its shapes grow with `Size.length`

    @property
    def extremes(self) -> Sequence[Shape]:
        """Shapes to try at growing sizes, the most useful first. The default is drawn values."""

        def drawn(seed: int, size: Size) -> Any:
            n = len(size.domain)
            spend(self.drawing_steps(n) + n * n)
            return self.draw(DrawContext(Dice.seeded(seed), size.domain))

        return [partial(drawn, seed) for seed in range(4)]

    # Shrinking.

    def simpler(self, value: Any) -> Iterator[Any]:
        return iter(())

    def without(self, value: Any, gone: int, domain: Domain) -> Any:
        """Return the value with point `gone` removed and later points renumbered, or None."""
        return None if self.has_points else value

    # z3.

    def unknowns(self, domain: Domain, size: int) -> list[Unknown]:
        """Alternatives that together stand for every value of this size."""
        listed = self.values(domain, size)
        return [Unknown.known(x) for x in listed if self.least_size is None or self.size(x) == size]

    def unknowns_up_to(self, domain: Domain, level: int) -> list[Unknown]:
        sizes = [0] if self.least_size is None else range(self.least_size, level + 1)
        return [unknown for size in sizes for unknown in self.unknowns(domain, size)]

    def unknown(self, domain: Domain, level: int) -> Unknown:
        """One unknown that stands for every value of the level."""
        return reduce(Unknown.otherwise, self.unknowns_up_to(domain, level))

    def symbolic_contains(self, value: Any, domain: Domain) -> Any:
        """`contains`, for a value that may have unknown parts."""
        if is_symbolic(value):
            raise Unsupported(f"a function of an unknown {self}")
        return self.contains(value, domain)

    # Output.

    def record(self, value: Any, domain: Domain | None) -> Any:
        return self.sort.record(value, domain)

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Variable:
    """A name and the range that it runs over."""

    name: str
    range: Range

    @property
    def sort(self) -> Sort:
        return self.range.sort

    @property
    def is_natural(self) -> bool:
        return self.sort.kind == "Nat"

    def __str__(self) -> str:
        return f"{self.name}: {self.range}"


NOTHING = Sort("Nothing")  # the sort of the members of {}
# Only parameters have these sorts: any collection without weights, and any value with a domain.
COLLECTION, STRUCTURE = Sort("Collection"), Sort("Structure")
