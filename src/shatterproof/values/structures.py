"""Classes, function sets, distributions and samples. Each is immutable and carries its domain."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from math import gcd, lcm
from typing import Any, Generic, Self, TypeAlias, TypeVar

from shatterproof.values.displayed import Displayed
from shatterproof.values.domain import Domain, Point, Subset, as_domain, ordered, rank, spanning
from shatterproof.values.errors import InputError, Undefined
from shatterproof.values.numbers import Exact, exact, guarded
from shatterproof.values.spelling import Listing, spell, spell_points, spell_table

Points: TypeAlias = int | Iterable[Point] | None
Row: TypeAlias = tuple[int | Fraction, ...]
Value: TypeAlias = Exact | int  # a number on its way out to Python code
Member = TypeVar("Member")
_HASHED = 1024
_LONGEST_BIT_STRING = 64


def frozen(value: Any) -> Any:
    """A Python value as the interpreter holds it. A float is refused."""
    match value:
        case bool() | str() | frozenset():
            return value
        case set():
            return frozenset(map(frozen, value))
        case list() | range() | Listing():
            return Listing(map(frozen, value))
        case tuple():
            return tuple(map(frozen, value))
    is_number = isinstance(value, float | Fraction | Exact) or hasattr(value, "__index__")
    return exact(value) if is_number else value


class Structure(Displayed, ABC):
    """A value over a domain. Listing the same points in another order changes nothing."""

    domain: Domain

    @property
    @abstractmethod
    def content(self) -> Any:
        """What tells this value from the others on its domain."""

    @abstractmethod
    def _relisted(self, domain: Domain) -> Self: ...

    def over(self, domain: Domain) -> Self:
        """The same value with its points in the order of `domain`, which must be its own."""
        if self.domain is domain or self.domain.points == domain.points:
            return self
        if self.domain != domain:
            raise InputError(
                f"two domains are mixed here: {domain} and {self.domain}; to match a size, write "
                "as in intervals(points(H))"
            )
        return self._relisted(domain)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, type(self)):
            return NotImplemented
        return self.domain == other.domain and self.content == other.content

    def __hash__(self) -> int:
        return hash(self.content)


def _rational(x: Any) -> int | Fraction:
    try:
        q = exact(Fraction(x) if isinstance(x, str) else x)
    except InputError:
        raise
    except (ZeroDivisionError, ValueError):
        raise InputError(f"{x!r} is not a number") from None
    if not isinstance(q, int | Fraction):
        raise InputError(f"masses and function values must be rational, not {q!r}")
    return q


def _table(entries: Any, points: Points) -> tuple[Domain, Row]:
    """One number for each point, from a list, a mapping or a Function."""
    if isinstance(entries, Function):
        aligned = entries if points is None else entries.over(as_domain(points))
        return aligned.domain, aligned.values
    if isinstance(entries, Mapping):
        domain = as_domain(list(entries) if points is None else points)
        domain.mask(entries)  # rejects a stray point
        return domain, tuple(_rational(entries.get(x, 0)) for x in domain.points)
    if not isinstance(entries, Iterable):
        raise InputError(f"expected a row of numbers, not {entries!r}")
    row = tuple(map(_rational, entries))
    domain = as_domain(len(row) if points is None else points)
    if len(row) != len(domain):
        raise InputError(f"a row has {len(row)} entries, but there are {len(domain)} points")
    return domain, row


class Function(Structure):
    """A rational value at each point: `Function([0, "1/2"])`.

    >>> print(Function([0, "1/2"])(2))
    1/2
    """

    def __init__(self, values: Any, points: Points = None) -> None:
        self.domain, self.values = _table(values, points)

    @classmethod
    def of(cls, domain: Domain, values: Row) -> Self:
        """Without checks, for values that are already exact."""
        self = cls.__new__(cls)
        self.domain, self.values = domain, values
        return self

    def at(self, x: Point) -> int | Fraction:
        return self.values[self.domain.position(x)]

    def __call__(self, x: Point) -> Value:
        return guarded(self.at(x))

    __getitem__ = __call__

    @cached_property
    def content(self) -> frozenset[tuple[Point, int | Fraction]]:
        return frozenset(zip(self.domain.points, self.values, strict=True))

    @property
    def rank(self) -> Row:
        return self.values

    def _relisted(self, domain: Domain) -> Self:
        return self.of(domain, tuple(map(self.at, domain.points)))

    def __repr__(self) -> str:
        return spell_table("Function", list(self.values), self.domain)


class SetStructure(Structure, Generic[Member]):
    """What a class and a function set share: they are non-empty sets."""

    @abstractmethod
    def __init__(self, members: Iterable[Any], points: Points = None) -> None: ...

    @abstractmethod
    def __iter__(self) -> Iterator[Member]: ...

    def __len__(self) -> int:
        return len(self.content)

    def __contains__(self, member: object) -> bool:
        return member in self.content

    def _relisted(self, domain: Domain) -> Self:
        return type(self)(self.content, domain)

    def _with(self, members: Collection[Member]) -> Self:
        if not members:
            raise Undefined("a class or function set must not be empty")
        return type(self)(members, self.domain)

    def __or__(self, other: Self) -> Self:
        return self._with(self.content | other.over(self.domain).content)

    def __and__(self, other: Self) -> Self:
        return self._with(self.content & other.over(self.domain).content)

    def __sub__(self, other: Self) -> Self:
        return self._with(self.content - other.over(self.domain).content)

    def __le__(self, other: Self) -> bool:
        return bool(self.content <= other.over(self.domain).content)

    def __lt__(self, other: Self) -> bool:
        return self <= other and self != other


class Class(SetStructure[Subset]):
    """A non-empty set of hypotheses, each the set of points that it labels 1.

    Give sets, rows or bit strings: `Class([{1}, {1, 2}], 3)` is `Class(["100", "110"])`.

    >>> Class([{1}, {1, 2}], 3)
    Class(["100", "110"])
    """

    def __init__(self, hypotheses: Iterable[Any], points: Points = None) -> None:
        if isinstance(hypotheses, Class | Functions) and points is None:
            points = hypotheses.domain
        listed = list(hypotheses)
        if not listed:
            raise Undefined("a class must not be empty")
        if all(isinstance(h, set | frozenset) for h in listed):
            used = frozenset().union(*listed)
            self.domain = spanning(used) if points is None else as_domain(points)
            for x in used - self.domain:
                self.domain.position(x)  # rejects it
            self.content = frozenset(map(frozenset, listed))
            return
        F = Functions(listed, points)
        if stray := {v for row in F.rows for v in row} - {0, 1}:
            raise InputError(f"a hypothesis has the labels 0 and 1 only, not {min(stray)}")
        self.domain = F.domain
        self.masks = tuple(sorted(sum(1 << i for i, v in enumerate(r) if v) for r in F.rows))

    @classmethod
    def from_masks(cls, domain: Domain, masks: Iterable[int]) -> Self:
        """Without checks. Bit i of a mask is the label of the point at position i."""
        self = cls.__new__(cls)
        self.domain, self.masks = domain, tuple(sorted(set(masks)))
        return self

    # A class is born with one of these two; a sparse one on many points may never need masks.
    @cached_property
    def masks(self) -> tuple[int, ...]:
        return tuple(sorted(map(self.domain.mask, self.content)))

    @cached_property
    def content(self) -> frozenset[Subset]:
        return frozenset(map(self.domain.subset, self.masks))

    @cached_property
    def rows(self) -> tuple[Row, ...]:
        """The 0/1 table, in dictionary order."""
        positions = range(len(self.domain))
        return tuple(sorted(tuple(mask >> i & 1 for i in positions) for mask in self.masks))

    @property
    def rank(self) -> tuple[int, ...]:
        return self.masks

    def __eq__(self, other: object) -> bool:
        comparable = isinstance(other, Class) and self.domain.points == other.domain.points
        if comparable and all("masks" in vars(H) for H in (self, other)):
            return bool(self.masks == vars(other)["masks"])
        return super().__eq__(other)

    def __hash__(self) -> int:
        # A large class is not worth turning into sets just for this.
        return hash(self.content if len(self) <= _HASHED else len(self))

    def __iter__(self) -> Iterator[Subset]:
        return map(self.domain.subset, self.masks)

    def __len__(self) -> int:
        return len(self.masks if "masks" in vars(self) else self.content)

    def __repr__(self) -> str:
        if len(self.domain) > _LONGEST_BIT_STRING:
            return f"Class({spell(list(ordered(self.content)))}, {spell_points(self.domain)})"
        return spell_table("Class", ["".join(map(str, row)) for row in self.rows], self.domain)


class Functions(SetStructure[Function]):
    """A non-empty finite set of functions, one per row: `Functions([[0, "1/2"], [1, 1]])`.

    >>> size(Functions([[0, "1/2"], [1, 1]]))
    2
    """

    def __init__(self, functions: Iterable[Any], points: Points = None) -> None:
        if isinstance(functions, Class):
            aligned = functions if points is None else functions.over(as_domain(points))
            self.domain, self.rows = aligned.domain, aligned.rows
            return
        rows = set()
        for f in functions:
            points, row = _table(_bits(f) if isinstance(f, str) else f, points)
            rows.add(row)
        if not rows or points is None:
            raise Undefined("a function set must not be empty")
        self.domain, self.rows = as_domain(points), tuple(sorted(rows))

    @cached_property
    def _functions(self) -> tuple[Function, ...]:
        return tuple(Function.of(self.domain, row) for row in self.rows)

    @cached_property
    def content(self) -> frozenset[Function]:
        return frozenset(self._functions)

    @property
    def rank(self) -> tuple[Row, ...]:
        return self.rows

    def __iter__(self) -> Iterator[Function]:
        return iter(self._functions)

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return spell_table("Functions", [list(row) for row in self.rows], self.domain)


def _bits(text: str) -> list[int]:
    if not set(text) <= {"0", "1"}:
        raise InputError(f"{text!r} is not a string of 0s and 1s")
    return [int(bit) for bit in text]


class Dist(Structure):
    """A distribution with rational masses: `Dist(["1/2", "1/4", "1/4"])`.

    The point at position i has mass `weights[i] / total`, with integers in lowest terms.

    >>> print(Dist(["1/2", "1/4", "1/4"])({2, 3}))
    1/2
    """

    weights: tuple[int, ...]
    total: int

    def __init__(self, masses: Any, points: Points = None) -> None:
        self.domain, row = _table(masses, points)
        if any(p < 0 for p in row):
            raise Undefined(f"a distribution has no negative mass, but here is {min(row)}")
        self.total = lcm(*(p.denominator for p in row))
        self.weights = tuple(p.numerator * (self.total // p.denominator) for p in row)
        if sum(self.weights) != self.total:
            raise Undefined(f"the masses of a distribution sum to 1, but these to {sum(row)}")

    @classmethod
    def from_weights(cls, domain: Domain, weights: Sequence[int]) -> Self:
        """Without checks: masses in proportion to whole weights that are not all 0."""
        self, common = cls.__new__(cls), gcd(*weights)
        self.domain, self.weights = domain, tuple(w // common for w in weights)
        self.total = sum(self.weights)
        return self

    @cached_property
    def masses(self) -> Row:
        return tuple(map(self._mass, self.weights))

    def _mass(self, weight: int) -> int | Fraction:
        return Fraction(weight, self.total) if 0 < weight < self.total else weight // self.total

    def at(self, x: Point) -> int | Fraction:
        """The mass of a point."""
        return self._mass(self.weights[self.domain.position(x)])

    def mass(self, event: Iterable[Point]) -> int | Fraction:
        """The mass of a set of points."""
        return self._mass(sum(self.weights[self.domain.position(x)] for x in event))

    def __call__(self, event: Any) -> Value:
        """The mass of a set, or else of a point."""
        return guarded(self.mass(event) if isinstance(event, set | frozenset) else self.at(event))

    __getitem__ = __call__

    def __iter__(self) -> Iterator[Point]:
        return iter(self.domain.points)

    @cached_property
    def content(self) -> frozenset[tuple[Point, int]]:
        return frozenset(zip(self.domain.points, self.weights, strict=True))

    @property
    def rank(self) -> Row:
        return self.masses

    def _relisted(self, domain: Domain) -> Self:
        weights = [self.weights[self.domain.position(x)] for x in domain.points]
        return self.from_weights(domain, weights)

    def __repr__(self) -> str:
        return spell_table("Dist", list(self.masses), self.domain)


class Sample(Structure):
    """A sequence of points, repeats kept: `Sample([1, 3, 3], 4)`.

    >>> len(Sample([1, 3, 3], 4))
    3
    """

    def __init__(self, draws: Iterable[Point], points: Points = None) -> None:
        self.draws = tuple(draws)
        self.domain = spanning(self.draws) if points is None else as_domain(points)
        for x in self.draws:
            self.domain.position(x)  # rejects a stray point

    @classmethod
    def of(cls, domain: Domain, draws: tuple[Point, ...]) -> Self:
        """Without checks."""
        self = cls.__new__(cls)
        self.domain, self.draws = domain, draws
        return self

    @cached_property
    def counts(self) -> tuple[int, ...]:
        """How often each point was drawn, in the order of the domain."""
        return tuple(map(self.draws.count, self.domain.points))

    @property
    def content(self) -> tuple[Point, ...]:
        return self.draws

    @property
    def rank(self) -> tuple[Any, ...]:
        return rank(self.draws)

    def __iter__(self) -> Iterator[Point]:
        return iter(self.draws)

    def __len__(self) -> int:
        return len(self.draws)

    def __contains__(self, x: object) -> bool:
        return x in self.draws

    def __getitem__(self, i: int | slice) -> Any:
        return self.of(self.domain, self.draws[i]) if isinstance(i, slice) else self.draws[i]

    def _relisted(self, domain: Domain) -> Self:
        return self.of(domain, self.draws)

    def __repr__(self) -> str:
        return f"Sample({spell(list(self.draws))}, {spell_points(self.domain)})"
