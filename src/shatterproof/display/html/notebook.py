"""Rich output in Jupyter, for whatever is `Displayed`."""

from typing import Any

from shatterproof.checking.results import Result
from shatterproof.core.definitions import Definition
from shatterproof.display.html.fragments import templates
from shatterproof.language.statements import Statement
from shatterproof.values.structures import Class, Dist, Function, Functions

# The macro of templates/parts.html that shows each type. Any other is shown as a formula.
_MACROS: dict[type, str] = {
    **dict.fromkeys((Class, Functions, Function, Dist), "grid"),
    Definition: "definition",
    Statement: "statement",
    Result: "result",
}


def html(x: Any) -> str:
    macro = next((name for kind, name in _MACROS.items() if isinstance(x, kind)), "formula")
    return templates().get_template("cell.html").render(macro=macro, x=x).strip()
