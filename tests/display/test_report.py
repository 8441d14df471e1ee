import os
import re
from fractions import Fraction
from html import unescape
from xml.etree import ElementTree

import pytest

from shatterproof.cli.selection import select
from shatterproof.display.figures.gallery import figures


def words(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())


def section(page, id):
    found = re.search(f'<section id="{id}">(.*?)</section>', page, re.DOTALL)
    return found[1] if found else ""


@pytest.fixture(scope="module")
def gallery():
    return {figure.title: figure for figure in figures(select([]).statements)}


def test_exhausted_always_has_its_scope(lecture_page):
    body = lecture_page.partition("<main>")[2]
    scopes = re.findall(r'>exhausted</span>\s*<span class="scope">([^<]*)', body)
    assert len(scopes) == words(body).count("exhausted") > 0
    assert all(re.search(r"\d", scope) for scope in scopes)


def test_an_erratum_has_its_label_witness_and_repair(lecture_page):
    gravest = words(section(lecture_page, "errata").split("<article")[1]).replace(" ", "")
    for part in (
        "lemma-10-as-printedLemma10error",
        "F={(0,1)}",
        "12≤0isfalse",
        "Repairedbylemma-10",
    ):
        assert part in gravest


def test_a_wrong_variant_is_not_blamed_on_the_lecture(lecture_page):
    assert "wrong-log-strict" not in section(lecture_page, "errata")
    assert "It was not checked for this report" in section(lecture_page, "false")


def test_sample_bounds(lecture_page):
    assert "the bound asks 37 it holds from 35" in words(section(lecture_page, "sizes"))


def test_every_link_has_a_target(lecture_page):
    links = set(re.findall(r'href="#([^"]*)"', lecture_page))
    assert links
    assert links <= set(re.findall(r' id="([^"]*)"', lecture_page))


def test_curves_are_the_exact_values(gallery):
    _, bound, power = gallery["Growth against Sauer's bound"].chart.series
    assert (bound.values[10], power.values[10]) == (1 + 10 + 45 + 120 + 210, 1024)
    for title, left in [("as printed", Fraction(9, 50)), ("repaired", Fraction(9, 100))]:
        sides = gallery[f"Lemma 10 {title}"].chart.series
        assert [side.values[0] for side in sides] == [left, Fraction(1, 10)]
    assert "fails at every m" in gallery["Lemma 10 as printed"].caption
    assert "holds at every m" in gallery["Lemma 10 repaired"].caption
    assert re.search(
        "m = 169 .* first gets there at m = 155", gallery["Learning a distribution"].caption
    )


def test_the_higher_value_is_drawn_higher(gallery):
    drawing = ElementTree.fromstring(gallery["Lemma 10 as printed"].drawings[0])
    left, right = (corners(drawing.find(f"g[@class='series series-{i}']/polyline")) for i in (0, 1))
    assert all(a[0] == b[0] and a[1] < b[1] for a, b in zip(left, right, strict=True))


def corners(element):
    return [tuple(map(float, pair.split(","))) for pair in element.get("points").split()]


def inside(x, y, polygon):
    edges = zip(polygon, polygon[1:] + polygon[:1], strict=True)
    return len({(c - a) * (y - b) > (d - b) * (x - a) for (a, b), (c, d) in edges}) == 1


def test_each_drawn_set_covers_exactly_the_filled_points(gallery):
    drawn = []
    for drawing in (d for figure in gallery.values() if not figure.chart for d in figure.drawings):
        labellings = set()
        for panel in ElementTree.fromstring(drawing).findall("svg[polygon]"):
            dots, polygon = panel.findall("circle"), corners(panel.find("polygon"))
            covered = [inside(float(d.get("cx")), float(d.get("cy")), polygon) for d in dots]
            assert covered == [dot.get("class") == "in" for dot in dots]
            labellings.add(tuple(covered))
        drawn.append(len(labellings))
    assert drawn == [4, 7, 8, 16]


def test_the_command_writes_a_page_with_a_proof(command, tmp_path):
    out = tmp_path / "page.html"
    run = command("report", "vc-log-bound", "--out", out, "--title", "Week <3", "--seed", 7)
    page = out.read_text(encoding="utf-8")
    assert (run.status, run.out) == (0, f"wrote {out}: 1 statement\n")
    assert "<h1>Week &lt;3</h1>" in page
    assert "proved ≤ | H |" in words(page)
    assert "seed 7" in page
    assert not section(page, "pictures")
    assert list(tmp_path.iterdir()) == [out]


def test_a_surprise_is_reported_and_the_page_is_still_written(command, hostile_file, tmp_path):
    run = command("report", hostile_file, "--out", tmp_path / "page.html", "--jobs", 1)
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert run.status == 1
    assert "not as expected: surprise" in run.out
    assert "declared for them: surprise" in words(page)
    assert "a&b's.py" in words(page)
    assert str(hostile_file.parent) not in page


@pytest.mark.parametrize(
    ("out", "cause"),
    [("missing/page.html", "no folder"), (".", "needs a file"), ("notes.py", "notes.html")],
)
def test_a_bad_out_is_refused_before_any_check(command, tmp_path, monkeypatch, out, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.py").write_text("kept")
    run = command("report", "no-such-id", "--out", out)
    assert (run.status, cause in run.err) == (2, True)
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("notes.py", "kept")]


def test_an_unwritable_out_is_refused(command, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # root may write anywhere
    run = command("report", "example-2", "--out", tmp_path / "page.html")
    assert (run.status, "permission denied" in run.err) == (2, True)


def test_a_failed_run_keeps_the_old_page(command, tmp_path):
    out = tmp_path / "page.html"
    out.write_text(old := 'font-family: "Report Math"')
    run = command("report", "saur", "--out", out)
    assert (run.status, "sauer" in run.err, out.read_text()) == (2, True, old)
