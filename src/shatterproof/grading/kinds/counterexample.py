"""A counterexample to a claim; and true or false, where "false" needs one."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import ClassVar

from shatterproof.core.terms import Const, walk
from shatterproof.engines import Budget, Case, search
from shatterproof.engines.witnesses import replay
from shatterproof.grading.answers import Answer
from shatterproof.grading.assignment_file import schema
from shatterproof.grading.evaluation.expressions import listed, students_fault, written
from shatterproof.grading.evaluation.feedback import CheckedCondition
from shatterproof.grading.evaluation.literals import case_of, example
from shatterproof.grading.isolation.sandbox import Sandbox
from shatterproof.grading.kinds.question import Part, Question
from shatterproof.grading.marks import NONE, Unreadable, Unsure, Wrong, counted
from shatterproof.language.claims import parse_claim
from shatterproof.language.declarations import declare
from shatterproof.language.statements import Clause
from shatterproof.values.spelling import spell
from shatterproof.values.work import metered
from shatterproof.vocabulary import NAMESPACE

_REPEATABLE = ("enumeration", "corpus", "z3")  # Hypothesis's draws depend on more than the seed
_VERDICT = "holds"
_POINTS_RULE = (
    "The points are numbered from one up to the largest that you name. "
    "For a class on n points, write `Class(sets, n)`."
)


class Counterexample(Question):
    SHOWN: ClassVar[tuple[str, ...]] = ("for", "given", "claim")
    PRIVATE: ClassVar[tuple[str, ...]] = ("solution",)
    TYPES: ClassVar[Mapping[str, schema.Validator]] = {"solution": schema.table_of(schema.TEXT)}
    PUBLIC = True
    ALLOW = ("cube", "small_sets", "singletons", "thresholds", "intervals", "uniform")

    @cached_property
    def clause(self) -> Clause:
        claim, given = self.settings.text("claim"), self.settings.texts("given")
        with self.settings.naming_key("for"):
            variables = declare(self.settings.text("for"))
        with self.settings.naming_key("claim"):
            return parse_claim(
                claim, NAMESPACE, variables, given, self.context.constants, self.context.conventions
            )

    @property
    def names(self) -> Sequence[str]:
        return [v.name for v in self.clause.variables]

    @property
    def rules(self) -> list[str]:
        given = " and ".join(self.settings.texts("given"))
        claim = f"`{self.clause.declarations}`" + (f" with `{given}`" if given else "")
        terms = (term for whole in self.clause.terms for term in walk(whole))
        named = {
            t.name: t.value
            for t in terms
            if isinstance(t, Const) and t.name in self.variant.settled
        }
        rules = [
            f"The claim: for all {claim}, `{self.settings.text('claim')}`.",
            *(f"Here `{name} = {written(value)}`." for name, value in named.items()),
            *(f"`{v.name}` is {example(v)}." for v in self.clause.variables),
        ]
        if self._chooses_the_points and any(v.range.name == "Class" for v in self.clause.variables):
            rules.append(_POINTS_RULE)
        return rules

    @property
    def _chooses_the_points(self) -> bool:
        return self.clause.has_points and self.clause.fixed_domain is None

    def _case(self, answer: Answer) -> Case:
        terms = {}
        for v in self.clause.variables:
            try:
                terms[v.name] = self.read(answer, v.name)
            except (Wrong, Unreadable) as error:
                raise type(error)(f"for {v.name}, {error}") from None
        with students_fault():
            return case_of(self.clause.variables, terms, self.context, self.clause.fixed_domain)

    def refute(self, case: Case) -> str:
        """Why the case is a counterexample, if it is one."""
        clause, at = self.clause, (case.values, case.domain)
        with students_fault("the claim has no value there: "):
            for premise in clause.premises:
                if failure := CheckedCondition(self.context, premise, *at).failure():
                    raise Wrong(f"the claim is not about this case, since {failure.quoted()}")
            conclusion = CheckedCondition(self.context, clause.conclusion, *at)
            if not (failure := conclusion.failure()):
                reason = f"this is no counterexample, since {conclusion.quoted(holds=True)}"
                points = f" (the points are {case.domain})" if self._chooses_the_points else ""
                raise Wrong(reason + points)
            objection = failure.quoted()
        with metered(2 * self.context.steps):
            if replay(clause, case) is None:
                raise Unsure("the counterexample could not be confirmed by a second evaluation")
        return objection

    def check(self, answer: Answer) -> str:
        return self.refute(self._case(answer))

    def check_publicly(self, answer: Answer) -> str:
        case = self._case(answer)
        return self.refute(case) if self.public else f"read as {listed(case.values)}"

    def parts(self, answer: Answer, sandbox: Sandbox) -> Iterator[Part]:
        yield Part(
            "answer", self.marks, self.given(answer, *self.names), lambda: self.check(answer)
        )

    def public_parts(self, answer: Answer, sandbox: Sandbox) -> Iterator[Part]:
        given = self.given(answer, *self.names)
        yield Part("answer", self.marks, given, lambda: self.check_publicly(answer))

    @cached_property
    def found(self) -> Case | None:
        """The counterexample that a quick search finds."""
        evidence = search(self.clause, Budget.of("quick", engines=_REPEATABLE))
        return next((e.witness for e in evidence if e.witness), None)

    @cached_property
    def example(self) -> Case:
        if "solution" in self.settings:
            variables = self.clause.variables
            table = self.settings.table("solution").only([v.name for v in variables])
            terms = {v.name: self.term(v.name, {}, table) for v in variables}
            with self.settings.naming_key("solution"):
                return case_of(variables, terms, self.context, self.clause.fixed_domain)
        if self.found is None:
            raise self.settings.error(
                "solution", "a quick search finds no counterexample; give one"
            )
        return self.found

    def value(self, answer: Answer, part: str) -> str:
        return listed(self._case(answer).values)

    def solution(self) -> Answer:
        return Answer("\n".join(f"{name} = {spell(x)}" for name, x in self.example.values.items()))

    def echoes(self) -> Iterator[Answer]:
        yield Answer("\n".join(f"{name} = {name}" for name in self.names))

    def warnings(self) -> Iterator[str]:
        if self.found:
            yield f"`shatterproof falsify` answers it: {listed(self.found.values)}"


class TrueOrFalse(Counterexample):
    SHOWN = (*Counterexample.SHOWN, "marks_without_counterexample")
    PRIVATE = ("solution", _VERDICT)
    PUBLIC = False

    @property
    def names(self) -> Sequence[str]:
        return [_VERDICT, *super().names]

    @property
    def rules(self) -> list[str]:
        claim, *sorts = super().rules
        marks = self.settings.amount("marks_without_counterexample", 0, self.marks)
        alone = f"False without one earns {counted(marks, 'mark') if marks else 'nothing'}."
        return [
            claim,
            f"`{_VERDICT}` is True or False. If False, give a counterexample; {alone}",
            *sorts,
        ]

    @cached_property
    def truth(self) -> bool:
        with self.settings.naming_key(_VERDICT):
            return bool(
                self.context.value(self.context.condition(self.settings.text(_VERDICT), {}))
            )

    def _verdict(self, answer: Answer) -> bool:
        words = {text.lower().strip("\"'.") for text in answer.fields(self.names)[0][_VERDICT]}
        if words and words <= {"true", "t", "yes"}:
            return True
        if words <= {"false", "f", "no"}:  # a counterexample alone says "false" clearly enough
            return False
        raise Unreadable(f"{_VERDICT} must be True or False")

    def check(self, answer: Answer) -> str:
        if self._verdict(answer):
            if self.truth:
                return "the claim is true"
            try:
                objection = self.refute(self.example)
            except Wrong as wrong:
                raise self.settings.error("solution", str(wrong)) from None
            raise Wrong(f"the claim is false: at {listed(self.example.values)}, {objection}")
        try:  # a counterexample that replays is right, whatever the author believed
            return super().check(answer)
        except (Wrong, Unreadable) as error:
            said = bool(self.given(answer, _VERDICT))
            if self.truth:  # "false" was understood, whatever the counterexample may mean
                raise (Wrong if said else type(error))(f"the claim is true; {error}") from None
            alone = self.settings.amount("marks_without_counterexample", 0, self.marks)
            earned = alone if said else NONE
            raise type(error)(f"the claim is false, but {error}", earned) from None

    def value(self, answer: Answer, part: str) -> str:
        if self._verdict(answer):
            return "True"
        return "False" if self.truth else super().value(answer, part)

    def check_publicly(self, answer: Answer) -> str:
        return "read as True" if self._verdict(answer) else super().check_publicly(answer)

    def solution(self) -> Answer:
        if not self.truth:
            return Answer(f"{_VERDICT} = False\n{super().solution().block}")
        if self.found:
            raise self.settings.error(_VERDICT, f"the claim fails at {listed(self.found.values)}")
        return Answer(f"{_VERDICT} = True")

    def warnings(self) -> Iterator[str]:
        yield from super().warnings()
        if self.truth:
            yield "`shatterproof falsify` finds no counterexample, which gives away that it is true"
