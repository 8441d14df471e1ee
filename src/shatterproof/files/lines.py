"""Text as numbered lines, and lines as rows of cells."""

import csv
import re
from typing import NamedTuple

from shatterproof.files.cells import DataRow
from shatterproof.files.limits import MAX_CELLS, MAX_LINES, at_most
from shatterproof.files.request import Request, counted
from shatterproof.files.tables import DECIMAL_COMMA, QUOTED, delimiters_in
from shatterproof.values.domain import MAX_POINTS
from shatterproof.values.errors import InputError

# A # starts a comment, except in a spreadsheet's #DIV/0! and as the name of a column.
_COMMENT = re.compile(r"(?<!\S)(?:#(?![A-Z/0]{3,8}[!?]|N/A| {0,9}[|,;])|//)")
# A LaTeX comment, a Markdown fence, or the footer of a table that pandas has printed.
_DECORATION = re.compile(r"%|```|~~~|\[\d+ rows x \d+ columns\]$|(Name: .{0,99}, )?dtype: \w+$")
_TABULAR = re.compile(
    r"\\(?:begin|end)\{(?:tabular|array|\w?matrix)\}(?:\{[lcr| ]*\})?|\\hline|\\\w+rule"
)
_NAMED = re.compile(r'([^:=,;|\t"]{1,80})[:=](.*)')
_PLAIN_CHARACTERS = str.maketrans("−–\xa0\u202f“”", '--  ""')
_PADDING = " \t*`$'"  # around a cell: spaces, Markdown emphasis, LaTeX mathematics or quotes
_DELIMITERS = {"\t": "tabs", ";": "semicolons", "|": "bars", "&": "ampersands", ",": "commas"}


class TextLine(NamedTuple):
    where: str
    text: str


def content_lines(text: str, request: Request) -> list[TextLine]:
    """The lines that are not blank, without comments and code fences."""
    at_most(MAX_LINES, text.count("\n"), "lines")
    lines, comments = [], 0
    for n, line in enumerate(text.translate(_PLAIN_CHARACTERS).split("\n"), 1):
        # Quoted text is masked, since a # inside it starts nothing.
        if ("#" in line or "//" in line) and (found := _COMMENT.search(QUOTED.sub(_mask, line))):
            line, comments = line[: found.start()], comments + 1
        if _DECORATION.match(line.strip()):
            comments += 1
        elif line.strip():
            lines.append(TextLine(f"line {n}", line.rstrip()))
    if not lines:
        raise InputError("the file is empty but for comments" if comments else "the file is empty")
    if comments:
        request.note(f"{counted(comments, 'comment')} skipped")
    return lines


def _mask(quote: re.Match[str]) -> str:
    return "_" * len(quote[0])


def split_rows(lines: list[TextLine], request: Request) -> tuple[list[DataRow], Request]:
    """The rows that are not empty, and the request, which says "header" after a Markdown ruler."""
    if len(lines) == 1 and _NAMED.match(lines[0].text):  # a: 1/2, b: 1/2
        pieces = re.split(r"[,;] ?(?=[^:=,;]{1,80}[:=])", lines[0].text, maxsplit=MAX_LINES)
        lines = [TextLine(lines[0].where, piece) for piece in pieces]
    at_most(MAX_LINES, sum(line.text.count("\\\\") for line in lines), "rows")
    lines = [TextLine(where, row) for where, text in lines for row in _without_markup(text)]
    barred = [line for line in lines if "|" in line.text]
    if len(barred) > 1 and re.fullmatch(r"(?=\||.*--)[-|:+= ]+", barred[1].text.strip()):
        lines.remove(barred[1])
        request = request.assuming("header")
    if lines and not lines[-1].text.endswith(("+", "-")):  # otherwise --- may be three labels
        lines = [line for line in lines if "---" not in line.text or line.text.strip("-+| ")]
    lines = [line for line in lines if line.text.strip("=_ ")]
    named = bool(lines and _NAMED.fullmatch(lines[-1].text))
    parts = [_name_and_rest(line.text) if named else ([], line.text) for line in lines]
    # A quotation mark that is left open must not hide the delimiters of the next line.
    rests = [rest if rest.count('"') % 2 == 0 else rest + '"' for _, rest in parts]
    delimiter = delimiters_in("\n".join(rests), "".join(_DELIMITERS))[:1]
    rows, total = [], 0
    for (where, text), (name, rest) in zip(lines, parts, strict=True):
        cells = name + _cells(rest, delimiter, where)
        width = len(cells)
        while len(cells) > len(name) and not cells[-1]:
            cells.pop()
        at_most(MAX_POINTS, len(cells), "cells in a row")
        at_most(MAX_CELLS, total := total + len(cells), "cells")
        if cells:
            indented, unfilled = text[0] == " ", width - len(cells)
            rows.append(DataRow(where, cells, bool(name), not delimiter, indented, unfilled))
    if rows and len(rows[-1].members) > 1 and not request.is_workbook:
        request.note(f"separated by {_DELIMITERS.get(delimiter, 'spaces')}")
    if delimiter != "," and any(map(DECIMAL_COMMA.search, rests[-20:])):
        request.note("decimal commas")
    return rows, request


def _without_markup(text: str) -> list[str]:
    """The rows of a line, without R's [,1], [1,] and [1], LaTeX commands or Excel's `sep=`."""
    if "[" in text:
        text = re.sub(r"\[,(\d+)\]", r" \1", text)
        text = re.sub(r"^ *\[(\d+),\]", r"row\1", text.removeprefix("[1] "))
    rows = _TABULAR.sub("", text).split("\\\\") if "\\" in text else [text]
    return [row for row in rows if row.strip() and row[:4].lower() != "sep="]


def _name_and_rest(text: str) -> tuple[list[str], str]:
    found = _NAMED.fullmatch(text)
    return ([found[1].strip()], found[2]) if found else ([], text)


def _cells(text: str, delimiter: str, where: str) -> list[str]:
    if delimiter == "|":
        text = text.strip().removeprefix("|").removesuffix("|")
    if text.endswith(")") and text.lstrip().startswith("(") and text.count("(") == 1:
        text = text.strip()[1:-1]
    if '"' in text:
        text = text if delimiter else text.strip()
        try:
            cells = next(csv.reader([text], delimiter=delimiter or " ", skipinitialspace=True))
        except csv.Error:
            raise InputError(f"{where}: a quoted cell is too long; close its quotes") from None
    else:
        cells = text.split(delimiter) if delimiter else text.replace(" %", "%").split()
    return [cell.strip(_PADDING) for cell in cells] if any(c in text for c in _PADDING) else cells
