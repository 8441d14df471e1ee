"""The axioms and lemmas that proofs can cite."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from shatterproof.display.terminal.layout import wrapped
from shatterproof.proofs import LibraryEntry

_MOST_SHOWN = 12


def contents(entries: Sequence[LibraryEntry]) -> Iterator[str]:
    for subject, group in groupby(entries, key=lambda entry: entry.subject):
        yield subject
        for entry in group:
            yield from wrapped(entry.statement, f"  {entry.name}  ", " " * 6)
        yield ""
    yield 'To search, give a name or a formula: shatterproof library "E(f(x) for x in D)**2"'


def matches(query: str, entries: Sequence[LibraryEntry]) -> Iterator[str]:
    if not entries:
        yield "Nothing has that name or shape. Try fewer words, or a smaller formula."
    if entries and (entries[0].name, entries[0].kind) == (query, "lemma"):
        named, *entries = entries
        yield from wrapped(named.doc, "# ", "# ")
        yield from named.source.split("\n")
        if entries:
            yield ""
    for entry in entries[:_MOST_SHOWN]:
        yield from wrapped(entry.doc or f"({entry.kind})", f"{entry.name}: ", " " * 4)
        yield from wrapped(entry.statement, " " * 4, " " * 8)
    if len(entries) > _MOST_SHOWN:
        yield f"and {len(entries) - _MOST_SHOWN} more; --json lists them all"


def check_lines(entries: Sequence[LibraryEntry], faults: Mapping[str, str]) -> list[str]:
    """`faults` has an entry for each lemma that was checked. It is empty if the proof passed."""
    failed = [f"{name}: {fault}" for name, fault in faults.items() if fault]
    proved, axioms = len(faults) - len(failed), sum(entry.kind == "axiom" for entry in entries)
    return [*failed, f"{proved} of {len(faults)} lemmas are proved from {axioms} axioms"]
