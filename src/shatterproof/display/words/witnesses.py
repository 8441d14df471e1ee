"""The values in a counterexample, in a few words."""

from shatterproof.engines.evidence import Side, Witness
from shatterproof.values.spelling import spell_briefly
from shatterproof.values.structures import Class
from shatterproof.values.wording import shorten


def valued(side: Side) -> str:
    """A term with its value, as in "vc(H) = 2". A literal is shown once."""
    shown = spell_briefly(side.value)
    if isinstance(side.value, Class) and len(shown) > 60:
        return f"{side.text} has {len(side.value):,} hypotheses"
    shown = shorten(shown, 200)
    if shown.replace(" ", "") == side.text.replace(" ", ""):
        return shown
    return f"{side.text} ≈ {shown[1:]}" if shown[0] == "≈" else f"{side.text} = {shown}"


def comparison(witness: Witness) -> str:
    """The two sides' values around the claimed relation."""
    return f" {witness.relation} ".join(spell_briefly(side.value) for side in witness.sides)


def without_values(reason: str, witness: Witness | None) -> str:
    """Leave the witness's values out of a reason, for a display that shows them below it."""
    return reason.replace(f" at {witness}", " at these values") if witness else reason
