"""What people call the shipped statements, and what the axes of their charts measure."""

from shatterproof.language.statements import Statement

NAMES = {
    "threshold-separator": "A consistent threshold exists",
    "threshold-gap-error": "The error of a consistent threshold",
    "threshold-strips-exist": "The two strips",
    "threshold-strip-miss": "The chance of missing a strip",
    "threshold-strips-hit": "Hitting both strips",
    "threshold-sample-size": "The sample complexity of thresholds",
    "shattering-hereditary": "Shattering is hereditary",
    "example-2": "A class of VC dimension 2",
    "vc-log-bound": "The VC dimension of a finite class",
    "example-3-witnesses": "Intervals shatter two points",
    "intervals-vc": "The VC dimension of intervals",
    "theorem-4-as-printed": "The VC lower bound, as printed",
    "theorem-4": "The VC lower bound",
    "theorem-4-unseen": "No free lunch: the unseen points",
    "theorem-4-mean-error": "No free lunch: the mean error",
    "theorem-4-markov": "The reverse Markov inequality",
    "theorem-5-finite-vc": "The fundamental theorem of statistical learning",
    "theorem-5-pac": "The fundamental theorem: PAC learning",
    "theorem-5-agnostic": "The fundamental theorem: agnostic learning",
    "theorem-5-uniform": "The fundamental theorem: uniform convergence",
    "example-6": "The traces of intervals",
    "growth-defined": "The growth function",
    "shatter-iff-count": "Shattering by counting traces",
    "sauer": "Sauer's lemma",
    "growth-union-literal": "A union bound over traces, read literally",
    "growth-union": "The double sample argument",
    "representative": "Representative samples",
    "split-identity": "Splitting a sample",
    "split-approximation": "The ghost sample",
    "lemma-10-as-printed": "The symmetrisation lemma, as printed",
    "lemma-10": "The symmetrisation lemma",
    "lemma-10-abs": "Symmetrisation with absolute values",
    "lemma-10-symmetric": "Symmetrisation for symmetric classes",
    "lemma-10-constant": "Symmetrisation with a constant function",
    "erm-excess": "The excess risk of ERM",
    "tv-identity": "Scheffé's identity",
    "histogram-valid": "The empirical distribution",
    "theorem-12": "The lower bound for learning a distribution",
    "hoeffding": "Hoeffding's inequality",
    "theorem-13-one-event": "Estimating one event",
    "theorem-13-union": "A union bound over events",
    "theorem-13": "Learning a discrete distribution",
    "finite-realizable": "Occam's razor",
    "finite-uniform": "Uniform convergence for finite classes",
    "finite-agnostic": "Agnostic learning of finite classes",
    "agnostic-lower-bound": "The agnostic lower bound",
    "pajor": "Pajor's lemma",
    "union-vc": "The VC dimension of a union",
    "growth-product": "The growth function of a product",
    "k-fold-union": "The VC dimension of k-fold unions",
    "dual-vc": "Assouad's bound for the dual class",
    "massart": "Massart's lemma",
    "rademacher-growth": "Rademacher complexity and the growth function",
    "contraction": "The contraction lemma",
    "rademacher-algebra": "The calculus of Rademacher complexity",
    "rademacher-tail": "The Rademacher generalisation bound",
    "markov": "Markov's inequality",
    "chebyshev": "Chebyshev's inequality",
    "chernoff": "The multiplicative Chernoff bound",
    "chernoff-kl": "The Chernoff–Hoeffding theorem",
    "mcdiarmid": "McDiarmid's inequality",
    "dkw": "The Dvoretzky–Kiefer–Wolfowitz inequality",
    "pinsker": "Pinsker's inequality",
    "hellinger-tv": "Hellinger distance and total variation",
    "tensorization": "Tensorisation",
    "le-cam": "Le Cam's lemma",
    "expected-tv": "The mean error of the histogram",
    "littlestone": "The Littlestone dimension",
    "optimal-mistakes": "The optimal mistake bound",
    "halving": "The halving algorithm",
    "weighted-majority": "The weighted majority algorithm",
    "hedge": "The regret of Hedge",
}

_FAILURE = ("sample size m", "probability of failure")
_GAP = ("sample size m", "mean gap, and its bound")
_AXES = {
    "sauer": ("number of points m", "number of labellings"),
    "threshold-sample-size": _FAILURE,
    "theorem-13-union": _FAILURE,
    "theorem-13": _FAILURE,
    "lemma-10-as-printed": _GAP,
    "lemma-10": _GAP,
}


def usual_name(id: str) -> str:
    """The statement's usual name, or else its id written as words."""
    words = id.replace("-", " ").replace("_", " ")
    return NAMES.get(id, words[:1].upper() + words[1:])


def axes(statement: Statement) -> tuple[str, str]:
    """The labels of the horizontal axis and the vertical axis."""
    return _AXES.get(statement.id, ("m", "value of each side"))
