"""The classes that the benchmarks generate. Each is the same on every run."""

from itertools import combinations, product
from random import Random

from shatterproof.values.domain import numbered
from shatterproof.values.structures import Class


def random_class(n: int, size: int) -> Class:
    random, masks = Random(f"{n}x{size}"), set[int]()
    while len(masks) < size:
        masks.add(random.getrandbits(n))
    return Class.from_masks(numbered(n), masks)


def intervals(n: int, most: int = 1) -> Class:
    """The unions of at most `most` intervals of n points."""
    ends = (cuts for k in range(most + 1) for cuts in combinations(range(n + 1), 2 * k))
    masks = (sum((-1) ** (i + 1) * (1 << cut) for i, cut in enumerate(cuts)) for cuts in ends)
    return Class.from_masks(numbered(n), masks)


def rectangles(side: int) -> Class:
    lines = intervals(side)
    grids = ({side * (y - 1) + x for x in xs for y in ys} for xs, ys in product(lines, repeat=2))
    return Class(grids, side * side)


def social_graph(n: int) -> Class:
    """The closed neighbourhoods of a graph in which each new vertex joins 3, favouring hubs."""
    random, ends = Random(n), [1]
    neighbours = {v: {v} for v in range(1, n + 1)}
    for v in range(2, n + 1):
        for u in random.choices(ends, k=3):
            neighbours[u].add(v)
            neighbours[v].add(u)
            ends += [u, v]
    return Class(neighbours.values(), n)
