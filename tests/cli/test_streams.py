"""Output that is closed, redirected or meant for another system's shell."""

import os
import shlex
import subprocess
import sys

import pytest

from shatterproof.display.terminal import replay

posix = pytest.mark.skipif(os.name != "posix", reason="it closes descriptors as a POSIX shell does")
COMMAND = [sys.executable, "-m", "shatterproof"]


@posix
@pytest.mark.parametrize("words", [["check", "example-2"], ["eval", "1", "--json"], ["--help"]])
def test_a_reader_that_has_gone_ends_the_command_quietly(words):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*COMMAND, *words], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


@posix
@pytest.mark.parametrize("closed", [1, 2])
@pytest.mark.parametrize(("claim", "status"), [("1 < 2", 0), ("1 <", 2)])
def test_with_a_closed_stream_the_status_is_still_the_answer(python, closed, claim, status):
    done = python("-m", "shatterproof", "falsify", claim, preexec_fn=lambda: os.close(closed))
    assert (done.status, "Traceback" in done.err) == (status, False)


def test_a_crash_does_not_have_the_status_of_a_refutation(python):
    done = python("-c", "from shatterproof import cli; cli.app = None; cli.main()")
    assert (done.status, "Traceback" in done.err) == (70, True)


def test_redirected_output_is_utf_8_under_a_legacy_code_page(python):
    environment = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    done = python("-m", "shatterproof", "eval", "sqrt(2)", env=environment, encoding="utf-8")
    assert done.out.startswith("≈1.414")


def test_a_replay_command_for_windows_has_no_inner_double_quotes(command, monkeypatch):
    words = ["shatterproof", "eval", "vc(H)<1", "--let", 'H=Class(["0", "1"])']
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        line = replay.command_line(words)
    assert line == '''shatterproof eval "vc(H)<1" --let "H=Class(['0', '1'])"'''
    assert command(*shlex.split(line)[1:]).out == "False\n"
