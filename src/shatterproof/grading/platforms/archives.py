"""The files in a folder or a zip. Nothing is unpacked to disk, and no link is followed."""

import io
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import IO

from shatterproof.values.errors import InputError

MAX_BYTES = 16 << 20  # of one file, once unpacked

_CLUTTER = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", "venv", "node_modules")
_DAMAGE = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True)
class ArchiveEntry:
    path: tuple[str, ...]
    open: Callable[[], IO[bytes]] | None  # None for a folder
    refusal: str = ""  # why it is not read
    saved: float = 0  # when, in seconds; only the order within one submission means anything
    upload: int = 0  # the platform's number for it, which is higher for a later upload

    @property
    def name(self) -> str:
        return self.path[-1]

    def read(self) -> bytes:
        if self.refusal or not self.open:
            raise InputError(self.refusal or "is a folder")
        try:
            with self.open() as file:
                data = file.read(MAX_BYTES + 1)  # whatever size a zip may claim
        except _DAMAGE:
            raise InputError("is damaged, locked or protected by a password") from None
        if len(data) > MAX_BYTES:
            raise InputError(f"is larger than the limit of {MAX_BYTES >> 20} MB")
        return data


def _is_clutter(name: str) -> bool:
    return name in _CLUTTER or (name.startswith((".", "~$")) and name != "..")


def entries_in(path: Path) -> list[ArchiveEntry]:
    """List the files in a folder or a zip file, in order of their paths."""
    if path.is_dir():
        return list(_walk(path, ()))
    if not path.is_file():
        raise InputError(f"there is no folder or zip file {path}")
    try:
        return _members(zipfile.ZipFile(path))
    except _DAMAGE:
        raise InputError(f"{path} is neither a folder nor a readable zip file") from None


def entries_in_zip(data: bytes) -> list[ArchiveEntry]:
    try:
        return _members(zipfile.ZipFile(io.BytesIO(data)))
    except _DAMAGE:
        raise InputError("is not a readable zip file") from None


def _walk(folder: Path, above: tuple[str, ...]) -> Iterator[ArchiveEntry]:
    for child in sorted(folder.iterdir()):
        # A name that is not text in the system's encoding could not be written to a report.
        path = (*above, os.fsencode(child.name).decode(errors="replace"))
        if _is_clutter(child.name):
            continue
        if child.is_symlink() or not (child.is_dir() or child.is_file()):
            yield ArchiveEntry(path, partial(io.BytesIO), "is a link or a device, not a file")
        elif child.is_file():
            yield ArchiveEntry(path, partial(_opened, child), saved=child.stat().st_mtime)
        elif len(path) < 20 and os.access(child, os.R_OK | os.X_OK):
            yield ArchiveEntry(path, None)
            yield from _walk(child, path)
        else:
            yield ArchiveEntry(path, partial(io.BytesIO), "is a folder that cannot be opened")


def _opened(path: Path) -> IO[bytes]:
    return path.open("rb")


def _members(archive: zipfile.ZipFile) -> list[ArchiveEntry]:
    found = []
    for member in archive.infolist():
        path = tuple(part for part in re.split(r"[/\\]", member.filename) if part not in ("", "."))
        refusal = ""
        if ".." in path or member.filename.startswith(("/", "\\")):
            refusal = "points outside its zip file"
        elif stat.S_ISLNK(member.external_attr >> 16):
            refusal = "is a link, not a file"
        elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            refusal = "is compressed in an unusual way"  # whose output cannot be capped
        if path and not any(map(_is_clutter, path)):
            is_folder = member.filename.endswith(("/", "\\"))
            opener = None if is_folder else partial(archive.open, member)
            found.append(ArchiveEntry(path, opener, refusal, _saved(member)))
    return sorted(found, key=lambda entry: entry.path)


def _saved(member: zipfile.ZipInfo) -> float:
    try:
        return datetime(*member.date_time, tzinfo=UTC).timestamp()
    except ValueError:  # some programs write a date of zeros
        return 0


def zipped(files: Mapping[str, bytes]) -> bytes:
    """A zip without dates, so that the same files always give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, so that the mode counts even if this is Windows
            member.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
