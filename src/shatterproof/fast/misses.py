"""The probability that a sample misses at least one of some sets, by inclusion and exclusion."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import reduce
from operator import or_, sub

from shatterproof.fast.arithmetic import product_steps, quotient, reserve, sample_bits
from shatterproof.fast.incidence import members
from shatterproof.values.forms import Ratio
from shatterproof.values.work import announce, spend

ON, REDUCE = "a sum over the unseen points", "the number of points"
_TABULATED = 10


def subset_weights(weights: Sequence[int]) -> list[int]:
    """The weight of every subset, by mask."""
    table = [0]
    for w in weights:
        table += [total + w for total in table]
    return table


def weigh(sets: Sequence[int], weights: Sequence[int]) -> list[int]:
    """The weight of each set."""
    n = len(weights)
    if n <= _TABULATED and 2**n <= 20 * len(sets):
        spend(2 + (2**n + len(sets)) // 20, ON, REDUCE)
        return list(map(subset_weights(weights).__getitem__, sets))
    spend(1 + len(sets) * (12 + n) // 14, ON, REDUCE)
    return [sum([weights[i] for i in members(A)]) for A in sets]


def some_missed(sets: Iterable[int], weights: Sequence[int], m: int) -> Ratio:
    """Pr[m draws miss one of the sets], which are masks. Call it within a budget."""
    total = sum(weights)
    bits = sample_bits(total, m)
    sets = sorted(sets, key=int.bit_count)
    terms: Iterable[tuple[int, int]]
    by_weight: dict[int, int] = defaultdict(int)
    if len(sets) > _TABULATED // 2 and sum(sets) == reduce(or_, sets):
        terms = _of_disjoint(weigh(sets, weights)).items()
    else:
        masks = _indicator(sets, len(weights))
        terms = zip(weigh(list(masks), weights), masks.values(), strict=True)
    for weight, c in terms:
        by_weight[total - weight] += c
    spend(3 + product_steps(len(by_weight), bits), ON, "m or the number of points")
    return quotient(sum(c * rest**m for rest, c in by_weight.items() if c), total**m)


def _of_disjoint(weights: Sequence[int]) -> dict[int, int]:
    """The coefficients of `_indicator` for disjoint sets, added up by the weight of the union."""
    terms: dict[int, int] = defaultdict(int)
    for w in weights:
        spend(2 + len(terms) * (1000 + len(weights)) // 4000, ON, REDUCE)
        reserve(len(terms) * (400 + len(weights) // 2), ON, REDUCE)
        for union, c in [(0, -1), *terms.items()]:
            terms[union + w] -= c
    return terms


def _indicator(sets: list[int], n: int) -> dict[int, int]:
    """Coefficients c with [some set is missed] = Σ c[A] × [A is missed]. Small sets come first."""
    terms: dict[int, int] = {}
    minimal: list[int] = []
    work = 0
    for done, B in enumerate(sets):
        steps = 1 + len(minimal) // 16
        spend(steps, ON, REDUCE)
        if any(A & B == A for A in minimal):
            continue  # whoever misses B misses A
        work += steps + len(terms) // 4
        if n <= 20 and work > (n << n) // 16:
            return _indicator_on_cube(sets, n)
        spend(1 + len(terms) * (1000 + n) // 4000, ON, REDUCE)
        reserve(len(terms) * (400 + n // 2), ON, REDUCE)
        if len(terms) > 10_000:
            announce(f"{done:,} of {len(sets):,} bad hypotheses done")
        minimal.append(B)
        # [old or B] = [old] + [B] - [old and B]
        for A, c in [(0, -1), *terms.items()]:
            if c := terms.pop(A | B, 0) - c:
                terms[A | B] = c
    return terms


def _indicator_on_cube(sets: list[int], n: int) -> dict[int, int]:
    """The same by Möbius inversion, at a cost that does not depend on the sets."""
    spend(2 * n + (n << n) // 16, ON, REDUCE)
    table = [0] * 2**n
    for B in sets:
        table[B] = 1
    for step in (or_, sub):  # close upwards, then invert
        for _ in range(n):  # treat the lowest bit, and rotate it to the top
            without = table[::2]
            table = without + list(map(step, table[1::2], without))
    return {A: c for A, c in enumerate(table) if c}
