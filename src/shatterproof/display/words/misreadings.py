"""Letters that a textbook ties together, and that a typed claim leaves independent."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from shatterproof.checking.results import ClauseResult


def possible_misreadings(clause: ClauseResult) -> Iterator[str]:
    """Yield the ways in which a refuted claim may say something that its author did not mean."""
    if not clause.witness:
        return
    values, ranges = clause.witness.values, {v.name: v.range.name for v in clause.variables}
    samples = [name for name, range_ in ranges.items() if range_ in ("Sample", "LabelledSample")]
    if len(samples) == 1 and ranges.get("m") == "Nat":
        (S,) = samples
        is_measured = f"len({S})" in clause.text or f"size({S})" in clause.text
        if not is_measured and values["m"] != len(values[S]):
            yield f"m is not tied to {S}. If it is the sample size, add the premise m = |{S}|."
    if ranges.get("X") == "Real" and "abs(X)" in clause.text:
        for H in [name for name, range_ in ranges.items() if range_ == "Class"][:1]:
            yield f"X was read as a number. For the size of the domain, write points({H})."
    if ranges.get("H") == "Real" and "*H" in clause.text:
        yield "H was read as a number. If it is a class, check the function name before it."
