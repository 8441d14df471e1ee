"""A table of the assignment file, with errors that say where in the file they are."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import voluptuous

from shatterproof.grading.assignment_file import schema
from shatterproof.values.errors import InputError, ShatterproofError


class AuthorError(InputError):
    """The assignment is at fault, and never the student."""


@dataclass(frozen=True)
class Settings:
    """Call `checked` first. The methods that read a key rely on its type being right."""

    entries: Mapping[str, Any]
    place: str

    def __contains__(self, key: str) -> bool:
        return key in self.entries

    def error(self, key: str, problem: str) -> AuthorError:
        return AuthorError(f"{self.place}, {key}: {problem}")

    @contextmanager
    def naming_key(self, key: str) -> Iterator[None]:
        """Re-raise errors as the author's, naming this key."""
        try:
            yield
        except AuthorError:
            raise
        except ShatterproofError as error:
            raise self.error(key, str(error)) from None

    def checked(self, validator: schema.Validator) -> Settings:
        try:
            validator(self.entries)
        except voluptuous.Invalid as error:
            steps = (f" {x + 1}" if isinstance(x, int) else f", {x}" for x in error.path)
            raise AuthorError(f"{self.place}{''.join(steps)}: {error.msg}") from None
        return self

    def only(self, known: Collection[str]) -> Settings:
        """Refuse any other key."""
        return self.checked(schema.table(dict.fromkeys(known, object)))

    def _get(self, key: str, default: Any) -> Any:
        if (value := self.entries.get(key, default)) is None:
            raise self.error(key, "this is missing; add it")
        return value

    def text(self, key: str, default: str | None = None) -> str:
        return str(self._get(key, default))

    def texts(self, key: str, default: Collection[str] | None = ()) -> list[str]:
        found = self._get(key, default)
        return [str(found)] if isinstance(found, str | int) else list(map(str, found))

    def flag(self, key: str, default: bool) -> bool:
        return bool(self._get(key, default))

    def whole(self, key: str, default: int | None = None) -> int:
        return int(self._get(key, default))

    def amount(
        self, key: str, default: int | None = None, most: Fraction | int = 10**6
    ) -> Fraction:
        """Marks, a percentage or a factor."""
        if (amount := Fraction(self._get(key, default))) > most:
            raise self.error(key, f"give a number from 0 to {most}")
        return amount

    def table(self, key: str, default: dict[str, Any] | None = None) -> Settings:
        return Settings(self._get(key, default), f"{self.place}, {key}")

    def tables(self, key: str) -> list[Settings]:
        numbered = enumerate(self._get(key, []), 1)
        return [Settings(entries, f"{self.place}, {key} {i}") for i, entries in numbered]


def check_version(found: int, known: int, what: str) -> None:
    if found > known:
        raise InputError(
            f"{what} is in version {found} of its format, and this shatterproof reads up to "
            f"version {known}; upgrade shatterproof"
        )
