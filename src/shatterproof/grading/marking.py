"""Mark one student's work: first whose variant it is, then each question on its own."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from shatterproof.grading.answers import Answer
from shatterproof.grading.assignment import Assignment, Paper
from shatterproof.grading.handouts import file_name
from shatterproof.grading.isolation.sandbox import Sandbox
from shatterproof.grading.kinds.program import Programming
from shatterproof.grading.kinds.question import Question, review_key
from shatterproof.grading.marks import NONE, PENDING, Mark, printable
from shatterproof.grading.platforms.rosters import Student, as_number
from shatterproof.grading.sheets import Sheet, program_for
from shatterproof.grading.submissions import Work
from shatterproof.grading.variants import EVERYONE, folded
from shatterproof.smt.solver import CLOCK

SHEET = "sheet"  # in the place of a question, for what concerns them all
ACCEPT, OWN = "accept", "own"  # what a person may say of a stamp that does not match


@dataclass(frozen=True)
class Job:
    """Some work, and whose variant it answers."""

    work: Work
    variant: str


def answers_in(work: Work, paper: Paper) -> Iterator[tuple[Question, Answer]]:
    sheet = work.sheet or Sheet("", "", {})
    programs = {q: program_for(q, work.programs) for q in paper.questions}
    known = {"".join(text.split()) for q in programs for text in (programs[q], q.blank.program)}
    spare = {n: text for n, text in work.programs.items() if "".join(text.split()) not in known}
    for question, program in programs.items():
        answer, files = sheet.answer(paper, question, program), list(work.unread)
        if isinstance(question, Programming):
            others = {n: t for n, t in spare.items() if question.source(Answer(program=t))}
            files += [f"{name} lacks the function" for name in others]
            if len(question.versions([answer.block, program, *others.values()])) > 1:
                answer = replace(answer, doubt=f"there is more than one {question.function}")
        if files:  # the digest keeps two students' scan.pdf from sharing a decision
            sent = f"Among the files ({work.digest[:8]}): {'; '.join(files[:5])}"
            answer = replace(answer, stray=f"{answer.stray}\n{sent}".strip())
        yield question, answer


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
    if work.trouble:
        return None, whole_sheet(assignment, work, student, "files", work.trouble)
    if sheet is None:
        return Job(work, student.id), None
    named = sheet.student or student.id
    ids = {EVERYONE}.union(*({*person.ids, folded(person.name)} for person in group))
    if not sheet.stamp and not assignment.varies:
        return Job(work, named), None
    if not sheet.stamp:
        problem = "the sheet has no stamp"
    elif sheet.stamp != assignment.paper(named).stamp:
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


@dataclass
class Marker:
    """Many students give the same answer to the same variant, which is then checked once."""

    assignment: Assignment
    sandbox: Sandbox
    _known: dict[tuple[Question, Answer], list[Mark]] = field(default_factory=dict)

    def marks(self, job: Job) -> list[Mark]:
        found = []
        for question, answer in answers_in(job.work, self.assignment.paper(job.variant)):
            marks = self._known.get((question, answer)) or question.mark(answer, self.sandbox)
            self._known[question, answer] = marks
            found += marks
        return found


def is_final(marks: Sequence[Mark]) -> bool:
    """Whether another run would give the same marks. After a clock or a failed start it may not."""
    passing = (CLOCK, "could not start", "the checker failed")
    return not any(m.status == PENDING and cause in m.reason for m in marks for cause in passing)
