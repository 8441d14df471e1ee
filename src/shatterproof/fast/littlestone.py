"""The Littlestone dimension: the depth of the deepest complete mistake tree."""

from shatterproof.fast.arithmetic import MAX_BYTES
from shatterproof.fast.cells import splitters
from shatterproof.fast.incidence import columns
from shatterproof.values.structures import Class
from shatterproof.values.work import announce, metered, spend


def ldim(H: Class) -> int:
    if len(H) <= 3:  # two hypotheses differ somewhere, and depth 2 takes four
        spend(1)
        return min(1, len(H) - 1)
    known: dict[tuple[int, int], bool] = {}
    room = MAX_BYTES // (300 + len(H) // 7)

    def has_tree(cell: int, points: list[int], depth: int) -> bool:
        """Whether the hypotheses of the cell, at least 2**depth, fill a tree of this depth."""
        if depth == 1:
            return True
        if (answer := known.get((cell, depth))) is None:
            steps = 3 + len(points) * (2000 + len(H)) // 10_000
            spend(steps, "the Littlestone dimension", "the number of points or of hypotheses")
            # A root needs 2**(depth-1) on each side; a deeper node only needs to split the cell.
            points = splitters(cell, points, 1)
            answer = any(
                has_tree(cell & x, points, depth - 1) and has_tree(cell & ~x, points, depth - 1)
                for x in splitters(cell, points, depth)
            )
            if len(known) >= room:
                known.clear()
            known[cell, depth] = answer
        return answer

    with metered():
        everyone, points, depth = (1 << len(H)) - 1, list(dict.fromkeys(columns(H))), 1
        while len(H) >> (depth + 1) and has_tree(everyone, points, depth + 1):
            depth += 1
            announce(f"Littlestone dimension at least {depth}")
        return depth
