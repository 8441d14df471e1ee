"""The total of a score over all tallies: one at a time if they are few, and otherwise in blocks."""

from collections.abc import Sequence
from math import comb

from shatterproof.fast.arithmetic import product_steps, reserve, sample_bits
from shatterproof.fast.tallies import ON, REDUCE, Score, Tallies, listing_cost
from shatterproof.values.work import spend


def total_score(weights: Sequence[int], m: int, score: Score, signed: bool = False) -> int:
    """The sum of ways × score over the tallies of m draws. All weights are above 0."""
    n, bits = len(weights), sample_bits(sum(weights) << signed, m)
    if min(n, m) > 40:  # far out of reach, and even an exact count of the tallies would be slow
        spend(comb(80, 40), ON, REDUCE)
    count, overhead = listing_cost(n, m, signed)
    steps = (
        3
        + overhead
        + product_steps(count, bits // 4)
        + count * (4 + score.height * (6 + n) // 5) // 4
    )
    if steps > (150 + 25 * m if n > 2 else 150) and n > 1:
        from shatterproof.fast.tally_blocks import total_in_blocks

        return total_in_blocks(weights, m, score, signed, bits)
    reserve(count * (200 + bits // 7), ON, REDUCE)
    spend(steps, ON, REDUCE)
    return sum([ways * score(tally) for tally, ways in Tallies(weights, signed).of(m).items()])
