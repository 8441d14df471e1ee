"""`shatterproof library`."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING, Annotated, Any

import typer

from shatterproof.cli.options import FAILED, OK, Jobs, Json, finish, show, show_json
from shatterproof.values.errors import InputError

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from shatterproof.proofs import LibraryEntry

_MOST_SHOWN = 12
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
    from shatterproof.proofs.catalogue import check_library, found_by, library_entries

    wanted = " ".join(query or ()).strip()
    if len(wanted) > _LONGEST_QUERY:
        raise InputError(f"the search is too long: the limit is {_LONGEST_QUERY} characters")
    if check and wanted:
        raise InputError("--check proves the whole library, so it takes no name or formula")
    entries = found_by(wanted) if wanted else library_entries()
    checked = dict(check_library(jobs)) if check else {}
    faults = {name: fault for name, fault in checked.items() if fault}
    if as_json:
        kinds = {f"{k}s": [_record(e) for e in entries if e.kind == k] for k in ("axiom", "lemma")}
        show_json(
            kinds | {"proved": len(checked) - len(faults), "faults": faults} if check else kinds
        )
    elif check:
        axioms = sum(entry.kind == "axiom" for entry in entries)
        total = (
            f"{len(checked) - len(faults)} of {len(checked)} lemmas are proved from {axioms} axioms"
        )
        show([*(f"{name}: {fault}" for name, fault in faults.items()), total])
    else:
        show(_matches(wanted, entries) if wanted else _contents(entries))
    finish(FAILED if faults or not entries else OK)


def _record(entry: LibraryEntry) -> dict[str, Any]:
    keys = ("name", "statement", "subject", "doc", "axioms")
    return {key: getattr(entry, key) for key in keys}


def _contents(entries: Sequence[LibraryEntry]) -> Iterator[str]:
    from shatterproof.display.terminal.layout import wrapped

    for subject, group in groupby(entries, key=lambda entry: entry.subject):
        yield subject
        for entry in group:
            yield from wrapped(entry.statement, f"  {entry.name}  ", " " * 6)
        yield ""
    yield 'To search, give a name or a formula: shatterproof library "E(f(x) for x in D)**2"'


def _matches(query: str, entries: Sequence[LibraryEntry]) -> Iterator[str]:
    from shatterproof.display.terminal.layout import wrapped

    if not entries:
        yield "Nothing has that name or shape. Try fewer words, or a smaller formula."
    if entries and (entries[0].name, entries[0].kind) == (query, "lemma"):
        named, *entries = entries
        yield from (
            *wrapped(named.doc, "# ", "# "),
            *named.source.split("\n"),
            *[""][: len(entries)],
        )
    for entry in entries[:_MOST_SHOWN]:
        yield from wrapped(entry.doc or f"({entry.kind})", f"{entry.name}: ", " " * 4)
        yield from wrapped(entry.statement, " " * 4, " " * 8)
    if len(entries) > _MOST_SHOWN:
        yield f"and {len(entries) - _MOST_SHOWN} more; --json lists them all"
