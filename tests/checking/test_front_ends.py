"""The command line, the workbench, pytest and Python treat the same input in the same way."""

import importlib
import json
import sys

import pytest

from shatterproof import check
from shatterproof.site.worker import falsify, prove
from shatterproof.site.worker.course import Course
from shatterproof.values.errors import InputError

THEOREMS = """\
from shatterproof import Nat, theorem

@theorem("helper", proof="helper.proof")
def helper(m: Nat) -> bool:
    return 2 * sum(i for i in range(m)) == m * (m - 1)
"""
CITING = """
@theorem("user", proof="user.proof")
def user(m: Nat) -> bool:
    return 2 * sum(i for i in range(m)) + m == m * m
"""
HELPER_PROOF = """\
theorem helper
induction on m
base:
    2*sum(i for i in range(0)) == 0
step:
    2*sum(i for i in range(m + 1))
      == 2*sum(i for i in range(m)) + 2*m
      == m*(m - 1) + 2*m  by induction
      == (m + 1)*m
"""
USER_PROOF = """\
theorem user
2*sum(i for i in range(m)) + m
  == m*(m - 1) + m  by helper
  == m*m
"""


@pytest.fixture(params=["the same file", "an import"])
def citing_file(request, pytester):
    """A file with the theorem `user`, whose proof needs the theorem `helper`."""
    pytester.makefile(".proof", helper=HELPER_PROOF, user=USER_PROOF)
    pytester.syspathinsert()
    if request.param == "the same file":
        return pytester.makepyfile(citing=THEOREMS + CITING)
    pytester.makepyfile(cited=THEOREMS)
    return pytester.makepyfile(citing=f"from cited import Nat, helper, theorem\n{CITING}")


def test_every_front_end_lets_a_proof_cite_the_same_theorems(citing_file, command, pytester):
    assert check(importlib.import_module("citing").user).clauses[0].proof.verdict == "proved"
    checked = command("check", citing_file, "--json", "--jobs", 1).json["results"][-1]
    assert ("proof", "proved") in [(e["engine"], e["outcome"]) for e in checked["evidence"]]
    assert command("prove", "user.proof", "--theorems", citing_file).status == 0
    assert prove.prove(Course.of([citing_file]), USER_PROOF)["verdict"] == "proved"
    run = pytester.runpytest_subprocess("-p", "shatterproof.pytest_plugin", "citing.py::user")
    run.stdout.fnmatch_lines(["user * proved * checked steps"])


def test_a_theorem_in_a_notebook_may_cite_its_neighbours(pytester, monkeypatch):
    pytester.makefile(".proof", helper=HELPER_PROOF, user=USER_PROOF)
    notebook = type(sys)("__main__")
    source = pytester.makepyfile(cell=THEOREMS + CITING)
    exec(compile(source.read_text(), source, "exec"), vars(notebook))
    monkeypatch.setitem(sys.modules, "__main__", notebook)
    assert check(notebook.user).clauses[0].proof.verdict == "proved"


def in_workbench(handler, *arguments):
    """The verdict, or the message of the error."""
    try:
        return handler(Course(), *arguments)["verdict"]
    except InputError as error:
        return str(error)


def on_command_line(command, *arguments):
    run = command(*arguments, "--json")
    return json.loads(run.out)["verdict"] if run.out else run.err.removeprefix("error: ").strip()


@pytest.mark.parametrize(
    ("options", "claim", "expected"),
    [
        ([("let", "k=1"), ("let", "k=2")], "k == 2", "k twice"),
        ([("let", "f(k)=k"), ("let", "f(k)=2*k")], "f(1) == 2", "f twice"),
        ([("let", r"f(\epsilon)=2*eps")], "f(1) == 3", "refuted"),
        ([("let", "f(1)=2")], "f(1) == 2", "a name and a value"),
        ([("range", "m=7")], "m == 7", "exhausted"),
        ([("range", "k=1..2")], "m > 0", "k is not a numeric variable"),
        ([("range", "m=0.5..2")], "m > 0", "two Nat ends"),
    ],
)
def test_options_mean_the_same_in_the_workbench(command, options, claim, expected):
    lines = "\n".join([*(" ".join(option) for option in options), claim])
    flags = [word for name, value in options for word in (f"--{name}", value)]
    found = on_command_line(command, "falsify", claim, *flags, "--effort", "quick")
    assert expected in found
    assert in_workbench(falsify.falsify, lines, "quick") == found


def test_the_workbench_opens_no_file(tmp_path):
    (tmp_path / "H.txt").write_text("{1}\n{2}\n")
    with pytest.raises(InputError):
        falsify.falsify(Course(), f"let H = @{tmp_path / 'H.txt'}\nvc(H) == 1", "quick")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("for a: Real\nshow a^2 \\ge 0\na^2 \\ge ?\na^2 \\ge 0\n", "line 3"),
        (
            "for a: Real\nshow a^2 >= 0\nWe have $$0 \\le ? \\le a^2$$\nThen $$a^2 \\ge 0$$",
            "unjustified",
        ),
    ],
    ids=["script", "document"],
)
def test_an_unread_line_of_a_proof_has_the_same_effect(command, tmp_path, text, expected):
    (tmp_path / "a.proof").write_text(text)
    found = in_workbench(prove.prove, text)
    assert expected in found
    assert on_command_line(command, "prove", tmp_path / "a.proof").endswith(found)
