"""Coursework: write an assignment, hand it out, and grade what comes back. See docs/grading.md."""

from pathlib import Path

from shatterproof.grading.marks import Mark

__all__ = ["Mark", "selfcheck"]


def selfcheck(folder: str | Path) -> list[Mark]:
    """Check a filled-in handout's form, and run its public checks. This runs its programs."""
    from shatterproof.grading.rehearsal import rehearse

    return rehearse(Path(folder))
