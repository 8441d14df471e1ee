"""A time limit, in case counting steps fails to stop a check.

An answer that reaches the limit is marked by a person.
"""

import signal
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from shatterproof.smt.models import CLOCK


class OutOfTime(BaseException):
    """The time limit was reached. This is not an Exception, so `except Exception` lets it pass."""


def _on_alarm(_: int, frame: FrameType | None) -> None:
    # A destructor would swallow the exception, so wait for the next alarm.
    if all(caller.f_code.co_name != "__del__" for caller, _ in traceback.walk_stack(frame)):
        raise OutOfTime(CLOCK)


@contextmanager
def at_most(seconds: float) -> Iterator[None]:
    """Interrupt the block, on the systems that have an alarm clock."""
    if seconds <= 0:
        raise OutOfTime(CLOCK)
    if not hasattr(signal, "setitimer") or threading.current_thread() != threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGALRM, _on_alarm)
    try:
        signal.setitimer(signal.ITIMER_REAL, seconds, 0.1)
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
