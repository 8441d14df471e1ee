"""A statement's proof, typeset, with each step's status and the lemmas that it cites."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from shatterproof.checking.results import Result
from shatterproof.core.terms import COMPARISONS, App, Term
from shatterproof.core.typeset import typeset
from shatterproof.files.text import read_text
from shatterproof.language.statements import Statement
from shatterproof.notation.formulas import Formula, related, row

if TYPE_CHECKING:
    from shatterproof.proofs import LibraryEntry
    from shatterproof.proofs.report import Transcribed

_TYPESET = {"claim": "", "link": "", "given": "given ", "show": "show "}  # each kind's prefix
_LONGEST_FORMULA = 200  # a longer one is shown as the author wrote it


@dataclass(frozen=True)
class Reason:
    """One of the words after `by`."""

    text: str
    lemma: str = ""  # its name in the library, if it has one


@dataclass(frozen=True)
class ProofLine:
    number: int
    status: str  # empty where the line is not a step
    indent: int
    text: str  # all of the line, or what stands before the formula
    formula: Formula | None = None
    reasons: tuple[Reason, ...] = ()

    def __str__(self) -> str:
        by = f"by {', '.join(reason.text for reason in self.reasons)}" if self.reasons else ""
        return "  ".join(filter(None, [f"{self.text}{self.formula or ''}", by]))


def listing(statement: Statement, result: Result) -> list[ProofLine]:
    """The lines of the statement's proof file, which all its clauses share."""
    if statement.proof is None:
        return []
    # The prover is slow to import.
    from shatterproof.checking.proof_texts import WORST_FIRST
    from shatterproof.proofs import transcript

    steps = [step for clause in result.clauses if clause.proof for step in clause.proof.steps]
    read = {each.line.number: each for each in reversed(transcript(statement))}
    text = read_text(statement.proof)
    lines, is_continued = [], False
    for number, written in enumerate(text.rstrip().split("\n"), 1):
        statuses = [step.status for step in steps if step.line == number]
        status, code = min(statuses, key=WORST_FIRST.index, default=""), written.strip()
        plain = ProofLine(number, status, min(len(written) - len(written.lstrip()), 40), code)
        if number in read and read[number].line.written.startswith(" ".join(code.split())):
            lines.append(_step(plain, read[number]))
            rest = read[number].line.written.removeprefix(" ".join(code.split())).strip()
            is_continued = bool(rest)
        elif is_continued and code and rest.startswith(" ".join(code.split())):
            rest = rest.removeprefix(" ".join(code.split())).strip()  # it is part of that step
        else:
            is_continued = False
            lines.append(plain)
    return lines


def _step(plain: ProofLine, step: Transcribed) -> ProofLine:
    line, reasons = step.line, tuple(Reason(*pair) for pair in step.reasons)
    before = re.split(r"\s+[Bb]y\s", line.written)[0]
    formula = _formula(step.claim, step) if line.kind in _TYPESET else None
    if formula is None or len(str(formula)) > _LONGEST_FORMULA:
        return ProofLine(plain.number, plain.status, plain.indent, before, None, reasons)
    label = f"{line.name}: " if line.name else _TYPESET[line.kind]
    return ProofLine(plain.number, plain.status, plain.indent, label, formula, reasons)


def _formula(claim: Term, step: Transcribed) -> Formula | None:
    if step.line.kind != "link":
        return typeset(claim, step.names)
    if isinstance(claim, App) and claim.op in COMPARISONS and not claim.args[0].sort.parts:
        return related(row(), claim.op, typeset(claim.args[1], step.names))
    return None


def cited_in(proofs: Iterable[tuple[Statement, Result]]) -> list[LibraryEntry]:
    """The lemmas that the proofs name, and the axioms that they rest on."""
    from shatterproof.proofs import library_entries

    names = set[str]()
    for statement, result in proofs:
        names.update(r.lemma for line in listing(statement, result) for r in line.reasons)
        names.update(axioms_under(result))
    return [entry for entry in library_entries() if entry.name in names] if names else []


def axioms_under(result: Result) -> list[str]:
    return sorted({name for each in result.clauses if each.proof for name in each.proof.axioms})
