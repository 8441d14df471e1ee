"""Check a student's answers. They are written to a sheet and read back, as in grading."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from shatterproof import proofs
from shatterproof.core.typeset import typeset
from shatterproof.grading import sheets
from shatterproof.grading.answers import Answer
from shatterproof.grading.isolation.sandbox import Sandbox
from shatterproof.grading.kinds.proof import Proof
from shatterproof.grading.kinds.question import Question
from shatterproof.grading.marks import WRONG, Unsure, Wrong
from shatterproof.notation.formulas import Formula, prose, related
from shatterproof.notation.letters import name as typeset_name
from shatterproof.site.rendering import fragment
from shatterproof.site.worker import prove
from shatterproof.site.worker.course import Course
from shatterproof.site.worker.handouts import Handout, paper_of, starter
from shatterproof.site.worker.programs import InWorker
from shatterproof.syntax.conventions import Conventions, under_each_reading
from shatterproof.values.errors import InputError, ShatterproofError

Written = Mapping[str, str]  # `block` and `prose`


def sheet(handout: Handout, answers: Mapping[str, Written]) -> dict[str, Any]:
    """The file to hand in."""
    paper, filled = paper_of(**handout), {}
    for question in paper.questions:
        if written := answers.get(question.id):
            is_blank = written["block"].split() == starter(question).split()
            block = question.blank.block if is_blank else written["block"].rstrip()
            filled[question.id] = Answer(block, written["prose"].strip())
    return {"name": sheets.FILE, "content": sheets.write(paper, filled)}


def _as_handed_in(handout: Handout, id: str, written: Written) -> tuple[Question, Answer]:
    paper = paper_of(**handout)
    question = next(question for question in paper.questions if question.id == id)
    read = sheets.read(sheet(handout, {id: written})["content"])
    assert read
    return question, replace(read.answer(paper, question), first_line=0)


def preview(handout: Handout, id: str, written: Written) -> dict[str, Any]:
    """Each value as it will be read. No program is run."""
    question, answer = _as_handed_in(handout, id, written)
    lines: list[tuple[str, list[Formula], str]] = []
    for name in question.names if question.IS_MATHEMATICS else ():
        if question.given(answer, name):
            try:
                read = partial(_value, question, answer, name)
                readings = under_each_reading(read, question.context.conventions)
                lines.append((name, [formula for _, formula in readings.results], ""))
            except (ShatterproofError, Wrong, Unsure) as error:
                # A kind of question may take a word that is no term, such as "infinite".
                if any(m.status == WRONG for m in question.mark(answer, Sandbox(), public=True)):
                    lines.append((name, [], str(error)))
                else:
                    lines.append((name, [prose(question.given(answer, name))], ""))
    return {"html": fragment("preview", lines).strip()}


def _value(question: Question, answer: Answer, name: str, conventions: Conventions) -> Formula:
    term = question.read(replace(answer, conventions=conventions), name, question.answer_scope)
    return related(typeset_name(name), "==", typeset(term))


def check(course: Course, handout: Handout, id: str, written: Written) -> dict[str, Any]:
    """The public checks of one question."""
    question, answer = _as_handed_in(handout, id, written)
    marks = question.mark(answer, InWorker(), public=True)
    lines = []
    if isinstance(question, Proof) and question.public and answer.block:
        with suppress(InputError):  # the marks say why
            report = proofs.check_proof(
                written["block"],
                library=course.library,
                goal=question.goal,
                allowed=question.lemmas,
                skip_unread=True,
                conventions=question.context.conventions,
            )
            lines = prove.line_marks([report])
    return {
        "html": fragment("marks", marks, question.public),
        "lines": lines,
    }
