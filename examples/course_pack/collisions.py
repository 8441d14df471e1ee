"""Testing uniformity: two draws collide least often when the distribution is uniform."""

from hypothesis import strategies as st

from shatterproof import (
    Dist,
    Pr,
    Real,
    definition,
    domain,
    erratum,
    points,
    samples,
    theorem,
    tv,
    uniform,
)
from shatterproof.strategies import epsilons


@definition
def collision(D: Dist) -> Real:
    """The probability that two draws from D are equal."""
    return sum(D(x) ** 2 for x in domain(D))


@st.composite
def tilted(draw: st.DrawFn) -> Dist:
    """Half of up to 40 points a little heavier than uniform: the hardest to tell from it."""
    pairs, tilt = draw(st.integers(1, 20)), draw(epsilons())
    return Dist([(1 + sign * tilt) / (2 * pairs) for sign in [1, -1] * pairs])


@theorem("collision-counts")
def collision_counts(D: Dist) -> bool:
    """The sum of squares is what its name says."""
    return collision(D) == Pr(S[0] == S[1] for S in samples(D, 2))


@theorem("collision-at-most-one", proof="at-most-one.proof")
def collision_at_most_one(D: Dist) -> bool:
    """It is a probability."""
    return collision(D) <= 1


@theorem("collision-far", strategies={"D": tilted()})
def collision_far(D: Dist) -> bool:
    """A distribution that is far from uniform collides more often."""
    n = points(D)
    return collision(D) >= (1 + 4 * tv(D, uniform(n)) ** 2) / n


@erratum("collision-far-five", repaired_by="collision-far", strategies={"D": tilted()})
def collision_far_five(D: Dist) -> bool:
    """The 4 can be a 5.

    It cannot: a tilted distribution meets the bound with 4 exactly.
    """
    n = points(D)
    return collision(D) >= (1 + 5 * tv(D, uniform(n)) ** 2) / n
