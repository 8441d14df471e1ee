"""Check the displayed mathematics of a document, as `shatterproof notes` does."""

from collections.abc import Callable
from typing import Any

from shatterproof.checking.notes import check_step
from shatterproof.display.words.notes import summary
from shatterproof.documents.macros import expand_text
from shatterproof.documents.steps import CLAIM, steps_of
from shatterproof.engines import Budget
from shatterproof.site.rendering import fragment
from shatterproof.values.work import announce


def check_notes(send: Callable[[dict[str, Any]], None], text: str, name: str) -> dict[str, Any]:
    """Each step is sent as soon as it is checked."""
    document, checked = expand_text(text, name), []
    steps = steps_of(document)
    for number, step in enumerate(steps, 1):
        announce(f"step {number} of {len(steps)}")
        checked.append(found := check_step(step, Budget.of("quick")))
        if step.role == CLAIM:
            html = fragment("noted_step", found)
            send({"line": step.place.line, "status": found.verdict, "html": html})
    return {"html": fragment("notes_summary", summary(checked), document.notices)}
