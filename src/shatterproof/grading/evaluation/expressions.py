"""The author's expressions, which may use any name, and a student's, which may not."""

import ast
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from shatterproof.core.terms import Term
from shatterproof.grading.assignment_file.settings import AuthorError
from shatterproof.grading.marks import Unreadable, Wrong, shorten
from shatterproof.language.parser import KEYWORDS, Parser, Scope, known_names, parse
from shatterproof.operators import checks
from shatterproof.operators.primitives import BUILTINS
from shatterproof.syntax.conventions import NO_CONVENTIONS, Ambiguous, Conventions
from shatterproof.syntax.reader import Reading, read
from shatterproof.syntax.source import Source
from shatterproof.syntax.trees import ALTERNATIVES, bound_names, names_in
from shatterproof.values.domain import Domain, ordered
from shatterproof.values.errors import InputError, Undefined
from shatterproof.values.spelling import spell, spell_briefly
from shatterproof.values.structures import Class
from shatterproof.values.work import metered
from shatterproof.vocabulary import BY_SUBJECT, NAMESPACE, interpreter

Values = Mapping[str, Any]

LITERALS = (*BY_SUBJECT["Literals"], "set", "frozenset")
COMPREHENSIONS = "for"  # the word that allows [... for ...] and {... for ...}
ALLOWABLE = (*NAMESPACE, *KEYWORDS, *BUILTINS, COMPREHENSIONS)


@dataclass(frozen=True)
class Context:
    """The values that one variant of a question has named, and its budget for one evaluation."""

    constants: Scope
    steps: int
    conventions: Conventions = NO_CONVENTIONS

    def term(self, text: str, variables: Scope | None = None) -> Term:
        return parse(text, NAMESPACE, {**self.constants, **(variables or {})}, self.conventions)

    def condition(self, text: str, variables: Scope) -> Term:
        return checks.condition(self.term(text, variables))

    def value(self, term: Term, values: Values | None = None, domain: Domain | None = None) -> Any:
        # A new interpreter remembers nothing, so the steps never depend on earlier students.
        with metered(self.steps):
            return interpreter().evaluate(term, dict(values or {}), domain)

    def tree(self, text: str, variables: Scope | None, conventions: Conventions) -> Reading:
        every = {**self.constants, **(variables or {})}
        return read(text, known_names(NAMESPACE, every), conventions)

    def authors(self, tree: ast.expr, origin: Source, variables: Scope | None) -> Term:
        return Parser(origin, NAMESPACE).term(tree, {**self.constants, **(variables or {})})

    def answer(
        self, text: str, allowed: Collection[str], variables: Scope | None, conventions: Conventions
    ) -> Term:
        return self.students(*self.tree(text, variables, conventions), allowed, variables)

    def students(
        self, tree: ast.expr, origin: Source, allowed: Collection[str], variables: Scope | None
    ) -> Term:
        """A student's expression, made of literals, arithmetic and the allowed names alone.

        Raises InputError if it cannot be read, and Wrong if it can but uses another name.
        """
        scope = {name: term for name, term in self.constants.items() if name in allowed}
        scope |= variables or {}
        names = {name: NAMESPACE[name] for name in (*LITERALS, *allowed) if name in NAMESPACE}
        if word := next(self._forbidden(tree, {*allowed, *scope}), None):
            may = ", ".join(["literals", "arithmetic", *(variables or ()), *allowed])
            word = word.split(ALTERNATIVES)[0]
            reason = f"{word} may not be used in this answer, which may use: {may}"
            try:
                self.authors(tree, origin, variables)
            except InputError:  # the student may mean something else by that name
                raise InputError(reason) from None
            raise Wrong(reason)
        try:
            return Parser(origin, names).term(tree, scope)
        except InputError as error:
            unknown = set(names_in(tree)).difference(bound_names(tree), allowed, scope, ALLOWABLE)
            if unknown and not isinstance(error, Ambiguous):
                form = f"a formula in {', '.join(variables)}" if variables else "the value"
                raise InputError(f"{error}\nWrite only {form}, without words.") from None
            raise

    def _forbidden(self, tree: ast.expr, allowed: set[str]) -> Iterator[str]:
        nodes = list(ast.walk(tree))
        names = [node for node in nodes if isinstance(node, ast.Name)]
        known = {*NAMESPACE, *self.constants}.difference(bound_names(tree)).union(
            KEYWORDS, BUILTINS
        )
        forbidden = known.difference(allowed, LITERALS)
        yield from (n.id for n in names if forbidden.issuperset(n.id.split(ALTERNATIVES)))
        # A loop can compute a quantity without naming it.
        for node in nodes:
            match node:
                case ast.Call(func=ast.Name(id=fold), args=[ast.GeneratorExp()]):
                    if allowed.isdisjoint({fold, COMPREHENSIONS}):
                        yield "a loop"
                case ast.ListComp() | ast.SetComp() | ast.DictComp():
                    if COMPREHENSIONS not in allowed:
                        yield "a loop"


class WrongSort(InputError):
    """An answer is another sort of thing than was asked for, so it may have been misread."""


@contextmanager
def reading(prefix: str = "") -> Iterator[None]:
    """Read an answer. If its syntax, a name or a sort does not fit, it is not understood."""
    try:
        yield
    except (AuthorError, Ambiguous):
        raise
    except InputError as error:
        raise Unreadable(f"{prefix}{shorten(str(error), 500)}") from None


@contextmanager
def students_fault(prefix: str = "") -> Iterator[None]:
    """Evaluate an answer that was understood. If it has no value, it is wrong."""
    try:
        yield
    except (AuthorError, Ambiguous):
        raise
    except WrongSort as error:
        raise Unreadable(f"{prefix}{shorten(str(error), 500)}") from None
    except (InputError, Undefined) as error:
        raise Wrong(f"{prefix}{shorten(str(error), 500)}") from None


def written(value: Any) -> str:
    """A value as a textbook would print it: a class as a set of sets."""
    if isinstance(value, Class):
        return "{" + ", ".join(map(spell, ordered(value.content))) + "}"
    return spell(value)


def shown(value: Any) -> str:
    return shorten(written(value) if isinstance(value, Class) else spell_briefly(value), 300)


def listed(values: Values) -> str:
    return ", ".join(f"{name} = {shorten(spell_briefly(x), 300)}" for name, x in values.items())
