"""A statement's proof as its author wrote it, with each step's status in the margin."""

from dataclasses import dataclass

from shatterproof.checking.results import Result
from shatterproof.language.statements import Statement

_WORST_FIRST = ("refuted", "unjustified", "proved", "")


@dataclass(frozen=True)
class Line:
    number: int
    text: str
    status: str  # empty where the line is not a step


def listing(statement: Statement, result: Result) -> list[Line]:
    """The clauses share the file and its lemmas, so it is listed once."""
    if statement.proof is None:
        return []
    steps = [step for clause in result.clauses if clause.proof for step in clause.proof.steps]
    text = statement.proof.read_text(encoding="utf-8-sig", errors="replace")
    lines = []
    for number, line in enumerate(text.rstrip().split("\n"), 1):
        statuses = [step.status for step in steps if step.line == number]
        lines.append(Line(number, line.rstrip(), min([*statuses, ""], key=_WORST_FIRST.index)))
    return lines
