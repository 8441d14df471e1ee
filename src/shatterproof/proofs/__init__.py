"""Check proofs that are written as on a blackboard. See docs/proofs.md."""

from shatterproof.proofs.catalogue import LibraryEntry, library_entries
from shatterproof.proofs.checker import (
    check_proof,
    check_proof_of,
    namespace_of,
    prove_in_one_step,
    prove_statement,
    theorem_named_in,
    transcript,
)
from shatterproof.proofs.named import NAMED_LEMMAS
from shatterproof.proofs.reading.script import ProofError
from shatterproof.proofs.report import ProofReport, Step

# These lemmas were axioms in the first release, which exported them under this name.
AXIOMS = NAMED_LEMMAS

__all__ = [
    "AXIOMS",
    "LibraryEntry",
    "ProofError",
    "ProofReport",
    "Step",
    "check_proof",
    "check_proof_of",
    "library_entries",
    "namespace_of",
    "prove_in_one_step",
    "prove_statement",
    "theorem_named_in",
    "transcript",
]
