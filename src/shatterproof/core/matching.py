"""Match a pattern against a term. Every free variable of the pattern may stand for a subterm."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import eq

from shatterproof.core.terms import (
    App,
    Call,
    Const,
    Lambda,
    Term,
    Var,
    fresh,
    replace_subterm,
    walk,
)
from shatterproof.sorts import BOOL

Match = Mapping[str, Term]
# For each bound variable of the pattern: its name, the term's variable in the same place, and that
# variable's name. The variable is None where an inner binder of the term has the same name.
_Bound = Sequence[tuple[str, Var | None, str]]


def same_operator(pattern: App, term: App) -> bool:
    return pattern.operator is term.operator


@dataclass(frozen=True)
class Matcher:
    # Whether the variable of this name may stand for the term.
    accepts: Callable[[str, Term], bool] = lambda name, term: True
    same: Callable[[Term, Term], bool] = eq  # compares the values of a repeated variable
    same_operator: Callable[[App, App], bool] = same_operator
    functions: Collection[str] = ()  # variables such as the f of f(x), which stand for lambdas
    swaps: bool = False  # whether a < b also matches b > a, and tv(P, Q) matches tv(Q, P)

    def matches(self, pattern: Term, term: Term, found: Match | None = None) -> Iterator[Match]:
        """Yield each way to extend `found` so that the pattern becomes the term."""
        return self._matches(pattern, term, found or {}, ())

    def _matches(self, pattern: Term, term: Term, found: Match, bound: _Bound) -> Iterator[Match]:
        match pattern:
            case Var(name=name):
                if not any(name == own for own, _, _ in bound):
                    yield from self._assigned(name, term, found, bound)
                elif isinstance(term, Var) and (x := _look_up(name, bound)) and x.name == term.name:
                    yield found
            case Const():
                is_alike = isinstance(term, Const) and (term.sort == BOOL) == (pattern.sort == BOOL)
                if is_alike and isinstance(term, Const) and term.value == pattern.value:
                    yield found
            case Lambda():
                if isinstance(term, Lambda) and len(term.names) == len(pattern.names):
                    outer = [(own, None if x in term.names else y, x) for own, y, x in bound]
                    inner = zip(pattern.names, term.variables, term.names, strict=True)
                    yield from self._matches(pattern.body, term.body, found, [*inner, *outer])
            case App(op="apply", args=(Var(name=name), *args)) if name in self.functions:
                args = [*args[0].children] if getattr(args[0], "op", "") == "tuple" else args
                variables = [_look_up(x.name, bound) if isinstance(x, Var) else None for x in args]
                if not all(variables):
                    yield from self._abstracted(name, args, term, found, bound)
                else:
                    function = Lambda.of(term, *filter(None, variables))
                    yield from self._assigned(name, function, found, bound)
            case App() if isinstance(term, App) and len(term.args) == len(pattern.args):
                if self.same_operator(pattern, term):
                    yield from self._each(pattern.args, term.args, found, bound)
                if self.swaps and _is_swapped(pattern, term):
                    yield from self._each(pattern.args, term.args[::-1], found, bound)

    def _abstracted(
        self, name: str, args: Sequence[Term], term: Term, found: Match, bound: _Bound
    ) -> Iterator[Match]:
        """Match f(S[i]), where S is bound: f is the term with a variable in the place of S[i]."""
        if len(args) > 1 or args[0].free.isdisjoint(own for own, _, _ in bound):
            yield found  # several functions would match, so leave f unassigned
            return
        for part in dict.fromkeys(walk(term)):
            for more in self._matches(args[0], part, found, bound):
                x = Var(part.sort, fresh("x", term.free))
                function = Lambda.of(replace_subterm(term, part, x), x)
                yield from self._assigned(name, function, more, bound)

    def _assigned(self, name: str, term: Term, found: Match, bound: _Bound) -> Iterator[Match]:
        if any(x in term.free for _, _, x in bound) or not self.accepts(name, term):
            return
        if name not in found:
            yield {**found, name: term}
        elif self.same(found[name], term):
            yield found

    def _each(
        self, patterns: Sequence[Term], terms: Sequence[Term], found: Match, bound: _Bound
    ) -> Iterator[Match]:
        if not patterns:
            yield found
            return
        for more in self._matches(patterns[0], terms[0], found, bound):
            yield from self._each(patterns[1:], terms[1:], more, bound)


def _look_up(name: str, bound: _Bound) -> Var | None:
    return next((x for own, x, _ in bound if own == name), None)


def _is_swapped(pattern: App, term: App) -> bool:
    if isinstance(pattern, Call):
        return pattern.definition.commutes and pattern.operator is term.operator
    return bool(term.op) and pattern.operator.mirrored == term.op
