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
_SHARE = 5  # of the effort, for a mutant: only refutations are shown, and most come at once


@dataclass(frozen=True)
class Explanation:
    """What was found out. Like a result, it is plain data."""

    result: Result
    mutants: tuple[Mutant, ...]  # the refuted ones
    variants: tuple[Result, ...]  # of the statements that this one repairs

    @property
    def assumptions(self) -> list[Assumption]:
        return list(dict.fromkeys(a for r in (self.result, *self.variants) for a in r.assumptions))


def explain(statement: Statement, budget: Budget, known: Library) -> Explanation:
    result = verdicts.check(statement, budget, known)
    effort = replace(budget.effort, enumeration=budget.effort.enumeration // _SHARE)
    brief = replace(budget, effort=effort, engines=("enumeration",))
    mutants = []
    for clause, found in zip(statement.clauses, result.clauses, strict=True):
        if clause.expected == HOLDS and found.verdict in HOLDING:
            tried = islice(clause_mutants(clause, brief), _MOST_TRIED)
            mutants += list(islice((m for m in tried if m.result.witness), _MOST_MUTANTS))
    variants = (verdicts.check(s, budget, known) for s in errata_repaired_by(statement, known))
    return Explanation(result, tuple(mutants), tuple(variants))


def errata_repaired_by(statement: Statement, known: Library) -> list[Statement]:
    """An id is looked up among a statement's own kind: the shipped ones, or the user's."""
    shipped = collection()
    kin = shipped if statement in shipped else [s for s in known.values() if s not in shipped]
    return [s for s in kin if s.repaired_by == statement.id]
