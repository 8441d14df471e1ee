"""Expressions and claims as users type them, with some of their names bound to values."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from shatterproof.language import build
from shatterproof.language.claims import declare, infer, parse_claim
from shatterproof.language.definitions import Definition
from shatterproof.language.parser import frozen, parse
from shatterproof.language.primitives import DOMAIN
from shatterproof.language.sorts import Sort, Variable, join
from shatterproof.language.statements import Clause, Statement
from shatterproof.language.terms import SHARED_DOMAIN, Term
from shatterproof.values.domain import Domain, Point, as_domain, labelled_domain
from shatterproof.values.errors import InputError, ShatterproofError, TooLarge
from shatterproof.values.spelling import spell
from shatterproof.values.structures import Structure
from shatterproof.values.work import metered
from shatterproof.vocabulary import NAMESPACE, interpreter

_CONSTANT_STEPS = 100_000


@dataclass(frozen=True)
class Evaluation:
    value: Any
    sort: Sort
    domain: Domain | None  # where its points live, if that is known


def _split(bindings: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Term]]:
    """The vocabulary with the user's own definitions, and the values as constants."""
    definitions = {name: x for name, x in bindings.items() if isinstance(x, Definition)}
    values = {name: frozen(x) for name, x in bindings.items() if name not in definitions}
    return NAMESPACE | definitions, {name: build.constant(x, name) for name, x in values.items()}


def shared_domain(values: Mapping[str, Any]) -> Domain | None:
    """The domain of the first structure, without its labels if it has them."""
    for value in values.values():
        if isinstance(value, Structure):
            firsts: list[Point] = [
                x[0] for x in value.domain.points[::2] if isinstance(x, tuple) and x
            ]
            bare = as_domain(dict.fromkeys(firsts))
            return bare if bare and labelled_domain(bare) == value.domain else value.domain
    return None


def evaluate(text: str, bindings: Mapping[str, Any]) -> Evaluation:
    namespace, constants = _split(bindings)
    term, domain = parse(text, namespace, constants), shared_domain(bindings)
    with metered():
        value = interpreter().evaluate(term, domain=domain)
        if domain is None and term.sort.member and (home := build.home_of(term)):
            domain = interpreter().evaluate(build.call(DOMAIN, [home]))
    return Evaluation(value, term.sort, domain)


def as_variable(v: Variable, value: Any, domain: Domain | None) -> Any:
    """A value for a variable: a bare literal takes its sort, and must fit its range."""
    from shatterproof.engines.grids import holds_value

    term = build.convert(build.constant(frozen(value), v.name), v.sort.kind)
    if join(term.sort, v.sort) == v.sort:
        value = interpreter().evaluate(term, domain=domain)
        if holds_value(v, value):
            return value
    advice = "; for any values use SignedFunctions" if v.range == "Functions" else ""
    raise InputError(f"{v.name} must be a {v.range}, and {spell(value)[:60]} is not{advice}")


def stored_case(clause: Clause, texts: Mapping[str, str]) -> Any:
    """The case that expressions spell, or None unless there is one for each variable."""
    from shatterproof.engines import Case

    if not texts or any(v.name not in texts for v in clause.variables):
        return None
    values: dict[str, Any] = {}
    for v in clause.variables:
        values[v.name] = as_variable(v, evaluate(texts[v.name], {}).value, shared_domain(values))
    return Case(values, shared_domain(values))


def variables_of(texts: Sequence[str], declarations: str | None) -> Sequence[Variable]:
    return infer(texts, NAMESPACE) if declarations is None else declare(declarations)


def claim(
    text: str,
    declarations: str | None = None,
    given: Sequence[str] = (),
    bindings: Mapping[str, Any] | None = None,
) -> Statement:
    """A typed claim as a statement. A bound name is fixed, and the others are searched."""
    bindings = dict(bindings or {})
    for v in variables_of([*given, text], declarations):
        if v.name in bindings and declarations is not None:
            bindings[v.name] = as_variable(v, bindings[v.name], shared_domain(bindings))
        elif v.name in bindings and not isinstance(bindings[v.name], Structure | Definition):
            with suppress(ShatterproofError):  # an inferred sort is only a guess
                bindings[v.name] = as_variable(v, bindings[v.name], shared_domain(bindings))
    namespace, constants = _split(bindings)
    variables = None if declarations is None else declare(declarations)
    clause = parse_claim(text, namespace, variables, given, constants)
    for term in (part for whole in clause.terms for part in _constant_parts(whole)):
        try:
            with metered(_CONSTANT_STEPS):
                interpreter().evaluate(term, domain=clause.fixed_domain)
        except TooLarge:
            raise
        except ShatterproofError:
            continue  # the search reports it, if it is ever reached
    return Statement("claim", (clause,))


def _constant_parts(term: Term) -> Iterator[Term]:
    if term.free <= {SHARED_DOMAIN}:
        yield term
    else:
        for child in term.children:
            yield from _constant_parts(child)
