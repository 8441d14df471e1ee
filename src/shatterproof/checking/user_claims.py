"""Expressions and claims as users type them, with some of their names bound to values."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar

from shatterproof.core.definitions import Definition
from shatterproof.core.render import render
from shatterproof.core.terms import SHARED_DOMAIN, Const, Term, constant, parts, substitute
from shatterproof.families.family import Family
from shatterproof.families.reading import read_family
from shatterproof.language import inference
from shatterproof.language.claims import AbbreviationText, Names, infer_claim
from shatterproof.language.declarations import MAX_VARIABLES, declare
from shatterproof.language.given_values import as_variable, shared_domain
from shatterproof.language.statements import Clause, Statement
from shatterproof.operators import build
from shatterproof.operators.primitives import DOMAIN, home_of
from shatterproof.operators.quantifiers import range_of
from shatterproof.sorts import LABELLED, NOTHING, RANGES, REAL, SOME_POINT, Sort, Variable, of
from shatterproof.syntax.conventions import NO_CONVENTIONS, Conventions, under_each_reading
from shatterproof.syntax.reader import plain_name
from shatterproof.syntax.source import check_length
from shatterproof.values.domain import Domain
from shatterproof.values.errors import InputError, NotAPoint, ShatterproofError, TooLarge
from shatterproof.values.structures import Class, Structure, frozen
from shatterproof.values.work import metered
from shatterproof.vocabulary import NAMESPACE, interpreter
from shatterproof.vocabulary.asymptotics import orders_in

T = TypeVar("T")
_CONSTANT_STEPS = 100_000
_DEFINED = r"\\?[^\W\d]\w*+\s*+:?=(?!=)"  # a name with its equals sign


@dataclass(frozen=True)
class Evaluation:
    value: Any
    sort: Sort
    domain: Domain | None  # the domain of the value's points, if that is known
    text: str = ""  # the expression in the plain notation


@dataclass(frozen=True)
class _BoundNames:
    """The bound names, with one choice of their sorts."""

    bindings: Mapping[str, Any]
    conventions: Conventions = NO_CONVENTIONS
    sorts: Mapping[str, Sort] = field(default_factory=dict)  # where a value does not show its sort

    @property
    def namespace(self) -> dict[str, Any]:
        """The vocabulary with the user's own definitions."""
        return NAMESPACE | {n: x for n, x in self.bindings.items() if isinstance(x, Definition)}

    @property
    def constants(self) -> dict[str, Term]:
        return {name: self._constant(name, frozen(x)) for name, x in _values(self.bindings).items()}

    @property
    def names(self) -> Names:
        shorthands = {n: x for n, x in self.bindings.items() if isinstance(x, AbbreviationText)}
        return Names(self.namespace, self.constants, shorthands, conventions=self.conventions)

    def _constant(self, name: str, value: Any) -> Term:
        """Make a named constant. An empty set is taken as a set of points, as in a witness."""
        term = constant(value, name)
        if term.sort == of("Set", NOTHING):
            return replace(term, sort=of("Set", SOME_POINT))
        sort = self.sorts.get(name, term.sort)
        fits = sort.kind == term.sort.kind or (sort.is_number and term.sort.is_number)
        return replace(term, sort=sort) if fits else term


def _values(bindings: Mapping[str, Any]) -> dict[str, Any]:
    return {n: x for n, x in bindings.items() if not isinstance(x, Definition | AbbreviationText)}


def _read(
    use: Callable[[_BoundNames], T],
    texts: Sequence[str],
    declarations: str | None,
    bindings: Mapping[str, Any],
    conventions: Conventions,
) -> T:
    """Give each bound name the sort that it would have as a variable, and then call `use`.

    An inferred sort is only a guess. Where it does not fit, the values keep their own sorts.
    """
    values, declared = _values(bindings), declare(declarations or "")
    names = _BoundNames(bindings, conventions).names
    guess = (
        names.read(texts, declared, free=True).guess({v.name for v in declared}) if values else None
    )
    named = [*declared, *(inference.variables_of(guess) if guess else ())]
    bound = [v for v in named if v.name in values]
    converted = dict(bindings)
    for v in bound:
        if v in declared:
            converted[v.name] = as_variable(v, converted[v.name], shared_domain(converted))
        elif not isinstance(converted[v.name], Structure):
            with suppress(ShatterproofError):
                converted[v.name] = as_variable(v, converted[v.name], shared_domain(converted))
    # A name that is used as a real number stays real, even if its value is a whole number.
    sorts: dict[str, Sort] = {v.name: v.sort for v in bound if v.sort == REAL}
    for v in set(declared).intersection(bound):
        if v.sort.parts == (LABELLED,) or v.range.name not in RANGES:
            sorts[v.name] = v.sort
    try:
        return use(_BoundNames(converted, conventions, sorts))
    except NotAPoint:
        raise
    except InputError:
        fallbacks = [converted] if sorts else []
        if guessed := {v.name: bindings[v.name] for v in bound if v not in declared}:
            fallbacks.append(converted | guessed)
        for fallback in fallbacks:
            with suppress(InputError):
                return use(_BoundNames(fallback, conventions))
        raise


def evaluate(
    text: str, bindings: Mapping[str, Any], conventions: Conventions = NO_CONVENTIONS
) -> Evaluation:
    def use(reading: _BoundNames) -> Evaluation:
        texts = reading.names.read([text])
        tree, source = texts.readings[0]
        term = texts.names.parser(source).term(tree, texts.scope(()))
        domain = shared_domain(reading.bindings)
        with metered():
            value = interpreter().evaluate(term, domain=domain)
            if domain is None and term.sort.member and (home := home_of(term)):
                domain = interpreter().evaluate(build.call(DOMAIN, [home]))
        return Evaluation(value, term.sort, domain, render(term))

    if 0 < len(_values(bindings)) <= MAX_VARIABLES:
        return _read(use, [text], None, bindings, conventions)
    return use(_BoundNames(bindings, conventions))


def agreed_value(text: str, bindings: Mapping[str, Any]) -> Evaluation:
    """The value of an expression. If it has two readings, they must give the same value."""
    return under_each_reading(partial(evaluate, text, bindings)).agreed(lambda found: found.value)


def variables_of(texts: Sequence[str], declarations: str | None) -> Sequence[Variable]:
    """The declared variables, and a guess at the others if the texts can be read."""
    declared = declare(declarations or "")
    names = Names(NAMESPACE, conventions=NO_CONVENTIONS.completed())
    try:
        guess = names.read(texts, declared, free=True).guess({v.name for v in declared})
    except InputError:
        return declared
    return [*declared, *inference.variables_of(guess)]


def has_variables(text: str, bindings: Mapping[str, Any]) -> bool:
    """Whether the text uses a name that is neither bound nor of the vocabulary."""
    names = _BoundNames(bindings, NO_CONVENTIONS.completed()).names
    ((tree, _),) = names.read([text], free=True).readings
    return not inference.free_names(tree, NAMESPACE).issubset(bindings)


def claim(
    text: str,
    declarations: str | None = None,
    given: Sequence[str] = (),
    bindings: Mapping[str, Any] | None = None,
    conventions: Conventions = NO_CONVENTIONS,
) -> Statement:
    """Read a claim as a statement. Bound names are constants, and the others are variables."""
    text, bindings = _with_trailing_definitions(text, bindings or {})

    def use(reading: _BoundNames) -> Clause:
        clause = infer_claim(text, reading.names, declare(declarations or ""), given)
        domain = shared_domain(reading.bindings)
        return clause if clause.has_points or domain is None else _on_domain(clause, domain)

    shorthands = [x.text for x in bindings.values() if isinstance(x, AbbreviationText)]
    orders = orders_in([text, *given, *shorthands], {v.name for v in declare(declarations or "")})
    clause = _read(use, [*given, text], declarations, {**orders, **bindings}, conventions)
    for term in (part for whole in clause.terms for part in _constant_parts(whole)):
        try:
            with metered(_CONSTANT_STEPS):
                interpreter().evaluate(term, domain=clause.fixed_domain)
        except TooLarge:
            raise
        except ShatterproofError:
            continue  # the search reports it, if it is ever reached
    return Statement("claim", (clause,))


def _with_trailing_definitions(
    text: str, bindings: Mapping[str, Any]
) -> tuple[str, Mapping[str, Any]]:
    """Move the definitions of "... where d = vc(H) and k = d + 1" from the text to the bindings."""
    check_length(text)
    if not (where := re.search(rf",?\swhere\s+(?={_DEFINED})", text)):
        return text, bindings
    defined = dict(bindings)
    for definition in re.split(rf"(?:,|\sand\s)\s*(?={_DEFINED})", text[where.end() :]):
        written, _, meaning = definition.partition("=")
        if (name := plain_name(written.strip(" :"))) in defined:
            raise InputError(f"{name} is defined twice; remove one of its definitions")
        defined[name] = AbbreviationText(meaning.strip())
    return text[: where.start()], defined


def with_constant(declarations: str | None, name: str) -> str:
    """The declarations, with the name of a constant declared as a real number."""
    if not name.isidentifier():
        raise InputError(f"{name[:40]!r} is not a name, so it cannot be the constant")
    if any(v.name == name for v in declare(declarations or "")):
        return declarations or ""
    return ", ".join(filter(None, [declarations, f"{name}: Real"]))


def _on_domain(clause: Clause, domain: Domain) -> Clause:
    """Put the clause's literals on the domain of the bound values, as `evaluate` does."""
    shared = {SHARED_DOMAIN: Const(of("Set"), domain)}
    *premises, conclusion = (substitute(term, shared) for term in clause.terms)
    return replace(clause, premises=tuple(premises), conclusion=conclusion)


def _constant_parts(term: Term) -> Iterator[Term]:
    if term.free <= {SHARED_DOMAIN} and not range_of(term):
        yield term
    else:
        for child in parts(term):
            yield from _constant_parts(child)


def family(point: str, parameters: str, member: str, bindings: Mapping[str, Any]) -> Family:
    """A family over the reals. The bound names may give the lengths of its lists."""
    reading = _BoundNames(bindings)
    return read_family(point, parameters, member, reading.namespace, reading.constants)


def hypotheses(text: str, bindings: Mapping[str, Any]) -> Class | Family:
    """The class or the family that an expression stands for."""
    found = evaluate(text, bindings)
    if isinstance(found.value, Family):
        return found.value
    H: Class = as_variable(Variable(text[:40], RANGES["Class"]), found.value, found.domain)
    return H
