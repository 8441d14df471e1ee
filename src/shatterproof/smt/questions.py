"""A formula as a question for z3.

Irrational constants and functions such as exp are only bounded from outside. So `unsat` is always
sound, and a model may be spurious: the caller replays it, and then asks for tighter bounds.
"""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import Any

from shatterproof.smt import smtlib
from shatterproof.smt.formulas import Sym, Unsupported, evaluated, variables_in
from shatterproof.smt.smtlib import BOOL, REAL, Expression, Script, applied, numeral
from shatterproof.smt.solver import Reply
from shatterproof.values import numbers
from shatterproof.values.forms import Form

_FIRST_BITS, _FINER_BITS = 32, 256  # of the enclosure of an irrational constant
_FUNCTIONS = ("exp", "ln", "bounded")


class SolverQuestion:
    """The script for some formulas, in which each shared node is written once."""

    def __init__(self) -> None:
        self.script = Script()
        self.is_nonlinear = self.is_quantified = False
        self._has_division = False
        self._names: dict[Sym, Expression] = {}
        self._by_text: dict[str, Expression] = {}
        self._unknowns: dict[Sym, Expression] = {}
        self._irrationals: dict[Form, Expression] = {}
        self._curves: list[tuple[Expression, Expression]] = []  # (x, y) with y = exp(x)

    def written(self, x: Any) -> Expression:
        if isinstance(x, Sym):
            for node in _unwritten(x, self._names, ("exists",)):
                self._names[node] = self._name(node)
            if self.is_quantified and self._has_division:
                raise Unsupported("a quantifier beside a division by an unknown")
            return self._names[x]
        if isinstance(x, bool):
            return smtlib.truth(x)
        if isinstance(x, numbers.Infinity):
            raise Unsupported("an infinite value")
        return self._irrational(x.form) if isinstance(x, numbers.Irrational) else numeral(x)

    def model(self, reply: Reply) -> Callable[[Sym], Any]:
        """The value of each formula. An unknown that the question lacks may be anything."""

        def value(x: Any) -> Any:
            if not isinstance(x, Sym):
                return x
            if x in self._unknowns or x.op in _FUNCTIONS:
                return reply.values[self._names[x]] if x in self._names else 0
            if x.op == "var":
                return False if x.is_bool else 0
            return evaluated(x, [value(arg) for arg in x.args])

        return value

    def refine(self, reply: Reply) -> bool:
        """Tighten the bounds near a spurious model. Return False if none can be tightened."""
        known = set(self.script.lines)
        for x, y in self._curves:
            at: Any = reply.values[x]
            self._touch(x, y, Fraction(max(-40, min(40, at))).limit_denominator(16))
        if known.issuperset(self.script.lines):
            for form in self._irrationals:
                self._enclose(form, _FINER_BITS)
        return not known.issuperset(self.script.lines)

    def _name(self, x: Sym) -> Expression:
        if x.op == "var":
            self._unknowns[x] = self.script.declare(f"v{len(self._unknowns)}", _sort(x))
            return self._unknowns[x]
        if x.op in _FUNCTIONS:
            return self._function(x)
        body = self._exists(x, {}) if x.op == "exists" else self._operation(x, self.written)
        if body.text not in self._by_text:
            self._by_text[body.text] = self.script.define(f"t{len(self._by_text)}", body)
        return self._by_text[body.text]

    def _operation(self, x: Sym, written: Callable[[Any], Expression]) -> Expression:
        args = list(map(written, x.args))
        inexact = sum(isinstance(arg, Sym | numbers.Irrational) for arg in x.args)
        self._has_division |= x.op == "/"
        self.is_nonlinear |= x.op == "/" or (x.op == "*" and inexact > 1)
        if x.op != "select":
            return applied(x.op, args, _sort(x))
        cases = [f"(ite {c} {v} " for v, c in zip(args[:-2:2], args[1:-2:2], strict=True)]
        return Expression("".join(cases) + args[-2].text + ")" * len(cases), REAL)

    def _exists(self, x: Sym, outer: Mapping[Sym, Expression]) -> Expression:
        """The nodes under a quantifier may mention its variables, so they get local names."""
        self.is_quantified = True
        body, *variables = x.args
        local = dict(outer)
        for v in variables:
            local[v] = Expression(f"b{len(local)}", _sort(v))

        def written(y: Any) -> Expression:
            return local[y] if isinstance(y, Sym) and y in local else self.written(y)

        definitions = []
        for node in _unwritten(body, local, ("exists", *_FUNCTIONS)):
            if node.op not in ("var", *_FUNCTIONS):
                inner = node.op == "exists"
                text = self._exists(node, local) if inner else self._operation(node, written)
                local[node] = Expression(f"b{len(local)}", _sort(node))
                definitions.append((local[node].text, text))
            elif not local.keys().isdisjoint(variables_in(node)):
                raise Unsupported("a root, a logarithm or the like of a quantified variable")
        inside = written(body)
        for name, text in reversed(definitions):
            inside = smtlib.let(inside.text, BOOL, **{name: text})
        return smtlib.quantified("exists", (local[v] for v in variables), inside)

    def _function(self, x: Sym) -> Expression:
        """A new constant for the value, with what is known of it."""
        self.is_nonlinear = True
        argument = self.written(x.args[0])
        key = f"{x.label or x.op} {argument}"
        if key in self._by_text:
            return self._by_text[key]
        value = self._names[x] = self._constant(key)
        if x.law:
            self.script.require(self.written(x.law(x)))
            return value
        if x.op == "ln":
            self._curves.append((value, argument))
        else:  # the exponent gets a name too, so that a model can be asked for it
            self.script.require(f"(> {value} 0.0)")
            exponent = self._constant(f"exponent {argument}")
            self.script.require(applied("=", [exponent, argument], BOOL))
            self._curves.append((exponent, value))
        self._touch(*self._curves[-1], Fraction(0))
        return value

    def _constant(self, key: str) -> Expression:
        self._by_text[key] = self.script.declare(f"t{len(self._by_text)}", REAL)
        return self._by_text[key]

    def _touch(self, x: Expression, y: Expression, at: Fraction) -> None:
        """Bound y = exp(x) near one place, by 1 + t <= exp(t) <= 1/(1 - t) with t = x - at."""
        low, high = map(numeral, _outward(numbers.exp(at), 1000))
        t = applied("-", [x, numeral(at)], REAL)
        bounds = f"(>= {y} (* {low} (+ 1.0 {t}))) (<= (* {y} (- 1.0 {t})) {high})"
        strict = f"(=> (not (= {x} 0.0)) (> {y} (+ 1.0 {x})))" if at == 0 else ""
        self.script.require(f"(=> (> {y} 0.0) (and {bounds} {strict}))")

    def _irrational(self, form: Form) -> Expression:
        """One constant for each closed form, since two numbers may share an enclosure."""
        if form not in self._irrationals:
            self._irrationals[form] = self.script.declare(f"c{len(self._irrationals)}", REAL)
            self._enclose(form, _FIRST_BITS)
        return self._irrationals[form]

    def _enclose(self, form: Form, bits: int) -> None:
        """Bound an irrational constant to about this many binary digits."""
        low, high = map(numeral, _outward(numbers.Irrational(form), 2**bits, 2 * bits))
        self.script.require(applied("<=", [low, self._irrationals[form], high], BOOL))


def _sort(x: Sym) -> str:
    return BOOL if x.is_bool else REAL


def _unwritten(root: Any, names: Mapping[Sym, Any], opaque: tuple[str, ...]) -> Iterator[Sym]:
    """The nodes that have no name yet, each after its arguments, unless its `op` is opaque."""
    stack, done = [root] if isinstance(root, Sym) else [], set()
    while stack:  # formulas are deeper than Python's stack
        x = stack[-1]
        args = () if x.op in opaque or x in names else x.args
        if waiting := [a for a in args if isinstance(a, Sym) and not (a in names or a in done)]:
            stack += waiting
        elif not (stack.pop() in names or x in done):
            done.add(x)
            yield x


def _outward(x: numbers.Number, grain: int, precision: int = 64) -> tuple[Fraction, Fraction]:
    """An enclosure with short numerators, which z3 is much quicker with."""
    low, high = numbers.enclosure(x, precision)
    size = max(abs(low), abs(high))
    unit = Fraction(2) ** (size.numerator.bit_length() - size.denominator.bit_length()) / grain
    return (low, high) if low == high else (low // unit * unit, -(-high // unit) * unit)
