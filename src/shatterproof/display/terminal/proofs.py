"""A checked proof, line by line."""

from collections.abc import Mapping

from shatterproof.display.terminal.layout import indented, verdict_line, wrapped
from shatterproof.display.terminal.witnesses import explained
from shatterproof.display.words.witnesses import without_values
from shatterproof.proofs.report import UNREAD, ProofReport

_MARGIN = " " * 18  # under the text of a step


def proof_lines(reports: Mapping[str, ProofReport]) -> list[str]:
    """Every step with its status, and then the verdict on each clause."""
    steps = {(s.line, s.text): s for report in reports.values() for s in report.steps}
    lines = []
    for goal in (report.goal for report in reports.values() if report.goal):
        lines += [*wrapped(goal.text(), "goal: "), *wrapped(goal.declarations, "  for "), ""]
    for step in sorted(steps.values(), key=lambda step: step.line):
        padding = " " * (12 - len(step.status))
        lines += wrapped(step.text, verdict_line(f"  {step.line:<4}", step.status, padding))
        if step.plain:
            lines += wrapped(step.plain, f"{_MARGIN}read as ")
        if step.status == UNREAD:
            lines += wrapped(step.reason.partition("\n")[0], _MARGIN)
    for name, report in reports.items():
        lines += ["", *_verdict(name, report)]
    return lines


def _verdict(name: str, report: ProofReport) -> list[str]:
    place = f" at line {report.line}" if report.line else ""
    clause = f' (clause "{name}")' if name else ""
    colon = ": " if report.reason else ""
    heading = verdict_line("", report.verdict, place + clause + colon)
    lines = wrapped(without_values(report.reason, report.witness), heading, "  ")
    if report.witness:
        lines += indented(explained(report.witness))
    if report.clock:
        lines.append("  a time limit was reached, so another run may give a different result")
    return lines
