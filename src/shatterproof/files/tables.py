"""The cells of a table that was saved as delimited text or as a workbook."""

import csv
import io
import re
import zipfile
from collections import Counter
from pathlib import Path

from shatterproof.files.limits import MAX_BYTES, MAX_CELLS, MAX_UNPACKED_BYTES, at_most
from shatterproof.files.text import check_characters, check_readable, naming, read_text, starts_with
from shatterproof.values.errors import InputError

QUOTED = re.compile(r'"[^"]*"')
# A number such as 0,25 or 12,5%. Its comma is a decimal point, unless other commas separate cells.
DECIMAL_COMMA = re.compile(r"(?<![\w,.])(?:0,\d+|1,0+|\d{1,2},\d+ ?%)(?![\w,.])")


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
    delimiter = guess_delimiter(text)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        return list(reader)
    except csv.Error as error:
        raise InputError(
            f"{path}: line {reader.line_num} cannot be read as CSV ({error}); is a quote left open?"
        ) from None


def delimiters_in(text: str, candidates: str) -> str:
    """Those of the candidates that may separate the cells of a table, in the same order.

    A delimiter must occur in the last line or in most of the last 20, which a title cannot
    influence. `csv.Sniffer` is not used, because titles and decimal commas mislead it.
    """
    last = [line.strip() for line in _lines_without_quotes(text)[-20:]]
    if _has_only_decimal_commas(last):
        candidates = candidates.replace(",", "")
    return "".join(
        mark
        for mark in candidates
        if last and (mark in last[-1] or 2 * sum(mark in line for line in last) > len(last))
    )


def guess_delimiter(text: str) -> str:
    """The delimiter of a table with free text, such as a roster, where others may be punctuation.

    It is the first that gives the most lines the same number of cells.
    """
    lines = _lines_without_quotes(text)

    def alike(mark: str) -> int:
        return max(Counter(line.count(mark) for line in lines if mark in line).values())

    return max(delimiters_in(text, "\t;|,"), key=alike, default=",")


def _lines_without_quotes(text: str) -> list[str]:
    return [line for line in QUOTED.sub("_", text).split("\n") if line.strip()]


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
