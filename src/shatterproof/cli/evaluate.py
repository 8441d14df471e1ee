"""`shatterproof eval` and `shatterproof vocabulary`."""

from typing import Annotated

import typer

from shatterproof.cli.options import INTERRUPTED, Json, Lets, ReadAs, finish, show, show_json


def evaluate(
    expression: Annotated[str, typer.Argument(help='For example "vc(intervals(5))".')],
    lets: Lets = None,
    read_as: ReadAs = None,
    as_json: Json = False,
) -> None:
    """Compute an expression exactly."""
    from fractions import Fraction

    from shatterproof.checking import typed
    from shatterproof.cli.bindings import bind
    from shatterproof.display import records
    from shatterproof.display.progress import showing_progress
    from shatterproof.values.numbers import Irrational, approximate
    from shatterproof.values.spelling import spell

    try:
        with showing_progress() as progress:
            variables = typed.variables_of([expression], None) if lets else ()
            found = typed.evaluate(expression, bind(lets or [], variables, read_as)[0])
    except KeyboardInterrupt:
        show([f"stopped: {progress.latest or 'nothing was found yet'}"])
        finish(INTERRUPTED)
    if as_json:
        show_json({"value": records.value(found.value, found.sort, found.domain)})
    elif isinstance(found.value, Irrational):
        typer.echo(f"≈{approximate(found.value, 15)}")
    else:
        is_long = isinstance(found.value, Fraction) and found.value.denominator > 1000
        typer.echo(spell(found.value) + (f" ≈ {approximate(found.value)}" if is_long else ""))


def vocabulary() -> None:
    """List the sorts, the forms and every name that a claim may use."""
    from shatterproof.display.glossary import glossary

    show(glossary())
