"""Find out which protections this system gives, by running a test program under each."""

import socket
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from shatterproof.grading.isolation.sandbox import (
    BUBBLEWRAP,
    PROTECTIONS,
    NotStarted,
    Program,
    Sandbox,
)

# Strongest first. Another user cannot run a Python that is installed in root's home, Docker blocks
# bubblewrap, and Landlock needs Linux 5.13.
SETUPS: Sequence[tuple[str, ...]] = (
    ("Landlock", "own user", "seccomp"),
    ("Landlock", "seccomp"),
    (BUBBLEWRAP, "seccomp"),
    (),
)

_PROBE = """
import heapq, os, socket, statistics

def fails(action):
    try:
        action()
    except (OSError, MemoryError):
        return True
    return False

def probe(private, scratch, port):
    return [statistics.median([3, 1, 2])] + [name for name, held in {
        "memory": fails(lambda: bytes(512 << 20)),
        "files": all(fails(lambda: open(path).close()) for path in private)
        and fails(lambda: open(scratch, "w").close()),
        "network": fails(lambda: socket.socket().connect(("127.0.0.1", port))),
        "processes": hasattr(os, "fork") and fails(lambda: os.fork() or os._exit(0)),
    }.items() if held]
"""


def probe(private: Sequence[Path] = (), *, unprotected: bool = False) -> Sandbox:
    """The best sandbox in which a known-good program works. It must not read `private`."""
    best = Sandbox(refusal="not even a known-good program runs here")
    for layers in SETUPS if sys.platform == "linux" else [()]:
        try:
            found = _tried(layers, [Path(__file__), *private])
        except NotStarted as error:
            if not best.protects:
                best = Sandbox(refusal=f"not even a known-good program runs here: {error}")
            continue
        if found.protects == PROTECTIONS:
            return found
        best = max(best, found, key=lambda sandbox: len(sandbox.protects))
    if unprotected or not best.protects:
        return best
    missing = ", ".join(name for name in PROTECTIONS if name not in best.protects)
    return replace(best, refusal=f"it was not run, as this system cannot limit its {missing}")


def _tried(layers: tuple[str, ...], private: Sequence[Path]) -> Sandbox:
    with tempfile.TemporaryDirectory() as scratch, socket.socket() as listener:
        Path(scratch).chmod(0o777)  # so that a change of user alone does not count as protection
        listener.bind(("127.0.0.1", 0))
        listener.listen()
        paths = [str(path.resolve()) for path in private]
        arguments = (paths, str(Path(scratch, "probe")), listener.getsockname()[1])
        run = Sandbox(layers).run(Program(_PROBE, "probe.py", "probe"), [arguments])
    match run.results:
        case [[2, *held]]:
            return Sandbox(run.layers, ("time", "output", *held), refusal="")
    raise NotStarted(run.stopped or str(run.results))
