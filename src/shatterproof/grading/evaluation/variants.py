"""Each student's own values, drawn from the assignment's secret and the student's id.

Sheets are handed out long before they are marked, so what is drawn here must never change.
"""

import hmac
import json
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from shatterproof.checking.user_claims import family
from shatterproof.core.terms import Const, constant
from shatterproof.grading.assignment_file.settings import Settings
from shatterproof.grading.evaluation.expressions import Context, written
from shatterproof.grading.evaluation.ranges import members, spelled_out
from shatterproof.syntax.conventions import Conventions
from shatterproof.values.errors import InputError
from shatterproof.values.spelling import spell

EVERYONE = "everyone"  # whose variant a handout has when it is made for no one in particular

_PLACEHOLDER = re.compile(r"\{\{ *([^\W\d]\w*) *\}\}")
_PROSE_KEYS = ("title", "text", "explanation", "reason", "says", "stem", "options")
_FAMILY_KEYS = ("point", "parameters", "member")


def folded(student: str) -> str:
    """An id as it is compared: without regard to case, spacing or how accents are stored."""
    return " ".join(unicodedata.normalize("NFKC", student).casefold().split())


def signed(secret: str, *words: Any) -> str:
    return hmac.new(secret.encode(), json.dumps(words).encode(), "sha256").hexdigest()


@dataclass(frozen=True)
class Variant:
    """A question's `let` table, with every choice made."""

    settled: Mapping[str, Any]  # a `let` table with the drawn values written out
    drawn: tuple[str, ...]  # the values that were drawn at random
    context: Context
    salt: int  # the same for every student, and known to none

    def filled(self, entry: Any, place: str, key: str = "") -> Any:
        """A setting with each {{name}} replaced by its value."""
        if isinstance(entry, Mapping):
            return {k: self.filled(value, place, k) for k, value in entry.items()}
        if isinstance(entry, list):
            return [self.filled(value, place, key) for value in entry]
        if not isinstance(entry, str):
            return entry

        def value(found: re.Match[str]) -> str:
            constant = self.context.constants.get(name := found[1])
            if not isinstance(constant, Const):
                raise Settings({}, place).error(key, f"{found[0]} is not named under `let`")
            if re.fullmatch(r"[\d.]+", literal := str(self.settled[name])):
                return literal
            if key in _PROSE_KEYS:
                return written(constant.value)
            text = spell(constant.value)
            return f"({text})" if constant.sort.is_number and not text.isdecimal() else text

        return _PLACEHOLDER.sub(value, entry)


def draw(
    let: Settings, steps: int, conventions: Conventions, secret: str, question: str, student: str
) -> Variant:
    seed = signed(secret, "variant", student, question)
    settled: dict[str, Any] = {}
    constants: dict[str, Const] = {}
    context, drawn = Context(constants, steps, conventions), []
    for name, entry in let.entries.items():
        with let.naming_key(name):
            if not name.isidentifier():
                raise InputError("this is not a name")
            if isinstance(entry, dict) and "member" in entry:
                table = let.table(name).only(_FAMILY_KEYS)
                point, parameters, member = map(table.text, _FAMILY_KEYS)
                settled[name], value = entry, family(point, parameters, member, {})
            else:
                if isinstance(entry, dict):
                    settled[name] = _choice(let.table(name), context, signed(seed, name))
                    drawn.append(f"{name} = {settled[name]}")
                else:
                    settled[name] = let.text(name)
                value = context.value(context.term(settled[name]))
            constants[name] = constant(value, name)
    return Variant(settled, tuple(drawn), context, int(signed(secret, "salt", question), 16))


def _choice(table: Settings, context: Context, seed: str) -> str:
    """Return the expression that is drawn: one option, or a set of `count` options."""
    several = "some_of" in table
    key = "some_of" if several else "one_of"
    for other in table.entries.keys() - {key, "count" if several else key}:
        raise table.error(other, f"this key does not go with {key}; remove it")
    if isinstance(table.entries.get(key), list):
        options = table.texts(key)
    else:
        source = context.term(spelled_out(table.text(key)))
        if source.sort.member is None:
            raise table.error(key, 'give a list, or a collection such as "3..9"')
        options = [spell(x) for x in members(context, source)]
    if not options:
        raise table.error(key, "there is nothing to choose from")
    if (count := table.whole("count") if several else 1) > len(options):
        raise table.error("count", f"give a whole number from 1 to {len(options):,}")
    picked = sorted(sorted(options, key=lambda option: signed(seed, option))[:count])
    return "{" + ", ".join(picked) + "}" if several else picked[0]
