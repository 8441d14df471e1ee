"""Test that a course's files run with only the packages and files that the browser has."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from shatterproof.files.writing import write_whole
from shatterproof.site.downloads import WHEELS
from shatterproof.site.worker.course import OWN_FOLDER, Course
from shatterproof.values.errors import InputError, ShatterproofError


def check_browser_imports(own_files: Mapping[str, bytes]) -> None:
    """Refuse files that would fail in every student's browser."""
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve()
        write_whole({root / name: content for name, content in own_files.items()})
        script = f"import sys, {__name__} as r; r.load_published(sys.argv[1])"
        command = [sys.executable, "-c", script, str(root)]
        done = subprocess.run(command, cwd=root, capture_output=True, text=True, errors="replace")
    if done.returncode:
        said = done.stderr.strip().rpartition("\n")[2].replace(str(root / OWN_FOLDER), "...")
        raise InputError(
            f"a theorem file would not run in the browser: {said}\n"
            "The site has only that file, its proofs and the modules beside it that it imports. "
            "Write its data into it, and use no packages but shatterproof, hypothesis and numpy."
        )


def load_published(root: str) -> None:
    hide_other_packages(Path(root))
    try:
        Course.published(Path(root))
    except ShatterproofError as error:
        sys.exit(" ".join(str(error).split()))


def hide_other_packages(root: Path) -> None:
    """From now on this process finds only the modules that the browser has, and those in `root`."""
    allowed = {"shatterproof", *sys.stdlib_module_names, *(wheel.module for wheel in WHEELS)}
    allowed |= {path.stem for path in root.rglob("*")}

    class Finder(PathFinder):
        @classmethod
        def find_spec(cls, fullname: str, path: Any = None, target: Any = None) -> Any:
            # Names with an underscore are the private helpers of Python and of the wheels.
            if fullname.partition(".")[0] in allowed or fullname.startswith("_"):
                return super().find_spec(fullname, path, target)
            return None

    os.environ["HYPOTHESIS_NO_PLUGINS"] = "1"  # they would be among the hidden packages
    sys.meta_path[sys.meta_path.index(PathFinder)] = Finder
