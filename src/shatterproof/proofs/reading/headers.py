"""The header of a proof or a lemma: its variables, hypotheses, triggers and goal."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from shatterproof.core.terms import Term
from shatterproof.language.claims import Names, infer_claim
from shatterproof.language.declarations import declare, scope_of
from shatterproof.language.parser import Scope
from shatterproof.language.statements import Clause
from shatterproof.proofs.reading.expressions import Reader, at_line
from shatterproof.proofs.reading.generic_ranges import generic_range
from shatterproof.proofs.reading.script import ProofError, ScriptLine, split
from shatterproof.proofs.triggers import ABOUT, TAGS, WHENEVER, Trigger
from shatterproof.proofs.trusted.normal import normal
from shatterproof.values.errors import InputError

_HEADER = ("for", "given", ABOUT, WHENEVER, "show")


def split_header(lines: Sequence[ScriptLine]) -> tuple[list[ScriptLine], list[ScriptLine]]:
    """The lines up to `show`, and the rest."""
    header = list(takewhile(lambda line: line.kind in (*_HEADER, "let"), lines))
    ends = [i + 1 for i, line in enumerate(header) if line.kind == "show"]
    end = ends[0] if ends else len(list(takewhile(lambda line: line.kind in _HEADER, lines)))
    lets = [line for line in header[:end] if line.kind == "let"]
    return header[:end], [*lets, *lines[end:]]


def stated(header: Sequence[ScriptLine], number: int, reader: Reader) -> Clause:
    """The clause that a header states."""
    if not header or header[-1].kind != "show":
        raise ProofError(
            header[-1].number if header else number, "the header needs a `show` line: the goal"
        )
    declarations = [line for line in header if line.kind == "for"]
    variables = None
    for i, line in enumerate(declarations):
        with at_line(line.number):
            text = ", ".join(each.text for each in declarations[: i + 1])
            variables = declare(text, generic_range)
    if variables is None and any(line.kind == "let" for line in header):
        raise ProofError(header[0].number, "a header with `let` needs a `for` line first")
    if variables is None:
        with at_line(header[-1].number):
            given = [line.text for line in header if line.kind == "given"]
            names = Names(reader.namespace, conventions=reader.conventions)
            variables = infer_claim(header[-1].text, names, (), given).variables
    *premises, conclusion = conditions(header, scope_of(variables), reader)
    clause = Clause.of(variables, premises, conclusion)  # it opens `all(... for n in Nat)`
    return replace(clause, variables=tuple(dict.fromkeys((*variables, *clause.variables))))


def conditions(header: Sequence[ScriptLine], scope: Scope, reader: Reader) -> list[Term]:
    """What each `given` and `show` line says."""
    found = []
    for line in header:
        with at_line(line.number):
            if line.kind == "let":
                scope = reader.let(line.text, scope)
            elif line.kind in ("given", "show"):
                found.append(reader.condition(line.text, scope))
    return found


def triggers(header: Sequence[ScriptLine], clause: Clause, reader: Reader) -> tuple[Trigger, ...]:
    """Read the `about` and `whenever` lines of a lemma."""
    found, scope = list[Trigger](), scope_of(clause.variables)
    for line in header:
        with at_line(line.number):
            if line.kind == "let":
                scope = dict(reader.let(line.text, scope))
            elif line.kind in (ABOUT, WHENEVER):
                terms, _, words = line.text.partition(";")
                patterns = tuple(normal(reader.term(text, scope)) for text in split(terms))
                tags = frozenset(words.replace(",", " ").split())
                if not tags <= TAGS.keys():
                    raise InputError(
                        f"only these words may follow the semicolon: {', '.join(TAGS)}"
                    )
                if line.kind == ABOUT:
                    found += [Trigger(ABOUT, (pattern,)) for pattern in patterns]
                elif len(patterns) > 2:
                    raise InputError("`whenever` takes one term, or two that must both occur")
                else:
                    found.append(Trigger(WHENEVER, patterns, tags))
    return tuple(found)
