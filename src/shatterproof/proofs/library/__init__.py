"""The library: lemmas that are written in the proof language, and proved from the axioms.

Proving them all takes minutes, so `checked.json` records those that have been checked, by the
digest of their text and that of the axioms. `shatterproof library --check` and the tests prove
them afresh.
"""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files

from shatterproof.core.definitions import Definition
from shatterproof.language.statements import Clause
from shatterproof.proofs.reading import headers
from shatterproof.proofs.reading.expressions import Reader
from shatterproof.proofs.reading.script import ScriptLine, read_script, split
from shatterproof.proofs.search.lemmas import Lemma
from shatterproof.proofs.triggers import ABOUT, WHENEVER, Trigger
from shatterproof.proofs.trusted import kernel
from shatterproof.proofs.trusted.proof_primitives import PROOF_PRIMITIVES
from shatterproof.vocabulary import NAMESPACE

# Every proof may use these, as a student may use school algebra. An assignment must allow the rest.
BASIC = ("axioms", "numbers", "sets", "sums", "means", "samples", "classes")
# A lemma may use only those before it, so no proof goes in a circle.
SUBJECTS = (
    *BASIC[1:],
    *("series", "inequalities", "counting", "moments", "independence", "concentration"),
    *("shattering", "intervals", "second-samples", "learning", "lower-bounds"),
)
RECORD = "checked.json"
_AXIOMS_KEY = "axioms.txt"  # in the record; no lemma can have this name
READER = Reader(NAMESPACE)
_LEMMA = re.compile(r"((?:^#.*\n)*)(^lemma ([\w-]+):\n(?:(?: .*)?\n)*)", re.MULTILINE)
_OPERATION = re.compile(r"\w+(?=\()|\*\*")
_KEYWORDS = "E sum prod max min all any len range ** Class Dist Sample Functions".split()

_AXIOM = re.compile(r"^([a-z-]+) for (.*)\n((?: .*\n)+)", re.MULTILINE)
_AXIOM_TEXT = (
    files("shatterproof.proofs.trusted").joinpath("axioms.txt").read_text(encoding="utf-8")
)
AXIOMS = {
    name: (names, " ".join(said.split())) for name, names, said in _AXIOM.findall(_AXIOM_TEXT)
}

# The trigger of each axiom. Triggers only guide the search, so they need not be trusted.
_WHENEVER = {
    "exp-of-a-sum": "exp(a + b); written, thorough",
    "square-root": "sqrt(a); final",
    "factorial": "factorial(n); written",
    "inclusion": "A <= B; final, nested",
    "extensionality": "A == B; written, nested",
    "one-member": "{t}; final, nested",
    "union": "A | B; final, nested",
    "intersection": "A & B; final, nested",
    "difference": "A - B; final, nested",
    "union-of-sets": "union_of(C); final",
    "labelled-points": "labelled(A); final",
    "class": "H",
    "class-of-a-set": "Class(C, A)",
    "functions": "F; final",
    "functions-of-a-set": "Functions(C)",
    "function-of-a-table": "{x: f(x) for x in V}",
    "sum-over-one-member": "sum(f(x) for x in {t}); smaller",
    "last-factor": "prod(f(i) for i in range(k, m)); written",
    "product-of-positive-factors": "prod(f(x) for x in C); written",
    "max-is-attained": "max(f(x) for x in W if p(x))",
    "min-is-attained": "min(f(x) for x in W if p(x))",
    "plain-mean": "E(f(x) for x in C); written, thorough",
    "support": "D; final",
    "mass-of-a-set": "D(A); total",
    "distribution-of-masses": "Dist({x: f(x) for x in V})",
    "draws": "S; final",
    "sample-of-a-list": "Sample([u(x) for x in L], A)",
    "append": "append(S, t); nested",
    "replaced": "replaced(S, i, t); nested",
    "one-more-draw": "E(f(S) for S in samples(D, m + 1)); written",
}


@dataclass(frozen=True)
class LemmaText:
    """An axiom or a lemma, as it is written."""

    name: str
    subject: str
    doc: str
    source: str
    first_line: int = 1

    @cached_property
    def _parts(self) -> tuple[list[ScriptLine], list[ScriptLine]]:
        (lemma,) = read_script("\n" * (self.first_line - 1) + self.source)
        return headers.split_header(lemma.block)

    @property
    def steps(self) -> list[ScriptLine]:
        return self._parts[1]

    @cached_property
    def header(self) -> list[ScriptLine]:
        """The lines up to `show`. They are parsed alone, because parsing the proof is slower."""
        (lemma,) = read_script(_header(self.source))
        return headers.split_header(lemma.block)[0]

    @cached_property
    def clause(self) -> Clause:
        return headers.stated(self.header, self.first_line, READER)

    @property
    def digest(self) -> str:
        return _digest(self.source)

    def lemma(self, axioms: Sequence[str]) -> Lemma:
        def read() -> tuple[kernel.Theorem, tuple[Trigger, ...]]:
            theorem = kernel.recorded(self.clause, axioms)
            return theorem, headers.triggers(self.header, self.clause, READER)

        needs = {}
        for kind in (ABOUT, WHENEVER):
            if lines := re.findall(rf"^ +{kind} (.*)", self.source, re.MULTILINE):
                terms = [term for line in lines for term in split(line.partition(";")[0])]
                needs[kind] = frozenset.intersection(*map(_operations, terms))
        return Lemma(self.name, read, needs)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _axioms_digest() -> str:
    """This changes when an axiom is added, removed, reworded or moved, but not with a comment."""
    return _digest(json.dumps(AXIOMS))


def _header(source: str) -> str:
    """The text up to the end of the `show` line, which may go on in lines indented further."""
    found = re.match(r"(?s).*?\n    show [^\n]*(?:\n      [^\n]*)*", source)
    return found[0] if found else source


def _operations(pattern: str) -> frozenset[str]:
    """Operations that the normal form of the pattern is sure to have."""
    names = frozenset(_OPERATION.findall(pattern.replace("Pr(", "E("))) - {"size", "points"}
    return frozenset(
        n
        for n in names
        if n in _KEYWORDS or n in PROOF_PRIMITIVES or isinstance(NAMESPACE.get(n), Definition)
    )


def _axioms() -> Iterator[LemmaText]:
    for name, (variables, statement) in AXIOMS.items():
        trigger = f"    whenever {_WHENEVER[name]}\n" if name in _WHENEVER else ""
        source = f"lemma {name}:\n    for {variables}\n{trigger}    show {statement}"
        yield LemmaText(name, "axioms", "", source)


def _lemmas(subject: str) -> Iterator[LemmaText]:
    text = files(__name__).joinpath(f"{subject}.proof").read_text(encoding="utf-8")
    for found in _LEMMA.finditer(text):
        doc = " ".join(row.lstrip("# ") for row in found[1].splitlines())
        yield LemmaText(
            found[3], subject, doc, found[2].rstrip(), text.count("\n", 0, found.start(2)) + 1
        )


@cache
def entries() -> Mapping[str, LemmaText]:
    """The axioms, and then the lemmas in the order of their proofs."""
    every = [*_axioms(), *(entry for subject in SUBJECTS for entry in _lemmas(subject))]
    return {entry.name: entry for entry in every}


@cache
def record() -> dict[str, Sequence[str]]:
    """Return the axioms that each entry depends on, leaving out lemmas that need checking again.

    A lemma needs checking again if its own text has changed, or if any axiom has.
    """
    checked = json.loads(files(__name__).joinpath(RECORD).read_text(encoding="utf-8"))
    found: dict[str, Sequence[str]] = {name: [name] for name in AXIOMS}
    if checked.get(_AXIOMS_KEY) != _axioms_digest():
        return found
    for name, entry in entries().items():
        digest, _, marks = checked.get(name, "").partition(" ")
        if digest == entry.digest:
            found[name] = [axiom for axiom, mark in zip(AXIOMS, marks, strict=True) if mark == "x"]
    return found


def record_text(checked: Mapping[str, Sequence[str]]) -> str:
    """Return the text of checked.json, given the axioms that each checked lemma depends on.

    A lemma's line has its digest, and then an x in the position of each of those axioms.
    """
    lines = {_AXIOMS_KEY: _axioms_digest()}
    for name, axioms in checked.items():
        marks = "".join("x" if axiom in axioms else "." for axiom in AXIOMS)
        lines[name] = f"{entries()[name].digest} {marks}"
    return json.dumps(lines, indent=0) + "\n"


@cache
def lemmas() -> dict[str, Lemma]:
    return {name: entries()[name].lemma(axioms) for name, axioms in record().items()}
