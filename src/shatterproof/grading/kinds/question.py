"""The base class of questions. It also handles the written parts that a person marks."""

import hashlib
import json
import math
import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, cached_property, partial
from typing import Any, ClassVar

from shatterproof.core.render import render
from shatterproof.core.terms import Term
from shatterproof.grading.answers import MAX_ANSWER, Answer, exact_sides
from shatterproof.grading.assignment_file import schema
from shatterproof.grading.assignment_file.settings import AuthorError, Settings
from shatterproof.grading.evaluation.clock import OutOfTime, at_most
from shatterproof.grading.evaluation.expressions import ALLOWABLE, reading, students_fault
from shatterproof.grading.evaluation.feedback import words_in
from shatterproof.grading.evaluation.variants import Variant
from shatterproof.grading.isolation.sandbox import Sandbox
from shatterproof.grading.marks import (
    AUTHORS_FAULT,
    BLANK,
    CHECKER_FAILED,
    NONE,
    PENDING,
    RIGHT,
    WRONG,
    Mark,
    Unreadable,
    Unsure,
    Wrong,
    counted,
    shorten,
)
from shatterproof.language.parser import Scope
from shatterproof.syntax.conventions import Ambiguous, Conventions, under_each_reading
from shatterproof.syntax.reader import reads_differently
from shatterproof.syntax.source import suggest
from shatterproof.values.errors import OutOfReach, ShatterproofError, Undecided

PROSE = "prose"
REVIEW_VERSION = 1
_MOST_SIDES = 6  # of a chain, that are marked

_TOO_LONG = f"the answer is too long: the limit is {MAX_ANSWER:,} characters"
PART_OF, STEM, RUBRIC = "part_of", "stem", "rubric"
_COMMON = (
    "id", "kind", "title", "text", "marks", "allow", "public", "steps", "conventions", PART_OF,
    STEM,
)  # fmt: skip
_NO_EXPRESSIONS = (
    "id", "kind", "title", "text", "says", "name", "function", "for", "arguments", "options",
    PART_OF, STEM,
)  # fmt: skip


@dataclass(frozen=True)
class Part:
    """Marks that are decided together. `check` returns why they are earned, or raises why not."""

    name: str
    marks: Fraction
    answer: str  # empty if none was given
    check: Callable[[], str]


class Question:
    """One variant of a question. Used directly, it is a question that asks only for prose.

    A handout holds the keys in SHOWN, those in CHECKS if the question is public, and never those in
    PRIVATE. So only `parts`, `solution` and what they call may read a private key.
    """

    SHOWN: ClassVar[tuple[str, ...]] = ()
    CHECKS: ClassVar[tuple[str, ...]] = ()
    PRIVATE: ClassVar[tuple[str, ...]] = ("solution",)
    TYPES: ClassVar[Mapping[str, schema.Validator]] = {}  # where they differ from other kinds'
    PUBLIC: ClassVar[bool] = False
    ALLOW: ClassVar[tuple[str, ...]] = ()
    IS_MATHEMATICS: ClassVar[bool] = True  # each name's value is one term

    def __init__(self, settings: Settings, variant: Variant) -> None:
        self.settings, self.variant, self.context = settings, variant, variant.context
        self.id, self.text = settings.text("id"), settings.text("text").strip()
        self.title = " ".join(settings.text("title", "").split())
        self.marks = settings.amount("marks")
        self.public = settings.flag("public", self.PUBLIC)
        self.allowed = settings.texts("allow", self.ALLOW)
        for name in self.allowed:
            if name not in (known := (*ALLOWABLE, *self.context.constants)):
                raise settings.error("allow", f"there is no {name}{suggest(name, known)}")
        self._read: dict[object, Term] = {}  # what has been read of the answer that is being marked
        self.prose = settings.table(PROSE) if PROSE in settings else None

    @classmethod
    @cache
    def validator(cls) -> schema.Validator:
        """What the table of a question of this kind may hold."""
        keys = (*_COMMON, *cls.SHOWN, *cls.CHECKS, *cls.PRIVATE, PROSE, RUBRIC, "explanation")
        types = {**schema.QUESTION_KEYS, **cls.TYPES}
        return schema.table({key: types.get(key, schema.TEXT) for key in keys})

    # What a kind defines.

    @property
    def names(self) -> Sequence[str]:
        """The names that the student gives values to."""
        return ()

    @property
    def answer_scope(self) -> Scope:
        """The variables that an answer may use."""
        return {}

    @property
    def rules(self) -> list[str]:
        """What the sheet says about how the answer is checked."""
        return []

    @property
    def options(self) -> Mapping[str, str]:
        """What there is to choose from, by letter."""
        return {}

    @property
    def blank(self) -> Answer:
        return Answer("\n".join(f"{name} = " for name in self.names))

    @property
    def own_marks(self) -> Fraction:
        """The marks that the checker gives."""
        return self.marks if self.has_block else NONE

    def parts(self, answer: Answer, sandbox: Sandbox) -> Iterator[Part]:
        yield from ()

    def public_parts(self, answer: Answer, sandbox: Sandbox) -> Iterator[Part]:
        """The check of the answer's form and, if the question is public, of more."""
        yield from ()

    def expression(self, text: str) -> str:
        """The part of a student's line that is evaluated."""
        return text

    def value(self, answer: Answer, part: str) -> str:
        """Return a text that is the same for all wrong answers of equal value, if there is one."""
        return ""

    def solution(self) -> Answer:
        return Answer()

    def echoes(self) -> Iterator[Answer]:
        """Answers that only repeat the question, and must earn nothing."""
        yield from ()

    def faults(self) -> Iterator[str]:
        """Wrong answers that would earn marks, other than the echoes."""
        yield from ()

    def warnings(self) -> Iterator[str]:
        """What the author should know before handing the question out."""
        yield from ()

    # What all kinds share.

    @cached_property
    def prose_marks(self) -> Fraction:
        if not self.has_block:
            return self.marks + (self.prose.amount("marks") if self.prose else 0)
        return self.prose.amount("marks") if self.prose else NONE

    @property
    def possible(self) -> Fraction:
        return self.own_marks + self.prose_marks

    @property
    def wording(self) -> str:
        """The question in Markdown, with its options."""
        options = (f"({letter}) {text}" for letter, text in self.options.items())
        return "\n\n".join([self.text, *options])

    @property
    def stem(self) -> str:
        """The text that the parts of a question share. The first part has it in its own text."""
        return self.settings.text(STEM, "")

    @property
    def explanation(self) -> str:
        return self.settings.text("explanation", "").strip()

    @property
    def prose_request(self) -> str:
        """What the sheet says above the block for prose."""
        asked = self.prose.text("text", "").strip() if self.prose else ""
        return f"{asked} (In words, for {counted(self.prose_marks, 'mark')}.)".strip()

    @property
    def has_block(self) -> bool:
        """Whether there is an answer for the checker, and not only prose."""
        return type(self) is not Question

    def solved(self) -> Answer:
        """The author's answer, with the prose."""
        prose = self.prose.text("solution", "") if self.prose else ""
        if not self.has_block:
            prose = self.settings.text("solution", prose)
        return replace(self.solution(), prose=prose.strip())

    def rubric(self, part: str) -> list[tuple[str, Fraction]]:
        """The author's items for marking a part by hand, each with the marks that it adds."""
        is_further = part == PROSE and self.has_block
        table = self.prose if is_further else self.settings
        items = table.tables(RUBRIC) if table else []
        return [(" ".join(item.text("text").split()), item.amount("marks")) for item in items]

    @cached_property
    def familiar(self) -> set[str]:
        """The names that a student has seen on the sheet, and that feedback may therefore use."""
        return words_in(" ".join([self.title, self.text, *self.rules, *self.names]))

    @property
    def seconds(self) -> int:
        """Return the time limit for checking one part. The steps normally run out long before."""
        return 60 + self.context.steps // 200_000

    def mark(
        self, answer: Answer, sandbox: Sandbox, *, public: bool = False, deadline: float = math.inf
    ) -> list[Mark]:
        """An answer that can be read in several ways gets the marks that they all agree on."""

        def marked(conventions: Conventions) -> list[list[Mark]]:
            fields = answer.fields(self.names)[0].values() if self.names else ()
            sides = max(
                (len(exact_sides(t[:MAX_ANSWER])) for each in fields for t in each), default=1
            )
            each = (
                replace(answer, conventions=conventions, side=i)
                for i in range(min(sides, _MOST_SIDES))
            )
            return [self._marks(reading, sandbox, public, deadline) for reading in each]

        self._read.clear()
        readings = under_each_reading(marked, self.context.conventions)
        doubt = readings.question.reason if readings.question else "the sides of the chain differ"
        every = (marks for _, by_side in readings.results for marks in by_side)
        return [_agreed(marks, doubt, public) for marks in zip(*every, strict=True)]

    def _marks(self, answer: Answer, sandbox: Sandbox, public: bool, deadline: float) -> list[Mark]:
        parts = [*(self.public_parts if public else self.parts)(answer, sandbox)]
        if self.prose_marks:
            check = partial(_read_by_a_person, answer, public)
            parts.append(Part(PROSE, self.prose_marks, answer.prose.strip(), check))
        marks = [self._decide(part, answer, deadline, public) for part in parts]
        if not public:
            marks = [self._valued(mark, answer) for mark in marks]
        return [_doubted(self._echoed(mark, answer), answer.doubt, public) for mark in marks]

    def _valued(self, mark: Mark, answer: Answer) -> Mark:
        if mark.status == WRONG:
            with suppress(ShatterproofError, Wrong, Unsure):
                return replace(mark, value=self.value(answer, mark.part))
        return mark

    def _echoed(self, mark: Mark, answer: Answer) -> Mark:
        """The mark, with the plain form of each value that was written in another notation."""
        said = []
        for name in self.names if mark.status in (RIGHT, WRONG) and self.IS_MATHEMATICS else ():
            if (typed := self.given(answer, name)) and typed in mark.answer:
                with suppress(ShatterproofError, Wrong, Unreadable):
                    plain = f"{name} = {render(self.read(answer, name, self.answer_scope))}"
                    if reads_differently(typed, plain):
                        said.append(shorten(plain, 200))
        return replace(mark, reason=f"{mark.reason} (read as {', '.join(said)})") if said else mark

    def _unnamed(self, answer: Answer) -> str:
        return answer.fields(self.names)[1] if self.names else ""

    def _decide(self, part: Part, answer: Answer, deadline: float, public: bool) -> Mark:
        unnamed = self._unnamed(answer)
        misplaced = "\n".join(filter(None, [answer.stray, unnamed]))
        earned, status = NONE, PENDING
        try:
            if part.answer:
                with at_most(min(self.seconds, deadline - time.monotonic())):
                    reason = part.check()
                earned, status = part.marks, RIGHT
            elif unnamed and part.name != PROSE:
                starts = " and one with ".join(f"`{name} =`" for name in self.names)
                raise Unreadable(f"the block must have a line that begins with {starts}")
            elif misplaced:
                reason = "no answer is in its block, but one may be elsewhere in what was sent"
            elif len(answer.block) > MAX_ANSWER and part.name != PROSE:
                raise Unreadable(_TOO_LONG)
            else:
                status, reason = BLANK, "no answer was given"
        except Wrong as wrong:
            earned, status, reason = wrong.earned, WRONG, str(wrong)
        except Unreadable as unreadable:
            # The student can rewrite it until it is submitted. Afterwards a person reads it.
            earned, reason = unreadable.earned, str(unreadable)
            status = WRONG if public else PENDING
            reason = reason if public else f"it could not be read: {reason}"
        except Unsure as unsure:
            earned, reason = unsure.earned, str(unsure)
        except (Undecided, OutOfReach, OutOfTime) as error:
            reason = f"the checker could not decide: {error}"
        except Ambiguous:
            raise
        except AuthorError as error:
            reason = f"{AUTHORS_FAULT}: {error}"
        except Exception as error:  # our own bug must cost neither this student nor the others
            reason = f"{CHECKER_FAILED}: {type(error).__name__}: {shorten(str(error))}"
        text = part.answer or misplaced
        key = review_key(self.id, part.name, self.variant.drawn, self._normalised(part, text))
        variant = ", ".join(self.variant.drawn)
        return Mark(self.id, part.name, part.marks, earned, status, reason, text, key, variant)

    def _normalised(self, part: Part, text: str) -> Any:
        """An answer without the differences that mean nothing."""
        text = " ".join(text.split())
        return text if part.name == PROSE else re.sub(r"(?<=\W) | (?=\W)", "", text)

    def given(self, answer: Answer, *names: str) -> str:
        """The lines of the block that give these names a value."""
        fields, _ = answer.fields(self.names)
        return "\n".join(f"{name} = {text}" for name in names for text in fields[name])

    def typed(self, answer: Answer, name: str) -> str:
        """The one text that the student gave for a name."""
        texts = answer.fields(self.names)[0][name]
        if len(answer.block) > MAX_ANSWER:
            raise Unreadable(_TOO_LONG)
        if len(texts) > 1:
            raise Unreadable("more than one value is given")
        if not texts:
            elsewhere = answer.stray or self._unnamed(answer)
            raise (Unreadable if elsewhere else Wrong)("no value is given")
        return texts[0]

    def read(self, answer: Answer, name: str, variables: Scope | None = None) -> Term:
        """The student's expression for a name."""
        sides = exact_sides(self.expression(self.typed(answer, name)))[::-1]

        def term(text: str) -> Term:
            key = (text, tuple((variables or {}).items()), answer.conventions)
            if key not in self._read:
                with students_fault(), reading():
                    read = self.context.answer(text, self.allowed, variables, answer.conventions)
                self._read[key] = read
            return self._read[key]

        if 0 < answer.side < len(sides):
            with suppress(Wrong, Unreadable):  # such a side restates the question, as vc(H) does
                return term(sides[answer.side])
        return term(sides[0])

    def term(
        self, key: str, variables: Scope | None = None, within: Settings | None = None
    ) -> Term:
        """The author's expression under a key."""
        settings = within or self.settings
        with settings.naming_key(key):
            return self.context.term(settings.text(key), variables)

    def conditions(self, key: str, variables: Scope, within: Settings | None = None) -> list[Term]:
        settings = within or self.settings
        with settings.naming_key(key):
            return [self.context.condition(text, variables) for text in settings.texts(key, None)]

    def handed_out(self) -> dict[str, Any]:
        """The question's table as a student may see it."""
        keys = (*_COMMON, *self.SHOWN, *(self.CHECKS if self.public else ()))
        table = {key: value for key, value in self.settings.entries.items() if key in keys}
        table |= self.redacted()
        if self.prose:
            table[PROSE] = {k: v for k, v in self.prose.entries.items() if k in ("text", "marks")}
        # A value is handed out only if an expression that is handed out mentions it.
        needed, let = set(_words(table)).difference(self.names), {}
        for name, entry in reversed(list(self.variant.settled.items())):
            if name in needed:
                needed.update(_words(entry))
                let[name] = entry
        settled = (
            {"conventions": str(self.context.conventions)} if str(self.context.conventions) else {}
        )
        return table | {"let": dict(reversed(let.items())), "steps": self.context.steps} | settled

    def redacted(self) -> dict[str, Any]:
        """The keys that are handed out only in part."""
        return {}


def _words(entry: Any) -> Iterator[str]:
    if isinstance(entry, dict):
        entry = [value for key, value in entry.items() if key not in _NO_EXPRESSIONS]
    if isinstance(entry, list):
        yield from (word for item in entry for word in _words(item))
    else:
        yield from re.findall(r"\w+", str(entry))


def _agreed(marks: Sequence[Mark], doubt: str, public: bool) -> Mark:
    """The mark of the first reading, unless another reading earns something else."""
    if len({(mark.status, mark.earned) for mark in marks}) == 1:
        return marks[0]
    certain = min(mark.earned for mark in marks)
    return replace(marks[0], earned=certain, status=WRONG if public else PENDING, reason=doubt)


def _doubted(mark: Mark, doubt: str, public: bool) -> Mark:
    """Send a wrong answer to a person if it may have been misread."""
    if "\ufffd" in mark.answer:
        doubt = "the file was not saved as UTF-8, and some characters are lost"
    if mark.status != WRONG or not doubt:
        return mark
    reason = f"{doubt}; as it was read: {mark.reason}"
    return replace(mark, status=WRONG if public else PENDING, reason=reason)


def _read_by_a_person(answer: Answer, public: bool) -> str:
    if public:
        return "a person will read this"
    also = f"; outside the block there is also: {answer.stray}" if answer.stray else ""
    raise Unsure(f"prose is marked by a person{also}")


def review_key(*identity: Any) -> str:
    """Return the key of a decision. review.csv stores it, so it must never change."""
    return f"v{REVIEW_VERSION}-{hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:16]}"
