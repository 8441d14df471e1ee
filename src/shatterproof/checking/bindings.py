"""The names that a user binds with `let`: to a value, to a term or to a function."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from shatterproof.checking.user_claims import agreed_value, has_variables
from shatterproof.core.definitions import Definition
from shatterproof.language.claims import AbbreviationText
from shatterproof.syntax.reader import plain_name
from shatterproof.values.errors import InputError
from shatterproof.values.work import citations
from shatterproof.vocabulary import NAMESPACE

_FUNCTION = re.compile(r"([^()]+)\(([^()]+)\)")


@dataclass(frozen=True)
class Bindings:
    meanings: Mapping[str, Any]  # each is a value, a term's text or a definition
    texts: Mapping[str, str]  # how the user wrote each value
    assumes: frozenset[str]  # the results from the literature that were used to compute the values


def own_definitions(module: ModuleType) -> dict[str, Definition]:
    """The definitions in a user's module, apart from those that it imports from the vocabulary."""
    return {
        name: x
        for name, x in vars(module).items()
        if isinstance(x, Definition) and x is not NAMESPACE.get(name)
    }


def bind(
    lets: Iterable[str],
    definitions: Mapping[str, Definition],
    read_file: Callable[[str, str], Any] | None = None,
) -> Bindings:
    """Read lines such as "H = intervals(5)", "d = vc(H)" and "f(k) = 2**k", in order.

    A line may use the definitions and the values before it. If it uses any other name, it stands
    for a term and is not evaluated. A line "H = @path" gets its value from `read_file("H", path)`.
    Without `read_file`, no file is ever opened.
    """
    meanings: dict[str, Any] = dict(definitions)
    texts: dict[str, str] = {}
    with citations() as cited:
        for line in lets:
            name, parameters, text = _parts(line)
            if name in texts or isinstance(meanings.get(name), AbbreviationText):
                raise InputError(f"let gives {name} twice; remove one of them, or rename it")
            known = {n: x for n, x in meanings.items() if not isinstance(x, AbbreviationText)}
            if parameters:
                meanings[name] = AbbreviationText(text, parameters)
            elif read_file and text.startswith("@"):
                meanings[name], texts[name] = read_file(name, text[1:]), text
            elif has_variables(text, known):
                meanings[name] = AbbreviationText(text)
            else:
                meanings[name], texts[name] = agreed_value(text, known).value, text
    return Bindings(meanings, texts, frozenset(cited))


def _parts(line: str) -> tuple[str, tuple[str, ...], str]:
    """Split "f(k) = 2**k" into its name, its parameters and its right side."""
    head, equals, text = map(str.strip, line.partition("="))
    function = _FUNCTION.fullmatch(head)
    name = plain_name(function[1] if function else head)
    parameters = tuple(map(plain_name, function[2].split(","))) if function else ()
    if not (equals and all(map(str.isidentifier, (name, *parameters)))):
        raise InputError("let takes a name and a value, as in H=intervals(5) or f(k)=2**k")
    return name, parameters, text
