"""Triggers: the lines of a lemma that tell the search when to use it without being asked."""

from dataclasses import dataclass

from shatterproof.core.terms import Term

# If a step contains a term that matches `about`, the lemma is applied and its hypotheses become
# subgoals. If a term matches `whenever`, that instance of the lemma is just given to the solver.
ABOUT, WHENEVER = "about", "whenever"
# The words that may follow the terms of a `whenever` line, after a semicolon.
TAGS = {
    "written": "only for terms that the proof wrote, since the lemma brings in others as large",
    "thorough": "only once the quick attempts have failed",
    "final": "the terms that it brings in need no lemmas of their own",
    "smaller": "the terms that it brings in are smaller, and count as written",
    "nested": "also for terms under several binders",
    "unordered": "the order of its two terms does not matter",
    "closed": "the definition of the term is not opened unless the line names it",
    "total": "it says which sum or mean the term is",
}


@dataclass(frozen=True, eq=False)
class Trigger:
    kind: str  # ABOUT or WHENEVER
    patterns: tuple[Term, ...]  # one, or two that must both occur
    tags: frozenset[str] = frozenset()
