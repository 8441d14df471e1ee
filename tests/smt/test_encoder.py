"""With its unknowns pinned to a case, a term's formula must have the term's exact value."""

import pytest

from shatterproof import claim
from shatterproof.core.definitions import Definition
from shatterproof.core.encoder import Encoder
from shatterproof.core.terms import SHARED_DOMAIN, App, Call, walk
from shatterproof.language.declarations import scope_of
from shatterproof.operators import build
from shatterproof.shapes.dice import Dice, DrawContext
from shatterproof.smt import formulas as sym
from shatterproof.smt.formulas import Unsupported
from shatterproof.smt.models import solve
from shatterproof.smt.solver import Solver
from shatterproof.smt.structures import equal
from shatterproof.sorts import RANGES, Variable
from shatterproof.theorems import collection
from shatterproof.values.domain import numbered
from shatterproof.values.errors import OutOfReach, Undefined
from shatterproof.values.numbers import Exact, enclosure
from shatterproof.values.work import metered
from shatterproof.vocabulary import NAMESPACE, interpreter

SOLVER = Solver()


def draw(variables, dice):
    domain = numbered(dice.between(1, 3))
    drawer, values = DrawContext(dice, domain), {}
    for v in variables:
        values[v.name] = dice.below(4) if v.is_natural else v.range.draw(drawer)
        drawer.earlier += [] if v.is_natural else [values[v.name]]
        if v.sort.kind == "Sample":
            values[v.name] = values[v.name][:3]
        if v.sort.kind == "Functions":
            values[v.name] = type(values[v.name])(values[v.name].rows[:3], domain)
    return values, domain


def is_enclosed(term, seen=frozenset()):
    """Whether exp, ln, a sine or a root may occur, which the encoding only bounds."""
    for part in walk(term):
        if isinstance(part, App) and part.op == "**" and part.args[1].sort.kind == "Real":
            return True
        if isinstance(part, Call) and (d := part.definition) not in seen:
            inside = d.body and is_enclosed(d.body, seen | {d})
            if inside or d.name in ("exp", "ln", "sqrt", "sin", "cos"):
                return True
        if isinstance(getattr(part, "value", None), Exact):
            return True
    return False


def is_about(formula, value):
    if formula is None or not isinstance(value, Exact):
        return formula is not None and equal(formula, value)
    low, high = enclosure(value)
    return sym.both(sym.compare("<=", low, formula), sym.compare("<=", formula, high))


def compare(term, variables, dice):
    """Whether the case could be compared; a disagreement fails the test."""
    values, domain = draw(variables, dice)
    env, pins = {**values, SHARED_DOMAIN: domain}, []
    for v in variables:
        if v.range.is_symbolic:
            size = len(values[v.name]) if v.sort.kind == "Functions" else 1
            (x,) = v.range.unknowns(domain, size)
            env[v.name] = x.value
            pins += [x.constraint(), equal(x.value, values[v.name])]
    encoder = Encoder()
    try:
        with metered(150_000):
            formula, fault = encoder.observe(lambda: encoder.prepare(term)(env), None)
            try:
                value = interpreter().evaluate(term, values, domain)
            except Undefined:
                right = fault
            else:
                right = sym.both(sym.no(fault), is_about(formula, value))
        statuses = [
            solve(SOLVER, sym.every([*pins, goal]), lambda model: True, 500_000).status
            for goal in (right, sym.no(right))
        ]
    except (Unsupported, OutOfReach, Undefined):
        return False
    assert statuses[0] != "unsat", values
    assert is_enclosed(term) or statuses[1] != "sat", values
    return statuses[0] == "sat"


def applied(definition):
    ranges = [{"int": "Nat", "Real": "Unit"}.get(p.range, p.range) for p in definition.parameters]
    if definition.body is None or not set(ranges) <= set(RANGES) or set(ranges) == {"Nat"}:
        return None
    variables = [
        Variable(name, RANGES[r]) for name, r in zip(definition.names, ranges, strict=True)
    ]
    return build.call(definition, list(scope_of(variables).values())), variables


NO_ENCODING = {"dual", "label", "paired", "heavy_point", "ordering_failure", "ordering_error"}
DEFINITIONS = [d for d in NAMESPACE.values() if isinstance(d, Definition) and applied(d)]


@pytest.mark.parametrize("definition", DEFINITIONS, ids=lambda d: d.name)
def test_a_definition(definition):
    dice = Dice.seeded(0)
    compared = sum(compare(*applied(definition), dice) for _ in range(8))
    assert compared >= 3 or definition.name in NO_ENCODING


@pytest.mark.parametrize(
    "text",
    [
        "vc(H)/vc(G)", "vc(H) // 2 + size(G) % 3", "2**vc(H) - binom(size(H), vc(G))",
        "log2(size(H))",
        "sum(i*vc(G) for i in range(size(H)))", "growth(H, vc(G))", "size(H & G) - size(H - G)",
        "vc(H & G)", "H < G", "H >= G", "H != G", "(H if a < b else G) == H", "A in H",
        "max(len(h) for h in H if x in h)", "min(a, b, vc(H))", "E(len(h) for h in H)",
        "len({f(x) for f in F})", "len({x for x in domain(D) if D(x) > p})", "size(F | F2)",
        "all(1/D(x) > 2 for x in D)", "any(f(x) > p for x in D)", "D({x for x in A if f(x) > p})",
        "Pr(S[0] in A for S in samples(D, m))", "max(len(set(S)) for S in samples(D, m))",
        "a == 0 or 1/a > b", "implies(p > 0, 1/p > 2)", "(1/p if p > 0 else 0)", "p**-2 + a**3",
        "abs(a - b)*vc(H)", "a/vc(H)", "p**vc(H)", "prod(f(x) for f in F)",
        "tv([p, 1 - p], [q, 1 - q])",
        "tv([p, q], uniform(2))", "sqrt(a)", "ln(p)", "exp(-p)", "2**p", "kl(P, Q) >= p",
        "len(subsets({x for x in domain(D) if D(x) > p}))",
    ],
)  # fmt: skip
def test_an_operator(text):
    clause = claim(f"({text}) == ({text})").clauses[0]
    dice = Dice.seeded(0)
    assert sum(compare(clause.conclusion.args[0], clause.variables, dice) for _ in range(12)) >= 6


def test_the_sides_of_every_shipped_clause():
    dice, compared = Dice.seeded(0), 0
    for statement in collection("lecture", "beyond"):
        for clause in statement.asserted:
            sides = clause.conclusion.children if getattr(clause.conclusion, "op", "") else ()
            needs_premises = statement.id in ("theorem-4", "theorem-12")  # to fit their domains
            if clause.variables and not needs_premises:
                # A learner occurs only in the premises, and an unknown one cannot be pinned.
                variables = [v for v in clause.variables if v.sort.kind != "Map"]
                compared += sum(compare(side, variables, dice) for side in sides)
    assert compared > 150
