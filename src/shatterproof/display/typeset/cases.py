"""A witness or a tightest case as formulas: its values, and the value of each side."""

from dataclasses import dataclass
from typing import Any

from shatterproof.core.render import render
from shatterproof.core.terms import walk
from shatterproof.core.typeset import typeset
from shatterproof.display.typeset.clauses import abbreviations
from shatterproof.engines.evidence import Side, Witness
from shatterproof.language.statements import Clause
from shatterproof.notation.formulas import BREAK, Formula, prose, related, row
from shatterproof.notation.letters import name
from shatterproof.notation.values import number, value
from shatterproof.shapes.names import name_of
from shatterproof.values.spelling import spell_briefly
from shatterproof.values.structures import Structure


@dataclass(frozen=True)
class TypesetCase:
    values: tuple[Formula, ...]
    sides: tuple[Formula, ...]  # as in "VC(H) = 2"; a side that is a bare value is left out
    comparison: Formula | None  # the two values, if they are numbers, around the claimed relation


def typeset_case(case: Witness, clause: Clause | None) -> TypesetCase:
    """Without the clause, the sides are shown as they were typed."""
    terms = {render(t): t for whole in clause.terms for t in walk(whole)} if clause else {}
    names = abbreviations(clause) if clause else {}

    def worked(side: Side) -> Formula | None:
        term = terms.get(side.formula)
        left = typeset(term, names) if term else prose(side.text)
        if left.text == value(side.value).text or side.text in case.values:
            return None
        return _equation(left, side.value)

    values = tuple(_named(x, y) for x, y in case.values.items())
    sides = tuple(filter(None, map(worked, (*case.sides, *case.quantities))))
    comparison = None
    if case.sides and not any(
        isinstance(s.value, bool | frozenset | Structure) for s in case.sides
    ):
        left, right = (side.value for side in case.sides)
        comparison = related(
            _decimal(left) or value(left), case.relation, _decimal(right) or value(right)
        )
        if _decimal(left) or _decimal(right):
            comparison = row(comparison, BREAK, prose(" (rounded)"))
    return TypesetCase(values, sides, comparison)


def _named(variable: str, x: Any) -> Formula:
    """A large value is shown as the expression that builds it, such as uniform(400)."""
    if text := name_of(x):
        return related(name(variable), "==", prose(text))
    return _equation(name(variable), x)


def _decimal(x: Any) -> Formula | None:
    """A rounded decimal, if the number is too long to show exactly."""
    text = spell_briefly(x)
    return number(text[1:]) if text.startswith("≈") else None


def _equation(left: Formula, x: Any) -> Formula:
    if rounded := _decimal(x):
        return related(left, "≈", rounded)
    return related(left, "is" if isinstance(x, bool) else "==", value(x))
