"""What the tests of the fast paths share: seeded instances, and sums over all samples."""

from fractions import Fraction
from itertools import product
from math import prod
from random import Random

import pytest

from shatterproof.values.domain import numbered
from shatterproof.values.structures import Class, Dist, Functions


class Instances(Random):
    """Small random instances that favour ties, repeated columns, zero masses and huge numbers."""

    def hypotheses(self, n, most):
        density = self.choice([0.15, 0.5, 0.5, 0.85])
        masks = [
            sum((self.random() < density) << i for i in range(n))
            for _ in range(self.randint(1, most))
        ]
        return Class.from_masks(numbered(n), masks)

    def functions(self, n, most):
        values = self.choice(
            [
                [0, 1],
                [-1, 0, 1],
                [0, Fraction(1, 3), Fraction(1, 2), 1],
                [-127, -64, 63, 127],
                [-(2**15), 2**15 - 1, 2**31],
                [-(2**62), 2**61, 2**63, Fraction(1, 2**64 + 1)],
            ]
        )
        return Functions([self.choices(values, k=n) for _ in range(self.randint(1, most))])

    def dist(self, domain):
        pool = self.choice([[1], [0, 1, 2], [1, 2, 3, 5], [1, 2**64 + 1, 3 * 2**64]])
        weights = self.choices(pool, k=len(domain))
        return Dist.from_weights(domain, weights if any(weights) else [1] * len(domain))

    def eps(self, D, m=1):
        """Often exactly an attainable error, and sometimes outside (0, 1)."""
        tie = D.mass(x for x in D if self.random() < 0.4)
        step = Fraction(self.randint(0, 2 * m), 4 * max(m, 1))
        return self.choice([tie, tie, step, step, step, abs(tie - step), -step, 1])


@pytest.fixture
def draw(request):
    """A source of instances, seeded by the name of the test."""
    return Instances(request.node.name)


@pytest.fixture
def samples():
    """Every sequence of m draws from D that can occur, with its probability."""

    def listed(D, m):
        support = [x for x in D if D.at(x)]
        return [(S, prod(map(D.at, S))) for S in product(support, repeat=m)]

    return listed
