"""An answer in O(), Ω() or Θ(), whose order of growth is compared with the solution's."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from shatterproof.core.operator import describe
from shatterproof.core.render import render
from shatterproof.core.terms import Term, Var
from shatterproof.grading.answers import Answer, exact_sides
from shatterproof.grading.evaluation import orders
from shatterproof.grading.evaluation.expressions import reading, students_fault
from shatterproof.grading.isolation.sandbox import Sandbox
from shatterproof.grading.kinds.formula import FormulaQuestion
from shatterproof.grading.kinds.question import Part, Question
from shatterproof.grading.marks import Unreadable, Unsure, Wrong, counted
from shatterproof.language.parser import Scope
from shatterproof.sorts import NAT, REAL
from shatterproof.values.errors import InputError, Undecided
from shatterproof.values.work import metered

_SIGNS = {"O": "O", "Omega": "Ω", "Theta": "Θ"}


@dataclass(frozen=True)
class Rate:
    sign: str  # empty if the formula stands alone
    term: Term

    def __str__(self) -> str:
        return f"{self.sign}({render(self.term)})" if self.sign else render(self.term)


def _unwrapped(tree: ast.expr) -> tuple[str, ast.expr]:
    match tree:
        case ast.Call(func=ast.Name(id=name), args=[inside], keywords=[]) if name in _SIGNS:
            return _SIGNS[name], inside
    return "", tree


class Asymptotic(Question):
    SHOWN = ("name", "large", "small", "marks_if_loose")
    PRIVATE = ("solution",)
    ALLOW = FormulaQuestion.ALLOW
    IS_MATHEMATICS = False  # the reasons show what was read

    @property
    def names(self) -> Sequence[str]:
        return [self.settings.text("name", "answer")]

    @cached_property
    def limits(self) -> dict[str, list[str]]:
        found = {
            key: re.findall(r"[^,\s]+", ",".join(self.settings.texts(key)))
            for key in ("large", "small")
        }
        names = [*found["large"], *found["small"]]
        if not 1 <= len(set(names)) == len(names) <= orders.MOST_VARIABLES:
            raise self.settings.error(
                "large", f"name from 1 to {orders.MOST_VARIABLES} variables, here or under `small`"
            )
        return found

    @property
    def answer_scope(self) -> Scope:
        large = {name: Var(NAT, name) for name in self.limits["large"]}
        return large | {name: Var(REAL, name) for name in self.limits["small"]}

    @property
    def rules(self) -> list[str]:
        limits = " and ".join(
            f"{key} `{', '.join(names)}`" for key, names in self.limits.items() if names
        )
        rules = [f"`{self.names[0]}` is `O(...)`, `Omega(...)` or `Theta(...)`, for {limits}."]
        if loose := self.settings.amount("marks_if_loose", 0, self.marks):
            rules.append(f"A true statement that is weaker earns {counted(loose, 'mark')}.")
        return rules

    def _expanded(self, rate: Rate) -> orders.Sum:
        with metered(self.context.steps):
            return orders.expanded(rate.term, self.limits["small"], self.context.value)

    @cached_property
    def truth(self) -> Rate:
        with self.settings.naming_key("solution"):
            text, scope = self.settings.text("solution"), self.answer_scope
            tree, origin = self.context.tree(text, scope, self.context.conventions)
            sign, inside = _unwrapped(tree)
            if not sign:
                raise InputError("write it as O(...), Omega(...) or Theta(...)")
            rate = Rate(sign, self.context.authors(inside, origin, scope))
            orders.order(self._expanded(rate))
            return rate

    def _rate(self, answer: Answer) -> Rate:
        name, scope = self.names[0], self.answer_scope
        text = re.sub(rf"^(?:{re.escape(name)})? ?(?:∈|\\in\b|in\b)", "", self.typed(answer, name))
        sides = exact_sides(text.strip().rstrip("."))
        with students_fault(), reading():
            tree, origin = self.context.tree(sides[-1], scope, answer.conventions)
            sign, inside = _unwrapped(tree)
            term = self.context.students(inside, origin, self.allowed, scope)
        if not term.sort.is_number:
            raise Unreadable(f"{name} must be a number, but {describe(term)}")
        return Rate(sign, term)

    def _check(self, answer: Answer) -> str:
        truth, rate = self.truth, self._rate(answer)
        sign, wanted = rate.sign or truth.sign, self._expanded(truth)
        with students_fault(), reading():
            found = self._expanded(rate)
        comparisons = []
        for f, g in ((found, wanted), (wanted, found)):
            try:
                comparisons.append(orders.is_bounded_by(f, g))
            except Undecided as error:
                raise Unsure(f"{rate}: {error}") from None
        at_most, at_least = comparisons
        if at_most and at_least and sign == truth.sign:
            return f"{rate} is of the same order as {truth}"
        if at_most and at_least and sign == "Θ":
            raise Unsure(f"{rate} has the order of {truth}, and claims the other direction too")
        if not rate.sign and truth.sign == "Θ":
            follows = False
        else:
            follows = truth.sign in (sign, "Θ") and {"O": at_least, "Ω": at_most}.get(sign, False)
        if follows:
            loose = self.settings.amount("marks_if_loose", 0, self.marks)
            raise Wrong(f"{rate} is true, but weaker than {truth}", loose)
        if at_most and at_least:
            raise Wrong(f"{rate} bounds it from the other side; the answer is {truth}")
        how = "grows more slowly than" if at_most else "grows faster than"
        how = how if at_most or at_least else "is neither at most nor at least of the order of"
        raise Wrong(f"{render(rate.term)} {how} {render(truth.term)}; the answer is {truth}")

    def parts(self, answer: Answer, sandbox: Sandbox) -> Iterator[Part]:
        name = self.names[0]
        yield Part(name, self.marks, self.given(answer, name), lambda: self._check(answer))

    def public_parts(self, answer: Answer, sandbox: Sandbox) -> Iterator[Part]:
        given = self.given(answer, self.names[0])
        yield Part(self.names[0], self.marks, given, lambda: f"read as {self._rate(answer)}")

    def value(self, answer: Answer, part: str) -> str:
        rate = self._rate(answer)
        return f"{rate.sign} {orders.spelled(self._expanded(rate))}"

    def solution(self) -> Answer:
        return Answer(f"{self.names[0]} = {self.settings.text('solution')}")
