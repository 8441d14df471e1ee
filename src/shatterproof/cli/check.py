"""`shatterproof check` and `shatterproof mutate`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from shatterproof.cli import options
from shatterproof.cli.options import Effort, Jobs, Json, Seed, finish, show, show_json
from shatterproof.cli.work import each

if TYPE_CHECKING:
    from shatterproof.checking.results import Result
    from shatterproof.language.statements import Statement

Ids = Annotated[
    list[str] | None,
    typer.Argument(metavar="[ID]...", help='Ids, places such as "Lemma 8", or theorem files.'),
]
All = Annotated[
    bool, typer.Option("--all", help="Also the results beyond the lecture, and the false variants.")
]


def check(
    ids: Ids = None,
    everything: All = False,
    effort: Effort = "quick",
    seed: Seed = 0,
    jobs: Jobs = 0,
    as_json: Json = False,
) -> None:
    """Print the checklist: by default, the lecture's."""
    from shatterproof.checking import verdicts
    from shatterproof.cli.selection import select
    from shatterproof.display import json
    from shatterproof.display.terminal.checklist import checklist, contribution
    from shatterproof.display.terminal.verdicts import statement_details
    from shatterproof.engines import Budget

    budget, selection = Budget.of(effort, seed=seed), select(ids or [], everything=everything)
    statements = selection.statements
    work = partial(verdicts.check, budget=budget, library=selection.library)
    results = each(work, statements, jobs, verdicts.unchecked)
    if as_json:
        show_json(json.checklist(results))
    else:
        for result in results:
            if not result.as_expected or len(statements) == 1:
                show([*statement_details(result), ""])
        show(checklist([contribution(result) for result in results]))
    finish_as_checked(results, statements)


def finish_as_checked(results: Sequence[Result], statements: Sequence[Statement]) -> NoReturn:
    """Exit with the status that says whether every clause got its expected verdict."""
    surprises = [c for result in results for c in result.clauses if not c.as_expected]
    if len(results) < len(statements):
        finish(options.INTERRUPTED)
    if any(options.status_of(c.verdict) != options.INCONCLUSIVE for c in surprises):
        finish(options.FAILED)
    finish(options.INCONCLUSIVE if surprises else options.OK)


def mutate(
    ids: Ids = None,
    everything: All = False,
    effort: Effort = "quick",
    seed: Seed = 0,
    jobs: Jobs = 0,
    as_json: Json = False,
) -> None:
    """Try to refute the statements near each theorem, to show that its check can fail."""
    from shatterproof.checking.mutation import mutants, without_refuted_mutant
    from shatterproof.cli.selection import select
    from shatterproof.display import json
    from shatterproof.display.terminal.verdicts import mutation_lines
    from shatterproof.engines import Budget

    budget, selection = Budget.of(effort, seed=seed), select(ids or [], everything=everything)
    statements = selection.statements
    found = each(partial(mutants, budget=budget), statements, jobs)
    results = list(zip(statements, found, strict=False))
    unrefuted = [name for pair in results for name in without_refuted_mutant(*pair)]
    if as_json:
        show_json(json.mutation(results, unrefuted))
    else:
        show(mutation_lines(results, unrefuted))
    if len(results) < len(statements):
        finish(options.INTERRUPTED)
    finish(options.INCONCLUSIVE if unrefuted else options.OK)
