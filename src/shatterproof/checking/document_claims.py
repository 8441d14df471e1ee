"""Turn a step of a document into a claim, with the document's conditions as premises."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from shatterproof.core.terms import COMPARISONS, App, Const, Fold, Term, Var, constant, walk
from shatterproof.documents.conditions import Condition, ConditionKind
from shatterproof.documents.formulas import letters_in
from shatterproof.documents.steps import DisplayedStep
from shatterproof.language.claims import AbbreviationText, Names, infer_claim
from shatterproof.language.declarations import declare
from shatterproof.language.statements import Clause
from shatterproof.operators.build import operation
from shatterproof.sorts import REALS, Variable
from shatterproof.syntax.conventions import Ambiguous, Conventions
from shatterproof.syntax.names import letter_of
from shatterproof.values.errors import InputError
from shatterproof.values.wording import shorten
from shatterproof.vocabulary import NAMESPACE

_MOST_CONDITIONS = 16  # for one step, only this many of the nearest conditions are read
# A letter with a superscript in brackets, such as x^{(i)} or w^{(t + 1)}.
_BRACKETED_SUPERSCRIPT = re.compile(
    r"(?<![a-zA-Z])(?:\\[a-zA-Z]+|[a-df-zA-Z])[\s}]*(?:_\w|_\{\w*\})?\^\s*\{\s*\(([^()]*)\)\s*\}"
)
_UNDECLARED = "has no meaning that could be worked out"


@dataclass(frozen=True)
class DocumentClaim:
    clause: Clause
    doubts: tuple[str, ...]  # the reasons why a counterexample may not show an error


def claim_of(
    step: DisplayedStep, conventions: Conventions, *, with_reasons: bool = False
) -> DocumentClaim:
    """Raise InputError if the step cannot be read. An unread condition only adds a doubt."""
    if not (step.left and step.right):
        raise InputError("one side of the relation is missing")
    # Most steps that cannot be read fail here, before their conditions are tried one by one.
    Names(NAMESPACE, conventions=conventions.completed()).read([step.text], free=True)
    relevant = _relevant(step)
    readable = [each for each in relevant if each.kind is not ConditionKind.UNREAD]
    if with_reasons:
        readable += [each for each in step.reasons if each.letters <= letters_in(step.text)]
    used, clause = _with_conditions(step, readable[-_MOST_CONDITIONS:], conventions)
    settled = frozenset().union(*(each.letters for each in used if each.is_settled))
    folds = (part for part in walk(clause.conclusion) if isinstance(part, Fold))
    bound = {letter_of(x) for fold in folds for binder in fold.binders for x in binder.names}
    bound -= {letter_of(v.name) for v in clause.variables}
    letters = letters_in(step.text).union(*(each.letters for each in used)) - bound
    unread = [
        each
        for each in relevant
        if each not in used and not _is_settled(each, settled)
        if letters & each.letters or (clause.variables and not each.letters)
    ]
    doubts = [f"“{_shortened(each)}” was not understood" for each in reversed(unread)]
    if not settled:
        doubts += _doubts(step, clause, used)
    return DocumentClaim(_with_usual_ranges(clause, used), tuple(dict.fromkeys(doubts)))


def _is_settled(condition: Condition, letters: frozenset[str]) -> bool:
    """Whether the author's comments take the place of a condition that was not read."""
    return not condition.is_settled and bool(
        letters & condition.letters or (letters and not condition.letters)
    )


def _shortened(condition: Condition) -> str:
    text = " ".join(condition.text.split())
    text = f"{condition.names[0]} = {text}" if condition.kind is ConditionKind.DEFINITION else text
    return shorten(text, 70)


def _relevant(step: DisplayedStep) -> list[Condition]:
    """The conditions that mention the step's letters, or the letters of such a condition."""
    letters, found = set(letters_in(step.text)), set[Condition]()

    def is_relevant(condition: Condition) -> bool:
        if condition.kind in (ConditionKind.DEFINITION, ConditionKind.SORT):
            return letter_of(condition.names[0]) in letters
        return not condition.letters or not letters.isdisjoint(condition.letters)

    while new := [each for each in step.conditions if each not in found and is_relevant(each)]:
        found.update(new)
        letters.update(*(each.letters for each in new if each.kind is not ConditionKind.UNREAD))
    return [each for each in step.conditions if each in found]


def _with_conditions(
    step: DisplayedStep, conditions: Sequence[Condition], conventions: Conventions
) -> tuple[list[Condition], Clause]:
    """The claim under all the conditions, or else under those that can be read with it."""
    with suppress(_Unread):
        return list(conditions), _clause(step, conditions, conventions)
    used = [each for each in conditions if each.kind is ConditionKind.SORT]
    try:
        clause = _clause(step, used, conventions)
    except _Unread:
        try:
            used, clause = [], _clause(step, [], conventions)
        except _Unread as error:
            raise InputError(str(error)) from None
    for condition in (each for each in conditions if each.kind is not ConditionKind.SORT):
        with suppress(_Unread):
            clause = _clause(step, [*used, condition], conventions)
            used.append(condition)
    return used, clause


class _Unread(Exception):
    pass


def _clause(
    step: DisplayedStep, conditions: Sequence[Condition], conventions: Conventions
) -> Clause:
    def saying(says: ConditionKind) -> list[Condition]:
        return [each for each in conditions if each.kind is says]

    texts = " ".join([step.text, *(each.text for each in conditions)])
    for found in _BRACKETED_SUPERSCRIPT.finditer(texts):
        if re.fullmatch(r"\s*\\?\w+\s*", found[1]):  # a power would need no brackets here
            raise _Unread(f"{found[0]} has an index above it; only subscripts are read as indices")
    shorthands = {
        c.names[0]: AbbreviationText(c.text, c.parameters) for c in saying(ConditionKind.DEFINITION)
    }
    sorts = sorted(saying(ConditionKind.SORT), key=lambda each: each.is_settled)
    declared = {c.names[0]: c.text for c in sorts if c.text and c.names[0] not in shorthands}
    own = {*shorthands, *(each.names[0] for each in sorts)}
    names = Names(
        {name: x for name, x in NAMESPACE.items() if name not in own},  # such as an author's e
        abbreviations=shorthands,
        undeclared=_UNDECLARED,
        conventions=conventions,
    )
    try:
        variables = declare(", ".join(map(": ".join, declared.items())))
        return infer_claim(
            step.text, names, variables, [c.text for c in saying(ConditionKind.PREMISE)]
        )
    except Ambiguous:
        raise
    except InputError as error:
        raise _Unread(getattr(error, "reason", str(error))) from None


def _doubts(step: DisplayedStep, clause: Clause, used: Sequence[Condition]) -> Iterator[str]:
    """Reasons to think that the step is a condition on its letters, and not a general claim."""
    if step.hedge:
        yield f"the sentence says “{step.hedge}”, so the step may be meant only for some cases"
    if found := _BRACKETED_SUPERSCRIPT.search(step.text):
        yield f"the superscript in {found[0]} may be an index and not a power"
    introduced = {name for each in used for name in each.names}
    drawn = {v.name for v in clause.variables if v.name == "D" and "D" not in letters_in(step.text)}
    unexplained = [v for v in clause.variables if v.name not in introduced | drawn]
    for v in unexplained:
        is_plain = v.range.name in ("Nat", "Real", "Unit", "Probability", "Class", "Subset")
        if not (is_plain and step.is_stated):
            yield f"the text does not say what {v.name} is"
    if _limits_a_letter(clause, step.is_stated and not unexplained):
        yield "its two sides have no letters in common, so it may be a condition on them"


def _limits_a_letter(clause: Clause, is_stated: bool) -> bool:
    """Whether it looks like a condition such as m >= 1/eps: no premise links its two sides."""
    conclusion = clause.conclusion
    if not (isinstance(conclusion, App) and len(conclusion.args) == 2):
        return False
    linked = set(conclusion.args[0].free)
    for _ in clause.premises:
        linked.update(*(p.free for p in clause.premises if not linked.isdisjoint(p.free)))
    if not linked.isdisjoint(conclusion.args[1].free):
        return False
    has_lone_letter = any(isinstance(side, Var) for side in conclusion.args)
    return has_lone_letter or (not is_stated and all(side.free for side in conclusion.args))


def _with_usual_ranges(clause: Clause, used: Sequence[Condition]) -> Clause:
    """Assume n >= 1 and 0 < eps < 1, as authors do, unless the text gives other bounds."""
    variables, premises = [], list(clause.premises)
    for v in clause.variables:
        bounds = list(_bounds(v, clause.premises))
        is_declared = any(
            c.kind is ConditionKind.SORT and c.text and v.name in c.names for c in used
        )
        if v.range.is_in_unit_interval and not is_declared and _leaves_unit(bounds):
            v = Variable(v.name, REALS)
        is_settled = any(c.is_settled and v.name in c.names for c in used)
        has_least = any(sign in (">", ">=", "==") for sign, _ in bounds)
        if v.is_natural and not (has_least or is_settled) and not re.match("[ijk]", v.name):
            premises.append(operation(">=", Var(v.sort, v.name), constant(1)))
        variables.append(v)
    return replace(clause, variables=tuple(variables), premises=tuple(premises))


def _bounds(v: Variable, premises: Sequence[Term]) -> Iterator[tuple[str, Term]]:
    """Each premise that compares the variable, as the sign and the other side."""
    for p in premises:
        if isinstance(p, App) and p.op in COMPARISONS:
            for sign, (one, other) in ((p.op, p.args), (p.operator.mirrored, p.args[::-1])):
                if one == Var(v.sort, v.name):
                    yield sign, other


def _leaves_unit(bounds: Sequence[tuple[str, Term]]) -> bool:
    """Whether the author's own bounds reach 0, 1 or beyond."""
    values = [(sign, x.value) for sign, x in bounds if isinstance(x, Const)]
    is_inside = [0 < x < 1 or (sign, x) in ((">", 0), ("<", 1)) for sign, x in values]
    return not all(is_inside) or any(
        not x.free and not isinstance(x, Const) and sign[0] == ">" for sign, x in bounds
    )
