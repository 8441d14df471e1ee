"""The verdict on each step of a set of lecture notes."""

from __future__ import annotations

from dataclasses import dataclass, replace

from shatterproof.checking.document_claims import DocumentClaim, claim_of
from shatterproof.checking.results import ClauseResult
from shatterproof.checking.verdicts import clause_result
from shatterproof.documents.steps import CLAIM, DisplayedStep
from shatterproof.engines import Budget, search
from shatterproof.engines.evidence import (
    HOLDING,
    PROVED,
    REFUTED,
    UNKNOWN,
    VACUOUS,
    Witness,
    weakest,
)
from shatterproof.language.statements import Clause
from shatterproof.proofs import prove_in_one_step
from shatterproof.proofs.report import UNREAD
from shatterproof.syntax.conventions import TOPICS, Conventions, under_each_reading
from shatterproof.values.errors import InputError, OutOfReach


@dataclass(frozen=True)
class CheckedStep:
    step: DisplayedStep
    verdict: str
    reason: str = ""  # why it is unread or unknown, where the search does not say
    clause: Clause | None = None
    result: ClauseResult | None = None

    @property
    def witness(self) -> Witness | None:
        """Unless the verdict is `refuted`, it only shows that the step needs a condition."""
        return self.result.witness if self.result else None


def check_step(step: DisplayedStep, budget: Budget) -> CheckedStep:
    step_alone = replace(step, conditions=(), reasons=())  # the caller needs neither
    if step.role != CLAIM:
        return CheckedStep(
            step_alone, UNKNOWN, f"this is a {step.role}, so there is nothing to check"
        )
    try:
        readings = under_each_reading(lambda each: _checked(step, each, budget), step.conventions)
    except (InputError, OutOfReach) as error:
        return CheckedStep(step_alone, UNREAD, str(error).partition("\n")[0])
    results = [replace(result, step=step_alone) for _, result in readings.results]
    verdicts = {result.verdict for result in results}
    if len(verdicts) == 1 or verdicts <= set(HOLDING) or readings.question is None:
        return next(result for result in results if result.verdict == weakest(list(verdicts)))
    topic = readings.question.topic
    options = " or ".join(f"`% convention {topic}={option}`" for option in TOPICS[topic])
    reason = f"{readings.question.alternatives}, and the verdicts differ; write {options}"
    return CheckedStep(step_alone, UNKNOWN, reason)


def _checked(step: DisplayedStep, conventions: Conventions, budget: Budget) -> CheckedStep:
    claim = claim_of(step, conventions)
    result = _result(claim, budget)
    doubts = claim.doubts
    if result.witness and not doubts and step.reasons:
        fuller = claim_of(step, conventions, with_reasons=True)
        if fuller.clause != claim.clause and not _result(fuller, budget).witness:
            doubts = ("the reason that is given for it is not among the conditions",)
    if result.verdict == REFUTED and doubts:
        return CheckedStep(
            step, UNKNOWN, f"this may need a condition: {doubts[0]}", claim.clause, result
        )
    if result.verdict == VACUOUS and not step.is_stated:
        # Running text often goes through cases, whose conditions are not meant to hold together.
        reason = "no case meets all the conditions that were found; some may belong to other steps"
        return CheckedStep(step, UNKNOWN, reason, claim.clause, result)
    return CheckedStep(step, result.verdict, "", claim.clause, result)


def _result(claim: DocumentClaim, budget: Budget) -> ClauseResult:
    result = clause_result(claim.clause, search(claim.clause, budget))
    if result.verdict in HOLDING and result.verdict != PROVED:
        proof = prove_in_one_step(claim.clause)
        if proof.verdict == PROVED:
            return clause_result(claim.clause, result.evidence, proof)
    return result
