"""The comments in which an author settles what the text leaves open, such as `% given m >= 1`."""

import re

from shatterproof.documents.conditions import Condition, ConditionKind, defined_by
from shatterproof.documents.formulas import FormulaText, letters_in
from shatterproof.documents.macros import Comment
from shatterproof.sorts import CONSTRUCTORS, RANGES
from shatterproof.syntax.conventions import Conventions
from shatterproof.syntax.reader import plain_name

_DECLARATION = re.compile(r"([^:]+):\s*((\w+)(?:\[.*?\](?=\s*(?:,\s*\S+\s*[,:]|$)))?)\s*,?")


def is_skip(comment: Comment) -> bool:
    return comment.text.lower() == "unchecked"


def conventions_after(comment: Comment, conventions: Conventions) -> Conventions:
    word, _, rest = comment.text.partition(" ")
    is_directive = word in ("convention", "conventions") and "=" in rest
    return conventions.updated(rest) if is_directive else conventions


def conditions_in_comment(comment: Comment) -> list[Condition]:
    """The conditions that a comment states. Prose such as "given that we ..." states none."""
    word, _, rest = comment.text.partition(" ")
    formula = FormulaText(rest.strip("$ "), comment.offset)
    is_prose = re.search(r"[a-z]{2,} [a-z]{4,}|[a-z]{4,} [a-z]{2,}", rest)

    def settled(kind: ConditionKind, text: str, names: list[str], *parameters: str) -> Condition:
        letters = letters_in(" ".join(names) if kind is ConditionKind.SORT else formula.text)
        return Condition(
            kind, text, comment.offset, tuple(names), letters, parameters, is_settled=True
        )

    if word == "for":
        return [
            settled(ConditionKind.SORT, found[2], [name])
            for found in _DECLARATION.finditer(rest)
            if found[3] in (*RANGES, *CONSTRUCTORS)
            for name in map(plain_name, found[1].split(","))
            if name.isidentifier()
        ]
    if word == "given" and formula.signs and not is_prose:
        return [
            settled(ConditionKind.PREMISE, formula.text, list(map(plain_name, formula.subjects)))
        ]
    if word == "let" and formula.signs in (["=="], [":="]) and (names := defined_by(formula)):
        return [settled(ConditionKind.DEFINITION, formula.sides[-1], names[:1], *names[1:])]
    return []
