"""The whole checklist. The table and the totals come last, so that they stay on the screen."""

from collections.abc import Sequence
from dataclasses import dataclass

from shatterproof.checking.results import Result
from shatterproof.display.terminal.layout import WIDTH
from shatterproof.display.terminal.verdicts import (
    HEADER,
    assumption_lines,
    finding,
    rows,
    tightness,
)
from shatterproof.display.words.totals import Totals, counted_as
from shatterproof.engines.evidence import EXHAUSTED


@dataclass(frozen=True)
class Contribution:
    """One statement's lines in each section. They are only text, which pytest-xdist can send."""

    finding: list[str]
    tightness: list[str]
    assumptions: dict[str, list[str]]  # by name, since several statements may share one
    rows: list[str]
    counted_as: list[str]


def contribution(result: Result) -> Contribution:
    return Contribution(
        finding(result),
        tightness(result),
        {a.name: assumption_lines([a]) for a in result.assumptions},
        rows(result),
        counted_as(result),
    )


def checklist(parts: Sequence[Contribution]) -> list[str]:
    assumptions = {name: lines for part in parts for name, lines in part.assumptions.items()}
    sections = {
        "Errata": [line for part in parts if part.finding for line in ("", *part.finding)][1:],
        "How tight the sample bounds are": [line for part in parts for line in part.tightness],
        "Assumptions": [line for lines in assumptions.values() for line in lines],
    }
    lines = []
    for heading, body in sections.items():
        if body:
            lines += [heading, "", *body, ""]
    lines += [HEADER, "-" * WIDTH, *(row for p in parts for row in p.rows), ""]
    totals = Totals(part.counted_as for part in parts)
    if EXHAUSTED in totals.verdicts:
        lines.append("An exhausted statement holds within its scope, and is not proved outside it.")
    if totals.corrections:
        lines.append(totals.corrections)
    return [*lines, str(totals)]
