"""An upper bound on the VC dimension of a family cut out by one polynomial inequality.

Write the polynomial as g(x) + Σ c_j(θ) φ_j(x), with the φ_j spanning k dimensions. On k + 1 points
their values have a linear dependence λ, so Σ λ_i p(x_i) is the same for every θ. The labelling by
the signs of λ and its opposite would put that sum on both sides of 0, so one of them is missing.
z3 does not find this argument for half-planes or discs.
"""

from collections.abc import Sequence
from typing import Any

from shatterproof.language.terms import Const, Op, Term, Var
from shatterproof.values.work import spend

DEPENDENCE = "k + 1 vectors in k dimensions are linearly dependent (Dudley's bound)"
_MAX_DEGREE = 8


class _NotPolynomial(Exception):
    pass


def dimension_bound(member: Term, point: Sequence[str]) -> int | None:
    """The k above, if `member` is one inequality between polynomials."""
    from flint import fmpq_mat, fmpq_mpoly_ctx

    if not (isinstance(member, Op) and member.op in ("<", "<=", ">", ">=")):
        return None
    names = [*point, *sorted(member.free - set(point))]
    ring = fmpq_mpoly_ctx.get([f"x{i}" for i in range(len(names))], "lex")
    unknowns = dict(zip(names, ring.gens(), strict=True))
    try:
        left, right = (_expand(side, unknowns, ring) for side in member.args)
    except _NotPolynomial:
        return None
    # One row for each product of parameters: the function of the point that it multiplies.
    rows: dict[Any, dict[Any, Any]] = {}
    for powers, c in (left - right).to_dict().items():
        if any(powers[len(point) :]):
            rows.setdefault(powers[len(point) :], {})[powers[: len(point)]] = c
    columns = sorted({monomial for row in rows.values() for monomial in row})
    spend(len(rows) * len(columns))
    matrix = [[row.get(monomial, 0) for monomial in columns] for row in rows.values()]
    return int(fmpq_mat(matrix).rank()) if matrix else 0


def _expand(term: Term, unknowns: dict[str, Any], ring: Any) -> Any:
    from flint import fmpq

    match term:
        case Var():
            return unknowns[term.name]
        case Const(value=q) if hasattr(q, "denominator"):
            return ring.constant(fmpq(q.numerator, q.denominator))
        case Op(op="neg", args=(x,)):
            return -_expand(x, unknowns, ring)
        case Op(op="**", args=(x, Const(value=int(k)))) if 0 <= k <= _MAX_DEGREE:
            base = _expand(x, unknowns, ring)
            spend(len(base) ** k)
            return base**k
        case Op(op="+" | "-" | "*" | "/" as op, args=args):
            a, b = (_expand(x, unknowns, ring) for x in args)
            spend(len(a) * len(b))
            if op != "/":
                return a + b if op == "+" else a - b if op == "-" else a * b
            if b.is_constant() and not b.is_zero():
                return a / b
    raise _NotPolynomial
