"""The report's pictures. A curve is one side of a statement, evaluated exactly at each m."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from markupsafe import Markup

from shatterproof.checking.stored import stored_case
from shatterproof.core.terms import Term
from shatterproof.core.typeset import typeset
from shatterproof.display.figures import panels
from shatterproof.display.figures.charts import Chart, Series
from shatterproof.families.dimension import dimensions, labellings
from shatterproof.language.statements import Statement
from shatterproof.theorems import collection
from shatterproof.values.spelling import spell
from shatterproof.values.work import metered
from shatterproof.vocabulary import interpreter


@dataclass(frozen=True)
class Figure:
    title: str
    caption: str
    drawings: tuple[Markup, ...]
    chart: Chart | None = None  # for the legend and the table of values


@dataclass(frozen=True)
class _Sweep:
    """A statement with every variable fixed but m."""

    statement: Statement
    fixed: Mapping[str, str]
    ms: range

    def values(self, name: str, pick: Callable[[Term], Term] = lambda t: t) -> Series:
        """A part of a clause's conclusion, or the whole of it, at each m."""
        clause = next(c for c in self.statement.clauses if c.name == name)
        case, term = stored_case(clause, {**self.fixed, "m": "0"}), pick(clause.conclusion)
        with metered():
            at = interpreter().evaluate
            found = tuple(at(term, {**case.values, "m": m}, case.domain) for m in self.ms)
        return Series(typeset(term), found)

    def side(self, name: str, i: int) -> Series:
        return self.values(name, lambda conclusion: conclusion.children[i])

    def sides(self, name: str) -> tuple[Series, Series]:
        return self.side(name, 0), self.side(name, 1)

    def where(self, truths: Iterable[Any]) -> tuple[int, ...]:
        return tuple(m for m, true in zip(self.ms, truths, strict=True) if true)


def figures(statements: Iterable[Statement]) -> list[Figure]:
    """The figures that illustrate any of the statements."""
    lecture = {s.id: s for s in collection("lecture")}
    shown = {s.id for s in statements if lecture.get(s.id) is s}
    return [f for ids, draw in _GALLERY if shown & set(ids) for f in draw(*map(lecture.get, ids))]


def _charted(title: str, caption: str, chart: Chart) -> Figure:
    lines = " and ".join(series.label.text for series in chart.series)
    description = f"A chart of {lines}, for m from {chart.ms[0]} to {chart.ms[-1]}. {caption}"
    return Figure(title, caption, (chart.svg(description),), chart)


def _shattered(shape: panels.Shape, sets: str) -> tuple[str, Markup]:
    *_, found = dimensions(shape.family)
    points, hypotheses = found.shattering.points, found.shattering.hypotheses
    listed = ", ".join(spell(x if len(x) > 1 else x[0]) for x in points).replace("-", "−")
    words = f"{sets} give all {len(hypotheses)} labellings to the {found.vc} points {listed}."
    bound = "is" if found.decided else "is at least"
    assumed = "".join(f", assuming that {result}" for result in found.assumes)
    caption = f"{words} The VC dimension {bound} {found.vc}: {found.reason}{assumed}."
    return caption, panels.panels(shape, points, hypotheses, words)


def _shattering(_: Statement) -> Iterator[Figure]:
    caption, pair = _shattered(panels.INTERVALS, "Intervals")
    triple = [(1,), (2,), (3,)]
    found = labellings(panels.INTERVALS.family, triple)
    words = f"Three points get {len(found)} of their 8 labellings; what is missing is struck out."
    drawings = pair, panels.panels(panels.INTERVALS, triple, found, words)
    yield Figure("Shattering on the line", f"{caption} {words}", drawings)
    for shape, sets in ((panels.HALF_PLANES, "Half-planes"), (panels.RECTANGLES, "Rectangles")):
        caption, drawing = _shattered(shape, sets)
        yield Figure(f"Shattering in the plane: {sets.lower()}", caption, (drawing,))


def _growth(sauer: Statement) -> Iterator[Figure]:
    sweep = _Sweep(sauer, {"H": "rectangles(4)"}, range(11))
    series = growth, bound, power = *sweep.sides("binomial"), sweep.side("exponential", 1)
    d = max(sweep.where(sweep.values("exponential").values))
    caption = (
        f"H is the class of rectangles on a 4 × 4 grid. It has every labelling of some m points up "
        f"to m = {d}. At m = {sweep.ms[-1]} it has at most {growth.values[-1]} of the "
        f"{power.values[-1]:,}, and Sauer's bound allows {bound.values[-1]}."
    )
    yield _charted("Growth against Sauer's bound", caption, Chart(sweep.ms, series, True))


def _failure(title: str, setting: str, tail: _Sweep, delta: Series) -> Figure:
    truth, bound = tail.sides("tail")
    level = delta.values[0]
    true_from, bound_from = (
        max(tail.where(y > level for y in series.values)) + 1 for series in (truth, bound)
    )
    first = min(tail.where(y <= level for y in truth.values))
    earlier = f" (it first gets there at m = {first})" if first < true_from else ""
    caption = (
        f"{setting}, ε = {tail.fixed['eps']} and δ = {tail.fixed['delta']}. The true probability "
        f"of failure is at most δ from m = {true_from} to the end of the chart"
        f"{earlier}; the bound, from m = {bound_from}."
    )
    return _charted(title, caption, Chart(tail.ms, (truth, bound, delta), True))


def _thresholds(size: Statement) -> Iterator[Figure]:
    sweep = _Sweep(size, size.measured_at, range(1, 51))
    setting = (
        f"The worst consistent threshold, for D = {sweep.fixed['D']}, θ = {sweep.fixed['theta']}"
    )
    yield _failure("Learning a threshold", setting, sweep, sweep.side("size", 1))


def _histogram(union: Statement, size: Statement) -> Iterator[Figure]:
    sweep = _Sweep(union, {"D": "uniform(2)", "eps": "0.1", "delta": "0.01"}, range(1, 321))
    delta = replace(sweep, statement=size).side("", 1)
    yield _failure("Learning a distribution", "The histogram of a fair coin", sweep, delta)


def _lemma_10(printed: Statement, repaired: Statement) -> Iterator[Figure]:
    fixed, top = {"F": "Functions([[0, 0], [0, 1]])", "D": "[0.9, 0.1]"}, 0.0
    for title, statement, name in [
        ("Lemma 10 as printed", printed, ""),
        ("Lemma 10 repaired", repaired, repaired.clauses[0].name),
    ]:
        sweep = _Sweep(statement, fixed, range(1, 17))
        fails = sweep.where(not true for true in sweep.values(name).values)
        sides = sweep.sides(name)
        top = top or 1.15 * max(float(y) for side in sides for y in side.values)
        whole = {0: "holds at every m shown", len(sweep.ms): "fails at every m shown"}
        outcome = whole.get(len(fails), f"fails for m in {fails}")
        caption = (
            "F = {(0, 0), (0, 1)} and D = (0.9, 0.1), on two points. The solid line is claimed to "
            f"stay under the dashed one, and that {outcome}."
        )
        yield _charted(title, caption, Chart(sweep.ms, sides, top=top))


_GALLERY: tuple[tuple[tuple[str, ...], Callable[..., Iterator[Figure]]], ...] = (
    (("intervals-vc",), _shattering),
    (("sauer",), _growth),
    (("threshold-sample-size",), _thresholds),
    (("theorem-13-union", "theorem-13"), _histogram),
    (("lemma-10-as-printed", "lemma-10"), _lemma_10),
)
