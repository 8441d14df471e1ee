"""What `grade` tells the instructor when it has finished."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from shatterproof.grading import course
from shatterproof.grading.assignment import Paper
from shatterproof.grading.course import Graded
from shatterproof.grading.marks import counted
from shatterproof.grading.platforms.downloads import CANVAS, Download
from shatterproof.grading.platforms.enrolment import NOT_ON_ROSTER, Enrolment
from shatterproof.grading.records import adjustments, regrades, results, review
from shatterproof.grading.records.folder import COPIES
from shatterproof.grading.reports import marking_page, text
from shatterproof.grading.reports.exports import FEEDBACK_ZIPS, Destination


def _some(names: Sequence[str], most: int = 10) -> str:
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def outcome(graded: Graded, to: Destination, paper: Paper) -> Iterator[str]:
    if graded.resumed:
        yield f"the checker's earlier marks were reused for {counted(graded.resumed, 'student')}"
    yield text.headline(graded.results, paper)
    yield f"wrote {results.FILE}, {course.SUMMARY_PAGE} and {course.FEEDBACK}/ to {to.folder}"
    if to.gradebook.file:
        yield f"{to.folder / to.gradebook.file} has the grades of those with no marks pending"
    if (packed := FEEDBACK_ZIPS.get(to.gradebook.platform, "")) in graded.exports.files:
        yield f"{to.folder / packed} has their feedback, for the platform's bulk upload"
    if graded.merged.copies:
        yield f"the decisions in {_some(graded.merged.copies)} were copied to {review.FILE}"
    if graded.pairs:
        yield (
            f"{counted(len(graded.pairs), 'pair')} of sheets with the same unusual wrong answers: "
            f"see {to.folder / course.SUMMARY_PAGE}. No mark has changed for that"
        )
    if changes := graded.changes:
        raised, lowered = sum(c.gain > 0 for c in changes), sum(c.gain < 0 for c in changes)
        yield (
            f"{counted(len(changes), 'mark')} changed since the last run, {raised} "
            f"raised and {lowered} lowered: see {to.folder / regrades.FILE}"
        )
    if graded.open_answers:
        yield (
            f"{counted(graded.open_answers, 'answer')} for a person to decide: open "
            f"{to.folder / marking_page.FILE}, or fill in `marks` in {to.folder / review.FILE}, "
            "and then run this again"
        )


def about_matching(download: Download, everyone: Sequence[Enrolment]) -> Iterator[str]:
    yield from (
        f"{name} was ignored, because it matches no student" for name in download.ignored[:5]
    )
    if download.guessed:
        yield (
            f"the numbers in {_some(download.guessed, 3)} fit two users, and the likelier was "
            f"taken; check {results.FILE}, or give the gradebook's export as --roster"
        )
    strangers = [enrolment.student.id for enrolment in everyone if NOT_ON_ROSTER in enrolment.notes]
    if strangers and not download.is_anonymous:
        yield f"{NOT_ON_ROSTER}: {_some(strangers)}"
    if download.platform == CANVAS and any(enrolment.group for enrolment in everyone):
        yield (
            "a group's marks are written for one member. Canvas gives them to the others too, "
            "whatever they have now, unless the assignment grades each student individually"
        )


def warnings(graded: Graded, to: Destination) -> Iterator[str]:
    if graded.left_out:
        yield (
            f"not in this download, so their rows in {results.FILE} and their feedback are kept "
            f"from the last run: {_some(graded.left_out)}. New decisions and adjustments for them "
            "take effect when their work is graded again"
        )
    names = {r.enrolment.student.id: r.enrolment.student.name for r in graded.results}
    for sentence, ids in graded.exports.warnings.items():
        listed = (f"{id} ({names[id]})" if names.get(id) else id for id in ids)
        yield sentence.replace("{}", ", ".join(listed), 1)
    by_doubt = defaultdict(list)
    for result in graded.results:
        if result.doubt:
            by_doubt[result.doubt].append(result.enrolment.student.id)
    for doubt, ids in by_doubt.items():
        yield (
            f"for the work of {_some(ids)}, {doubt}. A row with `{adjustments.LATE}` in "
            f"{adjustments.FILE} can say how late it was"
        )
    if graded.merged.restored:
        yield (
            f"{review.FILE} was missing, or was a copy from before the last run, so "
            f"{counted(graded.merged.restored, 'decision')} had to be put back in it"
        )
    if graded.copies:
        copies = [str(path.relative_to(to.folder / COPIES)) for path in graded.copies]
        yield (
            "files that may have been edited were replaced, and are kept in "
            f"{to.folder / COPIES}: {_some(copies, 5)}"
        )
    submitted = [result for result in graded.results if result.enrolment.platform_id]
    stamps = sum(m.part == "stamp" and bool(m.pending) for r in submitted for m in r.marks)
    if 2 * stamps > len(submitted) > 2:
        yield (
            "most stamps do not match; give a --roster that has both the ids that the sheets were "
            "handed out to and those of the download, and keep the secret and variants as they were"
        )
