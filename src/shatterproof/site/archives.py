"""What the browser runs: Python itself, the wheels, this package and the files of a course."""

import gzip
import hashlib
import io
import json
import os
import re
import sys
import tarfile
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path

from shatterproof.grading import installation
from shatterproof.grading.platforms.archives import zipped
from shatterproof.language.statements import Statement
from shatterproof.site.downloads import NPM_PACKAGES, WHEELS
from shatterproof.site.worker.course import OWN_FOLDER, OWN_LIST

# z3's library is in its wheel twice, and is loaded by the name without a version.
_NOT_RUN = re.compile(r"/tests/|/$|\.(pyi|pxd|h|c|a)$|libz3\.so\.|linux-gnu\.so$")
# Python runs this as it starts. It saves about a quarter of the time to the first verdict.
_SITECUSTOMIZE = b"""\
# zipimport compiles each module twice, the first time only to learn the name of its file.
import zipimport
def get_filename(self, name):
    suffix = "/__init__.py" if self.is_package(name) else ".py"
    return f"{self.archive}/{self.prefix}{name.rpartition('.')[2]}{suffix}"
zipimport.zipimporter.get_filename = get_filename
"""
_PYODIDE_NOTICE = "Pyodide is under the Mozilla Public License 2.0. Its source: https://pyodide.org"


def runtime_files(downloads: Mapping[str, bytes]) -> dict[str, bytes]:
    """The runtime's files. Their suffixes are ones that every static host serves correctly."""
    files, licences = {}, [_PYODIDE_NOTICE, "Each wheel in wheels/ holds its own licence."]
    for package in NPM_PACKAGES:
        member = _members(downloads[package.file])
        if package.module:
            files[module_file(package.name)] = member[package.module]
            licences.append(f"{package.name} {package.version}\n\n{member['LICENSE'].decode()}")
        else:
            files["pyodide.js"] = member["pyodide.mjs"]
            files["pyodide.asm.js"] = member["pyodide.asm.mjs"]
            files["pyodide-lock.json"] = member["pyodide-lock.json"]
            library = _unzipped(member["python_stdlib.zip"])
            files["python_stdlib.zip"] = zipped(library | {"sitecustomize.py": _SITECUSTOMIZE})
            # Few hosts compress WebAssembly, and this saves 6 MB.
            files["pyodide.wasm.bin"] = gzip.compress(member["pyodide.asm.wasm"], 6, mtime=0)
    files |= {f"wheels/{wheel.name}.zip": _trimmed(downloads[wheel.file]) for wheel in WHEELS}
    return files | {"LICENSES.txt": "\n\n".join(licences).encode()}


def _trimmed(wheel: bytes) -> bytes:
    """The wheel without its tests, headers and type stubs, which are a fifth of the download."""
    return zipped({name: x for name, x in _unzipped(wheel).items() if not _NOT_RUN.search(name)})


def _unzipped(content: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def module_file(package: str) -> str:
    return f"modules/{package.lstrip('@').replace('/', '-')}.js"


def _members(archive: bytes) -> dict[str, bytes]:
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        streams = ((member.name.partition("/")[2], tar.extractfile(member)) for member in tar)
        return {name: stream.read() for name, stream in streams if stream}


def package_files() -> dict[str, bytes]:
    """This package as it is installed, without the page's scripts."""
    files = {
        name: path.read_bytes()
        for name, path in installation.package_files().items()
        if not (name.startswith("shatterproof/site/static/") or path.name.startswith("."))
    }
    metadata = f"Metadata-Version: 2.1\nName: shatterproof\nVersion: {version('shatterproof')}\n"
    return files | {"shatterproof.dist-info/METADATA": metadata.encode()}


def own_files(theorem_files: Sequence[Path], statements: Sequence[Statement]) -> dict[str, bytes]:
    """The user's theorem files, their proofs and the modules beside them that they import.

    The files must have been run already, so that their imports are known.
    """
    files: dict[str, bytes] = {}
    listed = []
    for number, file in enumerate(path.resolve() for path in theorem_files):
        proofs = [s.proof.resolve() for s in statements if s.proof and Path(s.file) == file]
        paths = [path for path in (file, *proofs, *_imported_from(file.parent)) if path.is_file()]
        root = os.path.commonpath([path.parent for path in paths])
        names = {path: f"{number}/{path.relative_to(root).as_posix()}" for path in paths}
        files |= {f"{OWN_FOLDER}/{name}": path.read_bytes() for path, name in names.items()}
        listed.append(names[file])
    return files | {f"{OWN_FOLDER}/{OWN_LIST}": json.dumps(listed).encode()}


def _imported_from(folder: Path) -> Iterator[Path]:
    """The loaded modules that were found because this folder is on the import path."""
    for name, module in list(sys.modules.items()):
        place = folder.joinpath(*name.split("."))
        candidates = (place.with_name(f"{place.name}.py"), place / "__init__.py")
        file = getattr(module, "__dict__", {}).get("__file__")
        if file and Path(file) in candidates and name.partition(".")[0] != "shatterproof":
            yield Path(file)


def digest(files: Mapping[str, bytes]) -> str:
    hashes = sorted((name, hashlib.sha256(content).hexdigest()) for name, content in files.items())
    return hashlib.sha256(json.dumps(hashes).encode()).hexdigest()[:12]
