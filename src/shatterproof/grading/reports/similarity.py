"""Pairs of sheets that share unusual wrong answers. They are for a person to look at."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from shatterproof.grading.marks import WRONG, Mark
from shatterproof.grading.records.results import StudentResult

# An answer is unusual if no more than three students give it, or one in 50 of a large class.
_FEW, _ONE_IN = 3, 50
# Two students seldom write a wrong proof or program of this length alike, so one is enough.
_LONG = 120  # characters


@dataclass(frozen=True)
class Pair:
    students: tuple[str, str]
    shared: Sequence[Mark]  # one for each question

    @property
    def questions(self) -> list[str]:
        return [mark.question for mark in self.shared]


def pairs(results: Sequence[StudentResult]) -> list[Pair]:
    """Those with the most in common come first. The members of a group count as one sheet."""
    submitted = (result for result in reversed(results) if result.enrolment.entries)
    sheets = {_owner(result): result for result in submitted}.values()
    by_answer = defaultdict[tuple[str, ...], dict[str, Mark]](dict)
    for result in sheets:
        for mark in result.marks:
            if mark.status == WRONG:
                answer = (mark.question, mark.part, mark.variant, mark.value or mark.key)
                by_answer[answer][result.enrolment.student.id] = mark
    shared = defaultdict[tuple[str, str], dict[str, Mark]](dict)
    for marks in by_answer.values():
        if len(marks) <= max(_FEW, len(sheets) // _ONE_IN):
            for first, second in combinations(sorted(marks), 2):
                shared[first, second].setdefault(marks[first].question, marks[first])
    found = [Pair(students, [*marks.values()]) for students, marks in shared.items()]
    notable = (pair for pair in found if len(pair.shared) > 1 or _is_long(pair.shared[0]))
    return sorted(notable, key=lambda pair: (-len(pair.shared), pair.students))


def _owner(result: StudentResult) -> str:
    enrolment = result.enrolment
    return min(student.id for student in (enrolment.student, *enrolment.partners))


def _is_long(mark: Mark) -> bool:
    """A proof's goal is the same on every sheet, so it does not count."""
    lines = (
        line for line in mark.answer.split("\n") if not line.startswith(("for ", "given ", "show "))
    )
    return not mark.value and len("".join("".join(lines).split())) >= _LONG
