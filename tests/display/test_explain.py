import re

THEOREMS = """\
from shatterproof import Nat, Real, definition, erratum, exp, theorem


@definition
def square(x: Real) -> Real:
    '''A number times itself.'''
    return x * x


@theorem("mine", cites="Sheet 1", proof="mine.proof")
def mine(m: Nat) -> bool:
    '''Squares grow.'''
    return square(m) >= m


@erratum("too-strong", repaired_by="mine")
def too_strong(m: Nat) -> bool:
    return square(m) > m
"""
PROOF = "theorem mine\n\nsquare(m)\n  == m*m  by square\n  >= 2*m\n  >= m\n"


def sections(out):
    """The text under each heading of the first statement, with its spaces evened out."""
    parts = re.split(r"^([A-Z][a-z ]+)$", out.partition("=" * 50)[0], flags=re.MULTILINE)
    return {a: " ".join(b.split()) for a, b in zip(parts[1::2], parts[2::2], strict=True)}


def test_a_theorem_in_full(command):
    run = command("explain", "vc-log-bound")
    found = sections(run.out)
    assert run.status == 0
    assert list(found)[:7] == [
        *("Statement", "Definitions", "Place", "Evidence", "Tightest case"),
        *("Refuted neighbours", "Proof"),
    ]
    values = {
        "Statement": ["VC(H)", "|H|"],
        "Definitions": ["shatters(H, A)"],
        "Place": ["Example 2"],
        "Evidence": ["enumeration exhausted"],
        "Tightest case": [" 0%"],
        "Refuted neighbours": ["< for <=", "refuted", "H = {∅}", "0 < 0"],
        "Proof": ["proved", "axioms"],
    }
    assert [(h, x) for h, parts in values.items() for x in parts if x not in found[h]] == []
    assert max(map(len, run.out.splitlines())) <= 100


def test_a_place_explains_all_that_cite_it(command):
    out = command("explain", "example 3", "--jobs", 1).out
    assert re.findall(r"^([a-z][\w-]+): ", out, re.MULTILINE) == [
        "example-3-witnesses",
        "intervals-vc",
    ]


def test_an_erratum_shows_its_witness_and_repair(command):
    run = command("explain", "lemma-10-as-printed")
    found = sections(run.out)
    assert run.status == 0
    assert "1/2 <= 0 is false" in found["Evidence"]
    assert "[error]" in found["Place"]
    assert "Repaired by lemma-10: " in found["Place"]
    assert not {"Proof", "Tightest case"} & set(found)


def test_a_users_file_with_a_broken_proof(command, tmp_path):
    (tmp_path / "mine.py").write_text(THEOREMS)
    (tmp_path / "mine.proof").write_text(PROOF)
    found = sections(command("explain", tmp_path / "mine.py", "--jobs", 1).out)
    assert found["Definitions"] == "square(x) = x⋅x square: A number times itself."
    assert "Cites Sheet 1" in found["Place"]
    assert "too-strong" in found["Refuted neighbours"]
    assert "proved 4 = m⋅m by square refuted 5 ≥ 2m" in found["Proof"]
    assert "refuted: line 5" in found["Proof"]


def test_a_false_theorem_is_not_as_expected(command, hostile_file):
    run = command("explain", hostile_file, "--jobs", 1)
    assert (run.status, "refuted: NOT AS EXPECTED" in run.out) == (1, True)


def test_bad_input(command):
    assert "Lemma 8" in command("explain", "Lemma 88").err
    assert command("explain", "sauer", "--effort", "hard").status == 2
