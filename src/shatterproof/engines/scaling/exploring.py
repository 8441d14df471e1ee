"""Look for the case with the highest score, by doubling sizes and by hill climbing.

A *ray* is the sequence of cases that is met from some start while one or more sizes double. Many
rays are followed while their cases are cheap. The steps that remain go to the rays whose score
still rises.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import chain, islice
from math import inf, isfinite, log

from shatterproof.engines.evidence import Case
from shatterproof.engines.scaling.positions import PINS, Direction, Position, Space
from shatterproof.engines.trends import Trend, trend
from shatterproof.shapes.dice import Dice
from shatterproof.values.errors import InputError, OutOfReach, Undecided, Undefined
from shatterproof.values.work import Meter, announce, metered

# Returns the score of a case, if it has one, and the case itself or one that was found from it.
Measure = Callable[[Case], tuple[float | None, Case]]

_VISIT_STEPS = 80
_MOST_DOUBLINGS = 32
_LARGE_DOUBLINGS = (8, 12, 16, 24, 36, 64, 128, 256, 1024)  # doublings at once
_FINE_FACTORS = (Fraction(2), Fraction(4, 3), Fraction(9, 8), Fraction(65, 64))
_LEAST_GAIN = 1e-3
_MOST_STARTS = 120
_MOST_CLIMBS, _MOST_MOVES = 12, 40


@dataclass(frozen=True, eq=False)
class Visit:
    position: Position
    case: Case
    score: float | None
    cost: int

    @property
    def height(self) -> float:
        return -inf if self.score is None else self.score


@dataclass(eq=False)
class Ray:
    direction: Direction
    visits: list[Visit]
    refused_at: int = 0  # the budget that was too small for its next case, or 0 if it has ended
    is_closed: bool = False  # the premises or a range let it go no further

    @property
    def slope(self) -> float:
        """Return how much the last doublings have each added to the score."""
        last = [visit.height for visit in self.visits[-3:]]
        if len(last) < 2 or not isfinite(last[-1]):
            return 0.0
        return min(last[-1] - last[-2], (last[-1] - last[0]) / (len(last) - 1) * 2, 50)

    @property
    def has_stalled(self) -> bool:
        scores = [visit.score for visit in self.visits]
        if scores[-1] is None or not isfinite(scores[-1]):
            return len(scores) > 8 and scores[-1] == scores[-2]
        heights = [visit.height for visit in self.visits[-3:]]
        return len(scores) > 3 and max(heights[1:]) < heights[0] + _LEAST_GAIN


class _PhaseEnded(Exception):
    """The steps of a phase are used up."""


@dataclass
class Explorer:
    space: Space
    measure: Measure
    meter: Meter
    dice: Dice
    goal: float | None = None  # the score that is aimed for, if any will do
    rays: list[Ray] = field(default_factory=list)
    last_error: str = ""  # why the last case without an answer had none

    def __post_init__(self) -> None:
        self.small_budget, self.large_budget = self.meter.limit // 400, self.meter.limit // 4
        self._share = 1.0  # of the steps, at which the present phase ends
        self._seen: dict[tuple[object, ...], Visit | int | None] = {}
        self._followed: dict[tuple[Visit, Direction], Ray] = {}
        self.latest: Position = {}  # where a case was last measured
        self._climbed: set[Visit] = set()
        self.visits: dict[tuple[object, ...], Visit] = {}
        self.best: Visit | None = None

    def explore(self, share: float = 1.0) -> None:
        """Search with this share of the steps."""
        with self.until(0.2 * share):
            self._follow_starts()
        with self.until(0.27 * share):
            self._try_constants()
        with self.until(0.45 * share):
            self._compare_shapes()
        with self.until(0.62 * share):
            self._extend()
        with self.until(0.76 * share):
            self._climb_from_the_best()
        with self.until(0.95 * share):
            self._extend()

    @contextmanager
    def until(self, share: float) -> Iterator[None]:
        """End the block once this share of all the steps is used."""
        outer, self._share = self._share, share
        with suppress(_PhaseEnded):
            yield
        self._share = outer

    def visit(self, position: Position, steps: int, moved: Collection[str] = ()) -> Visit | None:
        """Evaluate a position, or return None if the premises cannot be met there.

        Raises OutOfReach if that takes more than `steps`.
        """
        if self.meter.used >= self._share * self.meter.limit:
            raise _PhaseEnded
        self.meter.used += _VISIT_STEPS // 4
        key = (*_key(position), *moved)
        known = self._seen.get(key, 0)
        if isinstance(known, int) and known < steps:
            self.meter.used += _VISIT_STEPS
            try:
                known = self._seen[key] = self._evaluate(position, steps, moved)
            except (OutOfReach, Undecided, Undefined, InputError, OverflowError) as error:
                known = self._seen[key] = (
                    steps if isinstance(error, OutOfReach) else self.meter.limit
                )
                self.last_error = str(error)
        if isinstance(known, int):
            raise OutOfReach(self.last_error)
        return known

    def _evaluate(self, position: Position, steps: int, moved: Collection[str]) -> Visit | None:
        with metered(steps) as meter:
            if (settled := self.space.settled(position, moved)) is None:
                return None
            position, case = settled
            key = _key(position)
            if key not in self.visits:
                self.latest = position
                score, case = self.measure(case)
                position = {**position, **{x: case.values[x] for x in self.space.following}}
                visit = self.visits[key] = Visit(position, case, score, meter.used)
                if self.best is None or visit.height > self.best.height:
                    self.best = visit
        return self.visits[key]

    def try_visit(
        self, position: Position, steps: int = 0, moved: Collection[str] = ()
    ) -> Visit | None:
        try:
            return self.visit(position, steps or self.small_budget, moved)
        except OutOfReach:
            return None

    def _follow_starts(self) -> None:
        found: dict[Visit, None] = {}
        heights: set[float] = set()  # of the starts; those without one may be degenerate
        for tried, position in enumerate(islice(self.space.starts(self.dice), 8 * _MOST_STARTS)):
            # If no start could be evaluated within the small budget, allow eight times the steps.
            start = self.try_visit(
                position, 8 * self.small_budget if tried > 8 and not found else 0
            )
            if start is None or start in found:
                continue
            found[start] = None
            single, joint = self.space.directions(start.position)
            if len(found) > 3:
                single = [way for way in single if self.dice.below(3)]
                joint = [self.dice.pick(joint) for _ in joint[:2]]
            if isfinite(start.height):
                heights.add(start.height)
            is_early = len(found) <= 3 or (start.height in heights and len(heights) <= 4)
            for direction in (*single, *joint):
                ray = self.ray(start, direction, self.small_budget)
                if (is_early or ray.slope > _LEAST_GAIN) and not (ray.refused_at or ray.is_closed):
                    self._try_large_factors(start, direction)
            if len(found) == _MOST_STARTS:
                return

    def ray(self, start: Visit, direction: Direction, steps: int) -> Ray:
        if (start, direction) not in self._followed:
            self.rays.append(ray := Ray(direction, [start]))
            self._followed[start, direction] = ray
            while self.advance(ray, steps) and not ray.has_stalled:
                pass
        return self._followed[start, direction]

    def advance(self, ray: Ray, steps: int) -> bool:
        """Add the next case to the ray, if there is one within the steps."""
        last, names = ray.visits[-1].position, ray.direction.names
        if len(ray.visits) > _MOST_DOUBLINGS:
            ray.refused_at = 0
            return False
        try:
            visit = self.visit(self.space.moved(last, ray.direction), steps, names)
        except OutOfReach:
            ray.refused_at = steps
            return False
        ray.refused_at = 0
        if visit is None or any(visit.position[name] == last[name] for name in names):
            ray.is_closed = True
            return False
        ray.visits.append(visit)
        return True

    def _try_large_factors(self, start: Visit, direction: Direction) -> None:
        """Try cases far along the direction, since a score may fall for long before it rises."""
        for doublings in _LARGE_DOUBLINGS:
            far = self.space.moved(start.position, direction**doublings)
            if self.try_visit(far, moved=direction.names) is None:
                return

    def _try_constants(self) -> None:
        """Put the claim's own numbers for its variables: one at a time, and then at random."""
        space, constants = self.space, self.space.constants()
        starts = list(dict.fromkeys(ray.visits[0] for ray in self.rays))[:3]
        positions = [start.position for start in starts] or [next(space.starts(self.dice))]
        nearby = {
            name: [
                x
                for c in constants
                for y in (c, 1 / c, -c, c * c, 2 * c, 1 - c)
                for x in r.around(y)
                if r.contains(x) and (name not in space.sizes or x > 0)
            ]
            for name, r in space.axes.items()
        }
        nearby = {name: list(dict.fromkeys(values)) for name, values in nearby.items() if values}
        for rank in range(max(map(len, nearby.values()), default=0)):
            for name in (name for name in nearby if rank < len(nearby[name])):
                for position in positions if rank < 4 else positions[:1]:
                    self.try_visit(
                        {**position, name: nearby[name][rank]}, 8 * self.small_budget, [name]
                    )
        for _ in range(200 if len(nearby) > 1 else 0):
            chosen = {
                name: self.dice.pick(values[: 3 << self.dice.below(4)])
                for name, values in nearby.items()
            }
            self.try_visit({**self.dice.pick(positions), **chosen})

    def _compare_shapes(self) -> None:
        """On very few points most shapes coincide. So each also gets a climb from a larger case.

        The shapes stay fixed during it. Otherwise every climb would end at the shape that is best
        among small cases, which may be the one that cannot be followed far.
        """
        leaders: dict[tuple[str, int], Visit] = {}
        with self.until(0.6 * self.meter.used / self.meter.limit + 0.4 * self._share):
            for position in self.space.shape_combinations(self.dice):
                if (visit := self.try_visit(position)) and isfinite(visit.height):
                    for key in ((name, position[name]) for name in self.space.shapes):
                        if key not in leaders or visit.height > leaders[key].height:
                            leaders[key] = visit
        for start in sorted(dict.fromkeys(leaders.values()), key=lambda visit: visit.cost):
            top = self.climb(start, _FINE_FACTORS[:1], changes_shapes=False)
            for direction in chain(*self.space.directions(top.position)):
                self.ray(top, direction, self.small_budget)

    def _extend(self) -> None:
        """Give more steps to the ray that is likely to reach the goal for the fewest."""
        while rising := [ray for ray in self.rays if self._is_promising(ray)]:
            self.meter.used += len(self.rays) // 4 + 4 * len(rising)
            best = self.best
            goal = best.height + 1 if best and self.goal is None else self.goal or 0.0
            ray = min(rising, key=lambda ray: _expected_cost(ray, goal))
            announce(f"scaling is following {ray.direction.words}")
            steps = min(4 * ray.refused_at, self.large_budget)
            while self.advance(ray, steps) and not ray.has_stalled:
                pass

    def _is_promising(self, ray: Ray) -> bool:
        if not 0 < ray.refused_at < self.large_budget:
            return False
        is_blind = len(ray.visits) < 3 or not isfinite(ray.visits[-1].height)
        return is_blind or ray.slope > _LEAST_GAIN

    def _climb_from_the_best(self) -> None:
        """Climb from the best case of each kind, since the very best are often all alike."""
        groups: dict[tuple[object, ...], Visit] = {}
        scored = (visit for visit in self.visits.values() if isfinite(visit.height))
        for visit in sorted(scored, key=lambda visit: -visit.height):
            if visit.cost <= 4 * self.small_budget:
                kind = [visit.position[name] for name in (*self.space.shapes, PINS)]
                far = [min(int(self.space.size(visit.position, x) / 2), 2) for x in self.space.axes]
                groups.setdefault((*kind, *far), visit)
        for start in islice(groups.values(), _MOST_CLIMBS):
            top = self.climb(start)
            for direction in chain(*self.space.directions(top.position)):
                self.ray(top, direction, 4 * self.small_budget)

    def climb(
        self, visit: Visit, factors: Sequence[Fraction] = _FINE_FACTORS, changes_shapes: bool = True
    ) -> Visit:
        """Take any move that raises the score, with finer factors once the coarse ones fail."""
        moves = 0
        for factor in factors:
            while moves < _MOST_MOVES and visit not in self._climbed:
                neighbours = self._neighbours(visit.position, factor, changes_shapes)
                steps = (8 if changes_shapes else 2) * self.small_budget
                found = (self.try_visit(at, steps, moved) for at, moved in neighbours)
                least = visit.height + _LEAST_GAIN / (1 if factor == 2 else 100)
                if (better := next((x for x in found if x and x.height > least), None)) is None:
                    break
                visit, moves = better, moves + 1
        if changes_shapes:
            self._climbed.add(visit)
        return visit

    def _neighbours(
        self, at: Position, factor: Fraction, changes_shapes: bool
    ) -> Iterator[tuple[Position, list[str]]]:
        space = self.space
        if factor == 2 and changes_shapes:
            for name, shapes in space.shapes.items():
                yield from (({**at, name: i}, []) for i in range(len(shapes)) if i != at[name])
        single = [((name, f),) for name in space.free(at) for f in (factor, 1 / factor)]
        pairs = [a + b for a in single for b in single if a[0][0] < b[0][0] and factor == 2]
        for factors in (*single, *pairs):
            direction = Direction(factors, "")
            yield space.moved(at, direction), direction.names

    def trend(self, ray: Ray) -> Trend:
        name = ray.direction.names[0]
        curve = [(self.space.size(visit.position, name), visit.height) for visit in ray.visits]
        return trend(ray.direction.words, curve, str(ray.visits[-1].case))

    def is_far_out(self, ray: Ray) -> bool:
        """Return whether the ray's size is at least four times every other size.

        Until then, its growth says little about the limit.
        """
        at, names = ray.visits[-1].position, ray.direction.names
        own = max(self.space.size(at, name) for name in names)
        others = (name for name in self.space.free(at) if name not in names)
        return all(self.space.size(at, name) + log(4) <= own + 1e-9 for name in others)


def _key(position: Position) -> tuple[object, ...]:
    """A key for the position. A pair of integers is much quicker to hash than a fraction."""
    return tuple([x.as_integer_ratio() if type(x) is Fraction else x for x in position.values()])


def _expected_cost(ray: Ray, goal: float) -> float:
    """The logarithm of the cost of the case at which the ray would reach the goal."""
    height, slope = ray.visits[-1].height, ray.slope
    doublings = min(max(goal - height, 0) / slope, 12) if slope > _LEAST_GAIN else 14
    costs = [max(visit.cost, 1) for visit in ray.visits[-2:]]
    return log(ray.refused_at) + doublings * log(min(max(costs[-1] / costs[0], 2), 4))
