"""The values in a counterexample, in a few words."""

from shatterproof.engines.evidence import Side, Witness
from shatterproof.values.spelling import spell_briefly
from shatterproof.values.structures import Class


def valued(side: Side) -> str:
    """ "vc(H) = 2", or just the value where the text is the value."""
    shown = spell_briefly(side.value)
    if isinstance(side.value, Class) and len(shown) > 60:
        return f"{side.text} has {len(side.value):,} hypotheses"
    if len(shown) > 200:
        shown = f"{shown[:197]}..."
    if shown.replace(" ", "") == side.text.replace(" ", ""):
        return shown
    return f"{side.text} ≈ {shown[1:]}" if shown[0] == "≈" else f"{side.text} = {shown}"


def comparison(witness: Witness) -> str:
    """The two sides' values around the claimed relation."""
    return f" {witness.relation} ".join(spell_briefly(side.value) for side in witness.sides)
