"""Learning theory, executable. The public names are listed in `shatterproof.public`."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from shatterproof.public import *  # noqa: F403
else:

    def __getattr__(name: str) -> Any:
        """Load the public names on first use, so that the command line starts quickly."""
        if name == "__all__" or not (name.startswith("_") or find_spec(f"{__name__}.{name}")):
            public = import_module(f"{__name__}.public")
            if name in (*public.__all__, "__all__"):
                return getattr(public, name)
        elif not name.startswith("_"):
            return import_module(f"{__name__}.{name}")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return list(__getattr__("__all__"))
