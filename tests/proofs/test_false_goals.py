"""Seeded false goals, with chains that look right. The interpreter is the judge."""

import random
from fractions import Fraction
from itertools import product

import pytest

from shatterproof.core.interpreter import Interpreter
from shatterproof.language.declarations import declare, scope_of
from shatterproof.language.parser import parse
from shatterproof.proofs import check_proof, library
from shatterproof.proofs.search.context import StepContext
from shatterproof.proofs.search.lemmas import Lemmas
from shatterproof.proofs.search.prover import ProofBudget, Prover
from shatterproof.proofs.trusted import kernel
from shatterproof.smt.solver import fresh_solver
from shatterproof.values.errors import Undecided, Undefined
from shatterproof.values.structures import Dist, Function
from shatterproof.vocabulary import NAMESPACE

LEMMAS = Lemmas(list(library.lemmas().values()))
DECLARATIONS = "m: Nat, eps: Unit, D: Dist, f: Function"
SCOPE = scope_of(declare(DECLARATIONS))
GRID = [
    {"m": m, "eps": Fraction(eps), "D": Dist(D), "f": Function(f)}
    for m, eps, D, f in product(
        range(4), ["1/10", "1/2", "9/10"], [[1, 0], ["1/2", "1/2"]], [[0, 1], [1, 1], ["1/4", 0]]
    )
]
# Sound chains. A slip is a change to one line that every later line then builds on.
CHAINS = [
    ["(1 - eps)**m", "exp(-1*eps*m)", "1/(1 + 1*eps*m)"],
    ["Pr(f(x) >= eps for x in D)", "E(1*f(x)/eps for x in D)", "1*E(f(x) for x in D)/eps"],
    ["Pr(any(f(x) > eps for x in S) for S in samples(D, m))",
     "1 - Pr(f(x) <= eps for x in D)**(1*m)", "1 - (1 - Pr(f(x) > eps for x in D))**(1*m)"],
    ["sum(eps**i for i in range(m))", "sum(1 for i in range(1*m))", "1*m"],
    ["E(f(x) for x in D)", "E(1*max(f(y) for y in D) for x in D)", "1*max(f(y) for y in D)"],
]  # fmt: skip
SLIPS = ["2*", "3/2*", "0*", "1/2*", "eps*", "m*"]


def is_false(text, cases):
    term = parse(text, NAMESPACE, SCOPE)
    for values in cases:
        try:
            if not Interpreter().evaluate(term, values):
                return True
        except (Undecided, Undefined):
            continue
    return False


def proof(lines):
    chain = "\n  <= ".join(lines)
    return f"for {DECLARATIONS}\nshow {lines[0]} <= {lines[-1]}\n{chain}"


@pytest.mark.parametrize("lines", CHAINS, ids=lambda lines: lines[0])
def test_a_chain_with_a_slip_is_rejected_there(lines):
    assert check_proof(proof(lines)).verdict == "proved"
    rng = random.Random(lines[0])
    slips = rng.sample(list(product([1, 2], SLIPS)), 2 * len(SLIPS))
    tried = 0
    for i, slip in slips:
        wrong = [*lines[:i], *(line.replace("1*", slip) for line in lines[i:])]
        if "range(1*" in lines[i] and "/" in slip + "/" * ("eps" in slip):
            continue  # not a whole number
        if tried < 2 and is_false(f"{wrong[0]} <= {wrong[-1]}", GRID):
            tried += 1
            report = check_proof(proof(wrong))
            assert report.verdict != "proved"
            assert report.line == 3 + i
    assert tried == 2


def expression(rng, depth):
    if depth == 0:
        return rng.choice(["m", "eps", "(m - 2)", "(-eps)", "0", "1", "2", "(-3)", "(1/2)"])
    a, b, c = (expression(rng, rng.randrange(depth)) for _ in range(3))
    return rng.choice(
        [
            *(f"({a} {op} {b})" for op in ("+", "-", "*", "/", "//", "%", "**")),
            *(f"{name}({a})" for name in ("abs", "floor", "ceil", "exp", "ln", "sqrt")),
            f"min({a}, {b})", f"max({a}, {b}, {c})", f"({a} if {b} < {c} else {b})",
            f"sum({a}*i for i in range(m))", f"max({a}*i for i in range(1, m + 2))",
        ]
    )  # fmt: skip


@pytest.mark.parametrize("seed", range(4))
@fresh_solver()
def test_a_comparison_that_is_false_at_pinned_values_does_not_follow(seed):
    """With the variables pinned, z3 can decide most of these, so a wrong translation would show."""
    rng, followed = random.Random(seed), 0
    for _ in range(30):
        values = rng.choice(GRID)
        pinned = (parse(f"{n} == {values[n]}", NAMESPACE, SCOPE) for n in ("m", "eps"))
        context = StepContext(tuple(map(kernel.assume, pinned)))
        a, b = expression(rng, 2), expression(rng, 1)
        for text in (f"{a} <= {b}", f"{a} > {b}"):
            if Prover(ProofBudget(queries=4), LEMMAS).prove(parse(text, NAMESPACE, SCOPE), context):
                followed += 1
                assert not is_false(text, [values]), (text, values)
    assert followed >= 15
