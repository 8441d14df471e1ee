"""What all folds share: their form, the loop that runs them, and how `for` is written."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, ClassVar

from shatterproof.core import latex
from shatterproof.core.encoder import NO_VALUE, Encoder
from shatterproof.core.interpreter import Code, Env, Interpreter, cost
from shatterproof.core.latex import Form, LatexWriter
from shatterproof.core.operator import Builtin, SortError, WrongForm, describe
from shatterproof.core.reliance import reliance
from shatterproof.core.render import Binding, Writer
from shatterproof.core.terms import MORE_LOOPS, TRUE, App, Binder, Fold, Lambda, Term, Var, parts
from shatterproof.core.typeset import Setter
from shatterproof.notation.formulas import Formula, applied, commas, fenced, related, word
from shatterproof.notation.letters import latex_name, name
from shatterproof.operators.checks import condition
from shatterproof.smt import formulas as sym
from shatterproof.smt.structures import SymDist, SymSet, is_symbolic, size
from shatterproof.sorts import KINDS, NOTHING, SOME_POINT, Sort
from shatterproof.values.draws import Reliance
from shatterproof.values.errors import InputError
from shatterproof.values.members import members
from shatterproof.values.work import spend

Weighted = Iterable[tuple[Any, Any]]  # values with their weights
Row = tuple[Any, Any, Any]  # for z3: a value, its weight, and the condition that it is counted
_Loop = tuple[Sequence[str], Code, Code | None]  # the names, the source and the condition


class Guard(Builtin):
    """The body of a fold's lambda: a condition, and what is taken where it holds."""

    def apply(self, *args: Term) -> Term:
        return App(args[1].sort, self, (condition(args[0]), args[1]))

    def ignores_names(self, term: App, has_points: Sequence[bool]) -> bool:
        return True


WHEN, AND_FOR = OPERATORS = (Guard("when"), Guard(MORE_LOOPS))


def bind(names: Sequence[str], source: Term) -> tuple[Var, ...]:
    """The variables of `for names in source`."""
    member = NOTHING if source.sort == NOTHING else source.sort.member
    if member is None:
        raise SortError(f"`for` needs a collection, but {describe(source)}")
    if len(names) == 1:
        return (Var(member, names[0]),)
    if member in (SOME_POINT, NOTHING):
        member = KINDS["Tuple"].of(*[member] * len(names))
    if member.kind != "Tuple" or len(member.parts) != len(names) or len(set(names)) < len(names):
        raise SortError(f"the members here are of sort {member}, not tuples of {len(names)} names")
    return tuple(map(Var, member.parts, names))


class FoldOperator(Builtin):
    """An operator that takes a collection and a lambda, and is written around a generator."""

    # Over a distribution, a mean uses the masses. Another fold may run over the points with mass.
    is_mean: ClassVar[bool] = False
    runs_over_support: ClassVar[bool] = False
    sample_reliance: ClassVar[Reliance] = Reliance.COUNTS
    merges_repeats: ClassVar[bool] = True  # a repeated member may be met once, with its weight

    def __init__(self, name: str) -> None:
        self.name = name

    @abstractmethod
    def checked(self, body: Term) -> tuple[Term, Sort]:
        """Check the body's sort. Return the body, perhaps converted, and the sort of the fold."""

    def combine(self, term: Fold, rows: Weighted, total: Any) -> Any:
        """The exact value. `total` is the weight of the first collection."""
        raise NotImplementedError

    def combine_symbolic(
        self, encoder: Encoder, term: Fold, rows: Sequence[Row], total: Any
    ) -> Any:
        raise sym.Unsupported(f"`{self.name}` on unknowns")

    def over(self, body: Term, binders: Sequence[Binder]) -> Fold:
        for b in binders:
            if self.is_mean and b.condition != TRUE:
                raise WrongForm(
                    f"{self.name} takes no `if`; condition on B with Pr(A and B) / Pr(B)"
                )
            if b.source.sort.is_weighted and not (self.is_mean or self.runs_over_support):
                raise WrongForm(
                    f"{self.name} would ignore the masses; use E, or run over domain(...)"
                )
        (rest, sort), guard = self.checked(body), WHEN
        for b in reversed(binders):
            function = Lambda.of(guard.apply(b.condition, rest), *b.variables)
            rest, guard = Fold(sort, self, (b.source, function)), AND_FOR
        assert isinstance(rest, Fold)
        return rest

    def apply(self, *args: Term) -> Term:
        unchecked = Fold(NOTHING, self, args)
        return self.over(unchecked.body, unchecked.binders)

    def reads(self, i: int) -> Reliance:
        return self.sample_reliance

    def ignores_names(self, term: App, has_points: Sequence[bool]) -> bool:
        assert isinstance(term, Fold)
        return self.sample_reliance != Reliance.ORDER and not term.body.sort.is_point

    def _compiled(self, term: Fold, interpreter: Interpreter) -> tuple[list[_Loop], Code]:
        loops, bound = list[_Loop](), frozenset[str]()
        for b in term.binders:
            source = interpreter.part(b.source, term.free | bound)
            bound = frozenset(b.names)
            test = None if b.condition == TRUE else interpreter.part(b.condition, bound)
            loops.append((b.names, source, test))
        body = interpreter.part(term.body, bound)
        return loops, interpreter.numeric(term.body, body) if term.sort.is_number else body

    def _listings(self, term: Fold) -> Iterator[Callable[[Any], Any]]:
        """Decide how each `for` lists its source, merging what the body cannot tell apart."""
        inner: Term = term
        for b in term.binders:
            guarded, seen = inner.children[1].children[0], Reliance.ORDER
            if len(b.names) == 1 and b.variables[0].sort.kind == "Sample":
                seen = reliance(guarded, b.names[0])
            yield partial(members, reliance=seen, merge=self.merges_repeats)
            inner = guarded.children[1]

    def compile(self, term: App, interpreter: Interpreter) -> Code:
        assert isinstance(term, Fold)
        loops, body = self._compiled(term, interpreter)
        steps, listings = 1 + sum(map(cost, parts(term))), list(self._listings(term))

        def rows(i: int, env: Env, items: Any, outer: int) -> Iterator[tuple[Any, Any]]:
            names, _, test = loops[i]
            spend(len(items) * steps, "a loop this long")
            env = dict(env)
            for item, weight in items:
                assign(env, names, item)
                if test is not None and not test(env):
                    continue
                if i + 1 == len(loops):
                    yield body(env), weight * outer
                else:
                    inner, _ = listings[i + 1](loops[i + 1][1](env))
                    yield from rows(i + 1, env, inner, weight * outer)

        def run(env: Env) -> Any:
            items, total = listings[0](loops[0][1](env))
            return self.combine(term, rows(0, env, items, 1), total)

        return run

    def encode(self, term: App, encoder: Encoder) -> Code:
        assert isinstance(term, Fold)
        loops, body = self._compiled(term, encoder)
        steps, listings = 4 + 2 * sum(map(cost, parts(term))), list(self._listings(term))

        def items(i: int, source: Any) -> tuple[list[Row], Any]:
            if isinstance(source, SymSet):
                total = size(source) if self.is_mean else 1
                return [(x, 1, c) for x, c in source.guards.items()], total
            if isinstance(source, SymDist):
                weighted, total = zip(source.domain.points, source.weights, strict=True), 1
            else:
                weighted, total = listings[i](source)
            # A member of mass 0 is never drawn, so it may be undefined or false.
            found = [(x, w, not is_symbolic(w) or sym.compare(">", w, 0)) for x, w in weighted]
            return found, total

        def rows(i: int, env: Env, listed: list[Row], weight: Any, guard: Any) -> Iterator[Row]:
            names, _, test = loops[i]
            spend(len(listed) * steps, "the z3 encoding")
            env, is_last = dict(env), i + 1 == len(loops)
            for x, w, present in listed:
                assign(env, names, x)
                reached = sym.both(guard, present)
                if test is not None:
                    reached = sym.both(reached, encoder.under(reached, partial(test, env), False))
                value = encoder.under(reached, partial(body if is_last else loops[i + 1][1], env))
                if value is NO_VALUE:
                    continue
                if is_last:  # an unknown weight is 0 where it is absent, and needs no condition
                    weighs = self.is_mean and is_symbolic(w)
                    yield value, sym.times(weight, w), True if weighs else reached
                else:
                    inner = items(i + 1, value)[0]
                    yield from rows(i + 1, env, inner, sym.times(weight, w), reached)

        def run(env: Env) -> Any:
            listed, total = items(0, loops[0][1](env))
            return self.combine_symbolic(encoder, term, list(rows(0, env, listed, 1, True)), total)

        return run

    def write_body(self, body: Term, writer: Writer) -> str:
        return writer.text(body)

    def write_around(self, generator: str) -> str:
        return f"{self.name}({generator})"

    def write(self, term: App, writer: Writer) -> tuple[str, Binding]:
        assert isinstance(term, Fold)
        inner = writer.binding([x for b in term.binders for x in b.names])
        text = self.write_body(term.body, inner)
        for b in term.binders:
            text += f" for {', '.join(b.names)} in {inner.text(b.source, Binding.OR)}"
            if b.condition != TRUE:
                text += f" if {inner.text(b.condition, Binding.OR)}"
        return self.write_around(text), Binding.ATOM

    def latex(self, term: App, writer: LatexWriter) -> Form:
        assert isinstance(term, Fold)
        ranges = [part for b in term.binders for part in latex_range(b, writer, self.is_mean)]
        return self.latex_loops(term, ", ".join(ranges), writer)

    def latex_loops(self, term: Fold, ranges: str, writer: LatexWriter) -> Form:
        """By default it is written as in the plain notation."""
        text = writer.text(term.body, Binding.OR)
        for b in term.binders:
            source, *test = latex_range(b, writer, is_mean=False)
            text += rf" \text{{ for }} {source}" + "".join(rf" \text{{ if }} {p}" for p in test)
        return self.latex_generator(text)

    def latex_generator(self, generator: str) -> Form:
        return latex.applied(latex.operator_name(self.name), generator), Binding.ATOM

    def typeset(self, term: App, setter: Setter) -> Formula:
        assert isinstance(term, Fold)
        return self.typeset_loops(term, setter.binding([x for b in term.binders for x in b.names]))

    def typeset_loops(self, term: Fold, setter: Setter) -> Formula:
        ranges = [part for b in term.binders for part in typeset_range(b, setter)]
        return applied(word(self.name), related(setter(term.body), ":", commas(ranges)))


def assign(env: Env, names: Sequence[str], item: Any) -> None:
    if len(names) == 1:
        env[names[0]] = item
    elif isinstance(item, tuple) and len(item) == len(names):
        env.update(zip(names, item, strict=True))
    else:
        raise InputError(f"{item!r} cannot be unpacked into {', '.join(names)}")


def latex_range(binder: Binder, writer: LatexWriter, is_mean: bool) -> list[str]:
    """Where the variable runs, and then the condition if there is one."""
    letters = ", ".join(map(latex_name, binder.names))
    x = letters if len(binder.names) == 1 else f"({letters})"
    sign = r"\sim" if is_mean else r"\in"
    runs = f"{x} {sign} {writer.text(binder.source, Binding.UNION)}"
    if binder.condition == TRUE:
        return [runs]
    return [runs, writer.text(binder.condition, Binding.ATOM)]  # in brackets, it binds nothing


def typeset_variables(binder: Binder) -> Formula:
    letters = commas(map(name, binder.names))
    return letters if len(binder.names) == 1 else fenced("(", letters, ")")


def typeset_range(binder: Binder, setter: Setter) -> list[Formula]:
    """Where the variable runs, and then the condition if there is one."""
    x, source = typeset_variables(binder), binder.source
    if isinstance(source, App) and source.operator.name == "subsets" and len(source.args) == 1:
        runs = related(x, "⊆", setter(source.args[0]))
    elif source.sort.is_weighted:
        runs = related(x, "in", applied(word("supp"), setter(source)))
    else:
        runs = related(x, "in", setter(source))
    return [runs] if binder.condition == TRUE else [runs, setter(binder.condition)]
