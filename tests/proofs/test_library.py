"""The library: its proofs check, a second solver agrees, and users can find its lemmas."""

from collections import Counter

import cvc5
import pytest

from shatterproof.proofs import catalogue, library, library_entries
from shatterproof.proofs.checker import check_lemma
from shatterproof.smt.solver import Solver

ENTRIES = library.entries()


def second_opinion(script):
    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("rlimit-per", "8000")
    solver.setLogic("ALL")
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "question")
    while not (command := parser.nextCommand()).isNull():
        command.invoke(solver, parser.getSymbolManager())
    answer = solver.checkSat()
    return "sat" if answer.isSat() else "unsat" if answer.isUnsat() else "unknown"


def test_the_second_solver_can_contradict():
    assert second_opinion("(declare-fun x () Real) (assert (< 0.0 x))") == "sat"


@pytest.mark.parametrize("subject", library.SUBJECTS)
def test_the_proofs_check_and_cvc5_contradicts_no_step(subject, monkeypatch):
    questions, check = {}, Solver.check

    def recording(solver, script, method):
        reply = check(solver, script, method)
        if reply.status == "unsat":
            questions[script] = None
        return reply

    monkeypatch.setattr(Solver, "check", recording)
    for name in (name for name, entry in ENTRIES.items() if entry.subject == subject):
        assert name in library.record(), f"{name} has changed; run `make library`"
        report = check_lemma(name)
        assert (name, report.verdict, report.line) == (name, "proved", None)
    answers = Counter(map(second_opinion, questions))
    assert answers["sat"] == 0
    assert answers["unsat"] > answers["unknown"]


def test_every_lemma_of_a_file_is_an_entry_with_a_name_of_its_own():
    texts = (library.files(library.__name__) / f"{s}.proof" for s in library.SUBJECTS)
    written = sum(text.read_text(encoding="utf-8").count("\nlemma ") for text in texts)
    assert written == len(library_entries()) - len(library.AXIOMS)


def test_a_lemma_cannot_cite_itself_or_a_later_one(monkeypatch):
    entry = library.LemmaText(
        "first", "numbers", "", "lemma first:\n    show 0 == 1\n    qed by first, last"
    )
    later = library.LemmaText("last", "numbers", "", entry.source)
    monkeypatch.setattr(library, "entries", lambda: {"first": entry, "last": later})
    monkeypatch.setattr(
        library, "lemmas", lambda: {"first": entry.lemma([]), "last": later.lemma([])}
    )
    assert check_lemma("first").verdict == "unjustified"


def test_a_changed_lemma_is_reported(monkeypatch):
    monkeypatch.delitem(library.record(), "assouad")
    assert "changed" in catalogue.fault_in("assouad")


def forget_the_record():
    library.record.cache_clear()
    library.lemmas.cache_clear()


@pytest.fixture
def with_axioms(monkeypatch):
    """Replace the axioms in memory, and have the record read again."""

    def replace(axioms):
        monkeypatch.setattr(library, "AXIOMS", axioms)
        forget_the_record()

    yield replace
    forget_the_record()


FIRST_AXIOM, *OTHER_AXIOMS = library.AXIOMS.items()
CHANGED_AXIOMS = {
    "added": {**library.AXIOMS, "new": ("a: Real", "a == a")},
    "removed": dict(OTHER_AXIOMS),
    "moved": dict([*OTHER_AXIOMS, FIRST_AXIOM]),
    "reworded": {**library.AXIOMS, FIRST_AXIOM[0]: ("a: Real", "a == a")},
}


@pytest.mark.parametrize("change", CHANGED_AXIOMS)
def test_no_lemma_counts_as_checked_once_the_axioms_change(change, with_axioms):
    with_axioms(CHANGED_AXIOMS[change])
    assert library.record().keys() == CHANGED_AXIOMS[change].keys()


def test_the_record_can_be_rewritten_after_the_axioms_change(with_axioms, monkeypatch, tmp_path):
    lemma = next(name for name in ENTRIES if name not in library.AXIOMS)
    expected = library.record()[lemma]
    few = {name: ENTRIES[name] for name in (*library.AXIOMS, lemma)}
    monkeypatch.setattr(library, "entries", lambda: few)
    monkeypatch.setattr(library, "__file__", str(tmp_path / "__init__.py"))
    with_axioms(CHANGED_AXIOMS["moved"])
    catalogue.write_record()

    monkeypatch.setattr(library, "files", lambda package: tmp_path)
    forget_the_record()
    assert library.record()[lemma] == expected


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("Jensen's inequality", "jensen"),
        ("Cauchy–Schwarz", "cauchy-schwarz"),
        ("McDiarmid", "mcdiarmid"),
        ("union bound", "union-bound"),
        ("E(g(y) for y in P)**2", "jensen-square"),
        ("ln(x*y)", "ln-of-a-product"),
        (r"\sqrt{x \cdot y}", "am-gm"),
        ("1 + x <= exp(x)", "exp-above-its-tangent"),
        ("binom(n, j) <= 2^n", "binomial-below-power"),
    ],
)
def test_a_lemma_is_found_by_its_name_or_its_shape(query, first):
    assert catalogue.found_by(query)[0].name == first


def test_the_command(command):
    listed = command("library", "--json").json
    assert len(listed["axioms"]) == len(library.AXIOMS)
    assert {"pinsker", "massart", "binomial-theorem"} <= {each["name"] for each in listed["lemmas"]}
    assert all(each["statement"] for each in (*listed["axioms"], *listed["lemmas"]))
    assert "induction on b" in command("library", "telescoping").out
    assert command("library", "Riemann").status == 1
    assert command("library", "ln(a *) +* 2").status == 2
