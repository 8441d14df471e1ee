"""Make a counterexample as small as single changes can, whichever engine found it."""

from collections.abc import Iterator

from shatterproof.engines.evidence import Case
from shatterproof.engines.trials import ClauseEvaluator, Status
from shatterproof.sorts import Variable
from shatterproof.values.domain import numbered
from shatterproof.values.spelling import Listing
from shatterproof.values.work import metered


def shrink(evaluator: ClauseEvaluator, case: Case, steps: int) -> Case:
    """Take the first neighbour that still fails, again and again."""
    variables, fixed = evaluator.clause.variables, evaluator.clause.fixed_domain is not None
    with metered(steps) as meter:
        while True:
            for smaller in neighbours(case, variables, fixed=fixed):
                if meter.left < steps // 10:
                    return case
                valid = all(v.range.contains(smaller.values[v.name]) for v in variables)
                if valid and evaluator.trial(smaller, steps // 12).status is Status.FAILS:
                    case = smaller
                    break
            else:
                return case


def neighbours(case: Case, variables: tuple[Variable, ...], *, fixed: bool) -> Iterator[Case]:
    if case.domain is not None and len(case.domain) > 1 and not fixed:
        for x in case.domain.points[::-1]:
            values = {
                v.name: v.range.without(case.values[v.name], x, case.domain) for v in variables
            }
            if all(value is not None for value in values.values()):
                yield Case(values, numbered(len(case.domain) - 1))
    yield from _shortened_together(case)
    for v in sorted(variables, key=lambda v: not v.is_natural):
        for value in v.range.simpler(case.values[v.name]):
            yield Case({**case.values, v.name: value}, case.domain)


def _shortened_together(case: Case) -> Iterator[Case]:
    """Lists of one length are often two vectors, which a premise keeps equally long."""
    lists = {name: x for name, x in case.values.items() if isinstance(x, Listing)}
    lengths = {len(x) for x in lists.values()}
    for i in range(min(lengths)) if len(lists) > len(lengths) else ():
        shorter = {name: Listing(x[:i] + x[i + 1 :]) for name, x in lists.items()}
        yield Case({**case.values, **shorter}, case.domain)
