"""A parser for JSON and its relatives: Python literals and printed arrays, with line numbers."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field

from shatterproof.files.cells import DataRow, distinct, most_repeated
from shatterproof.files.limits import MAX_CELLS, MAX_DEPTH, MAX_LINES, MAX_MEMBERS, at_most
from shatterproof.files.lines import TextLine
from shatterproof.files.request import quoted
from shatterproof.values.errors import InputError

_TOKEN = re.compile(
    r"""(?P<flat>\[[-+.,\w ]*+\])                # a whole row at once, for speed
      | (?P<open>(?:[a-z.]{0,20}\()|[\[{]) | (?P<close>[\]})])
      | (?P<string>"(?:[^"\\]|\\.)*+"|'[^']*+') | (?P<key>[:=]) | (?P<comma>,)
      | (?P<bare>[^\s\[\]{}(),:="']++) | (?P<unclosed>["'])""",
    re.VERBOSE,
)
_DTYPE = re.compile(r",? ?\bdtype=[\w.']{1,20}")
_CLOSERS = {"[": "]", "{": "}", "(": ")"}


@dataclass(slots=True)
class Brackets:
    """What a pair of brackets holds: a list, or a mapping if it has keys."""

    where: str
    opener: str = ""
    items: list[str | Brackets] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)
    commas: bool = False

    @property
    def groups(self) -> list[Brackets]:
        return [item for item in self.items if isinstance(item, Brackets)]

    def remove(self, key: str) -> None:
        del self.items[self.keys.index(key)]
        self.keys.remove(key)

    def row(self) -> DataRow:
        """The items as cells. None of them may be a group."""
        cells = [item for item in self.items if isinstance(item, str)]
        if len(cells) < len(self.items):
            raise InputError(f"{self.where}: lists are nested too deep; use one per hypothesis")
        return DataRow(self.where, cells)


def parse(lines: list[TextLine]) -> Brackets:
    """The whole file as one group, so that `h1 = [1]` on each line is a mapping."""
    stack = [Brackets(lines[0].where)]
    texts = [line.text for line in lines]
    at_most(MAX_CELLS, sum(text.count(",") + text.count(" ") for text in texts) // 2, "cells")
    at_most(MAX_LINES, sum(map("".join(texts).count, "[{(")), "lists")
    previous, tokens = "open", 0
    for where, line in lines:
        for token in _TOKEN.finditer(_DTYPE.sub("", line) if "=" in line else line):
            at_most(MAX_MEMBERS, tokens := tokens + 1, "separate names, numbers and marks")
            sort, text, group = token.lastgroup or "", token[0], stack[-1]
            if sort == "open":
                at_most(MAX_DEPTH, len(stack), f"brackets deep, passed on {where}")
                stack.append(Brackets(where, text))
            elif sort == "close" and text == _CLOSERS.get(group.opener[-1:]):
                stack.pop()
                stack[-1].items.append(_finished(group))
            elif sort == "key" and previous in ("bare", "string"):
                group.keys.append(str(group.items.pop()))
            elif sort == "comma" and previous not in ("open", "comma", "key"):
                group.commas = True
            elif sort == "flat" and not re.search(r"[\[,] *,", text):
                cells = text[1:-1].replace(",", " ").split()
                group.items.append(Brackets(where, "[", [*cells], commas="," in text))
            elif sort in ("bare", "string"):
                group.items.append(text if sort == "bare" else _unquoted(text, where).strip())
            else:
                raise InputError(f"{where}: did not expect {quoted(text)}; check the punctuation")
            previous = sort
    if len(stack) > 1:
        raise InputError(f"{stack[-1].where}: this {stack[-1].opener} is never closed; close it")
    whole = _finished(stack[0])
    return whole.groups[0] if whole.groups and len(whole.items) == 1 and not whole.keys else whole


def _finished(group: Brackets) -> Brackets:
    if group.keys and len(group.keys) != len(group.items):
        raise InputError(f"{group.where}: some entries have names and some do not; name each")
    if not distinct(group.keys):
        twice = most_repeated(group.keys)
        raise InputError(f"{group.where}: the name {quoted(twice)} is used twice; rename one")
    called = len(group.opener) > 1 and len(group.items) == 1  # array([...]) or set([...])
    if called and isinstance(inner := group.items[0], Brackets):
        inner.opener = group.opener
        return inner
    return group


def _unquoted(text: str, where: str) -> str:
    if text[0] == "'" or "\\" not in text:
        return text[1:-1]
    try:
        return str(json.loads(text))
    except ValueError:
        raise InputError(f"{where}: {quoted(text)} has a bad escape; double the \\") from None
