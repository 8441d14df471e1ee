"""How a quantity behaves while a size doubles. A trend is evidence, and never a verdict."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import exp, isfinite, log

LEVELS_OFF, GROWS, UNCLEAR = "levels off", "grows", "unclear"

SLOW_POWER = 0.35  # growth at a smaller power needs more evidence
_LEAST_POINTS = 5
_NEGLIGIBLE = 0.02  # of the last value


@dataclass(frozen=True)
class Trend:
    word: str
    along: str = ""  # what doubles, as in "m" or "1/eps"
    power: float | None = None  # of that, over the last doublings
    is_logarithmic: bool = False  # each doubling adds about as much as the one before
    curve: tuple[tuple[float, float], ...] = ()  # the logarithms of the size and of the quantity
    edge: str = ""  # the last case

    @property
    def pace(self) -> str:
        """The growth in words."""
        if self.power is None:
            return ""
        if self.is_logarithmic:
            return "about as a logarithm does"
        if self.power > 8:
            return "faster than any small power"
        return f"at about the power {self.power:.2g}"


def trend(along: str, curve: Sequence[tuple[float, float]], edge: str = "") -> Trend:
    """The trend of a curve whose size doubles from each point to the next."""
    logs = [y for _, y in curve]
    while logs and not all(map(isfinite, logs)):
        del logs[0]
    shown = tuple(point for point in curve if isfinite(point[1]))
    if len(logs) < _LEAST_POINTS:
        is_over = len(curve) > 2 and curve[-1][1] < curve[-2][1] + 1e-9 <= curve[-3][1] + 2e-9
        is_over = is_over or (len(curve) > 2 and curve[-1][1] == curve[-2][1])
        return Trend(LEVELS_OFF if is_over else UNCLEAR, along, curve=shown, edge=edge)
    # Long strides tell slow growth from slow convergence, and short ones notice a late turn.
    wide, near = _gains(logs, max(2, len(logs) // 3)), _gains(logs, 1 if len(logs) < 8 else 2)
    if wide[1] > _NEGLIGIBLE and all(0 < 0.75 * a <= b for a, b in (wide, near)):
        power = (logs[-1] - logs[-3]) / log(4)
        is_logarithmic = near[1] < 1.1 * near[0] and power < SLOW_POWER
        # A ratio such as ln(x)/(ln(x) + 3) looks like a logarithm for a long while.
        is_steady = len(logs) >= 2 * _LEAST_POINTS and all(0.9 * a <= b for a, b in (wide, near))
        is_quickening = len(logs) > _LEAST_POINTS + 1 and 1.2 * wide[0] <= wide[1]
        if power >= SLOW_POWER or is_steady or (is_quickening and not is_logarithmic):
            return Trend(GROWS, along, power, is_logarithmic, shown, edge)
    has_stopped = near[1] <= _NEGLIGIBLE / 10 or wide[1] <= _NEGLIGIBLE
    is_slowing = wide[1] <= 0.62 * wide[0] or near[1] <= 0.55 * near[0]
    return Trend(
        LEVELS_OFF if has_stopped or is_slowing else UNCLEAR, along, curve=shown, edge=edge
    )


def _gains(logs: Sequence[float], stride: int) -> tuple[float, float]:
    """Return what each of the last two strides added, as a share of the last value."""
    a, b, c = (exp(min(logs[-1 - k * stride] - logs[-1], 50)) for k in (2, 1, 0))
    return b - a, c - b


def is_steep(logs: Sequence[float]) -> bool:
    """Whether the last four values rise as a power does, and would soon pass 1 at that pace."""
    gains = [b - a for a, b in pairwise(logs[-4:])]
    if len(gains) < 3 or not all(map(isfinite, gains)) or min(gains) <= _NEGLIGIBLE:
        return False
    return gains[2] >= 0.93 * max(gains[:2]) and logs[-1] + 4 * gains[2] > 0


def stalls_below_zero(logs: Sequence[float]) -> bool:
    """Whether the logarithms gain less and less, so that they are set to end below 0.

    A tiny probability can grow a thousandfold in each doubling while it converges.
    """
    before, last = (b - a for a, b in pairwise(logs[-3:]))
    return 0 < last < 0.7 * before and logs[-1] + last * last / (before - last) < 0


def limit(logs: Sequence[float]) -> float | None:
    """The logarithm of where the values end up, if their gains go on shrinking as they have."""
    if len(logs) <= _LEAST_POINTS or not all(map(isfinite, logs[-4:])):
        return None
    (first, second), third = _gains(logs[:-1], 1), _gains(logs, 1)
    if min(first, second, *third) <= 0:
        return None
    rates = second / first, third[1] / third[0]
    if max(rates) >= 1 or max(rates) > 1.15 * min(rates):
        return None
    return logs[-1] + log(1 + third[1] * min(rates) / (1 - min(rates)))
