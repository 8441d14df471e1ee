"""Draw cases that meet a clause's premises, and often lie on their boundary."""

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any

from shatterproof.engines.boundary import edges
from shatterproof.engines.budget import restricted
from shatterproof.engines.evidence import Case
from shatterproof.engines.lazy_functions import only_applied
from shatterproof.engines.trials import ClauseEvaluator
from shatterproof.language.given_values import as_variable, shared_domain
from shatterproof.shapes.dice import Dice, DrawContext
from shatterproof.sorts import Variable
from shatterproof.sorts.drawing import draw_values
from shatterproof.values.domain import Domain, numbered
from shatterproof.values.errors import OutOfReach
from shatterproof.values.work import metered, spend

_ATTEMPTS, _ADJUSTMENTS = 12, 80


class CaseDrawer:
    def __init__(self, evaluator: ClauseEvaluator, most_points: int, steps: int) -> None:
        self.evaluator, self.clause, self.most_points = evaluator, evaluator.clause, most_points
        self.steps = steps  # for looking at the premises of one case
        constrained = frozenset().union(*(premise.free for premise in self.clause.premises))
        self.naturals = [v.name for v in self.clause.variables if v.is_natural]
        self.variables = restricted(self.clause.variables, evaluator.ranges)
        self.maps = only_applied(self.clause)
        self.bounded = [name for name in self.naturals if name in constrained]
        self.has_met = False  # whether independent draws have ever met the premises

    def draw(self, dice: Dice) -> Case:
        case = self._attempt(dice)
        if not self.clause.premises:
            return case
        # Further attempts use their own generator, since Hypothesis is slow and could not shrink
        # them.
        spare = Dice.seeded(dice.below(100**2))
        with metered(self.steps) as meter:
            for _ in range(_ATTEMPTS):
                case = self._to_boundary(spare, case)
                if self.evaluator.surely_meets(case):
                    self.has_met = True
                    return case
                if meter.left < meter.used + self._cost(case.domain):
                    break
                case = self._attempt(spare)
        return case if self.has_met else self._adjusted(spare, case)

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
        v = dice.pick(self.variables)
        value = case.values[v.name]
        spend(self._cost(case.domain))
        reals = [x for x in case.values.values() if isinstance(x, Fraction)]
        drawer = DrawContext(dice, case.domain or numbered(1), [*reals, value])
        if (value := v.range.nudged(drawer, value)) is None:
            value = v.range.confined(dice, self._drawn(v, drawer))
        with metered(self.steps):
            return self._to_boundary(dice, Case({**case.values, v.name: value}, case.domain))

    def _adjusted(self, dice: Dice, case: Case) -> Case:
        """Try to meet the premises in order, by changing the variables of the first unmet one.

        Independent draws seldom meet many premises at once, such as `shatters(H, A)`,
        `len(A) == vc(H)`, `z in A` and a small eps.
        """
        with metered(self.steps), suppress(OutOfReach):
            met = self.evaluator.premises_met(case)
            for _ in range(_ADJUSTMENTS):
                if met == len(self.clause.premises):
                    break
                involved = [v for v in self.variables if v.name in self.clause.premises[met].free]
                if not involved:
                    break
                changed = self._changed(dice, case, dice.pick(involved))
                if (now := self.evaluator.premises_met(changed)) >= met:
                    case, met = changed, now
        return case

    def _changed(self, dice: Dice, case: Case, v: Variable) -> Case:
        """The case with v drawn again. A fraction may be halved instead."""
        old = case.values[v.name]
        spend(v.range.drawing_steps(len(case.domain or ())))
        if isinstance(old, Fraction) and v.range.contains(old / 2, case.domain) and dice.one_in(2):
            new = old / 2
        else:
            new = v.range.confined(
                dice, self._drawn(v, DrawContext(dice, case.domain or numbered(1)))
            )
        return Case({**case.values, v.name: new}, case.domain)

    def _cost(self, domain: Domain | None) -> int:
        return sum(v.range.drawing_steps(len(domain or ())) for v in self.variables)

    def _drawn(self, v: Variable, drawer: DrawContext) -> Any:
        if (maps := self.maps.get(v.name)) is None:
            return v.range.draw(drawer)
        # The function's values are drawn during evaluation, when Hypothesis can no longer be asked.
        later = DrawContext(Dice.seeded(drawer.dice.below(100**2)), drawer.domain, drawer.earlier)
        return maps.opened(drawer.domain, maps.values_drawn(later))

    def _attempt(self, dice: Dice, domain: Domain | None = None) -> Case:
        clause, most = self.clause, self.most_points
        domain = domain or clause.fixed_domain
        if domain is None:  # exact sums over samples are short only on few points
            summed = self.naturals and any(v.sort.mentions("Dist") for v in clause.variables)
            domain = numbered(
                dice.between(1, min(most, 4) if summed and dice.below(3) < 2 else most)
            )
        spend(self._cost(domain if clause.has_points else None))
        drawn = draw_values(DrawContext(dice, domain), self.variables, self._drawn)
        values = {v.name: v.range.confined(dice, drawn[v.name]) for v in self.variables}
        return Case(values, domain if clause.has_points else None)

    def _to_boundary(self, dice: Dice, case: Case) -> Case:
        if not self.bounded or (dice.below(3) < 2 and self.evaluator.surely_meets(case)):
            return case
        name = dice.pick(self.bounded)
        if not (found := edges(self.evaluator, case, name)):
            return case
        edge, inward = dice.pick(found)
        m = max(0, edge + inward * dice.pick((0, 0, 0, 1, 2)))
        return Case({**case.values, name: m}, case.domain)
