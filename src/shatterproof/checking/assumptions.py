"""The results from the literature that a verdict assumes.

A display that names an assumption must also state it. This module looks up each name's statement,
and a result carries those statements with it.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from shatterproof.values import citations


@dataclass(frozen=True)
class Assumption:
    """A result from the literature that was used without being proved."""

    name: str
    words: str


def stated(names: Iterable[str]) -> tuple[Assumption, ...]:
    """Look up the statement of each name, leaving out repeats."""
    unknown = "Its statement is not on record."
    return tuple(Assumption(n, citations.STATEMENTS.get(n, unknown)) for n in dict.fromkeys(names))
