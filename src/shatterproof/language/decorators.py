"""@theorem and @erratum: a function's source becomes a statement."""

import inspect
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from shatterproof.language.bodies import Body
from shatterproof.language.statements import FINDINGS, HOLDS, REFUTED, Statement
from shatterproof.values.errors import InputError

_Decorator = Callable[[Callable[..., Any]], Statement]


def theorem(
    id: str,
    *,
    cites: str = "",
    finding: str = "",
    proof: str = "",
    given: Mapping[str, str] | None = None,
    measured_at: Mapping[str, str] | None = None,
    strategies: Mapping[str, Any] | None = None,
) -> _Decorator:
    """A statement that is expected to hold.

    `finding` says how the source's printed form falls short: "side condition", "informal" or
    "typo". `proof` names a proof file, relative to the theorem's own. `given` is a witness against
    the printed form, as expressions, for when no search reaches one. `measured_at` fixes every
    variable of a sample bound but m, so that the true least m can be shown beside the bound's.
    `strategies` gives variables Hypothesis strategies of your own, used beside the built-in ones.

    >>> @theorem("halving")
    ... def halving(H: Class):
    ...     return 2 ** vc(H) <= size(H)
    >>> check(halving).as_expected
    True
    """
    notes = {"given": given, "measured_at": measured_at, "strategies": strategies}
    return _statement(id, HOLDS, finding, proof, cites=cites, **notes)


def erratum(
    id: str,
    *,
    cites: str = "",
    finding: str = "error",
    repaired_by: str = "",
    given: Mapping[str, str] | None = None,
    strategies: Mapping[str, Any] | None = None,
) -> _Decorator:
    """A statement that is expected to be refuted. `repaired_by` is the id of its repair.

    >>> @erratum("subadditive")
    ... def subadditive(H: Class, G: Class):
    ...     return vc(H | G) <= vc(H) + vc(G)
    >>> check(subadditive).verdict
    'refuted'
    """
    notes = {"repaired_by": repaired_by, "given": given, "strategies": strategies}
    return _statement(id, REFUTED, finding, "", cites=cites, **notes)


def _statement(id: str, expected: str, finding: str, proof: str, **notes: Any) -> _Decorator:
    if not isinstance(id, str) or not id:
        raise InputError('a statement needs an id, as in @theorem("my-bound")')
    if finding and finding not in FINDINGS:
        raise InputError(f"the finding of {id} must be one of: {', '.join(FINDINGS)}")

    def decorate(function: Callable[..., Any]) -> Statement:
        body = Body(function)
        declared = {v.name for v in body.variables()}
        for option, names in notes.items():
            if isinstance(names, Mapping) and (stray := names.keys() - declared):
                raise InputError(
                    f"{option} of {id} names {min(stray)}, which is not one of its variables"
                )
        return Statement(
            id,
            body.clauses(expected),
            doc=inspect.getdoc(function) or "",
            expected=expected,
            finding=finding,
            proof=Path(body.source.file).parent / proof if proof else None,
            file=body.source.file,
            line=body.source.first_line,
            **{option: value for option, value in notes.items() if value is not None},
        )

    return decorate
