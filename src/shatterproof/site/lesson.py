"""The lesson of docs/falsification.md, as exercises. No answer is stored: each one is checked."""

from dataclasses import dataclass

PREDICT, BREAK, REPAIR, PROVE = "predict", "break", "repair", "prove"


@dataclass(frozen=True)
class Exercise:
    """One exercise. Its kind says what the student does.

    PREDICT: predict the verdict on `claim`. BREAK: edit the case `start` until the claim fails.
    REPAIR: complete the claim with a right side. PROVE: correct the proof `start`.
    """

    id: str
    kind: str
    title: str
    task: str
    claim: str
    moral: str  # shown once it is done
    start: str = ""


_UNIONS = "vc(unions(H, H)) <= 2*vc(H)"

EXERCISES = (
    Exercise(
        "random",
        PREDICT,
        "Test a claim at random",
        "One interval shatters two points, and a union of two shatters four. Perhaps unions of two "
        "members always at most double the VC dimension. We draw some classes and try it.",
        f"engine hypothesis\n{_UNIONS}",
        "Sampled says only that these cases passed. There are four billion classes on five points.",
    ),
    Exercise(
        "enumerate",
        PREDICT,
        "Try every small case",
        "On few points there is no need for luck. We try the same claim on every class on up to "
        "three points.",
        f"engine enumeration\npoints 3\n{_UNIONS}",
        "This is certain, and it is about three points. A verdict means nothing without its scope.",
    ),
    Exercise(
        "solver",
        PREDICT,
        "Ask a solver for the rare case",
        "Now z3 looks for a class on up to five points that breaks the same claim.",
        f"engine z3\npoints 5\neffort standard\n{_UNIONS}",
        "The class shatters no three points, yet every subset of the five is a union of two of its "
        "rows. Nobody has to trust the solver: its answer was evaluated again, exactly.",
    ),
    Exercise(
        "large-class",
        BREAK,
        "Build a counterexample",
        "Must a large class shatter a large set? Each row is a hypothesis. Change the cells until "
        "the claim fails.",
        "vc(H) >= floor(log2(size(H)))",
        "Four different hypotheses need not shatter a pair. On n points, n + 1 of them need not.",
        'H = Class(["000", "010", "100", "110"])',
    ),
    Exercise(
        "two-points",
        BREAK,
        "Move some mass",
        "Is the total variation distance always attained at a single point? Change the masses "
        "until it is not.",
        "for P, Q: Dist\ntv(P, Q) == max(abs(P(x) - Q(x)) for x in domain(P))",
        "The best event holds every point at which P exceeds Q, and there may be two of those.",
        "P = Dist([1/4, 1/4, 1/4, 1/4])\nQ = Dist([1/4, 1/4, 1/4, 1/4])",
    ),
    Exercise(
        "vacuous",
        PREDICT,
        "Read the premises",
        "After 1/ε² draws, is the histogram within ε of the truth, except with probability δ? To "
        "save time we test only ε up to 1/10, and at most 50 draws.",
        "range m = 1..50\ngiven m >= 1/eps**2\ngiven eps <= 1/10\n"
        "histogram_failure(D, m, eps) <= delta",
        "The premises force m ≥ 100, so nothing was tested. A plain test loop would have passed.",
    ),
    Exercise(
        "union",
        REPAIR,
        "Repair a bound",
        "The VC dimension of a union can exceed vc(H) + vc(G). In terms of those two numbers, give "
        "a right side that survives the search and is sometimes attained.",
        "for H, G: Class\nvc(H | G) <=",
        "It survived a search, which is not yet a proof. Sauer's lemma gives one.",
        "vc(H) + vc(G)",
    ),
    Exercise(
        "lemma-10",
        PREDICT,
        "Check the lecture",
        "Lemma 10 bounds the mean of the largest gap between a true mean and a sample mean by "
        "twice the mean Rademacher complexity. Here it is as printed.",
        "for D: Dist, F: Functions, m: Nat\ngiven m >= 1\n"
        "E(rep(D, F, S) for S in samples(D, m)) <= 2*E(rademacher(F, S) for S in samples(D, m))",
        "The left side has an absolute value and the right side has none. With one function the "
        "signs average to 0, so no constant helps. Each convention is fine until they are mixed.",
    ),
    Exercise(
        "step",
        PROVE,
        "Mend a proof",
        "The goal is true, but this proof of it is not right. Mend it.",
        "for m: Nat, eps: Unit, delta: Unit\ngiven m >= ln(2/delta)/eps\n2*(1 - eps)**m <= delta",
        "This verdict has no scope, because it holds for every m, ε and δ.",
        "2*(1 - eps)**m\n  <= 2*exp(-2*eps*m)\n  <= 2*exp(-ln(2/delta))\n  == delta\n",
    ),
)
