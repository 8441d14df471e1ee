"""What the language knows of a named quantity: its signature, and its body or its primitive."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from shatterproof.language.sorts import Sort
from shatterproof.language.terms import Term


@dataclass(frozen=True)
class Parameter:
    name: str
    sort: Sort
    range: str  # as annotated


@dataclass(eq=False, repr=False)
class Definition:
    """A quantity. Its `body` is the specification; a primitive has only `run`."""

    name: str
    doc: str
    parameters: tuple[Parameter, ...]
    result: Sort
    read_body: Callable[[], Term] | None = None
    run: Callable[..., Any] | None = None  # the primitive, or the body's fast path
    rule: Callable[[Sequence[Sort]], Sort | None] | None = None  # where no signature will do
    symbolic: Callable[..., Any] | None = None  # a primitive's z3 encoding
    overloads: list[Definition] = field(default_factory=list)
    same_as: Definition | None = None  # the language's own primitive, which this names for Python
    implicit: bool = False  # a conversion that the parser inserts and readers do not see
    new_domain: bool = False  # the result lives on other points than the arguments
    ignores_order: bool = False  # of its sample, although the body does not show it
    commutes: bool = False
    probability: bool = False  # always between 0 and 1, although the body is not a Pr

    @cached_property
    def body(self) -> Term | None:
        return self.read_body() if self.read_body else None

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(p.name for p in self.parameters)

    @property
    def signature(self) -> str:
        if not self.parameters:
            return self.name
        return f"{self.name}({', '.join(f'{p.name}: {p.range}' for p in self.parameters)})"

    def __repr__(self) -> str:
        return f"<{self.signature}>"
