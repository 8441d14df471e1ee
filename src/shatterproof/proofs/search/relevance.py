"""Find the instances of lemmas that are relevant to some terms.

An instance brings in new terms, for which further instances are found. A term that the proof wrote
is of generation 0, a term of one of its instances is of generation 1, and so on.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from itertools import combinations, permutations

from shatterproof.core.terms import TRUE, App, Call, Const, Fold, Lambda, Term, Var, constant
from shatterproof.operators.build import call, operation
from shatterproof.proofs.search.lemmas import Lemma, Lemmas, Matched
from shatterproof.proofs.search.patterns import head, key_of, open_subterms
from shatterproof.proofs.triggers import WHENEVER, Trigger
from shatterproof.proofs.trusted import kernel
from shatterproof.proofs.trusted.generic import SortVariable
from shatterproof.proofs.trusted.kernel import Fact
from shatterproof.proofs.trusted.normal import (
    is_call,
    is_power_set,
    member,
    nonempty,
    normal,
    remembered,
)
from shatterproof.sorts import BOOL, NAT
from shatterproof.values.errors import ShatterproofError
from shatterproof.vocabulary.arithmetic import exp, ln

MOST_INSTANCES = 250
_MOST_PAIRED = 14  # terms that are paired up for a lemma with two patterns
_GENERATIONS = 4
_FINAL, _SMALLER = frozenset({"final"}), frozenset({"smaller"})

Binders = tuple[tuple[Var, Term], ...]


@dataclass(frozen=True, eq=False)
class Occurrence:
    """A subterm, with those of the binders around it whose variables it uses."""

    term: Term
    binders: Binders = ()

    @cached_property
    def key(self) -> str:
        """A key that ignores the names of the bound variables."""
        key = " for ".join([key_of(self.term), *(key_of(source) for _, source in self.binders)])
        for i, (x, _) in enumerate(self.binders):
            key = key.replace(key_of(x), f"#{i}")
        return key

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Occurrence) and self.key == other.key

    @cached_property
    def inside(self) -> tuple[Occurrence, ...]:
        """The direct subterms, and for a fold the conditions that its lemmas will need."""
        if not isinstance(self.term, Fold):
            return tuple(self.beside(c) for c in self.term.children if not isinstance(c, Const))
        (b,) = self.term.binders
        inner = Occurrence(self.term, (*self.binders, (b.variables[0], b.source)))
        guards = [member(b.variables[0], b.source)] if is_power_set(b.source) else []
        if self.term.kind in ("min", "max") and b.condition == TRUE:
            guards.append(nonempty(b.source))
        if self.term.kind in ("sum", "E") and not b.source.sort.is_weighted:
            guards.append(nonempty(b.source))
        return self.beside(b.source), *map(inner.beside, (*guards, b.condition, self.term.body))

    def beside(self, term: Term) -> Occurrence:
        """Return the occurrence of another term under the same binders."""
        needed: list[tuple[Var, Term]] = []
        names = term.free
        for x, source in reversed(self.binders):
            if x.name in names:
                needed.insert(0, (x, source))
                names = (names - {x.name}) | source.free
        return _interned(Occurrence(term, tuple(needed)))


@lru_cache(maxsize=100_000)
def _interned(place: Occurrence) -> Occurrence:
    return place


@dataclass(frozen=True)
class Instance:
    fact: Fact  # for all values of the bound variables
    place: Occurrence


@dataclass(eq=False)
class _LazyInstance:
    """An instance of a lemma for one occurrence. It is built only when it is first used."""

    tags: frozenset[str]
    at: Occurrence
    make: Callable[[], Fact]
    beside: str = ""  # the key of a constant, such as {}, that the proof must also contain

    @cached_property
    def instances(self) -> tuple[Instance, ...]:
        with suppress(ShatterproofError):  # the kernel cannot express the term, or it is too large
            fact = self.make()
            place = self.at.beside(fact.claim)
            for x, source in reversed(place.binders):
                fact = kernel.generalise(x, source, fact)
            return (Instance(fact, place),)
        return ()


@lru_cache(maxsize=100_000)
def _matches(place: Occurrence, lemmas: Lemmas) -> tuple[Matched, ...]:
    return tuple(each for each in lemmas.matching(WHENEVER, place.term) if not _is_identity(each))


def _is_identity(matched: Matched) -> bool:
    """Whether a function variable matched the identity, so a lemma about images adds nothing."""
    return any(
        isinstance(u := matched.values.get(v.name), Lambda)
        and isinstance(v.sort.parts[1], SortVariable)
        and (u.body,) == u.variables
        for v in matched.lemma.theorem.clause.variables
    )


@lru_cache(maxsize=100_000)
def _candidates(place: Occurrence, lemmas: Lemmas) -> tuple[_LazyInstance, ...]:
    term, found = place.term, []
    for each in _matches(place, lemmas):
        _, *second = each.trigger.patterns
        if not (second and second[0].free):
            beside = key_of(second[0]).rpartition(";")[0] if second else ""
            make = partial(each.lemma.at, each.values)
            found.append(_LazyInstance(each.trigger.tags, place, make, beside))
    if isinstance(term, Call) and term.sort == NAT:
        found.append(_LazyInstance(_FINAL, place, partial(kernel.not_negative, term)))
    if head(term) == "apply" and term.children[0].sort.is_map and not term.sort.is_number:
        found.append(_LazyInstance(frozenset(), place, partial(kernel.on_the_domain, term)))
    if not term.free and (term.sort.kind == "Set" or not is_plain(term)):
        found.append(_LazyInstance(_FINAL, place, partial(kernel.compute, term)))
    if is_call(term, "ln") and isinstance(q := term.children[0], Const):
        for name, a, b in _factors(Fraction(q.value)):
            make = partial(lemmas.fact, name, a=constant(a), b=constant(b))
            found.append(_LazyInstance(_SMALLER, place, make))
    return tuple(found)


def is_plain(term: Term) -> bool:
    """Whether z3 understands the outermost operation by itself."""
    if isinstance(term, Const):
        return True
    if isinstance(term, Fold):
        return term.sort == BOOL and term.binders[0].source.sort.kind == "Set"
    return isinstance(term, App) and term.op not in ("", "**", "in", "apply", "mass", "index")


def _factors(q: Fraction) -> Iterator[tuple[str, int, int]]:
    """Yield a lemma and two numbers that split ln(q), so that ln(12) reduces to ln(2) and ln(3)."""
    if q > 0 and q.denominator > 1:
        yield "ln-of-a-quotient", q.numerator, q.denominator
    elif p := next((p for p in (2, 3, 5, 7) if q > p and q % p == 0), None):
        k = max(k for k in range(1, q.numerator.bit_length() + 1) if q % p**k == 0)
        yield ("ln-of-a-power", p, k) if q == p**k else ("ln-of-a-product", p**k, q // p**k)


@lru_cache(maxsize=100_000)
def _unfolding(place: Occurrence) -> tuple[Instance, ...]:
    assert isinstance(place.term, Call)
    return _LazyInstance(frozenset(), place, partial(kernel.unfold, place.term)).instances


@lru_cache(maxsize=100_000)
def _pair(lemma: Lemma, trigger: Trigger, a: Occurrence, b: Occurrence) -> tuple[Instance, ...]:
    for first in lemma.matcher.matches(trigger.patterns[0], a.term):
        for both in lemma.matcher.matches(trigger.patterns[1], b.term, first):
            return _LazyInstance(_FINAL, a, partial(lemma.at, both)).instances
    return ()


@remembered
def transcendental(term: Term) -> bool:
    """Whether the term is a product with an exponential, a root or a variable power in it."""
    if isinstance(term, App) and term.op == "**":
        whole = isinstance(term.args[1], Const) and isinstance(term.args[1].value, int)
        return not whole or transcendental(term.args[0])
    if isinstance(term, App) and term.op in ("*", "/"):
        return any(map(transcendental, term.args))
    return is_call(term, "exp", "sqrt")


def _is_relation(term: Term) -> bool:
    return isinstance(term, App) and bool(term.op) and term.sort == BOOL


def _logarithms(term: Term) -> Iterator[Term]:
    """Yield the logarithms by which a product or a power in the term may be compared."""
    compared = _is_relation(term) and any(map(transcendental, term.children))
    for side in term.children if compared else [term] if transcendental(term) else ():
        if side.sort != BOOL and not (isinstance(side, Const) and side.value <= 0):
            yield normal(call(ln, [side]))
    if _is_relation(term) and any(is_call(t, "ln") for t in term.children):
        yield from (call(exp, [side]) for side in term.children if isinstance(side, Const | Var))


@dataclass(frozen=True)
class InstantiationLimits:
    """Which instances of lemmas and definitions are gathered."""

    shallow: bool = False  # use only the terms that the proof wrote outside all binders
    thorough: bool = False  # also use the lemmas that are tagged "thorough"
    logarithms: bool = False  # also use the logarithms of products and powers
    unfolds: frozenset[str] = frozenset()  # the definitions to unfold
    levels: int = 0  # unfold every other definition too, to this depth


def instances_for(terms: Sequence[Term], limits: InstantiationLimits, lemmas: Lemmas) -> list[Fact]:
    """Return the relevant instances. The search stops once it has about MOST_INSTANCES."""
    terms = [part for term in terms for part in _clauses(term)]
    found: dict[str, Fact] = {}
    generation_of: dict[Occurrence, int] = {}  # 0 for a term that the proof wrote
    most_binders = 2 if limits.thorough else 1
    written = " ".join(map(key_of, terms))
    waiting = deque(
        (_interned(Occurrence(t)), int(kernel.X.name in t.free), 0) for t in terms if _matters(t)
    )
    waiting.extend((_interned(Occurrence(t)), 1, 0) for t in _inclusions(terms))
    while waiting and len(found) < MOST_INSTANCES:
        place, generation, level = waiting.popleft()
        is_beyond = limits.shallow and (generation or place.binders)
        if is_beyond or generation_of.get(place, _GENERATIONS + 1) <= generation:
            continue
        generation_of[place], candidates = generation, _candidates(place, lemmas)
        waiting.extendleft((inner, generation, level) for inner in reversed(place.inside))
        if limits.logarithms and generation == 0:
            waiting.extend((place.beside(log), 1, level) for log in _logarithms(place.term))
        if generation == 0 and _is_opened(place.term, candidates, level, limits):
            for each in _unfolding(place):
                found[key_of(each.fact.claim)] = each.fact
                waiting.append((each.place, 0, level + 1))
        for candidate in candidates:
            is_idle = candidate.beside and not (generation < 2 and candidate.beside in written)
            is_remote = len(place.binders) > most_binders and "nested" not in candidate.tags
            if is_idle or is_remote or not _is_wanted(candidate.tags, generation, limits):
                continue
            for each in candidate.instances:
                if place.binders and limits.levels < 2 and _is_forall_exists(each.place.term):
                    continue
                found[key_of(each.fact.claim)] = each.fact
                if "final" not in candidate.tags:
                    later = generation if "smaller" in candidate.tags else generation + 1
                    waiting.append((each.place, max(1, later), level))
    return [*found.values(), *(() if limits.shallow else _pairs(generation_of, limits, lemmas))]


def _is_opened(
    term: Term, candidates: Sequence[_LazyInstance], level: int, limits: InstantiationLimits
) -> bool:
    if not (isinstance(term, Call) and term.definition.read_body):
        return False
    is_closed = any("closed" in candidate.tags for candidate in candidates)
    return term.definition.name in limits.unfolds or (level < limits.levels and not is_closed)


def _is_forall_exists(instance: Term) -> bool:
    """Whether it says all(any(...)). Under a binder, such facts trigger each other forever."""
    said = instance.children[-1] if instance.children else instance
    return isinstance(said, Fold) and said.kind == "all" and head(said.body) == "any"


def _clauses(term: Term) -> list[Term]:
    if isinstance(term, App) and term.op in ("and", "implies"):
        return [part for arg in reversed(term.args) for part in _clauses(arg)]
    return [term]


def _inclusions(terms: Sequence[Term]) -> Iterator[Term]:
    """Yield `A <= X` for each set A that the proof builds.

    A statement about all subsets of the domain X can then be applied to A.
    """
    written = (t for term in terms if kernel.X.name not in term.free for t in _built_sets(term))
    return (normal(operation("<=", A, kernel.X)) for A in {key_of(t): t for t in written}.values())


@remembered
def _built_sets(term: Term) -> list[Term]:
    subterms = open_subterms(term)
    return [
        t for t in subterms if t.sort == kernel.X.sort and not isinstance(t, Var | Const | Call)
    ]


def _matters(term: Term) -> bool:
    """Whether the term needs lemmas. One that only says that the domain is 1..n does not."""
    return term.free != {kernel.X.name}


def _is_wanted(tags: frozenset[str], generation: int, limits: InstantiationLimits) -> bool:
    return not (generation and "written" in tags) and (limits.thorough or "thorough" not in tags)


def _pairs(
    generation_of: dict[Occurrence, int], limits: InstantiationLimits, lemmas: Lemmas
) -> Iterator[Fact]:
    candidates: dict[Lemma, tuple[Trigger, list[Occurrence]]] = {}
    for place in sorted(
        (place for place in generation_of if not place.binders), key=generation_of.__getitem__
    ):
        for each in _matches(place, lemmas):
            is_pair = len(patterns := each.trigger.patterns) == 2 and patterns[1].free
            if is_pair and _is_wanted(each.trigger.tags, generation_of[place], limits):
                candidates.setdefault(each.lemma, (each.trigger, []))[1].append(place)
    for lemma, (trigger, places) in candidates.items():
        pairs = combinations if "unordered" in trigger.tags else permutations
        for first, second in pairs(places[:_MOST_PAIRED], 2):
            if first.term.free or second.term.free:
                yield from (each.fact for each in _pair(lemma, trigger, first, second))
