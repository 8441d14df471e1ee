"""The mark for a part of a question: right, wrong with a reason, or left for a person to decide.

A mark is final only when the checker understood the answer. `Question._decide` applies that rule.
"""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

RIGHT, WRONG, BLANK, PENDING, REVIEWED = "right", "wrong", "blank", "pending", "reviewed"
EXCUSED = "excused"
NONE = Fraction(0)
# A reason begins with one of these if the fault is not the student's.
AUTHORS_FAULT, CHECKER_FAILED = "the assignment is at fault", "the checker failed"
NOT_STARTED = "the grader could not start it"
_HARMLESS = "\n\t\u00a0\u200c\u200d"  # the last two shape Persian words and emoji


class Wrong(Exception):
    """The answer was understood, and is wrong for a reason that the student can check."""

    def __init__(self, reason: str, earned: Fraction = NONE) -> None:
        super().__init__(reason)
        self.earned = earned


class Unsure(Exception):
    """The checker cannot decide. `earned` is what is certain already."""

    def __init__(self, reason: str, earned: Fraction = NONE) -> None:
        super().__init__(reason)
        self.earned = earned


class Unreadable(Unsure):
    """The answer, or a part of it, was not understood. It may well be right."""


@dataclass(frozen=True)
class Mark:
    question: str
    part: str
    possible: Fraction
    earned: Fraction
    status: str
    reason: str
    answer: str = ""
    key: str = ""  # the same for the same answer to the same variant; a decision is filed under it
    variant: str = ""  # the values that were drawn for this student
    comment: str = ""
    value: str = ""  # the same for wrong answers that are written differently and mean the same

    @property
    def pending(self) -> Fraction:
        return self.possible - self.earned if self.status == PENDING else NONE


def figure(marks: Fraction | int) -> str:
    """Marks as a gradebook takes them: a decimal of at most four places."""
    return f"{Decimal(round(marks * 10_000)).scaleb(-4).normalize():f}"


def counted(n: Fraction | int, noun: str) -> str:
    return f"{figure(n)} {noun}{'' if n == 1 else 's'}"


def shorten(text: str, most: int = 200) -> str:
    return text if len(text) <= most else f"{text[:most]}... [cut]"


def printable(text: str) -> str:
    """Someone else's text, without the control characters that a terminal would obey."""
    return "".join(c if c.isprintable() or c in _HARMLESS else "?" for c in text)
