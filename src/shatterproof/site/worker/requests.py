"""Dispatch each JSON request from the page to its handler."""

import json
import sys
import traceback
from collections.abc import Callable
from functools import cache
from importlib import import_module
from inspect import signature
from pathlib import Path
from typing import Any

from shatterproof.site.worker.course import Course
from shatterproof.values.errors import ShatterproofError
from shatterproof.values.work import listening

# A module is imported on first use, so that the first verdict waits only for what it needs.
_HANDLERS = {
    "warmUp": ("wheels", "warm_up"),
    "read": ("falsify", "read"),
    "falsify": ("falsify", "falsify"),
    "repairs": ("falsify", "repairs"),
    "tryCase": ("falsify", "try_case"),
    "grid": ("shatter", "in_grid"),
    "plane": ("shatter", "in_plane"),
    "prove": ("prove", "prove"),
    "notes": ("notes", "check_notes"),
    "exercise": ("exercises", "check"),
    "openHandout": ("handouts", "open_files"),
    "showHandout": ("handouts", "shown"),
    "preview": ("homework", "preview"),
    "checkAnswer": ("homework", "check"),
    "sheet": ("homework", "sheet"),
}


@cache
def _course(root: str) -> Course:
    return Course.published(Path(root))


def answer(
    root: str, request: str, send: Callable[[str], None], progress: Callable[[str], bool]
) -> str:
    """`send` takes the parts of an answer that are ready early. `progress` says whether to go on.

    A handler is given `course` and `send` if it has parameters of those names.
    """

    def listener(text: str) -> None:
        if not progress(text):
            raise KeyboardInterrupt

    try:
        kind, arguments = json.loads(request)
        module, name = _HANDLERS[kind]
        handler = getattr(import_module(f"{__package__}.{module}"), name)
        if "course" in (parameters := signature(handler).parameters):
            arguments["course"] = _course(root)
        if "send" in parameters:
            arguments["send"] = lambda part: send(json.dumps(part))
        with listening(listener):
            reply: dict[str, Any] = {"answer": handler(**arguments)}
    except KeyboardInterrupt:
        reply = {"stopped": True}
    except ShatterproofError as error:
        reply = {"error": str(error), "line": getattr(error, "line", None)}
    except (RecursionError, MemoryError):
        reply = {
            "error": "this is too large for a browser; make it smaller, or use the command line"
        }
    except Exception as error:
        traceback.print_exc(file=sys.stderr)
        reply = {"error": f"this is a bug in shatterproof: {type(error).__name__}: {error}"}
    return json.dumps(reply)
