"""`shatterproof prove`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from shatterproof.cli.options import Json, finish, show, show_json, status_of
from shatterproof.values.errors import InputError

if TYPE_CHECKING:
    from collections.abc import Mapping

    from shatterproof.proofs import ProofReport

_WORST_FIRST = ("refuted", "unjustified", "vacuous", "proved")
_MOST_BYTES = 1_000_000  # far more than a proof may have, so that the checker states the limit


def prove(
    file: Annotated[Path, typer.Argument(help="A proof, as described in docs/proofs.md.")],
    as_json: Json = False,
) -> None:
    """Check a proof, line by line."""
    reports = _reports(file)
    worst = min(reports.values(), key=lambda r: (_WORST_FIRST.index(r.verdict), r.line or 0))
    if as_json:
        assumes = sorted({name for report in reports.values() for name in report.assumes})
        clauses = [{"name": name, **_record(report)} for name, report in reports.items()]
        show_json({**_record(worst), "assumes": assumes, "clauses": clauses})
    else:
        show(_lines(reports))
    finish(status_of(worst.verdict))


def _reports(file: Path) -> Mapping[str, ProofReport]:
    from shatterproof.language.source import suggest
    from shatterproof.proofs import ProofError, check_proof, check_proof_of, theorem_named_in
    from shatterproof.theorems import collection

    if not file.is_file():
        raise InputError(f"there is no file {file}")
    with file.open("rb") as stream:
        data = stream.read(_MOST_BYTES)
    try:
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8")
    except UnicodeError:
        raise InputError(f"{file} is not UTF-8 text") from None
    library = {statement.id: statement for statement in collection()}
    try:
        id = theorem_named_in(text)
        if id is None:
            return {"": check_proof(text, library=library)}
        if id not in library:
            raise InputError(f"{file}: there is no theorem {id[:60]}{suggest(id, library)}")
        return check_proof_of(library[id], text, library)
    except ProofError as error:
        raise InputError(f"{file}, {error}") from None


def _record(report: ProofReport) -> dict[str, Any]:
    from shatterproof.display import records

    variables = next((step.variables for step in report.steps if step.witness), ())
    return {
        "verdict": report.verdict,
        "line": report.line,
        "reason": report.reason,
        "witness": records.case(report.witness, variables),
        "assumes": list(report.assumes),
        "steps": [
            {"line": s.line, "text": s.text, "status": s.status, "reason": s.reason}
            for s in report.steps
        ],
        "clock": report.clock,
    }


def _lines(reports: Mapping[str, ProofReport]) -> list[str]:
    """Every step with its status, and then the verdict on each clause."""
    from shatterproof.display.terminal import indented, wrapped
    from shatterproof.display.witnesses import explained

    steps = {(s.line, s.text): s for report in reports.values() for s in report.steps}
    lines = []
    for step in sorted(steps.values(), key=lambda step: step.line):
        lines += wrapped(step.text, f"  {step.line:<4}{step.status:<12}")
    for name, report in reports.items():
        where = f" at line {report.line}" if report.line else ""
        heading = f"{report.verdict}{where}" + f' (clause "{name}")' * bool(name)
        lines += ["", *wrapped(report.reason, heading + ": " * bool(report.reason), "  ")]
        if report.witness:
            lines += indented(explained(report.witness))
        if report.assumes:
            lines += wrapped(", ".join(report.assumes), "  assumes ")
        if report.clock:
            lines.append("  a clock stopped some of the work, so another run may differ")
    return lines
