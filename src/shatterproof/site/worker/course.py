"""What an instructor has added to the site: their own statements and definitions."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from types import ModuleType

from shatterproof.checking.bindings import own_definitions
from shatterproof.checking.citable import Library, citable
from shatterproof.core.definitions import Definition
from shatterproof.language.modules import run_file
from shatterproof.language.statements import Statement, statements_in
from shatterproof.values.errors import InputError

OWN_FOLDER, OWN_LIST = "course-files", "files.json"


@dataclass(frozen=True, eq=False)
class Course:
    files: Sequence[Path] = ()
    statements: Sequence[Statement] = ()
    definitions: Mapping[str, Definition] = field(default_factory=dict)
    modules: Sequence[ModuleType] = ()

    @classmethod
    def of(cls, files: Sequence[Path]) -> Course:
        """Run the theorem files."""
        statements: list[Statement] = []
        definitions: dict[str, Definition] = {}
        modules = [run_file(str(file)) for file in files]
        for file, module in zip(files, modules, strict=True):
            if not (own_definitions(module) or statements_in(module)):
                raise InputError(f"{file} has no @theorem, @erratum or @definition")
            statements += statements_in(module)
            definitions |= own_definitions(module)
        return cls(files, statements, definitions, modules)

    @classmethod
    def published(cls, root: Path) -> Course:
        """The files that the site was built with, as they are unpacked under `root`."""
        folder = root / OWN_FOLDER
        return cls.of([folder / name for name in json.loads((folder / OWN_LIST).read_bytes())])

    @cached_property
    def library(self) -> Library:
        return citable(self.modules)
