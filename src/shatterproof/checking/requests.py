"""A claim with its options, as the command line and the workbench both ask for it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from shatterproof.checking import user_claims
from shatterproof.checking.bindings import Bindings
from shatterproof.checking.repairs import repairs
from shatterproof.checking.results import ClauseResult
from shatterproof.checking.verdicts import clause_result
from shatterproof.engines import Budget, Evidence, search
from shatterproof.engines.budget import ENGINES, Interval
from shatterproof.engines.evidence import BestConstant
from shatterproof.engines.scaling.constants import best_constant
from shatterproof.language.statements import Clause
from shatterproof.syntax.conventions import Conventions, Readings, under_each_reading
from shatterproof.syntax.reader import plain_name
from shatterproof.values.errors import InputError

_LARGEST_END = 10**9  # of a range of whole numbers


@dataclass(frozen=True)
class SearchedClaim:
    """The search under the claim's first reading. Any other reading has the same verdict."""

    clause: Clause
    budget: Budget
    result: ClauseResult
    other_readings: tuple[Clause, ...] = ()

    def repairs(self) -> list[ClauseResult] | None:
        """The nearby claims that survive, or None if there was no reason to look for any."""
        if self.result.witness and self.clause.variables:
            return repairs(self.clause, self.result.witness, self.budget)
        return None


@dataclass(frozen=True)
class ClaimRequest:
    text: str
    bindings: Bindings
    declarations: Sequence[str] = ()  # each is like "H: Class, m: Nat"
    given: Sequence[str] = ()
    ranges: Sequence[str] = ()  # each is like "m=1..500"
    effort: str = "quick"
    seed: int = 0
    engines: Sequence[str] = ()  # all of them, if none is named
    points: int | None = None

    def clause(self, conventions: Conventions, constant: str | None = None) -> Clause:
        """The claim under one reading. The name `constant` is declared as a real number."""
        declared = ", ".join(self.declarations) or None
        if constant:
            declared = user_claims.with_constant(declared, constant)
        statement = user_claims.claim(
            self.text, declared, self.given, self.bindings.meanings, conventions
        )
        return replace(statement.clauses[0], assumes=self.bindings.assumes)

    def budget(self, clause: Clause) -> Budget:
        return Budget.of(
            self.effort,
            seed=self.seed,
            engines=self.engines or ENGINES,
            points=self.points,
            ranges=dict(_interval(line, clause) for line in self.ranges),
        )

    def search(self, run: Callable[[Clause, Budget], Iterable[Evidence]] = search) -> SearchedClaim:
        """Search under each reading. If their verdicts differ, raise an error that names them."""

        def under(conventions: Conventions) -> SearchedClaim:
            clause = self.clause(conventions)
            budget = self.budget(clause)
            return SearchedClaim(clause, budget, clause_result(clause, run(clause, budget)))

        readings = under_each_reading(under)
        first = readings.agreed(lambda found: found.result.trend or found.result.verdict)
        others = tuple(found.clause for _, found in readings.results[1:])
        return replace(first, other_readings=others)

    def measure(self, name: str) -> Readings[tuple[Clause, BestConstant]]:
        """Find the best value of the constant `name` under each reading."""

        def under(conventions: Conventions) -> tuple[Clause, BestConstant]:
            clause = self.clause(conventions, name)
            budget = self.budget(clause)
            if name in budget.ranges:
                raise InputError(f"{name} is the constant to measure, so it takes no range")
            return clause, best_constant(clause, name, budget)

        return under_each_reading(under)


def _interval(line: str, clause: Clause) -> tuple[str, Interval]:
    """Read "m=1..500" as the variable's name and its two ends. "m=5" means "m=5..5"."""
    head, equals, text = map(str.strip, line.partition("="))
    if not (equals and (name := plain_name(head)).isidentifier()):
        raise InputError("a range takes a name and two ends, as in m=1..500")
    v = next((v for v in clause.variables if v.name == name and v.sort.is_number), None)
    if v is None:
        raise InputError(
            f"{name[:40]} is not a numeric variable of the claim, so it cannot have a range"
        )
    low, dots, high = text.partition("..")
    ends = [user_claims.evaluate(end, {}).value for end in (low, high if dots else low)]
    if v.sort.is_whole:
        fit = all(type(x) is int and v.range.contains(x) and abs(x) <= _LARGEST_END for x in ends)
    else:
        fit = all(type(x) in (int, Fraction) for x in ends)
    if not fit:
        raise InputError(f"the range of {name} needs two {v.range} ends, as in m=1..500")
    return name, (ends[0], ends[1])
