"""What the parts of the reader share while they turn one parse tree into a Python syntax tree."""

from __future__ import annotations

import ast
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from shatterproof.syntax import trees
from shatterproof.syntax.conventions import Conventions
from shatterproof.syntax.grammar import Node, Part
from shatterproof.syntax.names import Kind, KnownNames
from shatterproof.syntax.source import LanguageError, Source
from shatterproof.syntax.tokens import Token


class Unsettled(Exception):
    """The text has two readings at this offset, and no convention for the topic chooses one."""

    def __init__(self, topic: str, offset: int) -> None:
        self.topic, self.offset = topic, offset


@dataclass(frozen=True)
class ReadingContext:
    source: Source
    names: KnownNames
    conventions: Conventions
    latex: bool
    tokens: Sequence[Token]  # of the whole text
    translate: Callable[[Part, ReadingContext], ast.expr]
    from_zero: frozenset[str] = field(default_factory=frozenset)  # the counters that start at 0
    outcome: str = ""  # inside a mean of random variables, the name that they are applied to

    def formula(self, part: Part) -> ast.expr:
        return trees.located(self.translate(part, self), part.start)

    def error(self, reason: str, part: Part) -> LanguageError:
        return self.source.error_at(reason, part.start)

    def choice(self, topic: str, part: Part) -> str:
        """The convention for a topic, where the text needs one."""
        if (option := getattr(self.conventions, topic)) is None:
            raise Unsettled(topic, part.start)
        return str(option)

    def kind(self, x: ast.expr) -> Kind | None:
        return trees.kind_of(x, self.names)

    def binding(self, bound: Mapping[str, Kind | None]) -> ReadingContext:
        from_zero = self.from_zero.difference(bound)
        return replace(self, names=self.names.binding(bound), from_zero=from_zero)

    def name_of_kind(self, *kinds: Kind) -> str | None:
        """A variable of such a kind: the first that is written, or else the first that is known.

        A claim and its premises get the same one, since they share their written names.
        """
        candidates = (*self.names.written, *self.names.variables)
        fitting = (name for name in candidates if self.names.kind(name) in kinds)
        return next((name for name in fitting if name not in self.names.bound), None)

    def domain(self, part: Part) -> ast.expr:
        """The set of all points."""
        if structure := self.name_of_kind(Kind.FAMILY, Kind.DISTRIBUTION):
            return trees.call("domain", trees.name(structure))
        raise self.error("the set of all points is not known here; name a set, as in x in A", part)


def children(node: Part, *types: str) -> list[Part]:
    """The parts of a node, or just those of the given types."""
    parts = node.parts if isinstance(node, Node) else ()
    return [part for part in parts if not types or part.type in types]


def only_atom(part: Part) -> Part:
    """Return the part without any enclosing rules and groups that hold nothing else."""
    while isinstance(part, Node):
        inside = part.parts[1:-1] if (part.type, part.text) == ("bracket", "group") else part.parts
        if len(inside) != 1:
            break
        part = inside[0]
    return part


def is_bracket(part: Part | None, *shapes: str) -> bool:
    return isinstance(part, Node) and part.type == "bracket" and part.text in shapes


def sections(bracket: Part) -> list[list[Part]]:
    """What a bracket holds: cut at colons and bars, and each piece cut at its commas."""
    found: list[list[Part]] = [[]]
    for part in children(bracket)[1:-1]:
        if part.type in ("COLON", "MID"):
            found.append([])
        elif part.type not in ("COMMA", "loop"):
            found[-1].append(part)
    return found


def listed_in(script: Part, context: ReadingContext) -> list[Part]:
    """The formulas of a subscript, whatever divides them. There is at least one."""
    script = only_atom(script)
    if not is_bracket(script, "group"):
        return [script]
    if listed := [part for section in sections(script) for part in section]:
        return listed
    raise context.error("this subscript is empty; fill it in or remove it", script)


def only_formula(bracket: Part, context: ReadingContext) -> Part:
    """What stands in a bracket that must hold exactly one formula."""
    inside = children(bracket)[1:-1]
    if len(inside) != 1:
        raise context.error("these brackets must hold one formula", bracket)
    return inside[0]
