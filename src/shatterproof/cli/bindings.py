"""--let: names for values, typed or read from files."""

from collections.abc import Sequence
from typing import Any

import typer

from shatterproof.checking.typed import evaluate
from shatterproof.language.sorts import Variable
from shatterproof.language.source import normalise
from shatterproof.values.errors import InputError

_FILE_KINDS = {"Class": "class", "Functions": "functions", "Dist": "distribution"}


def split(option: str, flag: str, example: str) -> tuple[str, str]:
    name, equals, text = option.partition("=")
    name = normalise(name)
    if not (equals and name.isidentifier()):
        raise InputError(f"{flag} takes a name and a value, as in {flag} {example}")
    return name, text.strip()


def bind(
    lets: Sequence[str], variables: Sequence[Variable], layout: str | None
) -> tuple[dict[str, Any], dict[str, str]]:
    """Each name's value, and its text. A value may use the names before it."""
    kinds = {v.name: _FILE_KINDS.get(v.sort.kind) for v in variables}
    values: dict[str, Any] = {}
    texts: dict[str, str] = {}
    for option in lets:
        name, text = split(option, "--let", "'H=intervals(5)'")
        if name in texts:
            raise InputError(f"--let gives {name} twice")
        texts[name] = text
        if text.startswith("@"):
            from shatterproof.files import read

            reading = read(text[1:], kinds.get(name), layout=layout)
            typer.echo(f"{name}: {reading.how}", err=True)
            values[name] = reading.value
        else:
            values[name] = evaluate(text, values).value
    return values, texts
