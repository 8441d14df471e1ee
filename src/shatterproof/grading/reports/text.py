"""Feedback and the summary as plain text."""

import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from shatterproof.grading.assignment import Paper
from shatterproof.grading.kinds.question import PROSE
from shatterproof.grading.marks import (
    BLANK,
    EXCUSED,
    PENDING,
    REVIEWED,
    RIGHT,
    WRONG,
    Mark,
    counted,
    figure,
    printable,
    shorten,
)
from shatterproof.grading.records.results import GRADED, MISSING, StudentResult, earned, pending
from shatterproof.grading.reports import statistics
from shatterproof.grading.reports.similarity import Pair
from shatterproof.grading.submissions.marking import SHEET

_WORDS = {PENDING: "needs a human", REVIEWED: "marked by a person"}
_COMMONEST = 3


def score(marks: Fraction, waiting: Fraction, possible: Fraction) -> str:
    text = f"{figure(marks)} of {figure(possible)}"
    return f"{text}, and {figure(waiting)} more to be decided by a person" if waiting else text


def total(result: StudentResult) -> str:
    if result.status == EXCUSED:
        return "You are excused from this assignment"
    return score(result.total, result.pending, result.paper.possible)


def question_score(marks: Sequence[Mark], possible: Fraction) -> str:
    return EXCUSED if marks[0].status == EXCUSED else score(earned(marks), pending(marks), possible)


def verdict(mark: Mark) -> str:
    if mark.status == WRONG and mark.earned:
        return "partly right"
    return _WORDS.get(mark.status, mark.status)


def finding(mark: Mark) -> str:
    """What the checker found, if that tells the student anything."""
    if mark.status == BLANK or not mark.reason or (mark.status, mark.part) == (REVIEWED, PROSE):
        return ""
    return f"The checker: {mark.reason}" if mark.status == REVIEWED else mark.reason


def needs_explanation(marks: Sequence[Mark]) -> bool:
    return any(mark.status != PENDING and mark.earned < mark.possible for mark in marks)


def _quoted(text: str, indent: str = "    ") -> str:
    return textwrap.indent(text, indent, lambda line: True)


def explained(mark: Mark, *, with_answer: bool = True) -> str:
    lines = [f"{mark.part}: {verdict(mark)}, {figure(mark.earned)} of {figure(mark.possible)}"]
    if mark.answer and with_answer:
        answer = mark.answer if mark.status in _WORDS else shorten(mark.answer, 2000)
        lines.append(_quoted(answer, "  > "))
    if finding(mark):
        lines.append(_quoted(finding(mark), "  "))
    if mark.comment:
        lines.append(_quoted(f"Comment: {mark.comment}", "  "))
    return printable("\n".join(lines))


def explained_together(marks: Sequence[Mark], explanation: str = "") -> str:
    """The parts of one question. An answer that several of them share is shown once."""
    answers = [mark.answer for mark in marks]
    lines = [explained(m, with_answer=m.answer not in answers[:i]) for i, m in enumerate(marks)]
    return "\n".join([*lines, explanation] if explanation and needs_explanation(marks) else lines)


def feedback(result: StudentResult) -> str:
    student, paper = result.enrolment.student, result.paper
    top = [paper.title, f"{student.id} {student.name}".strip(), total(result)]
    top += [*map(str, result.corrections), *(f"Note: {note}" for note in result.notes)]
    paragraphs = ["\n".join(top), *map(explained, result.of(SHEET))]
    for number, question, marks in result.answered():
        title = f"{number}. {question.title} [{question.id}]".replace("  ", " ")
        body = explained_together(marks, question.explanation)
        if marks[0].variant:
            body = f"Your variant: {shorten(marks[0].variant, 1000)}\n{body}"
        paragraphs.append(
            f"{title}: {question_score(marks, question.possible)}\n{_quoted(body, '  ')}"
        )
    return printable("\n\n".join(paragraphs)) + "\n"


def comment(result: StudentResult) -> str:
    """The marks on one line, for a gradebook's comment column."""
    sentences = [f"Total: {total(result)}", *map(str, result.corrections)]
    for _, question, marks in result.answered():
        comments = "; ".join(mark.comment for mark in marks if mark.comment)
        line = f"{question.title or question.id}: {question_score(marks, question.possible)}"
        sentences.append(f"{line}: {comments}" if comments else line)
    if not result.enrolment.entries:
        sentences.append("Nothing was submitted")
    return printable(" ".join(" ".join(f"{text.rstrip('.')}." for text in sentences).split()))


def headline(results: Sequence[StudentResult], paper: Paper) -> str:
    counts = Counter(result.status for result in results)
    totals = [result.total for result in results if result.status == GRADED]
    mean = (
        f" (mean {figure(statistics.mean(totals))} of {figure(paper.possible)})" if totals else ""
    )
    excused = f", {counts[EXCUSED]} excused" if counts[EXCUSED] else ""
    return (
        f"{counted(len(results), 'student')}: {counts[GRADED]} graded{mean}, "
        f"{counts[PENDING]} with marks pending, {counts[MISSING]} with nothing submitted{excused}"
    )


def summary(results: Sequence[StudentResult], paper: Paper, pairs: Sequence[Pair]) -> str:
    paragraphs = [f"{paper.title}\n{headline(results, paper)}"]
    for outcome in statistics.by_question(results, paper):
        question, so_far = outcome.question, " so far" if outcome.waiting else ""
        mean = f"mean {figure(outcome.mean)} of {figure(question.possible)}{so_far}"
        lines = [line for part in outcome.parts for line in _part(part)]
        paragraphs.append("\n".join([f"{outcome.number}. {question.id}: {mean}", *lines]))
    if pairs:
        lines = [f"  {' and '.join(p.students)}: {', '.join(p.questions)}" for p in pairs]
        heading = "Sheets that share unusual wrong answers. No mark has changed for that."
        paragraphs.append("\n".join([heading, *lines]))
    return printable("\n\n".join(paragraphs)) + "\n"


def _part(part: statistics.PartOutcome) -> Iterator[str]:
    yield f"  {part.name}: " + ", ".join(f"{n} {status}" for status, n in part.counts.items())
    for group in part.wrong[:_COMMONEST]:
        mark = group.marks[0]
        variant = f", to the variant {shorten(mark.variant, 100)}" if mark.variant else ""
        keys = ", ".join(f"key {each.key}" for each in group.spellings[:_COMMONEST])
        yield f"    {counted(len(group.marks), 'student')}{variant} ({keys})"
        yield _quoted(shorten(mark.answer, 400), "      > ")
        yield _quoted(shorten(mark.reason, 400), "      ")


def self_checked(marks: Iterable[Mark]) -> list[str]:
    """A line for each part of a student's own check, which gives no marks."""
    words = {RIGHT: "ok", WRONG: "FIX", BLANK: "blank", PENDING: "human"}
    return [
        printable(
            f"{words[m.status]:6}{m.question}, {m.part}: " + m.reason.replace("\n", "\n      ")
        )
        for m in marks
    ]
