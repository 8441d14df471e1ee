"""Remove the titles and remarks around a table, and check that the rest is a rectangle."""

import re
from collections import Counter
from dataclasses import replace

from shatterproof.files.cells import DataRow, alike, bad_cell, is_label, is_mostly_bits, is_text
from shatterproof.files.request import Request, counted, quoted
from shatterproof.values.errors import InputError

_MOST_TITLES = 20
_CAPTION = re.compile(
    r"(?:example|exercise|figure|homework|lecture|problem|question|table|week) \d+\b", re.IGNORECASE
)
_REMARKS = re.compile(r"(?:remark|note|comment|description)s?", re.IGNORECASE)
_SENTENCE = re.compile(r"[A-Z][a-z]*(?: [a-z]{2,}){2,}+[.:]?")


def without_titles(rows: list[DataRow], request: Request) -> list[DataRow]:
    """The header, if there is one, and the data, less any empty columns to their left."""
    width, start = _usual_width(rows), 0
    last = min(len(rows) - 1, _MOST_TITLES)
    while start < last and _is_title(rows[start], rows[start + 1], width):
        start += 1
    if start:
        more = f" and {counted(start - 1, 'more line')}" if start > 1 else ""
        request.note(f"title {quoted(' '.join(rows[0].cells))}{more} skipped")
    rows = rows[start:]
    # Printed by pandas, the name of the index has a line to itself under the header.
    if width > 2 and len(rows) > 2 and rows[0].spaced and rows[0].indented:
        name, *rest = rows[1].cells
        if not rest and is_text(name) and not alike(name, rows[2].cells[0]):
            rows = [rows[0], *rows[2:]]
    margin = min(next((i for i, cell in enumerate(row.cells) if cell), 0) for row in rows)
    return [replace(row, cells=row.cells[margin:]) for row in rows] if margin else rows


def without_remarks(rows: list[DataRow], request: Request) -> list[DataRow]:
    """Without a last column of remarks, and with a last column of names moved to the front."""
    top = rows[0].cells
    last = len(top) - 1
    ends = [cell for row in rows[1:] for cell in row.cells[last:]]
    if last < 2 or not all(map(is_text, ends)) or any(len(row.cells) > len(top) for row in rows):
        return rows
    if _REMARKS.fullmatch(top[last]):
        request.note(f"column {quoted(top[last])} ignored")
        return [replace(row, cells=row.cells[:last]) for row in rows]
    if ends and top[last].lower() in ("name", "id", "hypothesis", "function"):
        request.note("last column moved to the front")
        return [replace(row, cells=[*row.cells[last:], *row.cells[:last]]) for row in rows]
    return rows


def check_rectangle(rows: list[DataRow]) -> None:
    for row in rows:
        if len(row.cells) < len(rows[0].cells) <= len(row.cells) + row.unfilled:
            raise bad_cell(row.where, "", "every entry of the table")
    width = _usual_width(rows)
    usual = next(row for row in rows if len(row.cells) == width)
    for row in rows:
        if len(row.cells) != width:
            if "..." in row.cells:
                raise bad_cell(row.where, "...", "")
            raise InputError(
                f"{row.where} has {counted(len(row.cells), 'entry')}, but {usual.where} "
                f"has {width:,}; give each row as many, and start a remark with #"
            )


def _usual_width(rows: list[DataRow]) -> int:
    """The most common width near the end of the file, where no title is."""
    data = [row for row in rows[-99:] if row.cells and not is_text(row.cells[-1])]
    if len(data) < 2 and len(rows) > 3:
        data = rows[-99:]
    return Counter(len(row.cells) for row in reversed(data or rows)).most_common(1)[0][0]


def _is_title(row: DataRow, below: DataRow, width: int) -> bool:
    """Whether a row is a title. In doubt it is not, since skipping data changes the value."""
    words = [cell for cell in row.cells if cell]
    text, sentence = "".join(words), " ".join(words)
    if not any(map(str.isalpha, text)) or is_mostly_bits(text):
        return False
    if not any(map(is_text, words)) or alike(row.cells[0], below.cells[0]):
        return False
    above_data = len(below.cells) == width and not is_text(below.cells[-1])
    above_name = is_text(below.cells[0])
    if row.spaced and _CAPTION.match(sentence):
        return True
    if row.spaced and _SENTENCE.fullmatch(sentence) and (below.named or not above_name):
        return True
    if len(words) == 2 and text.count(" ") > 2 and (width > 2 or not above_data):
        return True  # a sentence with a comma in it
    if len(words) == 1 and len(row.cells) != width:  # unless it heads a printed column
        return not (width == 2 and row.indented and row.spaced and above_data)
    ends_in_data = not is_text(words[-1]) if width == 2 else all(map(is_label, words[1:]))
    if above_data and above_name and width > 1 and ends_in_data:
        return False  # a row of data with too many or too few cells
    if len(row.cells) in (width, width - 1):  # as wide as a header, so it is one unless one follows
        names = [cell for cell in below.cells[1:] if not is_label(cell)]
        is_header = all(is_text(name) or name.isdigit() for name in names)
        follows = is_header and 2 * len(names) >= len(below.cells)
        return (row.spaced or row.named) and width > 2 and follows
    return row.spaced or row.named or len(words) == 2 < width or " " in text
