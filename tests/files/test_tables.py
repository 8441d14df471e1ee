import csv
import io
import subprocess
import sys

import pytest

from shatterproof import read
from shatterproof.files.tables import read_rows
from shatterproof.values.errors import InputError
from shatterproof.values.structures import Class, Dist, Functions

from .workbooks import ods, xlsx

LETTERED = Class(["10", "11"], "ab")
ROSTER = [
    ["name", "id", "answer", "marks"],
    ["Lee, Ann", "007", "|H| <= 2; so d = 1", "0,5"],
    ["Zoë & Co", "12", "|A| + 1;\nthen", "1,5"],
    ['Bo "B" Kim', "13", "|B|; 2", ""],
]


@pytest.fixture
def rows_of(tmp_path):
    def save_and_read(content):
        path = tmp_path / "table"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_rows(path)

    return save_and_read


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("above", [[], [["Week 3, marks"], []]])
@pytest.mark.parametrize("body", [ROSTER[1:], ROSTER[1:2], ROSTER[1:2] * 30])
def test_delimited_text_gives_its_cells(rows_of, delimiter, above, body):
    table, text = [*above, ROSTER[0], *body], io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(table)
    assert rows_of("\ufeff" + text.getvalue()) == table


@pytest.mark.parametrize(
    "table",
    [
        [["Week 3, marks"], ["Lee, A.", "0,5", "1"], ["Kim, B.", "1,5", "2"]],
        [["Week 3, marks"], ["Lee, A.", "1,5"], ["Kim, B.", "2,5"]],
    ],
)
def test_commas_in_titles_and_names_do_not_separate_cells(rows_of, table):
    assert rows_of("\n".join(map(";".join, table))) == table


@pytest.mark.parametrize("delimiter", [";", "\t", " | "])
@pytest.mark.parametrize(
    ("title", "row", "values"),
    [
        ("Week 3, marks", ["Lee, A.", "0,5"], ["1/2"]),
        ("Week 3, marks", ["f(x,y)", "1"], [1]),
        ("Dice, rolled, counted", ["2,5E-01", "7,5E-01"], ["1/4", "3/4"]),
        ("Lee, A., 2026\nWeek 3, part 1, draft", ["h1", "1", "0", "1", "1"], [1, 0, 1, 1]),
    ],
)
def test_the_commas_of_a_title_do_not_split_a_single_row(reading, title, row, values, delimiter):
    assert reading(f"{title}\n{delimiter.join(row)}\n", "functions").value == Functions([values])


def test_a_semicolon_in_a_short_last_row_does_not_separate_cells(rows_of):
    assert rows_of("id,a,b,c\n1,x,y,z\n2,x; y,z\n")[-1] == ["2", "x; y", "z"]


def test_a_semicolon_in_the_last_row_does_not_separate_cells(rows_of):
    assert rows_of("id,name\n1,Ann; late\n") == [["id", "name"], ["1", "Ann; late"]]


def test_a_single_column_has_no_delimiter(rows_of):
    assert rows_of("name\nAnn Lee\n") == [["name"], ["Ann Lee"]]


@pytest.mark.parametrize("workbook", [xlsx, ods])
def test_a_workbook_gives_its_cells_as_text_in_their_places(rows_of, workbook):
    sheet = [[], [None, "007", 12345678901], [None, 0.1 + 0.2, True]]
    assert rows_of(workbook([], sheet, [["later"]])) == [
        ["", "", ""],
        ["", "007", "12345678901"],
        ["", "0.3", "True"],
    ]


def test_a_hidden_sheet_is_passed_over(rows_of):
    assert rows_of(xlsx([["hidden"]], [["shown"]], hidden=[1])) == [["shown"]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('a,b\n"open,1\n', "quote"),
        ("a,b\né,1\n".encode("latin-1"), "line 2 is not UTF-8"),
        ("a,b\n0,1\n".encode("utf-16-le"), "UTF-16"),
        (xlsx([["a"]])[:-30], "no readable .xlsx"),
        (xlsx([[1], *[[]] * 500_000, [None] * 24 + [1]]), "too large"),
    ],
    ids=["open quote", "encoding", "UTF-16", "cut short", "a stray cell far away"],
)
def test_a_bad_table_is_refused_with_its_cause(rows_of, content, cause):
    with pytest.raises(InputError, match=cause):
        rows_of(content)


def test_the_workbook_library_is_loaded_only_for_a_workbook():
    program = (
        "import sys, shatterproof; shatterproof.read('examples/data/example2.csv');"
        "sys.exit('python_calamine' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


@pytest.mark.parametrize("workbook", [xlsx, ods])
@pytest.mark.parametrize(
    ("sheet", "value"),
    [
        ([["Week 2, part 1"], [], [None, "a", "b"], ["h1", 1, 0], ["h2", 1, 1]], LETTERED),
        ([[], [None, "a", "b"], [None, True, False], [None, True, True]], LETTERED),
        ([[None, "a", "b"], ["h1", "X", None], ["h2", "X", "X"]], LETTERED),
        ([["h1 = {a}"], ["# a remark"], ["h2 = {a, b}"]], LETTERED),
        ([["point", "mass"], ["a", 0.1 + 0.2], ["b", 0.7]], Dist(["3/10", "7/10"], "ab")),
    ],
    ids=["titled", "with a margin", "crosses", "sets", "masses"],
)
def test_a_sheet_is_read_as_its_csv_file_is(reading, workbook, sheet, value):
    found = reading(workbook(sheet))
    assert found.value == value
    assert "Sheet1" in found.how


def test_an_error_in_a_sheet_names_its_row(refusal):
    assert "'Sheet1': line 4: found '2'" in refusal(
        xlsx([[], ["a", "b"], [1, 0], [2, 1], [0, 0]]), "class"
    )


def test_the_command_line_names_its_own_option(command):
    assert "--read-as rows" in command("vc", "examples/data/ambiguous.json").err


def test_names_with_commas_stay_whole_between_semicolons(tmp_path):
    (path := tmp_path / "sets.txt").write_text("domain;Lee, A.;Lee, B.;Lee, C.\nLee, A.;Lee, C.\n")
    assert set(read(path, layout="sets,header").value) == {frozenset({"Lee, A.", "Lee, C."})}
