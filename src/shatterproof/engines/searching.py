"""Run the engines in turn, and turn what they hand back into replayed evidence."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from importlib import import_module

from shatterproof.engines.asymptotics import has_orders, with_constants
from shatterproof.engines.budget import EFFORTS, Budget
from shatterproof.engines.evidence import PROVED, UNKNOWN, Case, Evidence
from shatterproof.engines.existence import negation, of_negation
from shatterproof.engines.shrinking import shrink
from shatterproof.engines.tally import Finding
from shatterproof.engines.trials import ClauseEvaluator
from shatterproof.engines.witnesses import describe, replay, replay_large
from shatterproof.language.statements import Clause
from shatterproof.values.work import announce, citations

# Imported on first use: Hypothesis alone takes longer to load than most witnesses take to find.
_ENGINES = {
    "enumeration": ("enumeration", "enumerate_cases"),
    "hypothesis": ("sampling", "hypothesis"),
    "corpus": ("sampling", "corpus"),
    "scaling": ("scaling.search", "scale"),
    "z3": ("solving", "solve"),
}


def _engine(name: str) -> Callable[[Clause, Budget], Finding]:
    module, function = _ENGINES[name]
    return getattr(import_module(f"{__package__}.{module}"), function)  # type: ignore[no-any-return]


def search(clause: Clause, budget: Budget, *, smallest: bool = True) -> tuple[Evidence, ...]:
    """Return each engine's evidence, up to the first counterexample.

    With `smallest`, a little more is spent on making that counterexample small.
    """
    return tuple(searching(clause, budget, smallest=smallest))


def searching(clause: Clause, budget: Budget, *, smallest: bool = True) -> Iterator[Evidence]:
    if has_orders(clause):
        yield assuming(clause, lambda: _of_trends(clause, budget))
        return
    if negated := negation(clause):
        for evidence in searching(replace(negated, assumes=clause.assumes), budget):
            yield of_negation(evidence)
            if evidence.outcome == PROVED:
                break
        return
    for name in budget.engines if clause.variables else ("enumeration",):
        announce(f"{name} is starting")
        evidence = assuming(clause, partial(_run, name, clause, budget, smallest=smallest))
        yield evidence
        if evidence.witness:
            return


def assuming(clause: Clause, find: Callable[[], Evidence]) -> Evidence:
    """The evidence that `find` gives, with every result that it or the clause took on trust."""
    with citations() as cited:
        evidence = find()
    return replace(evidence, assumes=tuple(sorted(cited | clause.assumes)))


def _of_trends(clause: Clause, budget: Budget) -> Evidence:
    """No finite set of cases decides a claim with O(), but they show how its constant behaves."""
    from shatterproof.engines.scaling.constants import best_constant

    found = tuple(
        best_constant(explicit, name, budget, is_asymptotic=True)
        for explicit, name in with_constants(clause)
    )
    cases = sum(each.cases for each in found)
    scope = f"the constant was measured on {cases:,} cases, which cannot decide an asymptotic claim"
    return Evidence("scaling", UNKNOWN, scope, cases, cases, constants=found)


def _run(name: str, clause: Clause, budget: Budget, *, smallest: bool) -> Evidence:
    finding = _engine(name)(clause, budget)
    if finding.failure is None:
        if finding.tightest is None:
            return finding.evidence
        tightest = describe(clause, finding.tightest, certified=finding.is_large)
        return replace(finding.evidence, tightest=tightest)
    case = finding.failure
    if smallest and not finding.is_large:
        case = _smallest(clause, budget, case)
    if witness := (replay_large if finding.is_large else replay)(clause, case):
        return replace(finding.evidence, witness=witness, slack=None)
    return replace(finding.evidence, outcome=UNKNOWN, scope="a failing case did not survive replay")


def _smallest(clause: Clause, budget: Budget, case: Case) -> Case:
    """Shrink the case, then look again, briefly, on fewer points and then at smaller Nats."""
    evaluator, steps = ClauseEvaluator(clause, budget.ranges), budget.effort.sampling
    engines = [name for name in budget.engines if name in ("enumeration", "z3")]
    case, improved = shrink(evaluator, case, steps), True
    while improved:
        attempts = (
            _engine(name)(clause, tighter).failure
            for tighter in _tighter(clause, replace(budget, effort=EFFORTS["quick"]), case)
            for name in engines
        )
        smaller = next(filter(None, attempts), None)
        case, improved = (shrink(evaluator, smaller, steps), True) if smaller else (case, False)
    return case


def _tighter(clause: Clause, budget: Budget, case: Case) -> Iterator[Budget]:
    n, ranges = len(case.domain or ()), dict(budget.ranges)
    naturals = [v.name for v in clause.variables if v.is_natural]
    reached = {name: (ranges.get(name, (0, 0))[0], case.values[name]) for name in naturals}
    if n > 1 and clause.fixed_domain is None:
        if naturals:  # with the Nats held down, the steps go to finer grids
            yield replace(budget, points=n - 1, ranges=ranges | reached)
        yield replace(budget, points=n - 1)
    for name, (low, m) in reached.items():
        if m > max(low, 1):
            yield replace(budget, points=max(n, 1), ranges={**ranges, name: (low, m - 1)})
        ranges[name] = (low, m)
