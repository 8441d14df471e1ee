"""A proof as it is handed in, in LaTeX or Markdown, as the lines of a script.

A display is a step. So is a formula in a sentence such as "Hence $a < b$". Any other sentence is
a remark, and a relation in it is used if it follows.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from shatterproof.documents import comments
from shatterproof.documents.conditions import Condition, ConditionKind, conditions_in
from shatterproof.documents.formulas import FormulaText, Part, Words, tidy
from shatterproof.documents.macros import Document
from shatterproof.documents.outline import Closing, Environment, Opening, Sentence, outline
from shatterproof.documents.phrases import Phrase, Role, phrases
from shatterproof.language.claims import AbbreviationText, Names, infer_claim
from shatterproof.language.declarations import declare
from shatterproof.language.parser import Namespace
from shatterproof.proofs.reading.script import MAX_LINES, MAX_NESTING, ProofError, ScriptLine
from shatterproof.syntax.conventions import Conventions
from shatterproof.syntax.reader import plain_name
from shatterproof.values.errors import InputError

_IN_A_CHAIN = {
    **{sign: sign for sign in ("<", "<=", "==", ">=", ">")},
    **{"subseteq": "<=", "supseteq": ">=", "subsetneq": "<", "supsetneq": ">"},
}
_CONNECTING = frozenset(
    """and also now that we it this which finally first next clearly indeed , ; : § step""".split()
)
_STATES_A_GOAL = re.compile(r"\b(?:show|prove|claim|want|need|suffices|goal|must)\b")
_BASE = re.compile(r"\bbase(?: case)?\b|\bbasis\b")
_STEP = re.compile(r"\binducti(?:on|ve) (?:step|case)\b")


@dataclass
class _Argument:
    """One statement with its proof. Either may be empty."""

    statement: list[Sentence] = field(default_factory=list)
    proof: list[Sentence] = field(default_factory=list)


def conventions_of(document: Document, conventions: Conventions) -> Conventions:
    for comment in document.comments:
        conventions = comments.conventions_after(comment, conventions)
    return replace(conventions, latex=True)


def lines_of(document: Document, namespace: Namespace, *, has_goal: bool) -> list[ScriptLine]:
    """The last statement is the goal, and the earlier ones are lemmas."""
    *earlier, last = _arguments(document)
    lines, lemmas = list[ScriptLine](), list[str]()
    for argument in earlier:
        block = _Writer(document, namespace, lemmas).lines(argument, has_goal=False)
        lemmas.append(f"lemma_{len(lemmas) + 1}")
        lines.append(ScriptLine(block[0].number, "lemma", lemmas[-1], block=block))
    lines += _Writer(document, namespace, lemmas).lines(last, has_goal=has_goal)
    if len(parts := [part for line in lines for part in line.parts]) > MAX_LINES:
        raise ProofError(parts[-1].number, f"the proof is too long: the limit is {MAX_LINES} lines")
    return lines


def _arguments(document: Document) -> list[_Argument]:
    found, open_kinds = [_Argument()], list[Environment]()
    for block in outline(document):
        if isinstance(block, Opening):
            if block.kind in (Environment.STATEMENT, Environment.QUESTION) and not open_kinds:
                found.append(_Argument())
            open_kinds.append(block.kind)
        elif isinstance(block, Closing):
            del open_kinds[-1:]
        elif isinstance(block, Sentence):
            is_stating = open_kinds[:1] in ([Environment.STATEMENT], [Environment.QUESTION])
            (found[-1].statement if is_stating else found[-1].proof).append(block)
    stated = [argument for argument in found if argument.statement and argument.proof]
    return stated or [_Argument(found[-1].statement, [s for each in found for s in each.proof])]


class _Writer:
    def __init__(self, document: Document, namespace: Namespace, lemmas: Sequence[str]) -> None:
        self.document, self.namespace, self.lemmas = document, namespace, tuple(lemmas)
        self.top: list[ScriptLine] = []
        self.open: list[ScriptLine] = []  # the blocks that the next line goes into
        self.measure = ""  # the variable of the induction

    def number(self, offset: int) -> int:
        return self.document.place_of(offset).line

    def lines(self, argument: _Argument, *, has_goal: bool) -> list[ScriptLine]:
        stating, proof = argument.statement, argument.proof
        if not (stating or has_goal):
            count = next((i for i, s in enumerate(proof) if _takes_a_step(s)), len(proof))
            stating, proof = proof[:count], proof[count:]
            if not _goals(stating) and proof:  # the first step's sentence may also assume
                stating = [*stating, replace(proof[0], parts=_without_claims(proof[0]))]
        for sentence in proof:
            self.sentence(sentence)
        return self.top if has_goal else [*self.header(stating), *self.top]

    # The header

    def header(self, sentences: Sequence[Sentence]) -> list[ScriptLine]:
        cut = [phrase for sentence in sentences for phrase in phrases(sentence.parts)]
        said = [each for phrase in cut if phrase.assumes for each in conditions_in(phrase)]
        said += [each for c in self.document.comments for each in comments.conditions_in_comment(c)]
        lines = [line for each in said if (line := self.stated(each))]
        if goals := _goals(sentences):
            text = r" \land ".join(f"({goal})" if goals[1:] else str(goal) for goal in goals)
            show = ScriptLine(self.number(goals[-1].start), "show", text.rstrip(" .,"))
        else:
            show = self.last_chain()
        lines = [replace(line, number=min(line.number, show.number)) for line in lines]
        return [ScriptLine(show.number, "for", self.declarations(said, show)), *lines, show]

    def stated(self, condition: Condition) -> ScriptLine | None:
        number = self.number(condition.offset)
        if condition.kind is ConditionKind.PREMISE:
            return ScriptLine(number, "given", condition.text.rstrip(" .,"))
        return (
            _definition(condition, number) if condition.kind is ConditionKind.DEFINITION else None
        )

    def last_chain(self) -> ScriptLine:
        """Without a statement, the goal is what the last chain says of its two ends."""
        chain = next((line for line in reversed(self.top) if line.kind == "claim"), None)
        if chain is None:
            raise ProofError(1, "there is no statement to prove, and no displayed step")
        if not chain.links:
            return replace(chain, kind="show", hints=())
        signs = {link.relation for link in chain.links}
        sign = next(each for each in ("<", ">", "<=", ">=", "==") if each in signs)
        return ScriptLine(chain.number, "show", f"{chain.text} {sign} {chain.links[-1].text}")

    def declarations(self, said: Sequence[Condition], show: ScriptLine) -> str:
        """Return the `for` line that declares the statement's variables.

        A letter such as eps usually ranges over (0, 1). If a premise bounds it, it is any real.
        """
        defined = [each for each in said if each.kind is ConditionKind.DEFINITION]
        abbreviations = {
            each.names[0]: AbbreviationText(each.text, each.parameters) for each in defined
        }
        sorts = {c.names[0]: c.text for c in said if c.kind is ConditionKind.SORT and c.text}
        premises = [each for each in said if each.kind is ConditionKind.PREMISE]
        conventions = conventions_of(self.document, Conventions()).completed()
        names = Names(self.namespace, {}, abbreviations, "has no sort", conventions)
        try:
            declared = declare(", ".join(map(": ".join, sorts.items())))
            inferred = infer_claim(show.text, names, declared, [p.text for p in premises]).variables
        except InputError as error:
            raise ProofError(show.number, f"the statement cannot be read: {error}") from None
        limited = {name for premise in premises for name in premise.names}
        found = {v.name: v.range.name for v in inferred}
        found |= {
            v.name: "Real" for v in inferred if v.name in limited and v.range.is_in_unit_interval
        }
        return ", ".join(map(": ".join, (found | sorts).items()))

    # The steps

    def add(self, line: ScriptLine) -> None:
        (self.open[-1].block if self.open else self.top).append(line)

    def begin(self, line: ScriptLine, *ending: str) -> None:
        """Open a block, after closing the nearest one of the kinds that it follows."""
        self.end(*ending)
        self.add(line)
        self.open.append(line)
        if len(self.open) > MAX_NESTING:
            raise ProofError(
                line.number, f"blocks are nested too deeply: the limit is {MAX_NESTING}"
            )

    def end(self, *kinds: str) -> bool:
        places = [i for i, line in enumerate(self.open) if line.kind in kinds]
        del self.open[places[-1] if places else len(self.open) :]
        return bool(places)

    def sentence(self, sentence: Sentence) -> None:
        cut, number = phrases(sentence.parts), self.number(sentence.offset + 1)
        words = _words(sentence)
        formulas = [formula for phrase in cut for formula in phrase.formulas]
        number = self.number(formulas[0].start) if formulas else number
        if self.structure(words, formulas, number):
            cut = [phrase for phrase in cut if not phrase.assumes]
        count = len(self.open[-1].block if self.open else self.top)
        hints = self.hints(cut)
        for phrase in sorted(cut, key=lambda phrase: phrase.role is not Role.REASON):
            if phrase.assumes:
                self.assumption(phrase)
            elif not _STATES_A_GOAL.search(words) or "which" in words:
                for formula in phrase.formulas:
                    self.formula(formula, phrase, hints)
        if re.search(r"\bcontradict", words) and not any(phrase.assumes for phrase in cut):
            self.add(ScriptLine(number, "claim", "False", "a contradiction"))
            self.end("assume")
        elif count == len(self.open[-1].block if self.open else self.top):
            self.add(ScriptLine(number, "remark", words))

    def structure(self, words: str, formulas: Sequence[FormulaText], number: int) -> bool:
        """Follow a sentence that begins an induction or one of its parts."""
        if not self.measure and re.search(r"\binduction (?:on|over)\b", words) and formulas:
            self.measure = str(formulas[0])
            self.open.clear()
            self.add(ScriptLine(number, "induction", self.measure, f"induction on {self.measure}"))
            return True
        kinds = [line.kind for line in self.open]
        starts = [f for f in formulas if f.signs == ["=="] and f.sides[0].strip() == self.measure]
        if self.measure and not {"base", "step"} & set(kinds) and (_BASE.search(words) or starts):
            self.open.clear()
            self.begin(
                ScriptLine(number, "base", str(starts[0]) if starts else "", "the base case")
            )
            return True
        if "base" in kinds and (_STEP.search(words) or re.search(r"\b(?:assume|suppose)\b", words)):
            self.begin(ScriptLine(number, "step", "", "the inductive step"), "base")
            return True
        if re.search(r"\b(?:in )?(?:both|all|either|each) cases?\b", words):
            self.end("case", "otherwise")
        return "step" in kinds and bool(
            re.search(r"\b(?:assume|suppose)\b.*\bholds|hypothesis", words)
        )

    def hints(self, cut: Sequence[Phrase]) -> tuple[str, ...]:
        found = [
            " ".join(w for w in p.words if w.isalpha() or "'" in w)
            for p in cut
            if p.role is Role.REASON
        ]
        found = ["induction" if "inducti" in hint else hint for hint in found if hint]
        cites_a_lemma = any("lemma" in hint.split() for hint in found)
        return (*found, *(self.lemmas if cites_a_lemma else ()))

    def assumption(self, phrase: Phrase) -> None:
        if phrase.opening == "otherwise":
            self.begin(ScriptLine(self.last_number(), "otherwise", "", "otherwise"), "case")
        premises = []
        for condition in conditions_in(phrase):
            number = self.number(condition.offset)
            if condition.kind is ConditionKind.DEFINITION:
                self.add(_definition(condition, number))
            elif condition.kind is ConditionKind.PREMISE:
                premises.append(
                    ScriptLine(number, "assume", condition.text.rstrip(" .,"), condition.text)
                )
        if premises and phrase.opening in ("case", "if", "when"):
            text = r" \land ".join(f"({line.text})" for line in premises)
            self.begin(replace(premises[0], kind="case", text=text), "case")
        else:
            for line in premises:
                self.begin(line)

    def last_number(self) -> int:
        return self.top[-1].last if self.top else 1

    def formula(self, formula: FormulaText, phrase: Phrase, hints: tuple[str, ...]) -> None:
        if not formula.signs:
            return
        beside = phrases(formula.asides)
        for reason in (f for each in beside if each.role is Role.REASON for f in each.formulas):
            self.formula(reason, Phrase(Role.REASON, ""), ())
        words = [word for each in beside if each.role is Role.CLAIM for word in each.words]
        hints = (*hints, *self.hints([*beside, Phrase(Role.REASON, "", [*words])]))
        is_stated = phrase.role is Role.CLAIM and all(
            w in _CONNECTING or w.isdecimal() for w in phrase.words
        )
        if formula.signs[0] == ":=":
            name = plain_name(formula.sides[0])
            self.add(
                ScriptLine(
                    self.number(formula.start), "let", f"{name} = {formula.sides[1]}", str(formula)
                )
            )
        elif formula.display is not None or is_stated:
            self.chain(formula, hints)
        else:
            self.add(
                ScriptLine(
                    self.number(formula.start), "aside", str(formula), str(formula), hints=hints
                )
            )

    def chain(self, formula: FormulaText, hints: tuple[str, ...]) -> None:
        assert formula.chain
        sides, signs = [tidy(side) for side in formula.sides], formula.chain.signs
        number = self.number(formula.start + signs[0].start)
        if formula.chain.is_compound or not all(sign.text in _IN_A_CHAIN for sign in signs):
            self.add(
                ScriptLine(number, "claim", tidy(formula.text), tidy(formula.text), hints=hints)
            )
            return
        siblings = self.open[-1].block if self.open else self.top
        head = next((line for line in reversed(siblings) if line.kind == "claim"), None)
        if sides[0] or head is None:
            self.add(head := ScriptLine(number, "claim", sides[0], sides[0]))
        for sign, side in zip(signs, sides[1:], strict=True):
            written = f"{formula.text[sign.start : sign.end]} {side}"
            written = written if head.links else f"{head.text} {written}"
            number, relation = self.number(formula.start + sign.start), _IN_A_CHAIN[sign.text]
            head.links.append(ScriptLine(number, "link", side, written, "", relation, hints))


def _words(sentence: Sentence) -> str:
    return " ".join(part.text for part in sentence.parts if isinstance(part, Words)).lower()


def _definition(condition: Condition, number: int) -> ScriptLine:
    parameters = f"({', '.join(condition.parameters)})" if condition.parameters else ""
    text = f"{condition.names[0]}{parameters} = {tidy(condition.text)}"
    return ScriptLine(number, "let", text, f"let {text}")


def _claims(sentence: Sentence) -> list[FormulaText]:
    claiming = (phrase for phrase in phrases(sentence.parts) if phrase.role is Role.CLAIM)
    return [formula for phrase in claiming for formula in phrase.formulas if formula.signs]


def _announces(sentence: Sentence) -> bool:
    return _STATES_A_GOAL.search(_words(sentence)) is not None


def _takes_a_step(sentence: Sentence) -> bool:
    return not _announces(sentence) and bool(_claims(sentence))


def _goals(sentences: Sequence[Sentence]) -> list[FormulaText]:
    """Return the formulas that are claimed by the last sentence that claims any."""
    for sentence in reversed(sentences):
        if found := _claims(sentence):
            return found
    return []


def _without_claims(sentence: Sentence) -> tuple[Part, ...]:
    claimed = _claims(sentence)
    return tuple(part for part in sentence.parts if part not in claimed)
