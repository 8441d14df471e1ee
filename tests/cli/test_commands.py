import os
import shlex
import signal
import subprocess
import sys
from fractions import Fraction
from importlib.metadata import version

import pytest

from shatterproof import workers

QUICK = ("--effort", "quick")


def test_falsify_json(command):
    run = command("falsify", "vc(H | G) <= vc(H) + vc(G)", "--for", "H: Class, G: Class", "--json")
    assert (run.status, run.json["verdict"]) == (1, "refuted")
    assert run.json["witness"] == {"H": [[0]], "G": [[1]]}
    assert run.json["sides"] == [1, 0]
    assert {"engine", "outcome", "scope", "cases"} <= set(run.json["evidence"][0])
    assert run.json["repairs"][0]["statement"] == "vc(H | G) <= vc(H) + vc(G) + 1"


def test_every_sort_in_a_witness(command):
    text = (
        "not (points(D) == 2 and D(A) == 1/3 and S == [2] and h == {x} == A == {2} and eps == 1/2)"
    )
    run = command("falsify", text, "--json", "--no-repairs")
    assert run.json["witness"] == {
        "D": ["2/3", "1/3"], "S": [1], "A": [1], "h": [0, 1], "x": 1, "eps": "1/2"
    }  # fmt: skip


@pytest.mark.parametrize(
    ("arguments", "status", "verdict"),
    [
        (["2**vc(H) <= size(H)"], 0, "exhausted"),
        (["m < 100", "--range", "m=1..500"], 1, "refuted"),
        (["m < 100", "--range", "m=1..99"], 0, "exhausted"),
        (["vc(H) <= 2", "--points", "2"], 0, "exhausted"),
        (["vc(H) <= 2", "--engine", "z3"], 1, "refuted"),
        (["vc(H) == 0", "--given", "size(H) < 1"], 3, "vacuous"),
        (["1/m > 0"], 3, "unknown"),
        (["m*kl(P, Q) >= 0"], 3, "unknown"),
        (["x^2 >= x"], 1, "refuted"),
        (["growth(real_thresholds, m) <= m + 1", "--range", "m=9..10"], 3, "unknown"),
        (["-m <= 0"], 0, "exhausted"),
        (["growth(H, m) <= m + 1", "--let", "H=thresholds(6)"], 0, "exhausted"),
        (["shatters(H, A)", "--let", "H={{1}, {2}, {1, 2}}"], 1, "refuted"),
    ],
)
def test_exit_statuses(command, arguments, status, verdict):
    run = command("falsify", *arguments, *QUICK, "--no-repairs")
    assert (run.status, run.out.partition(":")[0]) == (status, verdict)


@pytest.mark.parametrize(
    "arguments",
    [
        ["growth(H, m) <= m**vc(H)", "--given", "m >= 2"],
        ["mean_rep(D, F, m) <= 2*mean_rademacher(F, D, m)", "--given", "m >= 1"],
        ["excess(P, H, h) <= sample_error(S, h)"],
        ["sum(y for y in A) > 0"],
        ["{1} in complement({A})", "--given", "1 not in A"],
        ["D(A) <= vc(H)/2", "--let", 'H=Class(["01", "11"], ["it\'s", "$(x)"])'],
    ],
)
def test_the_printed_command_replays_the_witness(command, arguments):
    lines = command("falsify", *arguments, "--no-repairs").out.splitlines()
    program, *replay = shlex.split(lines[lines.index("replay:") + 1])
    assert (program, command(*replay).out) == ("shatterproof", "False\n")


def test_a_witness_explains_itself(command):
    out = command("falsify", "growth(H, m) <= m**vc(H)", "--given", "m >= 2", "--no-repairs").out
    for part in ("for H: Class, m: Nat", "shattered", "left:  growth(H, m) = 3", "vc(H) = 1"):
        assert part in out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["falsify", "vcc(H) > 0"], "did you mean vc?"),
        (["falsify", "vc(D) > 0", "--for", "D: Dist"], "D is a Dist"),
        (["falsify", "vc(H) > count", "--for", "H: Class"], "count has no sort"),
        (["falsify", "m < 9**9**9"], "too large"),
        (["falsify", "m > 0", "--engine", "z4"], "no engine z4"),
        (["falsify", "m > 0", "--effort", "fast"], "no effort fast"),
        (["falsify", "m > 0", "--range", "k=1..2"], "k is not a numeric variable"),
        (["falsify", "m > 0", "--range", "m=5..1"], "is empty"),
        (["falsify", "m > 0", "--range", "m=0.5..1"], "two Nat ends"),
        (["falsify", "m > 0", "--points", "0"], "from 1 to"),
        (["falsify", "eps > 0", "--for", "eps: Unit", "--let", "eps=2"], "must be a Unit"),
        (["falsify", "tv(D, uniform(3)) < 1"], "two domains"),
        (["eval", "9**9**9"], "too large"),
        (["eval", '__import__("os")'], "no function"),
        (["eval", "(" * 20_000 + "1" + ")" * 20_000], "nested too deeply"),
        (["eval", "1/0"], "division by zero"),
        (["eval", "m"], "not defined"),
        (["eval", "1", "--let", "m"], "a name and a value"),
        (["eval", "vc(H)", "--let", "H=@missing.csv"], "missing.csv"),
        (["check", "saur"], "did you mean sauer?"),
        (["check", "missing.py"], "no file"),
        (["vc"], "give a file"),
        (["vc", "--point", "x", "--parameters", "a", "--member", "x + a"], "must be a condition"),
    ],
    ids=lambda x: str(x)[:40],
)
def test_bad_input(command, arguments, words):
    run = command(*arguments)
    assert (run.status, run.out) == (2, "")
    assert words in run.err
    assert len(run.err) < 400


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("0.1 + 0.2", "3/10"),
        ("4/2", 2),
        ("1 < 2", True),
        ("kl([1, 0], [0, 1])", "inf"),
        ("thresholds(2)", [[0, 0], [1, 0], [1, 1]]),
        ("Functions([[0, 1/2]])", [[0, "1/2"]]),
        ("histogram([1, 1, 3])", ["2/3", 0, "1/3"]),
        ("Sample([3, 1])", [2, 0]),
        ("{x for x in domain(cube(3)) if x > 1}", [1, 2]),
        ("[m*m for m in range(3)]", [0, 1, 4]),
        ("2**20000", 2**20000),
    ],
    ids=lambda x: x if isinstance(x, str) else "",
)
def test_eval_json(command, expression, value):
    assert command("eval", expression, "--json").json == {"value": value}


def test_an_irrational_is_enclosed(command):
    value = command("eval", "sqrt(2)", "--json").json["value"]
    assert Fraction(value["low"]) ** 2 < 2 < Fraction(value["high"]) ** 2


def test_lets_build_on_each_other_and_on_files(command, tmp_path):
    (tmp_path / "H.csv").write_text("a,b\n0,0\n1,0\n1,1\n")
    lets = ["--let", f"H=@{tmp_path / 'H.csv'}", "--let", 'A={"b"}', "--let", "G=traces(H, A)"]
    run = command("eval", "size(G)", *lets, "--json")
    assert (run.json, run.err[:3]) == ({"value": 2}, "H: ")


def test_check_json(command):
    run = command("check", "lemma-10-as-printed", "Example 2", "--json")
    results = {result["id"]: result for result in run.json["results"]}
    assert (run.status, list(results)) == (0, ["lemma-10-as-printed", "example-2", "vc-log-bound"])
    erratum = results["lemma-10-as-printed"]
    assert (erratum["verdict"], erratum["expected"]) == ("refuted", "refuted")
    assert erratum["witness"] == {"F": [[0, 1]], "D": ["1/2", "1/2"], "m": 1}
    assert (erratum["sides"], erratum["given"]) == (["1/2", 0], False)
    assert (results["example-2"]["expected"], results["example-2"]["assumes"]) == ("holds", [])


def test_mutate_json(command):
    run = command("mutate", "vc-log-bound", "--json")
    (result,) = run.json["results"]
    verdicts = {m["statement"]: (m["verdict"], m["witness"]) for m in result["mutants"]}
    assert (run.status, result["id"]) == (0, "vc-log-bound")
    assert verdicts["2**vc(H) < size(H)"] == ("refuted", {"H": [[0]]})
    assert verdicts["2**ldim(H) <= size(H)"] == ("exhausted", None)


def test_vc_of_a_file(command, tmp_path):
    (tmp_path / "H.txt").write_text("{1}\n{3}\n{1, 3}\n{2}\n")
    found = command("vc", tmp_path / "H.txt", "--json", "--growth", "2").json
    assert (found["vc"], found["shattered"], found["verdict"]) == (2, [0, 2], "proved")
    assert (found["points"], found["size"], found["growth"]) == (3, 4, [1, 2, 4])


def test_vc_of_a_family(command):
    family = ["--point", "x, y", "--parameters", "a, b", "--member", "x <= a and y <= b"]
    run = command("vc", *family, "--json")
    assert (run.status, run.json["vc"], run.json["verdict"]) == (0, 2, "proved")
    assert len(run.json["hypotheses"]) == 4


def test_vc_says_at_least_where_it_cannot_decide(command):
    family = ["--point", "x, y", "--parameters", "a, b, c, d"]
    run = command("vc", *family, "--member", "y <= a*x + b and y <= c*x + d", *QUICK)
    assert run.status == 3
    assert run.out.startswith("unknown: the VC dimension is at least ")


def test_the_vocabulary_is_listed(command):
    out = command("vocabulary").out
    assert "growth(H: Class, m: Nat)" in out
    assert max(map(len, out.splitlines())) <= 100


def test_a_trivial_command_loads_nothing_heavy(python):
    script = (
        "import atexit, sys; from shatterproof.cli import main;"
        "heavy = {'numpy', 'z3', 'hypothesis', 'matplotlib', 'jinja2', 'pytest'};"
        "atexit.register(lambda: print(heavy & set(sys.modules))); main()"
    )
    assert python("-c", script, "eval", "1+1").out == "2\nset()\n"


def test_ctrl_c_in_a_finaliser_is_not_lost(python):
    script = """
import signal, time
from shatterproof import cli
class Finalised:
    def __del__(self):
        raise KeyboardInterrupt
def work():
    Finalised()
    for _ in range(2000):
        time.sleep(0.01)
signal.signal(signal.SIGINT, signal.default_int_handler)
cli.app.command()(work)
cli.main()
"""
    run = python("-c", script, "work")
    assert (run.status, run.err) == (130, "")


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("engine", ["enumeration", "hypothesis", "z3"])
def test_ctrl_c_prints_what_was_covered(engine):
    search = [
        "falsify",
        "vc(H | G) <= vc(H) + vc(G) + 1 + m",
        "--effort",
        "deep",
        "--engine",
        engine,
    ]
    script = "from shatterproof.display.terminal import progress as p; p._LOG_SECONDS = 0.5;"
    script += "from shatterproof.cli import main; main()"
    with subprocess.Popen(
        [sys.executable, "-c", script, *search],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        assert "has covered" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=60)
    assert (process.returncode, "Traceback" in err) == (130, False)
    assert "has covered" in out


def test_grade_uses_only_the_cores_that_it_is_allowed(command, tmp_path, monkeypatch):
    counts, process_count = [], workers.process_count

    def recorded(asked, items):
        counts.append(process_count(asked, 100))
        return process_count(asked, items)

    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)
    monkeypatch.setattr(workers, "process_count", recorded)
    command("assignment", "new", tmp_path / "hw")
    command("assignment", "handout", tmp_path / "hw", "--out", tmp_path / "in" / "ada")
    assert command("grade", tmp_path / "hw", tmp_path / "in", "--out", tmp_path / "out").status == 0
    assert set(counts) == {2}


@pytest.mark.parametrize("words", [["notes", "a.tex"], ["constant", "m <= c*m"], ["report"]])
def test_a_page_is_not_written_over_another_file(command, tmp_path, words):
    (tmp_path / "mine.html").write_text("mine")
    for name in ("mine.html", "page.txt"):
        run = command(*words, "--out", tmp_path / name)
        assert (run.status, "report" in run.err) == (2, False)
    assert (tmp_path / "mine.html").read_text() == "mine"


def test_falsify_says_when_it_finds_no_repair(command):
    assert "no repair was found" in command("falsify", "vc(H) == points(H) - 1", *QUICK).out
    assert "repair" not in command("falsify", "vc(H) == points(H) - 1", "--no-repairs").out


def test_a_claim_may_end_with_its_definitions(command):
    claim = "vc(H) <= k where d = size(H), k = d - 2"
    found = command("falsify", claim, "--effort", "quick", "--no-repairs", "--json").json
    assert (found["statement"], found["verdict"]) == ("vc(H) <= size(H) - 2", "refuted")
    assert "defined twice" in command("falsify", claim, "--let", "d=1").err


@pytest.mark.parametrize(
    ("claim", "note"),
    [
        ("R_S(H) <= sqrt(2 ln(|H|)/m)", "m = |S|"),
        ("vcdim(H) <= |X|", "points(H)"),
        ("R_m(H) <= 1", "H was read as a number"),
    ],
)
def test_a_refutation_says_when_it_may_rest_on_a_misreading(command, claim, note):
    assert note in command("falsify", claim, "--effort", "quick", "--no-repairs").out


def test_a_refutation_that_ties_m_to_the_sample_has_no_note(command):
    words = ["R_S(H) <= 1/(4m)", "--given", "m = |S|", "--effort", "quick", "--no-repairs"]
    done = command("falsify", *words)
    assert (done.status, "note:" in done.out) == (1, False)


def test_the_version(command):
    assert command("--version").out.split() == ["shatterproof", version("shatterproof")]


def test_one_statement_of_a_file_is_mutated_and_said_to_be_false(command, tmp_path):
    (file := tmp_path / "mine.py").write_text(
        "from shatterproof import *\n"
        "@theorem('true')\ndef true(m: Nat): return m <= 2*m\n"
        "@theorem('false')\ndef false(m: Nat): return 2*m <= m\n"
    )
    said = {id: command("mutate", f"{file}::{id}", "--jobs", 1).out for id in ("true", "false")}
    assert [id for id in said if "unchanged statement is false" in said[id]] == ["false"]
    assert "did you mean true?" in command("check", f"{file}::truth").err
