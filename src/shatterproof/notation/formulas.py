"""Typeset formulas: fractions, scripts and brackets, each as MathML and as Unicode text."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import IntEnum

from markupsafe import Markup

from shatterproof.notation.markup import tag

# A phone's screen is about this many characters wide. A longer group may be broken across lines.
WIDE = 30
# A fraction, a root or a script cannot be broken. One that is longer than this is written with
# ordinary signs, such as a/b, which can be.
_WIDEST = 64
RAISED = dict(zip("0123456789+−dkmn", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵈᵏᵐⁿ", strict=True))
_LOWERED = dict(zip("0123456789i", "₀₁₂₃₄₅₆₇₈₉ᵢ", strict=True))
_RELATIONS = {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠", "in": "∈"}
_LONGEST_SCRIPT = 6


class Precedence(IntEnum):
    """The precedence of a formula's outermost operator. BIG is that of a sum or a maximum."""

    LOOSE, IFF, LOGIC, RELATION, BIG, SUM, PRODUCT, POWER, ATOM = range(9)


@dataclass(frozen=True)
class Formula:
    """A typeset formula.

    Browsers do not break MathML into lines, so it is kept in pieces, and a line may end after each.
    """

    pieces: tuple[Markup, ...]
    text: str
    precedence: Precedence = Precedence.ATOM
    text_precedence: Precedence = (
        Precedence.ATOM
    )  # a/b needs brackets where a stacked fraction does not
    tall: bool = False  # brackets around it must stretch

    @property
    def mathml(self) -> Markup:
        return tag("mrow", *self.pieces)

    @property
    def wide(self) -> bool:
        return len(self.text) > WIDE

    def with_precedence(self, precedence: Precedence) -> Formula:
        return replace(self, precedence=precedence, text_precedence=precedence)

    def at_least(self, precedence: int) -> Formula:
        """The formula, in brackets if its precedence is lower than this one."""
        if self.precedence < precedence:
            return fenced("(", self, ")")
        bracketed = replace(self, text=f"({self.text})", text_precedence=Precedence.ATOM)
        return bracketed if self.text_precedence < precedence else self

    def __str__(self) -> str:
        return self.text

    def __html__(self) -> Markup:
        pieces = (tag("math", piece, displaystyle="true") for piece in self.pieces if piece)
        return tag("span", Markup("<wbr/>").join(pieces), class_="formula")


BREAK = Formula((Markup(), Markup()), "")


def _atom(element: Markup, text: str, *, tall: bool = False) -> Formula:
    return Formula((element,), text, tall=tall)


def letter(text: str) -> Formula:
    """A variable. A browser slants it only if it is one character."""
    return _atom(tag("mi", text, class_="slanted") if len(text) > 1 else tag("mi", text), text)


def word(text: str) -> Formula:
    return _atom(tag("mi", text, mathvariant="normal"), text)


def numeral(text: str) -> Formula:
    return _atom(tag("mn", text), text)


def prose(text: str) -> Formula:
    """Text of any length, such as the name of a point."""
    kept = text.replace(" ", "\N{NO-BREAK SPACE}")
    starts = range(0, len(text) or 1, WIDE)
    return Formula(tuple(tag("mtext", kept[i : i + WIDE]) for i in starts), text)


def mark(text: str) -> Formula:
    """A symbol with no space around it."""
    return _atom(tag("mo", text, lspace=0, rspace=0, stretchy="false"), text)


def infix(symbol: str, *, spaced: bool = True) -> Formula:
    room = {"lspace": "0.28em", "rspace": "0.28em"} if symbol == ":" else {}  # "such that"
    element = tag("mo", symbol, form="infix", stretchy="false", **room)
    return _atom(element, f" {symbol} " if spaced else symbol)


def space(text: str = " ", width: str = "0.17em") -> Formula:
    return _atom(tag("mspace", width=width), text)


def row(*parts: Formula) -> Formula:
    pieces = [Markup()]
    for part in parts:
        pieces[-1:] = pieces[-1] + part.pieces[0], *part.pieces[1:]
    return Formula(tuple(pieces), "".join(p.text for p in parts), tall=any(p.tall for p in parts))


def joined(parts: Iterable[Formula], between: Formula, *, breaking: bool = False) -> Formula:
    """Join the parts. A line may end after each separator if they are wide, or if `breaking`."""
    listed = list(parts)
    breaks = breaking or sum(len(part.text + between.text) for part in listed) > WIDE
    glue = row(between, BREAK) if breaks else between
    return row(*[each for part in listed for each in (glue, part)][1:])


def commas(parts: Iterable[Formula]) -> Formula:
    return joined(parts, row(mark(","), space()))


def fenced(left: str, inside: Formula, right: str) -> Formula:
    broken = inside.wide and len(inside.pieces) > 1
    # A bracket stretches only to the contents of its own piece, so here it gets a fixed size.
    size = {"minsize": "1.9em", "maxsize": "1.9em"} if broken and inside.tall else {}
    options = {"stretchy": str(inside.tall).lower(), "symmetric": "true", **size}
    opening, closing = (
        _atom(tag("mo", bracket, form=form, lspace=0, rspace=0, **options), bracket)
        for bracket, form in ((left, "prefix"), (right, "postfix"))
    )
    whole = row(opening, inside, closing)
    return whole if broken else replace(whole, pieces=(whole.mathml,))


def applied(function: Formula, *arguments: Formula) -> Formula:
    return row(function, fenced("(", commas(arguments), ")"))


def fraction(top: Formula, bottom: Formula) -> Formula:
    parts = top.at_least(Precedence.PRODUCT), bottom.at_least(Precedence.POWER)
    slashed = joined(parts, mark("/")).with_precedence(Precedence.PRODUCT)
    if max(len(top.text), len(bottom.text)) > _WIDEST:
        return slashed
    stacked = tag("mfrac", top.mathml, bottom.mathml)
    return Formula((stacked,), slashed.text, Precedence.POWER, Precedence.PRODUCT, tall=True)


def choose(n: Formula, k: Formula) -> Formula:
    plain = applied(word("C"), n, k)
    stacked = _atom(tag("mfrac", n.mathml, k.mathml, linethickness=0), "", tall=True)
    return plain if plain.wide else replace(fenced("(", stacked, ")"), text=plain.text)


def root(inside: Formula) -> Formula:
    plain = row(mark("√"), inside.at_least(Precedence.ATOM)).with_precedence(Precedence.POWER)
    if len(inside.text) > _WIDEST:
        return plain
    return replace(plain, pieces=(tag("msqrt", inside.mathml),))


def _script(sign: str, script: Formula | None, small: dict[str, str], brackets: str) -> str:
    if script is None:
        return ""
    if all(c in small for c in script.text):
        return "".join(map(small.__getitem__, script.text))
    bare = len(script.text) == 1 or (sign == "_" and script.text.isalnum())
    return sign + (script.text if bare else script.text.join(brackets))


def scripted(base: Formula, below: Formula | None = None, above: Formula | None = None) -> Formula:
    """With a subscript, a superscript or both. They attach to the last piece of the base."""
    if above and not below and len(above.text) > _WIDEST:
        return row(base, mark("^"), fenced("(", above, ")"))
    kind = "m" + ("sub" if below else "") + ("sup" if above else "")
    last = tag(kind, tag("mrow", base.pieces[-1]), *(s.mathml for s in (below, above) if s))
    text = base.text + _script("_", below, _LOWERED, "{}") + _script("^", above, RAISED, "()")
    return Formula((*base.pieces[:-1], last), text, tall=base.tall)


def big(symbol: str, below: list[Formula], above: Formula | None = None) -> Formula:
    """An operator with its range: lines under it, and perhaps a limit over it."""
    lines = below[0].mathml
    for line in below[1:]:
        lines = tag("mfrac", lines, line.mathml, linethickness=0, style="math-style:normal")
    if symbol.isalpha():
        operator = tag("mi", symbol, mathvariant="normal")
    else:
        operator = tag("mo", symbol, lspace=0, rspace=0, movablelimits="false")
    element = tag("munderover", operator, lines, above.mathml) if above else None
    limits = ", ".join(line.text for line in below) + (f", …, {above}" if above else "")
    return _atom(element or tag("munder", operator, lines), f"{symbol}_{{{limits}}}", tall=True)


def bars(x: Formula) -> Formula:
    return fenced("|", x, "|")


def power(base: Formula, exponent: Formula) -> Formula:
    return scripted(base.at_least(Precedence.ATOM), above=exponent).with_precedence(
        Precedence.POWER
    )


def negated(x: Formula) -> Formula:
    return row(mark("−"), x.at_least(Precedence.PRODUCT)).with_precedence(Precedence.SUM)


def related(left: Formula, relation: str, right: Formula) -> Formula:
    """Join two formulas by a relation, which is spelt as in the language or is any symbol."""
    symbol = infix(_RELATIONS.get(relation, relation))
    if len(left.text + right.text) > WIDE // 2:
        symbol = row(BREAK, symbol) if len(left.text) > 3 else row(symbol, BREAK)
    return row(
        left.at_least(Precedence.BIG), symbol, right.at_least(Precedence.BIG)
    ).with_precedence(Precedence.RELATION)


def continued(
    left: Formula,
    between: Formula,
    right: Formula,
    precedence: Precedence,
    needs: Precedence = Precedence.PRODUCT,
) -> Formula:
    """Join two operands. A sum sign on the right needs no brackets, as in 2 Σ x."""
    if right.precedence == Precedence.BIG:
        return joined([left, right], between).with_precedence(Precedence.BIG)
    return joined([left, right.at_least(needs)], between).with_precedence(precedence)


def subscripted(symbol: Formula, below: Formula, *args: Formula, above: str = "") -> Formula | None:
    """A function with one argument as its subscript, or None if that is too long to read there."""
    if len(below.text) > _LONGEST_SCRIPT:
        return None
    head = scripted(symbol, below, word(above) if above else None)
    return applied(head, *args) if args else head
