"""The rules of inference. Only the functions of this file can make a Fact or a Theorem.

A fact says: for all values of its variables, if its hypotheses are true then so is its claim.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import InitVar, dataclass
from fractions import Fraction
from functools import cache

from shatterproof.core.terms import (
    SHARED_DOMAIN,
    App,
    Call,
    Fold,
    Lambda,
    Term,
    Var,
    conjuncts,
    constant,
)
from shatterproof.language.statements import Clause
from shatterproof.operators.build import operation
from shatterproof.proofs.trusted.calculus import derivative
from shatterproof.proofs.trusted.definedness import natural, obligations
from shatterproof.proofs.trusted.generic import erased, fit
from shatterproof.proofs.trusted.normal import (
    FALSE,
    UnsupportedTerm,
    at,
    conjunction,
    is_recursive,
    member,
    normal,
    quantified,
    unfolded,
    value,
)
from shatterproof.proofs.trusted.schemas import instance
from shatterproof.proofs.trusted.translation import contradictory, sort_name, translate
from shatterproof.smt.solver import Method
from shatterproof.sorts import NAT, POINT, RANGES, REAL, Sort, Variable, of
from shatterproof.sorts.maps import Maps
from shatterproof.values import numbers
from shatterproof.values.errors import ShatterproofError

X = Var(of("Set"), SHARED_DOMAIN)  # the points 1..n that a clause's variables share

_NUMBERED = (
    "len(X) >= 1",
    "all(1 <= x <= len(X) for x in X)",
    "all(x in X for x in range(1, len(X) + 1))",
)
# The ranges that a function variable may take its argument from. `definedness` knows just these.
_ARGUMENTS = tuple(
    RANGES[name]
    for name in ("Point", "Nat", "Int", "Real", "Sample", "LabelledSample", "Subset", "Hypothesis")
)
_ON_THE_DOMAIN = {POINT: "v in X", of("Set"): "v <= X", of("Dist"): "domain(v) == X"}
_SEAL = object()


class RuleError(ShatterproofError):
    """A rule of inference was applied where its conditions do not hold."""


@dataclass(frozen=True)
class Hypothesis:
    identity: Hashable
    free: frozenset[str]


@dataclass(frozen=True, eq=False)
class _Sealed:
    seal: InitVar[object]

    def __post_init__(self, seal: object) -> None:
        if seal is not _SEAL:
            raise RuleError("only the kernel's rules make facts and theorems")


@dataclass(frozen=True, eq=False)
class Fact(_Sealed):
    claim: Term
    hypotheses: frozenset[Hypothesis]
    axioms: frozenset[str]  # the axioms that it depends on
    gaps: frozenset[int]  # the lines that it depends on that were admitted without proof


@dataclass(frozen=True, eq=False)
class Theorem(_Sealed):
    """Wherever the clause's premises are true, its conclusion is defined and true."""

    clause: Clause
    axioms: frozenset[str]
    gaps: frozenset[int]


def _derived(
    claim: Term,
    *parents: Fact,
    adds: Iterable[Hypothesis] = (),
    drops: Iterable[Hypothesis] = (),
    axioms: Iterable[str] = (),
    gaps: Iterable[int] = (),
) -> Fact:
    if translate(claim).sort != "Bool":
        raise RuleError("a fact is a condition")
    return Fact(
        _SEAL,
        claim,
        frozenset(adds).union(*(p.hypotheses for p in parents)).difference(drops),
        frozenset(axioms).union(*(p.axioms for p in parents)),
        frozenset(gaps).union(*(p.gaps for p in parents)),
    )


def _hypothesis(p: Term) -> Hypothesis:
    return Hypothesis(translate(normal(p)).text, p.free)


def same(a: Term, b: Term) -> bool:
    return translate(normal(a)) == translate(normal(b))


# Logic.


def assume(p: Term) -> Fact:
    """p, under the hypothesis p."""
    return _derived(normal(p), adds=[_hypothesis(normal(p))])


def admit(p: Term, line: int) -> Fact:
    """p, without proof. Every fact that is derived from it records the line as a gap."""
    return _derived(normal(p), gaps=[line])


def follows(p: Term, facts: Sequence[Fact], method: Method) -> Fact | None:
    """p, if z3 derives it from the facts by logic and arithmetic."""
    p = normal(p)
    if contradictory([*(fact.claim for fact in facts), operation("not", p)], method):
        return _derived(p, *facts)
    return None


def conjoin(facts: Sequence[Fact]) -> Fact:
    """The conjunction of the claims."""
    return _derived(conjunction([fact.claim for fact in facts]), *facts)


def discharge(p: Term, fact: Fact) -> Fact:
    """From q under the hypothesis p: implies(p, q)."""
    p = normal(p)
    return _derived(operation("implies", p, fact.claim), fact, drops=[_hypothesis(p)])


def cut(premise: Fact, fact: Fact) -> Fact:
    """From p, and q under the hypothesis p: q."""
    return _derived(
        fact.claim, _derived(fact.claim, fact, drops=[_hypothesis(premise.claim)]), premise
    )


def replaced(p: Term, x: Var, t: Term) -> Fact:
    """Derive that x == t implies that p is equivalent to p with t put for x."""
    if not _uses_only(x, p):
        raise RuleError(f"{x.name} is used with two sorts")
    both = operation("==", p, normal(p, {x.name: t}))
    return _derived(normal(operation("implies", operation("==", x, t), both)))


def specialise(fact: Fact, t: Term, applies: Callable[[Term], bool]) -> Iterator[Fact]:
    """For each `all(p(x) for x in W)` that the fact states, derive that t in W implies p(t).

    An instance is made only if `applies` accepts its condition "t in W".
    """

    def inside(claim: Term, guards: list[Term]) -> Iterator[Fact]:
        match claim:
            case App(op="and"):
                yield from (each for part in claim.args for each in inside(part, guards))
            case App(op="implies", args=(guard, rest)):
                yield from inside(rest, [*guards, guard])
            case App(op="not", args=(Fold(kind="any", binders=(b,)) as some,)):
                none = quantified("all", b.variables[0], b.source, operation("not", some.body))
                yield from inside(none, guards)
            case Fold(kind="all", binders=(b,)) if erased(b.variables[0].sort) == erased(t.sort):
                if applies(guard := normal(member(t, b.source))):
                    body = at(Lambda.of(claim.body, *b.variables), t)
                    yield _derived(operation("implies", conjunction([*guards, guard]), body), fact)

    return inside(fact.claim, [])


def generalise(x: Var, source: Term, fact: Fact) -> Fact:
    """From q under the hypothesis that x is in the source: all(q for x in source)."""
    source = normal(source)
    general = quantified("all", x, source, fact.claim)
    return _arbitrary(x, source, _derived(general, fact, drops=[_hypothesis(member(x, source))]))


def choose(x: Var, exists: Fact, fact: Fact) -> Fact:
    """From any(p for y in source), and q under the hypothesis that x is such a y: q."""
    source, chosen = witness(x, exists.claim)
    if x.name in exists.claim.free:
        raise RuleError(f"{x.name} is not a new name")
    freed = _arbitrary(x, source, _derived(fact.claim, fact, drops=[_hypothesis(chosen)]))
    return _derived(fact.claim, freed, exists)


def witness(x: Var, claim: Term) -> tuple[Term, Term]:
    """For `any(p(y) for y in W)`, return W and the condition that x is in W and meets p."""
    if not (isinstance(claim, Fold) and claim.kind == "any"):
        raise RuleError("`take` needs a claim of the form any(... for x in A)")
    (b,) = claim.binders
    return b.source, normal(
        operation("and", member(x, b.source), normal(claim.body, {b.names[0]: x}))
    )


def _arbitrary(x: Var, source: Term, fact: Fact) -> Fact:
    if source.sort.member != x.sort or x.sort.is_map:
        raise RuleError(f"{x.name} is not of the sort of the members")
    if x.name in source.free | fact.claim.free or any(x.name in h.free for h in fact.hypotheses):
        raise RuleError(f"{x.name} is not arbitrary: something else is known or said about it")
    if isinstance(fact.claim, Fold) and not _uses_only(x, fact.claim.body):
        raise RuleError(f"{x.name} is used with two sorts")
    return fact


def _uses_only(x: Var, term: Term) -> bool:
    if x.name not in term.free:
        return True
    if isinstance(term, Var):
        return term == x
    return all(_uses_only(x, child) for child in term.children)


# What terms mean.


def not_negative(call: Call) -> Fact:
    """A call whose result is a Nat is at least 0."""
    if not (isinstance(term := normal(call), Call) and term.sort == NAT):
        raise RuleError("this is not a call whose result is a Nat")
    return _derived(natural(NAT, term))


def on_the_domain(term: Term) -> Fact:
    """For a function variable f, such as a learner, derive that f(x) is on the claim's domain."""
    match normal(term):
        case App(op="apply", args=(Var(sort=sort), _)) as v if _stays_on_the_domain(sort):
            return _derived(instance(_ON_THE_DOMAIN[sort.parts[1]], {"v": v, "X": X}))
    raise RuleError("this is not a value of such a variable")


def _stays_on_the_domain(sort: Sort) -> bool:
    return sort.is_map and sort.parts[1] in _ON_THE_DOMAIN


def unfold(call: Call) -> Fact:
    """A call equals its body, unless a negative number is given where a Nat is declared."""
    if is_recursive(call.definition):
        raise UnsupportedTerm(f"{call.definition.name} is recursive, and cannot be unfolded")
    pairs = zip(call.definition.parameters, call.args, strict=True)
    guards = [natural(p.sort, arg) for p, arg in pairs]
    equation = operation("==", call, unfolded(call))
    return _derived(normal(operation("implies", conjunction(guards), equation)))


def compute(term: Term) -> Fact:
    """The value of a term without variables; for an irrational one, certified bounds."""
    term = normal(term)
    found = value(term)
    if isinstance(found, int | Fraction):
        return _derived(operation("==", term, constant(found)))
    if isinstance(found, numbers.Irrational):
        low, high = numbers.enclosure(found)
        grain = Fraction(1, 10**9)  # z3 is much quicker with short numbers
        outward = (low // grain * grain, -(-high // grain) * grain)
        a, b = (constant(numbers.exact(end)) for end in outward)
        return _derived(instance("a <= t <= b", {"a": a, "t": term, "b": b}))
    if found == frozenset():
        return _derived(instance("all(t for x in A)", {"t": FALSE, "A": term}))
    raise UnsupportedTerm("this term has no value that a proof can use")


# Calculus.


def between(x: Var, a: Term, b: Term) -> Term:
    return instance("a <= x <= b", {"a": a, "x": x, "b": b})


def derivative_is_nonnegative(f: Lambda) -> Term:
    """Return the condition that f has a derivative at its variable, and that it is at least 0."""
    conditions: list[Term] = []
    slope = derivative(normal(f.body), f.variables[0], conditions)
    return conjunction([*dict.fromkeys(conditions), instance("0 <= s", {"s": slope})])


def monotone(f: Lambda, a: Term, b: Term, fact: Fact) -> Fact:
    """From `derivative_is_nonnegative(f)` at every real in [a, b], derive f(a) <= f(b)."""
    (x,) = f.variables
    freed = _derived(fact.claim, fact, drops=[_hypothesis(between(x, a, b))])
    if x.sort != REAL or x.name in a.free.union(b.free, *(h.free for h in freed.hypotheses)):
        raise RuleError(f"{x.name} is not an arbitrary real between the two ends")
    if not (
        same(fact.claim, derivative_is_nonnegative(f)) and a.sort.is_number and b.sort.is_number
    ):
        raise RuleError("this fact does not show that the function rises")
    letters = {"a": a, "b": b, "u": at(f, a), "v": at(f, b)}
    return _derived(instance("implies(a <= b, u <= v)", letters), freed)


# Clauses.


@cache
def in_range(variable: Variable) -> Term:
    """Return the condition that the variable lies in its range."""
    is_map = isinstance(variable.range, Maps) and variable.range.argument in _ARGUMENTS
    condition = "True" if is_map else variable.range.condition("v")
    if condition is None:
        raise UnsupportedTerm(f"proofs cannot use a variable of sort {variable.range}")
    return instance(condition, {"v": Var(variable.sort, variable.name), "X": X})


def hypotheses(clause: Clause) -> list[Term]:
    """What a proof of the clause may assume: its domain, its variables' ranges, its premises."""
    if clause.fixed_domain is not None and clause.has_points:
        raise UnsupportedTerm(
            "proofs are about the points 1..n, not about the domain of a constant"
        )
    if not {X.name, *(v.name for v in clause.variables)}.issuperset(clause.conclusion.free):
        raise UnsupportedTerm("the goal has a variable that is not declared")
    domain = [instance(fact, {"X": X}) for fact in _NUMBERED if clause.has_points]
    ranges = [part for v in clause.variables for part in conjuncts(in_range(v))]
    return [*domain, *ranges, *map(normal, clause.premises)]


def _instance(clause: Clause, values: Mapping[str, Term], *also: Term) -> Term:
    if any(_stays_on_the_domain(v.sort) for v in clause.variables):
        raise RuleError("a statement about every learner cannot be cited")
    if not fit(clause.variables, values):
        raise RuleError(f"the values are not of the sorts {clause.declarations}")
    chosen = {v.name: values[v.name] for v in clause.variables}
    premises = [*(normal(p, chosen) for p in hypotheses(clause)), *also]
    return operation("implies", conjunction(premises), normal(normal(clause.conclusion), chosen))


def cite(theorem: Theorem, values: Mapping[str, Term]) -> Fact:
    """A theorem at some values of its variables."""
    return _derived(_instance(theorem.clause, values), axioms=theorem.axioms, gaps=theorem.gaps)


def _induction(clause: Clause, measure: Term) -> Hypothesis:
    """Return the hypothesis that the clause holds wherever the measure is a smaller natural."""
    names = frozenset(v.name for v in clause.variables) | {X.name}
    if sort_name(measure.sort) != "Int" or not measure.free <= names:
        raise RuleError(
            "induction is on a whole number that depends only on the declared variables"
        )
    return Hypothesis((clause, translate(normal(measure)).text), names)


def induction_hypothesis(clause: Clause, measure: Term, values: Mapping[str, Term]) -> Fact:
    """The induction hypothesis, at some values of the variables."""
    chosen = {v.name: values[v.name] for v in clause.variables}
    descent = instance("0 <= a < b", {"a": normal(measure, chosen), "b": normal(measure)})
    return _derived(_instance(clause, values, descent), adds=[_induction(clause, measure)])


def to_show(clause: Clause) -> Term:
    """Return what a proof must show: that the conclusion is defined, and that it is true."""
    conclusion = normal(clause.conclusion)
    return conjunction([*(each.claim for each in obligations(conclusion)), conclusion])


def conclude(clause: Clause, fact: Fact, measure: Term | None = None) -> Theorem:
    """The clause, from a fact that shows it under no hypotheses but the clause's own."""
    allowed = set(map(_hypothesis, hypotheses(clause)))
    if measure is not None:
        allowed.add(_induction(clause, measure))
    if not (fact.hypotheses <= allowed and same(fact.claim, to_show(clause))):
        raise RuleError("this fact does not show the clause")
    return Theorem(_SEAL, clause, fact.axioms, fact.gaps)


def recorded(clause: Clause, axioms: Iterable[str]) -> Theorem:
    """Accept an axiom, or a lemma that is listed in checked.json, without proof.

    `shatterproof library --check` proves those lemmas again.
    """
    return Theorem(_SEAL, clause, frozenset(axioms), frozenset())
