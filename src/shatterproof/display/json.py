"""Results as JSON. These keys are promised: they may be added to, and never changed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from shatterproof.display.words.verdicts import grounds
from shatterproof.engines.scopes import POINTS
from shatterproof.engines.trends import GROWS
from shatterproof.sorts import Sort, Variable, sort_of
from shatterproof.values.domain import Domain

if TYPE_CHECKING:
    from shatterproof.checking.mutation import Mutant
    from shatterproof.checking.notes import CheckedStep
    from shatterproof.checking.results import ClauseResult, Result
    from shatterproof.documents.macros import Notice
    from shatterproof.engines import Case, Evidence
    from shatterproof.engines.evidence import BestConstant, Extent

Record = dict[str, Any]


def value(x: Any, sort: Sort | None = None, domain: Domain | None = None) -> Any:
    """A value. Points, and sets of them, become positions in the domain, counted from 0."""
    return (sort or sort_of(x)).record(x, domain)


def case(found: Case | None, variables: Sequence[Variable] = ()) -> Record | None:
    if found is None:
        return None
    ranges = {v.name: v.range for v in variables}
    return {
        name: (ranges.get(name) or sort_of(x)).record(x, found.domain)
        for name, x in found.values.items()
    }


def _evidence(e: Evidence, clause: ClauseResult) -> Record:
    return {
        "engine": e.engine,
        "outcome": e.outcome,
        "scope": e.scope,
        "cases": e.cases,
        "clause": clause.name,
        "met": None if e.cases is None else e.met,
        "nontrivial": None if e.cases is None else e.nontrivial,
        "undecided": e.undecided,
        "skipped": e.skipped,
        "clock": e.clock,
    }


def clause(result: ClauseResult) -> Record:
    witness, undefined, tightest = result.witness, result.undefined, result.tightest
    return {
        "statement": result.text,
        "verdict": result.verdict,
        "witness": case(witness or result.example, result.variables),
        "evidence": [_evidence(e, result) for e in result.evidence],
        "assumes": list(result.assumes),
        "variables": {v.name: str(v.range) for v in result.variables},
        "sides": [value(side.value) for side in witness.sides] if witness else None,
        "given": bool(witness and witness.given),
        "undefined": undefined
        and {"at": case(undefined[0], result.variables), "reason": undefined[1]},
        "nontrivial": result.nontrivial,
        "slack": tightest and tightest.slack,
        "tightest": case(tightest.tightest if tightest else None, result.variables),
        "widest": _extent(result.widest),
        "probably_fails": result.shrinking
        and {"along": result.shrinking.along, "search_ended_at": result.shrinking.edge},
        "trend": result.trend,
        "constants": [constant(found) for found in result.constants],
    }


def _extent(extent: Extent | None) -> Record | None:
    if extent is None:
        return None
    return {"points" if name == POINTS else name: size for name, size in extent.sizes}


def constant(found: BestConstant) -> Record:
    grows = found.trend.word == GROWS
    return {
        "statement": found.claim,
        "name": found.name,
        "value": None if found.value is None else value(found.value),
        "at_least": found.at_least,
        "witness": case(found.witness, found.variables),
        "trend": found.trend.word,
        "along": found.trend.along if grows else None,
        "power": found.trend.power if grows else None,
        "no_constant_at": case(found.no_constant_at, found.variables),
        "cases": found.cases,
        "widest": _extent(found.widest),
    }


def statement(result: Result) -> Record:
    clauses = [{"name": c.name, "expected": c.expected, **clause(c)} for c in result.clauses]
    asserted = [c for c in clauses if c["expected"] == result.expected]
    refuted = next((c for c in asserted if c["witness"] is not None), asserted[0])
    sizes = result.sizes
    return {
        "id": result.id,
        "statement": result.statement,
        "verdict": result.verdict,
        "expected": result.expected,
        "as_expected": result.as_expected,
        **{key: refuted[key] for key in ("witness", "sides", "given")},
        "evidence": [e for c in asserted for e in c["evidence"]],
        "assumes": list(result.assumes),
        "cites": result.cites,
        "finding": result.finding or None,
        "repaired_by": result.repaired_by or None,
        "sample_sizes": sizes
        and {"at": sizes.case, "bound": sizes.asked, "first": sizes.first, "always": sizes.always},
        "clauses": clauses,
    }


def mutant(found: Mutant) -> Record:
    return {
        **clause(found.result),
        "clause": found.clause,
        "change": found.change,
        "standing": found.standing,
    }


def notes(steps: Sequence[CheckedStep], notices: Sequence[Notice]) -> Record:
    return {
        "steps": list(map(_noted_step, steps)),
        "notices": [
            {"file": n.place.file, "line": n.place.line, "message": n.message} for n in notices
        ],
    }


def _noted_step(checked: CheckedStep) -> Record:
    result, step = checked.result, checked.step
    return {
        "file": step.place.file,
        "line": step.place.line,
        "text": step.text,
        "role": step.role,
        "verdict": checked.verdict,
        "reason": checked.reason or (grounds(result) if result else ""),
        "statement": result and result.text,
        "variables": result and {v.name: str(v.range) for v in result.variables},
        "witness": result and case(result.witness, result.variables),
    }
