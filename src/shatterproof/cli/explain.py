"""`shatterproof explain`."""

from functools import partial
from typing import Annotated

import typer

from shatterproof.cli.check import each, finish_as_checked
from shatterproof.cli.options import Effort, Jobs, Seed, show


def explain(
    ids: Annotated[
        list[str],
        typer.Argument(metavar="ID...", help='Ids, places such as "Lemma 8", or theorem files.'),
    ],
    effort: Effort = "quick",
    seed: Seed = 0,
    jobs: Jobs = 0,
) -> None:
    """Show a statement in full: its definitions, evidence, tightest case, neighbours and proof."""
    from shatterproof.cli.selection import library, select
    from shatterproof.display.explain import explanation, inquire
    from shatterproof.display.terminal import WIDTH
    from shatterproof.engines import Budget

    budget, statements = Budget.of(effort, seed=seed), select(ids)
    known = library(statements)
    inquiries = each(partial(inquire, budget=budget, known=known), statements, jobs)
    for i, (statement, inquiry) in enumerate(zip(statements, inquiries, strict=False)):
        show([*["", "=" * WIDTH, ""] * bool(i), *explanation(statement, inquiry, known)])
    finish_as_checked([inquiry.result for inquiry in inquiries], statements)
