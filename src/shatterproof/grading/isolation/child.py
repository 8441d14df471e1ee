"""The process in which a submitted program runs. It is handed inputs, and never an answer.

This file is compiled and sent to a bare Python, so it imports the standard library alone. It locks
itself in before it looks at the program. After that nothing here is trusted: a program that
tampers with it can only change the values that it returns.

A course starts this process hundreds of times, and most of its time would go on imports. So it does
without json, typing, traceback and contextlib, and imports fractions only if it is given one.
"""

from __future__ import annotations

import ctypes
import marshal
import os
import random
import sys
from _json import encode_basestring_ascii

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

NOBODY = 65534
_CONTAINERS: dict[str, Any] = {"list": list, "tuple": tuple, "set": set}

# All that computing and importing need. Sockets, signals and new processes are not among them.
_SYSTEM_CALLS = """read pread64 write close lseek stat lstat fstat newfstatat statx getdents64
    readlink readlinkat getcwd brk mmap munmap mremap mprotect madvise futex getrandom getpid gettid
    rt_sigaction rt_sigprocmask rt_sigreturn restart_syscall clock_gettime clock_nanosleep
    gettimeofday sched_getaffinity sched_yield uname exit exit_group"""


def pack(x: Any) -> Any:
    """Plain data as JSON. Other types raise TypeError."""
    if x is None or isinstance(x, bool | int | str):
        return x
    if "fractions" in sys.modules and isinstance(x, sys.modules["fractions"].Fraction):
        return ["fraction", x.numerator, x.denominator]
    if isinstance(x, float):
        return ["float", repr(float(x))]
    if type(x).__module__ == "numpy":
        return pack(x.tolist())
    for tag, kind in (("list", list), ("tuple", tuple), ("set", set | frozenset)):
        if isinstance(x, kind):
            return [tag, *map(pack, x)]
    raise TypeError(f"the result must be plain data, not an object of type {type(x).__name__}")


def unpack(x: Any, *, hashable: bool = False) -> Any:
    match x:
        case None | bool() | int() | str():
            return x
        case ["fraction", int(top), int(bottom)] if bottom:
            from fractions import Fraction

            return Fraction(top, bottom)
        case ["float", str(text)]:
            return float(text)
        case [str(tag), *items] if tag in _CONTAINERS:
            kind = frozenset if hashable and tag == "set" else _CONTAINERS[tag]
            return kind(unpack(item, hashable=hashable or tag == "set") for item in items)
    raise ValueError("this is not plain data")


def _as_json(x: Any) -> str:
    """The text of what `pack` returns."""
    if isinstance(x, list):
        return f"[{','.join(map(_as_json, x))}]"
    if isinstance(x, str):
        return encode_basestring_ascii(x)
    return "null" if x is None else str(x).lower() if isinstance(x, bool) else int.__repr__(x)


def _limit_resources(seconds: int, megabytes: int) -> None:
    import resource

    for limit, most in (("CPU", seconds), ("CORE", 0), ("NPROC", 0), ("AS", megabytes << 20)):
        hard = most + 1 if limit == "CPU" else most
        try:
            resource.setrlimit(getattr(resource, f"RLIMIT_{limit}"), (most, hard))
        except (ValueError, OSError):  # macOS refuses some
            continue


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), "refused by the kernel")
    return result


def _landlock(libc: Any, readable: list[str], listable: list[str]) -> None:
    """Forbid every use of every file, but for reading the given ones."""
    create, add_rule, restrict, read_file, read_dir = 444, 445, 446, 1 << 2, 1 << 3

    def call(*args: Any) -> int:
        return _checked(libc.syscall(*(ctypes.c_long(a) if type(a) is int else a for a in args)))

    rights = {1: 13, 2: 14}.get(call(create, None, 0, 1), 15)  # by the version of Landlock
    ruleset = call(create, ((1 << rights) - 1).to_bytes(8, sys.byteorder), 8, 0)
    for paths, access in ((readable, read_file), (listable, read_dir)):
        for path in paths:
            fd = os.open(path, os.O_PATH)
            rule = access.to_bytes(8, sys.byteorder) + fd.to_bytes(4, sys.byteorder)
            call(add_rule, ruleset, 1, rule, 0)
            os.close(fd)
    call(restrict, ruleset, 0)
    os.close(ruleset)


def _seccomp(lib: Any) -> None:
    """Refuse every system call that is not listed, and the opening of a file to change it."""
    allow, refuse, masked_equals = 0x7FFF0000, 0x00050000 | 13, 7  # 13 is "permission denied"
    lib.seccomp_init.restype = ctypes.c_void_p
    rules = ctypes.c_void_p(lib.seccomp_init(refuse))
    changing = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
    only_reads = b"".join(
        n.to_bytes(size, sys.byteorder)
        for n, size in ((2, 4), (masked_equals, 4), (changing, 8), (0, 8))
    )
    for name in (*_SYSTEM_CALLS.split(), "openat"):
        number, tests = lib.seccomp_syscall_resolve_name(name.encode()), int(name == "openat")
        if number >= 0:  # not every processor has every call
            _checked(lib.seccomp_rule_add_array(rules, allow, number, tests, only_reads))
    _checked(lib.seccomp_load(rules))


def _lock_in(request: dict[str, Any]) -> list[str]:
    """Apply each protection that this system has, and return the names of those that worked."""
    layers = []

    def attempt(name: str, apply: Callable[[], Any]) -> None:
        try:
            apply()
        except (OSError, ImportError):
            return
        layers.append(name)

    def become_nobody() -> None:
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)

    wanted, seccomp = request["layers"], None
    if sys.platform == "linux":
        libc = ctypes.CDLL(None, use_errno=True)
        try:
            seccomp = ctypes.CDLL("libseccomp.so.2")
        except OSError:
            seccomp = None
        libc.prctl(38, 1, 0, 0, 0)  # never gain privileges
        if "Landlock" in wanted:
            attempt("Landlock", lambda: _landlock(libc, request["readable"], request["listable"]))
        if "own user" in wanted and os.getuid() == 0:
            attempt("own user", become_nobody)
        libc.prctl(1, 9, 0, 0, 0)  # die with the grader
    attempt("resource limits", lambda: _limit_resources(request["seconds"], request["megabytes"]))
    if seccomp and "seccomp" in wanted:
        attempt("seccomp", lambda: _seccomp(seccomp))
    return layers


def _described(error: BaseException, file: str) -> str:
    place, step = "", error.__traceback__
    while step:
        if step.tb_frame.f_code.co_filename == file:
            place = f" at line {step.tb_lineno}"
        step = step.tb_next
    return f"{type(error).__name__}{place}: {error}"[:300].removesuffix(": ")


def main() -> None:
    request = marshal.loads(sys.stdin.buffer.read())  # the grader wrote it
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # so that print() cannot be mistaken for a reply

    def reply(kind: str, make: Callable[[], Any]) -> bool:
        try:
            message = _as_json([kind, make()])
        except BaseException as error:
            kind, message = "", _as_json(["raised", _described(error, request["file"])])
        replies.write(message + "\n")
        replies.flush()
        return bool(kind)

    # These need libraries of the system, which cannot be read after the lock-in.
    sys.path += request["path"]
    for name in ("zlib", *request["packages"]):
        __import__(name)
    del sys.path[len(sys.path) - len(request["path"]) :]
    if not reply("ready", lambda: _lock_in(request)):
        return

    program = sys.modules["submission"] = type(sys)("submission")

    def load() -> None:
        random.seed(0)
        exec(compile(request["source"], request["file"], "exec"), vars(program))
        if not callable(vars(program).get(request["function"])):
            raise NameError(f"there is no function {request['function']}")

    def call(arguments: Any) -> Any:
        random.seed(0)
        return pack(vars(program)[request["function"]](*unpack(arguments)))

    if reply("loaded", load):
        for arguments in request["inputs"]:
            reply("returned", lambda arguments=arguments: call(arguments))  # type: ignore[misc]


if __name__ == "__main__":
    main()
    os._exit(0)  # skip any exit hooks that the program has registered
