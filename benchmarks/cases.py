"""What is measured, against which baseline, and the ratio to reach."""

import json
import resource
import sys
import sysconfig
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from math import comb
from pathlib import Path
from random import Random

import baselines
import limit
from bitsets import bitset_vc
from inputs import intervals, random_class, rectangles, social_graph
from timing import Figure, best_time, compare, output_of, peak_megabytes

from shatterproof import files
from shatterproof.core.terms import constant
from shatterproof.fast.census import census
from shatterproof.fast.expectations import mean_rep
from shatterproof.fast.histogram import histogram_failure
from shatterproof.fast.learning import consistent_failure
from shatterproof.fast.rademacher import rademacher
from shatterproof.fast.shattering import growth, vc
from shatterproof.language.parser import parse
from shatterproof.values.domain import numbered
from shatterproof.values.structures import Class, Dist, Functions, Sample
from shatterproof.vocabulary import NAMESPACE, interpreter

EPS = Fraction(1, 10)
SAUER = "growth(H, m) <= sum(binom(m, i) for i in range(vc(H) + 1))"
COMMAND = str(Path(sysconfig.get_path("scripts"), "shatterproof"))


@dataclass(frozen=True)
class Case:
    work: str
    measure: Callable[[], Figure]
    baseline: str = ""
    target: float | None = None  # the least ratio of the baseline's time to ours


def uniform(n: int) -> Dist:
    return Dist.from_weights(numbered(n), [1] * n)


def dimension(make: Callable[[], Class], baseline: str = "") -> Figure:
    H = make()
    if baseline == "plain C":
        return compare(lambda: vc(H), limit.compiled_vc(H))
    methods = {"textbook": baselines.textbook_vc, "bitset search": bitset_vc}
    return compare(lambda: vc(H), partial(methods[baseline], H.content) if baseline else None)


def complexity(m: int, size: int, baseline: Callable[[baselines.Rows], Fraction] | None) -> Figure:
    F, S = Functions(H := random_class(m, size)), Sample(range(1, m + 1))
    rows = [[int(v) for v in row] for row in H.rows]
    return compare(lambda: rademacher(F, S), partial(baseline, rows) if baseline else None)


def typed(text: str, D: Dist, with_baseline: bool = False) -> Figure:
    """An expression as a user would type it. The baseline is the interpreter without shortcuts."""
    term = parse(text, NAMESPACE, {"D": constant(D)})
    plain = partial(interpreter(fast=False).evaluate, term) if with_baseline else None
    return compare(lambda: interpreter().evaluate(term), plain)


def recurrence() -> Fraction:
    return baselines.recurrence_failure([1] * 10, 294, EPS)


def sauer_by_census() -> int:
    """Check Sauer's lemma on all classes on 5 points, and say how many they are."""
    for H, _ in census(5):
        assert all(growth(H, m) <= sum(comb(m, i) for i in range(vc(H) + 1)) for m in range(6))
    return sum(count for _, count in census(5))


def sauer_by_command() -> int:
    options = "--engine", "enumeration", "--points", "5", "--range", "m=0..5", "--json"
    report = json.loads(output_of(COMMAND, "falsify", SAUER, *options))
    assert report["verdict"] == "exhausted", report
    return 2**32 - 1  # the smaller domains that it also covers are not counted


def enumeration(check: Callable[[], int]) -> Figure:
    """The loop's time is that of 20,000 random classes, scaled up to as many as we cover."""
    covered, seconds = best_time(check)
    megabytes = max(peak_megabytes(), peak_megabytes(resource.RUSAGE_CHILDREN))
    tables = Random(0).sample(range(1, 2**32), 20_000)
    loop = best_time(lambda: baselines.loop_sauer(tables, 5))[1] / len(tables)
    return Figure(
        f"{covered / seconds:.2g}/s; loop {1 / loop:,.0f}/s", seconds, megabytes, loop * covered
    )


def start_up(*arguments: str) -> Figure:
    seconds = best_time(lambda: output_of(COMMAND, *arguments))[1]
    baseline = best_time(lambda: output_of(sys.executable, "-c", "import numpy"))[1]
    return Figure("", seconds, None, baseline)


def vc_case(
    name: str, make: Callable[[], Class], baseline: str = "", target: float | None = None
) -> Case:
    return Case(f"VC, {name}", partial(dimension, make, baseline), baseline, target)


def targets() -> Iterator[Case]:
    yield vc_case("random 20 × 500", lambda: random_class(20, 500), "textbook", 300)
    yield vc_case("random 30 × 1,000", lambda: random_class(30, 1000), "bitset search", 3)
    for n, size in (20, 500), (20, 10_000), (24, 700), (30, 1000), (40, 2000):
        dense = partial(random_class, n, size)
        yield vc_case(f"random {n} × {size:,}", dense, "plain C" if limit.COMPILER else "", 1 / 5)
    yield vc_case("intervals 60 × 1,831", lambda: intervals(60), "bitset search", 1)
    yield vc_case("intervals 200 × 20,101", lambda: intervals(200), "bitset search", 1)
    yield vc_case("two intervals 30 × 31,931", lambda: intervals(30, 2), "bitset search", 1)
    yield vc_case("rectangles 64 × 1,297", lambda: rectangles(8), "bitset search", 1)
    yield vc_case("graph, 5,000 vertices", lambda: social_graph(5000), "bitset search", 1)
    textbook, product = baselines.textbook_rademacher, baselines.sign_matrix_rademacher
    yield Case("Rademacher, 16 × 50", lambda: complexity(16, 50, textbook), "textbook", 300)
    yield Case("Rademacher, 26 × 200", lambda: complexity(26, 200, product), "sign matrix", 15)
    failure = partial(histogram_failure, uniform(10), 294, EPS)
    yield Case(
        "Histogram, n = 10, m = 294", lambda: compare(failure, recurrence), "recurrence", 500
    )
    for sign in ">=", "<=":
        tail = f"Pr(tv(histogram(S), D) {sign} 0.1 for S in samples(D, 294))"
        yield Case(f"Histogram, typed with {sign}", partial(typed, tail, uniform(10)))
    dice = "Pr(sum(x for x in S) >= 4*{0} for S in samples(D, {0}))"
    yield Case(
        "Sum of 20 dice", lambda: typed(dice.format(20), uniform(6), True), "plain loop", 100
    )
    yield Case("Sum of 1,000 dice", partial(typed, dice.format(1000), uniform(6)))
    yield Case("Sauer, 5 points, census", lambda: enumeration(sauer_by_census), "Python loop", 300)
    yield Case(
        "Sauer, 5 points, falsify", lambda: enumeration(sauer_by_command), "Python loop", 300
    )
    yield Case("shatterproof --help", lambda: start_up("--help"), "import numpy", 1 / 3)
    yield Case("shatterproof eval 1+1", lambda: start_up("eval", "1+1"), "import numpy", 1 / 3)


def slow_targets() -> Iterator[Case]:
    yield vc_case("random 40 × 2,000", lambda: random_class(40, 2000), "bitset search", 3)


def named(paths: Sequence[str]) -> Iterator[Case]:
    def read(path: Path) -> Class:
        H = files.read(path, "class").value
        assert isinstance(H, Class)
        return H

    for path in map(Path, paths):
        yield vc_case(path.name, partial(read, path), "bitset search", 1)


def scaling() -> Iterator[Case]:
    """Each kind of work at a usual size, and with one size ten times as large."""
    for n, size in (20, 500), (20, 5000), (200, 500):
        yield vc_case(f"random {n} × {size:,}", partial(random_class, n, size))
    for n in 20, 200:
        yield vc_case(f"intervals on {n} points", partial(intervals, n))
    for n in 5000, 50_000:
        yield vc_case(f"graph, {n:,} vertices", partial(social_graph, n))
    for m, size in (20, 100), (20, 1000), (200, 100):
        yield Case(f"Rademacher, {m} × {size:,}", partial(complexity, m, size, None))
    for n, m in (10, 294), (10, 2940), (100, 294):
        work = partial(histogram_failure, uniform(n), m, EPS)
        yield Case(f"Histogram, n = {n}, m = {m:,}", partial(compare, work))
    H, D = random_class(10, 1000), Dist.from_weights(numbered(10), range(1, 11))
    for m in 300, 3000:
        work = partial(consistent_failure, H, frozenset(), D, m, EPS)
        yield Case(f"Consistent, 10 × 1,000, m = {m:,}", partial(compare, work))
    F, D = Functions(random_class(5, 12)), Dist.from_weights(numbered(5), range(1, 6))
    for m in 15, 150:
        yield Case(f"E[Rep], 5 × 12, m = {m}", partial(compare, partial(mean_rep, D, F, m)))
