"""The exact interpreter. A term is compiled once, to closures, and then run on many cases."""

from collections.abc import Callable, Sequence
from operator import is_
from typing import Any

from shatterproof.core.definitions import Definition, argument_check
from shatterproof.core.terms import SHARED_DOMAIN, App, Const, Fold, Term, Var
from shatterproof.sorts import REAL
from shatterproof.values import numbers
from shatterproof.values.domain import Domain
from shatterproof.values.errors import OutOfReach
from shatterproof.values.work import spend

Env = dict[str, Any]
Code = Callable[[Env], Any]

# Returns quicker code for a fold that it recognises, and None for any other.
Shortcut = Callable[[Fold, "Interpreter"], Code | None]

_MEMO_SIZE = 20_000
_NO_KEY = object()


class Interpreter:
    """Evaluates terms exactly. With `fast=False` it follows the plain definitions only.

    Each fold is offered to the `shortcuts` in turn, which may know a quicker way to its value.
    A subclass can run the same terms on other values, as the z3 encoding does.
    """

    def __init__(self, *, fast: bool = True, shortcuts: Sequence[Shortcut] = ()) -> None:
        self.fast = fast
        self.shortcuts = shortcuts if fast else ()
        self._functions: dict[Definition, Callable[..., Any]] = {}

    def evaluate(self, term: Term, env: Env | None = None, domain: Domain | None = None) -> Any:
        """Return the term's value. A literal such as [1/2, 1/2] is put on `domain` if it fits."""
        return self.prepare(term)({SHARED_DOMAIN: domain, **(env or {})})

    def prepare(self, term: Term) -> Code:
        """Compile the term to a function that takes the values of its variables."""
        code, steps = self._remembering(term, self._compile(term)), cost(term)

        def run(env: Env) -> Any:
            spend(steps)
            try:
                return code(env)
            except RecursionError:
                raise OutOfReach(
                    "a definition recurses too deeply; check that it has a base case"
                ) from None

        return run

    def _compile(self, term: Term) -> Code:
        match term:
            case Const(value=value):
                return lambda env: value
            case Var(name=name) if name == SHARED_DOMAIN:
                return lambda env: env.get(name)
            case Var(name=name):
                return lambda env: env[name]
        assert isinstance(term, App)
        if isinstance(term, Fold):
            for shortcut in self.shortcuts:
                if code := shortcut(term, self):
                    return code
        if other := term.operator.expansion(term):
            return self._compile(other)
        return self._application(term)

    def _application(self, term: App) -> Code:
        return term.operator.compile(term, self)

    def part(self, term: Term, changing: frozenset[str]) -> Code:
        """Compile a subterm, and cache its value unless it uses every variable in `changing`."""
        code = self._compile(term)
        return self._remembering(term, code) if not changing <= term.free else code

    def _remembering(self, term: Term, code: Code) -> Code:
        """Cache the last value, so that a loop whose variable the term lacks computes it once."""
        if not term.children:
            return code
        names = sorted(term.free)
        key: Any = _NO_KEY
        value: Any = None

        # This is the interpreter's hottest code, and most terms have one or two variables.
        def of_one(env: Env) -> Any:
            nonlocal key, value
            if (x := env.get(first)) is not key:
                value, key = code(env), x
            return value

        def of_two(env: Env) -> Any:
            nonlocal key, value
            x, y = env.get(first), env.get(second)
            if key is _NO_KEY or x is not key[0] or y is not key[1]:
                value, key = code(env), (x, y)
            return value

        def of_any(env: Env) -> Any:
            nonlocal key, value
            current = tuple(map(env.get, names))
            if key is _NO_KEY or not all(map(is_, current, key)):
                value, key = code(env), current
            return value

        first, second, *_ = *names, "", ""
        return of_one if len(names) <= 1 else of_two if len(names) == 2 else of_any

    def arguments(self, term: App) -> list[Code]:
        codes = [self.part(arg, term.free) for arg in term.args]
        return [
            self.numeric(arg, code) if term.operator.needs_number(i) else code
            for i, (arg, code) in enumerate(zip(term.args, codes, strict=True))
        ]

    def numeric(self, term: Term, code: Code) -> Code:
        """A point may be a name, so check at run time that it is a number."""
        return _applied(numbers.as_number, [code]) if term.sort.is_point else code

    def strict(self, term: App) -> Code:
        """Compile a term that evaluates all its arguments, and then applies its operator."""
        return _applied(self.operation(term), self.arguments(term))

    def operation(self, term: App) -> Callable[..., Any]:
        plain = term.operator.function(term)
        return (lambda *args: plain(*numbers.told_apart(args))) if looks_up_reals(term) else plain

    def call(self, definition: Definition, term: App) -> Code:
        return _applied(self.function(definition), self.arguments(term))

    def function(self, definition: Definition) -> Callable[..., Any]:
        if definition not in self._functions:
            self._functions[definition] = self.define(definition)
        return self._functions[definition]

    def define(self, definition: Definition) -> Callable[..., Any]:
        """Return a function that checks the arguments, and then runs the fast path or the body."""
        check, run = argument_check(definition), definition.run
        if definition.read_body is None:
            assert run
            return lambda *args: run(*check(args))
        plain = self.unfolding(definition)
        reals = [i for i, p in enumerate(definition.parameters) if p.sort == REAL]
        memo: dict[Sequence[Any], Any] = {}

        def call(*args: Any) -> Any:
            args = check(args)
            spend(3)
            if (known := memo.get(args)) is not None:
                return known
            if len(memo) > _MEMO_SIZE:
                memo.clear()
            rational = not (reals and any(isinstance(args[i], numbers.Exact) for i in reals))
            memo[args] = value = run(*args) if run and self.fast and rational else plain(*args)
            return value

        return call

    def unfolding(self, definition: Definition) -> Callable[..., Any]:
        """Return the body as a function. It is compiled on first use, because it may recurse."""
        compiled: list[Code] = []

        def run(*args: Any) -> Any:
            if not compiled:
                assert definition.body
                compiled.append(self.prepare(definition.body))
            return compiled[0](dict(zip(definition.names, args, strict=True)))

        return run


def looks_up_reals(term: App) -> bool:
    """Whether the term may search a set for a real number, which can be written in two ways."""
    return term.operator.compares_members(term) and any(a.sort.mentions("Real") for a in term.args)


def cost(term: Term) -> int:
    """Return the steps to charge for one evaluation. Loops and calls charge for themselves."""

    def tenths(t: Term) -> int:
        if isinstance(t, Fold):
            return 50
        return (20 if t.sort == REAL else 6) + sum(map(tenths, t.children)) if t.children else 1

    return tenths(term) // 10


def _applied(f: Callable[..., Any], args: Sequence[Code]) -> Code:
    match args:
        case [a]:
            return lambda env: f(a(env))
        case [a, b]:
            return lambda env: f(a(env), b(env))
    return lambda env: f(*[arg(env) for arg in args])
