"""The command line. Each command imports what it needs only when it runs, to start quickly."""

import atexit
import gc
import os
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from shatterproof.cli import (
    assignment,
    check,
    constant,
    evaluate,
    explain,
    falsify,
    grade,
    library,
    notes,
    prove,
    report,
    site,
    vc,
)
from shatterproof.cli.options import BAD_INPUT, CRASHED, INCONCLUSIVE, INTERRUPTED, OUTPUT_CLOSED
from shatterproof.values.errors import ShatterproofError, Undecided

app = typer.Typer(
    help="Learning theory, executable: check, falsify, prove and grade statements.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
_EXPRESSION = {"ignore_unknown_options": True}  # an expression may begin with a minus sign


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        typer.echo(f"shatterproof {version('shatterproof')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    pass


app.command("check")(check.check)
app.command("falsify", context_settings=_EXPRESSION)(falsify.falsify)
app.command("constant", context_settings=_EXPRESSION)(constant.constant)
app.command("eval", context_settings=_EXPRESSION)(evaluate.evaluate)
app.command("vc")(vc.vc)
app.command("mutate")(check.mutate)
app.command("prove")(prove.prove)
app.command("library", context_settings=_EXPRESSION)(library.library)
app.command("notes")(notes.notes)
app.command("explain")(explain.explain)
app.command("report")(report.report)
app.command("site")(site.site)
app.command("vocabulary")(evaluate.vocabulary)
app.command("grade")(grade.grade)
app.add_typer(assignment.app, name="assignment")


def _repeat_interrupt(lost: "sys.UnraisableHookArgs") -> None:
    """Raise Ctrl-C again if Python ignored it because it arrived during a `__del__` method."""
    if issubclass(lost.exc_type, KeyboardInterrupt):
        threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
    else:
        sys.__unraisablehook__(lost)


def _report_crash(kind: type[BaseException], error: BaseException, trace: Any) -> None:
    """Exit with our status for a crash. Python would exit with 1, which here means refuted."""
    sys.__excepthook__(kind, error, trace)
    sys.exit(INTERRUPTED if isinstance(error, KeyboardInterrupt) else CRASHED)


def _prepared(stream: Any) -> Any:
    """Let the stream take any text. Windows would otherwise use a legacy code page for files."""
    if stream is None:  # it was closed before we started
        stream = Path(os.devnull).open("w")  # noqa: SIM115
    stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    return stream


def main() -> None:
    # A quick command would spend a fifth of its time looking for garbage among the modules that
    # it has loaded, both while it starts and while it exits.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    sys.unraisablehook, sys.excepthook = _repeat_interrupt, _report_crash
    if hasattr(sys, "set_int_max_str_digits"):  # Python 3.11.0rc1 has no limit
        sys.set_int_max_str_digits(100_000)  # JSON has whole numbers up to our own limit on size
    sys.stdout, sys.stderr = _prepared(sys.stdout), _prepared(sys.stderr)
    try:
        app(prog_name="shatterproof")
    except SystemExit as stop:
        if isinstance(stop.__context__, BrokenPipeError):  # Typer answers this with status 1
            sys.exit(OUTPUT_CLOSED)
        raise
    except (ShatterproofError, OSError) as error:
        with suppress(OSError):
            typer.echo(f"error: {error}", err=True)
        sys.exit(INCONCLUSIVE if isinstance(error, Undecided) else BAD_INPUT)
