"""Which theorems a proof may cite. Every front end asks here, so that they all agree."""

import sys
from collections.abc import Iterable, Mapping
from types import ModuleType

from shatterproof.language.statements import Statement
from shatterproof.theorems import collection

Library = Mapping[str, Statement]  # by id


def citable(modules: Iterable[ModuleType] = ()) -> Library:
    """The shipped statements, and those that the user's modules define or import.

    A user's statement replaces a shipped one that has the same id. The proof checker accepts a
    citation only if the cited statement's own proof is accepted.
    """
    own = [statement for module in modules for statement in _visible_in(module)]
    return {statement.id: statement for statement in (*collection(), *own)}


def defining_modules(statement: Statement) -> list[ModuleType]:
    """The loaded modules that may have defined the statement: its file, or else a notebook."""
    loaded = list(sys.modules.values())
    # Reading `__dict__` does not make a lazily imported module load.
    of_file = [m for m in loaded if getattr(m, "__dict__", {}).get("__file__") == statement.file]
    candidates = of_file or [sys.modules["__main__"]]
    return [module for module in candidates if statement in _visible_in(module)]


def _visible_in(module: ModuleType) -> list[Statement]:
    return [x for x in vars(module).values() if isinstance(x, Statement)]
