"""Verdicts, layout, errors, citations and grading."""

import pickle
from dataclasses import replace

import pytest

from shatterproof.core.interpreter import Interpreter
from shatterproof.language.claims import parse_claim
from shatterproof.language.declarations import declare, scope_of
from shatterproof.language.parser import parse
from shatterproof.language.statements import Statement
from shatterproof.proofs import ProofError, check_proof, prove_statement
from shatterproof.proofs.report import StepCause
from shatterproof.proofs.search.prover import ProofBudget
from shatterproof.theorems import collection
from shatterproof.vocabulary import NAMESPACE

LIBRARY = {statement.id: statement for statement in collection("lecture")}
SAMPLE_SIZE = """\
for m: Nat, eps: Real, delta: Real
given 0 < eps < 1 and 0 < delta < 1 and m >= ln(2/delta)/eps
show 2*(1 - eps)**m <= delta

2*(1 - eps)**m
  <= 2*exp(-eps*m)
  <= 2*exp(-ln(2/delta))
  == delta
"""


def check(text, **options):
    return check_proof(text.replace("; ", "\n"), **options)


def clause(text, variables, *given):
    return parse_claim(text, NAMESPACE, declare(variables), given)


def test_the_basic_form():
    report = check_proof(SAMPLE_SIZE)
    assert (report.verdict, report.line, report.assumes, report.clock) == (
        "proved",
        None,
        (),
        False,
    )
    assert [(step.line, step.status) for step in report.steps] == [(n, "proved") for n in (6, 7, 8)]


def test_a_wrong_step_is_refuted_at_values_that_meet_the_hypotheses():
    report = check_proof(SAMPLE_SIZE.replace("-eps*m", "-2*eps*m"))
    assert (report.verdict, report.line) == ("refuted", 6)
    assert [step.status for step in report.steps] == ["refuted", "proved", "proved"]
    scope = scope_of(declare("m: Nat, eps, delta: Real"))
    shown = parse("m >= ln(2/delta)/eps and (1 - eps)**m > exp(-2*eps*m)", NAMESPACE, scope)
    assert Interpreter().evaluate(shown, dict(report.witness.values))
    assert pickle.loads(pickle.dumps(report)).witness.values == report.witness.values


def test_a_true_step_that_is_too_big_is_unjustified():
    report = check("for n: Nat; show sum(2*i + 1 for i in range(n)) == n**2; qed")
    assert (report.verdict, report.line, report.witness) == ("unjustified", 3, None)
    assert "split it" in report.reason


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (SAMPLE_SIZE.replace("  == delta\n", ""), "do not reach"),
        ("for a: Real; show a <= a + 2; a;  <= a + 1", "do not reach"),
        ("for a: Real; show a < a + 1; a;  <= a + 1", "strict"),
        ("for a: Real; show a == a*1; a;  <= a + 1", "do not reach"),
        ("for a: Real; show a <= a + 1; a;  <= a + 2;  >= a + 1", "direction"),
        ("for a: Real; show a <= a + 1", "no steps"),
        ("for a: Real; show a <= a + 1; gap a <= a + 1", "gap"),
    ],
)
def test_what_is_not_a_proof(text, words):
    report = check(text)
    assert report.verdict == "unjustified"
    assert words in report.reason


@pytest.mark.parametrize(
    "text",
    [
        "for a: Real; show a < a + 2; a + 2;  >= a + 1;  > a",
        "for a: Real; show 2*a <= 2*a + 2; a + a <= 2*a + 1;  <= 2*(a + 1)",
        "for a: Real; show a <= a + 2; first: a <= a + 1; so a + 1 <= a + 2 by first, algebra",
        "for a: Real; show a <= a + 2; a;  <= a + 1 <= a + 2",
        "for a: Real; show a <= a + 2; a <=;  a + 2",
        "for a: Real; show a;  <= a + 2; (a +;  0) <= a + 2  # a remark",
        "given 0 < ε < 1, m ≥ 1; show ε^m ≤ 1; ε^m;  ≤ 1^m;  = 1",
        "\ufefffor a: Real\r\nshow abs(a) >= 0\r\ncase a > 0:\r\n\tqed\r\notherwise:\r\n\tqed",
        "for A, B: Subset; show A & B <= A | B; A & B;  <= A;  <= A | B",
        "for a: Real; given a*a <= 0; show a == 0; a <= 0; a >= 0",
        "for a: Real; given a > 1; show a*a != a; suppose a*a == a:;  a == 1;  False",
        "lemma square:;  for b: Real;  show b*b >= 0;  qed; for a: Real; show 2*a <= a*a + 1;"
        " qed by square(a - 1)",
        "for P: LabelledDist; show all(y*y == y for x, y in P); for x, y in P:;  y*y == y",
        "for n: Nat; show 2**n >= n + 1; induction on n; base:;  2**0 >= 1; step:;"
        "  2**(n + 1) == 2*2**n >= 2*(n + 1) >= n + 2",
        "for n: Nat; given n >= 4; show 2**n >= n**2; induction on n; base n = 4:;  qed; step:;"
        "  2**(n + 1) == 2*2**n >= 2*n**2 >= (n + 1)**2",
        "for n: Nat, a: Real; given a >= -1; show (1 + a)**n >= 1 + n*a; induction on n; base:;"
        "  qed; step:;  (1 + a)**(n + 1) == (1 + a)*(1 + a)**n;  >= (1 + a)*(1 + n*a);"
        "  >= 1 + (n + 1)*a",
        "for p: Probability; show p*(1 - p) <= 1/2; p*(1 - p) <= 1/4 <= 1/2",
        "for x: Real; show -x <= 1 - x; - x <= 1 - x",
        "For x: Real; Given: x > 1; Show: x*x > 1; Proof:; Hence, x*x > x.; => x*x > 1; QED.",
        "for A, B: Subset; show A & B = B & A; A & B = B & A  by the usual rules",
        "for n: Nat; show 2**n >= 1; induction on n; base: 2**0 >= 1;"
        " step: 2**(n + 1) = 2*2**n;  >= 1  by the induction hypothesis",
        "for n: Nat; given n >= 4; show 2**n <= factorial(n); induction on n; base case n = 4:;"
        "  qed; inductive step:;  2**(n + 1) == 2*2**n <= (n + 1)*factorial(n) == factorial(n + 1)",
        "for H: Class; show vc(H) <= points(H);"
        " take A in subsets(domain(H)) with shatters(H, A) and len(A) == vc(H); qed",
        "for n: Nat; let T = sum(i for i in range(n + 1)); show T == n*(n + 1)/2; induction on n;"
        " base:;  T == 0; step:;  qed",
    ],
)
def test_ways_to_write_a_proof(text):
    report = check(text)
    assert report.verdict == "proved", report.reason


def test_a_line_in_a_block_is_refuted_in_the_declared_variables():
    text = "for n: Nat; show n <= n*n; induction on n; base:;  qed; step:;  n + 1 <= n*n;  qed"
    report = check(text)
    assert (report.verdict, report.line) == ("refuted", 7)
    assert report.witness.values == {"n": 0}


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("", 1, "`show`"),
        ("for a: Rael; show a <= a", 1, "Real"),
        ("for a: Real; show a <= b", 2, "not declared"),
        ("for a: Real; show a <= a; a;  <= lgo(a)", 4, "no function"),
        ("for a: Real; show a <= a; a + 1", 3, "condition"),
        ("for a: Real; show a <= a; qed; <= a", 4, "chain"),
        ("for a: Real; show a <= a; assume a > 0", 3, "cannot assume"),
        ("for a: Real; show a <= a; qed; given a > 0", 4, "header"),
        ("for a: Real; show a <= a + 1; a;  <= (a + 1;  <= a + 1", 4, "never closed"),
        ("let b = 1; show a <= a + b; qed", 1, "`for` line"),
        ("for a: Real; show (a, 2)[True] == 2; qed", 2, "indexed"),
        ("for a: Real; show a <= a; let a = 1", 3, "already"),
        ("for a: Real; show a <= a; suppose a > 0:; qed", 3, "indent"),
        ("for a: Real; show a <= a; induction on a", 3, "whole number"),
        (
            "for A: Subset; show A <= A; suppose len(A) > 0:;  take x in A;  x >= 1",
            5,
            "is local to this block",
        ),
        ("for a: Real; show __import__('os').getcwd() == a", 2, "language"),
        ("for a: Real; show " + "(" * 500 + "a" + ")" * 500 + " <= a", 2, "deeply"),
        ("for a: Real; show a <= a" + "; #" * 30_000, 1, "too long"),
        (
            "for a: Real; show a <= a" + "".join(f"; let b{i} = 1" for i in range(500)),
            401,
            "too long",
        ),
        (
            "for a: Real; show a <= a; " + "; ".join(" " * i + "suppose a > 0:" for i in range(20)),
            13,
            "deeply",
        ),
        (
            "for b0: Real; show b0 <= b0"
            + "".join(f"; let b{i + 1} = b{i}*b{i}" for i in range(60)),
            11,
            "symbols",
        ),
    ],
    ids=lambda value: str(value)[:40],
)
def test_malformed_text_names_its_line(text, line, words):
    with pytest.raises(ProofError, match=f"line {line}: ") as raised:
        check(text)
    assert words in str(raised.value)


def test_the_work_on_one_file_is_bounded(monkeypatch):
    monkeypatch.setattr(
        "shatterproof.proofs.checker.ProofBudget", lambda: ProofBudget(3, searches=0)
    )
    report = check_proof(SAMPLE_SIZE)
    assert report.verdict == "unjustified"
    assert "used up" in report.steps[-1].reason


def test_the_same_text_gets_the_same_report():
    first = check_proof(SAMPLE_SIZE.replace("== delta", "== delta/2"))
    check("for a, b: Real; show 2*a*b <= a**2 + b**2; qed")
    assert check_proof(SAMPLE_SIZE.replace("== delta", "== delta/2")) == first


LOG_BOUND = "for G: Class; show vc(G) <= log2(size(G)); 2**vc(G) <= size(G) by vc-log-bound; qed"
TAIL = (
    "for D: Dist, A: Subset, m: Nat, eps: Unit; given m >= 1;"
    " show Pr(histogram(S)(A) - D(A) > eps for S in samples(D, m)) <= exp(-2*m*eps**2); qed"
)


def test_a_theorem_or_lemma_is_used_only_if_it_is_allowed():
    for text, name in [(LOG_BOUND, "vc-log-bound"), (TAIL, "hoeffding-one-sided")]:
        report = check(text, library=LIBRARY, allowed=[name])
        assert (report.verdict, report.assumes) == ("proved", ())
        assert check(text, library=LIBRARY, allowed=[]).verdict == "unjustified"


def test_a_remark_is_harmless_where_a_theorem_has_its_name():
    library = {statement.id: statement for statement in collection()}
    assert (
        check("for m: Nat; show m >= 0; qed by Markov's inequality", library=library).line is None
    )


def test_a_theorem_without_a_proof_cannot_be_cited():
    library = {"vc-log-bound": replace(LIBRARY["vc-log-bound"], proof=None)}
    assert "no proof" in check(LOG_BOUND, library=library).reason


def test_a_step_says_why_its_citation_was_refused():
    def causes(**options):
        return {step.cause for step in check(LOG_BOUND, **options).steps} - {None}

    unproved = {"vc-log-bound": replace(LIBRARY["vc-log-bound"], proof=None)}
    assert causes(library=LIBRARY) == set()
    assert causes(library=LIBRARY, allowed=()) == {StepCause.FORBIDDEN_CITATION}
    assert causes(library=unproved) == {StepCause.UNPROVED_CITATION}


def test_theorems_cannot_prove_each_other(tmp_path):
    library = {}
    for id, other in [
        ("one-way", "other-way"),
        ("other-way", "one-way"),
        ("self-made", "self-made"),
    ]:
        (file := tmp_path / id).write_text(f"qed by {other}")
        library[id] = Statement(id, (clause("m >= 1", "m: Nat"),), proof=file)
    for statement in library.values():
        assert prove_statement(statement, library)[""].verdict == "refuted"


def test_a_clause_is_not_proved_by_a_lemma_with_a_gap(tmp_path):
    (file := tmp_path / "p").write_text(
        "lemma hard:\n for k: Nat\n show sum(2*i for i in range(k)) == k*(k - 1)\n"
        " gauss: gap sum(2*i for i in range(k)) == k*(k - 1)\n"
        'clause "uses":\n qed by hard\nclause "free":\n qed\n'
    )
    texts = {"uses": "sum(2*i for i in range(m)) <= m*m", "free": "m >= 0", "left": "m <= m"}
    clauses = tuple(replace(clause(text, "m: Nat"), name=name) for name, text in texts.items())
    reports = prove_statement(Statement("mine", clauses, proof=file), {})
    assert [r.verdict for r in reports.values()] == ["unjustified", "proved", "unjustified"]
    assert reports["uses"].line == 4
    assert "gauss" in reports["uses"].reason


MARKOV = clause(
    "Pr(f(x) < 1/8 for x in D) <= 6/7", "D: Dist, f: Function", "E(f(x) for x in D) >= 1/4"
)
MILESTONES = [
    parse(text, NAMESPACE, scope_of(MARKOV.variables))
    for text in ("Pr(f(x) < 1/8 for x in D) <= (1 - E(f(x) for x in D))/(7/8)", "3/4/(7/8) <= 6/7")
]


@pytest.mark.parametrize(
    ("text", "verdict", "reached"),
    [
        ("Pr(f(x) < 1/8 for x in D); <= E(1 - f(x) for x in D)/(7/8); <= (3/4)/(7/8); == 6/7",
         "proved", (True, True)),
        ("Pr(f(x) < 1/8 for x in D); == Pr(1 - f(x) > 7/8 for x in D);"
         " <= 8/7*E(1 - f(x) for x in D)",
         "unjustified", (True, False)),
        ("qed", "proved", (False, False)),
        ("Pr(f(x) < 1/8 for x in D); <= 0; <= (1 - E(f(x) for x in D))/(7/8); <= 6/7",
         "refuted", (False, False)),
    ],
)  # fmt: skip
def test_milestones_are_reached_by_accepted_lines_only(text, verdict, reached):
    report = check(text, goal=MARKOV, milestones=MILESTONES)
    assert (report.verdict, report.reached) == (verdict, reached)


@pytest.mark.parametrize(
    "header",
    ["given False", "given E(f(x) for x in D) == 1", "show 1 <= 2", "for D: Real", "assume False"],
)
def test_an_answer_cannot_change_the_question(header):
    with pytest.raises(ProofError, match="line 1"):
        check(f"{header}; qed", goal=MARKOV)


def test_an_answer_may_repeat_the_question():
    header = "for D: Dist, f: Function; given 1/4 <= E(f(y) for y in D)"
    assert (
        check(f"{header}; show Pr(f(x) < 1/8 for x in D) <= 6/7; qed", goal=MARKOV).verdict
        == "proved"
    )
