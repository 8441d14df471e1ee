"""Grade a whole download: read it, mark it, apply the decisions, and write everything out."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from shatterproof.files.writing import write_whole
from shatterproof.grading.assignment import Paper
from shatterproof.grading.marks import PENDING, Mark
from shatterproof.grading.platforms import gradebooks, tables
from shatterproof.grading.platforms.enrolment import Enrolment
from shatterproof.grading.platforms.rosters import Student, file_name
from shatterproof.grading.records import (
    adjustments,
    journal,
    merging,
    regrades,
    results,
    review,
    rubrics,
)
from shatterproof.grading.records.adjustments import Adjustment
from shatterproof.grading.records.decisions import Decisions, decisions_on, with_own_keys
from shatterproof.grading.records.folder import OutputFolder, opened
from shatterproof.grading.records.results import NOTHING_SUBMITTED, GradeRow, StudentResult
from shatterproof.grading.records.review import Review
from shatterproof.grading.records.totals import adjusted
from shatterproof.grading.reports import html, marking_page, similarity, text
from shatterproof.grading.reports.exports import Destination, Exports
from shatterproof.grading.submissions.gathering import gather
from shatterproof.grading.submissions.marking import Job, Marker, is_final
from shatterproof.grading.submissions.stamps import checked_against_the_sheet, job_for, whole_sheet
from shatterproof.values.work import announce
from shatterproof.workers import Pool, WorkerDied

SUMMARY_TEXT, SUMMARY_PAGE, FEEDBACK = "summary.txt", "summary.html", "feedback"


@dataclass(frozen=True)
class Graded:
    results: Sequence[StudentResult]
    resumed: int  # sheets whose marks an earlier run had found
    changes: Sequence[regrades.Change]
    left_out: Sequence[str]  # students whose rows are kept from an earlier run
    merged: merging.Merged
    pairs: Sequence[similarity.Pair]
    exports: Exports
    copies: Sequence[Path]  # of files that were edited, and have been replaced

    @property
    def open_answers(self) -> int:
        waiting = (result for result in self.results if result.pending)
        return len({mark.key for result in waiting for mark in result.marks if mark.pending})


def grade(marker: Marker, everyone: Sequence[Enrolment], to: Destination, processes: int) -> Graded:
    assignment, paper = marker.assignment, marker.assignment.paper()
    with opened(to.folder) as folder:
        earlier = _take_over(folder, everyone, to)
        kept = regrades.left_out(earlier, everyone)
        enrolments = [enrolment for enrolment in everyone if enrolment.student.id not in kept]
        _adjustments(folder, paper, everyone, kept)  # a bad row stops the run before the marking
        checked, resumed = _check(
            marker, enrolments, merging.read(folder).review, folder, processes
        )

        # Both files are read again, as someone may have been typing meanwhile.
        announce("writing the results")
        merged, granted = merging.read(folder), _adjustments(folder, paper, everyone, kept)
        decisions = decisions_on((m for r in checked for m in r.marks), merged.review, assignment)
        final = [
            adjusted(
                replace(result, marks=list(map(decisions.applied, result.marks))),
                granted.get(result.enrolment.student.id, ()),
            )
            for result in checked
        ]
        rows = [*map(results.row_of, final), *kept.values()]
        changes, pairs = list(regrades.changes(earlier, rows)), similarity.pairs(checked)
        pages = {result.enrolment.student.id: html.feedback(result) for result in final}
        if kept and not to.doubt:
            to = replace(to, doubt="this download lacks work that was graded before")
        exports = Exports()
        exports.add_gradebook(folder, to, everyone, rows, final, _with_extension(granted))
        if to.is_download:
            exports.add_feedback(to.gradebook.platform, final, pages)

        # review.csv goes first: if a spreadsheet has it locked, no result has changed.
        files: dict[str, str | bytes] = {
            **_for_the_markers(checked, final, decisions, kept),
            regrades.FILE: regrades.written(changes),
            results.FILE: results.written(rows),
            SUMMARY_TEXT: text.summary(final, paper, pairs),
            SUMMARY_PAGE: html.summary(final, paper, pairs),
            **{_feedback(r.enrolment.student.id, "txt"): text.feedback(r) for r in final},
            **{_feedback(student, "html"): page for student, page in pages.items()},
            **exports.files,
        }
        folder.mark_as_ours(
            [review.FILE, merging.LAST_WRITTEN]
        )  # what they held has been carried over
        folder.edits |= merged.edits
        for name in merged.copies:
            folder.record_as_applied(name)
        copies = folder.save(files, withdrawn=[name for name in to.file_names if name not in files])
        if not folder.path(adjustments.FILE).exists():
            write_whole({folder.path(adjustments.FILE): adjustments.TEMPLATE})
    copies.pop(review.FILE, None)  # people are meant to edit this file, so it needs no warning
    return Graded(final, resumed, changes, [*kept], merged, pairs, exports, [*copies.values()])


def _feedback(student: str, suffix: str) -> str:
    return f"{FEEDBACK}/{file_name(student)}.{suffix}"


def _take_over(
    folder: OutputFolder, enrolments: Sequence[Enrolment], to: Destination
) -> dict[str, GradeRow]:
    """Check that the folder may be written to, and return the rows of its last grades.csv."""
    names = [results.FILE, SUMMARY_TEXT, SUMMARY_PAGE, regrades.FILE, marking_page.FILE]
    names += [
        _feedback(enrolment.student.id, suffix)
        for enrolment in enrolments
        for suffix in ("txt", "html")
    ]
    earlier = regrades.by_student(regrades.read(folder.path(results.FILE)), enrolments)
    if earlier and not folder.has_ledger:  # the first release kept none
        folder.mark_as_ours([*names, *gradebooks.FILES.values(), *to.file_names])
        totals = {id: tables.number(row["total"]) for id, row in earlier.items()}
        folder.remember({id: to.gradebook.grade(n) for id, n in totals.items() if n is not None})
    folder.claim([*names, *filter(None, [to.gradebook.file])], to.roster)
    return earlier


def _adjustments(
    folder: OutputFolder,
    paper: Paper,
    enrolments: Sequence[Enrolment],
    kept: Mapping[str, GradeRow],
) -> dict[str, list[Adjustment]]:
    students = [enrolment.student for enrolment in enrolments]
    students += [Student(id, row["name"]) for id, row in kept.items()]
    return adjustments.read(adjustments.find(folder.folder), paper, students)


def _with_extension(granted: Mapping[str, Sequence[Adjustment]]) -> set[str]:
    return {id for id in granted if any(a.subject == adjustments.EXTENSION for a in granted[id])}


def _for_the_markers(
    checked: Sequence[StudentResult],
    final: Sequence[StudentResult],
    decisions: Decisions,
    kept: Mapping[str, GradeRow],
) -> dict[str, str]:
    """review.csv and the marking page, without the answers that an adjustment has settled."""
    marked = []
    for before, after in zip(checked, final, strict=True):
        counting = set() if after.settled_as else {mark.key for mark in after.marks}
        marked += [
            (before.enrolment.student.id, mark)
            for mark in before.marks
            if mark.status != PENDING or mark.key in counting or decisions.has_entries(mark)
        ]
    saved = decisions.updated(marked, kept)
    written = review.written(saved, rubrics.totals(saved))
    page = marking_page.page(checked, decisions, saved, decisions.assignment.paper())
    return {review.FILE: written, merging.LAST_WRITTEN: written, marking_page.FILE: page}


def _check(
    marker: Marker,
    enrolments: Sequence[Enrolment],
    decided: Review,
    folder: OutputFolder,
    processes: int,
) -> tuple[list[StudentResult], int]:
    """The results before any decision is applied, and how many were in the journal."""
    assignment, paper, verdicts = marker.assignment, marker.assignment.paper(), decided.verdicts
    works, plans = [], []
    for count, enrolment in enumerate(enrolments, 1):
        announce(f"reading {count} of {len(enrolments)}")
        works.append(gather(enrolment.entries, paper, folder.store))
        plans.append(
            job_for(assignment, works[-1], (enrolment.student, *enrolment.partners), verdicts)
        )
    jobs = [job for job, _ in plans]
    found, resumed = _marks(jobs, marker, folder.path(journal.FILE), processes)
    checked = []
    for enrolment, work, (job, doubt), marks in zip(enrolments, works, plans, found, strict=True):
        if job and marks is None:
            reason = "the checker crashed on this sheet"
            doubt = whole_sheet(assignment, work, enrolment.student, "crash", reason)
        marks = checked_against_the_sheet(marks, assignment, job) if job and marks else []
        marks = with_own_keys(
            [doubt, *marks] if doubt else marks, work, enrolment.student.id, decided
        )
        notes = [*enrolment.notes, *work.notes]
        if not enrolment.entries:
            notes.append(NOTHING_SUBMITTED)
        elif not work.sheet and not work.trouble:
            notes.append("there is no sheet among the files")
        own = assignment.paper(job.variant) if job else paper
        checked.append(StudentResult(enrolment, own, marks, notes, work.attachments))
    return checked, resumed


def _marks(
    jobs: Sequence[Job | None], marker: Marker, path: Path, processes: int
) -> tuple[list[Sequence[Mark] | None], int]:
    """The checker's marks for each job, and how many of them were in the journal."""
    setting = journal.fingerprint(marker.assignment, marker.sandbox)
    keys = [journal.key_of(job, setting) if job else "" for job in jobs]
    kept = journal.Journal(path)
    kept.keep_only(keys)
    found: dict[str, Sequence[Mark] | None] = dict(kept.marks)
    resumed = sum(key in found for key in keys)
    todo = {key: job for key, job in zip(keys, jobs, strict=True) if job and key not in found}
    todo_keys = list(todo)
    with Pool(marker.marks, list(todo.values()), processes) as pool:
        for count, position in enumerate(pool.as_completed(), 1):
            announce(f"marked {count} of {len(todo)} sheets")
            with suppress(WorkerDied):  # the sheet then has no marks, and goes to review
                key, marks = todo_keys[position], pool.result(position)
                found[key] = marks
                if is_final(marks):
                    kept.add(key, marks)
    kept.keep_only(keys)
    return [found.get(key) for key in keys], resumed
