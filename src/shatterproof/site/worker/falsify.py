"""Read a claim, search it for a counterexample, and suggest repairs."""

from functools import lru_cache
from typing import Any

from shatterproof.checking.requests import SearchedClaim
from shatterproof.display.words.misreadings import possible_misreadings
from shatterproof.display.words.verdicts import VERDICT_WORDS
from shatterproof.site.rendering import fragment
from shatterproof.site.worker import cases
from shatterproof.site.worker.claims import EditorClaim
from shatterproof.site.worker.course import Course
from shatterproof.syntax.conventions import Conventions, under_each_reading


def read(course: Course, text: str) -> dict[str, Any]:
    """The claim as it is understood, under each reading."""
    claim = EditorClaim.of(text, course)
    clauses = [clause for _, clause in under_each_reading(claim.clause).results]
    return {"html": fragment("readings", [(c, claim.rewritten(c)) for c in clauses])}


@lru_cache(maxsize=1)  # the repairs are asked for next
def _searched_text(course: Course, text: str, effort: str) -> SearchedClaim:
    return EditorClaim.of(text, course).request(effort).search()


def falsify(course: Course, text: str, effort: str) -> dict[str, Any]:
    found = _searched_text(course, text, effort)
    clause, witness = found.clause, found.result.witness
    return {
        "verdict": found.result.verdict,
        "html": fragment("searched", found, VERDICT_WORDS, possible_misreadings(found.result)),
        "case": witness and cases.editable(clause, witness),
        "outcome": witness and cases.failing(clause, witness),
    }


def repairs(course: Course, text: str, effort: str) -> dict[str, Any]:
    claim, found = EditorClaim.of(text, course), _searched_text(course, text, effort)
    if (results := found.repairs()) is None:
        return {"html": ""}
    shown = []
    for repair in results:
        # A result holds only its text, which may use the names that `let` gave.
        options = {**claim.options, "for": [found.clause.declarations], "given": []}
        repaired = EditorClaim(options, repair.text, course).clause(Conventions().completed())
        shown.append((repaired, repair, claim.rewritten(repaired)))
    return {"html": fragment("repairs", shown)}


def try_case(course: Course, text: str, case: dict[str, Any]) -> dict[str, Any]:
    """Evaluate an edited counterexample, under the reading for which it was found."""
    return cases.judged(EditorClaim.of(text, course).clause(Conventions().completed()), case)
