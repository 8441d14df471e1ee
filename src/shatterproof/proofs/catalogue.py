"""The library as users see it: its entries, a search among them, and a check of its proofs."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from shatterproof.language.statements import Clause
from shatterproof.proofs import library
from shatterproof.proofs.checker import check_lemma
from shatterproof.proofs.formula_search import match_score, shape_of
from shatterproof.proofs.report import PROVED
from shatterproof.syntax.source import LanguageError

AXIOM, LEMMA = "axiom", "lemma"


@dataclass(frozen=True)
class LibraryEntry:
    name: str  # what follows `by`
    kind: str  # "axiom" or "lemma"
    subject: str
    doc: str
    axioms: tuple[str, ...]  # the axioms that its proof depends on

    @property
    def clause(self) -> Clause:
        return library.entries()[self.name].clause

    @property
    def statement(self) -> str:
        return f"for {self.clause.declarations}: {self.clause.text()}"

    @property
    def source(self) -> str:
        """Its header and its proof, as they are written."""
        return library.entries()[self.name].source


def library_entries() -> list[LibraryEntry]:
    """The axioms, and then the lemmas in the order of their proofs.

    >>> [entry.statement for entry in library_entries() if entry.name == "exp-of-ln"]
    ['for a: Real: implies(a > 0, exp(ln(a)) == a)']
    """
    return [
        LibraryEntry(
            name, AXIOM if name in library.AXIOMS else LEMMA, e.subject, e.doc, tuple(under)
        )
        for name, e in library.entries().items()
        if (under := library.record().get(name)) is not None
    ]


def found_by(query: str) -> list[LibraryEntry]:
    """The entries with these words in their name or description, or a formula of this shape."""
    entries = library_entries()
    if re.fullmatch(r"[^\W\d]{2,}(?:['’]s)?(?:[-– ][^\W\d]+(?:['’]s)?)*", query.strip()):
        return _named(query, entries)
    try:
        shape = shape_of(query)
    except LanguageError:
        if not re.search(r"[()*^+<>=\\]", query) and (named := _named(query, entries)):
            return named
        raise
    trees = {entry: ast.parse(entry.clause.text(), mode="eval").body for entry in entries}
    for loosely in (False, True):
        scores = {entry: match_score(shape, tree, loosely=loosely) for entry, tree in trees.items()}
        if found := [entry for entry in entries if scores[entry]]:
            break
    return sorted(found, key=lambda entry: -scores[entry])


def _named(query: str, entries: list[LibraryEntry]) -> list[LibraryEntry]:
    words = re.findall(r"\w+", re.sub(r"['’]s\b", "", query.lower()))
    words = [
        w for w in words if w not in ("the", "inequality", "theorem", "lemma", "rule")
    ] or words

    def has_all(text: str) -> bool:
        return all(re.search(rf"\b{word}", text.lower()) for word in words)

    found = [e for e in entries if has_all(f"{e.name} {e.doc}") or e.subject == query]
    return sorted(found, key=lambda e: (e.name != "-".join(words), not has_all(e.name)))


def fault_in(name: str) -> str:
    """Prove one lemma afresh, and say what is wrong with it or its record, if anything."""
    if name not in library.record():
        return "it or an axiom has changed since it was checked; run `make library`"
    report = check_lemma(name)
    if report.verdict != PROVED:
        return f"{library.entries()[name].subject}.proof, line {report.line}: {report.reason}"
    return ""


def check_library(jobs: int = 0) -> Iterator[tuple[str, str]]:
    """Yield each lemma's name with what is wrong with it, which is "" if its proof checks."""
    from shatterproof.workers import Pool  # here, because a browser has no processes

    names = [name for name in library.entries() if name not in library.AXIOMS]
    with Pool(fault_in, names, jobs, uses_workers=jobs != 1) as pool:
        yield from ((name, pool.result(i)) for i, name in enumerate(names))


def write_record() -> None:
    """Prove every lemma in order, and rewrite the record. `make library` calls this."""
    record, checked = library.record(), {}
    for name, entry in library.entries().items():
        if name not in library.AXIOMS:
            if (report := check_lemma(name)).verdict != PROVED:
                raise SystemExit(f"{entry.subject}.proof, line {report.line}: {report.reason}")
            record[name] = checked[name] = report.axioms
            library.lemmas()[name] = entry.lemma(report.axioms)
    file = Path(library.__file__).with_name(library.RECORD)
    file.write_text(library.record_text(checked), encoding="utf-8")
