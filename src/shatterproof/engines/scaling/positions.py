"""The cases that scaling visits, as points of a space with few coordinates.

A position has a value for each number, a shape for each other variable, a number of points and a
length. A sample bound is weakest at the least m that it allows, so a variable that a premise bounds
can be *pinned* to that bound. It then follows the others.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, product
from math import prod
from typing import Any

from shatterproof.core.interpreter import Code, Env
from shatterproof.core.terms import SHARED_DOMAIN, App, Term, Var, parts
from shatterproof.engines.boundary import edges
from shatterproof.engines.budget import Budget
from shatterproof.engines.evidence import Case
from shatterproof.engines.isolating import Boundary, is_comparison, isolated
from shatterproof.engines.scopes import POINTS
from shatterproof.engines.trials import ClauseEvaluator
from shatterproof.shapes.dice import Dice
from shatterproof.shapes.extremes import Size
from shatterproof.sorts import NATURALS
from shatterproof.sorts.numbers import Numbers
from shatterproof.values import numbers
from shatterproof.values.domain import numbered
from shatterproof.values.errors import OutOfReach, ShatterproofError, Undecided, Undefined
from shatterproof.values.work import metered, spend

LENGTH, PINS = "<length>", "<pins>"
Position = Mapping[str, Any]

_WORDS = {POINTS: "the number of points", LENGTH: "the length"}
_LONGEST = 2**15
_MOST_CONSTANTS, _MOST_COMBINATIONS = 8, 200
_CONSTANT_STEPS = 2_000


@dataclass(frozen=True)
class Direction:
    """A factor for each of some coordinates, and what doubles when they are applied."""

    factors: tuple[tuple[str, Fraction], ...]
    words: str

    def __pow__(self, k: int) -> "Direction":
        return Direction(tuple((name, factor**k) for name, factor in self.factors), self.words)

    @property
    def names(self) -> list[str]:
        return [name for name, _ in self.factors]


@dataclass(frozen=True, eq=False)
class _Bound:
    """A premise that compares numbers, and the variables that can be moved to meet it."""

    premise: Term
    holds: Code
    movable: Mapping[str, Boundary | None]  # the best first; None if it must be bisected for

    @property
    def name(self) -> str:
        return next(iter(self.movable))

    @property
    def is_equation(self) -> bool:
        return isinstance(self.premise, App) and self.premise.op == "=="


class Space:
    def __init__(
        self,
        evaluator: ClauseEvaluator,
        budget: Budget,
        farthest: int,
        following: Collection[str] = (),
    ) -> None:
        """No number is scaled past `farthest`. The caller moves those that are `following`."""
        self.evaluator, self.clause = evaluator, evaluator.clause
        self.farthest, self.following = farthest, following
        ranges = {v.name: v.range for v in budget.variables(self.clause)}
        self.numbers = {name: r for name, r in ranges.items() if isinstance(r, Numbers)}
        self.shapes = {name: r.extremes for name, r in ranges.items() if name not in self.numbers}
        self.sizes: dict[str, int] = {}  # the largest of each
        if self.clause.has_points and self.clause.fixed_domain is None:
            self.sizes[POINTS] = budget.scaled_points
        if any(r.has_length for r in ranges.values()):
            self.sizes[LENGTH] = _LONGEST
        # The user has limited the points.
        self.is_capped = budget.scaled_points < Budget.scaled_points
        self.axes = {**dict.fromkeys(self.sizes, NATURALS), **self.numbers}
        self._bounds = [b for premise in self.clause.premises if (b := self._bound(premise))]
        self._equations_first = sorted(self._bounds, key=lambda bound: not bound.is_equation)
        self._pinnings = self._ways_to_pin()
        self._built: dict[tuple[Any, ...], Any] = {}

    def _bound(self, premise: Term) -> _Bound | None:
        names = [name for name in self.numbers if name in premise.free]
        if not (names and is_comparison(premise)):
            return None
        alone = [side.name for side in premise.children if isinstance(side, Var)]
        solved = {name: isolated(premise, name, self.evaluator.interpreter) for name in names}
        is_whole = {name: self.numbers[name].sort.kind != "Real" for name in names}
        names = [name for name in names if solved[name] or is_whole[name]]
        names.sort(key=lambda x: (not is_whole[x], x not in alone, solved[x] is None))
        holds = self.evaluator.interpreter.prepare(premise)
        return _Bound(premise, holds, {name: solved[name] for name in names}) if names else None

    def _ways_to_pin(self) -> list[Mapping[str, _Bound]]:
        """Return the ways to pin variables: to the first bound, the last, or only equations."""
        bounds = [b for b in self._bounds if b.name not in self.following]
        equations = {b.name: b for b in bounds if b.is_equation}
        moving = [b for b in bounds if b.premise.free - {b.name, SHARED_DOMAIN}]
        ways = [{b.name: b for b in order} | equations for order in (moving[::-1], moving, [])]
        return [way for i, way in enumerate(ways) if way not in ways[:i]]

    def free(self, position: Position) -> list[str]:
        """The coordinates that can be scaled."""
        pinned = self._pinnings[position[PINS]]
        return [name for name in self.axes if name not in pinned and name not in self.following]

    def starts(self, dice: Dice) -> Iterator[Position]:
        """Yield small positions without end: first the simplest ones, and then random ones."""
        options: dict[str, Sequence[Any]] = {
            **{name: range(len(shapes)) for name, shapes in self.shapes.items()},
            **{name: r.starts for name, r in self.numbers.items()},
            **dict.fromkeys(self.sizes, (2, 1, 4, 2, 8, 3)),
            PINS: (0, *range(len(self._pinnings))),
        }
        plainest = {name: listed[0] for name, listed in options.items()}
        yield plainest
        yield plainest | dict.fromkeys(self.sizes, 1)
        yield plainest | {name: options[name][2] for name in self.axes}
        for name in (*self.shapes, PINS):
            yield from (plainest | {name: x} for x in options[name][1:])
        while True:  # earlier options are the more likely
            yield {
                name: listed[min(dice.below(len(listed)), dice.below(len(listed) + 2))]
                for name, listed in options.items()
            }

    def shape_combinations(self, dice: Dice) -> Iterator[Position]:
        """Positions of a moderate size that differ in their shapes: all, if they are not many."""
        base = {
            **{name: r.moderate for name, r in self.numbers.items()},
            **dict.fromkeys(self.sizes, NATURALS.moderate),
            PINS: 0,
        }
        choices = [range(len(shapes)) for shapes in self.shapes.values()]
        is_small = prod(map(len, choices)) <= _MOST_COMBINATIONS
        drawn = ([dice.pick(choice) for choice in choices] for _ in range(_MOST_COMBINATIONS))
        # Later variables change slowest, since a class or a distribution is mostly declared first.
        every = (chosen[::-1] for chosen in product(*choices[::-1]))
        for chosen in (every if is_small else drawn) if choices else ():
            yield dict(zip(self.shapes, chosen, strict=True)) | base

    def directions(self, position: Position) -> tuple[list[Direction], list[Direction]]:
        """The ways outward along one coordinate, and those along several at once."""
        single, main = [], []
        for name in self.free(position):
            ways = [
                Direction(((name, factor),), words.format(_WORDS.get(name, name)))
                for words, factor in self.axes[name].outward.items()
            ]
            single += ways
            main.append(ways[0])
        groups = [*combinations(main, 2), *([tuple(main)] if len(main) > 2 else [])]
        return single, [
            Direction(
                tuple(pair for way in group for pair in way.factors),
                " and ".join(way.words for way in group) + " together",
            )
            for group in groups
        ]

    def moved(self, position: Position, direction: Direction) -> Position:
        return {
            **position,
            **{x: self.axes[x].scaled(position[x], factor) for x, factor in direction.factors},
        }

    def size(self, position: Position, name: str) -> float:
        """Return the absolute logarithm of a coordinate, or near 1 of its distance to 1."""
        x = position[name]
        if getattr(self.axes[name], "relation", "") and 2 * x > 1:
            x = 1 - x
        return abs(numbers.rough_log(x)) if x else 0.0

    def constants(self) -> list[Any]:
        """The numbers that the clause mentions, the largest and the smallest first."""
        found = []
        for term in (part for whole in self.clause.terms for part in _closed_numbers(whole)):
            with suppress(ShatterproofError), metered(_CONSTANT_STEPS):
                if x := numbers.enclosure(self.evaluator.interpreter.evaluate(term))[0]:
                    found.append(x)
        ranked = sorted(dict.fromkeys(found), key=lambda x: -abs(numbers.rough_log(x)))
        return ranked[:_MOST_CONSTANTS]

    def settled(
        self, position: Position, moved: Collection[str] = ()
    ) -> tuple[Position, Case] | None:
        """Adjust the position to meet the premises, and return it with its case, or else None.

        If a premise fails, we prefer to change a variable other than those that were just `moved`.
        """
        at = dict(position)
        for name, most in self.sizes.items():
            if at[name] > most and not (name == POINTS and self.is_capped):
                raise OutOfReach(f"{_WORDS[name]} is past its limit")
            at[name] = min(max(at[name], 1), most)
        for name, r in self.numbers.items():
            at[name] = r.clamped(at[name])
            if not r.contains(at[name]):
                return None
            if name in moved and max(map(abs, at[name].as_integer_ratio())) > self.farthest:
                return None
        pinned = self._pinnings[at[PINS]]
        for attempt in range(2):
            for bound in self._equations_first:
                if pinned.get(bound.name) is bound and not attempt:
                    self._meet(bound, bound.name, at)
                if not _is_true(bound.holds, self._env(at)):
                    any(
                        self._meet(bound, x, at)
                        for x in sorted(bound.movable, key=moved.__contains__)
                    )
            if self._meets(case := self.case(at)):
                return at, case
        for name in moved:  # a premise may ask for an odd number
            is_whole = name in self.numbers and self.numbers[name].sort.kind != "Real"
            if is_whole and self._meets(case := self.case(odd := {**at, name: at[name] + 1})):
                return odd, case
        return None

    def _meets(self, case: Case) -> bool:
        try:
            return self.evaluator.meets(case)
        except (Undefined, Undecided):
            return False

    def _meet(self, bound: _Bound, name: str, at: dict[str, Any]) -> bool:
        """Move a variable to where the premise only just holds."""
        r, env, boundary = self.numbers[name], self._env(at), bound.movable[name]
        with suppress(Undefined, Undecided):
            if boundary:
                nearby = r.around(boundary(env)[0])
            else:
                nearby = (edge for edge, _ in edges(self.evaluator, self.case(at), name)[::-1])
            for x in map(r.clamped, nearby):
                if r.contains(x) and _is_true(bound.holds, env | {name: x}):
                    at[name] = x
                    return True
        return False

    def _env(self, position: Position) -> Env:
        case = self.case(position)
        return {**case.values, SHARED_DOMAIN: case.domain}

    def case(self, position: Position) -> Case:
        spend(5 + 2 * len(position))
        values = {name: position[name] for name in self.numbers}
        if not self.shapes:
            return Case(values)
        domain = self.clause.fixed_domain or numbered(position.get(POINTS, 1))
        length, level = position.get(LENGTH, 1), _level(values.values(), len(domain))
        for name, shapes in self.shapes.items():
            key = name, position[name], len(domain), length, level
            if key not in self._built:
                self._built[key] = shapes[position[name]](Size(domain, length, Fraction(*level)))
            values[name] = self._built[key]
        ordered = {v.name: values[v.name] for v in self.clause.variables}
        return Case(ordered, domain if self.clause.has_points else None)


def _level(values: Iterable[Any], points: int) -> tuple[int, int]:
    """The numerator and denominator of the small number, such as eps, that shapes are built on."""
    ratios = (x.as_integer_ratio() for x in values if type(x) is Fraction)
    return next(((p, q) for p, q in ratios if 0 < p < q), (1, 4 * points))


def _is_true(condition: Code, env: Env) -> bool:
    try:
        return bool(condition(env))
    except (Undefined, Undecided):
        return False


def _closed_numbers(term: Term) -> Iterator[Term]:
    if term.sort.is_number and not term.free:
        yield term
    for part in parts(term):
        yield from _closed_numbers(part)
