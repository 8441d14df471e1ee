"""The checklist. It is checked when the site is built, so it can be read while Python loads."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from importlib.metadata import version

from markupsafe import Markup

from shatterproof.checking import verdicts
from shatterproof.core.definitions import Definition
from shatterproof.display.figures.gallery import figures
from shatterproof.display.typeset.clauses import Claim
from shatterproof.engines import Budget
from shatterproof.files.writing import write_whole
from shatterproof.language.statements import Statement
from shatterproof.notation.formulas import Formula
from shatterproof.site import archives
from shatterproof.site.downloads import cache_folder
from shatterproof.site.linking import Links
from shatterproof.site.names import axes, usual_name
from shatterproof.site.rendering import rendered
from shatterproof.site.worker.claims import text_of
from shatterproof.site.worker.course import Course
from shatterproof.theorems import collection

# The files of this folder that findings depend on. They depend on all of the other folders.
_SOURCES = ("lecture.py", "names.py", "templates/findings.html", "templates/figure.html")


@dataclass(frozen=True)
class Findings:
    """What a check of one statement found."""

    verdict: str
    clauses: Sequence[str]  # for each, its verdict with the scope and any witness, as HTML
    figures: Mapping[str, str]  # as HTML, by title


def findings_on(statement: Statement, library: Mapping[str, Statement]) -> Findings:
    result = verdicts.check(statement, Budget.of("quick"), library)
    clauses = [
        rendered("findings.html", clause=clause, result=found)
        for clause, found in zip(statement.clauses, result.clauses, strict=True)
    ]
    name, labels = usual_name(statement.id), axes(statement)
    # A worker process has a copy of the statement, and only the shipped one has figures.
    shipped = [s for s in collection("lecture") if (s.id, s.file) == (statement.id, statement.file)]
    drawn = {
        figure.title: rendered("figure.html", figure=figure, s=statement, name=name, axes=labels)
        for figure in figures(shipped)
    }
    return Findings(result.verdict, clauses, drawn)


class FindingsCache:
    """The findings on the shipped statements, for as long as the package stays the same."""

    def __init__(self) -> None:
        sources = {
            name: content
            for name, content in archives.package_files().items()
            if "/site/" not in name or name.endswith(_SOURCES)
        }
        engines = {name: version(name).encode() for name in ("z3-solver", "hypothesis")}
        self._key = archives.digest(sources | engines)
        self._path, self._shipped = cache_folder() / "findings.json", set(collection())
        self._known: dict[str, Findings] = {}
        with suppress(OSError, ValueError, KeyError, TypeError):
            stored = json.loads(self._path.read_bytes())[self._key]
            self._known = {id: Findings(**found) for id, found in stored.items()}

    def get(self, statement: Statement) -> Findings | None:
        return self._known.get(statement.id) if statement in self._shipped else None

    def keep(self, findings: Mapping[Statement, Findings]) -> None:
        if new := {s.id: found for s, found in findings.items() if s in self._shipped}:
            self._known |= new
            stored = {id: asdict(found) for id, found in self._known.items()}
            write_whole({self._path: json.dumps({self._key: stored})})


@dataclass(frozen=True)
class ShownClause:
    name: str
    claim: Claim
    findings: Markup
    text: str  # for the editor


@dataclass(frozen=True)
class ChecklistEntry:
    statement: Statement
    name: str
    verdict: str
    clauses: Sequence[ShownClause]
    figures: Sequence[Markup]
    uses: Mapping[Definition, str]  # with the anchor of each
    proof: str


@dataclass(frozen=True)
class Lecture:
    entries: Sequence[ChecklistEntry]
    definitions: Sequence[tuple[Definition, str, Formula]]  # each with its anchor

    @property
    def ids(self) -> set[str]:
        return {entry.statement.id for entry in self.entries}


def lecture_of(
    statements: Sequence[Statement], findings: Sequence[Findings], course: Course
) -> Lecture:
    links, entries, drawn = Links(), [], set[str]()
    for statement, found in zip(statements, findings, strict=True):
        links.used = {}
        clauses = [
            ShownClause(c.name, links.claim(c), Markup(html), text_of(c, course, statement))
            for c, html in zip(statement.clauses, found.clauses, strict=True)
        ]
        pictures = [Markup(html) for title, html in found.figures.items() if title not in drawn]
        drawn |= found.figures.keys()
        proof = statement.proof.read_text(encoding="utf-8-sig") if statement.proof else ""
        name = usual_name(statement.id)
        entries.append(
            ChecklistEntry(statement, name, found.verdict, clauses, pictures, links.used, proof)
        )
    links.used = {}
    formulas: dict[Definition, Formula] = {}
    while waiting := [d for d in links.anchors if d not in formulas]:  # a body may link to more
        formulas |= {definition: links.definition(definition) for definition in waiting}
    ordered = sorted(formulas, key=lambda definition: definition.name.lower())
    return Lecture(entries, [(d, links.anchors[d], formulas[d]) for d in ordered])
