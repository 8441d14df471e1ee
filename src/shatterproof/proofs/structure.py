"""Walk through the proof of one clause: its chains, blocks, cases and induction."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import permutations

from shatterproof.core.terms import (
    TRUE,
    App,
    Binder,
    Const,
    Fold,
    Term,
    Var,
    chain,
    conjuncts,
    substitute,
)
from shatterproof.language.declarations import scope_of
from shatterproof.language.parser import Scope
from shatterproof.operators.build import fold, operation
from shatterproof.proofs.hints import CitationError
from shatterproof.proofs.reading.expressions import at_line, renamed
from shatterproof.proofs.reading.script import ProofError, ScriptLine
from shatterproof.proofs.report import PROVED, UNJUSTIFIED
from shatterproof.proofs.search.citations import Citation
from shatterproof.proofs.search.context import StepContext
from shatterproof.proofs.search.patterns import head, is_scalar_comparison, key_of
from shatterproof.proofs.search.prover import LINEAR
from shatterproof.proofs.state import PREVIOUS, State
from shatterproof.proofs.steps import StepChecker
from shatterproof.proofs.trusted import kernel
from shatterproof.proofs.trusted.definedness import obligations
from shatterproof.proofs.trusted.kernel import Fact, RuleError, Theorem
from shatterproof.proofs.trusted.normal import (
    FALSE,
    ONE,
    ZERO,
    UnsupportedTerm,
    conjunction,
    member,
    normal,
)
from shatterproof.proofs.trusted.schemas import instance
from shatterproof.sorts import NAT
from shatterproof.values.errors import InputError

_RELATIONS = ("<", ">", "<=", ">=", "==")  # the first of these in a chain relates its two ends
_MISPLACED = {
    "qed": "`qed` stands for the goal, and belongs outside `for` and `suppose` blocks",
    "induction": "a proof has one induction, outside all blocks; put another in a lemma",
    "base": "`base:` and then `step:` follow `induction on n`, where n is a declared Nat",
    "step": "`step:` comes after `base:`",
    "otherwise": "`otherwise:` comes after a `case`",
    "for": "`for x in A:` ends with a colon, and declarations belong in the header",
    "given": "premises belong in the header, before `show`",
    "show": "a proof has one goal; state a lemma as `lemma NAME:` with its own indented header",
    "about": "`about` belongs in the header of a lemma, before `show`",
    "whenever": "`whenever` belongs in the header of a lemma, before `show`",
    "lemma": "a lemma stands outside all blocks",
}


class ClauseProof:
    def __init__(self, checker: StepChecker, scope: Scope) -> None:
        self.checker, self.clause, self.reader = checker, checker.clause, checker.reader
        self.state = State(scope)

    def check(self, lines: Sequence[ScriptLine], header: int) -> Theorem | None:
        """Check the lines. Return the theorem, with a gap for each failed line that it uses."""
        state, checker, goal = self.state, self.checker, self.clause.conclusion
        try:
            state.given = tuple(map(kernel.assume, kernel.hypotheses(self.clause)))
            key_of(kernel.to_show(self.clause))
            premises = conjunction(list(self.clause.premises))
            checker.check_defined(ScriptLine(header, "given", "", "the premises"), premises, state)
        except UnsupportedTerm as error:
            checker.fail(ScriptLine(header, "show", "", "the goal"), goal, state, str(error))
            return None
        self._lines(lines, state, goal)
        closing = ScriptLine(lines[-1].last if lines else header, "qed", "", "the end of the proof")
        reached = checker.close_goal(closing, goal, state)
        defined = [self._defined(each.claim, closing) for each in obligations(normal(goal))]
        shown = state.leave(kernel.conjoin([*defined, reached]))
        return kernel.conclude(self.clause, shown, checker.measure)

    def _defined(self, obligation: Term, closing: ScriptLine) -> Fact:
        """Prove one of the conditions for the goal to have a value, as the kernel requires."""
        state, checker = self.state, self.checker
        if fact := checker.prove(obligation, StepContext(state.given, state.known)):
            return fact
        if all(step.status == PROVED for step in checker.steps):
            checker.record(closing, UNJUSTIFIED, "the goal may be undefined")
        return kernel.admit(obligation, closing.number)

    def _lines(self, lines: Sequence[ScriptLine], state: State, goal: Term | None) -> None:
        for group in _groups(lines):
            with self.checker.unread.guard(*group):
                try:
                    self._group(group, state, goal)
                except (UnsupportedTerm, RuleError) as error:
                    self.checker.record(group[0], UNJUSTIFIED, str(error))
                except RecursionError:
                    raise InputError(
                        "this line is nested too deeply; split it into smaller steps"
                    ) from None

    def _group(self, group: list[ScriptLine], state: State, goal: Term | None) -> None:
        line, checker = group[0], self.checker
        match line.kind:
            case "unread":
                raise InputError(line.text)
            case "let":
                state.scope = self.reader.let(line.text, state.scope)
            case "claim":
                self._chain(line, state)
            case "gap":
                claim = self.reader.condition(line.text, state.scope)
                state.write(kernel.admit(claim, line.number), line.name)
                checker.record(line, UNJUSTIFIED, f"this is a gap: {line.name or line.text}")
            case "qed" if goal is not None:
                state.write(checker.step(line, goal, state), line.name)
            case "take":
                self._take(line, state)
            case "each":
                self._each(line, state)
            case "suppose":
                condition = self.reader.condition(line.text, state.scope)
                state.write(self._supposing(line, condition, state, None), line.name)
            case "aside":
                self._aside(line, state)
            case "assume" if self._follows(line, state):
                self._lines(line.block, state, goal)
            case "assume":
                self._group([replace(line, kind="suppose")], state, goal)
            case "case" if len(group) == 1 and self.reader.conventions.latex:  # "If p, then ..."
                self._group([replace(line, kind="assume")], state, goal)
            case "case":
                self._cases(group, state, goal)
            case "induction" if state is self.state and checker.measure is None:
                self._begin_induction(self.reader.term(line.text, state.scope))
            case "base" if state is self.state and len(group) == 2:
                self._base_and_step(group[0], group[1])
            case kind:
                raise InputError(
                    _MISPLACED.get(kind, f"`{kind}` belongs only in the proof file of a @theorem")
                )

    def _aside(self, line: ScriptLine, state: State) -> None:
        """Try a relation that stands inside a remark. It becomes a step only if it follows."""
        with suppress(InputError, UnsupportedTerm, CitationError):
            claim = self.reader.condition(line.text, state.scope)
            if fact := self.checker.step_if_it_follows(line, claim, state):
                state.write(fact)

    def _follows(self, line: ScriptLine, state: State) -> bool:
        """Whether a sentence such as "Let x > 0" only repeats what is known."""
        claim = self.reader.condition(line.text, state.scope)
        return self.checker.prove(claim, StepContext(state.given, state.known)) is not None

    def _chain(self, line: ScriptLine, state: State) -> None:
        step, guard = self.checker.step, self.checker.unread.guard
        if not line.links:
            state.write(step(line, self.reader.condition(line.text, state.scope), state), line.name)
            return
        first = None
        with guard(line):
            first = self.reader.term(line.text, state.scope)
        links, facts = _links(first) if first else [], []
        if first and links:
            facts.append(step(line, first, state))
            state.write(facts[-1])
        elif first:
            self.checker.transcribe(line, first, state)
        # The relations since the last readable term. The next step covers all of them at once.
        relations = []
        for link in line.links:
            relations.append(link.relation)
            new: list[App] = []
            with guard(link):
                right = self.reader.term(link.text, state.scope)
                if first:
                    left = links[-1].args[1] if links else first
                    new = _continued(left, min(relations, key=_RELATIONS.index), right)
                else:  # the start of the chain could not be read, so it starts here
                    first, new = right, _links(right)
                relations = []
            if not new:
                continue
            if {"<", ">"} <= {each.op[0] for each in (*links, *new)}:
                reason = "the chain changes direction here, so it does not compare its two ends"
                self.checker.record(link, UNJUSTIFIED, reason)
                links, facts = new, [kernel.admit(conjunction([*new]), link.number)]
            else:
                hinted = link if links else replace(link, hints=(*line.hints, *link.hints))
                links, facts = [*links, *new], [*facts, step(hinted, conjunction([*new]), state)]
            state.write(facts[-1])
        if len(facts) > 1:
            relation = min((each.op for each in links), key=_RELATIONS.index)
            whole = operation(relation, links[0].args[0], links[-1].args[1])
            facts.append(self.checker.combine(whole, facts, line.links[-1]))
            state.write(facts[-1])
        if facts:  # there are none if no link could be read
            state.name(facts[-1], line.name)

    def _take(self, line: ScriptLine, state: State) -> None:
        loop = self.reader.loop(line.text, state.scope)
        some = fold("any", loop.condition, [Binder((loop.x,), loop.source)])
        exists = self.checker.step(line, some, state)
        state.scope, state.around = loop.scope, (*state.around, loop)
        if isinstance(exists.claim, Fold):  # otherwise the kernel could not express the line
            chosen = kernel.assume(kernel.witness(loop.x, exists.claim)[1])
            state.given, state.taken = (*state.given, chosen), (*state.taken, (loop.x, exists))
            state.name(chosen, line.name)

    def _each(self, line: ScriptLine, state: State) -> None:
        loop = self.reader.loop(line.text, state.scope)
        binder = Binder((loop.x,), loop.source, loop.condition)
        self.checker.check_defined(line, fold("all", TRUE, [binder]), state)
        conditions = [] if loop.condition == TRUE else [loop.condition]
        inner = state.inside(loop, member(loop.x, normal(loop.source)), *conditions)
        fact = self._block(line, replace(inner, scope=loop.scope), None)
        for condition in conditions:
            fact = kernel.discharge(condition, fact)
        state.write(kernel.generalise(loop.x, loop.source, fact), line.name)

    def _supposing(
        self, line: ScriptLine, condition: Term, state: State, goal: Term | None
    ) -> Fact:
        self.checker.check_defined(line, condition, state)
        inner = state.inside(condition, condition)
        return kernel.discharge(condition, self._block(line, inner, goal))

    def _block(self, line: ScriptLine, inner: State, goal: Term | None) -> Fact:
        """Check the lines of a block, and return the fact that its last line states."""
        self._lines(line.block, inner, goal)
        if inner.last is None:
            steps = (*self.checker.steps, *self.checker.unread.steps)
            if any(s.line > line.number and s.status != PROVED for s in steps):
                return kernel.admit(TRUE, line.number)
            raise ProofError(line.number, "this block proves nothing; indent its lines")
        if local := [x.name for x, _ in inner.taken if x.name in inner.last.claim.free]:
            reason = (
                f"{local[0]} is local to this block, so the block's last line may not mention it"
            )
            raise ProofError(line.last, reason)
        return inner.leave(inner.last)

    def _cases(self, cases: list[ScriptLine], state: State, goal: Term | None) -> None:
        """Check each case, and that together they cover everything. Derive what all end with."""
        covered: Term = FALSE
        facts = []
        for line in cases:
            with at_line(line.number):
                condition = operation("not", covered)
                if line.kind == "case":
                    condition = self.reader.condition(line.text, state.scope)
                    covered = condition if covered is FALSE else operation("or", covered, condition)
                facts.append(self._supposing(line, condition, state, goal))
        endings = [fact.claim.children[1] for fact in facts]
        endings += [ends for ending in endings for ends in _ends(ending)]
        if cases[-1].kind == "case":
            closing = ScriptLine(cases[-1].last, "claim", "", "the cases cover everything")
            facts.append(self.checker.step(closing, covered, state))
        prover = self.checker.prover()
        common = (prover.follows(p, [*facts, *state.given], LINEAR) for p in endings if p != FALSE)
        state.write(next(filter(None, common), kernel.conjoin(facts)), cases[0].name)

    def _begin_induction(self, measure: Term) -> None:
        hypothesis = Citation(
            self.clause, partial(kernel.induction_hypothesis, self.clause, measure)
        )
        try:
            hypothesis.at(scope_of(self.clause.variables))
        except RuleError as error:
            raise InputError(str(error)) from None
        self.checker.measure = measure
        self.checker.sources = replace(self.checker.sources, induction=hypothesis)

    def _base_and_step(self, base: ScriptLine, step: ScriptLine) -> None:
        """Prove the goal for n == start, and for n == previous + 1 from the goal at previous.

        In the proof's text, n means `start` in the base and `previous` in the step.
        """
        state, checker, goal = self.state, self.checker, self.clause.conclusion
        if not (isinstance(n := checker.measure, Var) and n.sort == NAT):
            raise InputError(_MISPLACED["base"])
        start = self._start(base, n)
        begins = ScriptLine(base.number, "claim", "", f"the base case has the smallest {n.name}")
        facts = [checker.step(begins, operation(">=", n, start), state)]

        def block(line: ScriptLine, inner: State, meaning: Term, target: Term) -> Fact:
            case, here = inner.given[len(state.given)], substitute(goal, {n.name: target})
            inner.scope = renamed(state.scope, n.name, meaning)
            self._lines(line.block, inner, here)
            closing = ScriptLine(line.last, "qed", "", f"the end of the {line.kind}")
            # People write a base with its sums worked out, so it need not state the goal.
            close = checker.step if line is base and inner.known else checker.close_goal
            reached = inner.leave(close(closing, here, inner))
            return checker.combine(goal, [reached, case], closing)

        first = operation("==", n, start)
        facts.append(kernel.discharge(first, block(base, state.inside(first, first), start, start)))

        later, previous = operation(">", n, start), Var(NAT, PREVIOUS)
        some = instance("any(n == j + 1 for j in range(k, n))", {"n": n, "k": start})
        exists = checker.combine(some, [kernel.assume(later)], step)
        inner = state.inside(operation(">=", previous, start), kernel.witness(previous, some)[1])
        values = {**scope_of(self.clause.variables), n.name: previous}
        hypothesis = kernel.induction_hypothesis(self.clause, n, values)
        known = StepContext((*inner.given, hypothesis))
        hypothesis = checker.prove(substitute(goal, values), known) or hypothesis
        inner.given = (*inner.given, hypothesis)
        inner.name(hypothesis, "induction")
        shown = block(step, inner, previous, operation("+", previous, ONE))
        facts.append(kernel.discharge(later, kernel.choose(previous, exists, shown)))
        state.write(checker.combine(goal, facts, step))

    def _start(self, base: ScriptLine, n: Var) -> Term:
        if not base.text:
            return ZERO
        said = self.reader.term(base.text, self.state.scope)
        match said:
            case App(op="==", args=(x, Const() as start)) if x == n and start.sort == NAT:
                return start
        raise InputError(f"write `base:` or, say, `base {n.name} == 1:`")


def _groups(lines: Sequence[ScriptLine]) -> Iterator[list[ScriptLine]]:
    """Yield the lines one by one, but consecutive cases together, and a base with its step."""
    group: list[ScriptLine] = []
    for line in lines:
        pair = (group[-1].kind, line.kind) if group else ()
        if group and pair not in (("case", "case"), ("case", "otherwise"), ("base", "step")):
            yield group
            group = []
        group.append(line)
    if group:
        yield group


def _ends(normal_chain: Term) -> list[Term]:
    """The comparisons between the two ends of `a == b <= c`, whichever way it was written."""
    links = conjuncts(normal_chain)
    if len(links) < 2 or not all(map(is_scalar_comparison, links)):
        return []
    sides = [side for link in links for side in link.children]
    ends = [side for side in sides if sum(key_of(side) == key_of(other) for other in sides) == 1]
    signs = [sign for sign in ("==", "<", "<=") if sign in map(head, links)]
    pairs = permutations(ends) if len(ends) == 2 else ()
    return [operation(sign, a, b) for a, b in pairs for sign in signs]


def _continued(left: Term, relation: str, right: Term) -> list[App]:
    """The comparisons that one line adds to a chain. The right side may be a chain itself."""
    further = _links(right)
    first = operation(relation, left, further[0].args[0] if further else right)
    if new := [*_links(first), *further]:
        return new
    raise InputError("each side of a chain must be a number or a set")


def _links(term: Term) -> list[App]:
    """The comparisons of `a <= b < c`; none for any other term."""
    links: Sequence[Term] = chain(term) or (term,)
    found = [link for link in links if isinstance(link, App) and link.op in _RELATIONS]
    return found if len(found) == len(links) else []
