"""A bound that must be valid, and within a stated factor of tight."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from typing import Any

from shatterproof.core.render import render
from shatterproof.core.terms import App, Term, Var
from shatterproof.grading.answers import Answer
from shatterproof.grading.assignment_file.settings import Settings
from shatterproof.grading.evaluation.bound_search import Outcome, Requirement
from shatterproof.grading.evaluation.expressions import Values, listed, shown, students_fault
from shatterproof.grading.evaluation.feedback import CheckedCondition, as_written, is_familiar
from shatterproof.grading.evaluation.near_misses import NearMiss, beyond, near_misses
from shatterproof.grading.evaluation.ranges import Grid, stated
from shatterproof.grading.evaluation.variants import Variant
from shatterproof.grading.kinds.formula import FormulaQuestion
from shatterproof.grading.marks import Unsure, Wrong, counted, figure, shorten
from shatterproof.language.declarations import declare, scope_of
from shatterproof.language.parser import Scope
from shatterproof.operators.build import operation
from shatterproof.sorts import NAT, RANGES, REAL, Variable
from shatterproof.values import numbers
from shatterproof.values.errors import OutOfReach, ShatterproofError, Undecided


class Bound(FormulaQuestion):
    SHOWN = ("name", "over", "for", "given", "factor", "whole", "lower", "marks_if_loose")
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
        self._searched = lru_cache(maxsize=1024)(self._search)
        if "given" in settings and "for" not in settings:
            raise settings.error("given", "it restricts the variables of `for`, which is missing")

    @property
    def rules(self) -> list[str]:
        factor = figure(self.factor)
        if self.lower:
            way, limit = "down", f"at least the reference bound divided by {factor}"
        else:
            way, limit = "up", f"at most {factor} times the reference bound"
        rounded = f", rounded {way}," if self.whole else ""
        rules = [
            f"`{self.name}`{rounded} is tested for `{stated(self.settings.table('over'))}`.",
            f"It must be valid, and {limit}.",
        ]
        if "for" in self.settings:
            given = " and ".join(self.settings.texts("given"))
            rules.append(
                f"It must also be valid for all `{self.settings.text('for')}`"
                f"{f' with `{given}`' if given else ''}. A search tests that at large sizes too."
            )
        if self.if_loose:
            rules.append(f"A valid bound that is looser earns {counted(self.if_loose, 'mark')}.")
        return rules

    def expression(self, text: str) -> str:
        """A bound is often written with its sign, as in `m >= 1/eps`."""
        sign = r">=|<=|[≥≤⩾⩽]|\\[gl]eq?(?:slant)?(?![a-z])"
        return re.sub(rf"^(?:{re.escape(self.name)})? ?(?:{sign})", "", text).lstrip()

    @cached_property
    def instances(self) -> list[Grid]:
        """For each case of the formula's variables, what the bound is tried against."""
        return list(map(self._instances_at, self.grid.cases))

    def _instances_at(self, case: Values) -> Grid:
        against = self.settings.table("against", {})
        return Grid(self.grid.variables, [case]).extended(against, self.context)

    @cached_property
    def valid(self) -> Sequence[Term]:
        return self._valid_among({**scope_of(self.variables), **self.instances[0].variables})

    def _valid_among(self, scope: Scope) -> Sequence[Term]:
        bound = Var(NAT if self.whole else REAL, self.name)
        return self.conditions("valid", {**scope, self.name: bound})

    @cached_property
    def variables(self) -> Sequence[Variable]:
        """Return the variables under `for`. Without them, only the stated ranges are tested."""
        if "for" not in self.settings:
            return ()
        with self.settings.naming_key("for"):
            declared = declare(self.settings.text("for"))
        names = [v.name for v in declared]
        if missing := [name for name in self.grid.variables if name not in names]:
            raise self.settings.error("for", f"declare {missing[0]} too, since it is under `over`")
        if self.name in names:
            raise self.settings.error("for", f"{self.name} is the answer, so leave it out")
        return declared

    @cached_property
    def _has_instances(self) -> bool:
        """Whether `over` and `against` give a value to every name in `valid`."""
        searched_only = {v.name for v in self.variables}.difference(self.instances[0].variables)
        return all(searched_only.isdisjoint(condition.free) for condition in self.valid)

    @cached_property
    def _requirement(self) -> Requirement:
        scope = scope_of(self.variables)
        premises = self.conditions("given", scope) if "given" in self.settings else ()
        return Requirement(self.name, self.variables, premises, self._valid_among(scope))

    @cached_property
    def _solution_formula(self) -> Term:
        return self.term("solution", scope_of(self.variables))

    @cached_property
    def _solution_term(self) -> Term:
        with self.settings.naming_key("solution"):
            return self._rounded_term(self._solution_formula)

    @cached_property
    def _solution_values(self) -> list[Any]:
        return self._values_under("solution")

    def _rounded_term(self, term: Term) -> Term:
        rounding = "floor" if self.lower else "ceil"
        return self.context.term(f"max(0, {rounding}(x))", {"x": term}) if self.whole else term

    @cached_property
    def _solution_searched(self) -> Outcome:
        return self._requirement.search(self._solution_term)

    def _search(self, formula: Term) -> Outcome:
        return self._requirement.search(formula, self._solution_term)

    def _formula(self, answer: Answer) -> Term:
        scope = scope_of([v for v in self.variables if v.name in self.grid.variables])
        return self.read(answer, self.name, scope)

    @cached_property
    def _weaker_bounds_searched(self) -> Outcome:
        """One search of the solution and of all the bounds that are weaker than it.

        A weaker bound need not be valid, because a failure probability can rise with m.
        """
        margin = Variable(self.name, RANGES["Nat" if self.whole else "Real"])
        weaker = f"x {'-' if self.lower else '+'} abs(margin)"
        scope = {"x": self._solution_term, "margin": Var(margin.sort, margin.name)}
        formula = self.context.term(f"max(0, {weaker})" if self.whole else weaker, scope)
        return self._requirement.search_with(formula, margin)

    def _follows_from_the_solution(self, answer: Answer, values: Sequence[Any]) -> bool:
        """Whether the answer is proved to be weaker than the solution, and all such bounds hold.

        Most right answers are, and then they need no search of their own.
        """
        if not self.variables:
            return False
        stronger = 1 if self.lower else -1
        with suppress(Undecided):
            if stronger not in map(numbers.compare, values, self._solution_values):
                sides = self._formula(answer), self._solution_formula
                claim = operation("<=" if self.lower else ">=", *sides)
                return self._requirement.proves(claim) and self._weaker_bounds_searched.is_clean
        return False

    def _validate_at_scale(self, answer: Answer) -> int:
        """The number of cases in which the search found the answer valid."""
        if not self.variables:
            return 0
        formula = self._rounded_term(self._formula(answer))
        outcome = self._searched(formula)
        if case := outcome.failure:
            value = self.context.value(formula, case.values, case.domain)
            raise Wrong(
                f"it is not valid: at {shorten(str(case), 300)} it gives {self.name} = "
                f"{shown(value)}, which is too {'large' if self.lower else 'small'}"
            )
        if (trend := outcome.warning) and not self._solution_searched.warning:
            raise Unsure(
                f"no case refutes it, but it probably fails for larger {trend.along}: its slack "
                f"was still shrinking at {shorten(trend.edge, 300)}"
            )
        if not (outcome.cases or self._has_instances):
            raise Unsure("the search could not evaluate it in any case")
        return outcome.cases

    @cached_property
    def truth(self) -> list[Any]:
        return self._values_under("tight") if "tight" in self.settings else self._solution_values

    def _values_under(self, key: str) -> list[Any]:
        with self.settings.naming_key(key):
            return list(map(self._rounded, self.table(self.term(key, self.grid.variables))))

    def _rounded(self, value: Any) -> Any:
        if not self.whole or isinstance(value, numbers.Infinity):
            return value
        return max(0, numbers.floor(value) if self.lower else numbers.ceil(value))

    def _test(self, index: int, value: Any) -> str:
        return self._objection_among(self.instances[index], value)

    def _objection_among(self, instances: Grid, value: Any) -> str:
        """Why a value is no bound for one of the instances; empty if it is one for all."""
        for case in instances.cases:
            for condition in self.valid:
                seen = CheckedCondition(self.context, condition, {**case, self.name: value})
                if failure := seen.failure():
                    return self._described(failure)
        return ""

    def _described(self, failure: CheckedCondition) -> str:
        """Describe a failure, without the author's names unless the sheet has them too."""
        on = {x: value for x, value in failure.values.items() if x in failure.condition.free}
        on = {x: value for x, value in on.items() if x not in (*self.grid.variables, self.name)}
        if not on:
            return failure.explained(self.familiar)
        if is_familiar(failure.condition, self.familiar):
            return f"with {listed(on)}, {failure.quoted()}"
        instance = " and ".join(map(shown, on.values()))
        return f"{failure.explained(self.familiar)}. The instance is {instance}"

    def _gives(self, index: int, value: Any) -> str:
        case = ", ".join(f"{x} = {as_written(at)}" for x, at in self.grid.cases[index].items())
        return f"at {case} it gives {self.name} = {shown(value)}"

    def _validate(self, values: Sequence[Any]) -> int:
        """The number of stated cases in which the values were found valid."""
        assert self.valid  # read first, so that an error in it is not blamed on the student
        doubt = ""
        for i, value in enumerate(values):
            if isinstance(value, numbers.Infinity):
                raise Wrong(f"{self._gives(i, value)}, which bounds nothing")
            if not self._has_instances:
                continue
            try:
                with students_fault(f"{self._gives(i, value)}, and then: "):
                    objection = self._objection(i, value)
            except (Undecided, OutOfReach) as error:
                doubt = doubt or f"{self._gives(i, value)}, which could not be tested: {error}"
                continue
            if objection:
                raise Wrong(f"it is not valid: {self._gives(i, value)}, and then {objection}")
        if doubt:
            raise Unsure(doubt)
        return sum(len(grid.cases) for grid in self.instances) if self._has_instances else 0

    def _slack(self, values: Sequence[Any]) -> str:
        for i, (value, truth) in enumerate(zip(values, self.truth, strict=True)):
            small, large = (value, truth) if self.lower else (truth, value)
            if numbers.compare(large, numbers.multiply(self.factor, small)) > 0:
                return (
                    f"it is not tight: {self._gives(i, value)}, and the reference bound is "
                    f"{shown(truth)}, more than a factor {figure(self.factor)} away"
                )
        return ""

    def _why_valid(self, answer: Answer, values: Sequence[Any]) -> str:
        """Say why the answer is valid. Raise Wrong if it is not, or Unsure if that is unknown."""
        stated, doubt = 0, None
        try:
            stated = self._validate(values)
        except Unsure as unsure:  # such as a value of m that is too large to test exactly
            doubt = unsure
        if self._follows_from_the_solution(answer, values):
            cases = counted(stated + self._weaker_bounds_searched.cases, "case")
            side, size = ("above", "small") if self.lower else ("below", "large")
            return (
                f"it is proved never to be {side} the solution, and no bound that {size} failed "
                f"in the {cases} tried"
            )
        if doubt:
            raise doubt
        return _validity(stated + self._validate_at_scale(answer))

    def check(self, answer: Answer) -> str:
        values = list(map(self._rounded, self.values(answer)))
        slack = self._slack(values)
        if slack and not self.if_loose:
            raise Wrong(slack)
        validity = self._why_valid(answer, values)
        if slack:
            raise Wrong(f"{validity}, but {slack}", self.if_loose)
        return f"{validity}. It is within a factor {figure(self.factor)} of the reference bound"

    def check_publicly(self, answer: Answer) -> str:
        if not (self.public and self._has_instances):
            return super().check_publicly(answer)
        return _validity(self._validate(list(map(self._rounded, self.values(answer)))))

    def _false_beyond_the_ranges(self, miss: NearMiss) -> Values | None:
        """A case at which the solution is valid and the near miss is not."""
        formulas = [self.settings.text("solution"), miss.formula]
        terms = [self.context.term(formula, self.grid.variables) for formula in formulas]
        for upwards in (True, False):
            # Past the first case that has no value or costs too much, the others will too.
            with suppress(ShatterproofError):
                for case in beyond(self.grid, miss.variable, upwards=upwards):
                    right, wrong = (self._rounded(self.context.value(t, case)) for t in terms)
                    if numbers.compare(wrong, right) != (1 if self.lower else -1):
                        continue
                    instances = self._instances_at(case)
                    fails = partial(self._objection_among, instances)
                    if fails(wrong) and not fails(right):
                        return case
        return None

    @cached_property
    def _accepted_near_misses(self) -> list[tuple[NearMiss, str]]:
        """For each variable, a false bound that earns full marks, with what to do about it."""
        found: dict[str, tuple[NearMiss, str]] = {}
        # A question that is searched needs no advice on its ranges.
        misses = () if self.variables else near_misses(self.settings.text("solution"), self.grid)
        for miss in sorted(misses, key=lambda miss: not miss.is_dropped):
            if miss.variable in found:
                continue
            with suppress(Wrong, Unsure, ShatterproofError):
                self.check(Answer(f"{self.name} = {miss.formula}"))
                if case := self._false_beyond_the_ranges(miss):
                    found[miss.variable] = (
                        miss,
                        (
                            f"`{miss.formula}` earns full marks, and is false at {listed(case)}; "
                            f"widen the range of {miss.variable} or lower the factor, "
                            "or declare the variables under `for` to have them searched"
                        ),
                    )
        return list(found.values())

    def faults(self) -> Iterator[str]:
        if self.variables and (case := self._solution_searched.failure):
            yield f"the solution is not valid at {case}; correct it, or exclude that with `given`"
        elif self.variables and not self._solution_searched.cases:
            yield "the search met no case of `for` and `given` in which `valid` has a value"
        yield from (advice for miss, advice in self._accepted_near_misses if miss.is_dropped)

    def warnings(self) -> Iterator[str]:
        return (advice for miss, advice in self._accepted_near_misses if not miss.is_dropped)

    def echoes(self) -> Iterator[Answer]:
        """Also yield the quantity that is to be bounded, as if it were its own bound."""
        yield from super().echoes()
        sides = [side for c in self.valid if isinstance(c, App) for side in c.args]
        for side in sides:
            if self.name not in side.free and side.sort.is_number and side.children:
                yield Answer(f"{self.name} = {render(side)}")


def _validity(cases: int) -> str:
    return f"it is valid in the {counted(cases, 'case')} tried"
