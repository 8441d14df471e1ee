"""Whether one clause visibly follows from another that differs from it in one place.

A mutant such as `m >= 2` for `m >= 1`, or a larger constant in an upper bound, cannot be refuted if
its theorem holds, so it is not worth a search. The rules here read only the shape of the terms.
Where they do not apply the answer is False, and the mutant is searched.
"""

from fractions import Fraction

from shatterproof.core.terms import App, Call, Const, Fold, Term, Var
from shatterproof.engines.trials import inequality, is_probability
from shatterproof.language.statements import Clause
from shatterproof.vocabulary import arithmetic

_INCREASING = (
    *(arithmetic.exp, arithmetic.ln, arithmetic.log2, arithmetic.sqrt),
    *(arithmetic.floor, arithmetic.ceil),
)


def follows(weaker: Clause, stronger: Clause) -> bool:
    """Whether `weaker` assumes at least as much as `stronger`, and concludes no more."""
    order = _Order(stronger)
    assumes_more = all(
        any(order.implies(premise, needed) for premise in weaker.premises)
        for needed in stronger.premises
    )
    return assumes_more and order.implies(stronger.conclusion, weaker.conclusion)


def _rational(term: Term) -> int | Fraction | None:
    return term.value if isinstance(term, Const) and type(term.value) in (int, Fraction) else None


class _Order:
    """Rules for comparing terms by their form. Each is valid wherever both terms are defined."""

    def __init__(self, clause: Clause) -> None:
        self.fractions = {v.name for v in clause.variables if v.range.is_in_unit_interval}

    def implies(self, p: Term, q: Term) -> bool:
        if p == q:
            return True
        if not (isinstance(p, App) and isinstance(q, App)):
            return False
        if (ours := inequality(p)) and (theirs := inequality(q)):
            is_strict_enough = "=" in q.op or "=" not in p.op
            is_wider = self.at_most(theirs[0], ours[0]) and self.at_most(ours[1], theirs[1])
            return is_strict_enough and is_wider
        if isinstance(p, Fold) or isinstance(q, Fold):
            return self._same_loop(p, q, ("all", "any"))
        if p.op != q.op or len(p.args) != len(q.args):
            return False
        if p.op == "not":
            return self.implies(q.args[0], p.args[0])
        if p.op == "implies":
            return self.implies(q.args[0], p.args[0]) and self.implies(p.args[1], q.args[1])
        return p.op in ("and", "or") and all(map(self.implies, p.args, q.args))

    def at_most(self, a: Term, b: Term) -> bool:
        if a == b:
            return True
        if (x := _rational(a)) is not None and (y := _rational(b)) is not None:
            return x <= y
        for whole, part, op in (b, a, "+"), (a, b, "-"):
            if isinstance(whole, App) and whole.op == op and whole.args[0] == part:
                return self.is_nonnegative(whole.args[1])
        if isinstance(a, Fold) or isinstance(b, Fold):
            return self._same_loop(a, b, ("E", "Pr", "sum", "min", "max"))
        if not (isinstance(a, App) and isinstance(b, App) and a.operator == b.operator):
            return False
        if not all(arg.sort.is_number for arg in (*a.args, *b.args)):
            return False
        if isinstance(a, Call):
            return a.definition in _INCREASING and self.at_most(a.args[0], b.args[0])
        return self._arithmetic_at_most(a, b)

    def _arithmetic_at_most(self, a: App, b: App) -> bool:
        if a.op == "neg":
            return self.at_most(b.args[0], a.args[0])
        if a.op not in ("+", "-", "*", "/"):
            return False
        (a1, a2), (b1, b2) = a.args, b.args
        if a.op in ("+", "-"):
            seconds = (a2, b2) if a.op == "+" else (b2, a2)
            return self.at_most(a1, b1) and self.at_most(*seconds)
        if a2 == b2:
            return self.is_nonnegative(a2) and self.at_most(a1, b1)
        if a1 != b1 or not self.is_nonnegative(a1):
            return False
        if a.op == "*":
            return self.at_most(a2, b2)
        return self.is_nonnegative(b2) and self.at_most(b2, a2)

    def _same_loop(self, a: Term, b: Term, kinds: tuple[str, ...]) -> bool:
        """Whether both are the same sum, mean or quantifier, and the second's body is larger."""
        if not (isinstance(a, Fold) and isinstance(b, Fold) and a.binders == b.binders):
            return False
        hides = any(name in self.fractions for binder in a.binders for name in binder.names)
        if a.kind != b.kind or a.kind not in kinds or hides:
            return False
        return (self.at_most if a.body.sort.is_number else self.implies)(a.body, b.body)

    def is_nonnegative(self, term: Term) -> bool:
        if term.sort.kind == "Nat" or is_probability(term):
            return True
        if isinstance(term, Var):
            return term.name in self.fractions
        if isinstance(term, Call):
            if term.definition in (arithmetic.ln, arithmetic.log2):
                return self._is_at_least_one(term.args[0])
            return term.definition in (arithmetic.exp, arithmetic.sqrt)
        if not isinstance(term, App):
            return (x := _rational(term)) is not None and x >= 0
        if term.op in ("+", "*", "/"):
            return all(map(self.is_nonnegative, term.args))
        return term.op == "abs" or (term.op == "**" and self.is_nonnegative(term.args[0]))

    def _is_at_least_one(self, term: Term) -> bool:
        """Recognise terms such as 2 and 2/delta."""
        if isinstance(term, App) and term.op == "/":
            top, bottom = term.args
            is_fraction = isinstance(bottom, Var) and bottom.name in self.fractions
            return is_fraction and self._is_at_least_one(top)
        return (x := _rational(term)) is not None and x >= 1
