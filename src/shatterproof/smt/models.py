"""Look for values that make a formula true. Each model is replayed exactly by the caller."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from shatterproof.smt.formulas import Sym
from shatterproof.smt.questions import SolverQuestion
from shatterproof.smt.smtlib import Expression
from shatterproof.smt.solver import DEFAULT, POLYNOMIAL, QUANTIFIED, Method, Reply, Solver
from shatterproof.values.work import spend, steps_left

# z3 counts its own work, repeatably. What one of its units costs, in steps:
_LINEAR_UNIT, _NONLINEAR_UNIT = 0.5, 1.0
_QUERY_STEPS = 3000
_BACKSTOP_SECONDS, _BACKSTOP_FACTOR = 3, 10  # the clock allows this much more than the steps
_REFINEMENTS = 12
CLOCK, OUT_OF_STEPS = "stopped by the clock", "out of steps"

Model = Callable[[Sym], Any]


@dataclass(frozen=True)
class SolverAnswer:
    """sat (with what `accept` made of the model), unsat, or unknown with the reason."""

    status: str
    found: Any = None
    reason: str = ""


def solve(solver: Solver, formula: Any, accept: Callable[[Model], Any], steps: int) -> SolverAnswer:
    """Look for a model that `accept` does not answer with None, within about `steps`."""
    if formula is False:
        return SolverAnswer("unsat")
    question = SolverQuestion()
    goal = question.written(formula)
    floor = max(steps_left() - steps, 0)
    for _ in range(_REFINEMENTS):
        reply = _ask(solver, question, goal, steps_left() - floor)
        if isinstance(reply, SolverAnswer):
            return reply
        if (found := accept(question.model(reply))) is not None:
            return SolverAnswer("sat", found)
        if not question.refine(reply):
            break
    return SolverAnswer("unknown", reason="z3's model did not survive exact replay")


def _ask(
    solver: Solver, question: SolverQuestion, goal: Expression, steps: int
) -> Reply | SolverAnswer:
    """Return z3's reply if it has a model, and otherwise the final answer."""
    setup = _QUERY_STEPS + 15 * len(question.script.lines)
    if steps <= setup:
        return SolverAnswer("unknown", reason=OUT_OF_STEPS)
    spend(setup)
    procedure = POLYNOMIAL if question.is_nonlinear else DEFAULT
    procedure = QUANTIFIED if question.is_quantified else procedure
    unit = _LINEAR_UNIT if procedure == DEFAULT else _NONLINEAR_UNIT
    budget = max(1, min(2**31, int((steps - setup) / unit)))
    seconds = _BACKSTOP_SECONDS + _BACKSTOP_FACTOR * steps / 10**6
    script, method = question.script, Method(budget, (), procedure, seconds)
    reply = solver.check(script.text(goal), method, script.constants)
    spend(min(int(reply.used * unit), steps_left()))
    if reply.status != "unknown":
        return reply if reply.status == "sat" else SolverAnswer("unsat")
    if reply.used >= 0.95 * budget:
        return SolverAnswer("unknown", reason=OUT_OF_STEPS)
    return SolverAnswer("unknown", reason=CLOCK if reply.timed_out else reply.reason)


def is_linear(formula: Any) -> bool:
    question = SolverQuestion()
    question.written(formula)
    return not question.is_nonlinear
