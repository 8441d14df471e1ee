"""Run the manual: its Python blocks, and its console blocks against the output that they show."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(console|python)\n(.*?)^```", re.DOTALL | re.MULTILINE)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def pattern(shown):
    """Each shown line, in order and whatever its spacing, with anything for `...`."""
    lines = (" ".join(line.split()) for line in shown.splitlines())
    return [".*".join(map(re.escape, map(str.strip, line.split("...")))) for line in lines if line]


@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(p.read_text(encoding="utf-8"))], ids=lambda p: p.name
)
def test_examples(page, tmp_path):
    for folder in ("examples", "theorems"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    def run(command):
        done = subprocess.run(
            ["bash", "-c", command],
            cwd=tmp_path,
            env={**os.environ, "PATH": path},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert "Traceback" not in done.stdout, f"{command}\n{done.stdout}"
        return done

    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    for command, shown in (
        c for kind, text in blocks if kind == "console" for c in COMMAND.findall(text)
    ):
        done = run(command)
        assert done.returncode in (0, 1, 3) or shown.strip(), f"{command}\n{done.stdout}"
        lines = (" ".join(line.split()) for line in done.stdout.splitlines())
        for wanted in pattern(shown):
            found = wanted == ".*" or any(re.search(wanted, line) for line in lines)
            assert found, f"{command}\ndoes not print {wanted}\n{done.stdout}"
    if script := "\n\n".join(text for kind, text in blocks if kind == "python"):
        (tmp_path / "page.py").write_text(script, encoding="utf-8")
        done = run("python page.py")
        assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda p: p.name)
def test_links(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    links = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_readme_leads_to_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
