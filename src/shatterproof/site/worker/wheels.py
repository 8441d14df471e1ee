"""Unpack each wheel when it is first imported. Most verdicts need only some of them."""

import sys
import zipfile
from importlib import import_module, invalidate_caches
from importlib.abc import MetaPathFinder
from pathlib import Path

from shatterproof.values.work import announce


class _Unpacker(MetaPathFinder):
    def __init__(self, wheels: Path, target: Path) -> None:
        self._target, self._waiting = target, dict[str, Path]()
        for wheel in wheels.iterdir():
            with zipfile.ZipFile(wheel) as archive:
                tops = {name.partition("/")[0].removesuffix(".py") for name in archive.namelist()}
            self._waiting |= dict.fromkeys(tops, wheel)

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        """Unpack the module's wheel, and return None so that the usual finders import it."""
        if wheel := self._waiting.get(name):
            self._waiting = {top: other for top, other in self._waiting.items() if other != wheel}
            with zipfile.ZipFile(wheel) as archive:
                archive.extractall(self._target)
            wheel.unlink()  # the file system is held in memory
            invalidate_caches()


def install(wheels: str, target: str) -> None:
    sys.meta_path.insert(0, _Unpacker(Path(wheels), Path(target)))


def warm_up() -> dict[str, str]:
    """Import what a check will need, while the student reads. Any request interrupts this."""
    for name in ("shatterproof.site.worker.falsify", "numpy", "z3", "hypothesis", "flint", "lark"):
        announce(f"loading {name}")
        import_module(name)
    return {}
