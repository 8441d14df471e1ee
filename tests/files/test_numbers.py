"""Distributions and real-valued functions, and arrays of either."""

import io
from fractions import Fraction

import numpy as np
import pytest

from shatterproof.values.structures import Class, Dist, Functions

NUMBERED = Dist(["1/2", "3/10", "1/5"])
LETTERED = Dist(NUMBERED.masses, ["a", "b", "c"])


@pytest.mark.parametrize("kind", ["distribution", None])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1/2 0.3 20%", NUMBERED),
        ("5, 3, 2", NUMBERED),
        ("0.5\n3e-1\n.2", NUMBERED),
        ("0,5\n0,3\n0,2", NUMBERED),
        ("0,5 0,3 0,2", NUMBERED),
        ("[1] 0.5 0.3 0.2", NUMBERED),
        ("[0.5, 0.3, 0.2]", NUMBERED),
        ("[0.5 0.3 0.2]", NUMBERED),
        ("1,5\n2,3\n3,2", NUMBERED),
        ("1,2,3\n0.5,0.3,0.2", NUMBERED),
        ("count\n5\n3\n2", NUMBERED),
        ("Rolls,\n,\nFACE,COUNT\n1,15\n2,9\n3,6\nTotal,30", NUMBERED),
        ("count,face,remark\n15,1,ok\n9,2,ok\n6,3,ok", NUMBERED),
        ("a: 1/2\nb: 0,3\nc: 20 %", LETTERED),
        ("a: 1/2, b: 0.3, c: 1/5", LETTERED),
        ("P(a) = 0.5\nP(b) = 0.3\nP(c) = 0.2", LETTERED),
        ("x;p\na;0,5\nb;0,3\nc;0,2", LETTERED),
        ("a 0,5\nb 0,3\nc 0,2", LETTERED),
        ("a,b,c\n5,3,2", LETTERED),
        ("x,percent\na,50.0\nb,30.0\nc,20.0", LETTERED),
        (",x,count\n0,a,5\n1,b,3\n2,c,2", LETTERED),
        (",0\na,0.5\nb,0.3\nc,0.2", LETTERED),
        ("x\na    5\nb    3\nc    2\nName: count, dtype: int64", LETTERED),
        ("| x | P(x) |\n|---|---|\n| a | 0.5 |\n| b | 0.3 |\n| c | 0.2 |", LETTERED),
        ('{"a": 0.5, "b": "3/10", "c": 0.2}', LETTERED),
        ('{"points": ["a", "b", "c"], "counts": [5, 3, 2]}', LETTERED),
        ('[["a", 0.5], ["b", 0.3], ["c", 0.2]]', LETTERED),
        ('[{"x": "a", "count": 5}, {"x": "b", "count": 3}, {"x": "c", "count": 2}]', LETTERED),
    ],
)
def test_distributions(reading, text, expected, kind):
    assert reading(text, kind).value == expected


def test_the_only_point_of_a_json_distribution_keeps_its_name(reading):
    assert reading('{"data": {"a": 1}}', "distribution").value == Dist([1], ["a"])


def test_json_numbers_never_pass_through_a_float(reading):
    D = reading("[0.10000000000000000000001, 0.89999999999999999999999]").value
    assert D.masses[0] == Fraction(10**22 + 1, 10**23)


@pytest.mark.parametrize("text", ["0.33 0.33 0.33", "33.3% 33.3% 33.3%", f"{1 / 3:.18e}\n" * 3])
def test_rounded_masses_are_rescaled(reading, text):
    found = reading(text)
    assert found.value == Dist(["1/3"] * 3)
    assert "rescaled" in found.how.lower()


def test_counts_need_not_be_whole_when_asked_for(reading):
    assert reading("0.5 1.5", layout="counts").value == Dist(["1/4", "3/4"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1/2 1/3", "5/6"),
        ("0.5 0.4", "9/10"),
        ("0.330 0.330 0.330", "99/100"),
        ("x,probability\na,2\nb,3", "sum to 5"),
        ("a,1.25\nb,-0.25", "line 2: the mass -0.25 is negative"),
        ("0 0", "every mass is 0"),
        ("a,1\nb,2\na,3", "'a' is named twice"),
        ("a,n/a\nb,2\nc,3", "line 1: found 'n/a'"),
        ("a,\nb,2\nc,3", "line 1 has 1 entry"),
        ("New York 5\nParis 3\nRome 2", "line 1 has 3 entries"),
        ("x,count\na,1\nb,2\ntotal,4", "line 4: the total"),
        ("x;count\na;1.200\nb;800", "line 2: 1.200"),
        ("face\n1\n6\n6\n2", "ambiguous"),
        ("face,count\n1,\n2,\n3,", "line 2: a cell is empty"),
        ("face,count\n1,4\nNaN,2", "line 3: found 'NaN'"),
        ("8,1\n5,2\n9,3", "ambiguous"),
        ("[0.5, NaN]", "'NaN'"),
        ('{"10": "0.2x", "20": "0.8y"}', "found '0.2x'"),
        ("1/0 1/2", "'1/0'"),
        ("h = {1}", "holds hypotheses"),
    ],
)
def test_what_is_no_distribution(refusal, text, cause):
    assert cause in refusal(text, "distribution")


@pytest.mark.parametrize("kind", ["functions", None])
@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("0.1,1,0\n1/3,0.25,1", 3),
        ("1,2,3\n0.1,1,0\n1/3,0.25,1", 3),
        (";a;b;c\nf;0,1;1;0\ng;1/3;0,25;1", "abc"),
        ('[[0.1, 1, 0], ["1/3", 0.25, 1]]', 3),
    ],
)
def test_functions(reading, text, points, kind):
    expected = Functions([["1/10", 1, 0], ["1/3", "1/4", 1]], points)
    assert reading(text, kind).value == expected


def test_labels_keep_their_values_as_functions(reading):
    assert reading("1,-1\n-1,-1", "functions").value == Functions([[1, -1], [-1, -1]])
    assert reading("X = {1, 2}\nh = {2}", "functions").value == Functions([[0, 1]])


def saved(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


@pytest.mark.parametrize("dtype", [bool, "i1", ">u4", "f4", "f8"])
@pytest.mark.parametrize("order", "CF")
def test_arrays_of_labels(reading, dtype, order):
    array = np.array([[0, 1, 1], [0, 0, 1]], dtype=dtype, order=order)
    assert reading(saved(array)).value == Class(["011", "001"])


def test_any_nonzero_byte_is_true(reading):
    array = np.array([[0, 1, 44], [0, 0, 1]], dtype="u1").view(bool)
    assert reading(saved(array)).value == Class(["011", "001"])


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_a_float_is_its_shortest_decimal(reading, dtype):
    assert reading(saved(np.array([0.5, 0.3, 0.2], dtype))).value == NUMBERED
    table = np.array([[1, 2], [0.1, 0.7]], dtype)
    assert reading(saved(table)).value == Functions([[1, 2], ["0.1", "0.7"]])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (saved(np.array([{1}, {2}])), "plain numbers"),
        (saved(np.zeros((2, 2, 2))), "dimensions"),
        (saved(np.zeros((0, 2))), "empty"),
        (saved(np.array([[0, 1], [1, np.nan]])), "row 2: found 'nan'"),
        (saved(np.array([[np.nan, 1], [np.nan, 0]])), "row 1: found 'nan'"),
        (saved(np.eye(2))[:-1], "damaged"),
        (saved(np.eye(2)) * 2, "just one array"),
        (saved(np.eye(2))[:20], "damaged"),
        (saved(np.eye(2)).replace(b"(2, 2), }" + b" " * 12, b"(9999999999999, 2), }"), "damaged"),
    ],
    ids=range(9),
)
def test_bad_arrays(refusal, data, cause):
    assert cause in refusal(data)
