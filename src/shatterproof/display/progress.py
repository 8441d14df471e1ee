"""Show how far a long computation has come, on standard error."""

import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from shatterproof.values.work import listening

_QUIET_SECONDS = 0.7  # a quick answer shows nothing
_LOG_SECONDS = 5.0  # between lines, where there is no terminal to redraw


class Progress:
    def __init__(self) -> None:
        self.start = self.logged = time.monotonic()
        self.latest = ""
        self.live, self.drawn = sys.stderr.isatty(), False

    def __call__(self, text: str) -> None:
        now, self.latest = time.monotonic(), text
        line = "".join(c if c.isprintable() else "?" for c in f"[{now - self.start:.0f} s] {text}")
        if self.live and now - self.start > _QUIET_SECONDS:
            width = shutil.get_terminal_size().columns - 1
            print(f"\r{line[:width]:{width}}", end="", file=sys.stderr, flush=True)
            self.drawn = True
        elif not self.live and now - self.logged > _LOG_SECONDS:
            print(line, file=sys.stderr, flush=True)
            self.logged = now

    def clear(self) -> None:
        if self.drawn:
            width = shutil.get_terminal_size().columns - 1
            print(f"\r{'':{width}}\r", end="", file=sys.stderr, flush=True)


@contextmanager
def showing_progress() -> Iterator[Progress]:
    """Show the block's announcements. The object also takes text of the caller's own."""
    progress = Progress()
    try:
        with listening(progress):
            yield progress
    finally:
        progress.clear()
