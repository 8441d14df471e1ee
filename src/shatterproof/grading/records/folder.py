"""The output folder of `grade`, and the rule that protects what people have entered.

We replace only what we wrote ourselves. A ledger in the folder lists it: a digest of each file,
and each grade that went into a gradebook file. Anything else is a person's. And we write no zero
while work may exist that we could not give to its author.

Every file is written by `save`, and every grade must pass `reason_to_withhold`.
"""

import html
import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from hashlib import sha256
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from shatterproof.files.writing import check_replaceable, encoded, on_disk, write_whole
from shatterproof.grading.assignment_file.settings import check_version
from shatterproof.grading.platforms import tables
from shatterproof.grading.platforms.gradebooks import EXCUSAL, Proposal
from shatterproof.values.errors import InputError

LEDGER, VERSION, COPIES = ".written.jsonl", 1, "copies"
ATTACHMENTS = "attachments"
_LOCK = ".lock"
_ROUNDING = Fraction(1, 200)  # the platforms export a grade with two decimal places
_UNKNOWN = ""  # the digest of a file that we wrote, if the ledger does not say with what content


@contextmanager
def opened(folder: Path) -> Iterator["OutputFolder"]:
    """The folder, for this run alone. The system frees the lock however the run ends."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(folder / _LOCK).acquire(timeout=0)
    except Timeout:
        raise InputError(
            f"another `grade` is writing to {folder}; wait for it to end, or choose another --out"
        ) from None
    with held:
        yield OutputFolder(folder)


class OutputFolder:
    """Files are named by their path inside the folder, with `/`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._digests: dict[str, str] = {}
        self._grades: dict[str, list[str]] = {}  # all that each student was ever given
        self._seen: set[str] = set()  # digests of our comments, and of copies of review.csv
        self.edits: dict[str, str] = {}  # the edits of review.csv that a run has applied
        self.has_ledger = (path := folder / LEDGER).exists()
        if self.has_ledger:
            try:
                entry = json.loads(path.read_bytes())
                version = int(entry["version"])
                if version <= VERSION:
                    self._digests, self._grades = dict(entry["files"]), dict(entry["grades"])
                    self._seen = set(entry.get("seen", ()))
                    self.edits = dict(entry.get("edits", {}))
            except (ValueError, TypeError, KeyError):
                raise InputError(f"{path} is damaged; delete it and grade again") from None
            check_version(version, VERSION, str(path))

    def path(self, name: str) -> Path:
        return self.folder / on_disk(name)

    def mark_as_ours(self, names: Iterable[str]) -> None:
        """Take over files that may have been edited: each is copied before it is replaced."""
        for name in names:
            if self.path(name).is_file():
                self._digests.setdefault(name, _UNKNOWN)

    def claim(self, names: Iterable[str], roster: Path | None = None) -> None:
        """Refuse, before anything is written, if a person's file has one of these names."""
        advice = "`grade` did not write it, so move it or choose another --out"
        for name in names:
            path = self.path(name)
            if roster and path.exists() and path.samefile(roster) and self._is_edited(name):
                raise InputError(f"the roster {roster} would be replaced; move it out of --out")
            if name not in self._digests or path.is_dir():
                check_replaceable(path, lambda content: False, advice)

    def save(
        self, files: Mapping[str, str | bytes], withdrawn: Collection[str] = ()
    ) -> dict[str, Path]:
        """Write the files and remove the `withdrawn`. Returns the copies of what was edited."""
        self.claim(files)
        new = {name: encoded(text) for name, text in files.items()}
        gone = [name for name in withdrawn if name in self._digests]
        old = {n: self.path(n).read_bytes() for n in (*new, *gone) if self.path(n).is_file()}
        copies = {
            name: self._place_for_copy(name)
            for name, content in old.items()
            if content != new.get(name) and self._is_edited(name)
        }
        self._digests = {name: d for name, d in self._digests.items() if name not in gone}
        self._digests |= {name: sha256(content).hexdigest() for name, content in new.items()}
        ledger = {"version": VERSION, "files": self._digests, "grades": self._grades}
        ledger |= {"seen": sorted(self._seen), "edits": self.edits}
        write_whole(
            {copy: old[name] for name, copy in copies.items()}
            | {self.folder / LEDGER: encoded(json.dumps(ledger, sort_keys=True) + "\n")}
            | {self.path(name): data for name, data in new.items() if data != old.get(name)}
        )
        for name in gone:
            self.path(name).unlink(missing_ok=True)
        return copies

    def _is_edited(self, name: str) -> bool:
        return sha256(self.path(name).read_bytes()).hexdigest() != self._digests.get(name)

    def _place_for_copy(self, name: str) -> Path:
        path = self.path(f"{COPIES}/{name}")
        numbered = (path.with_stem(f"{path.stem}-{n}") for n in count(1))
        return next(copy for copy in numbered if not copy.exists())

    def remember(self, grades: Mapping[str, str]) -> None:
        """Note what goes into a gradebook file, to know it again in the platform's next export."""
        for student, grade in grades.items():
            self._grades[student] = sorted({*self._grades.get(student, ()), grade})

    def was_applied(self, name: str) -> bool:
        """Whether an earlier run has applied this copy of review.csv, as it is now."""
        return sha256(self.path(name).read_bytes()).hexdigest() in self._seen

    def record_as_applied(self, name: str) -> None:
        self._seen.add(sha256(self.path(name).read_bytes()).hexdigest())

    def may_comment(self, cell: str, comment: str) -> bool:
        """Whether a gradebook's comment is empty or one of ours. If so, `comment` is noted."""
        if cell.strip() and _comment_digest(cell) not in self._seen:
            return False
        self._seen.add(_comment_digest(comment))
        return True

    def store(self, name: str, content: bytes) -> None:
        """Keep a student's file for the marking page. Its name is made from its content."""
        if not (path := self.path(f"{ATTACHMENTS}/{name}")).exists():
            write_whole({path: content})

    def reason_to_withhold(self, proposal: Proposal, doubt: str, *, replace: bool = False) -> str:
        """Why a grade must stay out of the gradebook, or nothing if it may go in.

        `doubt` says why some work may not have reached its author. With `replace`, the instructor
        has said that a submission's marks go over whatever number the gradebook has.
        """
        cell, is_zero = proposal.cell.strip(), tables.number(proposal.grade) == 0
        if cell and not self._may_replace(proposal, replace):
            return f"the gradebook has {cell} already"
        if not proposal.submitted and proposal.awaited:
            return f"nothing is in the download, but {proposal.awaited}"
        return f"no zero is written, because {doubt}" if doubt and is_zero else ""

    def _may_replace(self, proposal: Proposal, replace: bool) -> bool:
        if (entered := tables.number(proposal.cell)) is None:  # such as EX, for excused
            ever = (proposal.grade, *self._grades.get(proposal.student, ()))
            return proposal.cell.strip().upper() == EXCUSAL and EXCUSAL in ever
        ours = [proposal.grade]
        if proposal.submitted:
            if replace:
                return True
            ours += self._grades.get(proposal.student, ())
        return any(abs(entered - Fraction(g)) <= _ROUNDING for g in ours if g != EXCUSAL)


def _comment_digest(comment: str) -> str:
    """A platform may give a comment back with other markup and spacing than it was sent with."""
    words = tables.label(html.unescape(re.sub(r"<[^<>]*>", "", comment)))
    return sha256(words.encode()).hexdigest()[:16]
