"""Show a case as tables that a student can edit, and evaluate the claim in an edited case."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from shatterproof.checking.user_claims import evaluate
from shatterproof.display.grids import shattered_set
from shatterproof.display.typeset.cases import TypesetCase, typeset_case
from shatterproof.engines import Case, Witness
from shatterproof.engines.trials import ClauseEvaluator, Status
from shatterproof.engines.witnesses import describe, replay
from shatterproof.language.given_values import as_variable
from shatterproof.language.statements import Clause
from shatterproof.notation.letters import name
from shatterproof.site.rendering import fragment
from shatterproof.sorts import Variable
from shatterproof.values.domain import Domain, as_domain
from shatterproof.values.errors import InputError, ShatterproofError
from shatterproof.values.members import structures_in
from shatterproof.values.spelling import spell
from shatterproof.values.structures import Class, Dist, Function, Functions

_MOST_ROWS, _MOST_POINTS = 64, 16
_STEPS = 5_000_000  # an edit should be answered at once


def editable(clause: Clause, case: Case) -> dict[str, Any]:
    """The page's `Case`."""
    domain = case.domain or as_domain(0)
    fields = [_field(v, case.values[v.name], domain) for v in clause.variables]
    as_text = tuple(case.values[field["name"]] for field in fields if field["kind"] == "text")
    is_fixed = clause.fixed_domain is not None or any(True for _ in structures_in(as_text))
    return {
        "points": [spell(x) for x in domain.points],
        "resizable": 0 < len(domain) <= _MOST_POINTS and domain.is_numbered and not is_fixed,
        "fields": fields,
    }


def _field(v: Variable, x: Any, domain: Domain) -> dict[str, Any]:
    kind, rows = "text", [[spell(x, exact=True)]]
    if 0 < len(domain) <= _MOST_POINTS and getattr(x, "domain", domain) == domain:
        if isinstance(x, Class) and len(x) <= _MOST_ROWS:
            kind, rows = "class", _spelled(x.over(domain).rows)
        elif isinstance(x, Functions) and len(x) <= _MOST_ROWS:
            kind, rows = "functions", _spelled(x.over(domain).rows)
        elif isinstance(x, Dist | Function):
            kind = "masses" if isinstance(x, Dist) else "function"
            rows = _spelled([x.over(domain).rank])
        elif isinstance(x, frozenset) and v.range.name in ("Subset", "Hypothesis"):
            kind, rows = "set", _spelled([[int(point in x) for point in domain.points]])
    return {"name": v.name, "label": name(v.name).__html__(), "kind": kind, "rows": rows}


def _spelled(rows: Sequence[Sequence[Any]]) -> list[list[str]]:
    return [[spell(Fraction(x), exact=True) for x in row] for row in rows]


def judged(clause: Clause, edited: dict[str, Any]) -> dict[str, Any]:
    domain = _domain(edited["points"])
    fields = {field["name"]: field for field in edited["fields"]}
    values, remarks = {}, list[str]()
    for v in clause.variables:
        try:
            value = _value(fields[v.name], domain, remarks)
        except ShatterproofError as error:
            raise InputError(f"{v.name}: {error}") from None
        values[v.name] = as_variable(v, value, domain)
    return outcome(clause, Case(values, domain), remarks)


def _domain(points: Sequence[str]) -> Domain | None:
    if list(points) == [str(i + 1) for i in range(len(points))]:  # there may be thousands
        return as_domain(len(points)) if points else None
    return as_domain([evaluate(point, {}).value for point in points])


def _value(field: dict[str, Any], domain: Domain | None, remarks: list[str]) -> Any:
    rows = [[evaluate(cell, {}).value for cell in row] for row in field["rows"]]
    match field["kind"]:
        case "class" | "functions":
            value = (Class if field["kind"] == "class" else Functions)(rows, domain)
            if len(value) < len(rows):
                remarks.append(f"Equal rows of {field['name']} count once.")
            return value
        case "set":
            assert domain
            return frozenset(x for x, inside in zip(domain.points, rows[0], strict=True) if inside)
        case "function":
            return Function(rows[0], domain)
        case "masses":
            weights = Function(rows[0], domain).values
            if min(weights) < 0 or not (total := sum(weights)):
                raise InputError("no mass may be negative, and some mass must be positive")
            if total != 1:
                remarks.append(f"The masses of {field['name']} were scaled to add up to 1.")
            return Dist([Fraction(weight) / total for weight in weights], domain)
    return rows[0][0]


def outcome(clause: Clause, case: Case, remarks: Sequence[str] = ()) -> dict[str, Any]:
    """The page's `Outcome`: the value of each side, and whether the claim holds in the case."""
    trial = ClauseEvaluator(clause).trial(case, _STEPS)
    if trial.status is Status.FAILS and (witness := replay(clause, case)):
        return failing(clause, witness, remarks)
    if trial.status is Status.HOLDS:
        return _shown("holds", case, typeset_case(describe(clause, case), clause), "", remarks)
    return _shown(
        "unmet" if trial.status is Status.UNMET else "open", case, None, trial.reason, remarks
    )


def failing(clause: Clause, witness: Witness, remarks: Sequence[str] = ()) -> dict[str, Any]:
    """The outcome of a counterexample that has been replayed."""
    return _shown("fails", witness, typeset_case(witness, clause), "", remarks)


def _shown(
    status: str, case: Case, worked: TypesetCase | None, reason: str, remarks: Sequence[str]
) -> dict[str, Any]:
    drawn = {
        name: x
        for name, x in case.values.items()
        if isinstance(x, Class) and len(x.domain) <= _MOST_POINTS
    }
    return {
        "status": status,
        "html": fragment("outcome", status, worked, reason, remarks),
        "shattered": {name: list(map(spell, shattered_set(H) or ())) for name, H in drawn.items()},
    }
