"""One clause, evaluated on one case."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from shatterproof.core.terms import COMPARISONS, SHARED_DOMAIN, App, Call, Fold, Term
from shatterproof.engines.budget import Interval
from shatterproof.engines.evidence import Case
from shatterproof.language.statements import Clause
from shatterproof.values.errors import OpenQuantifier, OutOfReach, Undecided, Undefined
from shatterproof.values.numbers import compare
from shatterproof.values.work import metered, spend
from shatterproof.vocabulary import interpreter
from shatterproof.vocabulary.certified import Certified

_TRIAL_STEPS = 12


class Status(Enum):
    UNMET = auto()  # a premise is false
    HOLDS = auto()
    FAILS = auto()
    UNDEFINED = auto()
    UNDECIDED = auto()
    OPEN = auto()  # a quantifier is undecided
    OUT_OF_REACH = auto()


@dataclass(frozen=True)
class Trial:
    status: Status
    sides: tuple[
        Any, ...
    ] = ()  # of an inequality between numbers: the smaller side, as claimed, first
    trivial: bool = False
    reason: str = ""


def is_probability(term: Term) -> bool:
    """Whether the term is visibly between 0 and 1."""
    if isinstance(term, Fold):
        return term.kind == "Pr" or (term.kind in ("min", "max") and is_probability(term.body))
    if isinstance(term, Call):
        body = term.definition.body
        return term.definition.probability or (body is not None and is_probability(body))
    return False


def inequality(term: Term) -> tuple[Term, Term] | None:
    """The sides of an inequality between numbers, the one claimed to be smaller first."""
    if (
        isinstance(term, App)
        and term.op in ("<", "<=", ">", ">=")
        and all(side.sort.is_number for side in term.args)
    ):
        a, b = term.args
        return (a, b) if term.op[0] == "<" else (b, a)
    return None


class ClauseEvaluator:
    def __init__(
        self,
        clause: Clause,
        ranges: Mapping[str, Interval] | None = None,
        *,
        fast: bool = True,
        certified: bool = False,
    ) -> None:
        """With `certified`, numbers that would be long are known only between bounds."""
        self.clause, self.ranges = clause, ranges or {}
        self.interpreter = Certified() if certified else interpreter(fast=fast)
        self._premises = [self.interpreter.prepare(premise) for premise in clause.premises]
        conclusion = clause.conclusion
        self._inequality = inequality(conclusion)
        if self._inequality and isinstance(conclusion, App) and conclusion.op in COMPARISONS:
            self._parts = [self.interpreter.prepare(side) for side in conclusion.args]
            self._relation, self._reversed = (
                conclusion.operator.function(conclusion),
                conclusion.op[0] == ">",
            )
            self._probabilities = [is_probability(side) for side in self._inequality]
        else:
            self._parts = [self.interpreter.prepare(conclusion)]
        self._naturals = [v.name for v in clause.variables if v.is_natural]

    def meets(self, case: Case) -> bool:
        """Whether the premises hold. Raises if one has no truth value and none is false."""
        for name, (low, high) in self.ranges.items():
            if name in case.values and not low <= case.values[name] <= high:
                return False
        env = {**case.values, SHARED_DOMAIN: case.domain}
        last_error = None
        for premise in self._premises:
            try:
                if not premise(env):
                    return False
            except (Undefined, Undecided) as error:
                last_error = last_error or error
        if last_error:
            raise last_error
        return True

    def surely_meets(self, case: Case) -> bool:
        try:
            return self.meets(case)
        except (Undefined, Undecided, OutOfReach):
            return False

    def premises_met(self, case: Case) -> int:
        """The number of premises before the first one that is false or has no truth value."""
        env = {**case.values, SHARED_DOMAIN: case.domain}
        for count, premise in enumerate(self._premises):
            with suppress(Undefined, Undecided, OutOfReach):
                if premise(env):
                    continue
            return count
        return len(self._premises)

    def trial(self, case: Case, steps: int | None = None) -> Trial:
        try:
            with metered(steps):
                spend(_TRIAL_STEPS)
                return self._conclude(case) if self.meets(case) else Trial(Status.UNMET)
        except Undefined as error:
            return Trial(Status.UNDEFINED, reason=str(error))
        except OpenQuantifier as error:
            return Trial(Status.OPEN, reason=str(error))
        except Undecided as error:
            return Trial(Status.UNDECIDED, reason=str(error))
        except OutOfReach as error:
            return Trial(Status.OUT_OF_REACH, reason=str(error))

    def _conclude(self, case: Case) -> Trial:
        env = {**case.values, SHARED_DOMAIN: case.domain}
        values = [part(env) for part in self._parts]
        trivial = any(case.values[name] == 0 for name in self._naturals)
        if not self._inequality:
            return Trial(Status.HOLDS if values[0] else Status.FAILS, trivial=trivial)
        status = Status.HOLDS if self._relation(*values) else Status.FAILS
        small, large = values[::-1] if self._reversed else values
        match self._probabilities:  # a probability is at most 1 and at least 0 anyway
            case [True, False]:
                trivial = trivial or compare(large, 1) >= 0
            case [False, True]:
                trivial = trivial or compare(small, 0) <= 0
        return Trial(status, (small, large), trivial)
