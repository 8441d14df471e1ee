import pytest

from shatterproof import Class, claim
from shatterproof.engines import Case, Contradiction, Evidence, Witness, combine
from shatterproof.engines.evidence import weakest
from shatterproof.engines.scopes import POINTS, Scope
from shatterproof.values.domain import numbered

VARIABLES = claim("growth(H, m) > 0").clauses[0].variables
SCOPE = Scope(VARIABLES, {POINTS: 2, "m": 3}, {})


def said(outcome, **more):
    return Evidence("engine", outcome, "", **more)


def witness(n, m):
    values = {"H": Class(["0" * n]), "m": m}
    return said("refuted", witness=Witness(values, numbered(n)))


@pytest.mark.parametrize(
    ("evidence", "verdict"),
    [
        ([said("sampled"), said("exhausted"), said("proved")], "proved"),
        ([said("sampled"), said("exhausted"), said("unknown")], "exhausted"),
        ([said("vacuous"), said("sampled")], "sampled"),
        ([said("vacuous"), said("unknown")], "vacuous"),
        ([said("vacuous"), said("unknown", skipped=1)], "unknown"),
        ([said("vacuous"), said("unknown", undecided=1)], "unknown"),
        ([said("vacuous"), said("unknown", met=1)], "unknown"),
        ([said("unknown")], "unknown"),
        ([], "unknown"),
        ([said("exhausted"), said("sampled", undecided=1)], "sampled"),
        ([said("proved"), said("sampled", undecided=1)], "proved"),
        ([said("sampled"), said("unknown", undefined=(Case({}), "1/0"))], "unknown"),
        ([said("unknown", undefined=(Case({}), "1/0")), witness(1, 1)], "refuted"),
        ([said("sampled", covered=SCOPE), witness(1, 1)], "refuted"),
        ([said("exhausted", covered=SCOPE), witness(3, 3)], "refuted"),
        ([said("exhausted", covered=SCOPE), witness(2, 4)], "refuted"),
    ],
)
def test_combine(evidence, verdict):
    assert combine(evidence) == verdict


@pytest.mark.parametrize(
    "evidence",
    [
        [said("exhausted", covered=SCOPE), witness(2, 3)],
        [witness(9, 9), said("proved")],
        [said("proved"), said("unknown", undefined=(Case({}), "1/0"))],
    ],
)
def test_a_witness_against_a_proof_or_inside_a_scope_stops_the_run(evidence):
    with pytest.raises(Contradiction):
        combine(evidence)


def test_a_statement_is_as_strong_as_its_weakest_clause():
    order = ["proved", "exhausted", "sampled", "vacuous", "unknown", "refuted"]
    for i, verdict in enumerate(order):
        assert weakest(order[: i + 1]) == weakest(order[i::-1]) == verdict
