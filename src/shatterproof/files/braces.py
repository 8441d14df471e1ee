"""Find the sets in plain text or LaTeX, such as h1 = {1, 2} or H = {{1}, {2}}."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate

from shatterproof.files.cells import DataRow
from shatterproof.files.limits import MAX_LINES, MAX_MEMBERS, at_most
from shatterproof.files.lines import TextLine
from shatterproof.files.request import Request, quoted
from shatterproof.values.domain import MAX_POINTS
from shatterproof.values.errors import InputError

_LATEX = (
    (r"(?<!\\)%.*", ""),
    (r"\\(?:begin|end|label|usepackage|documentclass)(?:\[[^][]{0,99}\])?\{[^{}]*\}", " "),
    (r"\\\\|\\[,;:! ()\[\]]|\\(?:left|right|[bB]igg?[lr]?|q?quad|item)\b|[$&~]", " "),
    (r"\\[lc]?dots[cb]?\b", "..."),
    (r"\\(?:math|text)[a-z]{0,6}\b ?", ""),
    # Bare braces only group, and escaped ones are the sets.
    (r"(?<!\\)[{}]", ""),
    (r"\\\{|\\lbrace\b", "{"),
    (r"\\\}|\\rbrace\b", "}"),
)
_EMPTY = re.compile(r"[∅Ø⌀]|\\emptyset|\\varnothing|\b(?:frozen)?set\(\)|(?<=[=:] )empty\b")
_NAME = re.compile(r"""([^\s,;:=$({\["'`*]+)["'`*]{0,2} *(?::?=|:) *(?:frozenset\()?\Z""")
# Signs that a set is computed rather than listed.
_OPERATION = re.compile(
    r"=(?! *[\[{]\s*(?:\w+ ?= ?)?(?:frozenset\()?\Z)"  # an = that opens no list of sets
    r"|[∪∩∖×]|\\(?:cup|cap|setminus|times)|\A *(?:[-+|&\\] *\Z|\^|[-\\] *\w)"
)
# A line such as `h2: 1, 2`, `1, 2` or `...`, which has lost its braces.
_UNBRACED = re.compile(
    r"(?mi)^ {0,9}(?:(?:[^\W\d]{1,20}\d{1,9}\b|(?:domain|points|\w) *:).*|\d[\d,; ]*)(?=\n)|\.\.\."
)
_WHOLE_LINE = re.compile(r"(?<=\n)[^\w\n]*\w.*\n")
_RANGE = re.compile(r"(\D{0,40})(\d{1,9})")


def set_rows(lines: list[TextLine], request: Request) -> list[DataRow]:
    """A named row for each set. The name is empty if the set has none."""
    text = "\n".join(line.text for line in lines)
    at_most(MAX_LINES, text.count("{"), "sets")
    if latex := "\\{" in text or "\\lbrace" in text:
        request.note("LaTeX")
        for pattern, plain in _LATEX:
            text = re.sub(pattern, plain, text)
    text = _EMPTY.sub("{}", text.replace("…", "..."))
    at_most(MAX_LINES, text.count("{"), "sets")
    ends = list(accumulate(len(line) + 1 for line in text.split("\n")))
    rows: list[DataRow] = []

    def where(position: int) -> str:
        return lines[min(bisect_right(ends, position), len(lines) - 1)].where

    def skip(gap: str, start: int) -> None:
        """Text between the sets is skipped only if it cannot be a mistyped hypothesis."""
        stray = _OPERATION.search(gap)
        if not stray and not latex:
            stray = _UNBRACED.search(gap) or (_WHOLE_LINE.search(gap) if rows else None)
        if stray:
            line = gap[gap.rfind("\n", 0, stray.start()) + 1 :].split("\n")[0]
            raise InputError(
                f"{where(start + stray.start())}: cannot read {quoted(line)}; list each set in "
                "full, as in h1 = {1, 2}, and start a remark with #"
            )

    done = total = 0
    for start, end in _innermost(text, where):
        near = max(done, start - 60)
        name = _NAME.search(text[near:start].rstrip())
        skip(text[done : near + name.start() if name else start], done)
        members = listed(text[start + 1 : end - 1], where(start))
        at_most(MAX_MEMBERS, total := total + len(members), "members of sets")
        rows.append(DataRow(where(start), [name[1] if name else "", *members], named=True))
        done = end
    skip(text[done:] + "\n", done)
    return rows


def _innermost(text: str, where: Callable[[int], str]) -> Iterator[tuple[int, int]]:
    """Where each set that holds no other set starts and ends."""
    opened: list[int] = []
    previous = -1
    for brace in re.finditer("[{}]", text):
        closes, inside = brace[0] == "}", bool(opened) and opened[-1] == previous
        if closes and not opened:
            raise InputError(f"{where(brace.start())}: this }} closes nothing; add its {{")
        if not closes and len(opened) == 2:
            raise InputError(f"{where(opened[-1])}: sets are nested too deep, or a }} is missing")
        if closes and inside:
            yield previous, brace.end()
        elif len(opened) == 1:  # between the sets of H = {{1}, {2}}
            between = _NAME.sub("", text[previous + 1 : brace.start()].rstrip()[-60:])
            if between.replace("frozenset", "").strip("(),; \t\n"):
                raise InputError(f"{where(previous)}: points and sets are mixed; is a }} missing?")
        previous = brace.start()
        opened = opened[:-1] if closes else [*opened, previous]
    if opened:
        raise InputError(f"{where(opened[-1])}: this {{ is never closed; add its }}")


def listed(text: str, where: str) -> list[str]:
    """The names in `a, b, c`, `a b c` or `1, ..., 5`."""
    if re.search(r"[:|<>=≤≥∈()\[\]]|\\(?:mid|in|[lg]eq?)\b", text):
        raise InputError(f"{where}: cannot read {quoted(text)}; list the points by plain names")
    text = re.sub(r"(?:, *)?\.{2,3} *,?", ",...,", text) if ".." in text else text
    parts = re.split("[,;]", text) if "," in text or ";" in text else text.split()
    names = [part.strip().strip("\"'") for part in parts]
    if slip := next((name for name in names if re.fullmatch(r"\d+\.?\s[\s\d]+", name)), None):
        raise InputError(f"{where}: found {quoted(slip)}; put a comma between each two points")
    names = names[:-1] if names and not names[-1] else names
    if "..." not in names[1:-1]:
        return names
    i = names.index("...", 1)
    low, high = _RANGE.fullmatch(names[i - 1]), _RANGE.fullmatch(names[i + 1])
    if low and high and low[1] == high[1] and not low[1].endswith("-"):
        stem, first, last = low[1], int(low[2]), int(high[2])
        at_most(MAX_POINTS, last - first, "points")
        # Only a step of one is certain: 2, 4, ..., 10 is refused.
        if first < last and (i == 1 or names[i - 2] == f"{stem}{first - 1}"):
            names[i : i + 1] = [f"{stem}{k}" for k in range(first + 1, last)]
    return names
