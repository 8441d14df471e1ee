"""Give one line its status: proved, refuted at exact values, or unjustified."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from shatterproof.core.render import render
from shatterproof.core.terms import TRUE, App, Binder, Const, Term, Var, conjuncts, substitute
from shatterproof.language.abbreviations import Abbreviation
from shatterproof.language.statements import Clause
from shatterproof.operators.build import fold, operation
from shatterproof.proofs import refutation
from shatterproof.proofs.goal_matching import stated, with_exp
from shatterproof.proofs.hints import CitationError, Sources, context_of, lemma_named
from shatterproof.proofs.reading.expressions import Loop, Reader, at_line
from shatterproof.proofs.reading.script import ProofError, ScriptLine
from shatterproof.proofs.report import (
    PROVED,
    REFUTED,
    UNJUSTIFIED,
    UNREAD,
    Step,
    StepCause,
    Transcribed,
)
from shatterproof.proofs.search.context import StepContext
from shatterproof.proofs.search.diagnosis import diagnosis
from shatterproof.proofs.search.patterns import is_scalar_comparison, key_of, open_subterms
from shatterproof.proofs.search.prover import LINEAR, MODELS, NONLINEAR, ProofBudget, Prover
from shatterproof.proofs.search.relevance import InstantiationLimits
from shatterproof.proofs.state import PREVIOUS, State
from shatterproof.proofs.trusted import kernel
from shatterproof.proofs.trusted.definedness import obligations
from shatterproof.proofs.trusted.kernel import Fact
from shatterproof.proofs.trusted.normal import FALSE, ONE, UnsupportedTerm, conjunction, normal
from shatterproof.values.wording import shorten

# Signs of blackboard notation or LaTeX: a command, bars, a factorial, or a product without a star.
_NOTATION = re.compile(r"[\\!√](?!=)|(?<![\w)] )(?<![\w)])\||\b\d+(?:[^\W\d]|\()|\)[\w(]")
_QUERIES_FOR_A_MESSAGE = 120
_SPENT = "the work allowed for one proof is used up; fix the lines above, or give reasons with `by`"


class UnreadLines:
    """Handles a line that cannot be read: with `skip` it is an unread step, or else an error."""

    def __init__(self, *, skip: bool) -> None:
        self.skip = skip
        self.steps: list[Step] = []

    @contextmanager
    def guard(self, *lines: ScriptLine) -> Iterator[None]:
        """If the block fails to read these lines, note which one and go on after the block."""
        try:
            with at_line(lines[0].number):
                yield
        except ProofError as error:
            if not self.skip:
                raise
            every = (part for line in lines for part in line.parts)
            written = next((part.written for part in every if part.number == error.line), "")
            self.steps.append(Step(error.line, written, UNREAD, error.reason))


class StepChecker:
    """Checks the lines of one clause's proof.

    A failed line still gives a fact, so that later lines can be checked. That fact is marked with a
    gap, and so is everything that is derived from it.
    """

    def __init__(
        self,
        clause: Clause,
        reader: Reader,
        sources: Sources,
        budget: ProofBudget,
        unread: UnreadLines,
        transcript: list[Transcribed] | None = None,
    ) -> None:
        self.unread = unread
        self.transcript = transcript  # if there is one, steps are written down and not checked
        self.clause, self.reader, self.sources, self.budget = clause, reader, sources, budget
        self.steps: list[Step] = []
        self.measure: Term | None = None  # what the induction is on, if there is one

    def prover(self) -> Prover:
        return Prover(self.budget, self.sources.automatic_lemmas)

    def step(self, line: ScriptLine, claim: Term, state: State) -> Fact:
        """Check one line, record its status, and return its claim as a fact."""
        try:
            key_of(normal(claim))
            obligations(normal(claim))
        except UnsupportedTerm as error:
            self.fail(line, claim, state, str(error))
            return kernel.admit(TRUE, line.number)
        try:
            with at_line(line.number):
                context = context_of(line.hints, state, self.sources, self.reader)
        except (CitationError, UnsupportedTerm) as error:
            cause = error.cause if isinstance(error, CitationError) else None
            self.fail(line, claim, state, str(error), cause=cause)
            return kernel.admit(claim, line.number)
        if self.transcript is not None:
            self.transcribe(line, claim, state)
            return kernel.admit(claim, line.number)
        fact = self.prove(claim, context, partial(self._is_plainly_false, claim, state))
        reason = self._undefined(claim, context, state)
        if fact and not reason:
            self.record(line, PROVED, plain=self._plain(line, claim))
            return fact
        reason = reason if self.budget.queries else _SPENT
        self.fail(line, claim, state, reason or partial(self._diagnosis, claim, context))
        return kernel.admit(claim, line.number)

    def transcribe(self, line: ScriptLine, claim: Term, state: State) -> None:
        if self.transcript is None:
            return
        names = {t: n for n, t in state.scope.items() if not isinstance(t, Abbreviation | Const)}
        names = {t: n for t, n in names.items() if t.children or PREVIOUS in t.free}
        reasons = ((hint, lemma_named(hint, state, self.sources)) for hint in line.hints)
        self.transcript.append(Transcribed(line, claim, names, tuple(reasons)))

    def _diagnosis(self, claim: Term, context: StepContext) -> str:
        own = Prover(ProofBudget(_QUERIES_FOR_A_MESSAGE), self.sources.automatic_lemmas)
        return "; ".join([diagnosis(claim, context, own, shown), *context.unknown])

    def step_if_it_follows(self, line: ScriptLine, claim: Term, state: State) -> Fact | None:
        context = context_of(line.hints, state, self.sources, self.reader)
        fact = self.prove(claim, context)
        if fact is None or self._undefined(claim, context, state):
            return None
        self.record(line, PROVED, plain=self._plain(line, claim))
        return fact

    def _plain(self, line: ScriptLine, claim: Term) -> str:
        """Return the claim in the plain notation, or "" if the line is written in it already."""
        if line.kind not in ("claim", "link", "aside") or not _NOTATION.search(line.text):
            return ""
        return render(claim).replace(PREVIOUS, getattr(self.measure, "name", ""))

    def close_goal(self, line: ScriptLine, goal: Term, state: State) -> Fact:
        """Derive the goal, which the lines must state. The checker does not finish a chain."""
        claim, said = normal(goal), [fact.claim for fact in state.known]
        if exact := [fact for fact in state.known if key_of(fact.claim) == key_of(claim)]:
            return min(exact, key=lambda fact: len(fact.gaps))
        compared = [part for part in conjuncts(claim) if is_scalar_comparison(part)]
        if not said:
            reason = "there are no steps; write a chain, or `qed` if the goal follows in one step"
        elif any(map(_is_a_contradiction, said)) or all(self.says(part, said) for part in compared):
            return self.step(line, goal, state)
        elif all(self.says(_weakened(part), said) for part in compared):
            reason = "the steps show <=, but the goal is strict; one of them must be strict"
        else:
            reason = f"the steps end with {shown(said[-1])}, and do not reach {shown(goal)}"
        self.fail(line, goal, state, reason, is_goal=True)
        return kernel.admit(goal, line.number)

    def says(self, claim: Term, lines: Sequence[Term]) -> bool:
        """Whether the lines state the claim, up to rearranging its sides."""

        def equal(a: Term, b: Term) -> bool:
            same = operation("==", a, b)
            return a.free == b.free and bool(self.prover().follows(same, [], NONLINEAR))

        return stated(with_exp(claim), map(with_exp, lines), equal)

    def reaches(self, milestone: Term, state: State) -> bool:
        """Whether the proved lines state the milestone, or imply it when the hypotheses do not."""
        own, given = ([f for f in facts if not f.gaps] for facts in (state.known, state.given))
        try:
            claim = with_exp(normal(milestone))
            if self.says(claim, [fact.claim for fact in own]):
                return True
            own = [kernel.assume(with_exp(fact.claim)) for fact in own]
            without, having = (
                Prover(ProofBudget(), self.sources.automatic_lemmas).by_solver(
                    claim, StepContext(tuple(given), named=facts), InstantiationLimits(), LINEAR
                )
                for facts in ((), tuple(own))
            )
        except UnsupportedTerm:
            return False
        return having is not None and without is None

    def prove(
        self, claim: Term, context: StepContext, is_false: Callable[[], bool] = lambda: False
    ) -> Fact | None:
        """Prove the claim, preferring facts that depend on no failed step."""
        sound, prover = tuple(fact for fact in context.known if not fact.gaps), self.prover()

        def search(known: tuple[Fact, ...], *, thorough: bool) -> Fact | None:
            return prover.search(claim, replace(context, known=known), thorough=thorough)

        if fact := search(sound, thorough=False):
            return fact
        if is_false():  # a false claim can follow only from a false line above it
            has_gaps = any(fact.gaps for fact in (*context.given, *context.known))
            return search(context.known, thorough=True) if has_gaps else None
        # Irrelevant lines can make the solver fail, yet adding a true line should not break a later
        # one. So the last tries use only the lines most like the claim, and then no lines at all.
        closest = _closest(claim, context.known)[:3]
        tries = dict.fromkeys([sound, context.known, closest, *((f,) for f in closest), ()])
        found = (
            search(known, thorough=known in (sound, context.known, closest, ())) for known in tries
        )
        return next(filter(None, found), None)

    def _is_plainly_false(self, claim: Term, state: State) -> bool:
        """Search briefly for a counterexample, to avoid a long search for an impossible proof."""
        if not self.budget.searches:
            return False
        return refutation.fails_at_once(self.clause, *self._closed(claim, state))

    def combine(self, claim: Term, facts: Sequence[Fact], line: ScriptLine) -> Fact:
        """Derive what the layout implies, such as the relation between the ends of a chain.

        This is recorded as a step only if it fails.
        """
        found = self.prover().follows(claim, facts, LINEAR, MODELS)
        found = found or self.prove(claim, StepContext(tuple(facts)))
        if found is None and not any(fact.gaps for fact in facts):
            reason = f"the steps together do not imply {shown(claim)}; add the missing step"
            self.record(line, UNJUSTIFIED, reason if self.budget.queries else _SPENT)
        return found or kernel.admit(claim, line.number)

    def check_defined(self, line: ScriptLine, claim: Term, state: State) -> None:
        if reason := self._undefined(claim, StepContext(state.given, state.known), state):
            self.record(line, UNJUSTIFIED, reason)

    def _undefined(self, claim: Term, context: StepContext, state: State) -> str:
        """Return why the claim may have no value, or "" if it is shown to have one."""
        due = [
            each for each in obligations(normal(claim)) if key_of(each.claim) not in state.defined
        ]
        if unsupported := next((each for each in due if each.claim == FALSE), None):
            return f"proofs cannot tell when {shown(unsupported.culprit)} has a finite value"
        context = StepContext(context.given, (*context.known, *context.named))
        if due and not self.prove(conjunction([each.claim for each in due]), context):
            for each in due:
                if len(due) == 1 or not self.prove(each.claim, context):
                    reason = f"{shown(each.culprit)} may be undefined"
                    if each.needs == FALSE:
                        return reason
                    return f"{reason}; first show that {shown(each.needs)}"
        state.defined |= {key_of(each.claim) for each in due}
        return ""

    def fail(
        self,
        line: ScriptLine,
        claim: Term,
        state: State,
        why: str | Callable[[], str],
        *,
        is_goal: bool = False,
        cause: StepCause | None = None,
    ) -> None:
        """Record a bad line, with a counterexample if the engines find one."""
        finding = refutation.SearchResult()
        if self.budget.searches:
            self.budget.searches -= 1
            finding = refutation.counterexample(self.clause, *self._closed(claim, state))
            self.budget.clock |= finding.clock
        witness = finding.witness
        reason = why if isinstance(why, str) else "" if witness else why()
        if witness is None:
            reason = f"{reason} ({finding.undefined})" if finding.undefined else reason
            self.record(line, UNJUSTIFIED, reason, self._plain(line, claim), cause)
            return
        false = f"false at {witness}" if witness.values else "false"
        reason = f"{reason}. The goal itself is {false}" if is_goal else f"this is {false}"
        variables = finding.variables
        self.steps.append(
            Step(
                line.number,
                line.written,
                REFUTED,
                reason,
                witness,
                variables,
                self._plain(line, claim),
            )
        )

    def _closed(self, claim: Term, state: State) -> tuple[list[Term], Term]:
        """Restate a line inside blocks as premises and a claim in the clause's variables alone."""
        for around in reversed(state.around):
            if isinstance(around, Loop):
                binder = Binder((around.x,), around.source, around.condition)
                claim = fold("all", claim, [binder])
            else:
                claim = operation("implies", around, claim)
        shift: dict[str, Term] = {}
        if PREVIOUS in claim.free and isinstance(n := self.measure, Var):
            shift = {n.name: operation("+", n, ONE), PREVIOUS: n}
        return [substitute(p, shift) for p in self.clause.premises], substitute(claim, shift)

    def record(
        self,
        line: ScriptLine,
        status: str,
        reason: str = "",
        plain: str = "",
        cause: StepCause | None = None,
    ) -> None:
        if isinstance(self.measure, Var):
            reason = reason.replace(PREVIOUS, self.measure.name)
        self.steps.append(Step(line.number, line.written, status, reason, plain=plain, cause=cause))


def _closest(claim: Term, facts: Sequence[Fact]) -> tuple[Fact, ...]:
    """Return the facts that share a compound term with the claim, those sharing most first."""
    own = {key_of(term) for term in open_subterms(normal(claim)) if term.children}

    def shared(fact: Fact) -> int:
        return sum(map(len, own.intersection(map(key_of, open_subterms(fact.claim)))))

    return tuple(sorted(filter(shared, facts), key=shared, reverse=True))


def _is_a_contradiction(said: Term) -> bool:
    """Whether it is False, or the end of a block that supposes something and arrives at False."""
    return said == FALSE or (
        isinstance(said, App) and said.op == "implies" and said.args[1] == FALSE
    )


def _weakened(claim: Term) -> Term:
    return operation("<=", *claim.args) if isinstance(claim, App) and claim.op == "<" else claim


def shown(term: Term) -> str:
    return shorten(render(term).replace(kernel.X.name, "the domain"), 120)
