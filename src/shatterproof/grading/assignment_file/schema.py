"""The type of each key in an assignment file.

A decimal in the file is read as its text, so that it stays exact. Keys are optional here, because
a handout has the same form without the solutions. `Settings` reports a key that is needed and
missing.
"""

from collections.abc import Mapping
from typing import Any

import voluptuous as v

from shatterproof.syntax.source import suggest

Validator = Any  # whatever voluptuous takes as a schema


def table(keys: Mapping[str, Validator], *, is_open: bool = False) -> Validator:
    """A table with these keys. Unless it is open, any other key is an error."""

    def refuse(key: str) -> None:
        advice = suggest(key, keys) or f"; the keys are {', '.join(sorted(keys))}"
        raise v.Invalid(f"there is no such key{advice}")

    others = {str: object} if is_open else {refuse: object}
    return v.Schema(v.All(v.Msg(dict, "give a table"), {**keys, **others}))


def table_of(values: Validator) -> Validator:
    """A table whose keys are names that the author chooses."""
    return v.All(v.Msg(dict, "give a table"), {str: values})


def tables(keys: Mapping[str, Validator], *, is_open: bool = False) -> Validator:
    return v.All(v.Msg(list, "give a list of tables"), [table(keys, is_open=is_open)])


def whole(low: int, high: int) -> Validator:
    return v.All(int, v.Range(low, high), msg=f"give a whole number from {low:,} to {high:,}")


def _decimal(sign: str, message: str) -> Validator:
    digits = v.Match(rf"{sign}(\d{{1,7}}(\.\d{{0,10}})?|\.\d{{1,11}})\Z")
    return v.All(v.Coerce(str), digits, msg=message)


# A bare number or truth value stands for the expression that spells it.
TEXT = v.Any(str, int, msg="give a text in quotes")
TEXTS = v.Any(str, int, [TEXT], msg="give a text in quotes, or a list of them")
FLAG = v.Msg(bool, "give true or false")
AMOUNT = _decimal("", "give a number that is not negative, such as 2 or 1.5")
_STEPS = whole(1000, 10**10)


def text_or(if_table: Validator) -> Validator:
    """A text, or a table. The value's own type decides which of the two an error is about."""
    for_table, for_text = v.Schema(if_table), v.Schema(TEXT)
    return lambda value: (for_table if isinstance(value, dict) else for_text)(value)


FILE = table({"file": TEXT})
_NAMED_VALUE = table(
    dict.fromkeys(("file", "kind", "layout", "point", "parameters", "member"), TEXT)
    | {"one_of": TEXTS, "some_of": TEXTS, "count": whole(1, 10**6)}
)
_LET = table_of(text_or(_NAMED_VALUE))
_RUBRIC = tables({"text": TEXT, "marks": _decimal("[-+]?", "give a number, such as 2 or -0.5")})

# What must be right before a variant is drawn, and its values are put in for {{name}}.
_BEFORE_DRAWING = {
    **dict.fromkeys(("id", "kind", "title", "text", "conventions"), TEXT),
    "steps": _STEPS,
    "let": _LET,
}
OUTLINE = table(_BEFORE_DRAWING | {"part": tables(_BEFORE_DRAWING, is_open=True)}, is_open=True)

ASSIGNMENT = table(
    {
        **dict.fromkeys(("title", "introduction", "secret", "conventions"), TEXT),
        "version": whole(1, 10**6),
        "steps": _STEPS,
        "question": tables({}, is_open=True),
        "figures": table_of(str),
        "late": table(
            {
                **dict.fromkeys(("flat", "per_day", "most"), AMOUNT),
                "due": v.Msg(str, "give a time such as 2026-10-05T23:59:00-07:00"),
                "grace_minutes": whole(0, 100_000),
                "of": v.In(("possible", "earned"), msg='give "possible" or "earned"'),
            }
        ),
    }
)

# The keys of a question that do not take one text. Each kind says which keys it has.
QUESTION_KEYS: Mapping[str, Validator] = {
    **dict.fromkeys(("marks", "factor", "marks_if_loose", "marks_without_counterexample"), AMOUNT),
    **dict.fromkeys(("public", "whole", "lower", "numpy", "several", "partial"), FLAG),
    **dict.fromkeys(("allow", "given", "valid", "lemmas", "arguments", "options"), TEXTS),
    **dict.fromkeys(("large", "small", "labels"), TEXTS),
    **dict.fromkeys(("over", "against"), table_of(TEXTS)),
    **dict.fromkeys(("cases", "public_cases"), whole(0, 2000)),
    "steps": _STEPS,
    "seconds": whole(1, 600),
    "megabytes": whole(64, 65_536),
    "points": whole(1, 16),
    "up_to": whole(1, 10),
    "rubric": _RUBRIC,
    "prose": table({"text": TEXT, "marks": AMOUNT, "solution": TEXT, "rubric": _RUBRIC}),
    "mistakes": tables({"answer": TEXTS, "reason": TEXT, "marks": AMOUNT}),
    "milestones": tables({"claim": TEXTS, "marks": AMOUNT}),
    "property": tables({"name": TEXT, "says": TEXT, "marks": AMOUNT, "check": TEXTS}),
    "witness": table(
        dict.fromkeys(("name", "sort", "solution", "among"), TEXT)
        | {"marks": AMOUNT, "marks_if_lower": AMOUNT, "check": TEXTS}
    ),
}
