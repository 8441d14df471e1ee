"""The worst consistent threshold fails exactly when a strip beside the target is missed."""

from fractions import Fraction

from shatterproof.values.errors import InputError
from shatterproof.values.forms import rational_power
from shatterproof.values.numbers import Number, exact
from shatterproof.values.structures import Dist
from shatterproof.values.work import spend


def threshold_failure(D: Dist, theta: int, m: int, eps: int | Fraction) -> Number:
    if not all(type(x) is int for x in D):
        raise InputError("thresholds need points that are numbered")
    n = len(D.domain)
    spend(30 + 5 * n * n)
    # Each threshold is wrong on a run of points beside theta; the runs on one side are nested.
    wrong = [(t < theta, D.mass(x for x in D if (x <= t) != (x <= theta))) for t in range(n + 1)]
    strips = [
        min(bad)
        for side in (True, False)
        if (bad := [w for s, w in wrong if s == side and w > eps])
    ]
    missed = sum(rational_power(1 - mass, m) for mass in strips)
    both = rational_power(1 - sum(strips), m) if len(strips) == 2 else 0
    return exact(missed - both)
