"""Ask z3 about all classes, functions, distributions and reals of a size at once."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

from shatterproof.engines import grids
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
from shatterproof.engines.trials import Judge, Status
from shatterproof.engines.unknowns import SYMBOLIC, Unknown, unknown
from shatterproof.language.ranges import holds_value
from shatterproof.language.statements import Clause
from shatterproof.language.terms import SHARED_DOMAIN
from shatterproof.smt import formulas as sym
from shatterproof.smt.encoder import Encoder
from shatterproof.smt.formulas import Unsupported
from shatterproof.smt.solver import CLOCK, Answer, Model, Solver
from shatterproof.values.domain import Domain
from shatterproof.values.errors import InputError, OutOfReach, Undecided, Undefined
from shatterproof.values.work import announce, metered, steps_left
from shatterproof.vocabulary import interpreter


@dataclass(frozen=True)
class _Instance:
    """The clause with its listed variables fixed: when it applies, fails, and is undefined."""

    listed: dict[str, Any]
    applies: Any
    fails: Any
    undefined: Any


def solve(clause: Clause, budget: Budget) -> Finding:
    if not any(v.sort.kind in SYMBOLIC for v in clause.variables):
        return Finding(Evidence("z3", UNKNOWN, "not run: there is nothing to make symbolic"))
    start, limits = smallest(clause, budget, symbolic=True)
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
        self.judge = Judge(clause, budget.ranges)
        self.unknowns: dict[tuple[str, int, int], Unknown] = {}
        self.failure: Case | None = None
        self.undefined: tuple[Case, str] | None = None
        self.met = False  # a case that meets the premises has been replayed
        self.maybe_met = self.gave_up = self.clock = False
        self.trouble = ""

    def evidence(self, covered: Scope | None) -> Evidence:
        outcome, words = UNKNOWN, self.trouble
        if self.failure:
            outcome, words = REFUTED, "a model, replayed exactly"
        elif self.undefined:
            words = self.undefined[1]
        elif covered and self.met and covered.levels.get(POINTS) == 1 < self.budget.points:
            words = f"covered no more than {covered}"  # too little to outrank drawn cases
        elif covered and self.met:
            complete = not covered.levels and not covered.ranges and covered.fixed is None
            outcome, words = PROVED if complete else EXHAUSTED, str(covered)
        elif covered and not self.maybe_met:
            outcome, words = VACUOUS, str(covered)
        elif covered:
            words = f"no counterexample for {covered}, but the premises may never hold there"
        return Evidence(
            "z3",
            outcome,
            words + f" (larger sizes were {CLOCK})" * (self.clock and outcome == EXHAUSTED),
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
            self.trouble, covered = f"not run: there is no encoding for {error}", False
        except (OutOfReach, Undecided, InputError) as error:  # maybe in a branch never taken
            self.trouble, covered = str(error), False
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
                level = scope.levels[v.name]
                low = int(scope.ranges.get(v.name, (v.range != "Nat", 0))[0])
                options[v.name] = range(level if v.name == dimension else low, level + 1)
        for domain in scope.domains(dimension):
            for sizes in product(*options.values()):
                yield domain, dict(zip(options, sizes, strict=True))

    def _decide(self, domain: Domain | None, sizes: dict[str, int]) -> bool:
        """Whether z3 shows that the clause has no counterexample of these sizes."""
        unknowns, columns = self._variables(domain, sizes)
        fixed = {name: u.value for name, u in unknowns.items()} | {SHARED_DOMAIN: domain}
        instances = [
            self._instance(dict(zip(columns, row, strict=True)), fixed)
            for row in product(*columns.values())
        ]
        in_range = sym.every(u.constraint for u in unknowns.values())

        def ask(formula: str, wanted: tuple[Status, ...]) -> Answer:
            def replay(model: Model) -> Any:
                for case in self._cases(model, unknowns, instances, domain):
                    if (trial := self.judge.trial(case)).status in wanted:
                        return case, trial
                return None

            anywhere = sym.some(getattr(instance, formula) for instance in instances)
            answer = self.solver.solve(sym.both(in_range, anywhere), replay, steps_left())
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
            self.trouble, self.gave_up = answer.reason, True
        if answer.status == "unsat" and not self.met:
            status = ask("applies", (Status.HOLDS,)).status
            self.met, self.maybe_met = status == "sat", self.maybe_met or status != "unsat"
        return answer.status == "unsat"

    def _variables(
        self, domain: Domain | None, sizes: dict[str, int]
    ) -> tuple[dict[str, Unknown], dict[str, list[Any]]]:
        unknowns, columns = {}, {}
        for v in self.clause.variables:
            size = sizes.get(v.name, 0)
            if v.sort.kind in SYMBOLIC:
                key = v.name, len(domain or ()), size
                if key not in self.unknowns:  # the same unknown, so that its terms are built once
                    self.unknowns[key] = unknown(v, domain, size, self.budget.ranges.get(v.name))
                unknowns[v.name] = self.unknowns[key]
            elif v.range == "Nat":
                columns[v.name] = [size]
            else:
                listed = grids.values(v, domain, size, None)
                columns[v.name] = [x for x in listed if not size or len(x) == size]
        return unknowns, columns

    def _instance(self, listed: dict[str, Any], fixed: dict[str, Any]) -> _Instance:
        env = fixed | listed
        applies, faults = True, []
        for code in self.codes[
            :-1
        ]:  # as in `Judge.meets`: a false premise excuses an undefined one
            holds, fault = self.encoder.observe(lambda: code(env), False)  # noqa: B023
            applies = sym.both(applies, sym.some((holds, fault)))
            faults.append(fault)
            if applies is False:
                return _Instance(listed, False, False, False)
        holds, fault = self.encoder.observe(lambda: self.codes[-1](env), False)
        undefined = sym.some([*faults, fault])
        defined = sym.both(applies, sym.no(undefined))
        return _Instance(
            listed, defined, sym.both(defined, sym.no(holds)), sym.both(applies, undefined)
        )

    def _cases(
        self,
        model: Model,
        unknowns: dict[str, Unknown],
        instances: list[_Instance],
        domain: Domain | None,
    ) -> Iterator[Case]:
        try:
            found = {name: u.read(model) for name, u in unknowns.items()}
        except Undefined:  # rounding an irrational model has pushed a mass below 0
            return
        variables = self.clause.variables
        if all(holds_value(v, found[v.name]) for v in variables if v.name in found):
            for instance in instances:
                values = found | instance.listed
                yield Case({v.name: values[v.name] for v in variables}, domain)
