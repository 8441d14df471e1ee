"""Terms as mathematics. The formula that a reader sees is made from the term that was checked."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from typing import Any

from shatterproof.display import formulas, symbols
from shatterproof.display.formulas import (
    BREAK,
    WIDE,
    Formula,
    Grip,
    applied,
    commas,
    fenced,
    fraction,
    infix,
    joined,
    mark,
    numeral,
    prose,
    row,
    scripted,
    space,
    word,
)
from shatterproof.display.symbols import is_ours, name
from shatterproof.language.build import constant, operation
from shatterproof.language.definitions import Definition
from shatterproof.language.primitives import LITERALS
from shatterproof.language.render import chain
from shatterproof.language.sorts import BOOL, Variable
from shatterproof.language.statements import Clause
from shatterproof.language.terms import (
    COMPARISONS,
    TRUE,
    Binder,
    Call,
    Const,
    Fold,
    Op,
    Term,
    Var,
    called,
    conjuncts,
    walk,
)
from shatterproof.smt.families import Family
from shatterproof.values.domain import ordered
from shatterproof.values.numbers import Exact, Infinity
from shatterproof.values.spelling import spell, spell_briefly
from shatterproof.values.structures import Class, Dist, Function, Functions, Listing, Sample
from shatterproof.vocabulary import BY_SUBJECT

_RELATIONS = {"<": "<", "<=": "≤", ">": ">", ">=": "≥", "==": "=", "!=": "≠", "in": "∈"}
_ON_SETS = {"<": "⊊", "<=": "⊆", ">": "⊋", ">=": "⊇", "-": "∖", "|": "∪", "&": "∩"}
_BIG = {"sum": "∑", "prod": "∏", "min": "min", "max": "max"}
_BRACKETS = {"tuple": ("(", ")"), "list": ("[", "]"), "set": ("{", "}"), "table": ("{", "}")}
_FAMILIAR = (*BY_SUBJECT["Numbers"], "len", "size", "range", "subsets")
_MOST_MEMBERS = 24


@dataclass(frozen=True)
class Claim:
    """A clause in four parts: for every ..., if ..., then ..., where ..."""

    variables: tuple[Formula, ...]
    premises: tuple[Formula, ...]
    conclusion: Formula
    where: tuple[Formula, ...]


def typeset(term: Term, names: Mapping[Term, str] | None = None) -> Formula:
    """A subterm that has one of `names` is shown by it."""
    return _Setter(names or {})(term)


def related(left: Formula, relation: str, right: Formula) -> Formula:
    """`relation` is the language's spelling of it, or any symbol."""
    symbol = infix(_RELATIONS.get(relation, relation))
    if len(left.text + right.text) > WIDE // 2:
        symbol = row(BREAK, symbol) if len(left.text) > 3 else row(symbol, BREAK)
    return row(left.at_least(Grip.BIG), symbol, right.at_least(Grip.BIG)).gripping(Grip.RELATION)


def abbreviations(clause: Clause) -> dict[Term, str]:
    """The author's names for subterms, but for one that would hide a variable."""
    variables = {v.name for v in clause.variables}
    return {term: text for term, text in clause.names.items() if text not in variables}


def typeset_clause(clause: Clause) -> Claim:
    names = abbreviations(clause)
    where = [
        _defined(name(text), typeset(term, {t: n for t, n in names.items() if t != term}), term)
        for term, text in names.items()
    ]
    constants = (t for term in clause.terms for t in walk(term) if isinstance(t, Const))
    named = {c.name: c for c in constants if c.name.isidentifier() and c.name not in ("e", "inf")}
    where += [related(name(text), "==", value(c.value)) for text, c in named.items()]
    premises = tuple(typeset(premise, names) for premise in _rechained(clause.premises))
    variables = tuple(_declarations(clause.variables))
    return Claim(variables, premises, typeset(clause.conclusion, names), tuple(where))


def typeset_definition(definition: Definition) -> Formula:
    """The notation, and the body that it stands for if it has one."""
    head = symbols.call(definition, [name(x) for x in definition.names])
    body = definition.body
    return head if body is None else _defined(head, typeset(body), body)


def definitions_in(terms: Iterable[Term]) -> list[Definition]:
    """What the terms call, and what that calls in turn; school arithmetic is left out."""
    return called(terms, lambda d: d.implicit or d in LITERALS.values() or is_ours(d, *_FAMILIAR))


def value(x: Any) -> Formula:
    """A value. A long fraction or an irrational is shown as ≈ a decimal."""
    match x:
        case bool():
            return word(str(x).lower())
        case Infinity():
            return _negated(mark("∞")) if x.sign < 0 else mark("∞")
        case int() | Fraction() | Exact():
            return number(spell_briefly(x))
        case Class():
            return _collection("{}", ordered(x.content))
        case Functions():
            return _collection("{}", list(x))
        case Function() | Dist():
            numbers = x.values if isinstance(x, Function) else x.masses
            if x.domain.is_numbered:
                return _collection("()", numbers)
            pairs = zip(x.domain.points, numbers, strict=True)
            return _collection("{}", [related(value(z), "↦", value(y)) for z, y in pairs])
        case frozenset():
            return _collection("{}", ordered(x))
        case Sample() | tuple():
            return _collection("[]" if isinstance(x, Listing) else "()", list(x))
        case Family():
            point = commas(map(name, x.point))
            members = _such_that(point if len(x.point) == 1 else fenced("(", point, ")"), x.member)
            reals = related(commas(map(name, x.parameters)), "in", word("ℝ"))
            return fenced("{", joined([members, reals], infix(":")), "}")
    return x if isinstance(x, Formula) else prose(spell(x))


def _such_that(point: Formula, condition: Term) -> Formula:
    return fenced("{", joined([point, typeset(condition)], infix(":")), "}")


def _collection(brackets: str, members: Any) -> Formula:
    if not members and brackets == "{}":
        return word("∅")
    rest = [prose(f"… {len(members) - _MOST_MEMBERS:,} more")] * (len(members) > _MOST_MEMBERS)
    return fenced(brackets[0], commas([*map(value, members[:_MOST_MEMBERS]), *rest]), brackets[1])


def number(text: str) -> Formula:
    """From its spelling: 3, -1/2, 1e-9 or ≈2.71828."""
    if text.startswith("≈"):
        return row(mark("≈"), number(text[1:]))
    if text.startswith("-"):
        return _negated(number(text[1:]))
    if "/" in text:
        return fraction(*map(numeral, text.split("/")))
    if scientific := re.fullmatch(r"([\d.]+)[eE]\+?(-?)0*(\d+)", text):
        power = scripted(numeral("10"), above=number(scientific[2] + scientific[3]))
        return row(numeral(scientific[1]), infix("×", spaced=False), power).gripping(Grip.PRODUCT)
    return numeral(text)


def _negated(x: Formula) -> Formula:
    return row(mark("−"), x.at_least(Grip.PRODUCT)).gripping(Grip.SUM)


def _defined(head: Formula, body: Formula, term: Term) -> Formula:
    return joined([head, body], infix("⇔" if term.sort == BOOL else "="), breaking=True)


def _declarations(variables: Iterable[Variable]) -> Iterator[Formula]:
    for kind, group in groupby(variables, lambda v: v.range):
        letters = commas(name(v.name) for v in group)
        if kind in symbols.NUMBER_SETS:
            yield row(letters, infix("∈"), prose(symbols.NUMBER_SETS[kind]))
        else:
            words = [prose(f"{part} ") for part in symbols.RANGE_WORDS.get(kind, kind).split()]
            yield row(joined(words, BREAK), letters)


def _rechained(premises: Iterable[Term]) -> list[Term]:
    """m >= d and d >= 1 were split to be mutated apart, but read better as one."""
    found: list[Term] = []
    for premise in premises:
        both = found and operation("and", *conjuncts(found[-1]), premise)
        if both and (links := _chain(both)) and len({link.op[0] for link in links}) == 1:
            found[-1] = both
        else:
            found.append(premise)
    return found


def _chain(term: Term) -> list[Op] | None:
    """Not of conditions: a ⇔ b ⇔ c has another reading."""
    links = chain(term)
    return links if links and links[0].args[0].sort != BOOL else None


def _relation(term: Op) -> str:
    on_sets = term.args[0].sort.member is not None and term.op in _ON_SETS
    return _ON_SETS[term.op] if on_sets else _RELATIONS[term.op]


class _Setter:
    def __init__(self, names: Mapping[Term, str]) -> None:
        self.names = names

    def __call__(self, term: Term) -> Formula:
        if term in self.names:
            return name(self.names[term])
        match term:
            case Var():
                return name(term.name)
            case Const(name="e") if isinstance(term.value, Exact):
                return word("e")
            case Const() if term.name.isidentifier() and not isinstance(term.value, Infinity):
                return name(term.name)
            case Const() if isinstance(term.value, int | Fraction) and term.sort != BOOL:
                return number(term.name or spell(term.value))  # in full, and never rounded
            case Const():
                return value(term.value)
            case Call() if term.definition.implicit:
                return self(term.args[0])
            case Call() if is_ours(term.definition, "range"):
                first, last = self._limits(term)
                return fenced("[", commas([first, mark("…"), last]), "]")
            case Call():
                return symbols.call(term.definition, list(map(self, term.args)))
            case Fold():
                bound = {x for b in term.binders for x in b.names}
                kept = {t: n for t, n in self.names.items() if not bound & {n, *t.free}}
                return _Setter(kept)._fold(term)
        assert isinstance(term, Op)
        return self._condition(term) or self._arithmetic(term) or self._use(term)

    def _condition(self, term: Op) -> Formula | None:
        op, args = term.op, term.args
        if links := _chain(term):
            whole = self(links[0].args[0])
            for link in links:
                whole = related(whole, _relation(link), self(link.args[1])).gripping(Grip.BIG)
            return whole.gripping(Grip.RELATION)
        if op in ("and", "or"):
            parts = (self(arg).at_least(Grip.RELATION) for arg in args)
            return joined(parts, prose(f" {op} "), breaking=True).gripping(Grip.LOGIC)
        if op == "implies" or (op in ("==", "!=") and args[0].sort == BOOL):
            arrow = infix({"implies": "⇒", "==": "⇔", "!=": "⇎"}[op])
            parts = (
                self(arg).at_least(Grip.LOGIC if op == "implies" else Grip.BIG) for arg in args
            )
            return joined(parts, arrow, breaking=True).gripping(Grip.IFF)
        match op, args:
            case "not", (Op(op="in", args=(x, A)) as inner,) if inner not in self.names:
                return related(self(x), "∉", self(A))
            case "not", (p,):
                return row(mark("¬"), self(p).at_least(Grip.ATOM)).gripping(Grip.RELATION)
            case _, (a, b) if op in (*COMPARISONS, "in"):
                return related(self(a), _relation(term), self(b))
        return None

    def _arithmetic(self, term: Op) -> Formula | None:
        match term.op, term.args:
            case "|" | "&" | "-", (a, b) if a.sort.member:
                parts = (self(x).at_least(Grip.PRODUCT) for x in (a, b))
                return joined(parts, infix(_ON_SETS[term.op])).gripping(Grip.SUM)
            case "+" | "-", (a, b):
                sign = infix("+" if term.op == "+" else "−")
                return _continued(self(a).at_least(Grip.SUM), sign, self(b), Grip.SUM)
            case "*", (a, b):
                return self._product(a, b)
            case "/", (a, b):
                return fraction(self(a), self(b))
            case "//", (a, b):
                return fenced("⌊", fraction(self(a), self(b)), "⌋")
            case "%", (a, b):
                parts = (self(x).at_least(Grip.ATOM) for x in (a, b))
                return fenced("(", joined(parts, prose(" mod ")), ")")
            case "**", (a, b):
                return symbols.power(self(a), self(b))
            case "neg", (x,):
                return _negated(self(x))
            case "abs", (x,):
                return symbols.bars(self(x))
        return None

    def _product(self, a: Term, b: Term) -> Formula:
        """Factors stand side by side only where that has one reading: 2mε², but m·(m + 1)."""
        left, right = self(a), self(b)
        signed = _is_signed(a) and left.grip == Grip.SUM  # −2m needs no brackets
        if not signed:
            left = left.at_least(Grip.POWER if left.grip > left.text_grip else Grip.PRODUCT)
        after_number = re.fullmatch(r"−?[\d.]+", left.text)
        after_letters = re.fullmatch(r"−?[\d.]*[^\W\d]", left.text) and a != b
        if (after_number or after_letters) and re.fullmatch(r"[^\W\d][²³]?", right.text):
            between = space("", "0")
        elif (
            after_number and not re.match(r"[\d−]", right.text) and right.text_grip != Grip.PRODUCT
        ):
            between = space("" if right.text_grip == Grip.SUM or right.text[0] == "(" else " ")
        else:
            between = infix("⋅", spaced=False)
        return _continued(left, between, right, Grip.SUM if signed else Grip.PRODUCT, Grip.POWER)

    def _use(self, term: Op) -> Formula:
        parts = list(map(self, term.args))
        match term.op, term.args:
            case "if", (_, Const(value=1, sort=sort), Const(value=0)) if sort != BOOL:
                return row(word("𝟙"), fenced("[", parts[0], "]"))
            case "if", _:
                test, then, otherwise = (part.at_least(Grip.IFF) for part in parts)
                words = then, prose(" if "), BREAK, test, prose(", else "), BREAK, otherwise
                return row(*words).gripping(Grip.LOOSE)
            case "apply" | "mass", _:
                return applied(parts[0].at_least(Grip.ATOM), parts[1])
            case "index", (Var(), Var()):
                return scripted(parts[0], parts[1])
            case "index" | "slice", _:
                inside = joined(parts[1:], mark(":"))
                return row(parts[0].at_least(Grip.ATOM), fenced("[", inside, "]"))
            case "min" | "max", _:
                return applied(word(term.op), *parts)
        entries = [self._entry(arg, term.op) for arg in term.args]
        left, right = _BRACKETS[term.op]
        return fenced(left, commas(entries), right) if entries or left != "{" else word("∅")

    def _entry(self, term: Term, kind: str) -> Formula:
        if kind != "table":
            return self(term)
        x, y = term.children
        return related(self(x), "↦", self(y))

    def _limits(self, span: Call) -> tuple[Formula, Formula]:
        """The first and the last number of a range."""
        *start, stop = span.args
        match stop:
            case Op(op="+", args=(last, Const(value=1))) if stop not in self.names:
                pass
            case Const(name="", value=int(n)):
                last = constant(n - 1)
            case _:
                last = operation("-", stop, constant(1))
        return self(start[0]) if start else numeral("0"), self(last)

    def _binder(self, binder: Binder, *, drawn: bool = False) -> Formula:
        letters = commas(map(name, binder.names))
        x, source = letters if len(binder.names) == 1 else fenced("(", letters, ")"), binder.source
        if drawn:
            return related(x, "∼", self(source))
        if isinstance(source, Call) and is_ours(source.definition, "subsets"):
            return related(x, "⊆", self(source.args[0]))
        if source.sort.kind == "Dist":  # without weights, a fold runs over the points with mass
            return related(x, "in", applied(word("supp"), self(source)))
        return related(x, "in", self(source))

    def _range(self, binder: Binder) -> list[Formula]:
        return [self._binder(binder), *[self(binder.condition)] * (binder.condition != TRUE)]

    def _fold(self, term: Fold) -> Formula:
        kind, body = term.kind, self._entry(term.body, term.kind)
        ranges = [part for b in term.binders for part in self._range(b)]
        if kind in ("E", "Pr"):
            draws = commas(self._binder(b, drawn=True) for b in term.binders)
            if draws.wide:
                inside = joined([body, draws], infix(":"))
                return row(word(kind), fenced("[", inside, "]"))
            return row(scripted(word(kind), draws), fenced("[", body, "]"))
        if kind in ("all", "any"):
            each = commas(joined(self._range(b), prose(" with ")) for b in term.binders)
            quantifier = row(mark("∀" if kind == "all" else "∃"), each, mark(":"))
            return row(quantifier, space(" ", "0.4em"), BREAK, body).gripping(Grip.LOOSE)
        if kind not in ("sum", "prod") and [b.variables for b in term.binders] == [(term.body,)]:
            if len(ranges) == 1 and term.binders[0].source.sort.kind != "Dist":
                return applied(word(kind), self(term.binders[0].source))
            if kind == "set":
                return fenced("{", joined(ranges, infix(":")), "}")
        if kind in _BRACKETS or any(part.wide for part in ranges):
            left, right = _BRACKETS.get(
                kind, _BRACKETS["set" if kind in ("min", "max") else "list"]
            )
            listed = fenced(left, joined([body, commas(ranges)], infix(":")), right)
            return listed if kind in _BRACKETS else row(word(_BIG[kind]), listed)
        operator = formulas.big(_BIG[kind], ranges)
        match term.binders:
            case (Binder((i,), Call() as span, condition),) if (
                kind in ("sum", "prod") and is_ours(span.definition, "range") and condition == TRUE
            ):
                first, last = self._limits(span)
                operator = formulas.big(_BIG[kind], [related(self(i), "==", first)], last)
        return _continued(operator, space(), body, Grip.BIG)


def _is_signed(term: Term) -> bool:
    return isinstance(term, Op) and (
        term.op == "neg" or (term.op == "*" and _is_signed(term.args[0]))
    )


def _continued(
    left: Formula, between: Formula, right: Formula, grip: Grip, needs: Grip = Grip.PRODUCT
) -> Formula:
    """A big operator may end a formula without brackets, which then runs to the right as well."""
    if right.grip == Grip.BIG:
        return joined([left, right], between).gripping(Grip.BIG)
    return joined([left, right.at_least(needs)], between).gripping(grip)
