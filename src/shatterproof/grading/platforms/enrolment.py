"""Match what was submitted with who is on the roster. Everyone in either gets a seat."""

from collections import defaultdict
from dataclasses import dataclass, replace

from shatterproof.grading.handouts import file_name
from shatterproof.grading.platforms.archives import Entry
from shatterproof.grading.platforms.downloads import CANVAS, MOODLE, PLAIN, Download
from shatterproof.grading.platforms.rosters import Roster, Student, as_number
from shatterproof.grading.tables import label
from shatterproof.grading.variants import folded


@dataclass(frozen=True)
class Seat:
    student: Student
    platform_id: str = ""  # empty for someone who submitted nothing
    entries: tuple[Entry, ...] = ()
    partners: tuple[Student, ...] = ()
    notes: tuple[str, ...] = ()


def seats(download: Download, roster: Roster) -> list[Seat]:
    by_id, by_number, by_name = defaultdict(list), defaultdict(list), defaultdict(list)
    for member in roster.students:
        for id in {*member.ids, folded(file_name(member.id))}:
            by_id[id].append(member)
        for id in set(map(as_number, member.ids)):
            by_number[id].append(member)
        *given, family = member.name.split() or [""]  # Canvas writes Jane Doe as doejane
        for name in {label(member.name), label(family + "".join(given))}:
            by_name[name].append(member)
    # Where the roster has the platform's own ids, a name must not override them.
    exact = (download.platform, True) in ((CANVAS, roster.is_canvas), (MOODLE, roster.is_moodle))

    def on_roster(student: Student) -> Student | None:
        # Moodle's numbers mean nothing outside its own worksheet.
        ids = sorted(student.ids) if exact or download.platform != MOODLE else []
        name = label(student.id if download.platform == PLAIN else student.name)
        matches = [by_id[id] for id in ids]
        if not exact:
            matches += [by_number[as_number(id)] for id in ids] + [by_name[name]] * bool(name)
        return next((match[0] for match in matches if len(match) == 1), None)

    found = {folded(student.id): Seat(student) for student in roster.students}
    for submission in download.submissions:
        group = [(student, on_roster(student)) for student in submission.students]
        people = [
            replace(listed, aliases=(*listed.aliases, *student.aliases)) if listed else student
            for student, listed in group
        ]
        for person, (student, listed) in zip(people, group, strict=True):
            stranger = bool(roster.students) and not listed
            notes = ("late",) * submission.late + ("not on the roster",) * stranger
            before = found.get(folded(person.id), Seat(person))
            entries = tuple(submission.entries)
            if before.platform_id:  # two folders for one student: both are looked into
                entries = before.entries + tuple(
                    replace(e, path=(student.id, *e.path)) for e in entries
                )
            partners = tuple(other for other in people if other is not person)
            found[folded(person.id)] = Seat(person, student.id, entries, partners, notes)
    return [seat for _, seat in sorted(found.items())]
