"""Multiple choice, several-of, and a statement in words that is true or false."""

import re
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from string import ascii_lowercase
from typing import ClassVar

from shatterproof.grading.answers import Answer
from shatterproof.grading.assignment_file import schema
from shatterproof.grading.assignment_file.settings import Settings
from shatterproof.grading.isolation.sandbox import Sandbox
from shatterproof.grading.kinds.question import Part, Question
from shatterproof.grading.marks import NONE, Unreadable, Wrong, shorten

_NOTHING = ("none", "noneofthem", "{}", "[]", "∅")
_FONT = re.compile(r"\\(?:text|math)[a-z]*|\\boxed")
_BETWEEN = re.compile(r"\b(?:and|options?)\b|[][(){}\\,;&*\"'.\s]+")


def _squeezed(text: str) -> str:
    return re.sub(r"[\s$`]+", "", text).rstrip(".").casefold()


class Choice(Question):
    SHOWN: ClassVar[tuple[str, ...]] = ("name", "options", "several", "partial")
    PRIVATE: ClassVar[tuple[str, ...]] = ("solution", "mistakes")
    KEY: ClassVar[str] = "solution"  # under which the author names the right options
    TYPES: ClassVar[Mapping[str, schema.Validator]] = {"solution": schema.TEXTS}
    IS_MATHEMATICS = False

    @property
    def names(self) -> Sequence[str]:
        return [self.settings.text("name", "answer")]

    @cached_property
    def options(self) -> dict[str, str]:
        texts = self.settings.texts("options", None)
        if not 2 <= len(texts) <= len(ascii_lowercase):
            raise self.settings.error("options", f"give from 2 to {len(ascii_lowercase)} of them")
        return dict(zip(ascii_lowercase, map(str.strip, texts), strict=False))

    @cached_property
    def several(self) -> bool:
        return self.settings.flag("several", False)

    @property
    def rules(self) -> list[str]:
        name = self.names[0]
        if not self.several:
            return [f"`{name}` is the letter of one option."]
        share = "Each right letter earns a share of the marks, and each wrong one takes one away."
        return [
            f"`{name}` lists the letters of all the options that apply, with commas, or is `none`.",
            share if self.settings.flag("partial", False) else "Only the whole list earns marks.",
        ]

    def picked(self, text: str) -> frozenset[str]:
        """The options that a text names, by their letters or by the words of one of them."""
        bare = _FONT.sub("", text)
        words = _BETWEEN.sub(" ", bare.lower()).split()
        if self.several and len(words) == 1 and [*words[0]] == sorted(set(words[0])):
            words = [*words[0]]  # letters in order with nothing between them, as in "abd"
        readings = {
            frozenset([letter])
            for letter, option in self.options.items()
            if _squeezed(text) in map(_squeezed, self._spellings(letter, option))
        }
        if words and set(words) <= set(self.options):
            readings.add(frozenset(words))
        elif self.several and not readings and _squeezed(bare) in _NOTHING:
            readings.add(frozenset())
        if len(readings) != 1:
            raise Unreadable(f"name options by their letters, from a to {[*self.options][-1]}")
        return readings.pop()

    @staticmethod
    def _spellings(letter: str, option: str) -> list[str]:
        """An option that is itself one letter, such as $N$, is named only by its own letter."""
        marked = [f"{start}{option}" for start in (f"({letter})", f"{letter})", f"{letter}.")]
        return marked if re.fullmatch(r"[a-z]", _squeezed(option)) else [option, *marked]

    def _authors(self, settings: Settings, key: str) -> frozenset[str]:
        text = ", ".join(settings.texts(key, None))
        try:
            return self.picked(text or "none")
        except Unreadable as error:
            raise settings.error(key, str(error)) from None

    @cached_property
    def truth(self) -> frozenset[str]:
        """If only one option may be chosen, any of these is right."""
        return self._authors(self.settings, self.KEY)

    def chosen(self, answer: Answer) -> frozenset[str]:
        chosen = self.picked(self.typed(answer, self.names[0]))
        if len(chosen) > 1 and not self.several:
            raise Unreadable("more than one option is named, and one is asked for")
        return chosen

    def spelled(self, chosen: frozenset[str]) -> str:
        return ", ".join(sorted(chosen)) or "none"

    def _quoted(self, chosen: frozenset[str]) -> str:
        texts = (f"({x}) {shorten(' '.join(self.options[x].split()))}" for x in sorted(chosen))
        return ("; " if self.several else " or ").join(texts) or "none"

    def _check(self, answer: Answer) -> str:
        truth, chosen = self.truth, self.chosen(answer)
        if chosen == truth or (chosen <= truth and not self.several):
            return f"it is {self._quoted(chosen)}"
        reason = f"you chose {self.spelled(chosen)}, and the answer is {self._quoted(truth)}"
        earned = NONE
        if self.several and truth and self.settings.flag("partial", False):
            net = len(chosen & truth) - len(chosen - truth)
            earned = self.marks * Fraction(max(net, 0), len(truth))
        for mistake in self.settings.tables("mistakes"):
            if chosen == self._authors(mistake, "answer"):
                earned = max(earned, mistake.amount("marks", 0, self.marks))
                raise Wrong(f"{reason.rstrip('.')}. {mistake.text('reason')}", earned)
        raise Wrong(reason, earned)

    def parts(self, answer: Answer, sandbox: Sandbox) -> Iterator[Part]:
        name = self.names[0]
        yield Part(name, self.marks, self.given(answer, name), lambda: self._check(answer))

    def public_parts(self, answer: Answer, sandbox: Sandbox) -> Iterator[Part]:
        def check() -> str:
            return f"read as {self._quoted(self.chosen(answer))}"

        yield Part(self.names[0], self.marks, self.given(answer, self.names[0]), check)

    def value(self, answer: Answer, part: str) -> str:
        return self.spelled(self.chosen(answer))

    def solution(self) -> Answer:
        chosen = self.truth if self.several else frozenset(sorted(self.truth)[:1])
        return Answer(f"{self.names[0]} = {self.spelled(chosen)}")

    def warnings(self) -> Iterator[str]:
        if len(self.truth) > 1 and not self.several:
            yield "any one of the solution's options earns the marks; several = true asks for all"


class TrueOrFalseInWords(Choice):
    """True or false, where there is no claim that a counterexample could be tested on."""

    SHOWN = ("name",)
    PRIVATE = ("holds", "mistakes")
    KEY = "holds"

    @property
    def names(self) -> Sequence[str]:
        return [self.settings.text("name", "holds")]

    @cached_property
    def options(self) -> dict[str, str]:
        return {}

    @property
    def rules(self) -> list[str]:
        return [f"`{self.names[0]}` is True or False."]

    def picked(self, text: str) -> frozenset[str]:
        word = _BETWEEN.sub("", _FONT.sub("", text).lower())
        if word in ("true", "t", "yes", "false", "f", "no"):
            return frozenset([str(word in ("true", "t", "yes"))])
        raise Unreadable("write True or False")

    @cached_property
    def truth(self) -> frozenset[str]:
        with self.settings.naming_key(self.KEY):
            condition = self.context.condition(self.settings.text(self.KEY), {})
            return frozenset([str(bool(self.context.value(condition)))])

    def _quoted(self, chosen: frozenset[str]) -> str:
        return self.spelled(chosen)
