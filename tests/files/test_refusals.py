"""A file that cannot be read for certain is refused, with its cause and its remedy."""

import random
import re
from contextlib import suppress

import pytest

from shatterproof.files import KINDS, LAYOUTS, limits, read
from shatterproof.values.errors import InputError
from shatterproof.values.structures import Class, Dist, Functions

AMBIGUOUS = {
    "[[1, 0], [0, 1], [0, 1]]": {
        "sets": Class([{0, 1}], [0, 1]),
        "rows": Class(["10", "01"]),
    },
    "1,2\n1,3\n2,3\n": {
        "pairs": Class([{2, 3}, {3}], [2, 3]),
        "edges": Class(["111"]),
    },
    "x,h1,h2\na,1,0\nb,1,1\n": {
        "rows": Class(["10", "11"], ["h1", "h2"]),
        "columns": Class(["11", "01"], "ab"),
    },
    "student,course\nann,a\nann,b\nbo,b\n": {
        "header": Class(["11", "01"], "ab"),
        "no-header": Class(["100", "011", "001"], ["course", "a", "b"]),
    },
    "1,2,3\n0.5,4,7\n2.5,0,1\n": {
        "header": Functions([["0.5", 4, 7], ["2.5", 0, 1]]),
        "no-header": Functions([[1, 2, 3], ["0.5", 4, 7], ["2.5", 0, 1]]),
    },
    "a,b,c\n1,0.5,4\n2,3,0\n": {
        "row-names": Functions([["0.5", 4], [3, 0]], "bc"),
        "no-row-names": Functions([[1, "0.5", 4], [2, 3, 0]], "abc"),
    },
    "0,0.25\n1,0.75\n": {
        "distribution": Dist(["1/4", "3/4"], [0, 1]),
        "functions": Functions([[0, "1/4"], [1, "3/4"]]),
    },
    '{"x1": [0, 1, 1], "x2": [1, 1, 0]}': {
        "rows": Class(["011", "110"]),
        "columns": Class(["01", "11", "10"], ["x1", "x2"]),
    },
    '{"a": {"f": 1, "g": 0}, "b": {"f": 1, "g": 1}}': {
        "rows": Class(["10", "11"], "fg"),
        "columns": Class(["11", "01"], "ab"),
    },
}


@pytest.mark.parametrize("text", AMBIGUOUS)
def test_each_option_that_an_ambiguity_names_settles_it(reading, refusal, text):
    kind = "class" if "edges" in AMBIGUOUS[text] else None
    message = refusal(text, kind)
    assert "ambiguous" in message
    layouts = re.findall(r"layout='([\w,-]+)'", message)
    assert {layout: reading(text, kind, layout).value for layout in layouts} == AMBIGUOUS[text]


def test_lines_of_points_need_the_option(reading, refusal):
    text = "1 2 3\n2 4\n4\n"
    assert "layout='sets'" in refusal(text, "class")
    assert reading(text, "class", "sets").value == Class(["1110", "0101", "0001"])


def test_a_first_line_that_counts_the_graph(reading, refusal):
    text = "3 2\n1 2\n2 3\n"
    assert "ambiguous" in refusal(text, name="g.edges")
    assert reading(text, layout="header", name="g.edges").value == Class(["110", "111", "011"])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("# only this\n", "empty"),
        (",,\n,,\n", "no data"),
        ("a,b,c\n", "line 1 holds names"),
        ("a,b,c\n1,0,1\n1,0\n0,0,1\n", "line 3 has 2 entries"),
        ("a,b,c,d\n1,0,1\n0,0,1\n", "line 1 has 4 entries"),
        ("1,0\n1,0,1\n0,0,1\n", "line 1 has 2 entries"),
        ("first,1,0\nsecond,1,0,1\nthird,0,0,1\n", "line 1 has 3 entries"),
        ("a,b,c\n1,,1\n", "line 2: a cell is empty"),
        ("a,b,c\n1,0,1\n0,2,1\n", "line 3: found '2'"),
        ("a,b,c\n1,0,1\n-1,1,1\n", "line 3 has the label '-1'"),
        ("1,x,1,0\n1,0,1,1\n", "line 1: found 'x'"),
        (",0,1\n1,0,1\n1,1,1\n", "line 1: a cell is empty"),
        ("#N/A,0,1\n1,0,1\n0,1,1\n", "line 1: found '#N/A'"),
        ("a,b,c\nn/a,0,1\n1,0,1\n0,1,1\n", "line 2: found 'n/a'"),
        ("a,b,a\n1,0,1\n", "'a' is named twice"),
        ("01x1\n0101\n0011\n", "line 1: found 'x'"),
        ("0101\n011\n0011\n", "line 2 has 3 entries"),
        ("   a  ...  z\n0  1  ...  0\n1  0  ...  1\n", "left out"),
        ("[[0 1 ... 1]\n ...\n [1 1 ... 0]]", "'...'"),
        ("face,count\n1,3\n2,5\n", "distribution"),
        ("X = {1, 2}\nh = {1, 3}\n", "line 2: '3' is not in the domain"),
        ("h1 = {1, 2\nh2 = {3}\n", "line 1"),
        ("h1 = {1}\nh2 = 2, 3\nh3 = {3}\n", "line 2"),
        ("Domain: 1, 2, 3\nh1: {2}\n", "line 1"),
        ("X = [5]\nh1 = {2}\n", "line 1"),
        ("h,a,b\nf,1,0\ng,0,1\nTotal,1,1\n", "line 4 holds totals"),
        ("h1: 1, 2\nh2: {2}\n", "line 1"),
        ("h1 = {1}\nh2 = h1 ∪ {2}\n", "line 2"),
        ("h1 = {1, 2} - {2}\n", "line 1"),
        ("h1 = {1 2, 3}\n", "comma"),
        ("h1 = {x : x > 1}\n", "plain names"),
        ("h1 = {2, 4, ..., 10}\n", "left out"),
        ("h1 = {1}\nh2 = {2}\nh3 = {3}\nS = {1, 2}\n", "ambiguous"),
        ('{"f": [1, 2], "f": [2]}', "'f' is used twice"),
        ("[[0, 1, 1],\n [0,, 1]]", "line 2"),
        ("[[0, 1, 1],\n [0, 1, 1]", "never closed"),
        ("[[0, 1, 1],\n [0, null, 1]]", "line 2: found 'null'"),
        ("a,b\n0,1\n".encode("utf-16"), "UTF-8"),
        ("a,b\n0,1\n".encode("utf-16-le"), "line 1 holds a NUL, as UTF-16 does"),
        ("a,b\né,1\n".encode("latin-1"), "line 2 is not UTF-8"),
        (b"PK\x03\x04", "CSV"),
    ],
)
def test_the_cause_is_named(refusal, content, cause):
    assert cause in refusal(content, "class")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le"])
@pytest.mark.parametrize(
    "text", ["h1 = {1, 2}\nh2 = {2}", "h1: a b\nh2: c", "[[1, 2], [3]]", "1 2"]
)
@pytest.mark.parametrize("name", ["data.txt", "graph.edges"])
def test_utf16_without_a_byte_order_mark_is_refused(refusal, text, encoding, name):
    assert "save the file as UTF-8" in refusal(text.encode(encoding), name=name)


def test_paths_that_are_no_file(tmp_path):
    for path, cause in (tmp_path, "directory"), (tmp_path / "absent", "no such"), ("\0", "no such"):
        with pytest.raises(InputError, match=cause):
            read(path)


@pytest.mark.parametrize(
    ("kind", "layout", "cause"),
    [("set", None, "not 'set'"), (None, "wide", "not 'wide'"), (None, "rows,sets", "both")],
)
def test_bad_options(reading, kind, layout, cause):
    with pytest.raises(InputError, match=cause):
        reading("01", kind, layout)


PAST_A_LIMIT = {
    "bytes": lambda: b"0" * (limits.MAX_BYTES + 1),
    "lines": lambda: "0\n" * (limits.MAX_LINES + 1),
    "cells": lambda: "0" * (limits.MAX_CELLS + 1),
    "masses": lambda: '{"counts": [' + "1," * limits.MAX_NUMBERS + "1]}",
    "deep": lambda: "[" * 100_000,
    "points": lambda: "h = {1, ..., 999999999}",
    "exponent": lambda: "0.5 1e999999999",
    "digits": lambda: "0.5 " + "7" * 10_000,
    "denominator": lambda: " ".join(f"1/{n}" for n in range(2, 5_000)),
}


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_limits(refusal, limit):
    message = refusal(PAST_A_LIMIT[limit]())
    assert limit in message and len(message) < 200


PIECES = [
    *"011,,;;\t  \n\n\n{}[]()\"'=:|#%+-./\\&$∅²١\r\x0b",
    *["h1", "X", "a", "count", "point", "True", "1e400", "...", "0.5", "1/3", "\\{", "\\}", "---"],
]
SEEDS = [
    *AMBIGUOUS,
    "Title\n,a,b\nh1,0,1\nh2,1,1\n",
    "X = {1..3}\nH = {{1}, {2, 3}}\n",
    "x,count\na,1\nb,2\ntotal,3\n",
    "|a|b|\n|-|-|\n|0|1|\n",
    "0101\n0011\n",
    '{"points": ["a", "b"], "hypotheses": [["a"], []]}',
    '{"points": ["a", "b"], "counts": [1, 2]}',
    '[{"a": 1, "b": 0}]',
]


def test_nothing_but_input_error_is_raised(reading):
    rng, understood = random.Random(0), 0
    for _ in range(4_000):
        text = rng.choice(SEEDS)
        for _ in range(rng.randint(1, 4)):
            i = rng.randrange(len(text) + 1)
            inserted = "".join(rng.choices(PIECES, k=rng.randint(0, 2)))
            text = text[:i] + inserted + text[i + rng.choice([0, 0, 1, 3, 30]) :]
        layout = ",".join(rng.sample(list(LAYOUTS), rng.choice([0, 0, 1, 2])))
        with suppress(InputError):
            found = reading(text, rng.choice([*KINDS, None]), layout)
            understood += len(found.value.domain) > 0
    assert understood > 200


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        (",a,b\nh1,1,\nh2,0,1\n", "t.csv", "line 2: a cell is empty"),
        ("p ds 3 1\n1 7\n", "g.edges", "declares 3 vertices"),
        ("p ds 999999999999 1\n1 2\n", "g.edges", "1,000,000"),
        ("3 1\n1 2\n", "g.edges", "ambiguous"),
    ],
)
def test_an_empty_last_cell_and_a_header_that_does_not_fit(refusal, text, name, cause):
    assert cause in refusal(text, name=name)
