"""`shatterproof vc`: the VC dimension of a class in a file, or of a family over the reals."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from shatterproof.cli import options
from shatterproof.cli.options import Effort, Json, ReadAs, finish, show, show_json
from shatterproof.values.errors import InputError, OutOfReach

T = TypeVar("T")
_STEPS = {"quick": 5_000_000, "standard": 150_000_000, "deep": 5_000_000_000}
Answer = tuple[dict[str, Any], list[str], bool]  # as JSON, as lines, and whether Ctrl-C ended it


def vc(
    file: Annotated[
        Path | None, typer.Argument(help="A class: a table, sets, a graph, ...")
    ] = None,
    point: Annotated[
        str | None, typer.Option(metavar='"x, y"', help="A point's coordinates.")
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
    read_as: ReadAs = None,
    effort: Effort = "standard",
    as_json: Json = False,
) -> None:
    """Find the VC dimension, with a shattered set."""
    from shatterproof.display.progress import showing_progress
    from shatterproof.engines.budget import Budget
    from shatterproof.values.work import metered
    from shatterproof.vocabulary.families import family
    from shatterproof.vocabulary.shattering import growth as growth_function

    steps = _STEPS[Budget.of(effort).effort.name]
    with showing_progress():
        if file is not None and not (point or parameters or member):
            from shatterproof.files import read

            reading = read(file, "class", layout=read_as)
            H: Any = reading.value
            record, lines, stopped = _of_class(H, steps)
            record["read"], lines = reading.how, [reading.how, "", *lines]
        elif file is None and point and parameters and member:
            H = family(point, parameters, member)
            record, lines, stopped = _of_family(H, steps)
        else:
            raise InputError("give a file, or else all of --point, --parameters and --member")
        if growth and not stopped:
            with metered(steps):
                record["growth"] = [growth_function(H, m) for m in range(growth + 1)]
            lines += ["", f"growth for m = 0..{growth}: {', '.join(map(str, record['growth']))}"]
    if as_json:
        show_json(record)
    else:
        show(lines)
    finish(options.INTERRUPTED if stopped else options.status_of(record["verdict"]))


def _best(answers: Iterator[T], steps: int) -> tuple[T, BaseException | None]:
    """The last of ever better answers, and what cut them short, if anything did."""
    from shatterproof.values.work import metered

    with metered(steps):
        best = next(answers)
        try:
            for best in answers:  # noqa: B007
                pass
        except (OutOfReach, KeyboardInterrupt) as error:
            return best, error
    return best, None


def _of_class(H: Any, steps: int) -> Answer:
    from shatterproof.display.dimensions import class_lines
    from shatterproof.fast.shattering import shattered_ladder, shatters

    A, trouble = _best(shattered_ladder(H), steps)
    assert shatters(H, A)
    positions = sorted(map(H.domain.position, A))
    record = {
        "vc": len(A),
        "shattered": positions,
        "verdict": "unknown" if trouble else "proved",
        "points": len(H.domain),
        "size": len(H),
        "shattered_names": [str(H.domain.points[i]) for i in positions],
    }
    reason = "" if trouble is None else str(trouble) or "the search was stopped"
    return record, class_lines(H, A, reason), isinstance(trouble, KeyboardInterrupt)


def _of_family(family: Any, steps: int) -> Answer:
    from shatterproof.display import records
    from shatterproof.display.dimensions import family_lines
    from shatterproof.smt.families import dimensions

    found, trouble = _best(dimensions(family, steps // 15), steps)
    record = {
        "vc": found.vc,
        "shattered": records.value(found.shattering.points),
        "verdict": "proved" if found.decided else "unknown",
        "reason": found.reason,
        "assumes": list(found.assumes),
        "hypotheses": [
            {"labels": list(map(int, labels)), "parameters": records.value(theta)}
            for labels, theta in sorted(found.shattering.hypotheses.items())
        ],
    }
    return record, family_lines(family, found), isinstance(trouble, KeyboardInterrupt)
