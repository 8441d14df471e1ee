"""Files with two names on a line, such as a hypothesis and one of its points."""

import re
from collections.abc import Sequence

from shatterproof.files.braces import listed
from shatterproof.files.cells import (
    DataRow,
    alike,
    bad_cell,
    column,
    distinct,
    is_label,
    is_missing,
)
from shatterproof.files.request import Request, counted, quoted
from shatterproof.files.sets import class_of_sets
from shatterproof.files.titles import check_rectangle
from shatterproof.values.errors import InputError
from shatterproof.values.structures import Class

_HOLDER = re.compile(r"(?:hypothes[ie]s|concept|set|name|h)(?:[ _]?(?:id|name))?", re.IGNORECASE)
_MEMBER = re.compile(r"(?:point|element|member|item|x)s?(?:[ _]?(?:id|name))?", re.IGNORECASE)
_NUMBERS = re.compile(r"\d+[ ,;][\d ,;]*")
_ENDS = {"source target", "from to", "src dst", "node1 node2", "fromnodeid tonodeid"}


def holds_pairs(rows: list[DataRow]) -> bool:
    """Whether two columns are names rather than labels."""
    top = rows[0].cells
    if len(top) == 3 and not top[0]:  # the index that pandas and R add
        return is_pair_header(top[1:])
    body = [row for row in rows[1:] if len(row.cells) == 2]
    if len(top) != 2 or 2 * len(body) < len(rows):
        return False
    left, right = column(body, 0), column(body, 1)
    repeats = not distinct(left) and 2 * sum(map(is_label, left)) < len(left)
    return repeats or 2 * sum(map(is_label, right)) < len(right)


def is_pair_header(cells: Sequence[str]) -> bool:
    has_both = any(map(_HOLDER.fullmatch, cells)) and any(map(_MEMBER.fullmatch, cells))
    return has_both or " ".join(cells).lower() in _ENDS


def split_pairs(rows: list[DataRow], request: Request) -> tuple[Sequence[str], list[Sequence[str]]]:
    """The header, which may be blank, and the pairs. A column of hypotheses is put first."""
    if len(rows[0].cells) == 3 and not rows[0].cells[0]:
        rows = [DataRow(row.where, row.cells[1:]) for row in rows]
    check_rectangle(rows)
    if len(rows[0].cells) != 2:
        raise InputError(f"{rows[0].where} has no pair; write two names on each line")
    header, body = (rows[0].cells, rows[1:]) if _has_header(rows, request) else (["", ""], rows)
    request.note("no header" if body is rows else f"header on {rows[0].where}")
    for row in body:
        for cell in filter(is_missing, row.cells):
            raise bad_cell(row.where, cell, "a name")
    if _MEMBER.fullmatch(header[0]) and _HOLDER.fullmatch(header[1]):
        return header[::-1], [row.cells[::-1] for row in body]
    return header, [row.cells for row in body]


def _has_header(rows: list[DataRow], request: Request) -> bool:
    top = rows[0].cells
    if request.says("header", "no-header"):
        return request.says("header")
    if any(cell in row.cells for row in rows[1:] for cell in top):
        return False
    if is_pair_header(top):
        return True
    if len(rows) == 1 or alike(top[0], rows[1].cells[0]):
        return False
    if all(map(str.isdigit, rows[1].cells)) and not any(map(str.isdigit, top)):
        return True
    subject = f"{rows[0].where} ({quoted(', '.join(top))})"
    raise request.ambiguous(subject, {"header": "a header", "no-header": "the first pair"})


def read_pairs(rows: list[DataRow], request: Request) -> Class:
    """Read memberships, unless the pairs could also be the edges of a graph."""
    (holder, member), pairs = split_pairs(rows, request)
    left, right = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    # A cell under "points" may hold a whole set, and 1 2 3 is never the name of one point.
    is_plural = _MEMBER.fullmatch(member) and member[-1] in "sS"
    several = (is_plural and distinct(left)) or any(map(_NUMBERS.fullmatch, right))
    sets: dict[str, list[str]] = {name: [] for name in left}
    for name, cell in pairs:
        sets[name] += listed(cell, quoted(name)) if several else [cell]
    if not (request.says("pairs") or _HOLDER.fullmatch(holder) or _are_memberships(left, right)):
        readings = {
            "pairs": f"the points of {counted(len(sets), 'hypothesis')}",
            "edges": f"a graph on {counted(len({*left, *right}), 'vertex')}",
        }
        subject = f"a list of pairs such as {quoted(', '.join(pairs[-1]))}"
        raise request.ambiguous(subject, readings)
    request.note("a hypothesis and one of its points on each line")
    return class_of_sets([DataRow(quoted(name), sets[name]) for name in sets], None, request)


def _are_memberships(left: list[str], right: list[str]) -> bool:
    """Whether the names on the left repeat, and are of another sort than those on the right."""
    if distinct(left) or set(left) & set(right) or any(map(str.isdigit, left)):
        return False
    return not alike(left[0], right[0]) and not (len(left[0]) == 1 and right[0].isalpha())
