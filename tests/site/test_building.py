"""Fetching, writing and serving a site. The real runtime is fetched by tests/site/browser."""

import base64
import hashlib
import json
import shutil
import urllib.request
from contextlib import contextmanager
from pathlib import Path
from threading import Thread

import pytest

from shatterproof.site import archives, build, downloads
from shatterproof.site.browser_imports import check_browser_imports
from shatterproof.site.serving import server
from shatterproof.site.worker.course import Course
from shatterproof.values.errors import InputError

ROOT = Path(__file__).parents[2]


@contextmanager
def serving(folder):
    with server(folder, 0) as running:
        Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{running.server_port}"
        running.shutdown()


@pytest.fixture
def tarball(tmp_path, monkeypatch):
    """The one pinned file, as it lies in a registry of the test's own."""
    path = tmp_path / "registry" / "@a" / "b" / "-" / "b-1.0.tgz"
    path.parent.mkdir(parents=True)
    path.write_bytes(b"content")
    integrity = "sha512-" + base64.b64encode(hashlib.sha512(b"content").digest()).decode()
    monkeypatch.setattr(
        downloads, "NPM_PACKAGES", [downloads.NpmPackage("@a/b", "1.0", integrity, "")]
    )
    monkeypatch.setattr(downloads, "WHEELS", [])
    monkeypatch.setenv("SHATTERPROOF_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with serving(tmp_path / "registry") as address:
        monkeypatch.setenv("npm_config_registry", address)
        yield path


def test_a_download_is_cached_and_a_damaged_copy_is_replaced(tarball, tmp_path):
    expected = {"a-b-1.0.tgz": b"content"}
    assert downloads.fetch_all() == expected
    next((tmp_path / "cache").rglob("*.tgz")).write_bytes(b"damaged")
    assert downloads.fetch_all() == expected
    tarball.unlink()
    assert downloads.fetch_all() == expected


def test_a_download_with_another_hash_is_not_used(tarball, tmp_path):
    tarball.write_bytes(b"other")
    with pytest.raises(InputError, match="hash"):
        downloads.fetch_all()
    assert not (tmp_path / "cache").exists()


def test_a_failed_download_says_why_and_what_to_do(tarball, tmp_path, command):
    tarball.unlink()
    run = command("site", "--out", tmp_path / "out")
    assert run.status == 2
    assert all(word in run.err for word in ("@a/b", "404", "NPM_CONFIG_REGISTRY"))
    assert not (tmp_path / "out").exists()


def test_a_wheel_that_pip_cannot_find_is_named(tarball, tmp_path, monkeypatch):
    wheel = downloads.Wheel("absent", "absent-1.0-py3-none-any.whl", "0" * 64)
    monkeypatch.setattr(downloads, "WHEELS", [wheel])
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    with pytest.raises(InputError, match=r"(?s)absent.*PIP_INDEX_URL"):
        downloads.fetch_all()


def test_the_scripts_are_checked_against_the_versions_that_are_shipped():
    locked = json.loads((ROOT / "package-lock.json").read_text())["packages"]
    for pin in downloads.NPM_PACKAGES:
        assert locked[f"node_modules/{pin.name}"]["integrity"] == pin.integrity


def test_the_browser_has_every_package_that_the_worker_imports(python, published):
    script = """
import importlib, pathlib, pkgutil, sys
from shatterproof.site import browser_imports, worker
browser_imports.hide_other_packages(pathlib.Path(sys.argv[1]))
sys.modules["_multiprocessing"] = None  # the browser's Python lacks it
for module in pkgutil.iter_modules(worker.__path__):
    importlib.import_module(f"{worker.__name__}.{module.name}")
import shatterproof.public
worker.wheels.warm_up()
try:
    import typer
except ImportError:
    print("only the wheels")
"""
    run = python("-c", script, published)
    assert (run.out, run.err) == ("only the wheels\n", "")


def site(version):
    files = {f"app-{version * 12}/main.js": b"", "index.html": b"shatterproof workbench"}
    listed = json.dumps({"cache": "shatterproof workbench ", "files": list(files)})
    return files | {"offline.js": f"const SITE = {listed};\n".encode()}


def test_building_again_removes_the_old_build_and_nothing_else(tmp_path):
    build.write_site(tmp_path, site("a"))
    (tmp_path / "CNAME").write_text("mine")
    build.check_writable(tmp_path)
    build.write_site(tmp_path, site("b"))
    names = {path.name for path in tmp_path.iterdir()}
    assert names == {"CNAME", "index.html", "offline.js", "app-bbbbbbbbbbbb"}


@pytest.mark.parametrize("name", ["index.html", "offline.js", "week/assignment.toml"])
def test_a_folder_with_a_page_of_the_users_or_with_solutions_is_refused(command, tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    run = command("site", "--out", tmp_path)
    assert (run.status, (tmp_path / name).read_text()) == (2, "mine")
    assert name.rpartition("/")[2] in run.err


def own_files(*paths):
    course = Course.of(paths)
    return archives.own_files(course.files, course.statements)


def test_a_theorem_file_is_published_with_its_proofs_and_no_other_neighbour(tmp_path):
    shutil.copytree(ROOT / "examples" / "course_pack", tmp_path / "pack")
    files = own_files(tmp_path / "pack" / "collisions.py")
    check_browser_imports(files)
    assert {Path(n).name for n in files} == {"collisions.py", "at-most-one.proof", "files.json"}


@pytest.mark.parametrize(
    ("line", "named"),
    [("import typer", "typer"), ("open(__file__.replace('mine.py', 'data.csv')).close()", "data")],
)
def test_a_theorem_file_that_needs_more_than_the_site_has_is_refused(tmp_path, line, named):
    source = "from shatterproof import *\n@definition\ndef twice(m: Nat) -> Nat:\n    return 2*m\n"
    (tmp_path / "data.csv").write_text("1")
    (tmp_path / "mine.py").write_text(source + line)
    with pytest.raises(InputError, match=named):
        check_browser_imports(own_files(tmp_path / "mine.py"))


def test_the_server_gives_scripts_their_type_and_names_a_port_that_is_taken(tmp_path):
    (tmp_path / "a.js").write_text("")
    with serving(tmp_path) as address:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"{address}/a.js") as response:
            assert response.headers["Content-Type"] == "text/javascript"
        with pytest.raises(InputError, match="port"):
            server(tmp_path, int(address.rpartition(":")[2]))
