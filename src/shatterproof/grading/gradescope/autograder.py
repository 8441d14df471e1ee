"""What runs on Gradescope: grade one submission, and write its results.json."""

import json
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from shatterproof.files.writing import write_whole
from shatterproof.grading.assignment import Paper, load_public
from shatterproof.grading.evaluation.variants import folded
from shatterproof.grading.gradescope.packaging import ASSIGNMENT, OPTIONS, ROSTER
from shatterproof.grading.isolation.probe import probe
from shatterproof.grading.isolation.sandbox import Sandbox
from shatterproof.grading.lateness import Arrival, moment
from shatterproof.grading.marks import Mark, figure, printable, shorten
from shatterproof.grading.platforms import downloads, rosters
from shatterproof.grading.platforms.archives import entries_in
from shatterproof.grading.platforms.enrolment import Enrolment, enrolments
from shatterproof.grading.platforms.rosters import Roster, Student
from shatterproof.grading.records import adjustments, review
from shatterproof.grading.records.adjustments import Adjustment
from shatterproof.grading.records.decisions import decisions_on, with_own_keys
from shatterproof.grading.records.results import StudentResult, earned, pending
from shatterproof.grading.records.totals import adjusted
from shatterproof.grading.reports import text
from shatterproof.grading.submissions.gathering import gather
from shatterproof.grading.submissions.marking import SHEET, answers_in
from shatterproof.grading.submissions.stamps import checked_against_the_sheet, job_for

_RESULTS, _METADATA = "results/results.json", "submission_metadata.json"
_SECONDS = 8 * 60  # of Gradescope's ten minutes, after which it would give 0 and no reason


def run(home: Path) -> None:
    """Grade the submission under `home`. A valid results file is there from the first moment on."""
    deadline, source = time.monotonic() + _SECONDS, home / "source"
    options = json.loads((source / OPTIONS).read_bytes())
    assignment, visibility = load_public(source / ASSIGNMENT), options["visibility"]
    details = json.loads((home / _METADATA).read_bytes())
    students = _submitters(details, source)
    entries = tuple(entries_in(home / "submission"))
    work = gather(entries, assignment.paper())
    decided = review.read(_packaged(source, review.FILE))
    job, doubt = job_for(assignment, work, students, decided.verdicts)
    sandbox = Sandbox()
    if assignment.has_programs:
        # The results of this and of earlier submissions give the right answers away.
        private = [source / ASSIGNMENT, home / _RESULTS, home / _METADATA]
        sandbox = probe(private, unprotected=options["unprotected"])
        print(sandbox)  # for the staff
    paper = assignment.paper(job.variant if job else students[0].id)
    enrolment = Enrolment(students[0], entries=entries, arrival=_arrival(details))
    granted = _granted(source, paper, students)
    answers = list(answers_in(work, paper)) if job else []
    marks, public = [doubt] if doubt else [], list(work.notes)
    if not work.sheet and not doubt:
        public.append("No sheet was found; submit answers.md.")
    if visibility != "visible":
        public.append("Marks and the full checks are not shown until the staff release them.")
    public.append("Parts that are marked by hand are not in this score yet.")

    def save(*, is_finished: bool) -> None:
        own = with_own_keys(marks, work, enrolment.student.id, decided)
        result = StudentResult(
            enrolment, paper, list(map(decisions_on(own, decided, assignment).applied, own))
        )
        if is_finished:
            result = adjusted(result, granted)
        stopped = (
            [] if is_finished else ["The grader was stopped before it finished; tell the staff."]
        )
        output = printable("\n".join([*stopped, *result.notes, *public]))
        formats = dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text")
        tests = list(_tests(result, visibility))
        results = {"output": output, **formats, "tests": tests}
        write_whole({home / _RESULTS: json.dumps(results if tests else results | {"score": 0})})

    for question, answer in answers:
        save(is_finished=False)
        assert job
        found = question.mark(answer, sandbox, deadline=deadline)
        marks += checked_against_the_sheet(found, assignment, job)
    if answers and visibility != "visible":
        public.append("\nThe form of your answers, and the public checks:")
        for question, answer in answers:
            save(is_finished=False)
            public += text.self_checked(
                question.mark(answer, sandbox, public=True, deadline=deadline)
            )
    save(is_finished=True)


def _packaged(source: Path, name: str) -> Path:
    """Find one of the instructor's tables, which may be a CSV file or a workbook."""
    return next(source.glob(f"{Path(name).stem}.*"), source / name)


def _arrival(details: Mapping[str, Any]) -> Arrival:
    """The time of the submission counts, and never the clock, because a regrade runs later."""
    sent = moment(str(details.get("created_at")))
    due = moment(str((details.get("assignment") or {}).get("due_date")))
    return Arrival(sent, sent - due if sent and due else None)


def _granted(source: Path, paper: Paper, students: Sequence[Student]) -> list[Adjustment]:
    """A group has one score here, so an adjustment for any member counts."""
    by_name = adjustments.read(adjustments.find(source), paper)
    names = {name for student in students for name in (*student.ids, folded(student.name))}
    return [adjustment for name in sorted(names) for adjustment in by_name.get(name, ())]


def _submitters(details: Mapping[str, Any], source: Path) -> list[Student]:
    users = details.get("users") or [{}]
    cells = [[str(user.get(key) or "") for key in ("sid", "email", "name")] for user in users]
    students = [
        Student(sid or email or name or "staff", name, (email,)) for sid, email, name in cells
    ]
    listed = _packaged(source, ROSTER)
    download = downloads.Download(downloads.GRADESCOPE, [downloads.Submission(students)], [])
    found = enrolments(download, rosters.read(listed) if listed.exists() else Roster())
    return [enrolment.student for enrolment in found if enrolment.platform_id]


def _tests(result: StudentResult, visibility: str) -> Iterator[dict[str, Any]]:
    if about_the_sheet := result.of(SHEET):
        yield _test("The sheet", about_the_sheet, "", "visible")
    for number, question, marks in result.answered():
        name = f"{question.title} [{question.id}]".strip()
        yield _test(name, marks, question.explanation, visibility) | {"number": str(number)}
    for correction in result.corrections:
        yield {
            "name": correction.name.capitalize(),
            "score": float(correction.marks),
            "max_score": 0,
            "output": str(correction),
            "visibility": visibility,
        }


def _test(name: str, marks: Sequence[Mark], explanation: str, visibility: str) -> dict[str, Any]:
    waiting = pending(marks)
    return {
        "name": f"{name} ({figure(waiting)} to be decided by a person)" if waiting else name,
        "score": float(earned(marks)),
        "max_score": float(sum(mark.possible for mark in marks)),
        "output": shorten(text.explained_together(marks, explanation), 10_000),
        "visibility": visibility,
        "extra_data": {"pending": float(waiting)},
    }
