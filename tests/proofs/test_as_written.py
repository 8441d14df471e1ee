"""Proofs as students write them: numbered, with reasons of their own, and with lines in words."""

import pytest

from shatterproof.language.claims import parse_claim
from shatterproof.language.declarations import declare, scope_of
from shatterproof.language.parser import parse
from shatterproof.proofs import check_proof
from shatterproof.vocabulary import NAMESPACE

VARIABLES = declare("m: Nat, eps: Unit, delta: Unit")
GOAL = parse_claim("2*(1 - eps)**m <= delta", NAMESPACE, VARIABLES, ["m >= ln(2/delta)/eps"])
MILESTONE = "2*(1 - eps)**m <= 2*exp(-eps*m)"
CHAIN = ["2*(1 - eps)**m", "  <= 2*exp(-eps*m)", "  <= 2*exp(-ln(2/delta))", "  == delta"]


def check(*lines, milestone=MILESTONE):
    milestones = [parse(milestone, NAMESPACE, scope_of(VARIABLES))]
    return check_proof("\n".join(lines), goal=GOAL, milestones=milestones, skip_unread=True)


@pytest.mark.parametrize(
    "reason",
    ["Taylor", "hint", "Cauchy-Schwarz", "(1)", "(1) and (2)", "1 + x <= e^x", "L'Hôpital"],
)
def test_an_unknown_reason_is_a_remark(reason):
    assert check(CHAIN[0], f"{CHAIN[1]}  by {reason}", *CHAIN[2:]).verdict == "proved"


def test_a_mistyped_name_is_pointed_out_when_the_step_fails():
    report = check_proof(
        "for n: Nat\nshow sum(2*i + 1 for i in range(n)) == n**2\nfirst: n >= 0\nqed by frist"
    )
    assert report.verdict == "unjustified"
    assert "did you mean first?" in report.reason


@pytest.mark.parametrize(
    "form", ["({}) {}", "[{}] {}", "{}. {}", "{}) {}", "Step {}: {}", "{1}   ({0})", "{1} ({0})"]
)
def test_numbered_lines(form):
    report = check(*(form.format(i, line) for i, line in enumerate(CHAIN, 1)))
    assert (report.verdict, report.reached) == ("proved", (True,))


@pytest.mark.parametrize(
    "steps",
    [
        "(1) <= max(a, 1)",
        "min(a,\n1) <= 1\n1 <= max(a,\n1)",
        "let f(x) = max(a, x)\n1 <= f (1)",
        "(1) case a > 1:\n(2)     qed\n(3) otherwise:\n    qed",
    ],
)
def test_a_number_that_is_part_of_a_step_is_kept(steps):
    assert check_proof(f"for a: Real\nshow 1 <= max(a, 1)\n{steps}").verdict == "proved"


@pytest.mark.parametrize(
    "closing",
    [
        "This completes the proof.",
        "and we are done!",
        "Hence proved.",
        "as required ∎",
        "Q.E.D.",
        "Which is what we wanted.\nqed",
    ],
)
def test_a_closing_sentence_is_passed_over(closing):
    assert check(*CHAIN, closing).verdict == "proved"


@pytest.mark.parametrize(
    ("place", "line"), [(0, "We bound it as follows,"), (2, "and now we use m")]
)
def test_a_sentence_is_a_remark(place, line):
    assert check(*CHAIN[:place], line, *CHAIN[place:]).verdict == "proved"


def test_a_closing_sentence_proves_nothing():
    assert "do not reach" in check(*CHAIN[:3], "This completes the proof.").reason
    assert check("This is clear.").verdict == "unjustified"


@pytest.mark.parametrize(
    ("place", "line"),
    [
        (0, "suppose m is large"),
        (0, "let x = (("),
        (0, "show ) <= delta"),
        (0, "lemma helper:"),
        (0, "for x in ?:"),
        (1, "  <= 2*(1 - eps"),
        (2, "  <= 2*exp(-eps*m))"),
        (2, "  <= {1, 2}"),
        (4, "so 1 <= ]"),
    ],
)
def test_a_line_that_cannot_be_read_costs_only_itself(place, line):
    report = check(*CHAIN[:place], line, *CHAIN[place:])
    bad = [(step.line, step.text, step.status) for step in report.steps if step.status != "proved"]
    assert bad == [(place + 1, line.strip(), "unread")]
    assert (report.verdict, report.reached) == ("unjustified", (True,))


def test_a_chain_goes_on_from_the_first_term_that_can_be_read():
    report = check("2*(1 - eps", *CHAIN[1:], milestone="2*exp(-eps*m) <= delta")
    assert [step.status for step in report.steps[:3]] == ["unread", "proved", "proved"]
    assert report.reached == (True,)


@pytest.mark.parametrize("written", ["e^(-eps*m)", "e**(-m*eps)", "exp(-m*eps)"])
@pytest.mark.parametrize("asked", ["exp(-eps*m)", "e**(-eps*m)"])
def test_a_power_of_e_reaches_what_exp_reaches(written, asked):
    milestone = f"2*(1 - eps)**m <= 2*{asked}"
    assert check(CHAIN[0], f"  <= 2*{written}", milestone=milestone).reached == (True,)
    goal = f"for m: Nat, eps: Unit\nshow {milestone}\n{CHAIN[0]}\n  <= 2*{written}"
    assert check_proof(goal).verdict == "proved"


def test_a_proof_that_stops_short_does_not_say_that_the_goal_is_reached():
    last = check(*CHAIN[:3]).steps[-1]
    assert (last.line, last.text, last.status) == (3, "the end of the proof", "unjustified")


def test_take_reads_any_notation_and_a_sentence_with_let_is_a_remark():
    proof = """for H: Class
show 2^VC(H) <= |H|
Let A be a largest set shattered by H.
take A in subsets(domain(H)) with shatters(H, A) and |A| = VC(H)
2^VC(H) = |traces(H, A)| <= |H|"""
    assert check_proof(proof).verdict == "proved"


@pytest.mark.parametrize(("start", "verdict"), [("", "proved"), (" + 1", "refuted")])
def test_a_base_may_be_written_with_its_sum_worked_out(start, verdict):
    proof = f"""for n: Nat
show sum(2^i for i in range(n + 1)) = 2^(n+1) - 1{start}
induction on n
base:
    2^0 = 2^1 - 1
step:
    sum(2^i for i in range(n + 2))
      = sum(2^i for i in range(n + 1)) + 2^(n+1)
      = 2^(n+2) - 1{start}  by induction"""
    assert check_proof(proof).verdict == verdict


def test_a_chain_whose_only_link_cannot_be_read():
    assert check(CHAIN[0], "  <= ?", *CHAIN).steps[0].status == "unread"
