"""Split a proof into lines. It may be a script, a document, or a header and then a document."""

import re
from dataclasses import dataclass

from shatterproof.documents.macros import expand_text
from shatterproof.language.parser import Namespace
from shatterproof.proofs.reading import written
from shatterproof.proofs.reading.script import (
    MAX_CHARACTERS,
    ScriptLine,
    read_script,
    without_remarks,
)
from shatterproof.syntax.conventions import Conventions

# A display, or a formula after a word. A script may only have dollar signs around whole formulas.
_DOCUMENT = re.compile(r"\\begin\{(?!cases)|\\\[|\$\$|\\\(|[a-z]{2},? \$[^$\n]*+\$(?! ?:)")
_LATEX_ONLY = re.compile(
    r"\\(?:documentclass|begin\{(?:document|proof|lemma|theorem))|^ *%|\\\\ *%", re.MULTILINE
)
_HEADER = re.compile(
    r"(?:\s*+(?:for:? [^$\n:]*+:[^$\n]++|(?:given|show|theorem):? [^$\n]*+|#.*+)\n)*+"
)
_CONVENTION = re.compile(r"^ *# *conventions? (.*=.*)", re.MULTILINE)
_FENCE = re.compile(r"^ *(?:```|~~~).*", re.MULTILINE)


@dataclass(frozen=True)
class Layout:
    lines: list[ScriptLine]
    remarks: int  # the number of sentences that were left out of the lines
    conventions: Conventions
    is_document: bool


def layout(text: str, namespace: Namespace, conventions: Conventions, *, has_goal: bool) -> Layout:
    code = re.sub(r"(?<!\\)#.*", "", text[: MAX_CHARACTERS + 1])
    is_document = len(text) <= MAX_CHARACTERS and _DOCUMENT.search(code) is not None
    if is_document:
        header = found[0] if (found := _HEADER.match(text)) else ""
        rest = "\n" * header.count("\n") + text.removeprefix(header)
        document = expand_text(rest, "proof.tex" if _LATEX_ONLY.search(rest) else "proof.md")
        conventions = written.conventions_of(document, conventions)
        lines = read_script(header)
        lines += written.lines_of(document, namespace, has_goal=has_goal or bool(lines))
    else:
        lines = read_script(_FENCE.sub("", text))
    for directive in _CONVENTION.findall(text):
        conventions = conventions.updated(directive)
    remarks = sum(part.kind == "remark" for line in lines for part in line.parts)
    return Layout(without_remarks(lines), remarks, conventions, is_document)
