"""A graph as networkx, SNAP, DIMACS, PACE, Matrix Market or a spreadsheet writes it."""

from collections.abc import Iterable, Sequence

from shatterproof.files.cells import DataRow, point
from shatterproof.files.limits import MAX_DIGITS, at_most
from shatterproof.files.lines import TextLine
from shatterproof.files.pairs import is_pair_header, split_pairs
from shatterproof.files.request import Request, counted, quoted
from shatterproof.files.sets import occurring
from shatterproof.files.titles import check_rectangle, without_titles
from shatterproof.values.domain import MAX_POINTS
from shatterproof.values.errors import InputError
from shatterproof.values.structures import Class

_SEPARATORS = str.maketrans(',;"', "   ")


def read_edges(lines: list[TextLine], request: Request) -> Class:
    split = ((where, text.translate(_SEPARATORS).split()) for where, text in lines)
    rows = [DataRow(where, words, spaced=True) for where, words in split if words]
    if not rows:
        raise InputError("the file holds no data")
    if (start := _size_line(rows, request)) is None:
        rows = without_titles(rows, request)
        if len(rows[-1].cells) == 3:
            check_rectangle(rows)
            request.note("third column ignored")
            rows = [DataRow(row.where, row.cells[:2]) for row in rows]
        return neighbourhoods(split_pairs(rows, request)[1], request)
    size, edges = int(rows[start].cells[-2]), []
    request.note(f"{rows[start].where} declares {counted(size, 'vertex')}")
    for row in rows[start + 1 :]:
        letter = row.cells[0].lower()  # c begins a comment, and e or a may begin an edge
        ends = row.cells[1:] if letter in ("e", "a") else row.cells
        if letter != "c":
            if len(ends) not in (2, 3):
                raise InputError(f"{row.where} is no edge; write two vertices on each line")
            edges.append(ends[:2])
    return neighbourhoods(edges, request, size)


def _size_line(rows: list[DataRow], request: Request) -> int | None:
    """Which row is `p FORMAT n m`, `n n m` or `n m`, for n vertices and m edges."""
    for i, row in enumerate(rows):
        words = row.cells
        if len(words) == 4 and words[0].lower() == "p" and _are_numbers(words[2:]):
            return i
        if _are_numbers(words) or is_pair_header(words[:2]):
            break  # the titles and comments have ended
    if not (_are_numbers(words) and int(words[-1]) == len(rows) - i - 1 > 0):
        return None
    if len(words) == 3 and words[0] == words[1]:
        return i
    if i > 0 or request.says("no-header") or any(len(row.cells) != 2 for row in rows):
        return None
    size, ends = int(words[0]), {end for row in rows[1:] for end in row.cells}
    if not (_are_numbers(ends) and (len(ends) == size or max(map(int, ends)) <= size)):
        return None
    if request.says("header"):
        return i
    readings = {"header": "the numbers of vertices and edges", "no-header": "an edge"}
    raise request.ambiguous(f"{row.where} ({' '.join(words)})", readings)


def _are_numbers(words: Iterable[str]) -> bool:
    return all(word.isdecimal() and len(word) <= MAX_DIGITS for word in words)


def neighbourhoods(edges: list[Sequence[str]], request: Request, size: int | None = None) -> Class:
    """The closed neighbourhoods of a graph. `size` counts its vertices, even isolated ones."""
    vertices = {name: point(name) for name in dict.fromkeys(end for edge in edges for end in edge)}
    if size is not None and size != len(vertices):
        at_most(MAX_POINTS, size, "points")
        first = 0 if "0" in vertices else 1
        declared = {str(v): v for v in range(first, first + size)}
        if stray := next((name for name in vertices if name not in declared), None):
            raise InputError(
                f"the header declares {counted(size, 'vertex')}, numbered from {first}, "
                f"but an edge ends at {quoted(stray)}"
            )
        vertices = declared
    if not vertices:
        raise InputError("the graph has no vertices; write two on each line")
    around = {name: [v] for name, v in vertices.items()}
    for u, v in edges:
        around[u].append(vertices[v])
        around[v].append(vertices[u])
    H = Class(map(frozenset, around.values()), occurring(vertices.values()))
    request.note(f"the closed neighbourhoods of an undirected graph, {counted(len(edges), 'edge')}")
    request.note_repeats(len(vertices), len(H))
    return H
