"""Whole cases for a clause, drawn so that they meet its premises, and often only just."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from shatterproof.engines.boundary import edges
from shatterproof.engines.evidence import Case
from shatterproof.engines.trials import Judge
from shatterproof.language.ranges import as_variable, shared_domain, within
from shatterproof.language.sorts import Variable
from shatterproof.strategies import number_shapes
from shatterproof.strategies.cases import Drawer, draw_values
from shatterproof.strategies.dice import Dice
from shatterproof.values.domain import Domain, numbered
from shatterproof.values.numbers import exact
from shatterproof.values.work import metered, spend

_ATTEMPTS = 12


class CaseDrawer:
    def __init__(self, judge: Judge, most_points: int, steps: int) -> None:
        self.judge, self.clause, self.most_points = judge, judge.clause, most_points
        self.steps = steps  # for looking at the premises of one case
        constrained = frozenset().union(*(premise.free for premise in self.clause.premises))
        self.naturals = [v.name for v in self.clause.variables if v.range == "Nat"]
        self.bounded = [name for name in self.naturals if name in constrained]

    def draw(self, dice: Dice) -> Case:
        case = self._attempt(dice)
        if not self.clause.premises:
            return case
        # Further attempts roll dice of their own: Hypothesis's are slow, and would not shrink.
        spare = Dice.seeded(dice.below(100**2))
        with metered(self.steps) as meter:
            for _ in range(_ATTEMPTS):
                case = self._to_boundary(spare, case)
                if self.judge.surely_meets(case) or meter.left < meter.used + self._cost(
                    case.domain
                ):
                    break
                case = self._attempt(spare)
        return case

    def around(self, dice: Dice, chosen: Mapping[str, Any]) -> Case:
        """A case that has the values which an author's own strategies have chosen."""
        fixed = self.clause.fixed_domain or shared_domain(chosen)
        case = self._attempt(dice, fixed)
        values = {
            v.name: as_variable(v, chosen[v.name], case.domain)
            for v in self.clause.variables
            if v.name in chosen
        }
        with metered(self.steps):
            return self._to_boundary(dice, Case({**case.values, **values}, case.domain))

    def move(self, dice: Dice, case: Case) -> Case:
        """The case with one variable changed a little, or drawn again."""
        v = dice.pick(self.clause.variables)
        value = case.values[v.name]
        spend(self._cost(case.domain))
        if v.sort.is_number and dice.below(3) < 2:
            step = 1 if v.range == "Nat" else Fraction(1, dice.pick((10, 20, 100, 1000)))
            moved = exact(value + dice.pick((-1, 1)) * step)
            value = moved if within(v.range, moved) else value
        else:
            reals = [x for x in case.values.values() if isinstance(x, Fraction)]
            value = Drawer(dice, case.domain or numbered(1), [*reals, value]).draw(v.range)
            value = self._in_range(dice, v, value)
        with metered(self.steps):
            return self._to_boundary(dice, Case({**case.values, v.name: value}, case.domain))

    def _cost(self, domain: Domain | None) -> int:
        n = len(domain or ())
        return sum(
            20 + 8 * n + (1 << min(n, 12)) // 3 * (v.sort.kind in ("Class", "Functions"))
            for v in self.clause.variables
        )

    def _attempt(self, dice: Dice, domain: Domain | None = None) -> Case:
        clause, most = self.clause, self.most_points
        domain = domain or clause.fixed_domain
        if domain is None:  # exact sums over samples are short only on few points
            summed = self.naturals and any(v.sort.kind == "Dist" for v in clause.variables)
            domain = numbered(
                dice.between(1, min(most, 4) if summed and dice.below(3) < 2 else most)
            )
        spend(self._cost(domain if clause.has_points else None))
        drawn = draw_values(Drawer(dice, domain), clause.variables)
        values = {v.name: self._in_range(dice, v, drawn[v.name]) for v in clause.variables}
        return Case(values, domain if clause.has_points else None)

    def _in_range(self, dice: Dice, v: Variable, value: Any) -> Any:
        if v.name not in self.judge.ranges:
            return value
        low, high = self.judge.ranges[v.name]
        if v.range == "Nat":
            return dice.between(int(low), int(min(high, low + dice.pick((8, high, high)))))
        x = exact(low + number_shapes.probability(dice) * (high - low))
        return x if within(v.range, x) else value

    def _to_boundary(self, dice: Dice, case: Case) -> Case:
        if not self.bounded or (dice.below(3) < 2 and self.judge.surely_meets(case)):
            return case
        name = dice.pick(self.bounded)
        if not (found := edges(self.judge, case, name)):
            return case
        edge, inward = dice.pick(found)
        m = max(0, edge + inward * dice.pick((0, 0, 0, 1, 2)))
        return Case({**case.values, name: m}, case.domain)
