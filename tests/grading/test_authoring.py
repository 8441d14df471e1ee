"""From `assignment new` to a student's own check."""

import json
import subprocess
import sys

import pytest

from shatterproof.grading import selfcheck
from shatterproof.grading.assignment import load


def edited(course, old, new):
    text = (course.folder / "assignment.toml").read_text()
    assert old in text
    course.write(text.replace(old, new))
    return course.run("assignment", "check", course.folder, "--variants", 2)


def test_the_new_assignment_works_from_end_to_end(course, sandbox):
    assert course.run("assignment", "new", course.folder).status == 2  # it would replace one
    (course.folder / "assignment.toml").unlink()
    course.run("assignment", "new", course.folder)
    assignment = load(course.folder)
    assert len({question.settings.text("kind") for question in assignment.paper().questions}) == 6
    ran = course.run("assignment", "check", course.folder)
    assert ran.status == 0
    assert "`shatterproof eval` answers it" in ran.text
    assert "`shatterproof falsify` answers it" in ran.text
    assert "one step" not in ran.text

    for student, options in {"blank": (), "solved": ("--solved",)}.items():
        out = course.submissions / student
        course.run(
            "assignment", "handout", course.folder, "--student", student, "--out", out, *options
        )
    blank = "".join(path.read_text() for path in (course.submissions / "blank").iterdir())
    for secret in (
        assignment.secret,
        "m*(m + 1)/2",
        "m/(2*d)",
        "combinations",
        "0.0001",
        "m/2 + d",
    ):
        assert secret not in blank
    assert {s: (row["total"], row["pending"]) for s, row in course.grade().items()} == {
        "blank": ("0", "0"), "solved": ("22", "0"),
    }  # fmt: skip
    assert course.run("assignment", "selfcheck", course.submissions / "blank").status == 1
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    student = subprocess.run(
        command, cwd=course.submissions / "solved", capture_output=True, text=True
    )
    assert "7 passed" in student.stdout


def test_a_handout_has_only_the_values_that_its_checks_mention(course):
    assert (
        edited(
            course, 'let.H = "small_sets(n, k)"', 'let.H = "small_sets(n, k)"\nlet.d = "k"'
        ).status
        == 0
    )
    assert load(course.folder).paper().handed_out()["question"][0]["let"] == {}
    assert edited(course, 'name = "d"', 'name = "d"\npublic = true').status == 0
    public = load(course.folder).paper().handed_out()
    assert set(public["question"][0]["let"]) == {"n", "k", "H"}
    assert "solution" not in json.dumps(public)


def test_the_students_check_tells_the_form_and_not_the_answer(course):
    course.run("assignment", "handout", course.folder, "--out", course.out)
    sheet = course.out / "answers.md"
    sheet.write_text(
        sheet.read_text().replace("\nd = ", "\nd = 99").replace("ways = ", "ways = 2m +")
    )
    assert [mark.status for mark in selfcheck(course.out)] == ["right", "blank", "wrong"]
    again = course.run("assignment", "handout", course.folder, "--out", course.out)
    assert (again.status, "d = 99" in sheet.read_text()) == (2, True)


@pytest.mark.parametrize(
    ("old", "new", "status", "cause"),
    [
        ("version = 1", "version = 2", 2, "upgrade shatterproof"),
        ("version = 1", "", 2, "version: this is missing"),
        ('title = "Quiz"', "title = Quiz", 2, "line 3"),
        ("a secret for the tests alone", "", 2, "secret"),
        ('kind = "formula"', 'kind = "formular"', 2, "did you mean formula"),
        ("marks = 4.5", "marks = 4.5\nsoluton = 1", 2, "growth, soluton: there is no such key"),
        ("marks = 4.5", "marks = -1", 2, "marks: give a number"),
        ('id = "growth"', 'id = "vc"', 2, "taken"),
        ('id = "growth"', 'id = "total"', 2, "taken"),
        ("{{k}}", "{{j}}", 2, "not named under `let`"),
        ('"5..9"', '"9..5"', 2, "nothing to choose from"),
        ('"1..6"', '"1..10**5"', 1, "too many cases"),
        ('"m + 1"', '"m + q"', 1, "growth, solution: q is not defined"),
        (
            '"m + 1"',
            '"m + 1"\nequals = "growth(intervals(m), m)"',
            1,
            "at m = 2 it gives 3, but the right value is 4",
        ),
        ('"m + 1"', '"size(thresholds(m))"', 1, "size may not be used"),
        (
            '"m + 1"',
            '"m + 1"\nmistakes = [{answer = "1 + m", reason = "?"}]',
            1,
            "not marked wrong",
        ),
        ('name = "d"', 'name = "d"\nallow = ["vc", "H"]', 1, "the echo `d = vc(H)` earns 2 marks"),
        ('"size(A) == d"', '"size(A) > d"', 1, "none of these passes"),
    ],
)
def test_the_check_names_the_authors_mistake(course, old, new, status, cause):
    ran = edited(course, old, new)
    assert ran.status == status
    assert cause in ran.text


@pytest.mark.parametrize(
    ("question", "status", "text"),
    [
        ('kind="proof"\nfor="a: Real"\nshow="a*a >= 0"\nsolution="qed"', 0, "closes in one step"),
        ('kind="proof"\nfor="a: Real"\nshow="a >= 0"\nsolution="qed"', 1, "this is false"),
        ('kind="true-or-false"\nfor="m: Nat"\nclaim="m < 3"\nholds=true', 1, "fails at m = 3"),
        ('kind="counterexample"\nfor="m: Nat"\nclaim="m >= 0"', 1, "finds no counterexample"),
        ('kind="counterexample"\nfor="H: Class"\nclaim="vc(H) < 2"', 0, "falsify"),
    ],
)
def test_the_check_looks_into_claims(course, question, status, text):
    course.write(f'version=1\ntitle="T"\n[[question]]\nid="q"\ntext="?"\nmarks=1\n{question}')
    ran = course.run("assignment", "check", course.folder)
    assert ran.status == status
    assert text in ran.text
