"""`notes` refutes a false step only when it has read every condition on it."""

from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples" / "notes.tex"
HOLDS = ("proved", "exhausted", "sampled")


@pytest.fixture
def steps(command, tmp_path):
    def run(text, name="notes.tex"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return command("notes", tmp_path / name, "--json", "--jobs", 1).json["steps"]

    return run


def lemma(text):
    return rf"\begin{{lemma}} {text} \end{{lemma}}"


def test_the_example_has_two_errors(command, tmp_path):
    done = command("notes", EXAMPLE, "--json", "--jobs", 1, "--out", tmp_path / "notes.html")
    verdicts = {step["line"]: step["verdict"] for step in done.json["steps"]}
    assert done.status == 1
    assert {line: v for line, v in verdicts.items() if v not in HOLDS} == {
        27: "refuted",
        34: "refuted",
        39: "unread",
    }
    page = (tmp_path / "notes.html").read_text(encoding="utf-8")
    assert page.count("verdict refuted") == 2
    assert page.count("<h2>Lemma</h2>") == 4
    assert str(EXAMPLE.parent) not in page


@pytest.mark.parametrize(
    ("text", "premise"),
    [
        (r"Let $\mathcal{H}$ be a class of VC dimension $d$.", "vc(H) == d"),
        (r"Let $H$ be a finite class with VC-dimension at most $d$.", "vc(H) <= d"),
        (r"Consider a hypothesis class $H$ of size at least $d$.", "size(H) >= d"),
    ],
)
def test_a_size_that_is_given_in_words(steps, text, premise):
    (step,) = steps(lemma(rf"{text} Then \[ |H| \le 2^d. \]"))
    assert step["verdict"] == "refuted"
    assert premise in step["statement"]


def test_the_size_of_something_else_is_not_given_to_the_last_letter(steps):
    (step,) = steps(lemma(r"Let $H$ be a class and take a set of size $d$. Then \[ |H| \le d. \]"))
    assert step["verdict"] == "unknown"
    assert "size(H) == d" not in step["statement"]


FALSE = [
    r"For all real $x$, \[ 1 + 2x \le e^x. \]",
    r"For $x > 0$ we have \[ \ln(1+x) \ge x. \]",
    r"Let $a, b > 0$. Then \[ \sqrt{ab} \ge \frac{a+b}{2}. \]",
    r"Let $a$ and $b$ be positive reals. Then \[ (a+b)^2 \le a^2 + b^2. \]",
    r"For every positive integer $n$, \[ \sum_{i=1}^n i = \frac{n(n-1)}{2}. \]",
    r"For $n \in \mathbb{N}$, \[ n! \ge 2^n. \]",
    r"If $0 < p < 1$, then \[ p(1-p) \le \frac15. \]",
    r"We have \[ x^2 \ge x \] for all $x \in [0, 1]$.",
    r"\[ x^2 \ge x \qquad \text{for all } x > 0. \]",
    r"Fix $t > 0$ and put $s := t/2$. Then \[ s^2 = t^2/2. \]",
    r"For $t > 0$, \[ s^2 = t^2/2, \] where $s = t/2$.",
    r"Let $a_1, \dots, a_n > 0$. Then \[ \Big(\sum_{i=1}^n a_i\Big)^2 \le \sum_{i=1}^n a_i^2. \]",
    r"Let $X$ be a random variable and $t > 0$. Then \[ \Pr[X \ge t] \le \mathbb{E}[X]/t. \]",
    r"Let $H$ be a hypothesis class with $VC(H) = d$. For $m \ge 1$, \[\Pi_H(m) \le m^d.\]",
    r"For any distributions $P$ and $Q$, \[ d_{TV}(P, Q) \le 1/2. \]",
    r"Let $u, v \in \mathbb{R}^d$. Then \[ \|u + v\|^2 \le \|u\|^2 + \|v\|^2. \]",
    r"For $m \ge 2$, \[ \log m \ge m. \]",
    r"\[ 2^{10} = 1000 \]",
    r"For $x > 0$, \begin{align} e^x &\le 1 + x && (\text{by convexity}) \end{align}",
]


@pytest.mark.parametrize("text", FALSE)
def test_a_false_step_is_refuted(steps, text):
    for document in (text, lemma(text)):
        (step,) = steps(document)
        assert step["verdict"] == "refuted", step


TRUE = [
    r"For $0 \le x \le 1$, \[ x^2 \le x. \]",
    r"\[ x^2 \le x, \qquad 0 \le x \le 1. \]",
    r"Let $0 < a, b < 1$. Then \[ ab < b. \]",
    r"Let $n$ be an even integer. Then \[ (-1)^n = 1. \]",
    r"For all integers $n$, \[ 2^n \le 2 \cdot n!. \]",
    r"Let $X$ be a nonnegative random variable. For $t > 0$, \[ \Pr[X \ge t] \le E[X]/t. \]",
    r"Let $a_1, \ldots, a_n$ be positive. Then \[ \sum_{i=1}^n a_i^2 \le (\sum_{i=1}^n a_i)^2. \]",
    r"Suppose that \[ x \ge 2. \] Then \[ x^2 \ge 2x. \]",
    r"For real $x$, \[ x \ge 1 \implies x^2 \ge x. \]",
    r"If $x \ge 0$, then \[ |x| = x. \] If $x < 0$, then \[ |x| = -x. \]",
    r"Let $x > 0$, and define \[ y = 2x. \] Then \[ y > x. \]",
    r"\[ x^2 \le x \qquad (\text{for all } 0 \le x \le 1) \]",
    r"For $p \ge 1$, \[ 2^p \ge 2. \]",
    "Let $x$ be small.\n% given 0 <= x <= 1\n\\[ x^2 \\le x \\]",
    "% convention log=2\nFor $m \\ge 1$, \\[ 2^{\\log m} = m. \\]",
]


@pytest.mark.parametrize("text", TRUE)
def test_a_true_step_holds_under_its_conditions(steps, text):
    claims = [step for step in steps(lemma(text)) if step["role"] == "claim"]
    assert claims
    assert all(step["verdict"] in HOLDS for step in claims), claims


UNCLEAR = [
    r"Let $x > 0$ be small. Then \[ x^2 \le x. \]",
    r"For sufficiently large $n$, \[ n^2 \le 2^n. \]",
    r"Let $p$ be a prime. Then \[ p \ge 2. \]",
    r"There is an $x > 0$ with the following property. We have \[ x^2 \le x/2. \]",
    r"Let $x > 0$. With high probability, \[ x^2 \le 4x. \]",
    r"Let $x > 0$. It suffices to show that \[ x^2 \le 4x. \]",
    r"Let $a, b > 0$. Without loss of generality they are in order. Then \[ a^2 \le ab. \]",
    r"Let $f$ be convex and $x > 0$. Then \[ 2f(x) \le f(0) + f(2x). \]",
    r"Let $x > 0$ and $y = \int_0^1 g$. Then \[ xy \le x. \]",
    r"Let $x > 0$. Since $x \le 1$, \[ x^2 \le x. \]",
    r"Let $n \ge 1$, and suppose $a_i \ge 0$ for all $i$. Then \[ \sum_{j=1}^n a_j \ge 0. \]",
    r"Let $\epsilon > 0$ and $m \ge 1$. Then \[ m \ge 1/\epsilon. \]",
    r"Let $x > 0$. Here $x$ is the smaller root. So \[ x^2 = x + 1. \]",
    r"For $m \ge 2$, \[ \log m \ge 1. \]",
    r"Let $x > 0$. Then \[ x^2 \le x \qquad (\text{since } x \le 1) \]",
    r"For $x > 0$ and $t > 1$, \[ x^{(t+1)} \le x^{(t-1)}. \]",
]


@pytest.mark.parametrize("text", UNCLEAR)
def test_a_condition_that_was_not_read_raises_no_alarm(steps, text):
    for document in (text, lemma(text)):
        assert [step["verdict"] for step in steps(document)] == ["unknown"]


def test_a_proof_has_the_conditions_of_its_lemma_and_a_later_lemma_has_not(steps):
    first = lemma(r"For $x \ge 1$, \[ x^3 \ge x. \]")
    proof = r"\begin{proof} \begin{align} x^3 &\ge x^2 \\ &\ge x \end{align} \end{proof}"
    found = steps("\n".join([first, proof, lemma(r"For $x > 0$, \[ x^3 \ge x. \]")]))
    assert [step["verdict"] for step in found] == ["proved", "proved", "proved", "refuted"]


def test_an_index_above_a_letter_is_not_read_as_a_power(steps):
    (step,) = steps(lemma(r"For $x > 0$, \[ x^{(2)} \le x^{(1)}. \]"))
    assert step["verdict"] == "unread"


def test_only_a_statement_is_called_vacuous(steps):
    text = r"Suppose $x > 1$. Now suppose $2x < 0$. Then \[ x^2 > 1. \]"
    assert [steps(each)[0]["verdict"] for each in (text, lemma(text))] == ["unknown", "vacuous"]


def test_markdown(steps):
    text = "# Notes\n\n**Lemma.** For $x > 0$,\n\n$$\nx + 1\n\\ge x\n\\ge x^2\n$$\n"
    text += "\n```\n$$1 = 2$$\n```"
    found = steps(text, "notes.md")
    assert [(step["line"], step["verdict"]) for step in found] == [(7, "proved"), (8, "refuted")]


def test_a_comment_can_settle_a_step_or_leave_it_out(steps):
    step = "Let $x$ be the step size.\n{}\n\\[ x^2 \\le x \\]"
    assert steps(step.format("% given x > 0"))[0]["verdict"] == "refuted"
    assert steps(step.format("% for x: Unit"))[0]["verdict"] == "proved"
    assert steps(step.format("% given that we know x > 0"))[0]["verdict"] == "unknown"
    assert steps(step.format("% unchecked")) == []


def test_input_is_followed_only_inside_the_folder(command, tmp_path):
    (tmp_path / "outside.tex").write_text(r"\[ 1 = 3 \]")
    (folder := tmp_path / "notes").mkdir()
    (folder / "part.tex").write_text("\n\\[ \\two = 1 \\]")
    (folder / "main.tex").write_text(r"\def\two{2} \input{part} \input{../outside}")
    done = command("notes", folder / "main.tex")
    assert f"{folder / 'part.tex'}:2: refuted: 2 == 1" in done.out
    assert "outside the document's folder" in done.out
    assert "1 step:" in done.out


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (r"\def\a{\a\a} \a", "in terms of itself"),
        (r"\def\a{\a} \a", "in terms of itself"),
        (r"\input{notes}", "includes itself"),
        ("x" * 2_000_001, "past the limit"),
    ],
    ids=["doubling", "looping", "including", "long"],
)
def test_a_document_without_an_end_is_refused(command, tmp_path, text, words):
    (tmp_path / "notes.tex").write_text(text)
    done = command("notes", tmp_path / "notes.tex")
    assert done.status == 2
    assert words in done.err


def test_the_authors_text_stays_text_on_the_page(command, tmp_path):
    (tmp_path / "notes.tex").write_text(r"\section{<script>a</script>} \[ \foo <img src=x> \]")
    command("notes", tmp_path / "notes.tex", "--out", tmp_path / "notes.html")
    page = (tmp_path / "notes.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;" in page
    assert "<script" not in page
    assert "<img" not in page


def test_pytest_has_an_item_for_each_step(python, tmp_path):
    (tmp_path / "notes.tex").write_text("\\[ 1 < 2\n< 1 \\]\n\\[ \\int f = 1 \\]")
    done = python("-m", "pytest", "-p", "shatterproof.pytest_plugin", "notes.tex", cwd=tmp_path)
    assert "1 failed, 1 passed, 1 skipped" in done.out
    assert "notes.tex:2: refuted" in done.out


def test_a_statement_in_latex_is_checked_as_it_was(command, steps):
    text = command("explain", "vc-log-bound", "--latex").out
    assert r"\operatorname{VCdim}" in text
    assert all(step["verdict"] in HOLDS for step in steps(text))
