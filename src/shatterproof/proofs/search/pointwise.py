"""Reduce a comparison of sums, means and masses to a comparison of their summands.

In this file, a *total* is a sum or a mean.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from shatterproof.core.terms import App, Binder, Call, Fold, Lambda, Term, Var, fresh, parts
from shatterproof.operators import build
from shatterproof.operators.build import call, operation
from shatterproof.operators.loops import bind
from shatterproof.operators.primitives import DOMAIN, LEN
from shatterproof.proofs.search.lemmas import Lemmas
from shatterproof.proofs.search.patterns import head, integrand, key_of
from shatterproof.proofs.search.tactics import Reduction, as_total
from shatterproof.proofs.trusted import kernel
from shatterproof.proofs.trusted.generic import erased, is_distinct, is_samples
from shatterproof.proofs.trusted.kernel import Fact, RuleError
from shatterproof.proofs.trusted.normal import (
    ZERO,
    UnsupportedTerm,
    at,
    member,
    normal,
    quantified,
    unfolded,
)
from shatterproof.proofs.trusted.schemas import instance

_MOST_PLANS = 3
_ORDER = {"sumsum": "order-of-sums", "EE": "order-of-means"}
_LINEARITY = {
    "+": "{}-of-a-sum",
    "-": "{}-of-a-difference",
    "neg": "{}-of-a-negative",
    "*": "{}-of-a-multiple-on-the-right",
    "/": "{}-of-a-quotient",
}


@dataclass
class _Integrator:
    """Rewrites terms as sums, or as means, over one source. It keeps the facts that it uses."""

    kind: str  # "sum" or "E"
    x: Var
    source: Term
    lemmas: Lemmas
    swaps: bool = False  # whether to look for the source inside other sums and means
    facts: list[Fact] = field(default_factory=list)
    subgoals: list[Term] = field(default_factory=list)

    def integrand(self, term: Term) -> Term | None:
        """Return the summand whose total is the term, or None if no part runs over the source."""
        if isinstance(term, App) and term.op in ("+", "-", "neg"):
            found = [self.integrand(arg) for arg in term.args]
            if not any(found):
                return None
            args = [
                f or self.constant_summand(arg) for f, arg in zip(found, term.args, strict=True)
            ]
            self.use(_LINEARITY[term.op], **dict(zip("fg", args, strict=False)))
            return operation(term.op, *args)
        if isinstance(term, App) and term.op in ("*", "/"):
            a, b = term.args
            if f := self.integrand(a):
                self.use(_LINEARITY[term.op], f=f, c=b)
                return operation(term.op, f, b)
            if term.op == "*" and (g := self.integrand(b)):
                self.use("{}-of-a-multiple", f=g, c=a)
                return operation("*", a, g)
            return None
        if isinstance(term, Call) and (body := _opened(term)):
            self.facts.append(kernel.unfold(term))
            return self.integrand(body)
        total = as_total(term, self.lemmas)
        return self._of_total(*total) if total else None

    def constant_summand(self, constant: Term) -> Term:
        """Return the summand whose total is the constant."""
        if self.kind == "sum" and constant != ZERO:
            constant = operation("/", constant, call(LEN, [self.source]))
        with suppress(UnsupportedTerm):  # the first lemmas of the library come before this one
            self.use("{}-of-a-constant", c=constant)
        return constant

    def use(self, name: str, **values: Term) -> Fact:
        """Note a lemma about sums or about means, in which f and g are functions of x."""
        values |= {f: Lambda.of(normal(values[f]), self.x) for f in "fg" if f in values}
        name = name.format("sum" if self.kind == "sum" else "mean")
        self.facts.append(self.lemmas.fact(name, C=self.source, W=self.source, **values))
        return self.facts[-1]

    def _of_total(self, total: Fold, facts: tuple[Fact, ...]) -> Term | None:
        f, source = integrand(total), total.binders[0].source
        if (
            self.swaps
            and key_of(source) != key_of(self.source)
            and (swapped := self._swapped(total))
        ):
            self.facts += facts
            return swapped
        if erased(f.variables[0].sort) != erased(self.x.sort):
            return None
        self.facts += facts
        if total.kind != self.kind:
            if self.kind == "E":
                return None
            f, source = self._as_sum(f, source)
        if key_of(source) == key_of(self.source):
            return at(f, self.x)
        if self.kind == "E" or not (is_distinct(source) and is_distinct(self.source)):
            return None
        self.facts.append(self.lemmas.fact("sum-over-a-subset", f=f, B=source, V=self.source))
        return operation("if", member(self.x, source), at(f, self.x), ZERO)

    def _swapped(self, total: Fold) -> Term | None:
        """Exchange the total with a total over the source inside it, and return the summand."""
        outer, ours = total.binders[0].source, (self.kind, key_of(self.source))
        (y,) = bind([fresh("y", total.free | self.source.free | self.x.free)], outer)
        body = at(integrand(total), y)
        if not any((t.kind, key_of(t.args[0])) == ours for t in _totals(body, self.lemmas)):
            return None
        inner = _Integrator(self.kind, self.x, self.source, self.lemmas).integrand(body)
        if inner is None:
            return None
        letters = {"w": Lambda.of(normal(inner), y, self.x), "W": outer, "Z": self.source}
        nested = instance(f"{total.kind}({self.kind}(w(y, x) for x in Z) for y in W)", letters)
        self.subgoals.append(operation("==", total, nested))
        if (total.kind, self.kind) == ("sum", "E"):
            letters = {"w": Lambda.of(normal(inner), self.x, y), "W": self.source, "Z": outer}
        name = _ORDER.get(total.kind + self.kind, "order-of-mean-and-sum")
        self.facts.append(self.lemmas.fact(name, **letters, B=letters["W"], C=letters["Z"]))
        return normal(build.fold(total.kind, inner, [Binder((y,), outer)]))

    def _as_sum(self, f: Lambda, W: Term) -> tuple[Lambda, Term]:
        x = self.x
        if W.sort.is_weighted:
            self.facts.append(self.lemmas.fact("mean-as-a-sum", f=f, D=W))
            weighted = operation("*", operation("apply", W, x), at(f, x))
            return Lambda.of(weighted, x), call(DOMAIN, [W])
        self.facts.append(self.lemmas.fact("plain-mean", f=f, C=W))
        return Lambda.of(operation("/", at(f, x), call(LEN, [W])), x), W


def _opened(term: Call) -> Term | None:
    """The body of a definition that is itself a sum or a mean."""
    body = term.definition.body
    return unfolded(term) if isinstance(body, Fold) and body.kind in ("sum", "E", "Pr") else None


def _totals(term: Term, lemmas: Lemmas) -> Iterator[Fold]:
    """The sums and means of which the term is a combination."""
    if head(term) in ("+", "-", "neg", "*", "/"):
        for arg in term.children[:1] if head(term) == "/" else term.children:
            yield from _totals(arg, lemmas)
    elif total := as_total((isinstance(term, Call) and _opened(term)) or term, lemmas):
        yield total[0]


def sides_with_totals(goal: Term, lemmas: Lemmas) -> int:
    return sum(next(_totals(side, lemmas), None) is not None for side in parts(goal))


def _plans(left: list[Fold], right: list[Fold]) -> list[tuple[str, Term]]:
    """Return the collections over which all the totals might be written, the likeliest first."""

    def runs(totals: list[Fold]) -> dict[tuple[str, str], tuple[str, Term]]:
        return {(t.kind, key_of(t.args[0])): (t.kind, t.args[0]) for t in totals}

    own = list(runs([*left, *right][::-1]).values())
    if len(own) == 1:
        return own
    shared = [plan for key, plan in runs(left).items() if key in runs(right)]
    drawn = [(kind, W) for kind, W in own if is_samples(W)]
    weighted = [W for _, W in own[::-1] if W.sort.is_weighted and not is_samples(W)]
    wide = [("sum", call(DOMAIN, [D])) for D in weighted[:1]]
    plans = {(kind, key_of(W)): (kind, W) for kind, W in (*shared, *drawn, *wide, *own)}
    return list(plans.values())[:_MOST_PLANS]


def pointwise(goal: Term, lemmas: Lemmas) -> Iterator[Reduction]:
    """Write both sides as totals over one collection, and compare them term by term."""
    if not (isinstance(goal, App) and goal.op in ("<", "<=", "==") and goal.args[0].sort.is_number):
        return
    totals = [list(_totals(side, lemmas)) for side in goal.args]
    for kind, source in _plans(*totals):
        is_shared = all(any(key_of(t.args[0]) == key_of(source) for t in side) for side in totals)
        (x,) = bind([fresh("x", goal.free)], source)
        with suppress(UnsupportedTerm, RuleError):
            over = _Integrator(kind, x, source, lemmas, swaps=not is_shared)
            left, right = (normal(over.integrand(s) or over.constant_summand(s)) for s in goal.args)
            over.use("equal-{}" if goal.op == "==" else "{}-is-monotone", f=left, g=right)
            subgoal = quantified("all", x, source, operation(goal.op, left, right))
            yield Reduction((*over.subgoals, subgoal), tuple(over.facts))
