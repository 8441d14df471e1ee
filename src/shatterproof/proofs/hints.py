"""What the names after `by` stand for."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

from shatterproof.language.definitions import Definition
from shatterproof.language.source import suggest
from shatterproof.language.statements import Clause
from shatterproof.language.terms import Term
from shatterproof.proofs.automation import Citation, Context
from shatterproof.proofs.bridges import HOEFFDING
from shatterproof.proofs.expressions import Abbreviation
from shatterproof.proofs.script import split
from shatterproof.proofs.trusted import kernel
from shatterproof.proofs.trusted.kernel import Theorem
from shatterproof.proofs.trusted.laws import CITED, LAWS
from shatterproof.proofs.trusted.normal import normal
from shatterproof.values.errors import InputError, ShatterproofError

if TYPE_CHECKING:
    from shatterproof.proofs.argument import Argument, Board

ALIASES = {"hoeffding": HOEFFDING, "binomial theorem": "binomial-theorem"}
# Reasons that a reader may like to see, and that the checker finds by itself.
_REMARKS = {
    "algebra", "arithmetic", "assumption", "given", "hypothesis", "hypotheses", "definition",
    "linearity", "monotonicity", "markov", "cases", "above", *(name.lower() for name in LAWS),
}  # fmt: skip


class Forbidden(ShatterproofError):
    """A line cites something that exists, but that it may not use."""


@dataclass(frozen=True)
class Sources:
    """The results that a proof may cite."""

    ids: Collection[str] = ()  # of the library
    proved: Callable[[str], Sequence[Theorem]] = lambda id: ()
    allowed: Collection[str] | None = None
    lemmas: Mapping[str, Theorem | None] = field(default_factory=dict)

    def allows(self, name: str) -> bool:
        return self.allowed is None or name in {ALIASES.get(a, a) for a in self.allowed}

    @property
    def axioms(self) -> frozenset[str]:
        return frozenset(filter(self.allows, CITED))


def hinted(context: Context, hints: Sequence[str], board: Board, argument: Argument) -> Context:
    """The context of a line with these hints."""
    sources, scope = argument.sources, board.scope
    for hint in hints:
        found = re.fullmatch(r"([^()]+?) ?(?:\((.*)\))?", hint)
        if not found:
            raise InputError("after `by` come names, as in `by bound, sauer(m=2*m)`")
        name, values = found[1].strip('"'), found[2]
        plain = re.sub(r"^(the |definition of )+|'s inequality$", "", name.lower())
        plain = ALIASES.get(plain, plain)

        def citing(
            clause: Clause, at: Callable[..., kernel.Fact], values: str = values
        ) -> Citation:
            chosen = _chosen(values, clause, lambda text: argument.reader.term(text, scope))
            defaults = {n: t for n, t in scope.items() if not isinstance(t, Abbreviation)}
            return Citation(clause, at, chosen, defaults)

        citations: list[Citation] = []
        if name in board.names and not values:
            context = replace(context, named=(*context.named, board.names[name]))
        elif name == "induction" and argument.measure is not None:
            citations = [
                citing(argument.clause, partial(kernel.smaller, argument.clause, argument.measure))
            ]
        elif name in sources.lemmas:
            if (lemma := sources.lemmas[name]) is None:
                raise Forbidden(f"{name} could not be stated in a form that proofs can use")
            citations = [citing(lemma.clause, partial(kernel.cite, lemma))]
        elif plain in _REMARKS.difference(CITED) and not sources.allows(name):
            pass  # `by markov` is a remark too, where the theorem of that name is ruled out
        elif plain in CITED or name in sources.ids:
            if not sources.allows(plain if plain in CITED else name):
                raise Forbidden(f"{name} may not be cited here")
            theorems = () if plain in CITED else sources.proved(name)
            if not theorems and plain not in CITED:
                raise Forbidden(
                    f"{name} cannot be cited: it has no proof that checks without this one"
                )
            context = replace(context, announced=context.announced | ({plain} & CITED.keys()))
            citations = [citing(t.clause, partial(kernel.cite, t, name=name)) for t in theorems]
        elif isinstance(definition := argument.reader.namespace.get(name.split()[-1]), Definition):
            context = replace(context, unfolds=context.unfolds | {definition.name})
        elif plain not in _REMARKS and name not in scope:
            known = [
                *board.names,
                *sources.lemmas,
                *sources.ids,
                *CITED,
                *argument.reader.namespace,
            ]
            raise InputError(
                f"there is no fact, theorem or definition {name[:40]}{suggest(name, known)}"
            )
        context = replace(context, citations=(*context.citations, *citations))
    return context


def _chosen(values: str | None, clause: Clause, read: Callable[[str], Term]) -> dict[str, Term]:
    """Read "H0, m=k + 1": values by position, in the order of declaration, or by name."""
    names, chosen = [v.name for v in clause.variables], {}
    for i, part in enumerate(split(values) if values else ()):
        if named := re.fullmatch(r"(\w+) ?=(?!=)(.*)", part):
            chosen[named[1]] = normal(read(named[2]))
        elif i < len(names):
            chosen[names[i]] = normal(read(part))
        else:
            raise InputError(f"too many values: the variables are {clause.declarations}")
    return chosen
