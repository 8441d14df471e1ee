"""Spread the marking over processes. A sheet that brings one down takes no other with it."""

import os
import signal
import sys
import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from multiprocessing import get_context, parent_process

from shatterproof.grading.marking import Job, Marker
from shatterproof.grading.marks import Mark

_marker: Marker  # of this worker


def _start(marker: Marker, digits: int) -> None:
    global _marker
    _marker = marker
    sys.set_int_max_str_digits(digits)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # end at once, and without a traceback
    _hold_interrupts(False)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _hold_interrupts(hold: bool) -> None:
    """A new worker inherits the hold, so Ctrl-C during its imports prints no traceback."""
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_BLOCK if hold else signal.SIG_UNBLOCK, [signal.SIGINT])


def _end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _mark(job: Job) -> list[Mark]:
    return _marker.marks(job)


def marked(
    marker: Marker, jobs: Mapping[str, Job], processes: int
) -> Iterator[tuple[str, list[Mark] | None]]:
    """Each job's marks as they come; None if it ends the process that it has to itself."""
    waiting, alone = dict(jobs), 0
    while waiting:
        # Jobs start in order, so after a crash the culprit is among the first that are left.
        batch = list(waiting)[:1] if alone else list(waiting)
        arguments = (marker, sys.get_int_max_str_digits())
        pool = ProcessPoolExecutor(
            min(processes, len(batch)), get_context("spawn"), _start, arguments
        )
        try:
            try:
                _hold_interrupts(True)
                futures = {pool.submit(_mark, waiting[key]): key for key in batch}
            finally:
                _hold_interrupts(False)
            for future in as_completed(futures):
                yield futures[future], future.result()
                del waiting[futures[future]]
            alone = max(0, alone - 1)
        except BrokenProcessPool:
            if len(batch) == 1:
                yield batch[0], None
                del waiting[batch[0]]
            alone = 0 if len(batch) == 1 else processes
        finally:
            pool.shutdown(cancel_futures=True)
