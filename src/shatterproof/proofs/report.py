"""What checking a proof found, as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto

from shatterproof.core.terms import Term
from shatterproof.engines import Witness
from shatterproof.language.statements import Clause
from shatterproof.proofs.reading.script import ScriptLine
from shatterproof.sorts import Variable

PROVED, REFUTED, UNJUSTIFIED, VACUOUS = "proved", "refuted", "unjustified", "vacuous"
UNREAD = "unread"  # the status of a step, and never a verdict


class StepCause(Enum):
    """Why a step is unjustified, in the cases that a caller treats specially."""

    FORBIDDEN_CITATION = auto()  # it cites a result that the assignment does not allow
    UNPROVED_CITATION = auto()  # it cites a theorem that has no proof, or only a circular one


@dataclass(frozen=True)
class Step:
    """One line. It is `proved` if it follows from the lines before it, whatever their status."""

    line: int
    text: str
    status: str  # "proved", "refuted", "unjustified" or "unread"
    reason: str = ""
    witness: Witness | None = None
    variables: tuple[Variable, ...] = ()  # the variables of the witness
    plain: str = ""  # what it was read as, if it is not in the plain notation
    cause: StepCause | None = None


@dataclass(frozen=True)
class Transcribed:
    """A step as it was read, for typesetting."""

    line: ScriptLine
    claim: Term
    names: Mapping[Term, str]  # the abbreviations in force
    reasons: tuple[tuple[str, str], ...]  # each hint, with the library's lemma that it names


@dataclass(frozen=True)
class ProofReport:
    verdict: str  # "proved", "refuted", "unjustified" or "vacuous"
    line: int | None = None  # the line of the first bad step
    reason: str = ""
    witness: Witness | None = None
    assumes: tuple[str, ...] = ()  # always empty: a proof can cite only what is proved
    steps: tuple[Step, ...] = ()
    reached: tuple[bool, ...] = ()  # whether each milestone was reached
    axioms: tuple[str, ...] = ()  # those under the facts that the solver was given
    remarks: int = 0  # the number of sentences that were passed over
    goal: Clause | None = None  # the goal, if it was read from a document's sentences
    clock: bool = False  # a time limit stopped some of the work, so another run may differ
