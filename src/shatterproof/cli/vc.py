"""`shatterproof vc`: the VC dimension of a finite class, or of a family over the reals."""

import os
import re
from typing import Annotated, Any

import typer

from shatterproof.cli import options
from shatterproof.cli.options import Effort, Json, Lets, ReadAs, Theorems, finish, show, show_json
from shatterproof.values.errors import InputError


def vc(
    file: Annotated[
        str | None,
        typer.Argument(
            metavar="[FILE|EXPRESSION]", help='A class in a file, or one such as "half_planes".'
        ),
    ] = None,
    point: Annotated[
        str | None, typer.Option(metavar='"x, y"', help='A point\'s coordinates, or a list "x[d]".')
    ] = None,
    parameters: Annotated[
        str | None,
        typer.Option(metavar='"a, b"', help="The parameters that define one hypothesis."),
    ] = None,
    member: Annotated[
        str | None,
        typer.Option(metavar='"x <= a and y <= b"', help="When the hypothesis labels the point 1."),
    ] = None,
    growth: Annotated[
        int, typer.Option(metavar="M", min=0, help="Also the growth function, up to M points.")
    ] = 0,
    lets: Lets = None,
    theorems: Theorems = None,
    read_as: ReadAs = None,
    effort: Effort = "standard",
    as_json: Json = False,
) -> None:
    """Find the VC dimension, with a shattered set."""
    from shatterproof.checking import dimensions, user_claims
    from shatterproof.cli.bindings import bind_options, read_file
    from shatterproof.display import json
    from shatterproof.display.terminal.dimensions import dimension_lines
    from shatterproof.display.terminal.progress import showing_progress
    from shatterproof.engines.budget import Budget

    effort, how_read = Budget.of(effort).effort.name, ""
    H: Any
    with showing_progress():
        if file is not None and not (point or parameters or member):
            if _names_a_file(file):
                reading = read_file(file, "class", read_as)
                H, how_read = reading.value, reading.how
            else:
                H = user_claims.hypotheses(file, bind_options(lets, theorems, read_as).meanings)
        elif file is None and point and parameters and member:
            bindings = bind_options(lets, theorems, read_as)
            H = user_claims.family(point, parameters, member, bindings.meanings)
        else:
            raise InputError(
                "give a file or an expression, or else all of --point, --parameters and --member"
            )
        found = dimensions.measure(H, growth, effort)
    if as_json:
        show_json(json.dimension(found, how_read))
    else:
        show(dimension_lines(found, how_read))
    if stop := (found.growth and found.growth.stop) or found.stop:
        finish(options.INTERRUPTED if stop.is_interrupt else options.INCONCLUSIVE)
    finish(options.status_of(found.verdict))


def _names_a_file(text: str) -> bool:
    """Whether the text is a path. One that does not exist counts too, so that it is reported."""
    return os.path.lexists(text) or bool(re.fullmatch(r"[^(){}[\]]*[./\\][^(){}[\]]*", text))
