"""`shatterproof site`."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from shatterproof.cli import options
from shatterproof.cli.options import Jobs, finish
from shatterproof.cli.work import each

if TYPE_CHECKING:
    from collections.abc import Sequence

    from shatterproof.checking.citable import Library
    from shatterproof.language.statements import Statement
    from shatterproof.site.lecture import Findings


def site(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write.")],
    assignment: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Add this assignment, without solutions.")
    ] = None,
    theorems: Annotated[
        list[Path] | None,
        typer.Option("--theorems", metavar="FILE", help="Publish your own theorem file too."),
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="List the statements beyond the lecture too.")
    ] = False,
    title: Annotated[str, typer.Option(help="The page's heading.")] = "shatterproof",
    serve: Annotated[bool, typer.Option("--serve", help="Then open it on localhost.")] = False,
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port that --serve uses.")] = 8000,
    jobs: Jobs = 0,
) -> None:
    """Write the workbench: a static site that runs shatterproof in a browser."""
    from shatterproof.display.terminal.progress import showing_progress
    from shatterproof.grading.assignment import load
    from shatterproof.site import build
    from shatterproof.site.archives import own_files
    from shatterproof.site.browser_imports import check_browser_imports
    from shatterproof.site.downloads import fetch_all
    from shatterproof.site.worker.course import Course
    from shatterproof.theorems import collection

    build.check_writable(out)
    homework = load(assignment) if assignment else None
    course = Course.of(theorems or [])
    if course.files:
        check_browser_imports(own_files(course.files, course.statements))
    with showing_progress():
        downloads = fetch_all()
    shipped = collection() if everything else collection("lecture")
    own = {statement.id: statement for statement in course.statements}
    statements = [*own.values(), *(s for s in shipped if s.id not in own)]
    files = build.site_files(
        title,
        downloads,
        statements,
        _findings(statements, course.library, jobs),
        course,
        homework.paper() if homework else None,
    )
    build.write_site(out, files)
    megabytes = sum(map(len, files.values())) / 1e6
    typer.echo(f"wrote {out / 'index.html'}: {len(files)} files, {megabytes:.0f} MB")
    if homework and homework.varies:
        typer.echo(
            "The site shows the variant that anyone may submit. To give each student a handout of "
            "their own to open there, use `assignment handout --roster`."
        )
    for warning in (
        build.given_away(homework.paper(), [*statements, *collection()]) if homework else ()
    ):
        typer.echo(f"warning: {warning}", err=True)
    if serve:
        _serve(out, port)


def _findings(statements: Sequence[Statement], library: Library, jobs: int) -> list[Findings]:
    from functools import partial

    from shatterproof.site.lecture import FindingsCache, findings_on

    cache = FindingsCache()
    known = {s: found for s in statements if (found := cache.get(s))}
    missing = [s for s in statements if s not in known]
    results = each(partial(findings_on, library=library), missing, jobs)
    checked = dict(zip(missing, results, strict=False))
    cache.keep(checked)
    if len(results) < len(missing):
        finish(options.INTERRUPTED)
    return [known.get(s) or checked[s] for s in statements]


def _serve(folder: Path, port: int) -> None:
    import webbrowser
    from threading import Thread

    from shatterproof.site.serving import server

    with server(folder, port) as serving, suppress(KeyboardInterrupt):
        address = f"http://localhost:{serving.server_port}/"
        typer.echo(f"serving {address} until Ctrl-C")
        # Some browsers do not return until they are closed.
        Thread(target=webbrowser.open, args=[address], daemon=True).start()
        serving.serve_forever()
