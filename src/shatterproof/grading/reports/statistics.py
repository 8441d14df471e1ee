"""How the class did: on each question, and in total."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from shatterproof.grading.assignment import Paper
from shatterproof.grading.kinds.question import PROSE, Question
from shatterproof.grading.marks import BLANK, EXCUSED, NONE, PENDING, REVIEWED, RIGHT, WRONG, Mark
from shatterproof.grading.records.results import StudentResult, earned, pending

_MOST_BINS = 12
_WIDTHS = [Fraction(step * 10**power, 10) for power in range(10) for step in (1, 2, 5)]


@dataclass(frozen=True)
class WrongAnswer:
    """Wrong answers to one variant that have the same value."""

    students: list[str]
    marks: list[Mark]  # one for each student

    @property
    def spellings(self) -> list[Mark]:
        """One mark for each way in which it was written, the commonest first."""
        by_key = {mark.key: mark for mark in reversed(self.marks)}
        return [by_key[key] for key, _ in Counter(m.key for m in self.marks).most_common()]


@dataclass(frozen=True)
class PartOutcome:
    name: str
    counts: dict[str, int]  # by status
    wrong: list[WrongAnswer]  # the commonest first
    remarks: list[tuple[str, int]]  # rubric items and comments, with how many students have each


@dataclass(frozen=True)
class QuestionOutcome:
    number: int
    question: Question
    mean: Fraction
    share: Fraction | None  # of the marks that are decided; None if none is
    waiting: int  # students with marks pending
    parts: list[PartOutcome]


@dataclass(frozen=True)
class Bin:
    low: Fraction
    high: Fraction  # it is included only in the last bin
    count: int


def mean(amounts: Sequence[Fraction]) -> Fraction:
    return round(sum(amounts, NONE) / max(len(amounts), 1), 2)


def by_question(results: Sequence[StudentResult], paper: Paper) -> list[QuestionOutcome]:
    """Only those count who submitted something, and were not excused."""
    counting = [r for r in results if r.enrolment.entries and r.status != EXCUSED]
    found = []
    for number, question in enumerate(paper.questions, 1):
        each = {r.enrolment.student.id: r.of(question.id) for r in counting if r.of(question.id)}
        each = {student: marks for student, marks in each.items() if marks[0].status != EXCUSED}
        parts = defaultdict(list)
        for student, marks in each.items():
            for mark in marks:
                parts[mark.part].append((student, mark))
        decided = [mark for marks in each.values() for mark in marks if mark.status != PENDING]
        possible = sum(mark.possible for mark in decided)
        found.append(
            QuestionOutcome(
                number,
                question,
                mean([earned(marks) for marks in each.values()]),
                earned(decided) / possible if possible else None,
                sum(bool(pending(marks)) for marks in each.values()),
                [_part(name, marked) for name, marked in parts.items()],
            )
        )
    return found


def _part(name: str, marked: Sequence[tuple[str, Mark]]) -> PartOutcome:
    counts = Counter(mark.status for _, mark in marked)
    statuses = (RIGHT, WRONG, BLANK, PENDING, REVIEWED)
    remarks = Counter(line for _, mark in marked for line in mark.comment.splitlines())
    by_status = {status: counts[status] for status in statuses if counts[status]}
    shared = [(remark, count) for remark, count in remarks.most_common() if count > 1]
    return PartOutcome(name, by_status, wrong_answers(marked), shared)


def wrong_answers(marked: Iterable[tuple[str, Mark]]) -> list[WrongAnswer]:
    groups = defaultdict[tuple[str, str], WrongAnswer](lambda: WrongAnswer([], []))
    for student, mark in marked:
        is_overruled = mark.status == REVIEWED and mark.key and mark.part != PROSE
        if mark.status == WRONG or (is_overruled and mark.earned < mark.possible):
            group = groups[mark.variant, mark.value or mark.key]
            group.students.append(student)
            group.marks.append(mark)
    return sorted(groups.values(), key=lambda group: -len(group.marks))


def hardest_first(outcomes: Iterable[QuestionOutcome]) -> list[QuestionOutcome]:
    return sorted(outcomes, key=lambda outcome: (outcome.share is None, outcome.share or 0))


def histogram(totals: Sequence[Fraction], possible: Fraction) -> list[Bin]:
    """A total that a bonus has taken above the possible marks counts in the last bin."""
    if not (totals and possible):
        return []
    width = next(width for width in _WIDTHS if possible <= width * _MOST_BINS)
    bins = -(-possible // width)
    counts = Counter(min(total // width, bins - 1) for total in totals)
    return [Bin(i * width, min((i + 1) * width, possible), counts[i]) for i in range(bins)]
