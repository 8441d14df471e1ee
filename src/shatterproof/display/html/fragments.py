"""The pieces of HTML that the report and notebooks share; templates/parts.html lays them out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from heapq import nsmallest
from typing import Any

import jinja2

from shatterproof.display.figures.curves import drawing
from shatterproof.display.grids import MOST_COLUMNS, MOST_ROWS, shattered_set
from shatterproof.display.typeset.cases import typeset_case
from shatterproof.display.typeset.clauses import typeset_clause, typeset_definition
from shatterproof.display.typeset.proofs import axioms_under, cited_in, listing
from shatterproof.display.words import constants
from shatterproof.display.words.verdicts import count, evidence_summary, slack
from shatterproof.display.words.witnesses import without_values
from shatterproof.language.statements import Clause
from shatterproof.notation.formulas import Formula, mark, row
from shatterproof.notation.letters import name, with_math_symbols
from shatterproof.notation.values import value
from shatterproof.values.numbers import approximate
from shatterproof.values.spelling import spell
from shatterproof.values.structures import Class, Dist, Function, Functions
from shatterproof.values.wording import counted


@dataclass(frozen=True)
class Table:
    """A class, function or distribution, with a column for each point. A large one is cut."""

    points: tuple[str, ...]
    rows: tuple[Sequence[Any], ...]
    shattered: tuple[bool, ...]
    is_class: bool
    caption: str


def table(x: Any) -> Table | None:
    if not isinstance(x, Class | Functions | Function | Dist):
        return None
    points, shattered = x.domain.points, shattered_set(x) if isinstance(x, Class) else None
    # The columns of a shattered set are the last to be cut.
    kept = sorted(range(len(points)), key=lambda i: points[i] not in (shattered or ()))
    kept = sorted(kept[:MOST_COLUMNS])
    if isinstance(x, Class):  # the whole 0/1 table of a large class is never made
        members = nsmallest(MOST_ROWS, x, key=len)
        rows = sorted(tuple(int(points[i] in h) for i in kept) for h in members)
    else:
        whole: Any = x.rows[:MOST_ROWS] if isinstance(x, Functions) else [x.rank]
        rows = [tuple(values[i] for i in kept) for values in whole]
    size = len(x) if isinstance(x, Class | Functions) else 1
    notes = [_size_words(x, size)]
    if shattered is not None:
        legend = ", shattered set marked ▲" if shattered else ""
        notes.append(f"VC dimension {len(shattered)}{legend}")
    if size > MOST_ROWS or len(points) > MOST_COLUMNS:
        notes.append(f"{min(size, MOST_ROWS)} × {len(kept)} entries are shown")
    return Table(
        tuple(z if isinstance(z := points[i], str) else spell(z) for i in kept),
        tuple(rows),
        tuple(points[i] in (shattered or ()) for i in kept),
        isinstance(x, Class),
        "; ".join(notes),
    )


def _size_words(x: Any, size: int) -> str:
    one, many = ("hypothesis", "hypotheses") if isinstance(x, Class) else ("function", "functions")
    what = "a distribution" if isinstance(x, Dist) else counted(size, one, many)
    return f"{what} on {counted(len(x.domain), 'point')}"


def sentence(text: str) -> str:
    """Use mathematical symbols, and allow no line break inside a comparison such as "m ≤ 4"."""
    return re.sub(r" ([=≤≥<>]) (?=\S{1,12}(?: |$))", "\N{NBSP}\\1\N{NBSP}", with_math_symbols(text))


def without_variable(clause: Clause, name: str | None) -> Clause:
    """Remove the constant that is being measured, so that it is not listed after "for every"."""
    return replace(clause, variables=tuple(v for v in clause.variables if v.name != name))


def with_comma(formula: Formula) -> Formula:
    return row(formula, mark(","))


@cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("shatterproof.display"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    shown = [
        *(name, sentence, with_comma, listing, table, value, approximate),
        *(typeset_clause, typeset_definition, typeset_case),
        *(axioms_under, cited_in),
        *(evidence_summary, slack, count),
        *(constants.headline, constants.findings, drawing, without_variable, without_values),
    ]
    environment.filters |= {function.__name__: function for function in shown}
    environment.tests["drawable"] = lambda x: isinstance(x, Class) and len(x.domain) > 1
    return environment
