"""Plain text in lines that are at most 100 columns wide."""

import re
import textwrap
from collections.abc import Iterable

WIDTH = 100
NO_BREAK = "\0"  # stands for a space at which no line may break
_RELATION = re.compile(r" (?:[<>=]=?|≈) (?=\S{1,12}(?: |$))")


class VerdictLine(str):
    """A line that records where its verdict is, so that a terminal can colour that word."""

    span: tuple[int, int]


def verdict_line(before: str, verdict: str, after: str = "") -> VerdictLine:
    return _with_span(before + verdict + after, (len(before), len(before) + len(verdict)))


def _with_span(text: str, span: tuple[int, int]) -> VerdictLine:
    line = VerdictLine(text)
    line.span = span
    return line


def wrapped(text: str, first: str = "", rest: str | None = None) -> list[str]:
    """Wrap the text. The first line begins with `first`, and the others with `rest` or spaces."""
    hanging = " " * len(first) if rest is None else rest
    joined = _RELATION.sub(lambda m: m[0].replace(" ", NO_BREAK), text)  # keep "m <= 4" on one line
    lines = textwrap.wrap(
        joined, WIDTH, initial_indent=first, subsequent_indent=hanging, break_on_hyphens=False
    )
    lines = [line.replace(NO_BREAK, " ") for line in lines] or [first.rstrip()]
    if isinstance(first, VerdictLine):
        lines[0] = _with_span(lines[0], first.span)
    return lines


def indented(lines: Iterable[str], by: int = 2) -> list[str]:
    return [" " * by + line if line else "" for line in lines]
