"""The cells of a table that was saved as delimited text or as a workbook."""

import csv
import io
import re
import zipfile
from collections import Counter
from pathlib import Path

from shatterproof.files.cells import is_text
from shatterproof.files.limits import MAX_BYTES, MAX_CELLS, MAX_UNPACKED_BYTES, at_most
from shatterproof.files.text import check_characters, check_readable, naming, read_text, starts_with
from shatterproof.values.errors import InputError

QUOTED = re.compile(r'"[^"]*"')
# A number such as 0,25 or 12,5%. Its comma is a decimal point, unless other commas separate cells.
DECIMAL_COMMA = re.compile(r"(?<![\w,.])(?:0,\d+|1,0+|\d{1,2},\d+ ?%)(?![\w,.])")
_ANY_DECIMAL_COMMA = re.compile(r"(?<![\w,.])\d+,\d+(?![\w,.])")


def read_rows(path: Path, max_bytes: int = MAX_BYTES) -> list[list[str]]:
    """The rows of a .csv, .tsv, .xlsx or .ods table, with each cell as text.

    Empty rows are kept, so `rows[0]` is the row that a spreadsheet numbers 1. Rows may differ in
    length. Of a workbook, the first visible sheet that is not empty is read.
    """
    check_readable(path, max_bytes)
    if is_workbook(path):
        with naming(path):
            return read_sheet(path)[1]
    text = read_text(path, max_bytes)
    with naming(path):
        check_characters(text)
    delimiter = guess_delimiter(text) or ","
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        return list(reader)
    except csv.Error as error:
        raise InputError(
            f"{path}: line {reader.line_num} cannot be read as CSV ({error}); is a quote left open?"
        ) from None


def guess_delimiter(text: str, candidates: str = "\t;|,") -> str:
    """The character that separates the cells of a table, or "" if none of the candidates does.

    A delimiter must occur in the last line or in most of the last 20, which a title cannot
    influence. If several do, the earliest candidate is taken, unless a later one splits the last
    row and gives more lines the same number of cells. `csv.Sniffer` is not used: titles and
    decimal commas mislead it.
    """
    lines = [line.strip(" ") for line in QUOTED.sub("_", text).split("\n") if line.strip()]
    last = [line.strip() for line in lines[-20:]]
    if _has_only_decimal_commas(last):
        candidates = candidates.replace(",", "")
    found = [
        mark
        for mark in candidates
        if last and (mark in last[-1] or 2 * sum(mark in line for line in last) > len(last))
    ]
    if len(found) < 2:
        return "".join(found)
    if not all(is_text(cell.strip()) for cell in last[-1].split(found[0])):
        # The earliest candidate sets a number apart, so ", " is the punctuation of titles or names.
        lines = [line.replace(", ", " ") for line in lines]
    lines = [_ANY_DECIMAL_COMMA.sub("_", line) for line in lines]
    rows = [line for line in lines if found[0] in line]
    alike = {
        mark: max(Counter(line.count(mark) for line in lines if mark in line).values(), default=0)
        for mark in found
    }

    def is_rival(mark: str) -> bool:
        # One comma in a line is weak evidence, because titles and names such as "Lee, A." have one.
        if rows[-1].count(mark) > 1:
            return alike[mark] >= len(rows)
        return alike[mark] == len(lines) and "".join(rows).count(found[0]) == 1

    return max([found[0], *filter(is_rival, found[1:])], key=alike.__getitem__)


def _has_only_decimal_commas(lines: list[str]) -> bool:
    with_commas = [line for line in lines if "," in line]
    are_two_labels = all(re.fullmatch("[01,]{3}", line) for line in with_commas)  # as in 0,1
    return not are_two_labels and all("," not in DECIMAL_COMMA.sub("", x) for x in with_commas)


def is_workbook(path: Path) -> bool:
    """Both .xlsx and .ods files are zip archives."""
    return starts_with(path, b"PK\x03\x04")


def read_sheet(path: Path) -> tuple[str, list[list[str]]]:
    """The name and the rows of the first visible sheet that is not empty."""
    import python_calamine as calamine

    try:
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        at_most(MAX_UNPACKED_BYTES, unpacked, "bytes in an unpacked workbook")
        with path.open("rb") as stream, calamine.load_workbook(stream) as workbook:
            for entry in workbook.sheets_metadata:
                if entry.visible != calamine.SheetVisibleEnum.Visible:
                    continue
                sheet = workbook.get_sheet_by_name(entry.name)
                if sheet.end is not None:
                    at_most(MAX_CELLS, (sheet.end[0] + 1) * (sheet.end[1] + 1), "cells")
                    rows = sheet.to_python(skip_empty_area=False)
                    return entry.name, [list(map(_cell_text, row)) for row in rows]
    except (calamine.CalamineError, zipfile.BadZipFile, NotImplementedError, UnicodeError) as error:
        raise InputError(
            f"this is no readable .xlsx or .ods file ({error}); save it again, or save it as CSV"
        ) from None
    raise InputError("every sheet of the workbook is empty or hidden")


def _cell_text(cell: object) -> str:
    """Spreadsheets keep 15 significant digits, so that 0.1 + 0.2 is 0.3 and 7.0 is 7."""
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)
