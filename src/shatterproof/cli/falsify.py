"""`shatterproof falsify`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from shatterproof.cli import options
from shatterproof.cli.options import (
    Declarations,
    Effort,
    Json,
    Lets,
    Points,
    Premises,
    Ranges,
    ReadAs,
    Seed,
    Theorems,
    finish,
    show,
    show_json,
)

if TYPE_CHECKING:
    from shatterproof.engines import Evidence
    from shatterproof.engines.budget import Budget
    from shatterproof.language.statements import Clause


def falsify(
    claim: Annotated[str, typer.Argument(help='For example "2**vc(H) <= size(H)".')],
    declarations: Declarations = None,
    given: Premises = None,
    lets: Lets = None,
    theorems: Theorems = None,
    engines: Annotated[
        list[str] | None,
        typer.Option(
            "--engine", metavar="NAME", help="Only enumeration, scaling, hypothesis, z3 or corpus."
        ),
    ] = None,
    points: Points = None,
    ranges: Ranges = None,
    repairs: Annotated[bool, typer.Option(help="Suggest repairs for a refuted claim.")] = True,
    read_as: ReadAs = None,
    effort: Effort = "standard",
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Search for a counterexample to a claim."""
    from shatterproof.checking.requests import ClaimRequest
    from shatterproof.cli.bindings import bind_options
    from shatterproof.display import json
    from shatterproof.display.terminal.progress import showing_progress
    from shatterproof.display.terminal.replay import replay_command
    from shatterproof.display.terminal.verdicts import details, repair_lines

    declarations, given = declarations or [], given or []
    bindings = bind_options(lets, theorems, read_as, [*given, claim], declarations)
    request = ClaimRequest(
        claim, bindings, declarations, given, ranges or [], effort, seed, engines or [], points
    )
    found = request.search(partial(_search, as_json=as_json))
    clause, result = found.clause, found.result
    if not as_json:
        show(details(result))
        if result.witness:
            # The replay command has no --for, so it spells the values with their sorts.
            converted = _converted(clause, bindings.meanings) if declarations else {}
            texts, others = {**bindings.texts, **converted}, _eval_options(read_as, theorems or [])
            typer.echo(f"\nreplay:\n  {replay_command(clause, result.witness, texts, others)}")
    for other in found.other_readings:
        typer.echo(f"It is also {result.verdict} when read as {other.text()}", err=True)
    with showing_progress():
        repaired = found.repairs() if repairs else None
    if as_json:
        show_json(json.falsification(result, repaired or []))
    elif repaired is not None:
        show(["", *repair_lines(repaired)])
    finish(options.status_of(result.verdict))


def _search(clause: Clause, budget: Budget, as_json: bool) -> list[Evidence]:
    """Search with progress shown. After Ctrl-C, print what was covered and exit."""
    from shatterproof.display.terminal.progress import showing_progress
    from shatterproof.display.terminal.verdicts import evidence_lines
    from shatterproof.engines.searching import searching

    evidence: list[Evidence] = []
    try:
        with showing_progress() as progress:
            evidence.extend(searching(clause, budget))
    except KeyboardInterrupt:
        stopped = [*evidence_lines(evidence), f"  {progress.latest}"]
        typer.echo("\n".join(["stopped; covered so far:", *stopped]), err=as_json)
        finish(options.INTERRUPTED)
    return evidence


def _eval_options(read_as: str | None, theorems: Sequence[str]) -> list[str]:
    """The options with which `eval` reads the same files in the same way."""
    words = ["--read-as", read_as] if read_as else []
    return words + [word for file in theorems for word in ("--theorems", file)]


def _converted(clause: Clause, values: Mapping[str, Any]) -> dict[str, str]:
    """Spell each bound value that was written as a literal and then converted to a sort."""
    from shatterproof.core.terms import Const, walk
    from shatterproof.values.spelling import spell

    constants = (t for term in clause.terms for t in walk(term) if isinstance(t, Const))
    bound = (c for c in constants if c.name in values and c.sort.has_domain)
    return {c.name: spell(c.value) for c in bound if c.value != values[c.name]}
