"""The normal form of a term: the same value wherever it is defined, with fewer cases to treat.

There is no >, >=, != or Pr. A fold binds one variable, and only min, max and sets keep an `if`.
Terms are rebuilt by the language's own sort rules, so m - 1, put for m, does not keep the sort Nat.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache, reduce, wraps
from typing import Any, TypeVar

from shatterproof.core.definitions import Definition
from shatterproof.core.interpreter import Interpreter
from shatterproof.core.operator import SortError
from shatterproof.core.render import render
from shatterproof.core.terms import (
    SHARED_DOMAIN,
    TRUE,
    App,
    Binder,
    Call,
    Const,
    Fold,
    Lambda,
    Term,
    Var,
    called,
    constant,
    fresh,
    parts,
    walk,
)
from shatterproof.operators import build
from shatterproof.operators.arithmetic import Arithmetic
from shatterproof.operators.build import operation
from shatterproof.operators.loops import bind
from shatterproof.operators.primitives import CONVERSIONS, DOMAIN, LEN, LITERALS, RANGE
from shatterproof.operators.sets import IN
from shatterproof.proofs.trusted.generic import SortVariable, erased, is_distinct
from shatterproof.proofs.trusted.proof_primitives import (
    MEMBER,
    NONEMPTY,
    SAME_DOMAIN,
    SUPPORT,
    UNION_OF,
)
from shatterproof.sorts import (
    BOOL,
    INT,
    LABELLED,
    NAT,
    NOTHING,
    POINT,
    REAL,
    Sort,
    holds_naturals,
    join,
    of,
)
from shatterproof.values.errors import ShatterproofError
from shatterproof.values.numbers import Infinity, Irrational
from shatterproof.values.structures import Class, Dist, Functions, Sample
from shatterproof.values.wording import shorten
from shatterproof.values.work import citations, metered
from shatterproof.vocabulary import arithmetic, distributions, sequences, sets

T = TypeVar("T")
FALSE, ZERO, ONE = constant(False), constant(0), constant(1)
_EVALUATION_STEPS = 200_000
_E: Any = arithmetic.e
_IS_NORMAL = "is normal"  # a key among the attributes of a term
_OURS = ("shatterproof.vocabulary.", "shatterproof.core.definitions", "shatterproof.operators.")


class UnsupportedTerm(ShatterproofError):
    """A term of the language about which the kernel knows nothing."""


def remembered(function: Callable[[Term], T]) -> Callable[[Term], T]:
    """Keep the result on the term, as `cached_property` does. Hashing would walk all of it."""
    key = f"{function.__module__}.{function.__name__}"

    @wraps(function)
    def look_up(term: Term) -> T:
        known = vars(term)
        if key not in known:
            known[key] = function(term)
        return known[key]  # type: ignore[no-any-return]

    return look_up


@remembered
def value(term: Term) -> Any:
    """The exact value of a term without variables; None if it has none, or is out of reach."""
    if term.free:
        return None
    try:
        with metered(_EVALUATION_STEPS), citations() as cited:
            found = Interpreter(fast=False).evaluate(term)
    except ShatterproofError:
        return None
    return None if cited else found


def normal(term: Term, values: Mapping[str, Term] | None = None) -> Term:
    """The normal form, with `values` put for free variables."""
    if values and not term.free.isdisjoint(values):
        return _rebuilt(term, values)
    return term if _IS_NORMAL in vars(term) else _normal(term)


@remembered
def _normal(term: Term) -> Term:
    try:
        return _rebuilt(term, {})
    except UnsupportedTerm:
        if not isinstance(value(term), int | Fraction):
            raise
        return constant(value(term))


def _rebuilt(term: Term, values: Mapping[str, Term]) -> Term:
    try:
        match term:
            case Var() if isinstance(values.get(term.name), Lambda):
                raise UnsupportedTerm(
                    f"{term.name} stands for a function here, and must be applied"
                )
            case App(op="apply", args=(Var(name=name), x)) if isinstance(
                f := values.get(name), Lambda
            ):
                return _applied(f, normal(x, values), term.sort)
            case Var():
                found = normal(values[term.name]) if values else term
            case Const():
                found = _constant(term)
            case App() if expansion := term.operator.expansion(term):
                found = normal(expansion, values)
            case Call(args=(Fold(kind="list") as sets_, A)) if is_call(term, "Class") and (
                sets_.body.sort.kind == "Set"
            ):  # the order of a class's members means nothing
                listed = build.fold("set", sets_.body, sets_.binders)
                found = normal(replace(term, args=(listed, A)), values)
            case Fold():
                found = _fold(term, values)
            case Call():
                found = _call(term, [normal(arg, values) for arg in term.args])
            case App():
                found = _operation(term, [normal(arg, values) for arg in term.args])
    except SortError as error:
        raise UnsupportedTerm(str(error)) from None
    if found.sort.kind == "Family" or _has_odd_points(found):
        raise UnsupportedTerm(
            f"the points of {shorten(render(term), 80)} need not be whole numbers"
        )
    if any(isinstance(arg, Call) and arg.definition.implicit for arg in found.children):
        raise UnsupportedTerm(
            "proofs cannot use a bare set or list here; write Class(...) or Sample(...)"
        )
    vars(found)[_IS_NORMAL] = True
    return found


def at(f: Lambda, *args: Term) -> Term:
    """The normal form of the function's body at these arguments."""
    return normal(
        f.body, {x.name: arg for x, arg in zip(f.variables, args, strict=True) if arg != x}
    )


def _applied(f: Lambda, x: Term, promised: Sort) -> Term:
    """f at x. Its sort must be the promised one here too: 2**x is whole only where x is a Nat."""
    if len(f.names) == 1:
        found = at(f, x)
    elif isinstance(x, App) and x.op == "tuple":
        found = at(f, *x.args)
    else:
        found = at(f, *(operation("index", x, constant(i)) for i in range(len(f.names))))
    is_whole = promised.mentions("Real") or not found.sort.mentions("Real")
    is_natural = found.sort == promised or not promised.mentions("Nat")
    if not (promised.is_variable or (is_whole and is_natural)):
        raise UnsupportedTerm(f"{shorten(render(found), 40)} need not be {promised.noun}")
    return found


def _has_odd_points(term: Term) -> bool:
    """Whether the term has points that proofs do not support.

    Proofs support whole numbers and labelled ones. Points of another domain may occur only inside a
    set, whose members can then be counted but not used.
    """
    sort = term.sort
    if not sort.parts:
        return _foreign(sort)
    point = sort.parts[0] if sort.has_domain or sort.is_weighted else POINT
    is_usual = erased(point) in (NAT, erased(LABELLED)) or point.kind in ("Point", "Sample")
    if not (is_usual or isinstance(point, SortVariable)):
        return True
    return not _foreign(sort) and any(_foreign(part.sort) for part in parts(term))


@cache
def _foreign(sort: Sort) -> bool:
    """Whether the sort has points of a domain other than the claim's."""
    return (sort.is_point and sort != POINT) or any(map(_foreign, sort.parts))


def _constant(term: Const) -> Term:
    if isinstance(term.value, int | Fraction):
        return term
    if isinstance(term.value, Irrational) and term.value.form == _E.form:
        return build.call(arithmetic.exp, [ONE])
    raise UnsupportedTerm(f"proofs cannot use the constant {shorten(render(term), 40)}")


def _call(term: Call, args: list[Term]) -> Term:
    definition = term.definition
    if definition is MEMBER:
        return member(*args)
    if definition is SUPPORT:
        (x,) = bind([fresh("x", args[0].free)], args[0])
        members = build.fold("set", x, [Binder((x,), Var(of("Set", x.sort), ""))])
        return normal(members.with_children((args[0], members.args[1])))
    if definition is NONEMPTY and not isinstance(term.args[0], Var):
        raise UnsupportedTerm("nonempty is for the variables of a lemma")
    if definition is NONEMPTY:
        return nonempty(*args)
    if definition is SAME_DOMAIN and args[0].sort.kind != "SetLike":
        if args[0].sort.kind != args[1].sort.kind or term.args[0].sort.kind != "SetLike":
            raise UnsupportedTerm("same_domain is for two SetLike variables of one kind")
        has_domain = args[0].sort.has_domain
        return operation("==", *(build.call(DOMAIN, [A]) for A in args)) if has_domain else TRUE
    if definition is sets.size or definition is sets.points:
        return build.call(LEN, args if definition is sets.size else [build.call(DOMAIN, args)])
    if definition is RANGE:
        return build.call(RANGE, [ZERO, *args])
    if definition is sequences.dot:  # over the longer list, so that it needs equal lengths
        stop = operation("max", *(build.call(LEN, [arg]) for arg in args))
        (i,) = bind([fresh("i", stop.free)], positions := build.call(RANGE, [stop]))
        product = operation("*", *(operation("index", arg, i) for arg in args))
        return normal(build.fold("sum", product, [Binder((i,), positions)]))
    if definition is arithmetic.log2:
        return normal(unfolded(replace(term, args=tuple(args))))
    if definition.rule and is_call(term, *CONVERSIONS):
        return _literal(term, args)
    if home := next((arg for arg in args if arg.sort.has_domain), None):
        point = home.sort.parts[0].parts[:1] or home.sort.parts
        args = [replace(arg, sort=of("Set", *point)) if _is_empty(arg) else arg for arg in args]
    found = build.call(
        definition, [_points(*args)] if definition is distributions.uniform else args
    )
    assert isinstance(found, Call)
    definition, sort = found.definition, found.sort
    _check_meaning(definition)
    for parameter, arg in zip(definition.parameters, found.args, strict=True):
        _widened(parameter.sort, arg.sort)
        if not (definition.__module__.startswith(_OURS) or _is_checked(parameter.sort, arg.sort)):
            raise UnsupportedTerm(f"{definition.name} may be given a negative number for a Nat")
    if sort.has_domain and _foreign(sort) and definition.body and not is_recursive(definition):
        with suppress(UnsupportedTerm):
            sort = unfolded(found).sort  # it makes up its points, as cube(n) does
    return replace(found, sort=_widened(definition.result, sort))


def _is_checked(declared: Sort, actual: Sort) -> bool:
    """Whether each Nat in the parameter is one in the argument, or is checked by the call."""
    if declared == NAT or holds_naturals(declared):
        return True
    pairs = zip(declared.parts, actual.parts, strict=False)
    return all(own == NAT if part == NAT else _is_checked(part, own) for part, own in pairs)


def _points(n: Term) -> Term:
    """Where a set of points is expected, a number n stands for 1..n."""
    if not n.sort.is_number:
        return n
    source = build.call(RANGE, [ONE, operation("+", n, ONE)])
    (x,) = bind([fresh("x", n.free)], source)
    return normal(build.fold("set", x, [Binder((x,), source)]))


def _literal(term: Call, args: list[Term]) -> Term:
    """Normalise a literal such as Class(...), if it is built from sets.

    A row of numbers depends on the order of the domain, which == ignores, so it is refused.
    """
    name, (content, *rest) = term.definition.name, args
    kind, members = content.sort.kind, content.sort.member or NOTHING
    is_built = isinstance(content, Fold) and content.kind in ("list", "table")
    if not rest and kind == name != "Sample":  # Sample(S) may shrink the domain
        return content
    if not rest and name == "Functions" and (kind == "Class" or members.kind == "Function"):
        points = content.sort.parts if kind == "Class" else members.parts
        return Call(of(name, *points), LITERALS[Functions], (content,))
    if not rest and name == "Dist" and is_built and kind == "Function":
        return Call(_widened(of(name), of(name, *content.sort.parts)), LITERALS[Dist], (content,))
    if len(rest) == 1 and (A := _points(*rest)).sort.kind == "Set":
        if name == "Class" and members.kind == "Set":
            sort = of(name, join(members.parts[0], A.sort.parts[0]) or REAL)
            return Call(_widened(of(name), sort), LITERALS[Class], (content, A))
        if name == "Sample" and is_built and kind == "List":
            sort = of(name, join(members, A.sort.parts[0]) or REAL)
            return Call(_widened(of(name), sort), LITERALS[Sample], (content, A))
    raise UnsupportedTerm(
        f"proofs cannot use {shorten(render(term), 40)}; write a class as Class(SETS, POINTS)"
    )


def _widened(declared: Sort, actual: Sort) -> Sort:
    """Return the actual sort, with Point for each whole number that is declared as a point.

    A definition may compute with its points, so they must be whole, and a result may be negative.
    """
    if declared == POINT and actual.mentions("Real"):
        raise UnsupportedTerm("in a proof, a point is a whole number")
    if declared == POINT:
        return POINT if actual in (NAT, INT) else actual
    if declared.kind != actual.kind:
        return actual
    return replace(actual, parts=tuple(map(_widened, declared.parts, actual.parts)))


@cache
def _check_meaning(definition: Definition) -> None:
    """Refuse a function whose values, which the interpreter gives, might contradict the axioms."""
    if definition.__module__.startswith(_OURS):
        inside = (t for d in _reached(definition) if d.body for t in walk(d.body))
        if any(isinstance(t, Const) and isinstance(t.value, Infinity) for t in inside):
            raise UnsupportedTerm(f"proofs cannot tell when {definition.name} has a finite value")
    elif definition.body is None or is_recursive(definition):
        raise UnsupportedTerm(
            f"proofs cannot use {definition.name}: it is recursive, or plain Python"
        )
    else:
        normal(definition.body)


def _reached(definition: Definition) -> list[Definition]:
    return [definition, *called([definition.body])]


@cache
def is_recursive(definition: Definition) -> bool:
    """Whether it reaches a recursive definition, whose equation could be a contradiction."""
    return any(d in called([d.body]) for d in _reached(definition))


def unfolded(call: Call) -> Term:
    """The body of a call's definition, with the arguments put in."""
    if call.definition.body is None:
        raise UnsupportedTerm(f"{call.definition.name} has no body in the language")
    if SHARED_DOMAIN in call.definition.body.free:  # there, it is not the domain of the clause
        raise UnsupportedTerm(f"{call.definition.name} has a literal without a domain")
    return normal(call.definition.body, dict(zip(call.definition.names, call.args, strict=True)))


def _operation(term: App, args: list[Term]) -> Term:
    op = term.op
    if op in ("==", "!=", "<=", ">=", "|", "&", "-", "if"):  # {} takes the sort of its neighbour
        other = next((a for a in args if a.sort.kind == "Set" and not _is_empty(a)), None)
        args = [replace(a, sort=other.sort) if other and _is_empty(a) else a for a in args]
    match op, args:
        case "set", []:
            return replace(term, sort=of("Set")) if term.sort.parts == (NOTHING,) else term
        case "set", [_, _, *_]:
            return reduce(lambda A, B: operation("|", A, B), (operation("set", a) for a in args))
        case ">" | ">=", [a, b]:
            return normal(operation(op.replace(">", "<"), b, a))
        case "if", [Const(value=bool(holds)), a, b] if a.sort.is_number:
            return a if holds else b
        case "!=", [a, b]:
            return operation("not", operation("==", a, b))
        case "<", [A, B] if A.sort.parts:
            return operation("and", operation("<=", A, B), operation("not", operation("==", A, B)))
        case "in", [x, source]:
            return member(x, source)
        case "apply", [h, x] if h.sort.kind == "Set":
            return operation("if", member(x, h), ONE, ZERO)
        case "apply", [f, x] if f.sort.is_map:
            if erased(join(f.sort.parts[0], x.sort) or NOTHING) != erased(f.sort.parts[0]):
                raise UnsupportedTerm(f"{render(f)} has no value at {x.sort.noun}")
        case "tuple", [App(op="index", args=(pair, _)), _] if len(pair.sort.parts) == 2:
            if args == [operation("index", pair, i) for i in (ZERO, ONE)]:
                return pair
        case ("table" | "slice", _) | ("tuple", []):
            raise UnsupportedTerm(f"proofs cannot use {shorten(render(term), 40)}")
    found = operation("apply" if op == "mass" else op, *args)
    is_arithmetic = isinstance(found, App) and isinstance(found.operator, Arithmetic)
    literal = is_arithmetic and all(isinstance(arg, Const) for arg in args)
    return constant(value(found)) if literal and isinstance(value(found), int | Fraction) else found


def _is_empty(term: Term) -> bool:
    return isinstance(term, App) and term.op == "set" and not term.args


def member(x: Term, source: Term) -> Term:
    """Return the condition that `for x in source` visits x. In a distribution, x must have mass."""
    if _is_empty(source):
        source = replace(source, sort=of("Set", x.sort))
    if source.sort.is_weighted and erased(x.sort) == erased(source.sort.parts[0]):
        return App(BOOL, IN, (x, source))
    if is_power_set(source):
        return operation("<=", x, source.children[0])
    return operation("in", x, source)


def is_power_set(term: Term) -> bool:
    """Whether the term is subsets(A). Membership in it is written as inclusion in A."""
    return isinstance(term, Call) and term.definition is sets.subsets


def nonempty(source: Term) -> Term:
    if source.sort.kind in ("Dist", "Class", "Functions"):
        return TRUE
    if source.sort.kind == "Weighted":
        return build.call(NONEMPTY, [source])
    return operation("<", ZERO, build.call(LEN, [source]))


def _fold(term: Fold, values: Mapping[str, Term]) -> Term:
    first, *rest = term.binders
    kind, body, condition = term.kind, term.body, first.condition
    if rest and kind in ("list", "table"):
        raise UnsupportedTerm(f"proofs cannot use a {kind} with two `for`s")
    if rest:
        body = build.fold(kind, body, rest)
    if rest and kind == "set":
        return normal(build.call(UNION_OF, [build.fold(kind, body, [first])]), values)

    source = normal(first.source, values)
    inner = {name: v for name, v in values.items() if name in term.free - set(first.names)}
    taken = (body.free | condition.free).difference(first.names)
    taken = taken.union(source.free, *(v.free for v in inner.values()))
    (x,) = bind([fresh("_".join(first.names), taken)], source)
    if len(first.names) > 1:
        inner |= {name: operation("index", x, constant(i)) for i, name in enumerate(first.names)}
    elif x != first.variables[0]:
        inner[first.names[0]] = x
    body, condition = normal(body, inner), normal(condition, inner)

    if kind == "Pr":
        kind = "E"  # of the indicator, which `build.fold` puts in
    if condition != TRUE and kind in ("all", "any"):
        body, condition = operation("implies" if kind == "all" else "and", condition, body), TRUE
    if condition != TRUE and kind in ("sum", "prod"):
        body, condition = operation("if", condition, body, ZERO if kind == "sum" else ONE), TRUE
    if x.sort.is_map or (kind == "list" and not source.sort.is_sequence):
        raise UnsupportedTerm(
            "proofs cannot run over maps, or make a list of a set, which has no order"
        )
    if kind in ("list", "table") and condition != TRUE:
        raise UnsupportedTerm(f"proofs cannot use a {kind} with an `if`")
    if kind == "table" and (body.children[0] != x or not is_distinct(source)):
        raise UnsupportedTerm("in a proof, write a function as {x: ... for x in A} over a set A")
    if kind == "set" and source.sort.is_weighted:  # only `support` and lemmas lead here
        found = build.fold(kind, body, [Binder((x,), Var(of("Set", x.sort), ""), condition)])
        return found.with_children((source, found.args[1]))
    return build.fold(kind, body, [Binder((x,), source, condition)])


def quantified(kind: str, x: Var, source: Term, body: Term) -> Term:
    """`all` or `any` of the body, for x in the source."""
    return build.fold(kind, body, [Binder((x,), source)])


def conjunction(parts: list[Term]) -> Term:
    parts = [part for part in parts if part != TRUE]
    return operation("and", *parts) if len(parts) > 1 else next(iter(parts), TRUE)


def is_call(term: Term, *names: str) -> bool:
    """Whether the term calls a function of the language or of the vocabulary with such a name."""
    if not (isinstance(term, Call) and term.definition.name in names):
        return False
    return term.definition.__module__.startswith(_OURS)
