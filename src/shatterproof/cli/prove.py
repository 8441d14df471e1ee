"""`shatterproof prove`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from shatterproof.cli.options import Json, finish, show, show_json, status_of
from shatterproof.values.errors import InputError

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from shatterproof.proofs import ProofReport


def prove(
    file: Annotated[Path, typer.Argument(help="A proof: a script, or a .tex or .md file.")],
    theorems: Annotated[
        list[str] | None,
        typer.Option("--theorems", metavar="FILE", help="Your own theorems, to prove or to cite."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Check a proof, line by line."""
    from shatterproof.checking import proof_texts

    reports = _reports(file, theorems or [])
    worst = proof_texts.worst(reports.values())
    if as_json:
        axioms = sorted({name for report in reports.values() for name in report.axioms})
        clauses = [{"name": name, **_record(report)} for name, report in reports.items()]
        show_json({**_record(worst), "axioms": axioms, "clauses": clauses})
    else:
        show(_lines(reports))
    finish(status_of(worst.verdict))


def _reports(file: Path, theorems: Sequence[str]) -> Mapping[str, ProofReport]:
    """The report on each clause."""
    from shatterproof.checking.proof_texts import UnknownTheorem, check_text
    from shatterproof.cli.selection import Selection, select
    from shatterproof.files.text import read_text
    from shatterproof.proofs import ProofError

    text = read_text(file)
    own = select(theorems) if theorems else Selection([], [])
    try:
        return check_text(text, own.library, own.statements, file.name)
    except UnknownTheorem as error:
        advice = "" if error.suggestion else "; name your own theorem file with --theorems"
        raise InputError(f"{file}: {error}{advice}") from None
    except ProofError as error:
        raise InputError(f"{file}, {error}") from None


def _record(report: ProofReport) -> dict[str, Any]:
    from shatterproof.display import json

    variables = next((step.variables for step in report.steps if step.witness), ())
    return {
        "verdict": report.verdict,
        "line": report.line,
        "reason": report.reason,
        "witness": json.case(report.witness, variables),
        "assumes": list(report.assumes),
        "axioms": list(report.axioms),
        "steps": [
            {"line": s.line, "text": s.text, "status": s.status, "reason": s.reason}
            for s in report.steps
        ],
        "clock": report.clock,
    }


def _lines(reports: Mapping[str, ProofReport]) -> list[str]:
    """Every step with its status, and then the verdict on each clause."""
    from shatterproof.display.terminal.layout import indented, wrapped
    from shatterproof.display.terminal.witnesses import explained

    steps = {(s.line, s.text): s for report in reports.values() for s in report.steps}
    lines = []
    for goal in (report.goal for report in reports.values() if report.goal):
        lines += [*wrapped(goal.text(), "goal: "), *wrapped(goal.declarations, "  for "), ""]
    for step in sorted(steps.values(), key=lambda step: step.line):
        lines += wrapped(step.text, f"  {step.line:<4}{step.status:<12}")
        if step.plain:
            lines += wrapped(step.plain, f"{'':18}read as ")
        if step.status == "unread":
            lines += wrapped(step.reason.partition("\n")[0], f"{'':18}")
    for name, report in reports.items():
        where = f" at line {report.line}" if report.line else ""
        heading = f"{report.verdict}{where}" + f' (clause "{name}")' * bool(name)
        reason = report.reason.replace(f" at {report.witness}", " at these values")
        lines += ["", *wrapped(reason, heading + ": " * bool(reason), "  ")]
        if report.witness:
            lines += indented(explained(report.witness))
        if report.clock:
            lines.append("  a clock stopped some of the work, so another run may differ")
    return lines
