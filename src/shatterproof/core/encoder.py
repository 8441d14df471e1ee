"""Encode a term for z3, by running the interpreter on values that have unknown parts."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

from shatterproof.core.definitions import Definition, argument_check
from shatterproof.core.interpreter import Code, Interpreter, looks_up_reals
from shatterproof.core.terms import App, Term
from shatterproof.smt import formulas as sym
from shatterproof.smt import structures
from shatterproof.smt.formulas import Sym, Unsupported
from shatterproof.smt.structures import SymSet, is_symbolic
from shatterproof.sorts import holds_naturals
from shatterproof.values.errors import Undefined
from shatterproof.values.numbers import Infinity, Irrational, as_number, told_apart
from shatterproof.values.spelling import Listing

NO_VALUE: Any = object()  # the value of a branch that is undefined whenever it is taken


class Encoder(Interpreter):
    """An interpreter that also finds each term's fault: the condition that it is undefined."""

    def __init__(self, exact: Interpreter | None = None) -> None:
        super().__init__(fast=False)
        self.exact = exact or Interpreter()
        self._faults: list[Any] = []

    def observe(self, run: Callable[[], Any], otherwise: Any = NO_VALUE) -> tuple[Any, Any]:
        """Return the value of `run` and its fault. If it is never defined, use `otherwise`."""
        outer, self._faults = self._faults, []
        try:
            value = run()
            return value, sym.some(self._faults)
        except Undefined:
            return otherwise, True
        finally:
            self._faults = outer

    def require(self, condition: Any) -> None:
        """Record that the term being encoded is undefined unless the condition holds."""
        if condition is False:
            raise Undefined("undefined")
        if condition is not True:
            self._faults.append(sym.no(condition))

    def under(self, guard: Any, run: Callable[[], Any], otherwise: Any = NO_VALUE) -> Any:
        """Evaluate a part that is reached only where `guard` holds."""
        if guard is False:
            return otherwise
        value, fault = self.observe(run, otherwise)
        if fault is not False:
            self.require(sym.no(sym.both(guard, fault)))
        return value

    def _remembering(self, term: Term, code: Code) -> Code:
        if not term.children:
            return code
        kept = super()._remembering(term, lambda env: self.observe(lambda: code(env)))
        return lambda env: self._again(kept(env))

    def _again(self, observed: tuple[Any, Any]) -> Any:
        value, fault = observed
        self.require(sym.no(fault))
        return value

    def split(self, f: Callable[..., Any], args: Sequence[Any]) -> Any:
        """Apply f to each value that finite-valued arguments can take, and merge the results."""
        combinations = sym.combinations(args)
        if combinations is None:
            return NO_VALUE
        results = [(self.under(c, partial(f, *values)), c) for values, c in combinations]
        results = [(value, c) for value, c in results if value is not NO_VALUE]
        self.require(bool(results))
        if all(type(value) in (int, Fraction, Irrational, Infinity) for value, _ in results):
            return sym.select(results)
        if all(isinstance(value, Listing) for value, _ in results):
            return _ranges(results)
        merged = results[0][0]
        for value, condition in results[1:]:
            merged = structures.choose(condition, value, merged)
        return merged

    def by_cases(self, term: App, args: Sequence[Any]) -> Any:
        """Apply the operator's exact function to each combination of the arguments' values."""
        if all(isinstance(x, Sym) or not is_symbolic(x) for x in args):
            value = self.split(self.exact.operation(term), args)
            if value is not NO_VALUE:
                return value
        raise Unsupported(f"`{term.operator.name}` on these unknowns")

    def _application(self, term: App) -> Code:
        return term.operator.encode(term, self)

    def numeric(self, term: Term, code: Code) -> Code:
        if not term.sort.is_point:
            return code
        return lambda env: x if isinstance(x := code(env), Sym) else as_number(x)

    def operation(self, term: App) -> Callable[..., Any]:
        exact, is_careful = super().operation(term), looks_up_reals(term)

        def run(*args: Any) -> Any:
            if not any(map(is_symbolic, args)):
                return exact(*args)
            if is_careful:
                told_apart(structures.known_parts(args))
            return term.operator.symbolic(self, term, *args)

        return run

    def define(self, definition: Definition) -> Callable[..., Any]:
        exact, check = self.exact.function(definition), argument_check(definition)
        whole = [i for i, p in enumerate(definition.parameters) if p.sort.is_whole]
        encode = self._encoding(definition)
        memo: dict[Sequence[Any], tuple[Any, Any]] = {}

        def symbolic(args: tuple[Any, ...]) -> Any:
            numbers_only = all(isinstance(x, Sym) or not is_symbolic(x) for x in args)
            if numbers_only and (value := self.split(exact, args)) is not NO_VALUE:
                return value
            for i in whole:
                if i < len(args) and isinstance(args[i], Sym):
                    value = self.split(lambda x: call(*args[:i], x, *args[i + 1 :]), [args[i]])  # noqa: B023
                    if value is NO_VALUE:
                        raise Unsupported(f"{definition.name} of an unbounded unknown")
                    return value
            for i, p in enumerate(definition.parameters):
                if holds_naturals(p.sort) and not definition.rule:
                    self.require(_is_natural(args[i]))
            return encode(*check(args))

        def call(*args: Any) -> Any:
            if not any(map(is_symbolic, args)):
                return exact(*args)
            if args not in memo:
                memo[args] = self.observe(lambda: symbolic(args))
            return self._again(memo[args])

        return call

    def _encoding(self, definition: Definition) -> Callable[..., Any]:
        if definition.encoding:
            return partial(definition.encoding, self.require)
        if definition.read_body:
            return self.unfolding(definition)

        def opaque(*args: Any) -> Any:
            raise Unsupported(f"{definition.name}, which is computed in Python")

        return opaque


def _is_natural(x: Any) -> Any:
    """The condition that no number in a set or list is negative."""
    if isinstance(x, tuple):
        return sym.every(map(_is_natural, x))
    if isinstance(x, SymSet | frozenset):
        members = structures.guards(x).items()
        return sym.every(sym.implication(c, _is_natural(member)) for member, c in members)
    return sym.compare(">=", x, 0)


def _ranges(results: Sequence[tuple[Any, Any]]) -> Any:
    """Merge the possible values of a range with an unknown end into one set of members.

    A loop over that set gives the same result as a loop over the range.
    """
    lists = [list(values) for values, _ in results]
    if not all(all(type(x) is int for x in xs) and xs == sorted(set(xs)) for xs in lists):
        raise Unsupported("a list that depends on an unknown")
    candidates = [(x, condition) for values, condition in results for x in values]
    found = structures.gather(sorted(candidates, key=lambda pair: pair[0]))
    return found if isinstance(found, SymSet) else SymSet(None, dict.fromkeys(sorted(found), True))
