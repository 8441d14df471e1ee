"""Find which student each file belongs to, in a plain folder or a platform's download."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath
from typing import Any

from shatterproof.files.writing import from_system
from shatterproof.grading import sheets
from shatterproof.grading.lateness import Arrival, moment
from shatterproof.grading.marks import printable
from shatterproof.grading.platforms import canvas_names
from shatterproof.grading.platforms.archives import ArchiveEntry, entries_in
from shatterproof.grading.platforms.rosters import Student
from shatterproof.values.errors import InputError

PLAIN, GRADESCOPE, CANVAS, MOODLE = "plain", "gradescope", "canvas", "moodle"

_METADATA = "submission_metadata.yml"
_NOT_SHEETS = (".csv", ".xlsx", ".ods", ".toml")
# The id is a participant's or a group's. Moodle's default group has none.
_MOODLE = re.compile(
    r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_(?P<plugin>file|onlinetext)"
    r"(?P<underscore>_?)(?P<file>.*)"
)


@dataclass
class Submission:
    students: Sequence[Student]  # several for a group
    entries: list[ArchiveEntry] = field(default_factory=list)
    arrival: Arrival = field(default_factory=Arrival)
    reply_prefix: str = ""  # how the name of a feedback file begins, in the platform's bulk upload


@dataclass(frozen=True)
class Download:
    platform: str
    submissions: Sequence[Submission]
    ignored: Sequence[str]  # files that are no one's
    guessed: Sequence[str] = ()  # files whose names fit two users

    @property
    def is_anonymous(self) -> bool:
        ids = (submission.students[0].id for submission in self.submissions)
        return self.platform == CANVAS and all(id.startswith(canvas_names.ANONYMOUS) for id in ids)


def read(path: Path, others: Sequence[Path] = (), users: Collection[str] = ()) -> Download:
    """`others` are the grader's own files, which may lie in the same folder.

    `users` are the ids on the roster.
    """
    entries = entries_in(path)
    for other in others:
        with suppress(ValueError):
            inside = other.resolve().relative_to(path.resolve()).parts
            entries = [e for e in entries if not inside or e.path[: len(inside)] != inside]
    if metadata := next((e for e in entries if e.name == _METADATA and len(e.path) <= 2), None):
        return _gradescope(entries, metadata)
    if any(_MOODLE.fullmatch(part) for entry in entries for part in entry.path[:2]):
        return _grouped(MOODLE, entries)
    entries = _unwrapped(entries, zipped=path.is_file())
    files = [entry for entry in entries if entry.open]
    from_canvas = [e for e in files if len(e.path) == 1 and canvas_names.read(e.name)]
    if 2 * len(from_canvas) > len(files):
        return _grouped(CANVAS, entries, users)
    tops = {entry.path[0] for entry in entries}
    if tops and all(re.fullmatch(r"submission_\d+", top) for top in tops):
        raise InputError(f"{path} is from Gradescope, but its {_METADATA} is missing")
    if sheets.FILE in tops and not any(e.path[1:] == (sheets.FILE,) for e in entries):
        student = Student(from_system(path.resolve().stem))
        return Download(PLAIN, [Submission([student], entries)], [])
    return _grouped(PLAIN, entries)


def _unwrapped(entries: list[ArchiveEntry], *, zipped: bool) -> list[ArchiveEntry]:
    """Zipping submissions, or unzipping a download, may put one more folder around them."""
    inner = [replace(entry, path=entry.path[1:]) for entry in entries if entry.path[1:]]
    if len({entry.path[0] for entry in entries}) != 1 or not inner:
        return entries
    from_canvas = all(canvas_names.read(entry.path[0]) for entry in inner)
    several = len({e.path[0] for e in inner if e.path[1:] == (sheets.FILE,)}) > (not zipped)
    return (
        inner
        if from_canvas or (several and all(e.path != (sheets.FILE,) for e in inner))
        else entries
    )


def _as_submission(platform: str, entry: ArchiveEntry, users: Collection[str]) -> Submission | None:
    """One file of a download, under the path that its owner gave it."""

    def inside(*path: str, upload: int = 0) -> list[ArchiveEntry]:
        return [replace(entry, path=path, upload=upload)] if path else []

    first, *rest = entry.path
    if platform == MOODLE:
        for i, part in enumerate(entry.path[:2]):
            if found := _MOODLE.fullmatch(part):
                student = Student(found["id"] or found["name"], found["name"])
                files = inside(*filter(None, [found["file"]]), *entry.path[i + 1 :])
                return Submission([student], files, reply_prefix=_moodle_prefix(found))
    elif platform == CANVAS and (upload := canvas_names.read(first, users)):
        files = inside(upload.file, *rest, upload=upload.attachment)
        arrival = Arrival(is_late=upload.late)
        return Submission([Student(upload.user, upload.name)], files, arrival, upload.reply_prefix)
    elif platform == PLAIN and first != "..":
        if rest or not entry.open:
            return Submission([Student(first)], inside(*rest))
        if entry.refusal or PurePath(first).suffix.lower() not in _NOT_SHEETS:
            return Submission([Student(PurePath(first).stem)], [entry])
    return None


def _moodle_prefix(found: re.Match[str]) -> str:
    """The student's folder again, spelt as this version of Moodle spells it.

    Moodle takes what follows the first underscore for the participant's number.
    """
    if not found["id"]:
        return ""
    start = f"{found['name'].replace('_', ' ')}_{found['id']}_assignsubmission_{found['plugin']}"
    return f"{start}_" if found["file"] else f"{start}{found['underscore']}/"


def _grouped(
    platform: str, entries: Sequence[ArchiveEntry], users: Collection[str] = ()
) -> Download:
    found: dict[str, Submission] = {}
    ignored = []
    for entry in entries:
        if (own := _as_submission(platform, entry, users)) is None:
            if entry.open:
                ignored.append(printable("/".join(entry.path)))
            continue
        submission = found.setdefault(own.students[0].id, replace(own, entries=[]))
        submission.entries += own.entries
        submission.reply_prefix = submission.reply_prefix or own.reply_prefix
        if own.arrival.is_late:
            submission.arrival = own.arrival
    uploads = {
        e.path[0]: canvas_names.read(e.path[0], users) for e in entries if platform == CANVAS
    }
    guessed = [printable(name) for name, upload in uploads.items() if upload and upload.is_guessed]
    return Download(platform, list(found.values()), ignored, guessed)


def _gradescope(entries: Sequence[ArchiveEntry], metadata: ArchiveEntry) -> Download:
    depth, found = len(metadata.path) - 1, _listed_submissions(metadata)
    for entry in entries:
        folder, *inside = entry.path[depth:] or [""]
        if inside and folder != "..":
            submission = found.setdefault(folder, Submission([Student(folder)]))
            submission.entries.append(replace(entry, path=tuple(inside)))
    return Download(GRADESCOPE, list(found.values()), [])


def _listed_submissions(metadata: ArchiveEntry) -> dict[str, Submission]:
    """Who sent each folder of a Gradescope export, and when."""
    import yaml

    def field_of(table: Mapping[str, Any], key: str) -> str:
        return "" if (text := str(table.get(f":{key}", ""))) in ("~", "null") else text

    assert metadata.open
    found = {}
    try:
        with metadata.open() as file:
            # The base loader makes only texts, lists and tables, so the id 0042 keeps its zeros.
            listed = yaml.load(file, yaml.CBaseLoader) or {}
        for folder, details in listed.items():
            students = []
            for person in details.get(":submitters") or ():
                name, sid, email = (field_of(person, key) for key in ("name", "sid", "email"))
                students.append(Student(sid or email or name or folder, name, (email,)))
            arrival = Arrival(moment(field_of(details, "created_at")))
            found[folder] = Submission(students or [Student(folder)], arrival=arrival)
    except (yaml.YAMLError, AttributeError) as error:
        cause = (
            " ".join(str(error).split())
            if isinstance(error, yaml.YAMLError)
            else "it lists no submissions"
        )
        raise InputError(
            f"{_METADATA} is damaged ({cause}); export the submissions again"
        ) from None
    return found
