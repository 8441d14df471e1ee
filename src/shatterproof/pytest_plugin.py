"""pytest as a theorem checklist: one item for each statement, with its verdict for a result.

Switch it on with `pytest_plugins = ["shatterproof.pytest_plugin"]` in conftest.py, or with
`-p shatterproof.pytest_plugin`. Installing shatterproof changes no one's pytest run.
"""

import json
import operator
import re
import warnings
from collections import Counter
from collections.abc import Generator, Iterator
from dataclasses import asdict
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from typing import Any

import pytest

from shatterproof import theorems
from shatterproof.checking.citable import citable
from shatterproof.checking.notes import check_step
from shatterproof.checking.results import Result
from shatterproof.checking.verdicts import check, unchecked
from shatterproof.display.terminal.checklist import Contribution, checklist, contribution
from shatterproof.display.terminal.notes import messages
from shatterproof.display.terminal.verdicts import statement_details
from shatterproof.display.words.verdicts import evidence_summary
from shatterproof.documents.files import LATEX_SUFFIXES
from shatterproof.documents.macros import expand
from shatterproof.documents.steps import DisplayedStep, steps_of
from shatterproof.engines.budget import EFFORTS, Budget
from shatterproof.engines.evidence import HOLDING, REFUTED
from shatterproof.language.statements import Statement, statements_in
from shatterproof.values.errors import ShatterproofError
from shatterproof.workers import Pool, WorkerDied, are_worthwhile

_DECORATOR = re.compile(rb"^@(\w+\.)?(theorem|erratum)\b", re.MULTILINE)
_SHIPPED = pytest.StashKey[dict[Path, str]]()  # the collection of each file, in reading order
_WAITS = pytest.StashKey[dict["StatementItem", partial[Result]]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("shatterproof")
    group.addoption("--effort", choices=list(EFFORTS), default="quick", help="how hard to search")
    group.addoption("--seed", type=int, default=0, help="the seed for the random cases")
    parser.addini(
        "shatterproof_source",
        "in a clone of shatterproof, the folder that holds the source of its theorems",
        type="paths",
    )


def pytest_configure(config: pytest.Config) -> None:
    for name in theorems.COLLECTIONS:
        config.addinivalue_line("markers", f"{name}: the statements of that collection")
    # After `pip install .`, pytest collects the clone's files, which are not the installed ones.
    folders = [Path(theorems.__file__).parent, *config.getini("shatterproof_source")]
    config.stash[_SHIPPED] = {
        folder.joinpath(*module.split(".")).with_suffix(".py").resolve(): name
        for name, modules in theorems.COLLECTIONS.items()
        for module in modules
        for folder in folders
    }


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.File | None:
    """Collect documents, and theorem files that are not named like tests."""
    if file_path.suffix.lower() in (*LATEX_SUFFIXES, ".md") and parent.session.isinitpath(
        file_path
    ):
        return Notes.from_parent(parent, path=file_path)
    if file_path.suffix != ".py" or parent.session.isinitpath(file_path):
        return None
    config = parent.config
    if any(fnmatch(file_path.name, pattern) for pattern in config.getini("python_files")):
        return None
    bare = config.args_source != pytest.Config.ArgsSource.ARGS and not config.option.markexpr
    if bare and config.stash[_SHIPPED].get(file_path.resolve(), "lecture") != "lecture":
        return None  # of the shipped collections, bare pytest runs the lecture alone
    has_statements = _DECORATOR.search(file_path.read_bytes())
    return pytest.Module.from_parent(parent, path=file_path) if has_statements else None


def pytest_pycollect_makeitem(collector: pytest.Module, name: str, obj: object) -> Any:
    if not isinstance(obj, Statement):
        return None
    if obj not in statements_in(collector.obj):
        return []
    return StatementItem.from_parent(collector, name=obj.id, statement=obj)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector: pytest.Collector) -> Generator[None, Any, Any]:
    """If a statement cannot be parsed, show the error's message without a traceback."""
    report = yield
    failure = getattr(getattr(report, "call", None), "excinfo", None)
    if failure and isinstance(failure.value, ShatterproofError):
        report.longrepr = str(failure.value)
    return report


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    """Put the shipped statements in reading order."""
    order = {path: i for i, path in enumerate(config.stash[_SHIPPED])}
    items.sort(key=lambda item: order.get(item.path.resolve(), len(order)))


@pytest.hookimpl(wrapper=True)
def pytest_runtestloop(session: pytest.Session) -> Generator[None, Any, Any]:
    """Check the statements on all cores in advance, unless pytest-xdist is doing so."""
    config = session.config
    items = [item for item in session.items if isinstance(item, StatementItem)]
    if config.option.collectonly or hasattr(config, "workerinput") or session.testsfailed:
        return (yield)

    def report_retry(job: partial[Result], death: WorkerDied) -> None:
        warnings.warn(f"{job.args[0].id}: {death}; it was tried again", stacklevel=1)

    jobs = [item.job() for item in items]
    with Pool(operator.call, jobs, 0, are_worthwhile(0, len(items)), report_retry) as pool:
        config.stash[_WAITS] = {item: partial(pool.result, i) for i, item in enumerate(items)}
        return (yield)


class _UnexpectedVerdict(Exception):
    pass


class StatementItem(pytest.Item):
    def __init__(self, *, statement: Statement, **keywords: Any) -> None:
        super().__init__(**keywords)
        self.statement = statement
        self.result: Result | None = None
        if collection := self.config.stash[_SHIPPED].get(self.path.resolve()):
            self.add_marker(collection)

    def job(self) -> partial[Result]:
        option, module = self.config.option, self.getparent(pytest.Module)
        budget = Budget.of(option.effort, seed=option.seed)
        library = citable([module.obj] if module else []) if self.statement.proof else {}
        return partial(check, self.statement, budget, library)

    def runtest(self) -> None:
        wait = self.config.stash.get(_WAITS, {}).get(self) or self.job()
        try:
            result = wait()
        except WorkerDied as death:
            result = unchecked(self.statement, str(death))
        self.result = result
        self.user_properties += [("verdict", result.verdict), ("expected", result.expected)]
        self.user_properties += [
            (f"evidence {clause.name}".strip(), f"{clause.verdict}: {evidence_summary(clause)}")
            for clause in result.clauses
        ]
        if not result.as_expected:
            raise _UnexpectedVerdict("\n".join(statement_details(result)))

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, _UnexpectedVerdict | ShatterproofError):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.statement.line - 1, self.statement.id


class Notes(pytest.File):
    """A document that was named on the command line. Each displayed step is an item."""

    def collect(self) -> Iterator[pytest.Item]:
        seen = Counter[str]()
        for step in steps_of(expand(self.path)):
            name = f"{Path(step.place.file).stem}-line-{step.place.line}"
            seen[name] += 1
            name = f"{name}-{seen[name]}" if seen[name] > 1 else name
            yield StepItem.from_parent(self, name=name, step=step)


class StepItem(pytest.Item):
    def __init__(self, *, step: DisplayedStep, **keywords: Any) -> None:
        super().__init__(**keywords)
        self.step = step

    def runtest(self) -> None:
        option = self.config.option
        checked = check_step(self.step, Budget.of(option.effort, seed=option.seed))
        self.user_properties.append(("verdict", checked.verdict))
        if checked.verdict == REFUTED:
            pytest.fail("\n".join(messages(checked)), pytrace=False)
        if checked.verdict not in HOLDING:
            pytest.skip(f"{checked.verdict}: {checked.reason}".removesuffix(": "))

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.step.place.line - 1, self.name


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item, call: Any) -> Generator[None, Any, Any]:
    report = yield
    if isinstance(item, StatementItem) and call.when == "call" and item.result is not None:
        result = item.result
        report.checklist = {  # plain data, so that it reaches the controller under pytest-xdist
            "position": item.session.items.index(item),
            "verdict": result.verdict,
            "contribution": json.dumps(asdict(contribution(result))),
        }
    return report


def pytest_report_teststatus(report: pytest.TestReport) -> tuple[str, str, Any] | None:
    if not (entry := getattr(report, "checklist", None)):
        return None
    verdict = entry["verdict"]
    if report.failed:
        return "failed", "F", f"FAILED ({verdict})"
    note = {"exhausted": " (scope below)", "refuted": " (erratum)"}.get(verdict, "")
    return "passed", ".", (verdict + note, {"yellow" if verdict == "refuted" else "green": True})


def _entries(reporter: Any) -> Iterator[dict[str, Any]]:
    for category in ("passed", "failed"):
        for report in reporter.stats.get(category, []):
            if entry := getattr(report, "checklist", None):
                yield entry


def pytest_terminal_summary(terminalreporter: Any) -> None:
    if entries := sorted(_entries(terminalreporter), key=lambda entry: entry["position"]):
        terminalreporter.section("checklist")
        for line in checklist(
            [Contribution(**json.loads(entry["contribution"])) for entry in entries]
        ):
            terminalreporter.write_line(line)
