"""The author's texts, which are Markdown with LaTeX, as a tree and as HTML."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from markupsafe import Markup
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from shatterproof.grading.assignment_file import figures
from shatterproof.grading.formats import mathml
from shatterproof.notation.markup import tag

INLINE_FORMULA = "math_inline"
DISPLAYED_FORMULAS = ("math_inline_double", "math_block", "math_block_label", "amsmath")

_IN_BRACKETS = re.compile(r"\\\((.+?)\\\)|\\\[(.+?)\\\]", re.DOTALL)
_TIMES_OR_POWER = re.compile(r"(?<=[\w)}\]])\*{1,2}(?=[\w({\[]|-\w)")


def _formula_in_brackets(state: StateInline, silent: bool) -> bool:
    if not (found := _IN_BRACKETS.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token = state.push(INLINE_FORMULA if found[1] else DISPLAYED_FORMULAS[0], "math", 0)
        token.content = found[1] or found[2]
    state.pos = found.end()
    return True


def _times_or_power(state: StateInline, silent: bool) -> bool:
    """Markdown would take the stars in `a*x + b*y` for emphasis."""
    if not (found := _TIMES_OR_POWER.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.pending += found[0]
    state.pos = found.end()
    return True


def _formula_as_html(renderer: Any, tokens: Sequence[Token], i: int, *_: Any) -> str:
    token = tokens[i]
    return str(mathml.formula(token.content.strip(), is_display=token.type != INLINE_FORMULA))


def _image_as_html(
    renderer: Any, tokens: Sequence[Token], i: int, options: Any, pictures: Mapping[str, str]
) -> str:
    """A page asks nothing of any host, so a picture that is not embedded is only named."""
    name, description = str(tokens[i].attrs["src"]), tokens[i].content
    if name not in pictures:
        return str(tag("em", f"[figure: {description or name}]"))
    return str(
        Markup('<img src="{}" alt="{}">').format(figures.as_address(name, pictures), description)
    )


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    parser.use(dollarmath_plugin, allow_digits=False, double_inline=True).use(amsmath_plugin)
    parser.inline.ruler.before("escape", "formula_in_brackets", _formula_in_brackets)
    parser.inline.ruler.before("emphasis", "times_or_power", _times_or_power)
    for name in (INLINE_FORMULA, *DISPLAYED_FORMULAS):
        parser.add_render_rule(name, _formula_as_html)
    parser.add_render_rule("image", _image_as_html)
    return parser


def tree(text: str) -> SyntaxTreeNode:
    return SyntaxTreeNode(_parser().parse(text))


def as_html(text: str, pictures: Mapping[str, str] | None = None) -> Markup:
    """`pictures` has the figures in base 64, by name."""
    parser = _parser()
    return Markup(parser.renderer.render(parser.parse(text), parser.options, dict(pictures or {})))
