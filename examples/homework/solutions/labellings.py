from itertools import product


def labellings(P):
    """A rectangle can be shrunk until each of its sides touches a point."""
    xs, ys = {x for x, _ in P}, {y for _, y in P}
    rows = {(0,) * len(P)}
    for a, b, c, d in product(xs, xs, ys, ys):
        rows.add(tuple(int(a <= x <= b and c <= y <= d) for x, y in P))
    return sorted(rows)
