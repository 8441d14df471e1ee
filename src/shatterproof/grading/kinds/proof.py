"""A proof, checked step by step against the author's goal, with marks for the milestones."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cache, cached_property
from typing import Any

from shatterproof.core.terms import Term
from shatterproof.grading.answers import MAX_ANSWER, Answer
from shatterproof.grading.evaluation.expressions import reading, shown, students_fault
from shatterproof.grading.isolation.sandbox import Sandbox
from shatterproof.grading.kinds.question import Part, Question
from shatterproof.grading.marks import NONE, Unreadable, Unsure, Wrong, counted, figure, shorten
from shatterproof.language.claims import parse_claim
from shatterproof.language.declarations import declare, scope_of
from shatterproof.language.statements import Clause, Statement
from shatterproof.proofs import ProofReport, check_proof
from shatterproof.proofs.hints import CALCULUS, LIBRARY
from shatterproof.proofs.library import SUBJECTS, lemmas
from shatterproof.proofs.reading.layouts import layout
from shatterproof.proofs.report import PROVED, REFUTED, UNJUSTIFIED, UNREAD, StepCause
from shatterproof.smt.models import CLOCK
from shatterproof.syntax.conventions import Conventions
from shatterproof.syntax.source import suggest
from shatterproof.theorems import collection
from shatterproof.vocabulary import NAMESPACE

_WHOLES = {
    LIBRARY: "the whole library",
    CALCULUS: "inequalities that a derivative shows",
    **{subject: f"the library's lemmas on {subject}" for subject in SUBJECTS},
}


@cache
def _library() -> Mapping[str, Statement]:
    return {statement.id: statement for statement in collection()}


def _in_place(answer: Answer) -> str:
    """The proof after as many empty lines as make its line numbers those of the sheet."""
    return "\n" * (answer.first_line - 1) + "\n".join(answer.lines)


def _cites_an_unproved_theorem(report: ProofReport) -> bool:
    """Return whether such a citation is the reason for the report's verdict."""
    first_bad = next((step for step in report.steps if step.status != PROVED), None)
    if first_bad is None or report.verdict != UNJUSTIFIED:
        return False
    return first_bad.cause is StepCause.UNPROVED_CITATION


class Proof(Question):
    SHOWN = ("for", "given", "show", "lemmas")
    PRIVATE = ("solution", "milestones")
    PUBLIC = True

    @cached_property
    def goal(self) -> Clause:
        with self.settings.naming_key("for"):
            variables = declare(self.settings.text("for", ""))
        with self.settings.naming_key("show"):
            given = self.settings.texts("given")
            goal = parse_claim(
                self.settings.text("show"),
                NAMESPACE,
                variables,
                given,
                None,
                self.context.conventions,
            )
        return replace(goal, variables=variables)

    @cached_property
    def lemmas(self) -> list[str]:
        for name in (names := self.settings.texts("lemmas")):
            if name not in (known := (LIBRARY, CALCULUS, *SUBJECTS, *lemmas(), *_library())):
                raise self.settings.error("lemmas", f"there is no {name}{suggest(name, known)}")
        return names

    @cached_property
    def milestones(self) -> list[tuple[str, Term, Fraction]]:
        found, scope = [], scope_of(self.goal.variables)
        for table in self.settings.tables("milestones"):
            (claim,) = self.conditions("claim", scope, table.only(("claim", "marks")))
            found.append((table.text("claim"), claim, table.amount("marks")))
        if found and sum(marks for *_, marks in found) >= self.marks:
            raise self.settings.error("milestones", "together they must be worth less than `marks`")
        return found

    @property
    def asks_for_steps(self) -> bool:
        return bool(self.settings.tables("milestones"))

    def redacted(self) -> dict[str, Any]:
        milestones = self.settings.tables("milestones")
        return {"milestones": [{"marks": table.text("marks")} for table in milestones]}

    @property
    def rules(self) -> list[str]:
        may = "".join(f"{_WHOLES.get(name, f'`{name}`')}, " for name in self.lemmas)
        excluded = "other theorem" if may else "theorem"
        rules = [
            "Write the steps under the goal, one on a line. A chain goes on with `<=` or `==`.",
            f"After `by` you may cite {may}definitions and your own named lines, but no "
            f"{excluded}.",
        ]
        if self.asks_for_steps:
            rules.append("Steps on the way earn marks; a single step earns none.")
        return rules

    @cached_property
    def header(self) -> list[str]:
        declared = [f"for {self.goal.declarations}"] if self.goal.variables else []
        given = [f"given {text}" for text in self.settings.texts("given")]
        return [
            " ".join(line.split())
            for line in (*declared, *given, f"show {self.settings.text('show')}")
        ]

    @property
    def blank(self) -> Answer:
        return Answer("\n".join([*self.header, "", ""]))

    def _written(self, answer: Answer) -> str:
        """The whole block, unless it holds nothing but the goal as it was handed out."""
        goal = {"".join(line.split()) for line in ("", *self.header)}
        is_blank = all("".join(line.split()) in goal for line in answer.lines)
        return "" if is_blank else answer.block

    def _report(
        self, text: str, milestones: list[Term], conventions: Conventions | None = None
    ) -> ProofReport:
        goal, lemmas = self.goal, self.lemmas
        with students_fault(), reading():
            return check_proof(
                text,
                library=_library(),
                goal=goal,
                allowed=lemmas,
                milestones=milestones,
                skip_unread=True,
                conventions=conventions or self.context.conventions,
            )

    def _check(self, answer: Answer, milestones: list[tuple[str, Term, Fraction]]) -> str:
        if len(answer.block) > MAX_ANSWER:
            raise Unreadable(f"the proof is too long: the limit is {MAX_ANSWER:,} characters")
        report = self._report(
            _in_place(answer), [claim for _, claim, _ in milestones], answer.conventions
        )
        if report.verdict == PROVED:
            if self.asks_for_steps and len(report.steps) == 1:
                raise Wrong(
                    "this only states the goal; the marks are for the steps that lead to it"
                )
            if milestones and not any(report.reached) and self.shortcut:
                raise Unsure("the checker can close this goal unaided, and no milestone is reached")
            return f"it is proved, in {counted(len(report.steps), 'step')}"
        if report.clock:
            raise Unsure(CLOCK)
        reached = [m for m, yes in zip(milestones, report.reached, strict=False) if yes]
        earned = sum((marks for *_, marks in reached), NONE)
        bad = [step for step in report.steps if step.status != PROVED]
        # A false line, or a result that was ruled out, is wrong whatever the rest may be.
        fault = next(
            (s for s in bad if s.status == REFUTED or s.cause is StepCause.FORBIDDEN_CITATION), None
        )
        unread = next((s for s in bad if s.status == UNREAD), None)
        step = unread or fault or next(iter(bad), None)
        reason = f"line {step.line}, {shorten(step.text)}: {step.reason}" if step else report.reason
        if step and step.witness and step.witness.sides:
            reason += ", where " + " and ".join(
                f"{s.text} is {shown(s.value)}" for s in step.witness.sides
            )
        reason += "".join(f". Reached, for {figure(marks)}: {text}" for text, _, marks in reached)
        bare = report.verdict == UNJUSTIFIED and len(report.steps) == 1 and not report.remarks
        if unread:  # a later line may be false only because this one was left out
            raise Unreadable(reason, earned)
        raise (Wrong if fault or bare else Unsure)(reason, earned)

    def parts(self, answer: Answer, sandbox: Sandbox) -> Iterator[Part]:
        milestones = self.milestones
        yield Part(
            "proof", self.marks, self._written(answer), lambda: self._check(answer, milestones)
        )

    def public_parts(self, answer: Answer, sandbox: Sandbox) -> Iterator[Part]:
        def check() -> str:
            if self.public:
                return self._check(answer, [])
            with reading():
                layout(_in_place(answer), NAMESPACE, answer.conventions, has_goal=True)
            return "its lines are laid out as a proof"

        yield Part("proof", self.marks, self._written(answer), check)

    def _normalised(self, part: Part, text: str) -> Any:
        lines = filter(str.strip, text.split("\n"))
        return [
            (len(line) - len(line.lstrip()), super(Proof, self)._normalised(part, line))
            for line in lines
        ]

    def solution(self) -> Answer:
        return Answer("\n".join([*self.header, "", self.settings.text("solution").strip("\n")]))

    @cached_property
    def _single_lines(self) -> dict[str, ProofReport]:
        lines = ("qed", *(f"qed by {name}" for name in self.lemmas if name not in _WHOLES))
        return {line: self._report(line, []) for line in lines}

    @property
    def shortcut(self) -> str:
        """A single line that the checker accepts as the whole proof, if there is one."""
        return next((line for line, r in self._single_lines.items() if r.verdict == PROVED), "")

    def echoes(self) -> Iterator[Answer]:
        # If `qed` is a full answer, so is a copy of the goal. `warnings` tells the author.
        if self.asks_for_steps or self.shortcut != "qed":
            yield Answer(self.settings.text("show"))

    def warnings(self) -> Iterator[str]:
        if self.shortcut:
            outcome = "earns full marks; milestones would prevent that"
            if self.asks_for_steps:
                outcome = "is refused, and a proof that reaches no milestone goes to review"
            yield f"the goal closes in one step: `{self.shortcut}` {outcome}"
        yield from (r.reason for r in self._single_lines.values() if _cites_an_unproved_theorem(r))
        report = self._report(self.solution().block, [claim for _, claim, _ in self.milestones])
        for (text, *_), reached in zip(self.milestones, report.reached, strict=True):
            if not reached:
                yield f"the solution does not reach the milestone {text}"
