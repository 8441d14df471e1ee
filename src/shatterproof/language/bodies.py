"""Read a Python function as terms. Its source is parsed; the function itself is never run."""

import ast
import inspect
import textwrap
from collections import ChainMap
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from shatterproof import sorts
from shatterproof.core.definitions import Definition, Parameter
from shatterproof.core.terms import Term, Var
from shatterproof.language.declarations import last_word, read_range
from shatterproof.language.parser import Parser, Scope
from shatterproof.language.statements import REFUTED, Clause
from shatterproof.operators import build
from shatterproof.operators.primitives import convert
from shatterproof.sorts import Range, Sort, Variable
from shatterproof.syntax.source import LanguageError, PythonSource

# A parameter of a definition may have these sorts too, although a variable of a claim may not.
_ANNOTATIONS = {
    "Family": Sort("Family"),
    "LabelledFunctions": sorts.of("Functions", sorts.LABELLED),
    "Collection": sorts.COLLECTION,
    "Structure": sorts.STRUCTURE,
}


class Body:
    """The syntax tree of a decorated function, and a parser that sees what the function sees."""

    def __init__(self, function: Callable[..., Any]) -> None:
        try:
            lines, first = inspect.getsourcelines(function)
        except (OSError, TypeError):
            raise LanguageError(
                f"the source of {function.__name__} cannot be found; define it in a file or a "
                "notebook cell, or state it as text with claim(...)"
            ) from None
        text = textwrap.dedent("".join(lines))
        self.source = PythonSource(text, function.__code__.co_filename, first)
        # `if 1:` lets a nested function parse even when dedent could not move it.
        indented = text[0].isspace()
        tree = ast.parse(f"if 1:\n{text}" if indented else text).body[0]
        node = ast.increment_lineno(tree, -1).body[0] if isinstance(tree, ast.If) else tree
        if not isinstance(node, ast.FunctionDef):
            raise LanguageError(f"{function.__name__} must be written with def")
        self.node = node
        self.statements = node.body[1:] if ast.get_docstring(node) is not None else node.body
        cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        enclosing = {name: cell.cell_contents for name, cell in cells if _is_filled(cell)}
        self.parser = Parser(self.source, ChainMap(enclosing, function.__globals__))

    def parameters(self) -> tuple[Parameter, ...]:
        args = self.node.args
        if args.vararg or args.kwarg or args.kwonlyargs or args.defaults or args.posonlyargs:
            raise self.source.error(
                "write each parameter as `name: Sort`, with no default", self.node
            )
        return tuple(
            Parameter(arg.arg, self._sort(arg.annotation, arg), _name_of(arg.annotation))
            for arg in args.args
        )

    def result(self) -> Sort:
        return self._sort(self.node.returns, self.node)

    def _sort(self, annotation: ast.expr | None, owner: ast.arg | ast.stmt) -> Sort:
        return _ANNOTATIONS.get(_name_of(annotation)) or self._range(annotation, owner).sort

    def _range(self, annotation: ast.expr | None, owner: ast.arg | ast.stmt) -> Range:
        if annotation is None:
            raise self.source.error("a sort is missing here, as in `H: Class` or `-> Real`", owner)
        while isinstance(annotation, ast.BinOp):
            annotation = annotation.left
        return read_range(annotation, self.source)

    def variables(self) -> tuple[Variable, ...]:
        pairs = zip(self.parameters(), self.node.args.args, strict=True)
        return tuple(Variable(p.name, self._range(arg.annotation, arg)) for p, arg in pairs)

    def _scope(self) -> dict[str, Term]:
        return {p.name: Var(p.sort, p.name) for p in self.parameters()}

    def term(self, definition: Definition | None = None) -> Term:
        """A definition's body: assignments, early returns, and a last return."""
        term = self._value(self.statements, self._scope())
        if definition is None:
            return term
        result = definition.result
        term = convert(term, result.kind)
        if not sorts.within(term.sort, result):
            reason = f"{definition.name} returns {term.sort.noun}, not {result.noun}"
            raise self.source.error(reason, self.node.returns or self.node)
        return term

    def _value(self, statements: Sequence[ast.stmt], scope: Scope) -> Term:
        match statements:
            case [ast.Return(value=ast.expr() as value)]:
                return self.parser.term(value, scope)
            case [ast.Assign(targets=[ast.Name(id=name)], value=value), *rest] if rest:
                return self._value(rest, {**scope, name: self.parser.term(value, scope)})
            case [ast.If(test=test, body=then, orelse=otherwise), *rest] if bool(otherwise) != bool(
                rest
            ):
                parts = self.parser.condition(test, scope), self._value(then, scope)
                other = self._value(otherwise or rest, scope)
                return self.parser.at(test, (), lambda: build.operation("if", *parts, other))
        reason = "a definition is assignments, early returns and a last return"
        raise self.source.error(reason, statements[0] if statements else self.node)

    def clauses(self, expected: str) -> tuple[Clause, ...]:
        """A statement's body: each `assert` or `return` is a clause, under each `if` around it."""
        clauses = tuple(self._clauses(self.statements, self._scope(), [], expected))
        if not any(clause.expected == expected for clause in clauses):
            raise self.source.error("a statement needs a return or an assert", self.node)
        if len({clause.name for clause in clauses}) < len(clauses):
            reason = 'give each clause its own name, as in `assert ..., "upper"`'
            raise self.source.error(reason, self.node)
        return clauses

    def _clauses(
        self, statements: Sequence[ast.stmt], scope: Scope, premises: list[Term], expected: str
    ) -> Iterator[Clause]:
        for statement in statements:
            match statement:
                case ast.Assign(targets=[ast.Name(id=name)], value=value):
                    scope = {**scope, name: self.parser.term(value, scope)}
                case ast.Expr(value=ast.Call(func=f, args=[premise])) if _name_of(f) == "assume":
                    premises = [*premises, self.parser.condition(premise, scope)]
                case ast.If(test=test, body=then, orelse=otherwise) if not any(
                    isinstance(node, ast.Return) for node in ast.walk(statement)
                ):
                    condition = self.parser.condition(test, scope)
                    yield from self._clauses(then, scope, [*premises, condition], expected)
                    negated = [*premises, build.operation("not", condition)]
                    yield from self._clauses(otherwise, scope, negated, expected)
                case ast.Assert(test=claim, msg=None | ast.Constant(value=str()) as label):
                    name = str(label.value) if label else ""
                    yield self._clause(claim, name, scope, premises, expected)
                case ast.Return(value=ast.expr() as claim) if statement is statements[-1]:
                    yield self._clause(claim, "", scope, premises, expected)
                case _:
                    reason = (
                        "a statement is assignments, assume(...), `if`, asserts and a last return"
                    )
                    raise self.source.error(reason, statement)

    def _clause(
        self, claim: ast.expr, name: str, scope: Scope, premises: list[Term], expected: str
    ) -> Clause:
        match claim:
            case ast.Call(func=f, args=[printed]) if _name_of(f) == "as_printed":
                claim, name, expected = printed, name or "as printed", REFUTED
        conclusion = self.parser.condition(claim, scope)
        return Clause.of(self.variables(), premises, conclusion, name, expected, scope)


def _name_of(annotation: ast.expr | None) -> str:
    """The last word of an annotation or a name: Class, for `sp.Class` and "Class" alike."""
    if isinstance(annotation, ast.BinOp):  # in `Functions | Class`, only the first is read
        return _name_of(annotation.left)
    return last_word(annotation) if annotation else ""


def _is_filled(cell: Any) -> bool:
    try:
        cell.cell_contents  # noqa: B018
    except ValueError:
        return False
    return True
