"""The feedback page of each student, and the summary page."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from statistics import median

from shatterproof.core.typeset import typeset
from shatterproof.grading.answers import Answer
from shatterproof.grading.assignment import Paper
from shatterproof.grading.formats import pages
from shatterproof.grading.kinds.question import PROSE, Question
from shatterproof.grading.marks import PENDING, RIGHT, WRONG, Mark, Unsure, Wrong
from shatterproof.grading.records.results import GRADED, StudentResult
from shatterproof.grading.reports import statistics, text
from shatterproof.grading.reports.similarity import Pair
from shatterproof.grading.submissions.marking import SHEET
from shatterproof.notation.formulas import Formula, related
from shatterproof.notation.letters import name as typeset_name
from shatterproof.values.errors import ShatterproofError

_LONGEST_TYPESET = 300  # characters


def feedback(result: StudentResult, *, heading: str = "") -> str:
    student = result.enrolment.student
    return pages.rendered(
        "feedback.html",
        result=result,
        who=heading or f"{student.name} {student.id}".strip(),
        about_the_sheet=result.of(SHEET),
        text=text,
        as_read=_as_read,
        PROSE=PROSE,
    )


def _as_read(question: Question, mark: Mark) -> list[Formula]:
    """The student's answer as mathematics, if the checker read it as one formula for each name."""
    is_read = mark.status in (RIGHT, WRONG) and question.IS_MATHEMATICS
    return (
        _typeset(question, mark.answer) if is_read and len(mark.answer) < _LONGEST_TYPESET else []
    )


@lru_cache(maxsize=1024)
def _typeset(question: Question, block: str) -> list[Formula]:
    answer, found = Answer(block, conventions=question.context.conventions), []
    for name in question.names:
        with suppress(ShatterproofError, Wrong, Unsure):
            term = question.read(answer, name, question.answer_scope)
            if term.children and term.sort.is_number:  # a number or a set reads well as it is typed
                found.append(related(typeset_name(name), "==", typeset(term)))
    return found


def summary(results: Sequence[StudentResult], paper: Paper, pairs: Sequence[Pair]) -> str:
    counted = [r for r in results if r.status in (GRADED, PENDING)]
    totals = [result.total for result in counted]
    return pages.rendered(
        "summary.html",
        paper=paper,
        headline=text.headline(results, paper),
        outcomes=statistics.hardest_first(statistics.by_question(results, paper)),
        bins=statistics.histogram(totals, paper.possible),
        mean=statistics.mean(totals),
        median=median(totals) if totals else None,
        unfinished=sum(result.status == PENDING for result in counted),
        pairs=pairs,
    )
