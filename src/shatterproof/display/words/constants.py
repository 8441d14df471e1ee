"""A measured constant and its trend, in words."""

from shatterproof.engines.evidence import BestConstant
from shatterproof.engines.trends import GROWS, LEVELS_OFF
from shatterproof.values.numbers import Infinity, approximate
from shatterproof.values.spelling import spell
from shatterproof.values.wording import counted

_MOST_DIGITS = 7  # of a value that is shown exactly


def amount(found: BestConstant) -> str:
    """The value: exact if that is short, and with a decimal if that helps."""
    exact = spell(found.value, exact=True) if found.is_exact else ""
    if exact.lstrip("-").isdecimal() and len(exact) < 10:
        return exact
    # A power, as in ln(2)**(-1), is harder to read than the decimal.
    if not exact or "**" in exact or sum(map(str.isdecimal, exact)) > _MOST_DIGITS:
        return f"{_decimal(found)} (rounded)"
    return exact if len(exact) < 5 else f"{exact} ≈ {_decimal(found)}"


def _decimal(found: BestConstant) -> str:
    return approximate(found.value, 5)


def headline(found: BestConstant) -> str:
    if found.value is None:
        return f"no case that was tried puts a limit on {found.name}"
    if isinstance(found.value, Infinity):
        return f"no value of {found.name} makes the claim true"
    return f"{found.name} must be at {'least' if found.at_least else 'most'} {amount(found)}"


def trend_words(found: BestConstant) -> str:
    """The trend's name, and what was seen."""
    trend, c = found.trend, found.name if found.at_least else f"1/{found.name}"
    if trend.word == GROWS:
        return (
            f"grows: {c} rises with {trend.along}, {trend.pace}, so probably no constant "
            "works at every size"
        )
    if trend.word == LEVELS_OFF:
        return f"levels off: {c} stopped rising in every direction that was followed"
    if trend.along:
        return f"unclear: the search did not get far enough along {trend.along} to tell"
    return "unclear: the cases that were reached show no trend"


def findings(found: BestConstant) -> list[tuple[str, str]]:
    """What was found, as labels and their text."""
    if isinstance(found.value, Infinity):
        return [("it fails at", str(found.witness))]
    rows = [("forced by", str(found.witness))] if found.witness and found.witness.values else []
    if found.value is None:
        if found.last_error:
            rows.append(("because", found.last_error))
    else:
        rows.append(("trend", trend_words(found)))
    if found.no_constant_at:
        rows.append(("exception", f"no constant works at {found.no_constant_at}"))
    if found.has_opposite_bounds:
        side = "above" if found.at_least else "below"
        rows.append(("also", f"other cases limit {found.name} from {side}"))
    widest = f", the widest with {found.widest}" if found.widest else ""
    cases = counted(found.cases, "case")
    return [*rows, ("tried", f"{cases}{widest}; a case that was not tried may demand more")]
