"""Pieces of Python syntax trees, and what can be told about them without their sorts."""

import ast
import copy
from collections.abc import Iterator, Mapping, Sequence

from shatterproof.syntax.names import Kind, KnownNames

# A call may name several functions with this between them. The first that fits the sorts is meant.
ALTERNATIVES = "|"
BARS = "size|abs"

_BINARY: dict[str, type[ast.operator]] = {
    "+": ast.Add, "-": ast.Sub, "*": ast.Mult, "/": ast.Div, "//": ast.FloorDiv, "%": ast.Mod,
    "**": ast.Pow, "|": ast.BitOr, "&": ast.BitAnd,
}  # fmt: skip
_COMPARISONS: dict[str, type[ast.cmpop]] = {
    "==": ast.Eq, "!=": ast.NotEq, "<": ast.Lt, "<=": ast.LtE, ">": ast.Gt, ">=": ast.GtE,
    "in": ast.In, "not in": ast.NotIn,
}  # fmt: skip
COLLECTIONS = (Kind.SET, Kind.FAMILY, Kind.SEQUENCE)


def name(text: str) -> ast.Name:
    return ast.Name(text, ast.Load())


def number(value: int) -> ast.expr:
    return ast.Constant(value)


def call(function: str | ast.expr, *args: ast.expr) -> ast.expr:
    return ast.Call(name(function) if isinstance(function, str) else function, list(args), [])


def binary(left: ast.expr, sign: str, right: ast.expr) -> ast.expr:
    return ast.BinOp(left, _BINARY[sign](), right)


def negative(x: ast.expr) -> ast.expr:
    return ast.UnaryOp(ast.USub(), x)


def negation(p: ast.expr) -> ast.expr:
    return ast.UnaryOp(ast.Not(), p)


def chain(sides: Sequence[ast.expr], signs: Sequence[str]) -> ast.expr:
    return ast.Compare(sides[0], [_COMPARISONS[sign]() for sign in signs], list(sides[1:]))


def compare(left: ast.expr, sign: str, right: ast.expr) -> ast.expr:
    return chain([left, right], [sign])


def conjunction(parts: Sequence[ast.expr]) -> ast.expr:
    return parts[0] if len(parts) == 1 else ast.BoolOp(ast.And(), list(parts))


def indicator(p: ast.expr) -> ast.expr:
    return ast.IfExp(p, number(1), number(0))


def position(sequence: ast.expr, index: ast.expr) -> ast.expr:
    return ast.Subscript(sequence, index, ast.Load())


def loop(names: Sequence[str], source: ast.expr, *conditions: ast.expr) -> ast.comprehension:
    targets: list[ast.expr] = [ast.Name(each, ast.Store()) for each in names]
    target = targets[0] if len(targets) == 1 else ast.Tuple(targets, ast.Store())
    return ast.comprehension(target, source, list(conditions), 0)


def fold(kind: str, body: ast.expr, loops: Sequence[ast.comprehension]) -> ast.expr:
    return call(kind, ast.GeneratorExp(body, list(loops)))


def whole_number(x: ast.expr) -> int | None:
    return x.value if isinstance(x, ast.Constant) and type(x.value) is int else None


def shifted(x: ast.expr, by: int) -> ast.expr:
    """x + by, as a person would write it: n - 1 shifted by 1 is n."""
    if (value := whole_number(x)) is not None and value + by >= 0:
        return number(value + by)
    if isinstance(x, ast.BinOp) and (value := whole_number(x.right)) is not None:
        if isinstance(x.op, ast.Add):
            x, by = x.left, by + value
        elif isinstance(x.op, ast.Sub):
            x, by = x.left, by - value
    return binary(x, "+" if by > 0 else "-", number(abs(by))) if by else x


def span(first: ast.expr, last: ast.expr) -> ast.expr:
    """The whole numbers from `first` to `last`, both included."""
    start = [] if whole_number(first) == 0 else [first]
    return call("range", *start, shifted(last, 1))


def names_in(tree: ast.AST) -> Iterator[str]:
    return (node.id for node in ast.walk(tree) if isinstance(node, ast.Name))


def bound_names(*trees: ast.AST) -> set[str]:
    """The names that the loops in these trees bind."""
    nodes = (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Name))
    return {node.id for node in nodes if isinstance(node.ctx, ast.Store)}


def fresh_name(letter: str, *trees: ast.AST) -> str:
    taken = {each for tree in trees for each in names_in(tree)}
    return next(n for k in range(len(taken) + 1) if (n := f"{letter}{k or ''}") not in taken)


def substituted(tree: ast.expr, values: Mapping[str, ast.expr]) -> ast.expr:
    class Substitution(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            return values.get(node.id, node)

    found: ast.expr = Substitution().visit(copy.deepcopy(tree))
    return found


def same(a: ast.AST, b: ast.AST) -> bool:
    return ast.dump(a) == ast.dump(b)


def is_condition(x: ast.expr) -> bool:
    if isinstance(x, ast.Call):
        return getattr(x.func, "id", "") in ("all", "any", "implies")
    is_negation = isinstance(x, ast.UnaryOp) and isinstance(x.op, ast.Not)
    return is_negation or isinstance(x, ast.Compare | ast.BoolOp)


def kind_of(x: ast.expr, names: KnownNames) -> Kind | None:
    """The kind of an expression's value, if the text shows it."""
    match x:
        case ast.Name():
            return names.kind(x.id)
        case ast.Call(func=ast.Name(id=function)) | ast.Subscript(value=ast.Name(id=function)):
            if isinstance(getattr(x, "slice", None), ast.Slice):
                return Kind.SEQUENCE
            return (function not in names.bound and names.result_of(function)) or Kind.NUMBER
        case ast.BinOp() | ast.UnaryOp() | ast.IfExp():
            inside = [x.body] if isinstance(x, ast.IfExp) else ast.iter_child_nodes(x)
            kinds = [kind_of(part, names) for part in inside if isinstance(part, ast.expr)]
            others = [kind for kind in kinds if kind not in (Kind.NUMBER, Kind.RANDOM)]
            return others[0] if others else Kind.NUMBER
        case ast.Set() | ast.SetComp() | ast.Dict(keys=[]):
            return Kind.SET
        case ast.Dict() | ast.DictComp():
            return Kind.FUNCTION
        case ast.List() | ast.ListComp() | ast.Tuple():
            return Kind.SEQUENCE
        case ast.Constant(value=int() | float()):
            return Kind.NUMBER
    return None


def located(tree: ast.expr, offset: int) -> ast.expr:
    """The tree, with this offset if it has none yet."""
    if not hasattr(tree, "col_offset"):
        tree.lineno, tree.col_offset = 1, offset
    return tree
