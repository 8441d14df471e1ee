"""What the reader must know about names: their kinds, their spellings, and words such as `mn`."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from shatterproof.sorts import RANGES, Sort


class Kind(Enum):
    """As much of a name's sort as decides how the text around it is read."""

    NUMBER = auto()  # m(m + 1) is a product
    FUNCTION = auto()  # f(m + 1) is a call
    SET = auto()  # a hypothesis is one too, so h(x) is a call
    FAMILY = auto()  # a set of sets or of functions
    DISTRIBUTION = auto()  # D^m draws m times
    SEQUENCE = auto()  # x_i is a member
    INDEXED = auto()  # x_i is its value at i, and it has no length
    RANDOM = auto()  # a random variable, which is written without its argument
    OTHER = auto()


GREEK = {
    "α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "eps", "ζ": "zeta", "η": "eta",
    "θ": "theta", "ι": "iota", "κ": "kappa", "λ": "lam", "μ": "mu", "ν": "nu", "ξ": "xi",
    "π": "pi", "ρ": "rho", "σ": "sigma", "τ": "tau", "υ": "upsilon", "φ": "phi", "χ": "chi",
    "ψ": "psi", "ω": "omega", "Γ": "Gamma", "Δ": "Delta", "Θ": "Theta", "Λ": "Lambda", "Ξ": "Xi",
    "Π": "Pi", "Σ": "Sigma", "Υ": "Upsilon", "Φ": "Phi", "Ψ": "Psi", "Ω": "Omega",
}  # fmt: skip
LONG_GREEK = {"epsilon": "eps", "lambda": "lam"}
_GREEK_SIGNS = {name: sign for sign, name in GREEK.items()}
_LONG_NAMES = {short: long for long, short in LONG_GREEK.items()}

# These take an argument without brackets, as in ln x.
ELEMENTARY = ("ln", "log", "log2", "log10", "lg", "exp", "sqrt", "sin", "cos", "tan", "sinh",
              "cosh", "tanh")  # fmt: skip
_SORT_OF_LETTER = {name: sort for sort in RANGES.values() for name in sort.letters.split()}
_MAX_WORD = 24
_MAX_FACTORS = 5


def _nothing(name: str) -> Kind | None:
    return None


def letter_of(name: str) -> str:
    """The letter that a name is built on: H for H2, x for x_max, S for S_prime."""
    return name.partition("_")[0].rstrip("0123456789")


def is_letter(name: str) -> bool:
    """Whether the name is one letter, Latin or Greek."""
    return (len(name) == 1 and name.isalpha()) or name in _GREEK_SIGNS or name in LONG_GREEK


def usual_sort(name: str) -> str | None:
    """The sort that the textbooks give to this letter."""
    found = _SORT_OF_LETTER.get(letter_of(name))
    return found.name if found else None


def usual_kind(name: str) -> Kind | None:
    if found := _SORT_OF_LETTER.get(letter_of(name)):
        return kind_of_sort(found.sort)
    return Kind.NUMBER if is_letter(letter_of(name)) else None


def kind_of_sort(sort: Sort) -> Kind:
    if sort.is_number or sort.is_point:
        return Kind.NUMBER
    if sort.is_sequence or sort.kind == "Tuple":
        return Kind.SEQUENCE
    if sort.is_set:
        return Kind.FAMILY if sort.member and sort.member.application else Kind.SET
    if sort.is_weighted:
        return Kind.DISTRIBUTION
    return Kind.FUNCTION if sort.application else Kind.OTHER


def spellings(name: str) -> list[str]:
    """The ways to write one name, its own first: eps, epsilon and ε, or x_1 and x1."""
    letter = letter_of(name)
    rest = name.removeprefix(letter)
    short = LONG_GREEK.get(letter) or GREEK.get(letter, letter)
    letters = [letter, short, _LONG_NAMES.get(short, short), _GREEK_SIGNS.get(short, short)]
    digits = rest.removeprefix("_")
    endings = [rest, digits, f"_{digits}"] if digits.isdecimal() else [rest]
    return list(dict.fromkeys(each + ending for ending in endings for each in letters))


@dataclass(frozen=True)
class KnownNames:
    """The names that are known where a text is read."""

    kind_of: Callable[[str], Kind | None] = _nothing
    result_of: Callable[[str], Kind | None] = _nothing  # the kind of a function's values
    variables: Sequence[str] = ()  # the user's own, among the known names
    free: bool = False  # a letter that is not known is a variable
    guessed: Mapping[str, Kind] = field(default_factory=dict)  # from how the texts use a name
    bound: Mapping[str, Kind | None] = field(default_factory=dict)  # by the loops around
    written: Sequence[str] = ()  # the names in all the texts that are read together

    def knows(self, name: str) -> bool:
        return name in self.bound or self.kind_of(name) is not None

    def certain_kind(self, name: str) -> Kind | None:
        return self.bound[name] if name in self.bound else self.kind_of(name)

    def kind(self, name: str) -> Kind | None:
        if name not in self.bound and self.guessed.get(name) is Kind.RANDOM:
            return Kind.RANDOM
        if certain := self.certain_kind(name):
            return certain
        is_variable = self.free or name in self.bound
        return (self.guessed.get(name) or usual_kind(name)) if is_variable else None

    def known_spelling(self, name: str) -> str | None:
        return next(filter(self.knows, spellings(name)), None)

    def binding(self, bound: Mapping[str, Kind | None]) -> KnownNames:
        """The names inside a loop or a quantifier."""
        return replace(self, bound={**self.bound, **bound})


def factors_of(word: str, is_factor: Callable[[str], bool]) -> list[str] | None:
    """The one shortest way to read a word as a product, such as n, log, n for `nlogn`."""
    if len(word) > _MAX_WORD:
        return None
    beginnings: list[tuple[list[str], str]] = [([], word)]
    for _ in range(_MAX_FACTORS):
        beginnings = [
            ([*factors, rest[:length]], rest[length:])
            for factors, rest in beginnings
            for length in range(1, len(rest) + 1)
            if is_factor(rest[:length]) and not _cuts_a_number(rest, length)
        ]
        if complete := [factors for factors, rest in beginnings if not rest]:
            return complete[0] if len(complete) == 1 else None
    return None


def _cuts_a_number(word: str, position: int) -> bool:
    return position < len(word) and word[position - 1 : position + 1].isdecimal()
