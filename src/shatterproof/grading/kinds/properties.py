"""A program, tested against properties and answered with the smallest input on which it fails."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, cached_property
from itertools import islice
from typing import Any

from shatterproof.core.render import render
from shatterproof.core.terms import Call, Term, Var, walk
from shatterproof.engines import Case
from shatterproof.engines.shrinking import neighbours
from shatterproof.grading.answers import Answer
from shatterproof.grading.assignment_file.settings import Settings
from shatterproof.grading.evaluation import inputs
from shatterproof.grading.evaluation.feedback import CheckedCondition
from shatterproof.grading.evaluation.ranges import POINT, Grid
from shatterproof.grading.evaluation.variants import Variant
from shatterproof.grading.isolation.plain import FORMS, RETURNABLE, inward, outward
from shatterproof.grading.isolation.sandbox import Inputs, Raised, Run, Sandbox
from shatterproof.grading.kinds.program import Programming
from shatterproof.grading.kinds.question import Part
from shatterproof.grading.marks import Wrong, counted, shorten
from shatterproof.language.declarations import declare, scope_of
from shatterproof.sorts import RANGES, SOME_POINT, with_points
from shatterproof.values.errors import InputError, Undefined

RESULT = "result"
_MOST_REMEMBERED = 5000  # results that have been checked
# What a program that ignores its input returns.
_CONSTANTS: tuple[object, ...] = (0, 1, True, False, set(), [])
_SHRINKS, _NEIGHBOURS = 12, 60  # rounds of looking for a smaller input, and inputs in a round


@dataclass(frozen=True)
class Property:
    name: str
    says: str
    marks: Fraction
    checks: Sequence[Term]


@dataclass(frozen=True)
class Failure:
    case: Case
    reason: str


class PropertyTested(Programming):
    SHOWN = (
        *Programming.SHOWN, "for", "given", "over", "arguments", "returns", "points", "cases",
        "public_cases", "property",
    )  # fmt: skip

    def __init__(self, settings: Settings, variant: Variant) -> None:
        self.stated = settings.tables("property")
        if "marks" in settings or not self.stated:
            raise settings.error("property", "give each [[question.property]] its own marks")
        super().__init__(replace(settings, entries={**settings.entries, "marks": 0}), variant)
        self.settings = settings
        self.returns = settings.text("returns")
        if self.returns not in RETURNABLE:
            raise settings.error("returns", f"give one of {', '.join(RETURNABLE)}")
        with settings.naming_key("for"):
            self.variables = declare(settings.text("for", ""))
        if unfit := [v for v in self.variables if v.range.name not in FORMS]:
            raise settings.error("for", f"a program takes {', '.join(FORMS)}, and not {unfit[0]}")
        self.over = settings.table("over", {})
        self.ranges = {v.name: str(v.range) for v in self.variables}
        self._objections: dict[tuple[str, int, str], tuple[Case, str]] = {}

    @property
    def own_marks(self) -> Fraction:
        return sum((stated.amount("marks") for stated in self.stated), Fraction())

    @cached_property
    def arguments(self) -> list[str]:
        known = [*(v.name for v in self.variables), *self.over.entries]
        arguments = self.settings.texts("arguments", known)
        if not arguments or not set(arguments) <= set(known):
            raise self.settings.error(
                "arguments", "name some of the variables under `for` or `over`"
            )
        return arguments

    @property
    def rules(self) -> list[str]:
        forms = [f"`{x}` is {FORMS[self.ranges[x]]}." for x in self.arguments if x in self.ranges]
        return [
            self.where_to_write,
            *forms,
            f"It returns {FORMS[self.returns]}.",
            *(
                f"{p.text('says', p.text('name', RESULT))} ({counted(p.amount('marks'), 'mark')})"
                for p in self.stated
            ),
            self.what_it_may_use,
        ]

    # The inputs.

    @cached_property
    def premises(self) -> list[Term]:
        given = "given" in self.settings
        return self.conditions("given", scope_of(self.variables)) if given else []

    def _admitted(self, case: Case) -> bool:
        try:
            return all(v.range.contains(case.values[v.name]) for v in self.variables) and all(
                self.context.value(premise, case.values, case.domain) for premise in self.premises
            )
        except Undefined:
            return False

    def _grid(self, cases: Sequence[Case]) -> Grid:
        start = Grid(scope_of(self.variables), [case.values for case in cases])
        return (start if self.variables else POINT).extended(self.over, self.context)

    def _completed(self, cases: Sequence[Case]) -> list[Case]:
        """Extend each case with the values under `over`."""
        return self._ordered([Case(v, c.domain) for c in cases for v in self._grid([c]).cases])

    def _ordered(self, cases: Sequence[Case]) -> list[Case]:
        """Return the cases without repeats, smallest first."""
        return sorted({f"{case} {case.domain}": case for case in cases}.values(), key=self._size)

    def _size(self, case: Case) -> tuple[int, int]:
        return len(case.domain or ()), len(self._call(case))

    @cached_property
    def points(self) -> int:
        return self.settings.whole("points", 6)

    @cached_property
    def held_back(self) -> int:
        return self.settings.whole("cases", 100) if self.variables else 0

    def _sample(self, count: int, salt: int) -> list[Case]:
        with self.settings.naming_key("for"):
            drawn = inputs.drawn(self.variables, self.points, count, salt)
            return list(islice(filter(self._admitted, drawn), count))

    @cached_property
    def public_cases(self) -> list[Case]:
        sample = self._sample(self.settings.whole("public_cases", 10), 0)
        with self.settings.naming_key("for"):
            tiny = filter(self._admitted, inputs.tiny(self.variables, self.points))
            if found := self._completed([*tiny, *sample]):
                return found
        raise self.settings.error("given", "no input that was drawn meets this")

    @cached_property
    def cases(self) -> list[Case]:
        """Return the test inputs.

        The larger ones depend on the secret, so they cannot be foreseen.
        """
        hidden = self._completed(self._sample(self.held_back, self.variant.salt))
        return self._ordered([*self.public_cases, *hidden])

    def _plain(self, case: Case) -> list[Any]:
        return [
            outward(case.values[x], self.ranges.get(x, ""), case.domain) for x in self.arguments
        ]

    def _call(self, case: Case) -> str:
        return self.call(self._plain(case))

    # The properties.

    @cached_property
    def properties(self) -> list[Property]:
        sort = RANGES[self.returns].sort
        result = Var(sort if self.variables else with_points(sort, SOME_POINT), RESULT)
        scope = {**self._grid(self.public_cases[:1]).variables, RESULT: result}
        found = [
            Property(
                p.text("name", RESULT),
                p.text("says", ""),
                p.amount("marks"),
                self.conditions("check", scope, p) if "check" in p or self.public else [],
            )
            for p in self.stated
        ]
        if len({p.name for p in found}) < len(found):
            raise self.settings.error("property", "give each one a name of its own")
        return found

    def _objection(self, p: Property, case: Case, data: Any) -> str:
        try:
            values = {**case.values, RESULT: inward(data, self.returns, case.domain)}
            seen = (CheckedCondition(self.context, c, values, case.domain) for c in p.checks)
            failure = next(filter(None, (each.failure() for each in seen)), None)
            return failure.explained({*self.familiar, RESULT}) if failure else ""
        except (InputError, Undefined) as error:
            return str(error)

    def _failure(self, p: Property, cases: Sequence[Case], run: Run) -> Failure | None:
        if not p.checks:
            raise self.settings.error("property", "each one needs a check")
        for case, data in zip(cases, run.results, strict=False):
            if isinstance(data, Raised):
                return Failure(case, f"raised {data.message}")
            # Most programs return the same for an input. Keeping the case stops its id being
            # reused.
            key = (p.name, id(case), _repr(data))
            if key not in self._objections:
                if len(self._objections) == _MOST_REMEMBERED:
                    self._objections.clear()
                self._objections[key] = case, self._objection(p, case, data)
            if objection := self._objections[key][1]:
                return Failure(case, f"returned {shorten(_repr(data))}, but {objection}")
        return None

    def _run(self, source: str, cases: Sequence[Case], sandbox: Sandbox) -> Run:
        return self.run(source, Inputs(map(self._plain, cases)), sandbox)

    @cached_property
    def _all_inputs(self) -> Inputs:
        return Inputs(map(self._plain, self.cases))

    def _shrunk(self, p: Property, failure: Failure, source: str, sandbox: Sandbox) -> Failure:
        for _ in range(_SHRINKS if self.variables else 0):
            own = Case({x: failure.case.values[x] for x in self.ranges}, failure.case.domain)
            nearby = filter(self._admitted, neighbours(own, self.variables, fixed=False))
            cases = self._completed(list(islice(nearby, _NEIGHBOURS)))
            cases = [case for case in cases if self._size(case) < self._size(failure.case)]
            run = self._run(source, cases, sandbox) if cases else None
            if not run or run.stopped or not (found := self._failure(p, cases, run)):
                break
            failure = found
        return failure

    def _tested(self, answer: Answer, sandbox: Sandbox, *, is_public: bool) -> Iterator[Part]:
        source, cases = self.source(answer), self.public_cases if is_public else self.cases
        arguments = Inputs(map(self._plain, cases)) if is_public else self._all_inputs
        once = cache(lambda: self.run(self.checked_source(answer), arguments, sandbox))

        def check(p: Property) -> str:
            run = once()
            if failure := self._failure(p, cases, run):
                failure = self._shrunk(p, failure, source, sandbox)
                raise Wrong(f"{shorten(self._call(failure.case), 600)} {failure.reason}")
            self.require_finished(run, lambda i: self._call(cases[i]), len(cases))
            held_back = self.held_back if is_public else 0
            passed = f"{' and '.join(map(render, p.checks))} on {counted(len(cases), 'input')}"
            return f"{passed}; up to {held_back} more are held back" if held_back else passed

        for p in self.properties:
            yield Part(p.name, p.marks, source, lambda p=p: check(p))  # type: ignore[misc]

    def parts(self, answer: Answer, sandbox: Sandbox) -> Iterator[Part]:
        return self._tested(answer, sandbox, is_public=False)

    def public_parts(self, answer: Answer, sandbox: Sandbox) -> Iterator[Part]:
        if self.public:
            return self._tested(answer, sandbox, is_public=True)
        return super().public_parts(answer, sandbox)

    def redacted(self) -> dict[str, Any]:
        hidden = () if self.public else ("check",)
        return {
            "property": [
                {k: v for k, v in p.entries.items() if k not in hidden} for p in self.stated
            ]
        }

    @cached_property
    def _met_by_constants(self) -> dict[str, list[Property]]:
        """For each program that returns a constant, the properties that it has."""
        return {
            f"return {_repr(constant)}": [
                p
                for p in self.properties
                if not self._failure(p, self.cases, Run([constant] * len(self.cases), "", ()))
            ]
            for constant in _CONSTANTS
        }

    def faults(self) -> Iterator[str]:
        for program, met in self._met_by_constants.items():
            if len(met) == len(self.properties):
                yield f"the constant program `{program}` earns full marks"
                return

    def warnings(self) -> Iterator[str]:
        program, met = max(self._met_by_constants.items(), key=lambda entry: len(entry[1]))
        if met:
            names = ", ".join(p.name for p in met)
            yield f"the constant program `{program}` earns the marks for {names}"

    def echoes(self) -> Iterator[Answer]:
        terms = (t for p in self.properties for check in p.checks for t in walk(check))
        name = next((t.definition.name for t in terms if isinstance(t, Call)), "vc")
        yield Answer(program=f"from shatterproof import {name} as {self.function}\n")


def _repr(data: Any) -> str:
    """Like repr, but the order within a set is the same in every run."""
    if isinstance(data, set | frozenset) and data:
        return "{" + ", ".join(sorted(map(_repr, data))) + "}"
    if isinstance(data, list | tuple):
        inside = ", ".join(map(_repr, data))
        return (
            f"[{inside}]"
            if isinstance(data, list)
            else f"({inside}{',' if len(data) == 1 else ''})"
        )
    return repr(data)
