"""The VC dimension and the growth function of one class or family, within a budget of steps."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeVar

from shatterproof.engines.evidence import PROVED, UNKNOWN
from shatterproof.families.dimension import Dimension, dimensions, growth_given
from shatterproof.families.family import Family
from shatterproof.fast.shattering import growth, shattered_ladder, shatters
from shatterproof.values.domain import Subset
from shatterproof.values.errors import OutOfReach, Undecided
from shatterproof.values.structures import Class
from shatterproof.values.work import metered

T = TypeVar("T")
_STEPS = {"quick": 5_000_000, "standard": 150_000_000, "deep": 5_000_000_000}
_QUERIES = 15  # the steps are enough for this many of the longest queries to z3


@dataclass(frozen=True)
class EarlyStop:
    """Why a search ended before it had its answer."""

    reason: str
    is_interrupt: bool


@dataclass(frozen=True)
class GrowthValues:
    counts: tuple[int, ...]  # the growth function at m = 0, 1, ...
    asked: int  # the largest m that was asked for
    stop: EarlyStop | None
    assumes: tuple[str, ...] = ()


@dataclass(frozen=True)
class ClassDimension:
    hypotheses: Class
    shattered: Subset  # a largest shattered set, unless the search stopped early
    stop: EarlyStop | None
    growth: GrowthValues | None

    @property
    def verdict(self) -> str:
        return UNKNOWN if self.stop else PROVED

    @property
    def has_constant_tail(self) -> bool:
        """Whether the growth function was asked for beyond the domain, where it stays at |H|."""
        growth = self.growth
        return bool(growth and not growth.stop and growth.asked > len(self.hypotheses.domain))


@dataclass(frozen=True)
class FamilyDimension:
    family: Family
    dimension: Dimension
    stop: EarlyStop | None
    growth: GrowthValues | None

    @property
    def verdict(self) -> str:
        return PROVED if self.dimension.decided else UNKNOWN

    @property
    def assumes(self) -> tuple[str, ...]:
        of_growth = self.growth.assumes if self.growth else ()
        return tuple(dict.fromkeys((*self.dimension.assumes, *of_growth)))


def measure(H: Class | Family, largest_m: int, effort: str) -> ClassDimension | FamilyDimension:
    """Find the VC dimension, and the growth function up to `largest_m` unless that is 0."""
    if isinstance(H, Family):
        return _of_family(H, largest_m, _STEPS[effort])
    return _of_class(H, largest_m, _STEPS[effort])


def _of_class(H: Class, largest_m: int, steps: int) -> ClassDimension:
    sets, stop = _collect(shattered_ladder(H), steps)
    A = sets[-1]
    assert shatters(H, A)
    if not largest_m or (stop and stop.is_interrupt):
        return ClassDimension(H, A, stop, None)
    sizes = range(min(largest_m, len(H.domain)) + 1)
    counts, growth_stop = _collect((2**m if m <= len(A) else growth(H, m) for m in sizes), steps)
    return ClassDimension(H, A, stop, GrowthValues(tuple(counts), largest_m, growth_stop))


def _of_family(family: Family, largest_m: int, steps: int) -> FamilyDimension:
    per_query = steps // _QUERIES
    lower_bounds, stop = _collect(dimensions(family, per_query), steps)
    found = lower_bounds[-1]
    if not largest_m or (stop and stop.is_interrupt):
        return FamilyDimension(family, found, stop, None)
    values = (growth_given(family, found, m, per_query) for m in range(largest_m + 1))
    known, growth_stop = _collect(values, steps)
    counts = tuple(value.count for value in known)
    assumes = tuple(dict.fromkeys(name for value in known for name in value.assumes))
    return FamilyDimension(
        family, found, stop, GrowthValues(counts, largest_m, growth_stop, assumes)
    )


def _collect(answers: Iterator[T], steps: int) -> tuple[list[T], EarlyStop | None]:
    """Take answers until the steps run out. If there is none by then, the error is raised."""
    found: list[T] = []
    try:
        with metered(steps):
            for answer in answers:
                found.append(answer)
    except (OutOfReach, Undecided, KeyboardInterrupt) as error:
        if not found:
            raise
        reason = str(error) or "the search was stopped"
        return found, EarlyStop(reason, isinstance(error, KeyboardInterrupt))
    return found, None
