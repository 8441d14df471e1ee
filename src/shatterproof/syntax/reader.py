"""Read typed mathematics in any notation, and return a Python syntax tree.

Python's parser reads the plain notation. That keeps the meaning of every stored claim and answer,
and loads no grammar. A text that is not plain, such as `m(m + 1)`, goes to the grammar.
"""

import ast
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

from shatterproof.sorts import CONSTRUCTORS, RANGES
from shatterproof.syntax import trees
from shatterproof.syntax.conventions import NO_CONVENTIONS, Ambiguous, Conventions
from shatterproof.syntax.names import Kind, KnownNames, usual_sort
from shatterproof.syntax.python import NotPython, normalise, read_python
from shatterproof.syntax.source import LanguageError, Source, check_length

Reading = tuple[ast.expr, Source]
_MEANS = ("E", "Pr", "Var")


def read(
    text: str,
    names: KnownNames,
    conventions: Conventions = NO_CONVENTIONS,
    *,
    is_condition: bool = False,
) -> Reading:
    """Raises Ambiguous if the text has two readings and no convention chooses one."""
    check_length(text)
    plain = None
    if not conventions.latex:
        with suppress(NotPython):
            plain = read_python(text)
    is_listed = plain and is_condition and isinstance(plain[0], ast.Tuple)  # as in `a, b > 0`
    if plain and _is_plain(plain[0], names) and not is_listed:
        return plain
    from shatterproof.syntax.mathematics import read_mathematics

    try:
        return read_mathematics(text, names, conventions), Source(text)
    except LanguageError as error:
        if plain is None or isinstance(error, Ambiguous):
            raise
    return plain  # the parser will say which name or sort is wrong


def plain_name(text: str) -> str:
    r"""The name that a text such as \epsilon or \mathcal{H} stands for."""
    if (plain := normalise(text)).isidentifier():
        return plain
    with suppress(LanguageError):
        return getattr(read(text, KnownNames(free=True))[0], "id", plain)
    return plain


def reads_differently(typed: str, plain: str) -> bool:
    """Whether the plain form differs from the typed text by more than spacing and brackets."""
    bare = str.maketrans("'", '"', " \t\n(),")
    return typed.translate(bare) != plain.translate(bare)


def for_texts(names: KnownNames, texts: Sequence[str], conventions: Conventions) -> KnownNames:
    """The names for reading several texts that share their free variables."""
    arguments: set[str] = set()
    parsed = []
    for text in texts:
        check_length(text)
        with suppress(NotPython):
            parsed += [] if conventions.latex else [read_python(text)[0]]
    for node in (node for tree in parsed for node in ast.walk(tree)):
        if isinstance(node, ast.Call) and _takes_named_parameters(node, names):
            arguments.update(arg.id for arg in node.args if isinstance(arg, ast.Name))
    names = _knowing(names, {name for name in arguments if not usual_sort(name) and name[1:]})
    if len(parsed) == len(texts) and all(_is_plain(tree, names) for tree in parsed):
        return names
    from shatterproof.syntax.survey import with_guessed_kinds

    # A name such as x1 keeps the spelling that it has in a plain text, where another has x_1.
    plain = (tree for tree in parsed if _is_plain(tree, names))
    numbered = (name for tree in plain for name in trees.names_in(tree) if name[-1].isdecimal())
    names = names.binding({name: None for name in numbered if not names.knows(name)})
    return with_guessed_kinds(names, texts, conventions.latex)


def _takes_named_parameters(node: ast.Call, names: KnownNames) -> bool:
    function = getattr(node.func, "id", "")
    return names.result_of(function) is not None and function not in names.variables


def _knowing(names: KnownNames, words: Collection[str]) -> KnownNames:
    """Treat a word that is a whole argument, as in growth(H, mn), as one variable."""
    known = names.kind_of
    return replace(names, kind_of=lambda n: known(n) or (Kind.OTHER if n in words else None))


def _is_plain(tree: ast.expr, names: KnownNames) -> bool:
    names = names.binding(dict.fromkeys(trees.bound_names(tree), Kind.OTHER))
    return not any(_needs_the_grammar(node, names) for node in ast.walk(tree))


def _needs_the_grammar(node: ast.AST, names: KnownNames) -> bool:
    """Whether the node means nothing as Python, but may have a meaning as mathematics."""
    match node:
        case ast.Name(id=name) if names.knows(name) or name in (*RANGES, *CONSTRUCTORS):
            return False
        case ast.Name(id=name):
            stem = name.rstrip("0123456789_")
            is_variable = len(name) == 1 or (usual_sort(stem) and "_" not in stem)
            return not (names.free and is_variable) or names.kind(name) is Kind.RANDOM
        case (
            ast.Call(func=ast.Name(id="P"), args=[x])
            | ast.Subscript(value=ast.Name(id="P"), slice=x)
        ):
            return trees.is_condition(x)
        case ast.Call(func=ast.Name(id=name), args=[x]) if name in _MEANS:
            is_loop = isinstance(x, ast.GeneratorExp) or name in names.variables
            return not (is_loop or (name != "Pr" and trees.kind_of(x, names) in trees.COLLECTIONS))
        case ast.Call(func=ast.Name(id="C"), args=args) if not names.knows("C"):
            return len(args) != 1 or trees.kind_of(args[0], names) is Kind.NUMBER
        case ast.Call(func=function):
            return trees.kind_of(function, names) is Kind.NUMBER
        case ast.Subscript(value=ast.Name(id=name)):
            is_mean = name in _MEANS and name not in names.variables
            return is_mean or names.certain_kind(name) is Kind.NUMBER
        case ast.Subscript(value=ast.Constant()) | ast.BinOp(op=ast.Pow(), right=ast.Set()):
            return True
        case ast.BinOp(op=ast.Pow(), left=base, right=exponent):
            is_power_set = trees.kind_of(exponent, names) is Kind.SET and not names.free
            return is_power_set or trees.kind_of(base, names) is Kind.DISTRIBUTION
    return False
