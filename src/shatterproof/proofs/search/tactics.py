"""Tactics. Each turns a goal of some shape into subgoals, from which the solver can finish."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from shatterproof.core.terms import (
    App,
    Call,
    Const,
    Fold,
    Lambda,
    Term,
    Var,
    conjuncts,
    parts,
    walk,
)
from shatterproof.operators.build import operation
from shatterproof.proofs.search.lemmas import Lemmas
from shatterproof.proofs.search.patterns import (
    event,
    head,
    integrand,
    is_scalar_comparison,
    key_of,
    open_subterms,
    operations,
)
from shatterproof.proofs.triggers import WHENEVER
from shatterproof.proofs.trusted import kernel
from shatterproof.proofs.trusted.generic import erased, is_samples
from shatterproof.proofs.trusted.kernel import Fact, RuleError
from shatterproof.proofs.trusted.normal import (
    ONE,
    ZERO,
    UnsupportedTerm,
    at,
    is_call,
    member,
    normal,
    unfolded,
)
from shatterproof.proofs.trusted.schemas import instance

TAIL_BOUND = "hoeffding-one-sided"
_MOST_MARGINS = 2
_MOST_WITNESSES = 2


@dataclass(frozen=True)
class Reduction:
    """The goal follows from these subgoals and facts."""

    subgoals: tuple[Term, ...]
    facts: tuple[Fact, ...] = ()


def _is_order(goal: Term) -> bool:
    return is_scalar_comparison(goal) and head(goal) != "=="


def has_extreme(goal: Term) -> bool:
    return any(isinstance(side, Fold) and side.kind in ("min", "max") for side in parts(goal))


def letters_of(fold: Fold) -> dict[str, Term]:
    """The parts of `kind(f(x) for x in W if p(x))`."""
    (b,) = fold.binders
    return {"W": b.source, "f": integrand(fold), "p": Lambda.of(b.condition, *b.variables)}


def extremes(goal: Term) -> Iterator[Reduction]:
    """Bound a maximum or a minimum by bounding each value, and |a| by bounding a and -a."""
    if not _is_order(goal):
        return
    (low, high), sign = goal.children, head(goal)
    if head(low) == "abs" and any(isinstance(term, Fold) for term in open_subterms(low)):
        signed = (low.children[0], operation("neg", low.children[0]))
        yield Reduction(tuple(operation(sign, term, high) for term in signed))
    for best, kind, other, schema in (
        (low, "max", high, "f(x) {} c"),
        (high, "min", low, "c {} f(x)"),
    ):
        if isinstance(best, Fold) and best.kind == kind:
            each = f"all({schema.format(sign)} for x in W if p(x))"
            yield Reduction((instance(each, {**letters_of(best), "c": other}),))


def congruence(goal: Term, lemmas: Lemmas) -> Iterator[Reduction]:
    """Reduce f(a) == f(b) to a == b, and likewise for two sides that differ only in folds."""
    if head(goal) not in ("<", "<=", "=="):
        return
    a, b = goal.children
    if isinstance(a, Fold) and isinstance(b, Fold) and a.kind == b.kind:
        ours, theirs = letters_of(a), letters_of(b)
        if key_of(ours["W"]) == key_of(theirs["W"]) and a.kind not in ("sum", "E"):
            fact = lemmas.fact(f"equal-{a.kind}", **ours, g=theirs["f"], q=theirs["p"])
            yield Reduction((conjuncts(fact.claim.children[0])[-1],), (fact,))
        return
    if head(a) == head(b) and _is_function(a) and len(a.children) == len(b.children):
        pairs = [
            (x, y) for x, y in zip(a.children, b.children, strict=True) if key_of(x) != key_of(y)
        ]
        sign = head(goal) if is_call(a, "exp", "ln", "sqrt") else "=="  # these increase
        yield Reduction(tuple(operation(sign, x, y) for x, y in pairs))
    left, right = _outer_folds(a, b), _outer_folds(b, a)
    if left and [fold.kind for fold in left] == [fold.kind for fold in right]:
        with suppress(UnsupportedTerm):
            yield Reduction(tuple(operation("==", *pair) for pair in zip(left, right, strict=True)))


def _is_function(term: Term) -> bool:
    return isinstance(term, Call) or head(term) in ("abs", "max", "min")


def _outer_folds(term: Term, other: Term) -> list[Fold]:
    """The outermost folds of the term that the other one lacks."""
    common = {key_of(t) for t in open_subterms(other) if isinstance(t, Fold)}

    def outer(t: Term) -> Iterator[Fold]:
        if not isinstance(t, Fold):
            yield from (fold for child in t.children for fold in outer(child))
        elif key_of(t) not in common:
            yield t

    return list({key_of(fold): fold for fold in outer(term)}.values())


def reindexed(goal: Term, lemmas: Lemmas) -> Iterator[Fact]:
    """Yield the lemmas that shift or reverse the left sum's index to fit the right sum's range."""
    if not is_scalar_comparison(goal):
        return
    a, b = goal.children
    for ours, theirs in zip(_outer_folds(a, b)[:1], _outer_folds(b, a)[:1], strict=False):
        ranges = ours.args[0], theirs.args[0]
        if ours.kind == theirs.kind == "sum" and all(is_call(each, "range") for each in ranges):
            ends = dict(zip("abcd", (*ranges[0].children, *ranges[1].children), strict=True))
            names = ["shift-of-index", "reversal-of-index"]
            if key_of(ranges[0]) == key_of(ranges[1]):
                names.remove("shift-of-index")
            for name in names:
                with suppress(UnsupportedTerm, RuleError):
                    yield lemmas.fact(name, f=integrand(ours), **ends)


def witnesses(goal: Term, facts: Sequence[Fact]) -> Iterator[Reduction]:
    """Reduce `any(p(x) for x in W)` to p(t), for a term t that a recent fact puts in W."""
    if not (isinstance(goal, Fold) and goal.kind == "any"):
        return
    (b,), claims = goal.binders, (part for fact in facts[::-1] for part in conjuncts(fact.claim))
    members = (claim for claim in claims if head(claim) in ("in", "<=") and _is_in(claim, b.source))
    none = operation("not", goal)
    for t in islice((claim.children[0] for claim in members), _MOST_WITNESSES):
        for fact in kernel.specialise(kernel.assume(none), t, bool):
            yield Reduction((at(integrand(goal), t),), (kernel.discharge(none, fact),))


def _is_in(claim: Term, source: Term) -> bool:
    t = claim.children[0]
    return erased(t.sort) == erased(source.sort.member or t.sort) and key_of(claim) == key_of(
        member(t, source)
    )


def cancellations(goal: Term) -> Iterator[Reduction]:
    """Cancel a factor or a divisor that both sides have, if it contains no fold."""
    if not is_scalar_comparison(goal):
        return
    left, right = goal.children
    if head(left) == head(right) and head(left) in ("*", "/"):
        for i in (1, 0) if head(left) == "*" else (1,):
            c = left.children[i]
            is_plain = c.free and not any(isinstance(t, Fold) for t in walk(c))
            if is_plain and key_of(c) == key_of(right.children[i]):
                rest = (side.children[1 - i] for side in (left, right))
                yield Reduction((operation(head(goal), *rest),))


def definitions(goal: Term) -> Iterator[Reduction]:
    """Unfold the first side of the goal that calls a definition whose body is a fold."""
    for i, side in enumerate(goal.children if head(goal) in ("<", "<=", "==") else ()):
        if isinstance(side, Call) and isinstance(side.definition.body, Fold):
            with suppress(UnsupportedTerm):
                sides = [*goal.children[:i], unfolded(side), *goal.children[i + 1 :]]
                yield Reduction((operation(head(goal), *sides),), (kernel.unfold(side),))
                return


def named_definitions(goal: Term, names: frozenset[str]) -> Iterator[Reduction]:
    """Unfold the definitions that the line names, wherever they stand outside a fold."""
    facts: list[Fact] = []

    def opened(term: Term) -> Term:
        if isinstance(term, Fold) or not isinstance(term, App):
            return term
        if isinstance(term, Call) and term.definition.name in names and not term.sort.has_domain:
            with suppress(UnsupportedTerm):
                facts.append(kernel.unfold(term))
                return opened(unfolded(term))
        return term.with_children(tuple(map(opened, term.args)))

    written_out = opened(goal)
    if facts:
        yield Reduction((written_out,), tuple(facts))


def substitute_constants(goal: Term, given: Sequence[Fact]) -> Iterator[Reduction]:
    """If a hypothesis says x == 4, put 4 for x in the goal, which can then often be computed."""
    for known in (part for fact in given for part in conjuncts(fact.claim)):
        match known:
            case App(op="==", args=(Var() as x, Const() as c) | (Const() as c, Var() as x)):
                if x.name in goal.free:
                    yield Reduction((normal(goal, {x.name: c}),), (kernel.replaced(goal, x, c),))


def markov(goal: Term) -> Iterator[Reduction]:
    """Offer Markov's inequality for f and for 1 - f as a subgoal, to be proved term by term."""
    for chance in open_subterms(goal):
        if not (isinstance(chance, Fold) and chance.kind == "E"):
            continue
        (b,), condition = chance.binders, event(chance.body)
        if not (condition and _is_order(condition)):
            continue
        low, high = condition.children
        if b.names[0] not in low.free:
            a, f, inequalities = low, high, ("a*P <= M", "M <= a + (1 - a)*P")
        elif b.names[0] not in high.free:
            a, f, inequalities = high, low, ("(1 - a)*P <= 1 - M", "a*(1 - P) <= M")
        else:
            continue
        mean = instance("E(f(x) for x in W)", {"f": Lambda.of(f, *b.variables), "W": b.source})
        for inequality in inequalities:
            yield Reduction((instance(inequality, {"a": a, "P": chance, "M": mean}),))
        return


def as_total(term: Term, lemmas: Lemmas) -> tuple[Fold, tuple[Fact, ...]] | None:
    """Return the sum or mean that the term equals, with the facts that say so, or else None."""
    if isinstance(term, Fold):
        return (term, ()) if term.kind in ("sum", "E") else None
    found = [each for each in lemmas.matching(WHENEVER, term) if "total" in each.trigger.tags]
    for each in reversed(found):  # a later lemma is more special
        with suppress(UnsupportedTerm, RuleError):
            fact = each.lemma.at(each.values)
            total = fact.claim.children[1].children[1]
            return (total, (fact,)) if isinstance(total, Fold) else None
    return None


def tail_bounds(goal: Term, lemmas: Lemmas) -> Iterator[Reduction]:
    """Bound a probability by Hoeffding's inequality, if its event implies a large deviation."""
    for chance in open_subterms(goal) if TAIL_BOUND in lemmas.by_name else ():
        if not (isinstance(chance, Fold) and chance.kind == "E"):
            continue
        (b,), condition = chance.binders, event(chance.body)
        if not (condition and _fits_tail_bound(b.source, lemmas)):
            continue
        (S,), (D, m) = b.variables, b.source.children
        totals = filter(None, (as_total(term, lemmas) for term in open_subterms(condition)))
        f = next((integrand(total) for total, _ in totals if total.binders[0].source == S), None)
        if f is None:
            continue
        below = Lambda.of(normal(operation("-", ONE, f.body)), *f.variables)
        both = any(head(term) in ("abs", "or") for term in walk(condition))
        for a in _margins(condition, S)[:_MOST_MARGINS]:
            for sides in [(f, below)] if both else [(f,), (below,)]:
                bounds = tuple(lemmas.fact(TAIL_BOUND, f=g, a=a, D=D, m=m) for g in sides)
                first, *second = (bound.claim.children[1].children[0] for bound in bounds)
                total = operation("+", first, *second) if second else first
                yield Reduction((operation("<=", chance, total),), bounds)


def _fits_tail_bound(source: Term, lemmas: Lemmas) -> bool:
    """Whether the source makes samples from D and m, by the operation that the tail bound uses."""
    if not (is_samples(source) and isinstance(source, Call) and len(source.args) == 2):
        return False
    return head(source) in operations(lemmas.by_name[TAIL_BOUND].theorem.clause.conclusion)


def _margins(condition: Term, S: Var) -> list[Term]:
    """The summands of the condition's sides that could be the size of the deviation."""

    def summands(term: Term) -> Iterator[Term]:
        if head(term) in ("<", "<=", "not", "or", "+", "-", "neg"):
            for child in term.children:
                yield from summands(child)
        elif not (S.name in term.free or isinstance(term, Fold) or head(term) in ("mass", "apply")):
            yield term

    return list({key_of(term): term for term in summands(condition) if term != ZERO}.values())
