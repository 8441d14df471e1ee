"""Spread independent checks over the cores."""

import multiprocessing
import os
import signal
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from shatterproof.values.work import listening

T = TypeVar("T")
_jobs: Sequence[Callable[[], Any]] = ()


def _start(jobs: Sequence[Callable[[], Any]]) -> None:
    global _jobs
    _jobs = jobs
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C


def _run(i: int) -> Any:
    with listening(None):
        return _jobs[i]()


@contextmanager
def started(jobs: Sequence[Callable[[], T]], cores: int = 0) -> Iterator[Sequence[Callable[[], T]]]:
    """For each job, a function that waits for its result. `cores` of 0 means all.

    Statements hold functions and cannot be sent to a process, so workers inherit them by forking.
    Where that is not safe, each job runs when it is asked for.
    """
    cores = min(
        cores or (len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1), len(jobs)
    )
    if cores <= 1 or sys.platform != "linux":
        yield jobs
        return
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(cores, multiprocessing.get_context("fork"), partial(_start, jobs))
    try:
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            futures = [pool.submit(_run, i) for i in range(len(jobs))]  # numpy's threads are idle
        yield [future.result for future in futures]
    finally:
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()
        pool.shutdown()
