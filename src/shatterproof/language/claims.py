"""A claim as it is typed: declarations, abbreviations, premises and a conclusion."""

from __future__ import annotations

import ast
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from shatterproof.core.terms import Term
from shatterproof.language.abbreviations import AbbreviatingParser, Abbreviation
from shatterproof.language.declarations import scope_of
from shatterproof.language.inference import Attempt, Guess, infer, with_fitting_sorts
from shatterproof.language.parser import Namespace, Parser, Scope, known_names
from shatterproof.language.statements import Clause
from shatterproof.sorts import NOTHING, Variable
from shatterproof.syntax import trees
from shatterproof.syntax.conventions import NO_CONVENTIONS, Conventions
from shatterproof.syntax.names import Kind, KnownNames
from shatterproof.syntax.reader import Reading, for_texts, read
from shatterproof.syntax.source import MAX_DEPTH, MAX_LENGTH, Source


@dataclass(frozen=True)
class AbbreviationText:
    """The text that a name stands for, which may have variables in it."""

    text: str
    parameters: tuple[str, ...] = ()


class _ClaimParser(AbbreviatingParser):
    most_symbols, most_levels = MAX_LENGTH // 4, MAX_DEPTH


@dataclass
class Names:
    """What the names in some typed texts stand for, apart from the variables."""

    namespace: Namespace
    constants: Scope = field(default_factory=dict)
    abbreviations: Mapping[str, AbbreviationText] = field(default_factory=dict)
    undeclared: str = ""  # the end of the error message for an undeclared name
    conventions: Conventions = NO_CONVENTIONS

    def parser(self, source: Source, attempt: Attempt | None = None) -> Parser:
        parser = (_ClaimParser if self.abbreviations else Parser)(
            source, self.namespace, self.undeclared
        )
        if attempt is not None:
            attempt.append(parser)
        return parser

    def read(
        self, texts: Sequence[str], declared: Sequence[Variable] = (), *, free: bool = False
    ) -> Texts:
        """Read texts that share their variables. With `free`, a letter need not be declared."""
        known = known_names(self.namespace, {**scope_of(declared), **self.constants})
        own = {
            name: Kind.FUNCTION if abbreviation.parameters else None
            for name, abbreviation in self.abbreviations.items()
        }
        known = replace(known.binding(own), free=free)
        if free:
            every = [*(abbreviation.text for abbreviation in self.abbreviations.values()), *texts]
            known = for_texts(known, every, self.conventions)
        meanings = {}
        for name, abbreviation in self.abbreviations.items():
            inside = known.binding(dict.fromkeys(abbreviation.parameters))
            meanings[name] = read(abbreviation.text, inside, self.conventions)
            if not abbreviation.parameters:
                known = known.binding({name: trees.kind_of(meanings[name][0], known) or Kind.OTHER})
        return Texts(
            self,
            known,
            meanings,
            [read(t, known, self.conventions, is_condition=free) for t in texts],
        )


@dataclass(frozen=True)
class Texts:
    """Texts that have been read, and the abbreviations that they may use."""

    names: Names
    known: KnownNames
    meanings: Mapping[str, Reading]  # of the abbreviations
    readings: Sequence[Reading]

    def scope(self, variables: Sequence[Variable], attempt: Attempt | None = None) -> Scope:
        scope = {**scope_of(variables), **self.names.constants}
        for name, (tree, source) in self.meanings.items():
            if parameters := self.names.abbreviations[name].parameters:
                meaning: Term = Abbreviation(NOTHING, parameters, tree, source, scope)
            else:
                meaning = self.names.parser(source, attempt).term(tree, scope)
            scope = {**scope, name: meaning}
        return scope

    def guess(self, settled: Collection[str]) -> Guess:
        """The first guess at the sorts of the free names that are not `settled`."""
        # The parameters of an abbreviation are bound, as the variables of a loop are.
        abbreviations = [
            ast.ListComp(tree, [trees.loop(parameters, ast.List([], ast.Load()))])
            if (parameters := self.names.abbreviations[name].parameters)
            else tree
            for name, (tree, _) in self.meanings.items()
        ]
        every = [*abbreviations, *(tree for tree, _ in self.readings)]
        return infer(every, self.names.namespace, {*settled, *self.meanings}, self.known.guessed)


def parse_claim(
    claim: str,
    namespace: Namespace,
    variables: Sequence[Variable],
    given: Sequence[str] = (),
    constants: Scope | None = None,
    conventions: Conventions = NO_CONVENTIONS,
) -> Clause:
    """The clause for a claim whose variables are all declared."""
    undeclared = "is not declared; add it to `for`"
    names = Names(namespace, constants or {}, {}, undeclared, conventions)
    return _clause(names.read([*given, claim], variables), variables)


def infer_claim(
    claim: str, names: Names, declared: Sequence[Variable] = (), given: Sequence[str] = ()
) -> Clause:
    """The clause for a typed claim. The names that are not declared get inferred sorts."""
    undeclared = names.undeclared or (
        'has no sort that follows from its use; declare the variables, as in "H: Class, m: Nat"'
    )
    texts = replace(names, undeclared=undeclared).read([*given, claim], declared, free=True)
    return with_fitting_sorts(
        texts.guess({*(v.name for v in declared), *names.constants}),
        lambda inferred, attempt: _clause(texts, [*declared, *inferred], attempt),
    )


def _clause(texts: Texts, variables: Sequence[Variable], attempt: Attempt | None = None) -> Clause:
    names = texts.names
    variables = [v for v in variables if v.name not in (*names.constants, *names.abbreviations)]
    scope = texts.scope(variables, attempt)
    *premises, conclusion = (
        names.parser(source, attempt).condition(tree, scope) for tree, source in texts.readings
    )
    named = {name: scope[name] for name, s in names.abbreviations.items() if not s.parameters}
    return Clause.of(variables, premises, conclusion, quantities=named)
