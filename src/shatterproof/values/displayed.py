"""What Jupyter shows as mathematics."""

from importlib import import_module


class Displayed:
    """Jupyter asks for `_repr_html_`. The display layer lies above this one, and is loaded then."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        return str(import_module("shatterproof.display.html.notebook").html(self))
