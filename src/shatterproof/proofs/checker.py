"""From the text of a proof to a verdict: its header, its lemmas, and the theorems that it cites."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import takewhile
from types import MappingProxyType

from shatterproof.core.terms import Term, called, conjuncts, substitute
from shatterproof.files.text import read_text
from shatterproof.language.declarations import declare, scope_of
from shatterproof.language.parser import Namespace, Scope
from shatterproof.language.statements import HOLDS, Clause, Statement
from shatterproof.proofs import library as shipped
from shatterproof.proofs import refutation
from shatterproof.proofs.hints import Sources
from shatterproof.proofs.reading import headers
from shatterproof.proofs.reading.expressions import Reader, at_line
from shatterproof.proofs.reading.generic_ranges import Generic, over_labelled_points
from shatterproof.proofs.reading.headers import split_header
from shatterproof.proofs.reading.layouts import layout
from shatterproof.proofs.reading.script import ProofError, ScriptLine, read_script
from shatterproof.proofs.report import (
    PROVED,
    UNJUSTIFIED,
    UNREAD,
    VACUOUS,
    ProofReport,
    Step,
    Transcribed,
)
from shatterproof.proofs.search.context import StepContext
from shatterproof.proofs.search.lemmas import Lemma, Lemmas
from shatterproof.proofs.search.prover import ProofBudget, Prover
from shatterproof.proofs.steps import StepChecker, UnreadLines
from shatterproof.proofs.structure import ClauseProof
from shatterproof.proofs.triggers import Trigger
from shatterproof.proofs.trusted import kernel
from shatterproof.proofs.trusted.kernel import Theorem
from shatterproof.proofs.trusted.normal import FALSE, UnsupportedTerm
from shatterproof.smt.solver import fresh_solver
from shatterproof.sorts import Variable
from shatterproof.syntax.conventions import NO_CONVENTIONS, Conventions
from shatterproof.values.errors import InputError
from shatterproof.vocabulary import NAMESPACE

Library = Mapping[str, Statement]
_NO_LIBRARY: Library = MappingProxyType({})


@dataclass(frozen=True)
class _Outcome:
    report: ProofReport
    lemma: Lemma | None = None  # only if the verdict is "proved"


@fresh_solver()
def check_proof(
    text: str,
    *,
    namespace: Namespace = NAMESPACE,
    library: Library = _NO_LIBRARY,
    goal: Clause | None = None,
    allowed: Collection[str] | None = None,
    milestones: Sequence[Term] = (),
    skip_unread: bool = False,
    conventions: Conventions = NO_CONVENTIONS,
) -> ProofReport:
    """Check a proof. A malformed one raises InputError, which names the line.

    Without `goal`, the text has a `for` / `given` / `show` header. With it, a header can only
    repeat the goal. `allowed` restricts the axioms and library theorems that may be cited.
    With `skip_unread`, a line that cannot be read is a step with the status "unread", and the
    other lines are judged without it.
    """
    laid_out = layout(text, namespace, conventions, has_goal=goal is not None)
    lines, sources = laid_out.lines, _sources(library, allowed, frozenset())
    unread = UnreadLines(skip=skip_unread or laid_out.is_document)
    file = _File(lines, Reader(namespace, laid_out.conventions), sources, unread)
    body = [line for line in lines if line.kind != "lemma"]
    header, steps = split_header(body)
    if goal is None:
        goal = headers.stated(header, body[0].number if body else 1, file.reader)
    elif header:
        with file.unread.guard(*header):
            file.repeats(header, goal)
    start = header[-1].number if header else body[0].number if body else 1
    report = file.prove(goal, steps, start, milestones).report
    return replace(report, remarks=laid_out.remarks, goal=goal if laid_out.is_document else None)


@fresh_solver()
def prove_in_one_step(goal: Clause) -> ProofReport:
    """The report on the proof `qed`. No counterexample is looked for."""
    lines = read_script("qed")
    file = _File(
        lines, Reader(NAMESPACE), _sources(_NO_LIBRARY, None, frozenset()), UnreadLines(skip=True)
    )
    file.budget.searches = 0
    return file.prove(goal, lines, 1).report


@fresh_solver()
def check_lemma(name: str) -> ProofReport:
    """Prove one lemma of the library afresh, from the axioms and the lemmas before it."""
    entries, known = shipped.entries(), shipped.lemmas()
    earlier = {n: known[n] for n in takewhile(lambda other: other != name, entries) if n in known}
    file = _File(
        [], shipped.READER, Sources((), lambda id: (), None, earlier), UnreadLines(skip=False)
    )
    file.budget.searches, entry = 0, entries[name]
    return file.prove(entry.clause, entry.steps, entry.first_line, is_lemma=True).report


def prove_statement(
    statement: Statement, library: Library = _NO_LIBRARY
) -> Mapping[str, ProofReport]:
    """A report for each asserted clause, by name, from the statement's proof file if it has one."""
    outcomes = _outcomes(statement, library, frozenset())
    return {name: outcome.report for name, outcome in outcomes.items()}


@lru_cache(maxsize=256)
def transcript(statement: Statement) -> list[Transcribed]:
    """The steps of the statement's proof, read but not checked."""
    steps: list[Transcribed] = []
    with suppress(InputError):
        sources = Sources((), lambda id: (), None, shipped.lemmas())
        _check_statement(statement, _text_of(statement), sources, steps)
    return steps


def theorem_named_in(text: str) -> str | None:
    """The id on the `theorem` line of a proof file, if it has one."""
    ids = (line.text for line in read_script(text) if line.kind == "theorem")
    return next((id for id in ids if id.strip("0123456789.:")), None)  # "Theorem 2." is a heading


def check_proof_of(
    statement: Statement, text: str, library: Library = _NO_LIBRARY
) -> Mapping[str, ProofReport]:
    """Like `prove_statement`, for a text that is not the statement's own file."""
    outcomes = _check_statement(statement, text, _sources(library, None, frozenset({statement.id})))
    return {name: outcome.report for name, outcome in outcomes.items()}


def _sources(library: Library, allowed: Collection[str] | None, citing: frozenset[str]) -> Sources:
    def proved(id: str) -> list[Lemma]:
        outcomes = {} if id in citing else _outcomes(library[id], library, citing)
        return [outcome.lemma for outcome in outcomes.values() if outcome.lemma]

    return Sources(library.keys(), proved, allowed, shipped.lemmas())


def _outcomes(
    statement: Statement, library: Library, citing: frozenset[str]
) -> Mapping[str, _Outcome]:
    """Check the statement's proof.

    `citing` has the ids of the statements whose proofs are being checked and cite this one. To rule
    out circular proofs, this one may not cite them.
    """
    texts: dict[Statement, str] = {}  # the texts of all the proofs that this one might cite
    waiting = [statement]
    while waiting:
        if (each := waiting.pop()) not in texts:
            texts[each] = _text_of(each)
            waiting += [s for name, s in library.items() if name in texts[each]]
    barred = citing.intersection(s.id for s in texts)
    return _checked(tuple(texts.items()), tuple(library.items()), barred)


def _text_of(statement: Statement) -> str:
    if statement.proof is None or statement.expected != HOLDS:
        return ""
    try:
        return read_text(statement.proof)
    except InputError as error:
        raise InputError(f"the proof of {statement.id} cannot be read: {error}") from None


@lru_cache(maxsize=256)
def _checked(
    texts: tuple[tuple[Statement, str], ...],
    library: tuple[tuple[str, Statement], ...],
    citing: frozenset[str],
) -> Mapping[str, _Outcome]:
    """Check the first statement's proof. The other texts are there only for the cache's key."""
    statement, text = texts[0]
    if statement.proof is None or statement.expected != HOLDS:
        return {}
    sources = _sources(dict(library), None, citing | {statement.id})
    try:
        return _check_statement(statement, text, sources)
    except ProofError as error:
        raise InputError(f"{statement.proof}, {error}") from None


@fresh_solver()
def _check_statement(
    statement: Statement, text: str, sources: Sources, transcript: list[Transcribed] | None = None
) -> dict[str, _Outcome]:
    laid_out = layout(text, namespace_of(statement), NO_CONVENTIONS, has_goal=True)
    lines = laid_out.lines
    for line in lines:
        if line.kind == "theorem" and line.text != statement.id:
            raise ProofError(line.number, f"this is a proof of {line.text}, not of {statement.id}")
    file = _File(
        lines,
        Reader(namespace_of(statement), laid_out.conventions),
        sources,
        UnreadLines(skip=False),
        transcript,
    )
    body = [line for line in lines if line.kind not in ("lemma", "theorem")]
    clauses = {clause.name: clause for clause in statement.asserted}
    sections = [line for line in body if line.kind == "clause"]
    if not sections and len(clauses) == 1:
        header, steps = split_header(body)
        file.repeats(header, statement.asserted[0])
        start = body[0].number if body else 1
        return {name: file.prove(clause, steps, start) for name, clause in clauses.items()}
    if stray := [line for line in body if line.kind not in ("clause", "let")]:
        raise ProofError(stray[0].number, 'each clause has its own block, as in `clause "upper":`')
    outcomes = {}
    for section in sections:
        if section.text not in clauses or section.text in outcomes:
            raise ProofError(
                section.number, f"prove each of these clauses once: {', '.join(clauses)}"
            )
        lets = [line for line in body if line.kind == "let" and line.number < section.number]
        outcomes[section.text] = file.prove(
            clauses[section.text], section.block, section.number, lets=lets
        )
    if transcript is not None:
        return outcomes
    return {name: outcomes.get(name) or _without_proof(each) for name, each in clauses.items()}


def _without_proof(clause: Clause) -> _Outcome:
    if not clause.variables and refutation.is_true(clause):
        return _Outcome(
            ProofReport(PROVED, reason="it has no variables, and was evaluated exactly")
        )
    return _Outcome(ProofReport(UNJUSTIFIED, reason="the file has no proof of this clause"))


def namespace_of(*statements: Statement) -> Namespace:
    """The vocabulary, and the definitions that the statements use."""
    found = dict(NAMESPACE)
    terms = (term for s in statements for clause in s.clauses for term in clause.terms)
    for definition in called(terms, skip=lambda d: d.name in NAMESPACE or d.body is None):
        found.setdefault(definition.name, definition)
    return found


class _File:
    """The lemmas of a file, and the clauses proved so far, which later ones may cite."""

    def __init__(
        self,
        lines: Sequence[ScriptLine],
        reader: Reader,
        sources: Sources,
        unread: UnreadLines,
        transcript: list[Transcribed] | None = None,
    ) -> None:
        self.reader, self.sources, self.transcript = reader, sources, transcript
        self.budget = ProofBudget() if transcript is None else ProofBudget(queries=0, searches=0)
        self.unread = unread
        self.steps: list[Step] = []  # the steps of the file's lemmas
        for line in lines:
            for part in line.parts:
                if part.kind == "unread" and not unread.skip:
                    raise ProofError(part.number, part.text)
        for line in (line for line in lines if line.kind == "lemma"):
            with unread.guard(line):
                self._lemma(line)

    def _lemma(self, line: ScriptLine) -> None:
        if line.text in self.sources.lemmas:
            raise ProofError(line.number, f"there is already a lemma {line.text}")
        header, steps = split_header(line.block)
        clause = headers.stated(header, line.number, self.reader)
        checker = StepChecker(
            clause, self.reader, self.sources, self.budget, self.unread, self.transcript
        )
        argument = ClauseProof(checker, scope_of(clause.variables))
        said = (line for line in header if line.kind in ("given", "show"))
        conditions = headers.conditions(header, argument.state.scope, self.reader)
        for each, condition in (
            zip(said, conditions, strict=True) if self.transcript is not None else ()
        ):
            checker.transcribe(each, condition, argument.state)
        theorem = argument.check(steps, header[-1].number)
        triggers = headers.triggers(header, clause, self.reader)
        self._learn(line.text, theorem, steps, scope_of, triggers)
        self.steps += checker.steps

    def _learn(
        self,
        name: str,
        theorem: Theorem | None,
        steps: Sequence[ScriptLine],
        scope: Callable[[Sequence[Variable]], Scope],
        triggers: tuple[Trigger, ...] = (),
    ) -> Lemma | None:
        """Let later proofs cite the theorem. For labelled points, its steps are checked again."""
        sources, lemma = self.sources, None

        @cache
        def relabelled() -> Theorem | None:
            with suppress(InputError, UnsupportedTerm):
                if theorem and (clause := over_labelled_points(theorem.clause)):
                    budget = ProofBudget(searches=0)
                    checker = StepChecker(
                        clause, self.reader, sources, budget, UnreadLines(skip=False)
                    )
                    found = ClauseProof(checker, scope(clause.variables)).check(steps, 1)
                    return found if found and found.gaps <= theorem.gaps else None
            return None

        if theorem:
            needs = {trigger.kind: frozenset[str]() for trigger in triggers}
            lemma = Lemma(name, lambda: (theorem, triggers), needs, relabelled)
        if name:
            self.sources = replace(sources, lemmas={**sources.lemmas, name: lemma})
        return lemma

    def repeats(self, header: Sequence[ScriptLine], goal: Clause) -> None:
        """Raise ProofError unless the header only repeats the given goal."""
        conditions = iter(headers.conditions(header, scope_of(goal.variables), self.reader))
        for line in (line for line in header if line.kind not in ("let", "about", "whenever")):
            with at_line(line.number):
                if line.kind == "for":
                    fits = set(declare(line.text)) <= set(goal.variables)
                else:
                    said = conjuncts(next(conditions))
                    own = goal.premises if line.kind == "given" else conjuncts(goal.conclusion)
                    fits = all(any(_same(part, term) for term in own) for part in said)
                    fits &= line.kind == "given" or len(said) == len(own)
            if not fits:
                raise ProofError(
                    line.number,
                    "this header differs from the statement to be proved; leave the header out",
                )

    def prove(
        self,
        clause: Clause,
        lines: Sequence[ScriptLine],
        header: int,
        milestones: Sequence[Term] = (),
        lets: Sequence[ScriptLine] = (),
        *,
        is_lemma: bool = False,
    ) -> _Outcome:
        own = {
            line.text.partition("=")[0].strip() for line in (*lets, *lines) if line.kind == "let"
        }

        def scope_for(variables: Sequence[Variable]) -> Scope:
            names = scope_of(variables)
            quantities = {n: substitute(t, names) for n, t in clause.quantities if n not in own}
            scope: Scope = {**quantities, **names}
            for line in lets:
                with suppress(InputError):  # it may be about the variables of another clause
                    scope = self.reader.let(line.text, scope)
            return scope

        checker = StepChecker(
            clause, self.reader, self.sources, self.budget, self.unread, self.transcript
        )
        argument = ClauseProof(checker, scope_for(clause.variables))
        theorem = argument.check(lines, header)
        lemma = self._learn(clause.name, theorem, lines, scope_for)
        # If there are several clauses, a bad lemma counts only against those that use it.
        gaps = theorem.gaps if theorem else frozenset()
        shared = [s for s in self.steps if s.status == PROVED or s.line in gaps or not clause.name]
        steps = [*self.unread.steps, *shared, *checker.steps]
        report = ProofReport(
            PROVED,
            axioms=tuple(sorted(theorem.axioms)) if theorem else (),
            steps=tuple(sorted(steps, key=lambda step: step.line)),
            reached=tuple(checker.reaches(each, argument.state) for each in milestones),
            clock=self.budget.clock,
        )
        report = _with_verdict(report, theorem, header)
        if not is_lemma and self.transcript is None:
            report = _unless_vacuous(clause, report, self.sources.automatic_lemmas)
        return _Outcome(report, lemma if report.verdict == PROVED else None)


def _with_verdict(report: ProofReport, theorem: Theorem | None, header: int) -> ProofReport:
    """Take the verdict from the first bad step. `proved` also needs a theorem without gaps."""
    if bad := next((step for step in report.steps if step.status != PROVED), None):
        verdict = UNJUSTIFIED if bad.status == UNREAD else bad.status
        return replace(
            report, verdict=verdict, line=bad.line, reason=bad.reason, witness=bad.witness
        )
    if theorem is None or theorem.gaps:
        line = min(theorem.gaps) if theorem else header
        reason = "this clause uses another clause that is not proved; prove that one first"
        return replace(report, verdict=UNJUSTIFIED, line=line, reason=reason)
    return report


def _unless_vacuous(clause: Clause, report: ProofReport, lemmas: Lemmas) -> ProofReport:
    """Contradictory hypotheses prove anything, so a proof needs values that meet them."""
    is_generic = any(isinstance(v.range, Generic) for v in clause.variables)  # no search can try it
    if not clause.premises or (found := refutation.example(clause)).witness:
        return report
    if _contradictory(clause, lemmas):
        reason = "the premises contradict each other, so they would prove anything"
    elif report.verdict == PROVED and not is_generic:
        reason = "every step follows, but no values were found that meet the premises"
    else:
        return report
    reached, clock = (False,) * len(report.reached), report.clock or found.clock
    return replace(
        report,
        verdict=VACUOUS,
        line=None,
        reason=reason,
        witness=None,
        reached=reached,
        clock=clock,
    )


def _contradictory(clause: Clause, lemmas: Lemmas) -> bool:
    with suppress(UnsupportedTerm):
        given = tuple(map(kernel.assume, kernel.hypotheses(clause)))
        return Prover(ProofBudget(), lemmas).search(FALSE, StepContext(given)) is not None
    return False


def _same(a: Term, b: Term) -> bool:
    with suppress(UnsupportedTerm):
        return kernel.same(a, b)
    return a == b
