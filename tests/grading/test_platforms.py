import csv
import io
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from shatterproof import InputError
from shatterproof.grading import gradescope
from shatterproof.grading.answers import Answer
from shatterproof.grading.platforms import rosters

GRADEBOOK = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (77),Final Score
,,,,,Manual Posting,
    Points Possible,,,,,7.50,(read only)
"Doe, Jane",3143,0042,jdoe,A,,0
"Roe, Rick",3144,0043,rroe,A,,0
=1+1,3145,0044,eq,B,,0
"Nobody, Ned",3146,0045,ned,B,,0
"Student, Test",9,,abc,A,,0
"""
WORKSHEET = """\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum Grade",\
"Grade can be changed","Last modified (submission)","Last modified (grade)","Feedback comments"
"Participant 11","Zoë Li",zoe@u.edu,Submitted,,15.00,Yes,"Monday, 5 October 2026, 9:00 AM",-,
"Participant 12","Al_B",al@u.edu,Submitted,,15.00,Yes,"Monday, 5 October 2026, 9:05 AM",-,Hi
"Participant 13","Cy",cy@u.edu,Submitted,,15.00,Yes,-,-,
"""
METADATA = """---
submission_1:
  :submitters:
  - :name: Jane O'Doe
    :sid: '0042'
    :email: jane@u.edu
  - :name: "Zo\\xEB"
    :sid:
    :email: zoe@u.edu
  :created_at: 2026-10-05 09:00:00.000000000 Z
  :results:
    output: |-
      submission_2:
        :submitters:
        - :name: Forged
  :history:
  - :submitters:
    - :name: Old
submission_2:
  :submitters:
  - :name: 'Rick: R'
    :sid: '43'
    :email: rick@u.edu
"""
NO_PROSE = {"growth": "m + 1"}


def test_a_canvas_download(course_with_prose):
    course = course_with_prose
    download = course.zipped(
        "submissions.zip",
        {
            "doejane_LATE_3143_207797_answers-2.md": course.sheet("jdoe", **NO_PROSE),
            "roerick_3144_207798_hw_1_2_answers.txt": course.sheet("3144"),
            "11_3145_text.html": "<p>" + course.sheet("0044", growth="m").replace("\n", "<br>"),
        },
    )
    rows = course.grade("--roster", course.file("gradebook.csv", GRADEBOOK), source=download)
    assert (rows["3143"]["note"][:4], rows["3144"]["pending"]) == ("late", "2")
    assert (course.out / "canvas.csv").read_text().splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (77)",
        "Points Possible,,,,,7.5",
        '"Doe, Jane",3143,0042,jdoe,A,7.5',
        "'=1+1,3145,0044,eq,B,3",
        '"Nobody, Ned",3146,0045,ned,B,0',
    ]


@pytest.mark.parametrize(
    ("roster", "student", "file", "column"),
    [
        (GRADEBOOK, "jdoe", "canvas.csv", "Quiz (77)"),
        (WORKSHEET, "zoe@u.edu", "moodle.csv", "Grade"),
    ],
)
def test_a_plain_folder_is_exported_to_the_platform_of_its_roster(
    course, roster, student, file, column
):
    course.submit(student)
    course.grade("--roster", course.file("roster.csv", roster))
    students = [row for row in course.rows(file) if row.get("Student") != "Points Possible"]
    assert students[0][column] == "7.5"
    assert not list(course.out.glob("*.zip"))


def test_a_canvas_download_without_a_roster(course):
    course.submit("submissions/van_der_berg_31_207_answers.md", course.sheet("31"))
    course.submit("submissions/LATE_anon_aB3x_208_answers.md", course.sheet("everyone"))
    rows = course.grade("--column", "Quiz 1 (5)")
    assert {student: row["total"] for student, row in rows.items()} == {
        "31": "7.5",
        "anon_aB3x": "7.5",
    }
    assert course.rows("canvas.csv")[1:] == [
        {"Student": "van_der_berg", "ID": "31", "SIS User ID": "", "SIS Login ID": "",
         "Section": "", "Quiz 1 (5)": "7.5"}
    ]  # fmt: skip


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_a_moodle_download_fills_in_the_worksheet(course, joint):
    download = course.zipped(
        "moodle.zip",
        {
            f"Zoë Li_11_assignsubmission_file{joint}answers.md": course.sheet("zoe@u.edu"),
            f"Al_B_12_assignsubmission_file{joint}answers.md": course.sheet("someone else"),
        },
    )
    worksheet = course.file("Grades.csv", WORKSHEET)
    course.grade("--roster", worksheet, source=download)
    assert "out of 7.5, but the platform's are out of 15" in course.ran.text
    course.grade("--roster", worksheet, "--scale", source=download)
    original = csv.DictReader(io.StringIO(WORKSHEET[1:]))
    filled = [row | {"Grade": grade} for row, grade in zip(original, ("15", "", "0"), strict=True)]
    rows = course.rows("moodle.csv")
    assert "7.5 of 7.5" in rows[0]["Feedback comments"]
    for i in (0, 2):  # the student with marks pending gets no comment either
        filled[i]["Feedback comments"] = rows[i]["Feedback comments"]
    assert rows == filled


def test_a_worksheet_in_another_language(course):
    course.submit("Zoë Li_11_assignsubmission_file/answers.md", course.sheet("everyone"))
    text = "ID;Nimi;Posti;Tila;Arvosana;Maksimi;Muokattu\nOsallistuja 11;Zoë;z@u.fi;x;;7,50;-\n"
    options = ("--roster", course.file("w.csv", text))
    ran = course.run("grade", course.folder, course.submissions, "--out", course.out, *options)
    assert (ran.status, "--column" in ran.text) == (2, True)
    course.grade(*options, "--column", "Arvosana")
    assert (course.out / "moodle.csv").read_text(encoding="utf-8") == text.replace(";;", ";7.5;")


def test_a_gradescope_export(course):
    top = "assignment_9_export"
    download = course.zipped(
        "export.zip",
        {
            f"{top}/submission_metadata.yml": METADATA,
            f"{top}/submission_1/answers.md": course.sheet("zoe@u.edu"),
            f"{top}/submission_2/answers.md": course.sheet("43", growth="m"),
        },
    )
    course.grade(source=download)
    assert (course.out / "gradescope.csv").read_text(encoding="utf-8").splitlines()[1:] == [
        "Jane O'Doe,0042,jane@u.edu,7.5,7.5",
        "Rick: R,43,rick@u.edu,3,7.5",
        "Zoë,,zoe@u.edu,7.5,7.5",
    ]


def test_a_zip_of_a_plain_folder(course):
    files = {f"all/{student}/answers.md": course.sheet(student) for student in ("ada", "bob")}
    rows = course.grade(source=course.zipped("all.zip", files))
    assert {student: row["total"] for student, row in rows.items()} == {"ada": "7.5", "bob": "7.5"}


@pytest.mark.parametrize(
    "text",
    [
        "ada\nbob\n",
        "```csv\nid,name\nada,Ada\nbob,Bob\n```\n",
        "\ufeffID\r\nada\r\n\r\nbob\r\n",
        "Class list\n\nName;Student ID\nAda L;ada\n;\nBob;bob\n",
        "Course:,CS101\nid,name\nada,Ada\nbob,Bob\n",
        "sep=\t\nname\temail\tid\nAda\ta@u.edu\t ada \nBob\tb@u.edu\tbob\n",
        'First Name,Last Name,SID\nAda,"L, jr",ada\nBob,B,bob\nBob,B,bob\n',
    ],
)
def test_rosters_as_they_are_saved(course, text):
    assert [s.id for s in rosters.read(course.file("r.csv", text)).students] == ["ada", "bob"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no students"),
        ("ada,Ada L\nbob,Bob\n", "name the column"),
        ("id,name\nada,Ada\nADA,Other\n", "rows 2 and 3"),
        ("id,name\n,Ada\n", "row 2: there is no id"),
        ("id\n1.23457E+11\n", "rounded"),
        ("ada,Ada L\nid,name\nzed,Zed\n", "row 1: ada looks like a student"),
        ("ada\nsid\nzed\n", "row 1: ada looks like a student"),
    ],
)
def test_an_ambiguous_roster_is_refused(course, text, cause):
    with pytest.raises(InputError, match=cause):
        rosters.read(course.file("r.csv", text))


def test_ids_that_a_spreadsheet_has_made_into_numbers_still_match(course):
    for student in ("0042", "43", "007", "7"):
        course.submit(student)
    rows = course.grade("--roster", course.file("r.csv", "id\n42\n43.0\n007\n7\n"))
    assert {s: row["total"] for s, row in rows.items()} == dict.fromkeys(
        ("42", "43.0", "007", "7"), "7.5"
    )


def autograder(course, files, *options):
    """What Gradescope lays out before it runs a submission."""
    home, package = course.home / "autograder", course.home / "autograder.zip"
    ran = course.run(
        "assignment", "package", course.folder, "--for", "gradescope", "--out", package, *options
    )
    assert ran.status == 0
    with zipfile.ZipFile(package) as archive:
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
        archive.extractall(home / "source")
    for folder in ("submission", "results"):
        (home / folder).mkdir(exist_ok=True)
    for name, text in files.items():
        (home / "submission" / name).write_text(text, encoding="utf-8")
    users = [{"email": "ada@u.edu", "id": 5, "name": "Ada"}]
    (home / "submission_metadata.json").write_text(json.dumps({"users": users}))
    return home


def results_in(home):
    results = json.loads((home / "results" / "results.json").read_text())
    assert {results[f"{key}_format"] for key in ("output", "test_output", "test_name")} == {"text"}
    assert all(0 <= test["score"] <= test["max_score"] for test in results["tests"])
    return results


def test_gradescope_shows_the_form_at_once_and_marks_later(course_with_prose):
    course = course_with_prose
    sheet = course.sheet("ada", growth=Answer("m + 2", "Gaps."))
    roster = course.file("roster.csv", "id,email\nada,ada@u.edu\n")
    gradescope.run(home := autograder(course, {"answers.md": sheet}, "--roster", roster))
    results = results_in(home)
    assert [(t["score"], t["visibility"]) for t in results["tests"]] == [
        (3, "after_published"), (0, "after_published"),
    ]  # fmt: skip
    assert "2 to be decided by a person" in results["tests"][1]["name"]
    assert "growth, ways: it has a value" in results["output"]
    assert "not 2" not in results["output"]

    course.submit("ada/answers.md", sheet)
    course.grade()
    course.decide(lambda row: {"marks": "2"})
    gradescope.run(
        autograder(course, {}, "--roster", roster, "--review", course.out / "review.csv")
    )
    assert [test["score"] for test in results_in(home)["tests"]] == [3, 2]


def test_gradescope_says_when_a_sheet_is_missing_or_not_ones_own(course):
    gradescope.run(home := autograder(course, {}))
    assert "No sheet was found" in results_in(home)["output"]
    gradescope.run(autograder(course, {"answers.md": course.sheet("bob")}))
    (test,) = results_in(home)["tests"]
    assert (test["visibility"], test["extra_data"]) == ("visible", {"pending": 7.5})


@pytest.mark.install
def test_the_gradescope_scripts_run(course):
    (course.folder / "assignment.toml").unlink()
    course.run("assignment", "new", course.folder)
    course.run(
        "assignment",
        "handout",
        course.folder,
        "--student",
        "ada@u.edu",
        "--solved",
        "--out",
        course.out,
    )
    files = {path.name: path.read_text(encoding="utf-8") for path in course.out.iterdir()}
    home = autograder(course, files, "--run-unprotected")
    (home / "run_autograder").write_bytes((home / "source" / "run_autograder").read_bytes())
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"SHATTERPROOF_HOME": str(course.home / "opt"), "PATH": path}
    environment["PIP_COMPILE"] = "0"  # compiling every module of every dependency is slow
    for script in ("source/setup.sh", "run_autograder"):
        subprocess.run(["bash", home / script], env=environment, check=True)
    assert sum(test["score"] for test in results_in(home)["tests"]) == 22
    # Where there is no Landlock, only these permissions keep a program from the package.
    (package,) = (course.home / "opt").glob("venv/lib/*/site-packages/shatterproof")
    assert [path.stat().st_mode & 0o077 for path in (package, home / "source")] == [0, 0]


def test_the_package_has_the_theorems_where_their_links_are_plain_files(course, monkeypatch):
    (course.home / "shatterproof").mkdir()
    for name in ("__init__.py", "theorems", "strategies"):
        (course.home / "shatterproof" / name).write_text(f"../../{name}")
    monkeypatch.setattr("shatterproof.__file__", str(course.home / "shatterproof/__init__.py"))
    (wheel,) = (autograder(course, {}) / "source").glob("*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert {f"shatterproof/{name}/__init__.py" for name in ("theorems", "strategies")} <= set(names)
    assert "shatterproof/theorems" not in names


def test_a_python_without_a_limit_on_digits_grades(course, monkeypatch):
    """Ubuntu 22.04 ships Python 3.11.0rc1, which lacks these two functions."""
    for name in ("set_int_max_str_digits", "get_int_max_str_digits"):
        monkeypatch.delattr(sys, name)
    course.submit("ada")
    assert course.grade()["ada"]["total"] == "7.5"
