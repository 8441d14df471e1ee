"""The expressions of a proof: the statement language, with the names that `let` defines."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property

from shatterproof.language import build
from shatterproof.language.parser import KEYWORDS, Namespace, Parser, Scope
from shatterproof.language.sorts import NOTHING
from shatterproof.language.source import MAX_DEPTH, Source, read
from shatterproof.language.terms import TRUE, Term, Var, fresh, substitute
from shatterproof.proofs.script import ProofError
from shatterproof.proofs.trusted.normal import remembered
from shatterproof.values.errors import InputError

MAX_SIZE = 1_000  # symbols in one expression, with its abbreviations written out
_TOO_LARGE = f"with its abbreviations written out, an expression may have {MAX_SIZE:,} symbols"


@dataclass(frozen=True, eq=False)
class Abbreviation(Term):
    """`let name(parameters) = body`. The body is read anew at each use."""

    parameters: tuple[str, ...]
    body: ast.expr
    source: Source
    scope: Scope

    @cached_property
    def free(self) -> frozenset[str]:
        return frozenset().union(*(term.free for term in self.scope.values()))


class _ProofParser(Parser):
    nodes_left = 4 * MAX_SIZE
    depth = 0

    def term(self, node: ast.expr, scope: Scope) -> Term:
        self.nodes_left -= 1
        if self.nodes_left < 0 or self.depth > MAX_DEPTH:
            raise InputError(_TOO_LARGE)
        self.depth += 1
        term = self._expanded(node, scope) or super().term(node, scope)
        self.depth -= 1
        size, depth = _extent(term)
        if size > MAX_SIZE:
            raise InputError(_TOO_LARGE)
        if depth > MAX_DEPTH // 2:
            raise InputError(f"the expression is nested too deeply: the limit is {MAX_DEPTH // 2}")
        return term

    def _expanded(self, node: ast.expr, scope: Scope) -> Term | None:
        head = node.func if isinstance(node, ast.Call) else node
        found = scope.get(head.id) if isinstance(head, ast.Name) else None
        if not isinstance(found, Abbreviation):
            return None
        args = [self.term(arg, scope) for arg in getattr(node, "args", ())]
        if len(args) != len(found.parameters) or getattr(node, "keywords", None):
            raise self.source.error(
                f"this takes the arguments ({', '.join(found.parameters)})", node
            )
        outer, self.source = self.source, found.source
        term = self.term(
            found.body, {**found.scope, **dict(zip(found.parameters, args, strict=True))}
        )
        self.source = outer
        return term


@remembered
def _extent(term: Term) -> tuple[int, int]:
    """The number of symbols, and the depth."""
    inside = [_extent(child) for child in term.children]
    loops = len(getattr(term, "binders", ()))
    return 1 + sum(n for n, _ in inside), max(loops, 1) + max((d for _, d in inside), default=0)


@contextmanager
def at_line(number: int) -> Iterator[None]:
    try:
        yield
    except ProofError:
        raise
    except InputError as error:
        raise ProofError(number, str(error)) from None


@dataclass(frozen=True)
class Loop:
    """`x in source if condition`, and the scope inside it."""

    x: Var
    source: Term
    condition: Term
    scope: Scope


@dataclass(frozen=True)
class Reader:
    namespace: Namespace

    def term(self, text: str, scope: Scope) -> Term:
        tree, source = read(text)
        return _ProofParser(source, self.namespace, "is not declared").term(tree, scope)

    def condition(self, text: str, scope: Scope) -> Term:
        return build.condition(self.term(text, scope))

    def let(self, text: str, scope: Scope) -> Mapping[str, Term]:
        """The scope after `let text`."""
        found = re.fullmatch(r"(\w+) ?(?:\(([\w, ]+)\))? ?:?=(?!=) ?(.*)", text)
        if not found:
            raise InputError("write `let NAME = EXPRESSION` or `let NAME(x) = EXPRESSION`")
        name, parameters, body = found.groups()
        _check_new(name, scope)
        if not parameters:
            return {**scope, name: self.term(body, scope)}
        names = tuple(parameter.strip() for parameter in parameters.split(","))
        return {**scope, name: Abbreviation(NOTHING, names, *read(body), scope)}

    def loop(self, text: str, scope: Scope) -> Loop:
        """Read `x in A`, with `if` or `with` before a condition."""
        found = re.fullmatch(r"([\w, ]+?) in (.*)", text)
        if not found:
            raise InputError("write `x in A`, or `x in A with CONDITION`")
        names = [name.strip() for name in found[1].split(",")]
        for name in names:
            _check_new(name, scope)
        rest = re.sub(r"\b(with|such that)\b", "if", found[2])
        tree, source = read(f"[0 for _ in {rest}]")
        if not (isinstance(tree, ast.ListComp) and len(tree.generators) == 1):
            raise InputError("a block or a `take` has one variable; write one inside another")
        parser, (loop,) = _ProofParser(source, self.namespace, "is not declared"), tree.generators
        members = parser.term(loop.iter, scope)
        taken = frozenset().union(*(term.free for term in scope.values()))
        (x,) = build.bind([fresh("_".join(names), taken)], members)
        inner = {**scope, names[0]: x}
        if len(build.bind(names, members)) > 1:
            inner |= {
                n: build.operation("index", x, build.constant(i)) for i, n in enumerate(names)
            }
        tests = [parser.condition(test, inner) for test in loop.ifs]
        condition = build.operation("and", *tests) if len(tests) > 1 else next(iter(tests), TRUE)
        return Loop(x, members, condition, inner)


def renamed(scope: Scope, name: str, meaning: Term) -> Scope:
    """The scope in which a variable has another meaning, in the abbreviations too."""
    return {
        key: replace(term, scope=renamed(term.scope, name, meaning))
        if isinstance(term, Abbreviation)
        else substitute(term, {name: meaning})
        for key, term in scope.items()
    }


def _check_new(name: str, scope: Scope) -> None:
    if not name.isidentifier() or name in KEYWORDS:
        raise InputError(f"{name[:40]} cannot be a name")
    if name in scope:
        raise InputError(f"{name[:40]} already has a meaning here; choose another name")
