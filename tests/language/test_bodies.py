from fractions import Fraction

import pytest

import shatterproof as sp
from shatterproof import (
    Class,
    Dist,
    Hypothesis,
    InputError,
    LabelledSample,
    Nat,
    Pr,
    Real,
    Unit,
    as_printed,
    assume,
    check,
    definition,
    error,
    label,
    samples,
    theorem,
    vc,
)


def test_a_body_is_read_and_never_run():
    @definition
    def share(n: Nat) -> Real:
        if n == 0:
            return 0.1
        tenth = 1 / 10
        return 6 / 7 + tenth

    assert (share(0), share(1)) == (Fraction(1, 10), Fraction(67, 70))


def test_a_call_from_python_has_the_shortcuts_of_evaluate():
    @definition
    def far(D: Dist, m: Nat, eps: Real) -> Real:
        return Pr(sp.tv(sp.histogram(S), D) > eps for S in samples(D, m))

    D = sp.uniform(10)  # 100 draws give far too many samples to list
    assert far(D, 100, Fraction(1, 10)) == sp.evaluate("far(D, 100, 1/10)", far=far, D=D)


def test_each_clause_has_its_own_premises_and_variables():
    @theorem("t")
    def t(H: Class, m: Nat, unused: Nat) -> None:
        assert as_printed(m >= 1)
        assume(m >= 1)
        if sp.vc(H) >= m:
            assert sp.size(H) >= 2, "large"
        else:
            assert m > 0, "small"

    assert [(c.name, c.expected, c.declarations, c.text()) for c in t.clauses] == [
        ("as printed", "refuted", "m: Nat", "m >= 1"),
        ("large", "holds", "H: Class, m: Nat", "implies(m >= 1 and vc(H) >= m, size(H) >= 2)"),
        ("small", "holds", "H: Class, m: Nat", "implies(m >= 1 and not vc(H) >= m, m > 0)"),
    ]


def test_a_named_term_is_not_captured_by_a_later_loop():
    @definition
    def f(i: Nat) -> Nat:
        twice = 2 * i
        return sum(twice for i in range(3))

    assert f(5) == 30


def plain(H):
    return 0


def loop(m: Nat) -> bool:
    while m:
        pass


def no_sort(m) -> bool:
    return m > 0


def early_return(m: Nat) -> bool:
    if m > 0:
        return True
    return m > 1


def calls_python(H: Class) -> bool:
    return plain(H) == 0


def unnamed(m: Nat) -> None:
    assert m > 0
    assert m > 1


ROUGH = 0.1


def uses_a_float(eps: Unit) -> bool:
    return eps > ROUGH


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (loop, "a statement is"),
        (no_sort, "a sort is missing"),
        (early_return, "a statement is"),
        (calls_python, "plain Python"),
        (unnamed, "its own name"),
        (uses_a_float, "float"),
    ],
)
def test_a_body_outside_the_language_is_an_error_with_its_line(function, words):
    with pytest.raises(InputError, match=rf"test_bodies.py:\d+: .*{words}"):
        theorem("t")(function)


def test_a_definition_must_return_its_sort():
    @definition
    def below(H: Class) -> Nat:
        return vc(H) - 1

    with pytest.raises(InputError, match="returns an Int, not a Nat"):
        below(Class(["0"]))

    @definition
    def before(n: Nat) -> set[Nat]:
        return {n - 1}

    with pytest.raises(InputError, match=r"returns a Set\[Int\], not a Set\[Nat\]"):
        before(0)


def test_endless_recursion_is_out_of_reach():
    @definition
    def up(n: Nat) -> Nat:
        return up(n + 1)

    with pytest.raises(sp.OutOfReach):
        up(0)


@definition(python=True, ignores_order=True)
def memoriser(S: LabelledSample) -> Hypothesis:
    return {x for x, y in S if y == 1}


def test_a_users_own_learner_is_checked_against_a_bound():
    @theorem("memorising")
    def enough(D: Dist, target: Hypothesis, m: Nat, eps: Unit) -> bool:
        assume(m >= 1)
        failure = Pr(error(D, memoriser(label(S, target)), target) > eps for S in samples(D, m))
        return failure <= sp.points(D) / (m * eps)

    @theorem("no dependence on n")
    def too_few(D: Dist, target: Hypothesis, m: Nat, eps: Unit) -> bool:
        failure = Pr(error(D, memoriser(label(S, target)), target) > eps for S in samples(D, m))
        return failure <= (1 - eps) ** m

    assert check(enough).verdict == "exhausted"
    assert check(too_few).verdict == "refuted"


def test_z3_says_why_it_cannot_see_into_python():
    @definition(python=True)
    def longest(H: Class) -> Nat:
        return max(map(len, H))

    result = check(sp.claim("vc(H) <= longest(H)", "H: Class", let={"longest": longest}))
    assert [e.outcome for e in result.evidence] == ["exhausted", "sampled", "sampled", "unknown"]
    assert "longest, which is computed in Python" in result.evidence[-1].scope


def test_a_python_learner_that_reads_order_is_summed_over_sequences():
    @definition(python=True)
    def first(S: sp.Sample) -> Nat:
        return S[0]

    assert sp.evaluate("E(first(S) for S in samples(uniform(2), 3))", first=first) == Fraction(3, 2)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (lambda eps: 0.5, "float"),
        (lambda eps: int(eps < 0.5), "float"),
        (lambda eps: 1 // 0, "ZeroDivisionError"),
        (lambda eps: {1}, "not a Real"),
    ],
)
def test_plain_python_is_guarded(body, words):
    @definition(python=True)
    def f(eps: Real) -> Real:
        return body(eps)

    with pytest.raises(InputError, match=words):
        f(Fraction(1, 3))


def test_a_wrong_fast_path_stops_the_run():
    @definition(fast=lambda H: 7)
    def dimension(H: Class) -> Nat:
        return vc(H)

    with pytest.raises(sp.ShatterproofError, match="fast path disagrees"):
        check(sp.claim("dimension(H) <= size(H)", "H: Class", let={"dimension": dimension}))
