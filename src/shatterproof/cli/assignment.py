"""`shatterproof assignment`: new, check, handout, selfcheck and package."""

from pathlib import Path
from typing import Annotated

import typer

from shatterproof.cli import options
from shatterproof.cli.options import finish
from shatterproof.values.errors import InputError

app = typer.Typer(
    help="Write, check, hand out and package coursework.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The folder with assignment.toml.")]
RosterFile = Annotated[
    Path | None,
    typer.Option("--roster", metavar="FILE", help="A list of ids, or a platform's gradebook."),
]
Unprotected = Annotated[
    bool,
    typer.Option(
        "--run-unprotected", help="Run submitted programs even if they cannot be confined."
    ),
]


@app.command()
def new(folder: Folder) -> None:
    """Write a working example with six kinds of question."""
    from shatterproof.grading.assignment import FILE
    from shatterproof.grading.handouts import new_assignment

    new_assignment(folder)
    typer.echo(f"wrote {folder / FILE}; edit it, then run: shatterproof assignment check {folder}")


@app.command()
def check(
    folder: Folder,
    variants: Annotated[int, typer.Option(min=1, help="How many variants to check.")] = 5,
    roster: RosterFile = None,
) -> None:
    """Check that the solution earns full marks, and a blank or a copy of the question none."""
    from shatterproof.display.terminal.progress import showing_progress
    from shatterproof.grading.assignment import FILE, PUBLIC_FILE, load
    from shatterproof.grading.audit import audit
    from shatterproof.grading.evaluation.variants import EVERYONE
    from shatterproof.grading.isolation.probe import probe
    from shatterproof.grading.isolation.sandbox import Sandbox
    from shatterproof.grading.marks import counted, figure, printable
    from shatterproof.grading.platforms import rosters

    if (folder / PUBLIC_FILE).exists() and not (folder / FILE).exists():
        selfcheck(folder)
    assignment, sandbox = load(folder), Sandbox()
    students = [f"student-{i}" for i in range(1, variants)]
    students = [student.id for student in rosters.read(roster).students] if roster else students
    if assignment.has_programs:  # the author wrote them, so they need no sandbox
        typer.echo(sandbox := probe(unprotected=True))
    faulty, by_hand = 0, sum(q.prose_marks for q in assignment.paper().questions)
    with showing_progress() as progress:
        for found in audit(assignment, [EVERYONE, *students], sandbox):
            question, faulty = found.question, faulty + bool(found.faults)
            marks = figure(question.own_marks)
            shown = f"solution {marks} of {marks}, blank 0{', echo 0' if found.echoes else ''}"
            shown = f"{shown}, in {counted(found.variants, 'variant')}"
            if found.faults or not question.has_block:
                shown = "" if found.faults else "a person marks it"
            lines = [f"{'FAULT' if found.faults else 'ok':6}{question.id:24} {shown}".rstrip()]
            lines += [f"      {fault}" for fault in found.faults[:3]]
            lines += [f"      warning: {warning}" for warning in found.warnings]
            progress.clear()
            typer.echo(printable("\n".join(lines)))
    possible = counted(assignment.paper().possible, "mark")
    prose = f", {figure(by_hand)} of them for prose that a person marks" if by_hand else ""
    typer.echo(f"{counted(faulty, 'question')} at fault" if faulty else f"ready: {possible}{prose}")
    finish(options.FAILED if faulty else options.OK)


@app.command()
def handout(
    folder: Folder,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write it.")],
    student: Annotated[str | None, typer.Option(metavar="ID", help="Whose variant it is.")] = None,
    roster: RosterFile = None,
    solved: Annotated[bool, typer.Option("--solved", help="With the solutions filled in.")] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace earlier handouts.")
    ] = False,
) -> None:
    """Write a student's folder, or one for each on a roster."""
    from shatterproof.display.terminal.progress import showing_progress
    from shatterproof.files.writing import from_system, on_disk
    from shatterproof.grading import handouts
    from shatterproof.grading.assignment import FILE, load
    from shatterproof.grading.evaluation.variants import EVERYONE
    from shatterproof.grading.marks import counted
    from shatterproof.grading.platforms import rosters

    assignment = load(folder)
    if student is not None and roster:
        raise InputError("give --student or --roster, not both")
    if (out / FILE).exists():
        raise InputError(f"{out} holds the solutions, in {FILE}; choose another folder")
    places = {EVERYONE: out}
    if student is not None:
        places = {rosters.checked_id(from_system(student), "--student"): out}
    if roster:
        students = rosters.read(roster).students
        places = {s.id: out / on_disk(rosters.file_name(s.id)) for s in students}
    files: dict[Path, str | bytes] = {}
    with showing_progress() as progress:
        for id, place in places.items():
            progress(f"writing for {id}")
            made = handouts.handout(assignment.paper(id), with_solutions=solved)
            files |= {place / name: text for name, text in made.items()}
    handouts.write_new(files, overwrite=overwrite)
    what = counted(len(places), "solved handout" if solved else "handout")
    typer.echo(f"wrote {what} to {out}")
    if EVERYONE in places and assignment.varies and not solved:
        typer.echo("anyone may submit this variant; --student or --roster gives each their own")


@app.command()
def selfcheck(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Your filled-in handout.")] = Path(),
) -> None:
    """For students: check your answers before you submit them."""
    from shatterproof import grading
    from shatterproof.grading.marks import BLANK, PENDING, WRONG
    from shatterproof.grading.reports.text import self_checked

    marks = grading.selfcheck(folder)
    wrong, blank, waiting = (sum(m.status == s for m in marks) for s in (WRONG, BLANK, PENDING))
    typer.echo("\n".join(self_checked(marks)))
    typer.echo(f"{wrong} to fix, {blank} blank, {waiting} that a person would have to decide")
    typer.echo('"ok" means that the check on that line passed; the answer may still be wrong')
    finish(options.FAILED if wrong or blank else options.INCONCLUSIVE if waiting else options.OK)


@app.command()
def package(
    folder: Folder,
    platform: Annotated[
        str, typer.Option("--for", metavar="PLATFORM", help="Only gradescope takes a package.")
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The zip to write.")],
    roster: RosterFile = None,
    decisions: Annotated[
        Path | None, typer.Option("--review", metavar="FILE", help="A review.csv to apply there.")
    ] = None,
    granted: Annotated[
        Path | None,
        typer.Option("--adjustments", metavar="FILE", help="An adjustments.csv to apply there."),
    ] = None,
    visibility: Annotated[
        str,
        typer.Option(
            help="When students see marks: after_published, visible, after_due_date or hidden."
        ),
    ] = "after_published",
    unprotected: Unprotected = False,
) -> None:
    """Write the zip that Gradescope builds an autograder from. It holds the solutions."""
    from shatterproof.files.writing import check_replaceable, write_whole
    from shatterproof.grading import gradescope
    from shatterproof.grading.assignment import load
    from shatterproof.grading.platforms import rosters
    from shatterproof.grading.records import adjustments, review

    if platform.lower() != "gradescope":
        raise InputError(
            "only gradescope takes a package; for Canvas or Moodle, run `shatterproof grade` on "
            "the download"
        )
    if visibility not in gradescope.VISIBILITIES:
        raise InputError(f"--visibility is one of {', '.join(gradescope.VISIBILITIES)}")
    check_replaceable(
        out, gradescope.is_package, "shatterproof did not write it; choose another name"
    )
    assignment = load(folder, is_handed_out=True)
    for path, read in ((roster, rosters.read), (decisions, review.read)):
        if path and not path.is_file():
            raise InputError(f"there is no file {path}")
        if path:  # otherwise a fault in it would stop the grader for every student
            read(path)
    adjustments.read(granted, assignment.paper(), rosters.read(roster).students if roster else None)
    data = gradescope.package(assignment, visibility, unprotected, roster, decisions, granted)
    write_whole({out: data})
    typer.echo(f"wrote {out}; upload it under Configure Autograder. It holds the solutions.")
    if assignment.varies and not roster:
        typer.echo(
            "without --roster, a sheet must have been handed out to the student's email or SID"
        )
