"""Which instances of a law or a theorem a term calls for. A wrong guess only wastes time."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from shatterproof.language.sorts import BOOL
from shatterproof.language.terms import TRUE, Call, Const, Fold, Op, Term, Var, walk
from shatterproof.proofs.trusted.laws import FUNCTIONS, fits
from shatterproof.proofs.trusted.normal import ONE, ZERO, is_call
from shatterproof.proofs.trusted.schemas import Abstraction
from shatterproof.proofs.trusted.translation import translate

Letters = dict[str, Term]
_OPERATORS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**", ast.BitOr: "|",
    ast.BitAnd: "&", ast.LtE: "<=", ast.Eq: "==", ast.Lt: "<", ast.USub: "neg", ast.Not: "not",
}  # fmt: skip


def text(term: Term) -> str:
    """A key that is the same for normal terms that differ only in their bound variables."""
    return translate(term).text


def event(term: Term) -> Term | None:
    """The condition of which the term is the indicator."""
    is_indicator = isinstance(term, Op) and term.op == "if" and term.args[1:] == (ONE, ZERO)
    return term.children[0] if is_indicator else None


@cache
def parts(about: str) -> tuple[ast.expr, ...]:
    """The one or two patterns of a law."""
    if not about:
        return ()
    tree = ast.parse(about, mode="eval").body
    return tuple(tree.elts) if isinstance(tree, ast.Tuple) else (tree,)


def head(term: Term) -> str:
    """The name of the outermost operation."""
    if isinstance(term, Call):
        return term.definition.name
    return term.op if isinstance(term, Op) else term.kind if isinstance(term, Fold) else "atom"


def head_of(pattern: ast.expr) -> str:
    """The head of every term that the pattern matches, or "" if they differ."""
    match pattern:
        case ast.BinOp(op=op) | ast.Compare(ops=[op]):
            return _OPERATORS[type(op)]
        case ast.Call(func=ast.Name(id=name)) if len(name) > 1 or name == "E":
            return name.replace("Pr", "E")
        case ast.Set() | ast.SetComp():
            return "set"
    return ""


def match(pattern: ast.expr, term: Term) -> Letters | None:
    """The letters that make the pattern the term."""
    if isinstance(pattern, ast.Name):
        return {pattern.id: term} if fits(pattern.id, term) else None
    letters: Letters = {}
    return letters if _match(pattern, term, letters, {}) else None


def _match(pattern: ast.expr, term: Term, letters: Letters, bound: dict[str, Var]) -> bool:
    def each(patterns: Sequence[ast.expr], ops: tuple[str, ...]) -> bool:
        if (isinstance(term, Op) and term.op not in ops) or not isinstance(term, Op | Call):
            return False
        if len(patterns) != len(term.args) or (isinstance(term, Call) and ops):
            return False
        return all(_match(p, t, letters, bound) for p, t in zip(patterns, term.args, strict=True))

    def assign(letter: str, found: Term) -> bool:
        if not fits(letter, found) or any(x.name in found.free for x in bound.values()):
            return False
        return letters.setdefault(letter, found) == found

    match pattern:
        case ast.Name(id=name):
            return term == bound[name] if name in bound else assign(name, term)
        case ast.BinOp():
            return each([pattern.left, pattern.right], (_OPERATORS[type(pattern.op)],))
        case ast.Compare():
            return each([pattern.left, *pattern.comparators], (_OPERATORS[type(pattern.ops[0])],))
        case ast.UnaryOp():
            return each([pattern.operand], (_OPERATORS[type(pattern.op)],))
        case ast.Set():
            return each(pattern.elts, ("set",))
        case ast.Subscript():
            return each([pattern.value, pattern.slice], ("index",))
        case ast.Tuple():
            return each(pattern.elts, ("tuple",))
        case ast.SetComp():
            return _match_fold("set", pattern.elt, pattern.generators[0], term, letters, bound)
        case ast.DictComp():
            entry = ast.Tuple([pattern.key, pattern.value])
            return _match_fold("table", entry, pattern.generators[0], term, letters, bound)
        case ast.Call(func=ast.Name(id=kind), args=[ast.GeneratorExp() as g]):
            return _match_fold(kind, g.elt, g.generators[0], term, letters, bound)
        case ast.Call(func=ast.Name(id=name)) if len(name) > 1:
            return is_call(term, name) and each(pattern.args, ())
        case ast.Call(func=ast.Name(id=name)) if name in FUNCTIONS:
            variables = (bound[x.id] for x in pattern.args if isinstance(x, ast.Name))
            return assign(name, Abstraction.of(term, *variables))
        case ast.Call():
            return each([pattern.func, *pattern.args], ("apply", "mass"))
    return False


def _match_fold(
    kind: str,
    body: ast.expr,
    loop: ast.comprehension,
    term: Term,
    letters: Letters,
    bound: dict[str, Var],
) -> bool:
    if not (isinstance(term, Fold) and term.kind == kind.replace("Pr", "E")):
        return False
    (b,) = term.binders
    assert isinstance(loop.target, ast.Name)
    inner = {**bound, loop.target.id: b.variables[0]}
    found = event(term.body) if kind == "Pr" else term.body
    return (
        found is not None
        and _match(loop.iter, b.source, letters, bound)
        and _match(body, found, letters, inner)
        and (_match(loop.ifs[0], b.condition, letters, inner) if loop.ifs else b.condition == TRUE)
    )


def open_subterms(term: Term, bound: frozenset[str] = frozenset()) -> Iterator[Term]:
    """The subterms that mention no variable bound inside the term."""
    if term.free.isdisjoint(bound):
        yield term
    names = term.binders[0].names if isinstance(term, Fold) else ()
    for child in term.children:
        yield from open_subterms(child, bound.union(names))


def instantiations(
    conclusion: Term, variables: Sequence[str], chosen: Mapping[str, Term], goal: Term
) -> list[Letters]:
    """Values for a theorem's variables that make parts of it parts of the goal; fullest first."""
    unknown = frozenset(variables)
    shapes = [t for t in walk(conclusion) if t.children and t.free and t.free <= unknown]
    targets = [t for t in open_subterms(goal) if t.children]
    found: list[Letters] = [dict(chosen)]
    for shape in (s for s in shapes[:40] if s.sort != BOOL or s is conclusion or _is_atom(s)):
        for known in [known for known in found if not shape.free <= known.keys()]:
            for target in targets:
                attempt = dict(known)
                if _alike(shape, target, attempt, {}) and attempt not in found and len(found) < 40:
                    found.append(attempt)
    return sorted(found, key=len, reverse=True)


def _is_atom(condition: Term) -> bool:
    return not isinstance(condition, Op)


def _alike(shape: Term, term: Term, values: Letters, bound: dict[str, str]) -> bool:
    if isinstance(shape, Var) and shape.name in bound:
        return isinstance(term, Var) and term.name == bound[shape.name]
    if isinstance(shape, Var):
        free = term.free.isdisjoint(bound.values())
        return free and text(values.setdefault(shape.name, term)) == text(term)
    match shape, term:
        case Const(), Const():
            return bool(shape.value == term.value)
        case Fold(), Fold() if shape.kind == term.kind:
            bound = {**bound, shape.binders[0].names[0]: term.binders[0].names[0]}
        case Op(), Op() if shape.op == term.op and len(shape.args) == len(term.args):
            pass
        case Call(), Call() if shape.definition is term.definition:
            pass
        case _:
            return False
    pairs = zip(shape.children, term.children, strict=False)
    return all(_alike(a, b, values, bound) for a, b in pairs)
