"""The verdicts on a set of lecture notes, as a page."""

import os
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from shatterproof.checking.notes import CheckedStep
from shatterproof.display.html.pages import page
from shatterproof.display.words.notes import summary
from shatterproof.documents.files import Place
from shatterproof.documents.macros import Notice
from shatterproof.engines.evidence import REFUTED


def notes_page(document: Path, steps: Sequence[CheckedStep], notices: Sequence[Notice]) -> str:
    def short_place(place: Place) -> str:
        """The page may be published, so it does not show where the document's folder is."""
        if Path(place.file) == document:
            return f"line {place.line}"
        return f"{os.path.relpath(place.file, document.parent)}:{place.line}"

    sections = groupby(steps, lambda each: (each.step.heading, each.step.heading_offset))
    return page(
        "notes.html",
        title=document.name,
        sections=[(heading, list(section)) for (heading, _), section in sections],
        refuted=[each for each in steps if each.verdict == REFUTED],
        notices=notices,
        summary=summary(steps),
        short_place=short_place,
    )
