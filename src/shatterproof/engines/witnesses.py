"""Replay a case exactly, and record the value of each side and each named quantity."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from shatterproof.core.render import render
from shatterproof.core.terms import COMPARISONS, SHARED_DOMAIN, App, Call, Fold, Term, conjuncts
from shatterproof.engines.evidence import Case, Contradiction, Side, Witness
from shatterproof.engines.trials import ClauseEvaluator, Status
from shatterproof.language.statements import Clause
from shatterproof.values.errors import OutOfReach, Undecided, Undefined
from shatterproof.values.work import metered

_PLAIN_STEPS = 400_000
_EXACT_STEPS = 500_000
_MOST_QUANTITIES = 8


def replay(clause: Clause, case: Case) -> Witness | None:
    """The case as a counterexample, if it is one.

    It is evaluated afresh with the fast paths, and with the plain definitions too wherever those
    are within reach.
    """
    fast = ClauseEvaluator(clause).trial(case).status
    plain = ClauseEvaluator(clause, fast=False).trial(case, _PLAIN_STEPS).status
    if {fast, plain}.isdisjoint(
        {Status.OUT_OF_REACH, Status.UNDECIDED, Status.OPEN}
    ) and fast is not plain:
        raise Contradiction(
            f"a fast path disagrees with its definition on {clause.text()} at {case}"
        )
    return describe(clause, case) if Status.FAILS in (fast, plain) else None


def replay_large(clause: Clause, case: Case) -> Witness | None:
    """As `replay`, but with certified bounds if exact arithmetic would be slow."""
    is_slow = ClauseEvaluator(clause).trial(case, _EXACT_STEPS).status is Status.OUT_OF_REACH
    if is_slow and ClauseEvaluator(clause, certified=True).trial(case).status is Status.FAILS:
        return replace(describe(clause, case, certified=True), certified=True)
    return replay(clause, case)


def describe(clause: Clause, case: Case, *, certified: bool = False) -> Witness:
    """A case with its values worked out."""
    interpreter, names = ClauseEvaluator(clause, certified=certified).interpreter, clause.names

    def side(term: Term) -> Iterator[Side]:
        with suppress(Undefined, Undecided, OutOfReach), metered():
            value = interpreter.evaluate(term, dict(case.values), case.domain)
            yield Side(render(term), value, names.get(term, ""))

    parts = conjuncts(clause.conclusion)
    shown = next((part for part in parts for s in side(part) if not s.value), parts[0])
    compared = shown.args if isinstance(shown, App) and shown.op in COMPARISONS else ()
    sides = tuple(s for term in compared for s in side(term))
    inner = [term for whole in clause.terms[::-1] for term in _quantities(whole)]
    wanted = [term for term in dict.fromkeys([*names, *inner]) if term not in compared]
    quantities = tuple(s for term in wanted[:_MOST_QUANTITIES] for s in side(term))
    relation = shown.op if isinstance(shown, App) and len(sides) == 2 else ""
    return Witness(case.values, case.domain, relation, sides if relation else (), quantities)


def _quantities(term: Term) -> Iterator[Term]:
    """Yield the calls and folds whose values are worth showing: numbers, truths and classes."""
    shown = term.sort.is_number or term.sort.kind in ("Bool", "Class")
    if isinstance(term, Call):
        arithmetic = term.definition.body is None and all(a.sort.is_number for a in term.args)
        shown = shown and not arithmetic and not term.definition.implicit
    if shown and isinstance(term, Call | Fold) and term.free - {SHARED_DOMAIN}:
        yield term
    if not isinstance(term, Fold):
        for child in term.children:
            yield from _quantities(child)
