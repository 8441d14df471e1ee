"""Values for a statement's variables, drawn so that they bear on each other.

Independent draws would rarely meet a premise such as `h in H`, `A <= B` or `len(S) == len(T)`.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from shatterproof.language.sorts import Variable
from shatterproof.strategies import class_shapes, number_shapes
from shatterproof.strategies.dice import Dice
from shatterproof.values.domain import Domain, labelled_domain
from shatterproof.values.numbers import exact
from shatterproof.values.structures import Class, Dist, Function, Functions, Sample

MAX_M = 60
MAX_SAMPLE = 12
MAX_FUNCTIONS = 4


class Drawer:
    """Draws values on one domain, with an eye on those it has drawn before."""

    def __init__(self, dice: Dice, domain: Domain, earlier: Iterable[Any] = ()) -> None:
        self.dice, self.domain, self.n = dice, domain, len(domain)
        self.earlier = list(earlier)

    def _relative(self, kind: type) -> Any:
        """Half of the time, an earlier value of this kind."""
        found = [value for value in self.earlier if isinstance(value, kind)]
        return self.dice.pick(found) if found and self.dice.one_in(2) else None

    def a_class(self) -> Class:
        if (H := self._relative(Class)) is not None:
            masks = set(H.masks)
            if self.dice.below(4) < 3:
                masks = class_shapes.varied(self.dice, self.n, masks)
            return Class.from_masks(self.domain, masks)
        return Class.from_masks(self.domain, class_shapes.masks(self.dice, self.n))

    def functions(self, *, signed: bool = False) -> Functions:
        dice, count = self.dice, self.dice.between(1, MAX_FUNCTIONS)
        if dice.one_in(4):
            rows: list[Any] = list(self.a_class().rows[: 8 * count])
        else:
            rows = [number_shapes.row(dice, self.n, signed=signed) for _ in range(count)]
        match dice.below(6):
            case 3:
                rows.append([0] * self.n)
            case 4 | 5:
                rows += [[-v if signed else 1 - v for v in row] for row in rows]
        return Functions(rows, self.domain)

    def function(self) -> Function:
        return Function(number_shapes.row(self.dice, self.n), self.domain)

    def distribution(self, *, labelled: bool = False) -> Dist:
        domain = labelled_domain(self.domain) if labelled else self.domain
        if (P := self._relative(Dist)) is not None and P.domain == domain:
            finer = self.dice.pick((1, 3, 10)) if P.total < 1000 else 1
            weights = [w * finer for w in P.weights]
            giver, taker = self.dice.below(len(weights)), self.dice.below(len(weights))
            moved = min(weights[giver], self.dice.pick((0, 1, 1, 2, 10, P.total)))
            weights[giver] -= moved
            weights[taker] += moved
            return Dist.from_weights(domain, weights)
        near = [q for q in self.earlier if isinstance(q, Fraction) and 0 < q < 1]
        return Dist.from_weights(domain, number_shapes.weights(self.dice, len(domain), near))

    def sample(self, *, labelled: bool = False, longest: int = MAX_SAMPLE) -> Sample:
        points = labelled_domain(self.domain) if labelled else self.domain
        S = self._relative(Sample)
        m = len(S) if S else 1 + number_shapes.natural(self.dice, longest - 1)
        return Sample.of(points, tuple(self.dice.pick(points.points) for _ in range(m)))

    def subset(self, *, member: bool = False) -> frozenset[Any]:
        classes = [H for H in self.earlier if isinstance(H, Class)]
        if classes and self.dice.below(4) < (3 if member else 1):
            return self.domain.subset(self.dice.pick(self.dice.pick(classes).masks))
        A = self.domain.subset(class_shapes.hypothesis(self.dice, self.n))
        B = self._relative(frozenset)
        return A if B is None else A & B if self.dice.one_in(2) else A | B

    def draw(self, range_: str) -> Any:
        value: Any
        match range_:
            case "Class":
                value = self.a_class()
            case "Functions" | "SignedFunctions":
                value = self.functions(signed=range_ == "SignedFunctions")
            case "Function":
                value = self.function()
            case "Dist" | "LabelledDist":
                value = self.distribution(labelled=range_ == "LabelledDist")
            case "Sample" | "LabelledSample":
                value = self.sample(labelled=range_ == "LabelledSample")
            case "Subset" | "Hypothesis":
                value = self.subset(member=range_ == "Hypothesis")
            case "Point":
                value = self.dice.pick(self.domain.points)
            case "Nat":
                value = self.n if self.dice.one_in(8) else number_shapes.natural(self.dice, MAX_M)
            case _:
                value = exact(getattr(number_shapes, range_.lower())(self.dice))
        self.earlier.append(value)
        return value


def draw_values(drawer: Drawer, variables: Sequence[Variable]) -> dict[str, Any]:
    """Reals first, so that masses can lie beside them; then classes, for their members."""
    order = sorted(variables, key=lambda v: (v.sort.kind != "Real", v.range != "Class"))
    values = {v.name: drawer.draw(v.range) for v in order}
    return {v.name: values[v.name] for v in variables}
