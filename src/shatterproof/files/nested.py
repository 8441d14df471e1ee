"""Read nested lists and mappings, whether they come from JSON, Python or a printed array."""

import re

from shatterproof.files.brackets import Brackets
from shatterproof.files.cells import DataRow, distinct, is_label, is_missing, is_text, number
from shatterproof.files.limits import MAX_NUMBERS, at_most
from shatterproof.files.masses import distribution, names_masses, read_masses
from shatterproof.files.matrices import names_hypotheses, read_table
from shatterproof.files.request import Request, Value, counted, quoted
from shatterproof.files.rows import value_of_rows
from shatterproof.files.sets import class_of_sets, is_domain_name
from shatterproof.values.domain import numbered
from shatterproof.values.errors import InputError

# Keys under which a mapping keeps its data, and the layout that some of them imply.
_LAYOUTS = {"sets": "sets", "functions": "rows", "rows": "rows", "matrix": "rows", "data": "rows"}
_BODIES = {"hypotheses", "class", "concepts", *_LAYOUTS}
_NAMES = {"columns", "names", "outcomes", "support"}
_POINT = re.compile(r"x_?\d+", re.IGNORECASE)


def read_nested(whole: Brackets, request: Request) -> Value:
    domain = _take_domain(whole)
    key, body = _find_body(whole, request)
    if not body.items:
        raise InputError(f"{body.where}: the list is empty, so the file holds no data")
    if key in _LAYOUTS:
        request = request.assuming(_LAYOUTS[key])
    if not body.groups:
        return _read_flat(body, key, domain, request)
    if strays := [quoted(item) for item in body.items if isinstance(item, str)]:
        raise InputError(f"{body.where}: {strays[0]} stands among lists; make it one, or remove it")
    # Of a record such as {"name": "h1", "points": [1, 2]}, only the list counts.
    groups = [g.groups[0] if g.keys and len(g.groups) == 1 else g for g in body.groups]
    if any(group.keys for group in groups):
        return _read_records(body, groups, request)
    rows = [group.row() for group in groups]
    if request.kind != "distribution" and _means_sets(body, groups, domain, request):
        request.note("each list names the points of a hypothesis")
        return class_of_sets(rows, domain, request)
    if empty := [row for row in rows if not row.cells]:
        raise InputError(f"{empty[0].where}: a list is empty; for sets, use layout='sets'")
    if domain:
        return _read_on_domain(domain, rows, request)
    if any(map(names_masses, body.keys)):
        return read_masses(_named(body.keys, rows), request.assuming("rows"))
    if not body.keys or request.kind == "distribution":
        return read_array(rows, request)
    if all(map(_POINT.fullmatch, body.keys)) and not request.says("rows", "columns"):
        readings = {"rows": "a hypothesis", "columns": "a point"}
        raise request.ambiguous(f"the key {quoted(body.keys[0])}", readings)
    return read_table(_named(body.keys, rows), request.assuming("no-header").assuming("row-names"))


def read_array(rows: list[DataRow], request: Request) -> Value:
    """Read the rows of an array. Numbers in its first row and column are entries, not names."""
    if any(is_text(row.cells[0]) for row in rows) or request.says("pairs", "edges", "sets"):
        return value_of_rows(rows, request)
    request = request.assuming("no-header").assuming("no-row-names")
    if request.kind == "distribution" or 1 in (len(rows), len(rows[0].cells)):
        return value_of_rows(rows, request)
    return read_table(rows, request)


def _take_domain(whole: Brackets) -> DataRow | None:
    """Remove from a mapping the entry that lists the points or gives their number."""
    parts = dict(zip(whole.keys, whole.items, strict=False))
    for key, part in parts.items():
        names_points = is_domain_name(key, parts) or key.lower() in _NAMES
        if names_points and isinstance(part, Brackets) and len(parts) > 1:
            whole.remove(key)
            return part.row()
    for key in ("domain", "points"):
        if whole.groups and type(n := number(str(parts.get(key)))) is int:
            whole.remove(key)
            return DataRow(whole.where, [str(x) for x in numbered(n).points])
    return None


def _find_body(whole: Brackets, request: Request) -> tuple[str, Brackets]:
    """The key under which the hypotheses or masses are, if there is one, and their group."""
    for key, part in zip(whole.keys, whole.items, strict=False):
        if isinstance(part, Brackets):
            is_whole = key in ("H", "F", "D", "P", "p") or (part.groups and not part.keys)
            if key.lower() in _BODIES or names_masses(key) or (is_whole and len(whole.keys) == 1):
                if ignored := [quoted(other) for other in whole.keys if other != key]:
                    request.note(f"{', '.join(ignored[:5])} ignored")
                return key.lower(), part
    return "", whole


def _named(keys: list[str], rows: list[DataRow]) -> list[DataRow]:
    return [DataRow(row.where, [key, *row.cells]) for key, row in zip(keys, rows, strict=True)]


def _read_on_domain(domain: DataRow, rows: list[DataRow], request: Request) -> Value:
    if request.kind == "distribution":
        return read_masses([domain, *rows], request.assuming("rows"))
    return read_table([domain, *rows], request.assuming("header").assuming("no-row-names"))


def _read_flat(body: Brackets, key: str, domain: DataRow | None, request: Request) -> Value:
    """Read a list that has no inner lists, as masses, as bit strings or as a single row."""
    row = body.row()
    points = domain.cells if domain else []
    if request.kind == "distribution" or (request.kind is None and names_masses(key)):
        at_most(MAX_NUMBERS, len(row.cells), "masses")
        # A declared point that has no entry in a mapping has no mass.
        absent = sorted(set(points) - set(body.keys)) if body.keys else []
        names = [*body.keys, *absent] or points
        masses = [DataRow(body.where, [cell]) for cell in [*row.cells, *("0" for _ in absent)]]
        if names and len(names) != len(masses):
            raise InputError(f"{body.where}: {len(masses):,} masses for {len(names):,} points")
        if names or names_masses(key):
            return distribution(names, masses, key, request)
        return read_masses(masses, request.assuming("no-header"))
    if domain:
        if all(len(cell) == len(points) > 1 and not cell.strip("01+-") for cell in row.cells):
            return _read_on_domain(domain, [DataRow(row.where, x) for x in row.cells], request)
        return _read_on_domain(domain, [row], request)
    if body.keys:
        pairs = zip(body.keys, row.cells, strict=True)
        rows = [DataRow(body.where, pair, named=True) for pair in pairs]
        return value_of_rows(rows, request.assuming("no-header"))
    return value_of_rows([row], request)


def _read_records(body: Brackets, records: list[Brackets], request: Request) -> Value:
    """Mappings with the same keys, as pandas writes the rows or the columns of a frame."""
    header = records[0].keys
    rows = [DataRow(body.where, header)]
    for record in records:
        if not record.keys or set(record.keys) != set(header):
            raise InputError(f"{record.where}: give each record the same keys as the first")
        entries = dict(zip(record.keys, record.row().cells, strict=True))
        rows.append(DataRow(record.where, [entries[key] for key in header]))
    if not names_hypotheses(body.keys) and not request.says("rows", "columns"):
        readings = {
            "rows": f"values on the inner keys, such as {quoted(header[0])}",
            "columns": f"values on the outer keys, such as {quoted(body.keys[0])}",
        }
        raise request.ambiguous("a mapping of mappings", readings)
    rows = _named(["", *body.keys], rows) if body.keys else rows
    return value_of_rows(rows, request.assuming("header"))


def _means_sets(
    body: Brackets, groups: list[Brackets], domain: DataRow | None, request: Request
) -> bool:
    """Whether the inner lists name points, rather than give a value to each."""
    if request.says("sets", "rows", "columns", "pairs", "edges"):
        return request.says("sets")
    if any(group.opener in ("{", "set(", "frozenset(") for group in groups):
        return True
    printed = any(len(g.items) > 1 and g.opener and not g.commas for g in [body, *groups])
    is_array = printed or body.opener.endswith(("array(", "tensor("))
    rows = [group.row().cells for group in groups]
    if is_array or not all(map(distinct, rows)):
        return False
    cells, widths = set().union(*rows), set(map(len, rows))
    known = set(domain.cells if domain else [])
    are_names = all(is_text(cell) and not is_missing(cell) for cell in cells)
    if not (cells <= known or are_names or all(type(number(cell)) is int for cell in cells)):
        return False
    is_table = len(widths) == 1 and 0 not in widths and (not domain or widths == {len(known)})
    are_labels = all(map(is_label, cells))
    if is_table and are_labels and domain and not cells <= known:
        return False
    if is_table and (are_labels or (request.kind == "functions" and not are_names)):
        as_sets = counted(len(set(map(frozenset, rows))), "hypothesis")
        as_rows = counted(len(set(map(tuple, rows))), "hypothesis")
        readings = {
            "sets": f"a set of points, giving {as_sets}",
            "rows": f"a row of labels, giving {as_rows}",
        }
        subject = f"the list [{quoted(', '.join(rows[0]))[1:-1]}] on {groups[0].where}"
        raise request.ambiguous(subject, readings)
    return not (widths == {2} and names_hypotheses([row[0] for row in rows]))  # pairs
