"""Check a proof, as `shatterproof prove` does, and say what to show beside each line."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from shatterproof import proofs
from shatterproof.checking import proof_texts, user_claims
from shatterproof.language.statements import Clause
from shatterproof.proofs import ProofReport
from shatterproof.site.rendering import fragment
from shatterproof.site.worker.course import Course
from shatterproof.values.errors import InputError


def prove(course: Course, text: str) -> dict[str, Any]:
    return shown(proof_texts.check_text(text, course.library, course.statements))


def shown(reports: Mapping[str, ProofReport]) -> dict[str, Any]:
    """`reports` are by the name of their clause."""
    worst = proof_texts.worst(reports.values())
    return {
        "verdict": worst.verdict,
        "line": worst.line,
        "html": fragment("proof_reports", reports),
        "lines": line_marks(reports.values()),
    }


def line_marks(reports: Iterable[ProofReport]) -> list[dict[str, Any]]:
    """A line with several steps shows the first that is not proved."""
    by_line: dict[int, proofs.Step] = {}
    for step in (step for report in reports for step in report.steps):
        if step.line not in by_line or by_line[step.line].status == "proved":
            by_line[step.line] = step
    return [
        {
            "line": line,
            "status": step.status,
            "html": fragment("step", step, _failing(step)).strip(),
        }
        for line, step in sorted(by_line.items())
    ]


def _failing(step: proofs.Step) -> Clause | None:
    """The comparison that a witness makes false, read again so that its sides can be typeset."""
    if step.witness and step.witness.sides:
        left, right = (side.formula for side in step.witness.sides)
        with suppress(InputError):  # then the sides are shown as text
            declared = ", ".join(map(str, step.variables)) or None
            return user_claims.claim(
                f"({left}) {step.witness.relation} ({right})", declared
            ).clauses[0]
    return None
