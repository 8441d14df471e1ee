"""Check an answer to an exercise of the lesson."""

from dataclasses import replace
from typing import Any

from shatterproof import proofs
from shatterproof.checking.requests import SearchedClaim
from shatterproof.checking.stored import stored_case
from shatterproof.core.terms import Call, walk
from shatterproof.display.words.verdicts import VERDICT_WORDS
from shatterproof.engines.evidence import HOLDING
from shatterproof.engines.trials import inequality
from shatterproof.site import lesson
from shatterproof.site.rendering import fragment
from shatterproof.site.worker import cases, prove
from shatterproof.site.worker.claims import EditorClaim
from shatterproof.site.worker.course import Course
from shatterproof.syntax.conventions import NO_CONVENTIONS
from shatterproof.values.errors import InputError

_NO_COURSE = Course()  # so that an instructor's definitions cannot change an exercise


def shown(exercise: lesson.Exercise) -> dict[str, Any]:
    """What the page needs before Python has loaded."""
    text = (
        f"{exercise.claim} {exercise.start}" if exercise.kind == lesson.REPAIR else exercise.claim
    )
    clause = EditorClaim.of(text, _NO_COURSE).clause(NO_CONVENTIONS)
    if exercise.kind != lesson.BREAK:
        return {"exercise": exercise, "clause": clause, "outcome": ""}
    case = stored_case(clause, dict(line.split(" = ") for line in exercise.start.split("\n")))
    return {
        "exercise": exercise,
        "clause": clause,
        "case": cases.editable(clause, case),
        "outcome": cases.outcome(clause, case)["html"],
    }


def check(id: str, answer: Any) -> dict[str, Any]:
    exercise = next(exercise for exercise in lesson.EXERCISES if exercise.id == id)
    claim = EditorClaim.of(exercise.claim, _NO_COURSE)
    if exercise.kind == lesson.BREAK:
        outcome = cases.judged(claim.clause(NO_CONVENTIONS), answer)
        return outcome | {"right": outcome["status"] == "fails"}
    if exercise.kind == lesson.PROVE:
        report = proofs.check_proof(answer, goal=claim.clause(NO_CONVENTIONS))
        return prove.shown({"": report}) | {"right": report.verdict == "proved"}
    if exercise.kind == lesson.PREDICT:
        found = claim.request().search()
        verdict = found.result.verdict
        surprise = f"You expected {answer}, but it is {verdict}. {VERDICT_WORDS[verdict]}"
        objection = "" if verdict == answer else surprise
    else:
        found = replace(claim, claim=f"{claim.claim} {answer}").request().search()
        objection = _objection(found, shown(exercise)["clause"])
    return {"right": not objection, "html": fragment("tried", found, objection)}


def _objection(found: SearchedClaim, original: Any) -> str:
    """Why the repair is not accepted, or an empty text if it is."""
    sides, allowed = inequality(found.clause.conclusion), set(walk(original.conclusion.args[1]))
    if not sides or found.clause.premises or sides[0] != original.conclusion.args[0]:
        raise InputError("give just the right side, as a number")
    for term in walk(sides[1]):
        is_quantity = isinstance(term, Call) and not all(x.sort.is_number for x in term.args)
        if is_quantity and term not in allowed:
            return "Use only the quantities that the exercise names."
    if found.result.verdict not in HOLDING:
        return "This does not survive."
    if not (tightest := found.result.tightest) or tightest.slack:
        return "This survives, but no case attains it. Try a smaller bound."
    return ""
