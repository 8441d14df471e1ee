"""`shatterproof notes`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from shatterproof.cli import options
from shatterproof.cli.options import Effort, Jobs, Json, Seed, finish, show, show_json
from shatterproof.cli.work import check_page_writable, each


def notes(
    file: Annotated[Path, typer.Argument(help="Lecture notes in LaTeX or Markdown.")],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a typeset HTML page too.")
    ] = None,
    effort: Effort = "quick",
    seed: Seed = 0,
    jobs: Jobs = 0,
    as_json: Json = False,
) -> None:
    """Check each step of the displayed mathematics in a document."""
    from shatterproof.checking.notes import CheckedStep, check_step
    from shatterproof.display import json
    from shatterproof.display.html.notes import notes_page
    from shatterproof.display.terminal.notes import messages
    from shatterproof.display.words.notes import summary
    from shatterproof.documents.macros import expand
    from shatterproof.documents.steps import CLAIM, steps_of
    from shatterproof.engines import Budget
    from shatterproof.files.writing import write_whole

    if out:
        check_page_writable(out)
    budget, document = Budget.of(effort, seed=seed), expand(file)
    steps = steps_of(document)
    checked = each(
        partial(check_step, budget=budget),
        steps,
        jobs,
        lambda step, reason: CheckedStep(step, "unknown", reason),
        name=lambda step: str(step.place),
    )
    if as_json:
        show_json(json.notes(checked, document.notices))
    else:
        show(f"{notice.place}: note: {notice.message}" for notice in document.notices)
        show(line for one in checked if one.step.role == CLAIM for line in messages(one))
        show(["", summary(checked)] if checked else [summary(checked)])
    if len(checked) < len(steps):
        finish(options.INTERRUPTED)
    if out:
        write_whole({out: notes_page(file, checked, document.notices)})
    finish(options.FAILED if any(one.verdict == "refuted" for one in checked) else options.OK)
