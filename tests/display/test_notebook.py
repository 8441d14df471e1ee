"""Cells run by a real IPython shell, in a process of its own."""

import json
import pickle
import re
import subprocess
import sys
from html import unescape

import pytest

from shatterproof import check

SHELL = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

shell, shown = InteractiveShell.instance(), {}
for name, cell in json.load(sys.stdin).items():
    with capture_output(display=False):
        done = shell.run_cell(cell)
    done.raise_error()
    shown[name] = shell.display_formatter.format(done.result)[0].get("text/html", "")
print(json.dumps(shown))
"""
CELLS = {
    "import": "from shatterproof import *\nimport pickle",
    "class": "Class([set(), {'<b>'}, {'y'}, {'<b>', 'y'}], ['<b>', 'x', 'y'])",
    "large": "singletons(40)",
    "functions": "Functions([[0, '1/2'], [1, 1]])",
    "dist": "Dist({'heads': '1/3', 'tails': '2/3'})",
    "sample": "Sample([1, 3, 3])",
    "fraction": "tv(uniform(2), Dist(['1/3', '2/3']))",
    "irrational": "sqrt(2)",
    "quantity": "vc",
    "definition": "@definition\ndef twice(H: Class) -> Nat:\n    return 2 * vc(H)\n\ntwice",
    "theorem": (
        "@theorem('small')\ndef small(H: Class) -> bool:\n    '''Not <b>bold</b>.'''\n"
        "    d = twice(H)\n    return d <= points(H)\n\nsmall"
    ),
    "refuted": "check(small)",
    "holds": "check('vc(H) <= points(H)', engines=['enumeration'], points=3)",
    "unpickled": "pickle.loads(pickle.dumps(check(small)))",
}


@pytest.fixture(scope="module")
def shown(tmp_path_factory):
    pytest.importorskip("IPython")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("IPYTHONDIR", str(tmp_path_factory.mktemp("ipython")))
        out = subprocess.check_output(
            [sys.executable, "-c", SHELL], input=json.dumps(CELLS).encode()
        )
    return {name: html.partition("</style>")[2] for name, html in json.loads(out).items()}


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("class", "4 hypotheses on 3 points; VC dimension 2"),
        ("large", "32 × 24 entries are shown"),
        ("functions", "2 functions on 2 points"),
        ("dist", "heads tails 1 3 2 3"),
        ("sample", "(1, 3, 3)"),
        ("fraction", "1 6"),
        ("irrational", "≈1.41421"),
        ("quantity", "VC(H) = max"),
        ("definition", "twice(H) = 2 VC(H)"),
        ("theorem", "Not <b>bold</b>. for every class H d ≤ |𝒳 H| where d = twice(H)"),
        ("refuted", "witness H = {∅, {1}} gives d = 2"),
        ("holds", "exhausted every H on up to 3 points"),
        ("unpickled", "twice(H) <= points(H) witness H = {∅, {1}}"),
    ],
)
def test_a_cell_shows_its_value(shown, cell, text):
    assert "".join(text.split()) in "".join(unescape(re.sub("<[^>]*>", "", shown[cell])).split())
    assert "<b>" not in shown[cell]


def test_the_shattered_columns_are_marked(shown):
    assert re.findall("<th>(.*?)</th>", shown["class"]) == ["▲", "", "▲"]


def test_a_result_stays_plain_data():
    result = check("m >= 1", engines=["enumeration"])
    assert pickle.loads(pickle.dumps(result)) == result


def test_importing_loads_nothing_for_display(python):
    heavy = "{'IPython', 'matplotlib', 'jinja2'}"
    run = python(
        "-c", f"from shatterproof import vc; import sys; print({heavy} & set(sys.modules))"
    )
    assert run.out == "set()\n"
