"""`shatterproof report`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from shatterproof.cli.check import All, Ids, finish_as_checked
from shatterproof.cli.options import Effort, Jobs, Seed, show
from shatterproof.cli.work import check_page_writable, each


def report(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The HTML page to write.")],
    ids: Ids = None,
    everything: All = False,
    title: Annotated[str | None, typer.Option(help="The page's heading.")] = None,
    effort: Effort = "quick",
    seed: Seed = 0,
    jobs: Jobs = 0,
) -> None:
    """Write the checklist, the errata and their pictures as one self-contained HTML page."""
    check_page_writable(out)

    from shatterproof.checking import verdicts
    from shatterproof.checking.rates import measured_rates
    from shatterproof.cli.selection import select
    from shatterproof.display.html.report import report_page
    from shatterproof.engines import Budget
    from shatterproof.files.writing import write_whole
    from shatterproof.values.wording import counted

    budget, selection = Budget.of(effort, seed=seed), select(ids or [], everything=everything)
    statements = selection.statements
    check = partial(verdicts.check, budget=budget, library=selection.library)
    results = each(check, statements, jobs, verdicts.unchecked)
    if len(results) == len(statements):
        names = ", ".join(Path(name).name if name.endswith(".py") else name for name in ids or [])
        default = f"{names}, checked" if names and not everything else "The lecture, checked"
        rates = list(measured_rates(statements, results, budget))
        write_whole({out: report_page(statements, results, rates, budget, title or default)})
        surprises = [f"not as expected: {r.id}" for r in results if not r.as_expected]
        show([f"wrote {out}: {counted(len(results), 'statement')}", *surprises])
    finish_as_checked(results, statements)
