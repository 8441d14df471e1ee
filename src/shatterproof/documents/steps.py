"""Each relation sign of a document's displays, with the conditions that are in force there.

When it is unclear how long a condition holds, it is kept. An extra condition can only hide an
error, whereas a missing one would refute a correct step.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from shatterproof.documents import comments
from shatterproof.documents.conditions import (
    Condition,
    ConditionKind,
    conditions_in,
    defined_by,
    unread,
)
from shatterproof.documents.files import Place
from shatterproof.documents.formulas import FormulaText, tidy
from shatterproof.documents.macros import Comment, Document, Notice
from shatterproof.documents.outline import Closing, Environment, Heading, Opening, Sentence, outline
from shatterproof.documents.phrases import Phrase, Role, phrases
from shatterproof.syntax.conventions import Conventions
from shatterproof.syntax.names import letter_of
from shatterproof.values.errors import InputError

CLAIM, HYPOTHESIS, DEFINITION = "claim", "hypothesis", "definition"

# With one of these words, a sentence may not be saying that its display always holds.
_HEDGES = re.compile(
    r"\b(?:probability|w p|surely|want\w*|wish\w*|need\w*|requir\w*|suffic\w*|enough|would|like"
    r"|must"
    r"|solv\w*|equations?|iff|only|equivalent\w*|false|not|no|wrong|contradict\w*|fails?|cannot"
    r"|approximate\w*|roughly|asymptotic\w*|large|small|ensure\w*|guarantee\w*|conditions?|event"
    r"|constraints?|whether|either|or|until|called|say|said|means|should|goal|optim\w*|assumptions?"
    r"|hypothes[ie]s(?! class)|generality|wlog|symmetry|update\w*|rule|model|constant)\b|⟺"
)
_ASSUMES_IN_WORDS = re.compile(r"\b(?:generality|wlog|w l o g|contradiction)\b")


@dataclass(frozen=True)
class DisplayedStep:
    place: Place
    left: str
    sign: str  # its plain spelling
    right: str
    text: str  # the three together, as they were written
    role: str = CLAIM
    conditions: tuple[Condition, ...] = ()
    reasons: tuple[Condition, ...] = ()  # what the author says that it follows from
    hedge: str = ""  # a word such as "probability", with which it may not hold in every case
    is_stated: bool = False  # it stands in a theorem or a lemma
    conventions: Conventions = field(default_factory=Conventions)
    heading: str = ""  # of the environment or the section
    heading_offset: int = 0  # tells two lemmas apart, which have the same heading
    display: int = 0  # the offset of its display


@dataclass
class _Scope:
    kind: Environment | None
    name: str
    label: str = ""
    offset: int = 0
    conditions: list[Condition] = field(default_factory=list)

    def forget(self, names: Iterable[str], *, only_passing: bool = False) -> None:
        """Drop the conditions on these letters, because the text introduces them again."""
        letters = set(map(letter_of, names))
        self.conditions = [
            each
            for each in self.conditions
            if letters.isdisjoint(map(letter_of, each.names) if each.names else each.letters)
            or (only_passing and not each.is_passing)
            or each.is_settled
        ]


def steps_of(document: Document) -> list[DisplayedStep]:
    return list(_StepCollector(document).steps())


class _StepCollector:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.scopes = [_Scope(None, "")]
        self.statements: list[_Scope] = []  # a later proof takes their conditions
        self.conventions = Conventions(latex=True)
        self.comments = list(reversed(document.comments))
        self.skips = False

    def steps(self) -> Iterator[DisplayedStep]:
        for block in outline(self.document):
            self.take_comments(
                self.line_end(block.end) if isinstance(block, Sentence) else block.offset
            )
            match block:
                case Heading():
                    self.new_section(block)
                case Opening():
                    self.open(block)
                case Closing() if len(self.scopes) > 1:
                    self.close()
                case Sentence():
                    yield from self.sentence(block)

    def line_end(self, offset: int) -> int:
        """A comment at the end of a line belongs to what stands on that line."""
        place, waiting = self.document.place_of(max(offset - 1, 0)), self.comments[-1:]
        return max([offset, *(each.offset for each in waiting if each.place == place)])

    def take_comments(self, offset: int) -> None:
        while self.comments and self.comments[-1].offset <= offset:
            self.take_comment(self.comments.pop())

    def take_comment(self, comment: Comment) -> None:
        self.skips |= comments.is_skip(comment)
        try:
            self.conventions = comments.conventions_after(comment, self.conventions)
            self.scopes[-1].conditions += comments.conditions_in_comment(comment)
        except InputError as error:
            self.document.notices.append(Notice(comment.place, str(error), comment.offset))

    def new_section(self, heading: Heading) -> None:
        """Mark the last section's premises as unread, since they may no longer hold."""
        earlier = [
            each
            for each in self.scopes[0].conditions
            if each.letters and (each.kind is ConditionKind.UNREAD or not each.is_passing)
        ]
        kept = (
            replace(each, kind=ConditionKind.UNREAD) if each.kind is ConditionKind.PREMISE else each
            for each in earlier
            if each.kind is not ConditionKind.SORT and not each.is_settled
        )
        title = "".join(part.text for part in heading.title).strip()
        self.scopes = [_Scope(None, title, offset=heading.offset, conditions=list(kept))]

    def open(self, opening: Opening) -> None:
        scope = _Scope(opening.kind, opening.name, opening.label, opening.offset)
        if opening.kind is Environment.PROOF and len(self.scopes) == 1 and self.statements:
            named = (each for each in self.statements if opening.label == each.label != "")
            statement = next(named, self.statements[-1])
            scope.name, scope.label = f"{opening.name} of the {statement.name.lower()}", ""
            scope.conditions = [replace(each, is_passing=False) for each in statement.conditions]
        self.scopes.append(scope)

    def close(self) -> None:
        scope = self.scopes.pop()
        if scope.kind in (Environment.STATEMENT, Environment.QUESTION):
            self.statements.append(scope)
        elif scope.kind in (Environment.DEFINITION, Environment.ASSUMPTION):
            lasting = (
                (ConditionKind.DEFINITION,)
                if scope.kind is Environment.DEFINITION
                else tuple(ConditionKind)
            )
            self.scopes[-1].conditions += [c for c in scope.conditions if c.kind in lasting]

    def in_force(self) -> list[Condition]:
        """The conditions that hold here. A theorem's letters shadow those of the text around it."""
        outer, *inner = self.scopes
        visible = replace(outer)
        if inner:
            visible.conditions = [each for each in outer.conditions if each.letters]
            visible.forget(name for each in inner[0].conditions for name in each.names)
        return [each for scope in (visible, *inner) for each in scope.conditions]

    def sentence(self, sentence: Sentence) -> Iterator[DisplayedStep]:
        cut, scope = phrases(sentence.parts), self.scopes[-1]
        said = {i: self.conditions(phrase, cut, i) for i, phrase in enumerate(cut)}
        words = " ".join(" ".join([phrase.opening, *phrase.words]) for phrase in cut)
        for phrase, found in zip(cut, said.values(), strict=True):
            introduces = (
                each
                for each in found
                if each.kind in (ConditionKind.SORT, ConditionKind.DEFINITION)
            )
            names = [name for each in introduces for name in each.names]
            is_anew = phrase.opening == "let" and scope.kind is None
            defined = [each.names[0] for each in found if each.kind is ConditionKind.DEFINITION]
            scope.forget(names, only_passing=not is_anew)
            scope.conditions = [
                each for each in scope.conditions
                if not (each.kind is ConditionKind.DEFINITION and each.names[0] in defined)
            ]  # fmt: skip
        # "where" and "for all" may follow the display that they are about.
        scope.conditions += [each for found in said.values() for each in found]
        if _ASSUMES_IN_WORDS.search(words):
            scope.conditions.append(Condition(ConditionKind.UNREAD, words[:80], sentence.offset))
        hedge = found_hedge[0] if (found_hedge := _HEDGES.search(words)) else ""
        reasons = [
            each for phrase in cut if phrase.role is Role.REASON for each in _reasons(phrase)
        ]
        implying: list[Condition] = []  # what stands before an arrow holds after it
        for i, phrase in enumerate(cut):
            following = cut[i + 1].opening if i + 1 < len(cut) else ""
            for formula in phrase.formulas:
                is_premise = following in ("⟹", "⟺") and phrase.opening not in ("⟹", "⟺")
                if formula.display is not None and not self.skips:
                    role = self.role(formula, phrase, is_premise)
                    yield from self.display(formula, role, hedge, reasons)
                if following in ("⟹", "⟺") and formula.signs:
                    implying += _reasons(Phrase(Role.REASON, "", [replace(formula, display=None)]))
                    scope.conditions.append(implying[-1])
                elif not phrase.assumes:
                    self.remember(formula, phrase, is_assumed=bool(hedge))
        scope.conditions = [each for each in scope.conditions if each not in implying]
        # A condition without letters, such as "with high probability", ends with its sentence,
        # unless it follows "suppose" or "assume" or stands in a statement.
        if scope.kind not in (Environment.STATEMENT, Environment.ASSUMPTION):
            brief = [
                c
                for i, p in enumerate(cut)
                if not p.opening.startswith(("suppos", "assum"))
                for c in said[i]
            ]
            scope.conditions = [c for c in scope.conditions if c.letters or c not in brief]
        self.skips &= not any(f.display for phrase in cut for f in phrase.formulas)

    def conditions(self, phrase: Phrase, cut: Sequence[Phrase], i: int) -> list[Condition]:
        if not phrase.assumes:
            return []
        found = conditions_in(phrase)
        # In "suppose $a_i > 0$ for all $i$", the last phrase belongs inside the one before it.
        before = cut[i - 1] if i else None
        if before and before.assumes and phrase.opening == "for" and before.formulas:
            inside = before.formulas[-1]
            letters = frozenset().union(*(formula.letters for formula in phrase.formulas))
            if before.items[-1] is inside and inside.signs and letters & inside.letters:
                found.append(unread(before, inside.letters))
        return found

    def role(self, formula: FormulaText, phrase: Phrase, is_premise: bool) -> str:
        if ":=" in formula.signs or self.scopes[-1].kind is Environment.DEFINITION:
            return DEFINITION
        names = defined_by(formula) if formula.signs[:1] == ["=="] else None
        if names and (phrase.assumes or not self.is_introduced(names[0])):
            return DEFINITION
        is_assumed = phrase.assumes and phrase.role is not Role.EXISTENCE
        return (
            HYPOTHESIS
            if is_assumed or is_premise or self.scopes[-1].kind is Environment.ASSUMPTION
            else CLAIM
        )

    def is_introduced(self, name: str) -> bool:
        return any(name in each.names for each in self.in_force())

    def remember(self, formula: FormulaText, phrase: Phrase, *, is_assumed: bool) -> None:
        """Record a formula that is not an assumption, since it may define or limit its letters."""
        if phrase.role is Role.REASON:
            return
        scope, names = (
            self.scopes[-1],
            defined_by(formula) if formula.signs[:1] in (["=="], [":="]) else None,
        )
        if names and (":=" in formula.signs or not self.is_introduced(names[0])):
            text, parameters = formula.sides[1], tuple(names[1:])
            scope.conditions.append(
                Condition(
                    ConditionKind.DEFINITION,
                    text,
                    formula.start,
                    (names[0],),
                    formula.letters,
                    parameters,
                )
            )
            return
        known = {letter_of(name) for each in self.in_force() for name in each.names}
        is_described = not formula.signs and bool({"is", "are"} & set(phrase.words))
        is_chosen = bool(names) and formula.display is None
        letters = (
            formula.letters if is_assumed or is_described or is_chosen else formula.letters - known
        )
        if letters and (
            formula.display is None or is_assumed or scope.kind is not Environment.STATEMENT
        ):
            written = " ".join(formula.text.split())
            scope.conditions.append(
                Condition(
                    ConditionKind.UNREAD,
                    f"${written}$",
                    formula.start,
                    (),
                    letters,
                    is_passing=not is_described,
                )
            )

    def display(
        self, formula: FormulaText, role: str, hedge: str, reasons: Sequence[Condition]
    ) -> Iterator[DisplayedStep]:
        if formula.chain is None or formula.display is None:
            return
        beside = phrases(formula.asides)
        own = [each for phrase in beside if phrase.assumes for each in conditions_in(phrase)]
        reasons = [
            *reasons,
            *(each for phrase in beside if not phrase.assumes for each in _reasons(phrase)),
        ]
        said = _HEDGES.search(" ".join(word for phrase in beside for word in phrase.words))
        conditions = [each for each in (*self.in_force(), *own) if each.offset != formula.start]
        sides, kind = formula.chain.sides, self.scopes[-1].kind
        for i, (left, sign, right) in enumerate(
            zip(sides, formula.chain.signs, sides[1:], strict=False)
        ):
            if role == DEFINITION and i > 0 and (names := defined_by(formula)):
                role = (
                    CLAIM
                    if self.scopes[-1].kind is not Environment.DEFINITION and len(names) == 1
                    else role
                )
            yield DisplayedStep(
                self.document.place_of(formula.start + sign.start),
                tidy(left.text),
                sign.text,
                tidy(right.text),
                tidy(
                    formula.text
                    if formula.chain.is_compound
                    else formula.text[left.start : right.end]
                ),
                role,
                tuple(conditions),
                tuple(reasons),
                hedge or (said[0] if said else ""),
                kind is Environment.STATEMENT,
                self.conventions,
                self.scopes[-1].name,
                self.scopes[-1].offset,
                formula.display.start,
            )


def _reasons(phrase: Phrase) -> Iterator[Condition]:
    for formula in phrase.formulas:
        if formula.signs and formula.display is None:
            yield Condition(ConditionKind.PREMISE, formula.text, formula.start, (), formula.letters)
