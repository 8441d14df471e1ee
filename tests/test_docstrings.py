"""Every public function has a docstring with an example, and the example runs."""

import doctest
import inspect
import linecache
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import find

import shatterproof
from shatterproof import grading, strategies

PUBLIC = {
    f"{module.__name__}.{name}": (module, getattr(module, name))
    for module in (shatterproof, strategies, grading)
    for name in module.__all__
    if inspect.isfunction(inspect.unwrap(getattr(module, name)))
    or name in ("Class", "Dist", "Function", "Functions", "Map", "Sample")
}


def names_in(module):
    return {name: getattr(module, name) for name in module.__all__}


@pytest.mark.parametrize("name", PUBLIC)
def test_the_example_runs(name, monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[1])
    module, public = PUBLIC[name]
    names = names_in(shatterproof) | names_in(module) | {"Fraction": Fraction, "find": find}
    test = doctest.DocTestParser().get_doctest(inspect.getdoc(public), names, name, None, 0)
    assert test.examples, "the docstring has no example"
    for i, example in enumerate(test.examples):  # @theorem reads the source of its function
        file, lines = f"<doctest {name}[{i}]>", example.source.splitlines(keepends=True)
        monkeypatch.setitem(linecache.cache, file, (len(example.source), None, lines, file))
    assert doctest.DocTestRunner().run(test).failed == 0
