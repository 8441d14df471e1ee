"""Damaged mathematics is read or refused, and never crashes a reader."""

import re

import pytest

from shatterproof.checking import user_claims
from shatterproof.values.errors import InputError

from .fuzz import FORMULAS, attempt, read_formula


@pytest.mark.parametrize("batch", range(2))
def test_only_our_own_errors_come_out(batch):
    assert [attempt(seed) for seed in range(300 * batch, 300 * (batch + 1))] == [None] * 300


def test_any_bracket_may_be_left_empty():
    innermost = re.compile(r"(?<=[{(\[])[^{}()\[\]]+?(?=\\?[})\]])")
    texts = {x[: at.start()] + x[at.end() :] for x in FORMULAS for at in innermost.finditer(x)}
    assert len(texts) > 100
    assert [read_formula(text) for text in sorted(texts)] == [None] * len(texts)


@pytest.mark.parametrize("head", ["Var", r"\Pr", "E", r"\sum", r"\max", "x", "S", r"\Pi"])
def test_an_empty_subscript_is_refused(head):
    with pytest.raises(InputError, match="subscript is empty"):
        user_claims.claim(f"{head}_{{}}(y) >= 0")
