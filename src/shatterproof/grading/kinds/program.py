"""What the questions share whose answer is a Python function: its file, and running it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, ClassVar

from shatterproof.grading.answers import MAX_ANSWER, MAX_PROGRAM, Answer
from shatterproof.grading.assignment_file.settings import Settings
from shatterproof.grading.evaluation.variants import Variant
from shatterproof.grading.isolation.sandbox import ENDED, NotStarted, Program, Run, Sandbox
from shatterproof.grading.kinds.question import Part, Question
from shatterproof.grading.marks import NOT_STARTED, Unreadable, Unsure, Wrong, counted, shorten
from shatterproof.smt.models import CLOCK

_NOT_PYTHON = re.compile(r"loading it raised (Syntax|Indentation|Tab)Error")


class Programming(Question):
    SHOWN: ClassVar[tuple[str, ...]] = ("function", "seconds", "megabytes", "numpy")
    PUBLIC = True

    def __init__(self, settings: Settings, variant: Variant) -> None:
        super().__init__(settings, variant)
        self.function = settings.text("function")
        if not (self.function.isidentifier() and self.function.isascii()):
            raise settings.error("function", "give the name of a Python function")
        self.file = f"{self.function}.py"
        self.limits = Program(
            "",
            self.file,
            self.function,
            settings.whole("seconds", Program.seconds),
            settings.whole("megabytes", Program.megabytes),
            settings.flag("numpy", False),
        )

    @property
    def arguments(self) -> list[str]:
        raise NotImplementedError

    @property
    def seconds(self) -> int:
        return super().seconds + 6 * self.limits.seconds

    @property
    def where_to_write(self) -> str:
        return f"Write `{self.signature}` in the file `{self.file}`, or in the block below."

    @property
    def what_it_may_use(self) -> str:
        return (
            f"It may import the standard library{' and numpy' if self.limits.numpy else ''}, "
            f"and has {counted(self.limits.seconds, 'second')} for all inputs and "
            f"{self.limits.megabytes} MB, but no files, network, threads or processes."
        )

    @property
    def signature(self) -> str:
        return f"{self.function}({', '.join(self.arguments)})"

    @property
    def blank(self) -> Answer:
        return Answer(program=f"def {self.signature}:\n    raise NotImplementedError\n")

    def defines(self, source: str) -> bool:
        return bool(re.search(rf"^(def {self.function}\b|{self.function} *=)", source, re.M))

    def source(self, answer: Answer) -> str:
        """Return the block or the file, whichever has the program. The other may be a remark."""
        written = [text for text in (answer.block, answer.program) if self._code(text)]
        return next(filter(self.defines, written), "".join(written[:1]))

    def versions(self, texts: Sequence[str]) -> set[str]:
        """The different attempts at the function."""
        return {self._code(text) for text in texts if self.defines(text)} - {""}

    def _code(self, text: str) -> str:
        """Without spacing and lines of comment; empty if that leaves the starter file."""
        code = "".join(re.sub(r"(?m)^[ \t]*+#.*", "", text).split())
        return "" if code == "".join(self.blank.program.split()) else code

    def checked_source(self, answer: Answer) -> str:
        source = self.source(answer)
        if source == answer.block and len(source) > MAX_ANSWER:
            raise Unreadable(f"a program this long goes in the file {self.file}")
        return source

    def call(self, arguments: Sequence[Any]) -> str:
        return f"{self.function}({', '.join(map(repr, arguments))})"

    def run(self, source: str, inputs: Sequence[Sequence[Any]], sandbox: Sandbox) -> Run:
        if len(source) > MAX_PROGRAM:
            raise Unreadable(f"the program is too long: the limit is {MAX_PROGRAM:,} characters")
        if sandbox.refusal:
            raise Unsure(sandbox.refusal)
        try:
            return sandbox.run(replace(self.limits, source=source), inputs)
        except NotStarted as error:
            raise Unsure(f"{NOT_STARTED}: {error}") from None

    def require_finished(self, run: Run, call: Callable[[int], str], inputs: int) -> None:
        """Raise unless there is a result for every input. `call` describes an input."""
        if run.stopped == CLOCK:  # where it was stopped would differ from run to run
            raise Unsure(f"{CLOCK}: it may take {counted(self.limits.seconds, 'second')}")
        if run.stopped == ENDED and len(run.results) < inputs:
            raise Wrong(f"{ENDED} from {shorten(call(len(run.results)), 600)}")
        if run.stopped:
            raise (Unreadable if _NOT_PYTHON.match(run.stopped) else Wrong)(run.stopped)

    def public_parts(self, answer: Answer, sandbox: Sandbox) -> Iterator[Part]:
        if self.public:
            yield from self.parts(answer, sandbox)
            return

        def loads() -> str:
            if stopped := self.run(self.source(answer), [], sandbox).stopped:
                raise Wrong(stopped)
            return "it loads; every test of it is held back"

        yield Part("program", self.own_marks, self.source(answer), loads)

    def _normalised(self, part: Part, text: str) -> str:
        return "\n".join(line.rstrip() for line in text.strip().split("\n"))  # indentation matters

    def solution(self) -> Answer:
        return Answer(program=self.settings.text("solution").lstrip("\n"))
