"""What Python answers to the page. tests/site/browser drives the page itself."""

import re
from html import unescape
from itertools import product
from urllib.parse import parse_qs

import pytest

from shatterproof.families.dimension import labellings
from shatterproof.site import examples, lesson
from shatterproof.site.lecture import Findings, lecture_of
from shatterproof.site.names import NAMES
from shatterproof.site.worker import exercises, regions
from shatterproof.site.worker.claims import EditorClaim, text_of
from shatterproof.site.worker.course import Course
from shatterproof.syntax.conventions import NO_CONVENTIONS
from shatterproof.theorems import collection
from shatterproof.vocabulary import families

UNION = "vc(H | G) <= vc(H) + vc(G)"


def linked_texts(html):
    return [parse_qs(unescape(query))["text"][0] for query in re.findall(r'#\w+\?([^"]*)', html)]


def test_every_clause_opens_in_the_editor_as_itself():
    course = Course()
    for statement in collection():
        for clause in statement.clauses:
            read = EditorClaim.of(text_of(clause, course, statement), course).clause(NO_CONVENTIONS)
            assert (read.text(), read.variables) == (clause.text(), clause.variables)


def test_every_statement_of_the_lecture_has_its_usual_name():
    assert {s.id for s in collection("lecture")} <= NAMES.keys() <= {s.id for s in collection()}


def test_every_linked_symbol_has_a_definition_on_the_page():
    statements = collection()
    found = [Findings("unknown", [""] * len(s.clauses), {}) for s in statements]
    lecture = lecture_of(statements, found, Course())
    formulas = [clause.claim.conclusion for entry in lecture.entries for clause in entry.clauses]
    formulas += [formula for _, _, formula in lecture.definitions]
    links = set(re.findall('data-link="([^"]*)"', "".join(f.__html__() for f in formulas)))
    assert "lecture/definition/growth" in links
    assert links <= {anchor for _, anchor, _ in lecture.definitions}


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("m < 5", "refuted"),
        ("range m = 0..4\nm < 5", "exhausted"),
        ("for x: Real\ngiven x >= 1\nx**2 >= x", "proved"),
        ("for x: Real\n# a remark\nx**2\n  >= x", "refuted"),
        ("let H = intervals(5)\nvc(H) == 3", "refuted"),
        ("let d = vc(H)\nlet f(k) = 2**k\npoints 2\nf(d) < size(H)", "refuted"),
        ("engine enumeration\npoints 2\nvc(H) <= 2", "exhausted"),
        ("points(H) >= 2", "refuted"),
    ],
)
def test_the_lines_above_a_claim_are_its_options(ask, text, verdict):
    assert ask("falsify", text=text, effort="quick")["verdict"] == verdict


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("", "type a claim"),
        ("vc(H) <=", "vc(H) <="),
        ("engine z4\nm < 5", "z4"),
        ("range k = 1..2\nm < 5", "k"),
        ("using sour\nm < 5", "sour"),
        ("let H = /etc/passwd\nvc(H) < 5", "/etc/passwd"),
        ("__import__('os').getcwd() == 1", ""),
        ("m < 5" + " " * 20_000, "20,000"),
    ],
    ids=lambda text: text[:20],
)
def test_a_claim_that_cannot_be_read_is_refused(ask, text, named):
    assert named in ask("falsify", text=text, effort="quick")["error"]


def test_each_reading_is_offered(ask):
    text = "for m: Nat\ngiven m >= 2\n1/2m <= 1/4"
    readings = linked_texts(ask("read", text=text)["html"])
    verdicts = [ask("falsify", text=each, effort="quick")["verdict"] for each in readings]
    assert len(verdicts) == 2
    assert verdicts.count("refuted") == 1
    assert "error" in ask("falsify", text=text, effort="quick")


def test_a_rate_is_shown_with_its_trend(ask):
    found = ask("falsify", text="given m >= 1\nm**2 <= O(m)", effort="quick")
    assert found["verdict"] == "unknown"
    assert "grows" in found["text"]


def test_a_search_stops_when_it_is_told_to(ask):
    assert ask("falsify", go_on=False, text="2**vc(H) <= size(H)", effort="deep")["stopped"]


def test_a_repair_can_be_tried_as_it_stands(ask):
    repairs = linked_texts(ask("repairs", text=f"points 3\n{UNION}", effort="quick")["html"])
    verdicts = {ask("falsify", text=text, effort="quick")["verdict"] for text in repairs}
    assert verdicts == {"exhausted"}


@pytest.mark.parametrize(
    "text",
    [
        UNION,
        "for P, Q: Dist\ntv(P, Q) < 1/2",
        "for F: Functions, S: Sample\ngiven size(S) >= 1\nrademacher(F, S) <= 0",
        "for D: Dist, f: Function, A: Subset\nE(f(x) for x in D) <= D(A)",
        "for H: Class, S: LabelledSample\nsize(consistent(H, S)) >= 1",
        "for v: List[Real], b: Bool\nb or sum(x for x in v) >= 0",
        "for D: Dist, X: Map[Point, Real]\nVar(X(x) for x in D) <= 0",
        "for D: Dist\npoints(D) <= 5000",
        "for H: Class\nsize(H) <= 20*points(H)",
        "let H = intervals(3)\nfor A: Subset\nshatters(H, A)",
    ],
)
def test_a_counterexample_still_fails_after_a_round_through_the_page(ask, text):
    found = ask("falsify", text=text, effort="quick")
    assert ask("tryCase", text=text, case=found["case"])["status"] == "fails"


def case(points, **fields):
    listed = [{"name": name, "kind": kind, "rows": rows} for name, (kind, rows) in fields.items()]
    return {"points": list(points), "fields": listed}


@pytest.mark.parametrize(
    ("masses", "m", "expected"),
    [
        (["3/4", "1/4"], "1", "fails"),
        (["0.5", "1/2"], "1", "holds"),
        (["7", "7"], "1", "holds"),
        (["3/4", "1/4"], "0", "unmet"),
        (["-1", "2"], "1", "D"),
        (["0", "0"], "1", "D"),
        (["1", ""], "1", "D"),
        (["1", "1"], "1/2", "m"),
    ],
)
def test_an_edited_case_is_judged_or_its_fault_is_named(ask, masses, m, expected):
    edited = case("12", D=("masses", [masses]), m=("text", [[m]]))
    reply = ask("tryCase", text="for D: Dist, m: Nat\ngiven m >= 1\nD(1) <= m/2", case=edited)
    assert (reply.get("status") or reply["error"][0]) == expected


def missing(reply):
    return set(re.findall(r'class="missing" data-labels="(\d+)"', reply["html"]))


@pytest.mark.parametrize(
    ("family", "points", "expected"),
    [
        ("intervals", [[1, 0], [5, 9], [9, 0]], {"101"}),
        ("rectangles", [[0, 5], [5, 0], [10, 5], [5, 10]], set()),
        ("half-planes", [[0, 0], [9, 0], [9, 9], [0, 9]], {"1010", "0101"}),
        ("discs", [[0, 0], [5, 5], [10, 10]], {"101"}),
        ("discs", [[3, 3], [3, 3]], {"10", "01"}),
    ],
)
def test_the_missing_labellings_in_the_plane(ask, family, points, expected):
    assert missing(ask("plane", family=family, points=points)) == expected


@pytest.mark.parametrize(
    ("family", "candidates"),
    [
        (families.real_rectangles, regions.boxes),
        (families.half_planes, regions.half_planes),
        (families.discs, regions.discs),
    ],
)
def test_the_sets_that_are_drawn_give_the_labellings_that_z3_finds(family, candidates):
    points = [(3, 5), (10, 17), (17, 8), (10, 10)]
    assert (
        regions.with_widest_margins(family, candidates, points).keys()
        == labellings(family, points).keys()
    )


def test_the_missing_labellings_of_a_grid(ask):
    rows = [[0, 0, 0], [1, 0, 0], [0, 1, 1], [1, 1, 0]]
    assert missing(ask("grid", rows=rows, chosen=[1, 2])) == set()
    assert missing(ask("grid", rows=rows, chosen=[1, 3])) == {"11"}
    assert "error" in ask("grid", rows=rows, chosen=[])


def test_the_example_proofs(ask):
    wrong, right = (ask("prove", text=example.text) for example in examples.PROOFS)
    statuses = {mark["line"]: mark["status"] for mark in wrong["lines"]}
    assert statuses == {6: "refuted", 7: "proved", 8: "proved"}
    assert right["verdict"] == ask("prove", text=examples.WORKED_PROOF)["verdict"] == "proved"
    assert ask("prove", text="show 1 <= 2\nassume 1 == 0")["line"] == 2


def test_the_example_notes(ask):
    steps = ask("notes", text=examples.NOTES[0].text, name="notes.tex")["parts"]
    assert [step["line"] for step in steps if step["status"] == "refuted"] == [5]


def test_the_example_claims_are_read(ask):
    assert [e.title for e in examples.CLAIMS if "error" in ask("read", text=e.text)] == []


SOLUTIONS = {
    "random": "sampled",
    "enumerate": "exhausted",
    "solver": "refuted",
    "large-class": case("123", H=("class", [list(row) for row in ("000", "100", "010", "001")])),
    "two-points": case("1234", P=("masses", [list("1100")]), Q=("masses", [list("0011")])),
    "vacuous": "vacuous",
    "union": "vc(H) + vc(G) + 1",
    "lemma-10": "refuted",
    "step": "2*(1 - eps)**m\n  <= 2*exp(-eps*m)\n  <= 2*exp(-ln(2/delta))\n  == delta\n",
}


@pytest.mark.parametrize("exercise", lesson.EXERCISES, ids=lambda exercise: exercise.id)
def test_each_exercise_can_be_done_and_is_not_done_at_first(ask, exercise):
    assert ask("exercise", id=exercise.id, answer=SOLUTIONS[exercise.id])["right"]
    if exercise.kind != lesson.PREDICT:
        first = exercises.shown(exercise).get("case", exercise.start)
        assert not ask("exercise", id=exercise.id, answer=first)["right"]


@pytest.mark.parametrize("answer", ["vc(H | G)", "vc(H) + vc(G) + 9", "1 or True", "points(H)"])
def test_a_repair_that_says_nothing_is_not_accepted(ask, answer):
    assert not ask("exercise", id="union", answer=answer).get("right")


def test_a_wrong_prediction_is_not_accepted(ask):
    assert not ask("exercise", id="enumerate", answer="sampled")["right"]


def test_text_stays_text(ask):
    planted = "<img src=x onerror=alert(1)>"
    texts = [planted, f"show 1 <= 2\n1 <= 2 by {planted}", f"\\[ x \\le \\text{{{planted}}} \\]"]
    for kind, text in product(["read", "prove", "notes"], texts):
        reply = ask(kind, text=text, **({"name": "notes.tex"} if kind == "notes" else {}))
        for shown in (reply, *reply["parts"], *reply.get("lines", ())):
            assert "<img" not in shown.get("html", "")
