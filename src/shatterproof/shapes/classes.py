"""Classes worth testing, as sets of bit masks.

A uniformly random class shatters nearly all that its size allows, and so tests almost nothing.
Claims break on extremal and structured classes, and on small changes to them.
"""

from collections.abc import Callable

from shatterproof.shapes.dice import Dice

Masks = set[int]
_LARGEST_LISTED = 12  # above this many points, no shape scans the whole cube


def hypothesis(dice: Dice, n: int) -> int:
    """A subset of n points: any, an initial run, or one point."""
    match dice.below(4):
        case 1:
            return (1 << dice.between(0, n)) - 1
        case 2:
            return 1 << dice.below(n)
    return dice.below(1 << n)


def _listed(dice: Dice, n: int) -> Masks:
    return {dice.below(1 << n) for _ in range(dice.between(1, 4))}


def _cube(dice: Dice, n: int) -> Masks:
    return set(range(1 << min(n, _LARGEST_LISTED)))


def _depth(dice: Dice, n: int) -> int:
    return dice.between(1, min(n, 3)) if dice.below(4) < 3 else dice.between(0, n)


def _small_sets(dice: Dice, n: int) -> Masks:
    """All sets of at most d points. This class attains Sauer's bound."""
    d = _depth(dice, n)
    return {h for h in _cube(dice, n) if h.bit_count() <= d}


def _few_changes(dice: Dice, n: int) -> Masks:
    """The sets whose label changes at most d times along the line; d = 2k gives k intervals."""
    full = (1 << n) - 1
    d = _depth(dice, n)
    return {h for h in _cube(dice, n) if ((h ^ h << 1) & full).bit_count() <= d}


def _thresholds(dice: Dice, n: int) -> Masks:
    return {(1 << t) - 1 for t in range(n + 1)}


def _intervals(dice: Dice, n: int) -> Masks:
    return {(1 << b) - (1 << a) for b in range(n + 1) for a in range(b + 1)}


def _layer(dice: Dice, n: int) -> Masks:
    k = min(_depth(dice, n), _LARGEST_LISTED)
    return {h for h in _cube(dice, n) if h.bit_count() == k}


def _subspace(dice: Dice, n: int) -> Masks:
    """A class that is closed under symmetric difference, as the parities are."""
    H = {0}
    for _ in range(dice.between(1, min(n, 5))):
        v = dice.below(1 << n)
        H |= {h ^ v for h in H}
    return H


def _coordinates(dice: Dice, n: int) -> Masks:
    """The dual of a cube: few members, and the largest dual VC dimension for their number."""
    return {
        sum(1 << x for x in range(n) if x >> i & 1) for i in range(max(1, (n - 1).bit_length()))
    }


def _rotations(dice: Dice, n: int) -> Masks:
    full = (1 << n) - 1
    return {(h << r | h >> (n - r)) & full for h in _listed(dice, n) for r in range(n)}


def _down_closed(dice: Dice, n: int) -> Masks:
    tops = _listed(dice, n)
    return {h for h in _cube(dice, n) if any(h & top == h for top in tops)}


def _tree(dice: Dice, n: int) -> Masks:
    """The paths from the root of a tree. This class attains Sauer's bound at VC dimension 1."""
    paths = [0]
    for x in range(n):
        paths.append(dice.pick(paths) | 1 << x)
    return set(paths)


def _random(dice: Dice, n: int) -> Masks:
    noise = dice.noise()
    return {noise.getrandbits(n) for _ in range(noise.randint(1, 1 << noise.randint(1, min(n, 8))))}


_SHAPES: tuple[Callable[[Dice, int], Masks], ...] = (
    _listed, _cube, _small_sets, _thresholds, _intervals, _small_sets, _few_changes, _layer,
    _subspace, _coordinates, _rotations, _down_closed, _tree, _random,
)  # fmt: skip


def _transposed(H: Masks, k: int, n: int) -> Masks:
    """The dual of a class on k points, kept to n of its members."""
    columns = sorted(H)[:n]
    return {sum((h >> x & 1) << i for i, h in enumerate(columns)) for x in range(k)}


def masks(dice: Dice, n: int, *, combine: bool = True) -> Masks:
    """A non-empty class on n points."""
    H = dice.pick(_SHAPES)(dice, n)
    match dice.below(14) if combine else 0:
        case 6:
            return H | masks(dice, n, combine=False)
        case 7 if n > 1:  # a product: each side on its own points
            k = dice.between(1, n - 1)
            left, right = masks(dice, k, combine=False), masks(dice, n - k, combine=False)
            return {h | g << k for h in left for g in right}
        case 8:
            k = dice.between(1, min(n + 2, _LARGEST_LISTED))
            return _transposed(masks(dice, k, combine=False), k, n)
        case 9 | 10 | 11 | 12 | 13:
            return varied(dice, n, H)
    return H


def varied(dice: Dice, n: int, H: Masks) -> Masks:
    """Return a variant of H: with members added or removed, labels flipped or points permuted."""
    full = (1 << n) - 1
    match dice.below(7):
        case 0:
            return {full ^ h for h in H}
        case 1:
            return H | {hypothesis(dice, n)}
        case 2:
            return H - {dice.pick(sorted(H))} or H
        case 3:
            return H | {full ^ h for h in H}
        case 4:
            flip = hypothesis(dice, n)
            return {flip ^ h for h in H}
        case 5:
            order = dice.noise().sample(range(n), n)
            return {sum((h >> i & 1) << x for i, x in enumerate(order)) for h in H}
    noise = dice.noise()
    return {h for h in sorted(H) if noise.random() < 0.6} or H
