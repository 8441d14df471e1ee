"""Whose variant a sheet answers, and whether the assignment still asks what the sheet asked."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from shatterproof.grading.assignment import Assignment
from shatterproof.grading.evaluation.variants import EVERYONE, folded
from shatterproof.grading.kinds.question import review_key
from shatterproof.grading.marks import NONE, PENDING, Mark, printable, shorten
from shatterproof.grading.platforms.rosters import Student, as_number, file_name
from shatterproof.grading.submissions.gathering import Work
from shatterproof.grading.submissions.marking import SHEET, Job

ACCEPT, OWN = "accept", "own"  # what a person may say of a stamp that does not match


def whole_sheet(
    assignment: Assignment, work: Work, student: Student, part: str, reason: str
) -> Mark:
    """All of a student's marks, waiting for a person."""
    key = review_key(SHEET, part, folded(student.id), work.digest)
    return Mark(SHEET, part, assignment.paper().possible, NONE, PENDING, reason, key=key)


def job_for(
    assignment: Assignment, work: Work, group: Sequence[Student], verdicts: Mapping[str, str]
) -> tuple[Job | None, Mark | None]:
    """What can be marked, and what a person has to decide first. `verdicts` are by review key."""
    student, sheet = group[0], work.sheet
    # Earlier releases could read fewer files. Marks that were given to the whole sheet then stand.
    reason = work.trouble or "these files were marked as a whole"
    as_a_whole = whole_sheet(assignment, work, student, "files", reason)
    if work.trouble or verdicts.get(as_a_whole.key):
        return None, as_a_whole
    if sheet is None:
        return Job(work, student.id), None
    named = sheet.student or student.id
    ids = {EVERYONE}.union(*({*person.ids, folded(person.name)} for person in group))
    if not sheet.stamp and not assignment.varies:
        return Job(work, named), None
    if not sheet.stamp:
        problem = "the sheet has no stamp"
    # A stamp covers the values of every question, so it cannot be checked once one is deleted.
    # `checked_against_the_sheet` then compares the remaining questions one by one.
    elif sheet.stamp != assignment.paper(named).stamp and not sheet.has_other_questions:
        problem = (
            "the stamp has been altered, or the secret or the variants changed after the handout"
        )
    elif (
        as_number(folded(named)) not in map(as_number, ids) and folded(file_name(named)) not in ids
    ):
        problem = f"the sheet was handed out to {named}, but submitted by {student.id}"
    else:
        return Job(work, named), None
    doubt = whole_sheet(assignment, work, student, "stamp", printable(problem))
    variant = {ACCEPT: named, OWN: student.id}.get(verdicts.get(doubt.key, ""))
    return (Job(work, variant) if variant else None), doubt


def checked_against_the_sheet(
    marks: Sequence[Mark], assignment: Assignment, job: Job
) -> list[Mark]:
    """Leave to a person each question that was marked against values that are not on the sheet."""
    sheet = job.work.sheet
    if sheet is None or not (sheet.stamp or assignment.varies):
        return list(marks)
    if sheet.stamp == assignment.paper(sheet.student or job.variant).stamp:
        return list(marks)
    reasons = {
        question.id: "the assignment now gives this question other values or words than the sheet "
        f"has. The sheet says: {printable(shorten(sheet.printed(question), 1000)) or 'nothing'}"
        for question in assignment.paper(job.variant).questions
        if question.variant.settled and not sheet.asks(question)
    }
    return [
        replace(
            mark,
            earned=NONE,
            status=PENDING,
            reason=reasons[mark.question],
            variant="",
            # Equal answers may be to different values, so they share no decision.
            key=review_key(mark.question, mark.part, "unseen", job.work.digest),
        )
        if mark.question in reasons
        else mark
        for mark in marks
    ]
