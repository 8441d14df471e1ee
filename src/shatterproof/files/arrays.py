"""Arrays that were written by numpy.save."""

from pathlib import Path

from shatterproof.files.cells import DataRow
from shatterproof.files.limits import MAX_CELLS, MAX_LINES, MAX_NUMBERS, at_most
from shatterproof.files.request import Request
from shatterproof.values.errors import InputError

SIGNATURE = b"\x93NUMPY"


def array_rows(path: Path, request: Request) -> list[DataRow]:
    import numpy as np

    advice = "save one array of plain numbers (bool, int or float) again"
    try:
        # Mapping the file allocates nothing, whatever shape its header claims.
        array = np.load(path, mmap_mode="r", allow_pickle=False)
    except Exception:  # numpy passes on whatever Python's parser raises for the header
        raise InputError(f"the array is damaged, or it holds objects; {advice}") from None
    if array.dtype.kind not in "biuf" or array.offset + array.nbytes != path.stat().st_size:
        raise InputError(f"the file does not hold just one array of numbers; {advice}")
    if array.ndim not in (1, 2) or not array.size:
        raise InputError("the array must have one or two dimensions, and must not be empty")
    at_most(MAX_CELLS, array.size, "cells")
    at_most(MAX_LINES, len(table := np.atleast_2d(array)), "rows")
    values, positions = np.unique(table, return_inverse=True)
    at_most(MAX_NUMBERS, len(values), "real values")
    # str() of a float is the shortest decimal that rounds to it, so a saved 0.1 is 1/10.
    cells = np.array([str(v) for v in values], dtype=object)[positions.reshape(table.shape)]
    floats = ", each as its shortest decimal" if array.dtype.kind == "f" else ""
    request.note(f"a numpy array of {' x '.join(map(str, array.shape))} {array.dtype.name}{floats}")
    return [DataRow(f"row {i}", row) for i, row in enumerate(cells.tolist(), 1)]
