"""Formulas in which each defined symbol links to its definition."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from markupsafe import Markup, escape

from shatterproof.core.definitions import Definition
from shatterproof.core.terms import Call, Term
from shatterproof.core.typeset import Setter
from shatterproof.display.typeset.clauses import Claim, abbreviations, typeset_clause
from shatterproof.language.statements import Clause
from shatterproof.notation.formulas import Formula, infix, joined
from shatterproof.notation.letters import name
from shatterproof.sorts import BOOL

# A subterm's symbols are marked as taken, so those that are left belong to the call around it.
_TAKEN = " data-taken"
_FREE = re.compile(r"<(mi|mo|mtext)\b(?![^>]* data-)")


@dataclass
class Links:
    """The definitions that have been linked to, each with the id of its place on the page."""

    anchors: dict[Definition, str] = field(default_factory=dict)
    used: dict[Definition, str] = field(default_factory=dict)  # since the caller last emptied it

    def anchor(self, definition: Definition) -> str:
        if definition not in self.anchors:
            namesakes = sum(other.name == definition.name for other in self.anchors)
            suffix = f"-{namesakes + 1}" if namesakes else ""
            self.anchors[definition] = f"lecture/definition/{definition.name}{suffix}"
        return self.used.setdefault(definition, self.anchors[definition])

    def claim(self, clause: Clause) -> Claim:
        names, plain = abbreviations(clause), typeset_clause(clause)
        where = [
            self._defined(name(text), term, {t: n for t, n in names.items() if t != term})
            for term, text in names.items()
        ]
        return replace(
            plain,
            premises=tuple(self._typeset(premise, names) for premise in clause.premises),
            conclusion=self._typeset(clause.conclusion, names),
            where=(*where, *plain.where[len(where) :]),
        )

    def definition(self, definition: Definition) -> Formula:
        head = definition.noted(*map(name, definition.names))
        return head if definition.body is None else self._defined(head, definition.body, {})

    def _defined(self, head: Formula, body: Term, names: Mapping[Term, str]) -> Formula:
        sign = infix("⇔" if body.sort == BOOL else "=")
        return joined([head, self._typeset(body, names)], sign, breaking=True)

    def _typeset(self, term: Term, names: Mapping[Term, str]) -> Formula:
        formula = _LinkingSetter(names, self)(term)
        pieces = (Markup(str(piece).replace(_TAKEN, "")) for piece in formula.pieces)
        return replace(formula, pieces=tuple(pieces))


class _LinkingSetter(Setter):
    def __init__(self, names: Mapping[Term, str], links: Links) -> None:
        super().__init__(names)
        self.links = links

    def binding(self, bound: Collection[str]) -> Setter:
        return _LinkingSetter(super().binding(bound).names, self.links)

    def __call__(self, term: Term) -> Formula:
        formula, link, kind = super().__call__(term), "", ""
        if isinstance(term, Call) and term not in self.names and _is_listed(term.definition):
            link = f' data-link="{escape(self.links.anchor(term.definition))}"'
            free = {found for piece in formula.pieces for found in _FREE.findall(piece)}
            kind = next((kind for kind in ("mi", "mtext") if kind in free), "mo")

        def marked(symbol: re.Match[str]) -> str:
            return symbol[0] + (link if symbol[1] == kind else _TAKEN)

        pieces = (Markup(_FREE.sub(marked, str(piece))) for piece in formula.pieces)
        return replace(formula, pieces=tuple(pieces))


def _is_listed(definition: Definition) -> bool:
    return not (definition.implicit or definition.is_familiar)
