"""Coursework: write an assignment, hand it out, and grade what comes back. See docs/grading.md."""

from pathlib import Path

from shatterproof.grading.marks import Mark

__all__ = ["Mark", "selfcheck"]


def selfcheck(folder: str | Path) -> list[Mark]:
    """Check a filled-in handout's form, and run its public checks. This runs its programs.

    >>> import tempfile
    >>> from pathlib import Path
    >>> from shatterproof.grading import assignment, handouts
    >>> folder = Path(tempfile.mkdtemp())
    >>> handouts.new_assignment(folder)
    >>> files = handouts.handout(assignment.load(folder).paper("ada"))
    >>> handouts.write_new({folder / "ada" / name: content for name, content in files.items()})
    >>> {mark.status for mark in selfcheck(folder / "ada")}
    {'blank'}
    """
    from shatterproof.grading.submissions.selfcheck import check_handout

    return check_handout(Path(folder))
