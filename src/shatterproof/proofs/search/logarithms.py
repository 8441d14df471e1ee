"""Compare products, quotients and powers of positive numbers by their logarithms."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from shatterproof.core.terms import Const, Term
from shatterproof.proofs.search.lemmas import Lemmas
from shatterproof.proofs.search.patterns import head, is_scalar_comparison, operations
from shatterproof.proofs.search.relevance import transcendental
from shatterproof.proofs.trusted.kernel import Fact
from shatterproof.proofs.trusted.normal import UnsupportedTerm
from shatterproof.proofs.trusted.schemas import instance

# For each operation on a and b: its lemma, and its logarithm in terms of theirs, u and v.
_RULES = {
    "*": ("ln-of-a-product", "u + v"),
    "/": ("ln-of-a-quotient", "u - v"),
    "**": ("ln-of-a-power", "b*u"),
    "sqrt": ("ln-of-a-root", "u/2"),
}


@dataclass(frozen=True)
class Logarithms:
    lemmas: Lemmas
    prove: Callable[[Term], Fact | None]  # proves a subgoal in the context of the goal
    combine: Callable[[Term, Sequence[Fact]], Fact | None]  # uses only algebra and the facts

    def compare(self, goal: Term, *, eagerly: bool) -> Fact | None:
        """Prove the goal by comparing the logarithms of its sides.

        With `eagerly`, this is also tried when all the powers are whole.
        """
        has_powers = eagerly and "**" in operations(goal)
        if not (
            is_scalar_comparison(goal) and (has_powers or any(map(transcendental, goal.children)))
        ):
            return None
        if any(head(side) in ("+", "-", "neg") for side in goal.children):
            return None
        try:
            (u, left), (v, right) = map(self.expanded, goal.children)
            order = self.lemmas.fact("ln-increases", a=goal.children[0], b=goal.children[1])
        except UnsupportedTerm:
            return None
        in_logarithms = self.prove(instance(f"u {head(goal)} v", {"u": u, "v": v}))
        return in_logarithms and self.combine(goal, [left, right, order, in_logarithms])

    def expanded(self, term: Term) -> tuple[Term, Fact]:
        """Return ln(term) as a sum s, and the fact that term > 0 and ln(term) == s."""
        letters = {"t": term, **dict(zip("ab", term.children, strict=False))}
        if head(term) == "exp":
            logarithm = term.children[0]
            facts = [self.lemmas.fact(name, **letters) for name in ("exp-is-positive", "ln-of-exp")]
        elif head(term) in _RULES:
            name, schema = _RULES[head(term)]
            factors = term.children[:1] if head(term) == "**" else term.children
            inner = [self.expanded(factor) for factor in factors]
            own = {letter: each for letter, (each, _) in zip("uv", inner, strict=False)}
            logarithm = instance(schema, letters | own)
            facts = [self.lemmas.fact(name, **letters), *(fact for _, fact in inner)]
        else:
            is_not_positive = isinstance(term, Const) and term.value <= 0
            if is_not_positive or (positive := self.prove(instance("t > 0", letters))) is None:
                raise UnsupportedTerm("a factor may not be positive")
            return instance("ln(t)", letters), positive
        said = instance("t > 0 and ln(t) == s", {"t": term, "s": logarithm})
        if (fact := self.combine(said, facts)) is None:
            raise UnsupportedTerm("the solver ran out of work")
        return logarithm, fact
