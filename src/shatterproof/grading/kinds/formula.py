"""A formula, compared by value over stated ranges."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from hashlib import sha256
from typing import Any, ClassVar

from shatterproof.core.operator import describe
from shatterproof.core.terms import Term
from shatterproof.grading.answers import Answer
from shatterproof.grading.evaluation.expressions import listed, students_fault
from shatterproof.grading.evaluation.feedback import told_apart
from shatterproof.grading.evaluation.ranges import POINT, Grid, stated
from shatterproof.grading.isolation.sandbox import Sandbox
from shatterproof.grading.kinds.question import Part, Question
from shatterproof.grading.kinds.tolerance import WITHIN, is_near
from shatterproof.grading.marks import Unreadable, Unsure, Wrong, counted
from shatterproof.language.parser import Scope
from shatterproof.values import numbers
from shatterproof.values.errors import Undecided
from shatterproof.values.work import metered
from shatterproof.vocabulary import interpreter


class FormulaQuestion(Question):
    SHOWN: ClassVar[tuple[str, ...]] = ("name", "over", WITHIN)
    PRIVATE: ClassVar[tuple[str, ...]] = ("solution", "equals", "mistakes")
    ALLOW = (
        "sqrt", "exp", "e", "ln", "log2", "floor", "ceil", "abs", "min", "max", "binom",
        "factorial", "sum", "prod", "range",
    )  # fmt: skip

    @cached_property
    def name(self) -> str:
        return self.settings.text("name", "answer")

    @property
    def names(self) -> Sequence[str]:
        return [self.name]

    @cached_property
    def grid(self) -> Grid:
        return POINT.extended(self.settings.table("over"), self.context)

    @property
    def answer_scope(self) -> Scope:
        return self.grid.variables

    @property
    def rules(self) -> list[str]:
        within = f", to within {self.settings.text(WITHIN)}," if WITHIN in self.settings else ""
        ranges = stated(self.settings.table("over"))
        return [f"`{self.name}` is compared by value{within} for `{ranges}`."]

    def values(self, answer: Answer) -> Iterator[Any]:
        """The student's formula in each case. One budget covers them all."""
        term = self.read(answer, self.name, self.grid.variables)
        if not term.sort.is_number:
            raise Unreadable(f"{self.name} must be a number, but {describe(term)}")
        run, left = interpreter().prepare(term), self.context.steps // 10
        for case in self.grid.cases:
            with students_fault(f"at {listed(case)} it has no value: "), metered(left) as meter:
                value = run(dict(case))
            left = meter.left
            yield value

    def table(self, term: Term) -> list[Any]:
        """The author's formula in each case."""
        return [self.context.value(term, case) for case in self.grid.cases]

    @cached_property
    def truth(self) -> list[Any]:
        key = "equals" if "equals" in self.settings else "solution"
        with self.settings.naming_key(key):
            return self.table(self.term(key, self.grid.variables))

    def check(self, answer: Answer) -> str:
        tie = None
        for case, truth, value in zip(
            self.grid.cases, self.truth, self.values(answer), strict=True
        ):
            try:
                if not is_near(self, value, truth):
                    found, wanted = told_apart(value, truth)
                    reason = f"at {listed(case)} it gives {found}, but the right value is {wanted}"
                    raise self._diagnosis(answer, reason)
            except Undecided:
                tie = tie or case
        if tie is not None:
            raise Unsure(f"it differs nowhere, but at {listed(tie)} equality could not be shown")
        within = f", to within {self.settings.text(WITHIN)}," if WITHIN in self.settings else ""
        return f"it has the right value{within} in {counted(len(self.truth), 'case')}"

    def _diagnosis(self, answer: Answer, reason: str) -> Wrong:
        for mistake in self.settings.tables("mistakes"):
            with mistake.naming_key("answer"):
                known = self.table(self.term("answer", self.grid.variables, mistake))
            try:
                if all(map(partial(is_near, self), self.values(answer), known)):
                    earned = mistake.amount("marks", 0, self.marks)
                    return Wrong(f"{reason}. {mistake.text('reason')}", earned)
            except (Wrong, Undecided):
                continue
        return Wrong(reason)

    def check_publicly(self, answer: Answer) -> str:
        return f"it has a value in each of {counted(len(list(self.values(answer))), 'case')}"

    def parts(self, answer: Answer, sandbox: Sandbox) -> Iterator[Part]:
        yield Part(self.name, self.marks, self.given(answer, self.name), lambda: self.check(answer))

    def public_parts(self, answer: Answer, sandbox: Sandbox) -> Iterator[Part]:
        given = self.given(answer, self.name)
        yield Part(self.name, self.marks, given, lambda: self.check_publicly(answer))

    def value(self, answer: Answer, part: str) -> str:
        digits = (numbers.approximate(value, 12) for value in self.values(answer))
        return sha256(" ".join(digits).encode()).hexdigest()[:16]

    def solution(self) -> Answer:
        return Answer(f"{self.name} = {self.settings.text('solution')}")

    def echoes(self) -> Iterator[Answer]:
        yield Answer(f"{self.name} = {self.settings.text('equals', self.name)}")
