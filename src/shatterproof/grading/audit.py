"""Try an assignment before it goes out.

The solution must earn full marks. A blank sheet must earn none, and so must an echo, which is an
answer that only repeats the question.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from shatterproof.grading import sheets
from shatterproof.grading.answers import Answer
from shatterproof.grading.assignment import Assignment, Paper
from shatterproof.grading.assignment_file import figures
from shatterproof.grading.assignment_file.settings import Settings
from shatterproof.grading.isolation.sandbox import Sandbox
from shatterproof.grading.kinds.question import PROSE, Question
from shatterproof.grading.marks import AUTHORS_FAULT, BLANK, RIGHT, counted, figure, shorten
from shatterproof.values.errors import ShatterproofError
from shatterproof.values.work import announce, listening


@dataclass(frozen=True)
class QuestionAudit:
    question: Question
    variants: int
    echoes: int
    faults: Sequence[str]
    warnings: Sequence[str]


def audit(
    assignment: Assignment, students: Sequence[str], sandbox: Sandbox
) -> Iterator[QuestionAudit]:
    papers = [assignment.paper(student) for student in students]
    for i, first in enumerate(papers[0].questions):
        variants = {paper.questions[i]: paper for paper in reversed(papers)}
        faults, warnings, echoes = [], [], 0
        for question, paper in reversed(variants.items()):
            announce(f"checking {question.id} for {paper.student}")
            whose = f"for {paper.student} ({shorten(', '.join(question.variant.drawn))}), "
            try:
                with listening(None):
                    found = list(_faults(question, paper, sandbox))
                    if question is first and not found:
                        found = list(first.faults())
                        echoes, warnings = len(list(first.echoes())), list(first.warnings())
            except ShatterproofError as error:
                found = [str(error)]
            if question.possible != first.possible:
                found.append("its marks differ from those of another variant")
            faults += [whose + fault if question.variant.drawn else fault for fault in found]
        for name in sorted(figures.named_in(first.wording) - papers[0].figures.keys()):
            warnings.append(f"the figure {name} is not a PNG, JPEG or SVG file in this folder")
        yield QuestionAudit(first, len(variants), echoes, faults, warnings)


def _faults(question: Question, paper: Paper, sandbox: Sandbox) -> Iterator[str]:
    def through_the_sheet(answer: Answer) -> Answer:
        sheet = sheets.read(sheets.write(paper, {question.id: answer}))
        assert sheet
        return sheet.answer(paper, question, answer.program)

    solution = through_the_sheet(question.solved())
    public = Assignment(Settings(paper.handed_out(), "the handout")).paper().questions
    copy = next(each for each in public if each.id == question.id)
    marks = question.mark(solution, sandbox)
    if all(mark.status == RIGHT or mark.part == PROSE for mark in marks):
        marks = copy.mark(solution, sandbox, public=True)
    for mark in marks:
        if mark.status != RIGHT and mark.part != PROSE:
            earned = f"{figure(mark.earned)} of {counted(mark.possible, 'mark')}"
            yield f"the solution earns {earned} for {mark.part}: {mark.reason}"
    for mark in question.mark(through_the_sheet(question.blank), sandbox):
        if mark.status != BLANK:
            yield f"a blank sheet is not taken as blank for {mark.part}: {mark.reason}"
    for echo in question.echoes():
        if gain := sum(mark.earned for mark in question.mark(through_the_sheet(echo), sandbox)):
            text = (echo.block or echo.program).strip()
            yield f"the echo `{text}` earns {counted(gain, 'mark')}"
    for mistake in question.settings.tables("mistakes"):
        answer = Answer(f"{question.names[0]} = {', '.join(mistake.texts('answer', None))}")
        mark = question.mark(answer, sandbox)[0]
        if mark.status == RIGHT or AUTHORS_FAULT in mark.reason:
            yield f"the mistake `{answer.block}` is not marked wrong: {mark.reason}"
