"""Ask z3 about all classes, functions, distributions and reals of a size at once."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Any

from shatterproof.core.encoder import Encoder
from shatterproof.core.terms import SHARED_DOMAIN
from shatterproof.engines.budget import Budget
from shatterproof.engines.evidence import (
    EXHAUSTED,
    PROVED,
    REFUTED,
    UNKNOWN,
    VACUOUS,
    Case,
    Evidence,
)
from shatterproof.engines.scopes import POINTS, Scope, grow, smallest
from shatterproof.engines.tally import Finding
from shatterproof.engines.trials import ClauseEvaluator, Status
from shatterproof.language.statements import Clause
from shatterproof.smt import formulas as sym
from shatterproof.smt import models
from shatterproof.smt.formulas import Unsupported
from shatterproof.smt.models import CLOCK, Model, SolverAnswer
from shatterproof.smt.solver import Solver
from shatterproof.smt.unknowns import Unknown
from shatterproof.sorts import Variable
from shatterproof.values.domain import Domain, numbered
from shatterproof.values.errors import InputError, OutOfReach, Undecided, Undefined
from shatterproof.values.work import announce, metered, steps_left
from shatterproof.vocabulary import interpreter


@dataclass(frozen=True)
class _Instance:
    """Formulas for when the clause applies, fails and is undefined, over unknown values."""

    unknowns: dict[str, Unknown]
    applies: Any
    fails: Any
    undefined: Any


def solve(clause: Clause, budget: Budget) -> Finding:
    if not any(v.range.is_symbolic for v in clause.variables):
        return Finding(Evidence("z3", UNKNOWN, "not run: there is nothing to make symbolic"))
    start, limits = smallest(clause, budget, budget.effort.largest_symbolic)
    with metered(budget.effort.z3):
        search = _Search(clause, budget)
        covered = grow(start, limits, search.cover)
        # z3 refutes at sizes where it cannot prove, so steps left over go to larger domains.
        beyond = covered
        while beyond and search.gave_up and beyond.levels.get(POINTS, 0) < limits.get(POINTS, 0):
            beyond = beyond.grown(POINTS)
            if beyond.levels[POINTS] > covered.levels[POINTS] + 1:  # type: ignore[union-attr]
                search.cover(beyond, POINTS)
    return Finding(search.evidence(covered), search.failure)


class _Search:
    def __init__(self, clause: Clause, budget: Budget) -> None:
        self.clause, self.budget = clause, budget
        self.solver, self.encoder = Solver(), Encoder(interpreter())
        self.codes = [self.encoder.prepare(term) for term in clause.terms]
        self.evaluator = ClauseEvaluator(clause, budget.ranges)
        self.unknowns: dict[tuple[str, int, int], list[Unknown]] = {}
        self.variables = budget.variables(clause)
        self.failure: Case | None = None
        self.undefined: tuple[Case, str] | None = None
        self.met = False  # a case that meets the premises has been replayed
        self.maybe_met = self.gave_up = self.clock = False
        self.last_error = ""

    def evidence(self, covered: Scope | None) -> Evidence:
        outcome, words = UNKNOWN, self.last_error
        if self.failure:
            outcome, words = REFUTED, "a model, replayed exactly"
        elif self.undefined:
            words = self.undefined[1]
        elif covered and self.met and covered.levels.get(POINTS) == 1 < self.budget.points:
            words = f"covered no more than {covered}"  # too few cases to rank above sampling
        elif covered and self.met:
            outcome, words = PROVED if covered.is_whole else EXHAUSTED, str(covered)
        elif covered and not self.maybe_met:
            outcome, words = VACUOUS, str(covered)
        elif covered:
            words = f"no counterexample for {covered}, but the premises may never hold there"
        if self.clock and outcome == EXHAUSTED:
            words += f" (larger sizes were {CLOCK})"
        return Evidence(
            "z3",
            outcome,
            words,
            met=int(self.met or bool(self.failure)),
            undefined=self.undefined,
            covered=covered,
            clock=self.clock,
        )

    def cover(self, scope: Scope, dimension: str | None) -> bool:
        if self.failure:
            return False
        state = self.met, self.maybe_met
        try:  # a step that fails must leave steps for the other dimensions
            with metered(steps_left() // 2 if dimension and len(scope.levels) > 1 else None):
                covered = all(self._decide(*cell) for cell in self._cells(scope, dimension))
        except Unsupported as error:
            self.last_error, covered = f"not run: there is no encoding for {error}", False
        except (OutOfReach, Undecided, InputError) as error:  # maybe in a branch never taken
            self.last_error, covered = str(error), False
        if covered:
            announce(f"z3 has covered {scope}")
        else:
            self.met, self.maybe_met = state
        return covered

    def _cells(
        self, scope: Scope, dimension: str | None
    ) -> Iterator[tuple[Domain | None, dict[str, int]]]:
        """Each domain with each choice of sizes that the last step added."""
        options = {}
        for v in scope.variables:
            if v.name in scope.levels:
                level, low = scope.levels[v.name], v.range.least_size or 0
                options[v.name] = range(level if v.name == dimension else low, level + 1)
        for domain in scope.domains(dimension):
            for sizes in product(*options.values()):
                yield domain, dict(zip(options, sizes, strict=True))

    def _decide(self, domain: Domain | None, sizes: dict[str, int]) -> bool:
        """Whether z3 shows that the clause has no counterexample of these sizes."""
        columns = {v.name: self._unknowns(v, domain, sizes.get(v.name, 0)) for v in self.variables}
        instances = [
            self._instance(dict(zip(columns, row, strict=True)), domain)
            for row in product(*columns.values())
        ]
        # The ranges are asked for last, since encoding has added to the tables of functions.
        inside = {u: u.constraint() for column in columns.values() for u in column}
        shared = sym.every(inside[column[0]] for column in columns.values() if len(column) == 1)
        varying = [name for name, column in columns.items() if len(column) > 1]
        own = [sym.every(inside[i.unknowns[name]] for name in varying) for i in instances]

        def ask(formula: str, wanted: tuple[Status, ...]) -> SolverAnswer:
            def replay(model: Model) -> Any:
                for case in self._cases(model, instances, domain):
                    if (trial := self.evaluator.trial(case)).status in wanted:
                        return case, trial
                return None

            each = (sym.both(c, getattr(i, formula)) for i, c in zip(instances, own, strict=True))
            anywhere = sym.both(shared, sym.some(each))
            answer = models.solve(self.solver, anywhere, replay, steps_left())
            self.clock |= answer.reason == CLOCK
            return answer

        answer = ask("fails", (Status.FAILS,))
        if answer.status == "sat":
            self.failure = answer.found[0]
        elif answer.status == "unsat" and not self.undefined:
            answer = ask("undefined", (Status.UNDEFINED,))
            if answer.status == "sat":
                self.undefined = answer.found[0], answer.found[1].reason
                return True  # a counterexample is still worth looking for
        if answer.status == "unknown":
            self.last_error, self.gave_up = answer.reason, True
        if answer.status == "unsat" and not self.met:
            status = ask("applies", (Status.HOLDS,)).status
            self.met, self.maybe_met = status == "sat", self.maybe_met or status != "unsat"
        return answer.status == "unsat"

    def _unknowns(self, v: Variable, domain: Domain | None, size: int) -> list[Unknown]:
        """Return the same unknowns each time, so that their terms are built once."""
        key = v.name, len(domain or ()), size
        if key not in self.unknowns:
            self.unknowns[key] = v.range.unknowns(domain or numbered(1), size)
        return self.unknowns[key]

    def _instance(self, unknowns: dict[str, Unknown], domain: Domain | None) -> _Instance:
        env = {name: u.value for name, u in unknowns.items()} | {SHARED_DOMAIN: domain}
        applies, faults = True, []
        # As in `ClauseEvaluator.meets`, a false premise excuses an undefined one.
        for code in self.codes[:-1]:
            holds, fault = self.encoder.observe(lambda: code(env), False)  # noqa: B023
            applies = sym.both(applies, sym.some((holds, fault)))
            faults.append(fault)
            if applies is False:
                return _Instance(unknowns, False, False, False)
        holds, fault = self.encoder.observe(lambda: self.codes[-1](env), False)
        undefined = sym.some([*faults, fault])
        defined = sym.both(applies, sym.no(undefined))
        return _Instance(
            unknowns, defined, sym.both(defined, sym.no(holds)), sym.both(applies, undefined)
        )

    def _cases(
        self, model: Model, instances: list[_Instance], domain: Domain | None
    ) -> Iterator[Case]:
        read = cache(lambda unknown: unknown.read(model))
        for instance in instances:
            try:
                values = {name: read(u) for name, u in instance.unknowns.items()}
            except (Undefined, InputError):  # rounding an irrational model has spoilt a value
                continue
            if all(v.range.contains(values[v.name]) for v in self.variables):
                yield Case(values, domain)
