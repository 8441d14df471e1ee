"""Blackboard notation and LaTeX are read as the plain text beside them."""

import pytest

import shatterproof as sp
from shatterproof.language.declarations import declare
from shatterproof.syntax.conventions import Ambiguous

LET = {
    "m": "5", "n": "4", "d": "2", "k": "3", "eps": "1/10", "delta": "1/20", "H": "intervals(4)",
    "D": "Dist([1/2, 1/4, 1/8, 1/8])", "Q": "uniform(4)", "A": "{1, 2}", "B": "{2, 4}",
    "w": "[3, 4]", "S": "Sample([1, 1, 3], 4)", "F": "Functions([[0, 1, 0, 1], [1, 1, 0, 0]])",
    "P": "label_dist(uniform(4), {1})", "f": "Function([0, 1, 1/2, 1])", "h_1": "{3}",
}  # fmt: skip
VALUES = {name: sp.evaluate(text) for name, text in LET.items()}


def table(text):
    return [tuple(map(str.strip, line.split("  ==>  "))) for line in text.strip().splitlines()]


READINGS = table(r"""
m(m+1)/2+1  ==>  m*(m+1)/2+1
2m  ==>  2*m
2mn - 3nd^2  ==>  2*m*n - 3*n*d**2
(m+1)(m+2)^2  ==>  (m+1)*(m+2)**2
m(m+1)^2  ==>  m*(m+1)**2
2[m + 1]  ==>  2*(m+1)
n2^n  ==>  n*2**n
nlnn  ==>  n*ln(n)
C(m+1,2)+1  ==>  binom(m+1,2)+1
(m+1 choose 2)+1  ==>  binom(m+1,2)+1
{m \choose 2}  ==>  binom(m,2)
m!/(d!(m-d)!)  ==>  binom(m,d)
2^{m}  ==>  2**m
2^-m  ==>  2**-m
2^|A|  ==>  4
2^vc(H) m  ==>  4*m
2ᵐ  ==>  2**m
2²⁻¹  ==>  2
½m  ==>  m/2
1.301 x 10^3  ==>  1301
1.301 \times 10^{3}  ==>  1301
1{,}000  ==>  1000
5\%  ==>  1/20
ln(2/δ)/epsilon  ==>  ln(2/delta)/eps
ln 1/δ  ==>  ln(1/delta)
ln m ln n  ==>  ln(m)*ln(n)
ln ln m  ==>  ln(ln(m))
\ln^2 m  ==>  ln(m)**2
lg 8 + log_10(100) + log_3 9  ==>  7
|H|  ==>  size(H)
|A ∪ B|  ==>  size(A|B)
|A||B|  ==>  4
||d - m| - |A||  ==>  1
|A \setminus B| + |A △ B|  ==>  3
\#A  ==>  2
|2^A|  ==>  4
A^c  ==>  {3, 4}
VCdim(H)  ==>  vc(H)
\mathrm{VC}(\mathcal{H})  ==>  vc(H)
\operatorname{VC-dim}(H)  ==>  vc(H)
\Pi_H(3) + \tau_{H}(3) + m_H(3) + pi(H, 3) + π_H(3)  ==>  5*growth(H, 3)
|\pi_H(A)| + |H_A| + |H|_A|  ==>  12
d_{TV}(D, Q) + d_TV(D, Q) + d_{\mathrm{TV}}(D, Q)  ==>  3*tv(D, Q)
\frac12 \|D - Q\|_1  ==>  tv(D, Q)
KL(D || Q) + D_{KL}(D \| Q)  ==>  2*kl(D, Q)
L_P(A)  ==>  risk(P, A)
L_{D,A}(B)  ==>  error(D, B, A)
L_D(f) - L_S(f)  ==>  E(f(x) for x in D) - E(f(x) for x in S)
\hat{R}_S(F) + \mathfrak{R}_S(F)  ==>  2*rademacher(F, S)
Rep_D(F, S)  ==>  rep(D, F, S)
log_2 |H|  ==>  log2(size(H))
√m  ==>  sqrt(m)
√(m + 4)  ==>  3
\sqrt[3]{8}  ==>  2
⌊m/2⌋ + \lceil m/2 \rceil  ==>  5
m mod 2 + m \bmod 3  ==>  3
h_{1} \cup h_1 \cup h₁  ==>  {3}
sum_{i=0}^{d} C(m,i)  ==>  sum(binom(m,i) for i in range(d+1))
\sum_{i=1}^n i + 1  ==>  11
\sum_{i=1}^n i + i^2  ==>  40
\sum_{i=1}^n i + \sum_{i=1}^d i  ==>  13
\sum_{1 \le i < j \le n} ij  ==>  35
\sum_{i,j=1}^d (i - j)^2  ==>  2
\sum_{\substack{i \in [n] \\ i \ne 2}} i  ==>  8
\sum_x D(x)^2  ==>  sum(D(x)**2 for x in domain(D))
\sum_{x \in \mathcal{X}} |D(x) - Q(x)|  ==>  2*tv(D, Q)
\sum_{i=1}^2 w_i^2  ==>  25
\sum_{i=0}^1 i w_i  ==>  4
\prod_{i=1}^{n} i  ==>  24
Σ_{i=1}^n i  ==>  10
1 + 2 + \dots + m  ==>  15
1^2 + 2^2 + \cdots + n^2  ==>  30
\frac{m(m+1)}{2}+1  ==>  m*(m+1)/2+1
\frac12 m + \frac mn  ==>  m/2 + m/n
\binom{m+1}{2}+1  ==>  binom(m+1,2)+1
$\left(\frac{em}{d}\right)^d$  ==>  (e*m/d)**d
\frac{1}{\epsilon}\ln\frac{2}{\delta}  ==>  ln(2/delta)/eps
2e^{-2m\varepsilon^2}  ==>  2*exp(-2*m*eps**2)
2^mn \cdot 1  ==>  2**m*n
\exp\left\{-m\right\} + \exp\Bigl[-m\Bigr]  ==>  2*exp(-m)
\sqrt{\frac{\ln(2/\delta)}{2m}}  ==>  sqrt(ln(2/delta)/(2*m))
||w||_1 + \|w\|^2_\infty  ==>  23
\|w\| + \|w\|_1 + \lVert w \rVert_\infty  ==>  16
\langle w, w \rangle + w^\top w + w \cdot w  ==>  75
\{1, 2\} \cap B  ==>  {1,2} & B
\{1, \dots, n\}  ==>  {1, 2, 3, 4}
\{x \in A : x > 1\}  ==>  {2}
|\{h \cap A \mid h \in H\}|  ==>  4
\bigcup_{h \in H} h  ==>  {1, 2, 3, 4}
\Pr_{x \sim D}[x \in A]  ==>  D(A)
\Pr_{x \sim D}[A]  ==>  D(A)
\Pr_{x \sim D}[A | B]  ==>  2/3
\mathbb{E}_\sigma \left[ \left| \sum_{i=1}^k \sigma_i \right| \right]  ==>  3/2
\begin{cases} 1, m < n \\ 2, m \ge n \end{cases}  ==>  2
P_{x ~ D}(x in A | x in B)  ==>  2/3
\Pr_{S \sim D^2}[S_1 = S_2]  ==>  sum(D(x)**2 for x in domain(D))
\mathbb{E}_{x\sim D}[x^2]  ==>  E(x**2 for x in D)
\mathbb{E}_{x\sim D}[x]^2  ==>  E(x for x in D)**2
\mathbb{E}_{x\sim D}|x - 2|  ==>  E(abs(x - 2) for x in D)
\mathop{\mathbb{E}}_{\sigma \sim \{\pm 1\}^3} \left|\sum_{i=1}^3 \sigma_i\right|  ==>  3/2
\mathbb{E}_{(x,y) \sim P}\, \mathbb{1}[A(x) \ne y]  ==>  risk(P, A)
\mathrm{Var}_{x \sim Q}(x)  ==>  5/4
\mathbf{1}_{\{m > n\}} + \mathbb{1}_A(1) + 1[m < n]  ==>  2
\max_{h \in H} |h \cap A|  ==>  max(size(h&A) for h in H)
\max_{T \subseteq \mathcal{X} : |T| = 3} |H_T|  ==>  growth(H, 3)
\max\{m, n\} + \min(m, n) + \sup\{|h| : h \in H\}  ==>  13
\begin{cases} 1 & \text{if } m \le n \\ 2 & \text{otherwise} \end{cases}  ==>  2
\mathrm{VCdim}(\mathcal{H}) \le \log_2 |\mathcal{H}|  ==>  True
\forall h \in H: |h| \leq n  ==>  True
\forall h \in H, |h| < n  ==>  False
|h| \le n \text{ for all } h \in H  ==>  True
\exists h \in H \text{ such that } h \cap A = \emptyset  ==>  True
\forall t > 0: t + 1/t \ge 2  ==>  True
\epsilon \in [0, 1]  ==>  True
\epsilon \in (0.1, 1]  ==>  False
m \in [1, 9]  ==>  True
m ∈ [1, ∞)  ==>  True
m \notin [n]  ==>  True
A \subseteq A \cup B  ==>  True
A \not\subseteq B  ==>  True
m = 5  ==>  True
m > 9 => m = 0  ==>  True
if m > 1 then n > 9  ==>  False
m > 1 \iff n > 1  ==>  True
m, n \ge 5  ==>  False
m \stackrel{(a)}{\ge} n.  ==>  True
1/1m  ==>  AMBIGUOUS
1/2m  ==>  AMBIGUOUS
log m  ==>  AMBIGUOUS
log(m)  ==>  AMBIGUOUS
ln m^2 d  ==>  AMBIGUOUS
\ln 2/\delta  ==>  AMBIGUOUS
e^2m  ==>  AMBIGUOUS
A \subset A  ==>  AMBIGUOUS
log(m)/log(2)  ==>  log2(m)
A \subset A \cup B  ==>  True
""")


@pytest.mark.parametrize(("typed", "means"), READINGS)
def test_a_text_means_what_its_plain_form_means(typed, means):
    if means == "AMBIGUOUS":
        with pytest.raises(Ambiguous, match=r"read as .* or as "):
            sp.evaluate(typed, **VALUES)
    else:
        assert sp.evaluate(typed, **VALUES) == sp.evaluate(means, **VALUES)


CLAIMS = table(r"""
p(1-p) <= 1/4  ==>  p*(1 - p) <= 1/4 | p: Probability
a^3 + b^3 + c^3 >= 3abc  ==>  a**3 + b**3 + c**3 >= 3*a*b*c | a: Real, b: Real, c: Real
xy <= (x^2 + y^2)/2  ==>  x*y <= (x**2 + y**2)/2 | x: Real, y: Real
T(T+1)/2 = \sum_{t=1}^T t  ==>  T*(T + 1)/2 == sum(t for t in range(1, T + 1)) | T: Nat
\sum_{i=1}^n a_i b_i \ge 0  ==>  sum(a(i)*b(i) for i in range(1, n + 1)) >= 0 | a: Map[Nat, Real], b: Map[Nat, Real], n: Nat
|x_1 + x_2| \le |x_1| + |x_2|  ==>  abs(x_1 + x_2) <= abs(x_1) + abs(x_2) | x_1: Real, x_2: Real
\mathbb{E}[X]^2 \le \mathbb{E}[X^2]  ==>  E(X(omega) for omega in D)**2 <= E(X(omega)**2 for omega in D) | X: Map[Point, Real], D: Dist
\Pr[A] \le \Pr[A \cup B]  ==>  Pr(omega in A for omega in D) <= Pr(omega in A | B for omega in D) | A: Subset, B: Subset, D: Dist
Var(X) >= 0  ==>  Var(X(omega) for omega in D) >= 0 | X: Map[Point, Real], D: Dist
if X >= 0 then E[X] >= 0  ==>  implies(all(X(omega) >= 0 for omega in D), E(X(omega) for omega in D) >= 0) | X: Map[Point, Real], D: Dist
P[X > 0] <= 1  ==>  Pr(X(omega) > 0 for omega in D) <= 1 | X: Map[Point, Real], D: Dist
X >= E[X] or X <= 0  ==>  all(X(omega) >= E(X(omega) for omega in D) or X(omega) <= 0 for omega in D) | X: Map[Point, Real], D: Dist
L_D(h) \le 1  ==>  risk(D, h) <= 1 | D: LabelledDist, h: Hypothesis
|\langle u, v \rangle| \le \|u\| \|v\|  ==>  abs(dot(u, v)) <= norm(u)*norm(v) | u: List[Real], v: List[Real]
H \subseteq H' \implies VC(H) \le VC(H')  ==>  implies(H <= H_prime, vc(H) <= vc(H_prime)) | H: Class, H_prime: Class
growth(H, mn) >= 1  ==>  growth(H, mn) >= 1 | H: Class, mn: Nat
x_1' + x_{2}^* = x'_1  ==>  x_prime_1 + x_star_2 == x_prime_1 | x_prime_1: Real, x_star_2: Real
\sum_{i=1}^n x_i' \ge 0  ==>  sum(x_prime(i) for i in range(1, n + 1)) >= 0 | x_prime: Map[Nat, Real], n: Nat
\hat{\theta} \le |\hat\theta|  ==>  theta_hat <= abs(theta_hat) | theta_hat: Real
""")  # noqa: E501


@pytest.mark.parametrize(("typed", "means"), CLAIMS)
def test_free_letters_get_their_sorts_from_the_notation(typed, means):
    (clause,) = sp.claim(typed).clauses
    text, declarations = means.rsplit(" | ", 1)
    assert clause.text() == text
    assert set(clause.variables) == set(declare(declarations))


@pytest.mark.parametrize(
    ("typed", "given"),
    [
        ("if X >= 0 and a > 0 then Pr(X >= a) <= E[X]/a", []),
        ("implies(X >= 0, E(X) >= 0)", []),
        ("for all k in {1, 2}: X >= 0 => E[X^k] >= 0", []),
        ("X > 0 => (E[X] > 0 iff X >= 0)", []),
        ("P(X >= a) <= E[X]/a", ["X >= 0", "a > 0"]),
        ("E[X] >= -Q(1)", ["X >= 0"]),
    ],
)
def test_a_premise_on_a_random_variable_is_about_every_outcome_of_one_distribution(typed, given):
    statement = sp.claim(typed, given=given)
    assert sum(v.range.name == "Dist" for v in statement.clauses[0].variables) == 1
    assert sp.check(statement, engines=["enumeration"]).verdict == "sampled"


REFUSALS = table(r"""
2\frac12  ==>  mixed number
1 000  ==>  a sign is missing
m <= 1,001  ==>  without commas
m2  ==>  m2 is not defined
\frac{m}  ==>  stops too early
(m + 1  ==>  never closed
|m + 1  ==>  no partner
\int_0^1 x dx  ==>  integrals
1 + 3 + \dots + (2n - 1)  ==>  the dots do not show
1 + 2 + \dots + 2^n  ==>  the dots do not show
\sum_i i  ==>  what the variable runs over
Pr_{x ~ D}(A | B)  ==>  a union or a condition
\sum_{i=1}^\infty 2^{-i}  ==>  an infinite sum
\Pr[m > 1]  ==>  say what is drawn
m \approx 5  ==>  no exact relation
m \pm 1  ==>  two values
w w^\top  ==>  matrices
\begin{pmatrix} 1 \end{pmatrix}  ==>  matrices
\sqrt[]{m}  ==>  must hold one formula
\foo{m}  ==>  \foo is not part of the notation
""")


@pytest.mark.parametrize(("typed", "words"), REFUSALS)
def test_what_is_not_read_is_refused_with_the_reason(typed, words):
    with pytest.raises(sp.InputError) as refusal:
        sp.evaluate(typed, **VALUES)
    assert words in str(refusal.value)


@pytest.mark.parametrize(
    "typed", [r"\frac{1}{2} + \sqrt{zeta}", "ε² ≤ ∞ + zeta", "1 +\n 2m + zeta"]
)
def test_an_error_points_at_the_users_own_text(typed):
    with pytest.raises(sp.InputError) as refusal:
        sp.evaluate(typed, **VALUES)
    *_, line, caret = str(refusal.value).splitlines()
    assert line.strip() == typed.splitlines()[-1].strip()
    assert line[caret.index("^") :].startswith("zeta")
