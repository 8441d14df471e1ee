"""The assignment's late policy, applied to what a platform says about a submission."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from fractions import Fraction
from typing import Any

from shatterproof.grading.assignment_file.settings import Settings
from shatterproof.grading.marks import NONE, counted, figure

KEY = "late"
_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Arrival:
    """What a platform says about when some work came in. Each platform says only a part."""

    time: datetime | None = None
    delay: timedelta | None = None  # after the platform's own deadline; zero if it was on time
    is_late: bool | None = None
    has_own_deadline: bool = False  # `delay` then counts from an extension on the platform


@dataclass(frozen=True)
class Extension:
    """With neither a length nor an end, no lateness counts."""

    length: timedelta | None = None
    until: datetime | None = None


@dataclass(frozen=True)
class Penalty:
    percent: Fraction = NONE
    reason: str = ""  # for the student; empty if the work was on time
    doubt: str = ""  # for the instructor, if something had to be assumed


@dataclass(frozen=True)
class Policy:
    due: datetime | None
    grace: timedelta
    flat: Fraction
    per_day: Fraction
    most: Fraction
    of: str  # "possible" or "earned": the marks that a percentage is taken of

    def __str__(self) -> str:
        costs = [f"{figure(self.flat)}%"] if self.flat else []
        if self.per_day:
            costs.append(f"{figure(self.per_day)}% for each day or part of a day")
        most = f", up to {figure(self.most)}%" if self.most < 100 else ""
        due = f"Due {self.due:%Y-%m-%d %H:%M %Z}".strip() + "." if self.due else ""
        cost = f"Late work loses a share of the {self.of} marks: {' plus '.join(costs)}{most}."
        return f"{due} {cost if costs else ''}".strip()

    def penalty(self, arrival: Arrival, extension: Extension | None = None) -> Penalty:
        delay = arrival.delay
        if arrival.time and self.due and not arrival.has_own_deadline:
            delay = _after(arrival.time, self.due)
        if delay is None and arrival.is_late is None and not extension:
            return Penalty(doubt="no penalty was applied, as it is not known whether it came late")
        if not (arrival.is_late if delay is None else delay > self.grace):
            return Penalty()
        if extension == Extension():
            return Penalty(reason="late, with an extension, so there is no penalty")
        if extension:
            if delay is None or (delay := self._beyond(extension, delay, arrival)) is None:
                doubt = "no penalty was applied, as it is not known whether the extension was met"
                return Penalty(NONE, "late, with an extension, so there is no penalty", doubt)
            if delay <= self.grace:
                return Penalty(reason="within the extension, so there is no penalty")
        if delay is None:
            doubt = "one day was charged, as the platform does not say how late it came"
            return Penalty(self._percent(1), "late", doubt if self.per_day else "")
        days_begun = -(-delay // _DAY)
        when = "after the end of the extension" if extension else "late"
        return Penalty(self._percent(days_begun), f"{_length(delay)} {when}")

    def _beyond(self, extension: Extension, delay: timedelta, arrival: Arrival) -> timedelta | None:
        """How long after the end of the extension the work came in, if that can be known."""
        if extension.until is None:
            return delay - (extension.length or timedelta())
        if arrival.time:
            return min(delay, _after(arrival.time, extension.until))
        return min(delay, delay - _after(extension.until, self.due)) if self.due else None

    def _percent(self, days: int) -> Fraction:
        return min(self.flat + self.per_day * days, self.most)


def _after(moment: datetime, deadline: datetime) -> timedelta:
    """A time without a zone is taken to be in the zone of the other."""
    if moment.tzinfo and deadline.tzinfo:
        return moment - deadline
    return moment.replace(tzinfo=None) - deadline.replace(tzinfo=None)


def _length(delay: timedelta) -> str:
    hours, minutes = divmod(-(-delay // timedelta(minutes=1)), 60)
    amounts = zip((*divmod(hours, 24), minutes), ("day", "hour", "minute"), strict=True)
    return " ".join(counted(n, unit) for n, unit in amounts if n)


def moment(text: str) -> datetime | None:
    """A time as 2026-10-05 23:59, with or without a zone. A date alone stands for its end."""
    text = re.sub(r" (?=Z|[-+]\d\d:?\d\d$)", "", text.strip())
    try:
        if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
            return datetime.combine(date.fromisoformat(text), time(23, 59, 59))
        return datetime.fromisoformat(text) if "-" in text[:5] else None
    except ValueError:
        return None


def spell_out_the_date(entries: dict[str, Any]) -> None:
    """TOML has dates, and JSON, in which an assignment is packaged, has none."""
    table = entries.get(KEY)
    if isinstance(table, dict) and isinstance(table.get("due"), date):
        table["due"] = table["due"].isoformat()


def policy(settings: Settings) -> Policy | None:
    if KEY not in settings:
        return None
    table = settings.table(KEY)
    due = moment(table.text("due")) if "due" in table else None
    if "due" in table and not due:
        raise table.error("due", "give a time such as 2026-10-05T23:59:00-07:00")
    return Policy(
        due,
        timedelta(minutes=table.whole("grace_minutes", 0)),
        table.amount("flat", 0, 100),
        table.amount("per_day", 0, 100),
        table.amount("most", 100, 100),
        table.text("of", "possible"),
    )
