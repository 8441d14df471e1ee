"""Steps in many styles that must go through without a hint."""

from pathlib import Path

import pytest

from shatterproof.proofs import check_proof

HEADERS = Path(__file__).with_name("one_liners.txt").read_text().strip().split("\n\n")[1:]


@pytest.mark.parametrize("header", HEADERS, ids=lambda header: header.rpartition("show ")[2][:60])
def test_a_one_line_step_needs_no_hint(header):
    report = check_proof(f"{header}\nqed")
    assert report.verdict == "proved", report.reason
