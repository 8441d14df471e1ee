"""Budgets in steps, so that a result never depends on the speed of the machine.

A step is about a microsecond of work. Code calls `spend` with its estimate *before* it does the
work, and spends the same whether or not a process-wide cache already holds the answer.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from decimal import Decimal
from typing import TypeVar

from shatterproof.values.errors import OutOfReach

DEFAULT_STEPS = 120_000_000  # for one call from Python, or one `eval`
_MODEST, _STEPS_TO_HOLD = 50_000, 50
T = TypeVar("T")


@dataclass
class Meter:
    """How many steps are allowed, and how many are used."""

    limit: int
    used: int = 0

    @property
    def left(self) -> int:
        return self.limit - self.used


_meter: ContextVar[Meter | None] = ContextVar("meter", default=None)
_cited: ContextVar[set[str] | None] = ContextVar("cited", default=None)
_listener: ContextVar[Callable[[str], None] | None] = ContextVar("listener", default=None)


def spend(steps: int, on: str = "this computation", reduce: str = "the sizes") -> None:
    """Charge work that is about to be done, or refuse it with its size and what to reduce."""
    meter = _meter.get() or Meter(DEFAULT_STEPS)
    if meter.used + steps > meter.limit:
        if steps <= meter.limit // 2:
            raise OutOfReach(f"{on} has used up the steps that it is allowed; reduce {reduce}")
        raise OutOfReach(
            f"{on} needs about {Decimal(steps):.2g} steps, and {Decimal(meter.left):.2g} are left; "
            f"reduce {reduce}"
        )
    meter.used += steps


def steps_left() -> int:
    """What may still be spent."""
    meter = _meter.get()
    return DEFAULT_STEPS if meter is None else meter.left


class metered:  # noqa: N801
    """Allow the block `limit` steps. An enclosing budget caps it, and is charged for it.

    Every case of a search enters one, and a class is quicker than `@contextmanager`.
    """

    __slots__ = ("_limit", "_meter", "_outer", "_token")

    def __init__(self, limit: int | None = None) -> None:
        self._limit = limit

    def __enter__(self) -> Meter:
        outer = self._outer = _meter.get()
        limit = steps_left() if self._limit is None else self._limit
        self._meter = Meter(limit if outer is None else min(limit, outer.limit - outer.used))
        self._token = _meter.set(self._meter)
        return self._meter

    def __exit__(self, *error: object) -> None:
        _meter.reset(self._token)
        if self._outer is not None:
            self._outer.used += self._meter.used


@contextmanager
def unmetered() -> Iterator[None]:
    """Do not charge for this block.

    Use it when the cost is bounded by work that was charged already.
    """
    token = _meter.set(None)
    try:
        yield
    finally:
        _meter.reset(token)


def cite(result: str) -> None:
    """Record that the value being computed rests on a result that is not checked here."""
    if (cited := _cited.get()) is not None:
        cited.add(result)


@contextmanager
def citations() -> Iterator[set[str]]:
    """Collect the results that the block cites. An enclosing block collects them too."""
    cited: set[str] = set()
    token = _cited.set(cited)
    try:
        yield cited
    finally:
        _cited.reset(token)
        for result in cited:
            cite(result)


def announce(progress: str) -> None:
    """Say how far a long computation has come, to whoever listens."""
    if (listener := _listener.get()) is not None:
        listener(progress)


@contextmanager
def listening(listener: Callable[[str], None] | None) -> Iterator[None]:
    """Send the block's progress messages to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def hold(items: int) -> None:
    """Charge for memory: past a modest number, each item that is kept costs many steps."""
    if items > _MODEST:
        spend(_STEPS_TO_HOLD * items, f"holding {Decimal(items):.2g} values in memory")


def held(values: Iterable[T]) -> Iterator[T]:
    """The values, charged for as by `hold`, when their number is not known beforehand."""
    for count, value in enumerate(values, 1):
        if count % 64 == 0:
            spend(64 * (_STEPS_TO_HOLD if count > _MODEST else 8), "holding this many values")
        yield value
