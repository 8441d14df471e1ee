"""Put a site together, and write it to a folder."""

import base64
import hashlib
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from difflib import get_close_matches
from importlib.metadata import version
from importlib.resources import files as resources
from pathlib import Path
from typing import Any

from markupsafe import Markup

from shatterproof.display.words.verdicts import VERDICT_WORDS
from shatterproof.files.writing import check_replaceable, write_whole
from shatterproof.grading import assignment
from shatterproof.grading.assignment import Paper
from shatterproof.grading.kinds.program import Programming
from shatterproof.grading.kinds.proof import Proof
from shatterproof.grading.platforms.archives import zipped
from shatterproof.language.statements import Statement
from shatterproof.site import archives, examples, lesson
from shatterproof.site.downloads import NPM_PACKAGES, WHEELS
from shatterproof.site.lecture import Findings, lecture_of
from shatterproof.site.library import citable_entries, vocabulary
from shatterproof.site.rendering import rendered
from shatterproof.site.worker import exercises, falsify, handouts
from shatterproof.site.worker.course import Course
from shatterproof.values.errors import InputError

_STATIC = Path(__file__).with_name("static")
_SERVED = (".js", ".css")
_SERVICE_WORKER = "offline.js"
_CACHE = "shatterproof workbench "  # a browser's cache is named by this and the site's address
_MARK = b"shatterproof workbench"  # in each file whose name has no hash
_VERSIONED = re.compile(r"(app|runtime)-[0-9a-f]{12}")


def check_writable(out: Path) -> None:
    """Raise InputError if the site cannot go there. Other files, such as CNAME, are left alone."""
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file; choose a folder for the site")
    for name in ("index.html", _SERVICE_WORKER):
        check_replaceable(out / name, lambda content: _MARK in content, "choose another folder")
    if private := next(out.rglob(assignment.FILE), None):
        raise InputError(
            f"{private} holds solutions, and would be published; choose another folder"
        )


def site_files(
    title: str,
    downloads: Mapping[str, bytes],
    statements: Sequence[Statement],
    findings: Sequence[Findings],
    course: Course,
    paper: Paper | None = None,
) -> dict[str, bytes]:
    """Every file of the site, by its path.

    The two folders are named by the hash of what they hold. So a browser never mixes two versions,
    and keeps the runtime when only the course changes.
    """
    runtime = archives.runtime_files(downloads)
    scripts = {path.name: path.read_bytes() for path in _STATIC.iterdir() if path.suffix in _SERVED}
    service_worker = scripts.pop(_SERVICE_WORKER)
    python = archives.package_files() | archives.own_files(course.files, course.statements)
    shared = resources("shatterproof.display").joinpath("templates")
    app = scripts | {
        "python.zip": zipped(dict(sorted(python.items()))),
        "parts.css": shared.joinpath("parts.css").read_bytes(),
        "math.woff": shared.joinpath("stix-two-math.woff").read_bytes(),
        "math-font-license.txt": shared.joinpath("stix-two-math.LICENSE").read_bytes(),
    }
    app_folder, runtime_folder = (
        f"app-{archives.digest(app)}",
        f"runtime-{archives.digest(runtime)}",
    )
    files = _under(app_folder, app) | _under(runtime_folder, runtime)

    def sized(path: str) -> dict[str, Any]:
        return {"url": path, "bytes": len(files[path])}

    modules = {
        package.name: f"./{runtime_folder}/{archives.module_file(package.name)}"
        for package in NPM_PACKAGES
        if package.module
    }
    import_map = json.dumps({"imports": modules})
    words = vocabulary(course)
    settings = {
        "runtime": {
            "folder": f"{runtime_folder}/",
            "cache": _CACHE,
            "wasm": sized(f"{runtime_folder}/pyodide.wasm.bin"),
            "standardLibrary": sized(f"{runtime_folder}/python_stdlib.zip"),
            "package": sized(f"{app_folder}/python.zip"),
            "wheels": [sized(f"{runtime_folder}/wheels/{wheel.name}.zip") for wheel in WHEELS],
        },
        "words": words,
        "homework": paper and _handout(paper),
    }
    files["index.html"] = rendered(
        "index.html",
        title=title,
        version=version("shatterproof"),
        app=app_folder,
        runtime=runtime_folder,
        import_map=Markup(import_map),
        import_map_hash=base64.b64encode(hashlib.sha256(import_map.encode()).digest()).decode(),
        settings=settings,
        examples=examples,
        verdicts=VERDICT_WORDS,
        first_reading=Markup(falsify.read(course, examples.CLAIMS[0].text)["html"]),
        lecture=lecture_of(statements, findings, course),
        exercises=[exercises.shown(exercise) for exercise in lesson.EXERCISES],
        library=citable_entries(course),
    ).encode()
    listed = json.dumps(
        {"cache": _CACHE, "version": archives.digest(files), "files": sorted(files)}
    )
    files[_SERVICE_WORKER] = f"const SITE = {listed};\n".encode() + service_worker
    return files | {".nojekyll": b""}  # GitHub Pages then serves the files as they are


def _under(folder: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    return {f"{folder}/{name}": content for name, content in files.items()}


def _handout(paper: Paper) -> dict[str, Any]:
    """The homework page's data. It is made from the handout, so it cannot hold solutions."""
    handed_out = paper.handed_out()
    for question, table in zip(paper.questions, handed_out["question"], strict=True):
        # A handout lists the inputs of a program even if its tests are held back. The page needs
        # only the names of the arguments.
        if isinstance(question, Programming) and not question.public and "over" in table:
            table |= {"over": {name: [0] for name in table["over"]}, "let": {}}
    handout = {"questions": json.dumps(handed_out), "student": paper.student, "stamp": paper.stamp}
    return handouts.shown(handout, due=str(paper.late or ""))


def given_away(paper: Paper, statements: Sequence[Statement]) -> Iterator[str]:
    """A warning for each question whose solution is mostly the published proof of a statement."""

    def steps(text: str) -> set[str]:
        return {"".join(line.partition(" by ")[0].split()) for line in text.split("\n")} - {""}

    proofs = {s.id: steps(s.proof.read_text(encoding="utf-8-sig")) for s in statements if s.proof}
    for question in paper.questions:
        if isinstance(question, Proof):
            solution = steps(question.solution().block) - steps(question.blank.block)
            for id, proof in proofs.items():
                alike = [step for step in solution if get_close_matches(step, proof, cutoff=0.8)]
                if 2 * len(alike) > len(solution):
                    yield (
                        f"the site shows the proof of {id}, which answers question {question.id}; "
                        "change that question if its marks are to count"
                    )


def write_site(out: Path, files: Mapping[str, bytes]) -> None:
    """Write the files, with index.html last. Then remove the files of an earlier build."""
    earlier = _listed_in(out / _SERVICE_WORKER)
    order = sorted(files, key=lambda name: name == "index.html")
    write_whole({out / name: files[name] for name in order})
    for name in earlier - files.keys():
        path = Path(name)
        if _VERSIONED.fullmatch(path.parts[0]) and ".." not in path.parts:
            (out / path).unlink(missing_ok=True)
            for folder in path.parents[:-1]:
                with suppress(OSError):  # it is not empty yet
                    (out / folder).rmdir()


def _listed_in(service_worker: Path) -> set[str]:
    with suppress(OSError, ValueError):
        first_line = service_worker.read_text(encoding="utf-8").partition("\n")[0]
        return set(json.loads(first_line.removeprefix("const SITE = ").rstrip(";"))["files"])
    return set()
