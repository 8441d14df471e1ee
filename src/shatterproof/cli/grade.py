"""`shatterproof grade`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from shatterproof.cli import options
from shatterproof.cli.assignment import RosterFile, Unprotected
from shatterproof.cli.options import Jobs, finish
from shatterproof.values.errors import InputError


def grade(
    folder: Annotated[
        Path, typer.Argument(metavar="ASSIGNMENT", help="The folder with assignment.toml.")
    ],
    submissions: Annotated[
        Path,
        typer.Argument(
            help="A folder for each student, or a Gradescope, Canvas or Moodle download."
        ),
    ],
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="For the results; use it again to regrade.")
    ],
    roster: RosterFile = None,
    column: Annotated[
        str, typer.Option(metavar="HEADING", help="The gradebook's column for the marks.")
    ] = "",
    scale: Annotated[
        bool, typer.Option("--scale", help="Convert to the gradebook's own maximum.")
    ] = False,
    unprotected: Unprotected = False,
    jobs: Jobs = 0,
) -> None:
    """Grade a course's submissions, and write the feedback."""
    from shatterproof.display.progress import showing_progress
    from shatterproof.grading import course, reports, review
    from shatterproof.grading.assignment import FILE, load
    from shatterproof.grading.isolation.probe import probe
    from shatterproof.grading.isolation.sandbox import Sandbox
    from shatterproof.grading.marking import Marker
    from shatterproof.grading.marks import counted, printable
    from shatterproof.grading.platforms import downloads, rosters
    from shatterproof.grading.platforms.enrolment import seats
    from shatterproof.grading.platforms.gradebooks import Gradebook

    assignment, sandbox = load(folder), Sandbox()
    if out.resolve() == submissions.resolve():
        raise InputError("--out is the folder of submissions itself; choose another")
    paper, listed = assignment.paper(), rosters.read(roster) if roster else rosters.Roster()
    download = downloads.read(submissions, [folder, out, *filter(None, [roster])])
    if not (everyone := seats(download, listed)):
        raise InputError(f"there are no submissions in {submissions}")
    gradebook = Gradebook(download.platform, listed, paper.title, paper.possible, column, scale)
    warnings = [*gradebook.advice(), *(f"{name} is no student's" for name in download.ignored[:5])]
    if strangers := [seat.student.id for seat in everyone if "not on the roster" in seat.notes]:
        warnings.append(
            f"not on the roster: {', '.join(strangers[:10])}{', ...' * (len(strangers) > 10)}"
        )
    plain = download.platform == downloads.PLAIN
    layout = "plain folder" if plain else f"{download.platform.title()} download"
    typer.echo(f"{counted(len(download.submissions), 'submission')} in a {layout}")
    if assignment.has_programs:
        sandbox = probe([folder if folder.is_file() else folder / FILE], unprotected=unprotected)
        typer.echo(sandbox)
        if sandbox.refusal:
            typer.echo(
                "programs are left pending"
                + "; --run-unprotected runs them" * bool(sandbox.protects)
            )
    try:
        with showing_progress():
            marker = Marker(assignment, sandbox)
            graded = course.grade(marker, everyone, gradebook, out, jobs or os.cpu_count() or 1)
    except KeyboardInterrupt:
        typer.echo("stopped; the same command goes on from here", err=True)
        finish(options.INTERRUPTED)
    lines = [f"{counted(graded.resumed, 'sheet')} had been marked before"] * bool(graded.resumed)
    lines.append(reports.headline(graded.results, paper))
    lines.append(f"wrote {course.GRADES}, {course.SUMMARY} and {course.FEEDBACK}/ to {out}")
    if graded.import_file:
        lines.append(f"{graded.import_file} has the grades of those with no marks pending")
    if graded.open_rows:
        lines.append(
            f"{counted(graded.open_rows, 'answer')} for a person to decide: fill in `marks` in "
            f"{out / review.FILE}, and run this again"
        )
    stamps = sum(m.part == "stamp" and bool(m.pending) for r in graded.results for m in r.marks)
    if 2 * stamps > len(download.submissions) > 2:
        warnings.append(
            "most stamps do not match; give a --roster that has both the ids that the sheets were "
            "handed out to and those of the download, and keep the secret and variants as they were"
        )
    typer.echo(printable("\n".join([*lines, *(f"warning: {text}" for text in warnings)])))
