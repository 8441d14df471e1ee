"""A verdict and its evidence, in a few words."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from shatterproof.display.words import constants
from shatterproof.display.words.witnesses import comparison
from shatterproof.engines.evidence import (
    EXHAUSTED,
    PROVED,
    UNKNOWN,
    VACUOUS,
)

if TYPE_CHECKING:
    from shatterproof.checking.results import ClauseResult, Result, SampleSizes


VERDICT_WORDS = {
    "proved": "It holds on every finite domain and at every size, given what it is said to assume.",
    "exhausted": "No counterexample exists within the scope shown beside it. Beyond that scope it "
    "is not proved.",
    "sampled": "No counterexample was among the cases tried. This is not a proof.",
    "refuted": "It is false, and a witness shows it.",
    "vacuous": "No case met the premises, so nothing was tested.",
    "unknown": "Nothing could be decided.",
}


def slack(clauses: Sequence[ClauseResult]) -> str:
    """The least gap between the sides that was seen, as a share of the larger."""
    gaps = [c.tightest.slack or 0 for c in clauses if c.tightest and not c.witness]
    if not gaps:
        return ""
    return "<1%" if 0 < min(gaps) < 0.01 else ">99%" if 0.99 < min(gaps) < 1 else f"{min(gaps):.0%}"


def count(n: int) -> str:
    return f"{n:,}" if n < 10**9 else f"{n / 10**9:,.1f} bn"


def evidence_summary(clause: ClauseResult) -> str:
    """What the verdict rests on, in a few words."""
    decisive, witness = clause.decisive, clause.witness
    if witness:
        values = f"; {comparison(witness)} is false" if witness.sides else ""
        found = "a given witness" if witness.given else f"found by {decisive.engine}"
        assumed = f"; assumes {', '.join(clause.assumes)}" if clause.assumes else ""
        return found + (values if len(values) < 60 else "") + assumed
    if clause.undefined:
        case, reason = clause.undefined
        return f"undefined at {case}: {reason}" if case.values else f"undefined: {reason}"
    words = [decisive.scope]
    if clause.verdict == PROVED:
        words = [f"z3, {decisive.scope}" if decisive.engine == "z3" else decisive.scope]
    elif clause.verdict == VACUOUS:
        words = ["no case met the premises"]
    elif clause.verdict == EXHAUSTED and clause.widest:
        words.append(f"widest sampled: {clause.widest}")
    if clause.shrinking:
        words.append(f"probably fails at larger sizes, as {clause.shrinking.along} grows")
    words += [f"{constants.headline(c)}, trend: {c.trend.word}" for c in clause.constants]
    if undecided := sum(e.undecided for e in clause.evidence):
        words.append(f"{undecided:,} undecided")
    if clause.assumes:
        words.append(f"assumes {', '.join(clause.assumes)}")
    words += [
        f"proof: {e.scope}" for e in clause.evidence if (e.engine, e.outcome) == ("proof", UNKNOWN)
    ]
    return "; ".join(words)


def label(result: Result) -> str:
    """Where the statement is in its source, and what kind of fault the source has there."""
    return ", ".join(filter(None, [result.cites, result.finding]))


def size_words(sizes: SampleSizes) -> str:
    m = sizes.variable
    holds = f"holds from {m} = {sizes.always}"
    if sizes.first < sizes.always:
        holds = f"first holds at {m} = {sizes.first}, and always from {sizes.always}"
    return f"{holds}; the bound asks {sizes.asked}; at {sizes.case}"
