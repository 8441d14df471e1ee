"""Which statements a command is about: ids, places in the lecture, or a user's own files."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from types import ModuleType

from shatterproof.checking.citable import Library, citable
from shatterproof.language.modules import run_file
from shatterproof.language.statements import Statement, statements_in
from shatterproof.syntax.source import suggest
from shatterproof.theorems import collection
from shatterproof.values.errors import InputError


@dataclass(frozen=True)
class Selection:
    statements: list[Statement]
    modules: list[ModuleType]  # the user's files, after they were run

    @cached_property
    def library(self) -> Library:
        return citable(self.modules)


def select(names: Sequence[str], *, everything: bool = False) -> Selection:
    """With no names, select the lecture. `everything` adds all the shipped statements."""
    if not names:
        return Selection(collection() if everything else collection("lecture"), [])
    statements, modules = collection() if everything else [], []
    for name in names:
        file, _, id = name.partition("::")
        if not file.endswith(".py"):
            statements += _named(name)
            continue
        modules.append(run_file(file))
        if not (defined := statements_in(modules[-1])):
            raise InputError(f"{file} has no @theorem or @erratum")
        ids = [statement.id for statement in defined]
        if id and id not in ids:
            raise InputError(f"{file} has no statement {id[:60]!r}{suggest(id, ids)}")
        statements += (statement for statement in defined if id in ("", statement.id))
    return Selection(list(dict.fromkeys(statements)), modules)


def _named(name: str) -> list[Statement]:
    wanted, known = " ".join(name.lower().split()), collection()
    found = [s for s in known if s.id == wanted] or [s for s in known if s.cites.lower() == wanted]
    if not found:
        from shatterproof.proofs.named import NAMED_LEMMAS  # the prover is slow to import

        known += NAMED_LEMMAS
        found = [s for s in known if s.id == wanted]
    if not found:
        names = [text for s in known for text in (s.id, s.cites) if text]
        advice = suggest(name, names) or "; `shatterproof check --all` lists them"
        raise InputError(f"there is no statement {name[:60]!r}{advice}")
    return found
