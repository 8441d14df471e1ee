"""Lists, vectors and samples."""

from collections.abc import Sequence
from typing import Any

from shatterproof.language.python_names import List, Nat, Point, Real
from shatterproof.language.quantities import builtin, primitive
from shatterproof.notation.formulas import commas, fenced, scripted
from shatterproof.operators.primitives import zipped
from shatterproof.smt import formulas as sym
from shatterproof.smt.formulas import Unsupported
from shatterproof.smt.structures import is_symbolic
from shatterproof.sorts import NOTHING, REAL, Sort, join, of
from shatterproof.values import numbers
from shatterproof.values.errors import Undefined
from shatterproof.values.spelling import Listing
from shatterproof.values.structures import Sample
from shatterproof.values.work import spend
from shatterproof.vocabulary.arithmetic import inf, sqrt


def _entry(sort: Sort) -> Sort | None:
    """The sort of an entry, if it is a sequence."""
    return sort if sort == NOTHING else sort.member if sort.is_sequence else None


def _is_vector(sort: Sort) -> bool:
    entry = _entry(sort)
    return entry is not None and join(entry, REAL) == REAL


def _dot_sort(sorts: Sequence[Sort]) -> Sort | None:
    return REAL if len(sorts) == 2 and all(map(_is_vector, sorts)) else None


@primitive(
    template=r"\left\langle #1, #2 \right\rangle",
    rule=_dot_sort,
    encoding=lambda require, a, b: sym.total(sym.times(x, y) for x, y in zipped(a, b)),
    notation=lambda a, b: fenced("⟨", commas([a, b]), "⟩"),
    is_familiar=True,
)
def dot(a: List[Real], b: List[Real]) -> Real:
    """The dot product of two lists of numbers that have the same length.

    >>> dot([1, 2], [3, 4])
    11
    """
    total: Any = 0
    for pair in zipped(a, b):
        x, y = (numbers.as_number(z) if isinstance(z, str | tuple) else z for z in pair)
        total = numbers.add(total, numbers.multiply(x, y))
    return total  # type: ignore[no-any-return]


@builtin(name="norm", notation=lambda a, p: scripted(fenced("‖", a, "‖"), p), is_familiar=True)
def _p_norm(a: List[Real], p: Real) -> Real:
    if p == inf:
        return max(abs(x) for x in a) if len(a) > 0 else 0
    return sum(abs(x) ** p for x in a) ** (1 / p)


@builtin(
    template=r"\left\| #1 \right\|",
    overloads=[_p_norm],
    notation=lambda a: fenced("‖", a, "‖"),
    is_familiar=True,
)
def norm(a: List[Real]) -> Real:
    """The Euclidean length. norm(a, p) is the p-norm, and p may be inf.

    >>> norm([3, 4]), norm([3, 4], 1)
    (5, 7)
    """
    return sqrt(dot(a, a))


def _replaced_sort(sorts: Sequence[Sort]) -> Sort | None:
    if len(sorts) != 3 or not sorts[0].is_sequence or sorts[1].kind not in ("Nat", "Int", "Point"):
        return None
    entry = join(sorts[0].parts[0], sorts[2])
    return entry and (sorts[0] if sorts[0].has_domain else of("List", entry))


def _replaced(S: Any, i: Any, y: Any) -> Any:
    if (
        is_symbolic(i)
        or not isinstance(S, tuple | Sample)
        or (S.__class__ is Sample and is_symbolic(y))
    ):
        raise Unsupported("a replacement that depends on an unknown")
    if not -len(S) <= numbers.as_number(i) < len(S):
        raise Undefined(f"there is no position {i} among {len(S)}; positions count from 0")
    spend(1 + len(S) // 10)
    entries = list(S)
    entries[i] = y
    return Sample(entries, S.domain) if isinstance(S, Sample) else Listing(entries)


@primitive(rule=_replaced_sort, encoding=lambda require, *args: _replaced(*args))
def replaced(S: Sample, i: Nat, y: Point) -> Sample:
    """The sample or list with y at position i, counted from 0.

    >>> replaced(Sample([1, 2, 3]), 0, 3)
    Sample([3, 2, 3], 3)
    """
    return _replaced(S, i, y)  # type: ignore[no-any-return]
