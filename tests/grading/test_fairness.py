"""A mark is final only when the checker understood the answer, and the question is as it was."""

import pytest

from shatterproof.grading.answers import Answer
from shatterproof.grading.isolation.sandbox import Sandbox


def edit(course, old, new):
    text = (course.folder / "assignment.toml").read_text()
    assert old in text
    course.write(text.replace(old, new))


def mark(homework, id, block):
    question = next(q for q in homework.paper().questions if q.id == id)
    return question.mark(Answer(block), Sandbox())[0]


@pytest.mark.parametrize("answer", ["{0, 0.75, 1.5}.", "\\int m", "one more than m", "m +"])
def test_an_answer_that_cannot_be_read_goes_to_a_person(course, answer):
    course.submit("ada", growth=f"ways = {answer}")
    row = course.grade()["ada"]
    assert (row["total"], row["pending"]) == ("3", "4.5")
    assert answer in course.rows("review.csv")[0]["answer"]


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        ("5*n + 8", "wrong"),
        ("n/eps**2", "wrong"),
        ("(n + ln(1/delta))/eps", "wrong"),
        ("max(n/eps**2, 2*ln(2/delta)/eps**2)", "right"),
        ("(n + ln(1/delta))/eps**2", "right"),
    ],
)
def test_the_examples_bound_for_the_histogram(homework, answer, status):
    assert mark(homework, "histogram-samples", f"m = {answer}").status == status


def test_feedback_on_a_bound_uses_the_names_of_the_sheet(homework):
    reason = mark(homework, "threshold-samples", "m = 1/eps").reason
    assert "at eps = 0.2, delta = 0.2 it gives m = 5" in reason
    assert "it fails with probability ≈0.58, above delta = 0.2" in reason
    assert not any(name in reason for name in ("strip", "threshold_failure", "D ="))


@pytest.mark.parametrize(
    ("block", "advice"),
    [("k = ln(2/delta)/eps", "begins with `m =`"), ("m = 2*n/eps", "a formula in eps, delta")],
)
def test_an_answer_under_other_names_is_told_which_to_use(homework, block, advice):
    found = mark(homework, "threshold-samples", block)
    assert found.status == "pending"
    assert advice in found.reason


NUMBER = """version = 1
title = "Quiz"
secret = "a secret for the tests alone"
[[question]]
id = "q"
kind = "number"
text = "How much?"
name = "R"
marks = 4
allow = ["ln"]
solution = "{}"
"""


@pytest.mark.parametrize(
    ("solution", "answer", "words"),
    [
        ("50*ln(20)", "149.787", "≈149.7866, not 149.787"),
        ("50*ln(20)", "50*ln(20.000001)", "≈149.78661, not ≈149.78662"),
        ("49/192", "0.2552", "0.2552"),
    ],
)
def test_feedback_tells_two_near_numbers_apart(course, solution, answer, words):
    course.write(NUMBER.format(solution))
    course.submit("ada", q=f"R = {answer}")
    course.grade()
    assert words in course.feedback("ada").splitlines()[-1]


@pytest.mark.parametrize(("old", "new"), [('"2"', '"3"'), ("marks = 4", "marks = 8")])
def test_a_decision_against_another_key_is_asked_for_again(course, old, new):
    course.write(NUMBER.format(2))
    course.submit("ada", q="R = 3")
    course.grade()
    key = (course.out / "summary.txt").read_text().split("(key ")[1].split(")")[0]
    (course.out / "review.csv").write_text(f"key,marks\n{key},1\n")
    assert course.grade()["ada"]["total"] == "1"
    edit(course, "How much?", "What is R?")
    assert course.grade()["ada"]["total"] == "1"
    edit(course, old, new)
    assert course.grade()["ada"]["status"] == "pending"
    assert [(row["marks"], row["superseded"]) for row in course.rows("review.csv")] == [("", "1")]
    course.decide(lambda row: {"marks": "4"})
    assert course.grade()["ada"]["total"] == "4"


def test_a_sheet_is_not_marked_against_values_that_it_does_not_show(course):
    course.submit("ada")
    edit(course, "1..4", "5..5")
    course.grade()
    course.decide(lambda row: {"marks": "accept" if row["part"] == "stamp" else ""})
    row = course.grade()["ada"]
    assert (row["growth"], row["total"], row["pending"]) == ("4.5", "4.5", "3")


def test_deleting_a_question_leaves_the_others_marked(course):
    course.submit("ada")
    top, _, growth = (course.folder / "assignment.toml").read_text().split("[[question]]")
    course.write(f"{top}[[question]]{growth}")
    row = course.grade()["ada"]
    assert (row["total"], row["status"]) == ("4.5", "graded")


def test_a_regrade_counts_and_lists_its_changes(course):
    course.submit("ada")
    course.submit("bob", growth="m + 2")
    course.grade()
    edit(course, "m + 1", "m + 2")
    course.grade()
    assert [list(row.values()) for row in course.rows("changes.csv")] == [
        ["ada", "growth", "4.5", "0"],
        ["bob", "growth", "0", "4.5"],
    ]
    assert "changes.csv" in course.ran.text


@pytest.mark.parametrize("latex", [r"\theta", r"\frac12", r"\alpha", r"\nu", r"\binom"])
def test_latex_between_double_quotes_is_explained(course, latex):
    course.write(NUMBER.format(2).replace('"How much?"', f'"""Find ${latex}$."""'))
    ran = course.run("assignment", "check", course.folder)
    assert (ran.status, "line 7" in ran.text, "'''" in ran.text) == (2, True, True)
    edit(course, '"""', "'''")
    assert latex in course.sheet("ada")


BOUND = NUMBER.split("[[question]]")[0] + """[[question]]
id = "q"
kind = "bound"
text = "How many draws meet an event of mass eps with probability 1 - delta?"
name = "m"
whole = true
over = {{ eps = {}, delta = {} }}
valid = "(1 - eps)**m <= delta"
factor = 2
marks = 3
solution = "ln(1/delta)/eps"
"""  # fmt: skip


@pytest.mark.parametrize(
    ("eps", "delta", "advice"),
    [
        ([0.2, 0.01], [0.1, 0.05], "widen the range of delta"),
        ([0.2, 0.15], [0.2, 0.00001], "widen the range of eps"),
        ([0.2, 0.01], [0.2, 0.00001], "ready"),
    ],
)
def test_the_check_tries_bounds_that_drop_a_variable(course, eps, delta, advice):
    course.write(BOUND.format(eps, delta))
    ran = course.run("assignment", "check", course.folder)
    assert (ran.status, advice in ran.text) == (int(advice != "ready"), True)


def test_a_property_that_a_constant_program_meets_is_a_fault(course):
    (course.folder / "assignment.toml").unlink()
    course.run("assignment", "new", course.folder)
    top, *_, program = (course.folder / "assignment.toml").read_text().split("[[question]]")
    course.write(f"{top}[[question]]{program}")
    edit(course, "result == vc(H)", "result == result")
    ran = course.run("assignment", "check", course.folder)
    assert (ran.status, "FAULT program" in ran.text) == (1, True)
