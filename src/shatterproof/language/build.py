"""The sort rules: the only way in which well-sorted terms are put together."""

from collections.abc import Sequence

from shatterproof.language import sorts
from shatterproof.language.definitions import Definition
from shatterproof.language.primitives import CONVERSIONS, DOMAIN
from shatterproof.language.render import render
from shatterproof.language.sorts import BOOL, INT, NAT, NOTHING, REAL, Sort, join, join_all, of
from shatterproof.language.terms import (
    COMPARISONS,
    SHARED_DOMAIN,
    TRUE,
    Binder,
    Call,
    Const,
    Fold,
    Op,
    Term,
    Var,
)
from shatterproof.values.errors import InputError

_SETS = ("Set", "Class", "Functions")


class SortError(InputError):
    """Terms do not fit together. `culprit` is the argument to point at, if one is to blame."""

    def __init__(self, reason: str, culprit: int | None = None) -> None:
        super().__init__(reason)
        self.culprit = culprit


def describe(term: Term) -> str:
    text, sort = render(term), str(term.sort)
    text = text if len(text) <= 40 else text[:37] + "..."
    sort = {"Bool": "condition", "Nat": "number", "Int": "number"}.get(sort, sort)
    return f"{text} is a {sort}"


def constant(value: object, name: str = "") -> Const:
    return Const(sorts.sort_of(value), value, name)


def convert(term: Term, kind: str, beside: Sequence[Term] = ()) -> Term:
    """The term as a structure of this kind, if it is a bare literal or a class of functions.

    It lives on the domain that it was made from, or else on that of a term `beside` it.
    """
    if term.sort.kind == kind or kind not in CONVERSIONS:
        return term
    if kind == "Functions" and term.sort.member and term.sort.member.kind == "Set":
        term = convert(term, "Class", beside)
    conversion = CONVERSIONS[kind]
    assert conversion.rule
    sort = conversion.rule([term.sort])
    if sort is None or term.sort.kind == "Functions":
        return term
    if term.sort.kind in sorts.STRUCTURES:
        return Call(sort, conversion, (term,))
    others = (other for other in beside if other.sort.has_domain)
    home = home_of(term, sort.parts[0]) or next(others, None)
    nearby = call(DOMAIN, [home]) if home else Var(of("Set"), SHARED_DOMAIN)
    return Call(sort, conversion, (term, nearby))


def home_of(term: Term, point: Sort | None = None) -> Term | None:
    """A structure whose domain the term was made from, as H is for {h & A for h in H}."""
    if term.sort.has_domain and point in (None, term.sort.parts[0]):
        return term
    parts = (term.binders[0].source,) if isinstance(term, Fold) else term.children
    return next((home for part in parts if (home := home_of(part, point))), None)


def call(definition: Definition, args: Sequence[Term]) -> Term:
    definition = definition.same_as or definition
    for overload in definition.overloads:
        try:
            return call(overload, args)
        except SortError:
            continue
    if definition.rule:
        if (sort := definition.rule([arg.sort for arg in args])) is None:
            raise SortError(f"{definition.name} does not take these arguments. {definition.doc}")
        return Call(sort, definition, tuple(args))
    if len(args) != len(definition.parameters):
        raise SortError(f"{definition.signature} is given {len(args)} argument(s)")
    args = [convert(a, p.sort.kind, args) for a, p in zip(args, definition.parameters, strict=True)]
    point = NOTHING
    for i, (arg, parameter) in enumerate(zip(args, definition.parameters, strict=True)):
        found = sorts.points_in(parameter.sort, arg.sort)
        if found is None:
            advice = "; use // or floor" if arg.sort == REAL and parameter.sort.is_number else ""
            raise SortError(
                f"{definition.signature} needs a {parameter.range} for {parameter.name}, "
                f"but {describe(arg)}{advice}",
                i,
            )
        shared = join_all([point, *found])
        if shared is None and not definition.new_domain:
            raise SortError(f"two domains are mixed in {definition.name}: {describe(arg)}", i)
        point = shared or point
    if definition.new_domain:
        point = Sort("Point", domain=render(Call(definition.result, definition, tuple(args))))
    return Call(sorts.with_points(definition.result, point), definition, tuple(args))


def _number(term: Term, culprit: int | None = None) -> Sort:
    if term.sort.kind == "Point" and term.sort != sorts.TEXT:
        return INT
    if term.sort.is_number:
        return term.sort
    advice = "; write 1 if ... else 0" if term.sort == BOOL else ""
    advice = "; for its size write size(...)" if term.sort.kind in _SETS else advice
    raise SortError(f"a number is needed here, but {describe(term)}{advice}", culprit)


def condition(term: Term, culprit: int | None = None) -> Term:
    if term.sort != BOOL:
        raise SortError(f"a condition is needed here, but {describe(term)}", culprit)
    return term


def _alike(a: Term, b: Term) -> tuple[Term, Term, Sort]:
    as_a, as_b = convert(b, a.sort.kind, [a]), convert(a, b.sort.kind, [b])
    for left, right in ((a, b), (a, as_a), (as_b, b)):
        if (sort := join(left.sort, right.sort)) is not None:
            return left, right, sort
    cause = "two domains are mixed" if a.sort.kind == b.sort.kind != "Set" else "the sorts differ"
    raise SortError(f"{cause}: {describe(a)} and {describe(b)}")


def _arithmetic(op: str, args: Sequence[Term]) -> Sort:
    found = [_number(arg, i) for i, arg in enumerate(args)]
    widest = join_all(found) or REAL
    match op:
        case "/":
            return REAL
        case "**":
            return found[0] if found[1] == NAT else REAL
        case "//":
            return NAT if widest == NAT else INT
        case "-" | "neg":
            return REAL if widest == REAL else INT
        case "abs":
            return REAL if widest == REAL else NAT
    return widest


def operation(op: str, *args: Term) -> Term:
    """Apply an operator: see `terms.Op` for the list."""
    first = args[0].sort if args else NOTHING
    match op:
        case "and" | "or" | "not" | "implies":
            return Op(BOOL, op, tuple(condition(arg, i) for i, arg in enumerate(args)))
        case "if":
            then, otherwise, sort = _alike(*args[1:])
            return Op(sort, op, (condition(args[0], 0), then, otherwise))
        case "|" | "&" | "-" if first.kind in _SETS:
            a, b, sort = _alike(*args)
            if b.sort.kind not in _SETS:
                raise SortError(f"{op} needs two sets or classes, but {describe(b)}", 1)
            # The intersection of two classes may be empty, and so not a class.
            return Op(sort if op == "|" else of("Set", sort.member or NOTHING), op, (a, b))
        case "|" | "&":
            advice = "; join conditions with and, or" if first == BOOL else ""
            raise SortError(f"{op} needs sets or classes, but {describe(args[0])}{advice}", 0)
        case _ if op in COMPARISONS:
            a, b, sort = _alike(*args)
            if op not in ("==", "!=") and not (a.sort.kind in _SETS and b.sort.kind in _SETS):
                _arithmetic(op, args)
            return Op(BOOL, op, (a, b))
        case "in":
            member = args[1].sort.member
            if member is None or args[1].sort.kind == "Dist":
                raise SortError(f"`in` needs a collection, but {describe(args[1])}", 1)
            x = convert(args[0], member.kind)
            if join(x.sort, member) is None:
                raise SortError(f"{describe(x)}, but the members here are of sort {member}", 0)
            return Op(BOOL, op, (x, args[1]))
        case "apply" | "index":
            return _use(op, *args)
        case "slice":
            if first.kind not in ("List", "Sample") or REAL in map(_number, args[1:]):
                raise SortError("a slice needs a list or a sample, and whole numbers")
            return Op(first, op, args)
        case "tuple":
            return Op(Sort("Tuple", tuple(arg.sort for arg in args)), op, args)
        case "list" | "set" | "table":
            if (member := join_all(arg.sort for arg in args)) is None:
                raise SortError(f"the members of a {op} must all be of one sort")
            return Op(_collection(op, member), op, args)
    return Op(_arithmetic(op, args), op, args)


def _collection(kind: str, member: Sort) -> Sort:
    if kind != "table":
        return of(kind.capitalize(), member)
    point, value = member.parts
    if not value.is_number:
        raise SortError(f"the values of a function are numbers, not of sort {value}")
    return of("Function", point)


def _use(op: str, f: Term, x: Term) -> Term:
    """f(x) or f[x]. A hypothesis gives a label, a distribution a mass, a list a member."""
    kind = f.sort.kind
    if kind == "List" and op == "apply" and x.sort.kind == "Set":
        return _use(op, convert(f, "Dist"), x) if f.sort.parts[0].is_number else _misused(f)
    if kind in ("List", "Sample") and op == "index" and _number(x, 1) != REAL:
        return Op(f.sort.parts[0], "index", (f, x))
    if kind == "Tuple" and isinstance(x, Const) and x.sort == NAT and x.value < len(f.sort.parts):
        return Op(f.sort.parts[x.value], "index", (f, x))
    if kind not in ("Function", "Set", "Dist"):
        return _misused(f)
    if kind == "Dist" and x.sort.kind == "Set" != f.sort.parts[0].kind:
        if join(x.sort.parts[0], f.sort.parts[0]):
            return Op(REAL, "mass", (f, x))
    elif join(x.sort, f.sort.parts[0]):
        return Op(NAT if kind == "Set" else REAL, "apply", (f, x))
    raise SortError(f"{f.sort.parts[0].noun} is needed here, but {describe(x)}", 1)


def _misused(f: Term) -> Term:
    advice = "; write the product with a star" if f.sort.is_number else ""
    raise SortError(f"{describe(f)}, which cannot be applied or indexed like this{advice}", 0)


def bind(names: Sequence[str], source: Term) -> tuple[Var, ...]:
    """The variables of `for names in source`."""
    member = source.sort.member
    if member is None:
        raise SortError(f"`for` needs a collection, but {describe(source)}")
    if len(names) == 1:
        return (Var(member, names[0]),)
    if member == sorts.SOME_POINT:
        member = Sort("Tuple", (member,) * len(names))
    if member.kind != "Tuple" or len(member.parts) != len(names) or len(set(names)) < len(names):
        raise SortError(f"the members here are of sort {member}, not tuples of {len(names)} names")
    return tuple(map(Var, member.parts, names))


def fold(kind: str, body: Term, binders: Sequence[Binder]) -> Term:
    for b in binders:
        condition(b.condition)
        if kind in ("E", "Pr") and b.condition != TRUE:
            raise SortError(f"{kind} takes no `if`; condition on B with Pr(A and B) / Pr(B)")
        if b.source.sort.kind == "Dist" and kind not in ("E", "Pr", "all", "any", "min", "max"):
            raise SortError(f"{kind} would ignore the masses; use E, or run over domain(...)")
    if kind in ("sum", "E") and body.sort == BOOL:
        body = operation("if", body, constant(1), constant(0))
    if kind in ("all", "any", "Pr"):
        sort = REAL if kind == "Pr" else BOOL
        condition(body)
    elif kind in ("list", "set", "table"):
        sort = _collection(kind, body.sort)
    else:
        sort = REAL if _number(body) and kind == "E" else _number(body)
    return Fold(sort, kind, body, tuple(binders))
