"""From normal terms to z3.

z3 is told about logic, arithmetic, pairs and ranges. Everything else is a function about which it
knows nothing, so whatever it proves holds for the real meaning too. A sum, mean, maximum or set is
such a function: it is named by its shape, and applied to the parts that its variable is not in.
"""

from fractions import Fraction

from shatterproof.core.terms import App, Call, Const, Fold, Term, Var
from shatterproof.proofs.trusted.normal import UnsupportedTerm, is_call, member, remembered
from shatterproof.smt.smtlib import (
    Expression,
    Script,
    applied,
    as_real,
    component,
    compound_sort,
    let,
    numeral,
    quantified,
    truth,
    tuple_of,
    uninterpreted,
)
from shatterproof.smt.solver import POLYNOMIAL, Method, current_solver
from shatterproof.sorts import BOOL, POINT, REAL, Sort

_LARGEST_EXPANDED_POWER = 8
_POLYNOMIAL = "and or not implies if == < <= + - * / neg abs min max".split()


def sort_name(sort: Sort) -> str:
    if sort == POINT or sort.kind in ("Nat", "Int", "Nothing"):
        return "Int"
    if sort.kind in ("Real", "Bool"):
        return sort.kind
    return compound_sort(sort.kind, [sort_name(part) for part in sort.parts])


def _identity(sort: Sort) -> str:
    """Return a name for the sort that, unlike its name in z3, tells Nat, Int and Point apart."""
    return f"{sort.kind.lower()}{sort.domain!r}({','.join(map(_identity, sort.parts))})"


def _as(sort: str, x: Expression) -> Expression:
    if (x.sort, sort) == ("Int", "Real"):
        return as_real(x)
    if x.sort != sort:
        raise UnsupportedTerm("two different domains are mixed")
    return x


def _alike(args: list[Expression]) -> list[Expression]:
    sort = "Real" if any(a.sort == "Real" for a in args) else args[0].sort
    return [_as(sort, a) for a in args]


@remembered
def translate(term: Term) -> Expression:
    """Terms that differ only in the names of bound variables get the same text."""
    match term:
        case Const(value=bool()):
            return truth(term.value)
        case Const(value=int() | Fraction() as q):
            if max(abs(q.numerator), q.denominator).bit_length() > 10_000:
                raise UnsupportedTerm("a number here has too many digits")
            return numeral(q, "Int" if q.denominator == 1 else "Real")
        case Var():
            return uninterpreted(
                f"variable {term.name} {_identity(term.sort)}", [], sort_name(term.sort)
            )
        case Fold(kind="all" | "any"):
            return _quantifier(term)
        case Fold():
            holes: list[Expression] = []
            shape = _shape(term, (), holes)
            sort = "Real" if term.kind in ("sum", "prod") else sort_name(term.sort)
            return uninterpreted(shape, holes, sort)
        case Call():
            return _call(term, [translate(arg) for arg in term.args])
        case App():
            return _operation(term, [translate(arg) for arg in term.args])
    raise UnsupportedTerm("this term is not in normal form")


def _head(term: App) -> str:
    return term.op or f"{term.operator.name} {id(term.operator)}"


def _shape(term: Term, bound: tuple[str, ...], holes: list[Expression]) -> str:
    if bound and term.free.isdisjoint(bound):
        holes.append(translate(term))
        return "_"
    if isinstance(term, Var):
        return f"#{bound.index(term.name)}"
    if isinstance(term, Fold):
        (b,) = term.binders
        inner = (*b.names, *bound)
        source = _shape(b.source, bound or ("",), holes)
        parts = [source, _shape(b.condition, inner, holes), _shape(term.body, inner, holes)]
        return f"{term.kind}[{','.join(parts)}]"
    assert isinstance(term, App)
    return f"{_head(term)}({','.join(_shape(arg, bound, holes) for arg in term.args)})"


@remembered
def _height(term: Term) -> int:
    return isinstance(term, Fold) + max(map(_height, term.children), default=0)


def _quantifier(term: Fold) -> Expression:
    (b,) = term.binders
    (x,) = b.variables
    if x.name in b.source.free or b.condition != Const(term.sort, True):
        raise UnsupportedTerm("this term is not in normal form")
    quantifier, link = ("forall", "=>") if term.kind == "all" else ("exists", "and")
    inside = f"({link} {translate(member(x, b.source)).text} {translate(term.body).text})"
    name, variable = f"x{_height(term)}", translate(x)  # no fold inside has this height
    inside = inside.replace(variable.text, name)
    return quantified(quantifier, [Expression(name, variable.sort)], Expression(inside, "Bool"))


def _call(term: Call, args: list[Expression]) -> Expression:
    if is_call(term, "floor", "ceil"):
        body = "(to_int a)" if term.definition.name == "floor" else "(- (to_int (- a)))"
        return let(body, "Int", a=_as("Real", args[0]))
    if not term.definition.rule:
        reals = [p.sort.kind == "Real" for p in term.definition.parameters]
        args = [_as("Real", a) if real else a for a, real in zip(args, reals, strict=True)]
    return uninterpreted(_head(term), args, sort_name(term.sort))


def _operation(term: App, args: list[Expression]) -> Expression:
    op, sort = term.op, sort_name(term.sort)
    if op in ("and", "or", "not", "implies"):
        return applied("=>" if op == "implies" else op, args, "Bool")
    if op == "if":
        branches = _alike(args[1:])
        return applied("ite", [args[0], *branches], branches[0].sort)
    if op == "==":
        return applied("=", _alike(args), "Bool")
    if op == "tuple":
        return tuple_of(args)
    if op == "index" and term.args[0].sort.kind == "Tuple" and args[1].text.isdigit():
        return component(args[0], int(args[1].text), sort)
    if op == "in" and is_call(term.args[1], "range"):
        x, start, stop = _alike([args[0], *map(translate, term.args[1].children)])
        whole = "(is_int x)" if x.sort == "Real" else "true"
        # A negative start is undefined. Reading it as 0 keeps the members natural.
        return let(f"(and {whole} (<= 0 x) (<= a x) (< x b))", "Bool", x=x, a=start, b=stop)
    if op == "in" and args[0].sort == "Int":
        args = [_as("Real", args[0]), args[1]] if args[1].sort.endswith("1.Real") else args
    elif args and args[0].sort in ("Int", "Real") and op not in ("in", "set", "list"):
        return _arithmetic(term, args)
    return uninterpreted(op, args, sort)


def _arithmetic(term: App, args: list[Expression]) -> Expression:
    op, args, reals = term.op, _alike(args), [_as("Real", a) for a in args]
    sort = args[0].sort
    match op, term.args[-1]:
        case "<" | "<=", _:
            return applied(op, args, "Bool")
        case "+" | "-" | "*" | "neg", _:
            return applied("-" if op == "neg" else op, args, sort)
        case "/", _:  # z3 knows nothing of a quotient by 0
            return applied("/", reals, "Real")
        case "abs", _:
            return let("(ite (< a 0) (- a) a)", sort, a=args[0])
        case "min" | "max", _:
            found, pick = args[0], "(ite (< a b) a b)" if op == "min" else "(ite (< a b) b a)"
            for other in args[1:]:
                found = let(pick, sort, a=found, b=other)
            return found
        case "//" | "%", Const(value=int(k)) if k > 0 and sort == "Int":
            return applied("div" if op == "//" else "mod", args, "Int")
        case "//", _:
            return let("(to_int (/ a b))", "Int", a=reals[0], b=reals[1])
        case "%", _:
            return let("(- a (* b (to_real (to_int (/ a b)))))", "Real", a=reals[0], b=reals[1])
        case "**", Const(value=int(k)) if 0 < k <= _LARGEST_EXPANDED_POWER:
            return let(f"(* 1{' a' * k})", sort, a=args[0])
        case "**", _:
            return uninterpreted("**", reals, "Real")
    raise UnsupportedTerm("this term is not in normal form")


def _over_reals(term: Term, atoms: dict[str, Term]) -> Term:
    """The term with a new variable for each part that is not a rational function of reals."""
    if isinstance(term, Const):
        return term
    exponent = getattr(term.children[-1], "value", None) if term.children else None
    is_whole = type(exponent) is int and 0 < exponent <= _LARGEST_EXPANDED_POWER
    op = term.op if isinstance(term, App) else ""
    has_plain_parts = all(sort_name(part.sort) in ("Int", "Real", "Bool") for part in term.children)
    if has_plain_parts and (op in _POLYNOMIAL or (op == "**" and is_whole)):
        return term.with_children(tuple(_over_reals(part, atoms) for part in term.children))
    atom = Var(BOOL if term.sort == BOOL else REAL, f"<{len(atoms)}>")
    return atoms.setdefault(translate(term).text, atom)


class SolverTimeout(Exception):
    """A time limit stopped z3 before its budget ran out, so another run may do better."""


def contradictory(terms: list[Term], method: Method) -> bool:
    """Whether z3 shows that the terms cannot all be true."""
    if method.procedure == POLYNOMIAL:  # nlsat knows no functions and no integers
        atoms: dict[str, Term] = {}
        terms = [_over_reals(term, atoms) for term in terms]
    reply = current_solver().check(Script.asserting(map(translate, terms)).text(), method)
    if reply.timed_out:
        raise SolverTimeout
    return reply.status == "unsat"
