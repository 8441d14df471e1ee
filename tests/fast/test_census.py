from collections import Counter, defaultdict
from itertools import permutations

import pytest

from shatterproof.fast.census import census, orbits
from shatterproof.fast.shattering import growth, shattered_count, vc
from shatterproof.values.domain import numbered
from shatterproof.values.structures import Class
from shatterproof.values.work import metered


def all_classes(n):
    for table in range(1, 2**2**n):
        yield Class.from_masks(numbered(n), [h for h in range(2**n) if table >> h & 1])


def profile(H):
    return *(growth(H, m) for m in range(len(H.domain) + 1)), shattered_count(H)


def least_renaming(H):
    orders = permutations(range(len(H.domain)))
    return min(tuple(sorted(tuple(row[i] for i in order) for row in H.rows)) for order in orders)


@pytest.mark.parametrize("n", [1, 2, 3])
@pytest.mark.parametrize(("listed", "key"), [(census, profile), (orbits, least_renaming)])
def test_groups_match_a_plain_loop(n, listed, key):
    groups = defaultdict(list)
    for H in all_classes(n):
        groups[key(H)].append(H.rows)
    expected = sorted((len(group[0]), min(group), len(group)) for group in groups.values())
    assert [(len(H), H.rows, count) for H, count in listed(n)] == expected


def test_orbits_on_four_points_refine_the_census():
    counts = Counter()
    for H, size in orbits(4):
        counts[profile(H)] += size
    assert len(orbits(4)) == 3983
    assert counts == {profile(H): count for H, count in census(4)}
    assert all(H.rows == least_renaming(H) for H, _ in orbits(4)[::40])


def test_five_points(draw):
    with metered(5_000_000):
        entries = census(5)
    by_dimension = Counter()
    for H, count in entries:
        by_dimension[vc(H)] += count
    assert list(by_dimension.values()) == [32, 44_880, 166_030_568, 3_958_805_740, 170_086_074, 1]
    profiles = {profile(H) for H, _ in entries}
    assert len(profiles) == len(entries)
    assert all(profile(draw.hypotheses(5, 60)) in profiles for _ in range(2000))
