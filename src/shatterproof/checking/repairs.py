"""Repairs for a refuted claim: nearby claims that survive a short search, and are not proved."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, islice

from shatterproof.checking import edits
from shatterproof.checking.results import ClauseResult
from shatterproof.checking.verdicts import clause_result
from shatterproof.core.terms import App, Call, Fold, Term, Var, constant, walk
from shatterproof.engines import Budget, Case, search
from shatterproof.engines.budget import EFFORTS
from shatterproof.engines.evidence import HOLDING
from shatterproof.engines.trials import ClauseEvaluator, Status, inequality
from shatterproof.language.statements import Clause
from shatterproof.operators.build import operation
from shatterproof.sorts import REALS
from shatterproof.values.work import announce

_MOST_REPAIRS = 2
_MOST_SEARCHES = 16
_MOST_PREMISES = 16
_TRIAL_STEPS = 2_000_000


def repairs(clause: Clause, witness: Case, budget: Budget) -> list[ClauseResult]:
    """For each kind of change, the first candidate that survives. Smaller changes come first."""
    # A candidate gets a short search of small cases, and as long a search of large ones as the
    # claim had.
    effort = replace(EFFORTS["quick"], scaling=budget.effort.scaling)
    budget = replace(budget, effort=effort, engines=("enumeration", "scaling", "corpus", "z3"))
    # Each known counterexample is kept with the conclusion that it breaks. Trying these first
    # rules out most candidates without a search.
    known = [(witness, clause.conclusion)]
    allowed = iter(range(_MOST_SEARCHES))

    def survivors(candidates: Iterator[Clause], most_at_scale: int) -> Iterator[ClauseResult]:
        """Stop once `most_at_scale` candidates have failed in large cases, which is slow."""
        for candidate in candidates:
            evaluator = ClauseEvaluator(candidate, certified=True)
            if not all(_survives(evaluator, *counterexample) for counterexample in known):
                continue
            if next(allowed, None) is None:
                return
            announce(f"trying the repair {candidate.text()}")
            result = clause_result(candidate, search(candidate, budget, smallest=False))
            if case := result.witness or (result.undefined and result.undefined[0]):
                known.append((case, candidate.conclusion))
            elif result.verdict in HOLDING and result.nontrivial and not result.shrinking:
                yield result
            if result.shrinking or (result.witness and result.decisive.engine == "scaling"):
                most_at_scale -= 1
                if most_at_scale == 0:
                    return

    # If a looser bound fails in a large case, its rate is wrong. A still looser one would fail too,
    # in a case too large to find, so it is not tried.
    kinds = ((_reworded(clause), 2), (_restricted(clause), 2), (_loosened(clause), 1))
    found = (repair for kind in kinds for repair in islice(survivors(*kind), 1))
    if nearest := list(islice(found, _MOST_REPAIRS)):
        return nearest
    # The inequality may point the wrong way. This changes the claim most, so it is tried last.
    allowed = iter(range(2))
    return list(islice(survivors(_reversed(clause), 1), 1))


def _survives(evaluator: ClauseEvaluator, case: Case, broken: Term) -> bool:
    """Whether the evaluator's clause holds at a case where the conclusion `broken` does not."""
    if evaluator.clause.conclusion == broken:  # only a false premise can save it
        evaluator = ClauseEvaluator(
            replace(evaluator.clause, conclusion=constant(False)), certified=True
        )
    return evaluator.trial(case, _TRIAL_STEPS).status in (Status.HOLDS, Status.UNMET)


def _reworded(clause: Clause) -> Iterator[Clause]:
    conclusion = clause.conclusion
    if isinstance(conclusion, App) and conclusion.op in ("<", ">"):
        yield replace(clause, conclusion=operation(conclusion.op + "=", *conclusion.args))
    if isinstance(conclusion, App) and conclusion.op == "==" and conclusion.args[0].sort.is_number:
        for op in ("<=", ">="):
            yield replace(clause, conclusion=operation(op, *conclusion.args))
    for edit in (edits.without_abs, edits.with_abs):
        for edited, _, _ in edits.everywhere(edit, conclusion):
            yield replace(clause, conclusion=edited)


def _reversed(clause: Clause) -> Iterator[Clause]:
    """The inequality in the other direction: strict first, if the original is strict."""
    conclusion = clause.conclusion
    if isinstance(conclusion, App) and inequality(conclusion):
        mirrored = conclusion.operator.mirrored
        for op in dict.fromkeys([mirrored, f"{mirrored[0]}="]):
            yield replace(clause, conclusion=operation(op, *conclusion.args))


def _restricted(clause: Clause) -> Iterator[Clause]:
    """Add one or two premises about the numbers that the claim mentions."""
    declared = {v.name for v in clause.variables}
    sides = inequality(clause.conclusion) or ()
    bound = {
        x
        for t in walk(clause.conclusion)
        if isinstance(t, Fold)
        for b in t.binders
        for x in b.names
    }
    naturals: list[Term] = [Var(v.sort, v.name) for v in clause.variables if v.is_natural]
    counts = [
        term
        for term in dict.fromkeys(walk(clause.conclusion))
        if isinstance(term, Call) and term.sort.kind == "Nat" and term not in sides
        if term.free and term.free <= declared - bound
    ]
    premises = [
        *(operation(">=", m, constant(least)) for least in (1, 2) for m in naturals),
        *(
            operation(op, m, n)
            for m in naturals
            for n in counts + naturals
            if m != n
            for op in (">=", "<=")
        ),
        *(operation(">=", count, constant(least)) for least in (1, 2) for count in counts),
        *(
            operation(">=", Var(v.sort, v.name), constant(0))
            for v in clause.variables
            if v.range == REALS
        ),
    ]
    premises = premises[:_MOST_PREMISES]
    added = (extra for k in (1, 2) for extra in combinations(premises, k))
    return (replace(clause, premises=(*clause.premises, *extra)) for extra in added)


def _loosened(clause: Clause) -> Iterator[Clause]:
    conclusion = clause.conclusion
    if not (isinstance(conclusion, App) and inequality(conclusion)):
        return
    left, right = conclusion.args
    up = conclusion.op[0] == "<"
    whole = all(side.sort.is_whole for side in conclusion.args)
    shifts = [edits.shifted(right, by if up else -by) for by in (1, 2) if whole]
    scales = [
        operation("*", constant(k), right) if up else operation("/", right, constant(k))
        for k in (2, 3, 4)
    ]
    for looser in shifts[:1] + scales[:1] + shifts[1:] + scales[1:]:
        yield replace(clause, conclusion=operation(conclusion.op, left, looser))
