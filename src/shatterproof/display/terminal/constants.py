"""A measured constant and its trend, as lines of text."""

from shatterproof.display.terminal.layout import wrapped
from shatterproof.display.words.constants import findings, headline
from shatterproof.engines.evidence import BestConstant


def lines(found: BestConstant) -> list[str]:
    rows = [line for label, text in findings(found) for line in wrapped(text, f"  {label:13}")]
    return [*wrapped(headline(found), "  "), *rows]


def details(found: BestConstant) -> list[str]:
    others = ", ".join(str(v) for v in found.variables if v.name != found.name)
    declared = wrapped(others, "  for ") if others else []
    return [*wrapped(found.claim, "claim: "), *declared, "", *lines(found)]
