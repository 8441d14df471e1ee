"""Use a lemma in a step: find values for its variables, and say what is then left to prove."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from shatterproof.core.matching import Match, Matcher
from shatterproof.core.terms import TRUE, App, Call, Fold, Lambda, Term, Var, replace_subterm, walk
from shatterproof.language.statements import Clause
from shatterproof.operators.build import operation
from shatterproof.proofs.search.lemmas import Lemma, matcher_of, may_stand_for
from shatterproof.proofs.search.patterns import head, key_of, open_subterms, operations
from shatterproof.proofs.search.tactics import Reduction
from shatterproof.proofs.trusted import kernel
from shatterproof.proofs.trusted.kernel import Fact, RuleError
from shatterproof.proofs.trusted.normal import ONE, UnsupportedTerm, normal
from shatterproof.sorts import BOOL, REAL
from shatterproof.values.errors import InputError

_INSTANCES = 4  # of one lemma, for one step
_MOST_GUESSES = 40


@dataclass(frozen=True, eq=False)
class Citation:
    """A theorem, a lemma or the induction hypothesis, and the values that the line gives it."""

    clause: Clause
    at: Callable[[Mapping[str, Term]], Fact]
    chosen: Mapping[str, Term] = field(default_factory=dict)
    defaults: Mapping[str, Term] = field(default_factory=dict)  # the names in scope
    patterns: tuple[Term, ...] = ()  # the patterns of its triggers
    name: str = ""
    # The name after `by` means several lemmas, so an instance must share a term with the goal.
    is_one_of_many: bool = False

    @classmethod
    def of(cls, lemma: Lemma) -> Citation:
        def instance(values: Mapping[str, Term]) -> Fact:
            try:
                return lemma.at(values)
            except RuleError:
                is_labelled = any(value.sort.mentions("Tuple") for value in values.values())
                if is_labelled and (theorem := lemma.relabelled()):
                    return kernel.cite(theorem, values)
                raise

        patterns = tuple(p for t in lemma.triggers for p in t.patterns if p.children and p.free)
        return cls(lemma.theorem.clause, instance, patterns=patterns, name=lemma.name)

    @cached_property
    def matcher(self) -> Matcher:
        return matcher_of(self.clause)

    @cached_property
    def _found(self) -> dict[str, list[Fact]]:
        return {}

    def facts(self, goal: Term) -> list[Fact]:
        """The instances that have most in common with the goal."""
        is_settled = all(v.name in self.chosen for v in self.clause.variables)
        key = "" if is_settled else key_of(goal)
        if key not in self._found:
            guesses = [] if is_settled else [*self._triggered(goal), *self._guesses(goal)]
            self._found[key] = self._best([*guesses, self.chosen], goal)
        return self._found[key]

    def _triggered(self, goal: Term) -> Iterator[Match]:
        for pattern in self.patterns:
            for target in open_subterms(goal):
                yield from self.matcher.matches(pattern, target, self.chosen)

    def _guesses(self, goal: Term) -> list[Match]:
        """Match parts of the conclusion with parts of the goal. The fullest matches come first."""
        conclusion = normal(self.clause.conclusion)
        unknown = frozenset(v.name for v in self.clause.variables)
        shapes = [t for t in walk(conclusion) if t.children and t.free and t.free <= unknown]
        targets = [t for t in open_subterms(goal) if t.children]
        found: list[Match] = [self.chosen]
        for shape in shapes[:_MOST_GUESSES]:
            if shape.sort == BOOL and not (shape is conclusion or isinstance(shape, Call | Fold)):
                continue
            if head(shape) == "apply" and shape.children[0].sort.is_map:
                continue
            for known in [known for known in found if not shape.free <= known.keys()]:
                for target in targets:
                    for attempt in self.matcher.matches(shape, target, known):
                        if attempt not in found and len(found) < _MOST_GUESSES:
                            found.append(attempt)
        return sorted(found, key=len, reverse=True)

    def _completed(self, guess: Match, goal: Term) -> Match:
        """Give values to the variables that matching left open.

        Each gets the term of the same name in scope, or else a variable of the goal that has its
        sort.
        """
        values = {**self.defaults, **guess}
        for v in (v for v in self.clause.variables if v.name not in values and v.sort.parts):
            variables = (t for t in open_subterms(goal) if isinstance(t, Var))
            if other := next((t for t in variables if may_stand_for(v.sort, t)), None):
                values[v.name] = other
        return {v.name: values[v.name] for v in self.clause.variables}

    def _best(self, guesses: Sequence[Match], goal: Term) -> list[Fact]:
        found: dict[str, Fact] = {}
        for guess in guesses:
            if len(found) < 3 * _INSTANCES:
                with suppress(KeyError, RuleError, UnsupportedTerm, InputError):
                    fact = self.at(self._completed(guess, goal))
                    found.setdefault(key_of(fact.claim), fact)
        if len(found) <= 1 and not self.is_one_of_many:
            return list(found.values())
        wanted = {key_of(term) for term in open_subterms(goal)}

        def shared(fact: Fact) -> int:
            parts = {
                key_of(term)
                for term in open_subterms(fact.claim.children[1])
                if term.children and term.free
            }
            return sum(map(len, parts & wanted))

        kept = filter(shared, found.values()) if self.is_one_of_many else found.values()
        return sorted(kept, key=shared, reverse=True)[:_INSTANCES]

    def near_misses(self, goal: Term) -> Iterator[Reduction]:
        """Reduce a sum or mean in the goal to the lemma's, if it has some of the same factors.

        A number that no factor determines is taken to be 1. That is how the binomial theorem gives
        2**m.
        """
        ours = [t for t in normal(self.clause.conclusion).children if isinstance(t, Fold)]
        ones = {v.name: ONE for v in self.clause.variables if v.sort == REAL}
        for own in ours[:1]:
            for fold in (t for t in open_subterms(goal) if head(t) == own.kind):
                assert isinstance(fold, Fold)
                if not (values := self._by_factors(own, fold)):
                    continue
                with suppress(KeyError, RuleError, UnsupportedTerm):
                    fact = self.at({**ones, **values})
                    premise, meant = fact.claim.children[0], normal(own, {**ones, **values})
                    if key_of(meant) != key_of(fold):
                        yield Reduction((premise, operation("==", fold, meant)), (fact,))

    def _by_factors(self, own: Fold, fold: Fold) -> Match:
        values, (x,), (y,) = self.chosen, own.binders[0].variables, fold.binders[0].variables
        for factor in _factors(own.body):
            for target in _factors(fold.body):
                pair = Lambda.of(factor, x), Lambda.of(target, y)
                values = next(self.matcher.matches(*pair, values), values)
        return values


def _factors(term: Term) -> list[Term]:
    return (
        [part for arg in term.children for part in _factors(arg)] if head(term) == "*" else [term]
    )


def applying(facts: Sequence[Fact], goal: Term, *, together: bool) -> Iterator[Reduction]:
    """Yield the ways to apply instances of lemmas: first all together, and then one at a time.

    The subgoals are the premises of the instances, and perhaps what remains of the goal.
    """
    if len(facts) > 1 and together:
        yield Reduction(tuple(fact.claim.children[0] for fact in facts), tuple(facts))
    for fact in facts:
        premise, conclusion = fact.claim.children
        premises = () if premise == TRUE else (premise,)
        yield Reduction(premises, (fact,))
        if rest := _remainder(conclusion, goal):
            yield Reduction((*premises, rest), (fact,))
    yield from _all_equations(facts, goal)


def _all_equations(facts: Sequence[Fact], goal: Term) -> Iterator[Reduction]:
    """What remains of the goal when several of its terms are rewritten, each by its own fact."""
    used = []
    for fact in facts:
        conclusion = fact.claim.children[1]
        if head(conclusion) == "==" and (rest := _remainder(conclusion, goal)):
            goal = rest
            used.append(fact)
    if len(used) > 1:
        premises = (fact.claim.children[0] for fact in used)
        yield Reduction((*(each for each in premises if each != TRUE), goal), tuple(used))


def rewriting(facts: Sequence[Fact], goal: Term) -> Iterator[Reduction]:
    """Use each known comparison of sums or means, and yield what remains of the goal."""
    for fact in facts:
        has_totals = not operations(fact.claim).isdisjoint(("sum", "E"))
        if has_totals and (rest := _remainder(fact.claim, goal)):
            yield Reduction((rest,), (fact,))


def _remainder(said: Term, goal: Term) -> Term | None:
    """Return what is left to prove of the goal once `said` is used, or None if it is of no use.

    An equation rewrites the goal. An inequality a <= b reduces the goal a <= c to b <= c.
    """
    if not (isinstance(said, App) and isinstance(goal, App)) or key_of(said) == key_of(goal):
        return None
    if not (said.op in ("<", "<=", "==") and said.args[0].sort.is_number):
        return None
    (a, b), present = said.args, {key_of(term) for term in open_subterms(goal)}
    if key_of(a) in present and key_of(b) in present:
        return None
    if said.op == "==":
        old, new = (a, b) if key_of(a) in present else (b, a)
        if key_of(old) not in present or not old.free:
            return None
        return normal(replace_subterm(goal, old, new, _is_same_number))
    if goal.op in ("<", "<=") and key_of(goal.args[0]) == key_of(a):
        return operation(goal.op, b, goal.args[1])
    if goal.op in ("<", "<=") and key_of(goal.args[1]) == key_of(b):
        return operation(goal.op, goal.args[0], a)
    return None


def _is_same_number(term: Term, other: Term) -> bool:
    if term.sort.is_number and term.free == other.free and not isinstance(term, Lambda):
        with suppress(UnsupportedTerm):  # the inner parts of a fold have no key of their own
            return key_of(term) == key_of(other)
    return False
