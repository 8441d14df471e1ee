"""Exact risks of the worst consistent learner, the worst ERM and the best learner."""

from math import comb
from operator import mul

from shatterproof.fast import incidence
from shatterproof.fast.arithmetic import (
    floor_times,
    merged,
    product_steps,
    quotient,
    require_draws,
    reserve,
    sample_bits,
)
from shatterproof.fast.misses import some_missed, weigh
from shatterproof.fast.tallies import Score
from shatterproof.fast.tally_sums import total_score
from shatterproof.fast.version_spaces import ON, REDUCE, Disputed
from shatterproof.values.domain import Subset
from shatterproof.values.errors import Undefined
from shatterproof.values.forms import Ratio
from shatterproof.values.structures import Class, Dist
from shatterproof.values.work import metered, spend


def consistent_failure(H: Class, target: Subset, D: Dist, m: int, eps: Ratio) -> Ratio:
    """Pr[some h in H that agrees with the target on the sample has error > eps]."""
    require_draws(m, 0, "a learner")
    with metered():
        spend(20 + len(H) // 6 + len(D.weights) // 8, ON, REDUCE)
        truth, allowed = H.domain.mask(target), floor_times(eps, D.total)
        support = incidence.bitset((i for i, w in enumerate(D.weights) if w), len(D.weights))
        wrong = sorted({(h ^ truth) & support for h in incidence.masks(H)})
        errors = weigh(wrong, D.weights)
        bad = [B for B, error in zip(wrong, errors, strict=True) if error > allowed]
        return some_missed(bad, D.weights, m) if bad else 0


def erm_failure(H: Class, P: Dist, m: int, eps: Ratio) -> Ratio:
    """Pr[some h of least sample error has true error > the best in H + eps].

    P is over the labelled points (x, y).
    """
    require_draws(m, 1, "the sample error")
    reserve(24 * len(H) * len(P.weights), ON, "the number of points or of hypotheses")
    spend(8 + len(H) * (5 + len(P.weights)) // 4, ON, "the number of points or of hypotheses")
    drawn = zip(P.domain.points, P.weights, strict=True)
    cells = [(H.domain.position(x), y, w) for (x, y), w in drawn if w]
    weights = [w for _, _, w in cells]
    hits = list({tuple([int(h >> i & 1 == y) for i, y, _ in cells]) for h in incidence.masks(H)})
    accuracy = {row: sum(map(mul, row, weights)) for row in hits}
    least = max(accuracy.values()) - floor_times(eps, P.total)
    bad = [row for row in hits if accuracy[row] < least]
    good = [row for row in hits if accuracy[row] >= least]
    if not bad or not good:
        return 1 if bad else 0
    # Only differences between hypotheses matter, so cells on which all agree become one.
    differences = (tuple([v - c[0] for v in c]) for c in zip(*bad, *good, strict=True))
    columns = merged(differences, weights)
    rows = list(zip(*columns, strict=True))
    some_bad_is_best = Score(rows[: len(bad)], rows[len(bad) :], threshold=-1)
    return quotient(total_score(list(columns.values()), m, some_bad_is_best), P.total**m)


def bayes_error(T: Class, D: Dist, m: int) -> Ratio:
    """The least mean error of any learner, for a target uniform on T."""
    points = Disputed.of(T, D)
    spaces = points.version_spaces(m)
    spend(len(spaces) * (4 + len(points.weights)) * (2000 + len(T)) // 10_000, ON, REDUCE)
    total = 0
    for space, ways in spaces.items():
        if (size := space.bit_count()) > 1:  # the majority is the best guess at each point
            ones = [(space & x).bit_count() for x in points.columns]
            total += ways * sum(map(mul, points.weights, [min(k, size - k) for k in ones]))
    return quotient(total, len(T) * D.total ** (m + 1))


def bayes_failure(T: Class, D: Dist, m: int, eps: Ratio) -> Ratio:
    """The least Pr[error > eps] of any learner, for a target uniform on T."""
    points, allowed = Disputed.of(T, D), floor_times(eps, D.total)
    require_draws(m, 0, "a learner")
    if not 0 <= allowed < sum(points.weights):
        return 1 if allowed < 0 else 0
    reserve(2 ** len(points.weights) * (40 + len(T) // 7), ON, REDUCE)
    spend(2 ** len(points.weights) * (12 + len(T)) // 16, ON, REDUCE)
    spaces, targets = points.version_spaces(m), points.targets()
    spend(len(spaces) * (4 + len(points.weights)) // 4, ON, REDUCE)
    spend(sum(map(points.output_count, spaces)) * (1000 + len(T)) // 10_000, ON, REDUCE)
    close = ["1" if error <= allowed else "0" for error in points.errors()]
    # For each output, the targets for which it is a success.
    served = [int("".join([close[g ^ t] for t in targets[::-1]]), 2) for g in range(len(close))]
    total = 0
    for space, ways in spaces.items():
        outputs = points.sensible_outputs(space, targets[space.bit_length() - 1])
        total += ways * (
            space.bit_count() - max([(space & served[g]).bit_count() for g in outputs])
        )
    return quotient(total, len(T) * D.total**m)


def unseen_tail(n: int, m: int, k: int) -> Ratio:
    """Pr[at least k of n equally likely points are missed by m draws]."""
    if n < 1:
        raise Undefined("a uniform distribution needs at least one point")
    require_draws(m, 0, "the number of unseen points")
    if k <= max(0, n - m) or k >= n:
        return 1 if k <= max(0, n - m) else 0
    bits = sample_bits(n, m)
    spend(2 + product_steps(n - k + 1, bits), ON, "m or the number of points")
    # Inclusion and exclusion: a set of j missed points counts (-1)**(j-k) C(j-1, k-1) times.
    total, sets = 0, comb(n, k)
    for j in range(k, n):
        total += sets * (n - j) ** m
        sets = -sets * j * (n - j) // ((j - k + 1) * (j + 1))
    return quotient(total, n**m)
