"""What each shape of bracket means: tuples, lists, sets, set builders, floors and cases."""

from __future__ import annotations

import ast
from collections.abc import Sequence

from shatterproof.syntax import trees
from shatterproof.syntax.context import ReadingContext, children, is_bracket, only_atom, sections
from shatterproof.syntax.grammar import Part, tokens_in
from shatterproof.syntax.python import NO_COMMAS
from shatterproof.syntax.ranges import Ranges, collection, member_kind, new_name

_CALLS = {"floor": "floor", "ceil": "ceil", "bars": trees.BARS, "dot": "dot", "norm": "norm"}


def bracket(node: Part, context: ReadingContext) -> ast.expr:
    shape, (listed, *later) = node.text, sections(node)
    if children(node, "loop"):
        return _comprehension(node, context)
    if shape == "cases":
        return _cases(node, context)
    if shape == "set":
        return _set(node, context)
    if shape != children(node)[-1].text:
        raise context.error("an interval is read only after `in`", node)
    if later:
        divider = children(node, "COLON", "MID")[0]
        raise context.error("this sign belongs in a set builder or a probability", divider)
    if shape == "group" and len(listed) > 1:
        return _listed(node, context)
    values = list(map(context.formula, listed))
    if shape == "[":
        return ast.List(values, ast.Load())
    if shape in _CALLS:
        return trees.call(_CALLS[shape], *values)
    if len(values) == 1 and not children(node, "COMMA"):
        return values[0]
    return ast.Tuple(values, ast.Load()) if values or shape == "(" else ast.Dict([], [])


def _listed(node: Part, context: ReadingContext) -> ast.expr:
    """Commas outside all brackets. They join conditions, and `a, b > 0` is about both names."""
    parts = children(node)[1:-1]
    for last, comma, following in zip(parts, parts[1:], parts[2:], strict=False):
        text = context.source.text[comma.start - 1 : comma.end + 1]
        if comma.type == "COMMA" and last.end + 1 == following.start and text[::2].isdecimal():
            raise context.error(NO_COMMAS, comma)
    values = list(map(context.formula, sections(node)[0]))
    if not any(map(trees.is_condition, values)):
        return ast.Tuple(values, ast.Load())
    found: list[ast.expr] = []
    waiting: list[ast.expr] = []
    for x in values:
        if not trees.is_condition(x):
            waiting.append(x)
            continue
        found += _about_each(waiting, x, found[-1] if found else None, node, context)
        waiting = []
    if waiting:
        raise context.error("after a condition and a comma, another condition must follow", node)
    return trees.conjunction(found)


def _about_each(
    others: Sequence[ast.expr],
    p: ast.expr,
    last: ast.expr | None,
    node: Part,
    context: ReadingContext,
) -> list[ast.expr]:
    """Apply a condition to each name in a list: `0 < a, b < 1` bounds both a and b."""
    subject = _subject(p)
    if others and subject is None:
        raise context.error("a list of names needs one condition, as in a, b > 0", node)
    found = [*(trees.substituted(p, {subject or "": x}) for x in others), p]
    match last, p:
        case (
            ast.Compare(left=ast.Constant() as low, ops=[sign], comparators=[ast.Name() as first]),
            ast.Compare(left=ast.Name(), ops=[ast.Lt() | ast.LtE()], comparators=[ast.Constant()]),
        ) if isinstance(sign, ast.Lt | ast.LtE):
            found.append(trees.substituted(p, {subject or "": first}))
            found += [ast.Compare(low, [sign], [x]) for x in (*others, p.left)]
    return found


def _subject(p: ast.expr) -> str | None:
    sides = [p.left, *p.comparators] if isinstance(p, ast.Compare) else []
    subject = sides[len(sides) // 3] if sides else None  # the middle of three, or else the first
    return subject.id if isinstance(subject, ast.Name) else None


def _comprehension(node: Part, context: ReadingContext) -> ast.expr:
    """Python's own form, with `for`."""
    loops = []
    for loop in children(node, "loop"):
        parts = children(loop)
        place = next(i for i, part in enumerate(parts) if part.type == "RELATION")
        targets = parts[1:place:2]
        if is_bracket(only_atom(targets[0]), "("):
            targets = sections(only_atom(targets[0]))[0]
        names = [name for target in targets for name in new_name(target, context)]
        if not (names and len(names) == len(targets) and parts[place].text in ("in", "~")):
            raise context.error("write `for x in A`", loop)
        source = context.formula(parts[place + 1])
        kind = member_kind(source, context) if len(names) == 1 else None
        context = context.binding(dict.fromkeys(names, kind))
        loops.append(trees.loop(names, source, *map(context.formula, parts[place + 3 :: 2])))
    match node.text, [list(map(context.formula, section)) for section in sections(node)]:
        case "(", [[body]]:
            return ast.GeneratorExp(body, loops)
        case "[", [[body]]:
            return ast.ListComp(body, loops)
        case "set", [[key], [value]]:
            return ast.DictComp(key, value, loops)
        case "set", [[body]]:
            return ast.SetComp(body, loops)
    raise context.error("write one formula before `for`, inside brackets", node)


def _entry(part: Part, context: ReadingContext) -> tuple[ast.expr, ast.expr] | None:
    """The two sides of x ↦ y."""
    match children(part) if part.type == "comparison" else []:
        case [key, sign, value] if sign.text == "mapsto":
            return context.formula(key), context.formula(value)
    return None


def _set(node: Part, context: ReadingContext) -> ast.expr:
    listed, *later = sections(node)
    conditions = [part for section in later for part in section]
    if any(only_atom(part).type == "DOTS" for part in listed):
        return collection(node, context)
    if len(listed) == 1 and any(t.type == "RELATION" for p in conditions for t in tokens_in(p)):
        return _set_builder(listed[0], conditions, context)
    if later:  # Python's {1: 5, 2: 7}
        parts = [part for part in children(node)[1:-1] if part.type != "COMMA"]
        if len(parts) % 3 or any(part.type != "COLON" for part in parts[1::3]):
            raise context.error("write a set as {x in A : condition}", node)
        return ast.Dict([*map(context.formula, parts[::3])], [*map(context.formula, parts[2::3])])
    entries = [entry for part in listed if (entry := _entry(part, context))]
    if len(entries) == len(listed):
        return ast.Dict([key for key, _ in entries], [value for _, value in entries])
    return ast.Set([x for part in listed for x in _members(part, context)])


def _members(part: Part, context: ReadingContext) -> list[ast.expr]:
    match children(part):
        case [sign, magnitude] if sign.text == "±":
            return [trees.negative(context.formula(magnitude)), context.formula(magnitude)]
    return [context.formula(part)]


def _set_builder(first: Part, conditions: Sequence[Part], context: ReadingContext) -> ast.expr:
    """{x in A : p} or {f(x) : x in A, p}."""
    sides = children(first) if first.type == "comparison" else []
    if len(sides) == 3 and sides[1].text in ("in", "subset", "subseteq"):
        ranges = Ranges("set", context).read([first])
        ranges.loops[-1].ifs += map(ranges.context.formula, conditions)
        return ast.SetComp(ranges.context.formula(sides[0]), ranges.loops)
    ranges = Ranges("set", context).read(conditions)
    if entry := _entry(first, ranges.context):
        return ast.DictComp(*entry, ranges.loops)
    return ast.SetComp(ranges.context.formula(first), ranges.loops)


def _cases(node: Part, context: ReadingContext) -> ast.expr:
    """The first row whose condition holds. Without `otherwise` it may have no value."""
    cells = [list(map(context.formula, section)) for section in sections(node)]
    if len(cells) % 2 or not all(cells) or any(len(values) > 1 for values in cells[::2]):
        raise context.error("each case needs a value and a condition", node)
    found = trees.binary(trees.number(1), "/", trees.number(0))
    for (value,), conditions in reversed(list(zip(cells[::2], cells[1::2], strict=True))):
        is_always = getattr(conditions[0], "value", None) is True
        found = value if is_always else ast.IfExp(trees.conjunction(conditions), value, found)
    return found
