"""Visit every case in a scope, smallest first."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from math import prod
from typing import Any

from shatterproof.engines.budget import Budget
from shatterproof.engines.evidence import EXHAUSTED, PROVED, Case
from shatterproof.engines.lazy_functions import assignments, only_applied
from shatterproof.engines.scopes import Scope, grow, smallest
from shatterproof.engines.symmetry import ignores_names, sees_only_profile
from shatterproof.engines.tally import Finding, Tally
from shatterproof.engines.trials import ClauseEvaluator, Status
from shatterproof.fast.census import census, orbits
from shatterproof.language.statements import Clause
from shatterproof.sorts.classes import CLASSES
from shatterproof.values.domain import Domain, numbered
from shatterproof.values.errors import OutOfReach
from shatterproof.values.structures import Class
from shatterproof.values.work import Meter, announce, metered

_CENSUS_POINTS, _ORBIT_POINTS = 5, 4
_LEAST_CLOSED_STEPS = 5_000_000  # a claim without variables has one case, which may be large

_Weighted = Sequence[tuple[Any, int]]  # each value with the number of values that it stands for


def enumerate_cases(clause: Clause, budget: Budget) -> Finding:
    effort = budget.effort
    steps = effort.enumeration
    if not clause.variables:
        steps = max(_LEAST_CLOSED_STEPS, 4 * steps)
    with metered(steps + effort.arrays) as meter:
        walk = _Walk(clause, budget, meter, steps)
        covered = grow(*smallest(clause, budget, effort.largest, walk.gridded), walk.cover)
    tally = walk.tally
    words = str(covered) if covered else "no scope was completed"
    if tally.failure:
        words = f"smallest first, after {covered}" if covered else "smallest first"
    finding = Finding.of("enumeration", tally, words if clause.variables else "evaluated", covered)
    if covered and covered.is_whole and finding.evidence.outcome == EXHAUSTED:
        return replace(finding, evidence=replace(finding.evidence, outcome=PROVED))
    return finding


class _Walk:
    def __init__(self, clause: Clause, budget: Budget, meter: Meter, steps: int) -> None:
        self.clause, self.budget, self.meter = clause, budget, meter
        self.evaluator = ClauseEvaluator(clause, budget.ranges)
        self.limit = steps  # raised by the cost of the arrays, which have their own budget
        self.arrays = budget.effort.arrays
        self.tally, self.complete = Tally(), Tally()
        self.kept = 0  # the steps that are reserved for growing the other dimensions
        self.pace = 20.0  # the recent cost of one case, in steps
        self.listed: dict[tuple[str, int, int], _Weighted] = {}
        self.maps = only_applied(clause)
        # For a lazy function we list its possible values, and not its tables.
        self.ranges = {v.name: v.range for v in budget.variables(clause)}
        self.ranges |= {name: maps.result for name, maps in self.maps.items()}
        self.gridded = frozenset(name for name, range_ in self.ranges.items() if range_.is_gridded)
        classes = [v.name for v in clause.variables if v.range == CLASSES]
        self.by_profile = {H for H in classes if sees_only_profile(clause, H)}
        others = [H for H in classes if H not in self.by_profile]
        self.by_orbit = others[0] if others and ignores_names(clause) else None

    @property
    def left(self) -> int:
        return self.limit - self.meter.used

    def cover(self, scope: Scope, dimension: str | None) -> bool:
        if self.tally.failure:
            return False
        try:
            slabs = [
                (
                    domain,
                    {name: self._added(name, domain, scope, dimension) for name in self.ranges},
                )
                for domain in scope.domains(dimension)
            ]
        except OutOfReach as error:
            self.tally.last_error = str(error)
            return False
        count = sum(prod(map(len, columns.values())) for _, columns in slabs)
        if count * self.pace > self.left:
            return False
        before = self.meter.used
        # The number of tables is not known beforehand, so half is kept for the other dimensions.
        self.kept = self.left // 2 if self.maps and dimension else 0
        if not all(self._visit(*slab, scope, dimension) for slab in slabs):
            if dimension and not self.tally.failure:  # count only what lies inside the scope
                self.tally = replace(self.complete, undefined=self.tally.undefined)
            return False
        self.pace = (self.meter.used - before) / count if count > 3 else self.pace
        self.complete = replace(self.tally)
        announce(f"enumeration has covered {scope}")
        return True

    def _visit(
        self,
        domain: Domain | None,
        columns: Mapping[str, _Weighted],
        scope: Scope,
        dimension: str | None,
    ) -> bool:
        for case, weight in self._cases(domain, columns, scope, dimension):
            trial = self.evaluator.trial(case, self.left - self.kept)
            self.tally.record(case, trial, weight())
            if trial.status in (Status.FAILS, Status.OUT_OF_REACH):
                return False
        return True

    def _cases(
        self,
        domain: Domain | None,
        columns: Mapping[str, _Weighted],
        scope: Scope,
        dimension: str | None,
    ) -> Iterator[tuple[Case, Callable[[], int]]]:
        """Yield each case, with a function that says how many new cases it stands for."""
        options = {name: [x for x, _ in columns[name]] for name in self.maps}
        listed = [[(None, 1)] if name in self.maps else column for name, column in columns.items()]
        grown = dimension if dimension in self.maps else None
        old = len(self._values(grown, domain, scope.levels[grown] - 1)) if grown else 0
        for row in product(*listed):
            values = {name: x for name, (x, _) in zip(columns, row, strict=True)}
            weight = prod(count for _, count in row)
            if not self.maps:
                yield Case(values, domain), partial(int, weight)
                continue
            for opened, taken in assignments(self.maps, options, domain or numbered(1)):
                yield Case(values | opened, domain), partial(_if_new, weight, taken, grown, old)

    def _added(
        self, name: str, domain: Domain | None, scope: Scope, dimension: str | None
    ) -> _Weighted:
        level = scope.levels.get(name, 0)
        found = self._values(name, domain, level)
        if dimension != name or name in self.maps:
            return found
        return found[len(self._values(name, domain, level - 1)) :]

    def _values(self, name: str, domain: Domain | None, level: int) -> _Weighted:
        key = name, len(domain or ()) if self.ranges[name].has_points else 0, level
        if key not in self.listed:
            self.listed[key] = self._list(name, domain or numbered(1), level)
        return self.listed[key]

    def _list(self, name: str, domain: Domain, level: int) -> _Weighted:
        n = len(domain)
        by_profile = name in self.by_profile and n <= _CENSUS_POINTS
        if by_profile or (name == self.by_orbit and n <= _ORBIT_POINTS):
            with metered(self.arrays) as meter:
                try:
                    found = census(n) if by_profile else orbits(n)
                finally:
                    self.limit += meter.used
            return [(Class.from_masks(domain, H.masks), count) for H, count in found]
        with metered(self.left // 2):
            return [(x, 1) for x in self.ranges[name].values(domain, level)]


def _if_new(weight: int, taken: list[tuple[str, int]], grown: str | None, old: int) -> int:
    """A table that has only the `old` values of the function was counted at the level before."""
    is_new = grown is None or any(name == grown and option >= old for name, option in taken)
    return weight if is_new else 0
