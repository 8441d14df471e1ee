"""Write the zip file from which Gradescope builds an autograder."""

import base64
import hashlib
import json
import re
import sys
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

from shatterproof.grading.assignment import Assignment
from shatterproof.grading.handouts import template
from shatterproof.grading.installation import package_files
from shatterproof.grading.platforms.archives import zipped
from shatterproof.grading.records import adjustments, review

VISIBILITIES = ("after_published", "after_due_date", "visible", "hidden")
ASSIGNMENT, OPTIONS, ROSTER = "assignment.json", "options.json", "roster.csv"


def package(
    assignment: Assignment,
    visibility: str,
    unprotected: bool,
    roster: Path | None,
    decisions: Path | None,
    granted: Path | None = None,
) -> bytes:
    version = metadata.version("shatterproof")
    needs = [need for need in metadata.requires("shatterproof") or () if "extra ==" not in need]
    pins = [
        f"{name}=={metadata.version(name)}\n"
        for name in (re.split(r"[^\w.-]", n)[0] for n in needs)
    ]
    files = {
        "setup.sh": template("setup.sh").replace("3.MINOR", f"3.{sys.version_info.minor}").encode(),
        "run_autograder": template("run_autograder").encode(),
        "constraints.txt": "".join(pins).encode(),
        f"shatterproof-{version}-py3-none-any.whl": _wheel(version, needs),
        ASSIGNMENT: json.dumps(assignment.settings.entries, indent=1).encode(),
        OPTIONS: json.dumps({"visibility": visibility, "unprotected": unprotected}).encode(),
    }
    for name, path in ((ROSTER, roster), (review.FILE, decisions), (adjustments.FILE, granted)):
        if path:
            suffix = path.suffix.lower() if path.suffix.lower() in (".xlsx", ".ods") else ".csv"
            files[Path(name).stem + suffix] = path.read_bytes()
    return zipped(files)


def is_package(data: bytes) -> bool:
    """Whether `package` wrote a file. A zip stores its members' names uncompressed."""
    names = ("run_autograder", ASSIGNMENT, OPTIONS, "shatterproof-")
    return data.startswith(b"PK") and all(name.encode() in data for name in names)


def _wheel(version: str, needs: Sequence[str]) -> bytes:
    """A wheel of this installation, since no package index has it."""
    info = f"shatterproof-{version}.dist-info"
    fields = ["Metadata-Version: 2.1", "Name: shatterproof", f"Version: {version}"]
    files = {name: path.read_bytes() for name, path in package_files().items()}
    files[f"{info}/METADATA"] = "\n".join(
        [*fields, *(f"Requires-Dist: {n}" for n in needs), ""]
    ).encode()
    files[f"{info}/WHEEL"] = b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    record = [f"{info}/RECORD,,\n"]
    for name, data in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
        record.append(f"{name},sha256={digest},{len(data)}\n")
    return zipped(files | {f"{info}/RECORD": "".join(record).encode()})
