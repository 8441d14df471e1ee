"""`shatterproof grade`."""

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
    replace_grades: Annotated[
        bool,
        typer.Option("--replace-grades", help="Write over numbers that the gradebook has already."),
    ] = False,
    unprotected: Unprotected = False,
    jobs: Jobs = 0,
) -> None:
    """Grade a course's submissions, and write the feedback."""
    from shatterproof.cli import grade_messages as messages
    from shatterproof.display.terminal.progress import showing_progress
    from shatterproof.grading import course
    from shatterproof.grading.assignment import FILE, load
    from shatterproof.grading.isolation.probe import probe
    from shatterproof.grading.isolation.sandbox import Sandbox
    from shatterproof.grading.marks import counted, printable
    from shatterproof.grading.platforms import downloads, rosters
    from shatterproof.grading.platforms.enrolment import enrolments, unaccounted
    from shatterproof.grading.platforms.gradebooks import Gradebook, platform_for
    from shatterproof.grading.reports.exports import Destination
    from shatterproof.grading.submissions.marking import Marker

    assignment, sandbox = load(folder, is_handed_out=True), Sandbox()
    if out.resolve() == submissions.resolve():
        raise InputError("--out is the folder of submissions itself; choose another")
    paper, listed = assignment.paper(), rosters.read(roster) if roster else rosters.Roster()
    download = downloads.read(
        submissions, [folder, out, *filter(None, [roster])], {s.id for s in listed.students}
    )
    if not (everyone := enrolments(download, listed)):
        raise InputError(f"there are no submissions in {submissions}")
    gradebook = Gradebook(
        platform_for(download, listed),
        listed,
        paper.title,
        paper.possible,
        column,
        scale,
        download.is_anonymous,
    )
    warnings = [*gradebook.advice(), *messages.about_matching(download, everyone)]
    doubt = unaccounted(download, everyone)
    plain = download.platform == downloads.PLAIN
    destination = Destination(out, gradebook, roster, doubt, replace_grades, is_download=not plain)
    layout = "plain folder" if plain else f"{download.platform.title()} download"
    typer.echo(f"{counted(len(download.submissions), 'submission')} in a {layout}")
    if assignment.has_programs:
        sandbox = probe([folder if folder.is_file() else folder / FILE], unprotected=unprotected)
        typer.echo(sandbox)
        if sandbox.refusal:
            advice = "; --run-unprotected runs them" if sandbox.protects else ""
            typer.echo(f"programs are left pending{advice}")
    try:
        with showing_progress():
            marker = Marker(assignment, sandbox)
            graded = course.grade(marker, everyone, destination, jobs)
    except KeyboardInterrupt:
        typer.echo("stopped; run the same command again to resume", err=True)
        finish(options.INTERRUPTED)
    lines = messages.outcome(graded, destination, paper)
    warnings += messages.warnings(graded, destination)
    typer.echo(printable("\n".join([*lines, *(f"warning: {text}" for text in warnings)])))
