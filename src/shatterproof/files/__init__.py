"""Classes, function sets and distributions, read from files as people save or type them.

A file is read in two steps, which `reading` joins. First it becomes rows of cells: `lines` splits
a table, `braces` finds sets, and `arrays` loads a numpy array. JSON and its relatives are parsed
by `brackets` and flattened by `nested`. Then `rows` decides what the rows hold, and `matrices`,
`masses`, `sets`, `pairs` or `graphs` builds the value.
"""

from shatterproof.files.reading import Reading, read
from shatterproof.files.request import KINDS, LAYOUTS

__all__ = ["KINDS", "LAYOUTS", "Reading", "read"]
