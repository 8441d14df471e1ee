"""Run a student's own program in the worker, which is all the isolation that a browser offers."""

import builtins
import random
import sys
import traceback
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from shatterproof.grading.isolation import child
from shatterproof.grading.isolation.sandbox import Program, Raised, Run, Sandbox


@dataclass(frozen=True)
class InWorker(Sandbox):
    """It has no limit on time or memory. The page's Stop button ends the whole worker."""

    refusal: str = ""

    def run(self, program: Program, inputs: Sequence[Sequence[Any]]) -> Run:
        def importing(name: str, *args: Any, **options: Any) -> Any:
            """Allow only the modules that the grader has."""
            top = name.partition(".")[0]
            if top not in sys.stdlib_module_names and not (program.numpy and top == "numpy"):
                raise ModuleNotFoundError(f"No module named {top!r}")
            return builtins.__import__(name, *args, **options)

        module = sys.modules["submission"] = type(sys)("submission")
        scope = vars(module)
        scope["__builtins__"] = {**vars(builtins), "__import__": importing}
        try:
            random.seed(0)
            exec(compile(program.source, program.file, "exec"), scope)
            if not callable(scope.get(program.function)):
                raise NameError(f"there is no function {program.function}")
        except (Exception, SystemExit) as error:
            return Run([], f"loading it raised {_described(error, program.file)}", ())
        results = []
        for arguments in inputs:
            try:
                random.seed(0)
                results.append(_copied(scope[program.function](*_copied(list(arguments)))))
            except (Exception, SystemExit) as error:
                results.append(Raised(_described(error, program.file)))
        return Run(results, "", ())


def _copied(data: Any) -> Any:
    """Copy the data as the grader does, which allows only plain values."""
    return child.unpack(child.pack(data))


def _described(error: BaseException, file: str) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    places = [f" at line {frame.lineno}" for frame in frames if frame.filename == file]
    return f"{type(error).__name__}{''.join(places[-1:])}: {error}"[:300].removesuffix(": ")
