"""Find the statements that contain a formula of a given shape, for a search of the library.

A letter in the shape stands for any subterm.
"""

import ast
from collections.abc import Sequence

from shatterproof.language.parser import KEYWORDS, known_names
from shatterproof.operators.primitives import BUILTINS
from shatterproof.proofs.library import READER
from shatterproof.syntax.reader import read

_MIRRORED: dict[type[ast.cmpop], type[ast.cmpop]] = {ast.Gt: ast.LtE, ast.GtE: ast.LtE}
_FUNCTIONS = {*READER.names, *KEYWORDS, *BUILTINS}


def shape_of(formula: str) -> ast.expr:
    """Parse a formula in any notation. `_` and `...` stand for any part."""
    written = formula.replace("...", "_")
    try:
        return ast.parse(written.replace("^", "**"), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return read(written, known_names(READER.names, {}), READER.conventions)[0]


def match_score(shape: ast.expr, statement: ast.expr, *, loosely: bool) -> float:
    """Return 0 if no part of the statement has the shape, and more for a larger matching part.

    With `loosely`, the statement's own letters stand for any subterm too.
    """
    parts = [node for node in ast.walk(statement) if isinstance(node, ast.expr)]
    compound = (part for part in parts if not _is_letter(part))
    sizes = (_size(part) for part in compound if _Comparison(loosely).has(shape, part))
    return min(max(sizes, default=0), 3 * _size(shape)) / len(parts)


def _size(node: ast.AST) -> int:
    return sum(isinstance(part, ast.expr) for part in ast.walk(node))


def _is_letter(node: ast.AST) -> bool:
    """Whether it is a variable, or a value f(x) of one."""
    name = node.func if isinstance(node, ast.Call) else node
    return isinstance(name, ast.Name) and name.id not in _FUNCTIONS


class _Comparison:
    def __init__(self, loosely: bool) -> None:
        self.loosely = loosely
        self.letters: dict[str, str] = {}  # what each letter of the shape has stood for

    def has(self, shape: ast.AST, node: ast.AST) -> bool:
        if self.loosely and _is_letter(node):
            return True
        match shape, node:
            case ast.Name(id=letter), _ if _is_letter(shape) and letter != "_":
                return self.letters.setdefault(letter, ast.unparse(node)) == ast.unparse(node)
            case _ if _is_letter(shape):
                return True
            case ast.Compare(ops=[_]), ast.Compare():
                ((kind, a, b),) = _links(shape)
                links = [sides for other, *sides in _links(node) if other is kind]
                turned = [sides[::-1] for sides in links if kind is ast.Eq]
                return any(self.have([a, b], sides) for sides in (*links, *turned))
            case ast.BinOp(a, ast.Add() | ast.Mult() as op, b), ast.BinOp(c, other, d):
                is_alike = type(op) is type(other)
                return is_alike and (self.have([a, b], [c, d]) or self.have([a, b], [d, c]))
            case ast.Constant() | ast.Name(), _:
                return ast.dump(shape) == ast.dump(node)
        return type(shape) is type(node) and self.have(_parts(shape), _parts(node))

    def have(self, shapes: Sequence[ast.AST], nodes: Sequence[ast.AST]) -> bool:
        before = dict(self.letters)
        if len(shapes) == len(nodes) and all(map(self.has, shapes, nodes)):
            return True
        self.letters = before
        return False


def _parts(node: ast.AST) -> list[ast.AST]:
    return [part for part in ast.iter_child_nodes(node) if not isinstance(part, ast.expr_context)]


def _links(chain: ast.Compare) -> list[tuple[type[ast.cmpop], ast.expr, ast.expr]]:
    """Each comparison, with <= for all four of <, <=, > and >=."""
    sides, found = [chain.left, *chain.comparators], []
    for op, a, b in zip(chain.ops, sides, sides[1:], strict=False):
        kind = ast.LtE if isinstance(op, ast.Lt) else type(op)
        found.append((_MIRRORED[kind], b, a) if kind in _MIRRORED else (kind, a, b))
    return found
