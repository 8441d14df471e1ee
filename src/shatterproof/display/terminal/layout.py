"""Plain text in lines that are at most 100 columns wide."""

import re
import textwrap
from collections.abc import Iterable

WIDTH = 100
GLUE = "\0"  # stands for a space at which no line may break
_RELATION = re.compile(r" (?:[<>=]=?|≈) (?=\S{1,12}(?: |$))")


def wrapped(text: str, first: str = "", rest: str | None = None) -> list[str]:
    """The text after `first`, with later lines lined up under it."""
    hanging = " " * len(first) if rest is None else rest
    glued = _RELATION.sub(lambda m: m[0].replace(" ", GLUE), text)  # keep "m <= 4" on one line
    lines = textwrap.wrap(
        glued, WIDTH, initial_indent=first, subsequent_indent=hanging, break_on_hyphens=False
    )
    return [line.replace(GLUE, " ") for line in lines] or [first.rstrip()]


def indented(lines: Iterable[str], by: int = 2) -> list[str]:
    return [" " * by + line if line else "" for line in lines]
