"""LaTeX commands in double-quoted TOML text, where a backslash begins an escape."""

import re
from pathlib import Path

from shatterproof.values.errors import InputError

_TEXT_OR_COMMENT = re.compile(
    r"""'{3}.*?'{3} | "{3}(?:\\.|[^\\])*?"{3} | '[^'\n]*' | "(?:\\.|[^"\\\n])*" | \#[^\n]*""",
    re.DOTALL | re.VERBOSE,
)
_ESCAPE = re.compile(r"\\(?:\\|[A-Za-z]+\d*)")
# A new line may be followed by any word, so after \n only the usual commands are recognised.
_COMMAND = re.compile(
    r"\\(n(u|e|eq|eg|ot|otin|abla|orm|mid)|(?![nuU])[A-Za-z]{2,}|u[g-z][a-z]+)\d*"
)


def refuse_latex(text: str, path: Path) -> None:
    """TOML reads \\theta as a tab and "heta", and cannot read \\alpha at all."""
    for quoted in _TEXT_OR_COMMENT.finditer(text):
        if not quoted[0].startswith('"'):
            continue
        for escape in _ESCAPE.finditer(text, *quoted.span()):
            if _COMMAND.fullmatch(escape[0]):
                line = text.count("\n", 0, escape.start()) + 1
                raise InputError(
                    f"{path}, line {line}: between double quotes, TOML does not keep the backslash "
                    f"of {escape[0]}; put the text between ''' and ''' instead"
                )
