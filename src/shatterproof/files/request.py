"""The kind and the layout that the caller asks for, and the wording of the readers' messages."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TypeAlias

from shatterproof.values import wording
from shatterproof.values.errors import InputError
from shatterproof.values.structures import Class, Dist, Functions

Value: TypeAlias = Class | Functions | Dist

KINDS = ("class", "functions", "distribution")
LAYOUTS = {
    "rows": "each row gives the values of one hypothesis, function or distribution",
    "columns": "each column gives the values of one hypothesis, function or distribution",
    "sets": "each line, list or set names the points of one hypothesis",
    "pairs": "each line names a hypothesis and one of its points",
    "edges": "each line is an edge of a graph; the hypotheses are the closed neighbourhoods",
    "header": "the first row holds names",
    "no-header": "the first row holds data",
    "row-names": "the first column holds names",
    "no-row-names": "the first column holds data",
    "functions": "the numbers are the values of functions",
    "distribution": "the numbers are the masses of a distribution",
    "counts": "the numbers are weights, to be divided by their total",
}
_EXCLUSIVE_WORDS = (
    {"rows", "columns", "sets", "pairs", "edges"},
    {"header", "no-header"},
    {"row-names", "no-row-names"},
    {"functions", "distribution"},
    {"functions", "counts"},
)
_PLURALS = {"entry": "entries", "hypothesis": "hypotheses", "vertex": "vertices"}


@dataclass(frozen=True)
class Request:
    """The kind and layout asked for. Readers add to `notes` each choice that they make."""

    kind: str | None
    layout: frozenset[str]
    notes: list[str] = field(default_factory=list)
    is_workbook: bool = False

    @classmethod
    def parse(cls, kind: str | None, layout: str | None) -> Request:
        if kind is not None and kind not in KINDS:
            raise InputError(f"the kind of a file is one of {', '.join(KINDS)}, not {kind!r}")
        words = frozenset((layout or "").lower().replace(",", " ").split())
        if unknown := words - LAYOUTS.keys():
            raise InputError(f"a layout is one of {', '.join(LAYOUTS)}, not {quoted(min(unknown))}")
        for group in _EXCLUSIVE_WORDS:
            if len(both := sorted(words & group)) > 1:
                raise InputError(f"the layout cannot be both {both[0]} and {both[1]}")
        if kind is None and words & {"functions", "distribution", "counts"}:
            kind = "functions" if "functions" in words else "distribution"
        return cls(kind, words)

    def says(self, *words: str) -> bool:
        """Whether the layout has any of these words."""
        return not self.layout.isdisjoint(words)

    def assuming(self, word: str) -> Request:
        """Add a layout word that the format implies, unless the caller chose a conflicting one."""
        if any(word in group and self.says(*group) for group in _EXCLUSIVE_WORDS):
            return self
        return replace(self, layout=self.layout | {word})

    def note(self, choice: str) -> None:
        self.notes.append(choice)

    def note_repeats(self, written: int, kept: int) -> None:
        if written > kept:
            self.note(f"{counted(written - kept, 'repeat')} dropped")

    def ambiguous(self, subject: str, readings: dict[str, str]) -> InputError:
        """An error that lists the readings: for each layout word, what the file then means."""
        kept = "".join(f"{word}," for word in sorted(self.layout))
        options = (f"{meaning} (layout='{kept}{word}')" for word, meaning in readings.items())
        return InputError(f"{subject} is ambiguous: it may be {', or '.join(options)}")


def quoted(text: str) -> str:
    """A piece of the file, short and safe to print."""
    text = text.strip()
    return repr(text if len(text) <= 40 else text[:37] + "...")


def counted(n: int, noun: str) -> str:
    return wording.counted(n, noun, _PLURALS.get(noun, ""))
