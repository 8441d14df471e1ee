"""The shell command that evaluates a claim at its counterexample."""

import re
import shlex
import sys
from collections.abc import Mapping, Sequence

from shatterproof.core.terms import SHARED_DOMAIN, fresh
from shatterproof.engines.evidence import Witness
from shatterproof.language.given_values import shared_domain
from shatterproof.language.statements import Clause
from shatterproof.shapes.names import by_name


def replay_command(
    clause: Clause, witness: Witness, fixed: Mapping[str, str], others: Sequence[str]
) -> str:
    """A shell command that prints False.

    `fixed` gives the text of each --let of the original command, and `others` its other options.
    """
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
