"""Build well-sorted terms. Each function checks the sorts of the parts that it is given."""

from collections.abc import Sequence
from importlib import import_module
from pkgutil import iter_modules

from shatterproof import operators
from shatterproof.core.definitions import Definition
from shatterproof.core.operator import Builtin, SortError, describe
from shatterproof.core.render import render
from shatterproof.core.terms import App, Binder, Call, Fold, Term, fresh
from shatterproof.operators.loops import FoldOperator, bind
from shatterproof.operators.primitives import convert, is_range
from shatterproof.operators.quantifiers import range_of
from shatterproof.sorts import KINDS, NOTHING, REAL, join_all, points_in, with_points
from shatterproof.values.wording import counted

_FILES = [module.name for module in iter_modules(operators.__path__) if module.name != "build"]
_DECLARED: list[Builtin] = sorted(
    (
        operator
        for file in _FILES
        for operator in getattr(import_module(f"{operators.__name__}.{file}"), "OPERATORS", ())
    ),
    key=lambda operator: not operator.is_special,
)
# The operators that share each symbol, and the folds that share each name. Special ones come first.
OPERATORS: dict[str, list[Builtin]] = {}
FOLDS: dict[str, list[FoldOperator]] = {}
for _operator in _DECLARED:
    if isinstance(_operator, FoldOperator):
        FOLDS.setdefault(_operator.name, []).append(_operator)
    else:
        OPERATORS.setdefault(_operator.symbol, []).append(_operator)


def operation(symbol: str, *args: Term) -> Term:
    """Apply the operator that has this symbol and takes such arguments."""
    for operator in OPERATORS[symbol]:
        if operator.takes(args):
            return operator.apply(*args)
    raise AssertionError(f"no operator {symbol} takes every argument")


def fold(kind: str, body: Term, binders: Sequence[Binder]) -> Fold:
    """`kind(body for ...)`."""
    first, *rest = binders
    if any(range_of(b.source) for b in binders):
        if not FOLDS[kind][0].is_special:
            raise SortError(f"only all and any run over a whole sort, and this is {kind}")
        body, binders = fold(kind, body, rest) if rest else body, [first]
    return next(f for f in FOLDS[kind] if f.takes([first.source])).over(body, binders)


def _converted(arg: Term, kind: str, beside: Sequence[Term]) -> Term:
    if kind == "Set" and is_range(arg):  # as in subsets(range(d))
        (x,) = bind([fresh("i", arg.free)], arg)
        return fold("set", x, [Binder((x,), arg)])
    return convert(arg, kind, beside)


def call(definition: Definition, args: Sequence[Term]) -> Term:
    definition = definition.same_as or definition
    for overload in definition.overloads:
        try:
            return call(overload, args)
        except SortError:
            continue
    if definition.rule:
        if (sort := definition.rule([arg.sort for arg in args])) is None:
            given = f"; {' and '.join(map(describe, args))}" if args else ""
            raise SortError(
                f"{definition.name} does not take these arguments{given}. {definition.doc}"
            )
        return Call(sort, definition, tuple(args))
    if len(args) != len(definition.parameters):
        raise SortError(f"{definition.signature} is given {counted(len(args), 'argument')}")
    kinds = [parameter.sort.kind for parameter in definition.parameters]
    args = [_converted(arg, kind, args) for arg, kind in zip(args, kinds, strict=True)]
    point = NOTHING
    for i, (arg, parameter) in enumerate(zip(args, definition.parameters, strict=True)):
        found = [] if arg.sort == NOTHING else points_in(parameter.sort, arg.sort)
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
        name = render(Call(definition.result, definition, tuple(args)))
        point = KINDS["Point"]("Point", domain=name)
    return Call(with_points(definition.result, point), definition, tuple(args))


def rebuilt(term: Term, parts: Sequence[Term]) -> Term:
    """Return the term with new parts. Its sort is worked out again, since m - 1 is not a Nat."""
    if isinstance(term, Fold):
        loops = zip(term.binders, parts[1::2], parts[2::2], strict=True)
        return fold(term.kind, parts[0], [Binder(b.variables, *rest) for b, *rest in loops])
    if isinstance(term, Call):
        return call(term.definition, parts)
    assert isinstance(term, App)
    return operation(term.op, *parts)
