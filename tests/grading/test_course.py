"""A whole run: whatever was sent, the review, and the regrade."""

import csv
import multiprocessing
import os
import signal
import stat
import subprocess
import sys
import time
import zipfile

import pytest

from shatterproof import workers
from shatterproof.grading.answers import Answer


def totals(rows):
    return {student: (row["total"], row["pending"]) for student, row in rows.items()}


def test_everyone_gets_a_row_whatever_they_sent(course):
    full, only_vc, nothing, unread = ("7.5", "0"), ("3", "4.5"), ("0", "0"), ("0", "7.5")
    expected = {"absent": nothing}

    def sent(outcome, path, content=None, **changes):
        student = path.split("/")[0].removesuffix(".zip").removesuffix(".md")
        content = content(course.sheet(student)) if callable(content) else content
        course.submit(path, content, **changes)
        expected[student] = outcome

    def zipped(members):
        return lambda sheet: course.zipped("z.zip", members(sheet)).read_bytes()

    link = zipfile.ZipInfo("answers.md")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    sent(full, "plain")
    sent(full, "renamed/hw 2 FINAL (1).txt", str)
    sent(full, "loose.md", str)
    sent(full, "deep/hw/mine/answers.md", str)
    sent(full, "notepad/answers.md", lambda s: "\ufeff" + s.replace("\n", "\r\n"))
    sent(full, "ansi/answers.md", lambda s: (s + "café “x”").encode("cp1252"))
    sent(full, "indented/answers.md", lambda s: s.replace("\n", "\n    "))
    sent(full, "unclosed/answers.md", lambda s: s.replace("\n```\n", "\n"))
    sent(full, "nested", growth="```python\nways = m + 1\n```")
    sent(full, "zipped.zip", zipped(lambda s: {"hw/answers.md": s, "__MACOSX/._answers.md": b"\0"}))
    sent(full, "copy/answers copy.md", str)
    course.run(
        "assignment",
        "handout",
        course.folder,
        "--student",
        "copy",
        "--out",
        course.submissions / "copy",
    )
    sent(only_vc, "quotes", growth="ways = “m + 1”")
    sent(only_vc, "huge", growth="ways = " + "1 + " * 2_000_000 + "m")
    sent(only_vc, "nesting", growth="ways = " + "(" * 5000 + "m" + ")" * 5000)
    sent(only_vc, "signs", growth="ways = " + "-" * 15_000 + "m")
    sent(only_vc, "python", growth="ways = __import__('os').system('exit')")
    sent(only_vc, "tower", growth="ways = 9**9**9**9")
    sent(only_vc, "outside/answers.md", lambda s: s.replace("ways = m + 1\n```", "```\nm + 1"))
    sent(only_vc, "photo", growth="")
    sent(only_vc, "photo/page 2.jpg", b"\xff\xd8\0")
    sent(nothing, "empty/answers.md", "")
    sent(unread, "binary/answers.md", bytes(range(256)) * 99)
    sent(unread, "utf16/answers.md", lambda s: s.encode("utf-16"))
    sent(unread, "essay/answers.md", "The first is 2, I think.")
    sent(unread, "future/answers.md", lambda s: s.replace("version = 1", "version = 2"))
    sent(unread, "two/a.md", str)
    sent(unread, "two/b.md", lambda s: s.replace("m + 1", "m"))
    sent(unread, "broken.zip", b"PK\3\4 and no more")
    sent(unread, "slip.zip", zipped(lambda s: {"../../escaped/answers.md": s}))
    sent(unread, "ziplink.zip", zipped(lambda s: {link: "../plain/answers.md"}))
    sent(unread, "bomb.zip", zipped(lambda s: {"answers.md": s + " " * 50_000_000}))
    sent(unread, "crowd.zip", zipped(lambda s: {f"{i}.md": "x" for i in range(3000)}))
    (course.submissions / "link").mkdir()
    (course.submissions / "link" / "answers.md").symlink_to(course.submissions / "plain/answers.md")
    (course.submissions / "folder").mkdir()
    expected |= {"link": unread, "folder": nothing}

    rows = course.grade("--roster", course.file("roster.txt", "absent\nplain\n"))
    assert totals(rows) == expected
    assert rows["absent"]["status"] == "missing"
    assert len(list((course.out / "feedback").glob("*.html"))) == len(expected)
    assert not list(course.home.parent.glob("escaped")) + list(course.home.rglob("escaped"))
    for student, cause in {
        "huge": "too long", "nesting": "nested too deeply", "future": "upgrade", "utf16": "UTF-8",
        "slip": "points outside", "ziplink": "is a link", "bomb": "16 MB", "two": "a.md, b.md",
    }.items():  # fmt: skip
        assert cause in course.feedback(student)


def test_one_decision_covers_identical_answers_and_survives(course_with_prose):
    course = course_with_prose
    for student, prose in {
        "ada": "One  gap\neach.",
        "bob": "One gap each.",
        "cy": "Just so.",
    }.items():
        course.submit(student, growth=Answer("m + 1", prose))
    course.submit("dee", growth="m + 1")
    assert totals(course.grade())["ada"] == ("7.5", "2")
    assert [row["students"] for row in course.rows("review.csv")] == ["ada; bob", "cy"]

    comments = {"ada; bob": {"marks": "1,5", "comment": "- Which gaps?"}, "cy": {"comment": "Hm"}}
    course.decide(lambda row: comments[row["students"]], delimiter=";")
    course.submit("eve", growth=Answer("m", "One gap each."))
    for _ in range(2):
        assert totals(course.grade()) == {
            "ada": ("9", "0"), "bob": ("9", "0"), "cy": ("7.5", "2"), "dee": ("7.5", "0"),
            "eve": ("4.5", "0"),
        }  # fmt: skip
        assert "Comment: - Which gaps?" in course.feedback("bob")

    course.submit("cy", growth=Answer("m + 1", "A new argument."))
    course.grade()
    assert [row["comment"] for row in course.rows("review.csv")] == ["'- Which gaps?", "", "Hm"]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"marks": "3"}, "more than the 2 possible"),
        ({"marks": "1/2"}, "row 2: write the marks as a number"),
        ({"marks": "-1"}, "row 2"),
        ({"marks": "accept"}, "for a stamp"),
        ({"marks": "1", "key": ""}, "key is missing"),
        ({"key": "v2-0123"}, "upgrade"),
    ],
)
def test_a_bad_decision_is_refused_and_loses_nothing(course_with_prose, cells, cause):
    course = course_with_prose
    course.submit("ada")
    course.grade()
    course.decide(lambda row: cells)
    before = course.outputs()
    ran = course.run("grade", course.folder, course.submissions, "--out", course.out)
    assert (ran.status, course.outputs()) == (2, before)
    assert cause in ran.text


def test_a_quote_left_open_does_not_swallow_decisions(course):
    course.submit("ada")
    course.out.mkdir()
    (course.out / "review.csv").write_text('key,marks,comment\nv1-a,1,"Good\nv1-b,2,Fine\n')
    ran = course.run("grade", course.folder, course.submissions, "--out", course.out)
    assert (ran.status, "quote left open" in ran.text) == (2, True)


def test_decisions_survive_a_sort_that_takes_the_headings_along(course_with_prose):
    course = course_with_prose
    for i in range(25):
        course.submit(f"s{i}", growth=Answer("m + 1", f"Argument {i}."))
    course.grade()
    course.decide(lambda row: {"marks": "1"})
    path = course.out / "review.csv"
    headings, *rows = path.read_text().splitlines()
    for above in (3, 25):
        path.write_text("\n".join([*rows[:above], headings, *rows[above:]]))
        assert set(totals(course.grade()).values()) == {("8.5", "0")}


def test_a_person_can_overrule_the_checker_by_the_key_in_the_summary(course):
    for student, answer in {"ada": "ways = m", "bob": "ways=m", "cy": "2**m"}.items():
        course.submit(student, growth=answer)
    course.grade()
    summary = (course.out / "summary.txt").read_text(encoding="utf-8")
    key = summary.split("2 students (key ")[1].split(")")[0]
    (course.out / "review.csv").write_text(f"key,marks\n{key},4\n")
    assert [row["growth"] for row in course.grade().values()] == ["4", "4", "0"]


def test_a_stamp_that_does_not_match_goes_to_review(course):
    ada = course.sheet("ada")
    assert ada.split("## 1.")[1] != course.sheet("bob").split("## 1.")[1]
    course.submit("ADA/answers.md", ada)
    course.submit("shared/answers.md", course.sheet("everyone"))
    course.submit("bob/answers.md", ada)
    course.submit("cy/answers.md", ada.replace("student = ada", "student = cy"))
    course.submit("dee/answers.md", "## 1." + course.sheet("dee").split("## 1.")[1])
    rows = totals(course.grade())
    assert [s for s in rows if rows[s] == ("0", "7.5")] == ["bob", "cy", "dee"]
    assert rows["ADA"] == rows["shared"] == ("7.5", "0")
    course.decide(
        lambda row: {"marks": {"bob": "accept", "cy": "1", "dee": "own"}[row["students"]]}
    )
    rows = totals(course.grade())
    assert [rows[s] for s in ("bob", "cy", "dee")] == [("7.5", "0"), ("1", "0"), ("7.5", "0")]


def test_changing_the_variants_after_the_handout_is_noticed(course):
    course.submit("ada")
    course.write((course.folder / "assignment.toml").read_text().replace("5..9", "10..11"))
    assert totals(course.grade()) == {"ada": ("0", "7.5")}


def test_a_regrade_is_identical_on_one_core_or_two_and_after_an_interruption(
    course, sandbox, monkeypatch
):
    (course.folder / "assignment.toml").unlink()
    course.run("assignment", "new", course.folder)
    guess = "def vc_dimension(H):\n    return {frozenset('abc'), 'x', 'y'}"
    for i, (samples, union) in enumerate(
        [("1/eps", "H = {{1}}\nG = {{2}}"), ("9/eps", "H = 1")] * 2
    ):
        course.submit(
            f"s{i}", samples=samples, union=union, solving="d*ln(m) <= m/8", program=guess + " " * i
        )
    course.submit("proof")
    course.grade()
    first = course.outputs()
    for path in first:
        (course.out / path).unlink()
    with monkeypatch.context() as patch:  # new processes, each with a hash seed of its own
        patch.setattr(workers, "get_context", multiprocessing.get_context)
        course.grade("--jobs", 2)
    assert course.outputs() == first

    journal = course.out / ".journal.jsonl"
    lines = journal.read_text().splitlines(keepends=True)
    journal.write_text("".join(lines[:3]) + lines[3][:50])
    course.grade()
    assert "reused for 3 students" in course.ran.text
    assert course.outputs() == first


@pytest.mark.skipif(os.name != "posix", reason="it signals a process group, as a terminal does")
def test_ctrl_c_while_the_workers_start_prints_no_traceback(course):
    course.submit("ada")
    words = ["grade", course.folder, course.submissions, "--out", course.out]
    run = subprocess.Popen(
        [sys.executable, "-m", "shatterproof", *words],
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a CI job may ignore it
    )
    while run.poll() is None and not (course.out / ".journal.jsonl").exists():
        time.sleep(0.01)
    time.sleep(0.1)
    os.killpg(run.pid, signal.SIGINT)
    said = run.communicate()[1].decode()
    assert (run.returncode, "Traceback" in said) == (130, False)
    assert course.grade()["ada"]["total"] == "7.5"


def test_a_corrected_solution_is_not_answered_from_the_journal(course):
    course.submit("ada")
    course.grade()
    course.write((course.folder / "assignment.toml").read_text().replace("m + 1", "m + 2"))
    assert course.grade()["ada"]["growth"] == "0"


class Fatal:
    """Ends the process that unpickles it, as a crash in a library would."""

    def __reduce__(self):
        import os

        return os._exit, (1,)


def test_a_crash_costs_one_sheet(course, monkeypatch):
    def with_a_fatal_second_job(work, jobs, processes):
        return workers.Pool(work, [jobs[0], Fatal(), *jobs[2:]], processes)

    monkeypatch.setattr("shatterproof.grading.course.Pool", with_a_fatal_second_job)
    for student in ("ada", "bob", "cy"):
        course.submit(student)
    found = totals(course.grade("--jobs", 2))
    assert found == {"ada": ("7.5", "0"), "bob": ("0", "7.5"), "cy": ("7.5", "0")}


def test_names_and_answers_stay_text(course_with_prose):
    course = course_with_prose
    names = ["=1+1", "<script>alert(1)</script>", "@SUM(A1)", "../up", "CON"]
    roster = course.file("roster.csv", "id,name\n" + "".join(f"{n},{n}\n" for n in names))
    course.run(
        "assignment",
        "handout",
        course.folder,
        "--roster",
        roster,
        "--solved",
        "--out",
        course.submissions,
    )
    course.submit("+cmd", growth=Answer("=2+2", "=HYPERLINK(1)\x1b[2J"))
    rows = course.grade("--roster", roster)
    assert len(rows) == 6
    assert [rows[s]["total"] for s in ("'=1+1", names[1], "../up", "CON")] == ["7.5"] * 4
    assert {path.suffix for path in course.outputs()} == {".csv", ".txt", ".html", ".jsonl", ""}
    assert not any(b"\x1b" in data for data in course.outputs().values())
    assert not (course.home / "up").exists()
    for name in ("grades.csv", "review.csv"):
        with (course.out / name).open(encoding="utf-8-sig", newline="") as file:
            assert not [c for row in csv.reader(file) for c in row if c.startswith(tuple("=+-@"))]
