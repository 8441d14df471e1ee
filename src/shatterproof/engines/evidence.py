"""What an engine found, and the one rule by which findings become a verdict."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from math import log2
from typing import Any

from shatterproof.engines.scopes import POINTS, Scope
from shatterproof.engines.trends import Trend
from shatterproof.shapes.names import by_name
from shatterproof.sorts import Variable
from shatterproof.values.domain import Domain
from shatterproof.values.errors import ShatterproofError
from shatterproof.values.numbers import approximate
from shatterproof.values.spelling import Listing
from shatterproof.values.structures import Sample

PROVED, EXHAUSTED, SAMPLED = HOLDING = ("proved", "exhausted", "sampled")  # strongest first
REFUTED, VACUOUS, UNKNOWN = "refuted", "vacuous", "unknown"


class Contradiction(ShatterproofError):
    """Two parts of shatterproof disagree. That is our bug, and no verdict is given."""


@dataclass(frozen=True)
class Case:
    """A value for each variable, and the domain that they share."""

    values: Mapping[str, Any]
    domain: Domain | None = None

    def __str__(self) -> str:
        return ", ".join(f"{name} = {by_name(value)}" for name, value in self.values.items())


@dataclass(frozen=True)
class Extent:
    """How large one case is: its number of points, its whole numbers and its lengths."""

    sizes: tuple[tuple[str, int], ...]

    @classmethod
    def of(cls, case: Case, whole: Collection[str]) -> Extent:
        sizes = [(POINTS, len(case.domain))] if case.domain else []
        for name, x in case.values.items():
            if isinstance(x, Listing | Sample):
                sizes.append((f"len({name})", len(x)))
            elif name in whole and x > 0:
                sizes.append((name, x))
        return cls(tuple(sizes))

    @classmethod
    def wider(cls, known: Extent | None, case: Case, whole: Collection[str]) -> Extent | None:
        """The extent of the case if it is wider than the known one, and otherwise that one."""
        extent = cls.of(case, whole)
        return extent if extent.width > (known.width if known else 0) else known

    @property
    def width(self) -> float:
        """Return a measure that ranks a case large in two ways above one huge in one."""
        return sum(log2(1 + log2(1 + min(size, 2**20))) for _, size in self.sizes)

    def __str__(self) -> str:
        return ", ".join(
            f"{size:,} point{'s' if size > 1 else ''}"
            if name == POINTS
            else f"{name} = {size:,}"
            if size < 10**9
            else f"{name} ≈ {approximate(size, 2)}"
            for name, size in self.sizes
        )


@dataclass(frozen=True)
class Side:
    """A term's text and its value in a case."""

    formula: str
    value: Any
    name: str = ""  # the author's abbreviation for the term

    @property
    def text(self) -> str:
        return f"{self.name} = {self.formula}" if self.name else self.formula


@dataclass(frozen=True)
class Witness(Case):
    """A case that has been evaluated exactly: a counterexample, or the tightest case seen."""

    relation: str = ""  # of the conclusion, or of the part of it that fails
    sides: tuple[Side, ...] = ()  # left and right, if that is a comparison
    quantities: tuple[Side, ...] = ()
    given: bool = False  # stored with the statement, not found by a search
    certified: bool = False  # its exact values are too long, and certified bounds have decided it


@dataclass(frozen=True)
class BestConstant:
    """The bound that the cases tried put on a constant. It is evidence, and never a verdict."""

    name: str
    claim: str
    value: Any  # the strictest bound that a case gave, or None if no case gave one
    at_least: bool  # larger values pass too; otherwise smaller ones do
    witness: Case | None
    trend: Trend
    cases: int
    paths: tuple[Trend, ...] = ()  # one for each way to grow the witness
    no_constant_at: Case | None = None  # a case that fails whatever the constant is
    has_opposite_bounds: bool = False  # some cases bound the constant from the other side
    last_error: str = ""  # why the last case without an answer had none
    widest: Extent | None = None
    is_exact: bool = True  # otherwise the value is known only between certified bounds
    variables: tuple[Variable, ...] = ()


@dataclass(frozen=True)
class Evidence:
    engine: str
    outcome: str  # a verdict, for this engine alone
    scope: str  # in words: what was covered, or why nothing was
    cases: int | None = None  # instances covered, those skipped by symmetry included
    met: int = 0  # of those, how many met the premises; z3 replays one
    nontrivial: int = 0  # and of those, how many could have failed for a real reason
    undecided: int = 0
    skipped: int = 0  # too large to evaluate within the budget
    witness: Witness | None = None
    example: Witness | None = None  # a witness that proves a claim of existence
    undefined: tuple[Case, str] | None = None  # a case where a term has no value, and why
    tightest: Witness | None = None
    slack: float | None = None  # of the tightest case, as a share of the larger side; only shown
    covered: Scope | None = field(default=None, repr=False)
    assumes: tuple[str, ...] = ()
    is_open: bool = False  # in some case a quantifier could not be decided
    clock: bool = False  # a time limit stopped some of the work, so another run may differ
    widest: Extent | None = None  # of the sampled cases that held
    shrinking: Trend | None = (
        None  # how the slack falls at the edge of the search, if it is about to reach 0
    )
    constants: tuple[BestConstant, ...] = ()  # of a claim with O(), Ω() or Θ()

    @property
    def width(self) -> tuple[bool, int, int]:
        """Return a key that ranks findings of one kind. Drawn cases rank above a grid."""
        points = self.covered.levels.get(POINTS, 0) if self.covered else 0
        return self.covered is None and self.met > 0, points, self.cases or 0


def combine(evidence: Sequence[Evidence]) -> str:
    """Return the verdict.

    A replayed counterexample decides it; otherwise the strongest finding does.
    """
    faults = [e.witness or e.undefined[0] for e in evidence if e.witness or e.undefined]  # type: ignore[index]
    for e in evidence:
        for case in faults:
            inside = (
                e.outcome == EXHAUSTED and e.covered and e.covered.holds(case.values, case.domain)
            )
            if e.outcome == PROVED or inside:
                raise Contradiction(
                    f"this is a bug in shatterproof: {e.engine} says {e.outcome} ({e.scope}), "
                    f"but the claim fails at {case}"
                )
    outcomes = {e.outcome for e in evidence}
    if any(e.witness for e in evidence):
        return REFUTED
    if faults or (PROVED not in outcomes and any(e.is_open for e in evidence)):
        return UNKNOWN
    undecided = any(e.undecided for e in evidence)
    if strongest := next((outcome for outcome in HOLDING if outcome in outcomes), None):
        return SAMPLED if strongest == EXHAUSTED and undecided else strongest
    open_cases = undecided or any(e.skipped or e.met for e in evidence)
    return VACUOUS if VACUOUS in outcomes and not open_cases else UNKNOWN


def weakest(verdicts: Sequence[str]) -> str:
    """The verdict of several clauses that are claimed together."""
    return max(verdicts, key=(*HOLDING, VACUOUS, UNKNOWN, REFUTED).index)
