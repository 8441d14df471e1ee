"""What goes back to a platform: the grades, the comments, and the feedback pages in one zip."""

import html
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from shatterproof.grading.marks import EXCUSED, NONE, PENDING, figure
from shatterproof.grading.platforms import archives, gradebooks, tables
from shatterproof.grading.platforms.downloads import CANVAS, MOODLE
from shatterproof.grading.platforms.enrolment import Enrolment
from shatterproof.grading.platforms.gradebooks import EXCUSAL, Gradebook
from shatterproof.grading.records.folder import OutputFolder
from shatterproof.grading.records.results import MISSING, GradeRow, StudentResult
from shatterproof.grading.reports import html as pages
from shatterproof.grading.reports import text

FEEDBACK_ZIPS = {CANVAS: "canvas-feedback.zip", MOODLE: "moodle-feedback.zip"}


@dataclass(frozen=True)
class Destination:
    """Where the results go."""

    folder: Path
    gradebook: Gradebook
    roster: Path | None = None
    doubt: str = ""  # why some work may not have been matched with its author
    replace_grades: bool = False
    is_download: bool = True  # feedback can be uploaded only for work that came from the platform

    @property
    def file_names(self) -> list[str]:
        """The files for this platform, whether or not a run can write them."""
        names = (files.get(self.gradebook.platform) for files in (gradebooks.FILES, FEEDBACK_ZIPS))
        return [name for name in names if name]


@dataclass
class Exports:
    files: dict[str, str | bytes] = field(default_factory=dict)
    # What was left out of the files, and why. Each such sentence lists the students it is about.
    warnings: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def add_gradebook(
        self,
        folder: OutputFolder,
        to: Destination,
        enrolments: Sequence[Enrolment],
        rows: Sequence[GradeRow],
        results: Sequence[StudentResult],
        with_extension: set[str],
    ) -> None:
        if not (name := to.gradebook.file):
            return
        grades, by_student = {}, {row["student"]: row for row in rows}
        for enrolment in enrolments:
            if (row := by_student.get(id := enrolment.student.id)) and row["status"] != PENDING:
                grade = self._grade(row, to.gradebook)
                is_missing = row["status"] == MISSING
                proposal = to.gradebook.proposal(enrolment, grade, submitted=not is_missing)
                if row["possible"] != figure(to.gradebook.possible):
                    reason = f"the earlier marks are out of {row['possible']}"
                elif grade == EXCUSAL and to.gradebook.platform == MOODLE:
                    reason = "the worksheet has no way to excuse a student; do that in Moodle"
                elif is_missing and id in with_extension:
                    reason = "there is an extension, and the work may still come"
                else:
                    reason = folder.reason_to_withhold(
                        proposal, to.doubt, replace=to.replace_grades
                    )
                if reason:
                    self.warnings[f"{name} gives no grade to {{}}: {reason}"].append(id)
                else:
                    grades[id] = grade
        folder.remember(grades)
        comments = self._comments(
            folder, to.gradebook, [r for r in results if r.enrolment.student.id in grades]
        )
        self.files[name] = to.gradebook.written(enrolments, grades, comments)

    def _grade(self, row: GradeRow, gradebook: Gradebook) -> str:
        if row["status"] == EXCUSED:
            return EXCUSAL
        total = tables.number(row["total"]) or NONE
        if gradebook.capped(total) < total:
            self.warnings[
                "Moodle takes no grade above its maximum, so that is written for {}"
            ].append(row["student"])
        return gradebook.grade(gradebook.capped(total))

    def _comments(
        self, folder: OutputFolder, gradebook: Gradebook, results: Sequence[StudentResult]
    ) -> dict[str, str]:
        comments = {}
        for result in results:
            if (cell := gradebook.comment_cell(id := result.enrolment.student.id)) is not None:
                comment = html.escape(text.comment(result), quote=False)  # Moodle shows it as HTML
                if folder.may_comment(cell, comment):
                    comments[id] = comment
                else:
                    self.warnings["the comment that Moodle already has is kept for {}"].append(id)
        return comments

    def add_feedback(
        self, platform: str, results: Sequence[StudentResult], made: Mapping[str, str]
    ) -> None:
        """`made` has each student's page. Only results with no marks pending are sent back."""
        if not (name := FEEDBACK_ZIPS.get(platform)):
            return
        by_prefix, members = defaultdict(list), {}
        for result in results:
            if result.enrolment.entries and result.status != PENDING:
                by_prefix[result.enrolment.reply_prefix].append(result)
        for prefix, (first, *others) in by_prefix.items():
            students = [result.enrolment.student.id for result in (first, *others)]
            page = made[students[0]]
            # A team gets one page, which must not show one member's adjustments.
            if others and prefix:
                versions = {pages.feedback(r, heading=r.enrolment.group) for r in (first, *others)}
                page = versions.pop() if len(versions) == 1 else ""
            if prefix and page:
                members[f"{prefix}feedback.html"] = page.encode()
            else:
                cause = (
                    "their results differ within one team"
                    if prefix
                    else "they uploaded no file that it could be attached to"
                )
                self.warnings[f"{name} has no page for {{}}: {cause}; send it from feedback/"] += (
                    students
                )
        if members:
            self.files[name] = archives.zipped(members)
