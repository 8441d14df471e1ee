"""The count of verdicts that ends the checklist and opens the report."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

from shatterproof.engines.evidence import HOLDING, PROVED, REFUTED, UNKNOWN, VACUOUS
from shatterproof.values.wording import counted

if TYPE_CHECKING:
    from shatterproof.checking.results import Result

_ASSUMING, _CORRECTED = "assuming", "corrected"


def counted_as(result: Result) -> list[str]:
    """The headings under which a statement is counted: its verdict, and any qualifiers."""
    headings = [result.verdict]
    if result.verdict == PROVED and result.assumes:
        headings.append(_ASSUMING)
    printed_forms = (clause for clause in result.clauses if clause.expected != result.expected)
    if result.verdict != REFUTED and any(clause.witness for clause in printed_forms):
        headings.append(_CORRECTED)
    return headings


class Totals:
    """How many statements have each verdict, from each statement's `counted_as`."""

    def __init__(self, statements: Iterable[Iterable[str]]) -> None:
        counts = Counter(heading for headings in statements for heading in headings)
        self.verdicts = {v: counts[v] for v in (*HOLDING, REFUTED, VACUOUS, UNKNOWN) if counts[v]}
        self.assuming = counts[_ASSUMING]  # how many proved statements have assumptions
        self.corrected = counts[_CORRECTED]  # how many are refuted only as printed

    @property
    def corrections(self) -> str:
        """A sentence on the refuted clauses that the count of refuted statements leaves out."""
        if self.corrected == 1:
            return "1 statement is refuted as printed, and is counted in its corrected form."
        if self.corrected:
            return (
                f"{self.corrected} statements are refuted as printed, and are counted in their "
                "corrected form."
            )
        return ""

    def __str__(self) -> str:
        parts = {verdict: f"{count} {verdict}" for verdict, count in self.verdicts.items()}
        if self.assuming:
            parts[PROVED] += f" ({self.assuming} with assumptions)"
        total = sum(self.verdicts.values())
        return f"{counted(total, 'statement')}: {', '.join(parts.values())}"
