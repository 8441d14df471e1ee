import io
import sys

from shatterproof.display.terminal import progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_a_terminal_shows_the_latest_message_as_text_and_then_erases_it(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    monkeypatch.setattr(progress, "_QUIET_SECONDS", -1)
    with progress.showing_progress() as report:
        report("now [bold]a\x1bb")
        assert "now [bold]a?b" in terminal.getvalue()
    assert terminal.getvalue().endswith("\x1b[2K")
