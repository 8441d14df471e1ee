"""Whole clauses and definitions as mathematics."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from shatterproof.core.definitions import Definition
from shatterproof.core.terms import Const, Term, called, conjuncts, walk
from shatterproof.core.typeset import typeset
from shatterproof.language.statements import Clause
from shatterproof.notation.formulas import (
    BREAK,
    Formula,
    commas,
    infix,
    joined,
    prose,
    related,
    row,
)
from shatterproof.notation.letters import name
from shatterproof.notation.values import value
from shatterproof.operators.build import operation
from shatterproof.operators.logic import typeset_chain
from shatterproof.sorts import BOOL, RANGES, Variable
from shatterproof.sorts.numbers import Numbers
from shatterproof.values.numbers import Exact


@dataclass(frozen=True)
class Claim:
    """A clause in four parts: for every ..., if ..., then ..., where ..."""

    variables: tuple[Formula, ...]
    premises: tuple[Formula, ...]
    conclusion: Formula
    where: tuple[Formula, ...]


def abbreviations(clause: Clause) -> dict[Term, str]:
    """The author's names for subterms, except for a name that a variable has too."""
    variables = {v.name for v in clause.variables}
    return {term: text for term, text in clause.names.items() if text not in variables}


def typeset_clause(clause: Clause) -> Claim:
    names = abbreviations(clause)
    where = [
        _defined(name(text), typeset(term, {t: n for t, n in names.items() if t != term}), term)
        for term, text in names.items()
    ]
    constants = (t for term in clause.terms for t in walk(term) if isinstance(t, Const))
    named = {c.name: c for c in constants if c.name.isidentifier() and not _is_familiar(c)}
    where += [related(name(text), "==", value(c.value)) for text, c in named.items()]
    premises = tuple(typeset(premise, names) for premise in _rechained(clause.premises))
    variables = tuple(_declarations(clause.variables))
    return Claim(variables, premises, typeset(clause.conclusion, names), tuple(where))


def typeset_definition(definition: Definition) -> Formula:
    """The notation, and the body that it stands for if it has one."""
    head = definition.noted(*map(name, definition.names))
    body = definition.body
    return head if body is None else _defined(head, typeset(body), body)


def definitions_in(terms: Iterable[Term]) -> list[Definition]:
    """The definitions that the terms use, directly or not, except for ordinary arithmetic."""
    return called(terms, lambda d: d.is_familiar)


def _is_familiar(constant: Const) -> bool:
    return constant.name in ("e", "pi", "inf") and isinstance(constant.value, Exact)


def _defined(head: Formula, body: Formula, term: Term) -> Formula:
    return joined([head, body], infix("⇔" if term.sort == BOOL else "="), breaking=True)


def _declarations(variables: Iterable[Variable]) -> Iterator[Formula]:
    for range_, group in groupby(variables, lambda v: v.range):
        letters = commas(name(v.name) for v in group)
        if isinstance(range_, Numbers):
            yield row(letters, infix("∈"), prose(range_.symbol))
            continue
        words = [prose(f"{part} ") for part in (range_.words or range_.name).split()]
        sort = [] if range_.name in RANGES else [infix(":"), prose(range_.name)]
        yield row(joined(words, BREAK), letters, *sort)


def _rechained(premises: Iterable[Term]) -> list[Term]:
    """Join premises such as m >= d and d >= 1 into one chain, which is easier to read."""
    found: list[Term] = []
    for premise in premises:
        both = found and operation("and", *conjuncts(found[-1]), premise)
        if both and (links := typeset_chain(both)) and len({link.op[0] for link in links}) == 1:
            found[-1] = both
        else:
            found.append(premise)
    return found
