"""Look up the facts, lemmas and definitions that a line names after `by`."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from shatterproof.core.definitions import Definition
from shatterproof.core.terms import Lambda, Term
from shatterproof.language.abbreviations import Abbreviation
from shatterproof.language.statements import Clause
from shatterproof.proofs import library as shipped
from shatterproof.proofs.reading.expressions import Reader
from shatterproof.proofs.reading.script import split
from shatterproof.proofs.report import StepCause
from shatterproof.proofs.search.citations import Citation
from shatterproof.proofs.search.context import StepContext
from shatterproof.proofs.search.lemmas import Lemma, Lemmas, shared
from shatterproof.proofs.search.tactics import TAIL_BOUND
from shatterproof.proofs.state import State
from shatterproof.proofs.trusted import kernel
from shatterproof.proofs.trusted.generic import SortVariable
from shatterproof.proofs.trusted.normal import normal
from shatterproof.sorts import NOTHING, Sort
from shatterproof.syntax.source import suggest
from shatterproof.values.errors import InputError, ShatterproofError

LIBRARY, CALCULUS = "library", "calculus"  # an assignment may allow these as a whole
_INDUCTION = ("induction hypothesis", "inductive hypothesis", "ih")
# These reasons help a reader, and the checker ignores them. It also ignores an unknown phrase.
_REMARKS = {
    "algebra", "arithmetic", "assumption", "given", "hypothesis", "hypotheses", "definition",
    "linearity", "monotonicity", "markov", "cases", "above", "complement", "negation",
}  # fmt: skip
_MOST_WITH_A_PREFIX = 8


class CitationError(ShatterproofError):
    """A line cites something that it may not use."""

    def __init__(self, reason: str, cause: StepCause | None = None) -> None:
        super().__init__(reason)
        self.cause = cause


@dataclass(frozen=True)
class Sources:
    """The results that a proof may cite."""

    ids: Collection[str]  # the ids of the theorems
    proved: Callable[[str], Sequence[Lemma]]  # returns the proved clauses of a theorem
    allowed: Collection[str] | None = None
    library: Mapping[str, Lemma] = field(default_factory=dict)
    lemmas: Mapping[str, Lemma | None] = field(default_factory=dict)  # the file's own
    induction: Citation | None = None

    def allows(self, name: str) -> bool:
        if self.allowed is None or name in self.allowed:
            return True
        if name in self.library:
            subject = shipped.entries()[name].subject
            if subject in shipped.BASIC or not {LIBRARY, subject}.isdisjoint(self.allowed):
                return True
        return name == TAIL_BOUND and "hoeffding" in self.allowed

    @cached_property
    def automatic_lemmas(self) -> Lemmas:
        """The lemmas that a step may use without naming them."""
        ours = (lemma for name, lemma in self.library.items() if self.allows(name))
        return shared((*ours, *(lemma for lemma in self.lemmas.values() if lemma and lemma.needs)))

    def in_library(self, phrase: str) -> list[Lemma]:
        """The lemmas that a phrase such as "Jensen's inequality" may mean, if they are allowed."""
        if phrase in self.library:
            is_family = not any(self.library[phrase].needs) and phrase.isalpha()
            names = self._with_prefix(phrase) if is_family else [phrase]
        else:
            words = re.sub(r"^the |['’]s\b", "", phrase.lower())
            stem = re.sub(r" (inequality|lemma|rule|theorem|bound)$", "", words)
            names = self._with_prefix(words) or self._with_prefix(stem)
        return [self.library[name] for name in names if self.allows(name)][:_MOST_WITH_A_PREFIX]

    def _with_prefix(self, words: str) -> list[str]:
        stem = re.sub(r"[\s_–]+", "-", words)
        return [name for name in self.library if f"{name}-".startswith(f"{stem}-")]

    def citations(self, name: str, *, has_values: bool) -> list[Citation] | None:
        """Return the results that have this name, or None if nothing has it.

        Raise CitationError if the name is known but may not be used.
        """
        if name == "induction" and self.induction:
            return [self.induction]
        if name in self.lemmas:
            if (lemma := self.lemmas[name]) is None:
                raise CitationError(f"{name} is not stated in a form that proofs can use")
            return [Citation.of(lemma)]
        is_exact = name in self.library and self.allows(name) and has_values
        found = [self.library[name]] if is_exact else self.in_library(name)
        if name in self.ids and self.allows(name):
            found = [*self.proved(name), *found]
        if found or name in _REMARKS:  # `by markov` is harmless without that theorem
            is_family = (
                len(found) > 1 and not has_values and any(f.name in self.library for f in found)
            )
            return [replace(Citation.of(f), is_one_of_many=is_family) for f in found] or None
        if (name in self.ids or name in self.library) and not self.allows(name):
            raise CitationError(f"{name} may not be cited here", StepCause.FORBIDDEN_CITATION)
        if name in self.ids:
            reason = f"{name} cannot be cited: it has no proof that checks without this one"
            raise CitationError(reason, StepCause.UNPROVED_CITATION)
        return None


def context_of(hints: Sequence[str], state: State, sources: Sources, reader: Reader) -> StepContext:
    """Return the facts, lemmas and definitions that a line with these hints may use."""
    context = StepContext(state.given, state.known, has_calculus=sources.allows(CALCULUS))
    terms = {n: t for n, t in state.scope.items() if not isinstance(t, Abbreviation)}
    for hint in hints:
        found = re.fullmatch(r"([^()]+?) ?(?:\((.*)\))?", hint)
        if not found:  # a remark, such as "(1) and (2)"
            continue
        name, values = found[1].strip('"'), split(found[2]) if found[2] else []
        if name not in (*state.names, *sources.lemmas):
            name = _plain(name, sources)
        definition = reader.namespace.get(name.rpartition(" ")[2])
        is_defined = isinstance(definition, Definition) and definition.read_body and not values
        if name in state.names and not (values and name in (*sources.lemmas, "induction")):
            facts = [state.names[name]]
            for term in (normal(reader.term(value, state.scope)) for value in values):
                facts = [each for f in facts for each in kernel.specialise(f, term, bool)]
            context = replace(context, named=(*context.named, *(facts or [state.names[name]])))
        elif is_defined and name not in (*sources.lemmas, *sources.ids, "induction"):
            context = replace(context, unfolds=context.unfolds | {name.rpartition(" ")[2]})
            if " " in name and (citations := sources.citations(name, has_values=False)):
                context = replace(context, citations=(*context.citations, *citations))
        elif citations := sources.citations(name, has_values=bool(values)):
            filled = _filled(citations, values, terms, state, reader)
            context = replace(context, citations=(*context.citations, *filled))
        elif not (definition or name in _REMARKS or name in state.scope or " " in name):
            known = [*state.names, *sources.lemmas, *sources.ids, *sources.library]
            note = f"{name[:40]} was ignored, because no fact, theorem or definition has that name"
            note += suggest(name, [*known, *reader.namespace])
            context = replace(context, unknown=(*context.unknown, note))
    return context


def lemma_named(hint: str, state: State, sources: Sources) -> str:
    """Return the name of the library lemma that a hint means, or of the first of several."""
    name = hint.partition("(")[0].strip()
    if name in (*state.names, *sources.lemmas):
        return ""
    if name in sources.library:
        return name
    is_definition = isinstance(shipped.READER.namespace.get(name), Definition)
    found = [] if is_definition else sources.in_library(_plain(name, sources))
    names = [lemma.name for lemma in found]
    return TAIL_BOUND if TAIL_BOUND in names else next(iter(names), "")


def _plain(phrase: str, sources: Sources) -> str:
    """Reduce a phrase such as "the induction hypothesis" or "Sauer's lemma" to its name."""
    word = re.sub(r"^(the |definition of )+|('s)? (inequality|lemma)$", "", phrase.lower())
    if word in _INDUCTION:
        return "induction"
    is_name = word in (*sources.ids, *_REMARKS, "induction")
    is_a_lemma = phrase.lower().endswith("lemma") and f"{word}-lemma" in sources.library
    return word if is_name and not is_a_lemma else phrase


def _filled(
    citations: Sequence[Citation],
    values: Sequence[str],
    defaults: Mapping[str, Term],
    state: State,
    reader: Reader,
) -> list[Citation]:
    """Return the citations that accept the values which the line gives, with those values."""
    found, errors = [], []
    for citation in citations:
        try:
            chosen = _chosen(values, citation.clause, state, reader)
            found.append(replace(citation, chosen=chosen, defaults=defaults))
        except InputError as error:
            errors.append(error)
    if not found:
        raise errors[0]
    return found


def _chosen(values: Sequence[str], clause: Clause, state: State, reader: Reader) -> dict[str, Term]:
    """Read ["H0", "m=k + 1"]: values in the order of declaration, or by name."""
    sorts, chosen = {v.name: v.sort for v in clause.variables}, dict[str, Term]()
    known: dict[Sort, Sort] = {}  # the sort that the earlier values give each sort variable
    for i, value in enumerate(values):
        if named := re.fullmatch(r"(\w+) ?=(?!=)(.*)", value):
            name, value = named.groups()
        elif i < len(sorts):
            name = list(sorts)[i]
        else:
            raise InputError(f"too many values: the variables are {clause.declarations}")
        declared = sorts.get(name, NOTHING)
        argument = _with_sorts(declared.parts[0], known) if declared.parts else declared
        term = reader.function(value, argument, state.scope, is_function=declared.is_map)
        if isinstance(term, Lambda):
            chosen[name] = Lambda.of(normal(term.body), *term.variables)
        else:
            chosen[name] = normal(term)
            _learn_sorts(declared, chosen[name].sort, known)
    return chosen


def _learn_sorts(declared: Sort, actual: Sort, known: dict[Sort, Sort]) -> None:
    if isinstance(declared, SortVariable):
        known.setdefault(declared, actual)
    elif declared.kind != actual.kind and declared.member and actual.member:
        _learn_sorts(declared.member, actual.member, known)
    else:
        for pair in zip(declared.parts, actual.parts, strict=False):
            _learn_sorts(*pair, known)


def _with_sorts(sort: Sort, known: Mapping[Sort, Sort]) -> Sort:
    return known.get(sort) or replace(sort, parts=tuple(_with_sorts(p, known) for p in sort.parts))
