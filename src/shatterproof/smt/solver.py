"""The z3 driver. No other file meets z3's own interface."""

import sys
import weakref
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from fractions import Fraction
from time import monotonic
from typing import Any

from shatterproof.smt.smtlib import BOOL, Expression
from shatterproof.values.numbers import Number, exact

# z3's own choice of procedure is steered by timers, and so its answers would not be repeatable.
DEFAULT, CORE, POLYNOMIAL, QUANTIFIED = "default", "core", "qfnra-nlsat", "nlqsat"


@dataclass(frozen=True)
class Method:
    """How z3 searches. No choice here bears on soundness."""

    budget: int  # in z3's own units of work, which do not depend on the machine
    options: tuple[tuple[str, bool | int | float], ...] = ()
    procedure: str = CORE
    seconds: float = 5  # a limit for when z3 fails to count its work


def _outlive(context: Any, owner: object) -> None:
    """Keep the context out of any garbage cycle that its owner ends up in.

    The traceback of an interrupted question still holds its formulas, and the collector finalises
    a cycle in any order. If the context goes before its formulas, z3 frees them in quadratic time.
    """
    weakref.finalize(owner, id, context).atexit = False


@dataclass(frozen=True)
class Reply:
    """z3's answer to one question, as plain data.

    It must hold none of z3's objects. The garbage collector could free one while z3 is working in
    another thread, which corrupts z3's memory.
    """

    status: str  # "sat", "unsat" or "unknown"
    used: int  # of z3's units of work
    reason: str = ""  # why the status is unknown
    timed_out: bool = False
    # The model's value of each constant that was asked for. An irrational one is rounded.
    values: Mapping[Expression, bool | Number] = field(default_factory=dict)


class Solver:
    """One z3 context. The same questions in the same order get the same answers."""

    def __init__(self) -> None:
        import z3

        self._z3: Any = z3
        self._context = z3.Context()
        _outlive(self._context, self)
        self._satisfiable: set[str] = set()  # the scripts that are known to have a model

    def check(self, script: str, method: Method, constants: Sequence[Expression] = ()) -> Reply:
        """Ask whether the script has a model, and for the values of the constants in it."""
        # A proof search often asks again with a larger budget. If z3 has found a model already,
        # the answer cannot change.
        if script in self._satisfiable and not constants:
            return Reply("sat", 0)
        solver = self._procedure(method.procedure)
        limits = {"rlimit": method.budget, "timeout": int(1000 * method.seconds)}
        solver.set(**limits, **dict(method.options))
        solver.from_string(script)
        before, started = _work_done(solver), monotonic()
        status = interruptible_check(solver)
        is_late = monotonic() - started >= method.seconds
        used = _work_done(solver) - before
        if status == "unknown":
            return Reply(status, used, solver.reason_unknown(), is_late)
        if status == "sat":
            self._satisfiable.add(script)
        if status == "unsat" or not constants:
            return Reply(status, used)
        model = solver.model()
        return Reply(status, used, values={x: self._value(model, x) for x in constants})

    def _value(self, model: Any, constant: Expression) -> bool | Number:
        z3, context = self._z3, self._context
        if constant.sort == BOOL:
            return bool(z3.is_true(model.eval(z3.Bool(constant.text, context), True)))
        value = model.eval(z3.Real(constant.text, context), True)
        if z3.is_algebraic_value(value):
            return exact(Fraction(value.approx(12).as_fraction()).limit_denominator(10**6))
        return exact(value.as_fraction())

    def _procedure(self, name: str) -> Any:
        z3, context = self._z3, self._context
        if name in (DEFAULT, CORE):
            return (z3.Solver if name == DEFAULT else z3.SimpleSolver)(ctx=context)
        if name == QUANTIFIED:
            return z3.Then("simplify", name, ctx=context).solver()
        return z3.Tactic(name, context).solver()


def _work_done(solver: Any) -> int:
    return int(getattr(solver.statistics(), "rlimit_count", 0))


def interruptible_check(solver: Any) -> str:
    """Ask z3, and stop it if a signal handler raises an exception, as Ctrl-C or an alarm does.

    Python handles signals only between its own instructions, so z3 runs in another thread.
    """
    solver.set("ctrl_c", False)  # z3's own handler can swallow the signal
    if sys.platform == "emscripten":  # a browser has neither threads nor signals
        return str(solver.check())
    with ThreadPoolExecutor(1) as thread:
        check = thread.submit(solver.check)
        try:
            return str(check.result())
        finally:
            while not check.done():  # an interrupt is lost if z3 has not begun yet
                solver.ctx.interrupt()
                wait([check], timeout=0.01)


_shared: ContextVar[Solver | None] = ContextVar("solver", default=None)


@contextmanager
def fresh_solver() -> Iterator[None]:
    """In this block, z3's answers depend on nothing but the questions asked in it."""
    token = _shared.set(Solver())
    try:
        yield
    finally:
        _shared.reset(token)


def current_solver() -> Solver:
    return _shared.get() or Solver()
