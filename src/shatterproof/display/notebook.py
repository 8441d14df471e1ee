"""Rich output in Jupyter. IPython is never imported here: it is used only if it is running."""

import sys
from functools import partial
from typing import Any

from shatterproof.checking.results import Result
from shatterproof.language.definitions import Definition
from shatterproof.language.statements import Statement
from shatterproof.values.numbers import Exact
from shatterproof.values.structures import Class, Dist, Function, Functions, Sample

# The macro of templates/parts.html that shows each type.
_MACROS: dict[type, str] = {
    **dict.fromkeys((Class, Functions, Function, Dist), "grid"),
    **dict.fromkeys((Exact, Sample), "formula"),
    Definition: "definition",
    Statement: "statement",
    Result: "result",
}


def register() -> None:
    """Tell the running IPython shell, if there is one, how to show our values as HTML."""
    shell = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()
    if shell:
        for kind, macro in _MACROS.items():
            shell.display_formatter.formatters["text/html"].for_type(kind, partial(_html, macro))


def _html(macro: str, x: Any) -> str:
    from shatterproof.display.fragments import templates

    return templates().get_template("cell.html").render(macro=macro, x=x).strip()
