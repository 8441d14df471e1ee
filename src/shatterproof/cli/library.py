"""`shatterproof library`."""

from typing import Annotated

import typer

from shatterproof.cli.options import FAILED, OK, Jobs, Json, finish, show, show_json
from shatterproof.values.errors import InputError

_LONGEST_QUERY = 500


def library(
    query: Annotated[
        list[str] | None,
        typer.Argument(help='A name such as Jensen, or a shape such as "ln(a*b)".'),
    ] = None,
    check: Annotated[bool, typer.Option("--check", help="Prove every lemma afresh.")] = False,
    jobs: Jobs = 0,
    as_json: Json = False,
) -> None:
    """List, search or check the axioms and lemmas that proofs can cite."""
    from shatterproof.display import json
    from shatterproof.display.terminal.library import check_lines, contents, matches
    from shatterproof.proofs.catalogue import check_library, found_by, library_entries

    wanted = " ".join(query or ()).strip()
    if len(wanted) > _LONGEST_QUERY:
        raise InputError(f"the search is too long: the limit is {_LONGEST_QUERY} characters")
    if check and wanted:
        raise InputError("--check proves the whole library, so it takes no name or formula")
    entries = found_by(wanted) if wanted else library_entries()
    faults = dict(check_library(jobs)) if check else {}
    if as_json:
        show_json(json.library(entries, faults if check else None))
    elif check:
        show(check_lines(entries, faults))
    else:
        show(matches(wanted, entries) if wanted else contents(entries))
    finish(FAILED if any(faults.values()) or not entries else OK)
