"""The functions that proofs and axioms may use, but claims may not."""

from collections.abc import Callable, Sequence
from typing import Any

from shatterproof.core.definitions import Definition, Parameter
from shatterproof.sorts import BOOL, COLLECTION, Sort, of
from shatterproof.values.errors import Undefined
from shatterproof.values.structures import Sample


def _primitive(
    name: str, rule: Callable[..., Any], run: Any = None, when: str = "True"
) -> Definition:
    """`rule` gives the result's sort. Without `run`, the normal form writes the function out."""
    count = rule.__code__.co_argcount
    parameters = tuple(Parameter(letter, COLLECTION, "") for letter in "ab"[:count])

    def result(sorts: Sequence[Sort]) -> Sort | None:
        return (len(sorts) == count and rule(*sorts)) or None

    def refuse(*_: Any) -> None:
        raise Undefined(f"{name} has a meaning only in a proof")

    return Definition(name, "", parameters, COLLECTION, None, run or refuse, result, defined=when)


def _append(S: Sample, x: Any) -> Sample:
    return Sample([*S, x], S.domain)


def _member_set(C: Sort) -> Sort | None:
    return C.member if C.kind == "Set" and C.parts[0].kind == "Set" else None


APPEND = _primitive("append", lambda S, x: S.kind == "Sample" and S, _append, "b in domain(a)")
UNION_OF = _primitive("union_of", _member_set, lambda C: frozenset().union(*C))
SUPPORT = _primitive(
    "support", lambda W: W.member and of("Set", W.member)
)  # the members that `for` visits
MEMBER = _primitive("member", lambda x, W: W.member and BOOL)  # whether `for` visits x
NONEMPTY = _primitive("nonempty", lambda W: W.member and BOOL)
SAME_DOMAIN = _primitive("same_domain", lambda A, B: A.is_set and A.kind == B.kind and BOOL)
PROOF_PRIMITIVES = {
    each.name: each for each in (APPEND, UNION_OF, SUPPORT, MEMBER, NONEMPTY, SAME_DOMAIN)
}
