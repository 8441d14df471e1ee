"""The least worst-case loss of any randomised learner, with a certificate.

A learner shows that the value is at most its worst risk, and a prior that it is at least its Bayes
risk. No value is returned until `certifies` has found the two equal, so the solver is not trusted.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from operator import mul
from typing import TypeAlias

from shatterproof.fast import games
from shatterproof.fast.arithmetic import Vector, floor_times, quotient, reserve
from shatterproof.fast.incidence import members
from shatterproof.fast.version_spaces import ON, REDUCE, Disputed
from shatterproof.values.domain import Subset
from shatterproof.values.forms import Ratio
from shatterproof.values.structures import Class, Dist
from shatterproof.values.work import metered, spend

# For each version space, the probability of each output. Both are bitsets.
_Learner: TypeAlias = dict[int, dict[int, Ratio]]


@dataclass(frozen=True)
class Certificate:
    """A hardest prior and a best learner, whose risks both equal `value`.

    The learner looks up the set of targets that agree with its sample, and draws its output from
    the distribution that it finds there.
    """

    value: Ratio
    prior: Mapping[Subset, Ratio]
    learner: Mapping[frozenset[Subset], Mapping[Subset, Ratio]]


def minimax_error(T: Class, D: Dist, m: int) -> Ratio:
    """The least over learners of the largest mean error over the targets in T."""
    return _solved(T, D, m, None)[1]


def minimax_failure(T: Class, D: Dist, m: int, eps: Ratio) -> Ratio:
    """The least over learners of the largest Pr[error > eps] over the targets in T."""
    return _solved(T, D, m, eps)[1]


def minimax_certificate(T: Class, D: Dist, m: int, eps: Ratio | None = None) -> Certificate:
    """The certificate for the mean error, or for Pr[error > eps] if eps is given."""
    game, value, prior, learner = _solved(T, D, m, eps)
    targets = list(T)
    disputed = [T.domain.points[i] for i in game.points.positions]

    def labelling(g: int) -> Subset:
        return targets[0].difference(disputed).union(disputed[i] for i in members(g))

    return Certificate(
        value,
        {t: quotient(weight, sum(prior)) for t, weight in zip(targets, prior, strict=True)},
        {
            frozenset(targets[j] for j in members(space)): {labelling(g): q for g, q in mix.items()}
            for space, mix in learner.items()
        },
    )


@dataclass(frozen=True)
class Game:
    """The learning problem in whole numbers. A risk is a sum of ways × loss, over `scale`."""

    points: Disputed
    targets: list[int]
    spaces: dict[int, int]  # the ways of each version space
    loss: list[int]  # of erring on each set of points
    scale: int

    @classmethod
    def of(cls, T: Class, D: Dist, m: int, eps: Ratio | None) -> "Game":
        points = Disputed.of(T, D)
        loss, spaces = points.errors(), points.version_spaces(m)
        if eps is None:
            return cls(points, points.targets(), spaces, loss, D.total ** (m + 1))
        allowed = floor_times(eps, D.total)
        return cls(points, points.targets(), spaces, [int(e > allowed) for e in loss], D.total**m)


def certifies(game: Game, value: Ratio, prior: Sequence[int], learner: _Learner) -> bool:
    """Whether the learner's worst risk, and the least risk under the prior, both equal `value`."""
    if min(prior) < 0 or sum(prior) == 0:
        return False
    risks: list[Ratio] = [0] * len(game.targets)
    bayes = 0
    for space, ways in game.spaces.items():
        mix, inside = learner[space], [(j, game.targets[j]) for j in members(space)]
        if min(mix.values()) < 0 or sum(mix.values()) != 1:
            return False
        for j, t in inside:
            risks[j] += sum([q * (ways * game.loss[g ^ t]) for g, q in mix.items()])
        every_output = range(len(game.loss))
        bayes += ways * min(
            sum([prior[j] * game.loss[g ^ t] for j, t in inside]) for g in every_output
        )
    return max(risks) == value * game.scale == Fraction(bayes, sum(prior))


def _solved(
    T: Class, D: Dist, m: int, eps: Ratio | None
) -> tuple[Game, Ratio, list[int], _Learner]:
    with metered():
        game = Game.of(T, D, m, eps)
        pairs = sum(space.bit_count() for space in game.spaces)
        spend(30 + 8 * pairs + len(game.loss) * (pairs + 5 * len(game.spaces)) // 9, ON, REDUCE)
        solver = _Solver(game)
        # Where the targets are symmetric, as on a shattered set, the uniform prior is hardest.
        prior, learner = [1] * len(T), solver.evenly_bayes()
        if len(set(risks := solver.risks(learner))) > 1:
            prior, mixture = games.solve(len(T), solver.best_reply)
            risks = solver.risks(learner := solver.mixed(mixture))
        value = quotient(max(risks).numerator, max(risks).denominator * game.scale)
        if not certifies(game, value, prior, learner):
            raise AssertionError("the minimax solver's answer failed its check")
        return game, value, prior, learner


class _Solver:
    """Learners for a game. A deterministic one is a list of outputs, one for each version space."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.size = sum(game.points.output_count(s) * (4 + s.bit_count()) for s in game.spaces)
        spend(self.size // 6, ON, REDUCE)
        reserve(30 * self.size, ON, REDUCE)
        self.inside = [members(space) for space in game.spaces]
        self.options = [self._options(*pair) for pair in zip(game.spaces, self.inside, strict=True)]
        self.size = sum(
            len(o) * (4 + len(js)) + 30 for js, o in zip(self.inside, self.options, strict=True)
        )

    def _options(self, space: int, inside: list[int]) -> dict[Vector, int]:
        """Return the possible losses of a version space's targets, each with its output."""
        targets, loss = [self.game.targets[j] for j in inside], self.game.loss
        outputs = self.game.points.sensible_outputs(space, targets[0])
        return {tuple([loss[g ^ t] for t in targets]): g for g in outputs}

    def _bayes(self, prior: Sequence[int]) -> list[list[Vector]]:
        """For each version space, the options of least posterior loss."""
        spend(self.size * (600 + max(prior).bit_length()) // 8000, ON, REDUCE)
        found = []
        for inside, options in zip(self.inside, self.options, strict=True):
            weights = [prior[j] for j in inside]
            costs = [sum(map(mul, weights, losses)) for losses in options]
            least = min(costs)
            found.append([o for o, cost in zip(options, costs, strict=True) if cost == least])
        return found

    def evenly_bayes(self) -> _Learner:
        """The best learner for the uniform prior that breaks its ties by a fair draw."""
        best = self._bayes([1] * len(self.game.targets))
        return {
            space: dict.fromkeys((options[losses] for losses in ties), quotient(1, len(ties)))
            for space, options, ties in zip(self.game.spaces, self.options, best, strict=True)
        }

    def best_reply(self, prior: Sequence[int]) -> tuple[list[int], list[int]]:
        """A best deterministic learner for the prior, and its risk on each target."""
        outputs, risks = [], [0] * len(prior)
        for ways, inside, options, ties in zip(
            self.game.spaces.values(), self.inside, self.options, self._bayes(prior), strict=True
        ):
            # Prefer low losses on the targets that the prior ignores too.
            losses = min(ties, key=sum)
            outputs.append(options[losses])
            for j, loss in zip(inside, losses, strict=True):
                risks[j] += ways * loss
        return outputs, risks

    def mixed(self, mixture: list[tuple[Fraction, list[int]]]) -> _Learner:
        spend(2 * len(mixture) * len(self.inside), ON, REDUCE)
        learner: _Learner = {space: defaultdict(int) for space in self.game.spaces}
        for q, outputs in mixture:
            if q:
                for mix, g in zip(learner.values(), outputs, strict=True):
                    mix[g] += q
        return learner

    def risks(self, learner: _Learner) -> list[Fraction]:
        game = self.game
        # This pays for the same sums in `certifies` too, which takes them in fractions.
        spend(sum(3 * len(mix) * space.bit_count() for space, mix in learner.items()), ON, REDUCE)
        scale = lcm(*{q.denominator for mix in learner.values() for q in mix.values()})
        risks = [0] * len(game.targets)
        for (space, ways), inside in zip(game.spaces.items(), self.inside, strict=True):
            for g, q in learner[space].items():
                share = ways * floor_times(q, scale)
                for j in inside:
                    risks[j] += share * game.loss[g ^ game.targets[j]]
        return [Fraction(risk, scale) for risk in risks]
