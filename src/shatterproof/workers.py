"""A pool of worker processes, for checking statements and for marking sheets.

A worker holds one item at a time, so the pool knows which item was lost if a worker dies. That item
gets one more try, in a new worker, and no other item is affected. Workers end when their parent
does, even if it is killed.
"""

import gc
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing import get_context, resource_tracker
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import Any, Generic, Self, TypeVar

from shatterproof.values.errors import ShatterproofError
from shatterproof.values.work import listening

Item = TypeVar("Item")
Value = TypeVar("Value")

_MOST_ON_WINDOWS = 61  # Windows cannot wait for more pipes than this at once


class WorkerDied(ShatterproofError):
    """The worker that held an item ended without an answer."""


@dataclass
class _Worker:
    process: BaseProcess
    position: int | None = None  # of the item that it holds


def process_count(asked: int, items: int) -> int:
    """How many workers to start. Asking for 0 means one for each core that we may use."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    count = min(asked or cores or 1, items)
    return min(count, _MOST_ON_WINDOWS) if sys.platform == "win32" else count


def are_worthwhile(processes: int, items: int) -> bool:
    """Return whether more than one worker would start.

    If not, the work is better done in this process, which can also show its progress.
    """
    return process_count(processes, items) > 1


class _NotSent:
    """The outcome of an item that cannot be sent to another process."""


class Pool(Generic[Item, Value]):
    """Apply `work` to each item, from the start of a `with` block until its end.

    `work`, the items and the results are pickled. An item that cannot be, such as a statement with
    a strategy of its own, is worked on in this process when its result is asked for. So is every
    item if `uses_workers` is false.
    `on_retry` is told of each item that gets a second try, and why.
    """

    def __init__(
        self,
        work: Callable[[Item], Value],
        items: Sequence[Item],
        processes: int = 0,
        uses_workers: bool = True,
        on_retry: Callable[[Item, WorkerDied], None] | None = None,
    ) -> None:
        self._work, self._items = work, items
        self._size = process_count(processes, len(items)) if uses_workers else 0
        self._on_retry = on_retry
        self._workers: dict[Any, _Worker] = {}  # by our end of each worker's pipe
        self._waiting = deque(range(len(items)))
        self._retried: set[int] = set()
        self._outcomes: dict[int, Value | Exception | _NotSent] = {}

    def __enter__(self) -> Self:
        try:
            self._hand_out()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        for pipe in list(self._workers):
            self._dismiss(pipe)

    def result(self, position: int) -> Value:
        """Wait for one item. Raises what `work` raised, or WorkerDied if both tries were lost."""
        if not self._size:
            return self._work(self._items[position])
        while position not in self._outcomes:
            self._collect()
        if isinstance(outcome := self._outcomes[position], Exception):
            raise outcome
        return self._work(self._items[position]) if isinstance(outcome, _NotSent) else outcome

    def as_completed(self) -> Iterator[int]:
        """The position of each item, as soon as its result can be asked for."""
        left = set(range(len(self._items)))
        while left:
            if ready := left & self._outcomes.keys() if self._size else left:
                yield from sorted(ready)
                left = left - ready
            else:
                self._collect()

    def _hand_out(self) -> None:
        """Give an item to each idle worker, or let it go if none is left."""
        while self._waiting and len(self._workers) < self._size:
            self._start_worker()
        for pipe, worker in list(self._workers.items()):
            if worker.position is not None:
                continue
            if not self._waiting:
                self._dismiss(pipe)
                continue
            worker.position = position = self._waiting.popleft()
            with suppress(ConnectionError):  # the worker has died, which _collect will notice
                pipe.send(_pickled(self._items[position]))

    def _start_worker(self) -> None:
        context: Any = get_context("spawn")
        ours, theirs = context.Pipe()
        # Python 3.11.0rc1, which Ubuntu 22.04 ships, has no limit on digits to pass on.
        digits = sys.get_int_max_str_digits() if hasattr(sys, "get_int_max_str_digits") else None
        process = context.Process(target=_serve, args=(_pickled(self._work), theirs, digits))
        if os.name == "posix":
            resource_tracker.ensure_running()  # started any later, it would lift the hold below
        with _holding_ctrl_c(), theirs:
            process.start()
            self._workers[ours] = _Worker(process)

    def _collect(self) -> None:
        """Wait until some worker answers or dies."""
        ready: list[Any] = wait(list(self._workers))
        for pipe in ready:
            worker = self._workers[pipe]
            position, worker.position = worker.position, None
            assert position is not None
            try:
                self._outcomes[position] = pipe.recv()
            except (EOFError, OSError):
                worker.process.join()
                self._lost(position, WorkerDied(_ending(worker.process.exitcode or 0)))
                self._dismiss(pipe)
        self._hand_out()

    def _lost(self, position: int, death: WorkerDied) -> None:
        if position in self._retried:
            self._outcomes[position] = WorkerDied(f"{death}, on the second try too")
            return
        self._retried.add(position)
        self._waiting.appendleft(position)
        if self._on_retry:
            self._on_retry(self._items[position], death)

    def _dismiss(self, pipe: Any) -> None:
        process = self._workers[pipe].process
        process.kill()
        process.join()
        del self._workers[pipe]
        pipe.close()


def _pickled(x: Any) -> bytes:
    """Return the pickled value, or no bytes if it cannot be pickled."""
    try:
        return pickle.dumps(x)
    except (pickle.PicklingError, AttributeError, TypeError):
        return b""


def _unpickled(data: bytes) -> Any:
    try:
        return pickle.loads(data)
    except Exception:  # loading may run a user's file, which can raise anything
        return _NotSent()


def _ending(exit_code: int) -> str:
    if exit_code < 0:
        return f"its worker process was killed by signal {-exit_code}"
    return f"its worker process ended with status {exit_code}"


@contextmanager
def _holding_ctrl_c() -> Iterator[None]:
    """Block Ctrl-C.

    A new worker inherits that, so Ctrl-C during its imports prints no traceback.
    """
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(pickled_work: bytes, pipe: Any, digits: int | None) -> None:
    """Run a worker: answer each item with its result, or with the error that it raised."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    gc.set_threshold(20_000)  # at the default of 700, a worker spends much time in the collector
    if digits is not None:
        sys.set_int_max_str_digits(digits)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with listening(None), suppress(EOFError, ConnectionError):  # these mean that the parent is gone
        work = _unpickled(pickled_work)
        while True:
            item = _unpickled(pipe.recv())
            try:
                is_sent = not any(isinstance(x, _NotSent) for x in (work, item))
                outcome = work(item) if is_sent else _NotSent()
            except Exception as error:
                error.add_note(f"In a worker process:\n{traceback.format_exc()}")
                outcome = error
            print(end="", flush=True)  # a user's code may print, and workers are ended by force
            pipe.send(outcome)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
