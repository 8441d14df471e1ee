"""answers.ipynb: the sheet as a Jupyter notebook. Reading one runs none of its cells."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import nbformat

from shatterproof.grading import sheets
from shatterproof.grading.answers import MAX_PROGRAM, Answer
from shatterproof.grading.assignment import Paper
from shatterproof.grading.assignment_file import figures
from shatterproof.grading.kinds.program import Programming
from shatterproof.values.errors import InputError

FILE = "answers.ipynb"

_HOW = "Double-click a block to type in it. Programs go in the code cells. Hand in this notebook."
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_MOST_LINES = 3000
_ATTACHED = "](attachment:"
_MAGIC = re.compile(r"^[%!].*", re.MULTILINE)


def write(paper: Paper, answers: Mapping[str, Answer]) -> str:
    v4: Any = nbformat.v4
    cells = [v4.new_markdown_cell("\n\n".join([*sheets.top(paper), _HOW]))]
    for number, question in enumerate(paper.questions, 1):
        answer = answers[question.id]
        for paragraph in filter(None, sheets.section(question, answer, number)):
            if isinstance(question, Programming) and paragraph.startswith("```answer "):
                cells.append(v4.new_code_cell(answer.program.rstrip()))
            else:
                cells.append(v4.new_markdown_cell(paragraph))
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"  # it would be random, and two handouts would then differ
        for name in figures.named_in(cell.source) & paper.figures.keys():
            cell.source = cell.source.replace(f"]({name}", _ATTACHED + name)
            picture = {figures.media_type(name): paper.figures[name]}
            cell.setdefault("attachments", {})[name] = picture
    return f"{v4.writes(v4.new_notebook(cells=cells, metadata={'kernelspec': _KERNEL}))}\n"


def read(text: str, paper: Paper) -> tuple[str, dict[str, str], bool]:
    """The text of the sheet, the programs by file name, and whether it has pictures of its own."""
    library: Any = nbformat
    try:
        cells = library.convert(library.reader.reads(text), 4).cells
        sources = [(cell.cell_type == "code", str(cell.source)) for cell in cells]
        attached = {name for cell in cells for name in cell.get("attachments") or ()}
        shown = (out.get("data", ()) for cell in cells for out in cell.get("outputs") or ())
        has_plots = any(kind.startswith("image/") for data in shown for kind in data)
    except Exception:  # a damaged notebook fails in whichever way its damage leads to
        raise InputError("is not a readable notebook") from None
    code = [source for is_code, source in sources if is_code and "```" not in source]
    if sum(map(len, code)) > MAX_PROGRAM or sum(cell.count("\n") for cell in code) > _MOST_LINES:
        raise InputError(
            f"has more than {_MOST_LINES:,} lines or {MAX_PROGRAM:,} characters of code"
        )
    questions = [question for question in paper.questions if isinstance(question, Programming)]
    programs = {q.file: program for q in questions if (program := _program(q, code))}
    # Other code stays on the sheet, where it counts as writing beside a block.
    kept = [s for is_code, s in sources if not (is_code and any(q.defines(s) for q in questions))]
    kept += [sheets.block("answer", question.id, "") for question in questions]
    sheet = "\n\n".join(kept).replace(_ATTACHED, "](").replace(_HOW, "")
    return sheet, programs, has_plots or not attached <= paper.figures.keys()


def _program(question: Programming, cells: Sequence[str]) -> str:
    """The function's last definition, after the imports and definitions that it needs.

    The rest of a notebook may draw plots or import what the grader does not have.
    """
    defining = [cell for cell in cells if question.defines(cell)]
    written = [cell for cell in defining if question.source(Answer(program=cell))]
    if not written:
        return ""
    if not list(_statements(written[-1])):  # the student is then told of the syntax error
        return written[-1]
    statements = [
        s for cell in cells if cell in written or cell not in defining for s in _statements(cell)
    ]
    last = {name: i for i, (_, node) in enumerate(statements) for name in _defined(node)}
    affected = [_affected(node) for _, node in statements]
    needed, chosen = {question.function, "*"}, set[int]()
    while more := {
        i
        for i, (_, node) in enumerate(statements)
        if i not in chosen
        and needed & affected[i]
        and all(last[name] == i for name in _defined(node))
    }:
        chosen |= more
        nodes = (node for i in more for node in ast.walk(statements[i][1]))
        needed |= {node.id for node in nodes if isinstance(node, ast.Name)}
    return "\n".join(statements[i][0] for i in sorted(chosen)) + "\n"


def _statements(cell: str) -> Iterator[tuple[str, ast.stmt]]:
    code = _MAGIC.sub("", cell)
    lines = code.split("\n")
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        for node in ast.parse(code).body:
            first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
            yield "\n".join(lines[first - 1 : node.end_lineno]), node


def _defined(node: ast.stmt) -> set[str]:
    return {node.name} if isinstance(node, ast.FunctionDef | ast.ClassDef) else set()


def _affected(node: ast.stmt) -> set[str]:
    """The global names that a statement gives a value to, or changes as `table.append(1)` does."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        return {(alias.asname or alias.name).partition(".")[0] for alias in node.names}
    if names := _defined(node):
        return names
    for inner in ast.walk(node):
        match inner:
            case (
                ast.Name(id=name, ctx=ast.Store())
                | ast.Subscript(value=ast.Name(id=name), ctx=ast.Store())
                | ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name(id=name))))
            ):
                names.add(name)
    return names
