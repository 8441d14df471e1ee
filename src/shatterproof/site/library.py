"""The results that a student can cite, and the editor's completions."""

from collections.abc import Sequence
from dataclasses import dataclass

from shatterproof import proofs
from shatterproof.display.terminal.glossary import entry
from shatterproof.language.statements import Clause
from shatterproof.site.names import NAMES
from shatterproof.site.worker.course import Course
from shatterproof.sorts import RANGES
from shatterproof.theorems import collection
from shatterproof.vocabulary import NAMESPACE


@dataclass(frozen=True)
class Citable:
    name: str  # what follows `by`
    kind: str
    statement: str  # in plain text, for the search box
    doc: str
    clauses: Sequence[Clause]

    @property
    def usual_name(self) -> str:
        return NAMES.get(self.name, "")


def citable_entries(course: Course) -> list[Citable]:
    """The course's own theorems, the shipped ones, the lemmas and the axioms."""
    theorems = [
        Citable(s.id, "theorem", str(s), s.summary, s.asserted)
        for s in (*course.statements, *collection())
        if s.proof
    ]
    entries = sorted(proofs.library_entries(), key=lambda entry: entry.kind == "axiom")
    return theorems + [Citable(e.name, e.kind, e.statement, e.doc, [e.clause]) for e in entries]


def vocabulary(course: Course) -> list[dict[str, str]]:
    """The editor's completions."""
    entries = {name: entry(name, x) for name, x in {**NAMESPACE, **course.definitions}.items()}
    words = [
        {"label": name, "detail": call.removeprefix(name), "info": meaning}
        for name, (call, meaning) in entries.items()
    ]
    words += [{"label": name, "detail": "a sort"} for name in RANGES if name not in entries]
    return words + [
        {"label": c.name, "detail": c.kind, "info": c.doc} for c in citable_entries(course)
    ]
