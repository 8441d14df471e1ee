"""Explain a step that did not follow: what was tried, and what would make it follow."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from shatterproof.core.terms import Const, Term, conjuncts
from shatterproof.operators.build import operation
from shatterproof.proofs.search.context import StepContext
from shatterproof.proofs.search.patterns import head, is_nonlinear, key_of, open_subterms
from shatterproof.proofs.search.pointwise import pointwise, sides_with_totals
from shatterproof.proofs.search.prover import Prover
from shatterproof.proofs.trusted import kernel
from shatterproof.proofs.trusted.kernel import RuleError
from shatterproof.proofs.trusted.normal import ZERO, UnsupportedTerm, normal

_MOST_SIGNS, _MOST_INSTANCES = 4, 2
_ADVICE = (
    "split it into smaller steps, or say after `by` which facts, lemmas or definitions it uses; "
    "`shatterproof library WORD` searches the lemmas"
)


def diagnosis(
    claim: Term, context: StepContext, prover: Prover, shown: Callable[[Term], str]
) -> str:
    goal = normal(claim)
    tried = _listed(list(_methods(goal, context, prover)))
    advice = _ADVICE
    with suppress(UnsupportedTerm, RuleError):
        advice = next(_missing(goal, context, prover, shown), _ADVICE)
    return f"this may be true, but it does not follow in one step by {tried}; {advice}"


def _listed(words: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def _methods(goal: Term, context: StepContext, prover: Prover) -> Iterator[str]:
    yield "algebra"
    if sides_with_totals(goal, prover.lemmas):
        yield "comparing term by term"
    elif context.has_calculus and is_nonlinear(goal):
        yield "the sign of a derivative"
    yield from (f"the definition of {name}" for name in sorted(context.unfolds))
    yield from dict.fromkeys(citation.name or "induction" for citation in context.citations)
    if context.known:
        yield "the earlier lines"


def _missing(
    goal: Term, context: StepContext, prover: Prover, shown: Callable[[Term], str]
) -> Iterator[str]:
    bare = replace(context, citations=())

    def follows(claim: Term, *assumed: Term) -> bool:
        inner = (context if claim is goal else bare).adding(*map(kernel.assume, assumed))
        return prover.search(claim, inner, thorough=False) is not None

    for citation in context.citations[:_MOST_INSTANCES]:
        name, facts = citation.name or "the induction hypothesis", citation.facts(goal)
        if not facts and len(context.citations) == 1:
            order = citation.clause.declarations
            yield f"{name} does not match this step; give it values in brackets, for {order}"
        for premises, conclusion in (fact.claim.children for fact in facts[:_MOST_INSTANCES]):
            if follows(goal, conclusion):
                unknown = (each for each in conjuncts(premises) if not follows(each))
                yield from (
                    f"{name} would give it, but first show that {shown(p)}" for p in unknown
                )

    signs = [sign for sign in _signs(goal) if not follows(sign)]
    if signs and follows(goal, *signs) and not follows(operation("<", ZERO, ZERO), *signs):
        for sign in list(signs):
            if len(signs) > 1 and follows(goal, *(other for other in signs if other is not sign)):
                signs.remove(sign)
        weaker = [operation("<=", *sign.children) for sign in signs]
        needed = weaker if follows(goal, *weaker) else signs
        said = (f"{shown(sign.children[1])} {head(sign).replace('<', '>')} 0" for sign in needed)
        yield f"it would follow if you first showed that {' and '.join(said)}"

    is_termwise = sides_with_totals(goal, prover.lemmas) == 2
    for reduction in pointwise(goal, prover.lemmas) if is_termwise else ():
        yield f"term by term, it needs {shown(reduction.subgoals[-1])}"


def _signs(goal: Term) -> list[Term]:
    """Return the claims that each factor, divisor and base in the goal is positive."""
    products = (term for term in open_subterms(goal) if head(term) in ("*", "/", "**"))
    factors: list[Term] = []
    for term in products:
        factors += term.children[:1] if head(term) == "**" else term.children
    found = {
        key_of(t): t for t in factors if not isinstance(t, Const) and head(t) not in ("*", "/")
    }
    return [operation("<", ZERO, factor) for factor in found.values()][:_MOST_SIGNS]
