"""Names as they are printed: Greek letters, and digits as subscripts."""

import re

from shatterproof.notation.formulas import RAISED, Formula, letter, numeral, scripted

GREEK = {
    "alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "eps": "ε", "epsilon": "ε", "eta": "η",
    "theta": "θ", "kappa": "κ", "lam": "λ", "mu": "μ", "nu": "ν", "rho": "ρ", "sigma": "σ",
    "tau": "τ", "phi": "φ", "psi": "ψ", "omega": "ω", "Delta": "Δ", "xi": "ξ",
    "zeta": "ζ", "Phi": "Φ", "ell": "ℓ",
}  # fmt: skip
_COMMANDS = {name: f"\\{name}" for name in (*GREEK, "pi") if name != "ell"}
_COMMANDS |= {"eps": r"\varepsilon", "lam": r"\lambda"}


_NAME = re.compile(
    r"(?P<stem>[^\W\d_]+)(?:_(?P<mark>prime|star|hat|bar|tilde))?"
    r"(?:_?(?P<digits>\d+)|_(?P<index>[^\W\d_]+))?"
)
_MARKS = {"prime": "′", "star": "*", "hat": "\u0302", "bar": "\u0304", "tilde": "\u0303"}


def name(text: str) -> Formula:
    """eps is ε, both S1 and S_1 are S₁, and x_prime_i is x′ᵢ."""
    found = _NAME.fullmatch(text)
    if found is None or len(stem := GREEK.get(found["stem"], found["stem"])) != 1:
        return letter(text)
    base = letter(stem + _MARKS.get(found["mark"], ""))
    if found["digits"]:
        return scripted(base, numeral(found["digits"]))
    return scripted(base, name(found["index"])) if found["index"] else base


def with_math_symbols(text: str) -> str:
    """A sentence with its Greek letters, small powers and relations as they are printed."""
    text = re.sub(r"\b(eps|delta|theta|gamma)\b", lambda found: GREEK[found[0]], text)
    text = re.sub(r"(?<=[\w)])\*\*([23dmn])\b", lambda found: RAISED[found[1]], text)
    return text.replace(" <= ", " ≤ ").replace(" >= ", " ≥ ").replace(" == ", " = ")


def latex_name(text: str) -> str:
    r"""eps is \varepsilon, x_1 is x_{1}, and S_prime is S'."""
    found = re.fullmatch(r"([^\W\d_]+)(?:_?(\d+)|_(prime|star|hat|bar|tilde))?", text)
    if found is None or not (len(found[1]) == 1 or found[1] in _COMMANDS):
        return r"\mathit{" + text.replace("_", r"\_") + "}"
    stem, index, mark = found.groups()
    letter = _COMMANDS.get(stem, stem)
    if index:
        return f"{letter}_{{{index}}}"
    return {None: letter, "prime": f"{letter}'", "star": f"{letter}^*"}.get(
        mark, rf"\{mark}{{{letter}}}"
    )
