"""Every page that names an assumption also states it, and the tally says what it counts."""

import re

import pytest

import shatterproof as sp
from shatterproof.checking.assumptions import stated
from shatterproof.display.html.fragments import templates
from shatterproof.theorems import collection
from shatterproof.values.citations import STATEMENTS

DUDLEY = "Let g be a function and V a vector space"
OWN = """
from shatterproof import *

@theorem("planes")
def planes() -> bool:
    return vc(half_planes) == 3
"""


def words(text):
    return " ".join(re.sub(r"</?[a-z][^>]*>", " ", text).split())


def test_whatever_can_be_assumed_has_a_statement():
    assert all(len(a.words) > 30 for a in stated(STATEMENTS))


@pytest.mark.parametrize(
    ("arguments", "statement"),
    [
        (["falsify", "vc(half_planes) == 3"], DUDLEY),
        (["vc", "--point", "x", "--parameters", "a,s", "--member", "s*(x-a) > 0"], DUDLEY),
        (["explain", "dudley's bound"], DUDLEY),
        (["explain", "subsets-of-a-size"], "A set of n points has binom(n, k) k-subsets."),
    ],
    ids=lambda x: x[0] if isinstance(x, list) else "",
)
def test_a_command_states_it_once(command, arguments, statement):
    done = command(*arguments)
    assert (done.status, words(done.out).count(statement)) == (0, 1)


def test_a_notebook_states_it():
    cell = templates().get_template("cell.html")
    assert DUDLEY in words(cell.render(macro="result", x=sp.check("vc(half_planes) == 3")))


def test_the_report_states_it_and_explains_its_count(command, tmp_path):
    (tmp_path / "own.py").write_text(OWN)
    command("report", tmp_path / "own.py", "growth-defined", "--out", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    section = page.partition('<section id="assumptions">')[2].partition("</section>")[0]
    assert DUDLEY in words(section)
    assert "Of these, 1 rests on assumptions" in words(page)
    assert "1 statement is refuted as printed, and is counted in its corrected form." in page


def test_the_report_links_each_lemma_and_axiom_of_a_proof_to_its_statement(command, tmp_path):
    command("report", "lemma-10-abs", "--out", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    linked = set(re.findall(r'href="#(library-[\w-]+)"', page))
    assert {"library-symmetrisation-two-sided", "library-one-more-draw"} <= linked
    assert linked == set(re.findall(r'<article id="(library-[\w-]+)"', page))


def test_the_checklist_ends_on_the_table_and_the_tally(command):
    *_, table, tally = command("check", "example-2", "growth-defined").out.split("\n\n")
    assert re.findall(r"^\w\S*", table, re.MULTILINE) == [
        "statement",
        "example-2",
        "growth-defined",
    ]
    assert tally.splitlines() == [
        "1 statement is refuted as printed, and is counted in its corrected form.",
        "2 statements: 2 proved",
    ]


def test_a_remark_on_the_constant_of_theorem_5_is_no_erratum():
    (statement,) = [s for s in collection("lecture") if s.id == "theorem-5-pac"]
    verdicts = {clause.name: clause.verdict for clause in sp.check(statement).clauses}
    assert "refuted" not in verdicts.values()
    assert verdicts["constant 1"] == "proved"
