"""`shatterproof vc`: the VC dimension of a finite class, or of a family over the reals."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

import typer

from shatterproof.cli import options
from shatterproof.cli.options import Effort, Json, Lets, ReadAs, Theorems, finish, show, show_json
from shatterproof.values.errors import InputError, OutOfReach, Undecided

T = TypeVar("T")
_STEPS = {"quick": 5_000_000, "standard": 150_000_000, "deep": 5_000_000_000}
_LONGEST_LIST = 1000  # up to this M, the JSON of a file has an entry for every m that was asked for


@dataclass
class _Answer:
    """What was found, as JSON and as lines, and what cut the search short, if anything did."""

    record: dict[str, Any]
    lines: list[str]
    trouble: BaseException | None

    def add_growth(self, counts: list[int], trouble: BaseException | None) -> None:
        from shatterproof.display.terminal.dimensions import growth_lines

        self.record["growth"] = counts
        self.record["growth_stopped"] = _reason(trouble) or None
        self.lines += ["", *growth_lines(counts, _reason(trouble))]
        self.trouble = trouble or self.trouble


def vc(
    file: Annotated[
        str | None,
        typer.Argument(
            metavar="[FILE|EXPRESSION]", help='A class in a file, or one such as "half_planes".'
        ),
    ] = None,
    point: Annotated[
        str | None, typer.Option(metavar='"x, y"', help='A point\'s coordinates, or a list "x[d]".')
    ] = None,
    parameters: Annotated[
        str | None, typer.Option(metavar='"a, b"', help="What picks a set.")
    ] = None,
    member: Annotated[
        str | None,
        typer.Option(metavar='"x <= a and y <= b"', help="When the point is in the set."),
    ] = None,
    growth: Annotated[
        int, typer.Option(metavar="M", min=0, help="Also the growth function, up to M points.")
    ] = 0,
    lets: Lets = None,
    theorems: Theorems = None,
    read_as: ReadAs = None,
    effort: Effort = "standard",
    as_json: Json = False,
) -> None:
    """Find the VC dimension, with a shattered set."""
    from shatterproof.checking import typed
    from shatterproof.cli.bindings import bind_options, read_file
    from shatterproof.display.terminal.progress import showing_progress
    from shatterproof.engines.budget import Budget
    from shatterproof.families.family import Family

    steps = _STEPS[Budget.of(effort).effort.name]
    with showing_progress():
        if file is not None and not (point or parameters or member):
            if _names_a_file(file):
                reading = read_file(file, "class", read_as)
                answer = _of_class(reading.value, growth, steps)
                answer.record["read"] = reading.how
                answer.lines[:0] = [reading.how, ""]
            else:
                H = typed.hypotheses(file, bind_options(lets, theorems, read_as).meanings)
                answer = (_of_family if isinstance(H, Family) else _of_class)(H, growth, steps)
        elif file is None and point and parameters and member:
            bindings = bind_options(lets, theorems, read_as).meanings
            answer = _of_family(typed.family(point, parameters, member, bindings), growth, steps)
        else:
            raise InputError(
                "give a file or an expression, or else all of --point, --parameters and --member"
            )
    if as_json:
        show_json(answer.record)
    else:
        show(answer.lines)
    if isinstance(answer.trouble, KeyboardInterrupt):
        finish(options.INTERRUPTED)
    finish(options.INCONCLUSIVE if answer.trouble else options.status_of(answer.record["verdict"]))


def _names_a_file(text: str) -> bool:
    """A path that exists, or text that looks like a path, so that a missing file is reported."""
    return os.path.lexists(text) or bool(re.fullmatch(r"[^(){}[\]]*[./\\][^(){}[\]]*", text))


def _collect(answers: Iterator[T], steps: int) -> tuple[list[T], BaseException | None]:
    """The answers that come within the steps, and what cut them short, if anything did."""
    from shatterproof.values.work import metered

    found: list[T] = []
    try:
        with metered(steps):
            for answer in answers:
                found.append(answer)
    except (OutOfReach, Undecided, KeyboardInterrupt) as error:
        if not found:
            raise
        return found, error
    return found, None


def _reason(trouble: BaseException | None) -> str:
    return "" if trouble is None else str(trouble) or "the search was stopped"


def _of_class(H: Any, most: int, steps: int) -> _Answer:
    from shatterproof.display.terminal.dimensions import class_lines
    from shatterproof.fast.shattering import growth, shattered_ladder, shatters

    ladder, trouble = _collect(shattered_ladder(H), steps)
    A, points = ladder[-1], len(H.domain)
    assert shatters(H, A)
    positions = sorted(map(H.domain.position, A))
    record = {
        "vc": len(A),
        "shattered": positions,
        "verdict": "unknown" if trouble else "proved",
        "points": points,
        "size": len(H),
        "shattered_names": [str(H.domain.points[i]) for i in positions],
    }
    answer = _Answer(record, class_lines(H, A, _reason(trouble)), trouble)
    if most and not isinstance(trouble, KeyboardInterrupt):
        sizes = range(min(most, points) + 1)
        counts, trouble = _collect((2**m if m <= len(A) else growth(H, m) for m in sizes), steps)
        answer.add_growth(counts, trouble)
        if most > points and not trouble:
            answer.lines.append(f"  it stays at {len(H)}, since there are only {points} point(s)")
            if most <= _LONGEST_LIST:
                record["growth"] = counts + [len(H)] * (most - points)
    return answer


def _of_family(family: Any, most: int, steps: int) -> _Answer:
    from shatterproof.checking.assumptions import stated
    from shatterproof.display import json
    from shatterproof.display.terminal.dimensions import family_lines
    from shatterproof.display.terminal.layout import wrapped
    from shatterproof.display.terminal.verdicts import assumed
    from shatterproof.families.dimension import dimensions, growth_given

    per_question = steps // 15
    improving, trouble = _collect(dimensions(family, per_question), steps)
    found = improving[-1]
    record = {
        "vc": found.vc,
        "shattered": json.value(found.shattering.points),
        "verdict": "proved" if found.decided else "unknown",
        "reason": found.reason,
        "hypotheses": [
            {"labels": list(map(int, labels)), "parameters": json.value(theta)}
            for labels, theta in sorted(found.shattering.hypotheses.items())
        ],
    }
    answer, assumes = _Answer(record, family_lines(family, found), trouble), list(found.assumes)
    if most and not isinstance(trouble, KeyboardInterrupt):
        values = (growth_given(family, found, m, per_question) for m in range(most + 1))
        known, trouble = _collect(values, steps)
        answer.add_growth([value.count for value in known], trouble)
        if cited := list(dict.fromkeys(name for value in known for name in value.assumes)):
            answer.lines += wrapped(", ".join(cited), "  assumes: ")
            assumes = list(dict.fromkeys([*assumes, *cited]))
    record["assumes"] = assumes
    answer.lines += assumed(stated(assumes))
    return answer
