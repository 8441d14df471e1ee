import pytest

from shatterproof.cli.selection import select

HOSTILE = """\
from shatterproof import Class, Nat, Real, definition, erratum, points, size, theorem, vc

TAG = "</math></svg></style></title><img class=planted src=/leak><script class=planted>1</script>"
NAMED = Class([set(), {TAG}, {TAG, '"><b class=planted>'}])


@definition
def doubled(x: Real) -> Real:
    '''Twice <b class=planted>x</b> {{ 7*7 }}.'''
    return 2 * x


@erratum(TAG, cites=TAG, repaired_by=TAG + "!")
def planted(m: Nat) -> bool:
    '''A <img class=planted src=/leak> summary.

    A </p><iframe class=planted src=/leak></iframe> remark.
    '''
    assert vc(NAMED) >= doubled(m), "<i class=planted>"


@theorem("surprise" + "_" * 150)
def surprise(H: Class) -> bool:
    return size(H | NAMED) <= points(NAMED)
"""


@pytest.fixture(scope="session")
def hostile_file(tmp_path_factory):
    """A theorem file with markup in every place that takes text."""
    path = tmp_path_factory.mktemp("hostile") / "a&b's.py"
    path.write_text(HOSTILE)
    return path


@pytest.fixture(scope="session")
def page_of():
    """The report on some names, after a search that is short because layout is what is tested."""
    from dataclasses import replace

    from shatterproof.checking.rates import measured_rates
    from shatterproof.checking.verdicts import check
    from shatterproof.display.html.report import report_page as page
    from shatterproof.engines import Budget

    budget = Budget.of("quick", engines=["enumeration"], points=3)

    def build(*names, title="Title"):
        statements = select([str(name) for name in names]).statements
        results = [check(replace(s, proof=None), budget) for s in statements]
        rates = list(measured_rates(statements, results, budget))
        return page(statements, results, rates, budget, title)

    return build


@pytest.fixture(scope="session")
def lecture_page(page_of):
    return page_of(
        *("threshold-strips-hit", "threshold-sample-size", "intervals-vc", "sauer", "example-2"),
        *("lemma-10-as-printed", "lemma-10", "tv-identity", "theorem-12", "theorem-13-union"),
        "wrong-log-strict",
    )
