import math
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shatterproof import InputError, Undecided, Undefined, evaluate
from shatterproof.values import forms, numbers
from shatterproof.values.errors import OutOfReach, TooLarge
from shatterproof.values.numbers import INFINITY, Irrational, Rational


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.1 + 0.2", Fraction(3, 10)),
        ("1e-3", Fraction(1, 1000)),
        ("6/7", Fraction(6, 7)),
        ("7 // 2", 3),
        ("-7 // 2", -4),
        ("7.5 % 2", Fraction(3, 2)),
        ("0**0", 1),
        ("0**(1/2)", 0),
        ("2**-2", Fraction(1, 4)),
        ("(-2)**3", -8),
        ("(-sqrt(2))**2", 2),
        ("(-sqrt(2))**3/sqrt(2)", -2),
        ("log2(8)", 3),
        ("ln(1000)/ln(10)", 3),
        ("(2 + 2*sqrt(2))/(1 + sqrt(2))", 2),
        ("log2(2**29)", 29),
        ("log2(2**1000 * 3) - log2(3)", 1000),
        ("ln(10007**20 * 6**40) - 20*ln(10007) - 40*ln(6)", 0),
        ("ln(9973**20 * 9967**3) - 20*ln(9973) - 3*ln(9967)", 0),
        ("2**log2(5)", 5),
        ("exp(ln(3) - ln(2))", Fraction(3, 2)),
        ("ln(e**3)", 3),
        ("ln(sqrt(2))/ln(2)", Fraction(1, 2)),
        ("sqrt(2)*sqrt(18)", 6),
        ("sqrt(4/9)", Fraction(2, 3)),
        ("sqrt(1000000000039**4)", 1000000000039**2),
        ("8**(2/3)", 4),
        ("(1 + sqrt(2))**2 - 2*sqrt(2)", 3),
        ("sqrt(1 + ln(2))**2 - ln(2)", 1),
        ("exp(ln(1 + sqrt(2))) - sqrt(2)", 1),
        ("exp(ln(sqrt(2) - 1)) - sqrt(2)", -1),
        ("exp(ln(ln(2))) - ln(2)", 0),
        ("exp(1/2)*exp(1/2)/e", 1),
        ("floor(exp(5))", 148),
        ("ceil(exp(5))", 149),
        ("floor(-sqrt(2))", -2),
        ("floor(sqrt(10**60 + 1))", 10**30),
        ("ceil(ln(40)/0.1)", 37),
        ("abs(1 - sqrt(2)) - sqrt(2)", -1),
        ("abs(-sqrt(2))*sqrt(2)", 2),
        ("abs(ln(sqrt(2) - 1)) + ln(sqrt(2) - 1)", 0),
        ("abs(ln(sqrt(2) + 1)) - ln(sqrt(2) + 1)", 0),
        ("(1 + sqrt(2))**8 - 408*sqrt(2)", 577),
        ("binom(5, 2)", 10),
        ("binom(5, 0) + binom(5, 5)", 2),
        ("binom(2, 5) + binom(2, -1)", 0),
        ("binom(0, 0)", 1),
        ("binom(10**6, 10**6 - 1)", 10**6),
        ("1/inf", 0),
        ("exp(-inf)", 0),
    ],
)
def test_what_is_rational_stays_exact(text, value):
    found = evaluate(text)
    assert found == value
    assert isinstance(found, int if value.denominator == 1 else Fraction)


@pytest.mark.parametrize(
    "text",
    [
        "0.69314718055994530941 < ln(2) < 0.69314718055994530942",
        "2.718281828459045235 < e < 2.718281828459045236",
        "sqrt(10**100 + 1) > 10**50",
        "exp(-1e-300) < 1",
        "-exp(1000) < -1e434",
        "1/(1 - sqrt(2)) < -2.41",
        "2**sqrt(2) > 2.665",
        "10**1000 < inf <= inf",
        "-inf <= -inf and not inf < inf",
        "-inf < -10**1000",
        "inf + 1 == 2*inf == inf*inf == sqrt(inf) == ln(inf) == exp(inf) == abs(-inf)",
        "inf*(-1) == 1 - inf",
        "not 1/3 < 1/3 and 1/3 <= 1/3 and 1/3 != 1/2",
    ],
)
def test_comparisons_are_certified(text):
    assert evaluate(text) is True


TIE = "(sqrt(3 + 2*sqrt(2)) - sqrt(2))"  # it is 1, which no closed form here shows


@pytest.mark.parametrize("text", [*(f"{TIE} {op} 1" for op in ("<", "<=", "==", "!=", ">"))])
def test_an_open_tie_is_undecided_in_every_direction(text):
    with pytest.raises(Undecided):
        evaluate(text)


@pytest.mark.parametrize(
    "text",
    ["floor(T)", "1/(T - 1)", "len({1, T})", "len({1} | {T})", "{1} == {T}", "{1} <= {T}",
     "1 in {T}", "T in {1}", "(T, 0) in {(1, 0)}", "len({{1}, {T}})", "{T}(1)",
     "len({(x, 0) for x in [1, T]})", "[{1}] == [{T}]"],
)  # fmt: skip
def test_an_open_tie_is_never_guessed_inside_a_value(text):
    with pytest.raises(Undecided):
        evaluate(text.replace("T", f"({TIE})"))


@pytest.mark.parametrize(
    "text",
    ["1/0", "0/0", "1 // 0", "0**-1", "ln(0)", "ln(-1)", "sqrt(-1)", "sqrt(-sqrt(2))",
     "ln(ln(sqrt(2) - 1))", "(-8)**(1/3)", "inf - inf",
     "0*inf", "2**inf", "floor(inf)", "binom(-1, 0)", "1/(ln(4) - 2*ln(2))", "max(range(0))"],
)  # fmt: skip
def test_undefined(text):
    with pytest.raises(Undefined):
        evaluate(text)


@pytest.mark.parametrize(
    "text",
    ["9**9**9", "(1/9)**9**9", "2**(9**9/2)", "factorial(10**9)", "binom(10**9, 10**8)",
     "2**200000 * 2**200000", "prod(2**100000 for i in range(9))", "exp(10**9*ln(2))",
     "(2**200000*sqrt(2))*(2**200000*sqrt(3))"],
)  # fmt: skip
def test_huge_numbers_are_refused(text):
    with pytest.raises(TooLarge):
        evaluate(text)


def test_the_limit_on_size_is_exact():
    assert evaluate(f"2**{forms.MAX_BITS - 1}").bit_length() == forms.MAX_BITS
    with pytest.raises(TooLarge):
        evaluate(f"2**{forms.MAX_BITS}")
    with pytest.raises(OutOfReach):
        evaluate("floor(exp(exp(exp(50))))")


@pytest.mark.parametrize("x", [Rational(1, 3), numbers.sqrt(2), INFINITY])
def test_exact_numbers_refuse_floats(x):
    for meeting in (lambda: x < 0.5, lambda: 0.5 <= x, lambda: x + 0.5, lambda: x == 0.5):
        with pytest.raises(InputError, match="float"):
            meeting()


def test_python_operators():
    third, root = Rational(1, 3), numbers.sqrt(2)
    assert (1 - third, third - 1, 2 / third, third / 2) == tuple(
        map(Fraction, ("2/3", "-2/3", 6, "1/6"))
    )
    assert (8**third, root**2, -third + third, abs(-root) * root) == (2, 2, 0, 2)
    assert (math.floor(root), math.ceil(root)) == (1, 2)
    assert third < root <= root < 2 > root >= root != third
    assert not (root < root or root > root or root <= third)
    assert (abs(third), evaluate("abs(1/3) + 0**(1/3)"), evaluate("inf**(1/2)")) == (
        third,
        third,
        INFINITY,
    )
    assert isinstance(third + 1, Rational)
    assert {third} == {Fraction(1, 3)}
    assert root != "a"
    assert (float(INFINITY), float(-INFINITY)) == (math.inf, -math.inf)


positives = st.fractions(Fraction(1, 50), 50, max_denominator=50)
STEPS = {
    "add": (numbers.add, lambda x, y: x + y),
    "subtract": (numbers.subtract, lambda x, y: x - y),
    "multiply": (numbers.multiply, lambda x, y: x * y),
    "divide": (numbers.divide, lambda x, y: x / y),
}
LEAVES = st.one_of(
    positives.map(lambda q: (numbers.exact(q), float(q))),
    positives.map(lambda q: (numbers.ln(q), math.log(q))),
    positives.map(lambda q: (numbers.exp(q / 10), math.exp(q / 10))),
    positives.map(lambda q: (numbers.power(q, Fraction(-2, 3)), float(q) ** (-2 / 3))),
)


@given(LEAVES, st.lists(st.tuples(st.sampled_from([*STEPS, "ln", "sqrt"]), LEAVES), max_size=5))
def test_closed_forms_agree_with_floating_point(start, steps):
    x, rough = start
    for name, (y, rough_y) in steps:
        if name in STEPS and abs(rough_y) > 1e-3:
            x, rough = STEPS[name][0](x, y), STEPS[name][1](rough, rough_y)
        elif name not in STEPS and rough > 1e-3 and abs(rough - 1) > 1e-3:
            x, rough = getattr(numbers, name)(x), (math.log if name == "ln" else math.sqrt)(rough)
    low, high = numbers.enclosure(x)
    assert float(low) == pytest.approx(rough, rel=1e-6, abs=1e-6)
    assert (low < high) == isinstance(x, Irrational)


def test_an_enclosure_encloses():
    low, high = numbers.enclosure(numbers.sqrt(2))
    assert low**2 < 2 < high**2
    assert high - low < Fraction(1, 10**15)


@pytest.mark.parametrize(
    ("text", "shown"), [("sqrt(2)", "1.41421"), ("10**400/3", "3.33333e+399"), ("inf", "inf")]
)
def test_approximations(text, shown):
    assert numbers.approximate(numbers.exact(evaluate(text))) == shown
