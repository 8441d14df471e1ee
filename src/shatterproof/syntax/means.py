"""Probabilities, means and variances, as in \\Pr_{x \\sim D}[x \\in A] and E[X^2]."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from dataclasses import replace

from shatterproof.syntax import trees
from shatterproof.syntax.context import ReadingContext, children, is_bracket, listed_in, sections
from shatterproof.syntax.grammar import Part
from shatterproof.syntax.names import Kind
from shatterproof.syntax.ranges import Ranges

MEANS = ("E", "Pr", "Var")
_OUTCOME, _DISTRIBUTION = "omega", "D"


def mean(
    kind: str,
    head: Part,
    below: Part | None,
    body: Part | Callable[[ReadingContext], ast.expr],
    context: ReadingContext,
) -> ast.expr:
    """`body` is a bracket, or else reads the product that follows the sign."""
    if not callable(body):
        _refuse_unclear_bar(body, context)
    if below:
        ranges = Ranges(kind, context).read(listed_in(below, context))
        loops, inner = ranges.loops, ranges.context
    else:
        loops, inner = outcomes(context, head)
    values, *given = (
        [[body(inner)]]
        if callable(body)
        else [list(map(inner.formula, section)) for section in sections(body)]
    )
    if not values or len(given) > 1 or (len(values) > 1 and kind != "Pr") or [] in given:
        raise context.error(f"{kind} takes one formula, and perhaps a condition after a bar", head)
    if kind == "Pr":
        values = [_event(x, loops, inner) for x in values]
    if not (below or inner.outcome in {n for x in values for n in trees.names_in(x)}):
        advice = f"say what is drawn, as in {kind}_{{x ~ D}}[...] or {kind}(... for x in D)"
        raise context.error(advice, head)
    if not given:
        return trees.fold(kind, trees.conjunction(values), loops)
    if kind == "Var":
        raise context.error("a conditional variance is not part of the language", head)
    condition = trees.conjunction([_event(x, loops, inner) for x in given[0]])
    if kind == "Pr":
        both = trees.conjunction([*values, condition])
    else:
        both = ast.IfExp(condition, values[0], trees.number(0))
    return trees.binary(trees.fold(kind, both, loops), "/", trees.fold("Pr", condition, loops))


def _refuse_unclear_bar(bracket: Part, context: ReadingContext) -> None:
    for part in children(bracket, "union"):
        for bar in children(part, "UNION"):
            if context.source.text[bar.start : bar.end] == "|":
                raise context.error("this bar may be a union or a condition; write ∪ or ∣", bar)


def outcomes(
    context: ReadingContext, place: Part
) -> tuple[list[ast.comprehension], ReadingContext]:
    """The loop over the outcomes that random variables are functions of, and the context in it."""
    D = context.name_of_kind(Kind.DISTRIBUTION)
    if D is None and (not context.names.free or context.names.knows(_DISTRIBUTION)):
        raise context.error("say what is drawn, as in E_{x ~ D}[...] or E(... for x in D)", place)
    taken = {token.text for token in context.tokens}.union(context.names.bound)
    outcome = next(n for k in range(len(taken) + 1) if (n := f"{_OUTCOME}{k or ''}") not in taken)
    inner = replace(context.binding({outcome: Kind.NUMBER}), outcome=outcome)
    return [trees.loop([outcome], trees.name(D or _DISTRIBUTION))], inner


def for_every_outcome(tree: ast.expr, place: Part, context: ReadingContext) -> ast.expr:
    """Make each condition on random variables outside a mean speak of every outcome.

    The two sides of an implication are separate conditions. So in "if X >= 0 then E[X] >= 0", the
    premise says that X is never negative.
    """
    if not (trees.is_condition(tree) and _bare_random_variables(tree, context)):
        return tree

    def separately(parts: Sequence[ast.expr]) -> list[ast.expr]:
        return [for_every_outcome(part, place, context) for part in parts]

    match tree:
        case ast.Call(func=ast.Name(id="implies"), args=sides):
            return trees.call("implies", *separately(sides))
        case ast.BoolOp(op=ast.And(), values=parts):
            return trees.conjunction(separately(parts))
        case ast.Compare(left, [ast.Eq()], [right]) if trees.is_condition(left):
            return trees.chain(separately([left, right]), ["=="])
        case ast.Call(func=ast.Name(id="all"), args=[ast.GeneratorExp(body, loops)]) if not any(
            _bare_random_variables(loop, context) for loop in loops
        ):
            inside = context.binding(dict.fromkeys(trees.bound_names(*loops)))
            return trees.fold("all", for_every_outcome(body, place, inside), loops)
    loops, inner = outcomes(context, place)
    return trees.fold("all", _at_outcome(tree, inner), loops)


def _bare_random_variables(tree: ast.AST, context: ReadingContext) -> set[ast.AST]:
    """The nodes that name a random variable and give it no argument."""
    applied = {node.func for node in ast.walk(tree) if isinstance(node, ast.Call)}
    bound = trees.bound_names(tree)
    return {
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.Name) and node not in applied and node.id not in bound
        if context.names.kind(node.id) is Kind.RANDOM
    }


def _at_outcome(tree: ast.expr, context: ReadingContext) -> ast.expr:
    bare = _bare_random_variables(tree, context)

    class Application(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            return trees.call(node, trees.name(context.outcome)) if node in bare else node

    applied: ast.expr = Application().visit(tree)
    return applied


def _event(x: ast.expr, loops: Sequence[ast.comprehension], context: ReadingContext) -> ast.expr:
    """A set stands for the event that the draw lies in it."""
    if context.kind(x) is Kind.SET and len(loops) == 1 and isinstance(loops[0].target, ast.Name):
        return trees.compare(trees.name(loops[0].target.id), "in", x)
    return x


def takes_bracket(part: Part | None) -> bool:
    return is_bracket(part, "(", "[", "set")
