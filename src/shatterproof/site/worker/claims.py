"""The text in the claim editor: a line for each option of `falsify`, and then the claim."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from shatterproof.checking.bindings import bind
from shatterproof.checking.requests import ClaimRequest
from shatterproof.core.definitions import Definition
from shatterproof.core.render import render
from shatterproof.core.terms import Const, Term, called, walk
from shatterproof.language.statements import Clause, Statement
from shatterproof.site.worker.course import Course
from shatterproof.syntax.conventions import Conventions
from shatterproof.syntax.source import suggest
from shatterproof.values.errors import InputError
from shatterproof.values.spelling import spell
from shatterproof.vocabulary import NAMESPACE

MOST_CHARACTERS = 20_000
# A line is an option only if the rest of it has the option's pattern. Otherwise claims such as
# "for all H, ..." would be taken for options.
_OPTIONS = {
    "for": r"(?!(?:all|every|each|any|some)\b)[^\s,:]+(?: *, *[^\s,:]+)* *:.+",
    "given": r".+",
    "let": r"[^=]+=.+",
    "using": r"[\w.-]+",
    "engine": r"\w+",
    "effort": r"\w+",
    "points": r"[0-9]{1,9}",
    "range": r"[^=]+=.+",
}


@dataclass(frozen=True)
class EditorClaim:
    options: Mapping[str, Sequence[str]]
    claim: str
    course: Course

    @classmethod
    def of(cls, text: str, course: Course) -> EditorClaim:
        if len(text) > MOST_CHARACTERS:
            raise InputError(f"a claim may have at most {MOST_CHARACTERS:,} characters")
        options: dict[str, list[str]] = {word: [] for word in _OPTIONS}
        rest = []
        for line in map(str.strip, text.split("\n")):
            word, _, argument = line.partition(" ")
            if word in _OPTIONS and re.fullmatch(_OPTIONS[word], argument.strip()):
                options[word].append(argument.strip())
            elif word != "#":
                rest.append(argument if word == "show" else line)
        if not (claim := " ".join(rest).strip()):
            raise InputError("type a claim on a line of its own, such as 2**vc(H) <= size(H)")
        return cls(options, claim, course)

    def request(self, effort: str = "quick") -> ClaimRequest:
        """An `effort` line in the editor overrides the argument."""
        options = self.options
        return ClaimRequest(
            self.claim,
            bind(options["let"], self._definitions()),
            declarations=options["for"],
            given=options["given"],
            ranges=options["range"],
            effort=options["effort"][-1] if options["effort"] else effort,
            engines=options["engine"],
            points=int(options["points"][-1]) if options["points"] else None,
        )

    def clause(self, conventions: Conventions) -> Clause:
        return self.request().clause(conventions)

    def rewritten(self, clause: Clause) -> str:
        """The editor's text for another clause, with the same options for the search."""
        kept = ("using", "engine", "effort", "points", "range")
        lines = [f"{word} {argument}" for word in kept for argument in self.options[word]]
        return "\n".join([*lines, text_of(clause, self.course)])

    def _definitions(self) -> dict[str, Definition]:
        """The course's definitions, and those of each statement that a `using` line names."""
        definitions = dict(self.course.definitions)
        for id in self.options["using"]:
            if id not in (library := self.course.library):
                raise InputError(f"there is no statement {id[:60]}{suggest(id, library)}")
            terms = [term for clause in library[id].clauses for term in clause.terms]
            definitions |= {d.name: d for d in _private_definitions(terms)}
        return definitions


def _private_definitions(terms: Sequence[Term]) -> list[Definition]:
    """The definitions that the terms use and that are not in the vocabulary."""
    return called(terms, skip=lambda d: d.name in NAMESPACE or d.body is None)


def text_of(clause: Clause, course: Course, statement: Statement | None = None) -> str:
    """The editor's text for a clause. Give `statement` if the clause belongs to one."""
    lines = []
    private = set(_private_definitions(clause.terms)).difference(course.definitions.values())
    if statement and private:
        lines.append(f"using {statement.id}")
    if clause.variables:
        lines.append(f"for {clause.declarations}")
    constants = (part for term in clause.terms for part in walk(term) if isinstance(part, Const))
    named = {c.name: c.value for c in constants if c.name.isidentifier()}
    lines += [
        f"let {name} = {spell(value, exact=True)}"
        for name, value in named.items()
        if name not in (*NAMESPACE, "True", "False")
    ]
    lines += [f"given {render(premise)}" for premise in clause.premises]
    return "\n".join([*lines, render(clause.conclusion)])
