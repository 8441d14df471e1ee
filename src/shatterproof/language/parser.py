"""From a Python syntax tree to a well-sorted term. Only the nodes named here are accepted."""

import ast
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from types import ModuleType
from typing import Any, TypeVar

from shatterproof.core.definitions import Definition
from shatterproof.core.operator import SortError, WrongForm
from shatterproof.core.terms import TRUE, Binder, Term, constant, fresh
from shatterproof.language.declarations import names_a_range, read_range
from shatterproof.operators import build, checks
from shatterproof.operators.build import operation
from shatterproof.operators.loops import bind
from shatterproof.operators.primitives import BUILTINS, LEN, LITERALS
from shatterproof.operators.quantifiers import every
from shatterproof.sorts import REAL
from shatterproof.syntax.conventions import NO_CONVENTIONS, Conventions
from shatterproof.syntax.names import Kind, KnownNames, kind_of_sort
from shatterproof.syntax.reader import read
from shatterproof.syntax.source import Source, suggest
from shatterproof.syntax.textbook import nearest_spelling
from shatterproof.syntax.trees import ALTERNATIVES
from shatterproof.values.errors import InputError
from shatterproof.values.numbers import Exact, exact
from shatterproof.values.structures import frozen

Namespace = Mapping[str, Any]  # definitions and constant values, by name
Scope = Mapping[str, Term]  # variables, and names for terms
T = TypeVar("T")

MAX_DECIMAL_EXPONENT = 10_000
FOLDS = tuple(name for name in build.FOLDS if name != "table")  # a table is {x: ... for ...}
_CALLED = {name: found[-1] for name, found in build.OPERATORS.items() if found[-1].usage}
KEYWORDS = tuple(dict.fromkeys([*FOLDS, *_CALLED]))

SYMBOLS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%",
    ast.Pow: "**", ast.BitOr: "|", ast.BitAnd: "&", ast.And: "and", ast.Or: "or", ast.Not: "not",
    ast.USub: "neg", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==",
    ast.NotEq: "!=", ast.In: "in", ast.NotIn: "in", ast.Tuple: "tuple", ast.List: "list",
    ast.Set: "set", ast.ListComp: "list", ast.SetComp: "set",
}  # fmt: skip
NEEDS_A_CONSTANT = "an O() cannot be checked until it has a constant"
_ORDERS = ("O", "Omega", "Theta")
_ADVICE = {
    "P": "a probability is Pr(... for x in D)",
    "log": "the base of log is not known here; write ln or log2",
    **dict.fromkeys(_ORDERS, NEEDS_A_CONSTANT),
}


def parse(
    text: str,
    namespace: Namespace,
    scope: Scope | None = None,
    conventions: Conventions = NO_CONVENTIONS,
) -> Term:
    """Read a text as a term."""
    tree, source = read(text, known_names(namespace, scope or {}), conventions)
    return Parser(source, namespace).term(tree, scope or {})


def known_names(namespace: Namespace, scope: Scope) -> KnownNames:
    """What the reader must know of the names that have a meaning here."""

    def meaning(name: str) -> Any:
        return namespace.get(name, BUILTINS.get(name))

    def kind_of(name: str) -> Kind | None:
        if name in scope:
            is_function = bool(getattr(scope[name], "parameters", ()))  # an abbreviation
            return Kind.FUNCTION if is_function else kind_of_sort(scope[name].sort)
        if (found := meaning(name)) is None:
            return Kind.FUNCTION if name in KEYWORDS else None
        if isinstance(found, Definition) and not found.parameters:
            return kind_of_sort(found.result)
        return Kind.NUMBER if isinstance(found, int | Fraction | Exact) else Kind.FUNCTION

    def result_of(name: str) -> Kind | None:
        if name in scope:
            sort = scope[name].sort
            entry = sort.application[1] if sort.application else sort.member
            return kind_of_sort(entry) if entry else Kind.OTHER if sort.parts else None
        found = meaning(name)
        found = LITERALS.get(found) if isinstance(found, type) else found
        if not isinstance(found, Definition):
            return Kind.OTHER if name in ("set", "frozenset", "list") else None
        return (
            Kind.OTHER if found.rule and not found.result.is_number else kind_of_sort(found.result)
        )

    return KnownNames(kind_of, result_of, tuple(scope))


class Parser:
    def __init__(self, source: Source, namespace: Namespace, undeclared: str = "") -> None:
        self.source, self.namespace = source, namespace
        self.undeclared = undeclared  # the end of the error message for such a name
        self.progress = 0  # the number of parts that have been read
        self.current: ast.expr | None = None  # the part that failed, if other sorts might fix it

    def at(self, node: ast.expr, parts: Sequence[ast.expr], make: Callable[[], T]) -> T:
        """Build a term. A sort error is reported at the argument that caused it, if any."""
        try:
            return make()
        except SortError as error:
            self.current = None if isinstance(error, WrongForm) else node
            blamed = node if error.culprit is None or not parts else parts[error.culprit]
            raise self.source.error(str(error), blamed) from None

    def _apply(self, op: str, node: ast.expr, parts: Sequence[ast.expr], scope: Scope) -> Term:
        args = [self.term(part, scope) for part in parts]
        return self.at(node, parts, lambda: operation(op, *args))

    def condition(self, node: ast.expr, scope: Scope) -> Term:
        term = self.term(node, scope)
        return self.at(node, (), lambda: checks.condition(term))

    def term(self, node: ast.expr, scope: Scope) -> Term:
        term = self._term(node, scope)
        self.progress += 1
        return term

    def _term(self, node: ast.expr, scope: Scope) -> Term:
        match node:
            case ast.Constant(value=bool() | int() | str()):
                return constant(node.value)
            case ast.Constant(value=float()):
                return self._decimal(node)
            case ast.Name() if node.id in scope:
                return scope[node.id]
            case ast.Name() | ast.Attribute():
                return self._constant(node, scope)
            case ast.UnaryOp(op=ast.UAdd()):
                return self.term(node.operand, scope)
            case ast.UnaryOp() if type(node.op) in SYMBOLS:
                return self._apply(SYMBOLS[type(node.op)], node, [node.operand], scope)
            case ast.BinOp() if type(node.op) in SYMBOLS:
                return self._apply(SYMBOLS[type(node.op)], node, [node.left, node.right], scope)
            case ast.BoolOp():
                return self._apply(SYMBOLS[type(node.op)], node, node.values, scope)
            case ast.Compare() if all(type(op) in SYMBOLS for op in node.ops):
                return self._comparison(node, scope)
            case ast.IfExp():
                return self._apply("if", node, [node.test, node.body, node.orelse], scope)
            case ast.Tuple() | ast.List() | ast.Set():
                return self._apply(SYMBOLS[type(node)], node, node.elts, scope)
            case ast.Dict() if all(node.keys):
                pairs = [_pair(k, v) for k, v in zip(node.keys, node.values, strict=True) if k]
                return self._apply("table" if pairs else "set", node, pairs, scope)
            case ast.ListComp() | ast.SetComp():
                return self._fold(SYMBOLS[type(node)], node, node.elt, node.generators, scope)
            case ast.DictComp():
                entry = _pair(node.key, node.value)
                return self._fold("table", node, entry, node.generators, scope)
            case ast.Subscript(slice=ast.Slice(lower=lower, upper=upper, step=None)):
                S = self.term(node.value, scope)
                start = self.term(lower, scope) if lower else constant(0)
                stop = self.term(upper, scope) if upper else None
                return self.at(
                    node, (), lambda: operation("slice", S, start, stop or build.call(LEN, [S]))
                )
            case ast.Subscript():
                if isinstance(node.value, ast.Name) and node.value.id in ("E", "Pr"):
                    raise self.source.error(f"write {node.value.id}(... for x in D)", node)
                return self._apply("index", node, [node.value, node.slice], scope)
            case ast.Call(keywords=[]):
                return self._call(node, scope)
            case ast.Call():
                raise self.source.error("give arguments by position, and write == to compare", node)
            case ast.GeneratorExp():
                raise self.source.error(f"a generator goes inside {', '.join(FOLDS)}", node)
        raise self.source.error("this is not part of the statement language", node)

    def _decimal(self, node: ast.Constant) -> Term:
        text = self.source.digits(node)
        exponent = text.lower().partition("e")[2] or "0"
        if len(exponent) > 10 or abs(int(exponent)) + len(text) > MAX_DECIMAL_EXPONENT:
            raise self.source.error("this number has too many digits", node)
        return constant(exact(Fraction(Decimal(text))), text)

    def _look_up(self, node: ast.expr) -> Any:
        """What a name stands for outside the claim: a definition, a value, or None."""
        if isinstance(node, ast.Attribute):
            module = self._look_up(node.value)
            return getattr(module, node.attr, None) if isinstance(module, ModuleType) else None
        if not isinstance(node, ast.Name):
            return None
        found = self.namespace.get(node.id, BUILTINS.get(node.id))
        return LITERALS.get(found, found) if isinstance(found, type) else found

    def _unknown(self, node: ast.expr, scope: Scope, *, called: bool) -> Exception:
        self.current = node
        if not isinstance(node, ast.Name):
            return self.source.error("attributes are not part of the statement language", node)
        name = node.id
        if name in KEYWORDS:
            return self.source.error(f"{name} needs arguments, as in {name}(...)", node)
        if name in _ADVICE and called:
            return self.source.error(_ADVICE[name], node)
        known = [*self.namespace, *BUILTINS, *KEYWORDS]
        if called:
            nearest = suggest(nearest_spelling(name), known)
            return self.source.error(f"there is no function {name[:40]}{nearest}", node)
        nearest = suggest(name, scope) if len(name) > 2 else ""
        if len(name) > 2 and name not in ("eps", "delta"):
            nearest = nearest or suggest(name, ("eps", "delta")) or suggest(name, known)
        reason = self.undeclared or "is not defined"
        return self.source.error(f"{name[:40]} {reason}{nearest}", node)

    def _constant(self, node: ast.Name | ast.Attribute, scope: Scope) -> Term:
        found, name = self._look_up(node), _name(node)
        if found is None:
            raise self._unknown(node, scope, called=False)
        if isinstance(found, Definition):
            if found.parameters:
                reason = f"{name} needs arguments: {found.signature}"
                if f"real_{name}" in self.namespace:
                    reason += f". Over the real numbers it is real_{name}"
                raise self.source.error(reason, node)
            return build.call(found, [])
        try:
            return constant(frozen(found), name)
        except InputError as error:
            reason = f"{name} cannot be used here: {error}"
            if callable(found):
                reason = (
                    f"{name} is a plain Python function; use shatterproof's own if it has one, "
                    "or define yours with @definition"
                )
            raise self.source.error(reason, node) from None

    def _comparison(self, node: ast.Compare, scope: Scope) -> Term:
        nodes = [node.left, *node.comparators]
        sides = [self.term(side, scope) for side in nodes]

        def link(i: int) -> Term:
            op = SYMBOLS[type(node.ops[i])]
            x, right = sides[i : i + 2]
            if op == "in" and right.sort == REAL and _is_order(nodes[i + 1]):
                op = "=="  # f in O(g) says what f == O(g) does
            if op == "in" and x.sort == REAL and is_interval(nodes[i + 1]):
                below = "<=" if isinstance(nodes[i + 1], ast.List) else "<"
                term = self.at(nodes[i + 1], (), lambda: _between(below, x, *right.children))
            else:
                term = self.at(nodes[i], nodes[i:], lambda: operation(op, x, right))
            return operation("not", term) if isinstance(node.ops[i], ast.NotIn) else term

        links = [link(i) for i in range(len(node.ops))]
        return links[0] if len(links) == 1 else operation("and", *links)

    def _call(self, node: ast.Call, scope: Scope) -> Term:
        name = _name(node.func)
        if ALTERNATIVES in name:
            args = [self.term(arg, scope) for arg in node.args]
            return self.at(node, node.args, lambda: self._first_that_fits(name, args))
        if name not in scope or isinstance(node.func, ast.Attribute):
            found = self._look_up(node.func)
            if isinstance(found, Definition) and found.parameters:
                args = [self.term(arg, scope) for arg in node.args]
                return self.at(node, node.args, lambda: build.call(found, args))
            if name in KEYWORDS:
                return self._keyword(name, node, scope)
            if name and found is None:
                raise self._unknown(node.func, scope, called=True)
            if name and getattr(found, "__code__", None):
                reason = f"{name} is plain Python; mark it @definition, or @definition(python=True)"
                raise self.source.error(reason, node)
        if len(node.args) != 1:
            point = ast.copy_location(ast.Tuple(node.args, ast.Load()), node)
            return self._apply("apply", node, [node.func, point], scope)
        return self._apply("apply", node, [node.func, *node.args], scope)

    def _first_that_fits(self, names: str, args: Sequence[Term]) -> Term:
        """The call that a notation such as |x| stands for, at the sorts of its arguments."""
        errors = []
        for name in names.split(ALTERNATIVES):
            try:
                if isinstance(found := self.namespace.get(name), Definition):
                    return build.call(found, args)
                if name in _CALLED and len(args) in _CALLED[name].arities:
                    return operation(name, *args)
            except SortError as error:
                errors.append(error)
        raise errors[-1] if errors else SortError(f"{name} cannot be used here")

    def _keyword(self, name: str, node: ast.Call, scope: Scope) -> Term:
        match name, node.args:
            case _, [ast.GeneratorExp() as g] if name in FOLDS:
                return self._fold(name, node, g.elt, g.generators, scope)
            case _ if name in _CALLED and len(node.args) in _CALLED[name].arities:
                return self._apply(name, node, node.args, scope)
            case _, [collection] if name in FOLDS and name != "Pr":
                source = self.term(collection, scope)
                if source.sort.member is not None:
                    (x,) = bind([fresh("x", source.free)], source)
                    return self.at(node, (), lambda: build.fold(name, x, [Binder((x,), source)]))
        over = "S in samples(D, m)" if name in ("E", "Pr") else "x in A"
        usage = f"{name}(... for {over})" if name in FOLDS else _CALLED[name].usage
        raise self.source.error(f"write {usage}", node)

    def _fold(
        self,
        kind: str,
        node: ast.expr,
        body: ast.expr,
        loops: list[ast.comprehension],
        scope: Scope,
    ) -> Term:
        binders = []
        for loop in loops:
            binder, scope = self._binder(loop, scope)
            binders.append(binder)
        term = self.term(body, scope)
        return self.at(node, (), lambda: build.fold(kind, term, binders))

    def _source(self, node: ast.expr, scope: Scope) -> Term:
        """What a `for` runs over. The name of a sort means all its values."""
        is_hidden = any(getattr(part, "id", "") in scope for part in ast.walk(node))
        if names_a_range(node) and not is_hidden:
            return every(read_range(node, self.source))
        return self.term(node, scope)

    def _binder(self, loop: ast.comprehension, scope: Scope) -> tuple[Binder, Scope]:
        targets = loop.target.elts if isinstance(loop.target, ast.Tuple) else [loop.target]
        written = [target.id for target in targets if isinstance(target, ast.Name)]
        if loop.is_async or len(written) < max(len(targets), 1):
            raise self.source.error("`for` takes a name, or names with commas", loop.target)
        # A named term is put in where it is used, so its variables must not be captured.
        taken = frozenset().union(*(t.free for name, t in scope.items() if name not in written))
        names = [fresh(x, taken.union(written)) if x in taken else x for x in written]
        source = self._source(loop.iter, scope)
        variables = self.at(loop.iter, (), lambda: bind(names, source))
        inner = {**scope, **dict(zip(written, variables, strict=True))}
        tests = [self.condition(test, inner) for test in loop.ifs]
        condition = operation("and", *tests) if len(tests) > 1 else next(iter(tests), TRUE)
        return Binder(variables, source, condition), inner


def is_interval(node: ast.expr) -> bool:
    """Whether the node is [a, b] or (a, b). After a real number and `in`, these are intervals."""
    return isinstance(node, ast.List | ast.Tuple) and len(node.elts) == 2


def _is_order(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and _name(node.func) in _ORDERS


def _between(below: str, x: Term, low: Term, high: Term) -> Term:
    return operation("and", operation(below, low, x), operation(below, x, high))


def _name(node: ast.expr) -> str:
    name = node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")
    return "set" if name == "frozenset" else name  # Python needs it for a set inside a set


def _pair(key: ast.expr, value: ast.expr) -> ast.expr:
    return ast.copy_location(ast.Tuple([key, value], ast.Load()), key)
