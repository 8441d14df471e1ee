"""Blackboard notation and LaTeX, from the text to a Python syntax tree."""

import ast
from contextlib import suppress

from shatterproof.syntax import formulas, grammar, means, trees
from shatterproof.syntax.context import ReadingContext, Unsettled
from shatterproof.syntax.conventions import TOPICS, Ambiguous, Conventions
from shatterproof.syntax.grouping import grouped
from shatterproof.syntax.names import KnownNames
from shatterproof.syntax.source import LanguageError, Source, check_extent, too_deep
from shatterproof.syntax.survey import with_guessed_kinds
from shatterproof.syntax.tokens import looks_like_latex, scan
from shatterproof.values.wording import shorten


def read_mathematics(text: str, names: KnownNames, conventions: Conventions) -> ast.expr:
    source, latex = Source(text), conventions.latex or looks_like_latex(text)
    names = with_guessed_kinds(names, [text], latex)

    def reading(chosen: Conventions) -> ast.expr:
        context = ReadingContext(source, names, chosen, latex, tokens, formulas.translate)
        tree = means.for_every_outcome(context.formula(parsed), parsed, context)
        check_extent(tree)
        return ast.fix_missing_locations(tree)

    try:
        tokens = grouped(scan(text, names, latex), source, names, latex)
        parsed = grammar.parse(tokens, source)
        try:
            return reading(conventions)
        except Unsettled as open_:
            readings, topic = [], open_.topic
            for option in TOPICS[topic]:
                with suppress(LanguageError):
                    readings.append(
                        _written(reading(conventions.settle(topic, option).completed()))
                    )
            if not readings:
                return reading(conventions.completed())  # which raises the error
            raise Ambiguous.between(readings, topic, text, open_.offset) from None
    except RecursionError:
        raise too_deep() from None


class _Plain(ast.NodeTransformer):
    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        return ast.Name(node.kind) if node.kind else node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if getattr(node.func, "id", "") == trees.BARS and len(node.args) == 1:
            return ast.Name(f"|{ast.unparse(node.args[0])}|")
        return node


def _written(tree: ast.expr) -> str:
    text = ast.unparse(_Plain().visit(tree))
    for sign in ("**", "*", "/"):
        text = text.replace(f" {sign} ", sign)
    return shorten(text, 200)
