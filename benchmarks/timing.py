"""One measurement: our method and its baseline, in CPU time, in the same process."""

import resource
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from shatterproof.fast import census
from shatterproof.values.spelling import spell_briefly
from shatterproof.values.work import listening

_PATIENCE = 1.0  # seconds of repeats; the fastest run counts


@dataclass(frozen=True)
class Figure:
    answer: str
    seconds: float
    megabytes: float | None  # the peak of the whole process, before the baseline runs
    baseline: float | None = None


def best_time(work: Callable[[], Any]) -> tuple[Any, float]:
    """The result, and the least CPU time of a few runs, that of child processes included."""
    times: list[float] = []
    while sum(times) < _PATIENCE and len(times) < 20:
        census._census.cache_clear()  # a repeat must do the work again
        start = _cpu_time()
        result = work()
        times.append(_cpu_time() - start)
    return result, min(times)


def _cpu_time() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def peak_megabytes(who: int = resource.RUSAGE_SELF) -> float:
    return megabytes_of(resource.getrusage(who))


def megabytes_of(usage: resource.struct_rusage) -> float:
    return usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def compare(ours: Callable[[], Any], baseline: Callable[[], Any] | None = None) -> Figure:
    """Time both. They must give the same answer."""
    with listening(_show_progress if sys.stderr.isatty() else None):
        answer, seconds = best_time(ours)
    megabytes, shown = peak_megabytes(), spell_briefly(answer)
    if baseline is None:
        return Figure(shown, seconds, megabytes)
    expected, baseline_seconds = best_time(baseline)
    if answer != expected:
        raise AssertionError(f"the answer is {answer}, but the baseline's is {expected}")
    return Figure(shown, seconds, megabytes, baseline_seconds)


def _show_progress(text: str) -> None:
    print(f"\033[K{text}\r", end="", file=sys.stderr, flush=True)


def output_of(*command: str) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(f"{' '.join(command)} failed: {done.stderr.strip() or done.stdout}")
    return done.stdout
