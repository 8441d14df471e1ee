"""The names that Canvas gives to the files in a download.

An assignment's file is `<name>[_LATE]_<user>_<attachment>_<file>`, and a quiz's is
`<name><user>_question_<question>_<attachment>_<file>`. The name is the student's or the group's.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from string import digits

from shatterproof.grading.evaluation.variants import folded
from shatterproof.grading.platforms.tables import label

ANONYMOUS = "anon_"

_LETTER = r"(?:\w|[^\x00-\x7f\w])"  # Canvas keeps combining marks, which `\w` does not match
_FILE = r"_(?:(?P<attachment>\d+)_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<id>{ANONYMOUS}[^\W_]+){_FILE}")
_NAMED = re.compile(rf"(?P<name>{_LETTER}*?)(?P<late>_LATE)?_(?P<id>\d+){_FILE}")
_QUIZ = re.compile(r"(?P<name>[-\w]*?)(?P<id>\d+)_question_\d+_\d+_(?P<file>.+)")
_MOST_GROUPS = 99


@dataclass(frozen=True)
class Upload:
    user: str
    name: str  # empty if Canvas does not give it in full
    file: str
    late: bool = False
    is_guessed: bool = False
    attachment: int = 0  # 0 for a typed entry, and for an upload to a quiz

    @property
    def reply_prefix(self) -> str:
        """How the name of a file begins that Canvas is to attach to this submission.

        Canvas takes the first two numbers between underscores for the user and the attachment.
        """
        if not self.attachment:
            return ""
        if self.user.startswith(ANONYMOUS):
            return f"{self.user}_{self.attachment}_"
        name = label(self.name) if label(self.name).strip(digits) else "student"
        return f"{name}_{self.user}_{self.attachment}_"


def read(text: str, users: Collection[str] = ()) -> Upload | None:
    """`users` are the course's ids, which settle where a name that ends in a number stops."""
    if found := _ANONYMOUS.fullmatch(text):
        return _upload(found, "")
    found, quiz = _NAMED.fullmatch(text), _QUIZ.fullmatch(text)
    if quiz and not (found and found.end("id") < quiz.end("id")):
        endings = (quiz["id"][i:] for i in range(len(quiz["id"])))
        return Upload(next((id for id in endings if id in users), quiz["id"]), "", quiz["file"])
    if not found:
        return None
    first = _upload(found, found["name"])
    # In team_1_3143_9001_a.md, the 1 may end the name, or 9001 may begin the file's own name.
    shifted = _NAMED.fullmatch(text, found.end("id"))
    if found["late"] or not shifted or shifted["name"] or shifted["late"]:
        return first
    second = _upload(shifted, text[: found.end("id")])
    if len(listed := [each for each in (first, second) if each.user in users]) == 1:
        return listed[0]
    # Groups have small numbers, and a site has more attachments than users.
    is_group = int(first.user) <= _MOST_GROUPS and (
        not shifted["attachment"] or int(second.user) <= int(shifted["attachment"])
    )
    likelier = second if is_group else first
    return replace(likelier, is_guessed=True)


def _upload(found: re.Match[str], name: str) -> Upload:
    file, attachment = found["file"] or found["typed"], int(found["attachment"] or 0)
    return Upload(found["id"], name, file, bool(found["late"]), attachment=attachment)


def is_name_of(in_file: str, in_gradebook: str) -> bool:
    """Whether a file bears a student's own name, in whichever order, and so not a group's."""
    short, full = (sorted(label(folded(name))) for name in (in_file, in_gradebook))
    # A zip program may have garbled or dropped the letters outside ASCII.
    plain_short, plain_full = ([c for c in name if c.isascii()] for name in (short, full))
    return short == full or (bool(plain_short) and plain_short == plain_full)
