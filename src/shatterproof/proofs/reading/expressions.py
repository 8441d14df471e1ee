"""The expressions of a proof: the statement language, with the names that `let` defines."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property

from shatterproof.core.terms import TRUE, Lambda, Term, Var, constant, fresh, substitute
from shatterproof.language.abbreviations import AbbreviatingParser, Abbreviation
from shatterproof.language.parser import KEYWORDS, Namespace, Scope, known_names
from shatterproof.operators import build, checks
from shatterproof.operators.loops import bind
from shatterproof.proofs.reading.script import ProofError, split
from shatterproof.proofs.trusted.normal import UnsupportedTerm, conjunction, normal
from shatterproof.proofs.trusted.proof_primitives import PROOF_PRIMITIVES
from shatterproof.sorts import BOOL, NOTHING, Sort
from shatterproof.syntax.conventions import NO_CONVENTIONS, Ambiguous, Conventions
from shatterproof.syntax.reader import Reading, plain_name, read
from shatterproof.values.errors import InputError

# Existing proofs use `Var` as a name of their own, so it is not reserved.
_RESERVED = frozenset(KEYWORDS) - {"Var"}
_UNDECLARED = "is not declared by `for`, `let` or `take`"


@contextmanager
def at_line(number: int) -> Iterator[None]:
    try:
        yield
    except (ProofError, Ambiguous):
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
    conventions: Conventions = NO_CONVENTIONS

    @cached_property
    def names(self) -> Namespace:
        return {**PROOF_PRIMITIVES, **self.namespace}

    def function(self, text: str, argument: Sort, scope: Scope, *, is_function: bool) -> Term:
        """Read the value for a variable of a lemma. A function becomes a Lambda."""
        named = scope.get(text.strip())
        if not isinstance(named, Abbreviation):
            term = self.term(text, scope)
            if not (is_function and (application := term.sort.application)):
                return term
            x = Var(application[0], "<x>")
            return Lambda.of(build.operation("apply", term, x), x)
        sorts = argument.parts if len(named.parameters) > 1 else (argument,)
        variables = [
            Var(sort, f"<{name}>") for name, sort in zip(named.parameters, sorts, strict=False)
        ]
        inner = {**scope, **{f"_{i}": x for i, x in enumerate(variables)}}
        body = self.term(f"{text}({', '.join(f'_{i}' for i in range(len(variables)))})", inner)
        return Lambda.of(body, *variables)

    def read(self, text: str, scope: Scope, bound: Sequence[str] = ()) -> Reading:
        names = known_names(self.names, scope).binding(dict.fromkeys(bound))
        return read(text, names, self.conventions)

    def term(self, text: str, scope: Scope) -> Term:
        tree, source = self.read(text, scope)
        return AbbreviatingParser(source, self.names, _UNDECLARED).term(tree, scope)

    def condition(self, text: str, scope: Scope) -> Term:
        """Commas join conditions, as in `a > 0, b > 0` and `a, b > 0`."""
        term = self.term(text, scope)
        if term.sort.kind != "Tuple":
            return checks.condition(term)
        if all(part.sort == BOOL for part in term.children):
            return conjunction(list(term.children))
        tree, source = read(
            text, known_names(self.names, scope), self.conventions, is_condition=True
        )
        return AbbreviatingParser(source, self.names, _UNDECLARED).condition(tree, scope)

    def let(self, text: str, scope: Scope) -> Mapping[str, Term]:
        """The scope after `let text`."""
        found = re.fullmatch(r"([^\s(:=]+) ?(?:\(([\w\\, ]+)\))? ?(?::?=(?!=)|≔) ?(.*)", text)
        if not found:
            raise InputError("write `let NAME = EXPRESSION` or `let NAME(x) = EXPRESSION`")
        name, parameters, body = plain_name(found[1]), found[2], found[3]
        _check_new(name, scope)
        if not parameters:
            return {**scope, name: self.term(body, scope)}
        names = tuple(plain_name(parameter) for parameter in parameters.split(","))
        return {**scope, name: Abbreviation(NOTHING, names, *self.read(body, scope, names), scope)}

    def loop(self, text: str, scope: Scope) -> Loop:
        """Read `x in A`, with `if` or `with` before a condition."""
        found = re.fullmatch(r"([\w, ]+?)(?: in | ?∈ ?| ?\\in\b ?)(.*)", text)
        if not found:
            raise InputError("write `x in A`, or `x in A with CONDITION`")
        names = [plain_name(name) for name in found[1].split(",")]
        for name in names:
            _check_new(name, scope)
        source, *conditions = split(re.sub(r"\b(with|such that)\b", "if", found[2]), r"\bif\b")
        if len(split(source, r"\bfor\b")) > 1:
            raise InputError("a block or a `take` has one variable; write one inside another")
        members = self.term(source, scope)
        with suppress(UnsupportedTerm):  # the normal form knows more of the members' sort
            members = replace(members, sort=normal(members).sort) if members.children else members
        taken = frozenset().union(*(term.free for term in scope.values()))
        (x,) = bind([fresh("_".join(names), taken)], members)
        inner = {**scope, names[0]: x}
        if len(bind(names, members)) > 1:
            inner |= {n: build.operation("index", x, constant(i)) for i, n in enumerate(names)}
        tests = [self.condition(test, inner) for test in conditions]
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
    if not name.isidentifier() or name in _RESERVED:
        raise InputError(f"{name[:40]} cannot be used as a name; choose another")
    if name in scope:
        raise InputError(f"{name[:40]} already has a meaning here; choose another name")
