"""The options and exit statuses that commands share."""

import json
from collections.abc import Iterable
from typing import Annotated, Any, NoReturn

import typer

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Effort = Annotated[
    str, typer.Option("--effort", metavar="quick|standard|deep", help="How hard to search.")
]
Seed = Annotated[int, typer.Option("--seed", help="The seed for the random cases.")]
Jobs = Annotated[
    int, typer.Option("--jobs", min=0, help="Processes to use; 0 is one for each core.")
]
Lets = Annotated[
    list[str] | None,
    typer.Option(
        "--let",
        metavar="NAME=EXPRESSION|NAME=@FILE",
        help="Give a name a value, or let it stand for a term.",
    ),
]
Theorems = Annotated[
    list[str] | None,
    typer.Option("--theorems", metavar="FILE", help="A Python file whose definitions may be used."),
]
ReadAs = Annotated[
    str | None,
    typer.Option(
        "--read-as", metavar="LAYOUT", help="How to read an ambiguous file: rows, sets, ..."
    ),
]
Declarations = Annotated[
    list[str] | None,
    typer.Option(
        "--for",
        metavar='"H: Class, m: Nat"',
        help="Declare the sorts of variables. The others are inferred.",
    ),
]
Premises = Annotated[
    list[str] | None, typer.Option("--given", metavar="CONDITION", help="A premise.")
]
Points = Annotated[int | None, typer.Option("--points", help="The most points to try.")]
Ranges = Annotated[
    list[str] | None,
    typer.Option("--range", metavar="m=1..500", help="The values to try for a numeric variable."),
]

OK, FAILED, BAD_INPUT, INCONCLUSIVE = 0, 1, 2, 3
CRASHED, INTERRUPTED, OUTPUT_CLOSED = 70, 130, 141
_STATUS = {"proved": OK, "exhausted": OK, "sampled": OK, "refuted": FAILED}
_COLOURS = {"proved": "green", "exhausted": "cyan", "sampled": "blue", "refuted": "red"}
_OTHER_COLOUR = "yellow"


def status_of(verdict: str) -> int:
    return _STATUS.get(verdict, INCONCLUSIVE)


def show(lines: Iterable[str]) -> None:
    """Print the lines. On a terminal, their verdicts are coloured."""
    from shatterproof.display.terminal.layout import VerdictLine

    for line in lines:
        if isinstance(line, VerdictLine):
            start, end = line.span
            verdict = typer.style(line[start:end], _COLOURS.get(line[start:end], _OTHER_COLOUR))
            line = line[:start] + verdict + line[end:]
        typer.echo(line)


def show_json(record: dict[str, Any]) -> None:
    typer.echo(json.dumps(record, allow_nan=False))


def finish(status: int) -> NoReturn:
    raise typer.Exit(status)
