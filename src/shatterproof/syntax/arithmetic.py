"""Group a flat run of signs, names and brackets into sums, products, powers and calls.

This is not left to the grammar, because it depends on what the names are: m(m + 1) is a product,
and f(m + 1) is a call.
"""

from __future__ import annotations

import ast
from collections.abc import Sequence

from shatterproof.syntax import means, textbook, trees
from shatterproof.syntax.context import (
    ReadingContext,
    children,
    is_bracket,
    listed_in,
    only_atom,
    only_formula,
    sections,
)
from shatterproof.syntax.dots import sum_with_dots
from shatterproof.syntax.grammar import Part, tokens_in
from shatterproof.syntax.names import ELEMENTARY, Kind, is_letter
from shatterproof.syntax.ranges import Ranges
from shatterproof.syntax.symbols import NO_MATRICES
from shatterproof.syntax.words import spelling, with_words_split

_ATOMS = ("NAME", "NUMBER", "STRING", "bracket", "command", "DOTS")
_BIG = ("sum", "prod", "max", "min", "bigcup")
_CAPITAL_SIGNS = {"Sigma": "sum", "Pi": "prod"}
_LOGARITHMS = {"e": "ln", "2": "log2"}


def arithmetic(parts: Sequence[Part], context: ReadingContext) -> ast.expr:
    run = _ArithmeticParser(list(with_words_split(parts, context)))
    found = run.sum(context)
    if (extra := run.peek()) and extra.type == "SUB":
        raise context.error("a subscript has no single reading here", extra)
    if extra:
        raise context.error("this cannot follow what stands before it", extra)
    return found


class _ArithmeticParser:
    def __init__(self, parts: list[Part]) -> None:
        self.parts, self.i = parts, 0

    def peek(self, ahead: int = 0) -> Part | None:
        return self.parts[self.i + ahead] if self.i + ahead < len(self.parts) else None

    def at(self, *types: str, ahead: int = 0) -> bool:
        part = self.peek(ahead)
        return part is not None and part.type in types

    def take(self, context: ReadingContext) -> Part:
        if (part := self.peek()) is None:
            raise context.error("something must follow this", self.parts[-1])
        self.i += 1
        return part

    def word(self, context: ReadingContext) -> str:
        """The next part's name, if it is a name."""
        part = self.peek()
        return spelling(part.text, context.names) if part and part.type == "NAME" else ""

    # Sums and products

    def sum(self, context: ReadingContext) -> ast.expr:
        terms, signs = [self.product(context)], list[str]()
        while self.at("SIGN"):
            sign = self.take(context)
            if self.at("DOTS"):
                terms, signs = [self.dotted(terms, [*signs, sign.text], context)], []
            else:
                signs.append(_plain_sign(sign, context))
                terms.append(self.product(context))
        found = terms[0]
        for sign_text, term in zip(signs, terms[1:], strict=True):
            found = trees.binary(found, sign_text, term)
        return found

    def dotted(self, terms: list[ast.expr], signs: list[str], context: ReadingContext) -> ast.expr:
        dots = self.take(context)
        is_sum = {*signs, self.take(context).text} == {"+"}
        if found := is_sum and sum_with_dots(terms, self.product(context)):
            return found
        raise context.error("the dots do not show what the terms are; write a sum sign", dots)

    def product(self, context: ReadingContext) -> ast.expr:
        found = self.signed(context)
        while self.at("TIMES", *_ATOMS):
            if self.at("TIMES"):
                found = self.operation(found, context)
            else:
                found = trees.binary(found, "*", self.next_factor(context))
        return found

    def operation(self, left: ast.expr, context: ReadingContext) -> ast.expr:
        sign = self.take(context)
        right = self.signed(context)
        if sign.text == "*" and {context.kind(left), context.kind(right)} == {Kind.SEQUENCE}:
            is_star = context.source.text[sign.start : sign.end] == "*"
            return trees.binary(left, "*", right) if is_star else trees.call("dot", left, right)
        is_wide = sign.text in ("/", "//", "%") and self.at(*_ATOMS)
        if is_wide and context.choice("division", sign) == "wide":
            while self.at(*_ATOMS):
                right = trees.binary(right, "*", self.next_factor(context))
        return trees.binary(left, sign.text.replace("entrywise", "*"), right)

    def next_factor(self, context: ReadingContext) -> ast.expr:
        """A factor that stands beside the last one, with no sign between them."""
        last, part = self.parts[self.i - 1], self.parts[self.i]
        is_script = self.i > 1 and self.parts[self.i - 2].type in ("POWER", "SUB")
        if last.type == "NUMBER" and not is_script:
            if part.type == "NUMBER" and not self.at("POWER", ahead=1):
                raise context.error("a sign is missing between these two numbers", part)
            tokens = {token.type for token in tokens_in(part)}
            if part.text == "frac" and tokens <= {"BINARY", "NUMBER", "OPEN", "CLOSE"}:
                advice = "this has no single reading: it may be a mixed number or a product"
                raise context.error(advice, part)
        return self.factor(context)

    def signed(self, context: ReadingContext) -> ast.expr:
        if not self.at("SIGN"):
            return self.factor(context)
        is_minus = _plain_sign(self.take(context), context) == "-"
        operand = self.signed(context)
        return trees.negative(operand) if is_minus else operand

    # Powers and other marks after a factor

    def factor(self, context: ReadingContext) -> ast.expr:
        start = self.parts[min(self.i, len(self.parts) - 1)].start
        found = trees.located(self.applied(self.primary(context), context), start)
        while self.at("POWER", "BANG", "PERCENT"):
            mark = self.take(context)
            if mark.type == "POWER":
                found = self.raised(found, context)
            elif mark.type == "PERCENT":
                found = trees.binary(found, "/", trees.number(100))
            elif self.at("BANG"):
                raise context.error("a double factorial is not part of the language", mark)
            else:
                found = trees.call("factorial", found)
        return trees.located(found, start)

    def raised(self, base: ast.expr, context: ReadingContext) -> ast.expr:
        kind, mark = context.kind(base), only_atom(self.parts[self.i]) if self.peek() else None
        word = mark.text if mark and mark.type == "NAME" else ""
        if word == "True" or (word == "T" and kind is Kind.SEQUENCE):
            transpose = self.take(context)
            if not self.at(*_ATOMS):
                raise context.error(f"{NO_MATRICES}; a transpose is read only in u^T v", transpose)
            return trees.call("dot", base, self.factor(context))
        if word == "c" and kind is Kind.SET and not context.names.knows("c"):
            return trees.binary(context.domain(self.take(context)), "-", base)
        exponent = self.exponent(context)
        if kind is Kind.DISTRIBUTION:
            return trees.call("samples", base, exponent)
        is_set = context.kind(exponent) is Kind.SET and not isinstance(exponent, ast.BinOp)
        if trees.whole_number(base) == 2 and is_set and not context.names.free:
            return trees.call("subsets", exponent)
        return trees.binary(base, "**", exponent)

    def exponent(self, context: ReadingContext) -> ast.expr:
        if self.at("SIGN"):
            is_minus = _plain_sign(self.take(context), context) == "-"
            return trees.negative(self.exponent(context)) if is_minus else self.exponent(context)
        first = self.peek()
        if is_bracket(first, "group") or (context.latex and not is_bracket(first, "(")):
            found = context.formula(self.take(context))
            if self.at("POWER") and context.latex:
                raise context.error("put braces around a power of a power", self.parts[self.i])
        elif is_bracket(first, "("):
            found = context.formula(self.take(context))
        else:
            found = self.applied(self.primary(context), context)
            while self._touches() and context.choice("exponent", self.parts[self.i]) == "wide":
                found = trees.binary(found, "*", self.factor(context))
        if self.at("POWER"):
            self.i += 1
            return trees.binary(found, "**", self.exponent(context))
        return found

    def _touches(self) -> bool:
        """Whether a name or a number follows with no space before it, as the x of e^2x does."""
        return self.at("NAME", "NUMBER") and self.parts[self.i].start == self.parts[self.i - 1].end

    def applied(self, found: ast.expr, context: ReadingContext) -> ast.expr:
        """The expression with the brackets after it that apply or index it."""
        while is_bracket(bracket := self.peek(), "(", "["):
            assert bracket
            kind, is_round = context.kind(found), bracket.text == "("
            is_list = len(children(bracket, "COMMA", "MID", "loop")) > 0
            is_unknown_word = kind is None and isinstance(found, ast.Name)
            if kind in (Kind.NUMBER, Kind.RANDOM) and not (is_list and isinstance(found, ast.Name)):
                break
            if kind is None and not is_unknown_word and not isinstance(found, ast.Subscript):
                break
            self.i += 1
            if is_round:
                args = arguments(bracket, context)
                word = found.id if isinstance(found, ast.Name) else ""
                found = textbook.called(word, args, context.names) or trees.call(found, *args)
            else:
                found = trees.position(found, _index(bracket, context))
        return found

    # What a factor starts with

    def primary(self, context: ReadingContext) -> ast.expr:
        word, part = self.word(context), self.take(context)
        if part.type not in _ATOMS or part.type == "DOTS":
            raise context.error("this cannot start a term", part)
        if self.at("POWER") and self.at("SUB", ahead=2):  # x^2_i is x_i^2
            scripts = self.parts[self.i : self.i + 4]
            self.parts[self.i : self.i + 4] = [*scripts[2:], *scripts[:2]]
        if is_bracket(part, "norm"):
            return self.norm(part, context)
        if is_bracket(part, "bars") and self.at("SUB"):  # ||x||_2
            inner = only_atom(children(part)[1])
            if is_bracket(inner, "bars"):
                return self.norm(inner, context)
        is_indicator = part.text == "1" and (is_bracket(self.peek(), "[", "set") or self.at("SUB"))
        if word == "indicator" or (is_indicator and self._holds_a_relation()):
            return self.indicator(part, context)
        if part.type != "NAME":
            is_grouping = is_bracket(part, "[") and len(children(part)) == 3
            if is_grouping and (context.latex or len(self.parts) > 1):
                return context.formula(children(part)[1])
            return context.formula(part)
        is_own = word in context.names.variables or word in context.names.bound
        if word == "P" and self._holds_a_relation():
            return self.mean("Pr", part, context)
        if word in _CAPITAL_SIGNS and self.at("SUB") and self._holds_a_relation():
            return self.big(_CAPITAL_SIGNS[word], part, context)
        if not is_own:
            if word in means.MEANS:
                return self.mean(word, part, context)
            if word in _BIG and (self.at("SUB", "POWER") or is_bracket(self.peek(), "set")):
                return self.big(word, part, context)
            if word in ELEMENTARY:
                return self.elementary(word, part, context)
        if self.at("SUB"):
            self.i += 1
            return self.subscripted(word, part, self.take(context), context)
        return _named(word, part, context)

    def _holds_a_relation(self) -> bool:
        part = self.peek(1) if self.at("SUB") else self.peek()
        inside = children(part) if part and part.type == "bracket" else []
        return any(each.type in ("comparison", "conjunction", "disjunction") for each in inside)

    def subscripted(self, word: str, head: Part, below: Part, context: ReadingContext) -> ast.expr:
        names = context.names
        tokens = [t.text for t in tokens_in(below) if t.text != "group" and t.type != "COMMA"]
        is_plain = all(text.isidentifier() or text.isdecimal() for text in tokens)
        joined = "_".join([head.text, *tokens])
        if is_plain and (names.known_spelling(joined) or textbook.our_name(joined)):
            return _named(spelling(joined, names), head, context)
        indices = list(map(context.formula, listed_in(below, context)))
        if is_bracket(bracket := self.peek(), "("):
            assert bracket
            if found := textbook.subscripted(word, indices, arguments(bracket, context), names):
                self.i += 1
                return found
        base, kind = trees.name(word), names.kind(word)
        if kind is Kind.FAMILY and [context.kind(x) for x in indices] == [Kind.SET]:
            return trees.call("traces", base, *indices)
        if kind is Kind.SEQUENCE and (names.knows(word) or not tokens[0].isdecimal()):
            for index in indices:
                base = trees.position(base, _from_zero(word, index, context))  # type: ignore[assignment]
            return base
        is_table = kind in (Kind.FUNCTION, Kind.DISTRIBUTION) and names.knows(word)
        if kind is Kind.INDEXED or is_table:
            return trees.call(base, *indices)
        if kind is Kind.RANDOM or not is_plain or not set(tokens).isdisjoint(names.bound):
            raise context.error(
                f"{word[:40]} is not a list or a function, so it has no entries", head
            )
        return _named(spelling(joined, names), head, context)

    def scripts(self, context: ReadingContext) -> dict[str, Part]:
        """What stands under and over a sign, by the type of its mark."""
        found: dict[str, Part] = {}
        while self.at("SUB", "POWER") and self.parts[self.i].type not in found:
            mark = self.take(context)
            found[mark.type] = self.take(context)
        return found

    def big(self, word: str, head: Part, context: ReadingContext) -> ast.expr:
        scripts = self.scripts(context)
        if "SUB" not in scripts:
            match None if scripts else context.formula(self.take(context)):
                case ast.Set(elts=[_, _, *_] as members) if word in ("max", "min"):
                    return trees.call(word, *members)
                case ast.SetComp(elt=body, generators=loops) if word in ("max", "min"):
                    return trees.fold(word, body, loops)
            raise context.error("say what the variable runs over, as in sum_{i=1}^n", head)
        ranges = Ranges(word, context, scripts.get("POWER")).read(
            listed_in(scripts["SUB"], context)
        )
        if word in ("max", "min") and is_bracket(self.peek(), "set"):
            body = ranges.context.formula(only_formula(self.take(context), context))
        else:
            body = self.body(ranges)
        if word == "bigcup":
            x = trees.fresh_name("x", body, *ranges.loops)
            return ast.SetComp(trees.name(x), [*ranges.loops, trees.loop([x], body)])
        return trees.fold(word, body, ranges.loops)

    def product_inside(self, context: ReadingContext) -> ast.expr:
        """The next product, where new variables are bound, so that `ij` now has a meaning."""
        self.parts[self.i :] = with_words_split(self.parts[self.i :], context)
        return self.product(context)

    def body(self, ranges: Ranges) -> ast.expr:
        """The product after a big sign, and the later terms that mention its variable."""
        context = ranges.context
        found = self.product_inside(context)
        while self.at("SIGN") and self._next_term_mentions(ranges):
            sign = _plain_sign(self.take(context), context)
            found = trees.binary(found, sign, self.product(context))
        return found

    def _next_term_mentions(self, ranges: Ranges) -> bool:
        start, words = self.i, set[str]()
        for part in self.parts[start + 1 :]:
            if part.type == "SIGN":
                break
            words.update(token.text for token in tokens_in(part))
        if words.isdisjoint(ranges.bound):
            return False
        self.i += 1
        term = self.product(ranges.context)
        self.i = start
        rebound = {node.id for node in ast.walk(term) if _is_loop_variable(node)}  # type: ignore[attr-defined]
        return not set(ranges.bound).difference(rebound).isdisjoint(trees.names_in(term))

    def mean(self, word: str, head: Part, context: ReadingContext) -> ast.expr:
        below = self.scripts(context)
        if "POWER" in below:
            raise context.error("write the power after the bracket", below["POWER"])
        if not means.takes_bracket(bracket := self.peek()):
            return means.mean(word, head, below.get("SUB"), self.product_inside, context)
        assert bracket
        if not below and bracket.text == "(":
            kinds = [context.names.kind(token.text) for token in tokens_in(bracket)]
            if children(bracket, "loop") or (Kind.RANDOM not in kinds and word != "Pr"):
                return trees.name(word)  # the language's own call
        is_raised = bracket.text == "(" and self.at("POWER", ahead=1) and word == "E"
        if is_raised and context.choice("argument", bracket) == "wide":
            return means.mean(word, head, below.get("SUB"), self.factor, context)
        return means.mean(word, head, below.get("SUB"), self.take(context), context)

    def elementary(self, word: str, head: Part, context: ReadingContext) -> ast.expr:
        """ln x, log_2 |H| and sin^2 x."""
        scripts = self.scripts(context)
        if "SUB" in scripts and word != "log":
            raise context.error(f"{word} takes no subscript", head)
        x = self.argument(word, context)
        if word in ("log", "log10"):
            base = context.formula(scripts["SUB"]) if "SUB" in scripts else None
            text = ast.unparse(base) if base else word[3:] or context.choice("log", head)
            if text in _LOGARITHMS:
                found = trees.call(_LOGARITHMS[text], x)
            else:
                divisor = trees.call("ln", base or trees.number(int(text)))
                found = trees.binary(trees.call("ln", x), "/", divisor)
        else:
            found = trees.call(word, x)
        if "POWER" not in scripts:
            return found
        return trees.binary(found, "**", context.formula(scripts["POWER"]))

    def argument(self, word: str, context: ReadingContext) -> ast.expr:
        first = self.peek()
        if is_bracket(first, "(", "[", "set") and first:
            # In LaTeX, \ln(1 + x)^2 is often meant as the logarithm of a square.
            is_raised = context.latex and word.startswith("l") and self.at("POWER", ahead=1)
            if not (is_raised and context.choice("argument", first) == "wide"):
                inside = arguments(self.take(context), context)
                if len(inside) != 1:
                    advice = "; for a base write log_b(x)" if word == "log" else ""
                    raise context.error(f"{word} takes one argument{advice}", first)
                return inside[0]
        found = self.signed(context)
        while self._argument_may_go_on(context):
            is_one = trees.whole_number(found) == 1  # nobody means ln(1)/delta
            if not is_one and context.choice("argument", self.parts[self.i]) == "narrow":
                break
            if self.at("TIMES"):
                found = self.operation(found, context)
            else:
                found = trees.binary(found, "*", self.next_factor(context))
        return found

    def _argument_may_go_on(self, context: ReadingContext) -> bool:
        """In ln m ln n and ln m/ln n, the next function ends the argument."""
        is_quotient = self.at("TIMES") and self.parts[self.i].text == "/"
        following = self.peek(int(is_quotient))
        if following is None or following.type not in _ATOMS:
            return False
        word = spelling(following.text, context.names) if following.type == "NAME" else ""
        return word not in (*ELEMENTARY, *_BIG, *means.MEANS) or word == "sqrt"

    def indicator(self, head: Part, context: ReadingContext) -> ast.expr:
        below = self.scripts(context).get("SUB")
        part = only_atom(below) if below else self.take(context)
        if below and not self._is_condition(part):
            x = context.formula(self.take(context))
            return trees.indicator(trees.compare(x, "in", context.formula(below)))
        listed = sections(part)[0] if part.type == "bracket" else [part]
        if not listed:
            raise context.error("an indicator needs a condition", head)
        return trees.indicator(trees.conjunction(list(map(context.formula, listed))))

    @staticmethod
    def _is_condition(part: Part) -> bool:
        return any(token.type == "RELATION" for token in tokens_in(part))

    def norm(self, bracket: Part, context: ReadingContext) -> ast.expr:
        x, p = context.formula(only_formula(bracket, context)), list[ast.expr]()
        if self.at("SUB"):
            self.i += 1
            p.append(context.formula(self.take(context)))
        match x, list(map(trees.whole_number, p)):
            case ast.BinOp(op=ast.Sub()), [1] if context.kind(x) is Kind.DISTRIBUTION:
                z = trees.name(trees.fresh_name("x", x))
                gap = trees.binary(trees.call(x.left, z), "-", trees.call(x.right, z))
                over = trees.loop([z.id], trees.call("domain", x.left))
                return trees.fold("sum", trees.call("abs", gap), [over])
        return trees.call("norm", x, *p)


def _is_loop_variable(node: ast.AST) -> bool:
    return isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)


def _plain_sign(sign: Part, context: ReadingContext) -> str:
    if sign.text == "±":
        raise context.error("± gives two values; write each of them", sign)
    return sign.text


def _named(word: str, part: Part, context: ReadingContext) -> ast.expr:
    if word in ("True", "False"):
        return ast.Constant(word == "True")
    if word == "emptyset":
        return ast.Dict([], [])
    if context.names.kind(word) is Kind.RANDOM and context.outcome:
        return trees.call(word, trees.name(context.outcome))
    if not word.isidentifier() and not is_letter(word):
        raise context.error("a name is needed here", part)
    return trees.located(trees.name(word), part.start)


def _from_zero(word: str, index: ast.expr, context: ReadingContext) -> ast.expr:
    """The position of a_i. Subscripts count from 1, unless the text starts them at 0."""
    texts = [token.text for token in context.tokens if token.text != "group"]
    has_zero = any(texts[i : i + 3] == [word, "_", "0"] for i, t in enumerate(texts) if t == word)
    is_counter = isinstance(index, ast.Name) and index.id in context.from_zero
    return index if has_zero or is_counter else trees.shifted(index, -1)


def arguments(bracket: Part, context: ReadingContext) -> list[ast.expr]:
    if children(bracket, "loop"):
        return [context.formula(bracket)]
    if children(bracket, "COLON"):
        raise context.error("a colon cannot stand among arguments", bracket)
    return [context.formula(part) for section in sections(bracket) for part in section]


def _index(bracket: Part, context: ReadingContext) -> ast.expr:
    """The inside of S[i] or S[i:j]."""
    parts = [[context.formula(part) for part in section] for section in sections(bracket)]
    match parts:
        case [[index]]:
            return index
        case [[_, _, *_] as several]:
            return ast.Tuple(several, ast.Load())
        case [[] | [_] as start, [] | [_] as stop]:
            return ast.Slice(next(iter(start), None), next(iter(stop), None))
    raise context.error("write a position as S[i], or a slice as S[i:j]", bracket)
