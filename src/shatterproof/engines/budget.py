"""How much each engine may do. Budgets count steps, so a verdict does not depend on the machine."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from shatterproof.language.statements import Clause
from shatterproof.sorts.base import Interval as Interval
from shatterproof.sorts.base import Variable
from shatterproof.syntax.source import suggest
from shatterproof.values.errors import InputError

ENGINES = ("enumeration", "scaling", "hypothesis", "z3")
ALL_ENGINES = (*ENGINES, "corpus")
MOST_POINTS = 64  # the most points that a user may ask for
MOST_SCALED_POINTS = 2**14


@dataclass(frozen=True)
class Effort:
    name: str
    enumeration: int  # steps
    arrays: int  # steps for sorting whole arrays of classes by their growth function
    sampling: int  # steps
    draws: int
    z3: int  # steps
    largest: int  # the largest Nat, sample length and denominator in a scope
    largest_symbolic: int  # the same, for z3
    scaling: int = 250_000  # steps


EFFORTS = {
    effort.name: effort
    for effort in (
        Effort("quick", 150_000, 200_000, 300_000, 40, 350_000, 12, 4),
        Effort("standard", 2_500_000, 6_000_000, 3_000_000, 800, 4_000_000, 32, 8, 2_500_000),
        Effort("deep", 60_000_000, 6_000_000, 60_000_000, 12_000, 90_000_000, 100, 16, 60_000_000),
    )
}


@dataclass(frozen=True)
class Budget:
    """An effort, and the limits that the user has put on the search."""

    effort: Effort = EFFORTS["quick"]
    seed: int = 0
    engines: tuple[str, ...] = ENGINES
    points: int = 10  # the most points of a domain
    ranges: Mapping[str, Interval] = field(default_factory=dict)  # both ends included
    strategies: Mapping[str, Any] = field(default_factory=dict)  # an author's own, by variable
    scaled_points: int = MOST_SCALED_POINTS  # the most points that a shape is followed to

    def variables(self, clause: Clause) -> tuple[Variable, ...]:
        """The clause's variables, each over the part of its range that is to be searched."""
        return restricted(clause.variables, self.ranges)

    @classmethod
    def of(
        cls,
        effort: str = "quick",
        *,
        seed: int = 0,
        engines: Sequence[str] = ENGINES,
        points: int | None = None,
        ranges: Mapping[str, Interval] | None = None,
    ) -> Budget:
        """Check the options that a user gave, and make a budget from them."""
        for word, kind, known in [
            (effort, "effort", tuple(EFFORTS)),
            *((engine, "engine", ALL_ENGINES) for engine in engines),
        ]:
            if word not in known:
                advice = suggest(word, known) or f"; choose from {', '.join(known)}"
                raise InputError(f"there is no {kind} {word[:40]}{advice}")
        if points is not None and not 1 <= points <= MOST_POINTS:
            raise InputError(f"the number of points is from 1 to {MOST_POINTS}")
        for name, (low, high) in (ranges or {}).items():
            if low > high:
                raise InputError(f"the range of {name} is empty")
        return cls(
            EFFORTS[effort],
            seed,
            tuple(engines),
            points or cls.points,
            dict(ranges or {}),
            scaled_points=points or cls.scaled_points,
        )


def restricted(
    variables: Sequence[Variable], ranges: Mapping[str, Interval]
) -> tuple[Variable, ...]:
    return tuple(
        Variable(v.name, v.range.restricted(ranges[v.name])) if v.name in ranges else v
        for v in variables
    )
