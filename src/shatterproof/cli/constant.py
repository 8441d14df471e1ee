"""`shatterproof constant`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from shatterproof.cli import options
from shatterproof.cli.options import (
    Declarations,
    Effort,
    Json,
    Lets,
    Points,
    Premises,
    Ranges,
    ReadAs,
    Seed,
    Theorems,
    finish,
    show,
    show_json,
)
from shatterproof.cli.work import check_page_writable
from shatterproof.values.errors import InputError

if TYPE_CHECKING:
    from shatterproof.engines.evidence import BestConstant
    from shatterproof.language.statements import Clause


def constant(
    claim: Annotated[str, typer.Argument(help='For example "growth(H, m) <= c*m**vc(H)".')],
    find: Annotated[str, typer.Option(metavar="NAME", help="The constant to measure.")] = "c",
    declarations: Declarations = None,
    given: Premises = None,
    lets: Lets = None,
    theorems: Theorems = None,
    points: Points = None,
    ranges: Ranges = None,
    read_as: ReadAs = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw it, as an .html or an .svg file.")
    ] = None,
    effort: Effort = "standard",
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Find the best constant that the cases allow, and whether it levels off as they grow."""
    from shatterproof.checking.requests import ClaimRequest
    from shatterproof.cli.bindings import bind_options
    from shatterproof.display import json
    from shatterproof.display.terminal.constants import details
    from shatterproof.display.terminal.progress import showing_progress
    from shatterproof.display.words.constants import headline
    from shatterproof.syntax.reader import plain_name

    if out:
        _check_writable(out)
    declarations, given = declarations or [], given or []
    bindings = bind_options(lets, theorems, read_as, [*given, claim], declarations)
    request = ClaimRequest(
        claim, bindings, declarations, given, ranges or [], effort, seed, points=points
    )
    if (name := plain_name(find)) in bindings.meanings:
        raise InputError(f"{name} cannot be measured, because --let gives it a value")
    with showing_progress():
        readings = request.measure(name)
    clause, found = readings.agreed(lambda pair: headline(pair[1]))
    if as_json:
        show_json(json.constant(found))
    else:
        show(details(found))
    if out:
        _draw(out, clause, found)
        typer.echo(f"wrote {out}", err=as_json)
    if found.no_constant_at:
        finish(options.FAILED)
    finish(options.INCONCLUSIVE if found.value is None else options.OK)


def _check_writable(out: Path) -> None:
    from shatterproof.display.figures.curves import is_our_drawing
    from shatterproof.files.writing import check_replaceable

    if out.suffix.lower() not in (".html", ".htm", ".svg"):
        raise InputError("--out needs a file whose name ends in .html or .svg")
    if out.suffix.lower() != ".svg":
        check_page_writable(out)
    elif not out.parent.is_dir():
        raise InputError(f"there is no folder {out.parent}; create it first")
    else:
        check_replaceable(out, is_our_drawing, "shatterproof did not draw it; choose another name")


def _draw(out: Path, clause: Clause, found: BestConstant) -> None:
    from shatterproof.display.figures.curves import drawing
    from shatterproof.display.html.pages import page
    from shatterproof.files.writing import write_whole

    if out.suffix.lower() == ".svg":
        write_whole({out: str(drawing(found, is_file=True))})
    else:
        write_whole({out: page("constant.html", clause=clause, found=found)})
