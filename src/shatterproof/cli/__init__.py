"""The command line. A command reads its arguments, calls and shows; its imports wait until then."""

import signal
import sys
import threading

import typer

from shatterproof.cli import assignment, check, evaluate, explain, falsify, grade, prove, report, vc
from shatterproof.values.errors import ShatterproofError, Undecided

app = typer.Typer(
    help="Learning theory, executable: check, falsify, prove and grade statements.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
_EXPRESSION = {"ignore_unknown_options": True}  # an expression may begin with a minus sign

app.command("check")(check.check)
app.command("falsify", context_settings=_EXPRESSION)(falsify.falsify)
app.command("eval", context_settings=_EXPRESSION)(evaluate.evaluate)
app.command("vc")(vc.vc)
app.command("mutate")(check.mutate)
app.command("prove")(prove.prove)
app.command("explain")(explain.explain)
app.command("report")(report.report)
app.command("vocabulary")(evaluate.vocabulary)
app.command("grade")(grade.grade)
app.add_typer(assignment.app, name="assignment")


def _repeat_interrupt(lost: "sys.UnraisableHookArgs") -> None:
    """Python drops a Ctrl-C that lands in a finaliser, and z3 and Hypothesis run many."""
    if issubclass(lost.exc_type, KeyboardInterrupt):
        threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
    else:
        sys.__unraisablehook__(lost)


def main() -> None:
    sys.unraisablehook = _repeat_interrupt
    sys.set_int_max_str_digits(100_000)  # JSON has whole numbers up to our own limit on size
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app(prog_name="shatterproof")
    except (ShatterproofError, OSError) as error:
        typer.echo(f"error: {error}", err=True)
        sys.exit(3 if isinstance(error, Undecided) else 2)
