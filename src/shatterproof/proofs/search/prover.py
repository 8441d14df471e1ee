"""Find the kernel's justification for one line of a proof.

`Prover` has the ways to prove a goal: questions to z3, and searches for subgoals. `_Strategy` says
which of them are tried on a goal, and in what order.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from shatterproof.core.operator import SortError
from shatterproof.core.terms import App, Const, Fold, Term
from shatterproof.proofs.search import tactics
from shatterproof.proofs.search.citations import Citation, applying, rewriting
from shatterproof.proofs.search.context import StepContext
from shatterproof.proofs.search.derivatives import Subprovers, by_calculus
from shatterproof.proofs.search.lemmas import Lemmas
from shatterproof.proofs.search.logarithms import Logarithms
from shatterproof.proofs.search.patterns import (
    head,
    is_nonlinear,
    is_quantified,
    key_of,
    open_subterms,
)
from shatterproof.proofs.search.pointwise import pointwise, sides_with_totals
from shatterproof.proofs.search.relevance import InstantiationLimits, instances_for
from shatterproof.proofs.search.tactics import Reduction
from shatterproof.proofs.triggers import ABOUT
from shatterproof.proofs.trusted import kernel
from shatterproof.proofs.trusted.kernel import Fact, RuleError
from shatterproof.proofs.trusted.normal import UnsupportedTerm, member, normal, remembered
from shatterproof.proofs.trusted.translation import SolverTimeout
from shatterproof.smt.solver import POLYNOMIAL, Method

# The settings with which z3 is asked. The number in each is the work that z3 may do.
_MATCHING = (("mbqi", False), ("qi.max_instances", 2000))
LINEAR = Method(150_000, (*_MATCHING, ("arith.nl", False)))
QUICK_LINEAR = replace(LINEAR, budget=40_000)
NONLINEAR = Method(60_000, _MATCHING)
ALGEBRA = Method(250_000, _MATCHING)
PLAIN_ALGEBRA = Method(150_000, (*_MATCHING, ("arith.nl.grobner", False)))
POLYNOMIALS = Method(400_000, procedure=POLYNOMIAL)
SMALL_POLYNOMIALS = Method(30_000, procedure=POLYNOMIAL)
MODELS = Method(100_000, (("mbqi.max_iterations", 12), ("arith.nl", False)))

_QUERIES_PER_SEARCH = 120
_QUERIES_PER_PASS = 300  # for a search together with its subsearches
_TIMEOUT_COST = 200  # in queries, so that one file cannot reach z3's time limit again and again
_MOST_UNKNOWNS = 9
_MOST_DEPTH = 6  # of subgoals, such as those for sums and means inside each other
_MOST_APPLIED = 2  # lemmas in a row

# Each attempt is made when it is asked for. It gives the goal as a fact, or None if it fails.
Attempts = Iterator[Fact | None]


@dataclass
class ProofBudget:
    """The work that is left for one file. It is counted, not timed, so that verdicts repeat."""

    queries: int = 6_000  # to z3
    searches: int = 12  # for counterexamples
    clock: bool = False  # whether a time limit has stopped any of the work


class Prover:
    """The search for one line. It gives up after a fixed number of questions to z3."""

    def __init__(self, budget: ProofBudget, lemmas: Lemmas) -> None:
        self.budget, self.lemmas, self.queries = budget, lemmas, _QUERIES_PER_SEARCH
        self.is_thorough = False
        # The search and its subsearches stop when the budget has only this many queries left.
        self.reserved = 0
        self.failed_queries: set[tuple[object, ...]] = set()

    @property
    def is_spent(self) -> bool:
        return not self.queries or self.budget.queries <= max(0, self.reserved)

    def subprover(self) -> Prover:
        """Return a prover with its own count of queries, so that this one can go on if it fails."""
        other = Prover(self.budget, self.lemmas)
        other.failed_queries = self.failed_queries
        other.is_thorough, other.reserved = self.is_thorough, self.reserved
        return other

    def search(self, goal: Term, context: StepContext, *, thorough: bool = True) -> Fact | None:
        """Prove the goal in a quick pass, or else, with `thorough`, in a pass that tries more."""
        fact = self._one_pass(goal, context, thorough=False)
        if fact is None and thorough:
            return self._one_pass(goal, context, thorough=True)
        return fact

    def _one_pass(self, goal: Term, context: StepContext, *, thorough: bool) -> Fact | None:
        self.is_thorough = thorough
        self.reserved = self.budget.queries - _QUERIES_PER_PASS
        return self.subprover().prove(goal, context)

    def prove(self, goal: Term, context: StepContext, depth: int = 0) -> Fact | None:
        """Return the first proof that the strategy finds. A subgoal has a `depth` above 0."""
        goal = normal(goal)
        for fact in (*context.given, *context.named, *context.known):
            if key_of(fact.claim) == key_of(goal):
                return fact
        if self.is_spent:
            return None
        for found in _Strategy(self, goal, context, depth).attempts():
            if found or self.is_spent:
                return found
        return None

    # Questions to z3.

    def follows(self, goal: Term, facts: Sequence[Fact], *methods: Method) -> Fact | None:
        """Ask z3 whether the goal follows from these facts alone, with each method in turn."""
        goal = normal(goal)
        for method in methods:
            question = (method, key_of(goal), frozenset(key_of(fact.claim) for fact in facts))
            if question in self.failed_queries or self.is_spent:
                continue
            self.queries -= 1
            self.budget.queries -= 1
            try:
                if fact := kernel.follows(goal, facts, method):
                    return fact
            except SolverTimeout:
                self.queries, self.budget.clock = 0, True
                self.budget.queries = max(0, self.budget.queries - _TIMEOUT_COST)
            self.failed_queries.add(question)
        return None

    def facts_with_lemmas(
        self, goal: Term, context: StepContext, limits: InstantiationLimits
    ) -> list[Fact]:
        """Return the context's facts, and the instances of lemmas that are relevant to them."""
        focus = [goal, *(fact.claim for fact in (*context.named, *reversed(context.given)))]
        instances = instances_for(focus, limits, self.lemmas)
        return [*context.given, *context.named, *context.known, *instances]

    def by_solver(
        self, goal: Term, context: StepContext, limits: InstantiationLimits, *methods: Method
    ) -> Fact | None:
        """Ask z3 whether the goal follows from the context and the relevant lemmas."""
        return self.follows(goal, self.facts_with_lemmas(goal, context, limits), *methods)

    def by_algebra(
        self, goal: Term, context: StepContext, limits: InstantiationLimits
    ) -> Fact | None:
        """Use z3's nonlinear arithmetic. Quantified facts often defeat it, so it gets none."""
        written = (*context.given, *context.named, *context.known)
        if not (is_nonlinear(goal) or any(is_nonlinear(fact.claim) for fact in written)):
            return None

        def ask(limits: InstantiationLimits, *methods: Method) -> Fact | None:
            facts = self.facts_with_lemmas(goal, context, limits)
            return self.follows(goal, [f for f in facts if not is_quantified(f.claim)], *methods)

        fact = ask(replace(limits, logarithms=False), NONLINEAR)
        if fact is None and self.is_thorough:
            methods = (ALGEBRA, PLAIN_ALGEBRA) if limits.thorough else (ALGEBRA,)
            return ask(replace(limits, logarithms=True), *methods)
        return fact

    def by_real_algebra(
        self, goal: Term, facts: Sequence[Fact], method: Method, *, thorough: bool = False
    ) -> Fact | None:
        """Use nlsat, which decides polynomial inequalities but is quick only with few unknowns."""
        plain = [fact for fact in facts if not is_quantified(fact.claim)]
        unknowns = _unknowns(goal)
        for _ in range(2):  # keep the unknowns that at most two facts link to those of the goal
            unknowns = unknowns.union(*(u for f in plain if (u := _unknowns(f.claim)) & unknowns))
        if len(unknowns) > _MOST_UNKNOWNS:
            unknowns = _unknowns(goal)
        if len(unknowns) > _MOST_UNKNOWNS:
            return None
        plain = [fact for fact in plain if _unknowns(fact.claim) <= unknowns]
        limits = InstantiationLimits(thorough=thorough)
        more = instances_for([goal, *(fact.claim for fact in plain)], limits, self.lemmas)
        more = [f for f in more if not is_quantified(f.claim) and _unknowns(f.claim) <= unknowns]
        return self.follows(goal, [*plain, *more], method)

    # Searches for subgoals.

    def by_lemmas(
        self, goal: Term, facts: Sequence[Fact], context: StepContext, depth: int
    ) -> Fact | None:
        """Prove the goal from instances of lemmas, whose premises become subgoals."""
        facts = [fact for fact in facts if key_of(fact.claim) not in context.used]
        if depth >= _MOST_DEPTH or context.applied == _MOST_APPLIED:
            return None
        for reduction in applying(facts, goal, together=len(facts) == len(context.citations)):
            used = context.used.union(key_of(fact.claim) for fact in reduction.facts)
            inner = replace(context, used=used, applied=context.applied + 1)
            cited = replace(inner, known=()).specialised(goal)
            with suppress(UnsupportedTerm, RuleError):
                prover = self.subprover() if depth == 0 else self
                if found := prover.by_reduction(reduction, goal, cited, inner, depth):
                    return found
        return None

    def by_logarithms(self, goal: Term, context: StepContext, depth: int) -> Fact | None:
        def prove(subgoal: Term) -> Fact | None:
            return self.prove(subgoal, context, depth + 3)

        def combine(claim: Term, facts: Sequence[Fact]) -> Fact | None:
            return self.subprover().follows(claim, facts, QUICK_LINEAR, POLYNOMIALS)

        return Logarithms(self.lemmas, prove, combine).compare(goal, eagerly=self.is_thorough)

    def by_derivatives(self, goal: Term, context: StepContext) -> Fact | None:
        def algebra(claim: Term, facts: Sequence[Fact]) -> Fact | None:
            here, prover = StepContext(tuple(facts)), self.subprover()
            return (
                prover.by_solver(claim, here, InstantiationLimits(), QUICK_LINEAR)
                or prover.by_real_algebra(claim, facts, POLYNOMIALS)
                or prover.by_algebra(claim, here, InstantiationLimits(thorough=True))
            )

        def linear(claim: Term, facts: Sequence[Fact]) -> Fact | None:
            return self.subprover().follows(claim, facts, LINEAR)

        return by_calculus(goal, (*context.given, *context.named), Subprovers(algebra, linear))

    def by_parts(self, goal: Term, context: StepContext, depth: int) -> Fact | None:
        """Prove `all` for a new variable, `implies` from its premise, and `and` part by part."""
        if isinstance(goal, Fold):
            (b,) = goal.binders
            x = context.new_variable(b.names[0], b.source, goal)
            inside = context.adding(kernel.assume(member(x, b.source)))
            fact = self._prove_subgoal(normal(goal.body, {b.names[0]: x}), inside, depth)
            return fact and kernel.generalise(x, b.source, fact)
        assert isinstance(goal, App)
        if goal.op == "implies":
            premise, conclusion = goal.args
            fact = self._prove_subgoal(conclusion, context.adding(kernel.assume(premise)), depth)
            return fact and kernel.discharge(premise, fact)
        facts: list[Fact] = []
        for part in goal.args:
            if (fact := self.prove(part, context, depth)) is None:
                return None
            facts.append(fact)
        return kernel.conjoin(facts)

    def by_reduction(
        self, reduction: Reduction, goal: Term, cited: StepContext, context: StepContext, depth: int
    ) -> Fact | None:
        """Check that the subgoals imply the goal in `cited`, and then prove each in `context`.

        The check comes first because it is much cheaper than the searches that it may save.
        """
        subgoals = [normal(subgoal) for subgoal in reduction.subgoals]
        assumed = [kernel.assume(subgoal) for subgoal in subgoals]
        named = (*reduction.facts, *assumed, *cited.named)
        fact = self._without_tactics(goal, replace(cited, named=named, known=context.known))
        if fact is None:
            return None
        for subgoal in subgoals:
            if (proved := self._prove_subgoal(subgoal, context, depth + 1)) is None:
                return None
            fact = kernel.cut(proved, fact)
            context = replace(context, known=(*context.known, proved))
        return fact

    def _prove_subgoal(self, goal: Term, context: StepContext, depth: int) -> Fact | None:
        """Like `prove`, but take a compound goal apart without first asking z3 about the whole."""
        return (self.by_parts if _is_compound(goal) else self.prove)(goal, context, depth)

    def _without_tactics(self, goal: Term, context: StepContext) -> Fact | None:
        limits = InstantiationLimits(unfolds=context.unfolds)
        facts = (*context.given, *context.named)
        fact = self.follows(goal, facts, QUICK_LINEAR)
        fact = fact or self.by_solver(goal, context, limits, LINEAR)
        if fact or not _needs_nonlinear_arithmetic(goal, context):
            return fact
        return (
            self.by_real_algebra(goal, facts, SMALL_POLYNOMIALS)
            or self.by_solver(goal, context, limits, NONLINEAR)
            or self.by_algebra(goal, context, limits)
        )


class _Strategy:
    """The attempts on one goal, from the cheapest to the most expensive.

    Each attempt spends queries, so a change to their order can change which steps are accepted.
    """

    def __init__(self, prover: Prover, goal: Term, context: StepContext, depth: int) -> None:
        self.prover, self.goal, self.context, self.depth = prover, goal, context, depth
        self.cited_instances = [f for citation in context.citations for f in citation.facts(goal)]
        cited = replace(context, named=(*context.named, *self.cited_instances))
        if context.named or context.citations:
            # The line gives its reasons, and the other lines would only distract the solver.
            cited = replace(cited, known=())
        self.cited_context = cited.specialised(goal)
        self.limits = InstantiationLimits(unfolds=context.unfolds)
        self.thorough_limits = replace(self.limits, thorough=True)
        self.is_nonlinear = _needs_nonlinear_arithmetic(goal, self.cited_context)

    @cached_property
    def sides_with_sums(self) -> int:
        """How many sides of the goal have a sum or a mean in them."""
        return sides_with_totals(self.goal, self.prover.lemmas)

    @cached_property
    def triggered_instances(self) -> list[Fact]:
        """The instances of the lemmas that are `about` a term of the goal."""
        found = {}
        for term in open_subterms(self.goal):
            for each in self.prover.lemmas.matching(ABOUT, term):
                with suppress(KeyError, RuleError, UnsupportedTerm):
                    fact = each.lemma.at(each.values)
                    found[key_of(fact.claim)] = fact
        return list(found.values())

    def attempts(self) -> Attempts:
        yield from self._by_solver()
        if _is_compound(self.goal):
            yield self.prover.by_parts(self.goal, self.context, self.depth)
            return
        yield from self._by_what_is_written()
        yield from self._by_tactics()
        yield from self._by_uncited_lemmas()
        if self.prover.is_thorough:
            yield from self._thorough_attempts()

    def _by_solver(self) -> Attempts:
        """Ask z3 short questions, with more lemmas each time. This settles most goals."""
        prover, goal, cited = self.prover, self.goal, self.cited_context
        facts, is_simple = (*cited.given, *cited.named), not _is_compound(goal)
        yield prover.follows(goal, (*facts, *cited.known), QUICK_LINEAR)
        yield prover.by_solver(goal, cited, replace(self.limits, shallow=True), QUICK_LINEAR)
        if is_simple and self.triggered_instances:
            yield prover.follows(goal, (*facts, *self.triggered_instances), QUICK_LINEAR)
        relevant = cited if self.is_nonlinear else cited.linear_part()
        yield prover.by_solver(goal, relevant, self.limits, QUICK_LINEAR)
        # To real algebra a sum is an unknown, so only a cited fact can relate two of them.
        if is_simple and self.is_nonlinear and (self.sides_with_sums < 2 or cited.named):
            yield prover.by_real_algebra(goal, facts, SMALL_POLYNOMIALS)

    def _by_what_is_written(self) -> Attempts:
        """Use the lemmas, definitions and values that the proof gives, before guessing any."""
        prover, goal, context = self.prover, self.goal, self.context
        if any(citation.name == tactics.TAIL_BOUND for citation in context.citations):
            yield from self._by(tactics.tail_bounds(goal, prover.lemmas))
        yield prover.by_lemmas(goal, self.cited_instances, context, self.depth)
        if self.depth == 0:
            yield from self._by_near_misses(context.citations)
        yield from self._by(tactics.named_definitions(goal, context.unfolds))
        facts = (*context.given, *context.known, *context.named)
        yield from self._by(tactics.witnesses(goal, facts))
        yield from self._by(tactics.substitute_constants(goal, context.given))

    def _by_tactics(self) -> Attempts:
        """Choose by the goal's shape. Most of these start new searches, and so cost more."""
        prover, goal, sums = self.prover, self.goal, self.sides_with_sums
        if sums == 2:
            yield from self._by(tactics.cancellations(goal))
        # Algebra cannot see inside a sum or a maximum. For those, the tactics below do better.
        suits_algebra = sums == 0 or (sums == 1 and self.is_nonlinear)
        if suits_algebra and not tactics.has_extreme(goal):
            yield prover.by_algebra(goal, self.cited_context, self.limits)
        if self.is_nonlinear and sums == 0 and self.depth < _MOST_DEPTH:
            yield prover.by_logarithms(goal, self.context, self.depth)
        yield from self._by(tactics.extremes(goal))
        yield from self._by(pointwise(goal, prover.lemmas))
        yield from self._by(tactics.congruence(goal, prover.lemmas))

    def _by_uncited_lemmas(self) -> Attempts:
        """Try more lemmas, and rewrite sums. These are guesses, so they end the quick pass."""
        prover, goal, context = self.prover, self.goal, self.context
        yield prover.by_solver(goal, self.cited_context, self.thorough_limits, QUICK_LINEAR)
        yield prover.by_lemmas(goal, self.triggered_instances, context, self.depth)
        if self.depth == 0:
            yield from self._by(rewriting(context.named, goal))
            reindexed = list(tactics.reindexed(goal, prover.lemmas))
            yield prover.by_lemmas(goal, reindexed, context, self.depth)

    def _thorough_attempts(self) -> Attempts:
        """Try derivatives, unfold definitions and use every earlier line. All of these are slow."""
        prover, goal, context, cited = self.prover, self.goal, self.context, self.cited_context
        facts, limits = (*cited.given, *cited.named), self.thorough_limits
        if context.has_calculus and self.is_nonlinear and self.sides_with_sums == 0:
            yield prover.by_real_algebra(goal, (*facts, *cited.known), POLYNOMIALS)
            yield prover.by_derivatives(goal, cited)
            yield prover.by_real_algebra(goal, facts, POLYNOMIALS, thorough=True)

        # Lemmas about tails and about sums, although the line does not cite them.
        yield from self._by(tactics.tail_bounds(goal, prover.lemmas))
        if self.depth == 0:
            yield from self._by_near_misses(map(Citation.of, prover.lemmas.about_folds(goal)))
        if self.sides_with_sums and self.is_nonlinear:
            yield prover.by_algebra(goal, cited, self.limits)

        # Definitions, although the line does not name them.
        yield prover.by_solver(goal, cited, replace(limits, levels=1), LINEAR)
        yield from self._by(tactics.definitions(goal))

        # Every earlier line, as if the line had named them all.
        named = (*context.named, *self.cited_instances, *context.known[::-1])
        everything = replace(context, named=named)
        yield prover.by_solver(goal, everything, limits, LINEAR, MODELS)
        yield prover.by_algebra(goal, everything.specialised(goal), limits)
        yield prover.by_solver(goal, everything, replace(limits, levels=3), LINEAR)

        # The last resorts are for the line itself, and not for its subgoals.
        if self.depth == 0:
            yield from self._by(tactics.markov(goal))
            with_logarithms = replace(limits, levels=1, logarithms=True)
            yield prover.by_solver(goal, cited, with_logarithms, NONLINEAR)

    def _by_near_misses(self, citations: Iterable[Citation]) -> Attempts:
        return self._by(each for lemma in citations for each in lemma.near_misses(self.goal))

    def _by(self, reductions: Iterable[Reduction]) -> Attempts:
        """Try each reduction that a tactic offers, until it meets a term that it cannot handle."""
        if self.depth >= _MOST_DEPTH:
            return
        with suppress(UnsupportedTerm, RuleError, SortError):
            for reduction in reductions:
                yield self.prover.by_reduction(
                    reduction, self.goal, self.cited_context, self.context, self.depth
                )


def _is_compound(goal: Term) -> bool:
    return head(goal) in ("all", "and", "implies")


def _needs_nonlinear_arithmetic(goal: Term, context: StepContext) -> bool:
    return is_nonlinear(goal) or any(is_nonlinear(fact.claim) for fact in context.named)


@remembered
def _unknowns(term: Term) -> frozenset[str]:
    """Return the keys of what real algebra treats as unknowns: variables, calls, sums and so on."""
    op = term.op if isinstance(term, App) else ""
    is_whole_power = op == "**" and isinstance(getattr(term.children[1], "value", None), int)
    is_opaque = op in ("", "**", "apply", "mass", "index", "in") and not is_whole_power
    if isinstance(term, Const) or not is_opaque:
        return frozenset().union(*map(_unknowns, term.children))
    is_number = term.sort.is_number or term.sort.is_point
    return frozenset({key_of(term)}) if is_number else frozenset()
