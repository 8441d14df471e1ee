"""Phrases that give a size in words, such as "a class $H$ of VC dimension $d$"."""

import re
from collections.abc import Sequence

from shatterproof.documents.formulas import FormulaText, symbols_in

Item = str | FormulaText  # a word in lower case, a punctuation mark, or a formula

_FORMULA = "$"  # stands for a formula among the words
_NOUN = r"(?:an?|any|every) (?:(?:finite|hypothesis|concept|nonempty) )*(?:class|sample|set|subset)"
_MEASURED = re.compile(
    rf"(?:{_NOUN} (?P<after>\$)|(?P<before>\$) (?:be|is) {_NOUN}) (?P<words>(?:of|with|having) "
    r"(?P<measure>vc[ -]dimension|size|cardinality) (?:(?P<limit>at most|at least) )?\$)"
)
_SIGNS = {None: "=", "at most": r"\le", "at least": r"\ge"}


def with_measures_as_formulas(items: Sequence[Item]) -> list[Item]:
    """Rewrite "of VC dimension $d$" as "satisfying $VC(H) = d$", and likewise "of size $m$"."""
    text = " ".join(item if isinstance(item, str) else _FORMULA for item in items)
    rewritten = list(items)
    for found in reversed(list(_MEASURED.finditer(text))):
        places = max(found.start("after"), found.start("before")), *found.span("words")
        subject, first, last = (text.count(" ", 0, place) for place in places)
        name, value = items[subject], items[last]
        assert isinstance(name, FormulaText)
        assert isinstance(value, FormulaText)
        if len(symbols_in(name.text)) == 1 and value.display is None:
            measure = rf"\mathrm{{VC}}({name})" if "vc" in found["measure"] else f"|{name}|"
            condition = FormulaText(f"{measure} {_SIGNS[found['limit']]} {value}", value.start)
            rewritten[first : last + 1] = ["satisfying", condition]
    return rewritten
