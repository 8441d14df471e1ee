"""The whole language on one page, taken from the definitions themselves."""

from typing import Any

from shatterproof.core.definitions import Definition
from shatterproof.display.terminal.layout import wrapped
from shatterproof.language.parser import FOLDS
from shatterproof.operators.primitives import BUILTINS, LITERALS
from shatterproof.sorts import RANGES
from shatterproof.values.spelling import spell
from shatterproof.vocabulary import BY_SUBJECT

_NESTED = ("(A, B)", "Set[T]", "List[T]", "Map[A, B]")
_FORMS = (
    "+ - * / // % **, chained comparisons, and, or, not, implies(p, q), x if c else y, abs",
    "for sets and classes: in, | (union), & (intersection), - (difference), <= (inclusion)",
    "f(x), h(x), D(x), D(A), S[i], S[:i]; {...} and [...] with members or a comprehension",
    "f + g, alpha*F, F + G and the like, entry by entry, on lists, functions and sets of functions",
    f"{', '.join(FOLDS)} of a generator, as in Pr(x in A for x in D)",
    "all and any over a whole sort, as in all(... for lam in Real)",
)


def entry(name: str, meaning: Any) -> tuple[str, str]:
    """How a name is called, and what it means."""
    meaning = LITERALS.get(meaning, meaning) if isinstance(meaning, type) else meaning
    if isinstance(meaning, Definition):
        literal = meaning in LITERALS.values()
        return f"{name}(...)" if literal else meaning.signature, " ".join(meaning.doc.split())
    return name, spell(meaning)


def glossary() -> list[str]:
    lines = ["Sorts", *wrapped(", ".join([*RANGES, *_NESTED]), "  "), "", "Forms"]
    lines += [line for form in _FORMS for line in wrapped(form, "  ", "    ")]
    for subject, names in {"Collections": BUILTINS, **BY_SUBJECT}.items():
        lines += ["", subject]
        for name, meaning in names.items():
            call, words = entry(name, meaning)
            lines += [f"  {call}", *wrapped(words, "      ")]
    return lines
