"""Lazy functions, whose tables are filled in while a case is evaluated.

If a clause only ever applies a function, a search need not choose the values that are never asked
for. That leaves few enough learners, or statistics of a sample, to visit them all.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from shatterproof.core.terms import App
from shatterproof.engines.evidence import Case
from shatterproof.engines.symmetry import used_only_by
from shatterproof.language.statements import Clause
from shatterproof.sorts.maps import Maps
from shatterproof.values.domain import Domain
from shatterproof.values.maps import OpenMap


def only_applied(clause: Clause) -> dict[str, Maps]:
    def is_applied(term: App, i: int) -> bool:
        return term.op == "apply" and i == 0

    return {
        v.name: v.range
        for v in clause.variables
        if isinstance(v.range, Maps) and used_only_by(clause, v.name, is_applied)
    }


def finished(case: Case) -> Case:
    """Return the case with each lazy function completed to a total function."""
    values = {n: x.finished() if isinstance(x, OpenMap) else x for n, x in case.values.items()}
    return Case(values, case.domain)


def assignments(
    maps: Mapping[str, Maps], options: Mapping[str, Sequence[Any]], domain: Domain
) -> Iterator[tuple[dict[str, OpenMap], list[tuple[str, int]]]]:
    """Every way to answer the questions that a clause asks of these functions.

    Each set of functions must be judged before the next is taken, since its answers decide which
    questions come. The list then holds, for each question, the function and the option it took.
    """
    planned: list[tuple[str, int]] = []
    while True:
        taken: list[tuple[str, int]] = []

        def choose(name: str, taken: list[Any] = taken, planned: list[Any] = planned) -> Any:
            taken.append((name, planned[len(taken)][1] if len(taken) < len(planned) else 0))
            return options[name][taken[-1][1]]

        yield {name: m.opened(domain, partial(choose, name)) for name, m in maps.items()}, taken
        planned = list(taken)
        while planned and planned[-1][1] + 1 == len(options[planned[-1][0]]):
            planned.pop()
        if not planned:
            return
        name, option = planned.pop()
        planned.append((name, option + 1))
