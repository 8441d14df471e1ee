"""The example homework, answered rightly in other ways than the author's, and wrongly."""

from fractions import Fraction

import pytest

from shatterproof.grading.answers import Answer
from shatterproof.grading.assignment import load
from shatterproof.grading.audit import audit
from shatterproof.grading.isolation.sandbox import Sandbox

MARKOV = "Pr(f(x) < 1/8 for x in D)\n  <= E(1 - f(x) for x in D)/(7/8)\n"


@pytest.fixture
def marked(homework):
    def mark(id, block, **drawn):
        wanted = {f"{name} = {value}" for name, value in drawn.items()}
        papers = (homework.paper(str(i)) for i in range(200))
        found = (q for p in papers for q in p.questions if q.id == id)
        question = next(q for q in found if wanted <= set(q.variant.drawn))
        return [m for m in question.mark(Answer(block), Sandbox()) if m.part != "prose"]

    return mark


def test_the_homework_passes_its_own_check(homework, sandbox):
    findings = list(audit(homework, ["ada"], sandbox))
    assert len(findings) >= 16
    assert [fault for finding in findings for fault in finding.faults] == []
    assert not any("does not reach" in text for f in findings for text in f.warnings)


@pytest.mark.parametrize(
    ("id", "block", "drawn"),
    [
        ("example-2", "d = 2\nA = {4, 5}", {}),
        ("example-2", "D=1+1 # two\na = [1,\n   2]", {}),
        ("example-2", "d = 2, A = {4, 5}", {}),
        ("example-2", "d = d = 2; A == {4, 5}", {}),
        ("example-2", "d = $2$\nA = `{4, 5}`\nsince six sets cannot shatter three points", {}),
        ("growth-rays", "ways = 2 if\n  m == 1\n  else 2*m", {}),
        ("threshold-samples", "m = \nm ≥ ln(2/delta)/eps", {}),
        ("intervals", "d = 2\nA = {-1/3, 7.5}", {}),
        ("rectangles", "d = 4\nA = {(0, 2), (1, 0), (2, 3), (3, 1)}", {}),
        ("half-planes", "d = 3\nA = {(5, 5), (1, 2), (0, 7)}", {}),
        ("k-subsets", "d = 2\nA = {3, 7}", {"n": 7, "k": 5}),
        ("parities", "d = 3\nA = {(1, 1, 1), (0, 1, 1), (0, 0, 1)}", {}),
        ("least-m", "1301", {"c": 20}),
        ("rademacher", "R = 0.29375", {}),
        ("tv", "d = 1/4\nA = {3, 4}", {"masses": "[1/2, 1/4, 1/8, 1/8]"}),
        ("growth-intervals", "ways(m) = sum(binom(m, i) for i in range(3))", {}),
        ("growth-intervals", "ways = (m² + m + 2) ÷ 2", {}),
        ("growth-two-intervals", "ways = (m^4 − 2*m^3 + 11*m^2 + 14*m + 24)/24", {}),
        ("sauer-constant", "H = [“000”, “100”, “010”, “001”]\nm = 3", {}),
        ("union", "holds = false\nH = {∅}\nG = {{2}}", {"c": 0}),
        ("union", "holds = True", {"c": 1}),
        ("log-size", "H = {{1}, {2}, {3}, {4}, {5}}", {}),
        ("lemma-10", "F = [[1, 0, 1/2]]\nD = [1/3, 1/3, 1/3]\nm = 2", {}),
        ("massart", "R = sqrt(2*log2(N)/m)", {}),
        ("threshold-samples", "m = (1 + ln(1/δ))/ε", {}),
        ("histogram-samples", "m = (n + ln(1/delta))/eps**2", {}),
        ("histogram-samples", "m = (n + ln(1/delta))/(2*eps**2)", {}),
        ("histogram-error", "err = sqrt(n/m)", {}),
        ("markov", MARKOV.replace("8)\n", "8)  by markov\n") + "  <= 6/7", {}),
    ],
)
def test_any_right_answer_earns_the_marks(marked, id, block, drawn):
    marks = marked(id, block, **drawn)
    assert [(m.status, m.earned) for m in marks] == [("right", m.possible) for m in marks], marks


@pytest.mark.parametrize(
    ("id", "block", "drawn", "earned", "reason"),
    [
        ("example-2", "d = 2\nA = {3, 5}", {}, 1, "no hypothesis picks nothing out of {3, 5}"),
        ("example-2", "d = 2\nA = {3, 9}", {}, 1, "9 is not a point"),
        ("intervals", "d = 3\nA = {0, 1, 2}", {}, 0, "picks just {0, 2} out of {0, 1, 2}"),
        ("rectangles", "d = 4\nA = {(0,0), (0,1), (1,0), (1,1)}", {}, 1, "no hypothesis picks"),
        ("rectangles", "d = 4\nA = {1, 2, 3, 4}", {}, 1, "2 rational number"),
        ("half-planes", "d = 2\nA = {(0, 0), (1, 1)}", {}, 0, "(0, 0), (0, 1), (1, 0)"),
        ("k-subsets", "d = 5\nA = {1, 2}", {"n": 7, "k": 5}, 1, "leave all the points"),
        ("parities", "d = 3\nA = {(1,0,0), (0,1,0), (1,1,0)}", {}, 1, "no hypothesis picks"),
        ("least-m", "m = 1300", {"c": 20}, 0, "Round up"),
        ("rademacher", "R = 47/80", {}, 1, "labels -1 and 1"),
        ("rademacher", "R = 39/80", {}, 1, "no absolute value"),
        ("rademacher", "R = 0.294", {}, 0, "R is 47/160 (0.29375), not 0.294"),
        ("tv", "d = 1/2\nA = {1}", {"masses": "[1/2, 1/4, 1/8, 1/8]"}, 1, "L1"),
        (
            "growth-intervals",
            "m*(m-1)/2 + 1",
            {},
            0,
            "at m = 1 it gives 1, but the right value is 2",
        ),
        ("growth-intervals", "1/(m - 1)", {}, 0, "at m = 1 it has no value"),
        ("growth-rays", "2*m + 2", {}, 1, "at m = 1 it gives 4, but the right value is 2"),
        ("growth-half-planes", "1 + m + binom(m, 2) + binom(m, 3)", {}, 0, "m = 4 it gives 15"),
        ("sauer-constant", "H = intervals(5)\nm = 3", {}, 0, "7 <= 9"),
        ("sauer-constant", "H = intervals(5)\nm = 1", {}, 0, "not about this case"),
        ("sauer-constant", "H = thresholds(2)\nm = 1.5", {}, 0, "whole number"),
        ("sauer-constant", "H = thresholds(2)", {}, 0, "for m, no value is given"),
        ("union", "holds = True", {"c": 0}, 0, "the claim is false: at H ="),
        ("union", "holds = False", {"c": 0}, 0, "no value is given"),
        ("union", "holds = False\nH = {{}}\nG = {{1}}", {"c": 1}, 0, "the claim is true"),
        ("union", "H = cube(2)\nG = cube(3)", {"c": 0}, 0, "same points"),
        ("log-size", "holds = False\nH = cube(2)", {}, Fraction(1, 2), "2 == 2"),
        ("lemma-10", "F = [[1, 1]]\nD = [1/2, 1/2]\nm = 1", {}, 0, "0 <= 0"),
        ("lemma-10", "F = [[0, 5]]\nD = [1/2, 1/2]\nm = 1", {}, 0, "from 0 to 1"),
        ("lemma-10", "F = [[0, 1]]\nD = [1/2, 1/3]\nm = 1", {}, 0, "sum to 1"),
        ("massart", "sqrt(ln(N)/m)", {}, 0, "at N = 2, m = 1 it gives R = ≈0.832555"),
        ("massart", "N", {}, 1, "not tight"),
        ("threshold-samples", "ln(1/delta)/eps", {}, 0, "not valid"),
        ("threshold-samples", "10**30", {}, 0, "not tight"),
        ("threshold-samples", "-1", {}, 0, "it gives m = 0"),
        ("histogram-samples", "ln(2/delta)/(2*eps**2)", {}, 0, "not valid"),
        ("histogram-samples", "n**2*ln(n/delta)/eps**2", {}, 0, "not tight"),
        ("histogram-error", "sqrt(n)/m", {}, 0, "not "),
        ("markov", MARKOV + "  <= 1/2\n  <= 6/7", {}, 2, "line 3"),
        ("markov", "qed", {}, 0, "step"),
        ("theorem-13", "qed by theorem-13", {}, 0, "may not be cited"),
    ],
)
def test_a_wrong_answer_gets_its_reason(marked, id, block, drawn, earned, reason):
    marks = marked(id, block, **drawn)
    assert sum(mark.earned for mark in marks) == earned
    assert not any(mark.pending for mark in marks)
    assert reason in " ".join(mark.reason for mark in marks if mark.status == "wrong")


@pytest.mark.parametrize(
    ("id", "block", "reason"),
    [
        ("example-2", "d = 1\nd = 2\nA = {4, 5}", "more than one value"),
        ("least-m", "m = 1,301", "write a number without commas"),
        ("growth-rays", "2m +", "must follow"),
        ("markov", "assume 1 < 0", "cannot assume"),
        ("markov", "show 1 < 2\nqed", "header differs"),
    ],
)
def test_an_answer_that_is_not_understood_waits_with_its_reason(marked, id, block, reason):
    (mark,) = (mark for mark in marked(id, block) if mark.status != "right")
    assert (mark.earned, mark.pending) == (0, mark.possible)
    assert reason in mark.reason


@pytest.mark.parametrize(
    ("id", "block"),
    [
        ("example-2", "d = vc(H)"),
        ("example-2", "d = vc({{}, {1}, {2}, {1, 2}})"),
        ("example-2", "d = len({1, 2})"),
        ("example-2", "d = max(1 + x for x in {0, 1})"),
        ("example-2", "d = [2 for len in [1]][len([])]"),
        ("example-2", "A = set(x for x in {4, 5})"),
        ("example-2", "A = {x for x in {4, 5}}"),
        ("least-m", "m = ceil(1300.5)"),
        ("growth-intervals", "ways = growth(intervals(m), m)"),
        ("growth-intervals", "ways = sauer_bound(m, 2)"),
        ("growth-intervals", "ways = sum(1 for h in {a for a in range(m)})"),
    ],
)
def test_an_echo_earns_nothing(marked, id, block):
    (mark,) = (mark for mark in marked(id, block) if mark.answer)
    assert (mark.status, mark.earned) == ("wrong", 0)
    assert "may not be used" in mark.reason


@pytest.mark.parametrize(
    ("id", "block", "certain"),
    [
        ("growth-rays", "2*m*(sqrt(2) + sqrt(3))/sqrt(5 + 2*sqrt(6))", 0),
        ("growth-rays", "sum(1 for a in range(10**6) for b in range(10**6))", 0),
        ("lemma-10", "F = [[0, 1], [1, 1/3]]\nD = [1/2, 1/2]\nm = 10**7", 0),
        ("example-2", "dimension = 2", 0),
        ("example-2", "d >= 2", 0),
        ("growth-rays", "twice the number of points", 0),
        ("sauer-constant", "H = cube(20)\nm = 30", 0),
        ("sauer-constant", "H = {{1}, {10**6}}\nm = 3", 0),
        ("markov", MARKOV, 2),
        ("markov", "1 < 2\nqed", 0),
    ],
)
def test_what_cannot_be_decided_goes_to_a_person(marked, id, block, certain):
    mark = marked(id, block)[0]
    assert (mark.status, mark.earned, mark.pending) == ("pending", certain, mark.possible - certain)


def question(course, text):
    course.write(f'version = 1\ntitle = "T"\n[[question]]\nid = "q"\ntext = "?"\nmarks = 2\n{text}')
    (found,) = load(course.folder).paper().questions
    return lambda block, **how: found.mark(Answer(block, prose=block), Sandbox(), **how)[0]


def test_a_true_counterexample_beats_the_authors_belief(course):
    mark = question(course, 'kind="true-or-false"\nfor="m: Nat"\nclaim="m != 10**12"\nholds=true')
    assert mark("holds = False\nm = 10**12").status == "right"


def test_a_formula_over_a_real_interval(course):
    mark = question(course, 'kind="formula"\nover.x="0.0..1"\nsolution="sqrt(2*ln(1 + x))"')
    assert mark("sqrt(ln((1 + x)**2))").status == "right"
    assert mark("x*sqrt(2*ln(2))").status == "wrong"  # it agrees at both ends


def test_a_lower_bound(course):
    text = (
        'kind="bound"\nname="b"\nover.m="1..8"\nlower=true\nfactor=3\nvalid="b <= binom(2*m, m)"\n'
    )
    mark = question(course, text + 'solution="4**m/(2*m)"\npublic=true')
    assert mark("4**m/(2*m + 1)").status == "right"
    assert "not valid" in mark("4**m").reason
    assert "not tight" in mark("2**m").reason
    assert [mark(b, public=True).status for b in ("2**m", "4**m")] == ["right", "wrong"]


def test_a_number_with_a_tolerance(course):
    mark = question(course, 'kind="number"\nsolution="ln(2)"\nwithin=0.001')
    assert [mark(text).status for text in ("0.693", "0.69")] == ["right", "wrong"]


def test_a_question_of_prose_alone(course):
    mark = question(course, 'kind="prose"')
    assert (mark("Because.").pending, mark("").status) == (2, "blank")


def test_the_authors_fault_is_not_the_students(course):
    mark = question(course, 'kind="number"\nsolution="1/0"')("1")
    assert mark.status == "pending"
    assert "the assignment is at fault" in mark.reason


def test_a_stop_by_the_clock_goes_to_a_person(course):
    mark = question(course, 'kind="number"\nsolution="1"')("1", deadline=0)
    assert (mark.status, mark.reason) == (
        "pending",
        "the checker could not decide: stopped by the clock",
    )


def test_a_counterexample_of_nested_sorts(course):
    mark = question(
        course,
        'kind="counterexample"\nfor="X: Map[Point, Real], D: Dist, a: List[Real]"\n'
        'given="size(a) == 2"\nclaim="E(X(x) for x in D) >= -norm(a, 1)"',
    )
    rest = "\nD = [1/2, 1/2]\na = [1, 0]"
    assert mark("X = {1: -3, 2: 0}" + rest).status == "right"
    assert mark("X = Map({1: -3}, 0)" + rest).status == "right"
    assert mark("X = {1: -2, 2: 0}" + rest).status == "wrong"


FORMULA = 'kind="formula"\nname="g"\nover.m="1..6"\nsolution="m*(m + 1)/2 + 1"\n'


@pytest.mark.parametrize(
    ("block", "status"),
    [
        ("g = m(m+1)/2 + 1", "right"),
        (r"g = $\frac{m(m+1)}{2} + 1$.", "right"),
        (r"\Pi_H(m) = \binom{m+1}{2} + 1 = \frac{m^2 + m + 2}{2}", "right"),
        (r"g = 1 + \sum_{i=1}^m i", "right"),
        ("g = m(m+1)/2", "wrong"),
        ("g = m + 1 = m(m+1)/2 + 1", "pending"),  # one side is right, and one is not
        ("g = m(m+1)/2m", "wrong"),  # under both readings
        ("g = 1 + (m+1)/2m", "pending"),
        ("g = 1 + m(m+1)/2 + log(m) - log(m)", "right"),
    ],
)
def test_a_formula_as_people_write_it(course, block, status):
    assert question(course, FORMULA)(block).status == status


def test_feedback_shows_what_was_read(course):
    assert "read as g = m*(m + 1)/2" in question(course, FORMULA)("g = m(m+1)/2").reason


def test_an_assignment_can_settle_a_convention(course):
    text = 'kind="formula"\nname="g"\nover.m="1..6"\nsolution="log2(m)"\n'
    assert question(course, text)(r"g = \log m").status == "pending"
    assert question(course, text + 'conventions="log=2"')(r"g = \log m").status == "right"
    assert question(course, text + 'conventions="log=e"')(r"g = \log m").status == "wrong"


@pytest.mark.parametrize(
    "block", [r"n = 2\sqrt{2} \approx 2.83", "n = √8 = 2√2 ≈ 2.83.", "n = 2√2."]
)
def test_an_approximation_may_follow_an_exact_answer(course, block):
    assert (
        question(course, 'kind="number"\nname="n"\nsolution="sqrt(8)"\nallow=["sqrt"]')(
            block
        ).status
        == "right"
    )


def test_a_textbook_name_does_not_get_round_the_allowed_names(course):
    text = 'kind="number"\nname="n"\nlet.H="intervals(4)"\nallow=["H"]\nsolution="growth(H, 3)"'
    assert question(course, text)(r"n = \Pi_H(3)").status == "wrong"


def test_a_proof_in_latex(course):
    mark = question(
        course, 'kind="proof"\nfor="x: Real"\ngiven="x >= 1"\nshow="x**3 >= x"\nsolution="qed"'
    )
    steps = "Since $x \\ge 1$, we have\n\\begin{align*} x^3 &\\ge x^2 \\\\\n &\\ge x. \\end{align*}"
    assert mark(f"for x: Real\ngiven x >= 1\nshow x**3 >= x\n\n{steps}").status == "right"
    assert mark(steps.replace("x^2", "x^4")).status == "wrong"
    assert mark("This is clear from the graph.").status == "pending"
