"""The bound that one case puts on a constant: the value past which the claim fails there."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from shatterproof.core.terms import SHARED_DOMAIN, Term, Var
from shatterproof.engines.budget import Budget
from shatterproof.engines.evidence import Case
from shatterproof.engines.isolating import Boundary, isolated
from shatterproof.engines.trials import ClauseEvaluator, Status
from shatterproof.language.statements import Clause
from shatterproof.sorts.numbers import Numbers
from shatterproof.values import numbers
from shatterproof.values.errors import OutOfReach, Undecided, Undefined

_MOST_DOUBLINGS = 40
_BISECTIONS = 22
_RELATIVE_MARGIN = Fraction(1, 10**7)


@dataclass(frozen=True)
class ConstantBound:
    case: Case
    value: Any  # infinite if no value of the constant will do
    direction: int  # 1 if the constant must be at least the value, and -1 if at most


class ConstantSolver:
    def __init__(self, clause: Clause, name: str, budget: Budget) -> None:
        self.name, self.whole = name, ClauseEvaluator(clause, budget.ranges, certified=True)
        variables = tuple(v for v in clause.variables if v.name != name)
        premises = tuple(p for p in clause.premises if name not in p.free)
        # This clause keeps only the premises that do not mention the constant.
        self.rest = ClauseEvaluator(
            replace(clause, variables=variables, premises=premises), budget.ranges, certified=True
        )
        places = [term for term in clause.terms if name in term.free]
        self.is_in_premise = name not in clause.conclusion.free
        self.boundary: Boundary | None = None
        if len(places) == 1:
            self.boundary = isolated(places[0], name, self.rest.interpreter)
        ranges = {v.name: v.range for v in budget.variables(self.rest.clause)}
        self.numbers = {x: r for x, r in ranges.items() if isinstance(r, Numbers)}
        self.bounded_variable = (
            self._bounded_variable(places[0]) if self.boundary and self.is_in_premise else None
        )
        self.direction = 0  # the direction of the first bound that was found

    def _bounded_variable(self, premise: Term) -> str | None:
        """Return the variable that the premise bounds, such as the m of a sample bound."""
        alone = [side.name for side in premise.children if isinstance(side, Var)]
        names = [x for x in self.numbers if x in premise.free]
        return min(
            names, key=lambda x: (x not in alone, self.numbers[x].sort.kind == "Real"), default=None
        )

    def of(self, case: Case) -> ConstantBound | None:
        """Return the case's bound, or None if every value passes. Raises if that is undecided."""
        found = (
            self._by_premise(case)
            if self.boundary and self.is_in_premise
            else self._by_conclusion(case)
        )
        if found and not isinstance(found.value, numbers.Infinity):
            self.direction = self.direction or found.direction
        return found

    def is_confirmed(self, bound: ConstantBound) -> bool:
        """Whether the claim, evaluated afresh, fails with the constant just short of the value."""
        if isinstance(bound.value, numbers.Infinity):
            return self._fails(bound.case, 1)
        near = numbers.enclosure(bound.value)[bound.direction < 0]
        return self._fails(bound.case, near - bound.direction * _RELATIVE_MARGIN * (abs(near) or 1))

    def _fails(self, case: Case, c: Any) -> bool:
        return _fails(self.whole, Case({**case.values, self.name: numbers.exact(c)}, case.domain))

    def _solved(self, case: Case) -> tuple[Any, int]:
        assert self.boundary
        return self.boundary({**case.values, SHARED_DOMAIN: case.domain})

    def _by_conclusion(self, case: Case) -> ConstantBound | None:
        if self.boundary:
            with suppress(Undefined):
                return ConstantBound(case, *self._solved(case))
            return ConstantBound(case, numbers.INFINITY, 0) if self._fails(case, 1) else None
        fails_at_one = self._fails(case, 1)
        ways = [self.direction if fails_at_one else -self.direction] if self.direction else [1, -1]
        for k in (1, 2, 4, 8, 16, 32, 64):
            for way in ways:
                if self._fails(case, far := Fraction(2) ** (way * k)) != fails_at_one:
                    near = Fraction(2) ** (way * (k // 2))
                    return self._bisected(case, *((near, far) if fails_at_one else (far, near)))
        return ConstantBound(case, numbers.INFINITY, 0) if fails_at_one else None

    def _bisected(self, case: Case, failing: Fraction, passing: Fraction) -> ConstantBound:
        """Find the bound by bisection. This is for a constant that cannot be solved for."""
        while abs(failing - passing) > min(failing, passing) / 2**_BISECTIONS:
            low, high = sorted((failing, passing))
            middle = (
                low * 2 ** (int(high / low).bit_length() // 2)
                if high > 2 * low
                else (low + high) / 2
            )
            failing, passing = (middle, passing) if self._fails(case, middle) else (failing, middle)
        direction, simple = 1 if passing > failing else -1, failing.limit_denominator(200)
        is_simple = abs(simple - failing) <= abs(passing - failing) and self._fails(
            case, simple * (1 - direction * _RELATIVE_MARGIN**2)
        )
        return ConstantBound(case, numbers.exact(simple if is_simple else failing), direction)

    def _by_premise(self, case: Case) -> ConstantBound | None:
        """A case in which the conclusion fails must be ruled out by the premise."""
        extreme = (
            self._extreme_failing_case(case, self.bounded_variable)
            if self.bounded_variable
            else case
        )
        if extreme is None or not _fails(self.rest, extreme):
            return None
        try:
            value, direction = self._solved(extreme)
        except Undefined:
            return ConstantBound(extreme, numbers.INFINITY, 0) if self._fails(extreme, 1) else None
        return ConstantBound(extreme, value, -direction)

    def _extreme_failing_case(self, case: Case, name: str) -> Case | None:
        """Move the variable to tighten the bound, as far as the conclusion still fails."""
        r = self.numbers[name]

        def at(x: Any) -> Case:
            return Case({**case.values, name: x}, case.domain)

        def fails(x: Any) -> bool:
            with suppress(Undefined):
                return _fails(self.rest, at(x))
            return False

        x = case.values[name]
        try:
            (here, direction), (there, _) = (
                self._solved(at(y)) for y in (x, r.scaled(x, Fraction(2)))
            )
        except Undefined:
            return case
        harder = Fraction(2) ** (-direction * numbers.compare(there, here) or 1)
        is_failing = fails(x)
        for _ in range(_MOST_DOUBLINGS):
            y = r.clamped(r.scaled(x, harder if is_failing else 1 / harder))
            if y == x or not r.contains(y):
                break
            if fails(y) != is_failing:
                return at(_last_failing(r, *((x, y) if is_failing else (y, x)), fails))
            x = y
        return at(x) if is_failing else None


def _last_failing(r: Numbers, failing: Any, passing: Any, fails: Callable[[Any], bool]) -> Any:
    for _ in range(7):
        middle = next(r.around(Fraction(failing + passing, 2)))
        if middle in (failing, passing):
            break
        failing, passing = (middle, passing) if fails(middle) else (failing, middle)
    return failing


def _fails(evaluator: ClauseEvaluator, case: Case) -> bool:
    trial = evaluator.trial(case)
    if trial.status is Status.UNDEFINED:
        raise Undefined(trial.reason)
    if trial.status is Status.OUT_OF_REACH:
        raise OutOfReach(trial.reason)
    if trial.status in (Status.UNDECIDED, Status.OPEN):
        raise Undecided(trial.reason)
    return trial.status is Status.FAILS
