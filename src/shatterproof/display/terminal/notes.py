"""The verdicts on a set of lecture notes, as messages that an editor can follow."""

from shatterproof.checking.notes import CheckedStep
from shatterproof.core.render import render
from shatterproof.display.terminal.layout import indented, verdict_line, wrapped
from shatterproof.display.terminal.witnesses import explained
from shatterproof.display.words.verdicts import evidence_summary
from shatterproof.engines.evidence import REFUTED
from shatterproof.values.wording import shorten

_HOW_TO_ADD_A_CONDITION = "A comment such as `% given m >= 1` adds one. As it stands, it fails at:"


def messages(checked: CheckedStep) -> list[str]:
    """The first line is FILE:LINE: and the verdict. The others are indented."""
    result, step = checked.result, checked.step
    place = f"{step.place}: "
    if result is None:
        first = verdict_line(place, checked.verdict, f": {checked.reason}")
        return [first, f"    {shorten(step.text, 90)}"]
    assert checked.clause
    lines: list[str] = [
        verdict_line(place, checked.verdict, f": {render(checked.clause.conclusion)}")
    ]
    if result.variables:
        lines += wrapped(", ".join(map(str, result.variables)), "    for ")
    if premises := checked.clause.premises:
        lines += wrapped(", ".join(map(render, premises)), "    given ")
    if checked.reason:
        lines += wrapped(checked.reason, "    ")
    if result.witness and checked.verdict != REFUTED:
        lines += wrapped(_HOW_TO_ADD_A_CONDITION, "    ")
    if result.witness:
        return lines + indented(explained(result.witness), 4)
    return lines + wrapped(evidence_summary(result), "    ")
