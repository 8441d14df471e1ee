"""One class, written in every form, must always come back the same."""

import pytest

from shatterproof.values.structures import Class

ROWS = ["110", "011", "001", "100"]
NUMBERED = Class(ROWS)
LETTERED = Class(ROWS, ["a", "b", "c"])
FROM_ZERO = Class(ROWS, [0, 1, 2])
COMMAS = "1,1,0\n0,1,1\n0,0,1\n1,0,0\n"
SPACES = COMMAS.replace(",", " ")

FORMS = {
    "bare table": (COMMAS, NUMBERED),
    "numbered header": ("1,2,3\n" + COMMAS, NUMBERED),
    "numbered header as floats": ("1.0,2.0,3.0\n" + COMMAS, NUMBERED),
    "header in another order": ("3,1,2\n0,1,1\n1,0,1\n1,0,0\n0,1,0\n", NUMBERED),
    "header": ("a,b,c\n" + COMMAS, LETTERED),
    "spaces": ("a b c\n" + SPACES, LETTERED),
    "row names only": ("f,1,1,0\ng,0,1,1\nh,0,0,1\nk,1,0,0\n", NUMBERED),
    "row names with colons": ("h1: 1 1 0\nh2: 0 1 1\nh3: 0 0 1\nh4: 1 0 0\n", NUMBERED),
    "row numbers": ("k,a,b,c\n1,1,1,0\n2,0,1,1\n3,0,0,1\n4,1,0,0\n", LETTERED),
    "signs": ("name;a;b;c\nf;+1;+1;−1\ng;−1;1;1\nh;−1;−1;1\nk;1;−1;−1\n", LETTERED),
    "words": ("a,b,c\nTRUE,true,False\nno,Yes,yes\nF,F,T\n1,0,0\n", LETTERED),
    "decimal commas": ("a;b;c\n" + COMMAS.replace(",", ",0;"), LETTERED),
    "remarks": ("a,b,c,Notes\n1,1,0,seen\n0,1,1,\n0,0,1,new\n1,0,0,new\n", LETTERED),
    "names last": ("a,b,c,name\n1,1,0,f\n0,1,1,g\n0,0,1,h\n1,0,0,k\n", LETTERED),
    "margin": ("Notes,,,\n,a,b,c\n,1,1,0\n,0,1,1\n,0,0,1\n,1,0,0\n", LETTERED),
    "pandas to_csv": (",a,b,c\n0,1,1,0\n1,0,1,1\n2,0,0,1\n3,1,0,0\n", LETTERED),
    "pandas to_csv, unnamed": (",0,1,2\n0,1,1,0\n1,0,1,1\n2,0,0,1\n3,1,0,0\n", FROM_ZERO),
    "pandas to_csv, no index": ("0,1,2\n" + COMMAS, FROM_ZERO),
    "pandas printed": (
        "   a  b  c\n0  1  1  0\n1  0  1  1\n2  0  0  1\n3  1  0  0\n\n[4 rows x 3 columns]\n",
        LETTERED,
    ),
    "pandas printed, named index": (
        "      a  b  c\nname\nh1    1  1  0\nh2    0  1  1\nh3    0  0  1\nh4    1  0  0\n",
        LETTERED,
    ),
    "R write.csv": ('"","a","b","c"\n"1",1,1,0\n"2",0,1,1\n"3",0,0,1\n"4",1,0,0\n', LETTERED),
    "R write.table": ('"a" "b" "c"\n"1" 1 1 0\n"2" 0 1 1\n"3" 0 0 1\n"4" 1 0 0\n', LETTERED),
    "R printed": (
        "     [,1] [,2] [,3]\n[1,] 1 1 0\n[2,] 0 1 1\n[3,] 0 0 1\n[4,] 1 0 0\n",
        NUMBERED,
    ),
    "numpy savetxt": (
        "".join(" ".join(f"{int(bit):.18e}" for bit in row) + "\n" for row in ROWS),
        NUMBERED,
    ),
    "numpy printed": ("[[1. 1. 0.]\n [0. 1. 1.]\n [0. 0. 1.]\n [1. 0. 0.]]\n", NUMBERED),
    "numpy repr": ("array([[1, 1, 0],\n [0, 1, 1], [0, 0, 1], [1, 0, 0]], dtype=int8)", NUMBERED),
    "Markdown": (
        "|  | a | b | c |\n|:-|--:|---|---|\n| **f** | 1 | 1 | 0 |\n| g | 0 | 1 | 1 |\n"
        "| h | 0 | 0 | 1 |\n| k | 1 | 0 | 0 |\n",
        LETTERED,
    ),
    "LaTeX table": (
        "\\begin{tabular}{ccc}\n$a$ & $b$ & $c$ \\\\ \\hline\n1 & 1 & 0 \\\\\n0 & 1 & 1 \\\\\n"
        "0 & 0 & 1 \\\\\n1 & 0 & 0\n\\end{tabular}\n",
        LETTERED,
    ),
    "LaTeX matrix": (
        "\\begin{pmatrix} 1&1&0 \\\\ 0&1&1 \\\\\n0&0&1 \\\\ 1&0&0 \\end{pmatrix}",
        NUMBERED,
    ),
    "tuples": ("h1 = (1, 1, 0)\nh2 = (0, 1, 1)\nh3 = (0, 0, 1)\nh4 = (1, 0, 0)\n", NUMBERED),
    "a set in each cell": ('name,points\nf,"a,b"\ng,b c\nh,c\nk,a\n', LETTERED),
    "bit strings": ("110\n011  # second\n001\n100\n011\n", NUMBERED),
    "bit strings on a line": ("110, 011, 001, 100\n", NUMBERED),
    "named bit strings": ("name,labels\nf,110\ng,011\nh,001\nk,100\n", NUMBERED),
    "sign strings": ("++-\n-++\n--+\n+--\n", NUMBERED),
    "named sets": ("h1 = {1, 2}\nh2 = {3, 2}\nh3: {3}\nH4={1}\n", NUMBERED),
    "sets with a domain": ("X = {a, b, c}\nf = {a b}\ng = {b; c}\nh = {c}\nk = {'a'}\n", LETTERED),
    "a set of sets": ("X = {1, ..., 3}\nH = {{1, 2}, {2, 3},\n {3}, {1}}\n", NUMBERED),
    "a list of sets": ("H = [{1, 2}, {2, 3}, frozenset({3}), {1}]\n", NUMBERED),
    "sets without braces": ("h1: a b\nh2: b c\nh3: c\nh4: a\n", LETTERED),
    "sets in Markdown": (
        "- `h1 = {1, 2}`\n- `h2 = {2, 3}`\n- `h3 = {3}`\n- `h4 = {1}`\n",
        NUMBERED,
    ),
    "LaTeX sets": (
        "Take $\\mathcal{X} = \\{1, \\dots, 3\\}$ and $\\mathcal{H} = \\{h_1, \\ldots, h_4\\}$,\n"
        "where $h_1 = \\{1,\\,2\\}$, $h_{2} = \\left\\{2, 3\\right\\}$, % $h_5 = \\{2\\}$\n"
        "\\begin{align*} h_3 &= \\{3\\} \\\\ h_4 &= \\{1\\}. \\end{align*}\n",
        NUMBERED,
    ),
    "JSON rows": ("[[1, 1, 0], [0, 1, 1], [0, 0, 1], [true, false, false]]", NUMBERED),
    "JSON sets": ("[[1, 2], [2, 3], [3], [1]]", NUMBERED),
    "JSON strings": ('["110", "011", "001", "100"]', NUMBERED),
    "JSON named strings": ('{"f": "110", "g": "011", "h": "001", "k": "100"}', NUMBERED),
    "JSON named sets": ('{"f": ["a", "b"], "g": ["b", "c"], "h": ["c"], "k": ["a"]}', LETTERED),
    "JSON with a domain": (
        '{"title": "a # b", "points": ["a", "b", "c"],\n'
        ' "hypotheses": [[1, 1, 0], [0, 1, 1], [0, 0, 1], [1, 0, 0]]}',
        LETTERED,
    ),
    "JSON records": (
        '[{"a": 1, "b": 1, "c": 0}, {"c": 1, "b": 1, "a": 0},\n'
        ' {"a": 0, "b": 0, "c": 1}, {"a": 1, "b": 0, "c": 0}]',
        LETTERED,
    ),
    "named lists": ("h1 = [1, 2]\nh2 = [2, 3]\nh3 = [3]\nh4 = [1]\n", NUMBERED),
    "pairs": ("hypothesis,point\nf,1\nf,2\ng,2\ng,3\nh,3\nk,1\n", NUMBERED),
    "pairs turned": ("Point,Hypothesis\na,f\nb,f\nb,g\nc,g\nc,h\na,k\n", LETTERED),
    "pairs without a header": ("h1 a\nh1 b\nh2 b\nh2 c\nh3 c\nh4 a\n", LETTERED),
}
RESAVINGS = {
    "as it is": lambda text: text,
    "Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "old Mac": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n  \n") + "\n",
    "comment and fence": lambda text: f"# Source: {{1, 2}}\n```\n{text}\n```\n",
    "short title": lambda text: "Example 2\n" + text,
    "title of three words": lambda text: "My small class\n\n" + text,
    "long title": lambda text: "A class for the second problem, as typed by me\n" + text,
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("resaving", RESAVINGS)
def test_every_form_gives_the_class(reading, form, resaving):
    text, expected = FORMS[form]
    for kind in ("class", None):
        assert reading(RESAVINGS[resaving](text), kind).value == expected


@pytest.mark.parametrize("separator", [";", "\t", " ", ", ", " | ", '","'])
def test_separators(reading, separator):
    lines = ("1,2,3\n" + COMMAS).replace(",", separator).splitlines()
    text = "\n".join(f'"{line}"' if '"' in separator else line for line in lines)
    assert reading(text).value == NUMBERED


def test_spreadsheet_leftovers(reading):
    text = "sep=,\nWeek 2,,,\n,,,\na,b,c,\n" + COMMAS.replace("\n", ",\n") + ",,,\n"
    assert reading(text).value == LETTERED


def test_the_account_names_each_choice(reading):
    how = reading("Week 2\nid;a;b\nf;1;-1\ng;1;1\nh;1;1\n").how
    for part in ("2 hypotheses on 2 points", "semicolons", "title 'Week 2'", "header on line 2"):
        assert part in how
    for part in ("names in the first column", "-1/1", "1 repeat"):
        assert part in how


def test_points_keep_the_order_of_the_file(reading):
    assert reading("z,007,-3,10\n1,1,0,0\n").value.domain.points == ("z", "007", -3, 10)
    assert reading("X = {3, 1, 2}\nh = {1}").value.domain.points == (3, 1, 2)
    assert reading("f = {10, 2}\ng = {1}").value.domain.points == (1, 2, 10)


def test_empty_hypotheses_and_unused_points(reading):
    expected = Class([set(), {2}], 3)
    for empty in ("{}", "∅", "set()"):
        assert reading(f"domain: {{1..3}}\nh1 = {empty}\nh2 = {{2}}").value == expected
    assert reading("$X = \\{1,2,3\\}$, $h_1 = \\varnothing$, $h_2 = \\{2\\}$").value == expected
    assert reading('{"domain": 3, "hypotheses": [[], [2]]}').value == expected
    assert reading("---\n-+-\n").value == expected


def test_x_is_a_hypothesis_among_x_y_z(reading):
    assert reading("X = {1, 2}\nY = {2}\nZ = {1}").value == Class(["11", "01", "10"])


@pytest.mark.parametrize(
    "text",
    [
        "0 1\n1 2\n2 1\n3 3\n",
        "# FromNodeId\tToNodeId\n0\t1\n1\t2\n3\t3\n",
        "source,target\n0,1\n1,2\n3,3\n",
        "A path\nsource,target,weight\n0,1,0.5\n1,2,2\n3,3,1\n",
        "0 1 {}\n1 2 {}\n3 3 {}\n",
    ],
)
def test_edges_give_closed_neighbourhoods(reading, text):
    H = reading(text, name="path.EDGES").value
    assert H == Class([{0, 1}, {0, 1, 2}, {1, 2}, {3}], [0, 1, 2, 3])


def test_a_weighted_loop_under_a_header_is_no_size_line(reading):
    H = reading("source,target,weight\n7,7,1\n1,2,5\n", name="g.edges").value
    assert H == Class([{1, 2}, {7}], [1, 2, 7])


def test_a_large_graph_stays_sparse(reading):
    n = 30_000
    H = reading("".join(f"{v} {(v + 1) % n}\n" for v in range(n)), name="cycle.edges").value
    assert len(H) == n and frozenset({n - 1, 0, 1}) in H
    assert "masks" not in vars(H)


@pytest.mark.parametrize(
    ("text", "layout"),
    [
        ("p ds 3 1\n1 2\n", "edges"),
        ("c made in 2026\np edge 3 1\nc one edge\ne 1 2\n", "edges"),
        ("%%MatrixMarket matrix coordinate pattern symmetric\n3 3 1\n2 1\n", "edges"),
        ("3 1\n1 2\n", "edges,header"),
    ],
)
def test_a_declared_vertex_without_an_edge_is_a_point(reading, text, layout):
    assert reading(text, layout=layout).value == Class(["110", "001"])


@pytest.mark.parametrize(
    "text",
    [
        ",a,b\nh1,X,\nh2,,X\nh3,,\n",
        "My class\n\nname;a;b\r\nh1;x;\r\nh2;;x\r\nh3;;\r\n",
        "|    | a | b |\n|---|---|---|\n| h1 | ✓ |   |\n| h2 |   | ✓ |\n| h3 |   |   |\n",
    ],
)
def test_a_table_of_crosses(reading, text):
    assert reading(text).value == Class([{"a"}, {"b"}, set()], ["a", "b"])
