"""The worst consistent threshold fails exactly when a strip beside the target is missed."""

from fractions import Fraction

from shatterproof.values.errors import InputError
from shatterproof.values.forms import check_power
from shatterproof.values.numbers import Number, from_flint
from shatterproof.values.structures import Dist
from shatterproof.values.work import spend


def threshold_failure(D: Dist, theta: int, m: int, eps: int | Fraction) -> Number:
    from flint import fmpq

    weights = {x: w for x, w in zip(D, D.weights, strict=True) if type(x) is int}
    if (n := len(weights)) < len(D.domain):
        raise InputError("thresholds need points that are numbered")
    spend(30 + 5 * n * n)

    def weight_up_to(t: int) -> int:
        return sum([w for x, w in weights.items() if x <= t])

    def probability_of_missing(weight: int) -> fmpq:
        check_power(Fraction(D.total - weight, D.total), m)
        return fmpq(D.total - weight, D.total) ** m

    # Each threshold is wrong on a run of points beside theta, and the runs on one side are nested.
    # So only the lightest run with a mass above eps matters on each side.
    target = weight_up_to(theta)
    errors = [abs(weight_up_to(t) - target) for t in range(n + 1)]
    allowed = eps.numerator * D.total // eps.denominator
    sides = errors[: max(theta, 0)], errors[max(theta, 0) :]
    strips = [min(bad) for side in sides if (bad := [w for w in side if w > allowed])]
    missed = sum(map(probability_of_missing, strips), fmpq(0))
    return from_flint(missed - probability_of_missing(sum(strips)) if len(strips) == 2 else missed)
