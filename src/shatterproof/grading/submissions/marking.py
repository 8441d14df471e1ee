"""Mark one student's work, each question on its own."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from shatterproof.grading.answers import Answer
from shatterproof.grading.assignment import Assignment, Paper
from shatterproof.grading.isolation.sandbox import Sandbox
from shatterproof.grading.kinds.program import Programming
from shatterproof.grading.kinds.question import Question
from shatterproof.grading.marks import CHECKER_FAILED, NOT_STARTED, PENDING, Mark
from shatterproof.grading.sheets import Sheet, program_for
from shatterproof.grading.submissions.gathering import Work
from shatterproof.smt.models import CLOCK

SHEET = "sheet"  # in the place of a question, for what concerns them all
_AMONG_THE_FILES = "Among the files"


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
            sent = f"{_AMONG_THE_FILES} ({work.digest[:8]}): {'; '.join(files[:5])}"
            answer = replace(answer, stray=f"{answer.stray}\n{sent}".strip())
        yield question, answer


@dataclass
class Marker:
    """Marks sheets. Equal answers to the same variant are checked only once."""

    assignment: Assignment
    sandbox: Sandbox
    _known: dict[tuple[Question, Answer], list[Mark]] = field(default_factory=dict)

    def marks(self, job: Job) -> list[Mark]:
        found = []
        for question, answer in answers_in(job.work, self.assignment.paper(job.variant)):
            marks = self._known.get((question, answer)) or question.mark(answer, self.sandbox)
            self._known[question, answer] = marks
            found += marks
        return [_naming_attachments(mark, job.work) for mark in found]


def _naming_attachments(mark: Mark, work: Work) -> Mark:
    """Say plainly where the answer may be. The mark's key was made from the longer wording."""
    if not work.attachments:
        return mark
    names = " and ".join(attachment.name for attachment in work.attachments)

    def plainly(text: str) -> str:
        return re.sub(
            rf"{_AMONG_THE_FILES} \({work.digest[:8]}\).*", lambda _: f"See {names}.", text
        )

    return replace(mark, answer=plainly(mark.answer), reason=plainly(mark.reason))


def is_final(marks: Sequence[Mark]) -> bool:
    """Whether another run would give the same marks. After a clock or a failed start it may not."""
    temporary = (CLOCK, NOT_STARTED, CHECKER_FAILED)
    return not any(m.status == PENDING and cause in m.reason for m in marks for cause in temporary)
