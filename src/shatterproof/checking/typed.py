"""Expressions and claims as users type them, with some of their names bound to values."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from shatterproof.language import build
from shatterproof.language.claims import declare, infer, parse_claim
from shatterproof.language.definitions import Definition
from shatterproof.language.parser import frozen, parse
from shatterproof.language.primitives import DOMAIN
from shatterproof.language.ranges import as_variable, shared_domain
from shatterproof.language.sorts import NOTHING, SOME_POINT, Sort, Variable, of
from shatterproof.language.statements import Statement
from shatterproof.language.terms import SHARED_DOMAIN, Term
from shatterproof.values.domain import Domain
from shatterproof.values.errors import ShatterproofError, TooLarge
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
    return NAMESPACE | definitions, {name: _constant(name, x) for name, x in values.items()}


def _constant(name: str, value: Any) -> Term:
    """An empty set that has a name stands for a set of points, as it does in a witness."""
    term = build.constant(value, name)
    return replace(term, sort=of("Set", SOME_POINT)) if term.sort == of("Set", NOTHING) else term


def evaluate(text: str, bindings: Mapping[str, Any]) -> Evaluation:
    namespace, constants = _split(bindings)
    term, domain = parse(text, namespace, constants), shared_domain(bindings)
    with metered():
        value = interpreter().evaluate(term, domain=domain)
        if domain is None and term.sort.member and (home := build.home_of(term)):
            domain = interpreter().evaluate(build.call(DOMAIN, [home]))
    return Evaluation(value, term.sort, domain)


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
