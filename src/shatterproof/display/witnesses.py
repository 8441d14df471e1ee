"""A counterexample as text that explains it, and the command that replays it."""

import re
import shlex
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from shatterproof.core.terms import SHARED_DOMAIN, fresh
from shatterproof.engines.evidence import Side, Witness
from shatterproof.fast.shattering import largest_shattered
from shatterproof.language.given_values import shared_domain
from shatterproof.language.statements import Clause
from shatterproof.shapes.names import by_name
from shatterproof.values.domain import Subset
from shatterproof.values.errors import OutOfReach
from shatterproof.values.spelling import spell, spell_briefly
from shatterproof.values.structures import Class
from shatterproof.values.work import metered

MOST_ROWS, MOST_COLUMNS = 32, 24
_MARKING_STEPS = 1_000_000


def marked(H: Class) -> Subset | None:
    """A largest shattered set, if one is found at once."""
    with suppress(OutOfReach), metered(_MARKING_STEPS):
        return largest_shattered(H)
    return None


def grid(H: Class, shattered: Subset | None = None) -> list[str]:
    """A row for each hypothesis, under the points; a largest shattered set is marked."""
    if len(H) > MOST_ROWS or len(H.domain) > MOST_COLUMNS or not H.domain:
        return []
    shattered = marked(H) if shattered is None else shattered
    names = [spell(x).strip('"') for x in H.domain.points]
    width = max(map(len, names))

    def line(cells: Iterator[str]) -> str:
        return " ".join(cell.center(width) for cell in cells).rstrip()

    lines = [line(iter(names)), *(line("1" if v else "." for v in row) for row in H.rows)]
    if shattered:
        marks = line("^" if x in shattered else "" for x in H.domain.points)
        lines.append(f"{marks.ljust(len(lines[0]))}  shattered")
    return lines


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


def both_sides(witness: Witness) -> list[str]:
    if not witness.sides:
        return []
    left, right = witness.sides
    numeric = not any(hasattr(side.value, "__len__") for side in witness.sides)
    conclusion = [f"and {comparison(witness)} is false"] * numeric
    return [f"left:  {valued(left)}", f"right: {valued(right)}", *conclusion]


def explained(witness: Witness) -> list[str]:
    lines = []
    for name, x in witness.values.items():
        lines.append(f"{name} = {by_name(x)}")
        if isinstance(x, Class) and len(x.domain) > 1:
            lines += [f"    {line}" for line in grid(x)]
    lines += both_sides(witness)
    for i, quantity in enumerate(witness.quantities):
        lines.append(f"{'' if i else 'where':6} {valued(quantity)}")
    if witness.certified:
        lines.append("The exact values are very long, so certified bounds decided the comparison.")
    return lines


def replay_command(
    clause: Clause, witness: Witness, fixed: Mapping[str, str], others: Sequence[str]
) -> str:
    """A shell command that prints False. `fixed` repeats --let, and `others` more options."""
    lets = {**fixed, **{name: by_name(x, exact=True) for name, x in witness.values.items()}}
    needs_domain = any(SHARED_DOMAIN in term.free for term in clause.terms)
    if (
        needs_domain
        and witness.domain
        and not (clause.fixed_domain or shared_domain(witness.values))
    ):
        lets[fresh("X", frozenset(lets))] = (
            f"uniform({len(witness.domain)})"  # sets carry no domain
        )
    options = [word for name, text in lets.items() for word in ("--let", f"{name}={text}")]
    return command_line(["shatterproof", "eval", clause.text(), *options, *others])


def command_line(words: Sequence[str]) -> str:
    """The words, quoted for this system's shell."""
    if sys.platform == "win32":
        return " ".join(map(_quoted_for_windows, words))
    return shlex.join(words)


def _quoted_for_windows(word: str) -> str:
    """Both cmd and PowerShell take double quotes, but they escape an inner one differently.

    Our language reads 'a' as it reads "a", so inner double quotes can almost always be avoided.
    """
    if re.fullmatch(r"[\w-]+", word):
        return word
    inner = word.replace('"', '""' if "'" in word else "'")
    return f'"{inner}"'
