"""Scopes: a bound on every variable, grown one step at a time while the budget lasts."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from shatterproof.engines.budget import Budget, Interval
from shatterproof.language.sorts import Variable
from shatterproof.language.statements import Clause
from shatterproof.values.domain import Domain, numbered
from shatterproof.values.spelling import spell

POINTS = "<points>"  # the dimension that is no variable's


@dataclass(frozen=True)
class Scope:
    """Every case whose sizes are at most these levels.

    A Nat's level bounds its value, a sample's its length, and a function set's its size. On a grid
    the variables that range over reals have a level too, which bounds their denominators.
    """

    variables: tuple[Variable, ...]
    levels: Mapping[str, int]
    ranges: Mapping[str, Interval]
    fixed: Domain | None = None
    grid: bool = False

    def grown(self, dimension: str) -> Scope:
        return replace(self, levels={**self.levels, dimension: self.levels[dimension] + 1})

    def domains(self, dimension: str | None) -> list[Domain | None]:
        """The domains that a step in this dimension touches."""
        if POINTS not in self.levels:
            return [self.fixed]
        n = self.levels[POINTS]
        return [numbered(k) for k in range(n if dimension == POINTS else 1, n + 1)]

    def holds(self, values: Mapping[str, Any], domain: Domain | None) -> bool:
        """Whether a case is certainly inside."""
        if self.grid:
            return False
        sized = {**values, POINTS: domain}
        sizes = {name: v if isinstance(v := sized[name], int) else len(v) for name in self.levels}
        return all(sizes[name] <= level for name, level in self.levels.items())

    def __str__(self) -> str:
        gridded = [v.name for v in self.variables if self.grid and _is_gridded(v)]
        others = [v for v in self.variables if v.name not in gridded]
        whole = [v for v in others if v.name not in self.levels and v.name not in self.ranges]
        structures = ", ".join(v.name for v in whole if not v.sort.is_number)
        reals = ", ".join(v.name for v in whole if v.sort.is_number)
        parts = [
            f"every {structures} on {self._points()}" if structures else self._points(),
            *(self._bound(v) for v in others if v not in whole),
            reals and f"all {reals}",
            ", ".join(gridded) + " on a grid" * bool(gridded),
        ]
        return ", ".join(filter(None, parts))

    def _points(self) -> str:
        if self.fixed is not None:
            return f"the {len(self.fixed)} given points"
        n = self.levels.get(POINTS, 0)
        return f"up to {n} points" if n > 1 else "1 point" * n

    def _bound(self, v: Variable) -> str:
        level, interval = self.levels.get(v.name), self.ranges.get(v.name)
        if interval:
            high = interval[1] if level is None else level
            return f"{spell(interval[0])} <= {v.name} <= {spell(high)}"
        measure = {"Sample": f"len({v.name})", "Functions": f"size({v.name})"}
        return f"{measure.get(v.sort.kind, v.name)} <= {level}"


def _is_gridded(v: Variable) -> bool:
    return v.sort.kind in ("Real", "Dist", "Function", "Functions")


def smallest(clause: Clause, budget: Budget, *, symbolic: bool) -> tuple[Scope, dict[str, int]]:
    """The scope that a search starts from, and how far each dimension may grow."""
    effort = budget.effort
    largest = effort.largest_symbolic if symbolic else effort.largest
    fixed = clause.fixed_domain if clause.has_points else None
    spans = {POINTS: (1, budget.points)} if clause.has_points and fixed is None else {}
    for v in clause.variables:
        if v.range == "Nat":
            low, high = budget.ranges.get(v.name, (0, largest))
            spans[v.name] = (int(min(max(low, 1), high)), int(high))
        elif v.sort.kind in ("Sample", "Functions"):
            spans[v.name] = (1, largest)
        elif _is_gridded(v) and not symbolic:
            spans[v.name] = (2, largest)
    grid = not symbolic and any(map(_is_gridded, clause.variables))
    levels = {name: low for name, (low, _) in spans.items()}
    start = Scope(clause.variables, levels, budget.ranges, fixed, grid)
    return start, {name: high for name, (_, high) in spans.items()}


def grow(
    start: Scope, limits: Mapping[str, int], cover: Callable[[Scope, str | None], bool]
) -> Scope | None:
    """The scope reached by growing each dimension in turn until `cover` fails on it.

    `cover(scope, dimension)` must visit what the last step in that dimension added to the scope,
    or all of it if the dimension is None.
    """
    if not cover(start, None):
        return None
    scope, open_dimensions = start, list(start.levels)
    while open_dimensions:
        for dimension in list(open_dimensions):
            wider = scope.grown(dimension)
            if wider.levels[dimension] <= limits[dimension] and cover(wider, dimension):
                scope = wider
            else:
                open_dimensions.remove(dimension)
    return scope
