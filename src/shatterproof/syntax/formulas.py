"""From the grammar's parse tree to a Python syntax tree: logic, relations and literals."""

from __future__ import annotations

import ast
from collections.abc import Sequence

from shatterproof.syntax import trees
from shatterproof.syntax.arithmetic import arithmetic
from shatterproof.syntax.brackets import bracket
from shatterproof.syntax.context import ReadingContext, children, only_atom, only_formula, sections
from shatterproof.syntax.grammar import Part, tokens_in
from shatterproof.syntax.ranges import Ranges, collection, interval

_MOST_DIGITS = 4_000  # Python refuses to convert many more
_INCLUSIONS = {"subseteq": "<=", "supseteq": ">=", "subsetneq": "<", "supsetneq": ">"}
_PLAIN = ("==", "!=", "<", "<=", ">", ">=")
_NO_RELATION = {
    "approx": "≈ is no exact relation, so it cannot be checked",
    "~": "~ belongs under a probability or a mean, as in Pr_{x ~ D}[...]",
    ":=": "a definition cannot stand inside a formula",
}


def translate(node: Part, context: ReadingContext) -> ast.expr:
    parts, formula = children(node), context.formula
    match node.type:
        case "NUMBER":
            return _number(node, context)
        case "STRING":
            return _string(node, context)
        case "NAME" | "DOTS":
            return arithmetic([node], context)
        case "arithmetic":
            return arithmetic(parts, context)
        case "bracket":
            return bracket(node, context)
        case "command":
            return _command(parts[0].text, parts[1:], context)
        case "stack":
            return _command(parts[1].text, parts[::2], context)
        case "union" | "intersection":
            return _sets(parts, context)
        case "comparison":
            return _comparison(parts, context)
        case "negation":
            return trees.negation(formula(parts[1]))
        case "conjunction" | "disjunction":
            operator = ast.And() if node.type == "conjunction" else ast.Or()
            return ast.BoolOp(operator, list(map(formula, parts[::2])))
        case "implication":
            return trees.call("implies", formula(parts[0]), formula(parts[2]))
        case "if_then":
            return trees.call("implies", formula(parts[1]), formula(parts[3]))
        case "equivalence":
            return trees.compare(formula(parts[0]), "==", formula(parts[2]))
        case "if_else":
            return ast.IfExp(formula(parts[2]), formula(parts[0]), formula(parts[4]))
        case "quantified":
            return _quantified(parts[0].text, parts[1], parts[2], context)
        case "trailing":
            return _quantified(parts[1].text, parts[2], parts[0], context)
    raise context.error("this cannot stand here", node)


def _number(token: Part, context: ReadingContext) -> ast.expr:
    text = token.text.replace("−", "-")
    if len(text) > _MOST_DIGITS:
        raise context.error("this number has too many digits", token)
    return trees.number(int(text)) if text.isdecimal() else ast.Constant(0.0, kind=text)


def _string(token: Part, context: ReadingContext) -> ast.expr:
    if "\\" in token.text:
        raise context.error("a backslash in quotes is read only in the plain notation", token)
    return ast.Constant(token.text[1:-1])


def _command(command: str, parts: Sequence[Part], context: ReadingContext) -> ast.expr:
    if command == "root":
        degree = context.formula(only_formula(parts[0], context))
        exponent = trees.binary(trees.number(1), "/", degree)
        return trees.binary(context.formula(parts[1]), "**", exponent)
    args = list(map(context.formula, parts))
    return trees.binary(args[0], "/", args[1]) if command == "frac" else trees.call(command, *args)


def _sets(parts: Sequence[Part], context: ReadingContext) -> ast.expr:
    found = collection(parts[0], context)
    for sign, part in zip(parts[1::2], parts[2::2], strict=True):
        other = collection(part, context)
        if sign.text == "△":
            found = trees.binary(
                trees.binary(found, "-", other), "|", trees.binary(other, "-", found)
            )
        else:
            found = trees.binary(found, sign.text, other)
    return found


def _comparison(parts: Sequence[Part], context: ReadingContext) -> ast.expr:
    signs = [_sign(sign, context) for sign in parts[1::2]]
    if set(signs) <= set(_PLAIN):
        of_sets = any(sign.text not in _PLAIN for sign in parts[1::2])
        sides = [collection(x, context) if of_sets else context.formula(x) for x in parts[::2]]
        return trees.chain(sides, signs)
    links = zip(parts[::2], signs, parts[2::2], strict=False)
    return trees.conjunction([_link(left, sign, right, context) for left, sign, right in links])


def _sign(token: Part, context: ReadingContext) -> str:
    negation, _, sign = token.text.rpartition(" ")
    if sign in ("subset", "supset"):
        sign += "neq" if context.choice("subset", token) == "strict" else "eq"
    if (sign := _INCLUSIONS.get(sign, sign)) not in (*_PLAIN, "in"):
        raise context.error(_NO_RELATION.get(sign, "this relation cannot be checked"), token)
    return f"not {sign}" if negation else sign


def _link(left: Part, sign: str, right: Part, context: ReadingContext) -> ast.expr:
    x, is_negated, sign = context.formula(left), sign.startswith("not "), sign.removeprefix("not ")
    atom = only_atom(right)
    # In the plain notation [1, 2] may be a list, and the sort of x decides.
    ends_alike = [part.text for part in children(atom)[-1:]] == [atom.text]
    is_list = ends_alike and not context.latex and "inf" not in {t.text for t in tokens_in(atom)}
    if sign == "in" and not is_list and (ends := interval(atom, context)):
        found = ends.contains(x)
    elif sign == "in":
        return trees.compare(x, "not in" if is_negated else "in", collection(right, context))
    else:
        found = trees.compare(x, sign, collection(right, context))
    return trees.negation(found) if is_negated else found


def _quantified(kind: str, conditions: Part, body: Part, context: ReadingContext) -> ast.expr:
    first, *later = sections(conditions)
    ranges = Ranges(kind, context).read(first or [conditions])
    ranges.loops[-1].ifs += (ranges.context.formula(part) for section in later for part in section)
    return trees.fold(kind, ranges.context.formula(body), ranges.loops)
