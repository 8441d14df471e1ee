"""From a student's marks to their total: adjustments, excusals, the late penalty and a bonus.

They are applied in that order.
"""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from shatterproof.grading.kinds.question import PROSE
from shatterproof.grading.lateness import Arrival
from shatterproof.grading.marks import (
    BLANK,
    EXCUSED,
    NONE,
    PENDING,
    REVIEWED,
    Mark,
    counted,
    figure,
)
from shatterproof.grading.records.adjustments import BONUS, EXTENSION, LATE, TOTAL, Adjustment
from shatterproof.grading.records.results import GRADED, Correction, StudentResult
from shatterproof.grading.submissions.marking import SHEET
from shatterproof.values.errors import InputError

LATE_PENALTY = "late penalty"


def adjusted(result: StudentResult, adjustments: Sequence[Adjustment]) -> StudentResult:
    for adjustment in adjustments:
        if adjustment.question:
            result = replace(result, marks=_with_question_adjusted(result, adjustment))
    by_subject = {adjustment.subject: adjustment for adjustment in adjustments}
    if excusal := by_subject.get(EXCUSED):
        return replace(_noted(result, EXCUSED, excusal.comment), settled_as=EXCUSED)
    if given := by_subject.get(TOTAL):
        assert given.marks is not None
        result = _corrected(
            result, "set by the instructor", given.marks - result.total, given.comment
        )
        result = replace(result, settled_as=GRADED)
    else:
        result = _penalised(_scaled(result), by_subject.get(EXTENSION), by_subject.get(LATE))
    if bonuses := [adjustment for adjustment in adjustments if adjustment.subject == BONUS]:
        marks = max(sum((bonus.marks or NONE for bonus in bonuses), NONE), -result.total)
        reasons = "; ".join(bonus.comment for bonus in bonuses if bonus.comment)
        result = _corrected(result, "extra marks", marks, reasons)
    return result


def _corrected(result: StudentResult, name: str, marks: Fraction, reason: str) -> StudentResult:
    return replace(result, corrections=[*result.corrections, Correction(name, marks, reason)])


def _noted(result: StudentResult, note: str, comment: str = "") -> StudentResult:
    return replace(result, notes=[*result.notes, f"{note} ({comment})" if comment else note])


def _with_question_adjusted(result: StudentResult, adjustment: Adjustment) -> list[Mark]:
    """The marks, with one mark in the place of all the parts of the question."""
    question, marks = result.paper.question(adjustment.question), list(result.marks)
    parts = result.of(question.id)
    if adjustment.marks is None and not adjustment.is_excusal and parts:
        comment = f"{parts[0].comment}\n{adjustment.comment}".strip()
        return [replace(mark, comment=comment) if mark is parts[0] else mark for mark in marks]
    if not parts:  # the whole sheet is with a person
        whole = next(mark for mark in marks if mark.question == SHEET)
        if adjustment.marks is None and not adjustment.is_excusal:
            return [replace(whole, comment=f"{whole.comment}\n{adjustment.comment}".strip())]
        if whole.status != PENDING:
            raise InputError(
                f"{adjustment.place}: review.csv gives marks to this sheet as a whole, so "
                f"one question cannot be changed; write `{TOTAL}` or `{BONUS}` under `question`"
            )
        marks[marks.index(whole)] = replace(whole, possible=whole.possible - question.possible)
    findings = (p.reason for p in parts if p.status != BLANK and p.part != PROSE)
    new = Mark(
        question.id,
        parts[0].part if len(parts) == 1 else "all parts",
        NONE if adjustment.is_excusal else question.possible,
        adjustment.marks or NONE,
        EXCUSED if adjustment.is_excusal else REVIEWED,
        "" if adjustment.is_excusal else "; ".join(filter(None, findings)),
        "\n".join(dict.fromkeys(part.answer for part in parts if part.answer)),
        variant=parts[0].variant if parts else "",
        comment="\n".join(filter(None, [*(part.comment for part in parts), adjustment.comment])),
    )
    return [*(mark for mark in marks if mark.question != question.id), new]


def _scaled(result: StudentResult) -> StudentResult:
    """An excused question is worth the share of the marks that the other questions earned."""
    paper = result.paper
    excused = [paper.question(mark.question) for mark in result.marks if mark.status == EXCUSED]
    if not (worth := sum(question.possible for question in excused)):
        return result
    if not (rest := paper.possible - worth):
        return replace(result, settled_as=EXCUSED)
    reason = f"your marks out of {figure(rest)} are scaled to {figure(paper.possible)}"
    return _corrected(
        result, "for excused questions", round(result.total * worth / rest, 2), reason
    )


def _penalised(
    result: StudentResult, extension: Adjustment | None, late: Adjustment | None
) -> StudentResult:
    policy, arrival = result.paper.late, result.enrolment.arrival
    if late and late.time:
        arrival = Arrival(late.time.until, late.time.length)
    if extension:
        result = _noted(result, "an extension was granted", extension.comment)
    if not policy or not (result.enrolment.entries or late):
        return result
    penalty = policy.penalty(arrival, extension.time if extension else None)
    notes = [note for note in result.notes if note != "late"]  # the penalty says more
    result = replace(result, notes=notes, doubt=penalty.doubt)
    if not penalty.percent:
        return _noted(result, penalty.reason) if penalty.reason else result
    base = result.total if policy.of == "earned" else result.paper.possible
    lost = min(round(base * penalty.percent / 100, 4), result.total)
    reason = f"{penalty.reason}: {figure(penalty.percent)}% of {counted(base, 'mark')}"
    return _corrected(_noted(result, "late"), LATE_PENALTY, -lost, reason)
