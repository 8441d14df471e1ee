"""Where a line calls for a cited result: Hoeffding's inequality above all."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass

from shatterproof.language.build import operation
from shatterproof.language.terms import Const, Fold, Op, Term, Var, walk
from shatterproof.proofs.patterns import event, match, open_subterms, parts, text
from shatterproof.proofs.trusted import kernel
from shatterproof.proofs.trusted.kernel import Fact, Misuse
from shatterproof.proofs.trusted.laws import CITED
from shatterproof.proofs.trusted.normal import ONE, ZERO, Unsupported, is_call, member, normal
from shatterproof.proofs.trusted.schemas import Abstraction, instance

HOEFFDING = "hoeffding-one-sided"
_BEYOND = "Pr(E(f(x) for x in S) - E(f(x) for x in D) >= a for S in samples(D, m))"
_MOST_MARGINS = 2


@dataclass(frozen=True)
class Tail:
    covered: Term  # that a probability is at most that of one or two deviations
    bounds: tuple[Fact, ...]  # what Hoeffding's inequality says of those


def candidates(goal: Term) -> Iterator[Tail]:
    for chance in open_subterms(goal):
        if not (isinstance(chance, Fold) and chance.kind == "E"):
            continue
        (b,), condition = chance.binders, event(chance.body)
        if not (condition and is_call(b.source, "samples")):
            continue
        (S,), (D, m) = b.variables, b.source.children
        f = next(_statistics(condition, S), None)
        if f is None:
            continue
        below = Abstraction.of(normal(operation("-", ONE, f.body)), *f.variables)
        both = any(isinstance(t, Op) and t.op in ("abs", "or") for t in walk(condition))
        for a in _margins(condition, S)[:_MOST_MARGINS]:
            for sides in [(f, below)] if both else [(f,), (below,)]:
                with suppress(Unsupported, Misuse):
                    letters = [{"f": g, "a": a, "D": D, "m": m} for g in sides]
                    first, *second = (instance(_BEYOND, each) for each in letters)
                    total = operation("+", first, *second) if second else first
                    bounds = tuple(kernel.law(HOEFFDING, **each) for each in letters)
                    yield Tail(operation("<=", chance, total), bounds)


def _statistics(condition: Term, S: Var) -> Iterator[Abstraction]:
    """The functions whose mean on the sample the condition speaks of."""
    for term in walk(condition):
        if not isinstance(term, Op | Fold):
            continue
        if isinstance(term, Fold) and term.kind in ("E", "sum") and term.binders[0].source == S:
            yield Abstraction.of(term.body, *term.binders[0].variables)
        elif isinstance(term, Op) and term.op == "mass" and is_call(term.args[0], "histogram"):
            x = Var(S.sort.parts[0], "<point>")
            yield Abstraction.of(operation("if", member(x, term.args[1]), ONE, ZERO), x)


def _margins(condition: Term, S: Var) -> list[Term]:
    """The summands of the condition's sides that could be the size of the deviation."""

    def summands(term: Term) -> Iterator[Term]:
        if isinstance(term, Op) and term.op in ("<", "<=", "not", "or", "+", "-", "neg"):
            for arg in term.args:
                yield from summands(arg)
        elif S.name not in term.free and not isinstance(term, Fold) and term != ZERO:
            if not (isinstance(term, Op) and term.op in ("mass", "apply")):
                yield term

    return list({text(term): term for term in summands(condition)}.values())


def cited_results(goal: Term, allowed: Collection[str]) -> list[Fact]:
    """The other cited results, at the terms of the goal that they are about."""
    found = []
    for law in (CITED[name] for name in CITED if name in allowed):
        for pattern in parts(law.about):
            for term in open_subterms(goal):
                if not isinstance(term, Const) and (letters := match(pattern, term)) is not None:
                    with suppress(Unsupported, Misuse):
                        found.append(kernel.law(law.name, **letters))
    return found
