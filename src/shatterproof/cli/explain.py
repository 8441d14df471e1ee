"""`shatterproof explain`."""

from functools import partial
from typing import Annotated

import typer

from shatterproof.cli.check import finish_as_checked
from shatterproof.cli.options import Effort, Jobs, Seed, show
from shatterproof.cli.work import each


def explain(
    ids: Annotated[
        list[str],
        typer.Argument(metavar="ID...", help='Ids, places such as "Lemma 8", or theorem files.'),
    ],
    effort: Effort = "quick",
    seed: Seed = 0,
    jobs: Jobs = 0,
    as_latex: Annotated[
        bool, typer.Option("--latex", help="Print just the formulas, as LaTeX.")
    ] = False,
) -> None:
    """Show a statement in full: its definitions, evidence, tightest case, neighbours and proof."""
    from shatterproof.checking import explanations
    from shatterproof.checking.assumptions import stated
    from shatterproof.cli.selection import Selection, select
    from shatterproof.display.terminal.explain import explanation_lines, latex_lines
    from shatterproof.display.terminal.layout import WIDTH
    from shatterproof.display.terminal.verdicts import assumption_lines
    from shatterproof.engines import Budget
    from shatterproof.values.citations import STATEMENTS

    # A result that a computation cites, such as Dudley's bound, exists only in words.
    in_words = {name.lower(): name for name in STATEMENTS}
    cited = stated(in_words[id.lower()] for id in ids if id.lower() in in_words)
    others = [id for id in ids if id.lower() not in in_words]
    budget, selection = (
        Budget.of(effort, seed=seed),
        select(others) if others else Selection([], []),
    )
    statements = selection.statements
    if as_latex:
        show(line for statement in statements for line in latex_lines(statement))
        return
    known = selection.library
    found = each(partial(explanations.explain, budget=budget, known=known), statements, jobs)
    pages = [explanation_lines(*pair, known) for pair in zip(statements, found, strict=False)]
    for i, page in enumerate([*pages, *(assumption_lines([result]) for result in cited)]):
        show(["", "=" * WIDTH, "", *page] if i else page)
    finish_as_checked([explanation.result for explanation in found], statements)
