"""Verdicts and their evidence: as rows of the checklist, and in full."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from shatterproof.display.terminal import constants
from shatterproof.display.terminal.layout import NO_BREAK, WIDTH, indented, verdict_line, wrapped
from shatterproof.display.terminal.witnesses import both_sides, explained
from shatterproof.display.words.misreadings import possible_misreadings
from shatterproof.display.words.verdicts import count, evidence_summary, label, size_words, slack
from shatterproof.display.words.witnesses import comparison
from shatterproof.engines.evidence import (
    EXHAUSTED,
    HOLDING,
    REFUTED,
    VACUOUS,
    Evidence,
)
from shatterproof.values.wording import counted, shorten

if TYPE_CHECKING:
    from shatterproof.checking.assumptions import Assumption
    from shatterproof.checking.mutation import Mutant
    from shatterproof.checking.results import ClauseResult, Result
    from shatterproof.language.statements import Statement

_NAME = 29  # the width of the first column


def _row(name: str, verdict: str, nontrivial: str, slack: str, evidence: str) -> list[str]:
    above = wrapped(name) if len(name) > _NAME else []
    figures = f"{' ' * (9 - len(verdict))} {nontrivial:>11} {slack:>5}  "
    cells = verdict_line(f"{'' if above else name:{_NAME}} ", verdict, figures)
    phrases = re.split(r"(?<=[,;\]]) ", evidence)  # break after a comma, where that is possible
    whole = (p.replace(" ", NO_BREAK) if len(cells + p) <= WIDTH else p for p in phrases)
    return above + wrapped(" ".join(whole), cells)


HEADER = str(_row("statement", "verdict", "non-trivial", "slack", "evidence")[0])


def rows(result: Result) -> list[str]:
    """A statement's lines of the checklist. Each clause has its own line, to show its scope."""

    def line(name: str, verdict: str, clauses: Sequence[ClauseResult], words: str) -> list[str]:
        holding = [c for c in clauses if c.expected != REFUTED]
        nontrivial = count(sum(c.nontrivial for c in holding)) if holding else ""
        return _row(name, verdict, nontrivial, slack(holding), words)

    mark = "" if result.as_expected else "NOT AS EXPECTED; "
    finding = f"[{result.finding}] " if result.finding and result.cites else ""
    if len(result.clauses) == 1:
        words = finding + mark + evidence_summary(result.clauses[0])
        return line(result.id, result.verdict, result.clauses, words)
    within = "within the scopes below" if result.verdict == EXHAUSTED else ""
    lines = line(result.id, result.verdict, (), (finding + mark + within).rstrip("; "))
    for clause in result.clauses:
        lines += line(
            f"  {clause.name or 'claim'}", clause.verdict, [clause], evidence_summary(clause)
        )
    return lines


def finding(result: Result) -> list[str]:
    """An erratum, or a theorem's faulty printed form: the claim, its witness and the repair."""
    refuted = [c for c in result.clauses if c.expected == REFUTED and c.witness]
    if not refuted:
        return []
    lines = wrapped(f"{result.id} ({label(result)})" if result.cites else result.id)
    if result.expected == REFUTED and result.summary:
        lines += wrapped(result.summary, "  says:    ")
    if result.remark:
        lines += wrapped(result.remark, "  catch:   ")
    for clause in refuted:
        assert clause.witness
        lines += wrapped(clause.text, "  claim:   ")
        origin = " (given)" if clause.witness.given else ""
        lines += wrapped(f"{clause.witness}{origin}", "  witness: ")
        for side in both_sides(clause.witness):
            lines += wrapped(side, " " * 11, " " * 18)
    if result.repaired_by:
        lines += wrapped(result.repaired_by, "  repair:  ")
    elif result.expected != REFUTED:
        lines += wrapped(result.summary, "  repair:  ")
    return lines


def tightness(result: Result) -> list[str]:
    """The least sample size that works, beside the one that the bound asks for."""
    return wrapped(size_words(result.sizes), f"{result.id:{_NAME}} ") if result.sizes else []


def assumption_lines(assumptions: Iterable[Assumption], indent: int = 0) -> list[str]:
    """Each assumption in words."""
    lines, margin = [], " " * indent
    for assumption in assumptions:
        lines += wrapped(f"{assumption.name}: {assumption.words}", margin, margin + " " * 4)
    return lines


def assumed(assumptions: Sequence[Assumption]) -> list[str]:
    """A closing paragraph that states the assumptions named above it, if there are any."""
    return ["", "assumptions:", *assumption_lines(assumptions, 2)] if assumptions else []


def evidence_lines(evidence: Iterable[Evidence], indent: int = 2) -> list[str]:
    lines = []
    for e in evidence:
        notes = [e.scope]
        if e.cases and e.engine == "enumeration" and not e.witness:
            met = "" if e.met == e.cases else f", {e.met:,} meeting the premises"
            notes.append(counted(e.cases, "case") + met)
        if e.undecided:
            notes.append(f"{e.undecided:,} undecided")
        if e.skipped:
            notes.append(f"{e.skipped:,} too large to evaluate")
        if e.assumes:
            notes.append(f"assumes {', '.join(e.assumes)}")
        first = verdict_line(f"{'':{indent}}{e.engine:12}", e.outcome, " " * (10 - len(e.outcome)))
        lines += wrapped("; ".join(filter(None, notes)), first)
    return lines


def details(clause: ClauseResult) -> list[str]:
    """One claim in full: its verdict, any witness, what each engine covered, and assumptions."""
    notes = [line for note in possible_misreadings(clause) for line in wrapped(note, "  note: ")]
    return _findings(clause) + (["", *notes] if notes else []) + assumed(clause.assumptions)


def _headline(clause: ClauseResult) -> list[str]:
    """The verdict and the claim. `exhausted` comes with its scope, and what was tried beyond."""
    if clause.verdict == EXHAUSTED:
        covered = clause.decisive.scope
        cases = "all cases with " if covered.startswith("up to") else ""
        scope = f"it holds for {cases}{covered}, and is not proved beyond that"
        lines = [
            *wrapped(scope, verdict_line("", EXHAUSTED, ": ")),
            *wrapped(clause.text, "  claim "),
        ]
    else:
        lines = wrapped(clause.text, verdict_line("", clause.verdict, ": "))
    if clause.variables:
        lines += wrapped(", ".join(map(str, clause.variables)), "  for ")
    if clause.verdict == EXHAUSTED and clause.widest:
        lines += wrapped(f"The widest sampled case had {clause.widest}.", "  ")
    if trend := clause.shrinking:
        warning = (
            f"It probably fails further out. The slack was still shrinking as {trend.along} grew, "
            f"when the search ended at {shorten(trend.edge, 200)}."
        )
        lines += wrapped(warning, "  ")
    return lines


def _findings(clause: ClauseResult) -> list[str]:
    lines = _headline(clause)
    for found in clause.constants:
        lines += ["", *wrapped(found.claim, "  read as "), *constants.lines(found)]
    if clause.witness:
        lines += ["", *indented(explained(clause.witness))]
    elif clause.undefined:
        case, reason = clause.undefined
        words = f"A term is undefined{f' at {case}' if case.values else ''}: {reason}."
        example = ", such as points(D) >= 2" if clause.needs_more_points else ""
        remedy = f" Exclude such cases with a premise{example}." if case.values else ""
        lines += ["", *wrapped(words + remedy, "  ")]
    elif clause.verdict == VACUOUS:
        lines += ["", "  No case met the premises, so nothing was tested."]
    lines += ["", *evidence_lines(clause.evidence)]
    tightest = clause.tightest
    if tightest and tightest.tightest and not clause.witness:
        case = tightest.tightest
        place = f", at {case}" if case.values else ""
        lines += ["", *wrapped(shorten(comparison(case) + place, 400), "  tightest: ")]
    return lines


def statement_details(result: Result) -> list[str]:
    """Every clause in full. The checklist that follows states the assumptions."""
    name = f"{result.id} ({label(result)})" if label(result) else result.id
    lines = wrapped(f"{name}: {result.summary}", "", "  ")
    for clause in result.clauses:
        surprise = (
            ""
            if clause.as_expected
            else f"expected to {'be refuted' if clause.expected == REFUTED else 'hold'}, but"
        )
        heading = ", ".join(filter(None, [clause.name and f"clause {clause.name}", surprise]))
        lines += ["", f"{heading}:"] if heading else [""]
        lines += _findings(clause)
    return lines


def repair_lines(repairs: Sequence[ClauseResult]) -> list[str]:
    if not repairs:
        return ["no repair was found: no nearby claim survived a short search"]
    lines = ["nearby claims that survived a short search (conjectures):"]
    for repair in repairs:
        lines += wrapped(repair.text, "  ", "      ")
        lines += wrapped(evidence_summary(repair), verdict_line("    ", repair.verdict, ": "))
        lines += assumption_lines(repair.assumptions, 6)
    return lines


def _mutant_lines(id: str, mutants: Sequence[Mutant]) -> list[str]:
    lines, clause = [id], ""
    for mutant in mutants:
        if mutant.clause != clause:
            lines.append(f"  {(clause := mutant.clause)}")
        witness = mutant.result.witness
        words = shorten(f"at {witness}", 300) if witness and witness.values else ""
        if mutant.result.verdict in HOLDING:
            words = f"{mutant.result.verdict}: {evidence_summary(mutant.result)}"
        padding = " " * (14 - len(mutant.standing))
        if mutant.result.verdict in HOLDING:  # then the standing is not a verdict
            lines += wrapped(mutant.change, f"    {mutant.standing}{padding}")
        else:
            lines += wrapped(mutant.change, verdict_line("    ", mutant.standing, padding))
        lines += wrapped(words, " " * 20) if words else []
        if mutant.refutes_original:
            lines += wrapped("The unchanged statement is false in this case too.", " " * 20)
    return lines + assumed(list(dict.fromkeys(a for m in mutants for a in m.result.assumptions)))


def mutation_lines(
    results: Iterable[tuple[Statement, Sequence[Mutant]]], unrefuted: Sequence[str]
) -> list[str]:
    """The mutants of each statement, and then the clauses that have no refuted mutant."""
    lines = [line for s, mutants in results for line in (*_mutant_lines(s.id, mutants), "")]
    if unrefuted:
        return lines + wrapped(f"No mutant was refuted for: {', '.join(unrefuted)}")
    return [*lines, "Every clause that holds has a refuted mutant."]
