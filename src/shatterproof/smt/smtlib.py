"""Write SMT-LIB text. The searches and the proof kernel both ask their questions through this."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from shatterproof.values.spelling import spell

BOOL, INT, REAL = "Bool", "Int", "Real"
_TUPLE = "Tuple"
_SYMBOL = re.compile("`[^`]*`")  # `name;argument sorts;result sort`
_COMPOUND_SORT = re.compile(r"\b[A-Z][A-Za-z]+\d+(?:\.[A-Z][A-Za-z]+\d*)*")


@dataclass(frozen=True)
class Expression:
    text: str
    sort: str

    def __str__(self) -> str:
        return self.text


def truth(value: bool) -> Expression:
    return Expression(str(value).lower(), BOOL)


def numeral(q: int | Fraction, sort: str = REAL) -> Expression:
    size = spell(abs(q.numerator)) + (".0" if sort == REAL else "")
    if q.denominator > 1:
        size = f"(/ {size} {spell(q.denominator)}.0)"
    return Expression(f"(- {size})" if q < 0 else size, sort)


def applied(head: str, args: Iterable[Expression], sort: str) -> Expression:
    return Expression(f"({head} {' '.join(arg.text for arg in args)})", sort)


def uninterpreted(name: str, args: Sequence[Expression], sort: str) -> Expression:
    """A function about which nothing is known. `Script.asserting` declares it."""
    symbol = f"`{name};{' '.join(arg.sort for arg in args)};{sort}`"
    return applied(symbol, args, sort) if args else Expression(symbol, sort)


def as_real(x: Expression) -> Expression:
    if x.sort != INT:
        return x
    return Expression(f"{x.text}.0" if x.text.isdigit() else f"(to_real {x.text})", REAL)


def let(body: str, sort: str, **parts: Expression) -> Expression:
    bindings = " ".join(f"({name} {part.text})" for name, part in parts.items())
    return Expression(f"(let ({bindings}) {body})", sort)


def quantified(quantifier: str, variables: Iterable[Expression], body: Expression) -> Expression:
    declared = " ".join(f"({x.text} {x.sort})" for x in variables)
    return Expression(f"({quantifier} ({declared}) {body.text})", BOOL)


def compound_sort(name: str, parts: Sequence[str]) -> str:
    """A sort such as Set1.Int. The name holds the number of parts, so that it can be read back."""
    return ".".join([f"{name}{len(parts)}", *parts])


def tuple_sort(parts: Sequence[str]) -> str:
    return compound_sort(_TUPLE, parts)


def tuple_of(parts: Sequence[Expression]) -> Expression:
    sort = tuple_sort([part.sort for part in parts])
    return applied(f"{sort}.of", parts, sort)


def component(x: Expression, i: int, sort: str) -> Expression:
    return applied(f"{x.sort}.at{i}", [x], sort)


class Script:
    """Declarations and assertions, in order."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.constants: list[Expression] = []

    def declare(self, name: str, sort: str) -> Expression:
        self.lines.append(f"(declare-const {name} {sort})")
        self.constants.append(constant := Expression(name, sort))
        return constant

    def define(self, name: str, body: Expression) -> Expression:
        self.lines.append(f"(define-fun {name} () {body.sort} {body.text})")
        return Expression(name, body.sort)

    def require(self, condition: Expression | str) -> None:
        self.lines.append(f"(assert {condition})")

    def text(self, *goals: Expression) -> str:
        return "\n".join([*self.lines, *(f"(assert {goal})" for goal in goals)])

    @classmethod
    def asserting(cls, conditions: Iterable[Expression]) -> "Script":
        """The conditions, after declarations of the sorts and the functions that they use."""
        body = "\n".join(dict.fromkeys(f"(assert {condition})" for condition in conditions))
        names = {symbol: f"f{i}" for i, symbol in enumerate(dict.fromkeys(_SYMBOL.findall(body)))}
        script = cls()
        for symbol, name in names.items():
            args, result = symbol[:-1].rsplit(";", 2)[1:]
            script.lines.append(f"(declare-fun {name} ({args}) {result})")
        script.lines.append(_SYMBOL.sub(lambda symbol: names[symbol[0]], body))
        sorts: dict[str, str] = {}
        for name in dict.fromkeys(_COMPOUND_SORT.findall(script.text())):
            _declare_sort(name.split("."), sorts)
        script.lines[:0] = [line for _, line in sorted((len(x), sorts[x]) for x in sorts)]
        return script


def _declare_sort(words: list[str], declarations: dict[str, str]) -> str:
    """Take one sort off the front of `words`, and declare it and its parts."""
    head = words.pop(0)
    if head in (BOOL, INT, REAL):
        return head
    kind = head.rstrip("0123456789")
    parts = [_declare_sort(words, declarations) for _ in range(int(head[len(kind) :]))]
    name = compound_sort(kind, parts)
    fields = " ".join(f"({name}.at{i} {part})" for i, part in enumerate(parts))
    declarations[name] = (
        f"(declare-datatypes (({name} 0)) ((({name}.of {fields}))))"
        if kind == _TUPLE
        else f"(declare-sort {name} 0)"
    )
    return name
