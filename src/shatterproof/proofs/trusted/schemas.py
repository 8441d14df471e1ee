"""Build a term from a schema: a text of the language whose letters stand for given terms."""

import ast
from collections.abc import Mapping
from functools import cache

from shatterproof.core.terms import Call, Lambda, Term
from shatterproof.language.parser import Parser, Scope
from shatterproof.proofs.trusted.normal import UnsupportedTerm, at, normal
from shatterproof.proofs.trusted.proof_primitives import PROOF_PRIMITIVES
from shatterproof.syntax.python import read_python
from shatterproof.syntax.source import LanguageError
from shatterproof.vocabulary import NAMESPACE

_NAMES = {**NAMESPACE, **PROOF_PRIMITIVES}
_read = cache(read_python)


class _SchemaParser(Parser):
    def term(self, node: ast.expr, scope: Scope) -> Term:
        match node:
            case ast.Call(func=ast.Name(id=name)) if isinstance(f := scope.get(name), Lambda):
                return at(f, *(self.term(arg, scope) for arg in node.args))
        term = super().term(node, scope)
        for child in term.children if isinstance(node, ast.Compare | ast.BinOp) else ():
            is_converted = isinstance(child, Call) and child.definition.implicit
            if is_converted and child not in scope.values():
                raise UnsupportedTerm("a set would have to be turned into a class, which may fail")
        return term


def instance(schema: str, letters: Mapping[str, Term]) -> Term:
    """Return the schema's normal form at these letters. Its binders never capture a variable."""
    tree, source = _read(schema)
    try:
        return normal(_SchemaParser(source, _NAMES).term(tree, letters))
    except LanguageError as error:
        raise UnsupportedTerm(error.reason) from None
