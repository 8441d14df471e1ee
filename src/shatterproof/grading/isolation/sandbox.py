"""Start a child for a program, hold it to its limits, and read back plain data."""

from __future__ import annotations

import json
import marshal
import os
import re
import signal
import subprocess
import sys
import sysconfig
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import IO, Any

from shatterproof.grading.isolation import child
from shatterproof.grading.marks import printable
from shatterproof.smt.models import CLOCK

PROTECTIONS = ("time", "output", "memory", "files", "network", "processes")
MAX_OUTPUT = 1 << 20  # bytes printed, and bytes returned
BUBBLEWRAP = "bubblewrap"
ENDED = "it ended without returning"

_PYTHON = Path(sys.executable).resolve()
_LIBRARY = Path(sysconfig.get_path("stdlib"))
_THIRD_PARTY = ("site-packages", "dist-packages")


class NotStarted(Exception):
    """The child never got as far as the program, so the fault is the grader's."""


@dataclass(frozen=True)
class Program:
    source: str
    file: str
    function: str
    seconds: int = 10  # of processor time, for all the inputs together
    megabytes: int = 256
    numpy: bool = False


class Inputs(tuple[Sequence[Any], ...]):
    """The arguments of each call. They are packed once, however many programs are run on them."""

    @cached_property
    def packed(self) -> list[Any]:
        return [child.pack(list(arguments)) for arguments in self]


@dataclass(frozen=True)
class Raised:
    message: str


@dataclass(frozen=True)
class Run:
    results: Sequence[Any]  # for the first inputs, each a value or a Raised
    stopped: str  # why there are no more; empty if there is one for every input
    layers: tuple[str, ...]


@dataclass(frozen=True)
class Sandbox:
    """The layers to put around a program, and what a probe has seen them protect."""

    layers: tuple[str, ...] = ()
    protects: tuple[str, ...] = ()
    refusal: str = "programs are not run here"  # empty if they may be

    def __str__(self) -> str:
        missing = [name for name in PROTECTIONS if name not in self.protects]
        limited = f"limited in {', '.join(self.protects)} ({', '.join(self.layers)})"
        if not self.protects:
            return self.refusal
        return f"programs are {limited}" + (f"; NOT in {', '.join(missing)}" if missing else "")

    def run(self, program: Program, inputs: Sequence[Sequence[Any]]) -> Run:
        packages = _numpy_folders() if program.numpy else []
        extensions = Path(sysconfig.get_config_var("DESTSHARED") or _LIBRARY)
        folders = [*packages, extensions] if extensions.name == "lib-dynload" else packages
        folders = [folder for folder in folders if folder.is_dir()]
        request = {
            **vars(program),
            "inputs": (inputs if isinstance(inputs, Inputs) else Inputs(inputs)).packed,
            "layers": self.layers,
            "readable": [*_standard_library(), *map(str, folders)],
            "listable": list(map(str, [_LIBRARY, *folders])),
            "packages": ["numpy"] if program.numpy else [],
            "path": [str(folder.parent) for folder in packages[:1]],
        }
        script = "import marshal, sys; exec(marshal.load(sys.stdin.buffer))"
        command = [str(_PYTHON), "-S", "-s", "-P", "-B", "-X", "utf8", "-c", script]
        wrapper = _bubblewrap(folders) if BUBBLEWRAP in self.layers else []
        # Waiting uses no processor time, and a busy machine is slow, hence the second clock.
        replies, stopped = _run_child([*wrapper, *command], request, 2 + 3 * program.seconds)
        run = _understood(replies, stopped, len(inputs))
        if wrapper:
            run = replace(run, layers=(BUBBLEWRAP, *run.layers))
        if self.protects and run.layers != self.layers:
            raise NotStarted("a protection that worked in the sandbox's test could not be applied")
        return run


@cache
def _standard_library() -> list[str]:
    return [str(p) for p in _LIBRARY.iterdir() if p.name not in _THIRD_PARTY and p.exists()]


@cache
def _compiled_child() -> bytes:
    return marshal.dumps(compile(Path(child.__file__).read_bytes(), "child.py", "exec"))


def _numpy_folders() -> list[Path]:
    spec = find_spec("numpy")
    assert spec and spec.origin
    home = Path(spec.origin).parent
    return [home, home.with_name("numpy.libs")]


def _bubblewrap(folders: Sequence[Path]) -> list[str]:
    """The command that shows a process only Python and the system's libraries."""
    libraries = ["/usr/lib", "/usr/lib64", "/lib", "/lib64", "/etc/ld.so.cache"]
    libraries.append(str(_LIBRARY.parent))
    command = ["bwrap", "--unshare-all", "--die-with-parent", "--cap-drop", "ALL", "--chdir", "/"]
    for path in (*libraries, _PYTHON):
        command += ["--ro-bind-try", str(path), str(path)]
    installed = (Path(lib).glob(f"python*/{name}") for lib in libraries for name in _THIRD_PARTY)
    hidden = [str(folder) for found in installed for folder in found]
    command += [word for folder in hidden for word in ("--tmpfs", folder)]
    command += [word for folder in folders for word in ("--ro-bind", str(folder), str(folder))]
    return command + [word for folder in (*hidden, "/") for word in ("--remount-ro", folder)]


def _run_child(command: list[str], request: dict[str, Any], seconds: int) -> tuple[bytes, str]:
    """The child's replies, and how it ended."""
    kept = {name: os.environ[name] for name in ("SYSTEMROOT", "PATH") if name in os.environ}
    environment = {**kept, "PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"}
    pipe = subprocess.PIPE
    try:
        process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment, start_new_session=True
        )
    except OSError as error:
        raise NotStarted(str(error)) from None

    def kill() -> None:
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL) if os.name == "posix" else process.kill()

    with process, ThreadPoolExecutor(3) as threads:
        assert process.stdin and process.stdout and process.stderr
        try:
            threads.submit(_send, process.stdin, _compiled_child() + marshal.dumps(request))
            reads = [threads.submit(_read, out, kill) for out in (process.stdout, process.stderr)]
            status = process.wait(seconds)
        except subprocess.TimeoutExpired:
            status = None
        finally:
            kill()
    replies, printed = (read.result() for read in reads)
    if not replies:
        raise NotStarted(printable(printed.decode(errors="replace").strip()[-300:]) or CLOCK)
    if max(len(replies), len(printed)) > MAX_OUTPUT:
        # How many results came before the kill is a matter of timing, so none counts.
        ready = replies[: replies.index(b"\n") + 1]
        return ready, f"it printed or returned more than {MAX_OUTPUT >> 20} MB"
    # The processor limit ends it by SIGXCPU (24) or SIGKILL (9); bubblewrap reports 128 + that.
    late = status in (None, -24, -9, 128 + 24, 128 + 9)
    return replies, CLOCK if late else ENDED


def _send(pipe: IO[bytes], data: bytes) -> None:
    with suppress(OSError), pipe:
        pipe.write(data)


def _read(pipe: IO[bytes], kill: Callable[[], None]) -> bytes:
    data = pipe.read(MAX_OUTPUT + 1)
    if len(data) > MAX_OUTPUT:
        kill()
    return data


def _understood(replies: bytes, stopped: str, expected: int) -> Run:
    first, *lines = replies.split(b"\n")[:-1]
    kind, layers = json.loads(first)  # written before the program is loaded, so it can be trusted
    if kind != "ready":
        raise NotStarted(layers)
    results: list[Any] = []
    for i, line in enumerate(lines[: expected + 1]):
        try:
            match json.loads(line):
                case ["raised", str(message)]:
                    # An address differs from run to run, and a regrade must not.
                    message = printable(re.sub(r"0x[0-9a-f]{6,}", "0x...", message[:300]))
                    if i == 0:
                        return Run([], f"loading it raised {message}", tuple(layers))
                    results.append(Raised(message))
                case ["loaded", None] if i == 0:
                    pass
                case ["returned", value] if i > 0:
                    results.append(child.unpack(value))
                case _:
                    raise ValueError
        except (ValueError, TypeError, RecursionError):
            return Run(results, "it wrote something that is not a result", tuple(layers))
    return Run(results, "" if len(lines) > expected else stopped, tuple(layers))
