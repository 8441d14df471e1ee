"""Evidence that a VC dimension is infinite: a hypothesis for each labelling of n points.

The student gives the hypothesis's parameters, as formulas or by a program. They are tested on
every labelling for each n up to a limit, which is evidence and no proof.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import product
from math import isfinite
from typing import Any, ClassVar

from shatterproof.core.operator import describe
from shatterproof.core.terms import Term
from shatterproof.grading.answers import Answer
from shatterproof.grading.assignment_file import schema
from shatterproof.grading.evaluation.expressions import listed, reading, shown, students_fault
from shatterproof.grading.evaluation.ranges import members
from shatterproof.grading.isolation.plain import outward
from shatterproof.grading.isolation.sandbox import Raised, Sandbox
from shatterproof.grading.kinds.formula import FormulaQuestion
from shatterproof.grading.kinds.program import Programming
from shatterproof.grading.kinds.question import Part, Question
from shatterproof.grading.marks import Unreadable, Wrong, counted
from shatterproof.language.declarations import declare, scope_of
from shatterproof.language.parser import Scope
from shatterproof.sorts import Variable, join
from shatterproof.values.errors import InputError, Undefined
from shatterproof.values.numbers import exact
from shatterproof.values.spelling import Listing

_SHARED = ("point", "parameters", "member", "points", "labels", "up_to")
_SIZE, _POINTS, _LABELS = "n", "x", "y"
_PART = "evidence"


@dataclass(frozen=True)
class Labelling:
    points: Listing | None  # None if the student chooses them
    labels: Listing


class Shattering(Question):
    """What the two forms of evidence share."""

    TYPES: ClassVar[Mapping[str, schema.Validator]] = {
        "points": schema.TEXTS,
        "solution": schema.text_or(schema.table_of(schema.TEXT)),
    }

    def _declared(self, key: str, default: str | None = None) -> Sequence[Variable]:
        text = self.settings.text(key, default)
        with self.settings.naming_key(key):
            return declare(text if ":" in text else f"{text.replace(',', ': Real,')}: Real")

    @cached_property
    def point(self) -> Variable:
        point, *others = self._declared("point", _POINTS)
        if others:
            raise self.settings.error("point", 'give one name, as in "x: (Real, Real)"')
        return point

    @cached_property
    def parameters(self) -> Sequence[Variable]:
        found = self._declared("parameters")
        if any(v.name in (_SIZE, _POINTS, _LABELS, self.point.name) for v in found):
            raise self.settings.error("parameters", "n, x, y and the point's name are taken")
        return found

    @cached_property
    def chosen_points(self) -> Variable:
        (points,) = declare(f"{_POINTS}: List[{self.point.range}]")
        return points

    @cached_property
    def member(self) -> Term:
        scope = scope_of([self.point, *self.parameters])
        with self.settings.naming_key("member"):
            return self.context.condition(self.settings.text("member"), scope)

    @property
    def gives_points(self) -> bool:
        return "points" in self.settings

    @cached_property
    def signs(self) -> tuple[int, int]:
        """The label of a point outside the hypothesis, and of one inside."""
        texts = self.settings.texts("labels", ("0", "1"))
        if texts not in (["0", "1"], ["-1", "1"]):
            raise self.settings.error("labels", "give [0, 1] or [-1, 1]")
        return int(texts[0]), 1

    @property
    def up_to(self) -> int:
        return self.settings.whole("up_to", 6)

    @cached_property
    def labellings(self) -> list[Labelling]:
        """The smallest first."""
        found = []
        for n in range(1, self.up_to + 1):
            for points in self._point_lists(n) if self.gives_points else [None]:
                found += [Labelling(points, Listing(y)) for y in product(self.signs, repeat=n)]
        return found

    def _point_lists(self, n: int) -> Iterator[Listing]:
        scope = scope_of(declare(f"{_SIZE}: Nat"))
        for text in self.settings.texts("points", None):
            with self.settings.naming_key("points"):
                term = self.context.term(text, scope)
                points = members(self.context, term, {_SIZE: n}) if term.sort.member else ()
                if not len(points) == len(set(points)) == n:
                    raise InputError(f"give a list of n different points; at n = {n} it is not")
            yield Listing(points)

    @property
    def _test(self) -> str:
        names = ", ".join(v.name for v in self.parameters)
        lists = " and ".join(f"`x = {text}`" for text in self.settings.texts("points"))
        return (
            f"The hypothesis with the parameters `{names}` labels a point `{self.point.name}` with "
            f"1 if `{self.settings.text('member')}`, and else with {self.signs[0]}. It is tested "
            f"on every list `y` of `n` labels, for `n` from 1 to {self.up_to}"
            + (f", on the points {lists}." if lists else ".")
        )

    def judge(self, found: Sequence[Mapping[str, Any]]) -> str:
        """`found` has the student's values for each labelling in turn."""
        chosen: dict[int, Any] = {}
        for labelling, values in zip(self.labellings, found, strict=True):
            labels, points = labelling.labels, labelling.points or values[_POINTS]
            at = f"for x = {shown(points)} and y = {shown(labels)}"
            if len(points) != len(labels):
                raise Wrong(f"{at}, there is not one point for each label")
            if not labelling.points and chosen.setdefault(len(labels), points) != points:
                raise Wrong(f"{at}, the points are not those of the other labellings")
            parameters = {v.name: values[v.name] for v in self.parameters}
            for point, label in zip(points, labels, strict=True):
                with students_fault(f"{at}, the hypothesis has no value: "):
                    inside = self.context.value(self.member, {**parameters, self.point.name: point})
                if self.signs[bool(inside)] != label:
                    raise Wrong(
                        f"{at} it gives {listed(parameters)}, which labels {shown(point)} with "
                        f"{self.signs[bool(inside)]}, not {label}"
                    )
        tried = counted(len(self.labellings), "labelling")
        return f"it fits all {tried} of up to {counted(self.up_to, 'point')}; more were not tried"

    @property
    def asked(self) -> list[Variable]:
        return [*self.parameters] if self.gives_points else [self.chosen_points, *self.parameters]


class ShatteringFormula(Shattering):
    SHOWN = _SHARED
    PUBLIC = True
    ALLOW = (*FormulaQuestion.ALLOW, "pi", "len", "zip", "for")

    @property
    def names(self) -> Sequence[str]:
        return [v.name for v in self.asked]

    @cached_property
    def answer_scope(self) -> Scope:
        labels = "Nat" if self.signs[0] == 0 else "Int"
        return scope_of([*declare(f"{_SIZE}: Nat, {_LABELS}: List[{labels}]"), self.chosen_points])

    @property
    def rules(self) -> list[str]:
        own = "`x` is a list of `n` points of your choice, as a formula in `n`. "
        return [
            self._test,
            f"{'' if self.gives_points else own}Give each parameter as a formula in `n`, `x` and "
            "`y`. The labels are `y[0]` to `y[n - 1]`, or $y_1$ to $y_n$.",
        ]

    def _terms(self, answer: Answer) -> dict[str, Term]:
        terms = {}
        for v in self.asked:
            scope = {_SIZE: self.answer_scope[_SIZE]} if v.name == _POINTS else self.answer_scope
            term = terms[v.name] = self.read(answer, v.name, scope)
            if not (term.sort.is_number and v.sort.is_number) and join(term.sort, v.sort) != v.sort:
                raise Unreadable(f"{v.name} must be a {v.range}, but {describe(term)}")
        return terms

    def _check(self, answer: Answer) -> str:
        terms, found = self._terms(answer), []
        for labelling in self.labellings:
            labels = labelling.labels
            values = {_SIZE: len(labels), _LABELS: labels, _POINTS: labelling.points}
            for v in self.asked:
                try:
                    with reading():
                        values[v.name] = self.context.value(terms[v.name], values)
                except Undefined as error:  # most often y[n], by someone who counts from 1
                    raise Unreadable(
                        f"{v.name} has no value for y = {shown(labels)}: {error}"
                    ) from None
                if not v.range.contains(values[v.name]):
                    raise Wrong(f"for y = {shown(labels)}, {v.name} is no {v.range}")
            found.append(values)
        return self.judge(found)

    def parts(self, answer: Answer, sandbox: Sandbox) -> Iterator[Part]:
        assert self.member and self.labellings  # an error in these is not the student's
        yield Part(_PART, self.marks, self.given(answer, *self.names), lambda: self._check(answer))

    def public_parts(self, answer: Answer, sandbox: Sandbox) -> Iterator[Part]:
        def check() -> str:
            if self.public:
                return self._check(answer)
            return f"{', '.join(self._terms(answer))} can be read; the test is held back"

        yield Part(_PART, self.marks, self.given(answer, *self.names), check)

    def solution(self) -> Answer:
        if not isinstance(self.settings.entries.get("solution"), dict):
            if len(self.names) > 1:
                raise self.settings.error("solution", f"give a table of {', '.join(self.names)}")
            return Answer(f"{self.names[0]} = {self.settings.text('solution')}")
        table = self.settings.table("solution").only(self.names)
        return Answer("\n".join(f"{name} = {table.text(name)}" for name in self.names))


class ShatteringProgram(Shattering, Programming):
    SHOWN = (*_SHARED, *Programming.SHOWN)

    @property
    def arguments(self) -> list[str]:
        return [_POINTS, _LABELS] if self.gives_points else [_LABELS]

    @property
    def rules(self) -> list[str]:
        names = ", ".join(v.name for v in self.asked)
        own = " `x` is a list of points of your choice, which depends only on `len(y)`."
        return [
            self.where_to_write,
            self._test,
            f"It returns `{names}`. A float counts as the exact number that it holds."
            + ("" if self.gives_points else own),
            self.what_it_may_use,
        ]

    def _values(self, data: Any, call: str) -> dict[str, Any]:
        if isinstance(data, Raised):
            raise Wrong(f"{call} raised {data.message}")
        results = [data] if len(self.asked) == 1 else data
        try:
            pairs = zip(self.asked, results, strict=True)
            values = {v.name: _inward(result, v.sort) for v, result in pairs}
            if all(v.range.contains(values[v.name]) for v in self.asked):
                return values
        except (TypeError, ValueError):
            pass
        wanted = ", ".join(f"{v.name}: {v.range}" for v in self.asked)
        raise Wrong(f"{call} did not return {wanted}")

    def _check(self, answer: Answer, sandbox: Sandbox) -> str:
        inputs = [
            [outward(x, "", None) for x in (each.points, each.labels) if x]
            for each in self.labellings
        ]
        calls = [self.call(arguments) for arguments in inputs]
        run = self.run(self.checked_source(answer), inputs, sandbox)
        found = [self._values(data, call) for data, call in zip(run.results, calls, strict=False)]
        self.require_finished(run, calls.__getitem__, len(calls))
        return self.judge(found)

    def parts(self, answer: Answer, sandbox: Sandbox) -> Iterator[Part]:
        assert self.member and self.labellings  # an error in these is not the student's
        yield Part(_PART, self.marks, self.source(answer), lambda: self._check(answer, sandbox))


def _inward(data: Any, sort: Any) -> Any:
    """A program's result as a value of a sort that is made of numbers, lists and tuples."""
    if sort.is_number and isinstance(data, int | float | Fraction):
        if isinstance(data, float) and not isfinite(data):
            raise ValueError
        return exact(Fraction(data))
    if sort.kind == "List" and isinstance(data, list | tuple):
        return Listing(_inward(item, sort.parts[0]) for item in data)
    if sort.kind == "Tuple" and isinstance(data, list | tuple):
        return tuple(_inward(item, part) for item, part in zip(data, sort.parts, strict=True))
    raise TypeError
