"""The one place where a user's file becomes text."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from shatterproof.files.limits import MAX_BYTES, at_most
from shatterproof.values.errors import InputError


def read_text(path: Path, max_bytes: int = MAX_BYTES) -> str:
    """The text of a UTF-8 file, with "\\n" for each line end and without a byte order mark."""
    check_readable(path, max_bytes)
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}: line {line} is not UTF-8 text; save the file as UTF-8") from None


def check_readable(path: Path, max_bytes: int = MAX_BYTES) -> None:
    """Refuse anything but a regular file of at most this size, which can be opened."""
    with naming(path):
        if path.is_dir():
            raise InputError("this is a directory; name a file in it")
        if not path.is_file():
            raise InputError("not a regular file" if path.exists() else "no such file")
        at_most(max_bytes, path.stat().st_size, "bytes")
        path.open("rb").close()


def check_characters(text: str) -> None:
    """No table holds the character NUL, but UTF-16 that is read as UTF-8 is full of it."""
    if (position := text.find("\0")) >= 0:
        line = text.count("\n", 0, position) + 1
        raise InputError(f"line {line} holds a NUL, as UTF-16 does; save the file as UTF-8")


@contextmanager
def naming(path: Path | str) -> Iterator[None]:
    """Put the name of a file or a sheet in front of any error in the block."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None


def starts_with(path: Path, signature: bytes) -> bool:
    """Whether a file begins with the bytes that mark a binary format."""
    with path.open("rb") as stream:
        return stream.read(len(signature)) == signature
