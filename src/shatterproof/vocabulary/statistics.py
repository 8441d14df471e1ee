"""The shortcut for the means and tails of statistics that have fast paths, in any spelling.

The event may be negated, strict or not, scaled or shifted, and hidden in a user's definitions.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from math import lcm
from typing import Any

from shatterproof.core import shortcuts
from shatterproof.core.definitions import Definition
from shatterproof.core.interpreter import Code, Env, Interpreter
from shatterproof.core.shortcuts import DoesNotApply
from shatterproof.core.terms import App, Fold, Term, Var
from shatterproof.fast import distributions as fast
from shatterproof.fast.arithmetic import quotient
from shatterproof.language.python_names import E, Nat, Real
from shatterproof.language.quantities import builtin
from shatterproof.operators.arithmetic import MINUS
from shatterproof.values import numbers
from shatterproof.values.draws import Samples
from shatterproof.values.structures import Dist, Functions, Sample
from shatterproof.vocabulary import complexity
from shatterproof.vocabulary.complexity import rademacher, rademacher_abs, rep, rep_one_sided
from shatterproof.vocabulary.distributions import histogram, histogram_failure, samples, tv
from shatterproof.vocabulary.sets import domain, subsets


@builtin(run=fast.mean_distance)
def _mean_distance(D: Dist, m: Nat) -> Real:
    return E(tv(histogram(S), D) for S in samples(D, m))


@builtin()
def _distance(D: Dist, S: Sample) -> Real:
    return tv(histogram(S), D)


@builtin()
def _largest_gap(D: Dist, S: Sample) -> Real:
    return max(abs(histogram(S)(A) - D(A)) for A in subsets(domain(D)))


@builtin()
def _l1_distance(D: Dist, S: Sample) -> Real:
    return sum(abs(histogram(S)(x) - D(x)) for x in domain(D))


@builtin()
def _rep(D: Dist, F: Functions, S: Sample) -> Real:
    return rep(D, F, S)


@builtin()
def _rep_one_sided(D: Dist, F: Functions, S: Sample) -> Real:
    return rep_one_sided(D, F, S)


@builtin()
def _rademacher(F: Functions, S: Sample) -> Real:
    return rademacher(F, S)


@builtin()
def _rademacher_abs(F: Functions, S: Sample) -> Real:
    return rademacher_abs(F, S)


@dataclass(frozen=True)
class _Statistic:
    """`mean` and `tail` take their arguments by name: those of the spelling, D, m and eps."""

    spelling: Definition
    mean: Definition
    tail: Definition | None = None  # the probability of exceeding eps
    times: int = 1  # the spelling is this many times the statistic of `mean` and `tail`


_STATISTICS = (
    _Statistic(_distance, _mean_distance, histogram_failure),
    _Statistic(_largest_gap, _mean_distance, histogram_failure),
    _Statistic(_l1_distance, _mean_distance, histogram_failure, times=2),
    _Statistic(_rep, complexity.mean_rep, complexity.rep_failure),
    _Statistic(rep, complexity.mean_rep, complexity.rep_failure),
    _Statistic(_rep_one_sided, complexity.mean_rep_one_sided),
    _Statistic(rep_one_sided, complexity.mean_rep_one_sided),
    _Statistic(_rademacher, complexity.mean_rademacher),
    _Statistic(_rademacher_abs, complexity.mean_rademacher_abs),
)
_VALUE = "<statistic>"


def of_known_statistic(term: Fold, interpreter: Interpreter) -> Code | None:
    if (S := shortcuts.sample_of(term)) is None:
        return None
    found: dict[Term, tuple[_Statistic, Mapping[str, Term]]] = {}

    def stand_in(part: Term) -> Term | None:
        if known := next(_recognised(part, S), None):
            found[part] = known
        return Var(part.sort, _VALUE) if known else None

    unfolded = shortcuts.unfolded(term.body, S, (rep, rep_one_sided))
    body, is_unfolded = shortcuts.replaced(unfolded, S, stand_in), unfolded != term.body
    if S.name in body.free or len(found) != 1:
        return None
    ((statistic, arguments),) = found.values()
    relation, is_negated = "", False
    if term.kind == "Pr":
        while isinstance(body, App) and body.op == "not":
            body, is_negated = body.args[0], not is_negated
        if not (statistic.tail and isinstance(body, App) and body.op in ("<", "<=", ">", ">=")):
            return None
        if not all(side.sort.is_number for side in body.args):
            return None
        relation, body = body.op, MINUS.apply(*body.args)
    if not _is_linear(body):
        return None
    source, line = interpreter.prepare(term.binders[0].source), interpreter.prepare(body)
    codes = {name: interpreter.prepare(arg) for name, arg in arguments.items() if name != "S"}
    probe = shortcuts.argument_checker(term, interpreter)

    def quick(env: Env) -> Any:
        draws, values = source(env), {name: code(env) for name, code in codes.items()}
        if not (isinstance(draws, Samples) and draws.m and values.get("D", draws.D) == draws.D):
            raise DoesNotApply
        values |= {"D": draws.D, "m": draws.m}

        def call(definition: Definition, **more: Any) -> Any:
            return interpreter.function(definition)(*map((values | more).get, definition.names))

        offset = line({**env, _VALUE: 0})
        slope = numbers.subtract(line({**env, _VALUE: statistic.times}), offset)
        if isinstance(offset, numbers.Infinity) or numbers.sign(slope) == 0:
            raise DoesNotApply
        if statistic.tail and relation:
            tail = statistic.tail
            value = _chance(relation, slope, offset, _grain(values), lambda t: call(tail, eps=t))
            value = numbers.subtract(1, value) if is_negated else value
        else:
            value = numbers.add(offset, numbers.multiply(slope, call(statistic.mean)))
        if is_unfolded:
            probe(env, draws)
        return value

    return shortcuts.with_fallback(term, interpreter, quick)


def _recognised(term: Term, S: Var) -> Iterator[tuple[_Statistic, Mapping[str, Term]]]:
    for statistic in _STATISTICS if term.sort.is_number else ():
        for spelt in _variants(term):
            for found in shortcuts.matches(statistic.spelling, spelt):
                fits = all(
                    found[p.name].sort.kind == p.sort.kind
                    and (found[p.name] == S if p.name == "S" else S.name not in found[p.name].free)
                    for p in statistic.spelling.parameters
                )
                if fits:
                    yield statistic, found


def _variants(term: Term) -> Iterator[Term]:
    """The term, and the same with the difference inside its absolute value reversed."""

    def reversed_gap(part: Term) -> Term:
        match part:
            case App(op="abs", args=(App(op="-", args=(a, b)) as gap,)):
                return part.with_children((gap.with_children((b, a)),))
        return part.with_children(tuple(map(reversed_gap, part.children)))

    yield term
    if isinstance(term, Fold):
        yield reversed_gap(term)


def _is_linear(term: Term) -> bool:
    if _VALUE not in term.free or isinstance(term, Var):
        return True
    if not isinstance(term, App) or term.op not in ("+", "-", "neg", "*", "/"):
        return False
    varying = [_VALUE in arg.free for arg in term.args]
    is_nonlinear = (term.op == "*" and all(varying)) or (term.op == "/" and varying[1])
    return not is_nonlinear and all(arg.sort.is_number and _is_linear(arg) for arg in term.args)


def _grain(values: Mapping[str, Any]) -> int:
    """The statistic times this is a whole number."""
    rows = values["F"].rows if "F" in values else ()
    return int(values["m"] * values["D"].total * lcm(*{v.denominator for r in rows for v in r}))


def _chance(
    relation: str, slope: Any, offset: Any, grain: int, exceeds: Callable[[Any], Any]
) -> Any:
    """The probability that slope × statistic + offset has this relation to 0."""
    level = numbers.multiply(numbers.divide(numbers.negate(offset), slope), grain)
    is_upper = (relation[0] == ">") == (numbers.sign(slope) > 0)
    # Reaching a level is exceeding the last value below it.
    level_is_above = is_upper == relation.endswith("=")
    below = numbers.ceil(level) - 1 if level_is_above else numbers.floor(level)
    above = exceeds(quotient(below, grain))
    return above if is_upper else numbers.subtract(1, above)
