"""Choose the reader for a file, and describe what it did."""

import csv
import io
import re
from dataclasses import dataclass, replace
from pathlib import Path

from shatterproof.files import arrays, brackets, tables
from shatterproof.files.braces import set_rows
from shatterproof.files.cells import number
from shatterproof.files.graphs import read_edges
from shatterproof.files.limits import MAX_CELLS, at_most
from shatterproof.files.lines import content_lines, split_rows
from shatterproof.files.nested import read_array, read_nested
from shatterproof.files.request import Request, Value, counted, quoted
from shatterproof.files.rows import value_of_rows
from shatterproof.files.sets import read_sets
from shatterproof.files.text import check_characters, check_readable, naming, read_text, starts_with
from shatterproof.values.errors import InputError
from shatterproof.values.structures import Class, Dist, Functions

# The start of a list, such as `H = [`, `array([` or `((`, but not R's labels [1,], [,1] and [1].
_LIST = re.compile(r"\s*+(?:\w{1,40} ?[=:] ?)?(?:[a-z.]{1,20}\()?(?:\[(?!,?\d+,\]|,\d|1\] )|\(\()")
_MAPPING = re.compile(r"""\{\s*+(?:"[^"]{0,200}"|'[^']{0,200}'|[-\d]\w{0,20})\s*+:""")
_TITLE = re.compile(r"[^\W\d][^\[{=]*")
_SET = re.compile(r"\{|∅|\\emptyset|\\lbrace|set\(")
_TABULAR = re.compile(r"\\begin\{(?:tabular|array|\w?matrix)")


@dataclass(frozen=True)
class Reading:
    """What a file holds, and a sentence or two on how it was read."""

    value: Class | Functions | Dist
    how: str


def read(path: str | Path, kind: str | None = None, *, layout: str | None = None) -> Reading:
    """Read a "class", "functions" or a "distribution"; with no kind, tell it from the content.

    `layout` settles an ambiguous file. It is one or more words from `LAYOUTS`, joined by commas.
    Every failure is an `InputError`.

    >>> read("examples/data/example2.csv").value == read("examples/data/example2.txt").value
    True
    """
    path, request = Path(path), Request.parse(kind, layout)
    check_readable(path)
    is_workbook, is_array = tables.is_workbook(path), starts_with(path, arrays.SIGNATURE)
    text = "" if is_workbook or is_array else read_text(path)
    if text and path.suffix.lower() in (".edges", ".edgelist"):
        request = request.assuming("edges")
    try:
        with naming(path):
            if is_array:
                value = read_array(arrays.array_rows(path, request), request)
            else:
                value = _read_sheet(path, request) if is_workbook else _read_text(text, request)
            return _reading(value, request)
    finally:
        number.cache_clear()


def _read_sheet(path: Path, request: Request) -> Value:
    name, rows = tables.read_sheet(path)
    request.note(f"sheet {quoted(name)}")
    # A sheet is read as its CSV file would be, with one line for each row.
    lines = ([" ".join(cell.split()) for cell in row] if any(row) else [] for row in rows)
    csv.writer(text := io.StringIO(), delimiter=";", lineterminator="\n").writerows(lines)
    with naming(f"sheet {quoted(name)}"):
        return _read_text(text.getvalue(), replace(request, is_workbook=True))


def _read_text(text: str, request: Request) -> Value:
    """Read text as a graph, as sets in braces, as nested lists, or else as a table."""
    check_characters(text)
    lines = content_lines(text, request)
    text = "\n".join(line.text for line in lines)
    start = next((i for i, line in enumerate(lines[:20]) if _LIST.match(line.text)), None)
    if request.says("edges") and start is None and not text.lstrip().startswith("{"):
        return read_edges(lines, request)
    mapping = _MAPPING.search(text)
    if not mapping and _SET.search(text) and ("\\{" in text or not _TABULAR.search(text)):
        return read_sets(set_rows(lines, request), request)
    if mapping or start is not None:
        # Words above the first bracket are a title; anything else is left for the parser to judge.
        first = next((i for i, line in enumerate(lines) if not _TITLE.fullmatch(line.text)), 0)
        if first:
            request.note(f"title {quoted(lines[0].text)} skipped")
        return read_nested(brackets.parse(lines[first:]), request)
    return value_of_rows(*split_rows(lines, request))


def _reading(value: Value, request: Request) -> Reading:
    """The value as the kind that was asked for, with the account of how it was read."""
    if request.kind and isinstance(value, Dist) != (request.kind == "distribution"):
        found = "a distribution" if isinstance(value, Dist) else "hypotheses"
        raise InputError(f"the file holds {found}, where the kind wanted is {request.kind}")
    if isinstance(value, Class) and request.kind == "functions":
        at_most(MAX_CELLS, len(value) * len(value.domain), "values in a function set")
        value = Functions(value)
    match value:
        case Class():
            what = f"a class of {counted(len(value), 'hypothesis')}"
        case Functions():
            what = counted(len(value), "function")
        case Dist():
            what = "a distribution"
    names = str(value.domain)
    points = counted(len(value.domain), "point") + (f", {names}" if len(names) <= 80 else "")
    choices = "; ".join(dict.fromkeys(request.notes))
    return Reading(value, f"Read {what} on {points}. {choices[:1].upper()}{choices[1:]}.")
