"""Union, intersection, difference and membership, of sets, classes and sets of functions."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from shatterproof.core.encoder import Encoder
from shatterproof.core.latex import Form, LatexWriter
from shatterproof.core.operator import Builtin, SortError, describe
from shatterproof.core.render import Binding, Writer
from shatterproof.core.terms import App, Term
from shatterproof.core.typeset import Setter
from shatterproof.notation.formulas import Formula, Precedence, infix, joined, related
from shatterproof.operators.checks import alike, is_number
from shatterproof.operators.primitives import convert
from shatterproof.smt import formulas as sym
from shatterproof.smt.structures import contains, gather, guards
from shatterproof.sorts import BOOL, NOTHING, join, of
from shatterproof.values.draws import Draws, Reliance
from shatterproof.values.structures import SetStructure
from shatterproof.values.work import hold, spend

_COMMANDS = {"|": r"\cup", "&": r"\cap", "-": r"\setminus"}


def of_sets(
    combine: Callable[[Any, Any], Any], *, keeps_domain: bool = False
) -> Callable[..., Any]:
    """`combine` for two sets, or for the members of two classes that share a domain."""

    def run(A: Any, B: Any) -> Any:
        spend((len(A) + len(B)) // 8)
        if isinstance(A, SetStructure):
            spend(len(A) + len(B))
            hold(len(A) + len(B))
            B = B.over(A.domain)
            return combine(A, B) if keeps_domain else combine(A.content, B.content)
        return combine(A, B)

    return run


def aligned(A: Any, B: Any) -> tuple[Any, Any]:
    """Two sets that may have unknown parts. If they are classes, they must share a domain."""
    return A, B if getattr(A, "domain", None) is None else B.over(A.domain)


class SetOperation(Builtin):
    """Union, intersection or difference.

    The intersection or the difference of two classes may be empty, so its sort is a plain set.
    """

    def __init__(self, name: str, sign: str, binding: Binding, combine: Any) -> None:
        super().__init__(name)
        self.sign, self.binding, self.combine = sign, binding, combine

    def apply(self, *args: Term) -> Term:
        if not (args[0].sort.is_set or args[0].sort == NOTHING):
            advice = "; join conditions with and, or" if args[0].sort == BOOL else ""
            raise SortError(
                f"{self.name} needs sets or classes, but {describe(args[0])}{advice}", 0
            )
        a, b, sort = alike(*args)
        if not (b.sort.is_set or b.sort == NOTHING):
            raise SortError(f"{self.name} needs two sets or classes, but {describe(b)}", 1)
        return App(sort if self.name == "|" else of("Set", sort.member or NOTHING), self, (a, b))

    def function(self, term: App) -> Any:
        return of_sets(self.combine, keeps_domain=self.name == "|")

    def symbolic(self, encoder: Encoder, term: App, *args: Any) -> Any:
        A, B = aligned(*args)
        if self.name == "|":
            return gather([*guards(A).items(), *guards(B).items()], getattr(A, "domain", None))
        is_kept = self.name == "&"
        return gather(
            (x, sym.both(c, sym.iff(contains(B, x), is_kept))) for x, c in guards(A).items()
        )

    def defined_when(self, term: App) -> str:
        return "domain(a) == domain(b)" if term.args[0].sort.has_domain else "True"

    def ignores_names(self, term: App, has_points: Sequence[bool]) -> bool:
        return has_points[0] == has_points[1]

    def write(self, term: App, writer: Writer) -> tuple[str, Binding]:
        return writer.infix(term, self.binding)

    def latex(self, term: App, writer: LatexWriter) -> Form:
        # Readers disagree on which of these signs binds tighter.
        sides = (writer.text(arg, Binding.PRODUCT) for arg in term.args)
        return f" {_COMMANDS[self.name]} ".join(sides), Binding.UNION

    def typeset(self, term: App, setter: Setter) -> Formula:
        parts = (setter(arg).at_least(Precedence.PRODUCT) for arg in term.args)
        return joined(parts, infix(self.sign)).with_precedence(Precedence.SUM)


class Difference(SetOperation):
    is_special = True

    def takes(self, args: Sequence[Term]) -> bool:
        a, b = args
        is_pointwise = a.sort.has_domain and (is_number(b) or b.sort.kind == "Function")
        return a.sort.is_set and not is_pointwise


class Membership(Builtin):
    """The kernel also applies it to a distribution, where it means that a point has mass."""

    def apply(self, *args: Term) -> Term:
        x, A = args
        member = NOTHING if A.sort == NOTHING else A.sort.member
        if member is None or A.sort.is_weighted:
            raise SortError(f"`in` needs a collection, but {describe(A)}", 1)
        x = convert(x, member.kind)
        if join(x.sort, member) is None:
            raise SortError(f"{describe(x)}, but the members here are of sort {member}", 0)
        return App(BOOL, self, (x, A))

    def function(self, term: App) -> Callable[..., Any]:
        if term.args[1].sort.is_weighted:
            return lambda x, D: (
                D.has_mass(x) if isinstance(D, Draws) else x in D.domain and D.at(x) > 0
            )
        return lambda x, A: x in A

    def compares_members(self, term: App) -> bool:
        return True

    def symbolic(self, encoder: Encoder, term: App, *args: Any) -> Any:
        return contains(args[1], args[0])

    def defined_when(self, term: App) -> str:
        return "True"

    def reads(self, i: int) -> Reliance:
        return Reliance.SUPPORT if i == 1 else Reliance.ORDER

    def ignores_names(self, term: App, has_points: Sequence[bool]) -> bool:
        return has_points[0] == has_points[1]

    def write(self, term: App, writer: Writer) -> tuple[str, Binding]:
        return writer.infix(term, Binding.COMPARISON)

    def latex(self, term: App, writer: LatexWriter) -> Form:
        return writer.between(r"\in", term.args, Binding.COMPARISON)

    def typeset(self, term: App, setter: Setter) -> Formula:
        return related(setter(term.args[0]), "in", setter(term.args[1]))


IN = Membership("in")
OPERATORS = (
    SetOperation("|", "∪", Binding.UNION, operator.or_),
    SetOperation("&", "∩", Binding.INTERSECTION, operator.and_),
    Difference("-", "∖", Binding.SUM, operator.sub),
    IN,
)
