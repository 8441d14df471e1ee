"""Decide whether a proof states its goal explicitly, in one line or as the two ends of a chain."""

from collections.abc import Callable, Iterable

from shatterproof.core.terms import App, Term, conjuncts
from shatterproof.operators.build import call
from shatterproof.proofs.search.patterns import is_scalar_comparison, key_of
from shatterproof.proofs.trusted.normal import ONE
from shatterproof.vocabulary.arithmetic import exp

_E = call(exp, [ONE])


def with_exp(term: Term) -> Term:
    """Write exp(x) for each e**x in a normal term, so that the two spellings compare equal."""
    parts = tuple(map(with_exp, term.children))
    if isinstance(term, App) and term.op == "**" and parts[0] == _E:
        return call(exp, [parts[1]])
    return term if parts == term.children else term.with_children(parts)


def stated(claim: Term, lines: Iterable[Term], equal: Callable[[Term, Term], bool]) -> bool:
    """Whether each part of a normal claim is a line, or the two ends of a chain of lines.

    `equal` tells whether two terms are the same up to rearrangement.
    """
    said = [part for line in lines for part in conjuncts(line)]
    # For the key of each term: its upper bounds, each with whether the bound is strict.
    above: dict[str, list[tuple[Term, bool]]] = {}
    terms: dict[str, Term] = {}
    for link in said:
        if isinstance(link, App) and is_scalar_comparison(link):
            a, b = link.args
            terms |= {key_of(a): a, key_of(b): b}
            above.setdefault(key_of(a), []).append((b, link.op == "<"))
            if link.op == "==":
                above.setdefault(key_of(b), []).append((a, False))

    def leads(low: Term, high: Term, strictly: bool, alike: Callable[[Term, Term], bool]) -> bool:
        waiting = [edge for key, t in terms.items() if alike(t, low) for edge in above.get(key, ())]
        seen = set()
        while waiting:
            term, strict = waiting.pop()
            if (key_of(term), strict) not in seen:
                seen.add((key_of(term), strict))
                if (strict or not strictly) and alike(term, high):
                    return True
                waiting += [(t, strict or s) for t, s in above.get(key_of(term), ())]
        return False

    def reached(part: Term) -> bool:
        if any(key_of(part) == key_of(line) for line in said):
            return True
        if not (isinstance(part, App) and is_scalar_comparison(part)):
            return False
        ends = [part.args, part.args[::-1]] if part.op == "==" else [part.args]
        return any(
            all(leads(low, high, part.op == "<", alike) for low, high in ends)
            for alike in (_identical, lambda a, b: _identical(a, b) or equal(a, b))
        )

    return all(map(reached, conjuncts(claim)))


def _identical(a: Term, b: Term) -> bool:
    return key_of(a) == key_of(b)
