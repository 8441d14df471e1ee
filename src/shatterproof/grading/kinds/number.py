"""A number, and perhaps a witness to it: a VC dimension and a set that is shattered."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from shatterproof.core.operator import describe
from shatterproof.core.terms import Call, Fold, constant, walk
from shatterproof.grading.answers import Answer
from shatterproof.grading.assignment_file.settings import Settings
from shatterproof.grading.evaluation.expressions import shown, students_fault
from shatterproof.grading.evaluation.feedback import CheckedCondition, as_decimal, told_apart
from shatterproof.grading.evaluation.literals import example, value_of
from shatterproof.grading.evaluation.ranges import members
from shatterproof.grading.isolation.sandbox import Sandbox
from shatterproof.grading.kinds.question import Part, Question
from shatterproof.grading.kinds.tolerance import is_near
from shatterproof.grading.marks import NONE, Unsure, Wrong, counted
from shatterproof.sorts import RANGES, Variable
from shatterproof.values import numbers
from shatterproof.values.errors import InputError, OutOfReach, Undecided
from shatterproof.values.spelling import spell
from shatterproof.values.work import metered

_INFINITE = re.compile(
    r"\+?(?:inf|infinite|infinity|unbounded|∞|\\infty|\\text\w*\{infinite\})\.?", re.IGNORECASE
)
_LOWER = "marks_if_lower"


class Number(Question):
    SHOWN = ("name", "within", "witness")
    PRIVATE = ("solution", "mistakes")

    @cached_property
    def number(self) -> Variable:
        return Variable(self.settings.text("name", "answer"), RANGES["Real"])

    @cached_property
    def asked(self) -> Settings:
        return self.settings.table("witness")

    @cached_property
    def witness(self) -> Variable | None:
        if "witness" not in self.settings:
            return None
        if (sort := self.asked.text("sort", "Subset")) not in RANGES:
            raise self.asked.error("sort", f"the sorts are {', '.join(RANGES)}")
        return Variable(self.asked.text("name"), RANGES[sort])

    @property
    def names(self) -> Sequence[str]:
        return [v.name for v in (self.number, self.witness) if v]

    @property
    def own_marks(self) -> Fraction:
        return self.marks + (self.asked.amount("marks") if self.witness else 0)

    @property
    def rules(self) -> list[str]:
        within = self.settings.text("within", "")
        kind = f"a number, to within {within}" if within else "an exact number"
        rules = [f"`{self.number.name}` is {kind}."]
        rules += [f"`{v.name}` is {example(v)}." for v in [self.witness] if v]
        if self.if_lower:
            earned = counted(self.if_lower, "mark")
            rules.append(f"A number that is too small, with a witness to it, earns {earned}.")
        return rules

    @property
    def if_lower(self) -> Fraction:
        return self.asked.amount(_LOWER, 0, self.asked.amount("marks")) if self.witness else NONE

    @cached_property
    def truth(self) -> Any:
        with self.settings.naming_key("solution"):
            term = self.term("solution")
            if not term.sort.is_number:
                raise InputError(f"a number is needed, but {describe(term)}")
            return self.context.value(term)

    @cached_property
    def example(self) -> Any:
        """The author's witness, or the first of `among` that passes."""
        assert self.witness
        if "among" not in self.asked:
            with self.asked.naming_key("solution"):
                return value_of(self.witness, self.term("solution", {}, self.asked), self.context)
        with self.asked.naming_key("among"):
            for option in members(self.context, self.term("among", {}, self.asked)):
                if not self._objection(self.truth, option):
                    return option
        raise self.asked.error("among", "none of these passes the check")

    def _value(self, answer: Answer, v: Variable) -> Any:
        if v == self.number and _INFINITE.fullmatch(self.typed(answer, v.name)):
            return self.context.value(self.context.term("inf"))
        with students_fault():
            return value_of(v, self.read(answer, v.name), self.context)

    def _objection(self, number: Any, witness: Any) -> str:
        values = zip(self.names, (number, witness), strict=True)
        scope = {name: constant(value, name) for name, value in values}
        checks = (self.context.condition(text, scope) for text in self.asked.texts("check", None))
        failures = (CheckedCondition(self.context, check, {}).failure() for check in checks)
        return next((failure.explained(self.familiar) for failure in failures if failure), "")

    def _check_number(self, answer: Answer) -> str:
        truth, value, name = self.truth, self._value(answer, self.number), self.number.name
        if is_near(self, value, truth):
            return f"{name} is {shown(truth)}"
        subject = "the right answer" if name == "answer" else name
        reason = f"{subject} is {self._contrast(truth, value, self.given(answer, name))}"
        if self.witness:
            reason += f"; one witness is {self.witness.name} = {shown(self.example)}"
            reason += self._shortfall(answer, value)
        for mistake in self.settings.tables("mistakes"):
            if is_near(self, value, self.context.value(self.term("answer", {}, mistake))):
                earned = mistake.amount("marks", 0, self.marks)
                raise Wrong(f"{reason}. {mistake.text('reason')}", earned)
        raise Wrong(reason)

    def _contrast(self, truth: Any, value: Any, typed: str) -> str:
        """The right number and the student's, which stays a decimal if it was typed as one."""
        wanted, found = told_apart(truth, value)
        if not (decimal := re.fullmatch(r".* = (-?\d*\.(\d{1,30}))", typed)):
            return f"{wanted}, not {found}"
        near = as_decimal(truth, len(decimal[1]) + 2)
        if not wanted.startswith("≈") and near != wanted:
            wanted += f" ({near})"
        if near.startswith("≈") and "within" not in self.settings:
            return f"{wanted}, not {decimal[1]}; an exact number is asked for"
        return f"{wanted}, not {decimal[1]}"

    def _shortfall(self, answer: Answer, value: Any) -> str:
        """Why the student's own witness does not support their number, if that is cheap to say."""
        try:
            if (
                self.given(answer, self.names[1])
                and numbers.compare(value, numbers.add(self.truth, 2)) <= 0
            ):
                with metered(self.context.steps // 10):
                    self._check_witness(answer, value)
        except Wrong as wrong:
            return f". For your {self.names[1]}, {wrong}"
        except (Unsure, Undecided, OutOfReach):
            pass
        return ""

    def _check_witness(self, answer: Answer, number: Any) -> str:
        assert self.witness
        value = self._value(answer, self.witness)
        with students_fault():
            objection = self._objection(number, value)
        if objection:
            raise Wrong(objection)
        return f"{' and '.join(self.asked.texts('check'))} is true"

    def _as_lower_bound(self, answer: Answer) -> Wrong | None:
        """The part of the marks for a witness to the student's own number, if that is smaller."""
        if not self.if_lower:
            return None
        try:  # a number that cannot be read leaves the witness to a person too
            value = self._value(answer, self.number)
            if numbers.sign(value) <= 0 or numbers.compare(value, self.truth) >= 0:
                return None
            self._check_witness(answer, value)
        except Wrong:
            return None
        shows = f"it shows that {self.number.name} is at least {shown(value)}"
        return Wrong(f"{shows}, which is true, but it is {shown(self.truth)}", self.if_lower)

    def value(self, answer: Answer, part: str) -> str:
        variable = self.witness if self.witness and part != self.number.name else self.number
        return shown(self._value(answer, variable))

    def parts(self, answer: Answer, sandbox: Sandbox) -> Iterator[Part]:
        name = self.number.name
        yield Part(name, self.marks, self.given(answer, name), lambda: self._check_number(answer))
        if v := self.witness:

            def check() -> str:
                # If the author's own witness fails, the fault is not the student's.
                with self.asked.naming_key("check"):
                    if objection := self._objection(self.truth, self.example):
                        raise self.asked.error("solution", objection)
                try:
                    return self._check_witness(answer, self.truth)
                except Wrong as wrong:
                    raise self._as_lower_bound(answer) or wrong from None

            yield Part(v.name, self.asked.amount("marks"), self.given(answer, v.name), check)

    def public_parts(self, answer: Answer, sandbox: Sandbox) -> Iterator[Part]:
        def check(v: Variable) -> str:
            value = self._value(answer, v)
            if self.public and v == self.witness:  # against the student's own number
                return self._check_witness(answer, self._value(answer, self.number))
            return f"read as {shown(value)}"

        for v in filter(None, (self.number, self.witness)):
            marks = self.marks if v == self.number else self.asked.amount("marks")
            yield Part(v.name, marks, self.given(answer, v.name), lambda v=v: check(v))  # type: ignore[misc]

    def redacted(self) -> dict[str, Any]:
        if not self.witness:
            return {}
        keys = ("name", "sort", "marks", _LOWER, *(["check"] if self.public else []))
        return {"witness": {k: v for k, v in self.asked.entries.items() if k in keys}}

    def solution(self) -> Answer:
        rational = isinstance(self.truth, int | Fraction)
        texts = [spell(self.truth) if rational else self.settings.text("solution")]
        texts += [spell(self.example)] if self.witness else []
        return Answer("\n".join(map(" = ".join, zip(self.names, texts, strict=True))))

    @property
    def _computed(self) -> bool:
        """Whether the solution is a quantity of the vocabulary, not just arithmetic."""
        terms = walk(self.term("solution"))
        return any(
            isinstance(t, Fold)
            or (isinstance(t, Call) and not all(arg.sort.is_number for arg in t.args))
            for t in terms
        )

    def echoes(self) -> Iterator[Answer]:
        if self._computed:
            yield Answer(f"{self.number.name} = {self.settings.text('solution')}")

    def warnings(self) -> Iterator[str]:
        if self._computed:
            yield f"`shatterproof eval` answers it: {self.settings.text('solution')}"
