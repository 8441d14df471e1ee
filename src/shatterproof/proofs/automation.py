"""Find the kernel's justification for one line of a proof."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from shatterproof.language.build import bind, operation
from shatterproof.language.statements import Clause
from shatterproof.language.terms import TRUE, Fold, Op, Term, Var, fresh
from shatterproof.proofs import integrals, tails
from shatterproof.proofs.patterns import instantiations, text
from shatterproof.proofs.relevance import Reach, laws_for
from shatterproof.proofs.trusted import kernel
from shatterproof.proofs.trusted.kernel import Fact, Misuse
from shatterproof.proofs.trusted.normal import Unsupported, member, normal
from shatterproof.proofs.trusted.translation import Clock, Method

_MATCHING = (("mbqi", False), ("qi.max_instances", 2000))
LINEAR = Method(150_000, (*_MATCHING, ("arith.nl", False)))
NONLINEAR = Method(60_000, _MATCHING)
MODELS = Method(100_000, (("mbqi.max_iterations", 12), ("arith.nl", False)))
_QUERIES_PER_STEP = 60
_DEPTH = 4  # of sums and means inside each other
_INSTANCES = 4  # of one cited theorem


@dataclass(frozen=True)
class Citation:
    """A theorem, a lemma or the induction hypothesis, and the values that the line gives it."""

    clause: Clause
    at: Callable[[Mapping[str, Term]], Fact]
    chosen: Mapping[str, Term] = field(default_factory=dict)
    defaults: Mapping[str, Term] = field(default_factory=dict)  # the names in scope

    def facts(self, goal: Term) -> list[Fact]:
        names = [v.name for v in self.clause.variables]
        found: dict[str, Fact] = {}
        guesses = instantiations(normal(self.clause.conclusion), names, self.chosen, goal)
        for guess in (*guesses[: _INSTANCES - 1], self.chosen):
            with suppress(KeyError, Misuse, Unsupported):
                fact = self.at({**self.defaults, **guess})
                found[text(fact.claim)] = fact
        return list(found.values())


@dataclass(frozen=True)
class Context:
    """What a line may use."""

    given: tuple[Fact, ...] = ()  # hypotheses, and the conditions of the blocks around the line
    known: tuple[Fact, ...] = ()  # earlier lines
    named: tuple[Fact, ...] = ()  # those of them after `by`
    citations: tuple[Citation, ...] = ()
    unfolds: frozenset[str] = frozenset()
    axioms: frozenset[str] = frozenset()

    def adding(self, *facts: Fact) -> Context:
        return replace(self, given=(*self.given, *facts))

    def new_variable(self, name: str, source: Term, goal: Term) -> Var:
        facts = (*self.given, *self.known, *self.named)
        taken = goal.free.union(source.free, *(fact.claim.free for fact in facts))
        return bind([fresh(name, taken)], source)[0]


class Prover:
    """The search for one line. It gives up after a fixed number of questions to z3."""

    def __init__(self) -> None:
        self.queries_left = _QUERIES_PER_STEP
        self.clock = False

    def follows(self, goal: Term, facts: Sequence[Fact], *methods: Method) -> Fact | None:
        for method in methods:
            if self.queries_left <= 0 or self.clock:
                break
            self.queries_left -= 1
            try:
                if fact := kernel.follows(goal, facts, method):
                    return fact
            except Clock:
                self.clock = True
        return None

    def prove(self, goal: Term, context: Context, depth: int = 0) -> Fact | None:
        """The goal, from the cheapest attempt that works."""
        goal = normal(goal)
        for fact in (*context.given, *context.named, *context.known):
            if text(fact.claim) == text(goal):
                return fact
        return next(filter(None, self._attempts(goal, context, depth)), None)

    def _attempts(self, goal: Term, context: Context, depth: int) -> Iterator[Fact | None]:
        cited = [*context.named, *(f for c in context.citations for f in c.facts(goal))]
        near = replace(context, named=tuple(cited))
        if context.named or context.citations:
            near = replace(near, known=())
        reach = Reach(unfolds=context.unfolds)
        yield self.at_once(goal, near, reach, LINEAR)
        if _is_compound(goal):
            yield self._by_parts(goal, context, depth)
            return
        yield self.by_algebra(goal, near, reach)
        if depth < _DEPTH:
            yield self._by_bounds(goal, near, context, depth)
            yield from self._pointwise(goal, near, context, depth)
        if "hoeffding-one-sided" in context.axioms:
            yield from self._by_tails(goal, near, context, depth)
        everything = replace(context, named=(*cited, *reversed(context.known)))
        thorough = replace(reach, thorough=True, logarithms=True)
        yield self.at_once(goal, near, thorough, LINEAR, NONLINEAR)
        opened = replace(thorough, unfolds_all=True, logarithms=False)
        yield self.at_once(goal, everything, opened, LINEAR, MODELS)
        if context.known:
            yield self.by_algebra(goal, everything, reach)
        if depth == 0:
            yield self._by_axioms(goal, near, thorough)

    def at_once(self, goal: Term, context: Context, reach: Reach, *methods: Method) -> Fact | None:
        """One question to z3, with the laws for the goal, the hypotheses and the named facts."""
        focus = [goal, *(fact.claim for fact in (*context.named, *reversed(context.given)))]
        facts = [*context.given, *context.named, *context.known, *laws_for(focus, reach)]
        return self.follows(goal, facts, *methods)

    def by_algebra(self, goal: Term, context: Context, reach: Reach) -> Fact | None:
        """Non-linear arithmetic is delicate: it gets no quantifiers, and at first few facts."""
        focus = [goal, *(fact.claim for fact in (*context.named, *reversed(context.given)))]
        facts = [*context.given, *context.named, *context.known]
        tried: list[Fact] = []
        for logarithms in (False, True):
            laws = laws_for(focus, replace(reach, logarithms=logarithms))
            if laws != tried or not logarithms:
                if fact := self.follows(goal, [*facts, *laws], NONLINEAR):
                    return fact
            tried = laws
        return None

    def _by_parts(self, goal: Term, context: Context, depth: int) -> Fact | None:
        if isinstance(goal, Fold):
            (b,) = goal.binders
            x = context.new_variable(b.names[0], b.source, goal)
            return self.for_each(x, b.source, normal(goal.body, {b.names[0]: x}), context, depth)
        assert isinstance(goal, Op)
        if goal.op == "implies":
            premise, conclusion = goal.args
            fact = self.prove(conclusion, context.adding(kernel.assume(premise)), depth)
            return fact and kernel.discharge(premise, fact)
        facts: list[Fact] = []
        for part in goal.args:
            if (fact := self.prove(part, context, depth)) is None:
                return None
            facts.append(fact)
        return kernel.together(facts)

    def for_each(
        self, x: Var, source: Term, goal: Term, context: Context, depth: int
    ) -> Fact | None:
        fact = self.prove(goal, context.adding(kernel.assume(member(x, source))), depth)
        return fact and kernel.generalise(x, source, fact)

    def _by_bounds(self, goal: Term, near: Context, context: Context, depth: int) -> Fact | None:
        """A maximum is below whatever each of its values is below."""
        if not (isinstance(goal, Op) and goal.op in ("<", "<=")):
            return None
        for i, kind in enumerate(("max", "min")):
            if isinstance(best := goal.args[i], Fold) and best.kind == kind:
                (b,) = best.binders
                x = context.new_variable(b.names[0], b.source, goal)
                sides = list(goal.args)
                sides[i] = normal(best.body, {b.names[0]: x})
                each = operation(goal.op, *sides)
                if b.condition != TRUE:
                    each = operation("implies", normal(b.condition, {b.names[0]: x}), each)
                fact = self.for_each(x, b.source, each, context, depth + 1)
                reach = Reach(unfolds=context.unfolds)
                return fact and self.at_once(goal, _with(near, context, fact), reach, LINEAR)
        return None

    def _pointwise(
        self, goal: Term, near: Context, context: Context, depth: int
    ) -> Iterator[Fact | None]:
        """Sums and means over one collection compare as their terms do."""
        for plan in integrals.plans(goal, context.new_variable):
            inner = replace(context, unfolds=context.unfolds | plan.unfolds)
            if fact := self.for_each(plan.x, plan.source, plan.pointwise, inner, depth + 1):
                facts = _with(near, context, fact, *plan.laws)
                yield self.at_once(goal, facts, Reach(unfolds=inner.unfolds), LINEAR, NONLINEAR)

    def _by_tails(
        self, goal: Term, near: Context, context: Context, depth: int
    ) -> Iterator[Fact | None]:
        """An event that implies a deviation of a sample mean is at most as likely as that."""
        plain = replace(context, axioms=frozenset())
        for tail in tails.candidates(goal):
            if covered := self.prove(tail.covered, plain, depth + 1):
                extended = _with(near, context, covered, *tail.bounds)
                yield self.at_once(goal, extended, Reach(), LINEAR)
                yield self.by_algebra(goal, extended, Reach())

    def _by_axioms(self, goal: Term, near: Context, reach: Reach) -> Fact | None:
        facts = tails.cited_results(goal, near.axioms)
        if not facts:
            return None
        extended = replace(near, named=(*near.named, *facts))
        return self.at_once(goal, extended, reach, LINEAR, NONLINEAR)


def _with(near: Context, context: Context, *facts: Fact) -> Context:
    return replace(near, named=(*facts, *near.named), known=context.known)


def _is_compound(goal: Term) -> bool:
    if isinstance(goal, Fold):
        return goal.kind == "all"
    return isinstance(goal, Op) and goal.op in ("and", "implies")
