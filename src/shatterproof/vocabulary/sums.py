"""The shortcut for a mean or a probability that sees its sample only through sums over the draws.

The distribution of such sums is a convolution, and the body is evaluated once for each value.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import gcd, lcm
from typing import Any

from shatterproof.core import shortcuts
from shatterproof.core.interpreter import Code, Env, Interpreter, cost
from shatterproof.core.shortcuts import DoesNotApply
from shatterproof.core.terms import TRUE, App, Binder, Call, Fold, Term, Var, constant, substitute
from shatterproof.fast import convolution
from shatterproof.fast.arithmetic import quotient, sample_bits
from shatterproof.language.python_names import Nat, Point, Pr, Real, Subset
from shatterproof.language.quantities import builtin
from shatterproof.operators.folds import as_indicator
from shatterproof.operators.logic import IF
from shatterproof.operators.loops import FoldOperator, assign
from shatterproof.values.draws import Draws, Samples, support
from shatterproof.values.forms import Ratio
from shatterproof.values.members import members
from shatterproof.values.structures import Sample
from shatterproof.values.work import spend
from shatterproof.vocabulary.distributions import histogram

_MOST_SUMS = 4
_FEW_DRAWS = 3  # up to here the plain loop is as quick


@builtin()
def _length(S: Sample) -> Nat:
    return len(S)


@builtin()
def _length_as_sum(S: Sample) -> Nat:
    return sum(1 for z in S)


@builtin()
def _share_of_set(S: Sample, A: Subset) -> Real:
    return histogram(S)(A)


@builtin()
def _share_of_set_as_sum(S: Sample, A: Subset) -> Real:
    return Pr(z in A for z in S)


@builtin()
def _share_of_point(S: Sample, x: Point) -> Real:
    return histogram(S)(x)


@builtin()
def _share_of_point_as_sum(S: Sample, x: Point) -> Real:
    return Pr(z == x for z in S)


_AS_SUMS = {
    _length: _length_as_sum,
    _share_of_set: _share_of_set_as_sum,
    _share_of_point: _share_of_point_as_sum,
}


@dataclass(frozen=True)
class _Sum:
    """The sum of `summand` over the draws, or their mean."""

    variable: Var  # that stands for it in the body
    summand: Term
    draw: tuple[str, ...]  # the names by which the summand knows a draw
    is_mean: bool = False
    positions: Binder | None = None  # the `for i in ...` of a sum of terms in S[i]


def _as_sum(term: Term, S: Var, name: str) -> _Sum | None:
    for spelling, as_sum in _AS_SUMS.items():
        for found in shortcuts.matches(spelling, term):
            if found["S"] == S and as_sum.body:
                term = substitute(as_sum.body, found)
    if not (isinstance(term, Fold) and term.kind in ("sum", "E", "Pr") and len(term.binders) == 1):
        return None
    (binder,), summand, variable = term.binders, as_indicator(term.body), Var(term.sort, name)
    if binder.condition != TRUE:
        summand = IF.apply(binder.condition, summand, constant(0))
    if S.name in binder.names:
        return None
    if binder.source == S:
        is_additive = S.name not in summand.free
        return _Sum(variable, summand, binder.names, term.kind != "sum") if is_additive else None
    source = _with_length(binder.source, S)
    if term.kind != "sum" or len(binder.names) > 1 or S.name in source.free:
        return None
    draw = Var(S.sort.parts[0], "<draw>")

    def drawn(part: Term) -> Term | None:
        is_indexed = isinstance(part, App) and part.op == "index"
        return draw if is_indexed and part.children == (S, *binder.variables) else None

    summand = shortcuts.replaced(summand, S, drawn)
    if S.name in summand.free:
        return None
    return _Sum(variable, summand, (draw.name,), positions=Binder(binder.variables, source))


_LENGTH = "<length>"


def _with_length(term: Term, S: Var) -> Term:
    """With a variable for len(S), which is the same for every sample."""

    def length(part: Term) -> Term | None:
        is_length = isinstance(part, Call) and any(shortcuts.matches(_length, part))
        return Var(part.sort, _LENGTH) if is_length and part.children == (S,) else None

    return shortcuts.replaced(term, S, length)


def convolved(term: Fold, interpreter: Interpreter) -> Code | None:
    if (S := shortcuts.sample_of(term)) is None:
        return None
    found: dict[Term, _Sum] = {}

    def stand_in(part: Term) -> Term | None:
        if part not in found and (new := _as_sum(part, S, f"<{S.name} sum {len(found)}>")):
            found[part] = new
        return found[part].variable if part in found else None

    body = shortcuts.replaced(shortcuts.unfolded(term.body, S, ()), S, stand_in)
    if S.name in body.free or not 0 < len(found) <= _MOST_SUMS:
        return None
    quick = _Convolution(term, body, list(found.values()), interpreter)
    return shortcuts.with_fallback(term, interpreter, quick)


class _Convolution:
    def __init__(
        self, term: Fold, body: Term, sums: Sequence[_Sum], interpreter: Interpreter
    ) -> None:
        self.term, self.sums, self.steps = term, sums, 2 + len(sums) + cost(body)
        self.source = interpreter.part(term.binders[0].source, term.free)
        code = interpreter.part(body, frozenset(s.variable.name for s in sums))
        self.body = interpreter.numeric(body, code)
        self.summands = [
            interpreter.numeric(s.summand, interpreter.prepare(s.summand)) for s in sums
        ]
        self.positions = [
            interpreter.prepare(s.positions.source) if s.positions else None for s in sums
        ]
        self.probe = shortcuts.argument_checker(term, interpreter)

    def __call__(self, env: Env) -> Any:
        draws = self.source(env)
        if not isinstance(draws, Draws) or (m := draws.length) <= _FEW_DRAWS:
            raise DoesNotApply
        if isinstance(draws, Samples):
            sample_bits(draws.D.total, m)  # which refuses a huge m before any work
        self.probe(env, draws)
        env = {**env, _LENGTH: m}
        tables = self._tables(draws, env)
        packing = _Packing(tables, m // len(tables))
        packed = [packing.packed(table) for table in tables]
        weights = convolution.product(packed) if packed[1:] else convolution.power(packed[0], m)
        spend(len(weights) * self.steps, convolution.ON, convolution.REDUCE)

        def rows() -> Iterator[tuple[Any, int]]:
            for code, weight in weights.items():
                for s, (top, bottom) in zip(self.sums, packing.unpacked(code), strict=True):
                    env[s.variable.name] = quotient(top, bottom * m if s.is_mean else bottom)
                yield self.body(env), weight

        assert isinstance(self.term.operator, FoldOperator)
        return self.term.operator.combine(self.term, rows(), sum(weights.values()))

    def _tables(self, draws: Draws, env: Env) -> list["_Table"]:
        """What each draw can add to the sums. One table serves for draws that are all alike."""
        m, sources = draws.length, draws.sources
        repeats = [
            _repeats(positions(env), m) if positions else None for positions in self.positions
        ]
        is_alike = len(sources) == 1 and not any(self.positions)
        spend(1 if is_alike else 4 * m, convolution.ON, convolution.REDUCE)
        tables = []
        for i in range(1 if is_alike else m):
            possible = support(sources[i % len(sources)])
            spend(4 * len(possible) * len(self.sums), convolution.ON, convolution.REDUCE)
            times = [1 if counts is None else counts[i] for counts in repeats]
            tables.append([(self._added(env, x, i, times), w) for x, w in possible])
        return tables

    def _added(self, env: Env, x: Any, i: int, times: Sequence[int]) -> list[Ratio]:
        added: list[Ratio] = []
        for s, summand, count in zip(self.sums, self.summands, times, strict=True):
            inner = {**env, s.positions.names[0]: i} if s.positions else dict(env)
            assign(inner, s.draw, x)
            value = summand(inner) if count else 0
            if type(value) not in (int, Fraction):
                raise DoesNotApply
            added.append(count * value)
        return added


def _repeats(collection: Any, m: int) -> list[int]:
    """How often a sum takes each position of the sample."""
    counts = [0] * m
    for i, weight in members(collection)[0]:
        if type(i) is not int or not 0 <= i < m:
            raise DoesNotApply
        counts[i] += weight
    return counts


_Table = list[tuple[list[Ratio], int]]  # what a draw adds to each sum, with its weight


class _Packing:
    """Several sums as the digits of one whole number, each in a base that it never reaches."""

    def __init__(self, tables: Sequence[_Table], copies: int) -> None:
        self.digits: list[tuple[int, int, int, int]] = []  # scale, unit, least sum and base
        for j in range(len(tables[0][0][0])):
            scale = lcm(*(added[j].denominator for table in tables for added, _ in table))
            columns = [[int(added[j] * scale) for added, _ in table] for table in tables]
            unit = gcd(*(x - column[0] for column in columns for x in column)) or 1
            least, most = (copies * sum(map(end, columns)) for end in (min, max))
            self.digits.append((scale, unit, least, (most - least) // unit + 1))

    def packed(self, table: _Table) -> convolution.Weights:
        lowest = [min(column) for column in zip(*(added for added, _ in table), strict=True)]
        weights: dict[int, int] = defaultdict(int)
        for added, weight in table:
            code = 0
            for x, low, (scale, unit, _, base) in [*zip(added, lowest, self.digits, strict=True)][
                ::-1
            ]:
                code = code * base + int((x - low) * scale) // unit
            weights[code] += weight
        return weights

    def unpacked(self, code: int) -> Iterator[tuple[int, int]]:
        """Each sum, as a numerator and a denominator."""
        for scale, unit, least, base in self.digits:
            code, digit = divmod(code, base)
            yield least + digit * unit, scale
