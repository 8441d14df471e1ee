"""Learning round by round: a sample is the sequence of rounds, in order."""

from shatterproof import (
    Class,
    Functions,
    Hypothesis,
    LabelledSample,
    Nat,
    Point,
    Real,
    Sample,
    assume,
    consistent,
    definition,
    domain,
    exp,
    floor,
    label,
    ldim,
    ln,
    log2,
    size,
    splits,
    theorem,
    thresholds,
    vc,
)


@theorem("littlestone")
def littlestone(H: Class, n: Nat) -> None:
    """The Littlestone dimension lies between the VC dimension and log2 of the size."""
    assert vc(H) <= ldim(H), "lower"
    assert ldim(H) <= log2(size(H)), "upper"
    assert ldim(thresholds(n)) == floor(log2(n + 1)), "thresholds"


@definition
def forced_mistakes(H: Class) -> Nat:
    """The value of the game: an adversary picks a point, the learner a label, the adversary one."""
    if len(H) == 1:
        return 0
    return max(
        min(
            max(
                forced_mistakes({h for h in H if (x in h) == truth}) + (0 if guess == truth else 1)
                for truth in [False, True]
            )
            for guess in [False, True]
        )
        for x in domain(H)
        if splits(H, x)
    )


@theorem("optimal-mistakes")
def optimal_mistakes(H: Class) -> bool:
    """The best deterministic learner makes as many mistakes as the Littlestone dimension."""
    return forced_mistakes(H) == ldim(H)


@theorem("halving")
def halving(H: Class, target: Hypothesis, S: Sample) -> bool:
    """The majority of the consistent hypotheses errs at most log2(size(H)) times, ties included."""
    assume(target in H)
    T = label(S, target)
    mistakes = sum(
        2 * len(consistent(H, T[: t + 1])) <= len(consistent(H, T[:t])) for t in range(len(T))
    )
    return mistakes <= floor(log2(size(H)))


@definition
def mistakes_of(h: Hypothesis, S: LabelledSample) -> Nat:
    """How many labels of S the expert h gets wrong."""
    return sum((x in h) != (y == 1) for x, y in S)


@definition
def total_weight(H: Class, S: LabelledSample) -> Real:
    """The experts' weight once each has been halved for each of its mistakes on S."""
    return sum(1 / 2 ** mistakes_of(h, S) for h in H)


@theorem("weighted-majority")
def weighted_majority(H: Class, S: LabelledSample) -> bool:
    """The weighted vote errs little more than 2.41 times as often as the best expert.

    The vote can be wrong only in a round where half of the weight is, and that costs a quarter.
    """
    mistakes = sum(
        total_weight(H, S[: t + 1]) <= 3 / 4 * total_weight(H, S[:t]) for t in range(len(S))
    )
    best = min(mistakes_of(h, S) for h in H)
    return mistakes <= (best + log2(size(H))) / log2(4 / 3)


@definition
def hedge_loss(F: Functions, eta: Real, past: Sample, x: Point) -> Real:
    """The mean loss at x of an expert drawn with weight exp(-eta * its past loss)."""
    weighted = sum(exp(-eta * sum(f(z) for z in past)) * f(x) for f in F)
    return weighted / sum(exp(-eta * sum(f(z) for z in past)) for f in F)


@theorem("hedge")
def hedge(F: Functions, S: Sample, eta: Real) -> bool:
    """Exponential weights have regret at most ln(N)/eta + eta T/8; expert f loses f(x) at x."""
    assume(eta > 0)
    T = len(S)
    loss = sum(hedge_loss(F, eta, S[:t], S[t]) for t in range(T))
    regret = loss - min(sum(f(x) for x in S) for f in F)
    return regret <= ln(size(F)) / eta + eta * T / 8
