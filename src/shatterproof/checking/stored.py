"""A case that an author has written down beside a statement."""

from collections.abc import Mapping
from typing import Any

from shatterproof.checking.user_claims import evaluate
from shatterproof.engines import Case
from shatterproof.language.given_values import as_variable, shared_domain
from shatterproof.language.statements import Clause


def covers(texts: Mapping[str, str], clause: Clause) -> bool:
    """Whether there is a stored expression for every variable of the clause."""
    return bool(texts) and all(v.name in texts for v in clause.variables)


def stored_case(clause: Clause, texts: Mapping[str, str]) -> Case:
    """Evaluate the expression that is stored for each variable."""
    values: dict[str, Any] = {}
    for v in clause.variables:
        values[v.name] = as_variable(v, evaluate(texts[v.name], {}).value, shared_domain(values))
    return Case(values, shared_domain(values))
