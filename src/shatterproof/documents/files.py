"""The files of a document. Only those inside the document's own folder are opened."""

import os
from dataclasses import dataclass
from pathlib import Path

from shatterproof.files.text import read_text
from shatterproof.values.errors import InputError

MAX_BYTES = 2_000_000  # for a document and all that it includes
MAX_FILES = 500
LATEX_SUFFIXES = (".tex", ".ltx", ".latex")
MARKDOWN_SUFFIXES = (".md", ".markdown", ".qmd", ".rmd", ".txt")


@dataclass(frozen=True)
class Place:
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class NotFollowed(InputError):
    """An included file is missing or lies outside the folder. The rest can still be read."""


class Folder:
    """Opens the files of one document, and limits their number and their total size."""

    def __init__(self, document: Path) -> None:
        self._path = document.parent
        self._bytes_left = MAX_BYTES
        self._files_left = MAX_FILES

    def find(self, name: str, suffix: str) -> Path:
        """The file that `\\input{name}` means. A link counts as the file that it points to."""
        for path in (self._path / f"{name}{suffix}", self._path / name):
            real = Path(os.path.realpath(path))
            if not real.is_relative_to(self._path.resolve()):
                raise NotFollowed(f"{name[:80]} is outside the document's folder")
            if os.path.isfile(real):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
                return path
        raise NotFollowed(f"there is no file {name[:80]}")

    def text_of(self, path: Path) -> str:
        self._bytes_left -= path.stat().st_size
        self._files_left -= 1
        if self._bytes_left < 0:
            raise InputError(
                f"{path} takes the document past the limit of {MAX_BYTES:,} bytes; "
                "check one chapter at a time"
            )
        if self._files_left < 0:
            raise InputError(f"{path} takes the document past the limit of {MAX_FILES} files")
        return read_text(path)
