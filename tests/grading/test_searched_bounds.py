"""A bound question with `for` is searched at scale. One without it keeps its stated ranges."""

import pytest

from shatterproof.grading import handouts
from shatterproof.grading.answers import Answer
from shatterproof.grading.assignment import load
from shatterproof.grading.isolation.sandbox import Sandbox

STATED = """
version = 1
title = "Quiz"
secret = "a secret for the tests alone"

[[question]]
id = "samples"
kind = "bound"
text = "How many draws learn a distribution on n points?"
name = "m"
whole = true
over = { n = [2, 3], eps = [0.25], delta = [0.1] }
against.D = ["uniform(n)"]
valid = "histogram_failure(D, m, eps) <= delta"
factor = 8
marks = 3
solution = "(n*ln(2) + ln(1/delta))/(2*eps**2)"
"""
SEARCHED = STATED + 'for = "D: Dist, n: Nat, eps: Unit, delta: Unit"\ngiven = "n == points(D)"\n'
WRONG_RATES = ["2*ln(2/delta)/eps**2", "4*(n + ln(1/delta))/eps", "2*n/eps**2"]


def question(course, toml):
    course.write(toml)
    return load(course.folder).paper("ada").questions[0]


def earned(question, formula):
    (mark,) = question.mark(Answer(f"m = {formula}"), Sandbox())
    return mark.status, mark.earned


@pytest.mark.parametrize("formula", WRONG_RATES)
def test_a_wrong_rate_earns_nothing_only_where_the_sheet_says_it_is_searched(course, formula):
    assert earned(question(course, STATED), formula) == ("right", 3)
    assert earned(question(course, SEARCHED), formula) == ("wrong", 0)


def test_a_right_rate_earns_full_marks_without_any_instance_from_the_author(course):
    searched = question(course, SEARCHED.replace('against.D = ["uniform(n)"]\n', ""))
    assert earned(searched, "(n + ln(1/delta))/eps**2") == ("right", 3)
    assert earned(searched, WRONG_RATES[0]) == ("wrong", 0)
    assert "n == points(D)" in " ".join(searched.rules)


def test_a_false_solution_is_the_authors_fault_and_costs_no_student(course):
    searched = question(course, SEARCHED.replace("(n*ln(2) + ln", "(2 + ln"))
    assert any("uniform(" in fault for fault in searched.faults())
    assert earned(searched, "(2 + ln(1/delta))/(2*eps**2)") == ("right", 3)


def test_an_answer_that_is_proved_weaker_than_the_solution_shares_its_search(course):
    searched = question(course, SEARCHED)
    (weaker,) = searched.mark(Answer("m = (n + ln(1/delta))/eps**2"), Sandbox())
    assert (weaker.status, "proved never to be below" in weaker.reason) == ("right", True)
    (other,) = searched.mark(Answer("m = 0.9*(n*ln(2) + ln(1/delta))/(2*eps**2)"), Sandbox())
    assert (other.status, "proved" in other.reason) == ("right", False)


ODD = """
version = 1
title = "Quiz"

[[question]]
id = "odd"
kind = "bound"
text = "Give an odd number that is above n."
name = "m"
whole = true
over = { n = [0] }
for = "n: Nat"
valid = "m > n and m % 2 == 1"
factor = 8
marks = 3
solution = "2*n + 1"
"""


def test_a_weaker_bound_is_not_trusted_where_validity_is_not_monotone(course):
    odd = question(course, ODD)
    assert earned(odd, "4*n + 1") == ("right", 3)
    assert earned(odd, "3*n + 1") == ("wrong", 0)


def test_a_loose_bound_that_is_too_large_to_test_exactly_is_marked(course):
    course.write(handouts.template("assignment.toml").replace("SECRET", "a secret for the tests"))
    samples = next(q for q in load(course.folder).paper().questions if q.id == "samples")
    assert earned(samples, "ln(100/delta)/eps**2") == ("wrong", 1)
