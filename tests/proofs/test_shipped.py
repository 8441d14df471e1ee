"""The shipped proofs check, and no false variant of any of their steps does."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from pathlib import Path

import pytest

from shatterproof.core.render import render
from shatterproof.core.terms import App, Const, Term, constant
from shatterproof.engines import Budget, combine, search
from shatterproof.operators.build import operation
from shatterproof.proofs import check_proof, check_proof_of, prove_statement
from shatterproof.proofs.named import NAMED_LEMMAS
from shatterproof.proofs.reading.script import ScriptLine
from shatterproof.proofs.search.prover import ProofBudget
from shatterproof.proofs.state import State
from shatterproof.proofs.steps import StepChecker
from shatterproof.smt.solver import fresh_solver
from shatterproof.theorems import collection

LIBRARY = {statement.id: statement for statement in collection("lecture")}
EXAMPLES = Path(__file__).parents[2] / "examples" / "proofs"
PROVED = [id for id, statement in LIBRARY.items() if statement.proof]
WITHOUT_PROOF = {"Bayes below minimax", "minimax below consistent"}
MUTATED = ["vc-log-bound", "threshold-sample-size", "theorem-4-markov", "tv-identity", "theorem-13"]


@dataclass(frozen=True)
class Moment:
    """A step, with what was known before it and how many questions it took."""

    checker: StepChecker
    line: ScriptLine
    claim: Term
    state: State
    queries: int


@cache
def checked(id):
    statement, moments, step = LIBRARY[id], [], StepChecker.step

    def recording(checker, line, claim, state):
        before, left = replace(state), checker.budget.queries
        fact = step(checker, line, claim, state)
        moments.append(Moment(checker, line, claim, before, left - checker.budget.queries))
        return fact

    text = statement.proof.read_text()
    prove_statement(LIBRARY["hoeffding"], LIBRARY)  # so that its steps are not recorded here
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(StepChecker, "step", recording)
        return check_proof_of(statement, text, LIBRARY), moments


@pytest.mark.parametrize("id", PROVED)
def test_every_asserted_clause_is_proved(id):
    reports = prove_statement(LIBRARY[id], LIBRARY)
    unproved = {name for name, report in reports.items() if report.verdict != "proved"}
    assert reports.keys() == {clause.name for clause in LIBRARY[id].asserted}
    assert unproved == WITHOUT_PROOF & reports.keys()


def bumped(term):
    """The term with one of its numbers made larger by 1, for each in turn."""
    if isinstance(term, Const) and term.sort.is_number:
        yield constant(term.value + 1)
    for i, child in enumerate(term.children):
        for new in bumped(child):
            yield term.with_children((*term.children[:i], new, *term.children[i + 1 :]))


def mutants(claim):
    """One that is just too strong, and one with a wrong number."""
    if (
        isinstance(claim, App)
        and claim.op in ("<", "<=", "==", ">=", ">")
        and claim.args[0].sort.is_number
    ):
        a, b = claim.args
        margin = constant(Fraction(-1 if claim.op[0] == ">" else 1, 2))
        yield operation(claim.op, operation("+", a, margin), b)
    else:
        yield operation("not", claim)
    yield from list(bumped(claim))[-1:]


@pytest.mark.parametrize("id", MUTATED)
@fresh_solver()
def test_no_refutable_mutant_of_a_step_is_accepted(id):
    """A mutant gets the attempts that proved its step, and one more. If it passes, search it."""
    reports, moments = checked(id)
    assert {m.line.number for m in moments} == {s.line for r in reports.values() for s in r.steps}
    rejected = 0
    for moment in moments:
        old = moment.checker
        for mutant in mutants(moment.claim):
            budget = ProofBudget(moment.queries + 1, 0)
            checker = StepChecker(old.clause, old.reader, old.sources, budget, old.unread)
            checker.measure = old.measure
            checker.step(moment.line, mutant, replace(moment.state))
            if checker.steps[-1].status != "proved":
                rejected += 1
                continue
            checker.budget.searches = 1
            checker.fail(moment.line, mutant, moment.state, "")
            assert checker.steps[-1].witness is None, (moment.line.number, render(mutant))
    assert rejected >= len(moments)


@pytest.mark.parametrize(
    ("id", "right", "wrong"),
    [
        ("vc-log-bound", "<= size(H)", "< size(H)"),
        ("theorem-4-markov", "<= (3/4)/(7/8)", "<= (1/2)/(7/8)"),
        ("theorem-13", "<= sum(exp(-2*m*eps**2)", "<= sum(exp(-3*m*eps**2)"),
        ("threshold-sample-size", "<= chance_left + chance_right", "<= chance_left"),
    ],
)
def test_a_planted_error_is_refuted_at_its_line(id, right, wrong):
    text = LIBRARY[id].proof.read_text()
    line = text[: text.index(right)].count("\n") + 1
    report, *_ = check_proof_of(LIBRARY[id], text.replace(right, wrong)).values()
    assert (report.verdict, report.line) == ("refuted", line)


@pytest.mark.parametrize("name", ["sample-size", "odd-numbers", "finite-class", "growth"])
def test_the_examples_are_proved(name):
    assert check_proof((EXAMPLES / f"{name}.proof").read_text()).verdict == "proved"


def test_the_lectures_threshold_proof_fails_where_there_are_atoms():
    text = (EXAMPLES / "thresholds-as-printed.proof").read_text()
    report = check_proof(text)
    assert report.verdict == "refuted"
    assert text.splitlines()[report.line - 1].startswith("take a ")
    assert max(report.witness.values["D"].masses) > report.witness.values["eps"]


@pytest.mark.parametrize("axiom", NAMED_LEMMAS, ids=lambda axiom: axiom.id)
def test_a_named_lemma_is_proved_and_the_search_finds_nothing_against_it(axiom):
    assert prove_statement(axiom)[""].verdict == "proved"
    (clause,) = axiom.clauses
    evidence = search(clause, Budget.of("quick", engines=("enumeration", "corpus", "z3")))
    assert combine(evidence) in ("sampled", "exhausted")
    assert sum(e.met for e in evidence) >= 20
