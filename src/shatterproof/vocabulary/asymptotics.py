"""O(), Ω() and Θ(). They have no value: a search replaces each by a constant times its argument."""

import re
from collections.abc import Collection, Iterable

from shatterproof.core.definitions import Definition
from shatterproof.language.parser import NEEDS_A_CONSTANT
from shatterproof.language.python_names import Real
from shatterproof.language.quantities import primitive
from shatterproof.notation.formulas import applied, letter
from shatterproof.values.errors import InputError


@primitive(
    template=r"O\left( #1 \right)", notation=lambda x: applied(letter("O"), x), is_familiar=True
)
def O(x: Real) -> Real:  # noqa: E743
    """At most a constant times x."""
    raise InputError(NEEDS_A_CONSTANT)


@primitive(
    template=r"\Omega\left( #1 \right)",
    notation=lambda x: applied(letter("Ω"), x),
    is_familiar=True,
)
def Omega(x: Real) -> Real:
    """At least a positive constant times x."""
    raise InputError(NEEDS_A_CONSTANT)


@primitive(
    template=r"\Theta\left( #1 \right)",
    notation=lambda x: applied(letter("Θ"), x),
    is_familiar=True,
)
def Theta(x: Real) -> Real:
    """Between two positive constants times x."""
    raise InputError(NEEDS_A_CONSTANT)


ORDERS = {order.name: order for order in (O, Omega, Theta)}
_CALLS = {
    name: re.compile(rf"(?<![A-Za-z_])(?:{spellings})\}}?\s*(?:\\[a-zA-Z!,]+\s*)*\(")
    for name, spellings in {"O": "O|𝒪", "Omega": "Omega|Ω", "Theta": "Theta|Θ"}.items()
}


def orders_in(texts: Iterable[str], declared: Collection[str]) -> dict[str, Definition]:
    """The orders that the texts call. Anywhere else, these letters are free to be variables."""
    text = "\n".join(texts)
    return {x: ORDERS[x] for x, call in _CALLS.items() if x not in declared and call.search(text)}
