"""`shatterproof prove`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from shatterproof.cli.options import Json, finish, show, show_json, status_of
from shatterproof.values.errors import InputError

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from shatterproof.proofs import ProofReport


def prove(
    file: Annotated[Path, typer.Argument(help="A proof: a script, or a .tex or .md file.")],
    theorems: Annotated[
        list[str] | None,
        typer.Option("--theorems", metavar="FILE", help="Your own theorems, to prove or to cite."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Check a proof, line by line."""
    from shatterproof.checking.proof_texts import worst
    from shatterproof.display import json
    from shatterproof.display.terminal.proofs import proof_lines

    reports = _reports(file, theorems or [])
    if as_json:
        show_json(json.proof(reports))
    else:
        show(proof_lines(reports))
    finish(status_of(worst(reports.values()).verdict))


def _reports(file: Path, theorems: Sequence[str]) -> Mapping[str, ProofReport]:
    """The report on each clause."""
    from shatterproof.checking.proof_texts import UnknownTheorem, check_text
    from shatterproof.cli.selection import Selection, select
    from shatterproof.files.text import read_text
    from shatterproof.proofs import ProofError

    text = read_text(file)
    own = select(theorems) if theorems else Selection([], [])
    try:
        return check_text(text, own.library, own.statements, file.name)
    except UnknownTheorem as error:
        advice = "" if error.suggestion else "; name your own theorem file with --theorems"
        raise InputError(f"{file}: {error}{advice}") from None
    except ProofError as error:
        raise InputError(f"{file}, {error}") from None
