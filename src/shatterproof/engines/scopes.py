"""Scopes: a bound on every variable, grown one step at a time while the budget lasts."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from shatterproof.engines.budget import Budget
from shatterproof.language.statements import Clause
from shatterproof.sorts import Variable
from shatterproof.values.domain import Domain, numbered

POINTS = "<points>"  # this key stands for the number of points in the domain


@dataclass(frozen=True)
class Scope:
    """Every case whose sizes are at most these levels. Each range says what its level bounds."""

    variables: tuple[Variable, ...]
    levels: Mapping[str, int]
    gridded: frozenset[str] = frozenset()  # the variables of which only some values were tried
    fixed: Domain | None = None

    @property
    def grid(self) -> bool:
        return bool(self.gridded)

    @property
    def is_whole(self) -> bool:
        """Return whether the scope holds every possible case."""
        is_bounded = any(v.range.bound(v.name, None) for v in self.variables if not self.levels)
        return not (self.levels or self.gridded or is_bounded) and self.fixed is None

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
        if self.grid or len(domain or ()) > self.levels.get(POINTS, len(domain or ())):
            return False
        sized = (v for v in self.variables if v.name in self.levels)
        return all(v.range.size(values[v.name]) <= self.levels[v.name] for v in sized)

    def __str__(self) -> str:
        others = [v for v in self.variables if v.name not in self.gridded]
        bounds = {v: v.range.bound(v.name, self.levels.get(v.name)) for v in others}
        structures = ", ".join(v.name for v in others if not bounds[v] and v.range.has_points)
        unbounded = ", ".join(v.name for v in others if not (bounds[v] or v.range.has_points))
        gridded = ", ".join(v.name for v in self.variables if v.name in self.gridded)
        parts = [
            f"every {structures} on {self._points()}" if structures else self._points(),
            *bounds.values(),
            unbounded and f"all {unbounded}",
            gridded and f"{gridded} on a grid",
        ]
        return ", ".join(filter(None, parts))

    def _points(self) -> str:
        if self.fixed is not None:
            return f"the {len(self.fixed)} given points"
        n = self.levels.get(POINTS, 0)
        return f"up to {n} points" if n > 1 else "1 point" if n else ""


def smallest(
    clause: Clause, budget: Budget, largest: int, gridded: frozenset[str] = frozenset()
) -> tuple[Scope, dict[str, int]]:
    """The scope that a search starts from, and how far each dimension may grow."""
    fixed, variables = clause.fixed_domain if clause.has_points else None, budget.variables(clause)
    spans = {POINTS: (1, budget.points)} if clause.has_points and fixed is None else {}
    for v in variables:
        if v.range.least_size is not None:
            spans[v.name] = v.range.levels(largest)
        elif v.name in gridded:
            spans[v.name] = (2, largest)
    start = Scope(variables, {name: low for name, (low, _) in spans.items()}, gridded, fixed)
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
