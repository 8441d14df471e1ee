"""Terms as text that the parser reads back."""

from collections.abc import Mapping
from enum import IntEnum
from itertools import pairwise

from shatterproof.language.terms import COMPARISONS, TRUE, Call, Const, Fold, Op, Term, Var
from shatterproof.values.spelling import spell


class Binding(IntEnum):
    """How tightly a form holds together: Python's order of precedence."""

    IF, OR, AND, NOT, COMPARISON, UNION, INTERSECTION, SUM, PRODUCT, SIGN, POWER, ATOM = range(12)


INFIX = {
    "or": Binding.OR, "and": Binding.AND, "|": Binding.UNION, "&": Binding.INTERSECTION,
    "+": Binding.SUM, "-": Binding.SUM, "**": Binding.POWER,
    **dict.fromkeys(("*", "/", "//", "%"), Binding.PRODUCT),
    **dict.fromkeys((*COMPARISONS, "in"), Binding.COMPARISON),
}  # fmt: skip
_BRACKETS = {"tuple": "()", "list": "[]", "set": "{}", "table": "{}"}


def render(term: Term, names: Mapping[Term, str] | None = None, inside: int = Binding.IF) -> str:
    """The term's text. A subterm that has one of `names` is shown by it."""
    return _Writer(names or {}).text(term, inside)


def chain(term: Term) -> list[Op] | None:
    """The links of a conjunction that can be written a <= b < c."""
    if not (isinstance(term, Op) and term.op == "and"):
        return None
    links = [arg for arg in term.args if isinstance(arg, Op) and arg.op in COMPARISONS]
    joined = all(a.args[1] == b.args[0] for a, b in pairwise(links))
    return links if joined and len(links) == len(term.args) else None


class _Writer:
    def __init__(self, names: Mapping[Term, str]) -> None:
        self.names = names

    def text(self, term: Term, at_least: int = Binding.IF) -> str:
        text, binding = self._form(term)
        return text if binding >= at_least else f"({text})"

    def _each(self, terms: tuple[Term, ...]) -> str:
        return ", ".join(map(self.text, terms))

    def _form(self, term: Term) -> tuple[str, int]:
        if self.names and term in self.names:
            return self.names[term], Binding.ATOM
        match term:
            case Var():
                return term.name, Binding.ATOM
            case Const():
                text = term.name or spell(term.value)
                compound = term.sort.is_number and ("/" in text or text.startswith("-"))
                return text, Binding.PRODUCT if compound else Binding.ATOM
            case Call() if term.definition.implicit:
                return self._form(term.args[0])
            case Call():
                args = f"({self._each(term.args)})" if term.args else ""
                return term.definition.name + args, Binding.ATOM
            case Fold():
                return self._fold(term), Binding.ATOM
        assert isinstance(term, Op)
        return self._operation(term)

    def _operation(self, term: Op) -> tuple[str, int]:
        op, args, side = term.op, term.args, Binding.COMPARISON + 1
        if links := chain(term):
            rest = "".join(f" {link.op} {self.text(link.args[1], side)}" for link in links)
            return self.text(links[0].args[0], side) + rest, Binding.COMPARISON
        if op in INFIX:
            binding = INFIX[op]
            left = binding + (op == "**" or binding <= Binding.COMPARISON)
            right = Binding.POWER if op == "**" else binding + 1
            parts = [self.text(args[0], left), *(self.text(arg, right) for arg in args[1:])]
            return (op if op in ("*", "/", "**") else f" {op} ").join(parts), binding
        match op, args:
            case "not", (Op(op="in", args=(x, A)),):
                return f"{self.text(x, side)} not in {self.text(A, side)}", Binding.COMPARISON
            case "not", (p,):
                return f"not {self.text(p, Binding.NOT)}", Binding.NOT
            case "neg", (x,):
                return f"-{self.text(x, Binding.POWER)}", Binding.SIGN
            case "if", _:
                test, then, otherwise = (self.text(arg, Binding.OR) for arg in args)
                return f"{then} if {test} else {otherwise}", Binding.IF
            case "apply" | "mass", (f, x):
                return f"{self.text(f, Binding.ATOM)}({self.text(x)})", Binding.ATOM
            case "index" | "slice", (S, *bounds):
                inside = ":".join(map(self.text, bounds))
                return f"{self.text(S, Binding.ATOM)}[{inside}]", Binding.ATOM
        if op not in _BRACKETS:
            return f"{op}({self._each(args)})", Binding.ATOM
        inside = ", ".join(self._entry(arg, op) for arg in args)
        comma = "," * (op == "tuple" and len(args) == 1)
        return (inside + comma).join(_BRACKETS[op]), Binding.ATOM

    def _entry(self, term: Term, kind: str) -> str:
        return ": ".join(map(self.text, term.children)) if kind == "table" else self.text(term)

    def _fold(self, term: Fold) -> str:
        bound = {name for b in term.binders for name in b.names}
        inner = _Writer({t: n for t, n in self.names.items() if not bound & {n, *t.free}})
        text = inner._entry(term.body, term.kind)
        for b in term.binders:
            text += f" for {', '.join(b.names)} in {inner.text(b.source, Binding.OR)}"
            if b.condition != TRUE:
                text += f" if {inner.text(b.condition, Binding.OR)}"
        return text.join(_BRACKETS[term.kind]) if term.kind in _BRACKETS else f"{term.kind}({text})"
