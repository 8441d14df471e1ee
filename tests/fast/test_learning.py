from collections import defaultdict
from fractions import Fraction
from itertools import combinations
from math import comb

import pytest

from shatterproof.fast import games
from shatterproof.fast.learning import (
    bayes_error,
    bayes_failure,
    consistent_failure,
    erm_failure,
    unseen_tail,
)
from shatterproof.fast.minimax import (
    Game,
    certifies,
    minimax_certificate,
    minimax_error,
    minimax_failure,
)
from shatterproof.values.domain import labelled_domain, numbered
from shatterproof.values.structures import Class, Dist

THIRDS = Dist(["1/3"] * 3)
INTERVALS = Class(["000", "001", "010", "011", "100", "110", "111"])
THRESHOLDS = Class(["000", "100", "110", "111"])


def uniform(n):
    return Dist.from_weights(numbered(n), [1] * n)


def cube(n):
    return Class.from_masks(numbered(n), range(2**n))


def instances(draw, rounds, most_points=4, most_size=8):
    for _ in range(rounds):
        H = draw.hypotheses(draw.randint(1, most_points), most_size)
        D = draw.dist(H.domain)
        yield H, D, draw.randint(0, 3), draw.eps(D)


def loss(D, g, t, eps):
    return D.mass(g ^ t) if eps is None else D.mass(g ^ t) > eps


def bayes_risk(prior, D, drawn, eps):
    """For each labelled sample, the least loss of any labelling."""
    posteriors = defaultdict(dict)
    for S, p in drawn:
        for t, q in prior.items():
            posteriors[S, t.intersection(S)][t] = p * q
    losses = {(g, t): loss(D, g, t, eps) for g in cube(len(D.domain)) for t in prior}
    return sum(
        min(sum(q * losses[g, t] for t, q in posterior.items()) for g in cube(len(D.domain)))
        for posterior in posteriors.values()
    )


def test_consistent_failure_matches_the_definition(draw, samples):
    for H, D, m, eps in instances(draw, 300, 7, 50):
        target = H.domain.subset(draw.getrandbits(len(H.domain)))
        bad = [h ^ target for h in H if D.mass(h ^ target) > eps]
        expected = sum(p for S, p in samples(D, m) if any(B.isdisjoint(S) for B in bad))
        assert consistent_failure(H, target, D, m, eps) == expected


def test_erm_failure_matches_the_definition(draw, samples):
    for H, _, m, _ in instances(draw, 150, 3):
        P, m = draw.dist(labelled_domain(H.domain)), max(m, 1)
        eps = draw.eps(P) * draw.choice([1, Fraction(1, 4)])
        wrong = [{(x, y) for x, y in P if (x in h) != y} for h in H]
        best, expected = min(map(P.mass, wrong)), 0
        for S, p in samples(P, m):
            fewest = min(sum(z in W for z in S) for W in wrong)
            erms = [W for W in wrong if sum(z in W for z in S) == fewest]
            expected += p * any(P.mass(W) > best + eps for W in erms)
        assert erm_failure(H, P, m, eps) == expected


def test_bayes_risks_match_the_definition(draw, samples):
    for T, D, m, eps in instances(draw, 60):
        prior = dict.fromkeys(T, Fraction(1, len(T)))
        assert bayes_error(T, D, m) == bayes_risk(prior, D, samples(D, m), None)
        assert bayes_failure(T, D, m, eps) == bayes_risk(prior, D, samples(D, m), eps)


def test_unseen_tail_matches_the_definition(samples):
    for n in range(1, 5):
        for m in range(6):
            unseen = [(n - len(set(S)), p) for S, p in samples(uniform(n), m)]
            for k in range(-1, n + 2):
                assert unseen_tail(n, m, k) == sum(p for u, p in unseen if u >= k)


@pytest.mark.parametrize("m", [12, 3000])
def test_the_cube_fails_when_many_points_are_unseen(m):
    failure = consistent_failure(cube(10), frozenset({2}), uniform(10), m, Fraction(3, 10))
    assert failure == unseen_tail(10, m, 4) > 0


def test_many_points_with_many_bad_sets():
    H = Class(map(set, combinations(range(1, 13), 2)), 30)
    D = Dist.from_weights(H.domain, [1] * 12 + [0] * 18)
    assert consistent_failure(H, frozenset(), D, 40, Fraction(1, 12)) == unseen_tail(12, 40, 2)


def test_thresholds_on_many_points_fail_by_missing_a_strip():
    H = Class([set(range(1, k + 1)) for k in range(601)], 600)
    failure = consistent_failure(H, frozenset(range(1, 301)), uniform(600), 35, Fraction(59, 600))
    assert failure == 2 * Fraction(9, 10) ** 35 - Fraction(8, 10) ** 35


def test_two_constants_fail_when_the_majority_is_wrong_or_tied():
    H, m = Class(["0", "1"]), 2000
    P = Dist.from_weights(labelled_domain(H.domain), [9, 11])
    wrong = sum(comb(m, k) * 11**k * 9 ** (m - k) for k in range(m // 2 + 1))
    assert erm_failure(H, P, m, Fraction(1, 20)) == Fraction(wrong, 20**m)


def test_known_values():
    assert bayes_error(cube(6), uniform(6), 3) == Fraction(125, 432)
    assert minimax_error(cube(6), uniform(6), 3) == Fraction(125, 432)
    assert bayes_error(INTERVALS, THIRDS, 1) == Fraction(2, 7)
    assert minimax_error(INTERVALS, THIRDS, 1) == Fraction(1, 3)
    assert minimax_failure(THRESHOLDS, THIRDS, 1, Fraction(1, 4)) == Fraction(1, 2)
    assert minimax_failure(THRESHOLDS, THIRDS, 2, Fraction(1, 4)) == Fraction(1, 3)


def test_certificates_hold_by_the_definition(draw, samples):
    for T, D, m, given in instances(draw, 50):
        for eps in None, given:
            found, drawn = minimax_certificate(T, D, m, eps), samples(D, m)
            for mix in found.prior, *found.learner.values():
                assert min(mix.values()) >= 0
                assert sum(mix.values()) == 1
            risks = dict.fromkeys(T, 0)
            for S, p in drawn:
                for t in T:
                    mix = found.learner[frozenset(h for h in T if (h ^ t).isdisjoint(S))]
                    risks[t] += p * sum(q * loss(D, g, t, eps) for g, q in mix.items())
            assert max(risks.values()) == found.value == bayes_risk(found.prior, D, drawn, eps)


def test_the_checker_rejects_each_kind_of_false_certificate():
    game, half = Game.of(Class(["0", "1"]), Dist([1]), 0, None), Fraction(1, 2)
    fair = {0b11: {0: half, 1: half}}
    assert certifies(game, half, [1, 1], fair)
    assert not certifies(game, Fraction(1, 3), [1, 1], fair)
    assert not certifies(game, half, [1, 2], fair)
    assert not certifies(game, half, [-1, -1], fair)
    assert not certifies(game, half, [1, 1], {0b11: {0: 1}})
    assert not certifies(game, 0, [1, 0], {0b11: {0: 0}})


def test_a_wrong_solver_is_caught(monkeypatch):
    def lazy(n, best_reply):
        return [1] * n, [(Fraction(1), best_reply([1] * n)[0])]

    monkeypatch.setattr(games, "solve", lazy)
    with pytest.raises(AssertionError, match="failed its check"):
        minimax_error(INTERVALS, THIRDS, 1)
