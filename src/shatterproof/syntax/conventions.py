"""Notation that has two readings, and the conventions that choose between them."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from shatterproof.syntax.source import LanguageError
from shatterproof.values.errors import InputError

T = TypeVar("T")

# For each topic, the readings that are tried while no convention settles it.
TOPICS = {
    "log": ("e", "2"),  # the base of a bare log
    "division": ("wide", "narrow"),  # 1/2m is 1/(2m), or (1/2)m
    "argument": ("wide", "narrow"),  # ln 2m is ln(2m), or ln(2)m
    "exponent": ("wide", "narrow"),  # e^2x is e^(2x), or (e^2)x
    "subset": ("inclusive", "strict"),  # whether A ⊂ A
}
_ALLOWED = TOPICS | {"log": ("e", "2", "10")}


@dataclass(frozen=True)
class Conventions:
    """How a document or an assignment wants each topic read. None leaves a topic open."""

    latex: bool = False  # the text is LaTeX, even if it has no backslash
    log: str | None = None
    division: str | None = None
    argument: str | None = None
    exponent: str | None = None
    subset: str | None = None

    def settle(self, topic: str, option: str) -> Conventions:
        if topic not in TOPICS:
            raise InputError(
                f"there is no convention for {topic[:40]}; the topics are {', '.join(TOPICS)}"
            )
        if option not in _ALLOWED[topic]:
            raise InputError(f"the convention for {topic} is one of {', '.join(_ALLOWED[topic])}")
        change: dict[str, Any] = {topic: option}
        return replace(self, **change)

    def updated(self, text: str) -> Conventions:
        """These conventions, and those of a text such as "log=2, division=wide"."""
        conventions = self
        for part in filter(str.strip, re.split("[,;]", text.lower())):
            topic, equals, option = part.partition("=")
            if not equals:
                raise InputError("write a convention as TOPIC=OPTION, as in log=2")
            conventions = conventions.settle(topic.strip(), option.strip())
        return conventions

    def completed(self) -> Conventions:
        """Give every open topic a default. Use this where the choice cannot affect the result."""
        conventions = self
        for topic, options in TOPICS.items():
            conventions = conventions.settle(topic, getattr(self, topic) or options[0])
        return conventions

    def __str__(self) -> str:
        settled = [topic for topic in TOPICS if getattr(self, topic)]
        return ", ".join(f"{topic}={getattr(self, topic)}" for topic in settled)


NO_CONVENTIONS = Conventions()


class Ambiguous(LanguageError):
    """A text has two readings, and no convention chooses one. The message names both."""

    topic = ""
    alternatives = ""  # the message without its advice

    @classmethod
    def between(cls, readings: Sequence[str], topic: str, text: str, offset: int) -> Ambiguous:
        alternatives = f"this can be read as {' or as '.join(readings)}"
        question = cls(f"{alternatives}; write the one that you mean", text, offset)
        question.topic, question.alternatives = topic, alternatives
        return question


@dataclass(frozen=True)
class Readings(Generic[T]):
    """The result of some work under each reading, and the question to ask if they differ."""

    results: list[tuple[Conventions, T]]
    question: Ambiguous | None

    def agreed(self, key: Callable[[T], object]) -> T:
        """The first result, if all have the same key. Otherwise the question is raised."""
        first, *others = (result for _, result in self.results)
        if self.question and any(key(other) != key(first) for other in others):
            raise self.question
        return first


def under_each_reading(
    work: Callable[[Conventions], T], conventions: Conventions = NO_CONVENTIONS
) -> Readings[T]:
    """Do the work once for each way to settle the topics that it meets.

    A topic is settled in one way throughout, so two bare logs always have the same base.
    """
    try:
        return Readings([(conventions, work(conventions))], None)
    except Ambiguous as question:
        if getattr(conventions, question.topic):
            raise  # from a text that the work reads under conventions of its own
        results = []
        for option in TOPICS[question.topic]:
            results += under_each_reading(work, conventions.settle(question.topic, option)).results
        return Readings(results, question)
