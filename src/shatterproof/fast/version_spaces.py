"""What a learner can know after m labelled draws: the set of targets that agree with them.

A sample is equally likely under all the targets that agree with it, so the best answer to it
depends only on that set, its version space. A version space is a bitset over `T.masks`.
"""

from collections import defaultdict
from dataclasses import dataclass
from math import comb

from shatterproof.fast import incidence
from shatterproof.fast.arithmetic import product_steps, require_draws, reserve, sample_bits
from shatterproof.fast.misses import subset_weights
from shatterproof.values.structures import Class, Dist
from shatterproof.values.work import spend

ON, REDUCE = "a sum over all labelled samples", "the number of points or of targets"


@dataclass(frozen=True)
class Disputed:
    """The points of positive mass on which the targets differ. A learner can err only there."""

    positions: list[int]
    columns: list[int]  # the targets that hold each
    weights: list[int]
    total: int  # the weight of all points
    size: int  # the number of targets

    @classmethod
    def of(cls, T: Class, D: Dist) -> "Disputed":
        columns, everyone = incidence.columns(T), (1 << len(T)) - 1
        kept = [i for i, w in enumerate(D.weights) if w and 0 != columns[i] != everyone]
        return cls(kept, [columns[i] for i in kept], [D.weights[i] for i in kept], D.total, len(T))

    def targets(self) -> list[int]:
        """Each target as a mask over these points."""
        return incidence.transposed(self.columns, self.size)

    def errors(self) -> list[int]:
        """The weight of each set of these points: the error of erring on just those."""
        reserve(40 * 2 ** len(self.weights), ON, REDUCE)
        spend(2 + 2 ** len(self.weights) // 20, ON, REDUCE)
        return subset_weights(self.weights)

    def version_spaces(self, m: int) -> dict[int, int]:
        """For each version space, the weight of the samples that lead one of its targets to it."""
        require_draws(m, 0, "a learner")
        n, bits = len(self.weights), sample_bits(self.total, m)
        sets = cells = 0
        for k in range(min(n, m, 40) + 1):
            sets, cells = sets + comb(n, k), cells + comb(n, k) * min(self.size, 2**k)
        steps = sets * (8 + n + n * bits // 2000) // 6 + cells * (2000 + self.size + bits) // 8000
        reserve(sets * (150 + bits // 7) + cells * (100 + (self.size + bits) // 7), ON, REDUCE)
        spend(5 + steps + product_steps(min(sets, self.total), bits), ON, REDUCE)
        seen = self._seen_sets(m)
        spaces: dict[int, int] = defaultdict(int)
        stack = [(0, [(1 << self.size) - 1])]
        while stack:
            A, parts = stack.pop()
            if ways := seen[A]:
                for space in parts:
                    spaces[space] += ways
            if A.bit_count() < m:
                for i, x in enumerate(self.columns[A.bit_length() :], A.bit_length()):
                    finer = [half for part in parts for half in (part & x, part & ~x) if half]
                    stack.append((A | 1 << i, finer))
        return spaces

    def _seen_sets(self, m: int) -> dict[int, int]:
        """For each set of at most m of these points, the weight of the samples that see just it."""
        within = {0: self.total - sum(self.weights)}
        for i, w in enumerate(self.weights):
            within |= {A | 1 << i: mass + w for A, mass in within.items() if A.bit_count() < m}
        powers = {mass: mass**m for mass in set(within.values())}
        ways = {A: powers[mass] for A, mass in within.items()}
        for i in range(len(self.weights)):  # Möbius inversion
            for A in ways:
                if A >> i & 1:
                    ways[A] -= ways[A ^ 1 << i]
        return ways

    def sensible_outputs(self, space: int, target: int) -> list[int]:
        """Return the labellings that match a version space wherever its targets all agree."""
        outputs = [target]
        for i, x in enumerate(self.columns):
            if 0 != space & x != space:
                outputs += [g ^ 1 << i for g in outputs]
        return outputs

    def output_count(self, space: int) -> int:
        return 1 << sum([0 != space & x != space for x in self.columns])
