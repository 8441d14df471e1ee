"""The running count of an engine that visits cases one by one."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from math import isfinite

from shatterproof.engines.evidence import (
    EXHAUSTED,
    REFUTED,
    SAMPLED,
    UNKNOWN,
    VACUOUS,
    Case,
    Evidence,
    Extent,
)
from shatterproof.engines.lazy_functions import finished
from shatterproof.engines.scopes import Scope
from shatterproof.engines.trials import Status, Trial


def slack(trial: Trial) -> float | None:
    """The gap between the sides, as a share of the larger. It steers, and never decides."""
    with suppress(OverflowError, ZeroDivisionError):
        if trial.sides and not trial.trivial:
            small, large = map(float, trial.sides)
            gap = (large - small) / max(abs(small), abs(large))
            return gap if isfinite(gap) else None
    return None


@dataclass
class Tally:
    cases: int = 0
    met: int = 0
    nontrivial: int = 0
    undecided: int = 0
    skipped: int = 0
    failure: Case | None = None
    undefined: tuple[Case, str] | None = None
    tightest: tuple[float, Case] | None = None
    open: tuple[Case, str] | None = None  # the first case with a quantifier that is undecided
    last_error: str = ""  # why the last case without an answer had none
    widest: Extent | None = None

    def record(self, case: Case, trial: Trial, weight: int = 1) -> None:
        """Count a case, which stands for `weight` cases that the clause cannot tell apart."""
        self.last_error = trial.reason or self.last_error
        if trial.status is Status.OUT_OF_REACH:
            self.skipped += weight
            return
        self.cases += weight
        if trial.status in (Status.UNDECIDED, Status.OPEN):
            self.undecided += weight
            if trial.status is Status.OPEN:
                self.open = self.open or (case, trial.reason)
        elif trial.status is Status.UNDEFINED:
            self.undefined = self.undefined or (case, trial.reason)
        elif trial.status is not Status.UNMET:
            self.met += weight
            if not trial.trivial:
                self.nontrivial += weight
            if trial.status is Status.FAILS:
                self.failure = case
            elif (gap := slack(trial)) is not None and (
                not self.tightest or gap < self.tightest[0]
            ):
                self.tightest = gap, case

    def widen(self, case: Case, naturals: Collection[str]) -> None:
        self.widest = Extent.wider(self.widest, case, naturals)

    def outcome(self, covered: Scope | None) -> str:
        if self.failure:
            return REFUTED
        if self.undefined or self.open:
            return UNKNOWN
        if not self.met:
            return VACUOUS if self.cases and not (self.undecided or self.skipped) else UNKNOWN
        return EXHAUSTED if covered and not covered.grid and not self.undecided else SAMPLED


@dataclass(frozen=True)
class Finding:
    """What an engine hands back: evidence, with its cases not yet replayed and described."""

    evidence: Evidence
    failure: Case | None = None
    tightest: Case | None = None
    is_large: bool = False  # its cases may be too large to evaluate exactly, or to shrink further

    @classmethod
    def of(cls, engine: str, tally: Tally, scope: str, covered: Scope | None = None) -> "Finding":
        gap, tightest = tally.tightest or (None, None)
        outcome = tally.outcome(covered)
        if outcome == UNKNOWN and not tally.met:
            scope = tally.last_error or scope
        if outcome == UNKNOWN and tally.open:
            case, reason = tally.open
            scope = f"at {finished(case)}, {reason}" if case.values else reason
        evidence = Evidence(
            engine,
            outcome,
            scope,
            tally.cases,
            tally.met,
            tally.nontrivial,
            tally.undecided,
            tally.skipped,
            undefined=tally.undefined and (finished(tally.undefined[0]), tally.undefined[1]),
            slack=gap,
            covered=covered,
            is_open=bool(tally.open),
            widest=tally.widest,
        )
        failure, tightest = (case and finished(case) for case in (tally.failure, tightest))
        return cls(evidence, failure, tightest)
