"""Orders of growth, compared exactly, as all the variables tend to their limits together.

A formula is expanded into a sum of products of powers of atoms. An atom is a variable, an iterated
logarithm of one, or an exponential. `is_bounded_by` answers only when it has a proof: a product
that dominates each product of the other side, or a way to let the variables grow along which the
ratio is unbounded. Whatever else happens raises Undecided.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from itertools import combinations, permutations, product
from typing import Any

from shatterproof.core.render import render
from shatterproof.core.terms import App, Call, Term, Var
from shatterproof.values import numbers
from shatterproof.values.errors import Undecided

MOST_VARIABLES = 5
_MOST_TERMS, _MOST_EXPANDED_POWER = 40, 6
_WEIGHTS = (Fraction(1, 2), Fraction(1, 3), Fraction(2, 3), Fraction(1, 4), Fraction(3, 4))


@dataclass(frozen=True)
class Log:
    """A variable that grows, under `depth` logarithms."""

    variable: str
    depth: int = 0


@dataclass(frozen=True)
class Exp:
    exponent: Product


@dataclass(frozen=True)
class Opaque:
    """A positive quantity that is compared only with itself, such as ln(m/d)."""

    content: Any


Atom = Log | Exp | Opaque
Product = frozenset[tuple[Atom, Any]]  # each atom with its power, an exact number
_ONE: Product = frozenset()


@dataclass(frozen=True)
class Sum:
    """If it is not exact, it is known up to a constant factor, and its coefficients are all 1."""

    terms: Mapping[Product, Any]
    is_exact: bool = True


def _collected(pairs: Iterable[tuple[Any, Any]]) -> dict[Any, Any]:
    found: dict[Any, Any] = {}
    for key, amount in pairs:
        found[key] = numbers.add(found.get(key, 0), amount)
    if len(found) > _MOST_TERMS:
        raise Undecided(f"the formula has more than {_MOST_TERMS} terms")
    return {key: amount for key, amount in found.items() if numbers.sign(amount)}


def _times(a: Product, b: Product) -> Product:
    return frozenset(_collected([*a, *b]).items())


def _raised(a: Product, power: Any) -> Product:
    return frozenset(_collected((atom, numbers.multiply(n, power)) for atom, n in a).items())


def _over(a: Product, b: Product) -> Product:
    return _times(a, _raised(b, -1))


def _of(atom: Atom) -> Product:
    return frozenset([(atom, 1)])


def _logarithm(a: Product) -> dict[Product, Any] | None:
    """The logarithm of a product, as a sum. None if it has an opaque atom."""
    pairs = []
    for atom, power in a:
        if isinstance(atom, Opaque):
            return None
        inner = atom.exponent if isinstance(atom, Exp) else _of(Log(atom.variable, atom.depth + 1))
        pairs.append((inner, power))
    return _collected(pairs)


def _is_bounded(a: Product) -> bool:
    """Each positive term of its logarithm must be outgrown by a negative one."""
    if (terms := _logarithm(a)) is None:
        return False
    falling = [p for p, n in terms.items() if numbers.sign(n) < 0]
    rising = [p for p, n in terms.items() if numbers.sign(n) > 0]
    return all(_is_flat(p) or any(_vanishes(_over(p, q)) for q in falling) for p in rising)


def _leading_signs(a: Product) -> list[int]:
    """For each variable, the sign of the power that decides its growth. [1] if that is unknown."""
    if not all(isinstance(atom, Log) for atom, _ in a):
        return [1]
    logs = sorted(((x.depth, x.variable, n) for x, n in a if isinstance(x, Log)), reverse=True)
    return list({variable: numbers.sign(n) for _, variable, n in logs}.values())


def _is_flat(a: Product) -> bool:
    return all(sign < 0 for sign in _leading_signs(a))


def _vanishes(a: Product) -> bool:
    return bool(a) and _is_flat(a)


def _is_negligible(a: Product, beside: Product) -> bool:
    """Whether a / beside tends to 0: its logarithm then tends to minus infinity."""
    ratio = _over(a, beside)
    terms = _logarithm(ratio) or {}
    falls = any(numbers.sign(n) < 0 and _vanishes(_raised(p, -1)) for p, n in terms.items())
    return falls and _is_bounded(ratio)


def order(x: Sum) -> list[Product]:
    """Products whose sum is within a constant factor of x."""
    positive = [p for p, n in x.terms.items() if numbers.sign(n) > 0]
    negative = [p for p in x.terms if p not in positive]
    if not positive or not all(any(_is_negligible(p, q) for q in positive) for p in negative):
        raise Undecided("the formula could not be shown to stay positive")
    return [p for p in positive if not any(_is_negligible(p, q) for q in positive)]


def _roughly(products: Iterable[Product]) -> Sum:
    return Sum(dict.fromkeys(_collected((p, 1) for p in products), 1), is_exact=False)


def _constant(value: Any) -> Sum:
    return Sum(_collected([(_ONE, value)]))


def _add(a: Sum, b: Sum) -> Sum:
    if a.is_exact and b.is_exact:
        return Sum(_collected([*a.terms.items(), *b.terms.items()]))
    rough, other = (b, a) if a.is_exact else (a, b)
    if all(any(_is_negligible(p, q) for q in rough.terms) for p in other.terms):
        return rough
    return _roughly([*order(rough), *order(other)])


def _multiply(a: Sum, b: Sum) -> Sum:
    if not (a.is_exact and b.is_exact):
        return _roughly(_times(p, q) for p in order(a) for q in order(b))
    pairs = product(a.terms.items(), b.terms.items())
    return Sum(_collected((_times(p, q), numbers.multiply(m, n)) for (p, m), (q, n) in pairs))


def _power(a: Sum, power: Any) -> Sum:
    if a.is_exact and len(a.terms) == 1:
        ((p, n),) = a.terms.items()
        return Sum({_raised(p, power): numbers.power(n, power)})
    if a.is_exact and isinstance(power, int) and 0 <= power <= _MOST_EXPANDED_POWER:
        return reduce(_multiply, [a] * power, _constant(1))
    products = order(a)
    if numbers.sign(power) < 0 and len(products) > 1:
        products = [_of(Opaque(frozenset(products)))]
    return _roughly(_raised(p, power) for p in products)


def _ln(a: Sum) -> Sum:
    products = order(a)
    logarithms = [_logarithm(p) for p in products]
    if a.is_exact and len(a.terms) == 1 and (terms := logarithms[0]) is not None:
        exact = _add(Sum(terms), _constant(numbers.ln(a.terms[products[0]])))
        if len(set(map(numbers.sign, terms.values()))) < 2 or len(_variables(products)) < 2:
            return exact
    if all(_is_negligible(_ONE, p) for p in products):
        return _roughly(q for terms in logarithms for q in order(Sum(terms or {})))
    if not a.is_exact:
        raise Undecided("the growth of a logarithm in the formula could not be found")
    return Sum({_of(Opaque(("ln", frozenset(a.terms.items())))): 1})


def _exp(a: Sum) -> Sum:
    if not a.is_exact:
        raise Undecided("an exponent in the formula is known only up to a constant factor")
    powers: list[tuple[Atom, Any]] = []
    for p, n in a.terms.items():
        match [*p]:
            case [(Log(variable, depth), 1)] if depth:
                powers.append((Log(variable, depth - 1), n))
            case [_, *_]:
                powers.append((Exp(p), n))
    return Sum({frozenset(powers): numbers.exp(a.terms.get(_ONE, 0))})


def _growing(a: Sum) -> Sum:
    """The order of a quantity that tends to infinity, which rounding does not change."""
    if not any(_is_negligible(_ONE, p) for p in order(a)):
        raise Undecided("a quantity that is rounded could not be shown to grow")
    return _roughly(order(a))


def expanded(term: Term, shrinking: Sequence[str], evaluate: Callable[[Term], Any]) -> Sum:
    """The variables in `shrinking` tend to 0, and the others to infinity."""

    def expand(term: Term) -> Sum:
        if not term.free:
            return _constant(evaluate(term))
        if isinstance(term, Var):
            return Sum({_raised(_of(Log(term.name)), -1 if term.name in shrinking else 1): 1})
        assert isinstance(term, App)
        match term.definition.name if isinstance(term, Call) else term.op, term.args:
            case "+", (a, b):
                return _add(expand(a), expand(b))
            case "-", (a, b):
                return _add(expand(a), _multiply(_constant(-1), expand(b)))
            case "neg", (a,):
                return _multiply(_constant(-1), expand(a))
            case "*", (a, b):
                return _multiply(expand(a), expand(b))
            case "/", (a, b):
                return _multiply(expand(a), _power(expand(b), -1))
            case "**", (a, b) if not b.free:
                return _power(expand(a), evaluate(b))
            case "**", (a, b):
                return _exp(_multiply(expand(b), _ln(expand(a))))
            case "sqrt", (a,):
                return _power(expand(a), Fraction(1, 2))
            case "exp", (a,):
                return _exp(expand(a))
            case "ln", (a,):
                return _ln(expand(a))
            case "log2", (a,):
                return _multiply(_ln(expand(a)), _constant(numbers.divide(1, numbers.ln(2))))
            case "max", (_, _, *_):
                return _roughly(p for a in term.args for p in order(expand(a)))
            case "abs", (a,):  # as in ln|H|; `order` raises unless it is positive
                order(inside := expand(a))
                return inside
            case "floor" | "ceil", (a,):
                return _growing(expand(a))
            case "binom", (a, b) if not b.free and evaluate(b) >= 0:
                return _power(_growing(expand(a)), evaluate(b))
        raise Undecided(f"the growth of {render(term)[:100]} is not known to the checker")

    return expand(term)


def _variables(products: Iterable[Product]) -> list[str]:
    found = set()
    for atom, _ in (pair for p in products for pair in p):
        if isinstance(atom, Log):
            found.add(atom.variable)
        elif isinstance(atom, Exp):
            found.update(_variables([atom.exponent]))
    return sorted(found)


def _rank(a: Product, fastest_first: Sequence[str]) -> list[tuple[int, int, Any]]:
    """Its powers, from the atom that grows fastest."""
    logs = [(fastest_first.index(x.variable), x.depth, n) for x, n in a if isinstance(x, Log)]
    return sorted(logs, key=lambda entry: entry[:2])


def _grows_in_turn(a: Product, fastest_first: Sequence[str]) -> bool:
    """Whether it is unbounded when each variable grows far faster than the next."""

    def exceeds(p: Product, q: Product) -> bool:
        ranked = _rank(_over(p, q), fastest_first)
        return bool(ranked) and numbers.sign(ranked[0][2]) > 0

    terms = _logarithm(a)
    if not terms or not all(isinstance(atom, Log) for p in terms for atom, _ in p):
        return False
    top = reduce(lambda p, q: p if exceeds(p, q) else q, terms)
    return exceeds(top, _ONE) and numbers.sign(terms[top]) > 0


def _grows_together(a: Product, speeds: Mapping[str, int]) -> bool:
    """Whether it is unbounded when each variable is a power of one number that grows."""
    if not all(isinstance(atom, Log) for atom, _ in a):
        return False
    by_depth = _collected(
        (x.depth, n if x.depth else numbers.multiply(n, speeds[x.variable]))
        for x, n in a
        if isinstance(x, Log)
    )
    return bool(by_depth) and numbers.sign(by_depth[min(by_depth)]) > 0


def _means(products: Sequence[Product]) -> Iterator[Product]:
    """A weighted geometric mean of two products is at most their sum."""
    yield from products
    for (p, q), weight in product(combinations(products, 2), _WEIGHTS):
        yield _times(_raised(p, weight), _raised(q, 1 - weight))


def is_bounded_by(f: Sum, g: Sum) -> bool:
    """Whether f is O(g)."""
    small, large = order(f), order(g)
    doubtful = [p for p in small if not any(_is_bounded(_over(p, q)) for q in _means(large))]
    if not doubtful:
        return True
    names = _variables([*small, *large])
    for p in doubtful:
        ratios = [_over(p, q) for q in large]
        if any(all(_grows_in_turn(r, turn) for r in ratios) for turn in permutations(names)):
            return False
        for each in product((1, 2, 3), repeat=len(names)):
            if all(_grows_together(r, dict(zip(names, each, strict=True))) for r in ratios):
                return False
    raise Undecided("its growth could not be compared with that of the solution")


def spelled(x: Sum) -> str:
    """A text that is the same for two formulas that have the same leading products."""

    def text(p: Product) -> str:
        atoms = ((text(x.exponent) if isinstance(x, Exp) else x, n) for x, n in p)
        return str(sorted(f"{'?' if isinstance(x, Opaque) else x}^{n}" for x, n in atoms))

    return " + ".join(sorted(map(text, order(x))))
