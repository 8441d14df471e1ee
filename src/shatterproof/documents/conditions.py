"""What a phrase such as "let $m \\ge d$ be a positive integer" says about its letters."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from shatterproof.documents.formulas import FormulaText, letters_in, symbols_in
from shatterproof.documents.phrases import Phrase, Role
from shatterproof.syntax.names import letter_of, usual_sort
from shatterproof.syntax.reader import plain_name


class ConditionKind(Enum):
    """What a condition states."""

    SORT = auto()  # `text` is the sort of the one name; it is empty if any will do
    PREMISE = auto()
    DEFINITION = auto()  # `text` is what the one name stands for
    UNREAD = auto()  # `text` is what was written


@dataclass(frozen=True)
class Condition:
    kind: ConditionKind
    text: str
    offset: int
    names: tuple[str, ...] = ()  # the variables that it introduces
    letters: frozenset[str] = frozenset()  # those it mentions; if none, it may concern any
    parameters: tuple[str, ...] = ()  # of a definition
    is_passing: bool = False  # it lapses when one of its letters is introduced again
    is_settled: bool = False  # it comes from a comment such as `% given m >= 1`


_NOUNS = {
    "integer": "Int", "whole": "Int", "natural": "Nat", "real": "Real", "number": "",
    "constant": "", "value": "", "scalar": "Real", "class": "Class", "classe": "Class",
    "distribution": "Dist", "hypothesis": "Hypothesis", "hypothese": "Hypothesis",
    "set": "Subset", "subset": "Subset", "event": "Subset", "vector": "List[Real]",
    "random": "Map[Point, Real]", "variable": "", "probability": "Probability", "concept": "",
    "discrete": "", "sample": "Sample",
}  # fmt: skip
_ADJECTIVES = {
    "positive": "> 0", "nonnegative": r"\ge 0", "negative": "< 0", "nonpositive": r"\le 0",
    "nonzero": r"\ne 0", "even": r"\bmod 2 = 0", "odd": r"\bmod 2 = 1",
}  # fmt: skip
_LINKS = ("be", "is", "are", "denote", "denotes")
_NEUTRAL = frozenset(
    """a an the two three any all every each arbitrary fixed given finite nonempty strictly
    valued and also that we now us both further moreover first next again satisfy
    satisfies satisfying have hold holds as to by in particular defined , ; : §""".split()
)
_DEFINING = """let letting put putting set setting define defining denote write writing where here
    take taking choose choosing pick picking substituting plugging with""".split()
_NUMBER_SET = re.compile(
    r"\s*\{?\s*(?:\\math(?:bb|bf|ds|bbm)\s*\{?\s*(?P<latex>[RNZ])[\s}]*|(?P<sign>[ℝℕℤ]))"
    r"(?:[_^]\s*\{?\s*(?P<limit>\+{1,2}|>\s*0|\\geq?\s*0|0)\s*\}?|\^\s*\{?(?P<length>\w)\}?)?[\s.,;]*"
)
_SORT_OF_SET = {"R": "Real", "N": "Nat", "Z": "Int", "ℝ": "Real", "ℕ": "Nat", "ℤ": "Int"}
_SEQUENCE = re.compile(
    r"\s*(?P<letter>\\?[a-zA-Z]+)_\{?1\}?\s*,(?:\s*(?P=letter)_\{?2\}?\s*,)?\s*(?:\\[lc]?dots|\.\.\.)"
    r"\s*,?\s*(?P=letter)_\{?(?P<last>\w)\}?(?P<rest>.*)",
    re.DOTALL,
)
_FUNCTION = re.compile(r"([^()]+?)\s*(?:\\left)?\((.+?)(?:\\right)?\)\s*", re.DOTALL)


def conditions_in(phrase: Phrase) -> list[Condition]:
    """The conditions of a phrase that assumes. Whatever is not understood gives an UNREAD one."""
    unknown = [word for word in phrase.words if not _is_understood(word)]
    if phrase.role is Role.EXISTENCE or phrase.opening in ("unless", "otherwise"):
        return [unread(phrase)]
    found = [unread(phrase)] if unknown else []
    for formula, description in _described(phrase):
        found += _about(formula, description, phrase)
    return found


def unread(phrase: Phrase, letters: frozenset[str] | None = None) -> Condition:
    formulas = phrase.formulas
    words = (item if isinstance(item, str) else f"${item}$" for item in phrase.items)
    text = re.sub(r" ([,;:])", r"\1", " ".join([phrase.opening, *words])).strip(" ,;:")
    if letters is None:
        letters = frozenset().union(*(formula.letters for formula in formulas))
    offset = formulas[0].start if formulas else -1
    return Condition(
        ConditionKind.UNREAD, text, offset, (), letters, is_passing=phrase.role is Role.PASSING
    )


def _stem(word: str) -> str:
    word = word.replace("-valued", "").replace("-", "")
    return word if word in _NOUNS or word in _NEUTRAL else word.removesuffix("s")


def _is_understood(word: str) -> bool:
    return word in _LINKS or _stem(word) in (*_NEUTRAL, *_NOUNS, *_ADJECTIVES)


def _described(phrase: Phrase) -> list[tuple[FormulaText, list[str]]]:
    """Each formula with the words that describe it, which may stand before it or after it."""
    found: list[tuple[FormulaText, list[str]]] = []
    before: list[str] = []  # as in "positive reals $a$ and $b$"
    undescribed: list[list[str]] = []
    is_after = is_fresh = False
    for last, item in zip([None, *phrase.items], phrase.items, strict=False):
        if isinstance(item, FormulaText):
            is_single = not is_fresh and "integer" in before  # "an integer $n$ and $x > 0$"
            found.append((item, [] if is_single or is_after else [*map(_stem, before)]))
            undescribed = [*([] if is_after else undescribed), found[-1][1]]
            is_after = is_fresh = False
        elif item in _LINKS or (isinstance(last, FormulaText) and item not in ("and", ",", ";")):
            is_after, before = True, []
        if isinstance(item, str) and (_stem(item) in _NOUNS or _stem(item) in _ADJECTIVES):
            if is_after:
                is_one = "a" in phrase.words or "an" in phrase.words
                for description in undescribed[-1:] if is_one else undescribed:
                    description.append(_stem(item))
            else:
                before, is_fresh = [*(before if is_fresh else ()), item], True
    return found


def _about(formula: FormulaText, description: Sequence[str], phrase: Phrase) -> Iterator[Condition]:
    def condition(
        kind: ConditionKind, text: str, *names: str, parameters: Sequence[str] = ()
    ) -> Condition:
        letters = formula.letters | {letter_of(name) for name in names}
        is_passing = phrase.role is Role.PASSING
        return Condition(kind, text, formula.start, names, letters, tuple(parameters), is_passing)

    adjectives = [_ADJECTIVES[word] for word in description if word in _ADJECTIVES]
    if listed := _SEQUENCE.fullmatch(formula.text):
        name, i = plain_name(listed["letter"]), "j" if listed["last"] == "i" else "i"
        rest = "" if _NUMBER_SET.fullmatch(listed["rest"].replace(r"\in", "")) else listed["rest"]
        is_plain = not re.search(r"[NZ+]", listed["rest"]) and _sort(name, description) in (
            "",
            "Real",
        )
        yield condition(ConditionKind.SORT, "", name) if is_plain else unread(phrase)
        yield condition(ConditionKind.SORT, "Nat", listed["last"])
        for each in filter(str.strip, [rest.strip(" .,"), *adjectives]):
            text = rf"\forall {i} \in [{listed['last']}]: {listed['letter']}_{i} {each}"
            yield condition(ConditionKind.PREMISE, text, name)
        return
    symbols = formula.subjects if formula.signs else symbols_in(formula.text)
    names = [plain_name(symbol) for symbol in symbols]
    if not all(name.isidentifier() for name in names) or not (names or formula.signs):
        yield unread(phrase, formula.letters)
        return
    if definition := _definition(formula, phrase):
        yield condition(
            ConditionKind.DEFINITION, formula.sides[-1], definition[0], parameters=definition[1:]
        )
        return
    numbers = _NUMBER_SET.fullmatch(formula.sides[-1]) if formula.signs == ["in"] else None
    if numbers:
        sort = _SORT_OF_SET[numbers["latex"] or numbers["sign"]]
        description = [*description, {"Real": "real", "Nat": "natural", "Int": "integer"}[sort]]
        if limit := numbers["limit"]:
            adjectives.append(r"\ge 0" if "ge" in limit or limit == "0" else "> 0")
    elif formula.signs:
        yield condition(ConditionKind.PREMISE, formula.text, *names)
    for symbol, name in zip(symbols, names, strict=True):
        if numbers and numbers["length"]:
            yield condition(ConditionKind.SORT, f"List[{sort}]", name)
            yield condition(
                ConditionKind.PREMISE, f"|{symbol}| = {numbers['length']}", numbers["length"]
            )
        else:
            yield condition(ConditionKind.SORT, _sort(name, description), name)
        yield from (
            condition(ConditionKind.PREMISE, f"{symbol} {each}", name) for each in adjectives
        )


def _sort(name: str, description: Sequence[str]) -> str:
    sorts = [_NOUNS[word] for word in description if _NOUNS.get(word)]
    if "random" in description:
        return _NOUNS["random"]
    if sorts[-1:] == ["Int"]:
        is_natural = usual_sort(name) == "Nat" or {"positive", "nonnegative"} & set(description)
        return "Nat" if is_natural else "Int"
    return sorts[-1] if sorts else ""  # the last noun counts, as in "hypothesis class"


def _definition(formula: FormulaText, phrase: Phrase) -> list[str] | None:
    """The name and the parameters that a formula defines, if it is a definition."""
    is_defining = formula.signs[:1] == [":="] or phrase.opening in _DEFINING
    if not (is_defining and formula.signs and set(formula.signs) <= {"==", ":="}):
        return None
    return defined_by(formula)


def defined_by(formula: FormulaText) -> list[str] | None:
    """The s of `s = ...`, or the f and x of `f(x) = ...`, unless the right side has it too."""
    head = formula.sides[0]
    function = _FUNCTION.fullmatch(head)
    heads = [symbols_in(function[1]), symbols_in(function[2])] if function else [symbols_in(head)]
    if not all(heads) or len(heads[0]) != 1:
        return None
    names = [plain_name(symbol) for symbols in heads for symbol in symbols]
    is_circular = letters_in(heads[0][0]) <= letters_in(formula.sides[-1]) and len(names[0]) == 1
    return names if all(name.isidentifier() for name in names) and not is_circular else None
