"""What a student wrote for one question, and the `name = expression` lines in it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

MAX_ANSWER = 20_000  # characters in one block
MAX_PROGRAM = 200_000

_ASSIGNMENT = re.compile(r"\s*+([^\W\d]\w*+)(?:\([\w, ]*+\))?\s*+(?::=|=(?!=)|:)(.*)")
_STRAIGHT = str.maketrans("“”„‘’＝", '"""\'\'=', "\u200b\ufeff")


@dataclass(frozen=True)
class Answer:
    block: str = ""
    prose: str = ""
    program: str = ""
    stray: str = ""  # written under the question, but outside its blocks

    @property
    def lines(self) -> list[str]:
        """The block without its comments, and with a word processor's quotes made straight."""
        lines = self.block.translate(_STRAIGHT).split("\n")
        return [re.split(r"^\s*+#|\s#(?:\s|$)", line)[0].rstrip() for line in lines]

    def fields(self, names: Sequence[str]) -> tuple[dict[str, list[str]], str]:
        """The different expressions given for each name, and whatever else the block holds."""
        entries = [[names[0] if len(names) == 1 else "", ""]]
        by_case = {name.lower(): name for name in names} | {name: name for name in names}
        for line in self.lines:
            found = _ASSIGNMENT.match(line)
            name = found and by_case.get(found[1], by_case.get(found[1].lower()))
            if found and name:
                entries.append([name, found[2]])
            elif found and not _is_open(entries[-1][1]):
                entries.append(["", line])
            else:  # an expression may run over several lines
                entries[-1][1] += " " + line
        given: dict[str, list[str]] = {name: [] for name in (*names, "")}
        for name, text in entries:
            if (text := " ".join(text.split()).rstrip(";,")) and text not in given[name]:
                given[name].append(text)
        return given, "\n".join(given.pop(""))


def _is_open(text: str) -> bool:
    return sum(map(text.count, "([{")) > sum(map(text.count, ")]}"))
