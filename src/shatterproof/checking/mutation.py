"""Mutants are statements near a theorem. Refuting one shows that its check can fail."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, partial

from shatterproof.checking import edits
from shatterproof.checking.results import ClauseResult
from shatterproof.checking.verdicts import clause_result
from shatterproof.checking.weakening import follows
from shatterproof.core.render import render
from shatterproof.core.terms import App, Const, Fold, Term, Var, constant, parts
from shatterproof.engines import Budget, search
from shatterproof.engines.budget import EFFORTS
from shatterproof.engines.evidence import HOLDING, REFUTED, Case, Witness
from shatterproof.engines.trials import inequality, is_probability
from shatterproof.engines.witnesses import replay_large
from shatterproof.language.statements import HOLDS, Clause, Statement
from shatterproof.operators.build import operation
from shatterproof.values.errors import InputError, ShatterproofError
from shatterproof.values.work import announce

FACTORS = (*map(Fraction, ("1.01", "1.1", "1.5")), *map(Fraction, (2, 3, 5, 10, 20, 50, 200, 1000)))
_EDITS = (
    edits.strictness,
    edits.without_abs,
    edits.off_by_one,
    edits.swap_similar_quantity,
    edits.opposite,
)


@dataclass(frozen=True)
class Mutant:
    clause: str  # the name of the clause that it came from
    change: str
    result: ClauseResult
    scaled: bool = False  # it is the claim with a tighter constant factor
    refutes_original: bool = False  # its counterexample is one to the unchanged clause too

    @property
    def standing(self) -> str:
        """The verdict if the mutant did not survive, and otherwise a guess at why it did."""
        if self.result.verdict not in HOLDING:
            return self.result.verdict
        return "slack" if self.scaled else "possibly true"


def mutants(statement: Statement, budget: Budget) -> list[Mutant]:
    budget = replace(budget, strategies=statement.strategies)
    if budget.effort is EFFORTS["quick"]:
        # There are many mutants, and `corpus` draws the same kinds of case faster than Hypothesis.
        drawing = "hypothesis" if statement.strategies else "corpus"
        engines = (drawing if x == "hypothesis" else x for x in budget.engines if x != "scaling")
        budget = replace(budget, engines=tuple(engines))
    holding = (clause for clause in statement.clauses if clause.expected == HOLDS)
    return [mutant for clause in holding for mutant in clause_mutants(clause, budget)]


def without_refuted_mutant(statement: Statement, tried: Sequence[Mutant]) -> list[str]:
    """Name each clause that is expected to hold and none of whose mutants was refuted."""
    refuted = {mutant.clause for mutant in tried if mutant.result.witness}
    return [
        f"{statement.id} {clause.name}".strip()
        for clause in statement.clauses
        if clause.expected == HOLDS and clause.name not in refuted
    ]


def clause_mutants(
    clause: Clause, budget: Budget, factors: Sequence[Fraction] = FACTORS
) -> Iterator[Mutant]:
    """Search the mutants one at a time, so that a caller may stop early."""

    def tried(change: str, mutant: Clause, *, scaled: bool = False) -> Mutant | None:
        announce(f"trying {change}")
        mutant = _nontrivial(mutant)
        try:
            evidence = search(mutant, budget, smallest=False)
        except InputError:  # the change has mixed two domains
            return None
        result = clause_result(mutant, evidence)
        return Mutant(clause.name, change, result, scaled, _fails_too(clause, result.witness))

    for scale in _scalings(clause):
        at = cache(lambda factor, scale=scale: tried(*scale(factor), scaled=True))
        first = bisect_left(factors, True, key=partial(_is_refuted, at))
        # Report the smallest factor that is refuted, and the largest that survives.
        yield from filter(None, map(at, factors[max(first - 1, 0) : first + 1][::-1]))
    seen = {_nontrivial(clause).terms}
    for change, mutant in _neighbours(clause):
        searched = _nontrivial(mutant)
        if searched.terms not in seen and not follows(searched, clause):
            seen.add(searched.terms)
            yield from filter(None, [tried(change, mutant)])


def _fails_too(original: Clause, witness: Witness | None) -> bool:
    """Whether a mutant's counterexample also refutes the clause that it was made from."""
    if not witness or any(v.name not in witness.values for v in original.variables):
        return False
    with suppress(ShatterproofError):
        return replay_large(original, Case(witness.values, witness.domain)) is not None
    return False


def _is_refuted(at: Callable[[Fraction], Mutant | None], factor: Fraction) -> bool:
    mutant = at(factor)
    return mutant is not None and mutant.result.verdict == REFUTED


def _edited(clause: Clause, i: int, *terms: Term) -> Clause:
    """Replace term i of the clause by `terms`. The premises come before the conclusion."""
    *premises, conclusion = (*clause.terms[:i], *terms, *clause.terms[i + 1 :])
    return Clause.of(clause.variables, premises, conclusion, quantities=dict(clause.quantities))


def _nontrivial(clause: Clause) -> Clause:
    """Add premises that exclude trivial counterexamples.

    These are the cases with m = 0, and those in which a probability is bounded by 1 or more.
    """
    zero, one = constant(0), constant(1)
    naturals = [Var(v.sort, v.name) for v in clause.variables if v.is_natural]
    before, after = [operation(">=", m, one) for m in naturals], []
    if sides := inequality(clause.conclusion):
        match [is_probability(side) for side in sides]:
            case [True, False]:
                after = [operation("<", sides[1], one)]
            case [False, True]:
                after = [operation(">", sides[0], zero)]
    return replace(clause, premises=tuple(dict.fromkeys([*before, *clause.premises, *after])))


def _scalings(clause: Clause) -> Iterator[Callable[[Fraction], tuple[str, Clause]]]:
    """Ways to strengthen the clause by a factor, in an exponent, threshold, premise or bound."""
    last = len(clause.premises)

    def scale(i: int, term: App, side: int, op: str, factor: Fraction) -> tuple[str, Clause]:
        old, by = term.args[side], edits.number(factor)
        new = operation("/", old, by) if op == "/" else operation("*", by, old)
        args = (new, term.args[1]) if side == 0 else (term.args[0], new)
        change = f"{_brief(old, clause)} {'divided' if op == '/' else 'multiplied'} by {by.name}"
        return change, _edited(clause, i, operation(term.op, *args))

    def places(edit: edits.ScaledEdit, factor: Fraction) -> Iterator[tuple[Term, Term, Term]]:
        return edits.everywhere(partial(edit, factor), clause.conclusion)

    def scale_part(part: str, edit: edits.ScaledEdit, factor: Fraction) -> tuple[str, Clause]:
        edited, old, _ = next(places(edit, factor))
        change = f"{part} {_brief(old, clause)} multiplied by {edits.number(factor).name}"
        return change, _edited(clause, last, edited)

    if any(places(edits.threshold_scaled, FACTORS[0])):
        yield partial(scale_part, "the threshold in", edits.threshold_scaled)
    if inequality(clause.conclusion) and any(places(edits.exponent_scaled, FACTORS[0])):
        yield partial(scale_part, "the exponent of", edits.exponent_scaled)
    for i, term in enumerate(clause.terms):
        if not (isinstance(term, App) and inequality(term)):
            continue
        kinds = [type(side) for side in term.args]
        if i < last and (Const in kinds or kinds.count(Var) == 2):
            continue  # do not scale a side condition such as m >= 1; another mutant removes it
        if term.args[1] != constant(0):
            larger = term.op[0] == "<"
            yield partial(scale, i, term, 1, "/" if larger == (i == last) else "*")


def _neighbours(clause: Clause) -> Iterator[tuple[str, Clause]]:
    for i, premise in enumerate(clause.premises):
        yield f"without the premise {_brief(premise, clause)}", _edited(clause, i)
    for edit in _EDITS:
        for i, term in reversed(list(enumerate(clause.terms))):
            for edited, old, new in edits.everywhere(edit, term):
                yield _change(old, new, clause), _edited(clause, i, edited)


def _change(old: Term, new: Term, clause: Clause) -> str:
    if isinstance(old, App) and isinstance(new, App) and old.op and old.args == new.args:
        return f"{new.op} for {old.op} in {_brief(old, clause)}"
    if isinstance(old, Fold) and isinstance(new, Fold):
        return f"{new.kind} for {old.kind} in {_brief(old, clause)}"
    differing = [(a, b) for a, b in zip(parts(old), parts(new), strict=False) if a != b]
    if len(differing) == 1 and len(parts(old)) == len(parts(new)) > 1:
        ((a, b),) = differing
        return f"{_brief(b, clause)} for {_brief(a, clause)} in {_brief(old, clause)}"
    return f"{_brief(new, clause)} for {_brief(old, clause)}"


def _brief(term: Term, clause: Clause) -> str:
    text = render(term, clause.names)
    return text if len(text) <= 44 else f"{text[:22]}...{text[-19:]}"
