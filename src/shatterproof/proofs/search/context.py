"""The facts, lemmas and definitions that one step of a proof may use."""

from __future__ import annotations

from dataclasses import dataclass, replace

from shatterproof.core.terms import Term, Var, conjuncts, fresh
from shatterproof.operators.loops import bind
from shatterproof.proofs.search.citations import Citation
from shatterproof.proofs.search.patterns import is_nonlinear, is_quantified, key_of
from shatterproof.proofs.trusted import kernel
from shatterproof.proofs.trusted.kernel import Fact

_MOST_SPECIALISED = 40


@dataclass(frozen=True)
class StepContext:
    given: tuple[Fact, ...] = ()  # hypotheses, and the conditions of the blocks around the line
    known: tuple[Fact, ...] = ()  # earlier lines
    named: tuple[Fact, ...] = ()  # the earlier lines that are named after `by`
    citations: tuple[Citation, ...] = ()  # the lemmas that are named after `by`
    unfolds: frozenset[str] = frozenset()  # the definitions that are named after `by`
    used: frozenset[str] = frozenset()  # the keys of the lemma instances that led to this goal
    applied: int = 0  # how many times in a row a lemma was applied to get this goal
    has_calculus: bool = False  # whether the step may be proved by the sign of a derivative
    unknown: tuple[str, ...] = ()  # a note on each word after `by` that names nothing

    def adding(self, *facts: Fact) -> StepContext:
        return replace(self, given=(*self.given, *facts))

    def new_variable(self, name: str, source: Term, goal: Term) -> Var:
        """Return a variable for the members of the source that nothing here mentions."""
        facts = (*self.given, *self.known, *self.named)
        chosen = (value for citation in self.citations for value in citation.chosen.values())
        terms = (goal, source, *chosen, *(fact.claim for fact in facts))
        return bind([fresh(name, frozenset().union(*(term.free for term in terms)))], source)[0]

    def specialised(self, goal: Term) -> StepContext:
        """Add the instances of each named or given `all` at the variables of the goal.

        An instance is added only if a hypothesis says that the variable is in the `all`'s range.
        """
        members = {key_of(part): part for fact in self.given for part in conjuncts(fact.claim)}
        names = goal.free - {kernel.X.name}
        variables = {
            t.name: t for part in members.values() for t in part.children if isinstance(t, Var)
        }
        found: dict[str, Fact] = {}
        general = [f for f in (*self.named, *self.given) if is_quantified(f.claim)]
        for fact in general:
            for x in (x for name, x in variables.items() if name in names):
                for special in kernel.specialise(fact, x, lambda guard: key_of(guard) in members):
                    if key_of(special.claim) not in found and len(found) < _MOST_SPECIALISED:
                        found[key_of(special.claim)] = special
                        general.append(special)
        return replace(self, named=(*self.named, *found.values()))

    def linear_part(self) -> StepContext:
        """Leave out the facts about products and logarithms, which a linear goal seldom needs."""
        given, known = (
            tuple(fact for fact in facts if not is_nonlinear(fact.claim))
            for facts in (self.given, self.known)
        )
        return replace(self, given=given, known=known)
