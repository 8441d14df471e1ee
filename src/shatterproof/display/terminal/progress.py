"""Show how far a long computation has come, on standard error."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from shatterproof.values.work import listening

if TYPE_CHECKING:
    from rich.live import Live

_QUIET_SECONDS = 0.7  # a quicker command shows no progress, and does not import rich
_LOG_SECONDS = 5.0  # between lines, where there is no terminal to redraw


class Progress:
    """Call it with a message. A terminal shows the latest one, and a log gets one now and then."""

    def __init__(self) -> None:
        self.start = self.logged = time.monotonic()
        self.latest = ""
        self.is_terminal = sys.stderr.isatty()
        self.live: Live | None = None

    def __call__(self, text: str) -> None:
        now, self.latest = time.monotonic(), text
        line = "".join(c if c.isprintable() else "?" for c in f"[{now - self.start:.0f} s] {text}")
        if self.is_terminal and now - self.start > _QUIET_SECONDS:
            self._draw(line)
        elif not self.is_terminal and now - self.logged > _LOG_SECONDS:
            print(line, file=sys.stderr, flush=True)
            self.logged = now

    def _draw(self, line: str) -> None:
        from rich.console import Console
        from rich.live import Live
        from rich.text import Text

        if self.live is None:
            console = Console(stderr=True)
            self.live = Live(
                console=console,
                auto_refresh=False,
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self.live.start()
            console.show_cursor()  # a command that is killed could not bring the cursor back
        self.live.update(Text(line, no_wrap=True, overflow="ellipsis"), refresh=True)

    def clear(self) -> None:
        if self.live is not None:
            self.live.stop()
            self.live = None


@contextmanager
def showing_progress() -> Iterator[Progress]:
    """Show what the block announces. Call the yielded object to show other text."""
    progress = Progress()
    try:
        with listening(progress):
            yield progress
    finally:
        progress.clear()
