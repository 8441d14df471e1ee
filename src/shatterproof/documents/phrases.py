"""Cut a sentence into phrases that assume something and phrases that claim something.

In "For $x > 0$, since $x < 1$, we have ...", each of `for`, `since` and `we have` starts one.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from shatterproof.documents.formulas import FormulaText, Part, Words
from shatterproof.documents.measures import Item, with_measures_as_formulas


class Role(Enum):
    CLAIM = auto()
    REASON = auto()  # since, because, by
    STANDING = auto()  # let, suppose: it holds until the end of its environment
    PASSING = auto()  # for, if: it holds until another such phrase takes its place
    EXISTENCE = auto()  # there is, for some


@dataclass
class Phrase:
    role: Role
    opening: str  # the words that gave it its role
    items: list[Item] = field(default_factory=list)

    @property
    def formulas(self) -> list[FormulaText]:
        return [item for item in self.items if isinstance(item, FormulaText)]

    @property
    def words(self) -> list[str]:
        return [item for item in self.items if isinstance(item, str)]

    @property
    def assumes(self) -> bool:
        return self.role not in (Role.CLAIM, Role.REASON)


_OPENINGS = {
    Role.STANDING: "let, letting, suppose, supposing, assume, assuming, fix, take, taking, choose, "
    "choosing, pick, picking, consider, put, putting, set, setting, define, defining, denote, "
    "write, writing, where, here, throughout, substituting, plugging, case, otherwise",
    Role.PASSING: "for, if, when, whenever, given, provided, as long as, so long as, every, any, "
    "each, all, with, such that, satisfying, s.t, unless, subject to, under, as soon as, once",
    Role.EXISTENCE: "there exists, there exist, there is, there are, for some, some",
    Role.REASON: "since, because, by, using, from, due to, recall, recalling, applying",
    Role.CLAIM: "then, so, hence, thus, therefore, consequently, we have, one has, we get, "
    "we obtain, we see, we find, we conclude, we know, we claim, it follows, it holds, gives, "
    "yields, implies, shows, note, observe, has, have, holds, show, prove, ⟹, ⟺",
}
_ROLE_OF = {
    tuple(words.split()): role for role, each in _OPENINGS.items() for words in each.split(", ")
}
# These contain such a word, and say nothing about the mathematics.
_IDIOMS = re.compile(
    r"\b(?:for (?:example|instance|short|brevity|simplicity|convenience|completeness|now)"
    r"|for the (?:first|second|third|last|other|upper|lower|left|right|inductive|induction|base)"
    r"[\w -]{0,20}?(?:inequality|equality|part|claim|bound|term|side|direction|step|case)"
    r"|(?:taking|take) (?:the )?(?:natural )?(?:logarithms?|logs?|square roots?|expectations?)"
    r"(?: o[nf] both sides)?|let us|let's|putting (?:it all|this|these|everything) together"
    r"|in all|all in all|in this case|in either case|as follows)\b"
)
_WORD = re.compile(r"s\.t|[^\W_]+(?:['-][^\W_]+)*|[,;:⟹⟺§<>=≤≥]")
# A display after one of these still belongs to the phrase, as in "let $m$ satisfy \[...\]".
_LEADS_TO_A_DISPLAY = frozenset(
    """that satisfy satisfies satisfying be as by and where with if when provided s.t""".split()
)
_QUANTIFIERS = ("every", "any", "each", "all")


def phrases(parts: Sequence[Part]) -> list[Phrase]:
    items = with_measures_as_formulas(list(_items(parts)))
    found = [Phrase(Role.CLAIM, "")]
    i = 0
    while i < len(items):
        if opening := _opening_at(items, i, found[-1]):
            role = _ROLE_OF[opening]
            # "such that" and "with" go on with what the phrase before them began.
            goes_on = found[-1].assumes and opening[0] in ("such", "with", "satisfying", "s.t")
            found.append(Phrase(found[-1].role if goes_on else role, " ".join(opening)))
            i += len(opening)
            continue
        if isinstance(formula := items[i], FormulaText) and _is_claimed(
            formula, found[-1], items[i + 1 :]
        ):
            found.append(Phrase(Role.CLAIM, ""))
        found[-1].items.append(items[i])
        i += 1
    return [phrase for phrase in found if phrase.items or phrase.opening]


def _items(parts: Sequence[Part]) -> Iterator[Item]:
    for part in parts:
        if isinstance(part, Words):
            yield from _WORD.findall(_IDIOMS.sub(" ", part.text.lower()))
        else:
            yield part


def _opening_at(items: Sequence[Item], i: int, current: Phrase) -> tuple[str, ...] | None:
    candidates = (tuple(items[i : i + length]) for length in (3, 2, 1))
    words = (each for each in candidates if all(isinstance(item, str) for item in each))
    opening = next((each for each in words if each in _ROLE_OF), None)
    if opening is None:
        return None
    word, last = opening[0], items[i - 1] if i else ""
    if word == "set" and last not in ("", "we", "and", "now", "then", "first", "next", ","):
        return None  # the noun
    if current.assumes and not current.formulas and word in (*_QUANTIFIERS, "have", "has"):
        return None  # as in "for all" and "suppose we have"
    if current.assumes and (
        last in ("be", "is", "are", "denote", "defined", "given") or word == "has"
    ):
        is_subject = current.opening in _QUANTIFIERS and word == "has"  # "every class H has"
        return opening if is_subject else None  # type: ignore[return-value]
    return opening  # type: ignore[return-value]


def _is_claimed(formula: FormulaText, phrase: Phrase, rest: Sequence[Item]) -> bool:
    """Whether the formula is what a phrase such as "for $x > 0$," has been leading up to."""
    last = phrase.items[-1] if phrase.items else None
    if phrase.role is Role.CLAIM or not formula.signs or last is None:
        return False
    if formula.display is not None:
        if phrase.role is Role.REASON:
            return True
        if phrase.opening in _QUANTIFIERS and last in ("satisfies", "satisfy"):
            return True
        is_parallel = isinstance(last, FormulaText) and last.display is not None
        names_it = phrase.role is Role.STANDING and not phrase.formulas
        return not (is_parallel or names_it or last in _LEADS_TO_A_DISPLAY)
    is_final = not any(isinstance(item, FormulaText) or item in ("then", "have") for item in rest)
    return last in (",", ":") and is_final and phrase.role in (Role.PASSING, Role.REASON)
