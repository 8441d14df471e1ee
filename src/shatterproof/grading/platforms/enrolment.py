"""Match the submissions with the roster. Everyone who is in either gets a row of results."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from shatterproof.grading.evaluation.variants import folded
from shatterproof.grading.lateness import Arrival
from shatterproof.grading.platforms import canvas_names
from shatterproof.grading.platforms.archives import ArchiveEntry
from shatterproof.grading.platforms.downloads import CANVAS, MOODLE, PLAIN, Download
from shatterproof.grading.platforms.rosters import Roster, Student, as_number, file_name
from shatterproof.grading.platforms.tables import label
from shatterproof.grading.platforms.worksheets import Worksheet, as_in_a_file_name

NOT_ON_ROSTER = "not on the roster"


@dataclass(frozen=True)
class Enrolment:
    """One student's place in the results, with whatever they submitted."""

    student: Student
    platform_id: str = ""  # empty for someone who submitted nothing
    entries: tuple[ArchiveEntry, ...] = ()
    partners: tuple[Student, ...] = ()
    notes: tuple[str, ...] = ()
    group: str = ""  # the name that the work is filed under, if that is not the student's own
    arrival: Arrival = field(default_factory=Arrival)
    reply_prefix: str = ""  # how the name of a feedback file begins, in the platform's bulk upload


Match = tuple[Student, Student | None]  # someone in a download, and the same on the roster


class _Register:
    """The roster, looked up as a download names its people."""

    def __init__(self, download: Download, roster: Roster) -> None:
        self.platform = platform = download.platform
        # Where the roster has the platform's own ids, a name must not override them.
        self.exact = (platform, True) in ((CANVAS, roster.is_canvas), (MOODLE, roster.is_moodle))
        self.by_id, self.by_number, self.by_name = (
            defaultdict[str, list[Student]](list) for _ in range(3)
        )
        for member in roster.students:
            for id in {*member.ids, folded(file_name(member.id))}:
                self.by_id[id].append(member)
            for id in set(map(as_number, member.ids)):
                self.by_number[id].append(member)
            *given, family = member.name.split() or [""]  # Canvas writes Jane Doe as doejane
            for name in {label(member.name), label(family + "".join(given))}:
                self.by_name[name].append(member)
        self.teams = _teams(download, roster) if self.exact and platform == MOODLE else None

    def matches(self, student: Student) -> tuple[list[Match], str]:
        """Whose work it is, and the name of the group if it is filed under one."""
        listed = self._find(student)
        if self.teams is not None:
            if members := self.teams.get(as_in_a_file_name(student.name)):
                return [(student, member) for member in members], student.name
            # The number is a group's, unless the folder also has that participant's name.
            if not (listed and label(listed.name) and label(listed.name) in label(student.name)):
                listed = None
            return [(student, listed)], student.name
        if self.exact and self.platform == CANVAS and listed and student.name:
            is_own = canvas_names.is_name_of(student.name, listed.name)
            return [(student, listed)], "" if is_own else student.name
        return [(student, listed)], ""

    def _find(self, student: Student) -> Student | None:
        # Moodle's numbers mean nothing outside its own worksheet.
        ids = sorted(student.ids) if self.exact or self.platform != MOODLE else []
        matches = [self.by_id[id] for id in ids]
        if not self.exact:
            matches += [self.by_number[as_number(id)] for id in ids]
            if name := label(student.id if self.platform == PLAIN else student.name):
                matches.append(self.by_name[name])
        return next((match[0] for match in matches if len(match) == 1), None)


def _teams(download: Download, roster: Roster) -> dict[str, list[Student]] | None:
    """The members of each of Moodle's groups whose name is its own. None if there are no groups."""
    folders = [submission.students[0].name for submission in download.submissions]
    if (column := Worksheet(roster.table).group_column(folders)) is None:
        return None
    members = defaultdict(list)
    for student, row in zip(roster.students, roster.rows, strict=True):
        members[row[column].strip()].append(student)
    shared = Counter(map(as_in_a_file_name, members)) | Counter(map(as_in_a_file_name, folders))
    named = {as_in_a_file_name(name): students for name, students in members.items()}
    return {name: students for name, students in named.items() if name and shared[name] == 1}


def enrolments(download: Download, roster: Roster) -> list[Enrolment]:
    register = _Register(download, roster)
    found = {folded(student.id): Enrolment(student) for student in roster.students}
    taken, arrivals = set(found), {}
    if download.platform == MOODLE and roster.is_moodle:
        worksheet = Worksheet(roster.table)
        arrivals = dict(
            zip((s.id for s in roster.students), worksheet.arrivals(roster.rows), strict=True)
        )
    for submission in download.submissions:
        matched = [register.matches(student) for student in submission.students]
        matches = [match for matches, _ in matched for match in matches]
        group = matched[0][1]
        people = [_person(student, listed, taken) for student, listed in matches]
        for person, (student, listed) in zip(people, matches, strict=True):
            arrival = arrivals.get(person.id, submission.arrival)
            notes = ["late"] if arrival.is_late else []
            if roster.students and not listed:
                notes.append(NOT_ON_ROSTER)
            if group:
                notes.append(f"filed under {group}")
            before = found.get(folded(person.id), Enrolment(person))
            entries = tuple(submission.entries)
            if before.platform_id:  # two folders for one student: both are looked into
                entries = before.entries + tuple(
                    replace(e, path=(student.id, *e.path)) for e in entries
                )
            partners = tuple(other for other in people if other is not person)
            found[folded(person.id)] = Enrolment(
                person,
                student.id,
                entries,
                partners,
                tuple(notes),
                group,
                arrival,
                submission.reply_prefix,
            )
    return [enrolment for _, enrolment in sorted(found.items())]


def _person(student: Student, listed: Student | None, taken: set[str]) -> Student:
    if listed:
        return replace(listed, aliases=(*listed.aliases, *student.aliases))
    if folded(student.id) in taken and student.name:  # a number of Moodle's, equal by chance
        return replace(student, id=f"{student.name}_{student.id}")
    return student


def unaccounted(download: Download, everyone: Sequence[Enrolment]) -> str:
    """Why someone who seems to have submitted nothing may have submitted after all."""
    if download.ignored:
        return f"{download.ignored[0]} is matched with no student"
    for enrolment in everyone:
        if NOT_ON_ROSTER in enrolment.notes:
            return f"the submission of {enrolment.student.id} is matched with no one on the roster"
    for enrolment in everyone:
        if enrolment.group:
            student = enrolment.student.id
            return f"the work seems to be in groups: that of {student} is named {enrolment.group}"
        if enrolment.partners:
            return "the work is in groups"
    return ""
