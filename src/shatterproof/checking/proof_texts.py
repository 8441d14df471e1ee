"""Check the text of a proof, for the command line and for the workbench."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath

from shatterproof import proofs
from shatterproof.checking.citable import Library
from shatterproof.documents.files import LATEX_SUFFIXES, MARKDOWN_SUFFIXES
from shatterproof.language.statements import Statement
from shatterproof.proofs import ProofReport
from shatterproof.syntax.conventions import Conventions, under_each_reading
from shatterproof.syntax.source import suggest
from shatterproof.values.errors import InputError

_DOCUMENT_SUFFIXES = (*LATEX_SUFFIXES, *MARKDOWN_SUFFIXES[:2])
WORST_FIRST = ("refuted", "unjustified", "vacuous", "proved")


class UnknownTheorem(InputError):
    """The proof's `theorem` line names no statement of the library."""

    def __init__(self, id: str, library: Library) -> None:
        self.suggestion = suggest(id, library)  # empty if no id is similar
        super().__init__(f"there is no theorem {id[:60]}{self.suggestion}")


def check_text(
    text: str, library: Library, own: Sequence[Statement], file_name: str = ""
) -> Mapping[str, ProofReport]:
    """A report for each clause, by name. The proof may use the definitions of `own` statements.

    In a script, a line that cannot be read is an error. In a document, it is marked as unread and
    the other lines are still checked. The checker recognises a document by its displays and
    sentences, and a file with the suffix of LaTeX or Markdown is always treated as one.
    """
    if (id := proofs.theorem_named_in(text)) is not None:
        if id not in library:
            raise UnknownTheorem(id, library)
        return proofs.check_proof_of(library[id], text, library)

    def under(conventions: Conventions) -> ProofReport:
        return proofs.check_proof(
            text,
            namespace=proofs.namespace_of(*own),
            library=library,
            skip_unread=PurePath(file_name).suffix.lower() in _DOCUMENT_SUFFIXES,
            conventions=conventions,
        )

    return {"": under_each_reading(under).agreed(lambda report: (report.verdict, report.line))}


def worst(reports: Iterable[ProofReport]) -> ProofReport:
    """The report with the worst verdict. Of several, the one whose line comes first."""
    return min(reports, key=lambda report: (WORST_FIRST.index(report.verdict), report.line or 0))
