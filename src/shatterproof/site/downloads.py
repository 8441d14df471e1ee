"""The runtime and the libraries that a site ships. Each is pinned by hash, and fetched once."""

import base64
import hashlib
import json
import os
import re
import ssl
import subprocess
import sys
import tempfile
import urllib.request
from collections.abc import Sequence
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from urllib.parse import urlsplit

from shatterproof.files.writing import write_whole
from shatterproof.values.errors import InputError
from shatterproof.values.work import announce

CACHE_VARIABLE = "SHATTERPROOF_CACHE"
_NPM_REGISTRY = "https://registry.npmjs.org"
_SECONDS = 60


@dataclass(frozen=True)
class NpmPackage:
    name: str
    version: str
    integrity: str  # as in package-lock.json
    module: str  # the file that an import of the package's name loads; empty for Pyodide

    @property
    def file(self) -> str:
        return f"{self.name.lstrip('@').replace('/', '-')}-{self.version}.tgz"

    def matches(self, content: bytes) -> bool:
        digest = base64.b64encode(hashlib.sha512(content).digest()).decode()
        return self.integrity == f"sha512-{digest}"


@dataclass(frozen=True)
class Wheel:
    module: str  # by which it is imported
    file: str
    sha256: str

    @property
    def name(self) -> str:
        return self.file.split("-")[0]

    @property
    def requirement(self) -> str:
        return f"{self.name}=={self.file.split('-')[1]} --hash=sha256:{self.sha256}"

    @property
    def platform(self) -> str:
        return self.file.removesuffix(".whl").split("-")[-1].split(".")[0]

    def matches(self, content: bytes) -> bool:
        return hashlib.sha256(content).hexdigest() == self.sha256


_PINS = json.loads(Path(__file__).with_name("pins.json").read_text(encoding="utf-8"))
NPM_PACKAGES = tuple(NpmPackage(**pin) for pin in _PINS["npm"])
WHEELS = tuple(Wheel(**pin) for pin in _PINS["wheels"])


def cache_folder() -> Path:
    if chosen := os.environ.get(CACHE_VARIABLE):
        return Path(chosen)
    home = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    return Path(home or Path.home() / ".cache") / "shatterproof"


def fetch_all() -> dict[str, bytes]:
    """The content of every pinned file, by name. A damaged copy in the cache is fetched again."""
    pins: tuple[NpmPackage | Wheel, ...] = (*NPM_PACKAGES, *WHEELS)
    folder, found = cache_folder() / "downloads", {}
    for pin in pins:
        if (path := folder / pin.file).is_file() and pin.matches(content := path.read_bytes()):
            found[pin.file] = content

    def keep(pin: NpmPackage | Wheel, content: bytes) -> None:
        if not pin.matches(content):
            raise _failure(
                pin.file, "the download does not have the pinned hash, so it was not used"
            )
        write_whole({folder / pin.file: content})
        found[pin.file] = content

    for package in NPM_PACKAGES:
        if package.file not in found:
            keep(package, _from_npm(package))
    if missing := [wheel for wheel in WHEELS if wheel.file not in found]:
        for wheel, content in zip(missing, _from_pip(missing), strict=True):
            keep(wheel, content)
    return found


def npm_setting(key: str) -> str:
    """Look up a setting as npm does: in the environment, then ./.npmrc, then ~/.npmrc."""
    environment = {name.lower(): value for name, value in os.environ.items()}
    if value := environment.get(f"npm_config_{key}"):
        return value
    user_file = Path(environment.get("npm_config_userconfig") or Path.home() / ".npmrc")
    for path in (Path(".npmrc"), user_file):
        text = path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
        if values := re.findall(rf"(?m)^[ \t]*{re.escape(key)}[ \t]*=[ \t]*(.*\S)", text):
            return os.path.expandvars(str(values[-1]).strip("\"'"))
    return ""


def _from_npm(package: NpmPackage) -> bytes:
    announce(f"fetching {package.name} {package.version}")
    registry = (npm_setting("registry") or _NPM_REGISTRY).rstrip("/")
    url = f"{registry}/{package.name}/-/{package.name.split('/')[-1]}-{package.version}.tgz"
    try:
        context = ssl.create_default_context(cafile=npm_setting("cafile") or None)
        with urllib.request.urlopen(url, timeout=_SECONDS, context=context) as response:
            return bytes(response.read())
    except (OSError, ValueError, HTTPException) as error:
        host = urlsplit(registry).hostname or registry  # without any password in the address
        raise _failure(f"{package.name} {package.version} from {host}", str(error)) from None


def _from_pip(wheels: Sequence[Wheel]) -> list[bytes]:
    """Download with pip, which knows the user's index, proxy and certificates."""
    names = ", ".join(wheel.name for wheel in wheels)
    announce(f"fetching {names}")
    with tempfile.TemporaryDirectory() as scratch:
        listed = Path(scratch, "wheels.txt")
        listed.write_text("\n".join(wheel.requirement for wheel in wheels), encoding="utf-8")
        command = [
            *(sys.executable, "-m", "pip", "download", "--quiet", "--no-input", "--no-deps"),
            *("--disable-pip-version-check", "--only-binary=:all:", "--retries=2"),
            *(f"--platform={name}" for name in sorted({wheel.platform for wheel in wheels})),
            *(f"--python-version={_PINS['python']}", f"--dest={scratch}", "-r", str(listed)),
        ]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        paths = [Path(scratch, wheel.file) for wheel in wheels]
        if done.returncode or not all(path.is_file() for path in paths):
            said = " ".join(done.stderr.strip().splitlines()[-2:])[-400:]
            raise _failure(names, f"pip said: {said or 'nothing'}")
        return [path.read_bytes() for path in paths]


def _failure(what: str, why: str) -> InputError:
    return InputError(
        f"could not fetch {what}: {why}\n"
        "The first build downloads the browser's Python, about 29 MB, from npm and PyPI. Check the "
        "connection, or name your mirrors in NPM_CONFIG_REGISTRY and PIP_INDEX_URL. Without a "
        f"connection, copy {cache_folder()} from a machine that has built a site."
    )
