"""What a check found. Results are plain data, so they can be sent between processes."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from shatterproof.engines.evidence import (
    HOLDING,
    PROVED,
    REFUTED,
    BestConstant,
    Case,
    Evidence,
    Extent,
    Witness,
    combine,
    weakest,
)
from shatterproof.engines.trends import GROWS, LEVELS_OFF, UNCLEAR, Trend
from shatterproof.sorts import Variable
from shatterproof.values.displayed import Displayed

if TYPE_CHECKING:
    from shatterproof.checking.assumptions import Assumption
    from shatterproof.language.statements import Statement
    from shatterproof.proofs import ProofReport


@dataclass(frozen=True)
class ClauseResult:
    name: str
    text: str  # the whole claim, as one expression
    variables: tuple[Variable, ...]
    expected: str
    evidence: tuple[Evidence, ...]
    proof: ProofReport | None = None
    assumptions: tuple[Assumption, ...] = ()  # all that the evidence or the proof names
    needs_more_points: bool = False  # the undefined case lacks a point that the claim names

    @property
    def verdict(self) -> str:
        return combine(self.evidence)

    @property
    def as_expected(self) -> bool:
        return self.verdict == REFUTED if self.expected == REFUTED else self.verdict in HOLDING

    @property
    def witness(self) -> Witness | None:
        return next((e.witness for e in self.evidence if e.witness), None)

    @property
    def example(self) -> Witness | None:
        """The witness that proves a claim of existence."""
        return next((e.example for e in self.evidence if e.example), None)

    @property
    def undefined(self) -> tuple[Case, str] | None:
        return next((e.undefined for e in self.evidence if e.undefined), None)

    @property
    def decisive(self) -> Evidence:
        """The evidence that the verdict rests on. Of several, a proof or else the widest."""
        agreeing = [e for e in self.evidence if e.outcome == self.verdict] or [
            e for e in self.evidence if e.met
        ]
        return max(agreeing or self.evidence, key=lambda e: (e.engine == "proof", e.width))

    @property
    def assumes(self) -> tuple[str, ...]:
        return self.decisive.assumes if self.evidence else ()

    @property
    def nontrivial(self) -> int:
        """The number of non-trivial cases. A case that two engines tried is counted twice."""
        return sum(e.nontrivial for e in self.evidence)

    @property
    def widest(self) -> Extent | None:
        """The size of the largest case that was sampled."""
        extents = (e.widest for e in self.evidence if e.widest)
        return max(extents, key=lambda extent: extent.width, default=None)

    @property
    def shrinking(self) -> Trend | None:
        """How the slack was shrinking where the search ended, if the claim probably fails later."""
        if self.verdict in (PROVED, REFUTED):
            return None
        return next((e.shrinking for e in self.evidence if e.shrinking), None)

    @property
    def constants(self) -> tuple[BestConstant, ...]:
        """What was measured for a claim with O(), Ω() or Θ()."""
        return tuple(found for e in self.evidence for found in e.constants)

    @property
    def trend(self) -> str | None:
        """The worst trend of the measured constants."""
        words = (found.trend.word for found in self.constants)
        return max(words, key=(LEVELS_OFF, UNCLEAR, GROWS).index, default=None)

    @property
    def tightest(self) -> Evidence | None:
        """The evidence with the least slack."""
        measured = [e for e in self.evidence if e.slack is not None]
        return min(measured, key=lambda e: e.slack or 0, default=None)


@dataclass(frozen=True)
class SampleSizes:
    """How far a sample bound is from the truth in one case."""

    variable: str
    case: str
    asked: int  # the least m that the bound allows
    first: int  # the least m at which the conclusion holds
    always: int  # the least m from which it holds, up to `asked`


@dataclass(frozen=True)
class Result(Displayed):
    """The result for a statement. Its verdict is the weakest among its asserted clauses.

    A clause marked `as_printed` has its own verdict, which does not count towards the statement's.
    """

    id: str
    statement: str
    expected: str
    clauses: tuple[ClauseResult, ...]
    summary: str = ""
    remark: str = ""
    cites: str = ""
    finding: str = ""
    repaired_by: str = ""
    sizes: SampleSizes | None = None
    source: Statement | None = field(default=None, compare=False)  # for a notebook to typeset

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "source": None}  # only a notebook needs it

    @property
    def asserted(self) -> tuple[ClauseResult, ...]:
        return tuple(clause for clause in self.clauses if clause.expected == self.expected)

    @property
    def verdict(self) -> str:
        return weakest([clause.verdict for clause in self.asserted])

    @property
    def as_expected(self) -> bool:
        return all(clause.as_expected for clause in self.clauses)

    @property
    def witness(self) -> Witness | None:
        return next((clause.witness for clause in self.asserted if clause.witness), None)

    @property
    def evidence(self) -> tuple[Evidence, ...]:
        return tuple(e for clause in self.asserted for e in clause.evidence)

    @property
    def assumes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for clause in self.asserted for name in clause.assumes))

    @property
    def assumptions(self) -> tuple[Assumption, ...]:
        return tuple(dict.fromkeys(a for clause in self.clauses for a in clause.assumptions))

    @property
    def trend(self) -> str | None:
        """For a claim with O(), Ω() or Θ(): "levels off", "grows" or "unclear"."""
        return next((clause.trend for clause in self.asserted if clause.trend), None)

    def __bool__(self) -> bool:
        """Whether the verdict is the expected one, so that `assert check(...)` works."""
        return self.as_expected

    def __repr__(self) -> str:
        return f"<{self.id}: {self.verdict}; {self.witness or self.asserted[0].decisive.scope}>"
