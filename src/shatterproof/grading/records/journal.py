"""The marks found so far, kept on disk so that an interrupted run goes on where it stopped."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict
from fractions import Fraction
from pathlib import Path

from shatterproof.files.writing import naming_errors, write_whole
from shatterproof.grading.assignment import Assignment
from shatterproof.grading.assignment_file.settings import check_version
from shatterproof.grading.installation import code_digest
from shatterproof.grading.isolation.sandbox import Sandbox
from shatterproof.grading.marks import Mark
from shatterproof.grading.submissions.marking import Job

FILE, VERSION = ".journal.jsonl", 1


def fingerprint(assignment: Assignment, sandbox: Sandbox) -> str:
    """Return a digest of the assignment, the sandbox and the installed code."""
    setting = (assignment.settings.entries, sandbox, code_digest())
    return hashlib.sha256(repr(setting).encode()).hexdigest()


def key_of(job: Job, setting: str) -> str:
    return hashlib.sha256(repr((setting, job)).encode(errors="backslashreplace")).hexdigest()


class Journal:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.marks: dict[str, Sequence[Mark]] = {}
        for line in path.read_bytes().splitlines() if path.exists() else ():
            found = 0
            with suppress(ValueError, TypeError, KeyError):  # a line cut short is worked out again
                entry = json.loads(line)
                if (found := int(entry["version"])) == VERSION:
                    self.marks[entry["key"]] = [
                        Mark(
                            **m
                            | {"possible": Fraction(m["possible"]), "earned": Fraction(m["earned"])}
                        )
                        for m in entry["marks"]
                    ]
            check_version(found, VERSION, str(path))

    def _line(self, key: str) -> str:
        entry = {"version": VERSION, "key": key, "marks": list(map(asdict, self.marks[key]))}
        return json.dumps(entry, default=str) + "\n"

    def add(self, key: str, marks: Sequence[Mark]) -> None:
        self.marks[key] = marks
        with naming_errors(self.path), self.path.open("a", encoding="utf-8") as file:
            file.write(self._line(key))

    def keep_only(self, keys: Iterable[str]) -> None:
        write_whole({self.path: "".join(map(self._line, sorted(self.marks.keys() & keys)))})
