"""Results as JSON. These keys are promised: they may be added to, and never changed."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from shatterproof.display.words.verdicts import evidence_summary
from shatterproof.engines.scopes import POINTS
from shatterproof.engines.trends import GROWS
from shatterproof.sorts import Sort, Variable, sort_of
from shatterproof.values.domain import Domain

if TYPE_CHECKING:
    from shatterproof.checking.dimensions import ClassDimension, FamilyDimension, GrowthValues
    from shatterproof.checking.mutation import Mutant
    from shatterproof.checking.notes import CheckedStep
    from shatterproof.checking.results import ClauseResult, Result
    from shatterproof.documents.macros import Notice
    from shatterproof.engines import Case, Evidence
    from shatterproof.engines.evidence import BestConstant, Extent
    from shatterproof.language.statements import Statement
    from shatterproof.proofs import LibraryEntry, ProofReport

Record = dict[str, Any]
_LONGEST_GROWTH = 1000  # for a larger --growth, the list ends at the size of the domain


def value(x: Any, sort: Sort | None = None, domain: Domain | None = None) -> Any:
    """A value. Points, and sets of them, become positions in the domain, counted from 0."""
    return (sort or sort_of(x)).record(x, domain)


def evaluation(x: Any, sort: Sort, domain: Domain | None, assumes: Collection[str]) -> Record:
    record = {"value": value(x, sort, domain)}
    return record | {"assumes": sorted(assumes)} if assumes else record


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


def falsification(result: ClauseResult, repairs: Iterable[ClauseResult]) -> Record:
    return {**clause(result), "repairs": list(map(clause, repairs))}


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


def _statement(result: Result) -> Record:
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


def checklist(results: Iterable[Result]) -> Record:
    return {"results": list(map(_statement, results))}


def mutation(
    results: Iterable[tuple[Statement, Sequence[Mutant]]], unrefuted: Sequence[str]
) -> Record:
    listed = [{"id": s.id, "mutants": list(map(_mutant, mutants))} for s, mutants in results]
    return {"results": listed, "without_refuted_mutant": list(unrefuted)}


def _mutant(found: Mutant) -> Record:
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
        "reason": checked.reason or (evidence_summary(result) if result else ""),
        "statement": result and result.text,
        "variables": result and {v.name: str(v.range) for v in result.variables},
        "witness": result and case(result.witness, result.variables),
    }


def proof(reports: Mapping[str, ProofReport]) -> Record:
    """The worst of the reports, and then each of them under the name of its clause."""
    from shatterproof.checking.proof_texts import worst  # the prover is slow to import

    return {
        **_proof_report(worst(reports.values())),
        "axioms": sorted({name for report in reports.values() for name in report.axioms}),
        "clauses": [{"name": name, **_proof_report(report)} for name, report in reports.items()],
    }


def _proof_report(report: ProofReport) -> Record:
    variables = next((step.variables for step in report.steps if step.witness), ())
    return {
        "verdict": report.verdict,
        "line": report.line,
        "reason": report.reason,
        "witness": case(report.witness, variables),
        "assumes": list(report.assumes),
        "axioms": list(report.axioms),
        "steps": [
            {"line": s.line, "text": s.text, "status": s.status, "reason": s.reason}
            for s in report.steps
        ],
        "clock": report.clock,
    }


def library(entries: Sequence[LibraryEntry], faults: Mapping[str, str] | None = None) -> Record:
    """`faults` has an entry for each lemma that was checked. It is empty if the proof passed."""
    keys = ("name", "statement", "subject", "doc", "axioms")
    record: Record = {
        f"{kind}s": [{key: getattr(e, key) for key in keys} for e in entries if e.kind == kind]
        for kind in ("axiom", "lemma")
    }
    if faults is not None:
        failed = {name: fault for name, fault in faults.items() if fault}
        record |= {"proved": len(faults) - len(failed), "faults": failed}
    return record


def dimension(found: ClassDimension | FamilyDimension, how_read: str = "") -> Record:
    from shatterproof.checking.dimensions import FamilyDimension  # `eval --json` does without it

    record = _of_family(found) if isinstance(found, FamilyDimension) else _of_class(found)
    return record | {"read": how_read} if how_read else record


def _of_class(found: ClassDimension) -> Record:
    H = found.hypotheses
    positions = sorted(map(H.domain.position, found.shattered))
    record = {
        "vc": len(positions),
        "shattered": positions,
        "verdict": found.verdict,
        "points": len(H.domain),
        "size": len(H),
        "shattered_names": [str(H.domain.points[i]) for i in positions],
        **_growth(found.growth),
    }
    if found.growth and found.has_constant_tail and found.growth.asked <= _LONGEST_GROWTH:
        record["growth"] += [len(H)] * (found.growth.asked - len(H.domain))
    return record


def _of_family(found: FamilyDimension) -> Record:
    shattering = found.dimension.shattering
    return {
        "vc": found.dimension.vc,
        "shattered": value(shattering.points),
        "verdict": found.verdict,
        "reason": found.dimension.reason,
        "hypotheses": [
            {"labels": list(map(int, labels)), "parameters": value(theta)}
            for labels, theta in sorted(shattering.hypotheses.items())
        ],
        **_growth(found.growth),
        "assumes": list(found.assumes),
    }


def _growth(growth: GrowthValues | None) -> Record:
    if growth is None:
        return {}
    return {"growth": list(growth.counts), "growth_stopped": growth.stop and growth.stop.reason}
