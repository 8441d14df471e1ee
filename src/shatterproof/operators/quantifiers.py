"""all and any over a whole range, as in all(... for lam in Real).

One value can settle a quantifier: a counterexample for `all`, a witness for `any`. Without one it
is settled only if the range is finite, or if z3 shows that there is none. Otherwise it is
undecided. It is undefined if nothing settles it and its body is undefined somewhere.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from shatterproof.core.encoder import Encoder
from shatterproof.core.interpreter import Code, Env, Interpreter, cost
from shatterproof.core.latex import Form, LatexWriter
from shatterproof.core.operator import Builtin
from shatterproof.core.render import Binding, Writer, render
from shatterproof.core.terms import SHARED_DOMAIN, TRUE, App, Const, Fold, Term, Var, walk
from shatterproof.core.typeset import Setter
from shatterproof.notation.formulas import Formula, prose
from shatterproof.operators.folds import AllOrAny
from shatterproof.operators.logic import AND, NOT
from shatterproof.operators.loops import assign
from shatterproof.shapes.dice import Dice, DrawContext
from shatterproof.smt import formulas as sym
from shatterproof.smt.formulas import Unsupported
from shatterproof.smt.models import solve
from shatterproof.smt.solver import current_solver
from shatterproof.smt.structures import is_symbolic
from shatterproof.sorts import NOTHING, SUBSET, Range, Sort
from shatterproof.values.domain import Domain, numbered
from shatterproof.values.errors import InputError, OpenQuantifier, OutOfReach, Undecided, Undefined
from shatterproof.values.work import metered, spend, steps_left

_LISTED_LEVEL, _LISTING_STEPS = 3, 3_000
_DRAWS, _MOST_POINTS = 24, 8
_SOLVING_STEPS = 300_000
_NUMBERS = {"Real": r"\mathbb{R}", "Nat": r"\mathbb{N}", "Int": r"\mathbb{Z}"}


class WholeRange(Sort):
    """The sort of `Real` in `for x in Real`."""

    @property
    def member(self) -> Sort:
        return self.parts[0]

    def __str__(self) -> str:
        return "whole sort"


class Every(Builtin):
    """All the values of a range. Its arguments are the range, and the domain if it has points."""

    def apply(self, *args: Term) -> Term:
        assert isinstance(args[0], Const)
        return App(WholeRange("Every", (args[0].value.sort,)), self, args)

    def function(self, term: App) -> Callable[..., Any]:
        raise InputError(f"{range_of(term)} can only be run over, by all or any")

    def ignores_names(self, term: App, has_points: Sequence[bool]) -> bool:
        return False

    def write(self, term: App, writer: Writer) -> tuple[str, Binding]:
        return str(range_of(term)), Binding.ATOM

    def latex(self, term: App, writer: LatexWriter) -> Form:
        name = str(range_of(term))
        named = re.sub(r"[A-Za-z]+", lambda word: rf"\mathrm{{{word[0]}}}", name)
        return _NUMBERS.get(name, named), Binding.ATOM

    def typeset(self, term: App, setter: Setter) -> Formula:
        return prose(getattr(range_of(term), "symbol", "") or str(range_of(term)))


def every(range_: Range) -> Term:
    domain = [Var(SUBSET, SHARED_DOMAIN)] if range_.has_points else []
    return EVERY.apply(Const(NOTHING, range_), *domain)


def range_of(source: Term) -> Range | None:
    """The range that a `for` runs over, if it is a whole one."""
    match source:
        case App(op="every", args=(Const(value=Range() as found), *_)):
            return found
    return None


class Quantifier(AllOrAny):
    """`all` or `any` over a whole range. It has one `for`; several are nested."""

    is_special = True

    def takes(self, args: Sequence[Term]) -> bool:
        return range_of(args[0]) is not None

    def settling(self, term: Fold) -> Term:
        """The condition that a value settles the quantifier."""
        test = term.binders[0].condition
        body = NOT.apply(term.body) if self.name == "all" else term.body
        return body if test == TRUE else AND.apply(test, body)

    def compile(self, term: App, interpreter: Interpreter) -> Code:
        assert isinstance(term, Fold)
        search = _Search(term, self.settling(term), interpreter)
        return lambda env: search.is_settled(env) == (self.name == "any")

    def encode(self, term: App, encoder: Encoder) -> Code:
        assert isinstance(term, Fold)
        (binder,), exact = term.binders, encoder.exact.prepare(term)
        range_, settles = range_of(binder.source), encoder.prepare(self.settling(term))
        assert range_
        has_maps = any(part.sort.mentions("Map") for part in (*walk(term), *binder.variables))

        def run(env: Env) -> Any:
            if not any(is_symbolic(env.get(name)) for name in term.free):
                return exact(env)
            domain = _domain(term, env)
            is_listed = range_.is_finite
            # z3 has one unknown for f(x), and so cannot let x vary under a quantifier.
            if domain is None or range_.least_size is not None or (has_maps and not is_listed):
                raise Unsupported(f"a quantifier over {range_}")
            with sym.new_unknowns() as bound:
                unknown = None if is_listed else range_.unknown(domain, 0)
            values = [unknown.value] if unknown else range_.values(domain, 0)
            seen = [encoder.observe(partial(settles, _with(env, term, x)), False) for x in values]
            inside = unknown.constraint() if unknown else True
            found = sym.some(sym.both(holds, sym.no(fault)) for holds, fault in seen)
            found = sym.exists(bound, sym.both(inside, found))
            faulty = sym.exists(bound, sym.both(inside, sym.some(fault for _, fault in seen)))
            encoder.require(sym.implication(faulty, found))
            return sym.iff(found, self.name == "any")

        return run


def _domain(term: Fold, env: Env) -> Domain | None:
    """None if the range has points and the claim fixes none, so that any domain will do."""
    match term.binders[0].source.children:
        case (_, Const(value=Domain() as fixed)):
            return fixed
        case (_, _):
            return env.get(SHARED_DOMAIN)
    return numbered(1)


def _with(env: Env, term: Fold, value: Any) -> Env:
    assign(inner := dict(env), term.binders[0].names, value)
    return inner


class _Search:
    """Looks for a value that settles one quantifier."""

    def __init__(self, term: Fold, settling: Term, interpreter: Interpreter) -> None:
        range_ = range_of(term.binders[0].source)
        assert range_
        self.term, self.range, self.settling = term, range_, settling
        self.interpreter, self.settles = interpreter, interpreter.prepare(settling)
        self.encoded: tuple[Encoder, Code] | None = None

    def is_settled(self, env: Env) -> bool:
        domain, troubles = _domain(self.term, env), list[Exception]()
        is_listed = domain is not None and self.range.is_finite
        for inner in self._candidates(env, domain):
            spend(2 + cost(self.settling), "a quantifier over this sort")
            try:
                if self.settles(inner):
                    return True
            except (Undefined, Undecided) as error:
                troubles.append(error)
        if not is_listed and self._solved(env, domain):
            return True
        if troubles:
            raise min(troubles, key=lambda error: isinstance(error, Undefined))
        return False

    def _candidates(self, env: Env, domain: Domain | None) -> Iterator[Env]:
        """Every value if there are finitely many, and otherwise small ones and drawn ones."""
        if domain is not None and self.range.is_finite:
            yield from (_with(env, self.term, x) for x in self.range.values(domain, 0))
            return
        dice, homes = Dice.seeded(0), map(numbered, range(1, _MOST_POINTS + 1))
        for home in [domain] if domain else homes:
            here, listed = env if domain else env | {SHARED_DOMAIN: home}, []
            with suppress(OutOfReach), metered(_LISTING_STEPS):
                listed = self.range.values(home, _LISTED_LEVEL)
            yield from (_with(here, self.term, x) for x in listed)
            earlier = [env[name] for name in sorted(self.term.free - {SHARED_DOMAIN})]
            for _ in range(_DRAWS):
                spend(self.range.drawing_steps(len(home)))
                yield _with(here, self.term, self.range.draw(DrawContext(dice, home, earlier)))

    def _solved(self, env: Env, domain: Domain | None) -> bool:
        """Whether z3 finds a value that settles it. False only if z3 shows that there is none."""
        undecided = OpenQuantifier(f"the quantifier in {render(self.term)} could not be decided")
        if domain is None or self.range.least_size is not None:
            raise undecided
        if self.encoded is None:
            encoder = Encoder(self.interpreter)
            self.encoded = encoder, encoder.prepare(self.settling)
        encoder, settles = self.encoded
        try:
            unknown = self.range.unknown(domain, 0)
            inner = _with(env, self.term, unknown.value)
            holds, fault = encoder.observe(partial(settles, inner), False)

            def ask(formula: Any, accept: Callable[[Env], Any]) -> str:
                def replay(model: Any) -> Any:
                    value = unknown.read(model)
                    is_inside = self.range.contains(value, domain)
                    return (is_inside and accept(_with(env, self.term, value))) or None

                question = sym.both(unknown.constraint(), formula)
                steps = min(_SOLVING_STEPS, steps_left())
                return solve(current_solver(), question, replay, steps).status

            status = ask(sym.both(holds, sym.no(fault)), self._surely_settles)
            if status == "unsat":  # replaying a value at which the body is undefined raises
                status = ask(fault, self.settles)
        except Unsupported:
            raise undecided from None
        if status == "unknown":
            raise undecided
        return status == "sat"

    def _surely_settles(self, env: Env) -> bool:
        with suppress(Undefined, Undecided):
            return bool(self.settles(env))
        return False


EVERY = Every("every")
OPERATORS = (EVERY, Quantifier("all"), Quantifier("any"))
