"""One self-contained page: what goes into each of its sections."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from shatterproof.checking.assumptions import Assumption
from shatterproof.checking.rates import MeasuredRate
from shatterproof.checking.results import ClauseResult, Result
from shatterproof.core.definitions import Definition
from shatterproof.display.figures.gallery import figures
from shatterproof.display.html.pages import page
from shatterproof.display.typeset.clauses import definitions_in
from shatterproof.display.typeset.proofs import cited_in
from shatterproof.display.words.totals import Totals, counted_as
from shatterproof.display.words.verdicts import VERDICT_WORDS
from shatterproof.engines import Budget
from shatterproof.language.statements import FINDINGS, REFUTED, Clause, Statement
from shatterproof.theorems import collection

FINDING_WORDS = {
    "error": "False under the source's own definitions.",
    "side condition": "True once a special case is excluded.",
    "informal": "An O(), an ≈ or a loose phrase, which must be made precise to be checked.",
    "typo": "A slip in the writing; what was meant is true.",
}


@dataclass(frozen=True)
class ReportEntry:
    anchor: str  # made here, since an id may be any text and two files may share one
    statement: Statement
    result: Result

    @property
    def clauses(self) -> list[tuple[Clause, ClauseResult]]:
        return list(zip(self.statement.clauses, self.result.clauses, strict=True))

    @property
    def has_false_clause(self) -> bool:
        return any(clause.expected == REFUTED for clause in self.statement.clauses)


@dataclass(frozen=True)
class Report:
    title: str
    entries: tuple[ReportEntry, ...]

    @cached_property
    def by_id(self) -> dict[str, ReportEntry]:
        return {entry.statement.id: entry for entry in self.entries}

    @cached_property
    def of_lecture(self) -> bool:
        return not set(collection("lecture")).isdisjoint(e.statement for e in self.entries)

    @cached_property
    def totals(self) -> Totals:
        return Totals(counted_as(entry.result) for entry in self.entries)

    @cached_property
    def assumptions(self) -> list[Assumption]:
        return list(dict.fromkeys(a for entry in self.entries for a in entry.result.assumptions))

    @property
    def proofs(self) -> list[tuple[Statement, Result]]:
        return [(entry.statement, entry.result) for entry in self.entries if entry.statement.proof]

    @property
    def surprises(self) -> list[ReportEntry]:
        return [entry for entry in self.entries if not entry.result.as_expected]

    @property
    def errata(self) -> list[ReportEntry]:
        """The errata of a cited source, the most serious first."""
        found = [e for e in self.entries if e.has_false_clause and e.statement.cites]
        return sorted(found, key=lambda e: (*FINDINGS, "").index(e.statement.finding))

    @property
    def remarks(self) -> list[ReportEntry]:
        noted = (e for e in self.entries if e.statement.finding and e.statement.cites)
        return [entry for entry in noted if not entry.has_false_clause]

    @property
    def false_claims(self) -> list[ReportEntry]:
        return [e for e in self.entries if e.has_false_clause and not e.statement.cites]

    @property
    def measured(self) -> list[ReportEntry]:
        return [entry for entry in self.entries if entry.result.sizes]

    @cached_property
    def definitions(self) -> list[Definition]:
        clauses = [clause for entry in self.entries for clause in entry.statement.clauses]
        clauses += [entry.clause for entry in cited_in(self.proofs)]
        found = definitions_in(term for clause in clauses for term in clause.terms)
        return sorted(found, key=lambda definition: definition.name)


def report_page(
    statements: Sequence[Statement],
    results: Sequence[Result],
    rates: Sequence[MeasuredRate],
    budget: Budget,
    title: str,
) -> str:
    pairs = enumerate(zip(statements, results, strict=True), 1)
    return page(
        "report.html",
        report=Report(title, tuple(ReportEntry(f"statement-{i}", *pair) for i, pair in pairs)),
        figures=figures(statements),
        rates=rates,
        verdicts=VERDICT_WORDS,
        findings=FINDING_WORDS,
        budget=budget,
    )
