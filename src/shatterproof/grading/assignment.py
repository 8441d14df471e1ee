"""An assignment as its author wrote it, and the paper that one student gets from it."""

from __future__ import annotations

import json
import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from secrets import token_hex
from string import ascii_lowercase
from typing import Any

from shatterproof import files
from shatterproof.files.text import read_text
from shatterproof.grading import lateness
from shatterproof.grading.assignment_file import figures, schema
from shatterproof.grading.assignment_file.escapes import refuse_latex
from shatterproof.grading.assignment_file.settings import Settings, check_version
from shatterproof.grading.evaluation.variants import EVERYONE, draw, folded, signed
from shatterproof.grading.kinds.asymptotic import Asymptotic
from shatterproof.grading.kinds.bound import Bound
from shatterproof.grading.kinds.choice import Choice, TrueOrFalseInWords
from shatterproof.grading.kinds.counterexample import Counterexample, TrueOrFalse
from shatterproof.grading.kinds.formula import FormulaQuestion
from shatterproof.grading.kinds.number import Number
from shatterproof.grading.kinds.program import Programming
from shatterproof.grading.kinds.proof import Proof
from shatterproof.grading.kinds.properties import PropertyTested
from shatterproof.grading.kinds.question import PART_OF, PROSE, STEM, Question
from shatterproof.grading.kinds.shattering import ShatteringFormula, ShatteringProgram
from shatterproof.grading.marks import NONE
from shatterproof.syntax.conventions import NO_CONVENTIONS
from shatterproof.syntax.source import suggest
from shatterproof.values.errors import InputError
from shatterproof.values.spelling import spell

FILE, PUBLIC_FILE, VERSION = "assignment.toml", "questions.json", 1
KINDS: Mapping[str, type[Question]] = {
    "number": Number,
    "formula": FormulaQuestion,
    "counterexample": Counterexample,
    "true-or-false": TrueOrFalse,
    "bound": Bound,
    "proof": Proof,
    "program": PropertyTested,
    "choice": Choice,
    "asymptotic": Asymptotic,
    "shattering": ShatteringFormula,
    "prose": Question,
}
ID = r"[A-Za-z][\w.-]{0,39}"

_STEPS, _MAX_BYTES = 20_000_000, 4 << 20
_TAKEN = ("student", "name", "total", "pending", "possible", "status", "note", "sheet")


@dataclass(frozen=True)
class Paper:
    """The questions as one student has them."""

    title: str
    introduction: str
    student: str
    stamp: str
    questions: Sequence[Question]
    figures: Mapping[str, str] = field(default_factory=dict)  # in base 64, by file name
    late: lateness.Policy | None = None

    @property
    def possible(self) -> Fraction:
        return sum((question.possible for question in self.questions), NONE)

    def question(self, id: str) -> Question:
        return next(question for question in self.questions if question.id == id)

    def handed_out(self) -> dict[str, Any]:
        """Return this paper in the assignment file's format, without solutions or the secret."""
        questions = [question.handed_out() for question in self.questions]
        top: dict[str, Any] = {
            "version": VERSION,
            "title": self.title,
            "introduction": self.introduction,
        }
        if self.figures:
            top[figures.KEY] = dict(self.figures)
        return top | {"question": questions}


@dataclass(frozen=True)
class Assignment:
    settings: Settings  # with the files that it names read in
    _made: dict[Any, Question] = field(default_factory=dict, compare=False)
    _papers: dict[str, Paper] = field(default_factory=dict, compare=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return Assignment, (self.settings,)

    @property
    def secret(self) -> str:
        return self.settings.text("secret", "")

    @property
    def varies(self) -> bool:
        return any(question.variant.drawn for question in self.paper().questions)

    @property
    def has_programs(self) -> bool:
        return any(isinstance(question, Programming) for question in self.paper().questions)

    @cached_property
    def _tables(self) -> list[Settings]:
        return _questions(self.settings)

    def paper(self, student: str = EVERYONE) -> Paper:
        if student not in self._papers:
            self._papers[student] = self._drawn_for(student)
        return self._papers[student]

    def _drawn_for(self, student: str) -> Paper:
        questions = [self._question(table, folded(student)) for table in self._tables]
        drawn = {q.id: q.variant.drawn for q in questions if q.variant.drawn}
        stamp = signed(self.secret, "stamp", folded(student), sorted(drawn.items()))[:16]
        title = " ".join(self.settings.text("title").split())
        introduction = self.settings.text("introduction", "").strip()
        pictures = self.settings.table(figures.KEY, {}).entries
        late = lateness.policy(self.settings)
        return Paper(title, introduction, student, stamp, questions, pictures, late)

    def _question(self, table: Settings, student: str) -> Question:
        """Students with the same values share one object, and so the work of solving it."""
        id = table.text("id")
        if id in self._made:
            return self._made[id]
        if (kind := table.text("kind")) not in KINDS:
            advice = suggest(kind, KINDS) or f"; the kinds are {', '.join(KINDS)}"
            raise table.error("kind", f"there is no kind {kind}{advice}")
        steps = table.whole("steps", self.settings.whole("steps", _STEPS))
        conventions = NO_CONVENTIONS
        for settings in (self.settings, table):
            with settings.naming_key("conventions"):
                conventions = conventions.updated(settings.text("conventions", ""))
        whole = table.text(PART_OF, id)  # the parts of a question share the values drawn
        variant = draw(table.table("let", {}), steps, conventions, self.secret, whole, student)
        if variant.drawn and len(self.secret) < 16:
            raise self.settings.error(
                "secret",
                "variants need a random text of 16 or more characters; put a line such as "
                f'secret = "{token_hex(16)}" at the top of the file',
            )
        if (key := (id, variant.drawn) if variant.drawn else id) not in self._made:
            entries = {k: v for k, v in table.entries.items() if k != "let"}
            code = {k: v for k, v in entries.items() if k == "solution" and "function" in table}
            filled = variant.filled(entries | dict.fromkeys(code), table.place) | code
            made = _kind(table)
            self._made[key] = made(Settings(filled, table.place).checked(made.validator()), variant)
        return self._made[key]


def _kind(table: Settings) -> type[Question]:
    match table.text("kind"):
        case "true-or-false" if "claim" not in table and "for" not in table:
            return TrueOrFalseInWords
        case "shattering" if "function" in table:
            return ShatteringProgram
        case kind:
            return KINDS[kind]


def _parts(table: Settings) -> list[dict[str, Any]]:
    """Split a question into one table for each part. Each part is then a question of its own."""
    if "part" not in table:
        return [dict(table.entries)]
    shared = ("conventions", "steps", "allow")
    table.only(("id", "title", "text", "let", "part", *shared))
    if not 1 <= len(parts := table.tables("part")) <= len(ascii_lowercase):
        raise table.error("part", f"give from 1 to {len(ascii_lowercase)} of them")
    found: list[dict[str, Any]] = []
    stem = table.text("text", "").strip()
    for letter, part in zip(ascii_lowercase, parts, strict=False):
        entries = {key: table.entries[key] for key in shared if key in table} | {**part.entries}
        label, text = part.text("id", letter), part.text("text").strip()
        entries |= {
            "id": f"{table.text('id')}.{label}",
            PART_OF: table.text("id"),
            "title": f"{table.text('title', '')} ({label}) {part.text('title', '')}".strip(),
            "let": {**table.table("let", {}).entries, **part.table("let", {}).entries},
        }
        # The sheet has the shared text once, above the first part.
        found.append(entries | ({STEM: stem} if found else {"text": f"{stem}\n\n{text}"}))
    return found


def _questions(settings: Settings) -> list[Settings]:
    found: dict[str, Settings] = {}
    for table in settings.tables("question"):
        if not re.fullmatch(ID, id := table.text("id"), re.ASCII):
            raise table.error(
                "id", "begin with a letter, and go on with letters, digits or hyphens"
            )
        if id.lower() in (*found, *_TAKEN):
            raise table.error("id", f"{id} is taken, by another question or a column of grades.csv")
        named = Settings(table.entries, f"{settings.place}, question {id}")
        found[id.lower()] = named.checked(schema.OUTLINE)
    if not found:
        raise settings.error("question", "there is none; each begins with [[question]]")
    return list(found.values())


def load(folder: Path, *, is_handed_out: bool = False) -> Assignment:
    """Read the author's folder.

    A LaTeX command between double quotes is refused, as TOML garbles it. Once the assignment
    `is_handed_out` it is too late for that, and such a text does not stop the grading.
    """
    path = folder if folder.is_file() else folder / FILE
    if not path.exists() and (folder / PUBLIC_FILE).exists():
        raise InputError(f"{folder} is a handout; name the folder that has {FILE}")
    text = read_text(path, _MAX_BYTES)
    if not is_handed_out:
        refuse_latex(text, path)
    try:
        entries = tomllib.loads(text, parse_float=str)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        refuse_latex(text, path)
        raise InputError(f"{path}: {error}") from None
    lateness.spell_out_the_date(entries)
    settings = _versioned(entries, path)
    entries["question"] = [part for table in _questions(settings) for part in _parts(table)]
    for table in _questions(settings):
        _read_files(table, path.parent)
    if pictures := figures.read(settings, path.parent):
        entries[figures.KEY] = pictures
    return _validated(Assignment(settings))


def load_public(path: Path) -> Assignment:
    """What `Paper.handed_out` wrote."""
    try:
        return Assignment(_versioned(dict(json.loads(read_text(path, 2 * _MAX_BYTES))), path))
    except (json.JSONDecodeError, TypeError, RecursionError):
        raise InputError(f"{path} is damaged; get the handout again") from None


def _versioned(entries: dict[str, Any], path: Path) -> Settings:
    settings = Settings(entries, path.name)
    # A newer version may have keys that are unknown here, so the version is looked at first.
    if isinstance(version := entries.get("version"), int):
        check_version(version, VERSION, str(path))
    settings.checked(schema.ASSIGNMENT).whole("version")
    return settings


def _read_files(table: Settings, folder: Path) -> None:
    """Replace each { file = ... } with the content of that file."""
    entries: Any = table.entries
    is_text = entries.get("kind") == "proof" or "function" in entries
    if is_text and isinstance(entries.get("solution"), dict):
        with table.naming_key("solution"):
            entries["solution"] = read_text(
                folder / table.table("solution").checked(schema.FILE).text("file")
            )
    let = table.table("let", {})
    for name, entry in let.entries.items():
        if isinstance(entry, dict) and "file" in entry:
            named = let.table(name).only(("file", "kind", "layout"))
            kind, layout = (named.text(key, "") or None for key in ("kind", "layout"))
            with let.naming_key(name):
                reading = files.read(folder / named.text("file"), kind, layout=layout)
            entries["let"][name] = spell(reading.value)


def _validated(assignment: Assignment) -> Assignment:
    """Raise now the errors that would otherwise come up when a sheet is written."""
    for question in assignment.paper().questions:
        _ = question.rules, question.blank, question.possible, question.wording
        _ = question.rubric(""), question.rubric(PROSE)
    return assignment
