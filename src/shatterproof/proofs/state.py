"""What is known at some point of a proof."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from shatterproof.core.terms import Term, Var
from shatterproof.language.parser import Scope
from shatterproof.proofs.reading.expressions import Loop
from shatterproof.proofs.trusted import kernel
from shatterproof.proofs.trusted.kernel import Fact

PREVIOUS = "<previous>"  # in the step of an induction on n, the variable that stands for n - 1


@dataclass
class State:
    """A block works on a copy, so what it adds is forgotten when it ends."""

    scope: Scope
    given: tuple[Fact, ...] = ()  # the hypotheses, and the conditions of the enclosing blocks
    known: tuple[Fact, ...] = ()  # what the earlier lines state
    names: Mapping[str, Fact] = field(default_factory=dict)
    defined: frozenset[str] = frozenset()  # the keys of the definedness conditions proved so far
    around: tuple[Loop | Term, ...] = ()  # the variables and conditions of the enclosing blocks
    # Each variable that `take` has introduced in this block, with the fact that it exists.
    taken: tuple[tuple[Var, Fact], ...] = ()
    last: Fact | None = None  # the latest fact of this block

    def inside(self, around: Loop | Term, *conditions: Term) -> State:
        given = (*self.given, *map(kernel.assume, conditions))
        return replace(self, given=given, around=(*self.around, around), taken=(), last=None)

    def write(self, fact: Fact, name: str = "") -> None:
        self.known, self.last = (*self.known, fact), fact
        self.name(fact, name)

    def name(self, fact: Fact, name: str) -> None:
        if name:
            self.names = {**self.names, name: fact}

    def leave(self, fact: Fact) -> Fact:
        """Eliminate from the fact the variables that `take` introduced in this block."""
        for x, exists in reversed(self.taken):
            fact = kernel.choose(x, exists, fact)
        return fact
