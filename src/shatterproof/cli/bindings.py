"""--let and --theorems. The command line differs from the workbench in that it reads files."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import typer

from shatterproof.checking.bindings import Bindings, bind, own_definitions
from shatterproof.checking.user_claims import variables_of
from shatterproof.language.modules import run_file
from shatterproof.values.errors import InputError

if TYPE_CHECKING:
    from shatterproof.files import Reading

_FILE_KINDS = {"Class": "class", "Functions": "functions", "Dist": "distribution"}


def bind_options(
    lets: Sequence[str] | None,
    theorems: Sequence[str] | None,
    layout: str | None,
    texts: Sequence[str] = (),
    declarations: Sequence[str] = (),
) -> Bindings:
    """Bind the names. How `texts` use a name decides what kind of value its file should hold."""
    variables = variables_of(texts, ", ".join(declarations)) if lets and texts else ()
    kinds = {v.name: _FILE_KINDS.get(v.sort.kind) for v in variables}

    def value_in_file(name: str, path: str) -> Any:
        reading = read_file(path, kinds.get(name), layout)
        typer.echo(f"{name}: {reading.how}", err=True)
        return reading.value

    modules = map(run_file, theorems or [])
    definitions = {name: d for module in modules for name, d in own_definitions(module).items()}
    return bind(lets or [], definitions, value_in_file)


def read_file(path: str, kind: str | None, layout: str | None) -> Reading:
    """Read a value from a file. An error names the option --read-as in place of `layout`."""
    from shatterproof.files import read

    try:
        return read(path, kind, layout=layout)
    except InputError as error:
        raise InputError(re.sub(r"layout='([a-z,-]+)'", r"--read-as \1", str(error))) from None
