"""How the lecture writes its letters and its quantities."""

import re
from collections.abc import Callable

from shatterproof.display.formulas import (
    RAISED,
    Formula,
    Grip,
    applied,
    choose,
    fenced,
    infix,
    letter,
    mark,
    numeral,
    prose,
    root,
    row,
    scripted,
    word,
)
from shatterproof.language.definitions import Definition
from shatterproof.language.primitives import BUILTINS, DOMAIN
from shatterproof.vocabulary import NAMESPACE

_GREEK = {
    "alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "eps": "ε", "epsilon": "ε", "eta": "η",
    "theta": "θ", "kappa": "κ", "lam": "λ", "mu": "μ", "nu": "ν", "rho": "ρ", "sigma": "σ",
    "tau": "τ", "phi": "φ", "psi": "ψ", "omega": "ω", "Delta": "Δ",
}  # fmt: skip

# What a variable of each range is, in the words before its name.
RANGE_WORDS = {
    "Class": "class",
    "Functions": "set of [0, 1]-valued functions",
    "SignedFunctions": "set of real-valued functions",
    "Function": "[0, 1]-valued function",
    "Dist": "distribution",
    "LabelledDist": "labelled distribution",
    "Sample": "sample",
    "LabelledSample": "labelled sample",
    "Subset": "set",
    "Hypothesis": "hypothesis",
    "Point": "point",
}
NUMBER_SETS = {"Nat": "ℕ", "Real": "ℝ", "Unit": "(0, 1)", "Probability": "[0, 1]"}


def name(text: str) -> Formula:
    """eps is ε, and S1 is S₁."""
    stem, index = re.fullmatch(r"(.*?)(\d*)", text, re.DOTALL).groups()  # type: ignore[union-attr]
    stem = _GREEK.get(stem, stem)
    if len(stem) != 1:
        return letter(text)
    return scripted(letter(stem), numeral(index)) if index else letter(stem)


def polished(text: str) -> str:
    """A sentence with its Greek letters, small powers and relations as they are printed."""
    text = re.sub(r"\b(eps|delta|theta|gamma)\b", lambda found: _GREEK[found[0]], text)
    text = re.sub(r"(?<=[\w)])\*\*([23dmn])\b", lambda found: RAISED[found[1]], text)
    return text.replace(" <= ", " ≤ ").replace(" >= ", " ≥ ").replace(" == ", " = ")


def bars(x: Formula) -> Formula:
    return fenced("|", x, "|")


def _of(symbol: Formula, below: Formula, *arguments: Formula, above: str = "") -> Formula:
    return applied(scripted(symbol, below, word(above) if above else None), *arguments)


def power(base: Formula, exponent: Formula) -> Formula:
    return scripted(base.at_least(Grip.ATOM), above=exponent).gripping(Grip.POWER)


_NOTATION: dict[str, Callable[..., Formula]] = {
    "sqrt": root,
    "binom": choose,
    "log2": lambda x: _of(word("log"), numeral("2"), x),
    "floor": lambda x: fenced("⌊", x, "⌋"),
    "ceil": lambda x: fenced("⌈", x, "⌉"),
    "factorial": lambda n: row(n.at_least(Grip.ATOM), mark("!")).gripping(Grip.POWER),
    "len": bars,
    "size": bars,
    "domain": lambda H: scripted(letter("𝒳"), H),
    "points": lambda H: bars(scripted(letter("𝒳"), H)),
    "vc": lambda H: applied(word("VC"), H),
    "ldim": lambda H: applied(word("Ldim"), H),
    "growth": lambda H, m: _of(letter("π"), H, m),
    "traces": lambda H, A: _of(letter("π"), H, A),
    "sauer_bound": lambda m, d: applied(word("Φ"), m, d),
    "samples": power,
    "signs": lambda m: power(prose("{−1, 1}"), m),
    "binomial": lambda m, p: applied(word("Bin"), m, p),
    "histogram": lambda S: scripted(letter("h"), S),
    "tv": lambda P, Q: _of(letter("d"), word("TV"), P, Q),
    "kl": lambda P, Q: applied(word("KL"), row(P, infix("∥"), Q)),
    "rep": lambda D, F, S: _of(word("Rep"), D, F, S),
    "rep_one_sided": lambda D, F, S: _of(word("Rep"), D, F, S, above="+"),
    "rademacher": lambda F, S: _of(letter("R"), S, F),
    "rademacher_abs": lambda F, S: _of(letter("R"), S, F, above="abs"),
    "risk": lambda P, h: _of(letter("L"), P, h),
    "sample_error": lambda S, h: _of(letter("L"), S, h),
}
# The argument that goes into a script, where only a short one can be read.
_SCRIPTED = dict.fromkeys(("domain", "points", "growth", "traces", "histogram", "risk"), 0)
_SCRIPTED |= {"rep": 0, "rep_one_sided": 0, "sample_error": 0, "rademacher": 1, "rademacher_abs": 1}
_LONGEST_SCRIPT = 6


def is_ours(definition: Definition, *names: str) -> bool:
    """Whether it is the vocabulary's, and not a user's own under the same name."""
    ours = BUILTINS.get(definition.name) or NAMESPACE.get(definition.name)
    known = isinstance(ours, Definition) and definition in (ours, DOMAIN, *ours.overloads)
    return known and (not names or definition.name in names)


def call(definition: Definition, arguments: list[Formula]) -> Formula:
    """In the lecture's notation if it has one, and otherwise by name."""
    script = _SCRIPTED.get(definition.name)
    if is_ours(definition, *_NOTATION) and (
        script is None or len(arguments[script].text) <= _LONGEST_SCRIPT
    ):
        return _NOTATION[definition.name](*arguments)
    return applied(word(definition.name), *arguments) if arguments else word(definition.name)
