"""Check the values that a user gives for the variables of a claim."""

from collections.abc import Mapping
from typing import Any

from shatterproof.core.interpreter import Interpreter
from shatterproof.core.terms import constant
from shatterproof.operators.primitives import convert
from shatterproof.sorts import LABELLED, Variable, join
from shatterproof.values.domain import Domain, labelled_domain, unlabelled_domain
from shatterproof.values.errors import InputError
from shatterproof.values.members import structures_in
from shatterproof.values.spelling import spell
from shatterproof.values.structures import frozen
from shatterproof.values.wording import shorten


def as_variable(v: Variable, value: Any, domain: Domain | None) -> Any:
    """Convert a value to the variable's sort, and check that it lies in the variable's range."""
    term = convert(constant(frozen(value), v.name), v.sort.kind)
    if join(term.sort, v.sort) == v.sort:
        value = Interpreter().evaluate(term, domain=domain)
        if (
            v.sort.has_domain
            and v.sort.parts == (LABELLED,)
            and (bare := unlabelled_domain(value.domain))
        ):
            value = Interpreter().evaluate(term, domain=bare)  # each point has both labels
        if v.range.contains(value):
            return value
    advice = "; for any values use SignedFunctions" if v.range.name == "Functions" else ""
    raise InputError(
        f"{v.name} must be a {v.range}, and {shorten(spell(value), 60)} is not{advice}"
    )


def shared_domain(values: Mapping[str, Any]) -> Domain | None:
    """The domain of the first structure, without its labels if it has them."""
    for value in structures_in(tuple(values.values())):
        bare = unlabelled_domain(value.domain)
        return bare if bare and labelled_domain(bare) == value.domain else value.domain
    return None
