"""Walk through the lines that prove one clause, and give each a status."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from shatterproof.language.build import operation
from shatterproof.language.claims import scope_of
from shatterproof.language.parser import Scope
from shatterproof.language.render import chain, render
from shatterproof.language.sorts import BOOL, NAT
from shatterproof.language.statements import Clause
from shatterproof.language.terms import (
    TRUE,
    Binder,
    Const,
    Fold,
    Op,
    Term,
    Var,
    conjuncts,
    substitute,
)
from shatterproof.proofs import refutation
from shatterproof.proofs.arrival import is_comparison, stated
from shatterproof.proofs.automation import LINEAR, NONLINEAR, Context, Prover
from shatterproof.proofs.expressions import Abbreviation, Loop, Reader, at_line
from shatterproof.proofs.hints import Forbidden, Sources, hinted
from shatterproof.proofs.patterns import text
from shatterproof.proofs.relevance import Reach
from shatterproof.proofs.report import PROVED, REFUTED, UNJUSTIFIED, Step
from shatterproof.proofs.script import Line, ProofError
from shatterproof.proofs.trusted import kernel
from shatterproof.proofs.trusted.definedness import obligations
from shatterproof.proofs.trusted.kernel import Fact, Misuse, Theorem
from shatterproof.proofs.trusted.normal import (
    FALSE,
    ONE,
    ZERO,
    Unsupported,
    conjunction,
    member,
    normal,
)
from shatterproof.values.errors import InputError

_TOO_BIG = (
    "this may be true, but it does not follow in one step; split it, or say after `by` which "
    "facts, theorems or definitions it uses"
)
_PREVIOUS = "<previous>"  # in the step of an induction, the number before the variable


@dataclass
class Board:
    """What stands on the blackboard at some point. A block works on a copy."""

    scope: Scope
    given: tuple[Fact, ...]
    known: tuple[Fact, ...] = ()
    names: Mapping[str, Fact] = field(default_factory=dict)
    defined: frozenset[str] = frozenset()  # the obligations that have been met
    around: tuple[Loop | Term, ...] = ()  # the variables and conditions of the enclosing blocks
    taken: tuple[tuple[Var, Fact], ...] = ()  # in this block: each name, and why there is one
    last: Fact | None = None

    def inside(self, condition: Term, around: Loop | Term) -> Board:
        given = (*self.given, kernel.assume(condition))
        return replace(self, given=given, around=(*self.around, around), taken=(), last=None)

    def write(self, fact: Fact, name: str = "") -> None:
        self.known, self.last = (*self.known, fact), fact
        if name:
            self.names = {**self.names, name: fact}


class Argument:
    """The proof of one clause."""

    def __init__(self, clause: Clause, reader: Reader, sources: Sources, scope: Scope) -> None:
        self.clause, self.reader, self.sources, self.scope = clause, reader, sources, scope
        self.steps: list[Step] = []
        self.clock = False
        self.measure: Term | None = None
        self.board = Board(scope, ())

    def check(self, lines: Sequence[Line], header: int) -> Theorem | None:
        """The theorem, with a gap for each bad line that it rests on."""
        end = lines[-1].last if lines else header
        try:
            self.board = board = Board(
                self.scope, tuple(map(kernel.assume, kernel.hypotheses(self.clause)))
            )
            text(kernel.to_show(self.clause))
            opening = Line(header, "given", "", "the hypotheses")
            self._defined(opening, conjunction(list(self.clause.premises)), board)
        except Unsupported as error:
            self._fail(
                Line(header, "show", "", self.clause.text()),
                self.clause.conclusion,
                self.board,
                str(error),
            )
            return None
        self._lines(lines, board, self.clause.conclusion)
        closing = Line(end, "qed", "", "the goal is reached")
        goal = self._arrive(closing, self.clause.conclusion, board)
        needed = [each.claim for each in obligations(normal(self.clause.conclusion))]
        defined = self._prove(conjunction(needed), self._context(board)) if needed else None
        if needed and defined is None:
            self._defined(closing, self.clause.conclusion, replace(board, defined=frozenset()))
        parts = [defined or kernel.admit(conjunction(needed), end)] if needed else []
        shown = kernel.together([*parts, goal])
        if len(needed) > 1:
            shown = self._surely(kernel.to_show(self.clause), [shown], closing)
        return kernel.conclude(self.clause, self._leave(board, shown), self.measure)

    def reaches(self, milestone: Term) -> bool:
        """Whether accepted lines say the milestone, or make it plain where it was not before."""
        own = tuple(fact for fact in self.board.known if not fact.gaps)
        given = tuple(fact for fact in self.board.given if not fact.gaps)
        try:
            claim = normal(milestone)
            if stated(claim, (fact.claim for fact in own), self._equal):
                return True
            without, having = (
                Prover().at_once(claim, Context(given, named=facts), Reach(), LINEAR)
                for facts in ((), own)
            )
        except Unsupported:
            return False
        return having is not None and without is None

    # Lines.

    def _lines(self, lines: Sequence[Line], board: Board, goal: Term | None) -> None:
        for kind, run in groupby(lines, lambda line: _FAMILIES.get(line.kind, line.kind)):
            together = list(run)
            for group in [together] if kind in ("case", "base") else [[line] for line in together]:
                with at_line(group[0].number):
                    try:
                        self._group(kind, group, board, goal)
                    except Unsupported as error:
                        self._record(group[0], UNJUSTIFIED, str(error))

    def _group(self, kind: str, group: list[Line], board: Board, goal: Term | None) -> None:
        line = group[0]
        match kind:
            case "let":
                board.scope = self.reader.let(line.text, board.scope)
            case "claim":
                self._chain(line, board)
            case "gap":
                claim = self.reader.condition(line.text, board.scope)
                self._record(line, UNJUSTIFIED, f"this is left as a gap: {line.name or line.text}")
                board.write(kernel.admit(claim, line.number), line.name)
            case "qed" if goal is not None:
                board.write(self._step(line, goal, board), line.name)
            case "take":
                self._take(line, board)
            case "each":
                self._each(line, board)
            case "suppose":
                condition = self.reader.condition(line.text, board.scope)
                board.write(self._supposing(line, condition, board, None)[1], line.name)
            case "case":
                self._cases(group, board, goal)
            case "induction" if board is self.board and self.measure is None:
                self.measure = self.reader.term(line.text, board.scope)
                try:
                    kernel.smaller(self.clause, self.measure, scope_of(self.clause.variables))
                except Misuse as error:
                    raise InputError(str(error)) from None
            case "base" if board is self.board:
                self._induction(group, board)
            case _:
                raise InputError(_MISPLACED.get(kind, "this line belongs at the top of the file"))

    def _chain(self, line: Line, board: Board) -> None:
        head = self.reader.term(line.text, board.scope)
        if not line.links:
            board.write(
                self._step(line, self.reader.condition(line.text, board.scope), board), line.name
            )
            return
        opening = (chain(head) or [head]) if head.sort == BOOL and isinstance(head, Op) else []
        relations = [link.op for link in opening if isinstance(link, Op) and link.op in _DIRECTION]
        first, left = (
            (opening[0].children[0], opening[-1].children[1]) if relations else (head, head)
        )
        facts = [self._step(line, head, board)] if relations else []
        for link in line.links:
            with at_line(link.number):
                right = self.reader.term(link.text, board.scope)
                further = (chain(right) or [right]) if right.sort == BOOL != left.sort else []
                if further and all(isinstance(p, Op) and p.op in _DIRECTION for p in further):
                    claim = operation(
                        "and", operation(link.relation, left, further[0].children[0]), *further
                    )
                    right = further[-1].children[1]
                else:
                    claim = operation(link.relation, left, right)
            relations += [link.relation, *(p.op for p in further if isinstance(p, Op))]
            hints = link.hints if facts or not line.hints else (*line.hints, *link.hints)
            if {"<", ">"} <= {_DIRECTION[r] for r in relations}:
                self._record(
                    link,
                    UNJUSTIFIED,
                    "the chain changes direction here, so it says nothing of its ends",
                )
                facts.append(kernel.admit(claim, link.number))
                relations, first = [link.relation], left
            else:
                facts.append(self._step(replace(link, hints=hints), claim, board))
            left = right
        for fact in facts[:-1]:
            board.write(fact)
        if len(facts) > 1:
            board.write(facts[-1])
            overall = min(relations, key=["<", ">", "<=", ">=", "=="].index)
            whole = operation(overall, first, left)
            facts.append(self._surely(whole, facts, line.links[-1], board))
        board.write(facts[-1], line.name)

    def _take(self, line: Line, board: Board) -> None:
        loop = self.reader.loop(line.text, board.scope)
        exists = self._step(
            line, Fold(BOOL, "any", loop.condition, (Binder((loop.x,), loop.source),)), board
        )
        board.scope = loop.scope
        if exists.claim == TRUE:  # the line could not be put in normal form
            return
        chosen = kernel.assume(kernel.witness(loop.x, exists.claim)[1])
        board.given = (*board.given, chosen)
        board.around, board.taken = (*board.around, loop), (*board.taken, (loop.x, exists))
        if line.name:
            board.names = {**board.names, line.name: chosen}

    def _each(self, line: Line, board: Board) -> None:
        loop = self.reader.loop(line.text, board.scope)
        self._defined(
            line, Fold(BOOL, "all", TRUE, (Binder((loop.x,), loop.source, loop.condition),)), board
        )
        inner = replace(board.inside(member(loop.x, normal(loop.source)), loop), scope=loop.scope)
        if loop.condition != TRUE:
            inner.given = (*inner.given, kernel.assume(loop.condition))
        fact = self._block(line, inner, None)
        if loop.condition != TRUE:
            fact = kernel.discharge(loop.condition, fact)
        board.write(kernel.generalise(loop.x, loop.source, fact), line.name)

    def _supposing(
        self, line: Line, condition: Term, board: Board, goal: Term | None
    ) -> tuple[Term, Fact]:
        """What the block ends with, and that the condition implies it."""
        self._defined(line, condition, board)
        fact = self._block(line, board.inside(condition, condition), goal)
        return fact.claim, kernel.discharge(condition, fact)

    def _block(self, line: Line, inner: Board, goal: Term | None) -> Fact:
        """The last thing that a block says."""
        self._lines(line.block, inner, goal)
        if inner.last is None:
            if any(line.number <= s.line <= line.last and s.status != PROVED for s in self.steps):
                return kernel.admit(TRUE, line.number)
            raise ProofError(line.number, "this block proves nothing; indent its lines")
        if escaped := [x.name for x, _ in inner.taken if x.name in inner.last.claim.free]:
            raise ProofError(
                line.last,
                f"a block must end with a line that is not about {escaped[0]}, which it took",
            )
        return self._leave(inner, inner.last)

    @staticmethod
    def _leave(board: Board, fact: Fact) -> Fact:
        for x, exists in reversed(board.taken):
            fact = kernel.choose(x, exists, fact)
        return fact

    def _cases(self, cases: list[Line], board: Board, goal: Term | None) -> None:
        conditions: list[Term] = []
        endings, facts = [], []
        for line in cases:
            with at_line(line.number):
                if line.kind == "case":
                    conditions.append(self.reader.condition(line.text, board.scope))
                elif conditions:
                    conditions.append(operation("not", operation("or", *conditions, FALSE)))
                else:
                    raise InputError("`otherwise` comes after a `case`")
                ending, fact = self._supposing(line, conditions[-1], board, goal)
            endings.append(ending)
            facts.append(fact)
            if line.kind == "otherwise" and line is not cases[-1]:
                self._close_cases(cases[: len(facts)], conditions, endings, facts, board)
                return self._cases(cases[len(facts) :], board, goal)
        return self._close_cases(cases, conditions, endings, facts, board)

    def _close_cases(
        self,
        cases: list[Line],
        conditions: list[Term],
        endings: list[Term],
        facts: list[Fact],
        board: Board,
    ) -> None:
        """Whatever every case has shown holds outright, if the cases cover everything."""
        closing = Line(cases[-1].last, "claim", "", "the cases cover everything")
        if cases[-1].kind == "case":
            facts = [*facts, self._step(closing, operation("or", *conditions, FALSE), board)]
        for ending in {text(ending): ending for ending in endings if ending != FALSE}.values():
            if common := Prover().follows(ending, [*facts, *board.given], LINEAR):
                return board.write(common, cases[0].name)
        return board.write(kernel.together(facts), cases[0].name)

    def _induction(self, blocks: list[Line], board: Board) -> None:
        """`base` and `step` are the cases n == start and n == previous + 1."""
        n, goal = self.measure, self.clause.conclusion
        if not (
            isinstance(n, Var) and n.sort == NAT and [b.kind for b in blocks] == ["base", "step"]
        ):
            raise InputError(_MISPLACED["base"])
        (base, step), start = blocks, ZERO
        if base.text:
            said = self.reader.term(base.text.replace("==", "=").replace("=", "=="), board.scope)
            if not (
                isinstance(said, Op)
                and said.op == "=="
                and said.args[0] == n
                and isinstance(said.args[1], Const)
                and said.args[1].sort == NAT
            ):
                raise InputError(f"write `base:` or, say, `base {n.name} == 1:`")
            start = said.args[1]
        covers = Line(
            base.number, "claim", "", f"{n.name} >= {start.value}, where the induction starts"
        )
        covered = self._step(covers, operation(">=", n, start), board)

        def at(line: Line, inner: Board, meaning: Term, target: Term) -> Fact:
            inner.scope = _renamed(board.scope, n.name, meaning)
            here = substitute(goal, {n.name: target})
            self._lines(line.block, inner, here)
            closing = Line(line.last, "qed", "", f"the {line.kind} is reached")
            shown = self._leave(inner, self._arrive(closing, here, inner))
            return self._surely(goal, [shown, *inner.given[: len(board.given) + 1]], closing)

        at_start = operation("==", n, start)
        first = kernel.discharge(at_start, at(base, board.inside(at_start, at_start), start, start))
        previous, beyond = Var(NAT, _PREVIOUS), operation(">", n, start)
        successor = operation("+", previous, ONE)
        earlier = Binder(
            (previous,), self.reader.term(f"range({start.value}, {n.name})", {n.name: n})
        )
        exists = Fold(BOOL, "any", operation("==", n, successor), (earlier,))
        there = self._surely(exists, [kernel.assume(beyond)], step)
        inner = board.inside(
            kernel.witness(previous, there.claim)[1], operation(">=", previous, start)
        )
        values = {**scope_of(self.clause.variables), n.name: previous}
        hypothesis = kernel.smaller(self.clause, n, values)
        claim = substitute(goal, values)
        hypothesis = self._prove(claim, Context((*inner.given, hypothesis))) or hypothesis
        inner.given, inner.names = (
            (*inner.given, hypothesis),
            {**inner.names, "induction": hypothesis},
        )
        second = kernel.discharge(
            beyond, kernel.choose(previous, there, at(step, inner, previous, successor))
        )
        board.write(self._surely(goal, [covered, first, second], step))

    # Steps.

    def _arrive(self, line: Line, goal: Term, board: Board) -> Fact:
        """The goal, which the lines must have said: the checker does not finish a proof."""
        claim, said = normal(goal), [fact.claim for fact in board.known]
        if exact := next((f for f in reversed(board.known) if text(f.claim) == text(claim)), None):
            return exact
        compared = conjunction([part for part in conjuncts(claim) if is_comparison(part)])
        if not said:
            reason = "there are no steps; write a chain, or `qed` if the goal is plain"
        elif (
            compared == TRUE
            or text(FALSE) in map(text, said)
            or stated(compared, said, self._equal)
        ):
            return self._step(line, goal, board)
        elif (
            isinstance(claim, Op)
            and claim.op == "<"
            and stated(operation("<=", *claim.args), said, self._equal)
        ):
            reason = "the steps show <=, but the goal is strict; one of them must be strict"
        else:
            reason = (
                f"the steps do not reach the goal, {_shown(goal)}; they end with {_shown(said[-1])}"
            )
        self._fail(line, goal, board, reason, keep=True)
        return kernel.admit(goal, line.number)

    def _equal(self, a: Term, b: Term) -> bool:
        return (
            a.free == b.free and Prover().follows(operation("==", a, b), [], NONLINEAR) is not None
        )

    def _step(self, line: Line, claim: Term, board: Board) -> Fact:
        try:
            with at_line(line.number):
                context = hinted(self._context(board), line.hints, board, self)
            text(normal(claim))
            fact = self._prove(claim, context)
        except (Forbidden, Unsupported) as error:
            self._fail(line, claim, board, str(error))
            return kernel.admit(claim if isinstance(error, Forbidden) else TRUE, line.number)
        if fact is None:
            self._fail(line, claim, board, self._undefined(claim, context, board) or _TOO_BIG)
        elif reason := self._undefined(claim, context, board):
            self._fail(line, claim, board, reason)
        else:
            self._record(line, PROVED)
            return fact
        return kernel.admit(claim, line.number)

    def _context(self, board: Board) -> Context:
        return Context(board.given, board.known, axioms=self.sources.axioms)

    def _prove(self, claim: Term, context: Context) -> Fact | None:
        """Without the lines that rest on a bad one, if that is possible."""
        sound = tuple(fact for fact in context.known if not fact.gaps)
        for known in dict.fromkeys([sound, context.known]):
            prover = Prover()
            fact = prover.prove(claim, replace(context, known=known))
            self.clock |= prover.clock
            if fact:
                return fact
        return None

    def _surely(
        self, claim: Term, facts: Sequence[Fact], line: Line, board: Board | None = None
    ) -> Fact:
        """A consequence of the layout, which needs no step of its own."""
        found = Prover().follows(claim, facts, LINEAR, *([] if board else [NONLINEAR, _models()]))
        found = found or self._prove(claim, Context(tuple(facts)))
        if found is None:
            self._record(line, UNJUSTIFIED, f"the lines do not add up to {_shown(claim)}")
        return found or kernel.admit(claim, line.number)

    def _undefined(self, claim: Term, context: Context, board: Board) -> str:
        """Why the claim is not known to have a value, if it is not."""
        due = {
            text(o.claim): o
            for o in obligations(normal(claim))
            if text(o.claim) not in board.defined
        }
        context = Context(context.given, (*context.known, *context.named))
        if due and not self._prove(conjunction([each.claim for each in due.values()]), context):
            for each in due.values():
                if each.needs == FALSE or not self._prove(each.claim, context):
                    if each.needs == FALSE:
                        return f"proofs cannot tell when {_shown(each.culprit)} has a finite value"
                    return f"{_shown(each.culprit)} may be undefined; first show that {_shown(each.needs)}"
        board.defined |= due.keys()
        return ""

    def _defined(self, line: Line, claim: Term, board: Board) -> None:
        if reason := self._undefined(claim, self._context(board), board):
            self._record(line, UNJUSTIFIED, reason)

    def _fail(
        self, line: Line, claim: Term, board: Board, reason: str, *, keep: bool = False
    ) -> None:
        premises = self.clause.premises
        for around in reversed(board.around):
            if isinstance(around, Loop):
                claim = Fold(
                    BOOL, "all", claim, (Binder((around.x,), around.source, around.condition),)
                )
            else:
                claim = operation("implies", around, claim)
        if _PREVIOUS in claim.free and isinstance(n := self.measure, Var):
            shift = {n.name: operation("+", n, ONE), _PREVIOUS: n}
            premises, claim = (
                tuple(substitute(p, shift) for p in premises),
                substitute(claim, shift),
            )
        finding = refutation.counterexample(self.clause, premises, claim)
        self.clock |= finding.clock
        if finding.witness is None:
            where = f" ({finding.undefined})" if finding.undefined else ""
            return self._record(line, UNJUSTIFIED, reason + where)
        false = f"false at {finding.witness}" if finding.witness.values else "false"
        reason = f"{reason}. The goal itself is {false}" if keep else f"this is {false}"
        step = Step(
            line.number, line.written, REFUTED, reason, finding.witness, self.clause.variables
        )
        return self.steps.append(step)

    def _record(self, line: Line, status: str, reason: str = "") -> None:
        self.steps.append(Step(line.number, line.written, status, reason))


def _models():
    from shatterproof.proofs.automation import MODELS

    return MODELS


_DIRECTION = {"<": "<", "<=": "<", ">": ">", ">=": ">", "==": "="}
_FAMILIES = {"otherwise": "case", "step": "base"}
_MISPLACED = {
    "qed": "`qed` stands for the goal, and belongs outside `for` and `suppose` blocks",
    "induction": "a proof has one induction, outside all blocks; put another in a lemma",
    "base": "`base:` and then `step:` follow `induction on n`, where n is a declared Nat",
    "for": "`for x in A:` ends with a colon, and declarations belong in the header",
    "given": "hypotheses belong in the header, before `show`",
    "show": "a proof has one goal; state a lemma as `lemma NAME:` with its own indented header",
}


def _renamed(scope: Scope, name: str, meaning: Term) -> Scope:
    """The scope in which `name` has another meaning, in the abbreviations too."""
    return {
        key: replace(term, scope=_renamed(term.scope, name, meaning))
        if isinstance(term, Abbreviation)
        else substitute(term, {name: meaning})
        for key, term in scope.items()
    }


def _shown(term: Term) -> str:
    shown = render(term).replace(_PREVIOUS, "n").replace(kernel.X.name, "the domain")
    return shown if len(shown) <= 120 else shown[:117] + "..."
