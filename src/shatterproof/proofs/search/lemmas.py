"""Lemmas, and which of them match a term."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from shatterproof.core.matching import Match, Matcher
from shatterproof.core.terms import Lambda, Term, Var
from shatterproof.language.statements import Clause
from shatterproof.proofs.search.patterns import head, key_of, operations
from shatterproof.proofs.triggers import ABOUT, WHENEVER, Trigger
from shatterproof.proofs.trusted import kernel
from shatterproof.proofs.trusted.generic import COLLECTIONS, SortVariable, erased
from shatterproof.proofs.trusted.kernel import Fact, Theorem
from shatterproof.proofs.trusted.normal import UnsupportedTerm, at
from shatterproof.sorts import NAT, REAL, Sort


@dataclass(frozen=True, eq=False)
class Lemma:
    """A theorem with a name. A lemma of the library is parsed only when it is first used."""

    name: str
    read: Callable[[], tuple[Theorem, tuple[Trigger, ...]]]
    # For each kind of trigger that it has, the operations that a matching term must contain.
    needs: Mapping[str, frozenset[str]] = field(default_factory=dict)
    # The same lemma for labelled points, if its proof also works for them.
    relabelled: Callable[[], Theorem | None] = lambda: None

    @cached_property
    def _read(self) -> tuple[Theorem, tuple[Trigger, ...]]:
        return self.read()

    @property
    def theorem(self) -> Theorem:
        return self._read[0]

    @property
    def triggers(self) -> tuple[Trigger, ...]:
        return self._read[1]

    @cached_property
    def matcher(self) -> Matcher:
        return matcher_of(self.theorem.clause)

    def at(self, values: Mapping[str, Term]) -> Fact:
        return kernel.cite(self.theorem, values)


def matcher_of(clause: Clause) -> Matcher:
    """A matcher for patterns in the clause's variables."""
    sorts = {v.name: v.sort for v in clause.variables}
    functions = {name for name, sort in sorts.items() if sort.is_map}
    return Matcher(
        lambda name, term: may_stand_for(sorts.get(name), term), _same, functions=functions
    )


def may_stand_for(declared: Sort | None, term: Term) -> bool:
    """Whether the term's outermost sort fits. This is quick; the kernel makes the full test."""
    if declared is None or isinstance(declared, SortVariable) or isinstance(term, Lambda):
        return True
    if declared.kind in COLLECTIONS:
        return term.sort.member is not None and COLLECTIONS[declared.kind](term)
    kind = erased(term.sort).kind
    return kind == erased(declared).kind or (declared == REAL and kind == NAT.kind)


def _same(a: Term, b: Term) -> bool:
    if isinstance(a, Lambda) and isinstance(b, Lambda):
        return len(a.names) == len(b.names) and key_of(a.body) == key_of(at(b, *a.variables))
    return not isinstance(a, Lambda) and not isinstance(b, Lambda) and key_of(a) == key_of(b)


@dataclass(frozen=True)
class Matched:
    """A trigger whose first pattern is some term, and the values that make it so."""

    lemma: Lemma
    trigger: Trigger
    values: Match


class Lemmas:
    """The lemmas that a proof may use without naming them."""

    def __init__(self, lemmas: Sequence[Lemma]) -> None:
        self.by_name = {lemma.name: lemma for lemma in lemmas}
        self._triggered = {
            kind: [(lemma.needs[kind], lemma) for lemma in lemmas if kind in lemma.needs]
            for kind in (ABOUT, WHENEVER)
        }

    def fact(self, name: str, **values: Term) -> Fact:
        """An instance of a lemma that a tactic relies on."""
        if name not in self.by_name:
            raise UnsupportedTerm(f"{name} may not be used here")
        return self.by_name[name].at(values)

    def about_folds(self, goal: Term) -> list[Lemma]:
        """The lemmas that are about a sum with the named functions that the goal has."""
        present = operations(goal) | {"**"}
        found = self._triggered[ABOUT]
        return [lemma for needs, lemma in found if {"sum", "range", "**"} < needs <= present]

    def matching(self, kind: str, term: Term) -> Iterator[Matched]:
        present, outermost = operations(term), head(term)
        for needs, lemma in self._triggered[kind]:
            for trigger in lemma.triggers if needs <= present else ():
                first = trigger.patterns[0]
                if trigger.kind == kind and (isinstance(first, Var) or head(first) == outermost):
                    for values in lemma.matcher.matches(first, term):
                        yield Matched(lemma, trigger, values)
                        break


@lru_cache(maxsize=16)
def shared(lemmas: tuple[Lemma, ...]) -> Lemmas:
    """Return the same object for the same lemmas, so that proofs share its cached matches."""
    return Lemmas(lemmas)
