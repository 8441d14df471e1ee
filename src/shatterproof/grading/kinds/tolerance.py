"""How near a number must be: exactly equal, within a distance, or within a percentage."""

from typing import Any

from shatterproof.grading.kinds.question import Question
from shatterproof.values import numbers

WITHIN = "within"


def is_near(question: Question, value: Any, target: Any) -> bool:
    settings = question.settings
    if WITHIN not in settings or any(isinstance(x, numbers.Infinity) for x in (value, target)):
        return numbers.compare(value, target) == 0
    text = settings.text(WITHIN).strip()
    with settings.naming_key(WITHIN):
        allowed = question.context.value(question.context.term(text.removesuffix("%")))
    if text.endswith("%"):
        allowed = numbers.divide(numbers.multiply(allowed, numbers.absolute(target)), 100)
    return numbers.compare(numbers.absolute(numbers.subtract(value, target)), allowed) <= 0
