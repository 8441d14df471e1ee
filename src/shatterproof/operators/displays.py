"""Values that are written out member by member: tuples, lists, sets and tables."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from shatterproof.core import latex
from shatterproof.core.encoder import Encoder
from shatterproof.core.latex import Form, LatexWriter
from shatterproof.core.operator import Builtin, SortError
from shatterproof.core.render import Binding, Writer
from shatterproof.core.terms import App, Term
from shatterproof.core.typeset import Setter
from shatterproof.notation.formulas import Formula, commas, fenced, related, word
from shatterproof.smt.formulas import Unsupported
from shatterproof.smt.structures import SymFunction, gather, is_symbolic
from shatterproof.sorts import KINDS, Sort, join_all, of
from shatterproof.values.domain import as_domain
from shatterproof.values.maps import Map
from shatterproof.values.spelling import Listing
from shatterproof.values.structures import Function


class Display(Builtin):
    brackets = "[]"

    def sort(self, member: Sort) -> Sort:
        return of("List", member)

    def collect(self, sort: Sort, values: Iterable[Any]) -> Any:
        return Listing(values)

    def apply(self, *args: Term) -> Term:
        if (member := join_all(arg.sort for arg in args)) is None:
            raise SortError(f"the members of a {self.name} must all be of one sort")
        return App(self.sort(member), self, args)

    def function(self, term: App) -> Callable[..., Any]:
        return lambda *values: self.collect(term.sort, values)

    def compares_members(self, term: App) -> bool:
        return False

    def symbolic(self, encoder: Encoder, term: App, *args: Any) -> Any:
        return self.collect(term.sort, args)

    def defined_when(self, term: App) -> str:
        return "True"

    def ignores_names(self, term: App, has_points: Sequence[bool]) -> bool:
        return False

    def write_member(self, member: Term, writer: Writer) -> str:
        return writer.text(member)

    def write(self, term: App, writer: Writer) -> tuple[str, Binding]:
        inside = ", ".join(self.write_member(arg, writer) for arg in term.args)
        comma = "," if self.name == "tuple" and len(term.args) == 1 else ""
        return (inside + comma).join(self.brackets), Binding.ATOM

    def latex_member(self, member: Term, writer: LatexWriter) -> str:
        return writer.text(member, Binding.OR)

    def latex_around(self, inside: str) -> Form:
        left, right = (r"\{", r"\}") if self.brackets == "{}" else tuple(self.brackets)
        return latex.fenced(left, inside, right), Binding.ATOM

    def latex(self, term: App, writer: LatexWriter) -> Form:
        inside = ", ".join(self.latex_member(arg, writer) for arg in term.args)
        # Without a comma at the end, [a] would be a and [a, b] an interval.
        is_unclear = len(term.args) in {"list": (1, 2), "tuple": (1,)}.get(self.name, ())
        return self.latex_around(f"{inside}," if is_unclear else inside)

    def typeset_member(self, member: Term, setter: Setter) -> Formula:
        return setter(member)

    def typeset(self, term: App, setter: Setter) -> Formula:
        if not term.args and self.brackets == "{}":
            return word("∅")
        inside = commas(self.typeset_member(arg, setter) for arg in term.args)
        return fenced(self.brackets[0], inside, self.brackets[1])


class TupleDisplay(Display):
    brackets = "()"

    def apply(self, *args: Term) -> Term:
        return App(KINDS["Tuple"].of(*(arg.sort for arg in args)), self, args)

    def collect(self, sort: Sort, values: Iterable[Any]) -> Any:
        return tuple(values)


class SetDisplay(Display):
    brackets = "{}"
    usage, arities = "set(... for x in A)", (0,)

    def sort(self, member: Sort) -> Sort:
        return of("Set", member)

    def collect(self, sort: Sort, values: Iterable[Any]) -> Any:
        return frozenset(values)

    def compares_members(self, term: App) -> bool:
        return True

    def symbolic(self, encoder: Encoder, term: App, *args: Any) -> Any:
        return gather((x, True) for x in args)


class TableDisplay(Display):
    """Its members are pairs. With numbers for values it is a Function, and otherwise a Map."""

    brackets = "{}"

    def sort(self, member: Sort) -> Sort:
        argument, result = member.parts
        return of("Function", argument) if result.is_number else KINDS["Map"].of(argument, result)

    def collect(self, sort: Sort, values: Iterable[Any]) -> Any:
        pairs = tuple(values)
        if not is_symbolic(pairs):
            if sort.is_map:
                return Map(pairs)
            return Function([y for _, y in pairs], [x for x, _ in pairs])
        points, numbers = zip(*pairs, strict=True)
        if is_symbolic(points) or sort.is_map:
            raise Unsupported("a table with such unknowns")
        return SymFunction(as_domain(points), numbers)

    def compares_members(self, term: App) -> bool:
        return Builtin.compares_members(self, term)

    def write_member(self, member: Term, writer: Writer) -> str:
        return ": ".join(map(writer.text, member.children))

    def latex_member(self, member: Term, writer: LatexWriter) -> str:
        return writer.between(r"\mapsto", member.children, Binding.COMPARISON)[0]

    def typeset_member(self, member: Term, setter: Setter) -> Formula:
        x, y = map(setter, member.children)
        return related(x, "↦", y)


TUPLE, LIST, SET, TABLE = OPERATORS = (
    TupleDisplay("tuple"),
    Display("list"),
    SetDisplay("set"),
    TableDisplay("table"),
)
