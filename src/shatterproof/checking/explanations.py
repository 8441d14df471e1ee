"""Gather what `explain` shows about a statement: its result, and the nearby claims that fail."""

from dataclasses import dataclass, replace
from itertools import islice

from shatterproof.checking import verdicts
from shatterproof.checking.assumptions import Assumption
from shatterproof.checking.citable import Library
from shatterproof.checking.mutation import Mutant, clause_mutants
from shatterproof.checking.results import Result
from shatterproof.engines import Budget
from shatterproof.engines.evidence import HOLDING
from shatterproof.language.statements import HOLDS, Statement
from shatterproof.theorems import collection

_MOST_MUTANTS, _MOST_TRIED = 3, 8  # for each clause
# A mutant gets a fifth of the effort. Only refuted ones are shown, and most are refuted at once.
_EFFORT_DIVISOR = 5


@dataclass(frozen=True)
class Explanation:
    """The result for a statement and for the false claims near it."""

    result: Result
    mutants: tuple[Mutant, ...]  # the refuted ones
    variants: tuple[Result, ...]  # of the statements that this one repairs

    @property
    def assumptions(self) -> list[Assumption]:
        return list(dict.fromkeys(a for r in (self.result, *self.variants) for a in r.assumptions))


def explain(statement: Statement, budget: Budget, known: Library) -> Explanation:
    result = verdicts.check(statement, budget, known)
    effort = replace(budget.effort, enumeration=budget.effort.enumeration // _EFFORT_DIVISOR)
    brief = replace(budget, effort=effort, engines=("enumeration",))
    mutants = []
    for clause, found in zip(statement.clauses, result.clauses, strict=True):
        if clause.expected == HOLDS and found.verdict in HOLDING:
            tried = islice(clause_mutants(clause, brief), _MOST_TRIED)
            mutants += list(islice((m for m in tried if m.result.witness), _MOST_MUTANTS))
    variants = (verdicts.check(s, budget, known) for s in errata_repaired_by(statement, known))
    return Explanation(result, tuple(mutants), tuple(variants))


def errata_repaired_by(statement: Statement, known: Library) -> list[Statement]:
    """The errata that name this statement as their repair.

    A shipped statement repairs only shipped errata, and a user's statement only the user's.
    """
    shipped = collection()
    own = [s for s in known.values() if s not in shipped]
    return [s for s in (shipped if statement in shipped else own) if s.repaired_by == statement.id]
