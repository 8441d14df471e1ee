"""The count of the verdicts on a set of lecture notes."""

from collections import Counter
from collections.abc import Sequence

from shatterproof.checking.notes import CheckedStep
from shatterproof.documents.steps import CLAIM
from shatterproof.engines.evidence import HOLDING, REFUTED, UNKNOWN, VACUOUS
from shatterproof.proofs.report import UNREAD
from shatterproof.values.wording import counted

_ORDER = (REFUTED, *HOLDING, VACUOUS, UNKNOWN, UNREAD)


def summary(steps: Sequence[CheckedStep]) -> str:
    counts = Counter(each.verdict for each in steps if each.step.role == CLAIM)
    parts = [f"{counts[verdict]} {verdict}" for verdict in _ORDER if counts[verdict]]
    if others := len(steps) - counts.total():
        parts.append(f"{others} that {'defines or assumes' if others == 1 else 'define or assume'}")
    if not steps:
        return "There is no relation sign in a display."
    return f"{counted(len(steps), 'step')}: {', '.join(parts)}"
