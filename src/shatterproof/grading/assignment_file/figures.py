"""The pictures that an assignment's texts show, as in ![a triangle](figures/triangle.png)."""

import re
from base64 import b64encode
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from shatterproof.grading.assignment_file.settings import Settings

KEY = "figures"
TYPES = {".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".svg": "image/svg+xml"}
_IMAGE = re.compile(r"!\[[^\]\n]*\]\(([^)\s]+)[^)\n]*\)")
_MAX_BYTES = 2 << 20  # of all figures together, since each handout and feedback page has them
_SHOWN = ("introduction", "text", "stem", "options")


def _names(entry: Any, is_shown: bool = False) -> Iterator[str]:
    if isinstance(entry, Mapping):
        for key, value in entry.items():
            yield from _names(value, key in _SHOWN)
    elif isinstance(entry, list):
        for item in entry:
            yield from _names(item, is_shown)
    elif is_shown and isinstance(entry, str):
        yield from _IMAGE.findall(entry)


def read(settings: Settings, folder: Path) -> dict[str, str]:
    """Each figure in base 64. One that is no file here is left out, and `check` warns of it."""
    found, left = {}, _MAX_BYTES
    for name in dict.fromkeys(_names(settings.entries)):
        path = PurePosixPath(name)
        is_inside = re.fullmatch(r"\w[\w./-]*", name, re.ASCII) and ".." not in path.parts
        if is_inside and path.suffix.lower() in TYPES and (folder / name).is_file():
            if (left := left - (folder / name).stat().st_size) < 0:
                limit = f"together they may have {_MAX_BYTES >> 20} MB"
                raise settings.error(KEY, f"{name} is too large: {limit}")
            found[name] = b64encode((folder / name).read_bytes()).decode()
    return found


def named_in(text: str) -> set[str]:
    return set(_IMAGE.findall(text))


def media_type(name: str) -> str:
    return TYPES[PurePosixPath(name).suffix.lower()]


def as_address(name: str, figures: Mapping[str, str]) -> str:
    return f"data:{media_type(name)};base64,{figures[name]}"
