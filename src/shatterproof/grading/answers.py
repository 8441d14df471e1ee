"""What a student wrote for one question, and the `name = expression` lines in it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from shatterproof.syntax.chains import split_chain
from shatterproof.syntax.conventions import NO_CONVENTIONS, Conventions

MAX_ANSWER = 20_000  # characters in one block
MAX_PROGRAM = 200_000

_ASSIGNMENT = re.compile(r"\s*+([^\W\d]\w*+)(?:\([\w, ]*+\))?\s*+(?::=|==?|:|≈|\\approx\b)(.*)")
_KEYWORD = r"(?:for|in|if|else|and|or|not)\b"
_SENTENCE = re.compile(rf"\s*+(?!{_KEYWORD})[^\W\d_]++ (?!{_KEYWORD})[^\W\d_]{{2}}")
_MAY_BE_A_CHAIN = re.compile(r"=|[≈≃]|\\(?:approx|simeq)")
_STRAIGHT = str.maketrans("“”„‘’＝", '"""\'\'=', "\u200b\ufeff")


@dataclass(frozen=True)
class Answer:
    block: str = ""
    prose: str = ""
    program: str = ""
    stray: str = ""  # written under the question, but outside its blocks
    doubt: str = ""  # why the block or the program may not be what the student meant
    first_line: int = 0  # where the block begins on the sheet; 0 if that is not known
    conventions: Conventions = NO_CONVENTIONS  # under which it is being read
    side: int = 0  # which side of a chain such as `a = b` is being marked, counted from its end

    @property
    def lines(self) -> list[str]:
        """The block without its comments, and with a word processor's quotes made straight."""
        lines = self.block.translate(_STRAIGHT).split("\n")
        return [re.split(r"^\s*+#|\s#(?:\s|$)", line)[0].rstrip() for line in lines]

    def fields(self, names: Sequence[str]) -> tuple[dict[str, list[str]], str]:
        """The different expressions given for each name, and whatever else the block holds."""
        entries = [[names[0] if len(names) == 1 else "", ""]]
        by_case = {name.lower(): name for name in names} | {name: name for name in names}
        for line in (piece for whole in self.lines for piece in _pieces(whole, names)):
            found = _ASSIGNMENT.match(line)
            name = found and by_case.get(found[1], by_case.get(found[1].lower()))
            begins = (found and "==" not in line) or _SENTENCE.match(line)
            if found and name:
                entries.append([name, found[2]])
            elif begins and not _is_open(entries[-1][1]):
                entries.append(["", line])
            else:  # an expression may run over several lines
                entries[-1][1] += " " + line
        given: dict[str, list[str]] = {name: [] for name in (*names, "")}
        for name, text in entries:
            if (text := " ".join(text.split()).rstrip(";,")) and text not in given[name]:
                given[name].append(text)
        return given, "\n".join(given.pop(""))


def exact_sides(text: str) -> list[str]:
    """The sides of an answer such as `a = b ≈ 1.5`, without the approximation at its end."""
    if not _MAY_BE_A_CHAIN.search(text):
        return [text]
    chain = split_chain(text)
    signs = [sign.text for sign in chain.signs]
    if chain.is_compound or not set(signs) <= {"==", ":=", "approx"}:
        return [text]
    sides = [side.text.strip(" &") for side in chain.sides]
    exact = sides[: signs.index("approx") + 1] if "approx" in signs else sides
    return list(filter(None, exact)) or [sides[-1]]


def _pieces(line: str, names: Sequence[str]) -> Iterator[str]:
    """Strip Markdown's code and maths marks, and split a line such as `d = 2, A = {1}` in two."""
    line, start = re.sub(r"[`$]|(?<!\\)\\[][()]", "", line), 0
    either = "|".join(map(re.escape, names))
    for found in re.finditer(rf"[,;=] *+(?=({either}) *+=)", line, re.IGNORECASE):
        piece = line[start : found.start()]
        # After an equals sign it is the printed name typed again, as in `d = d = 2`.
        again = found[0][0] == "=" and piece.strip() == found[1]
        if (again or found[0][0] != "=") and not _is_open(piece):
            yield f"{piece}=" if again else piece
            start = found.end()
    yield line[start:]


def _is_open(text: str) -> bool:
    return sum(map(text.count, "([{")) > sum(map(text.count, ")]}"))
