"""The files of the installed shatterproof, which a Gradescope package and the journal need."""

import hashlib
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

import shatterproof


def package_files() -> dict[str, Path]:
    """The files of shatterproof itself, by their names in a wheel."""
    tops = {path.name: path for path in Path(shatterproof.__file__).parent.iterdir()}
    # In a clone these two lie outside the package, and the links to them may be plain files.
    for name in ("strategies", "theorems"):
        tops[name] = Path(str(files(f"shatterproof.{name}")))
    return {
        Path("shatterproof", name, file.relative_to(top)).as_posix(): file
        for name, top in sorted(tops.items())
        for file in (sorted(top.rglob("*")) if top.is_dir() else [top])
        if file.is_file() and "__pycache__" not in file.parts
    }


@cache
def code_digest() -> bytes:
    """A digest of the code that marks, so that an upgrade marks everything afresh."""
    digest = hashlib.sha256(f"{version('z3-solver')} {version('python-flint')}".encode())
    for file in package_files().values():
        digest.update(file.read_bytes())
    return digest.digest()
