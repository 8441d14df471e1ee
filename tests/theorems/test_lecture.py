"""What the checklist must show, beyond each statement's own verdict."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from shatterproof import check, claim
from shatterproof.checking.results import Result
from shatterproof.checking.sample_sizes import sample_sizes
from shatterproof.display.terminal.verdicts import finding
from shatterproof.engines import Budget, search
from shatterproof.engines.scopes import POINTS
from shatterproof.theorems import collection

STATEMENTS = {statement.id: statement for statement in collection()}


@pytest.mark.parametrize("id", ["vc-log-bound", "sauer"])
def test_every_class_on_four_points_is_exhausted(id):
    for clause in STATEMENTS[id].clauses:
        (evidence,) = search(clause, Budget.of(engines=["enumeration"]))
        assert (evidence.outcome, evidence.covered.levels[POINTS]) == ("exhausted", 4)
        assert evidence.covered.levels.get("m", 4) >= 4


def test_standard_effort_exhausts_sauer_on_five_points():
    for clause in STATEMENTS["sauer"].clauses:
        (evidence,) = search(clause, Budget.of("standard", engines=["enumeration"]))
        assert (evidence.outcome, evidence.covered.levels[POINTS]) == ("exhausted", 5)
        assert evidence.cases >= 6 * (2**32 - 1)


TOO_STRONG = {
    "vc-log-bound": "2**vc(H) < size(H) or size(H) == 1",
    "sauer": "implies(m > vc(H) >= 1, growth(H, m) < sauer_bound(m, vc(H)))",
    "lemma-10": "implies(m >= 1, mean_rep_one_sided(D, F, m) <= mean_rademacher(F, D, m))",
    "tv-identity": "tv(P, Q) == max(abs(P(x) - Q(x)) for x in domain(P))",
    "hoeffding": "implies(m >= 1, Pr(X/m - p >= eps for X in binomial(m, p)) <= exp(-3*m*eps**2))",
    "theorem-13-union": "implies(m >= 1, histogram_failure(D, m, eps)"
    " <= (2**points(D) - 2)*exp(-6*m*eps**2))",
    "threshold-sample-size": "threshold_failure(D, x, m, eps) <= (1 - eps)**m",
}


@pytest.mark.parametrize("id", TOO_STRONG)
def test_z3_alone_covers_a_scope_and_refutes_a_stronger_claim(id):
    for clause in STATEMENTS[id].asserted:
        drawn, solved = search(clause, Budget.of(engines=["hypothesis", "z3"]))
        assert solved.outcome == "exhausted"
        assert solved.covered.levels.get(POINTS, 2) >= 2
        reached = max(map(int, re.findall(r"up to (\d+)", drawn.scope)))
        assert reached > max(solved.covered.levels.values())
    assert check(claim(TOO_STRONG[id]), engines=["z3"]).verdict == "refuted"


@pytest.mark.parametrize(
    ("id", "sizes"),
    [
        ("threshold-sample-size", (35, 35, 37)),
        ("theorem-5-pac", (35, 35, 775)),
        ("theorem-13", (290, 294, 497)),
    ],
)
def test_the_true_least_sample_size(id, sizes):
    found = sample_sizes(STATEMENTS[id])
    assert (found.first, found.always, found.asked) == sizes


def test_the_errata_page_is_what_the_checklist_finds():
    lines = []
    for statement in collection("lecture"):
        if refuted := tuple(c for c in statement.clauses if c.expected == "refuted"):
            only = replace(statement, clauses=refuted, proof=None, measured_at={})
            result: Result = check(only)
            assert result.as_expected
            assert max(map(len, finding(result))) <= 100
            lines += [*finding(result), ""]
    page = (Path(__file__).parents[2] / "docs" / "errata.md").read_text(encoding="utf-8")
    assert (
        "".join(re.findall(r"```text\n(.*?)```", page, re.DOTALL)).split()
        == " ".join(lines).split()
    )
    assert all(f"`{s.id}`" in page for s in collection("lecture") if s.finding)


def test_every_repair_exists():
    assert {s.repaired_by for s in STATEMENTS.values()} - {""} <= set(STATEMENTS)
