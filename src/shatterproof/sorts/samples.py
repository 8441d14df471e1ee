"""Samples: sequences of points, with repeats."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

from shatterproof.shapes import extremes
from shatterproof.shapes import numbers as shapes
from shatterproof.shapes.dice import DrawContext
from shatterproof.shapes.extremes import Shape, Size
from shatterproof.sorts.base import Sort
from shatterproof.sorts.points import POINT
from shatterproof.sorts.structures import StructureLiteral, Structures, StructureSort, around
from shatterproof.sorts.tuples import LABELLED
from shatterproof.values.domain import Domain
from shatterproof.values.structures import Sample
from shatterproof.values.work import spend

LONGEST_DRAWN = 12


class SampleLiteral(StructureLiteral):
    value_type = Sample
    example = "Sample([1, 3, 3], 4), on 4 points"

    def takes(self, content: Sort) -> bool:
        return content.is_sequence

    def convert(self, content: Any, nearby: Domain | None = None) -> Any:
        return self.build(content, around(frozenset(content), nearby))


class SampleSort(StructureSort):
    KIND = "Sample"
    is_sequence = True
    literal = SampleLiteral()

    @property
    def member(self) -> Sort:
        return self.parts[0]

    def record(self, value: Any, domain: Domain | None) -> Any:
        return [value.domain.position(x) for x in value]


@dataclass(frozen=True)
class NonEmptySamples(Structures):
    longest_drawn: int = LONGEST_DRAWN

    @property
    def least_size(self) -> int:
        return 1

    def contains(self, value: Sample, domain: Domain | None = None) -> bool:
        return len(value) > 0 and super().contains(value, domain)

    def condition(self, v: str) -> str:
        return f"{super().condition(v)} and len({v}) >= 1"

    def values(self, domain: Domain, level: int) -> list[Any]:
        home = self.home(domain)
        spend(2 * len(home) ** level)
        rows = (S for m in range(1, level + 1) for S in product(home.points, repeat=m))
        return [Sample.of(home, S) for S in rows]

    def bound(self, v: str, level: int | None) -> str:
        return f"len({v}) <= {level}"

    def draw(self, context: DrawContext) -> Sample:
        home, S = self.home(context.domain), context.earlier_value(Sample)
        m = len(S) if S else 1 + shapes.natural(context.dice, self.longest_drawn - 1)
        return Sample.of(home, tuple(context.dice.pick(home.points) for _ in range(m)))

    has_length = True

    @property
    def extremes(self) -> Sequence[Shape]:
        def built(stride: int, size: Size) -> Sample:
            home = self.home(size.domain)
            draws = extremes.row(
                lambda i, m: home.points[(i - 1) * stride % len(home)], size.length
            )
            return Sample.of(home, tuple(draws))

        # With labels, every second point of the domain is a point with the label 0.
        return [
            partial(built, k) for k in ((2, 1, 0) if self.sort.parts == (LABELLED,) else (1, 0))
        ]

    def simpler(self, value: Sample) -> Iterator[Sample]:
        draws = value.draws
        return (Sample(draws[:i] + draws[i + 1 :], value.domain) for i in range(len(draws)))

    def without(self, value: Sample, gone: int, domain: Domain) -> Sample:
        names, smaller = self.renumbering(gone, domain)
        return Sample([names[x] for x in value if x in names], smaller)


SAMPLES = NonEmptySamples("Sample", SampleSort.of(POINT), "sample", "S")
RANGES = (SAMPLES, NonEmptySamples("LabelledSample", SampleSort.of(LABELLED), "labelled sample"))
