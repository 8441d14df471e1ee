"""A bound that must be valid, and within a stated factor of tight."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any

from shatterproof.grading.answers import Answer
from shatterproof.grading.expressions import listed, shown, students_fault
from shatterproof.grading.kinds.formula import Formula
from shatterproof.grading.marks import Unsure, Wrong, counted, figure
from shatterproof.grading.ranges import Grid, stated
from shatterproof.grading.settings import Settings
from shatterproof.grading.variants import Variant
from shatterproof.language.render import render
from shatterproof.language.sorts import NAT, REAL
from shatterproof.language.terms import Op, Term, Var
from shatterproof.values import numbers
from shatterproof.values.errors import OutOfReach, Undecided


class Bound(Formula):
    SHOWN = ("name", "over", "factor", "whole", "lower", "marks_if_loose")
    CHECKS = ("valid", "against")
    PRIVATE = ("solution", "tight")

    def __init__(self, settings: Settings, variant: Variant) -> None:
        super().__init__(settings, variant)
        self.factor = settings.amount("factor")
        if self.factor < 1:
            raise settings.error("factor", "give a number that is at least 1")
        self.whole, self.lower = settings.flag("whole", False), settings.flag("lower", False)
        self.if_loose = settings.amount("marks_if_loose", 0, self.marks)
        # Different formulas often give the same m, and testing one can take a while.
        self._objection = lru_cache(maxsize=4096)(self._test)

    @property
    def rules(self) -> list[str]:
        rounded = f", rounded {'down' if self.lower else 'up'}," * self.whole
        limit = "at least the reference bound divided by" if self.lower else "at most"
        limit += f" {figure(self.factor)}" + " times the reference bound" * (not self.lower)
        rules = [
            f"`{self.name}`{rounded} is tested for `{stated(self.settings.table('over'))}`.",
            f"It must be valid, and {limit}.",
        ]
        loose = f"A valid bound that is looser earns {counted(self.if_loose, 'mark')}."
        return rules + [loose] * bool(self.if_loose)

    def expression(self, text: str) -> str:
        """A bound is often written with its sign, as in `m >= 1/eps`."""
        return re.sub(rf"^{re.escape(self.name)} ?(>=|<=|[≥≤])", "", text).lstrip()

    @cached_property
    def instances(self) -> list[Grid]:
        """For each case of the formula's variables, what the bound is tried against."""
        against, variables = self.settings.table("against", {}), self.grid.variables
        return [Grid(variables, [case]).extended(against, self.context) for case in self.grid.cases]

    @cached_property
    def valid(self) -> Sequence[Term]:
        bound = Var(NAT if self.whole else REAL, self.name)
        return self.conditions("valid", {**self.instances[0].variables, self.name: bound})

    @cached_property
    def truth(self) -> list[Any]:
        key = "tight" if "tight" in self.settings else "solution"
        with self.settings.blaming(key):
            return list(map(self._rounded, self.table(self.term(key, self.grid.variables))))

    def _rounded(self, value: Any) -> Any:
        if not self.whole or isinstance(value, numbers.Infinity):
            return value
        return max(0, numbers.floor(value) if self.lower else numbers.ceil(value))

    def _test(self, index: int, value: Any) -> str:
        for case in self.instances[index].cases:
            for condition in self.valid:
                if objection := self.context.objection(condition, {**case, self.name: value}):
                    on = {name: x for name, x in case.items() if name not in self.grid.variables}
                    return f"{f'with {listed(on)}, ' * bool(on)}{objection}"
        return ""

    def _gives(self, index: int, value: Any) -> str:
        return f"at {listed(self.grid.cases[index])} it gives {self.name} = {shown(value)}"

    def _validate(self, values: Sequence[Any]) -> str:
        assert self.valid  # read first, so that the author's errors stay the author's
        doubt = ""
        for i, value in enumerate(values):
            if isinstance(value, numbers.Infinity):
                raise Wrong(f"{self._gives(i, value)}, which bounds nothing")
            try:
                with students_fault(f"{self._gives(i, value)}, and then: "):
                    objection = self._objection(i, value)
            except (Undecided, OutOfReach) as error:
                doubt = doubt or f"{self._gives(i, value)}, which could not be tested: {error}"
                continue
            if objection:
                raise Wrong(f"it is not valid: {self._gives(i, value)}, and {objection}")
        if doubt:
            raise Unsure(doubt)
        tried = sum(len(grid.cases) for grid in self.instances)
        return f"it is valid in the {counted(tried, 'case')} tried"

    def _slack(self, values: Sequence[Any]) -> str:
        for i, (value, truth) in enumerate(zip(values, self.truth, strict=True)):
            small, large = (value, truth) if self.lower else (truth, value)
            if numbers.compare(large, numbers.multiply(self.factor, small)) > 0:
                return (
                    f"it is not tight: {self._gives(i, value)}, and the reference bound is "
                    f"{shown(truth)}, more than a factor {figure(self.factor)} away"
                )
        return ""

    def check(self, answer: Answer) -> str:
        values = list(map(self._rounded, self.values(answer)))
        slack = self._slack(values)
        if slack and not self.if_loose:
            raise Wrong(slack)
        validity = self._validate(values)
        if slack:
            raise Wrong(f"{validity}, but {slack}", self.if_loose)
        return f"{validity}, and within a factor {figure(self.factor)} of the reference bound"

    def check_publicly(self, answer: Answer) -> str:
        if not self.public:
            return super().check_publicly(answer)
        return self._validate(list(map(self._rounded, self.values(answer))))

    def echoes(self) -> Iterator[Answer]:
        """The quantity that is to be bounded, offered as its own bound."""
        yield from super().echoes()
        sides = [side for c in self.valid if isinstance(c, Op) for side in c.args]
        for side in sides:
            if self.name not in side.free and side.sort.is_number and side.children:
                yield Answer(f"{self.name} = {render(side)}")
