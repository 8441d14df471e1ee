"""`shatterproof eval` and `shatterproof vocabulary`."""

from collections.abc import Mapping
from typing import Annotated, Any

import typer

from shatterproof.cli.options import (
    INTERRUPTED,
    Json,
    Lets,
    ReadAs,
    Theorems,
    finish,
    show,
    show_json,
)


def evaluate(
    expression: Annotated[str, typer.Argument(help='For example "vc(intervals(5))".')],
    lets: Lets = None,
    theorems: Theorems = None,
    read_as: ReadAs = None,
    as_json: Json = False,
) -> None:
    """Compute an expression exactly."""
    from fractions import Fraction

    from shatterproof.checking import user_claims
    from shatterproof.display.terminal.progress import showing_progress
    from shatterproof.syntax.reader import reads_differently
    from shatterproof.values.numbers import Irrational, approximate
    from shatterproof.values.spelling import spell
    from shatterproof.values.work import citations

    try:
        with showing_progress() as progress, citations() as cited:
            meanings: Mapping[str, Any] = {}
            if lets or theorems:  # otherwise the command starts faster without this import
                from shatterproof.cli.bindings import bind_options

                meanings = bind_options(lets, theorems, read_as, [expression]).meanings
            found = user_claims.agreed_value(expression, meanings)
    except KeyboardInterrupt:
        show([f"stopped: {progress.latest or 'nothing was found yet'}"])
        finish(INTERRUPTED)
    if reads_differently(expression, found.text):  # standard output holds the value alone
        typer.echo(f"read as {found.text}", err=True)
    if as_json:
        from shatterproof.display import json

        show_json(json.evaluation(found.value, found.sort, found.domain, cited))
        return
    if isinstance(found.value, Irrational):
        typer.echo(f"≈{approximate(found.value, 15)}")
    else:
        is_long = isinstance(found.value, Fraction) and found.value.denominator > 1000
        typer.echo(spell(found.value) + (f" ≈ {approximate(found.value)}" if is_long else ""))
    if cited:
        from shatterproof.checking.assumptions import stated
        from shatterproof.display.terminal.verdicts import assumption_lines

        typer.echo("\n".join(["assumes", *assumption_lines(stated(sorted(cited)), 2)]), err=True)


def vocabulary() -> None:
    """List the sorts, the forms and every name that a claim may use."""
    from shatterproof.display.terminal.glossary import glossary

    show(glossary())
