from pathlib import Path

from shatterproof.files import LAYOUTS, read
from shatterproof.values.structures import Class

ROOT = Path(__file__).parents[2]


def test_both_example_files_hold_the_class_of_the_lecture():
    expected = Class([{1, 2, 3}, {2, 4, 5}, {3, 4}, {1, 2, 5}, {1, 3, 5}, {5}])
    for name in ("example2.csv", "example2.txt"):
        assert read(ROOT / "examples" / "data" / name).value == expected


def test_the_manual_lists_every_layout():
    manual = (ROOT / "docs" / "files.md").read_text(encoding="utf-8")
    assert [word for word in LAYOUTS if f"`{word}`" not in manual] == []
