"""Arrays from numpy.save. The header is checked before the data, and nothing is unpickled."""

import io
from math import prod

from shatterproof.files.limits import MAX_CELLS, MAX_LINES, MAX_NUMBERS, at_most
from shatterproof.files.lines import Row
from shatterproof.files.request import Request
from shatterproof.values.errors import InputError

MAGIC = b"\x93NUMPY"


def array_rows(data: bytes, request: Request) -> list[Row]:
    import numpy as np
    from numpy.lib import format as npy

    stream = io.BytesIO(data)
    try:
        old = npy.read_magic(stream) == (1, 0)
        read_header = npy.read_array_header_1_0 if old else npy.read_array_header_2_0
        shape, by_columns, dtype = read_header(stream)
    except Exception:  # numpy passes on whatever Python's parser raises
        raise InputError("the .npy header is damaged; save the array again") from None
    if dtype.kind not in "biuf":
        raise InputError("the array does not hold plain numbers; save it as bool, int or float")
    if len(shape) not in (1, 2) or min(shape) < 1 or any(type(n) is not int for n in shape):
        raise InputError("the array must have one or two dimensions, and must not be empty")
    at_most(MAX_CELLS, prod(shape), "cells")
    at_most(MAX_LINES, prod(shape[:-1]), "rows")
    if len(data) - stream.tell() != prod(shape) * dtype.itemsize:
        raise InputError(f"the data does not match the shape {shape}; save one array again")
    flat = np.frombuffer(data, dtype, offset=stream.tell())
    values = np.unique(flat)
    at_most(MAX_NUMBERS, len(values), "real values")
    # str() of a float is the shortest decimal that rounds to it, so a saved 0.1 is 1/10.
    cells = np.array([str(v) for v in values], dtype=object)[np.searchsorted(values, flat)]
    table = np.atleast_2d(cells.reshape(shape, order="F" if by_columns else "C"))
    floats = ", each as its shortest decimal" * (dtype.kind == "f")
    request.note(f"a numpy array of {' x '.join(map(str, shape))} {dtype.name}{floats}")
    return [Row(f"row {i}", row) for i, row in enumerate(table.tolist(), 1)]
