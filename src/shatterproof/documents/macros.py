"""Expand the author's macros and follow `\\input`. No TeX is run."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from shatterproof.documents import markdown
from shatterproof.documents.files import (
    LATEX_SUFFIXES,
    MARKDOWN_SUFFIXES,
    MAX_BYTES,
    Folder,
    NotFollowed,
    Place,
)
from shatterproof.documents.tokens import Stream, TexToken, spelled, tokenize
from shatterproof.values.errors import InputError

MAX_EXPANSION = 100_000  # tokens, for one use of a macro
MAX_TOTAL_EXPANSION = 2_000_000

# Commands of LaTeX and its packages that change only the look, or that stand for something plainer.
_STANDARD = r"""
\def\ensuremath#1{#1} \def\boxed#1{{#1}} \def\xspace{} \def\protect{} \def\relax{}
\newcommand\textcolor[3][]{#3} \newcommand\color[2][]{} \def\colorbox#1#2{#2}
\def\phantom#1{} \def\hphantom#1{} \def\vphantom#1{} \def\mathstrut{} \newcommand\smash[2][]{#2}
\def\mathclap#1{#1} \def\lefteqn#1{#1} \newcommand\MoveEqLeft[1][]{} \def\shoveleft#1{#1}
\def\shoveright#1{#1} \def\displaystyle{} \def\textstyle{} \def\allowdisplaybreaks{}
\def\nonumber{} \def\notag{} \def\qedhere{} \def\index#1{} \def\texorpdfstring#1#2{#1}
"""
_CONDITIONAL = re.compile(r"\\if(?!f$|thenelse$)")


@dataclass(frozen=True)
class Comment:
    offset: int  # in the document's text
    text: str
    place: Place


@dataclass(frozen=True)
class Notice:
    """Something about the document, and not about one step, that the author should know."""

    place: Place
    message: str
    offset: int = 0


@dataclass
class Document:
    """All the files as one text, without macros or comments."""

    text: str = ""
    comments: list[Comment] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    environments: dict[str, str] = field(default_factory=dict)  # \newtheorem's names and headings
    line_starts: list[int] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)  # one for each of `line_starts`

    def place_of(self, offset: int) -> Place:
        return self.places[max(bisect_right(self.line_starts, offset) - 1, 0)]


@dataclass(frozen=True)
class _Macro:
    body: Sequence[TexToken]
    # One for each argument: None if it is required, and otherwise its default.
    defaults: Sequence[Sequence[TexToken] | None] = ()
    is_paired_delimiter: bool = False


def expand(path: Path) -> Document:
    """Read a document. One that is past a limit is refused with an InputError."""
    if not path.is_file():
        raise InputError(f"there is no file {path}")
    if path.suffix.lower() not in (*LATEX_SUFFIXES, *MARKDOWN_SUFFIXES):
        raise InputError(f"{path} is neither LaTeX (.tex) nor Markdown (.md or .txt)")
    folder = Folder(path)
    return _Expander(path, folder.text_of(path), folder).run()


def expand_text(text: str, name: str) -> Document:
    """Read a document that is not on disk. The end of its name says which format it has."""
    if len(text) > MAX_BYTES:
        raise InputError(f"{name} is past the limit of {MAX_BYTES:,} characters")
    return _Expander(Path(name), text, None).run()


class _Expander:
    def __init__(self, path: Path, text: str, folder: Folder | None) -> None:
        self.folder = folder
        self.stream = Stream()
        self.document = Document()
        self.macros: dict[str, _Macro] = {}
        self.output: list[str] = []
        self.length = 0
        self.total_expansion = 0
        # The outermost macro that is being expanded, the number of tokens that followed it, and
        # the number of tokens that its expansion has produced so far.
        self.use: tuple[TexToken, int, int] | None = None
        # Each file that is being read, and how many tokens come after it.
        self.open_files: list[tuple[Path, int]] = []
        self.commands: dict[str, Callable[[TexToken], None]] = {
            **dict.fromkeys([r"\newcommand", r"\renewcommand"], self.new_command),
            **dict.fromkeys([r"\providecommand", r"\DeclareRobustCommand"], self.new_command),
            **dict.fromkeys([r"\def", r"\gdef", r"\edef"], self.define),
            **dict.fromkeys([r"\NewDocumentCommand", r"\RenewDocumentCommand"], self.new_xparse),
            **dict.fromkeys([r"\newenvironment", r"\renewenvironment"], self.new_environment),
            **dict.fromkeys([r"\input", r"\include", r"\subfile"], self.include),
            **dict.fromkeys([r"\usepackage", r"\RequirePackage"], self.use_package),
            **dict.fromkeys([r"\begin", r"\end"], self.environment),
            **dict.fromkeys([r"\hspace", r"\vspace"], self.space),
            r"\let": self.let,
            r"\DeclareMathOperator": self.new_operator,
            r"\DeclarePairedDelimiter": self.new_delimiter,
            r"\newtheorem": self.new_theorem,
            r"\iffalse": self.skip_false_branch,
        }
        self.begin(path, text)
        self.stream.put_back(tokenize(_STANDARD.replace("\n", " "), str(path)))

    def run(self) -> Document:
        while self.stream:
            token = self.stream.take()
            if token.text[0] == "%":
                text = token.text.strip("% \t\n" + markdown.COMMENT_END)
                comment = Comment(self.length, self.with_short_macros(text), token.place)
                self.document.comments.append(comment)
                self.write(token._replace(text=" "))
            elif token.expandable and token.text in self.macros:
                self.call(token, self.macros[token.text])
            elif token.text in self.commands:
                self.commands[token.text](token)
            else:
                self.write(token)
        self.document.text = "".join(self.output)
        return self.document

    def write(self, token: TexToken) -> None:
        text, document = token.text, self.document
        # The letter of an argument must not run into the name of a command before it.
        last = self.output[-1] if self.output else " "
        if last[0] == "\\" and last[-1].isalpha() and text[0].isalpha():
            text = " " + text
        if not document.places or document.places[-1] is not token.place:
            document.places.append(token.place)
            document.line_starts.append(self.length)
        self.output.append(text)
        self.length += len(text)

    # Using a macro

    def with_short_macros(self, comment: str) -> str:
        r"""Expand the macros without arguments in a comment such as `% given \eps < 1`."""

        def meaning(found: re.Match[str]) -> str:
            macro = self.macros.get(found[0])
            return f"{spelled(macro.body)[:200]} " if macro and not macro.defaults else found[0]

        return re.sub(r"\\[a-zA-Z]+", meaning, comment[:1000])

    def call(self, token: TexToken, macro: _Macro) -> None:
        is_in_source = self.use is None or len(self.stream) < self.use[1]
        if macro.is_paired_delimiter:
            self.stream.skip("*")
            self.stream.optional()
        arguments = [self.argument(default) for default in macro.defaults]
        first, rest, produced = (not is_in_source and self.use) or (token, len(self.stream), 0)
        expansion: list[TexToken] = []
        for part in macro.body:
            if part.text[0] == "#" and part.text[1:].isdigit():
                number = int(part.text[1:])
                expansion += arguments[number - 1] if number <= len(arguments) else []
            else:
                expansion.append(TexToken(part.text, token.place, part.expandable))
            if produced + len(expansion) > MAX_EXPANSION:
                raise InputError(
                    f"{first.place}: {first.text} expands to more than {MAX_EXPANSION:,} tokens; "
                    "is it defined in terms of itself?"
                )
        self.use = (first, min(rest, len(self.stream)), produced + len(expansion))
        self.total_expansion += len(expansion)
        if self.total_expansion > MAX_TOTAL_EXPANSION:
            raise InputError(
                f"{first.place}: the macros expand to more than {MAX_TOTAL_EXPANSION:,} tokens "
                "in all; check one chapter at a time"
            )
        self.stream.put_back(expansion)

    def argument(self, default: Sequence[TexToken] | None) -> Sequence[TexToken]:
        if default is None:
            return self.stream.argument()
        given = self.stream.optional()
        return default if given is None else given

    def environment(self, token: TexToken) -> None:
        name = spelled(self.stream.argument())
        whole = token._replace(text=f"{token.text}{{{name}}}")
        if whole.text in self.macros:
            self.call(whole, self.macros[whole.text])
        else:
            self.write(whole)

    def space(self, token: TexToken) -> None:
        self.stream.skip("*")
        self.stream.argument()
        self.write(token._replace(text=r"\quad" if token.text == r"\hspace" else " "))

    def skip_false_branch(self, _: TexToken) -> None:
        depth = 1
        while self.stream and depth:
            text = self.stream.take().text
            if text == r"\fi" or (text == r"\else" and depth == 1):
                depth -= 1
            elif _CONDITIONAL.match(text):
                depth += 1

    # Defining a macro

    def remember(self, name: str, macro: _Macro) -> None:
        """Store a macro, unless it needs TeX to run. A formula that uses such a one is unread."""
        body = [token for token in macro.body if token.text[0] != "%"]
        if any(re.match(r"\\(if(?!f$)|If|csname|expandafter|.*@)", token.text) for token in body):
            self.macros.pop(name, None)
        elif name.startswith("\\") and name not in (r"\[", r"\]", r"\item", r"\section"):
            self.macros[name] = replace(macro, body=body)

    def defaults(self) -> list[Sequence[TexToken] | None]:
        """Read the `[2][default]` of a definition."""
        count = spelled(self.stream.optional() or [])
        if not re.fullmatch("[1-9]", count):
            return []
        return [self.stream.optional(), *[None] * (int(count) - 1)]

    def new_command(self, token: TexToken) -> None:
        self.stream.skip("*")
        name, defaults = spelled(self.stream.argument()), self.defaults()
        body = self.stream.argument()
        if token.text != r"\providecommand" or name not in self.macros:
            self.remember(name, _Macro(body, defaults))

    def define(self, _: TexToken) -> None:
        name = spelled(self.stream.argument())
        parameters = spelled(self.stream.until("{"))
        body = self.stream.until("}")
        if re.fullmatch(r"(#\d)*", parameters):
            self.remember(name, _Macro(body, [None] * parameters.count("#")))
        else:
            self.macros.pop(name, None)

    def new_xparse(self, _: TexToken) -> None:
        name, signature, body = (self.stream.argument() for _ in range(3))
        kinds = spelled(signature).replace(" ", "")
        if re.fullmatch("m*", kinds):
            self.remember(spelled(name), _Macro(body, [None] * len(kinds)))

    def let(self, _: TexToken) -> None:
        name = spelled(self.stream.argument())
        self.stream.skip("=")
        meaning = self.stream.argument()
        if spelled(meaning) in (r"\relax", r"\undefined"):  # frees the name for a new definition
            self.macros.pop(name, None)
        else:
            frozen = _Macro([token._replace(expandable=False) for token in meaning])
            self.remember(name, self.macros.get(spelled(meaning), frozen))

    def new_operator(self, token: TexToken) -> None:
        self.stream.skip("*")
        name, body = spelled(self.stream.argument()), self.stream.argument()
        if not spelled(body).startswith(r"\math"):  # a font already makes it one symbol
            body = [*tokenize(r"\operatorname{", ""), *body, token._replace(text="}")]
        self.remember(name, _Macro(body))

    def new_delimiter(self, _: TexToken) -> None:
        name, left, right = (spelled(self.stream.argument()) for _ in range(3))
        body = tokenize(rf"\left{left} #1\right{right}", "")
        self.remember(name, _Macro(body, [None], is_paired_delimiter=True))

    def new_environment(self, _: TexToken) -> None:
        self.stream.skip("*")
        name, defaults = spelled(self.stream.argument()), self.defaults()
        opening, closing = self.stream.argument(), self.stream.argument()
        # An environment that only sets a heading keeps its name, which says what it holds.
        if re.search(r"\\begin\{(align|eq|gather|multline)|\\\[|\$\$", spelled(opening)):
            self.remember(rf"\begin{{{name}}}", _Macro(opening, defaults))
            self.remember(rf"\end{{{name}}}", _Macro(closing))

    def new_theorem(self, _: TexToken) -> None:
        self.stream.skip("*")
        name = spelled(self.stream.argument())
        self.stream.optional()
        self.document.environments[name] = spelled(self.stream.argument())
        self.stream.optional()

    # Other files

    def open(self, path: Path) -> None:
        assert self.folder
        self.begin(path, self.folder.text_of(path))

    def find(self, name: str, suffix: str) -> Path:
        if self.folder is None:
            raise NotFollowed("only this text was given, without its folder")
        return self.folder.find(name, suffix)

    def begin(self, path: Path, text: str) -> None:
        if path.suffix.lower() in MARKDOWN_SUFFIXES:
            text = markdown.as_latex(text)
        self.open_files.append((path.resolve(), len(self.stream)))
        self.use = None
        # The final line break keeps a file open while its last command is carried out.
        self.stream.put_back(tokenize(text + "\n", str(path)))

    def is_open(self, path: Path) -> bool:
        self.open_files = [(p, rest) for p, rest in self.open_files if rest < len(self.stream)]
        return any(path.resolve() == each for each, _ in self.open_files)

    def include(self, token: TexToken) -> None:
        name = self.file_name()
        try:
            path = self.find(name, ".tex")
        except NotFollowed as error:
            message = f"{token.text} was not followed: {error}"
            self.document.notices.append(Notice(token.place, message, self.length))
            return
        if self.is_open(path):
            raise InputError(f"{token.place}: {path} includes itself")
        self.open(path)

    def file_name(self) -> str:
        """The name in `\\input{name}` or `\\input name`, which may use macros."""
        is_braced = self.stream.peek() == "{"
        tokens = self.stream.argument()
        while not is_braced and self.stream and not (last := self.stream.take()).text.isspace():
            tokens.append(last)
        macros = self.macros
        return "".join(spelled(macros[t.text].body) if t.text in macros else t.text for t in tokens)

    def use_package(self, _: TexToken) -> None:
        """A style file beside the document may hold the author's macros."""
        self.stream.optional()
        for name in spelled(self.stream.argument()).split(","):
            with suppress(NotFollowed):
                path = self.find(f"{name.strip()}.sty", "")
                if not self.is_open(path):
                    self.open(path)
